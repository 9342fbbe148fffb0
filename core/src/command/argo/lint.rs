//! `argo lint`: the controller's validation, with nothing stored.

use sai_kinds::views::{ClusterWorkflowTemplate, CronWorkflow, Object, Workflow, WorkflowTemplate};

use super::file_names;
use crate::api::admit;
use crate::cluster::Context;
use crate::command::kubectl::files::visit_named;
use crate::command::{Args, CommandError, CommandResult};
use crate::controllers::cron;
use crate::controllers::workflow::{spell_parameters_as_text, validate};
use crate::korean::{Korean, argo as words};

pub(super) fn lint(ctx: &mut Context, args: &Args) -> CommandResult {
    lint_kinds(ctx, args, &[Workflow::KIND, WorkflowTemplate::KIND, ClusterWorkflowTemplate::KIND, CronWorkflow::KIND])
}

pub(super) fn lint_kinds(ctx: &mut Context, args: &Args, kinds: &[&str]) -> CommandResult {
    let (names, is_offline) = (file_names(args)?, super::is_given(args, "--offline"));
    let read = |manifest: &serde_json::Value| {
        let mut object = Object::from(manifest.clone());
        spell_parameters_as_text(object.json_mut());
        object
    };
    // Offline, references are looked up in the given files and not in the cluster.
    let mut store = if is_offline { Default::default() } else { ctx.store().clone() };
    if is_offline {
        visit_named(ctx, args, &names, true, &mut |ctx, manifest, _| {
            let plan = admit::plan_create(&store, read(manifest.value).json(), args.namespace())?;
            store.create(plan.object, ctx.now()).ok();
            Ok(())
        });
    }
    let (mut linted, mut errors) = (0, 0);
    let mut report = visit_named(ctx, args, &names, true, &mut |ctx, manifest, report| {
        let mut object = read(manifest.value);
        if !kinds.contains(&object.kind()) {
            return Ok(());
        }
        linted += 1;
        let plan = if object.name().is_empty() { admit::plan_create } else { admit::plan_apply };
        let planned = plan(ctx.store(), object.json(), args.namespace());
        if object.namespace().is_empty() && object.kind() != ClusterWorkflowTemplate::KIND {
            object.metadata_mut().set_namespace(args.namespace());
        }
        let objection = match CronWorkflow::cast(object.json()) {
            // The CRD refuses a malformed schedule too, but the client never asks the API server.
            Some(cron) => match cron::workflow::validate(cron, &store) {
                Err(objection) if cron.spec().has_schedules() => Some((objection.message, objection.korean)),
                _ => planned.map(|_| None)?,
            },
            None => {
                planned.map(|_| validate::check(object.json(), &store))?.err().map(|it| (it.message, it.flaw.korean()))
            }
        };
        if let Some((message, help)) = objection {
            errors += 1;
            let name = if object.name().is_empty() { object.metadata().generate_name() } else { object.name() };
            let printed = format!("   ✖ in \"{name}\" ({}): {message}", object.kind());
            report.fail(CommandError::new(printed, help));
        }
        Ok(())
    });
    if errors > 0 {
        report.fail(CommandError::new(format!("\n✖ {errors} linting errors found!"), String::new()));
    }
    let mut output = report.finish()?;
    if linted == 0 {
        let printed = "✖ found nothing to lint in the specified paths, failing...";
        return Err(CommandError::new(printed, words::NOTHING_TO_LINT.into()));
    }
    output.printed = "✔ no linting errors found!\n".into();
    Ok(output)
}
