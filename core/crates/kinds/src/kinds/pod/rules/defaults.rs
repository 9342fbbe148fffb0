//! Upstream: `SetDefaults_Pod`, `SetDefaults_PodSpec` and those below them in `pkg/apis/core/v1/defaults.go`.

use sai_lang::json::{Json, object};
use serde_json::{Map, Value};

use crate::admission::{default, items_mut};
use crate::quantity::Amount;

const CONTAINER_LISTS: [&str; 2] = ["containers", "initContainers"];

pub(in crate::kinds::pod) fn defaults(pod: &mut Value, _: Option<&Value>) {
    fill_template(pod);
    // Only a pod gets this, so that a template keeps showing what was asked for.
    for list in CONTAINER_LISTS {
        for container in items_mut(pod.slot("spec"), list) {
            for (name, limit) in container.at("resources.limits").clone().entries("") {
                default(container.slot("resources.requests"), name, limit.clone());
            }
        }
    }
}

pub(crate) fn fill_template(template: &mut Value) {
    default(template, "metadata", object([]));
    let spec = template.slot("spec");
    default(spec, "restartPolicy", "Always");
    default(spec, "terminationGracePeriodSeconds", 30);
    default(spec, "dnsPolicy", "ClusterFirst");
    default(spec, "securityContext", object([]));
    default(spec, "schedulerName", "default-scheduler");
    // The old field is an alias of the new one.
    if let Some(account) = spec.get("serviceAccountName").or(spec.get("serviceAccount")).cloned() {
        spec.set("serviceAccountName", account.clone());
        spec.set("serviceAccount", account);
    }
    for list in CONTAINER_LISTS {
        items_mut(spec, list).for_each(fill_container);
    }
    // Behind a feature gate that is off, so the API server drops it.
    for container in items_mut(spec, "containers") {
        container.unset("restartPolicy");
    }
    items_mut(spec, "volumes").for_each(fill_volume);
}

fn fill_container(container: &mut Value) {
    let name = container.text("image").rsplit('/').next().unwrap_or_default();
    let is_pinned = name.contains([':', '@']) && !name.ends_with(":latest");
    default(container, "imagePullPolicy", if is_pinned { "IfNotPresent" } else { "Always" });
    default(container, "resources", object([]));
    default(container, "terminationMessagePath", "/dev/termination-log");
    default(container, "terminationMessagePolicy", "File");
    for side in ["limits", "requests"] {
        let amounts = container["resources"].get_mut(side).and_then(Value::as_object_mut);
        for written in amounts.into_iter().flat_map(Map::values_mut) {
            if let Ok(amount) = Amount::of(written) {
                *written = amount.in_thousandths().to_string().into();
            }
        }
    }
    for port in items_mut(container, "ports") {
        default(port, "protocol", "TCP");
    }
    for variable in items_mut(container, "env").filter(|variable| variable.has("valueFrom.fieldRef")) {
        default(variable.slot("valueFrom.fieldRef"), "apiVersion", "v1");
    }
    for name in ["livenessProbe", "readinessProbe", "startupProbe"] {
        let Some(probe) = container.get_mut(name) else { continue };
        let settings = [("timeoutSeconds", 1), ("periodSeconds", 10), ("successThreshold", 1), ("failureThreshold", 3)];
        for (setting, fallback) in settings {
            if probe.int(setting).unwrap_or(0) == 0 {
                probe.set(setting, fallback);
            }
        }
        fill_handler(probe);
    }
    if let Some(hooks) = container.get_mut("lifecycle").and_then(Value::as_object_mut) {
        hooks.values_mut().for_each(fill_handler);
    }
}

fn fill_handler(handler: &mut Value) {
    if let Some(request) = handler.get_mut("httpGet") {
        default(request, "path", "/");
        default(request, "scheme", "HTTP");
    }
}

fn fill_volume(volume: &mut Value) {
    if volume.entries("").all(|(key, _)| key == "name") {
        volume.set("emptyDir", object([]));
    }
    for source in ["configMap", "secret", "downwardAPI", "projected"] {
        if let Some(files) = volume.get_mut(source) {
            default(files, "defaultMode", 0o644);
        }
    }
    if let Some(host_path) = volume.get_mut("hostPath") {
        default(host_path, "type", "");
    }
}
