//! All that lies outside the API server: how images behave, traffic, metrics, the containers' shell and Git.

mod entry;
pub mod git;
pub mod metrics;
mod settings;
pub(crate) mod shell;
pub mod traffic;
pub mod unmatched;

pub use entry::Entry;
pub use settings::{Fault, Image, Program, World};
