//! The Experiment controller. It runs a ReplicaSet for each template, starts the analyses once all pods are
//! available, and ends when the duration is over or an analysis has decided.
//!
//! Upstream: `syncHandler` in `experiments/controller.go`; `reconcile` in `experiments/experiment.go`.

mod analyses;
mod conditions;
mod phase;
mod templates;

use sai_kinds::ObjectRef;
use sai_lang::json::{Json, object};
use sai_lang::time::{Time, parse_duration};
use serde_json::Value;

use super::ControllerSpec;
use crate::api::unsimulated_fields;
use crate::cluster::{Cluster, Context, Write};
use crate::controller::{Controller, Identity};
use crate::korean::analysis as korean;
use crate::limits;
use crate::reason::analysis::Verdict;
use crate::reason::experiment::ExperimentReason;
use crate::step::Notice;
use crate::store::Store;

pub const CONTROLLER: Controller = Controller(&Identity {
    id: "experiment",
    kind: "Experiment",
    component: "rollouts-controller",
    korean: "실험 컨트롤러",
    is_argo: true,
});

pub(super) const SPEC: ControllerSpec = ControllerSpec::new(CONTROLLER, watch, reconcile);

pub(crate) const TEMPLATE_NAME: &str = "experiment.argoproj.io/template-name";
const TEMPLATES: &str = "status.templateStatuses";
const ANALYSES: &str = "status.analysisRuns";

fn watch(write: &Write, _: &Store, wake: &mut Vec<ObjectRef>) {
    match write.object.kind.as_str() {
        "Experiment" => wake.push(write.object.clone()),
        "AnalysisRun" if !write.changed("status.phase") => {}
        "AnalysisRun" | "ReplicaSet" | "Service" => wake.extend(write.owner("Experiment")),
        _ => {}
    }
}

/// Every part decides on the Experiment as it was, and writes into the next one.
fn reconcile(ctx: &mut Context, target: &ObjectRef) {
    let Some(experiment) = ctx.get(target) else { return };
    let is_too_long = |field: &&str| experiment.at("spec").items(field).len() > limits::ANALYSIS_PARTS;
    if let Some(field) = ["templates", "analyses"].into_iter().find(is_too_long) {
        return ctx.hold(Notice::limit(korean::too_many(field)));
    }
    if !is_stopping(&experiment) && !ctx.may_ignore_fields("Experiment", &unsimulated_fields(&experiment)) {
        return;
    }
    let mut next = Value::clone(&experiment);
    if let Some(message) = conditions::flaw(&experiment) {
        conditions::mark_invalid(&mut next, &message, ctx.now());
        let reason = ExperimentReason::InvalidSpec { message };
        if next == *experiment { ctx.explain(reason) } else { ctx.announce(reason) }
    } else {
        for template in experiment.items("spec.templates") {
            put_entry(&mut next, TEMPLATES, templates::reconcile(ctx, &experiment, template));
        }
        for analysis in experiment.items("spec.analyses") {
            put_entry(&mut next, ANALYSES, analyses::reconcile(ctx, &experiment, analysis));
        }
        // The phase sums up the entries just written. Analyses therefore see `availableAt` one reconcile later.
        phase::advance(ctx, &mut next);
        conditions::note_progress(ctx.cluster, &experiment, &mut next);
    }
    ctx.replace(target, next);
}

/// The entry of a status list that has this name, or a new one.
fn entry(experiment: &Value, list: &str, name: &str) -> Value {
    let found = experiment.items(list).iter().find(|entry| entry.text("name") == name);
    found.cloned().unwrap_or_else(|| object([("name", name.into())]))
}

fn put_entry(experiment: &mut Value, list: &str, entry: Value) {
    let entries = experiment.items(list);
    let position = entries.iter().position(|known| known.text("name") == entry.text("name")).unwrap_or(entries.len());
    experiment.set(&sai_lang::json::item_path(list, position), entry);
}

fn duration_seconds(experiment: &Value) -> Option<i64> {
    parse_duration(experiment.text("spec.duration"))
}

/// When the duration is over, once it has begun. It does not run while the Experiment waits for an answer.
fn end_time(cluster: &Cluster, experiment: &Value) -> Option<Time> {
    cluster.deadline(&ObjectRef::of(experiment), experiment.time("status.availableAt")?, duration_seconds(experiment)?)
}

fn progress_deadline_seconds(experiment: &Value) -> i64 {
    experiment.int("spec.progressDeadlineSeconds").unwrap_or(600)
}

/// Whether the analyses marked `requiredForCompletion` have all succeeded. `None` if there are none.
fn required_analyses_passed(experiment: &Value) -> Option<bool> {
    let required = experiment.items("spec.analyses").iter().filter(|analysis| analysis.flag("requiredForCompletion"));
    let passed =
        required.map(|analysis| entry(experiment, ANALYSES, analysis.text("name")).text("phase") == "Successful");
    passed.reduce(|all, this| all && this)
}

/// Whether it is over or about to be, so that its pods and analyses are to go.
fn is_stopping(experiment: &Value) -> bool {
    let any_bad = |list, field| {
        experiment.items(list).iter().any(|entry: &Value| Verdict::of(entry.text(field)) > Some(Verdict::Successful))
    };
    experiment.flag("spec.terminate")
        || Verdict::of(experiment.text("status.phase")).is_some()
        || any_bad(TEMPLATES, "status")
        || any_bad(ANALYSES, "phase")
        || required_analyses_passed(experiment) == Some(true)
}

/// Emits the event for a change of phase, such as `TemplateRunning`, and returns its message.
fn report(ctx: &mut Context, experiment: &Value, subject: &str, (from, to): (&str, &str), detail: &str) -> String {
    let detail = if detail.is_empty() { String::new() } else { format!(": {detail}") };
    let message = format!("{subject} transitioned from {from} -> {to}{detail}");
    let emit = if Verdict::of(to) > Some(Verdict::Successful) { Context::warning } else { Context::event };
    let kind = subject.split(' ').next().unwrap_or_default();
    emit(ctx, &ObjectRef::of(experiment), &format!("{kind}{to}"), message.clone());
    message
}
