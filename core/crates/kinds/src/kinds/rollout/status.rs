//! The words of a Rollout's status, and what can be read off it.
//!
//! Upstream: `GetRolloutPhase` in `utils/rollout/rolloututil.go`.

use crate::views::{AnalysisRun, CurrentRun, Rollout, RolloutCondition, RolloutStatus, omit_empty};
use crate::words;

words! {
    pub enum RolloutPhase { Healthy, Progressing, Paused, Degraded }
}

words! {
    /// The reasons that `status.pauseConditions` can hold.
    pub enum Pause {
        Step = "CanaryPauseStep",
        BlueGreen = "BlueGreenPause",
        InconclusiveAnalysis = "InconclusiveAnalysisRun",
        InconclusiveExperiment,
    }
}

words! {
    pub enum ConditionType { InvalidSpec, Available, Progressing, ReplicaFailure, Paused, Completed, Healthy }
}

words! {
    pub enum Truth { True, False, Unknown }
}

words! {
    /// Which of the two ping-pong Services selects the stable version.
    pub enum PingPong { Ping = "ping", Pong = "pong" }
}

words! {
    /// The four places where a Rollout can run an analysis, as the label `rollout-type` names them.
    pub enum Analysis { Step, Background, PrePromotion, PostPromotion }
}

/// The reason of the Progressing condition once the deadline has passed.
pub const TIMED_OUT: &str = "ProgressDeadlineExceeded";

impl From<bool> for Truth {
    fn from(holds: bool) -> Self {
        if holds { Truth::True } else { Truth::False }
    }
}

impl Rollout {
    /// The phase and its message, for whoever acts on them. A status that lags behind a change is not believed.
    pub fn effective_phase(&self) -> (RolloutPhase, &str) {
        let status = self.status();
        let observed = status.observed_generation().parse::<i64>().ok();
        let lag = if observed.is_some() && observed < self.metadata().generation() {
            "waiting for rollout spec update to be observed"
        } else if status.controller_pause() && status.pause_conditions().is_empty() {
            "waiting for rollout to unpause"
        } else if let Some(phase) = status.phase() {
            return (phase, status.message());
        } else if self.spec().paused() {
            return (RolloutPhase::Paused, "manually paused");
        } else {
            "more replicas need to be updated"
        };
        (RolloutPhase::Progressing, lag)
    }

    /// [`Self::effective_phase`], once a controller has looked at the Rollout at all.
    pub fn phase(&self) -> Option<RolloutPhase> {
        self.status().has_phase().then(|| self.effective_phase().0)
    }
}

impl RolloutStatus {
    pub fn condition(&self, wanted: ConditionType) -> Option<&RolloutCondition> {
        self.conditions().iter().find(|condition| condition.type_() == Some(wanted))
    }

    /// Whether the controller has refused the declaration.
    pub fn is_invalid(&self) -> bool {
        self.condition(ConditionType::InvalidSpec).is_some()
    }

    pub fn has_timed_out(&self) -> bool {
        self.condition(ConditionType::Progressing).is_some_and(|condition| condition.reason() == TIMED_OUT)
    }

    /// Whether a new version stands beside the stable one, aborted or not.
    pub fn is_updating(&self) -> bool {
        !self.stable_rs().is_empty() && self.stable_rs() != self.current_pod_hash()
    }

    pub fn is_paused_for(&self, reason: Pause) -> bool {
        self.pause_conditions().iter().any(|pause| pause.reason() == Some(reason))
    }

    /// Whether it waits for a person to decide what an analysis or an Experiment could not.
    pub fn is_inconclusive(&self) -> bool {
        self.is_paused_for(Pause::InconclusiveAnalysis) || self.is_paused_for(Pause::InconclusiveExperiment)
    }

    pub fn current_run(&self, analysis: Analysis) -> &CurrentRun {
        match analysis {
            Analysis::Step => self.canary().current_step_analysis_run_status(),
            Analysis::Background => self.canary().current_background_analysis_run_status(),
            Analysis::PrePromotion => self.blue_green().pre_promotion_analysis_run_status(),
            Analysis::PostPromotion => self.blue_green().post_promotion_analysis_run_status(),
        }
    }

    pub fn set_current_run(&mut self, analysis: Analysis, run: &CurrentRun) {
        match analysis {
            Analysis::Step => _ = self.canary_mut().set_current_step_analysis_run_status(run),
            Analysis::Background => _ = self.canary_mut().set_current_background_analysis_run_status(run),
            Analysis::PrePromotion => _ = self.blue_green_mut().set_pre_promotion_analysis_run_status(run),
            Analysis::PostPromotion => _ = self.blue_green_mut().set_post_promotion_analysis_run_status(run),
        }
    }
}

impl CurrentRun {
    /// A run that has no phase yet is noted with an empty one.
    pub fn noting(run: &AnalysisRun) -> Self {
        Self::build(|noted| {
            noted.set_name(run.name()).set_message(omit_empty(run.status().message()));
            noted.put_at("status", run.status().phase_text());
        })
    }
}
