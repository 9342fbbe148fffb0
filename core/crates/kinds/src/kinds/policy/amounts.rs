//! Sums of resources.
//!
//! Upstream: `PodRequests` and `PodLimits` in `k8s.io/component-helpers/resource`.

use std::collections::BTreeMap;

use crate::quantity::Amount;
use crate::views::{Container, Map, Pod, Quantity};

pub type Amounts = BTreeMap<String, Amount>;

pub(super) fn read(map: &Map<Quantity>) -> Amounts {
    map.iter().filter_map(|(name, amount)| Some((name.to_owned(), Amount::of(amount.json()).ok()?))).collect()
}

pub(super) fn add(sum: &mut Amounts, more: Amounts) {
    for (name, amount) in more {
        sum.entry(name).and_modify(|total| *total = total.plus(amount)).or_insert(amount);
    }
}

pub(super) fn requests(container: &Container) -> Amounts {
    read(container.resources().requests())
}

pub(super) fn limits(container: &Container) -> Amounts {
    read(container.resources().limits())
}

pub(super) fn all_containers(pod: &Pod) -> impl Iterator<Item = &Container> {
    pod.spec().containers().iter().chain(pod.spec().init_containers())
}

/// What runs together is added up. An init container runs alone, so it counts only where it needs more than that.
pub(super) fn of_pod(pod: &Pod, side: fn(&Container) -> Amounts) -> Amounts {
    let is_sidecar = |container: &&Container| container.json()["restartPolicy"] == "Always";
    let (sidecars, alone): (Vec<_>, Vec<_>) = pod.spec().init_containers().iter().partition(is_sidecar);
    let mut sum = Amounts::new();
    for container in pod.spec().containers().iter().chain(sidecars) {
        add(&mut sum, side(container));
    }
    for (name, amount) in alone.into_iter().flat_map(side) {
        if sum.get(&name).is_none_or(|total| total.nanos < amount.nanos) {
            sum.insert(name, amount);
        }
    }
    sum
}
