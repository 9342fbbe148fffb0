//! The cluster's nodes, which are no objects: three on Linux, each with room for every pod.
//!
//! Upstream: the `NodeAffinity` plugin in `pkg/scheduler/framework/plugins/nodeaffinity`.

use sai_kinds::views::{LabelSelector, PodSpec, StringMap};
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
    let mut fits_a_term = terms.is_empty();
    for term in terms {
        let mut fits = true;
        for rule in term.match_expressions() {
            let is_about_system = SYSTEMS.contains(&rule.key());
            fits = fits
                && match rule.operator() {
                    _ if is_about_system => {
                        let selector = LabelSelector::from(json!({"matchExpressions": [rule.json()]}));
                        selector.selects(&StringMap::from([(rule.key(), "linux")]))
                    }
                    "NotIn" | "DoesNotExist" => true,
                    "In" => some_node_has(ctx, &format!("{}={}", rule.key(), rule.values().join("|")))?,
                    _ => some_node_has(ctx, rule.key())?,
                };
        }
        if fits {
            fits_a_term = true;
            break;
        }
    }
    nodes.retain(|_| fits_a_term);
    Some(nodes)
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
