//! A Rollout's status as a typed value, and its JSON form.
//!
//! Upstream: `RolloutStatus` in `pkg/apis/rollouts/v1alpha1/types.go`.

use sai_lang::json::{Json, is_empty, object};
use sai_lang::time::Time;
use serde_json::Value;

use super::spec::number;
use crate::reason::rollout::{Analysis, Pause};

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
    pub phase: String,
    pub message: String,
    pub conditions: Vec<Condition>,
    /// `canary.weights`, or null.
    pub weights: Value,
    /// The current AnalysisRun of each kind as `{name, status, message}`, or null, indexed by `Analysis`.
    pub runs: [Value; 4],
    pub experiment: String,
    pub stable_ping_pong: String,
    pub active_hash: String,
    pub preview_hash: String,
    /// The preview passed its checks and may grow from `previewReplicaCount` to full size.
    pub preview_passed: bool,
}

#[derive(Clone, PartialEq)]
pub(super) struct Condition {
    pub kind: String,
    pub status: String,
    pub reason: String,
    pub message: String,
    pub updated_at: Time,
    pub changed_at: Time,
}

const RUN_PATHS: [&str; 4] = [
    "canary.currentStepAnalysisRunStatus",
    "canary.currentBackgroundAnalysisRunStatus",
    "blueGreen.prePromotionAnalysisRunStatus",
    "blueGreen.postPromotionAnalysisRunStatus",
];

impl Status {
    pub fn read(status: &Value) -> Self {
        let text = |path| status.text(path).to_owned();
        let count = |path| number(status, path).unwrap_or(0);
        let pause = |entry: &Value| {
            let reason = Pause::ALL.into_iter().find(|pause| pause.name() == entry.text("reason"))?;
            Some((reason, entry.time("startTime").unwrap_or_default()))
        };
        Status {
            abort: status.flag("abort"),
            aborted_at: status.time("abortedAt"),
            promote_full: status.flag("promoteFull"),
            controller_pause: status.flag("controllerPause"),
            pauses: status.items("pauseConditions").iter().filter_map(pause).collect(),
            restarted_at: status.time("restartedAt"),
            pod_hash: text("currentPodHash"),
            stable_hash: text("stableRS"),
            step_hash: text("currentStepHash"),
            step: number(status, "currentStepIndex").and_then(|index| index.try_into().ok()),
            replicas: count("replicas"),
            updated: count("updatedReplicas"),
            ready: count("readyReplicas"),
            available: count("availableReplicas"),
            hpa_replicas: count("HPAReplicas"),
            selector: text("selector"),
            observed_generation: text("observedGeneration"),
            workload_generation: text("workloadObservedGeneration"),
            phase: text("phase"),
            message: text("message"),
            conditions: status.items("conditions").iter().map(Condition::read).collect(),
            weights: status.at("canary.weights").clone(),
            runs: RUN_PATHS.map(|path| status.at(path).clone()),
            experiment: text("canary.currentExperiment"),
            stable_ping_pong: text("canary.stablePingPong"),
            active_hash: text("blueGreen.activeSelector"),
            preview_hash: text("blueGreen.previewSelector"),
            preview_passed: status.flag("blueGreen.scaleUpPreviewCheckPoint"),
        }
    }

    pub fn to_json(&self) -> Value {
        let mut status = object([]);
        if !self.pod_hash.is_empty() {
            status = object([("canary", object([])), ("blueGreen", object([]))]);
        }
        let mut put = |path: &str, value: Value| {
            if !is_empty(&value) {
                status.set(path, value);
            }
        };
        let pause =
            |(pause, since): &(Pause, Time)| object([("reason", pause.name().into()), ("startTime", (*since).into())]);
        put("abort", self.abort.into());
        put("abortedAt", self.aborted_at.into());
        put("promoteFull", self.promote_full.into());
        put("controllerPause", self.controller_pause.into());
        put("pauseConditions", self.pauses.iter().map(pause).collect());
        put("restartedAt", self.restarted_at.into());
        put("conditions", self.conditions.iter().map(Condition::to_json).collect());
        put("canary.weights", self.weights.clone());
        put("blueGreen.scaleUpPreviewCheckPoint", self.preview_passed.into());
        for (path, run) in RUN_PATHS.iter().zip(&self.runs) {
            put(path, run.clone());
        }
        for (path, count) in [
            ("replicas", self.replicas),
            ("updatedReplicas", self.updated),
            ("readyReplicas", self.ready),
            ("availableReplicas", self.available),
            ("HPAReplicas", self.hpa_replicas),
        ] {
            put(path, count.into());
        }
        for (path, text) in [
            ("currentPodHash", &self.pod_hash),
            ("stableRS", &self.stable_hash),
            ("currentStepHash", &self.step_hash),
            ("selector", &self.selector),
            ("observedGeneration", &self.observed_generation),
            ("workloadObservedGeneration", &self.workload_generation),
            ("phase", &self.phase),
            ("message", &self.message),
            ("canary.currentExperiment", &self.experiment),
            ("canary.stablePingPong", &self.stable_ping_pong),
            ("blueGreen.activeSelector", &self.active_hash),
            ("blueGreen.previewSelector", &self.preview_hash),
        ] {
            put(path, text.as_str().into());
        }
        if let Some(step) = self.step {
            status.set("currentStepIndex", step);
        }
        status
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

    pub fn run(&self, analysis: Analysis) -> &Value {
        &self.runs[analysis as usize]
    }

    /// The weight last given to the router for `side`, which is "canary" or "stable".
    pub fn weight(&self, side: &str) -> Option<i64> {
        number(self.weights.at(side), "weight")
    }

    pub fn condition(&self, kind: &str) -> Option<&Condition> {
        self.conditions.iter().find(|condition| condition.kind == kind)
    }

    pub fn holds(&self, kind: &str) -> bool {
        self.condition(kind).is_some_and(|condition| condition.status == "True")
    }

    pub fn progress_reason(&self) -> &str {
        self.condition("Progressing").map_or("", |condition| &condition.reason)
    }

    pub fn remove_condition(&mut self, kind: &str) {
        self.conditions.retain(|condition| condition.kind != kind);
    }

    /// Says whether anything changed. A new message alone is no change, so the first cause of an abort stays.
    pub fn set_condition(&mut self, kind: &str, status: &str, reason: &str, message: &str, now: Time) -> bool {
        let same_status = self.condition(kind).filter(|old| old.status == status);
        if same_status.is_some_and(|old| old.reason == reason) {
            return false;
        }
        let changed_at = same_status.map_or(now, |old| old.changed_at);
        self.remove_condition(kind);
        let [kind, status, reason, message] = [kind, status, reason, message].map(str::to_owned);
        self.conditions.push(Condition { kind, status, reason, message, updated_at: now, changed_at });
        true
    }
}

impl Condition {
    fn read(condition: &Value) -> Self {
        let [kind, status, reason, message] =
            ["type", "status", "reason", "message"].map(|field| condition.text(field).to_owned());
        let [updated_at, changed_at] =
            ["lastUpdateTime", "lastTransitionTime"].map(|field| condition.time(field).unwrap_or_default());
        Condition { kind, status, reason, message, updated_at, changed_at }
    }

    fn to_json(&self) -> Value {
        object([
            ("type", self.kind.as_str().into()),
            ("status", self.status.as_str().into()),
            ("reason", self.reason.as_str().into()),
            ("message", self.message.as_str().into()),
            ("lastUpdateTime", self.updated_at.to_string().into()),
            ("lastTransitionTime", self.changed_at.to_string().into()),
        ])
    }
}
