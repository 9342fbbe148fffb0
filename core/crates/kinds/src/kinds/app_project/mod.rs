//! Argo CD's AppProject.

use crate::admission::NameRule;
use crate::columns;
use crate::health::HealthCheck;
use crate::views::{AppProject, Destination, KindRule};
use crate::{Definition, KindSpec, Scope, StatusField, no};

mod rules;
mod windows;

pub use rules::{Site, normalized_url};
pub use windows::{Closure, Trigger, WindowKind, Windows};

/// The project that every installation has, and that permits everything.
pub const DEFAULT: &str = "default";

pub fn built_in() -> AppProject {
    let mut project = AppProject::named(crate::application::NAMESPACE, DEFAULT);
    let spec = project.spec_mut().set_source_repos(["*"]);
    spec.destinations_mut().push(Destination::build(|any| {
        any.set_server("*").set_namespace("*");
    }));
    spec.cluster_resource_whitelist_mut().push(KindRule::build(|any| {
        any.set_group("*").set_kind("*");
    }));
    project
}

pub static APP_PROJECT: KindSpec = KindSpec {
    name: "AppProject",
    group: "argoproj.io",
    versions: &["v1alpha1"],
    plural: "appprojects",
    short_names: &["appproj", "appprojs"],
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
    columns: columns::age_only,
    health: HealthCheck::None,
};
