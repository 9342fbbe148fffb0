//! ConfigMap and Secret.

pub(crate) mod rules;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use sai_lang::time::Time;
use serde_json::Value;

use crate::admission::NameRule;
use crate::columns::Column;
use crate::health::HealthCheck;
use crate::views::{ConfigMap, Secret};
use crate::{Definition, KindSpec, Scope, StatusField, no};

pub static CONFIG_MAP: KindSpec = KindSpec {
    name: "ConfigMap",
    group: "",
    versions: &["v1"],
    plural: "configmaps",
    short_names: &["cm"],
    scope: Scope::Namespace,
    definition: Definition::BuiltIn,
    name_rule: NameRule::Subdomain,
    status: StatusField::Subresource,
    has_generation: false,
    has_scale: false,
    defaults: no::defaults,
    on_create: no::creation_rules,
    check: rules::check_map,
    check_update: rules::check_update,
    columns: map_columns,
    health: HealthCheck::None,
};

pub static SECRET: KindSpec = KindSpec {
    name: "Secret",
    group: "",
    versions: &["v1"],
    plural: "secrets",
    short_names: &[],
    scope: Scope::Namespace,
    definition: Definition::BuiltIn,
    name_rule: NameRule::Subdomain,
    status: StatusField::Subresource,
    has_generation: false,
    has_scale: false,
    defaults: rules::secret_defaults,
    on_create: no::creation_rules,
    check: rules::check_secret,
    check_update: rules::check_update,
    columns: secret_columns,
    health: HealthCheck::None,
};

fn map_columns(object: &Value, now: Time) -> Vec<Column> {
    let map = ConfigMap::of(object);
    vec![Column::new("DATA", map.data().len() + map.binary_data().len()), Column::age(object, now)]
}

fn secret_columns(object: &Value, now: Time) -> Vec<Column> {
    let secret = Secret::of(object);
    vec![Column::new("TYPE", secret.type_()), Column::new("DATA", secret.data().len()), Column::age(object, now)]
}

impl Secret {
    /// One value, decoded. The API server admits only valid Base64, in which Go passes over line breaks.
    pub fn text(&self, key: &str) -> Option<String> {
        let bytes = STANDARD.decode(self.data().get(key)?.replace(['\r', '\n'], "")).unwrap_or_default();
        Some(String::from_utf8_lossy(&bytes).into_owned())
    }
}
