//! What an unquoted scalar means, by the YAML 1.1 rules that kubectl follows.

use serde_json::{Number, Value};

/// The largest magnitude up to which a float holds every integer.
const EXACT_INTEGERS: f64 = 9_007_199_254_740_992.0;

#[derive(Debug, PartialEq)]
pub(super) enum Plain {
    Text,
    Typed(Value),
    /// `.nan` or an infinity, under the name that Go gives it. JSON has no such number.
    NotFinite(&'static str),
}

pub(super) fn resolve(text: &str) -> Plain {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Plain::Typed(Value::Null),
        "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" | "true" | "True" | "TRUE" => Plain::Typed(true.into()),
        "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" | "false" | "False" | "FALSE" => {
            Plain::Typed(false.into())
        }
        ".nan" | ".NaN" | ".NAN" => Plain::NotFinite("NaN"),
        ".inf" | ".Inf" | ".INF" | "+.inf" | "+.Inf" | "+.INF" => Plain::NotFinite("+Inf"),
        "-.inf" | "-.Inf" | "-.INF" => Plain::NotFinite("-Inf"),
        _ if text.starts_with(|first: char| first.is_ascii_digit() || matches!(first, '+' | '-' | '.')) => {
            let digits = text.replace('_', "");
            integer(&digits).or_else(|| float(&digits)).map_or(Plain::Text, |number| Plain::Typed(number.into()))
        }
        _ => Plain::Text,
    }
}

fn integer(text: &str) -> Option<Number> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (radix, digits) = match unsigned.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &unsigned[2..]),
        [b'0', b'o' | b'O', ..] => (8, &unsigned[2..]),
        [b'0', b'b' | b'B', ..] => (2, &unsigned[2..]),
        [b'0', ..] => (8, unsigned),
        _ => (10, unsigned),
    };
    let magnitude = u64::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with('+'))?;
    if text.starts_with('-') { 0i64.checked_sub_unsigned(magnitude).map(Number::from) } else { Some(magnitude.into()) }
}

/// A whole float travels as JSON without its point, so the API server takes `2.0` for an integer.
fn float(text: &str) -> Option<Number> {
    let number = text.parse::<f64>().ok()?;
    if number.fract() == 0.0 && number.abs() <= EXACT_INTEGERS {
        return Some((number as i64).into());
    }
    Number::from_f64(number)
}
