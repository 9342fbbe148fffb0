//! The world's scripted replies. Each request takes the next one, and the last repeats.

use serde_json::Value;

use super::measurement::notify;
use crate::cluster::{Context, names};
use crate::json::{Json, object};
use crate::reason::analysis::MetricReason;
use crate::step::{Notice, NoticeKind, Offer};

/// The reply that stands for HTTP 503.
pub(super) const UNAVAILABLE: &str = "unavailable";

struct Cursor<'a> {
    replies: &'a [Value],
    key: String,
    /// Tells one script from another, so that a rewritten one starts from its top.
    edition: u64,
    read: usize,
}

fn cursor<'a>(ctx: &'a Context, request: &str) -> Cursor<'a> {
    // A query in a YAML block ends in a line break that nobody would think of scripting.
    let request = if ctx.world().answers(request).is_empty() { request.trim() } else { request };
    let replies = ctx.world().answers(request);
    let edition = replies.iter().fold(0, |hash, reply| names::hash64(hash, reply.to_string().as_bytes()));
    let key = format!("answers/{request}");
    let kept = ctx.recall(&key);
    let read = kept.int("read").filter(|_| kept.at("edition") == edition).unwrap_or(0) as usize;
    Cursor { replies, key, edition, read }
}

pub(super) fn has_unread_replies(ctx: &Context, request: &str) -> bool {
    let cursor = cursor(ctx, request);
    cursor.read < cursor.replies.len()
}

/// The next reply, with the reason that says which it was. `None` when the request has no script.
pub(super) fn take_reply(ctx: &mut Context, request: &str) -> Option<(Value, MetricReason)> {
    let Cursor { replies, key, edition, read } = cursor(ctx, request);
    let (position, of) = ((read + 1).min(replies.len()), replies.len());
    let reply = replies.get(position.checked_sub(1)?)?.clone();
    if position != read {
        ctx.remember(&key, object([("edition", edition.into()), ("read", position.into())]));
    }
    Some((reply, MetricReason::Scripted { position, of }))
}

/// Gives a notice that offers to script the reply to a request.
pub(super) fn offer_script(ctx: &mut Context, kind: NoticeKind, text: String, request: &str) {
    notify(ctx, Notice::new(kind, text).offering(Offer::Answer(request.trim().to_owned())));
}
