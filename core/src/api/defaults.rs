//! The defaults of built-in kinds that depend on other fields. Fixed ones are in the schema tables.

use base64::prelude::{BASE64_STANDARD, Engine};
use sai_kinds::names;
use sai_lang::json::{Json, object};
use serde_json::Value;

use crate::store::Store;

fn default(value: &mut Value, path: &str, fallback: impl Into<Value>) {
    if !value.has(path) {
        value.set(path, fallback);
    }
}

pub(super) fn fill(manifest: &mut Value, live: Option<&Value>) {
    match manifest.kind() {
        "Service" => fill_service(manifest, live),
        "Secret" => {
            for (key, text) in manifest.unset("stringData").unwrap_or_default().entries("") {
                manifest.set(&sai_lang::json::child_path("data", key), BASE64_STANDARD.encode(text.text("")));
            }
        }
        "Pod" if live.is_none() => fill_pod_spec(manifest.slot("spec")),
        "Job" if live.is_none() => default(manifest, "spec.backoffLimit", 6),
        "Deployment" | "ReplicaSet" if manifest.has("spec.template.spec") => {
            fill_pod_spec(manifest.slot("spec.template.spec"))
        }
        _ => {}
    }
}

fn fill_service(service: &mut Value, live: Option<&Value>) {
    if let Some(ports) = service.slot("spec").get_mut("ports").and_then(Value::as_array_mut) {
        for port in ports {
            default(port, "targetPort", port.at("port").clone());
        }
    }
    if service.text("spec.type") == "ExternalName" {
        return;
    }
    if let Some(address) = live.map(|live| live.text("spec.clusterIP")).filter(|address| !address.is_empty()) {
        default(service, "spec.clusterIP", address);
    }
    default(service, "spec.ipFamilies", vec!["IPv4"]);
    default(service, "spec.ipFamilyPolicy", "SingleStack");
    default(service, "spec.internalTrafficPolicy", "Cluster");
}

/// What only a new object gets.
pub(super) fn allocate(manifest: &mut Value, store: &Store) {
    if matches!(manifest.kind(), "Service" | "Ingress") {
        manifest.set("status.loadBalancer", object([]));
    }
    if manifest.kind() == "Service" && manifest.text("spec.type") != "ExternalName" {
        let [_, _, high, low] =
            names::fnv32(format!("{}/{}", store.version(), manifest.name()).as_bytes()).to_be_bytes();
        default(manifest, "spec.clusterIP", format!("10.96.{high}.{}", low.clamp(2, 254)));
        default(manifest, "spec.clusterIPs", vec![manifest.at("spec.clusterIP").clone()]);
    }
}

pub(crate) fn fill_pod_spec(spec: &mut Value) {
    default(spec, "restartPolicy", "Always");
    default(spec, "terminationGracePeriodSeconds", 30);
    default(spec, "dnsPolicy", "ClusterFirst");
    default(spec, "securityContext", object([]));
    default(spec, "schedulerName", "default-scheduler");
    for list in ["containers", "initContainers"] {
        for container in spec.get_mut(list).and_then(Value::as_array_mut).into_iter().flatten() {
            let name = container.text("image").rsplit('/').next().unwrap_or_default();
            let is_pinned = name.contains([':', '@']) && !name.ends_with(":latest");
            default(container, "imagePullPolicy", if is_pinned { "IfNotPresent" } else { "Always" });
            default(container, "resources", object([]));
            default(container, "terminationMessagePath", "/dev/termination-log");
            default(container, "terminationMessagePolicy", "File");
        }
    }
}
