//! `kubectl argo rollouts`. The commands that act are only patches: the controller does the rest.

mod get;
mod list;
mod manifests;
mod patches;
mod progress;
mod template;
mod tree;

use std::rc::Rc;

use sai_kinds::ObjectRef;
use sai_kinds::rollout::{HASH_LABEL, REVISION, SCALE_DOWN_DEADLINE};
use sai_lang::json::Json;
use serde_json::Value;

use super::{Args, Command, CommandError, CommandResult};
use crate::cluster::Context;
use crate::korean::plugin as korean;

const fn command(
    words: &'static str,
    usage: &'static str,
    flags: &'static str,
    about: &'static str,
    run: fn(&mut Context, &Args) -> CommandResult,
) -> Command {
    Command { words, usage, flags, about, run }
}

pub(super) const COMMANDS: &[Command] = &[
    command(
        "kubectl argo rollouts get",
        "rollout|experiment NAME",
        "-w|--watch --no-color",
        korean::ABOUT_GET,
        get::run,
    ),
    command(
        "kubectl argo rollouts list",
        "rollouts|experiments",
        "-A|--all-namespaces --name=",
        korean::ABOUT_LIST,
        list::run,
    ),
    command("kubectl argo rollouts status", "NAME", "-w|--watch -t|--timeout=", korean::ABOUT_STATUS, progress::status),
    command(
        "kubectl argo rollouts set image",
        "NAME CONTAINER=IMAGE",
        "",
        korean::ABOUT_SET_IMAGE,
        template::set_image,
    ),
    command("kubectl argo rollouts promote", "NAME [--full]", "--full", korean::ABOUT_PROMOTE, patches::promote),
    command("kubectl argo rollouts pause", "NAME", "", korean::ABOUT_PAUSE, patches::pause),
    command("kubectl argo rollouts abort", "NAME", "", korean::ABOUT_ABORT, patches::abort),
    command("kubectl argo rollouts retry", "rollout|experiment NAME", "", korean::ABOUT_RETRY, patches::retry),
    command(
        "kubectl argo rollouts undo",
        "NAME [--to-revision=N]",
        "--to-revision=",
        korean::ABOUT_UNDO,
        template::undo,
    ),
    command(
        "kubectl argo rollouts restart",
        "NAME [--in DURATION]",
        "-i|--in=",
        korean::ABOUT_RESTART,
        patches::restart,
    ),
    command(
        "kubectl argo rollouts terminate",
        "analysisrun|experiment NAME",
        "",
        korean::ABOUT_TERMINATE,
        patches::terminate,
    ),
    command("kubectl argo rollouts lint", "-f FILE", "-f|--filename=", korean::ABOUT_LINT, manifests::lint),
    command(
        "kubectl argo rollouts create",
        "-f FILE",
        "-f|--filename= -w|--watch --no-color",
        korean::ABOUT_CREATE,
        manifests::create,
    ),
    command(
        "kubectl argo rollouts create analysisrun",
        "(--from TEMPLATE | --from-file FILE) [-a NAME=VALUE]",
        "--from= --from-file= --global --name= --generate-name= -a|--argument=",
        korean::ABOUT_CREATE_RUN,
        manifests::create_run,
    ),
    command("kubectl argo rollouts version", "", "--short", korean::ABOUT_VERSION, manifests::version),
    command("kubectl argo rollouts dashboard", "", "-p|--port=", korean::NO_DASHBOARD, manifests::dashboard),
];

/// The kind that the first argument names, which must be one of those that the command takes.
fn kind_argument(args: &Args, allowed: [&'static str; 2]) -> Result<&'static str, CommandError> {
    let kind = match args.required(0)? {
        "rollout" | "rollouts" | "ro" => "Rollout",
        "experiment" | "experiments" | "exp" => "Experiment",
        "analysisrun" | "analysisruns" | "ar" => "AnalysisRun",
        _ => "",
    };
    allowed.into_iter().find(|allowed| *allowed == kind).ok_or_else(|| args.misused())
}

/// The one object that the last argument names. `before` is how many arguments precede it.
fn named(ctx: &Context, args: &Args, kind: &str, before: usize) -> Result<Rc<Value>, CommandError> {
    match args.positional.get(before..) {
        Some([name]) => find(ctx, args, kind, name),
        _ => Err(args.misused()),
    }
}

fn find(ctx: &Context, args: &Args, kind: &str, name: &str) -> Result<Rc<Value>, CommandError> {
    ctx.store().find(kind, args.namespace(), name).cloned().ok_or_else(|| {
        let group = if kind == "Deployment" { "apps" } else { "argoproj.io" };
        let others: Vec<_> = ctx.store().of_kind(kind).map(|other| ObjectRef::of(other)).collect();
        let help = crate::korean::kubectl::not_found(&ObjectRef::new(kind, args.namespace(), name), &others);
        failure(&format!("{}s.{group} {name:?} not found", kind.to_lowercase()), help)
    })
}

/// The commands that only look read from a cache, which names the kind in the singular.
fn as_cached(error: CommandError) -> CommandError {
    CommandError { printed: error.printed.replacen("s.argoproj.io", ".argoproj.io", 1), ..error }
}

fn failure(message: &str, help: String) -> CommandError {
    CommandError::new(format!("Error: {message}"), help)
}

fn duration_flag(args: &Args, flag: &str) -> Result<i64, CommandError> {
    let text = args.value(flag).unwrap_or("0");
    sai_lang::time::parse_duration(text)
        .ok_or_else(|| failure(&format!("invalid argument {text:?} for {flag:?} flag"), korean::not_a_duration(flag)))
}

fn revision(object: &Value) -> i64 {
    object.annotation(REVISION).and_then(|revision| revision.parse().ok()).unwrap_or(0)
}
