//! Pod.

mod health;
pub(crate) mod rules;

use sai_lang::time::{Time, age};
use serde_json::Value;

use crate::admission::NameRule;
use crate::columns::{Column, or_none};
use crate::health::HealthCheck;
use crate::views::Pod;
use crate::{Definition, KindSpec, Scope, StatusField, no};
mod questions;
pub use questions::*;
pub use rules::{normalised_template, serving_template_faults};

pub static POD: KindSpec = KindSpec {
    name: "Pod",
    group: "",
    versions: &["v1"],
    plural: "pods",
    short_names: &["po"],
    scope: Scope::Namespace,
    definition: Definition::BuiltIn,
    name_rule: NameRule::Subdomain,
    status: StatusField::Subresource,
    has_generation: true,
    has_scale: false,
    defaults: rules::defaults,
    on_create: no::creation_rules,
    check: rules::check,
    check_update: rules::check_update,
    columns,
    health: HealthCheck::Reads(health::of),
};

crate::words! {
    pub enum PodPhase { Pending, Running, Succeeded, Failed, Unknown }
}

crate::words! {
    pub enum RestartPolicy { Always, OnFailure, Never }
}

fn columns(object: &Value, now: Time) -> Vec<Column> {
    let pod = Pod::of(object);
    let lasting = lasting_containers(pod.spec());
    let is_lasting = |name: &str| lasting.clone().any(|container| container.name() == name);
    let ready = statuses(pod).filter(|status| status.ready() && is_lasting(status.name())).count();
    // An init container's restarts are shown only while the pod is still at it.
    let counted = || statuses(pod).filter(|status| is_lasting(status.name()) || !status.ready());
    let restarts = counted().filter_map(|status| status.restart_count()).fold(0, i64::saturating_add);
    let last_end = counted().filter_map(|status| status.last_state().terminated().finished_at()).max();
    let since = last_end.filter(|_| restarts > 0).map(|end| format!(" ({} ago)", age(now - end))).unwrap_or_default();
    vec![
        Column::new("READY", format!("{ready}/{}", lasting.clone().count())),
        Column::new("STATUS", status(object)),
        Column::new("RESTARTS", format!("{restarts}{since}")),
        Column::age(object, now),
        Column::wide("IP", or_none(pod.status().pod_ip())),
        Column::wide("NODE", or_none(node_of(pod))),
    ]
}

/// A pod that the scheduler placed is on the first node, which has room for all.
fn node_of(pod: &Pod) -> &str {
    match pod.spec().node_name() {
        "" if pod.status().has_start_time() => "node-1",
        node => node,
    }
}
