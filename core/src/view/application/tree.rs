//! What an ApplicationSet or an Application has made, down to the pods, as the rows of a tree.

use std::collections::BTreeSet;

use sai_kinds::ObjectRef;
use sai_kinds::application::SyncStatus;
use sai_kinds::health::HealthStatus;
use sai_kinds::views::{Application, ApplicationSet, Object, Pod, ReplicaSet, ResourceState};
use serde_json::Value;

use crate::cluster::Cluster;
use crate::controllers::application::health;
use crate::limits::{PICTURE_PODS, PICTURE_TABLE_ROWS, PICTURE_TREE_DEPTH, PICTURE_TREE_ROWS};
use crate::view::parts::{Listing, Status, Tone};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    /// Zero for what the root itself has made.
    pub depth: usize,
    pub object: ObjectRef,
    pub is_live: bool,
    pub sync: Option<Status>,
    pub health: Option<Status>,
    pub note: &'static str,
    /// Those that it owns, which get no rows of their own.
    pub pods: Listing<(ObjectRef, Status)>,
}

struct Walk<'a> {
    cluster: &'a Cluster,
    rows: Listing<Row>,
    /// Applications can manage each other.
    seen: BTreeSet<ObjectRef>,
}

pub(super) fn below(cluster: &Cluster, root: &Value) -> Listing<Row> {
    let rows = Listing { shown: Vec::new(), omitted: 0 };
    let mut walk = Walk { cluster, rows, seen: BTreeSet::from([ObjectRef::of(root)]) };
    walk.descend(root, 0);
    walk.rows
}

fn status_of(phase: &str) -> Option<Status> {
    (!phase.is_empty()).then(|| Status::of_phase(phase))
}

impl Walk<'_> {
    fn descend(&mut self, parent: &Value, depth: usize) {
        let children: Vec<(ObjectRef, Option<&ResourceState>)> = match Application::cast(parent) {
            Some(app) => {
                let mut listed: Vec<_> = app.status().resources().iter().collect();
                listed.sort_by_key(|state| (state.hook(), state.status() == Some(SyncStatus::Synced)));
                listed.into_iter().map(|state| (state.reference(), Some(state))).collect()
            }
            None => {
                let owned = self.cluster.store.dependents(parent).rev().filter(|child| has_a_row(child));
                let mut owned: Vec<_> = owned.map(|child| ObjectRef::of(child)).collect();
                // The newest ReplicaSet comes first, but the age of an Application says nothing.
                if ApplicationSet::cast(parent).is_some() {
                    owned.sort_by(|one, other| one.name.cmp(&other.name));
                }
                owned.into_iter().map(|child| (child, None)).collect()
            }
        };
        for (place, (object, state)) in children.into_iter().enumerate() {
            if place >= PICTURE_TABLE_ROWS || self.rows.shown.len() >= PICTURE_TREE_ROWS {
                self.rows.omitted += 1;
            } else {
                self.add(object, state, depth);
            }
        }
    }

    fn add(&mut self, object: ObjectRef, state: Option<&ResourceState>, depth: usize) {
        let store = &self.cluster.store;
        let live = store.get(&object).map(|live| &**live);
        let own_health = || live.and_then(health::read).map(|health| Status::of_phase(health.status.as_str()));
        let (sync, health) = match (live.and_then(Application::cast), state) {
            (Some(app), None) => {
                (status_of(app.status().sync().status_text()), status_of(app.status().health().status_text()))
            }
            (Some(app), Some(state)) => {
                (status_of(state.status_text()), status_of(app.status().health().status_text()))
            }
            (None, Some(state)) => {
                (status_of(state.status_text()), status_of(state.health().status_text()).or_else(own_health))
            }
            (None, None) => (None, own_health()),
        };
        let is_unwell = health.as_ref().is_some_and(|health| health.tone != Tone::Good);
        let note = match state {
            _ if live.is_some_and(|live| Object::of(live).is_terminating()) => "지우는 중입니다.",
            Some(state) if state.hook() => "훅입니다. 동기화 상태와 헬스에 세지 않습니다.",
            Some(state) if state.requires_pruning() && state.status() == Some(SyncStatus::OutOfSync) => {
                "Git에서 지워졌습니다. prune 대상입니다."
            }
            Some(_) if is_unwell && live.and_then(Application::cast).is_some() => {
                "자식의 헬스는 부모가 세지도, 기다리지도 않습니다."
            }
            _ => "",
        };
        let pods = live.into_iter().flat_map(|live| store.dependents(live)).filter(|child| Pod::cast(child).is_some());
        let pods = Listing::of(pods.collect(), PICTURE_PODS, |pod| {
            let health = health::read(pod).map_or(HealthStatus::Unknown, |health| health.status);
            (ObjectRef::of(pod), Status::of_phase(health.as_str()))
        });
        self.rows.shown.push(Row { depth, object: object.clone(), is_live: live.is_some(), sync, health, note, pods });
        if let Some(live) = live.filter(|_| depth + 1 < PICTURE_TREE_DEPTH && self.seen.insert(object)) {
            self.descend(live, depth + 1);
        }
    }
}

/// A ReplicaSet that is kept only as history would bury those that run.
fn has_a_row(object: &Value) -> bool {
    let is_history = |set: &ReplicaSet| set.spec().replicas() == Some(0) && set.status().replicas().unwrap_or(0) == 0;
    Pod::cast(object).is_none()
        && !ReplicaSet::cast(object).is_some_and(is_history)
        && Object::of(object).kind() != "ControllerRevision"
}
