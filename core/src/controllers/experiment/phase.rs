//! The Experiment's phase, from those of its templates and analyses.
//!
//! Upstream: `calculateStatus` in `experiments/experiment.go`.

use sai_kinds::analysis::{AnalysisPhase, Verdict};
use sai_kinds::experiment::TemplatePhase;
use sai_kinds::views::{Experiment, omit_empty};

use super::{Transition, end_time, templates};
use crate::cluster::Context;
use crate::reason::experiment::{Ending, ExperimentReason, Term};

/// A phase with its message.
type Finding = (AnalysisPhase, String);

/// The first of the worst, with its message.
fn worst<'a, P: Ord>(best: P, entries: impl Iterator<Item = (Option<P>, &'a str)>) -> (P, String) {
    let (phase, message) = entries.fold((best, ""), |worst, (phase, message)| match phase {
        Some(phase) if phase > worst.0 => (phase, message),
        _ => worst,
    });
    (phase, message.to_owned())
}

fn of_templates(experiment: &Experiment) -> Finding {
    let entries = experiment.spec().templates().iter().map(|template| experiment.template_status(template.name()));
    let (phase, message) = worst(TemplatePhase::Successful, entries.map(|entry| (entry.status(), entry.message())));
    (phase.overall(), message)
}

fn of_analyses(experiment: &Experiment) -> Finding {
    let entries = experiment.spec().analyses().iter().map(|analysis| experiment.run_status(analysis.name()));
    match worst(AnalysisPhase::Successful, entries.map(|entry| (entry.phase(), entry.message()))) {
        (AnalysisPhase::Successful, _) if experiment.required_analyses_passed() == Some(true) => {
            (AnalysisPhase::Successful, "Required AnalysisRuns completed".to_owned())
        }
        (AnalysisPhase::Pending, message) => (AnalysisPhase::Running, message),
        finding => finding,
    }
}

pub(super) fn advance(ctx: &mut Context, experiment: &mut Experiment) {
    if let Some(verdict) = experiment.verdict() {
        return ctx.explain(ExperimentReason::AlreadyEnded { verdict });
    }
    let (was, required) = (experiment.status().phase(), experiment.required_analyses_passed());
    let (pods, analyses) = (of_templates(experiment), of_analyses(experiment));
    let begins = was.is_some() && pods.0 == AnalysisPhase::Running && !experiment.status().has_available_at();
    if begins {
        experiment.status_mut().set_available_at(ctx.now());
    }
    let analyses_decide = match (Verdict::of(Some(pods.0)), Verdict::of(Some(analyses.0))) {
        (Some(Verdict::Successful), verdict) => verdict.is_some() || required.is_some(),
        (Some(_), _) => false,
        (None, verdict) => verdict > Some(Verdict::Successful) || required == Some(true),
    };
    let (phase, message) = match was {
        None => (AnalysisPhase::Pending, String::new()),
        _ if analyses_decide => analyses,
        _ => pods,
    };
    experiment.status_mut().set_phase(phase).set_message(omit_empty(message.as_str()));
    if was != Some(phase) {
        let from = was.map_or("", AnalysisPhase::as_str);
        Transition { subject: "Experiment", from, to: phase.as_str(), detail: "" }.report(ctx, experiment);
    }
    let end = end_time(ctx.cluster, experiment).filter(|end| *end > ctx.now() && !experiment.is_stopping());
    end.into_iter().for_each(|end| ctx.wake_at(end));
    let term = match (end, experiment.spec().duration()) {
        (Some(end), _) => Term::Duration { seconds_left: end - ctx.now() },
        _ if required.is_some() => Term::RequiredAnalyses,
        (None, "") => Term::NoDuration,
        (None, text) => Term::UnreadableDuration(text.to_owned()),
    };
    let is_time_up = required.is_none() && end_time(ctx.cluster, experiment).is_some_and(|end| end <= ctx.now());
    match experiment.verdict() {
        Some(verdict) => {
            let ending = match verdict {
                Verdict::Successful if required == Some(true) => Ending::RequiredAnalyses,
                Verdict::Successful if experiment.spec().terminate() => Ending::Terminated,
                Verdict::Successful => Ending::Duration { seconds: experiment.duration_seconds().unwrap_or(0) },
                _ if analyses_decide => Ending::Analysis(message),
                _ => Ending::Template(message),
            };
            ctx.announce(ExperimentReason::Ended { verdict, ending });
        }
        None if ctx.cluster.is_held(&experiment.reference()) => ctx.explain(ExperimentReason::AwaitingAnswer),
        None if experiment.is_stopping() || (is_time_up && phase != AnalysisPhase::Pending) => {
            ctx.explain(ExperimentReason::Stopping)
        }
        None if begins => ctx.announce(ExperimentReason::Began(term)),
        None if phase == AnalysisPhase::Pending => ctx.explain(ExperimentReason::AwaitingPods {
            available: experiment
                .status()
                .template_statuses()
                .iter()
                .filter_map(|status| status.available_replicas())
                .sum(),
            wanted: experiment.spec().templates().iter().map(templates::replicas).sum(),
            has_begun: experiment.status().has_available_at(),
        }),
        None => ctx.explain(ExperimentReason::Running(term)),
    }
}
