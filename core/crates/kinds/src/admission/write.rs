//! The order of admission, for a new object and for a changed one.
//!
//! Upstream: `BeforeCreate` and `BeforeUpdate` in `k8s.io/apiserver/pkg/registry/rest`.

use sai_lang::json::Json;
use serde_json::Value;

use super::{Fault, Faults, Field, Objects, Refusal, Stage, decode, metadata};
use crate::pod::PodPhase;
use crate::views::Pod;
use crate::{StatusField, korean, limits, policy, rules_for, served};

const SERVER_METADATA: [&str; 7] = [
    "uid",
    "resourceVersion",
    "generation",
    "creationTimestamp",
    "deletionTimestamp",
    "deletionGracePeriodSeconds",
    "managedFields",
];

/// Where `status` is a subresource, a client's write reaches either it or the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Main,
    Status,
}

/// Admits a new object from kubectl, which has unknown fields refused.
pub fn create(mut object: Value, cluster: &dyn Objects) -> Result<Value, Refusal> {
    if let Some(metadata) = object.get_mut("metadata").and_then(Value::as_object_mut) {
        metadata.retain(|key, _| !SERVER_METADATA.contains(&key.as_str()));
    }
    if rules_for(&object).status == StatusField::Subresource {
        object.unset("status");
    }
    let faults = inspect(&mut object, None, Some(cluster));
    // The API server gives a pod its first phase, before any kubelet has seen it.
    if rules_for(&object).name == Pod::KIND {
        Pod::of_mut(&mut object).status_mut().set_phase(PodPhase::Pending);
    }
    if faults.is_empty() { Ok(object) } else { Err(Refusal::new(&object, faults)) }
}

/// Admits a new object from a controller. Its client has unknown fields dropped, and may write the first status too.
pub fn controller_create(mut object: Value, cluster: &dyn Objects) -> Result<Value, Refusal> {
    let status = object.unset("status");
    let mut faults = inspect(&mut object, None, Some(cluster));
    faults.retain(|fault| fault.stage != Stage::UnknownField);
    if let Some(status) = status {
        object.set("status", status);
    }
    if faults.is_empty() { Ok(object) } else { Err(Refusal::new(&object, faults)) }
}

/// Admits a controller's changed copy of a live object. Only what changed is checked, since most writes are of
/// `status` alone, whose types the views already hold.
pub fn controller_update(live: &Value, mut object: Value) -> Result<Value, Refusal> {
    let mut faults = Vec::new();
    if !body(&object).eq(body(live)) {
        let status = object.unset("status");
        faults = inspect(&mut object, Some(live), None);
        faults.retain(|fault| fault.stage != Stage::UnknownField);
        if let Some(status) = status {
            object.set("status", status);
        }
    } else if object["metadata"] != live["metadata"] {
        metadata::drop_empty_maps(&mut object);
        metadata::check(&object, rules_for(live), &mut faults);
    }
    if faults.is_empty() { Ok(object) } else { Err(Refusal::of_update(live, faults)) }
}

/// Admits a changed copy of a live object from kubectl.
pub fn update(live: &Value, mut object: Value, part: Part) -> Result<Value, Refusal> {
    let faults = identity_faults(live, &object);
    if !faults.is_empty() {
        return Err(Refusal::of_update(live, faults));
    }
    if part == Part::Status {
        let changed = std::mem::replace(&mut object, live.clone());
        copy(&changed, &mut object, "status");
    }
    // A status that the controller wrote is not the writer's to answer for.
    let is_status_kept = part == Part::Main
        && (rules_for(live).status == StatusField::Subresource || live.at("status") == object.at("status"));
    if is_status_kept {
        object.unset("status");
    }
    for path in ["metadata.deletionTimestamp", "metadata.deletionGracePeriodSeconds"] {
        copy(live, &mut object, path);
    }
    let mut faults = inspect(&mut object, Some(live), None);
    if part == Part::Status && rules_for(live).is_built_in() {
        check_counts(Field::new(object.at("status"), "status"), &mut faults);
    }
    copy(live, &mut object, "apiVersion");
    if is_status_kept {
        copy(live, &mut object, "status");
    }
    if faults.is_empty() { Ok(object) } else { Err(Refusal::of_update(live, faults)) }
}

