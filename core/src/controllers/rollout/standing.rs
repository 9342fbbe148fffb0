//! What a reconcile shows of its inputs, and why it did nothing when it did nothing.

use sai_kinds::analysis::{AnalysisPhase, Verdict};
use sai_kinds::rollout::{Analysis, RolloutPhase, TIMED_OUT};
use sai_kinds::views::AnalysisRun;

use super::facts::Facts;
use super::pass::Pass;
use crate::cluster::Context;
use crate::reason::rollout::{RolloutReason, Wait};

pub(super) fn show_inputs(ctx: &mut Context, facts: Facts) {
    let Facts { spec, was, new, .. } = facts;
    ctx.saw("spec.replicas", spec.replicas());
    let image = spec.template.spec().containers().first().map_or("", |container| container.image());
    ctx.saw("spec.template", format!("{image} ({})", new.hash));
    if !was.stable_hash.is_empty() {
        ctx.saw("status.stableRS", &was.stable_hash);
    }
    if let Some(index) = facts.step_index() {
        ctx.saw("status.currentStepIndex", format!("{index}/{}", spec.steps().len()));
    }
    for (field, _) in [("status.abort", was.abort), ("status.promoteFull", was.promote_full)].iter().filter(|f| f.1) {
        ctx.saw(field, true);
    }
    for set in facts.sets.iter().filter(|set| set.wanted > 0 || set.is(new)) {
        ctx.saw(set.name(), format!("{}/{} available", set.available, set.wanted));
    }
    for name in was.runs.iter().map(|run| run.name()) {
        if let Some(run) = ctx.get(&AnalysisRun::address(spec.namespace(), name)) {
            ctx.saw(name, AnalysisRun::of(&run).status().phase().unwrap_or(AnalysisPhase::Pending));
        }
    }
}

impl Pass<'_, '_> {
    pub fn explain_standing(&mut self) {
        // The kernel gives the reason for a Rollout's own question.
        if self.ctx.step.reasons.is_empty() && !self.ctx.is_holding() {
            let reason = self.obstacle.take().filter(|_| !self.abort_is_stuck());
            self.tell(reason.unwrap_or_else(|| RolloutReason::Waiting(self.standing())));
        }
    }

    fn abort_is_stuck(&self) -> bool {
        let facts @ Facts { spec, new, .. } = self.facts;
        let pods_at_rest = facts.sets.iter().all(|set| set.has_exactly(set.wanted));
        let has_traffic = self.next.canary_weight().is_some_and(|weight| weight > 0);
        self.next.abort
            && spec.dynamic_stable()
            && spec.abort_delay_seconds().is_some()
            && new.deadline.is_none()
            && has_traffic
            && pods_at_rest
    }

    fn standing(&self) -> Wait {
        let (facts @ Facts { spec, new, now, .. }, next) = (self.facts, &self.next);
        let revision = new.revision;
        let running =
            [Analysis::Step, Analysis::PrePromotion, Analysis::PostPromotion].map(|analysis| next.run(analysis));
        let running = running.into_iter().find(|run| run.exists() && Verdict::of(run.status()).is_none());
        let unready = [Some(new), facts.stable].into_iter().flatten().find(|set| set.available < set.wanted);
        let is_over = |pause| facts.pause_end(pause).is_some_and(|end| end <= now);
        let keeps_pods =
            spec.declared_abort_delay() == Some(0) && (spec.is_blue_green() || facts.canary_scale().exists());
        let has_no_room = facts.separate_stable().is_some() && !spec.is_routed() && spec.canary_room().is_none();
        if let Some(question) = self.ctx.cluster.questions_of(self.target).first() {
            Wait::Answer { object: question.object.clone() }
        } else if self.abort_is_stuck() {
            Wait::AbortStuck { share: facts.share(next.canary_weight().unwrap_or(0)) }
        } else if let Some(set) = unready.filter(|_| next.progress_reason() == TIMED_OUT) {
            let seconds = spec.progress_deadline_seconds();
            Wait::TimedOut { seconds, revision: set.revision, available: set.available, wanted: set.wanted }
        } else if spec.paused() {
            Wait::SpecPaused { blue_green: spec.is_blue_green() }
        } else if let Some((pause, _)) = next.pauses.iter().find(|(pause, _)| !is_over(*pause)) {
            Wait::Paused { pause: *pause, seconds_left: facts.pause_end(*pause).map(|end| end - now) }
        } else if has_no_room && unready.is_none() && !next.abort {
            Wait::NoRoom
        } else if let Some(set) = unready.filter(|set| !next.abort || !set.is(new)) {
            Wait::Pods { revision: set.revision, available: set.available, wanted: set.wanted }
        } else if next.abort && new.wanted > 0 && keeps_pods {
            Wait::AbortedPodsKept { revision, pods: new.wanted }
        } else if next.abort {
            Wait::Aborted { revision }
        } else if let Some(run) = running {
            Wait::Analysis { name: run.name().to_owned() }
        } else if !next.experiment.is_empty() {
            Wait::Experiment { name: next.experiment.clone() }
        } else if next.phase == Some(RolloutPhase::Healthy) {
            Wait::Healthy { revision, replicas: spec.replicas() }
        } else if next != facts.was || self.interim.is_some() {
            Wait::StatusRecorded
        } else {
            Wait::Blocked { message: next.message.clone() }
        }
    }
}
