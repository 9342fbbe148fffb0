//! The processes of the terminal and of containers, and how they run the commands that lie above the controllers.

mod caller;
mod output;
mod wait;

pub(crate) use caller::{Caller, WORK_TREE};
pub(crate) use output::{CommandError, CommandResult, Output};
pub(crate) use wait::Wait;
