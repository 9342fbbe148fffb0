//! The Experiment controller. It runs a ReplicaSet for each template, starts the analyses once all pods are
//! available, and ends when the duration is over or an analysis has decided.
//!
//! Upstream: `syncHandler` in `experiments/controller.go`; `reconcile` in `experiments/experiment.go`.

mod analyses;
mod conditions;
mod phase;
mod templates;

use sai_kinds::ObjectRef;
use sai_kinds::analysis::Verdict;
use sai_kinds::views::{AnalysisRun, Experiment, List, ReplicaSet, Service, View};
use sai_lang::time::Time;

use super::ControllerSpec;
use super::rollout::why_ignored;
use crate::api::unsimulated_fields;
use crate::cluster::{Cluster, Context, Write};
use crate::controller::{Controller, Identity};
use crate::korean::analysis as korean;
use crate::limits;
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

fn watch(write: &Write, _: &Store, wake: &mut Vec<ObjectRef>) {
    match write.object.kind.as_str() {
        Experiment::KIND => wake.push(write.object.clone()),
        AnalysisRun::KIND if !write.changed("status.phase") => {}
        AnalysisRun::KIND | ReplicaSet::KIND | Service::KIND => wake.extend(write.owner(Experiment::KIND)),
        _ => {}
    }
}

/// Every part decides on the Experiment as it was, and writes into the next one.
fn reconcile(ctx: &mut Context, target: &ObjectRef) {
    let Some(experiment) = ctx.get(target).map(Experiment::shared) else { return };
    if let Some(reason) = why_ignored(&experiment) {
        return ctx.explain(reason);
    }
    let spec = experiment.spec();
    let lengths = [("templates", spec.templates().len()), ("analyses", spec.analyses().len())];
    if let Some((field, _)) = lengths.into_iter().find(|(_, length)| *length > limits::ANALYSIS_PARTS) {
        return ctx.hold(Notice::limit(korean::too_many(field)));
    }
    if !experiment.is_stopping() && !ctx.may_ignore_fields(Experiment::KIND, &unsimulated_fields(experiment.json())) {
        return;
    }
    let mut next = Experiment::clone(&experiment);
    if let Some(message) = conditions::flaw(&experiment) {
        conditions::mark_invalid(&mut next, &message, ctx.now());
        let reason = ExperimentReason::InvalidSpec { message };
        if next == *experiment { ctx.explain(reason) } else { ctx.announce(reason) }
    } else {
        for template in spec.templates() {
            let status = templates::reconcile(ctx, &experiment, template);
            put_entry(next.status_mut().template_statuses_mut(), status, |known| known.name() == template.name());
        }
        for analysis in spec.analyses() {
            let status = analyses::reconcile(ctx, &experiment, analysis);
            put_entry(next.status_mut().analysis_runs_mut(), status, |known| known.name() == analysis.name());
        }
        // The phase sums up the entries just written. Analyses therefore see `availableAt` one reconcile later.
        phase::advance(ctx, &mut next);
        conditions::note_progress(ctx.cluster, &experiment, &mut next);
    }
    ctx.replace(target, next.into_json());
}

fn put_entry<T>(entries: &mut List<View<T>>, entry: View<T>, is_replaced: impl FnMut(&View<T>) -> bool) {
    match entries.iter().position(is_replaced) {
        Some(position) => entries[position] = entry,
        None => entries.push(entry),
    }
}

/// When the duration is over, once it has begun. It does not run while the Experiment waits for an answer.
fn end_time(cluster: &Cluster, experiment: &Experiment) -> Option<Time> {
    cluster.deadline(&experiment.reference(), experiment.status().available_at()?, experiment.duration_seconds()?)
}

/// A change of phase of a template, an analysis or the Experiment itself.
struct Transition<'a> {
    /// Such as `Template 'baseline'`.
    subject: &'a str,
    from: &'a str,
    to: &'a str,
    detail: &'a str,
}

impl Transition<'_> {
    /// Emits its event, such as `TemplateRunning`, and returns the message.
    fn report(&self, ctx: &mut Context, experiment: &Experiment) -> String {
        let Transition { subject, from, to, detail } = *self;
        let separator = if detail.is_empty() { "" } else { ": " };
        let message = format!("{subject} transitioned from {from} -> {to}{separator}{detail}");
        let emit = if Verdict::parse(to) > Some(Verdict::Successful) { Context::warning } else { Context::event };
        let kind = subject.split(' ').next().unwrap_or_default();
        emit(ctx, &experiment.reference(), &format!("{kind}{to}"), message.clone());
        message
    }
}
