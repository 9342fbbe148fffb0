//! The teacher's kit: a class's exported files as tables, and lessons on paper.

mod class;
pub mod handout;
mod mastery;
mod sheet;
mod tables;

pub use class::Class;
pub use mastery::Mastery;
pub use sheet::Sheet;

use crate::Entry;

/// `12-2 Title`. The number is what a teacher writes on the board; alone, a spreadsheet would take it for a date.
pub fn stage_name(entry: &Entry, index: usize, title: &str) -> String {
    format!("{}-{} {title}", lesson_code(entry), index + 1)
}

/// `12`, or `team 12` in the pack `team`, whose lessons count from 1 again.
fn lesson_code(entry: &Entry) -> String {
    match entry.id.rsplit_once('.') {
        Some((pack, _)) => format!("{pack} {}", entry.number),
        None => entry.number.to_string(),
    }
}

/// The mark of a prediction's choice, the same on a worksheet and in the tables.
fn choice_mark(index: usize) -> char {
    "①②③④⑤⑥".chars().nth(index).unwrap_or('?')
}
