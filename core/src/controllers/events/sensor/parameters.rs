//! Takes values out of events, and puts them into what a trigger sends.
//!
//! Upstream: `ResolveParamValue`, `ApplyParams` and `ConstructPayload` in `pkg/sensors/triggers/params.go`.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use sai_kinds::events::ParameterOperation;
use sai_kinds::views::{List, ParameterSource, TriggerParameter};
use sai_lang::gjson::{self, Found};
use sai_lang::template::{self, Functions, Numbers, Options};
use serde_json::{Value, json};

use super::Events;
use crate::cluster::Context;
use crate::controllers::events::bus::Event;
use crate::controllers::events::korean;
use crate::controllers::events::program::{Held, ask};
use crate::controllers::events::source::github;

/// Why a trigger did not get done.
pub(super) enum Stop {
    /// In the Sensor's words.
    Failed(String),
    Held,
}

impl From<Held> for Stop {
    fn from(_: Held) -> Stop {
        Stop::Held
    }
}

impl From<String> for Stop {
    fn from(message: String) -> Stop {
        Stop::Failed(message)
    }
}

/// Reads a path in `json`, which is the event's data or its context.
pub(super) fn look_up(ctx: &mut Context, event: &Event, json: &str, path: &str) -> Result<Option<Found>, Held> {
    match gjson::get(json, path) {
        Ok(None) if event.is_partial && github::may_be_in_a_real_push(path) => {
            Err(ask(ctx, korean::not_in_our_push(path)))
        }
        Ok(found) => Ok(found),
        Err(gjson::Unsupported) => Err(ask(ctx, korean::not_simulated(path))),
    }
}

pub(super) fn render(ctx: &mut Context, text: &str, input: Value) -> Result<Result<String, String>, Held> {
    let (now, seed) = (ctx.now(), ctx.now().0.unsigned_abs() + ctx.store().version());
    let options = Options {
        name: "param",
        functions: Functions::Sprig,
        numbers: Numbers::Floats,
        now,
        seed,
        ..Options::default()
    };
    Ok(match template::render(text, &json!({"Input": input}), &options) {
        Ok(out) if out.is_empty() || out == "<no value>" => {
            Err(format!("template evaluated to empty string or no value: {text}"))
        }
        Ok(out) => Ok(out),
        Err(template::Error::Unsupported(_) | template::Error::Bound) => {
            return Err(ask(ctx, korean::not_simulated(text)));
        }
        Err(error) => Err(error.to_string()),
    })
}

/// A value as text, and as JSON if `useRawData` keeps its type.
pub(super) struct Resolved {
    pub text: String,
    raw: Option<Value>,
}

impl From<String> for Resolved {
    fn from(text: String) -> Resolved {
        Resolved { text, raw: None }
    }
}

/// A template comes first, then the key, then the default. `None` where the dependency had no part in this firing.
pub(super) fn resolve(ctx: &mut Context, source: &ParameterSource, events: &Events) -> Result<Option<Resolved>, Stop> {
    let default = || source.value().map(|value| Resolved::from(value.to_owned()));
    let Some(event) = events.get(source.dependency_name()) else { return Ok(default()) };
    let (json, key, text) =
        match (source.data_key(), source.data_template(), source.context_key(), source.context_template()) {
            ("", "", "", "") => {
                let whole =
                    || format!(r#"{{"context":{},"data":"{}"}}"#, event.context(), STANDARD.encode(&*event.data));
                return Ok(Some(default().unwrap_or_else(|| whole().into())));
            }
            ("", "", key, text) => (event.context(), key, text),
            (key, text, ..) => (event.data.to_string(), key, text),
        };
    let mut why = String::new();
    if !text.is_empty() {
        let rendered = render(ctx, text, serde_json::from_str(&json).unwrap_or_default())?;
        if event.is_partial && rendered.as_ref().map_or(true, |out| out.contains("<no value>")) {
            return Err(ask(ctx, korean::not_in_our_push(text)).into());
        }
        match rendered {
            Ok(out) => return Ok(Some(out.into())),
            Err(message) => why = message,
        }
    }
    if !key.is_empty() {
        if let Some(found) = look_up(ctx, event, &json, key)? {
            let value = found.value();
            let text = if value.is_null() { found.0 } else { found.text() };
            return Ok(Some(Resolved { text, raw: Some(value).filter(|it| source.use_raw_data() && !it.is_string()) }));
        }
        why = format!("key {key} does not exist to in the event payload");
    }
    let unresolved = || format!("unable to resolve '{}' parameter value. err: {why}", source.dependency_name());
    Ok(Some(default().ok_or_else(unresolved)?))
}

fn set(ctx: &mut Context, target: &mut Value, path: &str, value: Resolved) -> Result<(), Stop> {
    let outcome = gjson::set(target, path, value.raw.unwrap_or(value.text.into()));
    Ok(outcome.map_err(|_| ask(ctx, korean::not_simulated(path)))??)
}

pub(super) fn apply(
    ctx: &mut Context,
    target: &mut Value,
    parameters: &List<TriggerParameter>,
    events: &Events,
) -> Result<(), Stop> {
    for parameter in parameters {
        let Some(mut value) = resolve(ctx, parameter.src(), events)? else { continue };
        let current = || gjson::get(&target.to_string(), parameter.dest()).ok().flatten().map(|found| found.text());
        let joined = match parameter.operation() {
            Some(ParameterOperation::Append) => current().map(|current| current + &value.text),
            Some(ParameterOperation::Prepend) => current().map(|current| format!("{}{current}", value.text)),
            Some(ParameterOperation::Overwrite) | None => None,
        };
        if let Some(joined) = joined {
            value = joined.into();
        }
        set(ctx, target, parameter.dest(), value)?;
    }
    Ok(())
}

/// A parameter without a destination is the whole payload.
pub(super) fn payload(ctx: &mut Context, parameters: &List<TriggerParameter>, events: &Events) -> Result<String, Stop> {
    let mut payload = Value::Null;
    for parameter in parameters {
        match (resolve(ctx, parameter.src(), events)?, parameter.dest()) {
            (Some(value), "") => return Ok(value.text),
            (None, "") => {}
            (Some(value), path) => set(ctx, &mut payload, path, value)?,
            (None, _) => return Err(crashes(ctx, parameter).into()),
        }
    }
    Ok(if payload.is_null() { String::new() } else { payload.to_string() })
}

/// The real Sensor follows a nil pointer here.
pub(super) fn crashes(ctx: &mut Context, parameter: &TriggerParameter) -> Held {
    ask(ctx, korean::needs_default(parameter.src().dependency_name()))
}
