//! `kubectl`.

mod apply;

use super::Command;
use crate::korean::command as korean;

pub(super) const COMMANDS: &[Command] = &[Command {
    words: "kubectl apply",
    usage: "-f FILE",
    flags: "-f|--filename=",
    about: korean::ABOUT_APPLY,
    run: apply::run,
}];
