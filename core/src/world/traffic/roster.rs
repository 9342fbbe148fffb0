//! Which pods have served, when, and how they answered.
//!
//! Pods that are alike get the same requests, so those are kept once for the group. A pod has only its stay in one, and
//! a change to one pod of a thousand costs no more than a change to one of two.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use sai_kinds::views::Pod;
use sai_kinds::{ObjectRef, pod};
use sai_lang::time::Time;
use serde_json::Value;

use crate::store::{CohortKey, Log, cohort_key};
use crate::world::version::Answering;
use crate::world::workload::top_owner;
use crate::world::{Scene, World};

/// Ready pods of one cohort that answer alike.
#[derive(Clone, Debug)]
pub(in crate::world) struct Group {
    /// One of them as it once was, for their labels and containers.
    pub sample: Rc<Value>,
    pub workload: Rc<str>,
    pub answering: Answering,
    pub pods: usize,
}

/// The time that one pod has spent in one group.
#[derive(Clone, Debug)]
pub(in crate::world) struct Stay {
    pub pod: Rc<str>,
    pub address: Rc<str>,
    pub group: usize,
    pub from: Time,
    pub until: Option<Time>,
    /// The place of the pod's first stay among all stays.
    pub rank: usize,
}

#[derive(Clone, Debug, Default)]
pub(in crate::world) struct Roster {
    pub groups: Rc<Vec<Group>>,
    pub stays: Rc<Log<Stay>>,
    by_cohort: Rc<BTreeMap<CohortKey, Vec<usize>>>,
    /// Where each serving pod's stay is.
    open: Rc<BTreeMap<ObjectRef, usize>>,
    /// When the age of a pod changes how it answers.
    turns: Rc<BTreeSet<(Time, ObjectRef)>>,
    /// The pods that were written since they were last looked at.
    written: BTreeSet<ObjectRef>,
    enrolled_for: Option<World>,
}

impl Roster {
    pub(super) fn note(&mut self, pod: &Value) {
        if self.enrolled_for.is_some() {
            self.written.insert(ObjectRef::of(pod));
        }
    }

    pub(super) fn next_turn(&self) -> Option<Time> {
        self.turns.first().map(|(time, _)| *time)
    }

    /// The groups that the ready pods of this pod's cohort are in.
    pub(super) fn groups_like(&self, pod: &Pod) -> Vec<usize> {
        let places = self.by_cohort.get(&cohort_key(pod.json())).into_iter().flatten();
        places.copied().filter(|place| self.groups[*place].pods > 0).collect()
    }

    pub(super) fn update(&mut self, scene: Scene) {
        // A run that has never had users keeps no roster.
        if self.enrolled_for.is_none() && scene.world.requests_per_second() == 0.0 {
            return;
        }
        let mut pods = std::mem::take(&mut self.written);
        if self.enrolled_for.replace(scene.world.clone()).as_ref() != Some(scene.world) {
            pods.extend(scene.store.of_kind(Pod::KIND).map(|pod| ObjectRef::of(pod)));
        }
        while self.next_turn().is_some_and(|time| time <= scene.now) {
            pods.extend(Rc::make_mut(&mut self.turns).pop_first().map(|(_, pod)| pod));
        }
        pods.into_iter().for_each(|pod| self.enrol(scene, pod));
    }

    fn enrol(&mut self, scene: Scene, target: ObjectRef) {
        let serves =
            |object: &&Rc<Value>| pod::is_serving(object) && !pod::is_batch(object) && !pod::is_finished(object);
        let object = scene.store.get(&target).filter(serves);
        if let Some(time) = object.and_then(|object| scene.next_turn(Pod::of(object))) {
            Rc::make_mut(&mut self.turns).insert((time, target.clone()));
        }
        let group = object.map(|object| self.group_for(scene, object));
        let open = self.open.get(&target).copied();
        if open.and_then(|place| self.stays.get(place)).map(|stay| stay.group) == group {
            return;
        }
        let (stays, groups) = (Rc::make_mut(&mut self.stays), Rc::make_mut(&mut self.groups));
        let (place, mut rank) = (stays.len(), stays.len());
        if let Some(stay) = open.and_then(|place| stays.get_mut(place)) {
            stay.until = Some(scene.now);
            groups[stay.group].pods -= 1;
            rank = stay.rank;
        }
        let Some((object, group)) = object.zip(group) else {
            Rc::make_mut(&mut self.open).remove(&target);
            return;
        };
        let (pod, address) = (target.name.as_str().into(), Pod::of(object).status().pod_ip().into());
        stays.push(Stay { pod, address, group, from: scene.now, until: None, rank });
        groups[group].pods += 1;
        Rc::make_mut(&mut self.open).insert(target, place);
    }

    fn group_for(&mut self, scene: Scene, object: &Rc<Value>) -> usize {
        let (key, answering) = (cohort_key(object), scene.answering(Pod::of(object)));
        let mut places = self.by_cohort.get(&key).into_iter().flatten().copied();
        if let Some(place) = places.find(|place| self.groups[*place].answering == answering) {
            return place;
        }
        let (place, workload) = (self.groups.len(), top_owner(scene.store, object).name().into());
        Rc::make_mut(&mut self.groups).push(Group { sample: object.clone(), workload, answering, pods: 0 });
        Rc::make_mut(&mut self.by_cohort).entry(key).or_default().push(place);
        place
    }
}
