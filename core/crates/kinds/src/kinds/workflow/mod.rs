//! Workflow and its templates.

mod artifact;
pub mod executor;
mod health;
mod node;
mod template;

use sai_lang::time::Time;
use serde_json::Value;

pub use artifact::{Driver, join_key};
pub use node::{NodePhase, NodeType, loop_index, node_id, pod_name};
pub use template::{EXIT_HOOK, MAIN, TemplateType};

use crate::admission::NameRule;
use crate::columns::{self, Column};
use crate::health::HealthCheck;
use crate::views::Workflow;
use crate::{Definition, KindSpec, Scope, StatusField, no};

pub static WORKFLOW: KindSpec = KindSpec {
    name: "Workflow",
    group: "argoproj.io",
    versions: &["v1alpha1"],
    plural: "workflows",
    short_names: &["wf"],
    scope: Scope::Namespace,
    definition: Definition::CrdWithRules,
    name_rule: NameRule::Subdomain,
    status: StatusField::Plain,
    has_generation: true,
    has_scale: false,
    defaults: no::defaults,
    on_create: no::creation_rules,
    check: no::checks,
    check_update: no::immutable_fields,
    columns,
    health: HealthCheck::Reads(health::of),
};

pub static WORKFLOW_TEMPLATE: KindSpec = KindSpec {
    name: "WorkflowTemplate",
    group: "argoproj.io",
    versions: &["v1alpha1"],
    plural: "workflowtemplates",
    short_names: &["wftmpl"],
    scope: Scope::Namespace,
    definition: Definition::CrdWithRules,
    name_rule: NameRule::Subdomain,
    status: StatusField::Subresource,
    has_generation: true,
    has_scale: false,
    defaults: no::defaults,
    on_create: no::creation_rules,
    check: no::checks,
    check_update: no::immutable_fields,
    columns: columns::age_only,
    health: HealthCheck::None,
};

pub static CLUSTER_WORKFLOW_TEMPLATE: KindSpec = KindSpec {
    name: "ClusterWorkflowTemplate",
    group: "argoproj.io",
    versions: &["v1alpha1"],
    plural: "clusterworkflowtemplates",
    short_names: &["clusterwftmpl", "cwft"],
    scope: Scope::Cluster,
    definition: Definition::CrdWithRules,
    name_rule: NameRule::Subdomain,
    status: StatusField::Subresource,
    has_generation: true,
    has_scale: false,
    defaults: no::defaults,
    on_create: no::creation_rules,
    check: no::checks,
    check_update: no::immutable_fields,
    columns: columns::age_only,
    health: HealthCheck::None,
};

crate::words! {
    pub enum WorkflowPhase { Pending, Running, Succeeded, Failed, Error }
}

impl WorkflowPhase {
    pub fn is_completed(self) -> bool {
        matches!(self, Self::Succeeded | Self::Failed | Self::Error)
    }
}

impl From<NodePhase> for WorkflowPhase {
    fn from(phase: NodePhase) -> Self {
        match phase {
            NodePhase::Pending => Self::Pending,
            NodePhase::Running => Self::Running,
            NodePhase::Succeeded | NodePhase::Skipped | NodePhase::Omitted => Self::Succeeded,
            NodePhase::Failed => Self::Failed,
            NodePhase::Error => Self::Error,
        }
    }
}

crate::words! {
    pub enum Shutdown { Stop, Terminate }
}

crate::words! {
    pub enum RetryPolicy { Always, OnFailure, OnError, OnTransientError }
}

crate::words! {
    pub enum PodGc { OnPodCompletion, OnPodSuccess, OnWorkflowCompletion, OnWorkflowSuccess }
}

crate::words! {
    pub enum ClaimGc { OnWorkflowCompletion, OnWorkflowSuccess }
}

crate::words! {
    pub enum ArtifactGc { OnWorkflowCompletion, OnWorkflowDeletion, Never }
}

crate::words! {
    pub enum ResourceAction {
        Get = "get", Create = "create", Apply = "apply", Delete = "delete", Replace = "replace", Patch = "patch",
    }
}

/// The keys of Argo's labels and annotations.
pub mod keys {
    pub const WORKFLOW: &str = "workflows.argoproj.io/workflow";
    pub const COMPLETED: &str = "workflows.argoproj.io/completed";
    pub const PHASE: &str = "workflows.argoproj.io/phase";
    pub const NODE_ID: &str = "workflows.argoproj.io/node-id";
    pub const NODE_NAME: &str = "workflows.argoproj.io/node-name";
    pub const ON_EXIT: &str = "workflows.argoproj.io/on-exit";
    pub const DISPLAY_NAME: &str = "workflows.argoproj.io/display-name";
    pub const SCHEDULED_TIME: &str = "workflows.argoproj.io/scheduled-time";
    pub const RESUBMITTED_FROM: &str = "workflows.argoproj.io/resubmitted-from-workflow";
    pub const CONFIG_MAP_TYPE: &str = "workflows.argoproj.io/configmap-type";
}

fn columns(object: &Value, now: Time) -> Vec<Column> {
    let workflow = Workflow::of(object);
    vec![
        Column::optional("STATUS", workflow.status().phase()),
        Column::since("AGE", workflow.status().started_at(), now),
        Column::new("MESSAGE", workflow.status().message()),
    ]
}
