//! All that lies outside the API server: how images behave, traffic, metrics and Git.

pub mod config;
mod entry;
mod faults;
pub mod git;
pub(crate) mod korean;
pub mod metrics;
mod settings;
pub mod traffic;
pub mod version;
pub mod workload;

pub use entry::Entry;
pub use faults::Scene;
pub use settings::{Fault, Image, Program, World};
