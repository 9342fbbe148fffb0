//! The commands that send manifests: `apply`, `create -f` and `replace`.

use std::rc::Rc;

use sai_kinds::ObjectRef;
use sai_lang::json::Json;
use serde_json::Value;

use super::report::Report;
use super::sender::{DryRun, Sender};
use super::{files, installed, targets};
use crate::api::admit::{self, LAST_APPLIED, Plan};
use crate::api::{Refusal, merge};
use crate::cluster::Context;
use crate::command::{Args, CommandError, CommandResult};
use crate::korean::kubectl as korean;
use crate::step::Notice;
use crate::store::Store;

/// Sends one manifest. Gives what is stored, and the word for what was done.
type Send = fn(&mut Context, &Args, &Sender, &Value, &mut Report) -> Sent;

pub(super) fn apply(ctx: &mut Context, args: &Args) -> CommandResult {
    if !args.is_set("--server-side") {
        return send_files(ctx, args, "apply", apply_one);
    }
    if Sender::of(ctx, args)?.dry_run == DryRun::Client {
        let printed =
            "error: --dry-run=client doesn't work with --server-side (did you mean --dry-run=server instead?)";
        return Err(CommandError::new(printed, korean::DRY_RUN.to_owned()));
    }
    let mut output = send_files(ctx, args, "apply", apply_on_server)?;
    if output.help.is_empty() {
        korean::NO_FIELD_OWNERS.clone_into(&mut output.help);
    }
    Ok(output)
}

pub(super) fn create(ctx: &mut Context, args: &Args) -> CommandResult {
    if let Some(word) = args.positional.first().filter(|_| !files::are_given(args)) {
        return Err(CommandError::korean(korean::no_generator(word)));
    }
    send_files(ctx, args, "create", |ctx, args, sender, manifest, _| {
        let is_new = ctx.get(&targets::address_of(manifest, args)).is_none() && !manifest.name().is_empty();
        let plan = if args.is_set("--save-config") && is_new { admit::plan_apply } else { admit::plan_create };
        let planned = plan(ctx.store(), manifest, args.namespace());
        Ok(Some((sent(ctx, sender, planned, manifest)?, "created")))
    })
}

pub(super) fn replace(ctx: &mut Context, args: &Args) -> CommandResult {
    send_files(ctx, args, "replace", replace_one)
}

fn send_files(ctx: &mut Context, args: &Args, verb: &str, send: Send) -> CommandResult {
    if verb == "apply" && args.positional.first().is_some_and(|word| word.ends_with("-last-applied")) {
        return Err(CommandError::korean(korean::LAST_APPLIED_COMMANDS.to_owned()));
    }
    if !args.positional.is_empty() {
        let printed = format!("error: Unexpected args: [{}]", args.positional.join(" "));
        return Err(CommandError { printed, ..args.misused() });
    }
    if let Some(done) = installed::manifest(args) {
        return Ok(done);
    }
    let (sender, mut count) = (Sender::of(ctx, args)?, 0);
    let filter = targets::Filter::of(args)?;
    let mut report = files::visit(ctx, args, &mut |ctx, manifest, report| {
        if !filter.takes_labels_of(manifest.value) {
            return Ok(());
        }
        count += 1;
        let mut manifest = manifest.value.clone();
        sender.note_cause(&mut manifest);
        drop_unknown_fields(args, &mut manifest, report);
        if let Some((object, done)) = send(ctx, args, &sender, &manifest, report)? {
            sender.report(report, sender.announce(&object, done));
        }
        Ok(())
    })?;
    if count == 0 && report.errors.is_empty() {
        report.fail(CommandError::new(format!("error: no objects passed to {verb}"), korean::NO_OBJECTS.to_owned()));
    }
    report.finish()
}

