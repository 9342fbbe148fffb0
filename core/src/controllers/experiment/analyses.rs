//! One analysis: its AnalysisRun, and its entry in `status.analysisRuns`.
//!
//! Upstream: `reconcileAnalysisRun` in `experiments/experiment.go`.

use sai_kinds::rollout::HASH_LABEL;
use sai_kinds::{ObjectRef, owner_references};
use sai_lang::json::{Json, object};
use serde_json::Value;

use super::{ANALYSES, duration_seconds, entry, is_stopping, report, templates};
use crate::cluster::Context;
use crate::controllers::rollout::analysis_template::{MissingTemplate, create_run, gather, run_spec};
use crate::reason::analysis::Verdict;
use crate::reason::experiment::ExperimentReason;
use crate::store::Store;

/// Returns the analysis's next status.
pub(super) fn reconcile(ctx: &mut Context, experiment: &Value, analysis: &Value) -> Value {
    let name = analysis.text("name");
    let before = entry(experiment, ANALYSES, name);
    let mut status = before.clone();
    status.set("analysisRun", before.text("analysisRun"));
    status.set("phase", before.text("phase"));
    // A full store holds the Experiment, and is no error of its own.
    if let Err(message) = advance(ctx, experiment, analysis, &mut status)
        && !ctx.is_holding()
    {
        status.set("phase", "Error");
        status.set("message", message);
    }
    let (from, to) = (before.text("phase"), status.text("phase"));
    if from != to && !to.is_empty() {
        let message = report(ctx, experiment, &format!("AnalysisRun '{name}'"), (from, to), status.text("message"));
        if let Some(rollout) = ObjectRef::controller_of(experiment) {
            ctx.warning(&rollout, &format!("AnalysisRun{to}"), message);
        }
    }
    status
}

fn advance(ctx: &mut Context, experiment: &Value, analysis: &Value, status: &mut Value) -> Result<(), String> {
    let name = analysis.text("name");
    if !experiment.has("status.availableAt") {
        return match gather(ctx.store(), experiment.namespace(), std::slice::from_ref(analysis)) {
            Err(missing) if !missing.nested => {
                Err(format!("{} verification failed for analysis '{name}': {}", missing.kind, not_found(&missing)))
            }
            _ => Ok(()),
        };
    }
    let target = ObjectRef::new("AnalysisRun", experiment.namespace(), status.text("analysisRun"));
    if target.name.is_empty() && !is_stopping(experiment) {
        let run = new_run(ctx.store(), experiment, analysis).and_then(|run| create_run(ctx, run));
        let run = run.map_err(|error| format!("Failed to create AnalysisRun for analysis '{name}': {error}"))?;
        status.set("analysisRun", run.name());
        status.set("phase", "Pending");
        ctx.announce(ExperimentReason::AnalysisStarted { analysis: name.to_owned() });
    }
    if target.name.is_empty() || Verdict::of(status.text("phase")).is_some() {
        return Ok(());
    }
    let run = ctx.get(&target).ok_or_else(|| format!("analysisrun.argoproj.io {:?} not found", target.name))?;
    if !is_stopping(experiment) {
        status.set("phase", run.text("status.phase"));
        status.set_or_unset("message", run.text("status.message"));
    } else if Verdict::of(run.text("status.phase")).is_none() && !run.flag("spec.terminate") {
        ctx.event(&ObjectRef::of(experiment), "AnalysisRunTerminating", format!("Terminating {name} ({})", run.name()));
        ctx.update(&target, |run| run.set("spec.terminate", true));
        ctx.explain(ExperimentReason::AnalysisStopped { analysis: name.to_owned() });
    }
    Ok(())
}

fn not_found(missing: &MissingTemplate) -> String {
    format!("{}.argoproj.io {:?} not found", missing.kind.to_lowercase(), missing.name)
}

fn new_run(store: &Store, experiment: &Value, analysis: &Value) -> Result<Value, String> {
    let mut arguments = Vec::new();
    for argument in analysis.items("args") {
        let value = argument.at("value").as_str().map(|value| fill_tags(store, experiment, value)).transpose()?;
        arguments.push(object([("name", argument.text("name").into()), ("value", value.into())]));
    }
    let found =
        gather(store, experiment.namespace(), std::slice::from_ref(analysis)).map_err(|missing| not_found(&missing))?;
    let spec =
        run_spec(&found, &arguments, experiment.items("spec.dryRun"), experiment.items("spec.measurementRetention"))?;
    let metadata = object([
        ("name", format!("{}-{}", experiment.name(), analysis.text("name")).into()),
        ("namespace", experiment.namespace().into()),
        ("labels", experiment.at("spec.analysisRunMetadata.labels").clone()),
        ("annotations", experiment.at("spec.analysisRunMetadata.annotations").clone()),
        ("ownerReferences", owner_references(experiment)),
    ]);
    let api_version = experiment.text("apiVersion");
    Ok(object([
        ("apiVersion", api_version.into()),
        ("kind", "AnalysisRun".into()),
        ("metadata", metadata),
        ("spec", spec),
    ]))
}

fn fill_tags(store: &Store, experiment: &Value, text: &str) -> Result<String, String> {
    let mut pieces = text.split("{{");
    let mut filled = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (tag, rest) = piece.split_once("}}").unwrap_or((piece, ""));
        filled +=
            &tag_value(store, experiment, tag.trim()).ok_or_else(|| format!("failed to resolve {{{{{tag}}}}}"))?;
        filled += rest;
    }
    Ok(filled)
}

fn tag_value(store: &Store, experiment: &Value, tag: &str) -> Option<String> {
    let set = |suffix| {
        let template = tag.strip_prefix("templates.")?.strip_suffix(suffix)?;
        templates::owned(store, experiment, "ReplicaSet", template)
    };
    Some(match (tag, set(".podTemplateHash"), set(".replicaset.name")) {
        ("experiment.availableAt", ..) => experiment.text("status.availableAt").to_owned(),
        ("experiment.finishedAt", ..) => {
            (experiment.time("status.availableAt")? + duration_seconds(experiment)?).to_string()
        }
        (_, Some(set), _) => set.label(HASH_LABEL)?.to_owned(),
        (.., set) => set?.name().to_owned(),
    })
}
