//! A Rollout: its steps, its ReplicaSets and their pods, and where the requests go.

mod routes;
mod steps;

use sai_kinds::ObjectRef;
use sai_kinds::experiment::TEMPLATE_NAME;
use sai_kinds::rollout::Analysis;
use sai_kinds::views::{AnalysisRun, Object, Rollout};

pub use self::steps::{Asked, Progress, Step};
use super::analysis::{self, Metric};
use super::flow::Flow;
use super::footing::Footing;
use super::objects::all;
use super::parts::{Listing, Offer, Status};
use super::serving::{self, Version};
use crate::cluster::Cluster;
use crate::limits::{PICTURE_OBJECTS, PICTURE_VERSIONS};
use crate::world::traffic::{self, Route};
use crate::world::workload::Workload;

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
    /// A sentence for each header route and mirror route in force. Their requests are not in `flow`.
    pub side_routes: Vec<String>,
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
    let rollouts = all(cluster, Rollout::KIND).map(Rollout::of);
    Listing::of(rollouts.collect(), PICTURE_OBJECTS, |rollout| picture(cluster, rollout))
}

fn picture(cluster: &Cluster, rollout: &Rollout) -> RolloutPicture {
    let (workload, status) = (Workload::Rollout(rollout), rollout.status());
    let versions = serving::versions(cluster, workload);
    let footing = Footing::of(cluster, rollout.json());
    let plan = steps::plan(cluster, rollout, &versions);

    let shares = status.is_updating().then(|| {
        let merged = serving::merged(&versions);
        let new = merged.iter().find(|version| version.hash == status.current_pod_hash());
        Shares {
            asked: plan.asked,
            new_pods: new.map_or(0, |version| version.ready),
            all_pods: versions.iter().map(|version| version.ready).sum(),
            requests: new.map_or(0.0, |version| version.request_share),
        }
    });

    RolloutPicture {
        rollout: rollout.reference(),
        strategy: strategy(rollout, traffic::split(&cluster.store, workload).route),
        phase: Status::of_workload(workload),
        position: footing.sentence().map_or(plan.position, str::to_owned),
        footing,
        message: status.message().to_owned(),
        steps: plan.steps,
        earlier_steps: plan.earlier_steps,
        metrics: if status.is_updating() { deciding_metrics(cluster, rollout) } else { Vec::new() },
        flow: Flow::of(cluster, workload, &versions, |version| role(rollout, version)),
        side_routes: routes::in_force(rollout),
        shares,
        offers: offers(rollout, &versions),
    }
}

fn deciding_metrics(cluster: &Cluster, rollout: &Rollout) -> Vec<Metric> {
    let analyses = [Analysis::Step, Analysis::Background, Analysis::PrePromotion, Analysis::PostPromotion];
    let names = analyses.map(|analysis| rollout.status().current_run(analysis).name());
    let runs = names.into_iter().filter_map(|name| cluster.store.find(AnalysisRun::KIND, rollout.namespace(), name));
    runs.flat_map(|run| analysis::metrics(cluster, AnalysisRun::of(run)).shown).take(PICTURE_VERSIONS).collect()
}

fn strategy(rollout: &Rollout, route: Route) -> &'static str {
    match route {
        _ if rollout.declaration().is_blue_green() => "블루그린",
        Route::Pods | Route::Service => "카나리 · 라우터 없음",
        Route::Nginx => "카나리 · NGINX",
        Route::Alb => "카나리 · ALB",
        Route::Istio => "카나리 · Istio",
        Route::Gateway => "카나리 · Gateway API",
        Route::Assumed => "카나리 · 그 밖의 라우터",
    }
}

fn role(rollout: &Rollout, version: &Version) -> String {
    let Some(revision) = version.revision else {
        let template = Object::of(version.replica_set).annotation(TEMPLATE_NAME);
        return template.map_or("디플로이먼트(workloadRef)".to_owned(), |template| format!("실험 · {template}"));
    };
    let (status, hash) = (rollout.status(), version.hash);
    let standing = if hash == status.stable_rs() {
        "안정 버전"
    } else if hash == status.current_pod_hash() {
        "새 버전"
    } else {
        "이전 버전"
    };
    let service = if hash == status.blue_green().active_selector() {
        "(active)"
    } else if hash == status.blue_green().preview_selector() {
        "(preview)"
    } else if hash == status.stable_rs() {
        "(stable)"
    } else if hash == status.current_pod_hash() && rollout.declaration().canary().exists() {
        "(canary)"
    } else {
        ""
    };
    format!("{standing}{service} · 리비전 {revision}")
}

fn offers(rollout: &Rollout, versions: &[Version]) -> Vec<Offer> {
    let (is_updating, aborted) = (rollout.status().is_updating(), rollout.status().abort());
    let is_under_way = is_updating && !aborted;
    let has_history = versions.iter().filter(|version| version.revision.is_some()).count() > 1;
    let offer = |label, verb: &str, enabled| {
        Offer::on(rollout.json(), label, &format!("kubectl argo rollouts {verb}"), enabled)
    };
    let offers = [
        offer("승격", "promote", is_under_way || rollout.spec().paused()),
        offer("끝까지 승격", "promote", is_updating).map(|offer| Offer { command: offer.command + " --full", ..offer }),
        offer("중단", "abort", is_under_way),
        offer("재시도", "retry rollout", aborted),
        offer("undo", "undo", has_history),
    ];
    offers.into_iter().flatten().collect()
}
