//! The `workflow.*` variables.
//!
//! Upstream: `setGlobalParameters` in `workflow/controller/operator.go`.

use sai_kinds::views::{Workflow, WorkflowSpec};
use sai_kinds::workflow::keys;
use sai_lang::allowance::Allowance;
use sai_lang::tags::Variables;

use super::parameters::{as_json, define, from_config_map};
use crate::store::Store;

pub(super) const STATUS: &str = "workflow.status";
pub(super) const DURATION: &str = "workflow.duration";
pub(super) const FAILURES: &str = "workflow.failures";

/// The strftime letters that may follow `workflow.creationTimestamp.`, and mean the same here.
const TIME_LETTERS: &str = "BbmAadHIMSYypz";

pub(super) fn of(
    store: &Store,
    workflow: &Workflow,
    spec: &WorkflowSpec,
    allowance: &Allowance,
) -> Result<Variables, String> {
    let mut variables = Variables::new();
    let mut set = |name: &str, value: &str| define(&mut variables, format!("workflow.{name}"), value);
    let metadata = workflow.metadata();
    set("name", metadata.name());
    set("namespace", metadata.namespace());
    set("uid", metadata.uid());
    set("mainEntrypoint", spec.entrypoint());
    set("serviceAccountName", spec.service_account_name());
    if let Some(priority) = spec.priority() {
        set("priority", &priority.to_string());
    }
    if let Some(time) = metadata.annotations().get(keys::SCHEDULED_TIME) {
        set("scheduledTime", time);
    }
    let created = metadata.creation_timestamp().unwrap_or_default();
    let pattern: Vec<_> = TIME_LETTERS.chars().map(|letter| format!("%{letter}")).collect();
    for (letter, part) in TIME_LETTERS.chars().zip(created.format(&pattern.join(" ")).split(' ')) {
        set(&format!("creationTimestamp.{letter}"), part);
    }
    let (text, seconds) = (created.to_string(), created.unix_seconds().to_string());
    for (suffix, value) in [("", &*text), (".RFC3339", &text), (".s", &seconds), (".Z", "UTC"), (".L", ".000")] {
        set(&format!("creationTimestamp{suffix}"), value);
    }
    let declared = spec.workflow_metadata();
    for (group, own, declared) in [
        ("labels", metadata.labels(), declared.labels()),
        ("annotations", metadata.annotations(), declared.annotations()),
    ] {
        set(group, &own.json().to_string());
        set(&format!("{group}.json"), &own.json().to_string());
        own.iter().chain(declared.iter()).for_each(|(key, value)| set(&format!("{group}.{key}"), value));
    }
    for name in ["parameters", "parameters.json"] {
        set(name, &as_json(spec.arguments().parameters()));
    }
    for parameter in spec.arguments().parameters() {
        let (name, reference) = (parameter.name(), parameter.value_from().config_map_key_ref());
        let value = match parameter.value() {
            Some(value) => value.to_owned(),
            None if reference.exists() => from_config_map(store, metadata.namespace(), parameter).map_err(|error| {
                let (map, key) = (reference.name(), reference.key());
                format!("failed to set global parameter {name} from configmap with name {map} and key {key}: {error}")
            })?,
            None => {
                return Err(format!(
                    "either value or valueFrom must be specified in order to set global parameter {name}"
                ));
            }
        };
        // Many parameters can name one large ConfigMap. The caller finds the allowance overspent, and goes no further.
        if allowance.spend(value.len()).is_err() {
            break;
        }
        set(&format!("parameters.{name}"), &value);
    }
    for parameter in workflow.status().outputs().parameters() {
        set(&format!("outputs.parameters.{}", parameter.name()), parameter.value().unwrap_or_default());
    }
    Ok(variables)
}
