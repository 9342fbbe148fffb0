//! `kubectl delete`.

use sai_kinds::views::{Namespace, Object};
use sai_kinds::{ObjectRef, namespace, served};
use sai_lang::json::Json;
use serde_json::Value;

use super::report::Report;
use super::sender::{DryRun, Sender};
use super::targets::{self, BareType, Selection};
use super::{files, installed};
use crate::cluster::{Cascade, Cluster, Context};
use crate::command::{Args, CommandError, CommandResult, Output, Wait};
use crate::korean::kubectl as korean;

pub(super) fn run(ctx: &mut Context, args: &Args) -> CommandResult {
    let cascade = match args.value("--cascade") {
        None | Some("background" | "true") => Cascade::Background,
        Some("orphan" | "false") => Cascade::Orphan,
        Some("foreground") => Cascade::Foreground,
        Some(other) => {
            let printed = format!(
                "error: invalid cascade value ({other}). Must be \"background\", \"foreground\", or \"orphan\""
            );
            return Err(CommandError::new(printed, korean::CASCADE.to_owned()));
        }
    };
    if let Some(done) = installed::component(ctx, args) {
        return Ok(done);
    }
    let grace_seconds =
        args.number("--grace-period")?.filter(|seconds| *seconds >= 0).or(args.is_set("--now").then_some(1));
    let is_forced = args.is_set("--force") && grace_seconds.unwrap_or(0) == 0;
    let (sender, timeout) = (Sender::of(ctx, args)?, super::timeout(args)?);
    let (mut report, named) = named(ctx, args)?;
    let mut deleted = Vec::new();
    for target in &named {
        let object = match targets::find(ctx.store(), target) {
            Ok(object) => object,
            Err(_) if args.is_set("--ignore-not-found") => continue,
            Err(error) => {
                report.fail(error);
                continue;
            }
        };
        if target.kind == Namespace::KIND && namespace::is_immortal(&target.name) {
            let printed = format!(
                "Error from server (Forbidden): namespaces {:?} is forbidden: this namespace may not be deleted",
                target.name
            );
            report.fail(CommandError::new(printed, korean::IMMORTAL_NAMESPACE.to_owned()));
            continue;
        }
        report.printed += &match (args.value("--output"), sender.dry_run) {
            (Some(_), _) => sender.announce(&object, "")?,
            (None, DryRun::None) => farewell(&object, if is_forced { "force deleted" } else { "deleted" }),
            (None, dry_run) => format!("{}{}\n", farewell(&object, "deleted").trim_end(), dry_run.note()),
        };
        if sender.dry_run == DryRun::None {
            delete(ctx, target, cascade, if is_forced { Some(0) } else { grace_seconds.map(|seconds| seconds.max(1)) });
            deleted.push(object.uid().to_owned());
        }
    }
    if named.is_empty() {
        report.printed += "No resources found\n";
    }
    let mut output = report.finish()?;
    // An object of the same name with another uid is a new one.
    let are_gone = move |cluster: &Cluster, targets: &[ObjectRef]| {
        let mut left = targets.iter().filter_map(|target| cluster.store.get(target));
        (!left.any(|object| deleted.iter().any(|uid| uid == object.uid()))).then(|| Ok(Output::default()))
    };
    if args.value("--wait") != Some("false") && are_gone(ctx.cluster, &named).is_none() {
        let mut wait = Wait::new(named, are_gone);
        wait.timeout_seconds = timeout.filter(|seconds| *seconds > 0).unwrap_or(wait.timeout_seconds);
        output.wait = Some(wait);
    }
    Ok(output)
}

fn named(ctx: &mut Context, args: &Args) -> Result<(Report, Vec<ObjectRef>), CommandError> {
    if !files::are_given(args) {
        let selection = Selection::of(ctx, args, &args.positional, BareType::Mistake)?;
        return Ok((Report::default(), selection.targets(ctx.store())));
    }
    let mut named = Vec::new();
    let mut report = files::visit(ctx, args, &mut |_, manifest, _| {
        named.push(targets::address_of(manifest.value, args));
        Ok(())
    })?;
    report.problems.retain(|(_, problem)| problem.is_error());
    Ok((report, named))
}

fn delete(ctx: &mut Context, target: &ObjectRef, cascade: Cascade, grace_seconds: Option<i64>) {
    ctx.delete_with(target, cascade);
    match grace_seconds {
        Some(0) => ctx.remove(target),
        Some(seconds) => {
            let deadline = ctx.now() + seconds.min(i64::from(i32::MAX));
            ctx.update(target, |object| {
                let metadata = Object::of_mut(object).metadata_mut();
                if metadata.deletion_timestamp().is_some_and(|planned| deadline < planned) {
                    metadata.set_deletion_timestamp(deadline).set_deletion_grace_period_seconds(seconds);
                }
            });
        }
        None => {}
    }
}

/// As `pod "web" deleted from default namespace`.
pub(super) fn farewell(object: &Value, how: &str) -> String {
    let place =
        if object.namespace().is_empty() { String::new() } else { format!(" from {} namespace", object.namespace()) };
    format!("{} \"{}\" {how}{place}\n", served::resource_name(object), object.name())
}
