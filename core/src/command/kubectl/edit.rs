//! `kubectl edit`, in two halves so that a run can be replayed: one puts the object into a file, which the page opens,
//! and `--save` sends what was changed there.

use sai_kinds::ObjectRef;
use sai_lang::json::Json;
use sai_lang::yaml;
use serde_json::Value;

use super::sender::Sender;
use super::targets::{self, BareType, Selection};
use super::{files, installed};
use crate::api::{admit, merge};
use crate::cluster::Context;
use crate::command::{Args, CommandError, CommandResult, Output};
use crate::korean::kubectl as korean;
use crate::limits;
use crate::world::git::SCRATCH_FOLDER;

fn memory_key(file: &str) -> String {
    format!("kubectl-edit/{file}")
}

pub(super) fn run(ctx: &mut Context, args: &Args) -> CommandResult {
    if args.in_container() {
        return Err(CommandError::new(
            "error: unable to launch the editor \"vi\"",
            korean::NO_EDITOR_IN_POD.to_owned(),
        ));
    }
    if let Some(done) = installed::component(ctx, args) {
        return Ok(done);
    }
    match args.value("--save") {
        Some(file) => save(ctx, args, file),
        None => open(ctx, args),
    }
}

fn open(ctx: &mut Context, args: &Args) -> CommandResult {
    let named = Selection::of(ctx, args, &args.positional, BareType::Everything)?.targets(ctx.store());
    let [target] = &named[..] else { return Err(CommandError::korean(korean::EDIT_ONE.to_owned())) };
    let mut object = Value::clone(&*targets::find(ctx.store(), target)?);
    // Neither can be edited, and both go stale while the learner types.
    object.unset("status");
    object.unset("metadata.resourceVersion");
    let parts = [target.kind.to_lowercase(), target.namespace.clone(), target.name.clone()];
    let file = format!(
        "{SCRATCH_FOLDER}{}.yaml",
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(".")
    );
    if ctx.cluster.files.contains_key(&file) {
        return Ok(Output::hinted(String::new(), korean::still_editing(&file)));
    }
    if ctx.cluster.files.len() >= limits::MAX_FILES {
        return Err(CommandError::korean(crate::korean::action::too_many_files()));
    }
    ctx.cluster.files.insert(file.clone(), (korean::EDIT_HEADING.to_owned() + &yaml::to_string(&object)).into());
    ctx.remember(&memory_key(&file), object);
    Ok(Output::hinted(String::new(), korean::editing(&file)))
}

/// Only the learner's changes are sent, so what a controller wrote meanwhile stays. A refused file stays too.
fn save(ctx: &mut Context, args: &Args, file: &str) -> CommandResult {
    let original = ctx.recall(&memory_key(file)).clone();
    let text = ctx.cluster.files.get(file).filter(|_| !original.is_null()).cloned();
    let text = text.ok_or_else(|| CommandError::korean(korean::not_being_edited(file)))?;
    let (sender, live) = (Sender::of(ctx, args)?, targets::find(ctx.store(), &ObjectRef::of(&original))?);
    let mut report = Default::default();
    files::visit_text(ctx, None, (file, &text), &mut report, &mut |ctx, manifest, report| {
        if *manifest.value != original {
            let mut changed = merge::three_way(&original, manifest.value, &live, admit::strategic_schema(live.kind()));
            keep_untouched(&original, manifest.value, &live, &mut changed);
            let stored = sender.update(ctx, &live, changed)?;
            report.take(sender.announce(&stored, "edited"));
        }
        Ok(())
    });
    let mut output = report.finish()?;
    if output.printed.is_empty() {
        output.stderr += "Edit cancelled, no changes made.\n";
    }
    output.problems.clear();
    ctx.cluster.files.remove(file);
    ctx.remember(&memory_key(file), Value::Null);
    Ok(output)
}

fn keep_untouched(original: &Value, edited: &Value, live: &Value, changed: &mut Value) {
    let Some(fields) = changed.as_object_mut() else { return };
    for (key, value) in edited.entries("") {
        match (original.get(key) == Some(value), live.get(key), fields.get_mut(key)) {
            (true, Some(current), Some(field)) => field.clone_from(current),
            (true, None, _) => drop(fields.remove(key)),
            (false, Some(current), Some(field)) => keep_untouched(&original[key], value, current, field),
            _ => {}
        }
    }
}
