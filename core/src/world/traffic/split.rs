//! Where one Rollout's requests end up, going by the objects in the store.

use sai_kinds::rollout::HASH_LABEL;
use sai_kinds::{ObjectRef, pod, selector};
use sai_lang::json::Json;
use serde_json::Value;

use super::routers;
use crate::store::Store;
use crate::world::World;

/// What decides where a request goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    /// There is neither a router nor a Service: every ready pod gets the same share.
    Pods,
    /// A Service's selector.
    Service,
    Nginx,
    Istio,
    Gateway,
    /// A router that is not simulated, which is taken to follow `status.canary.weights`.
    Assumed,
}

/// The requests that reach the pods of one template.
#[derive(Clone, Debug, PartialEq)]
pub struct Share {
    pub hash: String,
    pub image: String,
    pub fraction: f64,
    /// The ready pods that get them.
    pub ready_pods: u32,
}

impl Share {
    /// The image's tag, which is the metrics' `version` label.
    pub fn version(&self) -> &str {
        let named = self.image.split('@').next().unwrap_or_default();
        named.rsplit_once(':').map(|(_, tag)| tag).filter(|tag| !tag.contains('/')).unwrap_or("latest")
    }
}

/// The fractions and `unserved` add up to 1.
#[derive(Clone, Debug, PartialEq)]
pub struct Split {
    /// Only templates that get requests are listed.
    pub shares: Vec<Share>,
    /// The fraction that reaches no ready pod, and so fails.
    pub unserved: f64,
    pub route: Route,
}

impl Split {
    /// The fraction of all requests that fail.
    pub fn error_rate(&self, world: &World) -> f64 {
        let errors = self.shares.iter().map(|share| share.fraction * world.image(&share.image).error_rate);
        errors.sum::<f64>() + self.unserved
    }
}

/// One destination of a router: a weight, and the ready pods behind it.
pub(super) struct Backend<'a> {
    pub weight: f64,
    pub pods: Vec<&'a Value>,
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

    fn ready_pods(self, wanted: &dyn Fn(&Value) -> bool) -> Vec<&'a Value> {
        let serves = |pod: &&Value| wanted(pod.at("metadata.labels")) && pod::is_serving(pod) && !pod::is_batch(pod);
        self.all("Pod").filter(serves).collect()
    }

    /// A Service that is missing, or has no selector, has no pods.
    pub fn backend(self, service: &str, weight: f64) -> Backend<'a> {
        let wanted = self.find("Service", service).at("spec.selector");
        let is_used = weight > 0.0 && !sai_lang::json::is_empty(wanted);
        Backend { weight, pods: self.ready_pods(&|labels| is_used && selector::has_labels(wanted, labels)) }
    }
}

/// How a Rollout's requests are shared out at this instant, whether or not the world sends any.
pub fn split(store: &Store, rollout: &Value) -> Split {
    let network = Network { store, namespace: rollout.namespace() };
    let strategy = rollout.at("spec.strategy");
    let (route, backends) = if strategy.has("blueGreen") {
        (Route::Service, vec![network.backend(strategy.text("blueGreen.activeService"), 1.0)])
    } else if routers::is_named(strategy.at("canary.trafficRouting")) {
        routers::backends(network, rollout)
    } else {
        unrouted(network, rollout)
    };
    let total: f64 = backends.iter().map(|backend| backend.weight.max(0.0)).sum();
    let mut split = Split { shares: Vec::new(), unserved: if total > 0.0 { 0.0 } else { 1.0 }, route };
    for Backend { weight, pods } in backends.iter().filter(|backend| backend.weight > 0.0) {
        if pods.is_empty() {
            split.unserved += weight / total;
        }
        for (hash, image, ready_pods) in by_template(pods) {
            let fraction = weight * f64::from(ready_pods) / (total * pods.len() as f64);
            match split.shares.iter_mut().find(|share| share.hash == hash && share.image == image) {
                // Two Services can select the same pods, as the stable and the canary one do between updates.
                Some(share) => {
                    (share.fraction, share.ready_pods) = (share.fraction + fraction, share.ready_pods.max(ready_pods))
                }
                None => {
                    split.shares.push(Share { hash: hash.to_owned(), image: image.to_owned(), fraction, ready_pods })
                }
            }
        }
    }
    split
}

fn by_template<'a>(pods: &[&'a Value]) -> Vec<(&'a str, &'a str, u32)> {
    let mut groups = Vec::new();
    for pod in pods {
        let (hash, image) = (pod.label(HASH_LABEL).unwrap_or_default(), pod::image(pod));
        match groups.iter_mut().find(|(known_hash, known_image, _)| (*known_hash, *known_image) == (hash, image)) {
            Some((_, _, count)) => *count += 1,
            None => groups.push((hash, image, 1)),
        }
    }
    groups
}

/// Users come through a Service of the app's own if there is one. The stable and the canary Service are for routers.
fn unrouted<'a>(network: Network<'a>, rollout: &'a Value) -> (Route, Vec<Backend<'a>>) {
    let workload = network.find(rollout.text("spec.workloadRef.kind"), rollout.text("spec.workloadRef.name"));
    let declared = |path| if rollout.has(path) { rollout.at(path) } else { workload.at(path) };
    let labels = declared("spec.template.metadata.labels");
    let canary = rollout.at("spec.strategy.canary");
    let entrance = network.all("Service").find(|service| {
        let mut wanted = service.entries("spec.selector").filter(|(key, _)| *key != HASH_LABEL).peekable();
        wanted.peek().is_some()
            && wanted.all(|(key, value)| labels.get(key) == Some(value))
            && ![canary.text("stableService"), canary.text("canaryService")].contains(&service.name())
            && ObjectRef::controller_of(service).is_none()
    });
    if let Some(service) = entrance {
        return (Route::Service, vec![network.backend(service.name(), 1.0)]);
    }
    let wanted = declared("spec.selector");
    let pods = network.ready_pods(&|labels| !sai_lang::json::is_empty(wanted) && selector::selects(wanted, labels));
    (Route::Pods, vec![Backend { weight: 1.0, pods }])
}
