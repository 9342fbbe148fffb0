//! The command line: `kubectl`, `kubectl argo rollouts`, `argo`, `argocd` and `git`.

mod argo;
mod argocd;
mod args;
mod dispatch;
mod editors;
mod events;
mod git;
mod help;
mod kubectl;
mod network;
pub(crate) mod render;
mod rollouts;
mod setup;
pub(crate) mod table;

pub(crate) use crate::cluster::process::{CommandError, CommandResult, Output, Wait};
pub(crate) use args::Args;
pub(crate) use dispatch::TABLE;
pub use editors::file_to_open;
use help::unknown;
pub use sai_shell::is_unfinished;

use crate::cluster::Context;

/// One command, for running it, for `help` and for completion.
pub struct Command {
    /// The words that choose it, as `kubectl apply`.
    pub words: &'static str,
    /// What follows them, for people: `-f FILE`.
    pub usage: &'static str,
    /// The flags that it takes, as `-f|--filename= --wait`. A trailing `=` marks one that takes a value.
    /// `-n|--namespace=` goes without saying, except for `git`.
    pub flags: &'static str,
    /// What it does, in Korean.
    pub about: &'static str,
    pub(crate) run: fn(&mut Context, &Args) -> CommandResult,
}

impl Command {
    /// Every spelling of every flag.
    pub fn flag_names(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.flags.split_whitespace().flat_map(|flag| flag.trim_end_matches('=').split('|'))
    }
}

/// The line that the page enters for Ctrl-C. Any line interrupts the one before it.
pub const INTERRUPT: &str = "# ^C";

const GROUPS: &[&[Command]] = &[
    kubectl::COMMANDS,
    rollouts::COMMANDS,
    argo::COMMANDS,
    argo::cron::COMMANDS,
    argocd::COMMANDS,
    git::COMMANDS,
    render::COMMANDS,
    network::COMMANDS,
    events::COMMANDS,
    &[editors::COMMAND, help::COMMAND],
];

pub fn all() -> impl Iterator<Item = &'static Command> {
    GROUPS.iter().copied().flatten()
}

/// The last of these commands in a line.
pub fn find(line: &str) -> Option<&'static Command> {
    let line = line.trim_start().trim_start_matches("$ ");
    sai_shell::simple_commands(line).iter().rev().find_map(|words| args::command_of(words))
}
