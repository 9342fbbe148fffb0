//! Experiment.

mod health;
mod status;

use sai_lang::time::Time;
use serde_json::Value;

use crate::admission::{Faults, Field, NameRule};
use crate::columns::Column;
use crate::health::HealthCheck;
use crate::views::Experiment;
use crate::{Definition, KindSpec, Scope, StatusField, no};
pub use status::*;

pub static EXPERIMENT: KindSpec = KindSpec {
    name: "Experiment",
    group: "argoproj.io",
    versions: &["v1alpha1"],
    plural: "experiments",
    short_names: &["exp"],
    scope: Scope::Namespace,
    definition: Definition::Crd,
    name_rule: NameRule::Subdomain,
    status: StatusField::Plain,
    has_generation: true,
    has_scale: false,
    defaults: no::defaults,
    on_create: no::creation_rules,
    check,
    check_update: no::immutable_fields,
    columns,
    health: HealthCheck::Reads(health::of),
};

fn check(experiment: Field, faults: &mut Faults) {
    crate::admission::check_pod_counts(experiment.at("spec"), faults);
}

fn columns(object: &Value, now: Time) -> Vec<Column> {
    let experiment = Experiment::of(object);
    vec![Column::optional("STATUS", experiment.status().phase()), Column::age(object, now)]
}
