//! The commands that read files: `lint`, `create` and `create analysisrun`.
//!
//! Upstream: `lint.go` and `create.go` in `pkg/kubectl-argo-rollouts/cmd`.

use sai_kinds::views::{AnalysisRun, AnalysisTemplate, ClusterAnalysisTemplate, Experiment, Object, Rollout};
use sai_kinds::{ObjectRef, served};
use sai_lang::json::Json;
use sai_lang::yaml;
use serde_json::{Value, json};

use super::{failure, find};
use crate::api::{Refusal, admit};
use crate::cluster::{Context, apply};
use crate::command::kubectl::files;
use crate::command::{Args, CommandError, CommandResult, Output};
use crate::controllers::rollout;
use crate::korean::plugin as korean;
use crate::store::Store;

/// The kinds against which `lint` checks a Rollout, when the same file has them.
const ROUTES: [&str; 3] = ["Service", "Ingress", "VirtualService"];
const CREATABLE: [&str; 5] =
    [Rollout::KIND, Experiment::KIND, AnalysisTemplate::KIND, ClusterAnalysisTemplate::KIND, AnalysisRun::KIND];

fn refused(refusal: Refusal) -> CommandError {
    failure(&refusal.to_string(), refusal.korean())
}

/// It never asks the cluster, so what the file does not hold is not missed.
pub(super) fn lint(ctx: &mut Context, args: &Args) -> CommandResult {
    let (mut alone, mut rollouts) = (Store::default(), Vec::new());
    for manifest in files::manifests(ctx, args)? {
        let is_rollout = Rollout::cast(&manifest).is_some();
        if !is_rollout && !ROUTES.contains(&manifest.kind()) {
            continue;
        }
        let object = admit::plan_create(&alone, &manifest, args.namespace()).map_err(refused)?.object;
        match is_rollout {
            true => rollouts.push(object),
            false => drop(alone.create(object, ctx.now())),
        }
    }
    let mut objections = rollouts.iter().filter_map(|object| rollout::objection(object, &alone));
    match objections.find(|(_, message, _)| !message.contains("not found")) {
        Some((_, message, why)) => Err(failure(&message, why)),
        None => Ok(Output::hinted(
            String::new(),
            if rollouts.is_empty() { korean::NOTHING_TO_LINT } else { korean::LINTED }.to_owned(),
        )),
    }
}

fn create_one(ctx: &mut Context, args: &Args, manifest: &Value) -> Result<String, CommandError> {
    let plan = admit::plan_create(ctx.store(), manifest, args.namespace()).map_err(refused)?;
    let created = apply::commit(ctx, plan, manifest).map_err(refused)?.object;
    Ok(format!("{}/{} created\n", served::resource_name(&created), created.name()))
}

pub(super) fn create(ctx: &mut Context, args: &Args) -> CommandResult {
    let mut printed = String::new();
    for manifest in files::manifests(ctx, args)? {
        let (group, kind) = (Object::of(&manifest).group(), manifest.kind());
        if !CREATABLE.contains(&kind) {
            return Err(
                failure(&format!("creates of {group}/{kind} unsupported"), korean::not_creatable(kind)).after(printed)
            );
        }
        printed += &create_one(ctx, args, &manifest).map_err(|error| error.after(printed.as_str()))?;
    }
    Ok(printed.into())
}

pub(super) fn create_run(ctx: &mut Context, args: &Args) -> CommandResult {
    let template = match (args.value("--from"), args.value("--from-file")) {
        (Some(name), None) if args.is_set("--global") => {
            let found = ctx.get(&ObjectRef::new(ClusterAnalysisTemplate::KIND, "", name));
            Value::clone(&*found.map_or_else(|| find(ctx, args, ClusterAnalysisTemplate::KIND, name), Ok)?)
        }
        (Some(name), None) => Value::clone(&*find(ctx, args, AnalysisTemplate::KIND, name)?),
        (None, Some(file)) => {
            let documents = yaml::parse(&files::text_of(ctx, args, file)?).unwrap_or_default();
            let first = documents.into_iter().next().map(|document| document.value);
            first.ok_or_else(|| failure("error converting YAML to JSON", korean::unreadable(file)))?
        }
        _ => {
            return Err(CommandError {
                printed: "Error: one of --from or --from-file must be specified".to_owned(),
                ..args.misused()
            });
        }
    };
    let mut run = AnalysisRun::named(args.namespace(), args.value("--name").unwrap_or_default());
    if run.name().is_empty() {
        let prefix = args.value("--generate-name").map_or(format!("{}-", template.name()), str::to_owned);
        run.metadata_mut().clear_name().set_generate_name(prefix);
    }
    run.set_spec(template["spec"].clone());
    let declares_arguments = run.spec().has_args();
    for word in args.values("--argument") {
        let malformed =
            || CommandError { printed: "Error: arguments must be in the form NAME=VALUE".to_owned(), ..args.misused() };
        let (name, value) = word.split_once('=').ok_or_else(malformed)?;
        let arguments = run.spec_mut().args_mut();
        match arguments.iter_mut().find(|argument| argument.name() == name) {
            Some(argument) => _ = argument.set_value(value),
            None if declares_arguments => {}
            None => arguments.push(json!({"name": name, "value": value})),
        }
    }
    if let Some(open) = run.spec().args().iter().find(|argument| !argument.has_value() && !argument.has_value_from()) {
        return Err(failure(&format!("args.{} was not resolved", open.name()), korean::unresolved(open.name())));
    }
    Ok(create_one(ctx, args, run.json())?.into())
}

pub(super) fn version(_: &mut Context, _: &Args) -> CommandResult {
    Ok(Output::hinted("kubectl-argo-rollouts: v1.9.1\n".to_owned(), korean::INSTALLED.to_owned()))
}

pub(super) fn dashboard(_: &mut Context, _: &Args) -> CommandResult {
    Ok(Output::hinted(String::new(), korean::NO_DASHBOARD.to_owned()))
}
