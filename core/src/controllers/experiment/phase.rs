//! The Experiment's phase, from those of its templates and analyses.
//!
//! Upstream: `calculateStatus` in `experiments/experiment.go`.

use sai_kinds::ObjectRef;
use sai_lang::json::Json;
use serde_json::Value;

use super::{
    ANALYSES, TEMPLATES, duration_seconds, end_time, entry, is_stopping, report, required_analyses_passed, templates,
};
use crate::cluster::Context;
use crate::reason::analysis::Verdict;
use crate::reason::experiment::{Ending, ExperimentReason, Term};

/// A phase with its message.
type Finding = (&'static str, String);

/// The worst of the entries that `spec.<parts>` names. `ranking` pairs their states with phases, the best first.
fn worst(experiment: &Value, parts: &str, (list, field): (&str, &str), ranking: &[(&str, &'static str)]) -> Finding {
    let (mut worst_rank, mut finding) = (0, ("Successful", String::new()));
    for part in experiment.at("spec").items(parts) {
        let entry = entry(experiment, list, part.text("name"));
        let ranked = (1..).zip(ranking).find(|(_, (state, _))| *state == entry.text(field));
        if let Some((rank, (_, phase))) = ranked.filter(|(rank, _)| *rank > worst_rank) {
            (worst_rank, finding) = (rank, (*phase, entry.text("message").to_owned()));
        }
    }
    finding
}

fn of_templates(experiment: &Value) -> Finding {
    let ranking = [("Running", "Running"), ("Progressing", "Pending"), ("Error", "Error"), ("Failed", "Failed")];
    worst(experiment, "templates", (TEMPLATES, "status"), &ranking)
}

fn of_analyses(experiment: &Value) -> Finding {
    let ranking = ["Running", "Pending", "Inconclusive", "Error", "Failed"];
    let ranking = ranking.map(|state| (state, if state == "Pending" { "Running" } else { state }));
    match worst(experiment, "analyses", (ANALYSES, "phase"), &ranking) {
        ("Successful", _) if required_analyses_passed(experiment) == Some(true) => {
            ("Successful", "Required AnalysisRuns completed".to_owned())
        }
        finding => finding,
    }
}

pub(super) fn advance(ctx: &mut Context, experiment: &mut Value) {
    let was = experiment.text("status.phase").to_owned();
    if let Some(verdict) = Verdict::of(&was) {
        return ctx.explain(ExperimentReason::AlreadyEnded { verdict });
    }
    let (pods, analyses, required) =
        (of_templates(experiment), of_analyses(experiment), required_analyses_passed(experiment));
    let begins = !was.is_empty() && pods.0 == "Running" && !experiment.has("status.availableAt");
    if begins {
        experiment.set("status.availableAt", ctx.now());
    }
    let analyses_decide = match (Verdict::of(pods.0), Verdict::of(analyses.0)) {
        (Some(Verdict::Successful), verdict) => verdict.is_some() || required.is_some(),
        (Some(_), _) => false,
        (None, verdict) => verdict > Some(Verdict::Successful) || required == Some(true),
    };
    let (phase, message) = match was.as_str() {
        "" => ("Pending", String::new()),
        _ if analyses_decide => analyses,
        _ => pods,
    };
    experiment.set("status.phase", phase);
    experiment.set_or_unset("status.message", message.as_str());
    if was != phase {
        report(ctx, experiment, "Experiment", (&was, phase), "");
    }
    let end = end_time(ctx.cluster, experiment).filter(|end| *end > ctx.now() && !is_stopping(experiment));
    end.into_iter().for_each(|end| ctx.wake_at(end));
    let term = match (end, experiment.text("spec.duration")) {
        (Some(end), _) => Term::Duration { seconds_left: end - ctx.now() },
        _ if required.is_some() => Term::RequiredAnalyses,
        (None, "") => Term::NoDuration,
        (None, text) => Term::UnreadableDuration(text.to_owned()),
    };
    let is_time_up = required.is_none() && end_time(ctx.cluster, experiment).is_some_and(|end| end <= ctx.now());
    match Verdict::of(phase) {
        Some(verdict) => {
            let ending = match verdict {
                Verdict::Successful if required == Some(true) => Ending::RequiredAnalyses,
                Verdict::Successful if experiment.flag("spec.terminate") => Ending::Terminated,
                Verdict::Successful => Ending::Duration { seconds: duration_seconds(experiment).unwrap_or(0) },
                _ if analyses_decide => Ending::Analysis(message),
                _ => Ending::Template(message),
            };
            ctx.announce(ExperimentReason::Ended { verdict, ending });
        }
        None if ctx.cluster.is_held(&ObjectRef::of(experiment)) => ctx.explain(ExperimentReason::AwaitingAnswer),
        None if is_stopping(experiment) || (is_time_up && phase != "Pending") => {
            ctx.explain(ExperimentReason::Stopping)
        }
        None if begins => ctx.announce(ExperimentReason::Began(term)),
        None if phase == "Pending" => ctx.explain(ExperimentReason::AwaitingPods {
            available: experiment.items(TEMPLATES).iter().filter_map(|status| status.int("availableReplicas")).sum(),
            wanted: experiment.items("spec.templates").iter().map(templates::replicas).sum(),
            has_begun: experiment.has("status.availableAt"),
        }),
        None => ctx.explain(ExperimentReason::Running(term)),
    }
}
