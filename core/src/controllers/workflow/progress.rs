//! The `progress` and `resourcesDuration` figures, which each node sums over all that hangs from it.
//!
//! Upstream: `UpdateProgress` in `workflow/progress/updater.go`; `UpdateResourceDurations` in
//! `util/resource/updater.go`.

use std::collections::BTreeMap;

use sai_kinds::quantity;
use sai_lang::json::{Json, object, plain};
use serde_json::{Map, Value};

use super::nodes::{ids, is_fulfilled};

/// Each resource with the amount that counts as one, and the amount assumed for a container that asks for none.
const RESOURCES: [(&str, f64, f64); 2] = [("cpu", 1.0, 0.1), ("memory", 104_857_600.0, 104_857_600.0)];

/// What a finished pod used: each container's request, times its seconds.
pub(super) fn resources_duration(pod: &Value) -> Value {
    object(RESOURCES.map(|(name, unit, assumed)| {
        let containers = pod.items("spec.containers").iter().zip(pod.items("status.containerStatuses"));
        let used = containers.map(|(container, status)| {
            let (asked, end) = (container.at("resources"), status.at("state.terminated"));
            let amount = ["requests", "limits"]
                .iter()
                .find_map(|side| quantity::parse(&plain(&asked[side][name])))
                .unwrap_or(assumed);
            let seconds = end.time("finishedAt").zip(end.time("startedAt")).map_or(0, |(end, start)| end - start);
            (amount * seconds as f64 / unit + 1e-9) as i64
        });
        (name, used.fold(0, i64::saturating_add).into())
    }))
}

#[derive(Clone, Copy, Default)]
struct Sum {
    done: usize,
    total: usize,
    used: Option<[i64; 2]>,
}

impl Sum {
    fn of(node: &Value) -> Sum {
        let counts = matches!(node.text("type"), "Pod" | "Suspend");
        let used = node.get("resourcesDuration").filter(|_| counts);
        Sum {
            done: usize::from(counts && node.text("phase") == "Succeeded"),
            total: usize::from(counts),
            used: used.map(|used| RESOURCES.map(|(name, ..)| used.int(name).unwrap_or(0))),
        }
    }

    fn plus(self, other: Sum) -> Sum {
        let both = self.used.zip(other.used).map(|([a, b], [c, d])| [a.saturating_add(c), b.saturating_add(d)]);
        Sum { done: self.done + other.done, total: self.total + other.total, used: both.or(self.used).or(other.used) }
    }

    fn write(self, holder: &mut Value, with_resources: bool) {
        holder.set("progress", format!("{}/{}", self.done, self.total));
        if let Some([cpu, memory]) = self.used.filter(|_| with_resources) {
            holder.set("resourcesDuration", object([("cpu", cpu.into()), ("memory", memory.into())]));
        }
    }
}

pub(super) fn update(status: &mut Value, nodes: &mut Map<String, Value>) {
    let positions: BTreeMap<&str, usize> = nodes.keys().map(String::as_str).zip(0..).collect();
    let children = |node| ids(node, "children").filter_map(|id| positions.get(id).copied()).collect();
    let graph: Vec<(Sum, Vec<usize>)> = nodes.values().map(|node| (Sum::of(node), children(node))).collect();
    graph.iter().fold(Sum::default(), |sum, (own, _)| sum.plus(*own)).write(status, true);
    let mut visited_for = vec![usize::MAX; graph.len()];
    for (start, node) in nodes.values_mut().enumerate() {
        let (mut sum, mut pending) = (Sum::default(), vec![start]);
        while let Some(position) = pending.pop() {
            let Some(((own, children), visitor)) = graph.get(position).zip(visited_for.get_mut(position)) else {
                continue;
            };
            if std::mem::replace(visitor, start) != start {
                sum = sum.plus(*own);
                // A pod reports itself alone.
                if position != start || own.total == 0 {
                    pending.extend(children);
                }
            }
        }
        if sum.total > 0 {
            let is_done = is_fulfilled(node.text("phase"));
            sum.write(node, is_done);
        }
    }
}
