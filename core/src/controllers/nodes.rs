//! The cluster's nodes, which are no objects: three on Linux, each with room for every pod.
//!
//! Upstream: the `NodeAffinity`, `InterPodAffinity` and `NodePorts` plugins in `pkg/scheduler/framework/plugins`.

use sai_kinds::views::{LabelSelector, Pod, PodSpec, StringMap};
use sai_kinds::{columns, pod};
use serde_json::json;

use crate::cluster::Context;
use crate::step::Choice;

pub(crate) const NODES: [&str; 3] = ["node-1", "node-2", "node-3"];
const HOSTNAME: &str = "kubernetes.io/hostname";
const SYSTEMS: [&str; 2] = ["kubernetes.io/os", "beta.kubernetes.io/os"];

const EXISTS: Choice = Choice { word: "exists", label: "그런 노드가 있음" };
const ABSENT: Choice = Choice { word: "absent", label: "그런 노드가 없음" };

/// The nodes on which a pod may run. `None` while the learner is asked about a label that only their cluster knows.
pub(super) fn fitting(ctx: &mut Context, spec: &PodSpec) -> Option<Vec<&'static str>> {
    let mut nodes = NODES.to_vec();
    for (key, value) in spec.node_selector().iter() {
        let holds = match key {
            HOSTNAME if NODES.contains(&value) => {
                nodes.retain(|node| *node == value);
                true
            }
            _ if SYSTEMS.contains(&key) => value == "linux",
            _ => some_node_has(ctx, &format!("{key}={value}"))?,
        };
        nodes.retain(|_| holds);
    }
    let terms =
        spec.affinity().node_affinity().required_during_scheduling_ignored_during_execution().node_selector_terms();
    let mut admitted = if terms.is_empty() { NODES.to_vec() } else { Vec::new() };
    for term in terms {
        let mut fit = Vec::from_iter(NODES.into_iter().filter(|node| !admitted.contains(node)));
        for rule in term.match_expressions() {
            let selector = LabelSelector::from(json!({"matchExpressions": [rule.json()]}));
            let accepts = |value: &str| selector.selects(&StringMap::from([(rule.key(), value)]));
            let holds = match rule.operator() {
                _ if fit.is_empty() => false,
                _ if SYSTEMS.contains(&rule.key()) => accepts("linux"),
                _ if rule.key() == HOSTNAME && rule.values().iter().all(|name| NODES.contains(&name)) => {
                    fit.retain(|node| accepts(node));
                    true
                }
                "NotIn" | "DoesNotExist" => true,
                "In" => some_node_has(ctx, &format!("{}={}", rule.key(), rule.values().join("|")))?,
                _ => some_node_has(ctx, rule.key())?,
            };
            fit.retain(|_| holds);
        }
        admitted.extend(fit);
    }
    nodes.retain(|node| admitted.contains(node));
    if NODES.contains(&spec.node_name()) {
        nodes.retain(|node| *node == spec.node_name());
    }
    Some(nodes)
}

/// The pods of its namespace that a selector matches, itself among them. Terminating ones do not count.
fn neighbours(ctx: &Context, pod: &Pod, selector: &LabelSelector) -> usize {
    let cohorts = selector.present().map(|selector| ctx.store().cohorts_selected(pod.namespace(), selector.json()));
    cohorts.iter().flatten().map(|cohort| cohort.active().len()).sum()
}

/// The selector of pods that this one must run beside, if there are none. The first of its own kind needs no other.
pub(super) fn missing_neighbour(ctx: &mut Context, pod: &Pod) -> Option<String> {
    for term in pod.spec().affinity().pod_affinity().required_during_scheduling_ignored_during_execution() {
        let selector = LabelSelector::of(term.label_selector().json());
        if term.has_namespace_selector() || term.namespaces().iter().any(|name| name != pod.namespace()) {
            ctx.assume_it_serves(
                "podAffinity 필드가 다른 네임스페이스에서 찾는 파드가 있다고 가정했습니다.".to_owned(),
            );
        } else if neighbours(ctx, pod, selector) == 0 {
            ctx.await_any(Pod::KIND);
            return Some(columns::selector(selector));
        }
    }
    None
}

/// Marks what a pod needs of its node and only the learner's own cluster could refuse.
pub(super) fn assume_fit(ctx: &mut Context, pod: &Pod) {
    let spec = pod.spec();
    let apart = spec.affinity().pod_anti_affinity().required_during_scheduling_ignored_during_execution();
    let mut rivals: Vec<_> = apart.iter().map(|term| LabelSelector::of(term.label_selector().json()).clone()).collect();
    let mut ports = pod::lasting_containers(spec).flat_map(|container| container.ports());
    if ports.any(|port| port.host_port() > Some(0)) && pod.controller().is_some() && !spec.has_node_name() {
        rivals.push(LabelSelector::from(json!({"matchLabels": pod.labels().json()})));
    }
    if rivals.iter().any(|rival| neighbours(ctx, pod, rival) >= NODES.len() + usize::from(rival.selects(pod.labels())))
    {
        ctx.assume_it_serves(
            "한 노드에 함께 둘 수 없는 파드를 모두 따로 놓을 만큼 노드가 많다고 가정했습니다.".to_owned(),
        );
    }
    let spread = spec.topology_spread_constraints().iter().filter(|rule| rule.when_unsatisfiable() == "DoNotSchedule");
    for key in spread.map(|rule| rule.topology_key()).filter(|key| *key != HOSTNAME) {
        ctx.assume_it_serves(format!("노드에 `{key}` 라벨이 있어 파드를 고르게 나눌 수 있다고 가정했습니다."));
    }
    for container in spec.containers().iter().chain(spec.init_containers()) {
        if container.image_pull_policy() == "Never" {
            ctx.assume_it_serves(format!("`{}` 이미지가 노드에 이미 있다고 가정했습니다.", container.image()));
        }
    }
    for source in spec.volumes().iter().map(|volume| volume.host_path()) {
        if !source.type_().is_empty() && !source.type_().ends_with("OrCreate") {
            ctx.assume_it_serves(format!("노드에 `{}` 경로가 있다고 가정했습니다.", source.path()));
        }
    }
}

fn some_node_has(ctx: &mut Context, label: &str) -> Option<bool> {
    let subject = format!("node label {label}");
    if ctx.world().assumes_missing() && ctx.world().outcome(&subject).is_none() {
        ctx.assume_it_serves(format!("`{label}` 라벨이 붙은 노드가 있다고 가정했습니다."));
        return Some(true);
    }
    let question = format!(
        "이 파드는 `{label}` 라벨이 붙은 노드에만 뜰 수 있는데, 시뮬레이터는 노드의 라벨을 모릅니다. 실제 클러스터에 그런 노드가 있습니까?"
    );
    ctx.outcome(&subject, question, &[EXISTS, ABSENT]).map(|choice| choice == EXISTS)
}
