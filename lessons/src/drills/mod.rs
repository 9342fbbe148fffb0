//! Drills: problems with fresh numbers, which the simulator answers by playing them. See docs/drills.md.

mod family;
mod history;
mod problem;
mod sheet;

pub use family::Family;
pub use history::{History, Turn};
pub use problem::{Choice, Problem};
pub use sheet::Code;
