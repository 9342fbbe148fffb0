//! What `describe` shows of each built-in kind, after its name, labels and annotations.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use sai_kinds::deployment::REVISION;
use sai_kinds::views::{ConfigMap, Deployment, HorizontalPodAutoscaler, Ingress, ReplicaSet, Secret, Service};
use sai_lang::json::{Json, plain};
use serde_json::Value;

use self::Line::{Computed, Conditions, IfSet, Owner, Selector, Template, Text};
use super::super::derived;
use super::{entry, heading, pairs, pods};
use crate::cluster::Cluster;

pub(super) enum Line {
    /// A label, and a text in which `{path}` or `{path|when absent}` stands for a field.
    Text(&'static str, &'static str),
    IfSet(&'static str, &'static str),
    Selector,
    Owner,
    Template(&'static str),
    /// With these columns.
    Conditions(&'static [&'static str]),
    Computed(fn(&Value, &Cluster) -> String),
}

const CREATED: Line = Text("CreationTimestamp", "{metadata.creationTimestamp}");
const TEMPLATE: Line = Template("spec.template");
const CONDITIONS: Line = Conditions(&["Type", "Status", "Reason"]);

const LAYOUTS: &[(&str, &[Line])] = &[
    (
        "Pod",
        &[
            Text("Service Account", "{spec.serviceAccountName|default}"),
            IfSet("Node", "spec.nodeName"),
            IfSet("Start Time", "status.startTime"),
            Text("Status", "{status.phase}"),
            IfSet("Terminating By", "metadata.deletionTimestamp"),
            IfSet("Reason", "status.reason"),
            IfSet("Message", "status.message"),
            IfSet("IP", "status.podIP"),
            Owner,
            Computed(pods::of_pod),
            Conditions(&["Type", "Status"]),
            IfSet("QoS Class", "status.qosClass"),
        ],
    ),
    (
        "Deployment",
        &[
            CREATED,
            Selector,
            Text(
                "Replicas",
                "{spec.replicas} desired | {status.updatedReplicas|0} updated | {status.replicas|0} total | \
             {status.availableReplicas|0} available | {status.unavailableReplicas|0} unavailable",
            ),
            Text("StrategyType", "{spec.strategy.type}"),
            Text("MinReadySeconds", "{spec.minReadySeconds|0}"),
            Computed(rolling_update),
            TEMPLATE,
            CONDITIONS,
            Computed(replica_sets),
        ],
    ),
    (
        "ReplicaSet",
        &[
            Selector,
            Owner,
            Text("Replicas", "{status.replicas|0} current / {spec.replicas} desired"),
            TEMPLATE,
            CONDITIONS,
        ],
    ),
    (
        "StatefulSet",
        &[
            CREATED,
            Selector,
            Text("Replicas", "{spec.replicas} desired | {status.replicas|0} total"),
            Text("Update Strategy", "{spec.updateStrategy.type}"),
            IfSet("  Partition", "spec.updateStrategy.rollingUpdate.partition"),
            TEMPLATE,
        ],
    ),
    (
        "DaemonSet",
        &[
            Selector,
            Text("Desired Number of Nodes Scheduled", "{status.desiredNumberScheduled|0}"),
            Text("Current Number of Nodes Scheduled", "{status.currentNumberScheduled|0}"),
            Text("Number of Nodes Scheduled with Up-to-date Pods", "{status.updatedNumberScheduled|0}"),
            Text("Number of Nodes Scheduled with Available Pods", "{status.numberAvailable|0}"),
            TEMPLATE,
        ],
    ),
    (
        "Job",
        &[
            Selector,
            Owner,
            Text("Parallelism", "{spec.parallelism}"),
            Text("Completions", "{spec.completions|<unset>}"),
            IfSet("Backoff Limit", "spec.backoffLimit"),
            IfSet("Start Time", "status.startTime"),
            IfSet("Completed At", "status.completionTime"),
            IfSet("Active Deadline Seconds", "spec.activeDeadlineSeconds"),
            Text(
                "Pods Statuses",
                "{status.active|0} Active ({status.ready|0} Ready) / {status.succeeded|0} Succeeded / {status.failed|0} Failed",
            ),
            TEMPLATE,
        ],
    ),
    (
        "CronJob",
        &[
            Text("Schedule", "{spec.schedule}"),
            IfSet("Time Zone", "spec.timeZone"),
            Text("Concurrency Policy", "{spec.concurrencyPolicy}"),
            Text("Suspend", "{spec.suspend|false}"),
            Text("Successful Job History Limit", "{spec.successfulJobsHistoryLimit}"),
            Text("Failed Job History Limit", "{spec.failedJobsHistoryLimit}"),
            Text("Starting Deadline Seconds", "{spec.startingDeadlineSeconds|<unset>}"),
            Template("spec.jobTemplate.spec.template"),
            Text("Last Schedule Time", "{status.lastScheduleTime|<unset>}"),
        ],
    ),
    (
        "HorizontalPodAutoscaler",
        &[
            CREATED,
            Text("Reference", "{spec.scaleTargetRef.kind}/{spec.scaleTargetRef.name}"),
            Computed(metrics),
            Text("Min replicas", "{spec.minReplicas}"),
            Text("Max replicas", "{spec.maxReplicas}"),
            Text("Pods", "{status.currentReplicas|0} current / {status.desiredReplicas|0} desired"),
            Conditions(&["Type", "Status", "Reason", "Message"]),
        ],
    ),
    (
        "Service",
        &[
            Text("Type", "{spec.type}"),
            Text("IP", "{spec.clusterIP}"),
            IfSet("External Name", "spec.externalName"),
            Computed(ports),
        ],
    ),
    ("Ingress", &[Text("Ingress Class", "{spec.ingressClassName}"), Computed(rules)]),
    ("ConfigMap", &[Computed(config_data)]),
    ("Secret", &[Text("Type", "{type}"), Computed(secret_data)]),
    ("Namespace", &[Text("Status", "{status.phase}")]),
];

