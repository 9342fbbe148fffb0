//! User requests. Each Rollout and Deployment gets `requestsPerSecond` of them from the moment that it first serves one.
//!
//! Requests are not steps. Between two changes they flow at constant rates, so each version keeps a list of such
//! stretches, and any count at any time is worked out when it is asked for.

mod history;
mod roster;
mod routers;
mod split;

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use sai_kinds::views::{Pod, PodTemplate};
use sai_kinds::{ObjectRef, pod};
use sai_lang::json::Json;
use sai_lang::time::Time;
use serde_json::Value;

use super::version::{Naming, tag};
use super::workload::{Workload, hash_of};
use super::{Scene, World};
use crate::store::Store;

use history::Amounts;
pub(super) use history::{History, whole};
use roster::Roster;
pub(super) use roster::Stay;
pub(super) use routers::{Front, nginx_front};
use split::Flow;
pub(super) use split::selecting;
pub use split::{Route, Share, Split, split};

/// The requests that the pods of one template have answered.
#[derive(Clone, Debug)]
pub(super) struct Stream {
    pub version: Rc<str>,
    /// Those that succeeded, and those that failed.
    history: History,
}

/// The way that some requests take, which decides the labels that they are counted under.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Course {
    /// The places of the stream and of the group of pods that answer. None if no pod does.
    pub end: Option<(usize, usize)>,
    pub namespace: String,
    /// The Service that they are sent to, if any.
    pub through: String,
    /// Every Service that selects those pods.
    pub services: Vec<String>,
}

#[derive(Clone, Debug)]
pub(super) struct Lane {
    pub course: Rc<Course>,
    /// All its requests, and those of a pod that had been in its group all along.
    pub history: History,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Totals {
    pub requests: u64,
    /// Those that got a 500, and those that reached no pod.
    pub failed: u64,
}

impl Totals {
    fn of(history: &History, time: Time) -> Totals {
        let [succeeded, failed] = history.amounts(time).map(whole);
        Totals { requests: succeeded + failed, failed }
    }

    fn plus(self, other: Totals) -> Totals {
        Totals { requests: self.requests + other.requests, failed: self.failed + other.failed }
    }
}

/// Every request of the run so far. Cloning is cheap.
#[derive(Clone, Debug, Default)]
pub struct Traffic {
    /// In the order in which they first served.
    pub(super) streams: Rc<Vec<Stream>>,
    /// Where each is in `streams`, by its hash and its images.
    places: Rc<BTreeMap<Vec<String>, usize>>,
    unserved: History,
    /// Oldest first.
    pub(super) lanes: Rc<Vec<Lane>>,
    lane_places: Rc<BTreeMap<Rc<Course>, usize>>,
    /// The streams and the lanes that have requests now.
    flowing: Rc<Rates>,
    pub(super) roster: Roster,
    /// The uids of the workloads that have users.
    launched: Rc<BTreeSet<String>>,
    /// The world for which the rates were last worked out, unless the routes may have changed since.
    current_for: Option<World>,
}

/// Requests per second, by the places of streams and lanes.
#[derive(Debug, Default)]
struct Rates {
    streams: BTreeMap<usize, Amounts>,
    lanes: BTreeMap<usize, Amounts>,
}

fn add(rates: &mut BTreeMap<usize, Amounts>, place: usize, [first, second]: Amounts) {
    let sum = rates.entry(place).or_default();
    *sum = [sum[0] + first, sum[1] + second];
}

/// The new rates, and zero for what had some before and has none now.
fn changes<'a>(
    before: &'a BTreeMap<usize, Amounts>,
    now: &'a BTreeMap<usize, Amounts>,
) -> impl Iterator<Item = (usize, Amounts)> + 'a {
    let ended = before.keys().filter(|place| !now.contains_key(place)).map(|place| (*place, Amounts::default()));
    let changed = now.iter().filter(|(place, rates)| before.get(place) != Some(rates));
    ended.chain(changed.map(|(place, rates)| (*place, *rates)))
}

impl Traffic {
    /// All requests up to a time that is not in the future.
    pub fn totals(&self, time: Time) -> Totals {
        let served = self.streams.iter().map(|stream| Totals::of(&stream.history, time));
        served.fold(Totals::of(&self.unserved, time), Totals::plus)
    }

    /// The requests that pods answered, by their image's tag, oldest first.
    pub fn totals_by_version(&self, time: Time) -> Vec<(String, Totals)> {
        let mut versions: Vec<(String, Totals)> = Vec::new();
        for stream in self.streams.iter() {
            let totals = Totals::of(&stream.history, time);
            match versions.iter_mut().find(|(version, _)| **version == *stream.version) {
                Some((_, sum)) => *sum = sum.plus(totals),
                None => versions.push((stream.version.to_string(), totals)),
            }
        }
        versions
    }

    /// Takes note of a write. Those of an endless analysis are passed over, so that they cost nothing per pod.
    pub(crate) fn note(&mut self, written: &Value) {
        let is_on_the_way = match written.kind() {
            "Pod" if !pod::is_batch(written) => {
                self.roster.note(written);
                true
            }
            "Service" | "Ingress" | "VirtualService" | "DestinationRule" | "HTTPRoute" | "Rollout" | "Deployment" => {
                true
            }
            _ => false,
        };
        self.current_for.take_if(|_| is_on_the_way);
    }

