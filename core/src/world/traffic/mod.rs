//! User requests. Each Rollout and Deployment gets `requestsPerSecond` of them from the moment that it first serves one.
//!
//! Requests are not steps. Between two changes they flow at constant rates, so each version keeps a list of such
//! stretches, and any count at any time is worked out when it is asked for.

mod routers;
mod split;

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use sai_kinds::views::{Pod, PodTemplate};
use sai_kinds::{ObjectRef, deployment, pod, rollout};
use sai_lang::json::Json;
use sai_lang::time::Time;
use serde_json::Value;

use super::World;
use super::version::{Answering, Naming, tag};
use super::workload::Workload;
use crate::store::{Log, Store};

pub use split::{Route, Share, Split, split};

/// The upper bounds of the latency histogram's buckets, in seconds: the defaults of the Prometheus clients.
pub(crate) const BUCKETS: [f64; 11] = [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0, 10.0];

pub(super) const ROLLOUT_HASH: &str = "rollouts_pod_template_hash";
pub(super) const DEPLOYMENT_HASH: &str = "pod_template_hash";

/// Positions in [`Amounts`].
pub(super) const SUCCEEDED: usize = 0;
pub(super) const FAILED: usize = 1;
pub(super) const SECONDS_SPENT: usize = 2;
pub(super) const FIRST_BUCKET: usize = 3;

type Amounts = [f64; FIRST_BUCKET + BUCKETS.len()];

#[derive(Clone, Copy, Debug)]
struct Stretch {
    from: Time,
    so_far: Amounts,
    per_second: Amounts,
}

/// Amounts that grow at rates which change now and then.
#[derive(Clone, Debug, Default)]
pub(super) struct History(Rc<Log<Stretch>>);

impl History {
    pub(super) fn amount(&self, which: usize, time: Time) -> f64 {
        let begun = self.0.partition_point(|stretch| stretch.from <= time);
        begun
            .checked_sub(1)
            .and_then(|last| self.0.get(last))
            .map_or(0.0, |last| last.so_far[which] + last.per_second[which] * (time - last.from) as f64)
    }

    /// Whole requests only. The margin keeps a rounding error from hiding the request that is due.
    pub(super) fn count(&self, which: usize, time: Time) -> u64 {
        (self.amount(which, time) + 1e-6) as u64
    }

    fn totals(&self, time: Time) -> Totals {
        let failed = self.count(FAILED, time);
        Totals { requests: self.count(SUCCEEDED, time) + failed, failed }
    }

    fn change_rates(&mut self, from: Time, per_second: Amounts) {
        if self.0.last().map_or(Amounts::default(), |last| last.per_second) != per_second {
            let so_far = std::array::from_fn(|which| self.amount(which, from));
            Rc::make_mut(&mut self.0).push(Stretch { from, so_far, per_second });
        }
    }
}

/// The requests that the pods of one template have answered.
#[derive(Clone, Debug)]
pub(super) struct Stream {
    /// The name of the label that holds `hash`, as Prometheus spells it.
    pub hash_label: &'static str,
    pub hash: String,
    pub version: String,
    pub history: History,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Totals {
    pub requests: u64,
    /// Those that got a 500, and those that reached no pod.
    pub failed: u64,
}

impl Totals {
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
    /// The uids of the workloads that have users.
    launched: Rc<BTreeSet<String>>,
    /// The world for which the rates were last worked out, unless the routes may have changed since.
    current_for: Option<World>,
}

impl Traffic {
    /// All requests up to a time that is not in the future.
    pub fn totals(&self, time: Time) -> Totals {
        self.streams.iter().fold(self.unserved.totals(time), |sum, stream| sum.plus(stream.history.totals(time)))
    }

    /// The requests that pods answered, by their image's tag, oldest first.
    pub fn totals_by_version(&self, time: Time) -> Vec<(String, Totals)> {
        let mut versions: Vec<(String, Totals)> = Vec::new();
        for stream in self.streams.iter() {
            match versions.iter_mut().find(|(version, _)| *version == stream.version) {
                Some((_, sum)) => *sum = sum.plus(stream.history.totals(time)),
                None => versions.push((stream.version.clone(), stream.history.totals(time))),
            }
        }
        versions
    }

