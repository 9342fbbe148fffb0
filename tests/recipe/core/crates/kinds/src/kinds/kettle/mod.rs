//! Kettle, a kind that exists only to show all that a new kind needs.

use sai_lang::time::Time;
use serde_json::Value;

use crate::admission::{Faults, Field, NameRule};
use crate::columns::Column;
use crate::health::{Health, HealthCheck, HealthStatus};
use crate::views::Kettle;
use crate::{Definition, KindSpec, Scope, StatusField, no};

pub static KETTLE: KindSpec = KindSpec {
    name: "Kettle",
    group: "kitchen.example.com",
    versions: &["v1"],
    plural: "kettles",
    short_names: &["ket"],
    scope: Scope::Namespace,
    definition: Definition::Crd,
    name_rule: NameRule::Subdomain,
    status: StatusField::Subresource,
    has_generation: true,
    has_scale: false,
    defaults,
    on_create: no::creation_rules,
    check,
    check_update,
    columns,
    health: HealthCheck::Reads(health),
};

crate::words! {
    pub enum KettlePhase { Heating, Boiled }
}

fn defaults(kettle: &mut Value, _: Option<&Value>) {
    let spec = Kettle::of_mut(kettle).spec_mut();
    spec.set_litres(spec.litres().unwrap_or(1));
}

fn check(kettle: Field, faults: &mut Faults) {
    kettle.at("spec.litres").check_not_negative(faults);
}

fn check_update(live: &Value, kettle: Field, faults: &mut Faults) {
    kettle.check_unchanged(live, &["spec.litres"], faults);
}

fn columns(kettle: &Value, now: Time) -> Vec<Column> {
    vec![Column::optional("PHASE", Kettle::of(kettle).status().phase()), Column::age(kettle, now)]
}

fn health(kettle: &Value) -> Health {
    match Kettle::of(kettle).status().phase() {
        Some(KettlePhase::Boiled) => HealthStatus::Healthy.into(),
        Some(KettlePhase::Heating) | None => HealthStatus::Progressing.into(),
    }
}
