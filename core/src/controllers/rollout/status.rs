//! A Rollout's status as a typed value, and its JSON form.
//!
//! Upstream: `RolloutStatus` in `pkg/apis/rollouts/v1alpha1/types.go`.

use sai_kinds::rollout::{Analysis, ConditionType, Pause, PingPong, RolloutPhase, Truth};
use sai_kinds::views::{CurrentRun, List, PauseCondition, RolloutCondition, RolloutStatus, TrafficWeights, omit_empty};
use sai_lang::time::Time;

#[derive(Clone, Default, PartialEq)]
pub(super) struct Status {
    pub abort: bool,
    pub aborted_at: Option<Time>,
    pub promote_full: bool,
    /// Set with a pause and left behind by `promote`, which is how the controller learns that it was resumed.
    pub controller_pause: bool,
    pub pauses: Vec<(Pause, Time)>,
    pub restarted_at: Option<Time>,
    pub pod_hash: String,
    pub stable_hash: String,
    pub step_hash: String,
    pub step: Option<usize>,
    pub replicas: i64,
    pub updated: i64,
    pub ready: i64,
    pub available: i64,
    pub hpa_replicas: i64,
    pub selector: String,
    pub observed_generation: String,
    pub workload_generation: String,
    pub phase: Option<RolloutPhase>,
    pub message: String,
    pub conditions: Vec<Condition>,
    pub weights: TrafficWeights,
    /// Indexed by `Analysis`.
    pub runs: [CurrentRun; 4],
    pub experiment: String,
    pub stable_ping_pong: Option<PingPong>,
    pub active_hash: String,
    pub preview_hash: String,
    /// The preview passed its checks and may grow from `previewReplicaCount` to full size.
    pub preview_passed: bool,
}

#[derive(Clone, PartialEq)]
pub(super) struct Condition {
    pub kind: ConditionType,
    pub status: Truth,
    pub reason: String,
    pub message: String,
    pub updated_at: Time,
    pub changed_at: Time,
}

impl Status {
    pub fn read(status: &RolloutStatus) -> Self {
        let (canary, blue_green) = (status.canary(), status.blue_green());
        let pause = |pause: &PauseCondition| Some((pause.reason()?, pause.start_time().unwrap_or_default()));
        Status {
            abort: status.abort(),
            aborted_at: status.aborted_at(),
            promote_full: status.promote_full(),
            controller_pause: status.controller_pause(),
            pauses: status.pause_conditions().iter().filter_map(pause).collect(),
            restarted_at: status.restarted_at(),
            pod_hash: status.current_pod_hash().to_owned(),
            stable_hash: status.stable_rs().to_owned(),
            step_hash: status.current_step_hash().to_owned(),
            step: status.current_step_index().and_then(|index| index.try_into().ok()),
            replicas: status.replicas().unwrap_or(0),
            updated: status.updated_replicas().unwrap_or(0),
            ready: status.ready_replicas().unwrap_or(0),
            available: status.available_replicas().unwrap_or(0),
            hpa_replicas: status.hpa_replicas().unwrap_or(0),
            selector: status.selector().to_owned(),
            observed_generation: status.observed_generation().to_owned(),
            workload_generation: status.workload_observed_generation().to_owned(),
            phase: status.phase(),
            message: status.message().to_owned(),
            conditions: status.conditions().iter().filter_map(Condition::read).collect(),
            weights: canary.weights().clone(),
            runs: std::array::from_fn(|index| status.current_run(Analysis::ALL[index]).clone()),
            experiment: canary.current_experiment().to_owned(),
            stable_ping_pong: canary.stable_ping_pong(),
            active_hash: blue_green.active_selector().to_owned(),
            preview_hash: blue_green.preview_selector().to_owned(),
            preview_passed: blue_green.scale_up_preview_check_point(),
        }
    }

