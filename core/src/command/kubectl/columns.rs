//! The columns of `kubectl get` for each kind.

use sai_kinds::pod;
use sai_lang::json::{Json, plain};
use sai_lang::time::{Time, age};
use serde_json::Value;

/// A map as `a=b,c=d`.
pub(super) fn pairs(map: &Value, separator: &str) -> String {
    or_none(map.entries("").map(|(key, value)| format!("{key}={}", plain(value))).collect::<Vec<_>>().join(separator))
}

fn or_none(text: String) -> String {
    if text.is_empty() { "<none>".to_owned() } else { text }
}

/// The headers and cells after NAME.
pub(super) fn of(object: &Value, now: Time, wide: bool) -> Vec<(&'static str, String)> {
    let field = |header, path| (header, plain(object.at(path)));
    let count = |header, path| (header, object.int(path).unwrap_or(0).to_string());
    let each = |list, cell: &dyn Fn(&Value) -> String| {
        or_none(object.items(list).iter().map(cell).collect::<Vec<_>>().join(","))
    };
    let since = |header, time: Option<Time>| (header, time.map(|time| age(now - time)).unwrap_or_default());
    let created = since("AGE", Some(object.created_at()));
    let images = ("IMAGES", each("spec.template.spec.containers", &|container| container.text("image").to_owned()));
    let (mut columns, more) = match object.kind() {
        "Pod" => {
            let statuses = object.items("status.containerStatuses");
            let ready = statuses.iter().filter(|status| status.flag("ready")).count();
            let restarts = statuses.iter().filter_map(|status| status.int("restartCount")).fold(0, i64::saturating_add);
            let ready = ("READY", format!("{ready}/{}", object.items("spec.containers").len()));
            (
                vec![ready, ("STATUS", pod::status(object).to_owned()), ("RESTARTS", restarts.to_string()), created],
                vec![],
            )
        }
        "ReplicaSet" => (
            vec![
                count("DESIRED", "spec.replicas"),
                count("CURRENT", "status.replicas"),
                count("READY", "status.readyReplicas"),
                created,
            ],
            vec![images, ("SELECTOR", pairs(object.at("spec.selector.matchLabels"), ","))],
        ),
        "Rollout" => {
            let counts = [field("DESIRED", "spec.replicas"), field("CURRENT", "status.replicas")];
            let progress =
                [field("UP-TO-DATE", "status.updatedReplicas"), field("AVAILABLE", "status.availableReplicas")];
            (counts.into_iter().chain(progress).chain([created]).collect(), vec![])
        }
        "Service" => {
            let port = |port: &Value| format!("{}/{}", port.at("port"), port.at("protocol").as_str().unwrap_or("TCP"));
            (
                vec![field("TYPE", "spec.type"), ("PORT(S)", each("spec.ports", &port)), created],
                vec![("SELECTOR", pairs(object.at("spec.selector"), ","))],
            )
        }
        "Job" => {
            let status = ["Complete", "Failed"]
                .into_iter()
                .find(|condition| object.condition(condition).text("status") == "True");
            let done = format!(
                "{}/{}",
                object.int("status.succeeded").unwrap_or(0),
                object.int("spec.completions").unwrap_or(1)
            );
            let end = object.time("status.completionTime").unwrap_or(now);
            let duration = object.time("status.startTime").map(|start| age(end - start)).unwrap_or_default();
            (
                vec![
                    ("STATUS", status.unwrap_or("Running").to_owned()),
                    ("COMPLETIONS", done),
                    ("DURATION", duration),
                    created,
                ],
                vec![images],
            )
        }
        "Ingress" => {
            let hosts = each("spec.rules", &|rule| rule.at("host").as_str().unwrap_or("*").to_owned());
            (vec![("CLASS", or_none(plain(object.at("spec.ingressClassName")))), ("HOSTS", hosts), created], vec![])
        }
        "ConfigMap" | "Secret" => (vec![("DATA", object.entries("data").count().to_string()), created], vec![]),
        "AnalysisRun" | "Experiment" => (vec![field("STATUS", "status.phase"), created], vec![]),
        "Workflow" => (
            vec![
                field("STATUS", "status.phase"),
                since("AGE", object.time("status.startedAt")),
                field("MESSAGE", "status.message"),
            ],
            vec![],
        ),
        "Application" => (
            vec![field("SYNC STATUS", "status.sync.status"), field("HEALTH STATUS", "status.health.status")],
            vec![field("REVISION", "status.sync.revision"), field("PROJECT", "spec.project")],
        ),
        _ => (vec![created], vec![]),
    };
    columns.extend(more.into_iter().filter(|_| wide));
    columns
}
