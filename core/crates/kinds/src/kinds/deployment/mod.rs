//! Deployment.

mod health;
mod questions;
pub(crate) mod rules;

use sai_lang::time::Time;
use serde_json::Value;

pub use self::questions::*;
use crate::admission::NameRule;
use crate::columns::{self, Column};
use crate::health::HealthCheck;
use crate::views::Deployment;
use crate::{Definition, KindSpec, Scope, StatusField, no};

pub static DEPLOYMENT: KindSpec = KindSpec {
    name: "Deployment",
    group: "apps",
    versions: &["v1"],
    plural: "deployments",
    short_names: &["deploy"],
    scope: Scope::Namespace,
    definition: Definition::BuiltIn,
    name_rule: NameRule::Subdomain,
    status: StatusField::Subresource,
    has_generation: true,
    has_scale: true,
    defaults: rules::defaults,
    on_create: no::creation_rules,
    check: rules::check,
    check_update: rules::check_update,
    columns,
    health: HealthCheck::Reads(health::of),
};

fn columns(object: &Value, now: Time) -> Vec<Column> {
    let deployment = Deployment::of(object);
    let mut columns = vec![
        Column::new(
            "READY",
            format!(
                "{}/{}",
                deployment.status().ready_replicas().unwrap_or(0),
                deployment.spec().replicas().unwrap_or(0)
            ),
        ),
        Column::count("UP-TO-DATE", deployment.status().updated_replicas()),
        Column::count("AVAILABLE", deployment.status().available_replicas()),
        Column::age(object, now),
    ];
    columns.extend(columns::containers(deployment.spec().template()));
    columns.push(Column::wide("SELECTOR", columns::selector(deployment.spec().selector())));
    columns
}
