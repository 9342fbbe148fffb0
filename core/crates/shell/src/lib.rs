//! A shell on simulated time: bash for the terminal, and whichever shell a container names. It knows no cluster. What
//! is not built in is up to the [`Host`], and where it cannot follow a script it stands still and says why.
//!
//! A [`Machine`] keeps all that it is doing on explicit stacks, so it can stop at any wait, be cloned, and go on.

mod builtins;
mod data;
mod expand;
mod files;
mod host;
pub mod jq;
pub mod limits;
mod machine;
mod parser;
mod syntax;
mod tools;

pub use builtins::{is_built_in, program_names};
pub use data::{Data, Doubt, Gap};
pub use files::{Files, Image, Presence, Tree, resolve};
pub use host::{Behaviour, Call, Host, Reply, TaskId};
pub use machine::{Ending, Launch, Machine, Pause, Run};
pub use parser::{is_unfinished, simple_commands};
pub use syntax::quote;
pub use tools::by_version;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dialect {
    /// BusyBox's, which is Alpine's `sh`.
    Ash,
    /// The `sh` of every other image.
    Dash,
    Bash,
}
