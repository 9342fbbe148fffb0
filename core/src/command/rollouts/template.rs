//! The commands that rewrite the pod template: `set image` and `undo`.

use std::rc::Rc;

use sai_kinds::ObjectRef;
use sai_lang::json::Json;
use serde_json::Value;

use super::{HASH_LABEL, failure, find, named, revision};
use crate::cluster::Context;
use crate::command::{Args, CommandError, CommandResult};
use crate::korean::plugin as korean;
use crate::reason::plugin::PluginReason;

/// The object that declares a Rollout's pod template: itself, or the one that `workloadRef` names.
fn declarer(ctx: &Context, args: &Args, rollout: &Rc<Value>, kind: &str) -> Result<Rc<Value>, CommandError> {
    match rollout.at("spec.workloadRef.name").as_str() {
        Some(name) => find(ctx, args, kind, name),
        None => Ok(rollout.clone()),
    }
}

pub(super) fn set_image(ctx: &mut Context, args: &Args) -> CommandResult {
    let [name, assignment] = args.positional.as_slice() else { return Err(args.misused()) };
    let (wanted, image) =
        assignment.split_once('=').filter(|(_, image)| !image.contains('=')).ok_or_else(|| args.misused())?;
    let before = declarer(ctx, args, &find(ctx, args, "Rollout", name)?, "Deployment")?;
    let mut object = Value::clone(&before);
    let (mut names, mut is_found) = (Vec::new(), false);
    for list in ["initContainers", "containers", "ephemeralContainers"] {
        for (index, container) in before.at("spec.template.spec").items(list).iter().enumerate() {
            names.push(container.text("name"));
            if wanted == "*" || wanted == container.text("name") {
                object.set(&format!("spec.template.spec.{list}[{index}].image"), image);
                is_found = true;
            }
        }
    }
    if !is_found {
        return Err(failure(
            &format!("unable to find container named {wanted:?}"),
            korean::no_container(wanted, &names),
        ));
    }
    ctx.explain(PluginReason::ImageSet { object: ObjectRef::of(&before), is_changed: object != *before });
    ctx.replace(&ObjectRef::of(&before), object);
    Ok(format!("{} {:?} image updated\n", before.kind().to_lowercase(), before.name()).into())
}

pub(super) fn undo(ctx: &mut Context, args: &Args) -> CommandResult {
    let rollout = named(ctx, args, "Rollout", 0)?;
    let asked = args.number("--to-revision")?.unwrap_or(0);
    let history = ctx.store().owned_by(&rollout, "ReplicaSet");
    let mut revisions: Vec<i64> = history.iter().map(|set| revision(set)).collect();
    revisions.sort();
    let wanted = if asked == 0 { revisions.iter().rev().nth(1).copied() } else { Some(asked) };
    let Some(set) = history.iter().find(|set| Some(revision(set)) == wanted) else {
        let message = match asked {
            1.. => format!("unable to find specified revision {asked} in history"),
            _ => format!("no revision found for rollout {:?}", rollout.name()),
        };
        return Err(failure(&message, korean::no_revision(asked, &revisions)));
    };
    let mut template = set.at("spec.template").clone();
    template.unset(&format!("metadata.labels.{HASH_LABEL}"));
    if rollout.has("spec.template") && is_within(rollout.at("spec.template"), &template) {
        ctx.explain(PluginReason::UndoSkipped { revision: revision(set) });
        return Ok(format!("skipped rollback (current template already matches revision {asked})").into());
    }
    let target = declarer(ctx, args, &rollout, rollout.text("spec.workloadRef.kind"))?;
    ctx.update(&ObjectRef::of(&target), |object| object.set("spec.template", template));
    let is_stable = set.label(HASH_LABEL) == Some(rollout.text("status.stableRS"));
    ctx.explain(PluginReason::Undone { revision: revision(set), is_stable });
    Ok(format!("rollout '{}' undo", rollout.name()).into())
}

/// Whether all that `declared` says also stands in `stored`. This is how the real plugin looks past the defaults in a
/// ReplicaSet's template, and why it cannot undo a change that only removed something.
fn is_within(declared: &Value, stored: &Value) -> bool {
    match declared {
        Value::Null => true,
        Value::String(text) if text.is_empty() => true,
        Value::Object(fields) => fields.iter().all(|(key, field)| is_within(field, &stored[key])),
        Value::Array(items) => items.iter().enumerate().all(|(index, item)| is_within(item, &stored[index])),
        _ => declared == stored,
    }
}
