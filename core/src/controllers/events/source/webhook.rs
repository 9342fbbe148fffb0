//! The HTTP server in an EventSource's pod. It answers at once, and its event reaches the bus in the source's next step.
//!
//! Upstream: `startServer` in `pkg/eventsources/common/webhook/webhook.go`; `HandleRoute` and `GetBody` in
//! `pkg/eventsources/sources/webhook/start.go`.

use sai_kinds::views::{EventSource, GithubSource, Pod, Secret, WebhookSource};
use sai_lang::json::Json;
use serde_json::{Value, json};

use super::{REQUEST, arrival, data_of, github};
use crate::cluster::Context;
use crate::controllers::events::program::{self, SOURCE};
use crate::controllers::http::{Failure, Request, Response};

const DEFAULT_MAX_PAYLOAD: i64 = 1024 * 1024;
const FORM: &str = "application/x-www-form-urlencoded";

/// A request that gives no event, and the answer to it.
type Refusal = Result<Response, Failure>;

fn answer(status: u16, body: impl Into<String>) -> Refusal {
    Ok(Response { status, body: body.into() })
}

/// `None` if the pod is not an EventSource's.
pub(crate) fn serve(ctx: &mut Context, pod: &Pod, port: u16, request: &Request) -> Option<Result<Response, Failure>> {
    let source = EventSource::from(SOURCE.declaration_in(pod)?);
    // Every type but the plain webhook has its route in a field of that name.
    let route_of = |settings| {
        WebhookSource::of(
            Some(GithubSource::of(settings).webhook().json()).filter(|it| !it.is_null()).unwrap_or(settings),
        )
    };
    let on_port: Vec<_> = source.events().filter(|event| route_of(event.settings).port().parse() == Ok(port)).collect();
    if on_port.is_empty() || program::working_bus(ctx.store(), source.json()).is_none() {
        return Some(Err(Failure::NotListening));
    }
    let path = request.url.path.split('?').next().unwrap_or_default();
    let Some(event) = on_port.iter().find(|event| route_of(event.settings).endpoint() == path) else {
        let has_pattern = on_port.iter().any(|event| route_of(event.settings).endpoint().contains('{'));
        return Some(match path {
            _ if has_pattern => Err(Failure::NotSimulated),
            "/health" => answer(200, "OK"),
            _ => answer(404, "404 page not found\n"),
        });
    };
    let route = route_of(event.settings);
    let data = authorize(ctx, source.namespace(), route, request).and_then(|()| match event.source_type {
        "webhook" => plain_data(route, request),
        "github" => github_data(GithubSource::of(event.settings), request),
        _ => Err(Err(Failure::NotSimulated)),
    });
    Some(data.map_or_else(std::convert::identity, |data| {
        ctx.publish(&REQUEST, arrival(&source.reference(), event.name, &data));
        answer(200, "success")
    }))
}

fn authorize(ctx: &mut Context, namespace: &str, route: &WebhookSource, request: &Request) -> Result<(), Refusal> {
    let Some(key) = route.auth_secret().present() else { return Ok(()) };
    let given = request.header("Authorization").and_then(|header| header.strip_prefix("Bearer "));
    let given = given.ok_or_else(|| answer(401, "Invalid Authorization Header"))?;
    let token = program::mounted(ctx, Secret::KIND, namespace, key).map_err(|_| Err(Failure::NotSimulated))?;
    if given == token { Ok(()) } else { Err(answer(401, "Invalid Auth token")) }
}

/// As Go's server has them: in its spelling, each a list, and without the host.
fn headers(request: &Request) -> Value {
    let capitalized = |word: &str| {
        let letters = word.chars().enumerate();
        letters
            .map(|(at, it)| if at == 0 { it.to_ascii_uppercase() } else { it.to_ascii_lowercase() })
            .collect::<String>()
    };
    let length = ("Content-Length".to_owned(), request.body.len().to_string());
    let sent = request.headers.iter().chain((!request.body.is_empty()).then_some(&length));
    let spelt = sent.map(|(name, value)| (name.split('-').map(capitalized).collect::<Vec<_>>().join("-"), value));
    let masked = spelt.filter(|(name, _)| name != "Host").map(|(name, value)| {
        let value = if name == "Authorization" { "*** Masked Auth Secret ***" } else { value };
        (name, value.to_owned())
    });
    lists(masked)
}

fn lists(pairs: impl Iterator<Item = (String, String)>) -> Value {
    let mut lists = json!({});
    pairs.for_each(|(name, value)| lists[name].push("", value.into()));
    lists
}

fn form(text: &str) -> Value {
    lists(form_urlencoded::parse(text.as_bytes()).into_owned())
}

/// curl's `-d` sends a form unless told otherwise, so JSON without its header arrives as one long key.
fn plain_data(route: &WebhookSource, request: &Request) -> Result<String, Refusal> {
    let most = route.max_payload_size().unwrap_or(DEFAULT_MAX_PAYLOAD);
    let body = match request.method.as_str() {
        method if method != route.method() => return Err(answer(400, "http method does not match")),
        "GET" => form(request.url.path.split_once('?').map_or("", |(_, query)| query)).to_string(),
        "POST" if request.header("Content-Type") == Some(FORM) => form(&request.body).to_string(),
        "POST" if request.body.len() as i64 > most => {
            return Err(answer(400, "failed to parse request body, http: request body too large"));
        }
        "POST" => match serde_json::from_str::<Value>(&request.body) {
            Ok(_) => request.body.clone(),
            Err(why) => {
                return Err(answer(400, format!("json: error calling MarshalJSON for type *json.RawMessage: {why}")));
            }
        },
        method => return Err(answer(400, format!("unsupoorted method: {method}"))),
    };
    Ok(data_of(&[("header", &headers(request).to_string()), ("body", &body)], route.metadata()))
}

fn github_data(hook: &GithubSource, request: &Request) -> Result<String, Refusal> {
    let content_type = request.header("Content-Type").unwrap_or_default().split(';').next().unwrap_or_default();
    let body = match content_type {
        "application/json" => request.body.clone(),
        FORM => form(&request.body)["payload"][0].as_str().unwrap_or_default().to_owned(),
        other => return Err(answer(400, format!("webhook request has unsupported Content-Type {other:?}"))),
    };
    if request.header("X-Hub-Signature-256").or(request.header("X-Hub-Signature")).is_some() {
        return Err(Err(Failure::NotSimulated));
    }
    if hook.has_webhook_secret() {
        return Err(answer(400, "missing signature"));
    }
    let body = serde_json::from_str(&body).map_err(|why| answer(400, why.to_string()))?;
    Ok(github::data(hook, &headers(request), Value::Object(body)))
}
