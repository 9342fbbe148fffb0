//! The teacher's kit: a class's exported files as tables, and lessons on paper.

mod class;
mod handout;
mod sheet;
mod tables;

pub use class::Class;
pub use handout::handout;
pub use sheet::Sheet;

use crate::Entry;

/// `12-2 Title`. The number is what a teacher writes on the board; alone, a spreadsheet would take it for a date.
fn stage_name(entry: &Entry, index: usize, title: &str) -> String {
    format!("{}-{} {title}", entry.number, index + 1)
}

/// The mark of a prediction's choice, the same on a worksheet and in the tables.
fn choice_mark(index: usize) -> char {
    "①②③④⑤⑥".chars().nth(index).unwrap_or('?')
}