pub(super) fn of(kind: &str) -> Option<&'static [Line]> {
    LAYOUTS.iter().find(|(name, _)| *name == kind).map(|(_, lines)| *lines)
}

/// Each piece of a [`Line::Text`]: plain text, the path after it, and what stands for an absent field.
pub(super) fn parts(pattern: &str) -> impl Iterator<Item = (&str, &str, &str)> {
    pattern.split('}').map(|piece| {
        let (text, field) = piece.split_once('{').unwrap_or((piece, ""));
        let (path, otherwise) = field.split_once('|').unwrap_or((field, ""));
        (text, path, otherwise)
    })
}

fn rolling_update(object: &Value, _: &Cluster) -> String {
    let Some(bounds) = Deployment::of(object).spec().strategy().rolling_update().present() else {
        return String::new();
    };
    let [unavailable, surge] = [bounds.max_unavailable(), bounds.max_surge()].map(|bound| plain(bound.json()));
    entry(0, "RollingUpdateStrategy", &format!("{unavailable} max unavailable, {surge} max surge"))
}

fn replica_sets(object: &Value, cluster: &Cluster) -> String {
    let sets = cluster.store.owned_by(object, ReplicaSet::KIND);
    let (new, old): (Vec<_>, Vec<_>) = sets
        .iter()
        .map(|set| ReplicaSet::of(set))
        .partition(|set| set.annotation(REVISION) == object.annotation(REVISION));
    let listed = |sets: Vec<&ReplicaSet>| {
        let counted = |set: &ReplicaSet| {
            format!(
                "{} ({}/{} replicas created)",
                set.name(),
                set.status().replicas().unwrap_or(0),
                set.spec().replicas().unwrap_or(0)
            )
        };
        sets.into_iter().map(counted).collect::<Vec<_>>().join(", ")
    };
    entry(0, "OldReplicaSets", &listed(old)) + &entry(0, "NewReplicaSet", &listed(new))
}

