//! Where one workload's requests end up, going by the objects in the store.

use std::collections::BTreeSet;

use sai_kinds::pod;
use sai_kinds::rollout::HASH_LABEL;
use sai_kinds::views::{Pod, Rollout, Service, StringMap};
use sai_lang::json::Json;
use serde_json::Value;

use super::routers;
use crate::store::{Cohort, Store};
use crate::world::workload::{Workload, hash_of};

/// What decides where a request goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    /// There is neither a router nor a Service: every ready pod gets the same share.
    Pods,
    /// A Service's selector.
    Service,
    Nginx,
    Alb,
    Istio,
    Gateway,
    /// A router that is not simulated, which is taken to follow `status.canary.weights`.
    Assumed,
}

/// The requests that reach the pods of one template.
#[derive(Clone, Debug, PartialEq)]
pub struct Share<'a> {
    /// One of those pods, for their labels and containers.
    pub pod: &'a Pod,
    pub fraction: f64,
}

impl<'a> Share<'a> {
    pub fn hash(&self) -> &'a str {
        hash_of(self.pod)
    }

    fn is_for(&self, pod: &Pod) -> bool {
        self.hash() == hash_of(pod) && pod::images(self.pod.json()).eq(pod::images(pod.json()))
    }
}

/// The requests that one Service passes to one cohort, or to no pod.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::world) struct Flow<'a> {
    /// Absent where requests go straight to the pods.
    pub service: &'a Service,
    pub pod: Option<&'a Pod>,
    /// What each ready pod of the cohort gets.
    pub fraction: f64,
}

/// The fractions and `unserved` add up to 1.
#[derive(Clone, Debug, PartialEq)]
pub struct Split<'a> {
    /// Only templates that get requests are listed.
    pub shares: Vec<Share<'a>>,
    /// The fraction that reaches no ready pod, and so fails.
    pub unserved: f64,
    pub route: Route,
    pub(in crate::world) flows: Vec<Flow<'a>>,
    /// The Service through which users come, if no strategy names one.
    pub(super) entrance: Option<&'a Service>,
}

/// One destination of a router: a weight, and the pods behind it. Each cohort has a ready one.
pub(crate) struct Backend<'a> {
    pub weight: f64,
    pub service: &'a Service,
    pub pods: Vec<&'a Cohort>,
}

/// The ready pods and the Services of one namespace.
#[derive(Clone, Copy)]
pub(super) struct Network<'a> {
    pub store: &'a Store,
    pub namespace: &'a str,
}

impl<'a> Network<'a> {
    pub fn find(self, kind: &str, name: &str) -> &'a Value {
        self.store.find(kind, self.namespace, name).map_or(&Value::Null, |object| object)
    }

    pub fn all(self, kind: &str) -> impl Iterator<Item = &'a Value> + use<'a> {
        self.store.of_kind(kind).map(|object| &**object).filter(move |object| object.namespace() == self.namespace)
    }

    /// A Service that is missing, or has no selector, has no pods.
    pub fn backend(self, service: &str, weight: f64) -> Backend<'a> {
        let service = Service::of(self.find(Service::KIND, service));
        let wanted = service.spec().selector();
        let is_used = weight > 0.0 && !wanted.is_empty();
        let pods = if is_used { self.store.cohorts_with(self.namespace, wanted.json()) } else { Vec::new() };
        Backend { weight, service, pods: serving(pods) }
    }
}

fn serving(mut cohorts: Vec<&Cohort>) -> Vec<&Cohort> {
    cohorts.retain(|cohort| cohort.ready() > 0 && !pod::is_batch(cohort.sample()));
    cohorts
}

/// How a workload's requests are shared out at this instant, whether or not the world sends any.
pub fn split<'a>(store: &'a Store, workload: Workload<'a>) -> Split<'a> {
    let network = Network { store, namespace: workload.object().namespace() };
    let rollout = workload.as_rollout().unwrap_or(Rollout::absent());
    let strategy = rollout.spec().strategy();
    let mut entrance = None;
    let (route, backends) = if strategy.has_blue_green() {
        (Route::Service, vec![network.backend(strategy.blue_green().active_service(), 1.0)])
    } else if strategy.canary().traffic_routing().has_router() {
        routers::backends(network, rollout)
    } else {
        // Users come through a Service of the app's own if there is one. The stable and the canary one are for routers.
        let for_routers = [strategy.canary().stable_service(), strategy.canary().canary_service()];
        entrance = own_service(network, workload.template(store).metadata().labels(), for_routers);
        match entrance {
            Some(service) => (Route::Service, vec![network.backend(service.name(), 1.0)]),
            None => (Route::Pods, vec![selected(network, workload)]),
        }
    };
    let total: f64 = backends.iter().map(|backend| backend.weight.max(0.0)).sum();
    let unserved = if total > 0.0 { 0.0 } else { 1.0 };
    let mut split = Split { shares: Vec::new(), unserved, route, flows: Vec::new(), entrance };
    for Backend { weight, service, pods } in backends.iter().filter(|backend| backend.weight > 0.0) {
        if pods.is_empty() {
            split.unserved += weight / total;
            split.flows.push(Flow { service, pod: None, fraction: weight / total });
        }
        let all_ready: usize = pods.iter().map(|cohort| cohort.ready()).sum();
        for cohort in pods {
            let (pod, fraction) =
                (Pod::of(cohort.sample()), weight * cohort.ready() as f64 / (total * all_ready as f64));
            split.flows.push(Flow { service, pod: Some(pod), fraction: weight / (total * all_ready as f64) });
            // Two Services can select the same pods, as the stable and the canary one do between updates.
            match split.shares.iter_mut().find(|share| share.is_for(pod)) {
                Some(share) => share.fraction += fraction,
                None => split.shares.push(Share { pod, fraction }),
            }
        }
    }
    split
}

/// The Services that select pods with these labels, some of them more than once.
fn services_of<'a>(network: Network<'a>, labels: &StringMap, any_hash: bool) -> impl Iterator<Item = &'a Service> {
    let candidates = labels.iter().flat_map(move |(key, value)| network.store.selecting(network.namespace, key, value));
    candidates.map(|service| Service::of(service)).filter(move |service| {
        let mut wanted = service.spec().selector().iter().filter(|(key, _)| !any_hash || *key != HASH_LABEL);
        wanted.all(|(key, value)| labels.get(key) == Some(value))
    })
}

/// Their names, in order. With `any_hash`, also those that a Rollout has pointed at another version for now.
pub(in crate::world) fn selecting(store: &Store, namespace: &str, labels: &StringMap, any_hash: bool) -> Vec<String> {
    let names: BTreeSet<_> = services_of(Network { store, namespace }, labels, any_hash).map(|it| it.name()).collect();
    names.into_iter().map(str::to_owned).collect()
}

/// The first by name that selects pods with these labels, whatever their hash.
fn own_service<'a>(network: Network<'a>, labels: &StringMap, passed_over: [&str; 2]) -> Option<&'a Service> {
    let fits = |service: &&Service| !passed_over.contains(&service.name()) && service.controller().is_none();
    services_of(network, labels, true).filter(fits).min_by_key(|service| service.name())
}

fn selected<'a>(network: Network<'a>, workload: Workload<'a>) -> Backend<'a> {
    let wanted = workload.selector(network.store);
    let is_empty = wanted.match_labels().is_empty() && wanted.match_expressions().is_empty();
    let pods = if is_empty { Vec::new() } else { network.store.cohorts_selected(network.namespace, wanted.json()) };
    Backend { weight: 1.0, service: Service::absent(), pods: serving(pods) }
}
