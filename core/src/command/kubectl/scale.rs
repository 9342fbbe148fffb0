//! `kubectl scale`.

use sai_kinds::{ObjectRef, served as kinds};
use sai_lang::json::Json;
use serde_json::Value;

use super::files::Report;
use super::targets;
use crate::api::admit;
use crate::cluster::Context;
use crate::command::{Args, CommandError, CommandResult};
use crate::korean::kubectl as korean;

pub(super) const SCALABLE: [&str; 4] = ["Rollout", "ReplicaSet", "Deployment", "StatefulSet"];

pub(super) fn run(ctx: &mut Context, args: &Args) -> CommandResult {
    let Some(replicas) = args.number("--replicas")?.filter(|replicas| *replicas >= 0) else {
        let printed = "error: The --replicas=COUNT flag is required, and COUNT must be greater than or equal to 0";
        return Err(CommandError::new(printed, korean::REPLICAS.to_owned()));
    };
    let expected = args.number("--current-replicas")?;
    let named = targets::select(ctx.store(), args, targets::labels_or_all(args))?;
    if named.is_empty() {
        return Err(CommandError::new("error: no objects passed to scale", korean::NOTHING_SELECTED.to_owned()));
    }
    let mut report = Report::default();
    for target in &named {
        match scale(ctx, target, replicas, expected) {
            Ok(line) => report.printed += &line,
            Err(error) => report.fail(error),
        }
    }
    report.finish()
}

fn scale(ctx: &mut Context, target: &ObjectRef, replicas: i64, expected: Option<i64>) -> Result<String, CommandError> {
    let live = targets::find(ctx.store(), target)?;
    if !SCALABLE.contains(&live.kind()) {
        return Err(no_subresource(live.kind(), "scale"));
    }
    let current = live.int("spec.replicas").unwrap_or_default();
    if let Some(expected) = expected.filter(|expected| *expected != current) {
        let printed = format!("error: Expected replicas to be {expected}, was {current}");
        return Err(CommandError::new(printed, korean::other_replicas(current)));
    }
    let mut scaled = Value::clone(&live);
    scaled.set("spec.replicas", replicas);
    ctx.replace(target, admit::updated_object(&live, scaled, false)?);
    Ok(format!("{}/{} scaled\n", kinds::resource_name(&live), target.name))
}

pub(super) fn no_subresource(kind: &str, subresource: &str) -> CommandError {
    let printed = "Error from server (NotFound): the server could not find the requested resource";
    CommandError::new(printed, korean::no_subresource(kind, subresource))
}
