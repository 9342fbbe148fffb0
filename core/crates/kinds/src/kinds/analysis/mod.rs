//! AnalysisRun and its templates.

mod health;
mod phase;

use sai_lang::time::Time;
use serde_json::Value;

use crate::admission::NameRule;
use crate::columns::{self, Column};
use crate::health::HealthCheck;
use crate::views::AnalysisRun;
use crate::{Definition, KindSpec, Scope, StatusField, no};
pub use phase::{AnalysisPhase, Verdict};

pub static ANALYSIS_RUN: KindSpec = KindSpec {
    name: "AnalysisRun",
    group: "argoproj.io",
    versions: &["v1alpha1"],
    plural: "analysisruns",
    short_names: &["ar"],
    scope: Scope::Namespace,
    definition: Definition::Crd,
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

pub static ANALYSIS_TEMPLATE: KindSpec = KindSpec {
    name: "AnalysisTemplate",
    group: "argoproj.io",
    versions: &["v1alpha1"],
    plural: "analysistemplates",
    short_names: &["at"],
    scope: Scope::Namespace,
    definition: Definition::Crd,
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

pub static CLUSTER_ANALYSIS_TEMPLATE: KindSpec = KindSpec {
    name: "ClusterAnalysisTemplate",
    group: "argoproj.io",
    versions: &["v1alpha1"],
    plural: "clusteranalysistemplates",
    short_names: &["cat"],
    scope: Scope::Cluster,
    definition: Definition::Crd,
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

fn columns(object: &Value, now: Time) -> Vec<Column> {
    let run = AnalysisRun::of(object);
    vec![Column::optional("STATUS", run.status().phase()), Column::age(object, now)]
}
