//! The phases, types and names of a Workflow's nodes.
//!
//! Upstream: `NodeStatus` in `pkg/apis/workflow/v1alpha1/workflow_types.go`; `workflow/util/pod_name.go`.

use crate::names::fnv32;
use crate::views::Node;

crate::words! {
    pub enum NodePhase { Pending, Running, Succeeded, Skipped, Failed, Error, Omitted }
}

crate::words! {
    pub enum NodeType {
        Pod, Container, Steps, StepGroup, Dag = "DAG", TaskGroup, Retry, Skipped, Suspend, Http = "HTTP", Plugin,
    }
}

impl NodePhase {
    pub fn is_unsuccessful(self) -> bool {
        matches!(self, Self::Failed | Self::Error)
    }

    /// It ran, and ended.
    pub fn is_completed(self) -> bool {
        self == Self::Succeeded || self.is_unsuccessful()
    }

    /// Nothing more will happen to it.
    pub fn is_final(self) -> bool {
        !matches!(self, Self::Pending | Self::Running)
    }
}

/// The id of the node with this name.
pub fn node_id(workflow: &str, node_name: &str) -> String {
    if node_name == workflow { workflow.to_owned() } else { format!("{workflow}-{}", fnv32(node_name.as_bytes())) }
}

/// The name of the pod that runs a node.
pub fn pod_name(workflow: &str, node_name: &str, template: &str) -> String {
    if node_name == workflow {
        return workflow.to_owned();
    }
    let prefix = if template.is_empty() { workflow.to_owned() } else { format!("{workflow}-{template}") };
    format!("{}-{}", prefix.chars().take(242).collect::<String>(), fnv32(node_name.as_bytes()))
}

/// The `2` of a loop's `each(2:item)`.
pub fn loop_index(name: &str) -> Option<usize> {
    name.rsplit('(').find_map(|piece| piece.split_once(':')?.0.parse().ok())
}

impl Node {
    pub fn is(&self, kind: NodeType) -> bool {
        self.type_text() == kind.as_str()
    }

    pub fn is_in(&self, phase: NodePhase) -> bool {
        self.phase_text() == phase.as_str()
    }

    pub fn is_unsuccessful(&self) -> bool {
        self.phase().is_some_and(NodePhase::is_unsuccessful)
    }

    pub fn is_completed(&self) -> bool {
        self.phase().is_some_and(NodePhase::is_completed)
    }

    pub fn is_final(&self) -> bool {
        self.phase().is_some_and(NodePhase::is_final)
    }

    /// What comes after it need wait no longer: it is final, or a daemon that is up.
    pub fn is_fulfilled(&self) -> bool {
        self.is_final() || (self.daemoned() && !self.is_in(NodePhase::Pending))
    }

    pub fn is_active_suspend(&self) -> bool {
        self.is(NodeType::Suspend) && self.is_in(NodePhase::Running)
    }

    pub fn is_hook(&self) -> bool {
        self.node_flag().hooked()
    }

    pub fn is_attempt(&self) -> bool {
        self.node_flag().retried()
    }

    /// The name of the template that it runs, wherever that is kept.
    pub fn called_template(&self) -> &str {
        if self.has_template_ref() { self.template_ref().template() } else { self.template_name() }
    }

    /// For how long it has been running, or ran.
    pub fn seconds_run(&self, now: sai_lang::time::Time) -> i64 {
        self.started_at().map_or(0, |started| self.finished_at().unwrap_or(now) - started)
    }
}
