//! AnalysisRuns, Workflows and the releases of trials in the short form that conditions read.

use std::collections::BTreeSet;

use sai_core::cluster::Cluster;
use sai_core::korean::Korean;
use sai_core::timeline::Timeline;
use sai_core::trial::subject::tag;
use sai_core::trial::{Abort, Ending, Trial};
use sai_lang::json::{Json, object};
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
    let (mut attempts, mut images) = (Vec::new(), BTreeSet::new());
    for (id, node) in workflow.entries("status.nodes") {
        let pod = pods.iter().find(|pod| pod.annotation("workflows.argoproj.io/node-id") == Some(id.as_str()));
        let image = pod.and_then(|pod| pod.items("spec.containers").last()).map(|container| container.text("image"));
        attempts.extend((node.text("type") == "Pod").then_some(node));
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
    attempts.sort_by_key(|node| node.time("startedAt"));
    let rests = attempts.windows(2).filter_map(|pair| Some(pair[1].time("startedAt")? - pair[0].time("finishedAt")?));
    let logs: String = pods.iter().map(|pod| cluster.logs_of(pod)).collect();
    object([
        ("name", workflow.name().into()),
        ("phase", workflow.at("status.phase").clone()),
        ("message", workflow.text("status.message").into()),
        ("seconds", seconds(workflow.at("status")).into()),
        ("attempts", attempts.len().into()),
        ("attemptSeconds", attempts.iter().filter_map(|node| seconds(node)).collect()),
        ("restSeconds", rests.collect()),
        ("logs", logs.lines().collect()),
        ("images", images.into_iter().collect()),
        ("storedImages", stored.into_iter().collect()),
        ("nodes", nodes.into()),
    ])
}

/// Null for a run that releases nothing.
pub(super) fn release(trial: &Trial, timeline: &Timeline) -> Value {
    let Some(image) = &trial.release else { return Value::Null };
    let (cluster, ending) = (timeline.cluster(), Ending::of(timeline, image));
    let name = match ending {
        Ending::Promoted { .. } => "promoted",
        Ending::Aborted(Abort::Failed { .. }) => "failed",
        Ending::Aborted(Abort::Errored { .. }) => "errored",
        Ending::Aborted(Abort::Other { .. }) => "aborted",
        Ending::Paused { .. } => "paused",
        Ending::Measuring | Ending::Stuck { .. } | Ending::NoRollout => "stuck",
        Ending::Unknown(_) => "unknown",
    };
    let first_number = |value: &str| value.trim_matches(['[', ']']).split(',').next()?.parse::<f64>().ok();
    let served = cluster.traffic.totals_by_version(cluster.now).into_iter().find(|(served, _)| served == tag(image));
    object([
        ("ending", name.into()),
        ("told", ending.korean().into()),
        ("measured", ending.measured().and_then(first_number).into()),
        ("release", tag(image).into()),
        ("errorRate", trial.world.image(image).error_rate.into()),
        ("baseErrorRate", trial.base.as_ref().map(|base| trial.world.image(base).error_rate).into()),
        ("requests", served.map_or(0, |(_, totals)| totals.requests).into()),
    ])
}
