//! `sai event`.

use super::Command;

pub(super) const COMMANDS: &[Command] = &[];
