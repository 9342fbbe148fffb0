//! The world's scripted replies. Each request takes the next one, and the last repeats.

use sai_kinds::names;
use sai_lang::json::{Json, object};
use serde_json::Value;

use super::measurement::verdict_subject;
use super::metric::Metric;
use crate::cluster::Context;
use crate::korean::analysis as korean;
use crate::reason::analysis::MetricReason;
use crate::step::{Notice, Offer};
use crate::world::Entry;

/// The reply that stands for HTTP 503.
pub(super) const UNAVAILABLE: &str = "unavailable";

struct Cursor<'a> {
    request: String,
    replies: &'a [Value],
    key: String,
    /// Tells one script from another, so that a rewritten one starts from its top.
    edition: u64,
    read: usize,
}

/// What an answer is kept under. A query in a YAML block ends in a line break that nobody would think of scripting,
/// and the world travels in links, where a Secret's value must not.
pub(super) fn asked_as(metric: &Metric) -> String {
    match metric.spec.request().trim() {
        "" => verdict_subject(metric),
        request => metric.masked(request),
    }
}

fn cursor<'a>(ctx: &'a Context, metric: &Metric) -> Cursor<'a> {
    let spellings = [metric.spec.request(), metric.spec.request().trim()];
    let scripted = spellings.into_iter().find(|request| !ctx.world().answers(request).is_empty());
    let request = scripted.map_or_else(|| asked_as(metric), str::to_owned);
    let replies = ctx.world().answers(&request);
    let edition = replies.iter().fold(0, |hash, reply| names::hash64(hash, reply.to_string().as_bytes()));
    let key = format!("answers/{request}");
    let kept = ctx.recall(&key);
    let read = kept.int("read").filter(|_| kept.at("edition") == edition).unwrap_or(0) as usize;
    Cursor { request, replies, key, edition, read }
}

pub(super) fn has_unread_replies(ctx: &Context, metric: &Metric) -> bool {
    let cursor = cursor(ctx, metric);
    cursor.read < cursor.replies.len()
}

/// The next reply, with the reason that says which it was. `None` when the request has no script.
pub(super) fn take_reply(ctx: &mut Context, metric: &Metric) -> Option<(Value, MetricReason)> {
    let Cursor { request, replies, key, edition, read } = cursor(ctx, metric);
    let (position, of) = ((read + 1).min(replies.len()), replies.len());
    let Some(reply) = replies.get(position.saturating_sub(1)).cloned() else {
        ctx.seek(Entry::Replies(request));
        return None;
    };
    if position != read {
        ctx.remember(&key, object([("edition", edition.into()), ("read", position.into())]));
    }
    ctx.rest_on(Entry::Replies(request), korean::scripted(metric.name()));
    Some((reply, MetricReason::Scripted { position, of }))
}

pub(super) fn offer(metric: &Metric, example: Value) -> Offer {
    Offer::Answer { request: asked_as(metric), example }
}

/// Holds the run until the world has a reply like the example. There is nothing to return meanwhile.
pub(super) fn ask<T>(ctx: &mut Context, metric: &Metric, why: Notice, example: Value) -> Option<T> {
    let text = korean::what_reply(metric.name(), &metric.masked(&why.text));
    ctx.hold(Notice { text, ..why }.offering(offer(metric, example)));
    None
}
