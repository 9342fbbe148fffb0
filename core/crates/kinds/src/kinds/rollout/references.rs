//! The routers that a Rollout names, and every object that it refers to.
//!
//! Upstream: `NewTrafficRoutingReconciler` in `rollout/trafficrouting.go`; `GetRolloutIngressKeys` in
//! `utils/ingress/ingress.go`.

use sai_lang::json::is_empty;
use serde_json::Value;

use super::{Declaration, INGRESS_CLASS};
use crate::ObjectRef;
use crate::views::{
    AlbRouting, AnalysisTemplate, ClusterAnalysisTemplate, DestinationRule, GatewayPlugin, HTTPRoute, Ingress,
    IstioService, IstioSubsets, NginxRouting, Rollout, Service, Strings, TrafficRouting, VirtualService,
};

/// The objects that a Rollout or an analysis template names, and none for any other kind.
pub fn referents(object: &Value) -> Vec<ObjectRef> {
    let template = AnalysisTemplate::of(object);
    match template.kind() {
        Rollout::KIND => Rollout::of(object).declaration().references(),
        AnalysisTemplate::KIND | ClusterAnalysisTemplate::KIND => {
            template.spec().templates().iter().map(|inner| inner.target(template.namespace())).collect()
        }
        _ => Vec::new(),
    }
}

/// A router that is simulated, in the order in which the controller writes to them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Router {
    Istio,
    Nginx,
    Alb,
    Gateway,
}

impl TrafficRouting {
    pub fn gateway(&self) -> &GatewayPlugin {
        self.plugins().argoproj_labs_gateway_api()
    }

    pub fn simulated_routers(&self) -> impl Iterator<Item = Router> + use<> {
        let named = [
            (Router::Istio, self.has_istio()),
            (Router::Nginx, self.has_nginx()),
            (Router::Alb, self.has_alb()),
            (Router::Gateway, self.gateway().exists()),
        ];
        named.into_iter().filter_map(|(router, is_named)| is_named.then_some(router))
    }

    pub fn has_any_plugin(&self) -> bool {
        !is_empty(self.plugins().json())
    }

    pub fn has_smi(&self) -> bool {
        self.has_at("smi")
    }

    pub fn has_apisix(&self) -> bool {
        self.has_at("apisix")
    }

    /// Whether it names one of the built-in routers that are not simulated, and so have no view.
    pub fn has_foreign_router(&self) -> bool {
        self.has_smi() || self.has_apisix() || ["ambassador", "appMesh", "traefik"].iter().any(|key| self.has_at(key))
    }

    /// An empty `trafficRouting` sizes pods as a router would, but sets no weight.
    pub fn has_router(&self) -> bool {
        self.simulated_routers().next().is_some() || self.has_foreign_router() || self.has_any_plugin()
    }

    pub fn manages(&self, route: &str) -> bool {
        self.place_of_managed(route).is_some()
    }

    /// Managed routes stand before all others, in the order of `managedRoutes`.
    pub fn place_of_managed(&self, route: &str) -> Option<usize> {
        self.managed_routes().iter().position(|managed| managed.name() == route)
    }
}

impl Ingress {
    /// Which proxy it is for. The older annotation outranks the field.
    pub fn class(&self) -> &str {
        self.annotation(INGRESS_CLASS).filter(|class| !class.is_empty()).unwrap_or(self.spec().ingress_class_name())
    }
}

impl GatewayPlugin {
    /// Whether it names gRPC, TCP or TLS routes, which are not simulated and so have no view.
    pub fn names_other_routes(&self) -> bool {
        let mut keys = self.json().as_object().into_iter().flatten().map(|(key, _)| key);
        keys.any(|key| ["grpc", "tcp", "tls"].iter().any(|kind| key.starts_with(kind)))
    }
}

fn listed_or_single<'a>(listed: &'a Strings, single: &'a str) -> Vec<&'a str> {
    listed.iter().chain([single]).filter(|name| !name.is_empty()).collect()
}

impl NginxRouting {
    pub fn ingress_names(&self) -> Vec<&str> {
        listed_or_single(self.stable_ingresses(), self.stable_ingress())
    }

