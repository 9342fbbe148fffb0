//! What keeps a call from going on: its timeouts, `parallelism` and `failFast`.
//!
//! Upstream: `checkTemplateTimeouts`, `checkParallelism` in `workflow/controller/operator.go`.

use sai_kinds::views::Template;
use sai_kinds::workflow::{NodePhase, NodeType, TemplateType};

use super::operation::{Call, Operation, Stop};
use super::parameters::seconds;
use crate::reason::workflow::WorkflowReason;

const FAILED_FAST: &str = "template has failed or errored children and failFast enabled";

impl Operation<'_, '_> {
    /// Both timeouts cover the time in Pending. Once the pod runs, its own deadline takes over from `timeout`.
    pub fn check_timeouts(&mut self, call: &Call, template: &Template) -> Result<(), Stop> {
        let node = self.nodes.get(&call.id);
        let limits = [template.timeout(), template.pending_timeout()];
        let allowed = limits.into_iter().filter_map(|limit| seconds(limit).ok().flatten()).min();
        let Some((seconds, started)) = allowed.zip(node.started_at()) else { return Ok(()) };
        let Some(due) = self.due(started, seconds).filter(|_| node.is_in(NodePhase::Pending)) else { return Ok(()) };
        if self.now() < due {
            self.ctx.wake_at(due);
            return Ok(());
        }
        if let Some(pod) = self.pods.open.get(&call.id) {
            self.ctx.delete(pod);
        }
        self.mark_with(&call.id, NodePhase::Failed, "timeout");
        self.say(WorkflowReason::TimedOut { node: self.nodes.label(&call.id), seconds });
        Err(Stop::Timeout)
    }

    pub fn check_parallelism(&mut self, call: &Call, template: &Template) -> Result<(), Stop> {
        let own_limit = |template: &Template| template.parallelism().filter(|limit| *limit > 0);
        self.hold_at(self.spec.parallelism(), self.active_pods_in(None))?;
        if !self.nodes.exists(&call.id) {
            self.fail_fast(&call.frame.boundary, &call.frame.template)?;
            self.hold_at(own_limit(&call.frame.template), self.nodes.tally(&call.frame.boundary).active)
        } else if template.is(TemplateType::has_members) {
            // A template's own limits leave room for its siblings.
            self.fail_fast(&call.id, template).or(Err(Stop::Wait))?;
            self.hold_at(own_limit(template), self.active_pods_in(Some(&call.id))).or(Err(Stop::Wait))
        } else {
            Ok(())
        }
    }

    pub fn count_active_pod(&mut self, boundary: &str) {
        for key in [None, Some(boundary.to_owned())] {
            *self.active_pods.entry(key).or_default() += 1;
        }
    }

    fn active_pods_in(&self, boundary: Option<&str>) -> i64 {
        self.active_pods.get(&boundary.map(str::to_owned)).copied().unwrap_or(0)
    }

    fn hold_at(&mut self, limit: Option<i64>, active: i64) -> Result<(), Stop> {
        let Some(limit) = limit.filter(|limit| active >= *limit) else { return Ok(()) };
        self.say(WorkflowReason::ParallelismReached { limit, active });
        Err(Stop::NoRoom)
    }

    /// After a failure under a template's `failFast`, nothing more starts, and the template fails once its pods are done.
    fn fail_fast(&mut self, boundary: &str, template: &Template) -> Result<(), Stop> {
        if !template.fail_fast() || self.nodes.tally(boundary).unsuccessful == 0 {
            return Ok(());
        }
        let active = self.active_pods_in(Some(boundary));
        self.say(WorkflowReason::FailedFast { node: self.nodes.label(boundary), active });
        if active == 0 && !self.nodes.get(boundary).is_final() {
            let groups = self.nodes.descendants(boundary).filter(|node| node.is(NodeType::StepGroup));
            let last_group = groups.last().filter(|_| template.has_steps()).map(|group| group.id().to_owned());
            for id in last_group.iter().map(String::as_str).chain([boundary]) {
                self.mark_with(id, NodePhase::Failed, FAILED_FAST);
            }
        }
        Err(Stop::NoRoom)
    }
}
