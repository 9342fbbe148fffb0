//! Providers that are not simulated. The learner gives the reply that one would have got or, where the conditions get no
//! `result` of a known shape, the measurement's verdict.

use super::measurement::{Reading, ask_verdict, judge, verdict_subject};
use super::metric::Metric;
use super::replies::{self, Parsed};
use super::script;
use crate::cluster::Context;
use crate::korean::analysis as korean;
use crate::reason::analysis::Mishap;
use crate::step::Notice;

pub(super) fn measure(ctx: &mut Context, metric: &Metric, provider: &str) -> Option<Reading> {
    let (why, shape) = (korean::unsupported_provider(provider), replies::shape(provider));
    let Some((reply, which)) = script::take_reply(ctx, metric) else {
        return match shape.filter(|_| ctx.world().outcome(&verdict_subject(metric)).is_none()) {
            Some(shape) => script::ask(ctx, metric, Notice::unsupported(why), example(metric, provider, shape.example)),
            None => ask_verdict(ctx, metric, &why),
        };
    };
    let parsed = match &shape {
        Some(shape) => (shape.read)(&reply),
        None => Some(Parsed::Result(sai_lang::expr::Value::decoded(&reply), reply.to_string())),
    };
    let mut reading = match parsed {
        _ if reply == script::UNAVAILABLE => {
            Reading::error(Mishap::Unavailable, "received non 2xx response code: 503".into())
        }
        Some(Parsed::Result(result, value)) => judge(ctx, metric, &result, value)?,
        Some(Parsed::Nothing(message)) => Reading::error(Mishap::NoValues, message.into()),
        None => {
            let example = example(metric, provider, shape?.example);
            return script::ask(ctx, metric, Notice::unsupported(korean::misshapen_reply(&example)), example);
        }
    };
    reading.reasons.push(which);
    Some(reading)
}

/// The query names the keys of a New Relic row, and so do the conditions.
fn example(metric: &Metric, provider: &str, usual: serde_json::Value) -> serde_json::Value {
    let fitted = (provider == "newRelic").then(|| super::web::example(metric, ""));
    fitted.filter(serde_json::Value::is_object).unwrap_or(usual)
}
