//! Application.

use sai_lang::time::Time;
use serde_json::Value;

use crate::admission::NameRule;
use crate::columns::Column;
use crate::health::HealthCheck;
use crate::views::Application;
use crate::{Definition, KindSpec, Scope, StatusField, no};

mod tracking;
pub use tracking::*;

pub static APPLICATION: KindSpec = KindSpec {
    name: "Application",
    group: "argoproj.io",
    versions: &["v1alpha1"],
    plural: "applications",
    short_names: &["app", "apps"],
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
    columns: columns,
    health: HealthCheck::None,
};

crate::words! {
    pub enum SyncStatus { Synced, OutOfSync, Unknown }
}

fn columns(object: &Value, _: Time) -> Vec<Column> {
    let app = Application::of(object);
    vec![
        Column::optional("SYNC STATUS", app.status().sync().status()),
        Column::optional("HEALTH STATUS", app.status().health().status()),
        Column::wide("REVISION", app.status().sync().revision()),
        Column::wide("PROJECT", app.spec().project()),
    ]
}
