//! The unfinished pods, counted in groups that are alike, so that nobody has to go over a thousand pods to count them.
//! The Services that select them are found here too.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use sai_kinds::views::{Pod, Service};
use sai_kinds::{ObjectRef, names, pod, selector};
use sai_lang::json::Json;
use sai_lang::time::Time;
use serde_json::Value;

use super::{Serial, Store};

const DELETION_COST: &str = "controller.kubernetes.io/pod-deletion-cost";

/// How much a pod is worth keeping. Upstream: `ActivePodsWithRanks` in `pkg/controller/controller_utils.go`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Usefulness {
    is_running: bool,
    is_ready: bool,
    deletion_cost: i32,
    ready_since: Option<Reverse<Time>>,
    restarts: Reverse<i64>,
    created: Reverse<Serial>,
}

impl Usefulness {
    fn of(serial: Serial, pod: &Value) -> Usefulness {
        let ready_since = pod::ready_since(pod);
        Usefulness {
            is_running: pod::is_running(pod),
            is_ready: ready_since.is_some(),
            deletion_cost: pod.annotation(DELETION_COST).and_then(|cost| cost.parse().ok()).unwrap_or(0),
            ready_since: ready_since.map(Reverse),
            restarts: Reverse(pod::most_restarts(pod)),
            created: Reverse(serial),
        }
    }
}

/// The unfinished pods that have one controller, the same labels and the same images.
#[derive(Clone, Debug)]
pub struct Cohort {
    sample: Rc<Value>,
    /// Those that are not Terminating.
    active: BTreeMap<Usefulness, Rc<Value>>,
    /// How many of those have been ready since each time.
    ready_since: BTreeMap<Time, usize>,
    ready: usize,
    running: usize,
    terminating: usize,
}

impl Cohort {
    /// A pod as it once was. Only what all of the cohort share can be read from it.
    pub fn sample(&self) -> &Value {
        &self.sample
    }

    pub fn labels(&self) -> &Value {
        &self.sample["metadata"]["labels"]
    }

    /// The pods that are not Terminating, the least useful first.
    pub fn active(&self) -> impl DoubleEndedIterator<Item = (Usefulness, &Rc<Value>)> + ExactSizeIterator {
        self.active.iter().map(|(usefulness, pod)| (*usefulness, pod))
    }

    /// The pods to which a Service would send requests.
    pub fn serving(&self) -> impl Iterator<Item = &Rc<Value>> {
        self.active.values().rev().take(self.ready)
    }

    pub fn ready(&self) -> usize {
        self.ready
    }

    pub fn running(&self) -> usize {
        self.running
    }

    pub fn terminating(&self) -> usize {
        self.terminating
    }

    /// When pods became ready after `time`, and how many did, soonest first.
    pub fn ready_after(&self, time: Time) -> impl Iterator<Item = (Time, usize)> {
        self.ready_since.range(time + 1..).map(|(since, pods)| (*since, *pods))
    }

    fn add(&mut self, serial: Serial, pod: &Rc<Value>) {
        if pod.is_terminating() {
            self.terminating += 1;
            return;
        }
        let usefulness = Usefulness::of(serial, pod);
        self.active.insert(usefulness, pod.clone());
        self.running += usize::from(usefulness.is_running);
        if let Some(Reverse(since)) = usefulness.ready_since {
            self.ready += 1;
            *self.ready_since.entry(since).or_default() += 1;
        }
    }

    fn remove(&mut self, serial: Serial, pod: &Value) {
        if pod.is_terminating() {
            self.terminating -= 1;
            return;
        }
        let usefulness = Usefulness::of(serial, pod);
        self.active.remove(&usefulness);
        self.running -= usize::from(usefulness.is_running);
        if let Some(Reverse(since)) = usefulness.ready_since {
            self.ready -= 1;
            match self.ready_since.get_mut(&since) {
                Some(pods) if *pods > 1 => *pods -= 1,
                _ => drop(self.ready_since.remove(&since)),
            }
        }
    }
}

/// Hashes of the controller, and of the labels and images.
pub(crate) type CohortKey = (u64, u64);

#[derive(Clone, Debug, Default)]
pub(super) struct Census {
    cohorts: BTreeMap<CohortKey, Rc<Cohort>>,
    /// By a hash of the namespace, with and without each label.
    labelled: BTreeMap<u64, BTreeSet<CohortKey>>,
    /// By the same hashes, of the labels that they select.
    services: BTreeMap<u64, BTreeSet<Serial>>,
}

fn hash<'a>(parts: impl IntoIterator<Item = &'a str>) -> u64 {
    parts.into_iter().fold(0, |hash, part| names::hash64(hash, part.as_bytes()))
}

pub(crate) fn cohort_key(pod: &Value) -> CohortKey {
    let labels = pod.entries("metadata.labels").flat_map(|(key, value)| [key.as_str(), value.text("")]);
    let restarts = if pod::is_batch(pod) { "once" } else { "always" };
    let controller = hash([pod.namespace(), Pod::of(pod).controller().map_or("", |owner| owner.uid())]);
    (controller, hash(labels.chain(pod::images(pod)).chain([restarts])))
}

fn label_keys<'a>(namespace: &'a str, labels: &'a Value) -> impl Iterator<Item = u64> + 'a {
    labels.entries("").map(move |(key, value)| hash([namespace, key, value.text("")])).chain([hash([namespace])])
}

