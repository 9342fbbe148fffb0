//! What the vault needs of a browser's storage.

/// Why storage did not take a write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    Blocked,
    Full,
}

/// Text by key. Storage that is blocked reads as empty.
pub trait Storage {
    fn get(&self, key: &str) -> Option<String>;
    fn set(&self, key: &str, value: &str) -> Result<(), Refusal>;
    fn remove(&self, key: &str);
    fn keys(&self) -> Vec<String>;
}
