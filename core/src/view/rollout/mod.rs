//! A Rollout: its steps, its ReplicaSets and their pods, and where the requests go.

mod steps;

use std::collections::BTreeMap;

use serde_json::Value;

pub use self::steps::{Asked, Progress, Step};
use super::analysis::{self, Metric};
use super::footing::Footing;
use super::objects::{all, beside};
use super::parts::{Listing, Offer, Status, percent};
use super::serving::{self, PodState, Release, Version};
use crate::cluster::Cluster;
use crate::korean::duration;
use crate::limits::{PICTURE_OBJECTS, PICTURE_PODS, PICTURE_VERSIONS};
use crate::world::traffic::{self, Route};
use sai_kinds::ObjectRef;
use sai_kinds::rollout::SCALE_DOWN_DEADLINE;
use sai_lang::json::Json;
use sai_lang::time::Time;

#[derive(Clone, Debug, PartialEq)]
pub struct RolloutPicture {
    pub rollout: ObjectRef,
    /// The strategy, and the router if there is one.
    pub strategy: &'static str,
    pub phase: Status,
    pub footing: Footing,
    pub message: String,
    pub steps: Listing<Step>,
    /// Steps before the first that is shown.
    pub earlier_steps: usize,
    /// Where the Rollout stands in its steps, in words.
    pub position: String,
    /// The metrics of the analyses that are deciding its fate.
    pub metrics: Vec<Metric>,
    pub requests_per_second: f64,
    /// Newest first.
    pub replica_sets: Listing<ReplicaSetRow>,
    /// Present while a new version stands beside the stable one.
    pub shares: Option<Shares>,
    /// Said when requests arrive and no pod takes them.
    pub unserved: Option<String>,
    pub offers: Vec<Offer>,
}

/// The three numbers that people take for one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shares {
    /// Absent for a strategy that has no weights.
    pub asked: Option<Asked>,
    pub new_pods: usize,
    pub all_pods: usize,
    pub requests: f64,
}

