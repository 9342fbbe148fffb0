//! `kubectl patch`.

use sai_kinds::StatusField;
use sai_lang::json::{Json, merge_patch, plain};
use sai_lang::yaml;
use serde_json::Value;

use super::report::Report;
use super::sender::Sender;
use super::targets::{self, BareType, Selection};
use super::{files, installed, scale};
use crate::api::admit::{self, Plan};
use crate::api::merge;
use crate::cluster::Context;
use crate::command::{Args, CommandError, CommandResult};
use crate::korean::kubectl as korean;

pub(super) fn run(ctx: &mut Context, args: &Args) -> CommandResult {
    if let Some(done) = installed::component(ctx, args) {
        return Ok(done);
    }
    let (patch, sender, mut report) = (read_patch(ctx, args)?, Sender::of(ctx, args)?, Report::default());
    let style = args.value("--type").unwrap_or("strategic");
    if args.is_set("--local") {
        for manifest in files::manifests(ctx, args)? {
            sender.report(&mut report, sender.announce(&patched(&manifest, &patch, style)?, "patched"));
        }
        return report.finish();
    }
    for target in Selection::of(ctx, args, &args.positional, BareType::Mistake)?.targets(ctx.store()) {
        let live = targets::find(ctx.store(), &target)?;
        let mut patched = patched(&live, &patch, style)?;
        let subresource = args.value("--subresource");
        match subresource {
            None => {}
            Some("status") if sai_kinds::rules_for(&live).status == StatusField::Subresource => {}
            Some("scale") if scale::is_scalable(live.kind()) => {
                let replicas = patched["spec"]["replicas"].clone();
                patched = Value::clone(&live);
                patched["spec"]["replicas"] = replicas;
            }
            Some(other) => return Err(scale::no_subresource(live.kind(), other)),
        }
        sender.note_cause(&mut patched);
        let is_status = subresource == Some("status");
        // Unlike apply, patch only warns of an unknown field, and drops it.
        if let Err(refusal) = admit::updated_object(&live, patched.clone(), is_status) {
            for path in refusal.unknown_fields() {
                report.warnings += &format!("Warning: unknown field \"{path}\"\n");
                patched.unset(path);
            }
        }
        let object = admit::updated_object(&live, patched, is_status)?;
        let mut written = object.clone();
        written.unset("status");
        let stored = sender.commit(ctx, Plan { object, live: Some(live.clone()), is_unchanged: false }, &written)?;
        sender.report(
            &mut report,
            sender.announce(&stored, if stored == live { "patched (no change)" } else { "patched" }),
        );
    }
    report.finish()
}

fn read_patch(ctx: &Context, args: &Args) -> Result<Value, CommandError> {
    let text = match (args.value("--patch"), args.value("--patch-file")) {
        (Some(text), None) => text.into(),
        (None, Some(file)) => files::text_of(ctx, args, file)?,
        _ => {
            let printed = "error: must specify --patch or --patch-file containing the contents of the patch".to_owned();
            return Err(CommandError { printed, ..args.misused() });
        }
    };
    let unreadable = |detail: &str| {
        CommandError::new(format!("error: unable to parse {text:?}: {detail}"), korean::BAD_PATCH.to_owned())
    };
    let documents =
        yaml::parse(&text).map_err(|problems| unreadable(problems.first().map_or("", |first| &first.message)))?;
    documents.into_iter().next().map(|document| document.value).ok_or_else(|| unreadable("empty patch"))
}

fn patched(live: &Value, patch: &Value, style: &str) -> Result<Value, CommandError> {
    let mut object = live.clone();
    match (style, patch) {
        ("merge", Value::Object(_)) => merge_patch(&mut object, patch),
        ("json", Value::Array(operations)) => merge::json_patch(&mut object, operations).map_err(|bad| {
            let printed = "The request is invalid: the server rejected our request due to an error in our request";
            match bad {
                merge::BadOperation::DoesNotFit(index) => CommandError::new(printed, korean::bad_operation(index)),
                merge::BadOperation::TooLarge(index) => CommandError::korean(korean::patch_too_large(index)),
            }
        })?,
        ("strategic", Value::Object(_)) => {
            let schema = admit::strategic_schema(live.kind()).ok_or_else(|| {
                let printed = format!(
                    "error: application/strategic-merge-patch+json is not supported by {}, Kind={}: the body of the request was in \
                     an unknown format - accepted media types include: application/json-patch+json, \
                     application/merge-patch+json, application/apply-patch+yaml",
                    live.text("apiVersion"),
                    live.kind()
                );
                CommandError::new(printed, korean::NO_STRATEGIC_MERGE.to_owned())
            })?;
            if let Some((item, key)) = merge::item_without_key(patch, schema) {
                let fields: Vec<_> = item.entries("").map(|(name, value)| format!("{name}:{}", plain(value))).collect();
                let printed = format!(
                    "Error from server: map: map[{}] does not contain declared merge key: {key}",
                    fields.join(" ")
                );
                return Err(CommandError::new(printed, korean::no_merge_key(key)));
            }
            object = merge::three_way(&Value::Null, patch, live, Some(schema));
        }
        ("merge" | "json" | "strategic", _) => {
            return Err(CommandError::new(
                "Error from server (BadRequest): error decoding patch",
                korean::BAD_PATCH.to_owned(),
            ));
        }
        _ => {
            let printed = format!("error: --type must be one of [json merge strategic], not \"{style}\"");
            return Err(CommandError::new(printed, korean::PATCH_TYPES.to_owned()));
        }
    }
    Ok(object)
}