/// A manifest of an older version whose fields differ, as the stored version would have it.
pub fn in_stored_version(mut manifest: Value) -> Value {
    let kind = rules_for(&manifest);
    if kind.schema_of(served::split(manifest.text("apiVersion")).1).name != kind.schema().name {
        (kind.defaults)(&mut manifest, None);
    }
    manifest
}

/// A built-in kind's manifest after a round trip through its Go type: `0.5` is `500m`, and what is empty is gone.
pub fn as_decoded(mut manifest: Value) -> Value {
    let kind = rules_for(&manifest);
    if kind.is_built_in() {
        decode::decode(&mut manifest, kind, &mut Vec::new());
    }
    manifest
}

/// All that the API server would say of an object by itself.
pub fn faults_in(mut object: Value) -> Faults {
    inspect(&mut object, None, None)
}

/// The fields besides `metadata` and `status`.
fn body(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.entries("").filter(|(key, _)| !matches!(key.as_str(), "metadata" | "status"))
}

fn copy(from: &Value, to: &mut Value, path: &str) {
    match from.at(path) {
        Value::Null => drop(to.unset(path)),
        value => to.set(path, value.clone()),
    }
}

/// No number in a built-in kind's status may be negative, an exit code apart.
fn check_counts(status: Field, faults: &mut Faults) {
    status.check_not_negative(faults);
    status.items().for_each(|item| check_counts(item, faults));
    for (key, inner) in status.entries().filter(|(key, _)| *key != "exitCode") {
        check_counts(inner.by_name(key), faults);
    }
}

fn identity_faults(live: &Value, object: &Value) -> Faults {
    let mut faults = Vec::new();
    let version = object.text("metadata.resourceVersion");
    if !version.is_empty() && version != live.text("metadata.resourceVersion") {
        let message = format!(
            "Operation cannot be fulfilled on {} \"{}\": the object has been modified; please apply your changes to the \
             latest version and try again",
            served::plural_name(&served::kind_key(live)),
            live.name()
        );
        faults.push(Fault::new(Stage::Conflict, "metadata.resourceVersion", message, korean::conflict()));
    }
    Field::new(object, "").check_unchanged(live, &["kind", "metadata.name", "metadata.namespace"], &mut faults);
    faults
}

/// Prunes and defaults the object, and returns all that is wrong with it. `cluster` is given for a new one.
fn inspect(object: &mut Value, live: Option<&Value>, cluster: Option<&dyn Objects>) -> Faults {
    let kind = rules_for(object);
    let mut faults = Vec::new();
    metadata::check(object, kind, &mut faults);
    let general = decode::decode(object, kind, &mut faults);
    metadata::drop_empty_maps(object);
    // Defaults and the rules of a built-in kind rely on the types.
    if faults.iter().all(|fault| fault.stage > Stage::Decoding) {
        (kind.defaults)(object, live);
        if let Some(cluster) = cluster {
            (kind.on_create)(object, cluster, &mut faults);
            policy::fill_limits(object, cluster);
        }
        (kind.check)(Field::new(object, ""), &mut faults);
        if let Some(live) = live {
            (kind.check_update)(live, Field::new(object, ""), &mut faults);
        }
    }
    if let Some(cluster) = cluster.filter(|_| faults.is_empty()) {
        faults.extend(policy::objection(object, cluster));
    }
    faults.truncate(limits::PROBLEMS);
    // A kind's own rule words a fault better than its schema does.
    let unsaid: Vec<_> = general.into_iter().filter(|fault| !faults.iter().any(|own| own.overlaps(fault))).collect();
    faults.extend(unsaid);
    faults.truncate(limits::PROBLEMS);
    // A field that is only misspelt is not missing as well.
    let meant: Vec<_> = faults.iter().filter_map(Fault::meant_path).collect();
    faults.retain(|fault| !meant.contains(&fault.path) || object.has(&fault.path));
    faults
}
