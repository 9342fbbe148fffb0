//! PersistentVolumeClaim.

mod health;
pub(crate) mod rules;

use sai_lang::time::Time;
use serde_json::Value;

use crate::admission::NameRule;
use crate::columns::Column;
use crate::health::HealthCheck;
use crate::views::PersistentVolumeClaim;
use crate::{Definition, KindSpec, Scope, StatusField, no};

pub static PERSISTENT_VOLUME_CLAIM: KindSpec = KindSpec {
    name: "PersistentVolumeClaim",
    group: "",
    versions: &["v1"],
    plural: "persistentvolumeclaims",
    short_names: &["pvc"],
    scope: Scope::Namespace,
    definition: Definition::BuiltIn,
    name_rule: NameRule::Subdomain,
    status: StatusField::Subresource,
    has_generation: false,
    has_scale: false,
    defaults: rules::defaults,
    on_create: no::creation_rules,
    check: rules::check,
    check_update: rules::check_update,
    columns,
    health: HealthCheck::Reads(health::of),
};

/// Keeps a deleted claim while a pod uses it.
pub const PROTECTION: &str = "kubernetes.io/pvc-protection";

crate::words! {
    pub enum ClaimPhase { Pending, Bound, Lost }
}

fn columns(object: &Value, now: Time) -> Vec<Column> {
    let claim = PersistentVolumeClaim::of(object);
    let initials = |mode: &str| mode.replace("Only", "O").replace("Many", "X").replace(char::is_lowercase, "");
    let modes: Vec<_> = claim.status().access_modes().iter().map(initials).collect();
    vec![
        Column::new("STATUS", claim.status().phase().unwrap_or(ClaimPhase::Pending)),
        Column::new("VOLUME", claim.spec().volume_name()),
        Column::optional("CAPACITY", claim.status().capacity().get("storage")),
        Column::new("ACCESS MODES", modes.join(",")),
        Column::optional("STORAGECLASS", claim.spec().storage_class_name()),
        Column::new("VOLUMEATTRIBUTESCLASS", "<unset>"),
        Column::age(object, now),
    ]
}
