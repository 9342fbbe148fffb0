//! Deployments, StatefulSets and DaemonSets: their revisions, their pods, and the rule by which those are replaced.

use sai_kinds::deployment::StrategyType;
use sai_kinds::stateful_set::{PodManagement, REVISION_LABEL, UpdateType};
use sai_kinds::views::{ControllerRevision, DaemonSet, Deployment, Object, PersistentVolumeClaim, Pod, StatefulSet};
use sai_kinds::{ObjectRef, health, pod};
use serde_json::Value;

use super::flow::{Flow, Row};
use super::footing::Footing;
use super::objects::{all, owned};
use super::parts::{Listing, Offer, Status};
use super::serving::{self, Release, Version};
use crate::cluster::Cluster;
use crate::controllers::pods::history::template_of;
use crate::korean::duration;
use crate::limits::{PICTURE_OBJECTS, PICTURE_TABLE_ROWS, PICTURE_VERSIONS};
use crate::world::version::Naming;
use crate::world::workload::Workload;

const KINDS: [&str; 3] = [Deployment::KIND, StatefulSet::KIND, DaemonSet::KIND];

#[derive(Clone, Debug, PartialEq)]
pub struct WorkloadPicture {
    pub object: ObjectRef,
    /// The kind and its strategy.
    pub strategy: String,
    pub phase: Status,
    pub footing: Footing,
    /// What the strategy allows, in this object's own numbers.
    pub rule: String,
    pub flow: Flow,
    /// The claims that its pods keep.
    pub claims: Listing<(ObjectRef, String)>,
    pub message: String,
    pub offers: Vec<Offer>,
}

/// Those that another controller has made for its own use are left out.
pub(super) fn declared(cluster: &Cluster) -> impl Iterator<Item = &Value> {
    KINDS.into_iter().flat_map(|kind| all(cluster, kind)).filter(|object| Object::of(object).controller().is_none())
}

pub fn workloads(cluster: &Cluster) -> Listing<WorkloadPicture> {
    Listing::of(declared(cluster).collect(), PICTURE_OBJECTS, |object| match Deployment::cast(object) {
        Some(deployment) => of_deployment(cluster, deployment),
        None => of_set(cluster, object),
    })
}

fn offer(object: &Value, label: &'static str, verb: &str, makes_sense: bool) -> Option<Offer> {
    Offer::on(
        object,
        label,
        &format!("kubectl rollout {verb} {}", Object::of(object).kind().to_lowercase()),
        makes_sense,
    )
}

fn of_deployment(cluster: &Cluster, deployment: &Deployment) -> WorkloadPicture {
    let (workload, object, store) = (Workload::Deployment(deployment), deployment.json(), &cluster.store);
    let versions = serving::versions(cluster, workload);
    let role = |version: &Version| {
        let standing = match version.hash {
            hash if hash == workload.stable_hash(store) => "안정 버전",
            hash if hash == workload.current_hash(store) => "새 버전",
            _ => "이전 버전",
        };
        format!("{standing} · 리비전 {}", version.revision.unwrap_or(0))
    };
    let mut flow = Flow::of(cluster, workload, &versions, role);
    let is_lent = Workload::all(store).iter().all(|other| other.object().uid() != deployment.uid());
    if is_lent {
        (flow.requests_per_second, flow.unserved) = (None, None);
    }
    let (is_paused, is_updating) =
        (deployment.spec().paused(), workload.stable_hash(store) != workload.current_hash(store));
    let offers = [
        offer(object, "일시 정지", "pause", is_updating && !is_paused),
        offer(object, "재개", "resume", is_paused),
        offer(object, "undo", "undo", versions.len() > 1 && !is_paused),
    ];
    let recreates = deployment.spec().strategy().type_() == Some(StrategyType::Recreate);
    WorkloadPicture {
        object: deployment.reference(),
        strategy: format!("디플로이먼트 · {}", if recreates { "Recreate" } else { "롤링 업데이트" }),
        phase: Status::of_workload(workload),
        footing: Footing::of(cluster, object),
        rule: match is_lent {
            true => {
                "롤아웃이 workloadRef 필드로 이 템플릿을 씁니다. 요청의 흐름은 롤아웃의 그림에 나옵니다.".to_owned()
            }
            false => deployment_rule(cluster, deployment, recreates, is_updating),
        },
        flow,
        claims: Listing { shown: Vec::new(), omitted: 0 },
        message: if deployment.has_timed_out() { deployment.progress().message().to_owned() } else { String::new() },
        offers: offers.into_iter().flatten().collect(),
    }
}

fn deployment_rule(cluster: &Cluster, deployment: &Deployment, recreates: bool, is_updating: bool) -> String {
    let (replicas, surge, unavailable) = (deployment.replicas(), deployment.max_surge(), deployment.max_unavailable());
    let mut rule = match recreates {
        true => "버전을 바꿀 때 이전 파드가 모두 사라진 뒤에 새 파드를 만듭니다.".to_owned(),
        false => format!(
            "버전을 바꿀 때 파드는 {}개까지 두고(maxSurge {surge}), 가용 파드는 {}개 이상 남깁니다(maxUnavailable {unavailable}).",
            replicas + surge,
            replicas - unavailable
        ),
    };
    let progress = deployment.progress();
    let deadline = progress.last_update_time().zip(deployment.spec().progress_deadline_seconds());
    let deadline = deadline.and_then(|(since, seconds)| cluster.deadline(&deployment.reference(), since, seconds));
    // It is told only once the update has stood still for a moment.
    if let Some(deadline) =
        deadline.filter(|_| is_updating && progress.is_true() && progress.last_update_time() < Some(cluster.now))
    {
        rule += &format!(" {} 안에 더 진행되지 않으면 실패로 표시합니다.", duration((deadline - cluster.now).max(0)));
    }
    rule
}

