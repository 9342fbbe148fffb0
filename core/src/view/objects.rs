//! Ways of looking through the store that several pictures share.

use std::cmp::Reverse;

use sai_kinds::is_controlled_by;
use sai_lang::json::Json;
use serde_json::Value;

use crate::cluster::Cluster;

pub(super) fn all<'a>(cluster: &'a Cluster, kind: &str) -> impl Iterator<Item = &'a Value> + use<'a> {
    cluster.store.of_kind(kind).map(|object| &**object)
}

pub(super) fn newest_first<'a>(cluster: &'a Cluster, kind: &str) -> Vec<&'a Value> {
    let mut objects: Vec<_> = all(cluster, kind).collect();
    objects.sort_by_key(|object| Reverse(cluster.store.creation_order(object)));
    objects
}

/// The object of that kind and name in the namespace of `neighbour`, or in none.
pub(super) fn beside<'a>(cluster: &'a Cluster, neighbour: &Value, kind: &str, name: &str) -> Option<&'a Value> {
    [neighbour.namespace(), ""]
        .iter()
        .find_map(|namespace| cluster.store.find(kind, namespace, name))
        .map(|object| &**object)
}

pub(super) fn owned<'a>(
    cluster: &'a Cluster,
    owner: &'a Value,
    kind: &str,
) -> impl Iterator<Item = &'a Value> + use<'a> {
    let kind = kind.to_owned();
    let dependents = cluster.store.dependents(owner).map(|object| &**object);
    dependents.filter(move |object| object.kind() == kind && is_controlled_by(object, owner))
}

/// Whether the Rollout controller has turned the declaration down.
pub(super) fn is_refused(rollout: &Value) -> bool {
    sai_kinds::views::Rollout::of(rollout).status().is_invalid()
}
