//! The lines with which tutorials begin. Nothing is reached, and there is nothing to set up.

use sai_kinds::application::{IN_CLUSTER, IN_CLUSTER_SERVER};

use super::{cells, korean};
use crate::cluster::Context;
use crate::command::{Args, CommandResult, Output, table};
use crate::controllers::application_set::clusters::registered;
use crate::world::git::REMOTE_URL;

pub(super) fn log_in(_: &mut Context, _: &Args) -> CommandResult {
    Ok(Output::hinted(String::new(), korean::LOGGED_IN.into()))
}

pub(super) fn add_repository(_: &mut Context, args: &Args) -> CommandResult {
    args.required(0)?;
    Ok(Output::hinted(String::new(), korean::REPOSITORY_ADDED.into()))
}

pub(super) fn add_cluster(_: &mut Context, _: &Args) -> CommandResult {
    Ok(Output::hinted(String::new(), korean::CLUSTER_ADDED.into()))
}

pub(super) fn repositories(_: &mut Context, _: &Args) -> CommandResult {
    Ok(table::with_header("TYPE|REPO|STATUS", [cells(["git", REMOTE_URL, "Successful"])].into_iter(), 2).into())
}

/// Those that the cluster generator finds. Only the simulator's own is ever reached.
pub(super) fn clusters(ctx: &mut Context, _: &Args) -> CommandResult {
    let mut known = registered(ctx.store());
    if known.iter().all(|(server, _)| server != IN_CLUSTER_SERVER) {
        known.push((IN_CLUSTER_SERVER.to_owned(), IN_CLUSTER.to_owned()));
    }
    let rows = known.iter().map(|(server, name)| {
        let (version, status) = if server == IN_CLUSTER_SERVER { ("1.34", "Successful") } else { ("", "Unknown") };
        cells([server.as_str(), name.as_str(), version, status])
    });
    Ok(table::with_header("SERVER|NAME|VERSION|STATUS", rows, 2).into())
}

pub(super) fn version(_: &mut Context, args: &Args) -> CommandResult {
    let programs: &[_] = if args.is_set("--client") { &["argocd"] } else { &["argocd", "argocd-server"] };
    Ok(programs.iter().map(|program| format!("{program}: v3.5.1\n")).collect::<String>().into())
}
