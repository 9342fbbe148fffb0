//! `git`, with one remote. The learner's files are the work tree of one clone, and a container makes its own.

mod changes;
mod checkout;
mod clone;
mod commit;
mod index;
mod merge;
mod paths;
mod place;
mod pull;
mod push;
mod refs;
mod replay;
mod revisions;
mod setup;
mod show;
mod stash;
mod status;
mod table;
mod three_way;

pub(super) use table::COMMANDS;

use super::{CommandError, CommandResult, Output};

/// The exit code of git's `fatal:`.
const FATAL: i64 = 128;

fn failure(printed: impl Into<String>, help: impl Into<String>, code: i64) -> CommandError {
    CommandError::new(printed, help.into()).with_code(code)
}

fn fatal(message: impl Into<String>, help: impl Into<String>) -> CommandError {
    failure(format!("fatal: {}", message.into()), help, FATAL)
}

fn error(message: impl Into<String>, help: impl Into<String>) -> CommandError {
    failure(format!("error: {}", message.into()), help, 1)
}

/// A failure that git reports on standard output.
fn on_stdout(printed: String, help: impl Into<String>) -> CommandError {
    failure("", help, 1).after(printed)
}

/// Git reports its progress on standard error.
fn remarked(remark: String, output: Output) -> Output {
    Output { stderr: remark + &output.stderr, ..output }
}

/// Stops at the first failure. What was done before it stays.
fn each<T>(items: &[T], mut act: impl FnMut(&T) -> CommandResult) -> CommandResult {
    let mut printed = String::new();
    for item in items {
        match act(item) {
            Ok(output) => printed += &output.printed,
            Err(failure) => return Err(failure.after(printed)),
        }
    }
    Ok(printed.into())
}
