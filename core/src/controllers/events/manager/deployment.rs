//! The Deployment of an EventSource or a Sensor, and an EventSource's Service.
//!
//! Upstream: `Reconcile`, `buildDeployment` and `buildService` in `resource.go` of `pkg/reconciler/eventsource` and `sensor`.

use std::collections::BTreeSet;

use sai_kinds::events::{DEPLOYED, IMAGE};
use sai_kinds::views::{EventBus, EventSource, EventsKey, Object, Sensor, Service, StringMap};
use sai_lang::json::{Json, merge_patch};
use serde_json::{Value, json};

use super::{Conditions, Retry, put};
use crate::cluster::Context;
use crate::controllers::events::EventsReason;
use crate::controllers::events::program::Role;

const METRICS_PORT: u16 = 7777;

fn selector(owner: &Object) -> StringMap {
    let role = Role::of(owner);
    let controller = format!("{}-controller", role.word);
    [("controller", controller.as_str()), (&role.name_label(), owner.name()), ("owner-name", owner.name())].into()
}

fn with_selector(labels: &StringMap, owner: &Object) -> StringMap {
    labels.iter().chain(selector(owner).iter()).collect()
}

/// Every Secret and ConfigMap of which the declaration names a key, each with the field of its volume.
fn key_holders<'a>(field: &str, value: &'a Value, found: &mut BTreeSet<(&'static str, &'a str)>) {
    let key = EventsKey::of(value);
    match value {
        // What a trigger makes has references of its own, and in the others a name and a key mean something else.
        _ if ["resource", "bucket", "metadata", "headers"].contains(&field) => {}
        Value::Object(_) if key.has_name() && key.has_key() => {
            found.insert((
                if field.to_lowercase().starts_with("configmap") { "configMap" } else { "secret" },
                key.name(),
            ));
        }
        Value::Object(fields) => fields.iter().for_each(|(field, value)| key_holders(field, value, found)),
        Value::Array(items) => items.iter().for_each(|item| key_holders(field, item, found)),
        _ => {}
    }
}

fn pod_spec(owner: &Object) -> Value {
    let (role, spec) = (Role::of(owner), Sensor::of(owner.json()).spec());
    let mut pod = json!({});
    merge_patch(&mut pod, Some(spec.template().json()).filter(|it| it.is_object()).unwrap_or(&json!({})));
    let mut container = json!({
        "image": IMAGE, "args": [format!("{}-service", role.word)],
        "ports": [{"name": "metrics", "containerPort": METRICS_PORT}],
    });
    pod.unset("metadata");
    let own = pod.unset("container").unwrap_or_default();
    for field in ["resources", "imagePullPolicy", "securityContext", "volumeMounts", "env", "envFrom"] {
        container.set_or_unset(field, own[field].clone());
    }
    container.set("name", "main");
    container.push("env", json!({"name": role.variable, "value": role.encode(owner)}));
    let mut holders = BTreeSet::new();
    let fields = spec.json().as_object().into_iter().flatten().filter(|(field, _)| *field != "template");
    fields.for_each(|(field, value)| key_holders(field, value, &mut holders));
    for (field, name) in holders {
        let (prefix, folder, naming) =
            if field == "secret" { ("secret", "secrets", "secretName") } else { ("cm", "config", "name") };
        let volume = format!("{prefix}-{}", name.replace(['_', '.'], "-"));
        container.push("volumeMounts", json!({"name": volume, "mountPath": format!("/argo-events/{folder}/{name}")}));
        pod.push("volumes", json!({"name": volume, field: {naming: name}}));
    }
    pod.set("containers", vec![container]);
    pod
}

pub(super) fn deploy(
    ctx: &mut Context,
    owner: &Object,
    bus: &EventBus,
    conditions: &mut Conditions,
) -> Result<(), Retry> {
    let states = bus.status().conditions();
    if states.is_empty() || !states.iter().all(|condition| condition.is_true()) {
        ctx.explain(EventsReason::BusNotReady { name: bus.name().to_owned() });
        return Err(conditions.fails(DEPLOYED, "EventBusNotReady", "EventBus not ready."));
    }
    let spec = Sensor::of(owner.json()).spec();
    let mut metadata = spec.template().metadata().clone();
    metadata.set_labels(with_selector(spec.template().metadata().labels(), owner));
    let mut deployment = json!({
        "apiVersion": "apps/v1", "kind": "Deployment",
        "metadata": {
            "generateName": format!("{}-{}-", owner.name(), Role::of(owner).word), "namespace": owner.namespace(),
            "labels": with_selector(owner.labels(), owner).json(),
        },
        "spec": {
            "replicas": spec.replicas().unwrap_or(1).max(1), "selector": {"matchLabels": selector(owner).json()},
            "template": {"metadata": metadata.json(), "spec": pod_spec(owner)},
        },
    });
    if let Some(limit) = spec.revision_history_limit() {
        deployment.set("spec.revisionHistoryLimit", limit);
    }
    let failed = |_| conditions.fails(DEPLOYED, "CreateDeploymentFailed", "Failed to create a deployment");
    put(ctx, owner, deployment).map_err(failed)
}

pub(super) fn expose(ctx: &mut Context, source: &EventSource, conditions: &mut Conditions) -> Result<(), Retry> {
    let declared = source.spec().service();
    if declared.ports().is_empty() {
        for service in ctx.store().owned_by(source.json(), Service::KIND) {
            ctx.delete(&Service::of(&service).reference());
        }
        return Ok(());
    }
    let mut service = Service::named(source.namespace(), &format!("{}-eventsource-svc", source.name()));
    let labels: StringMap = declared.metadata().labels().iter().chain(source.labels().iter()).collect();
    service.metadata_mut().set_labels(with_selector(&labels, source));
    declared.metadata().annotations().iter().for_each(|(key, value)| service.set_annotation(key, value));
    service.spec_mut().set_selector(selector(source)).set_ports(declared.ports().json().clone());
    service.spec_mut().set_cluster_ip(Some(declared.cluster_ip()).filter(|address| !address.is_empty()));
    put(ctx, source, service.into())
        .map_err(|_| conditions.fails(DEPLOYED, "CreateServiceFailed", "Failed to create a service"))
}
