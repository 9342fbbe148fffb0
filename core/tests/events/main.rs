//! Argo Events, in what the recordings cannot show.

#[path = "../workloads/lab.rs"]
#[expect(dead_code, reason = "the workloads' tests use the rest")]
mod lab;
mod properties;
mod sensors;
mod sources;
mod upstream;
mod why;

use sai_core::controllers::events::{Fate, bus};
use sai_lang::json::merge_patch;
use serde_json::{Value, json};

use lab::Lab;

/// By then the pods of the bus, the source and the Sensor are ready.
const START_SECONDS: i64 = 30;

fn manifest(kind: &str, name: &str, spec: Value) -> Value {
    json!({"apiVersion": "argoproj.io/v1alpha1", "kind": kind, "metadata": {"name": name}, "spec": spec})
}

fn event_bus() -> Value {
    manifest("EventBus", "default", json!({"jetstream": {"version": "latest"}}))
}

fn route(event: &str) -> Value {
    json!({"port": "12000", "endpoint": format!("/{event}"), "method": "POST"})
}

fn source(spec: Value) -> Value {
    manifest("EventSource", "hook", spec)
}

/// Has the events `a`, `b` and `c`.
fn webhooks() -> Value {
    let service = json!({"ports": [{"port": 12000, "targetPort": 12000}]});
    source(json!({"service": service, "webhook": {"a": route("a"), "b": route("b"), "c": route("c")}}))
}

/// Its trigger `make` creates a ConfigMap with each event's `body.tag`. The patches go into each dependency and the trigger.
fn sensor(events: &[&str], dependency_patch: Value, trigger_patch: Value) -> Value {
    let (mut dependencies, mut parameters) = (Vec::new(), Vec::new());
    for event in events {
        let mut dependency = json!({"name": event, "eventSourceName": "hook", "eventName": event});
        merge_patch(&mut dependency, &dependency_patch);
        dependencies.push(dependency);
        parameters
            .push(json!({"src": {"dependencyName": event, "dataKey": "body.tag"}, "dest": format!("data.{event}")}));
    }
    let resource = json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"generateName": "made-"}});
    let mut trigger =
        json!({"template": {"name": "make", "k8s": {"source": {"resource": resource}, "parameters": parameters}}});
    merge_patch(&mut trigger, &trigger_patch);
    manifest("Sensor", "starter", json!({"dependencies": dependencies, "triggers": [trigger]}))
}

fn plain_sensor(events: &[&str]) -> Value {
    sensor(events, json!({}), json!({}))
}

/// Passes the tags that begin with `v`.
fn version_filter() -> Value {
    json!({"filters": {"data": [{"path": "body.tag", "type": "string", "value": ["^v"]}]}})
}

fn started(source: &Value, sensor: &Value) -> Lab {
    let mut lab = Lab::new(json!({}));
    lab.apply(&event_bus()).apply(source).apply(sensor).wait(START_SECONDS);
    lab
}

fn curl(event: &str, tag: &str) -> String {
    let (body, url) = (json!({"tag": tag}), format!("http://hook-eventsource-svc:12000/{event}"));
    format!("curl -sS --fail-with-body -H 'Content-Type: application/json' -d '{body}' {url}")
}

impl Lab {
    fn post(&mut self, event: &str, tag: &str) -> &mut Lab {
        self.run(&curl(event, tag)).wait(1)
    }

    /// The data of each ConfigMap that the trigger has made, in the order of their text.
    fn made(&self) -> Vec<Value> {
        let made = self.all("ConfigMap").into_iter().filter(|it| it["metadata"]["generateName"] == "made-");
        let mut data: Vec<_> = made.map(|it| it["data"].clone()).collect();
        data.sort_by_key(Value::to_string);
        data
    }

    /// The last word on the latest event.
    fn fate(&self) -> &Fate {
        let trace = bus::traces(self.cluster()).next_back().unwrap();
        trace.hops.last().map_or(&trace.at_source, |(_, fate)| fate)
    }
}
