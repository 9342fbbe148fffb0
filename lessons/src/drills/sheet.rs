//! The short code that gives everyone the same ten problems.

use sai_kinds::names::hash64;

use super::{Family, Problem};

/// Without 0, 1, I, L and O, which are misread on a whiteboard.
const ALPHABET: &[u8] = b"23456789ABCDEFGHJKMNPQRSTUVWXYZ";
const CODE_LENGTH: u8 = 4;
const PROBLEMS: usize = 10;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Code(String);

impl Code {
    pub fn new(seed: u32) -> Self {
        let letter = |place: u8| ALPHABET[(hash64(u64::from(seed), &[place]) % ALPHABET.len() as u64) as usize];
        Self((0..CODE_LENGTH).map(letter).map(char::from).collect())
    }

    /// Takes either case, and spaces around it.
    pub fn parse(typed: &str) -> Option<Self> {
        let code = typed.trim().to_ascii_uppercase();
        let is_code = code.len() == usize::from(CODE_LENGTH) && code.bytes().all(|letter| ALPHABET.contains(&letter));
        is_code.then_some(Self(code))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Each is of another family.
    pub fn problems(&self) -> Vec<Problem> {
        let seed = hash64(0, self.0.as_bytes());
        let mut families: Vec<&'static Family> = Family::all().iter().collect();
        families.sort_by_key(|family| hash64(seed, family.id.as_bytes()));
        families.into_iter().take(PROBLEMS).map(|family| Problem::new(family, seed as u32)).collect()
    }
}
