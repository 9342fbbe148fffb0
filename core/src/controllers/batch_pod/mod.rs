//! What a pod that runs to completion has beyond its containers: Argo's executor, and the marks that its owner reads.

mod conditions;
pub(crate) mod executor;
mod inputs;
pub(crate) mod outputs;
mod repository;
mod resource;

use std::collections::BTreeSet;

use sai_kinds::views::Pod;
use sai_lang::json::Json;
use serde_json::Value;

/// The annotation that lists the programs whose success was assumed, on a pod and on its Workflow or Job.
pub const ASSUMED: &str = "sai.dev/assumed";
/// The annotation that stands in for a controller sending SIGTERM into the containers.
pub(crate) const SIGNAL_PATH: &str = r#"metadata.annotations["sai.dev/signal"]"#;

/// Notes on a Workflow or Job that its verdict rests on whatever this pod's does.
pub(crate) fn inherit_assumptions(owner: &mut Value, pod: &Value) {
    pod.annotation(ASSUMED).into_iter().for_each(|added| add_assumed(owner, added.split(", ")));
}

pub(super) fn add_assumed<'a>(object: &mut Value, added: impl Iterator<Item = &'a str>) {
    let listed = object.annotation(ASSUMED).into_iter().flat_map(|list| list.split(", "));
    let programs: BTreeSet<String> = listed.map(str::to_owned).chain(added.map(str::to_owned)).collect();
    if !programs.is_empty() {
        object.set_annotation(ASSUMED, &Vec::from_iter(programs).join(", "));
    }
}

pub(super) fn is_signalled(pod: &Pod) -> bool {
    pod.json().has(SIGNAL_PATH)
}
