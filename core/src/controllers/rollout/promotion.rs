//! The two ends of an update: starting over for a new declaration, and becoming the stable revision.
//!
//! Upstream: `resetRolloutStatus`, `shouldFullPromote`, `promoteStable` in `rollout/sync.go`.

use sai_kinds::rollout::{Analysis, PingPong, ScaleDown};

use super::facts::Facts;
use super::pass::Pass;
use crate::reason::rollout::{Promotion, RolloutReason};

impl Pass<'_, '_> {
    /// Forgets all that belonged to the previous attempt, an abort included.
    pub fn start_over(&mut self) {
        let Facts { spec, was, new, .. } = self.facts;
        self.lift_holds();
        self.next.promote_full = false;
        self.next.step = spec.last_index().map(|_| 0);
        let revision = new.revision;
        if was.stable_hash == new.hash {
            self.tell(RolloutReason::BackToStable { revision });
        } else if self.facts.template_changed() {
            let steps = if self.facts.within_rollback_window() { 0 } else { spec.steps().len() };
            self.tell(RolloutReason::UpdateStarted { revision, steps, after_abort: was.abort });
        } else if !was.pod_hash.is_empty() {
            self.tell(RolloutReason::StepsChanged { revision });
        }
    }

    pub fn skips_checks(&self) -> bool {
        self.facts.was.promote_full || self.facts.within_rollback_window()
    }

    /// The rule by which the new revision is the stable one, if any applies.
    pub fn due_promotion(&self) -> Option<Promotion> {
        let facts @ Facts { spec, was, new, .. } = self.facts;
        if facts.stable.is_none() {
            return Some(if was.stable_hash.is_empty() { Promotion::FirstDeploy } else { Promotion::StableGone });
        }
        if spec.is_blue_green() && self.next.active_hash.is_empty() {
            return Some(Promotion::NothingActive);
        }
        let took_over = if spec.is_blue_green() {
            self.next.new_is_active()
        } else {
            new.available >= spec.replicas() || facts.has_progressed(new, spec.replicas())
        };
        let steps = spec.steps().len();
        if !took_over || self.is_aborted() {
            None
        } else if was.promote_full {
            Some(Promotion::Full)
        } else if facts.within_rollback_window() {
            Some(Promotion::RollbackWindow { revisions: facts.rollback_window() })
        } else if !spec.is_blue_green() {
            (facts.step_index() == spec.last_index() && !self.is_held()).then_some(Promotion::StepsDone { steps })
        } else if !spec.blue_green().has_post_promotion_analysis() {
            Some(Promotion::Switched)
        } else if new.deadline.is_some() {
            Some(Promotion::WithinDelay)
        } else {
            self.run_passed(Analysis::PostPromotion).then_some(Promotion::Switched)
        }
    }

    pub fn promote(&mut self, rule: Promotion) {
        let Facts { spec, was, new, .. } = self.facts;
        self.lift_holds();
        self.next.promote_full = false;
        self.next.step = spec.last_index();
        if was.stable_hash != new.hash {
            self.next.stable_hash = new.hash.clone();
            if spec.canary().has_ping_pong() {
                self.next.stable_ping_pong =
                    Some(if was.stable_ping_pong == Some(PingPong::Ping) { PingPong::Pong } else { PingPong::Ping });
            }
            let why = match rule {
                Promotion::FirstDeploy | Promotion::StableGone | Promotion::NothingActive => "Initial deploy".into(),
                Promotion::Full => "Full promotion requested".into(),
                Promotion::RollbackWindow { .. } => "Rollback within window".into(),
                Promotion::StepsDone { steps } => format!("Completed all {steps} canary steps"),
                Promotion::WithinDelay => format!("Rollback to '{}' within scaleDownDelay", new.name()),
                Promotion::Switched => "Completed blue-green update".into(),
            };
            let message = format!("Rollout completed update to revision {} ({}): {why}", new.revision, new.hash);
            self.event("RolloutCompleted", message);
            self.tell(RolloutReason::Promoted { revision: new.revision, rule });
        }
        self.take_over_workload(ScaleDown::OnSuccess, false);
    }
}
