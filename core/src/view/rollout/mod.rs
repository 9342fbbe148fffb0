//! A Rollout: its steps, its ReplicaSets and their pods, and where the requests go.

mod steps;

use sai_kinds::views::Rollout;
use serde_json::Value;

pub use self::steps::{Asked, Progress, Step};
use super::analysis::{self, Metric};
use super::flow::Flow;
use super::footing::Footing;
use super::objects::{all, beside};
use super::parts::{Listing, Offer, Status};
use super::serving::{self, Version};
use crate::cluster::Cluster;
use crate::limits::{PICTURE_OBJECTS, PICTURE_VERSIONS};
use crate::world::traffic::{self, Route};
use crate::world::workload::Workload;
use sai_kinds::ObjectRef;
use sai_lang::json::Json;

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
    pub flow: Flow,
    /// Present while a new version stands beside the stable one.
    pub shares: Option<Shares>,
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

pub fn rollouts(cluster: &Cluster) -> Listing<RolloutPicture> {
    Listing::of(all(cluster, "Rollout").collect(), PICTURE_OBJECTS, |rollout| picture(cluster, rollout))
}

fn picture(cluster: &Cluster, rollout: &Value) -> RolloutPicture {
    let workload = Workload::Rollout(Rollout::of(rollout));
    let versions = serving::versions(cluster, workload);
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

    let route = traffic::split(&cluster.store, workload).route;

    RolloutPicture {
        rollout: ObjectRef::of(rollout),
        strategy: strategy(rollout, route),
        phase: Status::of_phase(rollout.text("status.phase")),
        position: footing.sentence().map_or(plan.position, str::to_owned),
        footing,
        message: rollout.text("status.message").to_owned(),
        steps: plan.steps,
        earlier_steps: plan.earlier_steps,
        metrics: if is_updating { deciding_metrics(cluster, rollout) } else { Vec::new() },
        flow: Flow::of(cluster, workload, &versions, |version| role(rollout, version)),
        shares,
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

fn role(rollout: &Value, version: &Version) -> String {
    let Some(revision) = version.revision else {
        let experiments = version.replica_set.annotation("experiment.argoproj.io/template-name");
        return experiments
            .map_or("디플로이먼트(workloadRef)".to_owned(), |template| format!("실험 · {template}"));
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