impl Census {
    fn note(&mut self, serial: Serial, before: Option<&Rc<Value>>, after: Option<&Rc<Value>>) {
        let left = before.filter(|pod| !pod::is_finished(pod)).map(|pod| (cohort_key(pod), pod));
        if let Some((key, pod)) = left
            && let Some(cohort) = self.cohorts.get_mut(&key)
        {
            Rc::make_mut(cohort).remove(serial, pod);
        }
        if let Some(pod) = after.filter(|pod| !pod::is_finished(pod)) {
            self.cohort_for(pod).add(serial, pod);
        }
        if let Some((key, pod)) = left {
            self.drop_if_empty(key, pod);
        }
    }

    fn note_service(&mut self, serial: Serial, before: Option<&Rc<Value>>, after: Option<&Rc<Value>>) {
        let selected = |service: Option<&Rc<Value>>| -> Vec<u64> {
            let Some(service) = service.and_then(|service| Service::cast(service)) else { return Vec::new() };
            service.spec().selector().iter().map(|(key, value)| hash([service.namespace(), key, value])).collect()
        };
        for label in selected(before) {
            if self.services.get_mut(&label).is_some_and(|serials| serials.remove(&serial) && serials.is_empty()) {
                self.services.remove(&label);
            }
        }
        for label in selected(after) {
            self.services.entry(label).or_default().insert(serial);
        }
    }

    fn cohort_for(&mut self, pod: &Rc<Value>) -> &mut Cohort {
        let key = cohort_key(pod);
        Rc::make_mut(self.cohorts.entry(key).or_insert_with(|| {
            for label in label_keys(pod.namespace(), pod.at("metadata.labels")) {
                self.labelled.entry(label).or_default().insert(key);
            }
            let (active, ready_since) = Default::default();
            Rc::new(Cohort { sample: pod.clone(), active, ready_since, ready: 0, running: 0, terminating: 0 })
        }))
    }

    fn drop_if_empty(&mut self, key: CohortKey, pod: &Value) {
        if self.cohorts.get(&key).is_none_or(|cohort| !cohort.active.is_empty() || cohort.terminating > 0) {
            return;
        }
        self.cohorts.remove(&key);
        for label in label_keys(pod.namespace(), pod.at("metadata.labels")) {
            if self.labelled.get_mut(&label).is_some_and(|keys| keys.remove(&key) && keys.is_empty()) {
                self.labelled.remove(&label);
            }
        }
    }

    fn controlled_by(&self, namespace: &str, uid: &str) -> impl Iterator<Item = &Cohort> + Clone + use<'_> {
        let controller = hash([namespace, uid]);
        self.cohorts.range((controller, u64::MIN)..=(controller, u64::MAX)).map(|(_, cohort)| &**cohort)
    }
}

impl Store {
    pub(super) fn note_in_census(&mut self, serial: Serial, before: Option<&Rc<Value>>, after: Option<&Rc<Value>>) {
        match before.or(after).map_or("", |object| object.kind()) {
            Pod::KIND => Rc::make_mut(&mut self.census).note(serial, before, after),
            Service::KIND => Rc::make_mut(&mut self.census).note_service(serial, before, after),
            _ => {}
        }
    }

    /// The unfinished pods that `owner` controls.
    pub fn cohorts_of(&self, owner: &Value) -> impl Iterator<Item = &Cohort> + Clone + use<'_> {
        self.census.controlled_by(owner.namespace(), owner.uid())
    }

    /// The unfinished pods of a namespace that nothing controls.
    pub fn orphan_cohorts(&self, namespace: &str) -> impl Iterator<Item = &Cohort> + use<'_> {
        self.census.controlled_by(namespace, "")
    }

    /// The unfinished pods of a namespace that carry all of a map's labels, in the order of their names.
    pub fn cohorts_with(&self, namespace: &str, labels: &Value) -> Vec<&Cohort> {
        let lists = label_keys(namespace, labels).map(|label| self.census.labelled.get(&label));
        let shortest = lists.min_by_key(|keys| keys.map_or(0, BTreeSet::len)).flatten();
        let candidates = shortest.into_iter().flatten().map(|key| &*self.census.cohorts[key]);
        let mut cohorts: Vec<_> = candidates.filter(|cohort| selector::has_labels(labels, cohort.labels())).collect();
        cohorts.sort_by_cached_key(|cohort| ObjectRef::of(cohort.sample()));
        cohorts
    }

    /// The Services of a namespace that have this label in their selector.
    pub fn selecting(&self, namespace: &str, key: &str, value: &str) -> impl Iterator<Item = &Rc<Value>> + use<'_> {
        self.census
            .services
            .get(&hash([namespace, key, value]))
            .into_iter()
            .flatten()
            .map(|serial| &self.objects[serial])
    }

    /// Like [`Self::cohorts_with`], for `matchLabels` and `matchExpressions`.
    pub fn cohorts_selected(&self, namespace: &str, wanted: &Value) -> Vec<&Cohort> {
        let mut cohorts = self.cohorts_with(namespace, &wanted["matchLabels"]);
        cohorts.retain(|cohort| selector::selects(wanted, cohort.labels()));
        cohorts
    }
}
