//! A list of texts in one allocation. A run keeps a hundred thousand steps, and each has a few such lists.

use std::fmt::{self, Display};
use std::io::Write;

use serde_json::Value;

/// Ends each text. UTF-8 has no such byte.
const END: u8 = 0xff;

#[derive(Clone, Default, PartialEq)]
pub(crate) struct Texts(Vec<u8>);

impl Texts {
    pub fn push(&mut self, text: impl Display) {
        // Writing to memory cannot fail.
        let _ = write!(self.0, "{text}");
        self.0.push(END);
    }

    pub fn push_json(&mut self, value: &Value) {
        let _ = serde_json::to_writer(&mut self.0, value);
        self.0.push(END);
    }

    /// The texts in groups of `N`.
    pub fn rows<const N: usize>(&self) -> impl Iterator<Item = [&str; N]> {
        let ended = self.0.split_inclusive(|byte| *byte == END);
        let mut texts = ended.map(|text| str::from_utf8(&text[..text.len() - 1]).unwrap_or_default()).peekable();
        std::iter::from_fn(move || texts.peek().is_some().then(|| [(); N].map(|()| texts.next().unwrap_or_default())))
    }

    pub fn shrink_to_fit(&mut self) {
        self.0.shrink_to_fit();
    }
}

impl fmt::Debug for Texts {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_list().entries(self.rows().map(|[text]| text)).finish()
    }
}
