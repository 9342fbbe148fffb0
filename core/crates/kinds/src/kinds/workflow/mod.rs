//! Workflow and its templates.

mod health;

use sai_lang::time::Time;
use serde_json::Value;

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
    columns: columns,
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

crate::words! {
    pub enum NodePhase { Pending, Running, Succeeded, Skipped, Failed, Error, Omitted }
}

crate::words! {
    pub enum NodeType { Pod, Steps, StepGroup, Dag = "DAG", TaskGroup, Retry, Skipped, Suspend, Http = "HTTP" }
}

fn columns(object: &Value, now: Time) -> Vec<Column> {
    let workflow = Workflow::of(object);
    vec![
        Column::optional("STATUS", workflow.status().phase()),
        Column::since("AGE", workflow.status().started_at(), now),
        Column::new("MESSAGE", workflow.status().message()),
    ]
}