    pub fn prefix(&self) -> &str {
        Some(self.annotation_prefix()).filter(|prefix| !prefix.is_empty()).unwrap_or("nginx.ingress.kubernetes.io")
    }
}

impl AlbRouting {
    pub fn ingress_names(&self) -> Vec<&str> {
        listed_or_single(self.ingresses(), self.ingress())
    }

    /// The annotation that says where an Ingress backend of this name leads.
    pub fn action_key(&self, backend: &str) -> String {
        format!("{}/actions.{backend}", self.prefix())
    }

    /// The annotation that says which requests that backend takes.
    pub fn condition_key(&self, backend: &str) -> String {
        format!("{}/conditions.{backend}", self.prefix())
    }

    fn prefix(&self) -> &str {
        Some(self.annotation_prefix()).filter(|prefix| !prefix.is_empty()).unwrap_or("alb.ingress.kubernetes.io")
    }
}

impl<'a> Declaration<'a> {
    pub fn canary_ingress(self, stable: &str) -> ObjectRef {
        Ingress::address(self.namespace(), &format!("{}-{stable}-canary", self.name()))
    }

    /// The backend of the ALB's Ingress whose action carries the weights.
    pub fn alb_backend(self) -> &'a str {
        Some(self.routing().alb().root_service())
            .filter(|root| !root.is_empty())
            .unwrap_or(self.canary().stable_service())
    }

    /// The Rollout's entries for its VirtualServices, each with the object that it names as `NAME` or `NAME.NAMESPACE`.
    pub fn virtual_services(self) -> impl Iterator<Item = (ObjectRef, &'a IstioService)> {
        let istio = self.routing().istio();
        istio.virtual_service().present().into_iter().chain(istio.virtual_services()).map(move |entry| {
            let mut parts = entry.name().split('.');
            let name = parts.next().unwrap_or_default();
            (VirtualService::address(parts.next().unwrap_or(self.namespace()), name), entry)
        })
    }

    pub fn subsets(self) -> &'a IstioSubsets {
        self.routing().istio().destination_rule()
    }

    pub fn destination_rule(self) -> Option<ObjectRef> {
        self.subsets().present().map(|subsets| DestinationRule::address(self.namespace(), subsets.name()))
    }

    pub fn gateway_namespace(self) -> &'a str {
        Some(self.routing().gateway().namespace()).filter(|name| !name.is_empty()).unwrap_or(self.namespace())
    }

    /// The HTTPRoutes that are given by name, each with whether it takes header routes.
    pub fn http_routes(self) -> impl Iterator<Item = (ObjectRef, bool)> {
        let plugin = self.routing().gateway();
        let listed = plugin.http_routes().iter().map(|route| (route.name(), route.use_header_routes()));
        let named = listed.chain([(plugin.http_route(), true)]).filter(|(name, _)| !name.is_empty());
        named.map(move |(name, takes_headers)| (HTTPRoute::address(self.gateway_namespace(), name), takes_headers))
    }

    /// The router objects that it names or makes.
    pub fn router_objects(self) -> Vec<ObjectRef> {
        let ingress = |name| Ingress::address(self.namespace(), name);
        let nginx = self.routing().nginx().ingress_names().into_iter();
        (nginx.flat_map(|name| [ingress(name), self.canary_ingress(name)]))
            .chain(self.routing().alb().ingress_names().into_iter().map(ingress))
            .chain(self.virtual_services().map(|(target, _)| target))
            .chain(self.http_routes().map(|(target, _)| target))
            .collect()
    }

    /// The objects into which it writes pod-template hashes.
    pub fn hash_holders(self) -> Vec<ObjectRef> {
        let services = self.services().map(|(_, name)| Service::address(self.namespace(), name));
        services.chain(self.destination_rule()).collect()
    }

    pub fn workload(self) -> Option<ObjectRef> {
        self.fields().workload_ref().present().map(|workload| self.neighbour(workload.kind(), workload.name()))
    }

    /// Everything that it names, whether or not that exists.
    pub fn references(self) -> Vec<ObjectRef> {
        let templates = self.analyses().flat_map(|(.., analysis)| analysis.templates());
        let templates = templates.map(|template| template.target(self.namespace()));
        templates.chain(self.router_objects()).chain(self.hash_holders()).chain(self.workload()).collect()
    }
}
