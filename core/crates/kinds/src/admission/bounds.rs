//! The simulator's own bounds on an object.

use super::{Fault, Faults, Field, Stage};
use crate::{korean, limits};

const COUNTS: [&str; 6] =
    ["replicas", "previewReplicaCount", "minPodsPerReplicaSet", "parallelism", "completions", "minReplicas"];

/// Every number of pods in a `spec`.
pub(crate) fn check_pod_counts(spec: Field, faults: &mut Faults) {
    for item in spec.items() {
        check_pod_counts(item, faults);
    }
    for (key, inner) in spec.entries().filter(|(key, _)| *key != "template") {
        if COUNTS.contains(&key) && inner.int().is_some_and(|count| count > limits::MAX_PODS_PER_SET as i64) {
            let path = inner.path();
            let message = format!("{path}: the simulator runs at most {} replicas", limits::MAX_PODS_PER_SET);
            faults.push(Fault::new(Stage::Limit, &path, message, korean::too_many_replicas()));
        }
        check_pod_counts(inner, faults);
    }
}
