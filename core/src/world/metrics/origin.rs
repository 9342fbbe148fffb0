//! What series take their labels from: the lanes that requests have taken, and those that they are about to take.

use std::collections::{BTreeMap, BTreeSet};

use sai_kinds::ObjectRef;
use sai_kinds::views::{Pod, ReplicaSet, Rollout};

use super::Survey;
use super::exporters::Vantage;
use crate::world::traffic::{Lane, Stay, nginx_front, selecting, split};
use crate::world::version::tag;
use crate::world::workload::{Workload, top_owner};

pub(super) struct Origin<'a> {
    /// For its labels and containers. Absent where requests reach no pod.
    pub pod: &'a Pod,
    /// The name and the address of one pod, where pods are told apart.
    pub name: &'a str,
    pub address: &'a str,
    pub namespace: &'a str,
    pub workload: &'a str,
    pub version: &'a str,
    pub through: &'a str,
    pub services: &'a [String],
}

/// A lane's requests, or one pod's part of them.
#[derive(Clone, Copy)]
pub(super) struct Strand<'a> {
    pub lane: &'a Lane,
    pub stay: Option<&'a Stay>,
}

impl<'a> Survey<'a> {
    /// Oldest first.
    pub(super) fn strands(&self, by_pod: bool) -> Vec<Strand<'a>> {
        let traffic = self.traffic;
        if !by_pod {
            return traffic.lanes.iter().map(|lane| Strand { lane, stay: None }).collect();
        }
        let mut lanes: BTreeMap<usize, Vec<&Lane>> = BTreeMap::new();
        for lane in traffic.lanes.iter() {
            lane.course.end.into_iter().for_each(|(_, group)| lanes.entry(group).or_default().push(lane));
        }
        let mut strands = Vec::new();
        for stay in traffic.roster.stays.iter() {
            strands.extend(lanes.get(&stay.group).into_iter().flatten().map(|&lane| Strand { lane, stay: Some(stay) }));
        }
        strands
    }

    pub(super) fn origin(&self, Strand { lane, stay }: Strand<'a>) -> Origin<'a> {
        let (traffic, course) = (self.traffic, &*lane.course);
        let end = course.end.map(|(stream, group)| (&traffic.streams[stream], &traffic.roster.groups[group]));
        Origin {
            pod: end.map_or(Pod::absent(), |(_, group)| Pod::of(&group.sample)),
            name: stay.map_or("", |stay| &stay.pod),
            address: stay.map_or("", |stay| &stay.address),
            namespace: &course.namespace,
            workload: end.map_or("", |(_, group)| &group.workload),
            version: end.map_or("", |(stream, _)| &stream.version),
            through: &course.through,
            services: &course.services,
        }
    }

    /// Whether the Services that selected a lane's pods have since turned to others.
    pub(super) fn is_reselected(&self, lane: &'a Lane) -> bool {
        let origin = self.origin(Strand { lane, stay: None });
        lane.history.still_since().is_some()
            && selecting(self.scene.store, origin.namespace, origin.pod.labels(), false) != origin.services
    }

    /// Whether requests from there pass this vantage.
    pub(super) fn sees(&self, vantage: Vantage, origin: &Origin) -> bool {
        match vantage {
            Vantage::Pod | Vantage::Sidecar => origin.pod.exists(),
            Vantage::Gateway => origin.pod.exists() || !origin.through.is_empty(),
            Vantage::Nginx => nginx_front(self.scene.store, origin.namespace, origin.through).is_some(),
        }
    }

    /// Whether `test` holds for a version that users would reach once it is ready and has its weight. The version
    /// that a blue-green Rollout only previews is not among them.
    pub(super) fn any_prospect(&self, test: &mut dyn FnMut(&Origin) -> bool) -> bool {
        let (store, world) = (self.scene.store, self.scene.world);
        store.of_kind(ReplicaSet::KIND).map(|set| ReplicaSet::of(set)).any(|set| {
            let (pod, namespace) = (Pod::of(set.spec().template().json()), set.namespace());
            let owner = ObjectRef::controller_of(set.json()).and_then(|owner| store.get(&owner));
            let workload = owner.and_then(|owner| Workload::of(owner));
            let strategy = workload.and_then(Workload::as_rollout).unwrap_or(Rollout::absent()).spec().strategy();
            let services = selecting(store, namespace, pod.labels(), !strategy.has_blue_green());
            if strategy.has_blue_green() && !services.iter().any(|name| name == strategy.blue_green().active_service())
            {
                return false;
            }
            let mut ways: BTreeSet<&str> = match workload {
                Some(workload) => split(store, workload).flows.iter().map(|flow| flow.service.name()).collect(),
                None => services.iter().map(String::as_str).chain([""]).collect(),
            };
            let routed = [strategy.canary().stable_service(), strategy.canary().canary_service()];
            ways.extend(routed.into_iter().filter(|_| strategy.canary().traffic_routing().has_router()));
            let image = workload.map(|workload| workload.naming(store, world)).unwrap_or_default().image(pod.spec());
            let (name, workload) = (format!("{}-xxxxx", set.name()), top_owner(store, set.json()).name());
            let (name, version, services) = (name.as_str(), tag(image), services.as_slice());
            let origin = |through| Origin { pod, name, address: "", namespace, workload, version, through, services };
            ways.into_iter().any(|through| test(&origin(through)))
        })
    }
}
