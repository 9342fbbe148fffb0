//! `kubectl apply` and `kubectl create`.

use serde_json::Value;

use super::files;
use crate::api::admit::{self, Plan};
use crate::api::{Refusal, apply, kinds};
use crate::cluster::{Context, Store};
use crate::command::{Args, CommandError, CommandResult};
use crate::json::{Json, object};
use crate::korean::kubectl as korean;

type Planner = fn(&Store, &Value, &str) -> Result<Plan, Refusal>;

pub(super) fn run(ctx: &mut Context, args: &Args) -> CommandResult {
    if !args.positional.is_empty() {
        return Err(CommandError {
            printed: format!("error: Unexpected args: [{}]", args.positional.join(" ")),
            ..args.misused()
        });
    }
    send_files(ctx, args, "apply", admit::plan_apply)
}

pub(super) fn create(ctx: &mut Context, args: &Args) -> CommandResult {
    match &args.positional[..] {
        [] => send_files(ctx, args, "create", admit::plan_create),
        [kind, name] if kind == "namespace" || kind == "ns" => {
            let metadata = object([("name", name.as_str().into())]);
            let namespace = object([("apiVersion", "v1".into()), ("kind", "Namespace".into()), ("metadata", metadata)]);
            Ok(send(ctx, &namespace, args, dry_run(args)?, admit::plan_create)?.into())
        }
        _ => Err(args.misused()),
    }
}

fn send_files(ctx: &mut Context, args: &Args, verb: &str, planner: Planner) -> CommandResult {
    let dry_run = dry_run(args)?;
    let report = files::visit(ctx, args, verb, &mut |ctx, manifest, report| {
        report.printed += &send(ctx, manifest.value, args, dry_run, planner)?;
        Ok(manifest.notices())
    });
    report?.finish()
}

/// What is printed after each object of a dry run.
fn dry_run(args: &Args) -> Result<Option<&'static str>, CommandError> {
    match args.value("--dry-run") {
        None | Some("none") => Ok(None),
        Some("server") => Ok(Some(" (server dry run)")),
        Some("client" | "true") => Err(CommandError::korean(korean::CLIENT_DRY_RUN.to_owned())),
        Some(other) => Err(CommandError::new(
            format!("error: Invalid dry-run value ({other}). Must be \"none\", \"server\", or \"client\"."),
            korean::CLIENT_DRY_RUN.to_owned(),
        )),
    }
}

fn send(
    ctx: &mut Context,
    manifest: &Value,
    args: &Args,
    dry_run: Option<&str>,
    planner: Planner,
) -> Result<String, Refusal> {
    let plan = planner(ctx.store(), manifest, args.namespace())?;
    let word = plan.change().word();
    let name = match dry_run {
        Some(_) => plan.object.name().to_owned(),
        None => apply::commit(ctx, plan, manifest)?.object.name().to_owned(),
    };
    Ok(format!("{}/{name} {word}{}\n", kinds::resource_name(manifest), dry_run.unwrap_or_default()))
}

impl From<Refusal> for CommandError {
    fn from(refusal: Refusal) -> Self {
        Self::new(refusal.printed(""), refusal.korean())
    }
}
