//! What a proxy does with one request: Istio's, an Ingress controller's (NGINX or ALB), or a Gateway's.

use std::cmp::Reverse;
use std::rc::Rc;

use sai_kinds::rollout::alb::{Forward, HeaderCondition, USE_ANNOTATION};
use sai_kinds::views::Ingress;
use sai_lang::json::{Json, plain};
use sai_lang::pattern;
use serde_json::Value;

use super::Request;
use crate::store::Store;

const NGINX: &str = "nginx.ingress.kubernetes.io";
const ALB: &str = "alb.ingress.kubernetes.io";

/// A Service to which a proxy sends a share of the requests.
pub(super) struct Backend {
    pub namespace: String,
    pub host: String,
    pub port: Option<i64>,
    /// A DestinationRule's.
    pub subset: Option<String>,
    pub weight: u64,
}

/// The proxy's object, and where it sends the request. With no backend it has no route for it.
pub(super) type Routed<'a> = (&'a Rc<Value>, Vec<Backend>);

fn backend(namespace: &str, host: &str, port: Option<i64>, weight: Option<i64>) -> Backend {
    let weight = weight.map_or(1, |weight| weight.clamp(0, 1_000_000) as u64);
    Backend { namespace: namespace.to_owned(), host: host.to_owned(), port, subset: None, weight }
}

fn path_of(request: &Request) -> &str {
    request.url.path.split('?').next().unwrap_or_default()
}

fn whole_match(source: &str, text: &str) -> bool {
    pattern::compile(&format!("^(?:{source})$")).is_ok_and(|regex| regex.is_match(text))
}

/// A prefix counts by whole names.
fn is_below(path: &str, prefix: &str) -> bool {
    path.strip_prefix(prefix.trim_end_matches(['*', '/'])).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

pub(super) fn istio<'a>(
    store: &'a Store,
    request: &Request,
    is_for: impl Fn(&Value, &str) -> bool,
) -> Option<Routed<'a>> {
    let object = store
        .of_kind("VirtualService")
        .find(|object| object.items("spec.hosts").iter().any(|host| is_for(object, host.text(""))))?;
    let fits = |wanted: &Value, text: Option<&str>| {
        wanted.entries("").all(|(how, wanted)| match (how.as_str(), wanted.text(""), text) {
            ("exact", wanted, Some(text)) => text == wanted,
            ("prefix", wanted, Some(text)) => text.starts_with(wanted),
            (_, wanted, text) => text.is_some_and(|text| whole_match(wanted, text)),
        })
    };
    let query = |name: &str| {
        request.url.path.split(['?', '&']).skip(1).find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='))
    };
    let matches = |rule: &Value| {
        fits(&rule["uri"], Some(path_of(request)))
            && fits(&rule["method"], Some(&request.method))
            && rule
                .entries("headers")
                .all(|(name, wanted)| request.header(name).is_some() && fits(wanted, request.header(name)))
            && rule.entries("queryParams").all(|(name, wanted)| fits(wanted, query(name)))
    };
    let routes = object.items("spec.http").iter().chain(object.items("spec.tcp"));
    let route = routes
        .filter(|route| route.has("route"))
        .find(|route| route.items("match").is_empty() || route.items("match").iter().any(matches));
    let destinations = route.map_or(&[][..], |route| route.items("route"));
    let backends = destinations.iter().map(|share| {
        let weight = if destinations.len() == 1 { 1 } else { share.int("weight").unwrap_or(0) };
        let subset = share.at("destination.subset").as_str().map(str::to_owned);
        Backend {
            subset,
            ..backend(
                object.namespace(),
                share.text("destination.host"),
                share.int("destination.port.number"),
                Some(weight),
            )
        }
    });
    Some((object, backends.collect()))
}

pub(super) fn gateway<'a>(store: &'a Store, request: &Request, is_host: impl Fn(&str) -> bool) -> Option<Routed<'a>> {
    let hosts = |route: &&Rc<Value>| {
        route.items("spec.hostnames").iter().any(|host| is_host(host.text("")))
            || !route.has("spec.hostnames") && is_host("")
    };
    let object = store.of_kind("HTTPRoute").find(hosts)?;
    // The longest path wins, and then the most headers.
    let rank = |wanted: &Value| {
        let (path, value) = (path_of(request), wanted.text("path.value"));
        let has_header = |header: &Value| {
            let (found, value) = (request.header(header.text("name")), header.text("value"));
            if header.text("type") == "RegularExpression" {
                found.is_some_and(|found| whole_match(value, found))
            } else {
                found == Some(value)
            }
        };
        let fits = if wanted.text("path.type") == "Exact" { path == value } else { is_below(path, value) };
        (fits && wanted.items("headers").iter().all(has_header))
            .then(|| (value.trim_end_matches('/').len(), wanted.items("headers").len()))
    };
    let best = |rule: &Value| {
        if rule.items("matches").is_empty() {
            rank(&Value::Null)
        } else {
            rule.items("matches").iter().filter_map(rank).max()
        }
    };
    let rule = object
        .items("spec.rules")
        .iter()
        .rev()
        .filter_map(|rule| Some((best(rule)?, rule)))
        .max_by_key(|(rank, _)| *rank);
    let backends = rule.into_iter().flat_map(|(_, rule)| rule.items("backendRefs")).map(|reference| {
        let namespace = reference.at("namespace").as_str().unwrap_or(object.namespace());
        backend(namespace, reference.text("name"), reference.int("port"), reference.int("weight"))
    });
    Some((object, backends.collect()))
}

