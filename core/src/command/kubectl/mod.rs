//! `kubectl`.

mod apply;
pub(super) mod config;
mod create;
mod delete;
mod derived;
mod describe;
mod diff;
mod edit;
mod events;
mod explain;
pub(super) mod files;
mod get;
mod go_template;
mod installed;
mod jsonpath;
mod label;
mod listing;
mod logs;
mod patch;
mod printer;
mod report;
mod rollout;
mod scale;
mod sender;
mod set;
mod table;
mod targets;
mod top;
mod wait;

pub(super) use table::COMMANDS;

use super::{Args, CommandError, CommandResult, Wait};
use crate::cluster::Cluster;
use crate::korean::kubectl as korean;
use crate::limits;

/// `--timeout` in seconds.
fn timeout(args: &Args) -> Result<Option<i64>, CommandError> {
    let parse = |text| {
        let printed = format!("error: invalid argument \"{text}\" for \"--timeout\" flag");
        sai_lang::time::parse_duration(text).ok_or_else(|| CommandError::new(printed, korean::TIMEOUT.to_owned()))
    };
    Ok(args.value("--timeout").map(parse).transpose()?.map(|seconds| seconds.min(limits::MAX_WAIT_SECONDS)))
}

/// For what a real kubectl goes on with until it is interrupted.
fn endless(follow: impl FnMut(&Cluster, &mut String) -> Option<CommandResult> + Clone + 'static) -> Wait {
    Wait { timed_out: "", ..Wait::stream(Vec::new(), follow) }
}
