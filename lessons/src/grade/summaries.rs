//! AnalysisRuns and Workflows in the short form that conditions read.

use std::collections::BTreeSet;

use sai_core::cluster::Cluster;
use sai_core::json::{Json, object};
use serde_json::{Map, Value};

pub(super) fn analysis(run: &Value) -> Value {
    let metrics = run.items("status.metricResults");
    let total = |counter| metrics.iter().filter_map(|metric| metric.int(counter)).fold(0, i64::saturating_add).into();
    let values = metrics
        .iter()
        .flat_map(|metric| metric.items("measurements"))
        .filter_map(|measurement| measurement.get("value"));
    object([
        ("name", run.name().into()),
        ("phase", run.at("status.phase").clone()),
        ("message", run.text("status.message").into()),
        ("successful", total("successful")),
        ("failed", total("failed")),
        ("inconclusive", total("inconclusive")),
        ("errors", total("error")),
        ("values", values.cloned().collect()),
    ])
}

pub(super) fn workflow(cluster: &Cluster, workflow: &Value) -> Value {
    let seconds =
        |status: &Value| status.time("startedAt").map(|began| status.time("finishedAt").unwrap_or(cluster.now) - began);
    let pods = cluster.store.owned_by(workflow, "Pod");
    let mut nodes = Map::new();
    let (mut attempts, mut images) = (0, BTreeSet::new());
    for (id, node) in workflow.entries("status.nodes") {
        let pod = pods.iter().find(|pod| pod.annotation("workflows.argoproj.io/node-id") == Some(id.as_str()));
        let image = pod.and_then(|pod| pod.items("spec.containers").last()).map(|container| container.text("image"));
        attempts += usize::from(node.text("type") == "Pod");
        images.extend(image);
        let summary = object([
            ("type", node["type"].clone()),
            ("phase", node["phase"].clone()),
            ("message", node.text("message").into()),
            ("image", image.into()),
            ("result", node.at("outputs.result").clone()),
            ("seconds", seconds(node).into()),
        ]);
        nodes.insert(node.text("displayName").to_owned(), summary);
    }
    let stored = workflow
        .entries("status.storedTemplates")
        .flat_map(|(_, template)| [template.text("container.image"), template.text("script.image")]);
    let stored: BTreeSet<_> = stored.filter(|image| !image.is_empty()).collect();
    object([
        ("name", workflow.name().into()),
        ("phase", workflow.at("status.phase").clone()),
        ("message", workflow.text("status.message").into()),
        ("seconds", seconds(workflow.at("status")).into()),
        ("attempts", attempts.into()),
        ("images", images.into_iter().collect()),
        ("storedImages", stored.into_iter().collect()),
        ("nodes", nodes.into()),
    ])
}
