//! `argo submit`, `resubmit` and `lint`. Unlike kubectl, they check a Workflow before anything is stored.

use std::rc::Rc;

use sai_kinds::{ObjectRef, served as kinds};
use sai_lang::json::{Json, child_path, object};
use serde_json::Value;

use super::{find, override_parameters, refusal, show};
use crate::api::{Refusal, admit};
use crate::cluster::{Context, apply};
use crate::command::kubectl::files::visit_named;
use crate::command::{Args, CommandError, CommandResult};
use crate::controllers::batch_pod::ASSUMED;
use crate::controllers::workflow::{COMPLETED, Library, PHASE, validate};
use crate::korean::{Korean, argo as words};
use crate::reason::workflow::WorkflowReason;

/// The outer error is the API server's, and the inner one the client's.
fn create(ctx: &mut Context, args: &Args, mut workflow: Value) -> Result<Result<Rc<Value>, CommandError>, Refusal> {
    if let Err(error) = override_parameters(&mut workflow, args) {
        return Ok(Err(error));
    }
    let plan = admit::plan_create(ctx.store(), &workflow, args.namespace())?;
    if let Err(invalid) = validate::check_for_running(&plan.object, ctx.store()) {
        let printed =
            format!("Error: Failed to submit workflow: rpc error: code = InvalidArgument desc = {}", invalid.message);
        return Ok(Err(CommandError::new(printed, invalid.flaw.korean())));
    }
    Ok(Ok(apply::commit(ctx, plan, &workflow)?.object))
}

fn with_options(mut workflow: Value, args: &Args) -> Value {
    for (flag, path) in
        [("--name", "metadata.name"), ("--generate-name", "metadata.generateName"), ("--entrypoint", "spec.entrypoint")]
    {
        args.value(flag).into_iter().for_each(|value| workflow.set(path, value));
    }
    workflow
}

fn new_workflow(generate_name: String, spec: Value) -> Value {
    let metadata = object([("generateName", generate_name.into())]);
    object([
        ("apiVersion", "argoproj.io/v1alpha1".into()),
        ("kind", "Workflow".into()),
        ("metadata", metadata),
        ("spec", spec),
    ])
}

fn from_template(ctx: &Context, args: &Args, from: &str) -> Result<Value, CommandError> {
    let malformed = || {
        CommandError::new(
            format!("Error: resource identifier '{from}' is malformed. Should be `kind/name`"),
            words::FROM_FORM.into(),
        )
    };
    let (word, name) = from.split_once('/').ok_or_else(malformed)?;
    let kind = kinds::resolve(ctx.store().kinds(), word).filter(|kind| kind.ends_with("WorkflowTemplate"));
    let cluster_scope = kind.ok_or_else(|| CommandError::korean(words::FROM_FORM.into()))? != "WorkflowTemplate";
    let library = Library { cluster_scope, name: name.to_owned() };
    let missing = |message: String| {
        let others: Vec<_> = ctx.store().of_kind(library.kind()).map(|other| ObjectRef::of(other)).collect();
        let target = ObjectRef::new(library.kind(), if cluster_scope { "" } else { args.namespace() }, name);
        refusal("NotFound", &message, crate::korean::kubectl::not_found(&target, &others))
    };
    let source = library.fetch(ctx.store(), args.namespace()).map_err(missing)?;
    let mut workflow = new_workflow(format!("{name}-"), Value::Null);
    workflow.set("spec.workflowTemplateRef.name", source.name());
    workflow.set_or_unset("spec.workflowTemplateRef.clusterScope", cluster_scope);
    Ok(workflow)
}

pub(super) fn submit(ctx: &mut Context, args: &Args) -> CommandResult {
    show::check_format(args)?;
    if let Some(from) = args.value("--from") {
        let workflow = with_options(from_template(ctx, args, from)?, args);
        let created = create(ctx, args, workflow)??;
        return Ok(show::after_change(ctx, args, &[created]));
    }
    args.required(0)?;
    let (names, mut created) = (file_names(args), Vec::new());
    let report = visit_named(ctx, args, &names, false, "submit", &mut |ctx, manifest, report| {
        if manifest.value.kind() != "Workflow" {
            return Ok(());
        }
        match create(ctx, args, with_options(manifest.value.clone(), args))? {
            Ok(workflow) => {
                report.printed += &show::after_change(ctx, args, std::slice::from_ref(&workflow)).printed;
                created.push(workflow);
            }
            Err(error) => report.fail(error),
        }
        Ok(())
    });
    let mut output = report.finish()?;
    if created.is_empty() {
        return Err(CommandError::new("Error: No Workflow found in given files", words::NO_WORKFLOW.into()));
    }
    output.wait = show::after_change(ctx, args, &created).wait;
    Ok(output)
}

fn file_names(args: &Args) -> Vec<&str> {
    args.positional.iter().map(String::as_str).collect()
}

pub(super) fn resubmit(ctx: &mut Context, args: &Args) -> CommandResult {
    show::check_format(args)?;
    let old = find(ctx, args, args.required(0)?)?;
    let prefix = old["metadata"]["generateName"].as_str().map_or_else(|| format!("{}-", old.name()), str::to_owned);
    let mut workflow = new_workflow(prefix, old.at("spec").clone());
    workflow.unset("spec.shutdown");
    for (group, dropped) in [("metadata.labels", [PHASE, COMPLETED]), ("metadata.annotations", [ASSUMED; 2])] {
        for (key, value) in old.entries(group).filter(|(key, _)| !dropped.contains(&key.as_str())) {
            workflow.set(&child_path(group, key), value.clone());
        }
    }
    workflow.set_label("workflows.argoproj.io/resubmitted-from-workflow", old.name());
    let created = create(ctx, args, workflow)??;
    ctx.announce(WorkflowReason::Resubmitted { from: old.name().to_owned() });
    Ok(show::after_change(ctx, args, &[created]))
}

pub(super) fn lint(ctx: &mut Context, args: &Args) -> CommandResult {
    args.required(0)?;
    let names = file_names(args);
    // Offline, references are looked up in the given files and not in the cluster.
    let mut store = if args.is_set("--offline") { Default::default() } else { ctx.store().clone() };
    if args.is_set("--offline") {
        visit_named(ctx, args, &names, true, "lint", &mut |ctx, manifest, _| {
            let plan = admit::plan_create(&store, manifest.value, args.namespace())?;
            store.create(plan.object, ctx.now()).ok();
            Ok(())
        });
    }
    let (mut linted, mut errors) = (0, 0);
    let mut report = visit_named(ctx, args, &names, true, "lint", &mut |ctx, manifest, report| {
        if !matches!(manifest.value.kind(), "Workflow" | "WorkflowTemplate" | "ClusterWorkflowTemplate") {
            return Ok(());
        }
        linted += 1;
        let plan = if manifest.value.name().is_empty() { admit::plan_create } else { admit::plan_apply };
        let mut object = manifest.value.clone();
        object.set("metadata.namespace", plan(ctx.store(), manifest.value, args.namespace())?.object.namespace());
        if let Err(invalid) = validate::check(&object, &store) {
            errors += 1;
            let name = if object.name().is_empty() { object.text("metadata.generateName") } else { object.name() };
            let printed = format!("   ✖ in \"{name}\" ({}): {}", object.kind(), invalid.message);
            report.fail(CommandError::new(printed, invalid.flaw.korean()));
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
    output.printed = "✔ no linting errors found!".into();
    Ok(output)
}
