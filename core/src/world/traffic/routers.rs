//! What each router's proxy makes of its objects. The Rollout only says where users come in: the weights and the
//! Services are read from the router's objects, so whoever edits those moves the requests.

use sai_kinds::rollout::GATEWAY_PLUGIN;
use sai_kinds::selector;
use sai_lang::json::{Json, is_empty, plain};
use serde_json::Value;

use super::split::{Backend, Network, Route};

/// Whether `trafficRouting` names a router at all.
pub(super) fn is_named(routing: &Value) -> bool {
    routing.entries("").any(|(key, settings)| match key.as_str() {
        "managedRoutes" | "maxTrafficWeight" => false,
        "plugins" => !is_empty(settings),
        _ => !settings.is_null(),
    })
}

pub(super) fn backends<'a>(network: Network<'a>, rollout: &'a Value) -> (Route, Vec<Backend<'a>>) {
    let canary = rollout.at("spec.strategy.canary");
    let (routing, stable) = (canary.at("trafficRouting"), canary.text("stableService"));
    if routing.has("nginx") {
        (Route::Nginx, nginx(network, routing.at("nginx"), stable))
    } else if routing.has("istio") {
        (Route::Istio, istio(network, routing.at("istio")))
    } else if let Some(plugin) = routing.at("plugins").get(GATEWAY_PLUGIN).filter(|plugin| names_http_routes(plugin)) {
        (Route::Gateway, gateway(network, plugin, stable))
    } else {
        let weights = rollout.at("status.canary.weights");
        let sides = [weights.at("stable"), weights.at("canary")].into_iter().chain(weights.items("additional"));
        let backend = |side: &Value| network.backend(side.text("serviceName"), weight(side, 0.0));
        (
            Route::Assumed,
            if weights.is_null() { vec![network.backend(stable, 1.0)] } else { sides.map(backend).collect() },
        )
    }
}

fn weight(destination: &Value, default: f64) -> f64 {
    destination.at("weight").as_f64().unwrap_or(default)
}

/// A setting that has a single and a list form, of which users take the first.
fn first_of<'a>(settings: &'a Value, single: &str, first_listed: &str) -> &'a Value {
    settings.at(if settings.has(single) { single } else { first_listed })
}

/// An Ingress's ways in: host, path and Service.
fn entrances(ingress: &Value) -> Vec<[&str; 3]> {
    let mut entrances = Vec::new();
    for rule in ingress.items("spec.rules") {
        let paths = rule.items("http.paths").iter();
        entrances.extend(paths.map(|path| [rule.text("host"), path.text("path"), path.text("backend.service.name")]));
    }
    entrances.extend(ingress.at("spec.defaultBackend.service.name").as_str().map(|service| ["", "", service]));
    entrances
}

fn nginx<'a>(network: Network<'a>, settings: &Value, stable: &str) -> Vec<Backend<'a>> {
    let main = entrances(network.find("Ingress", first_of(settings, "stableIngress", "stableIngresses[0]").text("")));
    let Some(&[host, path, service]) = main.iter().find(|[_, _, service]| *service == stable).or(main.first()) else {
        return Vec::new();
    };
    let prefix = settings.at("annotationPrefix").as_str().unwrap_or("nginx.ingress.kubernetes.io");
    let setting = |ingress: &Value, name: &str| plain(&ingress.at("metadata.annotations")[format!("{prefix}/{name}")]);
    let canary = network.all("Ingress").filter(|ingress| setting(ingress, "canary") == "true").find_map(|ingress| {
        let [.., service] = entrances(ingress).into_iter().find(|entrance| entrance[..2] == [host, path])?;
        let number = |name| setting(ingress, name).parse::<u32>().ok();
        let total = f64::from(number("canary-weight-total").unwrap_or(0).max(100));
        Some((network.backend(service, f64::from(number("canary-weight")?).min(total)), total))
    });
    let main = network.backend(service, 1.0);
    match canary {
        // NGINX passes over a canary that has no endpoints, but answers 503 to all when the main Service has none.
        Some((canary, total)) if !canary.pods.is_empty() && !main.pods.is_empty() => {
            vec![Backend { weight: total - canary.weight, ..main }, canary]
        }
        _ => vec![main],
    }
}

/// Splits `name`, `name.namespace` or `name.namespace.svc.cluster.local`.
fn locate<'a>(network: Network<'a>, host: &'a str) -> (Network<'a>, &'a str) {
    let mut parts = host.split('.');
    let name = parts.next().unwrap_or_default();
    (Network { namespace: parts.next().unwrap_or(network.namespace), ..network }, name)
}

fn istio<'a>(network: Network<'a>, settings: &'a Value) -> Vec<Backend<'a>> {
    let reference = first_of(settings, "virtualService", "virtualServices[0]");
    let (home, name) = locate(network, reference.text("name"));
    let spec = home.find("VirtualService", name).at("spec");
    // Ordinary users send no special header or parameter.
    let is_special = |rule: &Value| rule.has("headers") || rule.has("queryParams");
    let is_open = |route: &&Value| route.items("match").is_empty() || !route.items("match").iter().all(is_special);
    let is_taken =
        |route: &&Value| route.items("match").is_empty() || reference.items("routes").contains(route.at("name"));
    let mut routes = ["http", "tls", "tcp"].into_iter().flat_map(|protocol| spec.items(protocol)).filter(is_open);
    let destinations =
        routes.clone().find(is_taken).or_else(|| routes.next()).map_or(&[][..], |route| route.items("route"));
    let backend = |destination: &'a Value| {
        let (network, service) = locate(home, destination.text("destination.host"));
        let mut backend =
            network.backend(service, if destinations.len() == 1 { 1.0 } else { weight(destination, 0.0) });
        if let Some(subset) = destination.at("destination.subset").as_str() {
            let rules =
                network.all("DestinationRule").filter(|rule| locate(network, rule.text("spec.host")).1 == service);
            let subset = rules.flat_map(|rule| rule.items("spec.subsets")).find(|known| known.text("name") == subset);
            let is_in =
                |pod: &Value, subset: &Value| selector::has_labels(subset.at("labels"), pod.at("metadata.labels"));
            backend.pods.retain(|pod| subset.is_some_and(|subset| is_in(pod.sample(), subset)));
        }
        backend
    };
    destinations.iter().map(backend).collect()
}

fn names_http_routes(plugin: &Value) -> bool {
    ["httpRoute", "httpRoutes", "httpRouteSelector"].into_iter().any(|field| plugin.has(field))
}

fn gateway<'a>(network: Network<'a>, plugin: &'a Value, stable: &str) -> Vec<Backend<'a>> {
    let home = Network { namespace: plugin.at("namespace").as_str().unwrap_or(network.namespace), ..network };
    let is_named = |route: &&Value| match first_of(plugin, "httpRoute", "httpRoutes[0].name").as_str() {
        Some(name) => route.name() == name,
        None => selector::selects(plugin.at("httpRouteSelector"), route.at("metadata.labels")),
    };
    let rules = home.all("HTTPRoute").find(is_named).map_or(&[][..], |route| route.items("spec.rules"));
    let leads_here = |rule: &&Value| rule.items("backendRefs").iter().any(|backend| backend.text("name") == stable);
    let backend = |reference: &'a Value| {
        let network = Network { namespace: reference.at("namespace").as_str().unwrap_or(home.namespace), ..home };
        network.backend(reference.text("name"), weight(reference, 1.0))
    };
    let rule = rules.iter().find(leads_here).or(rules.first());
    rule.map_or(&[][..], |rule| rule.items("backendRefs")).iter().map(backend).collect()
}