impl Shares {
    pub fn pods(&self) -> f64 {
        self.new_pods as f64 / self.all_pods.max(1) as f64
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct ReplicaSetRow {
    pub replica_set: ObjectRef,
    pub release: Release,
    /// Its revision and its roles, such as `리비전 1 · 안정 버전(stable)`.
    pub role: String,
    pub pods: Listing<Pod>,
    /// How many pods are in each state, and when they will go.
    pub tally: String,
    pub request_share: f64,
    /// The fraction of its requests that fail, while it gets any.
    pub error_rate: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Pod {
    pub pod: ObjectRef,
    pub state: PodState,
    pub status: String,
    pub delete: Option<Offer>,
}

pub fn rollouts(cluster: &Cluster) -> Listing<RolloutPicture> {
    Listing::of(all(cluster, "Rollout").collect(), PICTURE_OBJECTS, |rollout| picture(cluster, rollout))
}

fn picture(cluster: &Cluster, rollout: &Value) -> RolloutPicture {
    let versions = serving::versions(cluster, rollout);
    let current = rollout.text("status.currentPodHash");
    let stable = rollout.text("status.stableRS");
    let is_updating = !stable.is_empty() && stable != current;
    let footing = Footing::of(cluster, rollout);
    let plan = steps::plan(cluster, rollout, &versions);

    let shares = is_updating.then(|| {
        let merged = serving::merged(&versions);
        let new = merged.iter().find(|version| version.hash == current);
        Shares {
            asked: plan.asked,
            new_pods: new.map_or(0, |version| version.ready),
            all_pods: versions.iter().map(|version| version.ready).sum(),
            requests: new.map_or(0.0, |version| version.request_share),
        }
    });

    let requests_per_second = cluster.world.requests_per_second();
    let split = traffic::split(&cluster.store, rollout);
    let unserved = (requests_per_second > 0.0 && split.unserved > 0.0 && !versions.is_empty())
        .then(|| format!("요청의 {}는 받을 파드가 없어 실패합니다.", percent(split.unserved)));

    // Old, empty ReplicaSets are the first to be left out.
    let mut rows: Vec<_> = versions.iter().collect();
    rows.sort_by_key(|version| {
        let is_idle = version.pods.is_empty() && version.hash != current && version.hash != stable;
        (is_idle, -version.revision.unwrap_or(0))
    });

    RolloutPicture {
        rollout: ObjectRef::of(rollout),
        strategy: strategy(rollout, split.route),
        phase: Status::of_phase(rollout.text("status.phase")),
        position: footing.sentence().map_or(plan.position, str::to_owned),
        footing,
        message: rollout.text("status.message").to_owned(),
        steps: plan.steps,
        earlier_steps: plan.earlier_steps,
        metrics: if is_updating { deciding_metrics(cluster, rollout) } else { Vec::new() },
        requests_per_second,
        replica_sets: Listing::of(rows, PICTURE_VERSIONS, |version| row(cluster, rollout, version)),
        shares,
        unserved,
        offers: offers(rollout, is_updating, &versions),
    }
}

fn deciding_metrics(cluster: &Cluster, rollout: &Value) -> Vec<Metric> {
    let slots = [
        "canary.currentStepAnalysisRunStatus",
        "canary.currentBackgroundAnalysisRunStatus",
        "blueGreen.prePromotionAnalysisRunStatus",
        "blueGreen.postPromotionAnalysisRunStatus",
    ];
    let runs = slots
        .iter()
        .filter_map(|slot| beside(cluster, rollout, "AnalysisRun", rollout.at("status").at(slot).text("name")));
    runs.flat_map(|run| analysis::metrics(cluster, run).shown).take(PICTURE_VERSIONS).collect()
}

fn strategy(rollout: &Value, route: Route) -> &'static str {
    match route {
        _ if rollout.has("spec.strategy.blueGreen") => "블루그린",
        Route::Pods | Route::Service => "카나리 · 라우터 없음",
        Route::Nginx => "카나리 · NGINX",
        Route::Istio => "카나리 · Istio",
        Route::Gateway => "카나리 · Gateway API",
        Route::Assumed => "카나리 · 그 밖의 라우터",
    }
}

fn row(cluster: &Cluster, rollout: &Value, version: &Version) -> ReplicaSetRow {
    let mut pods: Vec<_> = version.pods.iter().map(|pod| (PodState::of(pod), *pod)).collect();
    let tally = tally(version, &pods, cluster.now);
    // A pod keeps its place while it lives.
    pods.sort_by_key(|(_, pod)| cluster.store.creation_order(pod));
    let all = pods.len();
    if all > PICTURE_PODS {
        // A sample in proportion, in which every state has at least one pod.
        pods.sort_by_key(|(state, _)| *state);
        let states = pods.chunk_by(|a, b| a.0 == b.0);
        pods = states.flat_map(|alike| alike.iter().take((alike.len() * PICTURE_PODS / all).max(1))).copied().collect();
    }
    let draw = |(state, pod): &(PodState, &Value)| Pod {
        pod: ObjectRef::of(pod),
        state: *state,
        status: serving::pod_word(pod).to_owned(),
        delete: Offer::on(pod, "파드 삭제", "kubectl delete pod", *state != PodState::Terminating),
    };
    ReplicaSetRow {
        replica_set: ObjectRef::of(version.replica_set),
        release: version.release.clone(),
        role: role(rollout, version),
        pods: Listing { shown: pods.iter().map(draw).collect(), omitted: all - pods.len() },
        tally,
        request_share: version.request_share,
        error_rate: cluster.world.image(version.replica_set.text("spec.template.spec.containers[0].image")).error_rate,
    }
}

fn role(rollout: &Value, version: &Version) -> String {
    let Some(revision) = version.revision else {
        return format!(
            "실험 · {}",
            version.replica_set.annotation("experiment.argoproj.io/template-name").unwrap_or_default()
        );
    };
    let is = |path| rollout.text(path) == version.hash;
    let standing = if is("status.stableRS") {
        "안정 버전"
    } else if is("status.currentPodHash") {
        "새 버전"
    } else {
        "이전 버전"
    };
    let service = if is("status.blueGreen.activeSelector") {
        "(active)"
    } else if is("status.blueGreen.previewSelector") {
        "(preview)"
    } else if is("status.stableRS") {
        "(stable)"
    } else if is("status.currentPodHash") && rollout.at("spec.strategy.canary").is_object() {
        "(canary)"
    } else {
        ""
    };
    format!("{standing}{service} · 리비전 {revision}")
}

fn tally(version: &Version, pods: &[(PodState, &Value)], now: Time) -> String {
    let mut counts = BTreeMap::new();
    for (state, pod) in pods {
        *counts.entry((*state, serving::pod_word(pod))).or_insert(0_usize) += 1;
    }
    let mut parts: Vec<_> = counts.iter().rev().map(|((_, word), count)| format!("{word} {count}")).collect();
    let wanted = version.replica_set.at("spec.replicas").as_u64().unwrap_or(0);
    if parts.is_empty() {
        parts.push("파드 없음".to_owned());
    }
    if wanted != version.live_pods() as u64 {
        parts.push(format!("목표 {wanted}"));
    }
    let deadline = Time::parse(version.replica_set.annotation(SCALE_DOWN_DEADLINE).unwrap_or_default());
    if let Some(deadline) = deadline.filter(|deadline| *deadline > now && wanted > 0) {
        parts.push(format!("{} 뒤 축소", duration(deadline.0 - now.0)));
    }
    parts.join(" · ")
}

fn offers(rollout: &Value, is_updating: bool, versions: &[Version]) -> Vec<Offer> {
    let aborted = rollout.flag("status.abort");
    let is_under_way = is_updating && !aborted;
    let has_history = versions.iter().filter(|version| version.revision.is_some()).count() > 1;
    let offer =
        |label, verb: &str, enabled| Offer::on(rollout, label, &format!("kubectl argo rollouts {verb}"), enabled);
    let offers = [
        offer("승격", "promote", is_under_way || rollout.flag("spec.paused")),
        offer("끝까지 승격", "promote", is_updating).map(|offer| Offer { command: offer.command + " --full", ..offer }),
        offer("중단", "abort", is_under_way),
        offer("재시도", "retry rollout", aborted),
        offer("undo", "undo", has_history),
    ];
    offers.into_iter().flatten().collect()
}
