//! User requests. Each Rollout gets `requestsPerSecond` of them from the moment that it first serves one.
//!
//! Requests are not steps. Between two changes they flow at constant rates, so each version keeps a list of such
//! stretches, and any count at any time is worked out when it is asked for.

mod routers;
mod split;

use std::collections::BTreeSet;
use std::rc::Rc;

use sai_kinds::pod;
use sai_lang::json::Json;
use sai_lang::time::Time;
use serde_json::Value;

use super::World;
use crate::store::Store;

pub use split::{Route, Share, Split, split};

/// The upper bounds of the latency histogram's buckets, in seconds: the defaults of the Prometheus clients.
pub(crate) const BUCKETS: [f64; 11] = [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0, 10.0];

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
pub(super) struct History(Rc<Vec<Stretch>>);

impl History {
    pub(super) fn amount(&self, which: usize, time: Time) -> f64 {
        let begun = &self.0[..self.0.partition_point(|stretch| stretch.from <= time)];
        begun.last().map_or(0.0, |last| last.so_far[which] + last.per_second[which] * (time - last.from) as f64)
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
    unserved: History,
    /// The uids of the Rollouts that have users.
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
        let streams = Rc::make_mut(&mut self.streams);
        let mut rates = vec![Amounts::default(); streams.len()];
        let mut unserved = Amounts::default();
        for rollout in store.of_kind("Rollout").filter(|_| total > 0.0) {
            let split = split(store, rollout);
            if !self.launched.contains(rollout.uid()) {
                if split.shares.is_empty() {
                    continue;
                }
                Rc::make_mut(&mut self.launched).insert(rollout.uid().to_owned());
            }
            unserved[FAILED] += total * split.unserved;
            for share in &split.shares {
                let known =
                    streams.iter().position(|known| known.hash == share.hash && known.version == share.version());
                let position = known.unwrap_or(streams.len());
                if known.is_none() {
                    let (hash, version) = (share.hash.clone(), share.version().to_owned());
                    streams.push(Stream { hash, version, history: History::default() });
                    rates.push(Amounts::default());
                }
                add_requests(&mut rates[position], total * share.fraction, &share.image, world);
            }
        }
        self.unserved.change_rates(now, unserved);
        for (stream, per_second) in streams.iter_mut().zip(rates) {
            stream.history.change_rates(now, per_second);
        }
    }
}

/// Every request to an image takes exactly its `latencyMs`.
fn add_requests(rates: &mut Amounts, per_second: f64, image: &str, world: &World) {
    let image = world.image(image);
    let seconds = image.latency_ms / 1000.0;
    rates[SUCCEEDED] += per_second * (1.0 - image.error_rate);
    rates[FAILED] += per_second * image.error_rate;
    rates[SECONDS_SPENT] += per_second * seconds;
    for (rate, _) in rates[FIRST_BUCKET..].iter_mut().zip(BUCKETS).filter(|(_, bound)| seconds <= *bound) {
        *rate += per_second;
    }
}
