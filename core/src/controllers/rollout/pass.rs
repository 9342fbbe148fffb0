//! One reconcile's working state: the snapshot that it reads, and the status that it builds.
//!
//! Upstream: `persistRolloutStatus` in `rollout/sync.go`; `CalculatePauseStatus` in `rollout/pause.go`.

use std::rc::Rc;

use sai_kinds::ObjectRef;
use sai_kinds::analysis::Verdict;
use sai_kinds::rollout::{Analysis, ConditionType, Pause, RolloutPhase, WORKLOAD_GENERATION, selector_text};
use sai_kinds::views::{AnalysisRun, Experiment, Kind, Rollout, View};

use super::facts::Facts;
use super::phase;
use super::status::Status;
use super::validate::Mistake;
use crate::cluster::Context;
use crate::reason::Reason;
use crate::reason::rollout::{AbortCause, RolloutReason, Wait};

/// Why a reconcile ends before it has written its status.
pub(super) enum Stop {
    /// It would have scaled a ReplicaSet from a snapshot that its own earlier write had made stale.
    Conflict,
    Waiting(Wait),
    Failed(String),
    Invalid(Mistake),
    /// The real controller panics on this Ingress, recovers, and tries again.
    Crashed {
        ingress: String,
    },
}

impl From<String> for Stop {
    fn from(message: String) -> Self {
        Stop::Failed(message)
    }
}

/// What this reconcile has decided about pauses and aborts. It is applied when the status is written.
#[derive(Default)]
pub(super) struct Holds {
    pub add_pauses: Vec<Pause>,
    pub end_pause: Option<Pause>,
    pub end_all_pauses: bool,
    /// The message of a new abort.
    pub abort: Option<String>,
    pub abort_cause: Option<AbortCause>,
    pub end_abort: bool,
}

pub(super) struct Pass<'a, 'c> {
    pub ctx: &'a mut Context<'c>,
    pub target: &'a ObjectRef,
    pub facts: Facts<'a>,
    /// Starts nearly empty: what a reconcile does not carry over is dropped from the status.
    pub next: Status,
    pub holds: Holds,
    /// The current AnalysisRun of each kind, indexed by `Analysis`.
    pub runs: [Option<Rc<AnalysisRun>>; 4],
    pub experiment: Option<Rc<Experiment>>,
    /// The current step is not simulated, and the learner has said that it passes.
    pub step_is_answered: bool,
    /// What stands in the way, to be told if nothing is decided.
    pub obstacle: Option<RolloutReason>,
    /// The status as `record_pausing` wrote it, which the snapshot does not show.
    pub interim: Option<Status>,
}

pub(super) fn tell(ctx: &mut Context, reason: RolloutReason) {
    let leading = ctx.step.main_reason().and_then(Reason::of).and_then(RolloutReason::prominence);
    if reason.prominence() >= leading.or(Some(0)) { ctx.announce(reason) } else { ctx.explain(reason) }
}

pub(super) fn create<T>(ctx: &mut Context, object: View<T>) -> Result<Rc<View<T>>, String> {
    ctx.create(object.into_json()).map(View::shared).map_err(|error| error.to_string())
}

/// Changes an object as it is now, and says whether that made a difference. The error is the API server's.
pub(super) fn edit<T>(
    ctx: &mut Context,
    target: &ObjectRef,
    change: impl FnOnce(&mut View<T>),
) -> Result<bool, String> {
    let Some(before) = ctx.get(target) else { return Ok(false) };
    let mut after = View::<T>::of(&before).clone();
    change(&mut after);
    let stored = ctx.try_replace(target, after.into_json()).map_err(|refusal| refusal.to_string())?;
    Ok(stored.is_some_and(|stored| !Rc::ptr_eq(&before, &stored)))
}

pub(super) fn write_status(ctx: &mut Context, target: &ObjectRef, status: &Status) {
    ctx.modify(target, |rollout: &mut Rollout| _ = rollout.set_status(status.written()));
}

impl<'a, 'c> Pass<'a, 'c> {
    pub fn new(ctx: &'a mut Context<'c>, target: &'a ObjectRef, facts: Facts<'a>) -> Self {
        let was = facts.was;
        let runs = was.runs.each_ref().map(|run| ctx.read(&target.sibling(AnalysisRun::KIND, run.name())));
        let experiment = ctx.read(&target.sibling(Experiment::KIND, &was.experiment));
        let next = Status { restarted_at: was.restarted_at, weights: was.weights.clone(), ..Status::default() };
        // With no update under way there is nothing to abort.
        let holds = Holds { end_abort: was.abort && was.fully_promoted(), ..Holds::default() };
        Pass {
            ctx,
            target,
            facts,
            next,
            holds,
            runs,
            experiment,
            step_is_answered: false,
            obstacle: None,
            interim: None,
        }
    }

    pub fn tell(&mut self, reason: RolloutReason) {
        tell(self.ctx, reason);
    }

