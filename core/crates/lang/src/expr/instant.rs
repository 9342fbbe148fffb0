//! The expressions that give a time, as in a Prometheus `rangeQuery`: `now()` and `date()`, moved by `duration()`s.
//!
//! Upstream: `EvalTime` in `utils/evaluate/evaluate.go`.

use super::parser::{Node, Op};
use super::{Dialect, Error, Program, invalid, unsupported};
use crate::time::{Time, duration_mistake, parse_duration_exactly};

/// Each in seconds.
enum Quantity {
    Instant(f64),
    Duration(f64),
}

/// In Unix seconds.
pub fn instant(source: &str, now: Time) -> Result<f64, Error> {
    match quantity(&Program::parse_as(source, Dialect::Rollouts)?.root, now)? {
        Some(Quantity::Instant(seconds)) => Ok(seconds),
        Some(Quantity::Duration(_)) => invalid("expected time.Time, but got time.Duration"),
        None => unsupported(source.trim()),
    }
}

/// `None` for whatever else the language can say.
fn quantity(node: &Node, now: Time) -> Result<Option<Quantity>, Error> {
    use Quantity::{Duration, Instant};
    Ok(match (&node.op, node.children.as_slice()) {
        (Op::Call(name), []) if name == "now" => Some(Instant(now.unix_seconds() as f64)),
        (Op::Call(name), [Node { op: Op::Constant(argument), .. }]) => match (name.as_str(), argument.as_text()) {
            ("duration", Some(text)) => match parse_duration_exactly(text) {
                Some(seconds) => Some(Duration(seconds)),
                None => return invalid(duration_mistake(text)),
            },
            ("date", Some(text)) => date(text).map(|time| Instant(time.unix_seconds() as f64)),
            _ => None,
        },
        (Op::Binary(sign), [left, right]) => match (quantity(left, now)?, *sign, quantity(right, now)?) {
            (Some(Instant(time)), "+", Some(Duration(seconds)))
            | (Some(Duration(seconds)), "+", Some(Instant(time))) => Some(Instant(time + seconds)),
            (Some(Instant(time)), "-", Some(Duration(seconds))) => Some(Instant(time - seconds)),
            _ => None,
        },
        _ => None,
    })
}

fn date(text: &str) -> Option<Time> {
    let spellings = [text.to_owned(), format!("{text}T00:00:00Z"), format!("{}Z", text.replacen(' ', "T", 1))];
    spellings.iter().find_map(|spelling| Time::parse(spelling))
}
