//! Ends the nodes that a shutdown or the Workflow's deadline forbids.
//!
//! Upstream: `applyExecutionControl` in `workflow/controller/exec_control.go`;
//! `failNodesWithoutCreatedPodsAfterDeadlineOrShutdown` in `operator.go`.

use sai_kinds::views::Pod;
use sai_kinds::workflow::{NodePhase, NodeType, Shutdown, keys};
use sai_lang::json::Json;

use super::operation::Operation;
use crate::controllers::batch_pod;
use crate::reason::workflow::WorkflowReason;

impl Operation<'_, '_> {
    pub fn interrupt(&mut self, id: &str, pod: &Pod) {
        let in_exit_handler = pod.metadata().labels().contains_key(keys::ON_EXIT);
        if self.nodes.get(id).is_fulfilled() {
            return;
        } else if let Some(strategy) = self.shutdown_of(in_exit_handler) {
            // The second space is the controller's.
            self.shut_down(id, strategy, &format!("workflow shutdown with strategy:  {strategy}"));
        } else if self.is_past_deadline() && !in_exit_handler {
            self.expire(id);
        } else {
            return;
        }
        let message = self.nodes.get(id).message().to_owned();
        for container in self.nodes.containers(id) {
            if !self.nodes.get(&container).is_final() {
                self.mark_with(&container, NodePhase::Failed, &message);
            }
        }
        self.terminate_containers(id);
    }

    pub fn terminate_containers(&mut self, id: &str) {
        if let Some(pod) = self.pods.open.get(id) {
            self.ctx.update(pod, |pod| pod.set(batch_pod::SIGNAL_PATH, "SIGTERM"));
        }
    }

    pub fn interrupt_podless(&mut self, id: &str) {
        let node = self.nodes.get(id);
        if node.is_fulfilled() || (self.spec.shutdown().is_none() && !self.is_past_deadline()) {
            return;
        }
        let in_exit_handler = self.nodes.is_in_exit_handler(id);
        let is_idle = node.is_active_suspend()
            || node.has_synchronization_status()
            || matches!(node.type_(), Some(NodeType::Http | NodeType::Plugin))
            || (node.is(NodeType::Retry) && node.has_children() && self.nodes.leaves_are_fulfilled(id));
        let is_pending = node.is_in(NodePhase::Pending);
        let lacks_pod = is_pending && node.is(NodeType::Pod) && self.pod(id).is_none();
        match self.shutdown_of(in_exit_handler) {
            Some(strategy) if is_idle => self.shut_down(id, strategy, &format!("Stopped with strategy '{strategy}'")),
            _ if self.is_past_deadline() && !in_exit_handler && (node.is_active_suspend() || is_pending) => {
                self.expire(id)
            }
            Some(strategy) if lacks_pod => {
                self.shut_down(id, strategy, &format!("workflow shutdown with strategy: {strategy}"))
            }
            _ => {}
        }
    }

    pub fn shut_down(&mut self, id: &str, strategy: Shutdown, message: &str) {
        self.mark_with(id, NodePhase::Failed, message);
        self.say(WorkflowReason::ShutDown { node: self.nodes.label(id), strategy });
    }

    fn expire(&mut self, id: &str) {
        self.mark_with(id, NodePhase::Failed, "Step exceeded its deadline");
        let seconds = self.spec.active_deadline_seconds().unwrap_or(0);
        self.say(WorkflowReason::DeadlinePassed { node: self.nodes.label(id), seconds });
    }
}
