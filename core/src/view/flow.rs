//! A workload's versions as rows of pods, with the requests that flow to each.

use std::collections::BTreeMap;

use sai_kinds::replica_set::REPLICA_FAILURE;
use sai_kinds::rollout::SCALE_DOWN_DEADLINE;
use sai_kinds::views::{self, ReplicaSet};
use sai_kinds::{ObjectRef, pod};
use sai_lang::time::Time;
use serde_json::Value;

use super::objects::owned;
use super::parts::{Listing, Offer, percent};
use super::serving::{self, PodState, Release, Version};
use crate::cluster::Cluster;
use crate::korean::duration;
use crate::limits::{PICTURE_PODS, PICTURE_VERSIONS};
use crate::world::traffic;
use crate::world::workload::Workload;

#[derive(Clone, Debug, PartialEq)]
pub struct Flow {
    /// Absent for a kind that users do not reach.
    pub requests_per_second: Option<f64>,
    /// Newest first.
    pub rows: Listing<Row>,
    /// Said when requests arrive and no pod takes them.
    pub unserved: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    /// The ReplicaSet or the ControllerRevision.
    pub object: ObjectRef,
    pub release: Release,
    /// Its revision and its roles, such as `리비전 1 · 안정 버전(stable)`.
    pub role: String,
    pub pods: Listing<Pod>,
    /// How many pods are in each state, and when they will go.
    pub tally: String,
    /// What Kubernetes says of a pod that cannot be made or cannot start.
    pub trouble: String,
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

impl Flow {
    pub(super) fn of(
        cluster: &Cluster,
        workload: Workload,
        versions: &[Version],
        role: impl Fn(&Version) -> String,
    ) -> Flow {
        let store = &cluster.store;
        let requests_per_second = cluster.world.requests_per_second();
        let unserved = traffic::split(store, workload).unserved;
        let in_use = [workload.current_hash(store), workload.stable_hash(store)];
        // Old, empty ReplicaSets are the first to be left out.
        let mut rows: Vec<_> = versions.iter().collect();
        rows.sort_by_key(|version| {
            let is_idle = store.cohorts_of(version.replica_set).next().is_none() && !in_use.contains(&version.hash);
            (is_idle, -version.revision.unwrap_or(0))
        });
        Flow {
            requests_per_second: Some(requests_per_second),
            rows: Listing::of(rows, PICTURE_VERSIONS, |version| Row::of_version(cluster, version, role(version))),
            unserved: (requests_per_second > 0.0 && unserved > 0.0 && !versions.is_empty())
                .then(|| format!("요청의 {}는 받을 파드가 없어 실패합니다.", percent(unserved))),
        }
    }
}

impl Row {
    /// `pods` are in the order in which they are drawn.
    pub(super) fn new(object: ObjectRef, release: Release, role: String, pods: &[&Value]) -> Row {
        let pods: Vec<_> = pods.iter().map(|pod| (PodState::of(pod), *pod)).collect();
        let trouble = pods.iter().find_map(|(_, pod)| trouble(views::Pod::of(pod))).unwrap_or_default().to_owned();
        Row {
            object,
            release,
            role,
            tally: tally(&pods),
            pods: sample(pods),
            trouble,
            request_share: 0.0,
            error_rate: 0.0,
        }
    }

    fn of_version(cluster: &Cluster, version: &Version, role: String) -> Row {
        let set = ReplicaSet::of(version.replica_set);
        let pods: Vec<_> = owned(cluster, set.json(), views::Pod::KIND).collect();
        let mut row = Row::new(set.reference(), version.release.clone(), role, &pods);
        let wanted = set.spec().replicas().unwrap_or(0);
        if wanted != version.live_pods as i64 {
            row.tally += &format!(" · 목표 {wanted}");
        }
        let deadline = set.annotation(SCALE_DOWN_DEADLINE).and_then(Time::parse);
        if let Some(deadline) = deadline.filter(|deadline| *deadline > cluster.now && wanted > 0) {
            row.tally += &format!(" · {} 뒤 축소", duration(deadline - cluster.now));
        }
        if let Some(failure) = set.status().conditions().of_type(REPLICA_FAILURE).present() {
            failure.message().clone_into(&mut row.trouble);
        }
        let rate_of = |pod: &Value| cluster.scene().answering(views::Pod::of(pod)).error_rate;
        // Only a fault can tell the pods of one template apart.
        let serving = pods.iter().filter(|pod| cluster.world.has_faults() && pod::is_serving(pod));
        let error_rate = match serving.fold((0.0, 0_u32), |(sum, count), pod| (sum + rate_of(pod), count + 1)) {
            (_, 0) => rate_of(set.spec().template().json()),
            (sum, count) => sum / f64::from(count),
        };
        Row { request_share: version.request_share, error_rate, ..row }
    }
}

/// A back-off's message says no more than the pod's state does.
fn trouble(pod: &views::Pod) -> Option<&str> {
    let waits = pod::statuses(pod).map(|status| status.state().waiting());
    let messages = waits.filter(|it| it.reason() != Some(pod::Waiting::CrashLoopBackOff)).map(|it| it.message());
    messages.chain([pod.status().conditions().of_type(pod::SCHEDULED).message()]).find(|message| !message.is_empty())
}

/// All of a few pods. Of many, a sample in proportion, in which every state has at least one.
fn sample(mut pods: Vec<(PodState, &Value)>) -> Listing<Pod> {
    let all = pods.len();
    if all > PICTURE_PODS {
        pods.sort_by_key(|(state, _)| *state);
        let states = pods.chunk_by(|a, b| a.0 == b.0);
        pods = states.flat_map(|alike| alike.iter().take((alike.len() * PICTURE_PODS / all).max(1))).copied().collect();
    }
    let draw = |(state, pod): &(PodState, &Value)| Pod {
        pod: ObjectRef::of(pod),
        state: *state,
        status: match pod::most_restarts(pod) {
            0 => serving::pod_word(pod),
            restarts => format!("{} · 재시작 {restarts}번", serving::pod_word(pod)),
        },
        delete: Offer::on(pod, "파드 삭제", "kubectl delete pod", *state != PodState::Terminating),
    };
    Listing { shown: pods.iter().map(draw).collect(), omitted: all - pods.len() }
}

fn tally(pods: &[(PodState, &Value)]) -> String {
    let mut counts = BTreeMap::new();
    for (state, pod) in pods {
        *counts.entry((*state, serving::pod_word(pod))).or_insert(0_usize) += 1;
    }
    let parts: Vec<_> = counts.iter().rev().map(|((_, word), count)| format!("{word} {count}")).collect();
    if parts.is_empty() { "파드 없음".to_owned() } else { parts.join(" · ") }
}