/// A StatefulSet or a DaemonSet.
fn of_set(cluster: &Cluster, object: &Value) -> WorkloadPicture {
    let mut pods: Vec<_> = owned(cluster, object, Pod::KIND).map(Pod::of).collect();
    pods.sort_by_key(|pod| (pod.spec().node_name(), pod.name().len(), pod.name()));
    let rows = revision_rows(cluster, object, &pods);
    let (strategy, rule) = StatefulSet::cast(object).map_or_else(|| daemon_rule(DaemonSet::of(object)), stateful_rule);
    let claims = pods.iter().flat_map(|pod| pod::claims(pod)).filter_map(|claim| cluster.store.get(&claim));
    let mut claims: Vec<_> = claims.map(|claim| PersistentVolumeClaim::of(claim)).collect();
    claims.sort_by_key(|claim| (claim.name().len(), claim.name()));
    claims.dedup_by_key(|claim| claim.name());
    WorkloadPicture {
        object: ObjectRef::of(object),
        strategy: strategy.to_owned(),
        phase: Status::of_phase(health::of(object).map_or("", |health| health.status.as_str())),
        footing: Footing::of(cluster, object),
        rule,
        offers: offer(object, "undo", "undo", rows.len() > 1).into_iter().collect(),
        flow: Flow { requests_per_second: None, rows: Listing::of(rows, PICTURE_VERSIONS, |row| row), unserved: None },
        claims: Listing::of(claims, PICTURE_TABLE_ROWS, |claim| {
            let size = claim.status().capacity().get("storage").map(ToString::to_string).unwrap_or_default();
            (claim.reference(), format!("{} {size}", claim.name()))
        }),
        message: String::new(),
    }
}

/// The declared revision, then those that have pods, then the rest.
fn revision_rows(cluster: &Cluster, set: &Value, pods: &[&Pod]) -> Vec<Row> {
    let revisions: Vec<_> = owned(cluster, set, ControllerRevision::KIND).map(ControllerRevision::of).collect();
    let templates: Vec<_> = revisions.iter().map(|revision| template_of(revision)).collect();
    let naming = Naming::of(Object::of(set).name(), &templates.iter().collect::<Vec<_>>(), &cluster.world);
    let newest = revisions.iter().filter_map(|revision| revision.revision()).max();
    let mut rows: Vec<(i64, Row)> = Vec::new();
    for (revision, template) in revisions.iter().zip(&templates) {
        // A StatefulSet's pods are labelled with a revision's name, and a DaemonSet's with its hash.
        let label = revision.label(REVISION_LABEL).unwrap_or(revision.name());
        let own: Vec<_> =
            pods.iter().filter(|pod| pod.label(REVISION_LABEL) == Some(label)).map(|pod| pod.json()).collect();
        let release = Release::of(template, &naming, rows.iter().map(|(_, row)| &row.release));
        let standing = if revision.revision() == newest { "선언한 버전" } else { "이전 버전" };
        let number = revision.revision().unwrap_or(0);
        rows.push((number, Row::new(revision.reference(), release, format!("{standing} · 리비전 {number}"), &own)));
    }
    rows.sort_by_key(|(number, row)| (Some(*number) != newest && row.pods.shown.is_empty(), -number));
    rows.into_iter().map(|(_, row)| row).collect()
}

const ON_DELETE: &str = "템플릿을 바꿔도 누가 지운 파드만 새 버전으로 다시 만듭니다(OnDelete).";

fn stateful_rule(set: &StatefulSet) -> (&'static str, String) {
    let (spec, strategy) = (set.spec(), set.spec().update_strategy());
    let creation = match spec.pod_management_policy() {
        Some(PodManagement::Parallel) => "파드를 한꺼번에 만듭니다.",
        Some(PodManagement::OrderedReady) | None => "파드를 번호 순서대로 하나씩 만듭니다.",
    };
    let update = match (strategy.type_(), strategy.rolling_update().partition().unwrap_or(0)) {
        (Some(UpdateType::OnDelete), _) => ON_DELETE.to_owned(),
        (_, 0) => "버전은 큰 번호부터 하나씩 바꿉니다.".to_owned(),
        (_, partition) => format!("버전은 큰 번호부터 하나씩 바꾸고, 앞의 {partition}개는 그대로 둡니다(partition)."),
    };
    ("스테이트풀셋", format!("{creation} {update}"))
}

fn daemon_rule(set: &DaemonSet) -> (&'static str, String) {
    let (nodes, strategy) = (set.status().desired_number_scheduled().unwrap_or(0), set.spec().update_strategy());
    let rolling = strategy.rolling_update();
    let update = match (strategy.type_(), rolling.max_surge().share_rounded_up(nodes)) {
        (Some(UpdateType::OnDelete), _) => ON_DELETE.to_owned(),
        (_, 0) => format!(
            "버전은 노드 {}개씩, 이전 파드를 내린 뒤에 바꿉니다.",
            rolling.max_unavailable().share_rounded_up(nodes).max(1)
        ),
        (_, surge) => format!("버전은 노드 {surge}개씩, 새 파드를 먼저 띄워서 바꿉니다."),
    };
    ("데몬셋", format!("노드 {nodes}개에 파드를 하나씩 둡니다. {update}"))
}
