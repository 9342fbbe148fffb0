//! Drills: problems with fresh numbers, which the simulator answers by playing them. See docs/drills.md.

mod exam;
mod family;
mod history;
mod problem;
mod sheet;

pub use exam::{DO_NOT_KNOW, Exam};
pub(crate) use exam::{Reply, replies};
pub use family::Family;
pub use history::{History, Turn};
pub use problem::{Choice, Problem};
pub use sheet::Code;
