//! Writes a weight into the objects of each kind of router.
//!
//! Upstream: `NewTrafficRoutingReconciler` in `rollout/trafficrouting.go`.

pub(super) mod alb;
mod gateway;
mod gateway_headers;
pub(super) mod istio;
mod istio_routes;
mod istio_subsets;
mod nginx;

use sai_kinds::ObjectRef;
use sai_kinds::rollout::Router;
use sai_kinds::views::{CanaryStep, Ingress, WeightDestination};

use super::pass::{Pass, Stop};
use crate::reason::rollout::{RolloutReason, Weighting};

#[derive(Clone, Copy)]
pub(super) struct Route<'a> {
    pub weight: i64,
    pub canary_hash: &'a str,
    pub stable_hash: &'a str,
    /// An Experiment's.
    pub additional: &'a [WeightDestination],
}

impl Route<'_> {
    pub fn additional_weight(self) -> i64 {
        self.additional.iter().filter_map(WeightDestination::weight).sum()
    }
}

/// What becomes of the routes under `managedRoutes` in one reconcile.
///
/// The real controller clears them and then sets the step's own in two writes, which wake it again without end when
/// an aborted update's first step sets a route. We write the outcome once.
#[derive(Clone, Copy)]
pub(super) struct ManagedRoutes<'a> {
    pub cleared_for: Option<Weighting>,
    /// Absent when no step may set a route.
    pub step: &'a CanaryStep,
}

impl ManagedRoutes<'_> {
    fn is_set_by_step(self) -> bool {
        self.step.has_set_header_route() || self.step.has_set_mirror_route()
    }
}

pub(super) fn has_backend(ingress: &Ingress, service: &str) -> bool {
    let mut paths = ingress.spec().rules().iter().flat_map(|rule| rule.http().paths());
    paths.any(|path| path.backend().service().name() == service)
}

/// The real controller reads the paths of every rule, and the Service of every path, without looking first.
fn check_readable(ingress: &Ingress) -> Result<(), Stop> {
    let mut rules = ingress.spec().rules().iter();
    match rules.all(|rule| rule.has_http() && rule.http().paths().iter().all(|path| path.backend().has_service())) {
        true => Ok(()),
        false => Err(Stop::Crashed { ingress: ingress.name().to_owned() }),
    }
}

impl Pass<'_, '_> {
    pub(super) fn write_managed_routes(&mut self, routes: ManagedRoutes) -> Result<(), Stop> {
        if routes.cleared_for.is_none() && !routes.is_set_by_step() {
            return Ok(());
        }
        self.facts.spec.routing().simulated_routers().try_for_each(|router| match router {
            Router::Istio => self.manage_istio_routes(routes),
            Router::Alb => self.manage_alb_routes(routes),
            Router::Gateway => self.manage_gateway_rules(routes),
            Router::Nginx => Ok(()),
        })
    }

    pub(super) fn write_routers(&mut self, route: Route) -> Result<(), Stop> {
        let facts = self.facts;
        // A canary with no pod loses its traffic before anything that can fail or wait.
        if facts.new.available == 0 && facts.was.canary_weight().is_some_and(|weight| weight > 0) {
            self.write_weights(route)?;
        }
        self.label_subsets(route)?;
        self.write_weights(route)
    }

    fn write_weights(&mut self, route: Route) -> Result<(), Stop> {
        let written = self.facts.spec.routing().simulated_routers().try_for_each(|router| match router {
            Router::Istio => self.weigh_virtual_services(route),
            Router::Nginx => self.weigh_canary_ingresses(route.weight),
            Router::Alb => self.weigh_alb_actions(route),
            Router::Gateway => self.weigh_http_routes(route),
        });
        if let Err(Stop::Failed(message)) = &written {
            self.warning("TrafficRoutingError", message.clone());
        }
        written
    }

    fn tell_written(&mut self, object: &ObjectRef, weight: i64) {
        self.tell(RolloutReason::RouterWritten { object: object.clone(), share: self.facts.share(weight) });
    }

    fn tell_routes_changed(&mut self, object: &ObjectRef, routes: ManagedRoutes) {
        let (object, header, mirror) = (object.clone(), routes.step.set_header_route(), routes.step.set_mirror_route());
        self.tell(match routes.cleared_for {
            _ if header.has_match() => {
                let headers = header.match_().iter().map(|rule| rule.header_name().to_owned()).collect();
                RolloutReason::HeaderRouteSet { object, route: header.name().to_owned(), headers }
            }
            _ if mirror.has_match() => {
                let percent = mirror.percentage().unwrap_or(100);
                RolloutReason::MirrorRouteSet { object, route: mirror.name().to_owned(), percent }
            }
            Some(rule) => RolloutReason::RoutesCleared { object, rule },
            None => RolloutReason::RouteRemoved { object, route: [header.name(), mirror.name()].concat() },
        });
    }
}
