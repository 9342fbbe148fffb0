//! When two pod templates are the same version.

use serde_json::{Value, json};

use super::keys::HASH_LABEL;
use super::maps::{items_mut, remove_entry};
use crate::cluster::names;
use crate::json::Json;

/// The name of a version. It has the look of the real hash, but not its value.
pub(crate) fn template_hash(template: &Value) -> String {
    let mut template = template.clone();
    drop_empty_fields(&mut template);
    names::template_hash(template.to_string().as_bytes())
}

/// `undo` copies a ReplicaSet's template back with the server's defaults in it, so equal versions can differ in hash.
pub(super) fn same_version(left: &Value, right: &Value) -> bool {
    let essence = |template: &Value| {
        let mut template = with_defaults(template);
        remove_entry(&mut template, "metadata.labels", HASH_LABEL);
        drop_empty_fields(&mut template);
        template
    };
    essence(left) == essence(right)
}

/// The template as the API server stores it in a ReplicaSet.
pub(super) fn with_defaults(template: &Value) -> Value {
    fn fill(object: &mut Value, defaults: Value) {
        if let (Some(object), Value::Object(defaults)) = (object.as_object_mut(), defaults) {
            for (key, value) in defaults {
                object.entry(key).or_insert(value);
            }
        }
    }
    let mut template = template.clone();
    let Some(pod) = template.get_mut("spec") else { return template };
    let pod_defaults = json!({"restartPolicy": "Always", "terminationGracePeriodSeconds": 30,
        "dnsPolicy": "ClusterFirst", "securityContext": {}, "schedulerName": "default-scheduler"});
    fill(pod, pod_defaults);
    for list in ["initContainers", "containers"] {
        for container in items_mut(pod, list) {
            let image = container.text("image").rsplit('/').next().unwrap_or_default();
            let pull = if image.contains(':') && !image.ends_with(":latest") { "IfNotPresent" } else { "Always" };
            let container_defaults = json!({"resources": {}, "terminationMessagePath": "/dev/termination-log",
                "terminationMessagePolicy": "File", "imagePullPolicy": pull});
            fill(container, container_defaults);
            items_mut(container, "ports").iter_mut().for_each(|port| fill(port, json!({"protocol": "TCP"})));
        }
    }
    template
}

/// Go cannot tell these from absent fields. Other empty maps, such as `emptyDir: {}`, do mean something.
fn drop_empty_fields(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(drop_empty_fields),
        Value::Object(fields) => fields.retain(|key, field| {
            if !matches!(key.as_str(), "labels" | "annotations") {
                drop_empty_fields(field);
            }
            match field {
                Value::Null => false,
                Value::String(text) => !text.is_empty(),
                Value::Array(items) => !items.is_empty(),
                Value::Object(inner) if inner.is_empty() => {
                    !["metadata", "labels", "annotations", "resources", "limits", "requests", "nodeSelector"]
                        .contains(&key.as_str())
                }
                _ => true,
            }
        }),
        _ => {}
    }
}