/// With `--validate=false` or `warn`, the API server drops a field that it does not know, and refuses nothing for it.
fn drop_unknown_fields(args: &Args, manifest: &mut Value, report: &mut Report) {
    let Some(mode @ ("false" | "ignore" | "warn")) = args.optional("--validate") else { return };
    let Err(refusal) = admit::plan_create(&Store::default(), manifest, args.namespace()) else { return };
    for path in refusal.unknown_fields() {
        report.warnings.extend((mode == "warn").then(|| format!("Warning: unknown field \"{path}\"\n")));
        report.help.push(korean::dropped_field(path));
        manifest.unset(path);
    }
}

fn sent(
    ctx: &mut Context,
    sender: &Sender,
    planned: Result<Plan, Refusal>,
    manifest: &Value,
) -> Result<Rc<Value>, Refusal> {
    match planned {
        Err(refusal) if sender.dry_run != DryRun::Client || !refusal.is_from_server() => Err(refusal),
        Ok(plan) if sender.dry_run != DryRun::Client => sender.commit(ctx, plan, manifest),
        _ => Ok(Rc::new(manifest.clone())),
    }
}

type Sent = Result<Option<(Rc<Value>, &'static str)>, Refusal>;

fn apply_one(ctx: &mut Context, args: &Args, sender: &Sender, manifest: &Value, _: &mut Report) -> Sent {
    let planned = admit::plan_apply(ctx.store(), manifest, args.namespace());
    let done = match &planned {
        Ok(plan) => plan.change().word(),
        Err(refusal) if refusal.is_update => "configured",
        Err(_) => "created",
    };
    Ok(Some((sent(ctx, sender, planned, manifest)?, done)))
}

/// The server keeps what was applied in its own records, and writes the annotation only where it already is.
fn apply_on_server(ctx: &mut Context, args: &Args, sender: &Sender, manifest: &Value, _: &mut Report) -> Sent {
    let key = |object: &Value| format!("server-side-apply/{}", object.uid());
    let planned = match ctx.get(&targets::address_of(manifest, args)) {
        Some(live) if live.annotation(LAST_APPLIED).is_none() => {
            let merged =
                merge::three_way(ctx.recall(&key(&live)), manifest, &live, admit::strategic_schema(live.kind()));
            admit::updated_object(&live, merged, false).map(|object| Plan {
                object,
                live: Some(live),
                is_unchanged: false,
            })
        }
        None if !manifest.name().is_empty() => admit::plan_create(ctx.store(), manifest, args.namespace()),
        _ => admit::plan_apply(ctx.store(), manifest, args.namespace()),
    };
    let object = sent(ctx, sender, planned, manifest)?;
    if sender.dry_run == DryRun::None {
        ctx.remember(&key(&object), manifest.clone());
        ctx.notice(Notice::unsupported(korean::NO_FIELD_OWNERS.to_owned()));
    }
    Ok(Some((object, "serverside-applied")))
}

fn replace_one(ctx: &mut Context, args: &Args, sender: &Sender, manifest: &Value, report: &mut Report) -> Sent {
    let target = targets::address_of(manifest, args);
    if args.is_set("--force") && sender.dry_run == DryRun::None {
        if let Some(live) = ctx.get(&target) {
            report.printed += &super::delete::farewell(&live, "deleted");
            ctx.remove(&target);
        }
        return Ok(Some((sender.create(ctx, manifest, args.namespace())?, "replaced")));
    }
    let live = match targets::find(ctx.store(), &target) {
        Ok(live) => live,
        Err(error) => {
            report.fail(error);
            return Ok(None);
        }
    };
    let mut whole = manifest.clone();
    whole.set_or_unset("metadata.namespace", ObjectRef::of(&live).namespace.to_string());
    if whole.annotation(LAST_APPLIED).is_some() {
        whole.unset_annotation(LAST_APPLIED);
        whole.set_annotation(LAST_APPLIED, &format!("{whole}\n"));
    }
    Ok(Some((sender.update(ctx, &live, whole)?, "replaced")))
}
