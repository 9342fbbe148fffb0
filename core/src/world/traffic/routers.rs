//! What each router's proxy makes of its objects. The Rollout only says where users come in: the weights and the
//! Services are read from the router's objects, so whoever edits those moves the requests.
//!
//! The world's users send no special header or parameter, so no header route takes them.

use sai_kinds::rollout::alb::{Forward, USE_ANNOTATION};
use sai_kinds::rollout::{Declaration, Router};
use sai_kinds::selector::has_labels;
use sai_kinds::views::{
    DestinationRule, HTTPBackend, HTTPRoute, HTTPRouteRule, Ingress, IstioMatch, IstioRoute, IstioTarget, Pod, Rollout,
    VirtualService, WeightDestination, omit_empty,
};

use super::split::{Backend, Network, Route};
use crate::store::Store;

/// With two routers, users meet the one at the cluster's edge.
pub(super) fn backends<'a>(network: Network<'a>, rollout: &'a Rollout) -> (Route, Vec<Backend<'a>>) {
    let spec = rollout.declaration();
    let uses = |wanted: Router| spec.routing().simulated_routers().any(|router| router == wanted);
    if uses(Router::Alb) {
        (Route::Alb, alb(network, spec).unwrap_or_default())
    } else if uses(Router::Nginx) {
        (Route::Nginx, nginx(network, spec).unwrap_or_default())
    } else if uses(Router::Istio) {
        (Route::Istio, istio(network, spec).unwrap_or_default())
    } else if spec.http_routes().next().is_some() || spec.routing().gateway().has_http_route_selector() {
        (Route::Gateway, gateway(network, spec).unwrap_or_default())
    } else if let Some(weights) = rollout.status().canary().weights().present() {
        let backend =
            |side: &WeightDestination| network.backend(side.service_name(), side.weight().unwrap_or(0) as f64);
        let sides = [weights.stable(), weights.canary()].into_iter().chain(weights.additional());
        (Route::Assumed, sides.map(backend).collect())
    } else {
        (Route::Assumed, vec![network.backend(spec.canary().stable_service(), 1.0)])
    }
}

/// One of an Ingress's ways in.
struct Entrance<'a> {
    ingress: &'a Ingress,
    host: &'a str,
    path: &'a str,
    backend: &'a str,
    port_name: &'a str,
    port_number: Option<i64>,
}

impl Entrance<'_> {
    /// The backend names an ALB action, and not a Service.
    fn is_action(&self) -> bool {
        self.port_name == USE_ANNOTATION
    }
}

fn entrances(ingress: &Ingress) -> impl Iterator<Item = Entrance<'_>> {
    let listed = ingress.spec().rules().iter().flat_map(move |rule| {
        rule.http().paths().iter().map(move |path| {
            let service = path.backend().service();
            (rule.host(), path.path(), service.name(), service.port().name(), service.port().number())
        })
    });
    let fallback = ingress.spec().default_backend().service().present();
    let all = listed.chain(fallback.map(|it| ("", "", it.name(), it.port().name(), it.port().number())));
    all.map(move |(host, path, backend, port_name, port_number)| Entrance {
        ingress,
        host,
        path,
        backend,
        port_name,
        port_number,
    })
}

/// What ingress-nginx counts a request under. One that goes to a canary keeps the main Ingress and the main Service.
pub(in crate::world) struct Front<'a> {
    pub ingress: &'a str,
    pub host: &'a str,
    pub path: &'a str,
    pub service: &'a str,
    /// The canary's upstream, as `NAMESPACE-SERVICE-PORT`. Empty for any other request.
    pub canary: String,
}

/// For the requests that are sent to a Service, if an Ingress leads there.
pub(in crate::world) fn nginx_front<'a>(store: &'a Store, namespace: &'a str, service: &str) -> Option<Front<'a>> {
    let is_alb = |ingress: &Ingress| {
        ingress.spec().ingress_class_name() == "alb" || ingress.annotation("kubernetes.io/ingress.class") == Some("alb")
    };
    let is_canary = |ingress: &Ingress| {
        ingress.metadata().annotations().iter().any(|(key, value)| key.ends_with("/canary") && value == "true")
    };
    let ingresses = Network { store, namespace }.all(Ingress::KIND).map(Ingress::of).filter(|ingress| !is_alb(ingress));
    let (twins, mains): (Vec<_>, Vec<_>) =
        ingresses.flat_map(entrances).filter(|way| !way.is_action()).partition(|way| is_canary(way.ingress));
    let front = |main: &Entrance<'a>, canary| Front {
        ingress: main.ingress.name(),
        host: main.host,
        path: main.path,
        service: main.backend,
        canary,
    };
    if let Some(main) = mains.iter().find(|main| main.backend == service) {
        return Some(front(main, String::new()));
    }
    let twin = twins.iter().find(|twin| twin.backend == service)?;
    let main = mains.iter().find(|main| (main.host, main.path) == (twin.host, twin.path))?;
    let port = twin.port_number.map_or(twin.port_name.to_owned(), |number| number.to_string());
    Some(front(main, format!("{namespace}-{service}-{port}")))
}

/// The first way in that names this backend, or else the first of all.
fn entrance_to<'a>(network: Network<'a>, ingresses: &[&str], backend: &str) -> Option<Entrance<'a>> {
    let ingress = Ingress::of(network.find(Ingress::KIND, ingresses.first()?));
    entrances(ingress).find(|entrance| entrance.backend == backend).or_else(|| entrances(ingress).next())
}

