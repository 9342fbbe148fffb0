//! ApplicationSet.

mod health;
mod paths;

use serde_json::Value;

use crate::admission::{Fault, NameRule, decode_part};
use crate::columns;
use crate::health::HealthCheck;
use crate::schema::Schema;
use crate::views::{Application, ApplicationSetSpec, SetGenerator};
use crate::{Definition, KindSpec, Scope, StatusField, no};

pub use paths::{matches_folder, matches_pathspec};

/// Asks the controller to read Git at once.
pub const REFRESH: &str = "argocd.argoproj.io/application-set-refresh";

pub static APPLICATION_SET: KindSpec = KindSpec {
    name: "ApplicationSet",
    group: "argoproj.io",
    versions: &["v1alpha1"],
    plural: "applicationsets",
    short_names: &["appset", "appsets"],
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
    health: HealthCheck::Reads(health::of),
};

crate::words! {
    /// What the controller may do to Applications.
    pub enum Policy { Sync = "sync", CreateOnly = "create-only", CreateUpdate = "create-update", CreateDelete = "create-delete" }
}

impl Policy {
    pub fn allows_update(self) -> bool {
        matches!(self, Self::Sync | Self::CreateUpdate)
    }

    pub fn allows_delete(self) -> bool {
        matches!(self, Self::Sync | Self::CreateDelete)
    }
}

impl ApplicationSetSpec {
    pub fn policy(&self) -> Policy {
        self.sync_policy().applications_sync().unwrap_or(Policy::Sync)
    }

    /// Its generators, and all that are inside them.
    pub fn all_generators(&self) -> Vec<&SetGenerator> {
        let mut found: Vec<_> = self.generators().iter().collect();
        let mut next = 0;
        while let Some(generator) = found.get(next).copied() {
            found.extend(generator.matrix().generators().iter().chain(generator.merge().generators()));
            next += 1;
        }
        found
    }
}

/// Whether a filled `templatePatch` has the types of an Application.
pub fn check_patch(patch: &Value) -> Result<(), Fault> {
    decode_part(&mut patch.clone(), Schema::named(Application::KIND), "")
}
