//! Something wrong in a pack, told to its writer.

use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mistake {
    /// The path in the pack.
    pub file: String,
    /// From 1.
    pub line: Option<usize>,
    /// The place in the file, such as `stages[0].goals[1]`. Empty for the file as a whole.
    pub item: String,
    /// In Korean: the problem, then the remedy.
    pub text: String,
}

impl Mistake {
    pub fn in_file(file: &str, text: impl Into<String>) -> Self {
        Self { file: file.to_owned(), line: None, item: String::new(), text: text.into() }
    }
}

impl fmt::Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.file)?;
        if let Some(line) = self.line {
            write!(f, ":{line}")?;
        }
        if !self.item.is_empty() {
            write!(f, " {}", self.item)?;
        }
        write!(f, ": {}", self.text)
    }
}

impl std::error::Error for Mistake {}
