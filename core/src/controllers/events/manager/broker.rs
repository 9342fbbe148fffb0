//! An EventBus: its checks, and the StatefulSet and Service of its broker. The broker's own Secrets and ConfigMap are left out.
//!
//! Upstream: `ValidateEventBus` in `pkg/reconciler/eventbus/validate.go`; `Install` and `Uninstall` in `installer/`.

use sai_kinds::events::{DEPLOYED, bus_of};
use sai_kinds::views::{EventBus, EventSource, Object, Sensor};
use serde_json::json;

use super::{Conditions, Note, Retry, put};
use crate::cluster::Context;
use crate::controllers::events::{EventsReason, program};

/// Those of the controller's default configuration.
const JETSTREAM_VERSIONS: &str = "latest,2.8.1,2.8.1-alpine,2.8.2,2.8.2-alpine,2.9.1,2.9.12,2.9.16,2.10.29";
const CLIENT_PORT: u16 = 4222;

fn check(bus: &EventBus) -> Result<(), String> {
    let spec = bus.spec();
    let (nats, jetstream) = (spec.nats(), spec.jetstream());
    let rules = [
        (
            !(spec.has_nats() || spec.has_jetstream() || spec.has_kafka() || spec.has_jetstream_exotic()),
            r#"invalid spec: either "nats", "jetstream", "jetstreamExotic", or "kafka" needs to be specified"#,
        ),
        (
            nats.has_native() && nats.has_exotic(),
            r#""spec.nats.native" and "spec.nats.exotic" can not be defined together"#,
        ),
        (nats.exists() && !nats.has_native() && !nats.has_exotic(), r#"either "native" or "exotic" must be defined"#),
        (nats.has_exotic() && !nats.exotic().has_cluster_id(), r#""spec.nats.exotic.clusterID" is missing"#),
        (nats.has_exotic() && nats.exotic().url().is_empty(), r#""spec.nats.exotic.url" is missing"#),
        (
            jetstream.exists() && jetstream.version().is_empty(),
            "invalid spec: a version for jetstream needs to be specified",
        ),
        (
            jetstream.replicas().is_some_and(|replicas| replicas == 2 || replicas <= 0),
            "invalid spec: a jetstream eventbus requires 1 replica or >= 3 replicas",
        ),
        (spec.has_kafka() && spec.kafka().url().is_empty(), r#""spec.kafka.url" is missing"#),
        (
            spec.has_jetstream_exotic() && spec.jetstream_exotic().url().is_empty(),
            r#""spec.jetstreamExotic.url" is missing"#,
        ),
    ];
    super::check_sensor::first_broken(&rules)
}

pub(super) fn install(ctx: &mut Context, bus: &EventBus, conditions: &mut Conditions) -> Result<(), Retry> {
    conditions.check(ctx, ("Configured", "InvalidSpec"), check(bus))?;
    let mut deployed =
        |reason, message: &str| _ = conditions.0.insert(DEPLOYED, Some(Ok(Note(reason, message.into()))));
    if program::is_external(bus) {
        ctx.explain(EventsReason::BusIsElsewhere);
        deployed("Skipped", "Skip deployment because of using exotic config.");
        return Ok(());
    }
    let (spec, version) = (bus.spec(), bus.spec().jetstream().version());
    let (short, image, replicas, policy) = if spec.has_nats() {
        deployed("Succeeded", "NATS is deployed");
        (
            "stan",
            "nats-streaming:0.22.1".to_owned(),
            spec.nats().native().replicas().unwrap_or(3).max(3),
            "OrderedReady",
        )
    } else {
        deployed("Succeeded", "JetStream is deployed");
        ("js", format!("nats:{version}"), spec.jetstream().replicas().unwrap_or(3), "Parallel")
    };
    let name = format!("eventbus-{}-{short}", bus.name());
    let labels = json!({"controller": "eventbus-controller", "eventbus-name": bus.name(), "owner-name": bus.name()});
    let metadata = |name: &str| json!({"name": name, "namespace": bus.namespace(), "labels": labels});
    let service = json!({
        "apiVersion": "v1", "kind": "Service", "metadata": metadata(&format!("{name}-svc")),
        "spec": {"clusterIP": "None", "selector": labels, "ports": [{"name": "tcp-client", "port": CLIENT_PORT}]},
    });
    let container =
        json!({"name": "main", "image": image, "ports": [{"name": "client", "containerPort": CLIENT_PORT}]});
    let set = json!({
        "apiVersion": "apps/v1", "kind": "StatefulSet", "metadata": metadata(&name),
        "spec": {
            "replicas": replicas, "serviceName": format!("{name}-svc"), "podManagementPolicy": policy,
            "selector": {"matchLabels": labels},
            "template": {"metadata": {"labels": labels}, "spec": {"containers": [container]}},
        },
    });
    let reason = if spec.has_nats() { "CreateStatefulSetFailed" } else { "JetStreamStatefulSetFailed" };
    put(ctx, bus, service).map_err(|message| conditions.fails(DEPLOYED, reason, message))?;
    if !spec.has_nats() && !JETSTREAM_VERSIONS.split(',').any(|known| known == version) {
        let message = format!(
            "failed to get jetstream version, err: unsupported version {version:?}, supported versions: {JETSTREAM_VERSIONS:?}"
        );
        return conditions.check(ctx, (DEPLOYED, reason), Err(message));
    }
    put(ctx, bus, set).map_err(|message| conditions.fails(DEPLOYED, reason, message))
}

pub(super) fn release(ctx: &mut Context, bus: &EventBus) -> Result<(), Retry> {
    let all = [EventSource::KIND, Sensor::KIND].into_iter().flat_map(|kind| ctx.store().of_kind(kind));
    match all.filter(|user| bus_of(Object::of(user)) == bus.reference()).count() {
        0 => Ok(()),
        users => {
            ctx.explain(EventsReason::BusInUse { users });
            Err(Retry)
        }
    }
}
