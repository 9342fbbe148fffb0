//! What keeps a pod from a node, and the time that it takes to start there.
//!
//! Upstream: `PreFilter` in `pkg/scheduler/framework/plugins/volumebinding`; the `SchedulingGates` and `InterPodAffinity`
//! plugins.

use sai_kinds::names;
use sai_kinds::pod::{self, PodPhase, SCHEDULED};
use sai_kinds::views::PersistentVolumeClaim;
use sai_lang::time::Time;

use super::{KubeletReason, Pass};
use crate::controllers::nodes::{self, NODES};

const DEFAULT_SCHEDULER: &str = "default-scheduler";

impl Pass<'_, '_> {
    /// When the pod started on its node, if it has.
    pub(super) fn start_on_node(&mut self) -> Option<Time> {
        let (now, status) = (self.ctx.now(), self.pod.status());
        if status.has_start_time() || status.phase() == Some(PodPhase::Running) {
            return Some(status.start_time().unwrap_or(self.pod.created_at()));
        }
        let scheduled = self.schedule()?;
        let seconds = self.ctx.world().pod_start_seconds();
        self.ctx.saw("image", pod::image(self.pod.json()));
        if now < scheduled + seconds {
            self.ctx.explain(KubeletReason::Starting { seconds });
            self.ctx.wake_at(scheduled + seconds);
            return None;
        }
        nodes::assume_fit(self.ctx, &self.pod);
        let [_, _, high, low] = names::fnv32(self.pod.uid().as_bytes()).to_be_bytes();
        self.pod.status_mut().set_start_time(now).set_pod_ip(format!("10.244.{high}.{}", low.clamp(2, 254)));
        Some(now)
    }

    /// Only a pod that has had to wait carries the condition.
    fn schedule(&mut self) -> Option<Time> {
        let condition = self.pod.status().conditions().of_type(SCHEDULED).clone();
        if condition.is_true() {
            return condition.last_transition_time().or(Some(self.pod.created_at()));
        }
        match self.obstacle() {
            None if self.ctx.is_holding() => None,
            None if condition.exists() => {
                self.set_condition(SCHEDULED, true, "", "");
                Some(self.ctx.now())
            }
            None => Some(self.pod.created_at()),
            Some((reason, message, why)) => {
                if condition.message() == message {
                    self.ctx.explain(why);
                } else {
                    self.ctx.warning(self.target, "FailedScheduling", &message);
                    self.ctx.announce(why);
                }
                self.set_condition(SCHEDULED, false, reason, &message);
                None
            }
        }
    }

    /// The reason and message of the condition, and what the learner is told.
    fn obstacle(&mut self) -> Option<(&'static str, String, KubeletReason)> {
        let unschedulable = |cause: String, why| {
            Some(("Unschedulable", format!("0/{} nodes are available: {cause}.", NODES.len()), why))
        };
        let spec = self.pod.spec();
        if !spec.scheduling_gates().is_empty() {
            let message = "Scheduling is blocked due to non-empty scheduling gates".to_owned();
            return Some(("SchedulingGated", message, KubeletReason::Gated));
        }
        let mut unusable = None;
        for claim in pod::claims(&self.pod) {
            let is_deleted =
                self.ctx.get(&claim).is_some_and(|claim| PersistentVolumeClaim::of(&claim).is_terminating());
            if is_deleted || self.ctx.require(&claim, None).is_err() {
                unusable = unusable.or(Some((claim.name, if is_deleted { "is being deleted" } else { "not found" })));
            }
        }
        if let Some((claim, state)) = unusable {
            return unschedulable(format!("persistentvolumeclaim {claim:?} {state}"), KubeletReason::NoClaim { claim });
        }
        if spec.has_node_name() {
            return None;
        }
        if !["", DEFAULT_SCHEDULER].contains(&spec.scheduler_name()) {
            self.ctx.assume_it_serves(super::korean::assumed_scheduler(spec.scheduler_name()));
        }
        if let Some(selector) = nodes::missing_neighbour(self.ctx, &self.pod) {
            let cause = format!("{} node(s) didn't match pod affinity rules", NODES.len());
            return unschedulable(cause, KubeletReason::NoNeighbour { selector });
        }
        let cause = format!("{} node(s) didn't match Pod's node affinity/selector", NODES.len());
        unschedulable(cause, KubeletReason::NoNode)
            .filter(|_| nodes::fitting(self.ctx, spec).is_some_and(|nodes| nodes.is_empty()))
    }
}
