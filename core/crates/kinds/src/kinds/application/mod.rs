//! Argo CD's Application, and the annotations by which other objects take part in its syncs.

use sai_lang::time::Time;
use serde_json::Value;

use crate::admission::NameRule;
use crate::columns::Column;
use crate::health::HealthCheck;
use crate::views::Application;
use crate::{Definition, KindSpec, Scope, StatusField, no};

pub mod glob;
pub mod hooks;
mod options;
mod spelling;
mod state;
mod tracking;

pub use hooks::{DeleteHook, DeletePolicy, SyncPhase};
pub use options::{Permission, Removal, SYNC_OPTIONS, SyncOption, ignores_extraneous};
pub use spelling::normalize_known_types;
pub use state::{ConditionType, OperationPhase, ResultCode, SyncStatus};
pub use tracking::{
    INSTANCE_LABEL, TRACKING_ID, defined_kind, has_namespace, is_crd, is_excluded, is_self_referenced, manager_of,
    tracking_app, tracking_id,
};

/// The only namespace in which Argo CD looks for Applications and projects.
pub const NAMESPACE: &str = "argocd";
/// The name and the address of the cluster in which Argo CD runs.
pub const IN_CLUSTER: &str = "in-cluster";
pub const IN_CLUSTER_SERVER: &str = "https://kubernetes.default.svc";
pub const RESOURCES_FINALIZER: &str = "resources-finalizer.argocd.argoproj.io";
pub const REFRESH: &str = "argocd.argoproj.io/refresh";
pub const SKIP_RECONCILE: &str = "argocd.argoproj.io/skip-reconcile";
pub const DELETION_APPROVED: &str = "argocd.argoproj.io/deletion-approved";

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
    columns,
    health: HealthCheck::None,
};

fn columns(object: &Value, _: Time) -> Vec<Column> {
    let app = Application::of(object);
    vec![
        Column::optional("SYNC STATUS", app.status().sync().status()),
        Column::optional("HEALTH STATUS", app.status().health().status()),
        Column::wide("REVISION", app.status().sync().revision()),
        Column::wide("PROJECT", app.spec().project()),
    ]
}
