//! One analysis: its AnalysisRun, and its entry in `status.analysisRuns`.
//!
//! Upstream: `reconcileAnalysisRun` in `experiments/experiment.go`.

use sai_kinds::ObjectRef;
use sai_kinds::analysis::{AnalysisPhase, Verdict};
use sai_kinds::rollout::HASH_LABEL;
use sai_kinds::views::{
    AnalysisArgument, AnalysisRun, AnalysisTemplateRef, Experiment, ExperimentAnalysis, ExperimentRunStatus,
    ReplicaSet, omit_empty,
};

use super::{Transition, templates};
use crate::cluster::Context;
use crate::controllers::rollout::analysis_template::{MissingTemplate, create_run, gather, run_spec};
use crate::reason::experiment::ExperimentReason;
use crate::store::Store;

/// Returns the analysis's next status.
pub(super) fn reconcile(
    ctx: &mut Context,
    experiment: &Experiment,
    analysis: &ExperimentAnalysis,
) -> ExperimentRunStatus {
    let name = analysis.name();
    let before = experiment.run_status(name);
    let mut status = before.clone();
    status.set_name(name).set_analysis_run(before.analysis_run()).note_phase(before.phase());
    // A full store holds the Experiment, and is no error of its own.
    if let Err(message) = advance(ctx, experiment, analysis, &mut status)
        && !ctx.is_holding()
    {
        status.set_phase(AnalysisPhase::Error).set_message(message);
    }
    if let Some(phase) = status.phase().filter(|phase| before.phase() != Some(*phase)) {
        let subject = &format!("AnalysisRun '{name}'");
        let transition =
            Transition { subject, from: before.phase_text(), to: phase.as_str(), detail: status.message() };
        let message = transition.report(ctx, experiment);
        if let Some(rollout) = ObjectRef::controller_of(experiment.json()) {
            ctx.warning(&rollout, &format!("AnalysisRun{phase}"), message);
        }
    }
    status
}

fn template_of(analysis: &AnalysisTemplateRef) -> &[AnalysisTemplateRef] {
    std::slice::from_ref(analysis)
}

fn advance(
    ctx: &mut Context,
    experiment: &Experiment,
    analysis: &ExperimentAnalysis,
    status: &mut ExperimentRunStatus,
) -> Result<(), String> {
    let name = analysis.name();
    if !experiment.status().has_available_at() {
        return match gather(ctx.store(), experiment.namespace(), template_of(analysis)) {
            Err(missing) if !missing.nested => {
                Err(format!("{} verification failed for analysis '{name}': {}", missing.kind, not_found(&missing)))
            }
            _ => Ok(()),
        };
    }
    let target = AnalysisRun::address(experiment.namespace(), status.analysis_run());
    if target.name.is_empty() && !experiment.is_stopping() {
        let run = new_run(ctx.store(), experiment, analysis).and_then(|run| create_run(ctx, run));
        let run = run.map_err(|error| format!("Failed to create AnalysisRun for analysis '{name}': {error}"))?;
        status.set_analysis_run(run.name()).set_phase(AnalysisPhase::Pending);
        ctx.announce(ExperimentReason::AnalysisStarted { analysis: name.to_owned() });
    }
    if target.name.is_empty() || Verdict::of(status.phase()).is_some() {
        return Ok(());
    }
    let run = ctx.get(&target).map(AnalysisRun::shared);
    let run = run.ok_or_else(|| format!("analysisrun.argoproj.io {:?} not found", target.name))?;
    if !experiment.is_stopping() {
        status.note_phase(run.status().phase()).set_message(omit_empty(run.status().message()));
    } else if run.verdict().is_none() && !run.spec().terminate() {
        ctx.event(&experiment.reference(), "AnalysisRunTerminating", format!("Terminating {name} ({})", run.name()));
        ctx.modify(&target, |run: &mut AnalysisRun| _ = run.spec_mut().set_terminate(true));
        ctx.explain(ExperimentReason::AnalysisStopped { analysis: name.to_owned() });
    }
    Ok(())
}

fn not_found(missing: &MissingTemplate) -> String {
    format!("{}.argoproj.io {:?} not found", missing.kind.to_lowercase(), missing.name)
}

fn new_run(store: &Store, experiment: &Experiment, analysis: &ExperimentAnalysis) -> Result<AnalysisRun, String> {
    let mut arguments = Vec::new();
    for argument in analysis.args() {
        let value = argument.value().map(|value| fill_tags(store, experiment, value)).transpose()?;
        arguments.push(AnalysisArgument::build(|filled| _ = filled.set_name(argument.name()).set_value(value)));
    }
    let found = gather(store, experiment.namespace(), template_of(analysis)).map_err(|missing| not_found(&missing))?;
    let mut run = AnalysisRun::named(experiment.namespace(), &format!("{}-{}", experiment.name(), analysis.name()));
    let wanted = experiment.spec().analysis_run_metadata();
    run.metadata_mut().set_labels(wanted.labels()).set_annotations(wanted.annotations());
    run.set_spec(run_spec(&found, &arguments, experiment.spec())?).set_controller(experiment);
    Ok(run)
}

fn fill_tags(store: &Store, experiment: &Experiment, text: &str) -> Result<String, String> {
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

fn tag_value(store: &Store, experiment: &Experiment, tag: &str) -> Option<String> {
    let set = |suffix| -> Option<std::rc::Rc<ReplicaSet>> {
        templates::owned(store, experiment, tag.strip_prefix("templates.")?.strip_suffix(suffix)?)
    };
    let available_at = experiment.status().available_at()?;
    Some(match (tag, set(".podTemplateHash"), set(".replicaset.name")) {
        ("experiment.availableAt", ..) => available_at.to_string(),
        ("experiment.finishedAt", ..) => (available_at + experiment.duration_seconds()?).to_string(),
        (_, Some(set), _) => set.label(HASH_LABEL)?.to_owned(),
        (.., set) => set?.name().to_owned(),
    })
}