    pub fn wait_for(&mut self, wait: Wait) {
        self.obstacle.get_or_insert(RolloutReason::Waiting(wait));
    }

    pub fn event(&mut self, reason: &str, message: String) {
        self.ctx.event(self.target, reason, message);
    }

    pub fn warning(&mut self, reason: &str, message: String) {
        self.ctx.warning(self.target, reason, message);
    }

    pub fn neighbour<T: Kind>(&self, name: &str) -> Option<Rc<View<T>>> {
        self.ctx.read(&self.target.sibling(T::NAME, name))
    }

    pub fn edit<T>(&mut self, target: &ObjectRef, change: impl FnOnce(&mut View<T>)) -> Result<bool, String> {
        edit(self.ctx, target, change)
    }

    pub fn is_aborted(&self) -> bool {
        !self.holds.end_abort && (self.holds.abort.is_some() || self.facts.was.abort)
    }

    pub fn lift_holds(&mut self) {
        self.holds.end_all_pauses = true;
        self.holds.end_abort = true;
    }

    pub fn run_passed(&self, analysis: Analysis) -> bool {
        self.runs[analysis as usize].as_ref().is_some_and(|run| run.verdict() == Some(Verdict::Successful))
    }

    /// Fills in what both strategies report in the same way.
    pub fn count_pods(&mut self) {
        let Facts { was, new, .. } = self.facts;
        self.next.conditions = was.conditions.clone();
        if was.condition(ConditionType::InvalidSpec).is_some() {
            self.next.remove_condition(ConditionType::InvalidSpec);
            self.tell(RolloutReason::SpecMended);
        }
        self.next.pod_hash = new.hash.clone();
        self.next.stable_hash = was.stable_hash.clone();
        self.next.promote_full = was.promote_full;
        self.next.replicas = self.facts.total(|set| set.existing);
        self.next.hpa_replicas = self.next.replicas;
        self.next.updated = new.existing;
        self.next.ready = self.facts.total(|set| set.ready);
        self.next.available = self.facts.total(|set| set.available);
        self.next.selector = selector_text(self.facts.spec.selector);
    }

    fn apply_holds(&mut self) {
        let (Facts { was, now, .. }, holds, next) = (self.facts, &self.holds, &mut self.next);
        next.abort = holds.abort.is_some() || (was.abort && !holds.end_abort);
        next.aborted_at = next.abort.then(|| was.aborted_at.unwrap_or(now));
        if next.abort || holds.end_all_pauses {
            return;
        }
        let mut pauses = was.pauses.clone();
        pauses.retain(|(pause, _)| Some(*pause) != holds.end_pause);
        let kept = pauses.len();
        pauses.extend(holds.add_pauses.iter().filter(|pause| was.paused_since(**pause).is_none()).map(|p| (*p, now)));
        if !pauses.is_empty() {
            next.controller_pause = was.controller_pause || pauses.len() > kept;
            next.pauses = pauses;
        }
    }

    pub fn save_status(&mut self) {
        let Facts { spec, was, .. } = self.facts;
        self.apply_holds();
        if self.next.abort && was.aborted_at.is_none() {
            self.note_abort_point();
        }
        self.next.workload_generation = spec.object.annotation(WORKLOAD_GENERATION).unwrap_or_default().to_owned();
        phase::conclude(spec, &mut self.next);
        if self.next == *was {
            return self.watch_deadline();
        }
        // The real write is a patch against the snapshot, so it leaves alone what it did not change.
        let mut written = self.next.clone();
        if let Some(interim) = self.interim.take() {
            if written.conditions == was.conditions {
                written.conditions = interim.conditions;
            }
            if (&written.phase, &written.message) == (&was.phase, &was.message) {
                (written.phase, written.message) = (interim.phase, interim.message);
            }
        }
        write_status(self.ctx, self.target, &written);
        self.report_changes(&written);
    }

    fn report_changes(&mut self, written: &Status) {
        let Facts { spec, was, new, .. } = self.facts;
        match (was.pauses.first(), written.pauses.first()) {
            (None, Some((pause, _))) => self.event("RolloutPaused", format!("Rollout is paused ({pause})")),
            (Some(_), None) if !written.abort => self.event("RolloutResumed", "Rollout is resumed".into()),
            _ => {}
        }
        for (pause, _) in written.pauses.iter().filter(|(pause, _)| was.paused_since(*pause).is_none()) {
            self.tell(RolloutReason::Paused { pause: *pause, seconds: self.facts.pause_length(*pause) });
        }
        if was.abort && was.completed() && !written.abort && !self.facts.template_changed() && was.aborted_at.is_none()
        {
            self.tell(RolloutReason::AbortIgnored);
        }
        if written.phase == Some(RolloutPhase::Healthy) && was.phase != written.phase {
            self.tell(RolloutReason::BecameHealthy { revision: new.revision, replicas: spec.replicas() });
        }
    }
}
