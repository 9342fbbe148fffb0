//! A pod template as the controller reads it. The CRD checks little of it, and the Go types then lose its spelling.
//!
//! Upstream: `convertObject` in `utils/tolerantinformer/tollerantinformer.go`.

use serde_json::{Map, Value};

use crate::quantity::Amount;
use crate::views::{PodTemplate, Rollout, RolloutSpec};

/// Fields that are no pointers in Go, so that `0` and `false` read as absent.
const PLAIN_SCALARS: [&str; 15] = [
    "failureThreshold",
    "hostIPC",
    "hostNetwork",
    "hostPID",
    "hostPort",
    "initialDelaySeconds",
    "periodSeconds",
    "readOnly",
    "stdin",
    "stdinOnce",
    "successThreshold",
    "timeoutSeconds",
    "tty",
    "partition",
    "maxSkew",
];
/// Maps and structs that Go cannot tell from absent ones when they are empty. Others, such as `emptyDir: {}`, do mean
/// something.
const PLAIN_MAPS: [&str; 7] = ["metadata", "labels", "annotations", "resources", "limits", "requests", "nodeSelector"];
/// Maps whose keys are the user's own.
const FREE_MAPS: [&str; 5] = ["labels", "annotations", "matchLabels", "nodeSelector", "volumeAttributes"];
/// The fields outside the template that are no pointers in Go, under the JSON Pointer of their parent.
const PLAIN_SPEC_FIELDS: [(&str, &[&str]); 3] = [
    ("", &["minReadySeconds", "paused", "progressDeadlineAbort"]),
    ("/strategy/blueGreen", &["previewService", "autoPromotionSeconds"]),
    ("/strategy/canary", &["canaryService", "stableService", "dynamicStableScale", "steps"]),
];
const CONTAINER_LISTS: [&str; 2] = ["containers", "initContainers"];

/// The template that the controller works with: `0.5` is `500m`, and what is empty is absent.
pub fn read(template: &PodTemplate) -> PodTemplate {
    let mut template = template.json().clone();
    if let Some(pod) = template.get_mut("spec").and_then(Value::as_object_mut) {
        cut_at_malformed_quantity(pod);
    }
    normalise(&mut template);
    template.into()
}

/// Gives a spec the spelling with which the controller writes it back, in which `paused: false` is absent.
pub fn respell_spec(spec: &mut RolloutSpec) {
    if !spec.has_workload_ref() {
        spec.set_template(written_back(spec.template()));
    }
    for (parent, keys) in PLAIN_SPEC_FIELDS {
        if let Some(fields) = spec.json_mut().pointer_mut(parent).and_then(Value::as_object_mut) {
            fields.retain(|key, field| !(keys.contains(&key.as_str()) && sai_lang::json::is_empty(field)));
        }
    }
}

fn written_back(template: &PodTemplate) -> PodTemplate {
    let mut template = read(template).into_json();
    for list in CONTAINER_LISTS {
        let containers = template.pointer_mut(&format!("/spec/{list}")).and_then(Value::as_array_mut);
        for container in containers.into_iter().flatten().filter_map(Value::as_object_mut) {
            container.entry("resources").or_insert(Map::new().into());
        }
    }
    template.into()
}

/// Drops the spelling of a Rollout's template, as Argo CD does on both sides of a comparison. Other kinds stay as they are.
pub fn normalise_rollout(object: &mut Value) {
    if Rollout::cast(object).is_some_and(|rollout| rollout.spec().has_template()) {
        let spec = Rollout::of_mut(object).spec_mut();
        spec.set_template(read(spec.template()));
    }
}

/// The first of the containers' quantities that cannot be read, such as `1GB`.
pub fn malformed_quantity(template: &PodTemplate) -> Option<&str> {
    let lists = CONTAINER_LISTS.iter().filter_map(|list| template.spec().value_at(list).as_array());
    lists.flatten().find_map(first_malformed).map(|malformed| malformed.text)
}

struct Malformed<'a> {
    /// `limits` or `requests`.
    bound: &'static str,
    resource: &'a str,
    text: &'a str,
}