fn metrics(object: &Value, _: &Cluster) -> String {
    let autoscaler = HorizontalPodAutoscaler::of(object);
    let mut text = entry(0, "Metrics", "( current / target )");
    for resource in autoscaler.spec().metrics().iter().filter_map(|metric| metric.resource().present()) {
        let mut measured = autoscaler.status().current_metrics().iter().map(|metric| metric.resource());
        let current = measured.find(|it| it.name() == resource.name()).map(|it| it.current());
        let amount = current.map_or("<unknown>".to_owned(), |current| plain(current.average_value().json()));
        let label = format!("resource {} on pods", resource.name());
        text += &match (resource.target().average_utilization(), current.and_then(|it| it.average_utilization())) {
            (Some(target), Some(share)) => {
                entry(1, &(label + "  (as a percentage of request)"), &format!("{share}% ({amount}) / {target}%"))
            }
            (Some(target), None) => {
                entry(1, &(label + "  (as a percentage of request)"), &format!("<unknown> / {target}%"))
            }
            (None, _) => entry(1, &label, &format!("{amount} / {}", plain(resource.target().average_value().json()))),
        };
    }
    text
}

fn ports(object: &Value, cluster: &Cluster) -> String {
    let spec = Service::of(object).spec();
    let mut text = entry(0, "Selector", &pairs(spec.selector().json(), "=").replace('\n', ","));
    for port in spec.ports() {
        let name = Some(port.name()).filter(|name| !name.is_empty()).unwrap_or("<unset>");
        let (protocol, target) = (port.protocol(), port.target_port().json());
        text += &entry(0, "Port", &format!("{name}  {}/{protocol}", port.port().unwrap_or(0)));
        text += &entry(0, "TargetPort", &format!("{}/{protocol}", plain(target)));
        text.extend(port.node_port().map(|number| entry(0, "NodePort", &format!("{name}  {number}/{protocol}"))));
        text += &entry(0, "Endpoints", &derived::targets_of(&cluster.store, Service::of(object), port));
    }
    text
}

fn rules(object: &Value, _: &Cluster) -> String {
    let mut text = "Rules:\n".to_owned() + &heading(&["Host", "Path", "Backends"]);
    for rule in Ingress::of(object).spec().rules() {
        for path in rule.http().paths() {
            let service = path.backend().service();
            let port = service.port().number().map_or(service.port().name().to_owned(), |number| number.to_string());
            text += &format!(
                "  {}\t{}\t{}:{port}\n",
                Some(rule.host()).filter(|host| !host.is_empty()).unwrap_or("*"),
                path.path(),
                service.name()
            );
        }
    }
    text
}

fn config_data(object: &Value, _: &Cluster) -> String {
    let entries = ConfigMap::of(object).data().iter().map(|(key, value)| format!("{key}:\n----\n{value}\n\n"));
    format!("\nData\n====\n{}", entries.collect::<String>())
}

fn secret_data(object: &Value, _: &Cluster) -> String {
    let size = |value: &str| STANDARD.decode(value).map_or(0, |bytes| bytes.len());
    let entries = Secret::of(object).data().iter().map(|(key, value)| format!("{key}:\t{} bytes\n", size(value)));
    format!("\nData\n====\n{}\n", entries.collect::<String>())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_path_is_a_field_of_its_kind() {
        for (kind, lines) in LAYOUTS {
            let paths = lines.iter().flat_map(|line| match line {
                Text(_, pattern) => parts(pattern).map(|(_, path, _)| path).filter(|path| !path.is_empty()).collect(),
                IfSet(_, path) | Template(path) => vec![*path],
                _ => Vec::new(),
            });
            for path in paths {
                let (first, rest) = path.split_once('.').unwrap_or((path, ""));
                let top = sai_kinds::named(kind).unwrap().schema().root_child(first);
                let field = rest.split_terminator('.').fold(top, |schema, key| schema?.child(key));
                assert!(field.is_some(), "{kind} has no {path}");
            }
        }
    }
}
