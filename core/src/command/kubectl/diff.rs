//! `kubectl diff`: what `apply` would change.

use sai_kinds::served;
use sai_lang::json::Json;
use sai_lang::yaml;
use serde_json::Value;
use similar::TextDiff;

use super::files;
use crate::api::admit::{self, LAST_APPLIED};
use crate::cluster::Context;
use crate::command::{Args, CommandError, CommandResult};
use crate::korean::kubectl as korean;

/// Differences exit with 1, so a failure needs another code.
const TROUBLE: i64 = 2;

pub(super) fn run(ctx: &mut Context, args: &Args) -> CommandResult {
    let report = files::visit(ctx, args, &mut |ctx, manifest, report| {
        let plan = admit::plan_apply(ctx.store(), manifest.value, args.namespace())?;
        report.printed += &difference(plan.live.as_deref(), plan.object);
        Ok(())
    });
    let output = report.and_then(|report| report.finish()).map_err(|error| error.with_code(TROUBLE))?;
    if output.printed.is_empty() {
        return Ok(output);
    }
    Err(CommandError::korean(korean::DIFFERS.to_owned()).after(output.printed))
}

fn difference(live: Option<&Value>, mut merged: Value) -> String {
    match live.and_then(|live| live.annotation(LAST_APPLIED)) {
        Some(applied) => merged.set_annotation(LAST_APPLIED, applied),
        None => merged.unset_annotation(LAST_APPLIED),
    }
    merged.set_or_unset("metadata.annotations", merged.at("metadata.annotations").clone());
    let mut live = live.cloned().unwrap_or_default();
    if let Some(generation) = live.int("metadata.generation").filter(|_| live["spec"] != merged["spec"]) {
        merged.set("metadata.generation", generation + 1);
    }
    if merged.kind() == "Secret" {
        mask(&mut live, &mut merged);
    }
    let (group, version) = served::split(merged.text("apiVersion"));
    let file = format!("{group}.{version}.{}.{}.{}", merged.kind(), merged.namespace(), merged.name());
    let (before, after) =
        (if live.is_null() { String::new() } else { yaml::to_string(&live) }, yaml::to_string(&merged));
    if before == after {
        return String::new();
    }
    let [old, new] = ["LIVE", "MERGED"].map(|side| format!("/tmp/{side}/{}", file.trim_start_matches('.')));
    format!("diff -u -N {old} {new}\n{}", TextDiff::from_lines(&before, &after).unified_diff().header(&old, &new))
}

/// Shows which values of a Secret change, and not what they are.
fn mask(live: &mut Value, merged: &mut Value) {
    let (before, after) = (live["data"].clone(), merged["data"].clone());
    for (object, other, side) in [(live, after, "before"), (merged, before, "after")] {
        object.unset_annotation(LAST_APPLIED);
        for (key, value) in object.get_mut("data").and_then(Value::as_object_mut).into_iter().flatten() {
            let is_changed = other.get(key).is_some_and(|other| other != value);
            *value = if is_changed { format!("*** ({side})") } else { "***".to_owned() }.into();
        }
    }
}
