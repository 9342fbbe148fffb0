//! `kubectl delete`.

use sai_kinds::{ObjectRef, is_controlled_by, served as kinds};
use sai_lang::json::Json;
use sai_lang::time;
use serde_json::Value;

use super::files::{self, Report};
use super::targets;
use crate::cluster::{Cluster, Context};
use crate::command::{Args, CommandError, CommandResult, Output, Wait};
use crate::korean::kubectl as korean;
use crate::limits;

pub(super) fn run(ctx: &mut Context, args: &Args) -> CommandResult {
    let is_orphaning = match args.value("--cascade") {
        None | Some("background" | "true") => false,
        Some("orphan" | "false") => true,
        Some(_) => return Err(CommandError::korean(korean::CASCADE.to_owned())),
    };
    args.number("--grace-period")?;
    let timeout =
        args.value("--timeout").map(|text| time::parse_duration(text).ok_or_else(|| args.misused())).transpose()?;
    let (mut report, named) = named(ctx, args)?;
    for target in &named {
        match targets::find(ctx.store(), target) {
            Ok(object) => {
                if is_orphaning {
                    orphan_dependents(ctx, &object);
                }
                report.printed += &delete(ctx, &object, args.is_set("--force"));
            }
            Err(_) if args.is_set("--ignore-not-found") => {}
            Err(error) => report.fail(error),
        }
    }
    if named.is_empty() {
        report.printed += "No resources found\n";
    }
    let mut output = report.finish()?;
    if args.value("--wait") != Some("false") && are_gone(ctx.cluster, &named).is_none() {
        let mut wait = Wait::new(named, are_gone);
        wait.timeout_seconds = timeout
            .filter(|seconds| *seconds > 0)
            .map_or(wait.timeout_seconds, |seconds| seconds.min(limits::MAX_WAIT_SECONDS));
        output.wait = Some(wait);
    }
    Ok(output)
}

fn named(ctx: &mut Context, args: &Args) -> Result<(Report, Vec<ObjectRef>), CommandError> {
    if args.value("--filename").is_none() {
        return Ok((Report::default(), targets::select(ctx.store(), args, targets::labels_or_all(args))?));
    }
    let mut named = Vec::new();
    let report = files::visit(ctx, args, "delete", &mut |_, manifest, _| {
        let namespace = Some(manifest.value.namespace()).filter(|own| !own.is_empty()).unwrap_or(args.namespace());
        named.push(targets::address(manifest.value.kind(), namespace, manifest.value.name()));
        Ok(())
    })?;
    Ok((report, named))
}

fn delete(ctx: &mut Context, object: &Value, is_forced: bool) -> String {
    let target = ObjectRef::of(object);
    if target.kind == "Namespace" {
        let inside = ctx.store().all().filter(|inner| inner.namespace() == target.name);
        for inner in inside.map(|inner| ObjectRef::of(inner)).collect::<Vec<_>>() {
            ctx.delete(&inner);
        }
    }
    if is_forced {
        ctx.remove(&target)
    } else {
        ctx.delete(&target)
    }
    let how = if is_forced { "force deleted" } else { "deleted" };
    let place =
        if target.namespace.is_empty() { String::new() } else { format!(" from {} namespace", target.namespace) };
    format!("{} \"{}\" {how}{place}\n", kinds::resource_name(object), target.name)
}

fn orphan_dependents(ctx: &mut Context, owner: &Value) {
    let dependents = ctx.store().all().filter(|object| is_controlled_by(object, owner));
    for dependent in dependents.map(|object| ObjectRef::of(object)).collect::<Vec<_>>() {
        ctx.update(&dependent, |object| drop(object.unset("metadata.ownerReferences")));
    }
}

/// An object of the same name that is not terminating is a new one.
fn are_gone(cluster: &Cluster, targets: &[ObjectRef]) -> Option<CommandResult> {
    let lingers = |target| cluster.store.get(target).is_some_and(|object| object.is_terminating());
    (!targets.iter().any(lingers)).then(|| Ok(Output::default()))
}
