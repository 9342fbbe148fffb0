//! One HTTP request within the cluster: from `curl`, a Workflow's `http` template or a Sensor's trigger.
//!
//! It is routed as the world's traffic is, and is not counted among that. Backends and pods take turns, so a hundred
//! requests show a split exactly.

mod proxies;
mod route;

use std::rc::Rc;

use sai_kinds::ObjectRef;
use sai_kinds::policy::network::{self, Direction};
use sai_kinds::views::Pod;
use serde_json::json;

use crate::cluster::{Cluster, Context};
use crate::controllers::events::source::webhook;
use crate::world::traffic::named_image;
use crate::world::version::tag;
use route::Destination;
pub(crate) use route::{is_in_cluster, target_port};

#[derive(Clone, Debug, Default)]
pub(crate) struct Request {
    pub method: String,
    pub url: Url,
    pub headers: Vec<(String, String)>,
    pub body: String,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Url {
    pub host: String,
    pub port: u16,
    /// With its query.
    pub path: String,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Response {
    pub status: u16,
    pub body: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Failure {
    /// Nothing in the cluster has this name. What lies outside is not simulated, so this is no verdict on it.
    UnknownHost,
    /// The Service has no such port.
    NoPort,
    /// The Service has no pod that is ready.
    NoPods,
    /// The pod listens on other ports, or on none yet.
    NotListening,
    /// The pod would answer in a way that is not simulated. The object that is being reconciled is held with that.
    NotSimulated,
    /// A NetworkPolicy might drop it. The object that is being reconciled is held with that question.
    Undecided,
}

impl Url {
    /// The scheme may be left out.
    pub fn parse(text: &str) -> Option<Url> {
        let (scheme, rest) = text.split_once("://").unwrap_or(("http", text));
        let (authority, path) = rest.split_at(rest.find(['/', '?', '#']).unwrap_or(rest.len()));
        let authority = authority.rsplit('@').next()?;
        let (host, port) = match (authority.split_once(':'), scheme) {
            (Some((host, port)), "http" | "https") => (host, port.parse().ok()?),
            (None, "http") => (authority, 80),
            (None, "https") => (authority, 443),
            _ => return None,
        };
        let path = format!("/{}", path.split('#').next()?.strip_prefix('/').unwrap_or(path));
        (!host.is_empty() && !host.contains(' ')).then(|| Url { host: host.to_ascii_lowercase(), port, path })
    }

    pub fn is_local(&self) -> bool {
        ["localhost", "127.0.0.1", "0.0.0.0"].contains(&self.host.as_str())
    }
}

impl Request {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().rfind(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
    }
}

/// Sends a request as from a pod in this namespace.
pub(crate) fn request(ctx: &mut Context, namespace: &str, request: &Request) -> Result<Response, Failure> {
    match route::choose(ctx.cluster, namespace, request)? {
        Destination::Proxy(status) => Ok(Response { status, body: format!("{}\n", status_text(status)) }),
        Destination::Pod(pod, port) => {
            let (object, store) = (ctx.get(&pod).unwrap_or_default(), ctx.store());
            let is_restricted =
                network::restricting(&pod.namespace, Pod::of(&object).labels(), Direction::Ingress, store).is_some();
            if is_restricted && !ctx.may_ignore_fields("NetworkPolicy", &["spec.ingress".to_owned()]) {
                return Err(Failure::Undecided);
            }
            deliver(ctx, &pod, port, request)
        }
    }
}

/// What a pod answers on one of its ports, however the request has reached it. A pod that is more than its image, such
/// as an EventSource's, takes the request here.
pub(crate) fn deliver(ctx: &mut Context, pod: &ObjectRef, port: u16, request: &Request) -> Result<Response, Failure> {
    let object = ctx.get(pod).unwrap_or_default();
    let pod = Pod::of(&object);
    if let Some(answer) = webhook::serve(ctx, pod, port, request) {
        return answer;
    }
    let (image, rate) = (named_image(ctx.store(), ctx.world(), pod), ctx.cluster.scene().answering(pod).error_rate);
    // The errors are spread evenly over a version's requests.
    let turn = take_turn(ctx.cluster, format!("errors of {image}")) as f64;
    let fails = ((turn + 1.0) * rate + 1e-9) as u64 > (turn * rate + 1e-9) as u64;
    let version = tag(image);
    let body =
        if fails { json!({"error": "Internal Server Error", "version": version}) } else { json!({"version": version}) };
    Ok(Response { status: if fails { 500 } else { 200 }, body: format!("{body}\n") })
}

/// Counts from 0.
fn take_turn(cluster: &mut Cluster, choice: String) -> u64 {
    let turns = Rc::make_mut(&mut cluster.processes.turns).entry(choice).or_default();
    *turns += 1;
    *turns - 1
}

pub(crate) fn status_text(status: u16) -> &'static str {
    match status {
        200 => "OK",
        400 => "Bad Request",
        401 => "Unauthorized",
        404 => "Not Found",
        405 => "Method Not Allowed",
        503 => "Service Unavailable",
        _ => "Internal Server Error",
    }
}
