//! Writes a weight into the objects of each kind of router.
//!
//! Upstream: `NewTrafficRoutingReconciler` in `rollout/trafficrouting.go`.

mod gateway;
pub(super) mod istio;
pub(super) mod nginx;

use sai_kinds::ObjectRef;
use serde_json::Value;

use super::pass::{Pass, Stop};
use super::spec::{Spec, number};
use crate::reason::rollout::RolloutReason;

#[derive(Clone, Copy)]
pub(super) struct Route<'a> {
    pub weight: i64,
    pub canary_hash: &'a str,
    pub stable_hash: &'a str,
    /// An Experiment's destinations, as in `status.canary.weights.additional`.
    pub additional: &'a [Value],
}

impl Route<'_> {
    pub fn additional_weight(self) -> i64 {
        self.additional.iter().filter_map(|destination| number(destination, "weight")).sum()
    }
}

/// The router objects that a Rollout names or makes.
pub(super) fn objects(spec: Spec) -> Vec<ObjectRef> {
    let ingresses = nginx::stable_ingresses(spec).into_iter();
    let ingresses = ingresses.flat_map(|name| [spec.neighbour("Ingress", name), nginx::canary_ingress(spec, name)]);
    let virtual_services = istio::virtual_services(spec).iter().map(|wanted| istio::locate(spec, wanted));
    ingresses.chain(virtual_services).chain(gateway::named_routes(spec)).collect()
}

impl Pass<'_, '_> {
    /// Says whether a router confirms the weight, which only the Gateway API plugin does.
    pub(super) fn write_routers(&mut self, route: Route) -> Result<bool, Stop> {
        let facts = self.facts;
        // A canary with no pod loses its traffic before anything that can fail or wait.
        if facts.new.available == 0 && facts.was.weight("canary").is_some_and(|weight| weight > 0) {
            self.write_weights(route)?;
        }
        self.label_subsets(route)?;
        self.write_weights(route)?;
        Ok(!gateway::config(facts.spec).is_null())
    }

    fn write_weights(&mut self, route: Route) -> Result<(), String> {
        let written = self.weigh_virtual_services(route).and_then(|()| self.weigh_ingresses(route.weight));
        let written = written.and_then(|()| self.weigh_http_routes(route));
        written.inspect_err(|message| self.warning("TrafficRoutingError", message.clone()))
    }

    fn tell_written(&mut self, object: &ObjectRef, weight: i64) {
        self.tell(RolloutReason::RouterWritten { object: object.clone(), share: self.facts.share(weight) });
    }
}
