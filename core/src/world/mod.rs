//! All that lies outside the API server: how images behave, traffic, metrics, the containers' shell and Git.

pub mod git;
mod settings;

pub use settings::{Fault, Image, Program, World};