/// Without the port name `use-annotation` the action is never read, whatever weights it holds.
fn alb<'a>(network: Network<'a>, spec: Declaration<'a>) -> Option<Vec<Backend<'a>>> {
    let settings = spec.routing().alb();
    let entrance = entrance_to(network, &settings.ingress_names(), spec.alb_backend())?;
    if !entrance.is_action() {
        return Some(vec![network.backend(entrance.backend, 1.0)]);
    }
    let action = Forward::parse(entrance.ingress.annotation(&settings.action_key(entrance.backend))?)?;
    Some(action.targets.iter().map(|target| network.backend(&target.service, target.weight as f64)).collect())
}

fn nginx<'a>(network: Network<'a>, spec: Declaration<'a>) -> Option<Vec<Backend<'a>>> {
    let settings = spec.routing().nginx();
    let entrance = entrance_to(network, &settings.ingress_names(), spec.canary().stable_service())?;
    let setting = |ingress: &'a Ingress, name: &str| ingress.annotation(&format!("{}/{name}", settings.prefix()));
    let ingresses = network.all(Ingress::KIND).map(Ingress::of);
    let canaries = ingresses.filter(|ingress| setting(ingress, "canary") == Some("true")).flat_map(entrances);
    let canary = canaries.filter(|twin| (twin.host, twin.path) == (entrance.host, entrance.path)).find_map(|twin| {
        let number = |name| setting(twin.ingress, name)?.parse::<u32>().ok();
        let total = f64::from(number("canary-weight-total").unwrap_or(0).max(100));
        Some((network.backend(twin.backend, f64::from(number("canary-weight")?).min(total)), total))
    });
    let main = network.backend(entrance.backend, 1.0);
    Some(match canary {
        // NGINX passes over a canary that has no endpoints, but answers 503 to all when the main Service has none.
        Some((canary, total)) if !canary.pods.is_empty() && !main.pods.is_empty() => {
            vec![Backend { weight: total - canary.weight, ..main }, canary]
        }
        _ => vec![main],
    })
}

/// Splits `name`, `name.namespace` or `name.namespace.svc.cluster.local`.
fn locate<'a>(network: Network<'a>, host: &'a str) -> (Network<'a>, &'a str) {
    let mut parts = host.split('.');
    let name = parts.next().unwrap_or_default();
    (Network { namespace: parts.next().unwrap_or(network.namespace), ..network }, name)
}

fn istio<'a>(network: Network<'a>, spec: Declaration<'a>) -> Option<Vec<Backend<'a>>> {
    let (target, wanted) = spec.virtual_services().next()?;
    let service = VirtualService::of(network.store.get(&target)?);
    let home = Network { namespace: service.namespace(), ..network };
    let is_special = |rule: &IstioMatch| rule.has_headers() || rule.has_query_params();
    let is_open = |route: &&IstioRoute| route.match_().is_empty() || !route.match_().iter().all(is_special);
    let is_taken = |route: &&IstioRoute| route.match_().is_empty() || wanted.routes().contains(route.name());
    let routes = service.spec().http().iter().chain(service.spec().tls()).chain(service.spec().tcp());
    let mut routes = routes.filter(is_open);
    let targets = routes.clone().find(is_taken).or_else(|| routes.next())?.route();
    let backend = |target: &'a IstioTarget| {
        let (network, name) = locate(home, target.destination().host());
        let weight = if targets.len() == 1 { 1 } else { target.weight().unwrap_or(0) };
        let mut backend = network.backend(name, weight as f64);
        if target.destination().has_subset() {
            let rules = network.all(DestinationRule::KIND).map(|rule| DestinationRule::of(rule).spec());
            let mut subsets =
                rules.filter(|rule| locate(network, rule.host()).1 == name).flat_map(|rule| rule.subsets());
            let labels =
                subsets.find(|subset| subset.name() == target.destination().subset()).map(|subset| subset.labels());
            let own = |pod| Pod::of(pod).labels().json();
            backend.pods.retain(|pods| labels.is_some_and(|labels| has_labels(labels.json(), own(pods.sample()))));
        }
        backend
    };
    Some(targets.iter().map(backend).collect())
}

fn gateway<'a>(network: Network<'a>, spec: Declaration<'a>) -> Option<Vec<Backend<'a>>> {
    let home = Network { namespace: spec.gateway_namespace(), ..network };
    let selector = spec.routing().gateway().http_route_selector();
    let route = match spec.http_routes().next() {
        Some((target, _)) => HTTPRoute::of(network.store.get(&target)?),
        None => home.all(HTTPRoute::KIND).map(HTTPRoute::of).find(|route| selector.selects(route.labels()))?,
    };
    let (rules, stable) = (route.spec().rules(), spec.canary().stable_service());
    let leads_here = |rule: &&HTTPRouteRule| rule.backend_refs().iter().any(|backend| backend.name() == stable);
    let backend = |reference: &'a HTTPBackend| {
        let network = Network { namespace: omit_empty(reference.namespace()).unwrap_or(home.namespace), ..home };
        network.backend(reference.name(), reference.weight().unwrap_or(1) as f64)
    };
    Some(rules.iter().find(leads_here).or(rules.first())?.backend_refs().iter().map(backend).collect())
}