fn first_malformed(container: &Value) -> Option<Malformed<'_>> {
    ["limits", "requests"].into_iter().find_map(|bound| {
        container["resources"][bound].as_object()?.iter().find_map(|(resource, amount)| {
            let text = amount.as_str().filter(|text| Amount::parse(text).is_err())?;
            Some(Malformed { bound, resource, text })
        })
    })
}

/// The controller decodes twice into one value, and each pass ends at the quantity. The first goes by the order of
/// Go's fields, in which only `volumes` and `initContainers` come sooner than their names would, and the second by name.
fn cut_at_malformed_quantity(pod: &mut Map<String, Value>) {
    for list in CONTAINER_LISTS {
        let Some(containers) = pod.get_mut(list).and_then(Value::as_array_mut) else { continue };
        let Some(position) = containers.iter().position(|container| first_malformed(container).is_some()) else {
            continue;
        };
        containers[position + 1..].fill(Map::new().into());
        cut_container(&mut containers[position]);
        return pod.retain(|key, _| key.as_str() <= list || matches!(key.as_str(), "volumes" | "initContainers"));
    }
}

fn cut_container(container: &mut Value) {
    let keep_keys = |map: &mut Value, is_kept: &dyn Fn(&str) -> bool| {
        map.as_object_mut().into_iter().for_each(|map| map.retain(|key, _| is_kept(key)));
    };
    let Some((bound, resource)) = first_malformed(container).map(|found| (found.bound, found.resource.to_owned()))
    else {
        return;
    };
    keep_keys(&mut container["resources"][bound], &|key| key < resource.as_str());
    keep_keys(&mut container["resources"], &|key| key <= bound);
    keep_keys(container, &|key| key <= "resources" || key == "workingDir");
}

fn normalise(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(normalise),
        Value::Object(fields) => fields.retain(|key, field| {
            match (key.as_str(), &mut *field) {
                ("limits" | "requests" | "overhead", Value::Object(amounts)) => amounts.values_mut().for_each(respell),
                ("sizeLimit" | "divisor", amount) => respell(amount),
                (key, _) if FREE_MAPS.contains(&key) => {}
                (_, inner) => normalise(inner),
            }
            !reads_as_absent(key, field)
        }),
        _ => {}
    }
}

fn respell(amount: &mut Value) {
    if let Ok(parsed) = Amount::of(amount) {
        *amount = parsed.to_string().into();
    }
}

fn reads_as_absent(key: &str, field: &Value) -> bool {
    sai_lang::json::is_empty(field)
        && match field {
            Value::Object(_) => PLAIN_MAPS.contains(&key),
            Value::Bool(_) | Value::Number(_) => PLAIN_SCALARS.contains(&key),
            Value::Null | Value::String(_) | Value::Array(_) => true,
        }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    fn pod_as_read(pod: Value) -> Value {
        read(&json!({"spec": pod}).into()).into_json()["spec"].take()
    }

    #[test]
    fn spelling_is_lost_and_meaning_is_kept() {
        let written = json!({"hostNetwork": false, "automountServiceAccountToken": false,
            "containers": [{"name": "a", "args": [], "resources": {"limits": {"cpu": 2, "memory": "2048Mi"}}}]});
        let typed = json!({"automountServiceAccountToken": false,
            "containers": [{"name": "a", "resources": {"limits": {"cpu": "2", "memory": "2Gi"}}}]});
        assert_eq!(pod_as_read(written), typed);
    }

    #[test]
    fn reading_ends_at_a_malformed_quantity() {
        let resources = json!({"limits": {"cpu": "1", "memory": "2GB"}, "requests": {"cpu": "1"}});
        let written = json!({"serviceAccountName": "s", "volumes": [{"name": "v"}],
            "containers": [{"name": "a", "resources": resources, "tty": true}, {"name": "b"}]});
        let typed = json!({"volumes": [{"name": "v"}],
            "containers": [{"name": "a", "resources": {"limits": {"cpu": "1"}}}, {}]});
        assert_eq!(pod_as_read(written), typed);
    }
}