    /// Takes note of a write. Those of an endless analysis are passed over, so that they cost nothing per pod.
    pub(crate) fn note(&mut self, written: &Value) {
        let is_on_the_way = match written.kind() {
            "Pod" => !pod::is_batch(written),
            "Service" | "Ingress" | "VirtualService" | "DestinationRule" | "HTTPRoute" | "Rollout" | "Deployment" => {
                true
            }
            _ => false,
        };
        self.current_for.take_if(|_| is_on_the_way);
    }

    /// Fixes the rates from `now` on. Called as the clock leaves a second, when all its work is done.
    pub(crate) fn flow_from(&mut self, now: Time, store: &Store, world: &World) {
        if self.current_for.as_ref() == Some(world) {
            return;
        }
        self.current_for = Some(world.clone());
        let total = world.requests_per_second();
        let mut rates = vec![Amounts::default(); self.streams.len()];
        let mut unserved = Amounts::default();
        let mut entrances = BTreeSet::new();
        for workload in if total > 0.0 { Workload::all(store) } else { Vec::new() } {
            let split = split(store, workload);
            // Deployments behind one Service are one application to its users, who are counted once.
            let is_shared = split.entrance.is_some_and(|service| !entrances.insert(service.uid()));
            if is_shared && workload.as_rollout().is_none() || !self.launch(workload, &split) {
                continue;
            }
            unserved[FAILED] += total * split.unserved;
            for share in &split.shares {
                let place = self.place_of(share, tag(named_image(store, world, share.pod)));
                rates.resize(self.streams.len(), Amounts::default());
                add_requests(&mut rates[place], total * share.fraction, world.answering(share.pod.spec()));
            }
        }
        self.unserved.change_rates(now, unserved);
        for (stream, per_second) in Rc::make_mut(&mut self.streams).iter_mut().zip(rates) {
            stream.history.change_rates(now, per_second);
        }
    }

    /// Says whether the workload has users. It gets them when it can first answer, and keeps them.
    fn launch(&mut self, workload: Workload, split: &Split) -> bool {
        let uid = workload.object().uid();
        self.launched.contains(uid)
            || !split.shares.is_empty() && Rc::make_mut(&mut self.launched).insert(uid.to_owned())
    }

    /// A version's name can change when a later one shows which container matters. Pods with no hash have only their name.
    fn place_of(&mut self, share: &Share, version: &str) -> usize {
        let key: Vec<String> = match share.hash() {
            "" => vec![version.to_owned()],
            hash => [hash].into_iter().chain(pod::images(share.pod.json())).map(str::to_owned).collect(),
        };
        let place = self.places.get(&key).copied().unwrap_or(self.streams.len());
        let streams = Rc::make_mut(&mut self.streams);
        if place == streams.len() {
            let is_deployments =
                share.pod.label(rollout::HASH_LABEL).is_none() && share.pod.label(deployment::HASH_LABEL).is_some();
            let hash_label = if is_deployments { DEPLOYMENT_HASH } else { ROLLOUT_HASH };
            streams.push(Stream {
                hash_label,
                hash: share.hash().to_owned(),
                version: String::new(),
                history: History::default(),
            });
            Rc::make_mut(&mut self.places).insert(key, place);
        }
        version.clone_into(&mut streams[place].version);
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

/// Every request to a version takes exactly its latency.
fn add_requests(rates: &mut Amounts, per_second: f64, answering: Answering) {
    let seconds = answering.latency_ms / 1000.0;
    rates[SUCCEEDED] += per_second * (1.0 - answering.error_rate);
    rates[FAILED] += per_second * answering.error_rate;
    rates[SECONDS_SPENT] += per_second * seconds;
    for (rate, _) in rates[FIRST_BUCKET..].iter_mut().zip(BUCKETS).filter(|(_, bound)| seconds <= *bound) {
        *rate += per_second;
    }
}
