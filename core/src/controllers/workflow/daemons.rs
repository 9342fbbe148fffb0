//! `daemon` templates, whose pods run on beside the later steps until the template that called them ends.
//!
//! Upstream: `assessNodeStatus` in `workflow/controller/operator.go`; `killDaemonedChildren` in `exec_control.go`.

use sai_kinds::views::Pod;
use sai_kinds::workflow::{NodePhase, NodeType};

use super::operation::Operation;
use crate::reason::workflow::WorkflowReason;

impl Operation<'_, '_> {
    /// The ids of the daemons that are up within this template, or anywhere.
    pub fn daemons(&self, boundary: Option<&str>) -> Vec<String> {
        let is_chosen = |id: &&String| {
            let node = self.nodes.get(id);
            node.daemoned() && boundary.is_none_or(|boundary| node.boundary_id() == boundary)
        };
        self.nodes.index.open.values().filter(is_chosen).cloned().collect()
    }

    /// A daemon's node stays Pending until every container is ready, and then counts as done.
    pub fn read_running_daemon(&mut self, id: &str, pod: &Pod) {
        if self.nodes.get(id).daemoned() || !pod.status().container_statuses().iter().all(|status| status.ready()) {
            return;
        }
        let now = self.now();
        self.mark_with(id, NodePhase::Running, "");
        self.nodes.edit(id, |node| _ = node.set_daemoned(true).set_pod_ip(pod.status().pod_ip()).set_finished_at(now));
        self.say(WorkflowReason::DaemonReady { node: self.nodes.label(id) });
    }

    pub fn end_daemons(&mut self, boundary: Option<&str>) {
        for id in self.daemons(boundary) {
            self.terminate_containers(&id);
            self.nodes.edit(&id, |node| _ = node.clear_daemoned());
            self.mark(&id, NodePhase::Succeeded);
            if self.nodes.get(&id).is(NodeType::Pod) {
                self.say(WorkflowReason::DaemonEnded { node: self.nodes.label(&id) });
            }
        }
    }
}