    pub fn written(&self) -> RolloutStatus {
        let mut status = RolloutStatus::build(|_| {});
        let pause = |&(reason, since): &(Pause, Time)| {
            PauseCondition::build(|pause| _ = pause.set_reason(reason).set_start_time(since))
        };
        status
            .set_abort(omit_empty(self.abort))
            .set_aborted_at(self.aborted_at)
            .set_promote_full(omit_empty(self.promote_full))
            .set_controller_pause(omit_empty(self.controller_pause))
            .set_restarted_at(self.restarted_at)
            .set_replicas(omit_empty(self.replicas))
            .set_updated_replicas(omit_empty(self.updated))
            .set_ready_replicas(omit_empty(self.ready))
            .set_available_replicas(omit_empty(self.available))
            .set_hpa_replicas(omit_empty(self.hpa_replicas))
            .set_current_pod_hash(omit_empty(&*self.pod_hash))
            .set_stable_rs(omit_empty(&*self.stable_hash))
            .set_current_step_hash(omit_empty(&*self.step_hash))
            .set_current_step_index(self.step.map(|index| index as i64))
            .set_selector(omit_empty(&*self.selector))
            .set_observed_generation(omit_empty(&*self.observed_generation))
            .set_workload_observed_generation(omit_empty(&*self.workload_generation))
            .set_phase(self.phase)
            .set_message(omit_empty(&*self.message));
        if !self.pauses.is_empty() {
            status.set_pause_conditions(List::from_iter(self.pauses.iter().map(pause)));
        }
        if !self.conditions.is_empty() {
            status.set_conditions(List::from_iter(self.conditions.iter().map(Condition::written)));
        }
        // Until a strategy has run, the real controller has only patched conditions in.
        if !self.pod_hash.is_empty() {
            self.write_strategies(&mut status);
        }
        status
    }

    fn write_strategies(&self, status: &mut RolloutStatus) {
        (status.canary_mut())
            .set_weights(&self.weights)
            .set_current_experiment(omit_empty(&*self.experiment))
            .set_stable_ping_pong(self.stable_ping_pong);
        (status.blue_green_mut())
            .set_active_selector(omit_empty(&*self.active_hash))
            .set_preview_selector(omit_empty(&*self.preview_hash))
            .set_scale_up_preview_check_point(omit_empty(self.preview_passed));
        Analysis::ALL.iter().for_each(|analysis| status.set_current_run(*analysis, self.run(*analysis)));
    }

    /// True before the first deploy too, when both hashes are empty.
    pub fn fully_promoted(&self) -> bool {
        self.stable_hash == self.pod_hash
    }

    pub fn completed(&self) -> bool {
        !self.stable_hash.is_empty() && self.fully_promoted()
    }

    pub fn new_is_active(&self) -> bool {
        !self.active_hash.is_empty() && self.active_hash == self.pod_hash
    }

    pub fn paused_since(&self, reason: Pause) -> Option<Time> {
        self.pauses.iter().find(|(pause, _)| *pause == reason).map(|(_, since)| *since)
    }

    pub fn run(&self, analysis: Analysis) -> &CurrentRun {
        &self.runs[analysis as usize]
    }

    /// The weight that the router was last told to give the canary.
    pub fn canary_weight(&self) -> Option<i64> {
        self.weights.canary().weight()
    }

    pub fn condition(&self, kind: ConditionType) -> Option<&Condition> {
        self.conditions.iter().find(|condition| condition.kind == kind)
    }

    pub fn holds(&self, kind: ConditionType) -> bool {
        self.condition(kind).is_some_and(|condition| condition.status == Truth::True)
    }

    pub fn progress_reason(&self) -> &str {
        self.condition(ConditionType::Progressing).map_or("", |condition| &condition.reason)
    }

    pub fn remove_condition(&mut self, kind: ConditionType) {
        self.conditions.retain(|condition| condition.kind != kind);
    }

    /// Says whether anything changed. A new message alone is no change, so the first cause of an abort stays.
    pub fn set_condition(
        &mut self,
        kind: ConditionType,
        status: Truth,
        reason: &str,
        message: &str,
        now: Time,
    ) -> bool {
        let same_status = self.condition(kind).filter(|old| old.status == status);
        if same_status.is_some_and(|old| old.reason == reason) {
            return false;
        }
        let changed_at = same_status.map_or(now, |old| old.changed_at);
        self.remove_condition(kind);
        let (reason, message) = (reason.to_owned(), message.to_owned());
        self.conditions.push(Condition { kind, status, reason, message, updated_at: now, changed_at });
        true
    }
}

impl Condition {
    fn read(condition: &RolloutCondition) -> Option<Self> {
        Some(Condition {
            kind: condition.type_()?,
            status: condition.status()?,
            reason: condition.reason().to_owned(),
            message: condition.message().to_owned(),
            updated_at: condition.last_update_time().unwrap_or_default(),
            changed_at: condition.last_transition_time().unwrap_or_default(),
        })
    }

    fn written(&self) -> RolloutCondition {
        RolloutCondition::build(|condition| {
            condition.set_type(self.kind).set_status(self.status).set_reason(&self.reason).set_message(&self.message);
            condition.set_last_update_time(self.updated_at).set_last_transition_time(self.changed_at);
        })
    }
}
