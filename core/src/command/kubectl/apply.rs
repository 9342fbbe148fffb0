//! `kubectl apply` and `kubectl create`.

use sai_kinds::served;
use sai_lang::json::{Json, object};
use serde_json::Value;

use super::files;
use crate::api::Refusal;
use crate::api::admit::{self, Plan};
use crate::cluster::Context;
use crate::cluster::apply::{self, Applied, Change};
use crate::command::{Args, CommandError, CommandResult};
use crate::korean::kubectl as korean;
use crate::store::Store;

const CLIENT_DRY_RUN: &str = " (dry run)";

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
        Ok(())
    });
    report?.finish()
}

/// What is printed after each object of a dry run.
fn dry_run(args: &Args) -> Result<Option<&'static str>, CommandError> {
    match args.value("--dry-run") {
        None | Some("none") => Ok(None),
        Some("server") => Ok(Some(" (server dry run)")),
        Some("client" | "true") => Ok(Some(CLIENT_DRY_RUN)),
        Some(other) => Err(CommandError::new(
            format!("error: Invalid dry-run value ({other}). Must be \"none\", \"server\", or \"client\"."),
            korean::DRY_RUN.to_owned(),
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
    let (name, change) = match (planner(ctx.store(), manifest, args.namespace()), dry_run) {
        (Ok(plan), None) => {
            let Applied { object, change } = apply::commit(ctx, plan, manifest)?;
            (object.name().to_owned(), change)
        }
        (Ok(plan), Some(_)) => (manifest.name().to_owned(), plan.change()),
        // The API server is not asked, so it cannot object.
        (Err(refusal), Some(CLIENT_DRY_RUN)) if refusal.is_from_server() => {
            (manifest.name().to_owned(), if refusal.is_update { Change::Configured } else { Change::Created })
        }
        (Err(refusal), _) => return Err(refusal),
    };
    let word = change.word();
    Ok(format!("{}/{name} {word}{}\n", served::resource_name(manifest), dry_run.unwrap_or_default()))
}

impl From<Refusal> for CommandError {
    fn from(refusal: Refusal) -> Self {
        Self::new(refusal.printed(""), refusal.korean())
    }
}
