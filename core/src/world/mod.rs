//! All that lies outside the API server: how images behave, traffic, metrics, the containers' shell and Git.

pub mod git;
pub mod metrics;
mod settings;
pub(crate) mod shell;
pub mod traffic;

pub use settings::{Fault, Image, Program, World};
