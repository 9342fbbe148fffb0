//! Rollout.

pub mod affinity;
pub mod alb;
mod declaration;
mod health;
mod references;
pub(crate) mod rules;
mod status;
pub mod typed;

use sai_lang::time::Time;
use serde_json::Value;

use crate::admission::NameRule;
use crate::columns::Column;
use crate::health::HealthCheck;
use crate::views::Rollout;
use crate::{Definition, KindSpec, Scope, StatusField, no};
mod keys;
pub use declaration::*;
pub use keys::*;
pub use references::{Router, referents};
pub use status::*;

pub static ROLLOUT: KindSpec = KindSpec {
    name: "Rollout",
    group: "argoproj.io",
    versions: &["v1alpha1"],
    plural: "rollouts",
    short_names: &["ro"],
    scope: Scope::Namespace,
    definition: Definition::CrdWithRules,
    name_rule: NameRule::Subdomain,
    status: StatusField::Subresource,
    has_generation: true,
    has_scale: true,
    defaults: no::defaults,
    on_create: no::creation_rules,
    check: rules::check,
    check_update: rules::check_update,
    columns,
    health: HealthCheck::Reads(health::of),
};

fn columns(object: &Value, now: Time) -> Vec<Column> {
    let rollout = Rollout::of(object);
    vec![
        Column::optional("DESIRED", rollout.spec().replicas()),
        Column::optional("CURRENT", rollout.status().replicas()),
        Column::optional("UP-TO-DATE", rollout.status().updated_replicas()),
        Column::optional("AVAILABLE", rollout.status().available_replicas()),
        Column::age(object, now),
    ]
}
