//! Argo's own Sensors, which are looked for as `core/tests/upstream.rs` describes.

use std::fs;
use std::path::{Path, PathBuf};

use sai_core::controllers::events::{Fate, bus};
use sai_lang::json::{Json, merge_patch};
use sai_lang::yaml;
use serde_json::{Value, json};

use crate::lab::Lab;
use crate::{manifest, route};

/// These have Lua, or fetch a manifest from S3, Git, a file or a URL.
const ASKING: [&str; 8] = [
    "complete-trigger-parameterization",
    "context-filter-webhook",
    "filter-script",
    "multi-trigger-sensor",
    "transform",
    "trigger-source-file",
    "trigger-source-git",
    "url-sensor",
];
/// Its filter wants another source than its dependency names.
const NEVER_MATCHING: &str = "filter-with-context";
/// The minutes of the day at which events are sent, so that one falls within each time filter.
const MINUTES: [i64; 4] = [10, 180, 900, 1350];

fn read(path: &Path) -> Value {
    yaml::parse(&fs::read_to_string(path).unwrap()).unwrap().remove(0).value
}

/// One of the two passes each example's filters, and both have what its parameters read.
fn payloads() -> [Value; 2] {
    let request =
        json!({"title": "t", "number": 1, "state": "open", "base": {"ref": "master"}, "head": {"sha": "0123456789"}});
    let first = json!({
        "name": "n", "eventTime": "now", "bucket": "argo-workflow-input", "key": "k", "port": "80",
        "a": "b", "c": 10, "d": {"e": false}, "a-longer-name": 10, "nested": {"path": {"can-get": {"longer": false}}},
        "headers": {"X-Github-Event": ["pull_request"]},
        "body": {"name": "n", "message": "hello", "value": 50, "a": "b", "action": "opened", "pull_request": request},
    });
    let mut second = first.clone();
    merge_patch(&mut second, &json!({"a": true, "b": {"c": "3.14", "d": "hello,world"}, "body": {"value": 51}}));
    [first, second]
}

/// All that the Sensor's triggers say of a day's events.
fn fates(event_bus: &Value, sensor: &Value) -> Vec<Fate> {
    let dependencies = sensor.items("spec.dependencies");
    let events: Vec<_> = dependencies.iter().map(|it| (it.text("eventSourceName"), it.text("eventName"))).collect();
    let stored = json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"generateName": "made-"}}).to_string();
    let mut lab = Lab::new(json!({"assumeMissing": true}));
    lab.apply(
        &json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "workflow-cm"}, "data": {"wf": stored}}),
    );
    lab.apply(event_bus).apply(sensor);
    for (source, _) in &events {
        let routes: Value =
            events.iter().filter(|(it, _)| it == source).map(|(_, event)| (*event, route(event))).collect();
        lab.apply(&manifest("EventSource", source, json!({"webhook": routes})));
    }
    let mut fates = Vec::new();
    for minute in MINUTES {
        let seconds = minute * 60 - lab.0.now().0;
        lab.wait(seconds);
        for payload in payloads() {
            for (source, event) in &events {
                lab.run(&format!("sai event {source} {event} -d '{payload}'")).wait(1);
                fates.extend(bus::traces(lab.cluster()).flat_map(|trace| &trace.hops).map(|(_, fate)| fate.clone()));
            }
        }
    }
    fates
}

#[test]
#[ignore = "needs Argo's examples, which are not part of the project"]
fn every_sensor_fires_on_a_matching_event_or_says_why_not() {
    let beside = || Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/upstream");
    let folder = std::env::var_os("SAI_UPSTREAM").map_or_else(beside, PathBuf::from).join("events");
    let event_bus = read(&folder.join("eventbus/native.yaml"));
    let paths: Vec<_> = fs::read_dir(folder.join("sensors")).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(paths.len() > ASKING.len());
    for path in &paths {
        let (name, fates) = (path.file_stem().unwrap().to_str().unwrap(), fates(&event_bus, &read(path)));
        let asks = fates.iter().any(|fate| matches!(fate, Fate::Asks { .. }));
        assert_eq!(asks, ASKING.contains(&name), "{name}: {:?}", fates.last());
        if name == NEVER_MATCHING {
            assert!(matches!(fates.last(), Some(Fate::Rejected { .. })), "{:?}", fates.last());
        } else {
            assert!(asks || fates.iter().any(has_fired), "{name}: {:?}", fates.last());
        }
    }
}

fn has_fired(fate: &Fate) -> bool {
    use Fate::*;
    matches!(
        fate,
        Wrote { .. } | Ran { .. } | Requested { .. } | Logged { .. } | NothingToDelete { .. } | AssumedDone { .. }
    )
}
