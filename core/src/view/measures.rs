//! What a run cost: the figures by which two branches are compared, and by which lessons judge a strategy.

use std::collections::BTreeMap;
use std::rc::Rc;

use sai_lang::time::Time;

use super::serving::{self, Version};
use crate::cluster::Cluster;
use crate::patch::Patch;
use crate::step::Step;
use crate::world::traffic::Totals;
use crate::world::workload::Workload;

const DEPLOYMENT_REVISION: &str = r#"metadata.annotations["deployment.kubernetes.io/revision"]"#;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Measures {
    /// The most pods that all Rollouts and Deployments had at once. Terminating pods do not count.
    pub peak_pods: u64,
    /// The longest finished rollback: from an abort, or a return to an earlier template, until the withdrawn version
    /// got no more requests.
    pub rollback_seconds: Option<i64>,
    /// A rollback has begun and the withdrawn version still gets requests.
    pub rolling_back: bool,
    /// How long two versions of one workload both had ready pods, and so shared a database.
    pub coexist_seconds: i64,
    /// How long two versions of one workload both got user requests.
    pub mixed_seconds: i64,
    pub requests: u64,
    pub failed_requests: u64,
}

/// Takes the measures of a run. Show it the cluster where counting should start, and then after every step.
#[derive(Clone, Debug, Default)]
pub struct Meter {
    so_far: Measures,
    /// The run's totals when counting began.
    baseline: Totals,
    last: Option<Moment>,
    /// By the uid of the workload.
    watches: BTreeMap<String, Watch>,
}

#[derive(Clone, Copy, Debug)]
struct Moment {
    time: Time,
    coexist: bool,
    mixed: bool,
}

/// What must be remembered of one workload to notice a rollback.
#[derive(Clone, Debug, Default)]
struct Watch {
    hash: String,
    aborted: bool,
    /// The hash that is being withdrawn, and since when.
    withdrawing: Option<(String, Time)>,
}

impl Meter {
    /// Starts counting after the steps of `past`. A rollback that is under way there counts, from its own start.
    pub fn after(past: &[Rc<Step>], cluster: &Cluster) -> Self {
        let watch = |workload: Workload| (workload.object().uid().to_owned(), Watch::after(past, cluster, workload));
        let mut meter =
            Self { watches: Workload::all(&cluster.store).into_iter().map(watch).collect(), ..Self::default() };
        meter.observe(cluster);
        meter
    }

    pub fn observe(&mut self, cluster: &Cluster) {
        let now = cluster.now;
        if self.last.is_none() {
            self.baseline = cluster.traffic.totals(now);
        }
        self.so_far = self.until(now);

        let mut moment = Moment { time: now, coexist: false, mixed: false };
        let mut pods = 0;
        let mut watches = BTreeMap::new();
        for workload in Workload::all(&cluster.store) {
            let versions = serving::merged(&serving::versions(cluster, workload));
            pods += versions.iter().map(|version| version.live_pods).sum::<usize>();
            moment.coexist |= versions.iter().filter(|version| version.ready > 0).count() > 1;
            moment.mixed |= versions.iter().filter(|version| version.request_share > 0.0).count() > 1;

            let uid = workload.object().uid();
            let mut watch = self.watches.remove(uid).unwrap_or_else(|| Watch::starting_at(cluster, workload));
            self.so_far.rollback_seconds = self.so_far.rollback_seconds.max(watch.follow(cluster, workload, &versions));
            watches.insert(uid.to_owned(), watch);
        }
        self.so_far.peak_pods = self.so_far.peak_pods.max(pods as u64);
        self.so_far.rolling_back = watches.values().any(|watch| watch.withdrawing.is_some());
        self.watches = watches;
        self.last = Some(moment);
    }

    /// The measures up to the clock of `cluster`, which may have moved on since the last step.
    pub fn measures(&self, cluster: &Cluster) -> Measures {
        let totals = cluster.traffic.totals(cluster.now);
        Measures {
            requests: totals.requests.saturating_sub(self.baseline.requests),
            failed_requests: totals.failed.saturating_sub(self.baseline.failed),
            ..self.until(cluster.now)
        }
    }

    fn until(&self, now: Time) -> Measures {
        let mut measures = self.so_far;
        if let Some(last) = self.last {
            let elapsed = (now.0 - last.time.0).max(0);
            measures.coexist_seconds += if last.coexist { elapsed } else { 0 };
            measures.mixed_seconds += if last.mixed { elapsed } else { 0 };
        }
        measures
    }
}

impl Watch {
    fn starting_at(cluster: &Cluster, workload: Workload) -> Self {
        Self {
            hash: workload.current_hash(&cluster.store).to_owned(),
            aborted: workload.is_aborted(),
            withdrawing: None,
        }
    }

    fn after(past: &[Rc<Step>], cluster: &Cluster, workload: Workload) -> Self {
        let (watch, object) = (Self::starting_at(cluster, workload), workload.object().reference());
        let turns = |step: &&Rc<Step>| {
            let mut changes = step.patches.iter().filter(|patch| patch.object == object).flat_map(Patch::changes);
            changes.any(|change| {
                ["status.abort", "status.currentPodHash", DEPLOYMENT_REVISION].contains(&change.path.as_str())
            })
        };
        let since = past.iter().rfind(turns).map_or(cluster.now, |step| step.time);
        let versions = serving::merged(&serving::versions(cluster, workload));
        let mut from_current = versions.iter().skip_while(|version| version.hash != watch.hash);
        let withdrawn = match from_current.next() {
            Some(current) if watch.aborted => (current.request_share > 0.0 || since == cluster.now).then_some(current),
            _ => from_current.filter(|newer| newer.request_share > 0.0).last(),
        };
        Self { withdrawing: withdrawn.map(|version| (version.hash.to_owned(), since)), ..watch }
    }

    /// Returns the length of a rollback that has just ended.
    fn follow(&mut self, cluster: &Cluster, workload: Workload, versions: &[Version]) -> Option<i64> {
        let now = cluster.now;
        let before = std::mem::replace(self, Self::starting_at(cluster, workload));
        // Versions are listed oldest first.
        let place = |hash: &str| versions.iter().position(|version| version.hash == hash);
        let went_back = matches!((place(&self.hash), place(&before.hash)), (Some(new), Some(old)) if new < old);

        self.withdrawing = match before.withdrawing {
            // A retry takes the rollback back.
            Some((hash, _)) if hash == self.hash && !self.aborted => None,
            Some(withdrawing) => Some(withdrawing),
            None if self.aborted && !before.aborted => Some((self.hash.clone(), now)),
            // Putting the declaration back after an abort is not a second rollback.
            None if went_back && !before.aborted => Some((before.hash, now)),
            None => None,
        };

        let (hash, since) = self.withdrawing.as_ref()?;
        let mut served = versions.iter().filter(|version| version.request_share > 0.0).peekable();
        if served.peek().is_none() || served.any(|version| version.hash == hash) {
            return None;
        }
        let seconds = now.0 - since.0;
        self.withdrawing = None;
        Some(seconds)
    }
}