pub(super) fn ingress<'a>(
    store: &'a Store,
    request: &Request,
    is_host: impl Fn(&str) -> bool,
    has_pods: impl Fn(&Backend) -> bool,
) -> Option<Routed<'a>> {
    let setting = |ingress: &Value, name: &str| plain(&ingress.at("metadata.annotations")[name]);
    let is_canary = |ingress: &Value| setting(ingress, &format!("{NGINX}/canary")) == "true";
    let meets_conditions = |ingress: &Value, service: &str| {
        let conditions = HeaderCondition::parse_all(&setting(ingress, &format!("{ALB}/conditions.{service}")));
        conditions.iter().all(|HeaderCondition { header, values }| {
            request.header(header).is_some_and(|found| values.iter().any(|value| found.eq_ignore_ascii_case(value)))
        })
    };
    let rules = |ingress: &'a Rc<Value>| ingress.items("spec.rules").iter().filter(|rule| is_host(rule.text("host")));
    let entrance = |wants_canary: bool| {
        let ingresses = store.of_kind("Ingress").filter(|ingress| is_canary(ingress) == wants_canary);
        let paths = ingresses.flat_map(|ingress| {
            rules(ingress).flat_map(|rule| rule.items("http.paths")).map(move |path| (ingress, path))
        });
        let open = paths.filter(|(ingress, path)| {
            let fits = if path.text("pathType") == "Exact" {
                path_of(request) == path.text("path")
            } else {
                is_below(path_of(request), path.text("path"))
            };
            fits && meets_conditions(ingress, path.text("backend.service.name"))
        });
        open.min_by_key(|(ingress, path)| precedence(ingress, path))
    };
    let to = |ingress: &Value, path: &Value, weight| {
        backend(ingress.namespace(), path.text("backend.service.name"), path.int("backend.service.port.number"), weight)
    };
    let Some((object, path)) = entrance(false) else {
        return store
            .of_kind("Ingress")
            .find(|ingress| rules(ingress).next().is_some())
            .map(|ingress| (ingress, Vec::new()));
    };
    if path.text("backend.service.port.name") == USE_ANNOTATION {
        let action = Forward::parse(&setting(object, &format!("{ALB}/actions.{}", path.text("backend.service.name"))));
        let targets = action.into_iter().flat_map(|action| action.targets);
        let backends =
            targets.map(|it| backend(object.namespace(), &it.service, it.port.parse().ok(), Some(it.weight)));
        return Some((object, backends.collect()));
    }
    // NGINX passes over a canary that has no endpoints, but answers 503 to all when the main Service has none.
    let canary = entrance(true).filter(|(canary, own)| {
        own.text("path") == path.text("path") && has_pods(&to(canary, own, None)) && has_pods(&to(object, path, None))
    });
    let Some((canary, canary_path)) = canary else { return Some((object, vec![to(object, path, None)])) };
    let (weight, total) = canary_share(request, |name| setting(canary, &format!("{NGINX}/canary-{name}")));
    Some((object, vec![to(object, path, Some(total - weight)), to(canary, canary_path, Some(weight))]))
}

/// The least goes first. NGINX takes the longest path. The ALB takes exact paths, then prefixes by length, and only then
/// the others in their order, so a `Prefix` path hides a header route.
fn precedence(ingress: &Value, path: &Value) -> (u8, Reverse<usize>) {
    let length = Reverse(path.text("path").len());
    match path.text("pathType") {
        "Exact" => (0, length),
        "ImplementationSpecific" if Ingress::of(ingress).class() == "alb" => (2, Reverse(0)),
        _ => (1, length),
    }
}

/// A header decides before a cookie, and that before the weight.
fn canary_share(request: &Request, setting: impl Fn(&str) -> String) -> (i64, i64) {
    let (value, pattern) = (setting("by-header-value"), setting("by-header-pattern"));
    let by_word =
        |word: &str| ["never", "always"].iter().position(|known| *known == word).map(|is_always| is_always == 1);
    let by_header = request.header(&setting("by-header")).and_then(|found| match () {
        () if !value.is_empty() => (found == value).then_some(true),
        () if !pattern.is_empty() => {
            pattern::compile(&pattern).is_ok_and(|regex| regex.is_match(found)).then_some(true)
        }
        () => by_word(found),
    });
    let mut cookies = request.header("Cookie").into_iter().flat_map(|cookies| cookies.split(';'));
    let by_cookie =
        cookies.find_map(|cookie| by_word(cookie.trim().strip_prefix(&setting("by-cookie"))?.strip_prefix('=')?));
    let total = setting("weight-total").parse().unwrap_or(100).max(100);
    by_header
        .or(by_cookie)
        .map_or((setting("weight").parse().unwrap_or(0).clamp(0, total), total), |is_canary| (i64::from(is_canary), 1))
}