    /// Fixes the rates from the scene's time until a later one. Called as the clock leaves a second, when all its work
    /// is done. Nothing changes meanwhile but the ages of the pods.
    pub(crate) fn flow(&mut self, scene: Scene, until: Time) {
        if self.current_for.replace(scene.world.clone()).as_ref() != Some(scene.world) {
            self.flow_from(scene);
        }
        while let Some(now) = self.roster.next_turn().filter(|turn| *turn < until) {
            self.flow_from(Scene { now, ..scene });
        }
    }

    fn flow_from(&mut self, scene: Scene) {
        self.roster.update(scene);
        let total = scene.world.requests_per_second();
        let (mut rates, mut unserved) = (Rates::default(), 0.0);
        let mut entrances = BTreeSet::new();
        for workload in if total > 0.0 { Workload::all(scene.store) } else { Vec::new() } {
            let split = split(scene.store, workload);
            // Deployments behind one Service are one application to its users, who are counted once.
            let is_shared = split.entrance.is_some_and(|service| !entrances.insert(service.uid()));
            if is_shared && workload.as_rollout().is_none() || !self.launch(workload, &split) {
                continue;
            }
            unserved += total * split.unserved;
            split.flows.iter().for_each(|flow| self.send(scene, flow, total * flow.fraction, &mut rates));
        }
        self.unserved.change_rates(scene.now, [0.0, unserved]);
        for (place, per_second) in changes(&self.flowing.streams, &rates.streams) {
            Rc::make_mut(&mut self.streams)[place].history.change_rates(scene.now, per_second);
        }
        for (place, per_second) in changes(&self.flowing.lanes, &rates.lanes) {
            Rc::make_mut(&mut self.lanes)[place].history.change_rates(scene.now, per_second);
        }
        self.flowing = Rc::new(rates);
    }

    /// `each` is what one pod of the flow gets in a second, or else what gets to none.
    fn send(&mut self, scene: Scene, flow: &Flow, each: f64, rates: &mut Rates) {
        let course = |end, namespace: &str, services| Course {
            end,
            namespace: namespace.to_owned(),
            through: flow.service.name().to_owned(),
            services,
        };
        let Some(pod) = flow.pod else {
            let lane = self.lane_for(course(None, flow.service.namespace(), Vec::new()));
            return add(&mut rates.lanes, lane, [each, 0.0]);
        };
        let stream = self.stream_for(pod, tag(named_image(scene.store, scene.world, pod)));
        let services = selecting(scene.store, pod.namespace(), pod.labels(), false);
        for place in self.roster.groups_like(pod) {
            let group = &self.roster.groups[place];
            let (all, error_rate) = (each * group.pods as f64, group.answering.error_rate);
            add(&mut rates.streams, stream, [all * (1.0 - error_rate), all * error_rate]);
            let lane = self.lane_for(course(Some((stream, place)), pod.namespace(), services.clone()));
            add(&mut rates.lanes, lane, [all, each]);
        }
    }

    fn lane_for(&mut self, course: Course) -> usize {
        self.lane_places.get(&course).copied().unwrap_or_else(|| {
            let (course, place) = (Rc::new(course), self.lanes.len());
            Rc::make_mut(&mut self.lane_places).insert(course.clone(), place);
            Rc::make_mut(&mut self.lanes).push(Lane { course, history: History::default() });
            place
        })
    }

    /// Says whether the workload has users. It gets them when it can first answer, and keeps them.
    fn launch(&mut self, workload: Workload, split: &Split) -> bool {
        let uid = workload.object().uid();
        self.launched.contains(uid)
            || !split.shares.is_empty() && Rc::make_mut(&mut self.launched).insert(uid.to_owned())
    }

    /// A version's name can change when a later one shows which container matters. Pods with no hash have only their name.
    fn stream_for(&mut self, pod: &Pod, version: &str) -> usize {
        let key: Vec<String> = match hash_of(pod) {
            "" => vec![version.to_owned()],
            hash => [hash].into_iter().chain(pod::images(pod.json())).map(str::to_owned).collect(),
        };
        let place = self.places.get(&key).copied().unwrap_or(self.streams.len());
        if place == self.streams.len() {
            Rc::make_mut(&mut self.streams).push(Stream { version: version.into(), history: History::default() });
            Rc::make_mut(&mut self.places).insert(key, place);
        } else if *self.streams[place].version != *version {
            Rc::make_mut(&mut self.streams)[place].version = version.into();
        }
        place
    }
}

/// The image by which a pod's version is called.
pub fn named_image<'a>(store: &Store, world: &World, pod: &'a Pod) -> &'a str {
    if pod::images(pod.json()).nth(1).is_none() {
        return pod::image(pod.json());
    }
    let owner_of = |object: &Value| store.get(&ObjectRef::controller_of(object)?);
    let workload = owner_of(pod.json()).and_then(|set| owner_of(set)).and_then(|owner| Workload::of(owner));
    let alone = || Naming::of(pod.name(), &[PodTemplate::of(pod.json())], world);
    workload.map_or_else(alone, |workload| workload.naming(store, world)).image(pod.spec())
}
