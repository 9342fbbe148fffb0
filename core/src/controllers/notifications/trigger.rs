//! Whether a trigger's condition holds, and what its templates then say.
//!
//! Upstream: `Run` in notifications-engine's `pkg/triggers/service.go`.

use sai_kinds::views::{Application, Object};
use sai_lang::expr::{self, Error};
use sai_lang::json::{Json, plain};
use sai_lang::template::{self, Functions, Options};
use sai_lang::time::Time;
use serde_json::{Value, json};

use super::settings::{Settings, Subscription};

/// The functions that the controllers add, which are not simulated.
const HELPERS: [&str; 4] = ["time.", "repo.", "strings.", "sync.GetInfoItem"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Truth {
    True,
    False,
    /// All that could be worked out holds.
    Maybe,
}

/// `RolloutAborted` fires `on-rollout-aborted`.
pub(super) fn of_event(reason: &str) -> String {
    let words = reason
        .chars()
        .map(|it| if it.is_ascii_uppercase() { format!("-{}", it.to_ascii_lowercase()) } else { it.to_string() });
    format!("on{}", words.collect::<String>())
}

pub(super) fn scope(object: &Object, subscription: &Subscription, settings: &Settings) -> Value {
    let name = if object.kind() == Application::KIND { "app" } else { "rollout" };
    let context = Some(settings.entry("context")).filter(Value::is_object).unwrap_or(json!({}));
    json!({name: object.json(), "context": context, "recipient": subscription.recipient, "serviceType": subscription.service})
}

/// The scope for an event with this message. The real controller tells of a completed step before it counts it.
pub(super) fn at_event(scope: &Value, message: &str) -> Value {
    let mut scope = scope.clone();
    let step = message.strip_prefix("Rollout step ").and_then(|rest| rest.split_once('/'));
    if let Some(number) = step.and_then(|(number, _)| number.parse::<i64>().ok()) {
        scope.set("rollout.status.currentStepIndex", number - 1);
    }
    scope
}

/// The parts that a top-level `and` joins, or the whole if anything weaker joins them too.
fn conjuncts(when: &str) -> Vec<&str> {
    let (mut parts, mut start, mut depth, mut quote) = (Vec::new(), 0, 0, None);
    for (at, letter) in when.char_indices() {
        let begins = |signs: [&'static str; 2]| {
            signs.into_iter().find(|sign| depth == 0 && quote.is_none() && when[at..].starts_with(sign))
        };
        if begins([" or ", "||"]).is_some() {
            return vec![when];
        } else if let Some(sign) = begins([" and ", "&&"]) {
            parts.push(&when[start..at]);
            start = at + sign.len();
        }
        match letter {
            '"' | '\'' if quote.is_none_or(|open| open == letter) => quote = quote.xor(Some(letter)),
            '(' | '[' if quote.is_none() => depth += 1,
            ')' | ']' if quote.is_none() => depth -= 1,
            _ => {}
        }
    }
    parts.into_iter().chain(when.get(start..)).collect()
}

/// `None` for a condition without `when`, which only an event fires. One that fails to evaluate is false.
pub(super) fn truth(condition: &Value, scope: &Value) -> Option<Truth> {
    let when = Some(plain(&condition["when"])).filter(|when| !when.trim().is_empty())?.replace('\n', " ");
    let mut truth = Truth::True;
    for part in conjuncts(&when) {
        match expr::evaluate(part, scope) {
            Ok(expr::Value::Bool(true)) => {}
            Err(Error::Unsupported(_) | Error::TooLarge) => truth = Truth::Maybe,
            Err(Error::Invalid(_)) if HELPERS.iter().any(|helper| part.contains(helper)) => truth = Truth::Maybe,
            _ => return Some(Truth::False),
        }
    }
    Some(truth)
}

/// Nil is a value like any other.
pub(super) fn once_per(condition: &Value, scope: &Value) -> Option<String> {
    expr::evaluate(condition["oncePer"].as_str()?, scope).ok().map(|value| value.to_string())
}

/// The last template that has a message wins. One that cannot be filled in here is shown as it is written.
pub(super) fn message(settings: &Settings, condition: &Value, scope: &Value, now: Time) -> String {
    let names = condition["send"].items("").iter().map(|name| name.text(""));
    let mut texts = names
        .clone()
        .rev()
        .filter_map(|name| settings.entry(&format!("template.{name}"))["message"].as_str().map(str::to_owned));
    let Some(text) = texts.next() else { return names.collect::<Vec<_>>().join(", ") };
    let options = Options { name: "message", functions: Functions::Sprig, now, ..Options::default() };
    template::render(&text, scope, &options).unwrap_or(text).trim().to_owned()
}
