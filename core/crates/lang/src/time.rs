//! The simulated clock's values, and durations as Go and kubectl write them.

use std::fmt;
use std::ops::{Add, Sub};

use jiff::Timestamp;
use serde_json::Value;

const EPOCH_UNIX_SECONDS: i64 = 1_767_225_600;

/// Whole seconds since the start of a run, which is 2026-01-01T00:00:00Z. Displays as RFC 3339.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Time(pub i64);

impl Time {
    /// Reads RFC 3339, as Go does: `2026-01-01T00:00:00Z`, also with a fraction or an offset.
    pub fn parse(text: &str) -> Option<Time> {
        // jiff takes all of ISO 8601, and so also times without seconds or separators.
        let has_shape = matches!(
            text.as_bytes(),
            [_, _, _, _, b'-', _, _, b'-', _, _, b'T', _, _, b':', _, _, b':', b'0'..=b'5', _, rest @ ..]
                if matches!(rest, [.., b'Z'] | [.., b'+' | b'-', _, _, b':', _, _])
        );
        let instant: Timestamp = text.parse().ok().filter(|_| has_shape)?;
        Some(Time(instant.as_second() - EPOCH_UNIX_SECONDS))
    }

    pub fn unix_seconds(self) -> i64 {
        self.0.saturating_add(EPOCH_UNIX_SECONDS)
    }

    /// The time since the start, as `02:05` or `1:02:05`.
    pub fn clock(self) -> String {
        let (hours, minutes, seconds) = (self.0 / 3600, self.0 / 60 % 60, self.0 % 60);
        if hours > 0 { format!("{hours}:{minutes:02}:{seconds:02}") } else { format!("{minutes:02}:{seconds:02}") }
    }

    /// In UTC, by `strftime`'s directives. A time beyond the year 9999 shows as the calendar's end.
    pub fn format(self, pattern: &str) -> String {
        self.instant().strftime(pattern).to_string()
    }

    /// The time of day, as `00:02:05`.
    pub fn time_of_day(self) -> String {
        self.format("%H:%M:%S")
    }

    fn instant(self) -> Timestamp {
        let end = if self.0 < 0 { Timestamp::MIN } else { Timestamp::MAX };
        Timestamp::from_second(self.unix_seconds()).unwrap_or(end)
    }
}

impl fmt::Display for Time {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:.0}", self.instant())
    }
}

impl From<Time> for Value {
    fn from(time: Time) -> Value {
        Value::String(time.to_string())
    }
}

impl Add<i64> for Time {
    type Output = Time;
    fn add(self, seconds: i64) -> Time {
        Time(self.0.saturating_add(seconds))
    }
}

impl Sub for Time {
    type Output = i64;
    fn sub(self, earlier: Time) -> i64 {
        self.0.saturating_sub(earlier.0)
    }
}

/// Reads a Go duration such as `1m30s` as seconds, fractions kept. A bare number is no duration, except `0`.
pub fn parse_duration_exactly(text: &str) -> Option<f64> {
    let (sign, mut rest) = match text.strip_prefix('-') {
        Some(rest) => (-1.0, rest),
        None => (1.0, text.strip_prefix('+').unwrap_or(text)),
    };
    if rest == "0" {
        return Some(0.0);
    }
    let is_numeric = |c: char| c.is_ascii_digit() || c == '.';
    let mut seconds = 0.0;
    loop {
        let (number, tail) = rest.split_at(rest.find(|c| !is_numeric(c))?);
        let (unit, tail) = tail.split_at(tail.find(is_numeric).unwrap_or(tail.len()));
        let (times, per) = match unit {
            "h" => (3600.0, 1.0),
            "m" => (60.0, 1.0),
            "s" => (1.0, 1.0),
            "ms" => (1.0, 1e3),
            "us" | "µs" | "μs" => (1.0, 1e6),
            "ns" => (1.0, 1e9),
            _ => return None,
        };
        seconds += number.parse::<f64>().ok()? * times / per;
        rest = tail;
        if rest.is_empty() {
            // Go counts nanoseconds in 64 bits.
            return (seconds < 9.3e9).then_some(sign * seconds);
        }
    }
}

/// Reads a Go duration, rounded up to the clock's whole seconds.
pub fn parse_duration(text: &str) -> Option<i64> {
    parse_duration_exactly(text).map(|seconds| seconds.ceil() as i64)
}

/// What Go's `time.ParseDuration` says of a text that is no duration.
pub fn duration_mistake(text: &str) -> String {
    let is_numeric = |c: char| c.is_ascii_digit() || c == '.';
    let unsigned = text.trim_start_matches(['+', '-']);
    let unknown =
        unsigned.split(is_numeric).find(|unit| !unit.is_empty() && parse_duration(&format!("1{unit}")).is_none());
    match unknown {
        Some(unit) if unsigned.starts_with(is_numeric) => format!("time: unknown unit {unit:?} in duration {text:?}"),
        None if unsigned.ends_with(is_numeric) => format!("time: missing unit in duration {text:?}"),
        _ => format!("time: invalid duration {text:?}"),
    }
}

/// Writes seconds as Go does: `1m30s`, `1h0m0s`.
pub fn go_duration(seconds: i64) -> String {
    let (sign, size) = (if seconds < 0 { "-" } else { "" }, seconds.unsigned_abs());
    match (size / 3600, size / 60 % 60, size % 60) {
        (0, 0, seconds) => format!("{sign}{seconds}s"),
        (0, minutes, seconds) => format!("{sign}{minutes}m{seconds}s"),
        (hours, minutes, seconds) => format!("{sign}{hours}h{minutes}m{seconds}s"),
    }
}

/// Writes seconds as kubectl's AGE column does: the older, the coarser.
pub fn age(seconds: i64) -> String {
    let pair = |big: i64, big_unit: char, small: i64, small_unit: char| match small {
        0 => format!("{big}{big_unit}"),
        _ => format!("{big}{big_unit}{small}{small_unit}"),
    };
    let (minutes, hours) = (seconds / 60, seconds / 3600);
    match minutes {
        ..2 => format!("{}s", seconds.max(0)),
        2..10 => pair(minutes, 'm', seconds % 60, 's'),
        10..180 => format!("{minutes}m"),
        180..480 => pair(hours, 'h', minutes % 60, 'm'),
        480..2880 => format!("{hours}h"),
        2880..11520 => pair(hours / 24, 'd', hours % 24, 'h'),
        _ => format!("{}d", hours / 24),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn timestamps_round_trip() {
        assert_eq!(Time(0).to_string(), "2026-01-01T00:00:00Z");
        for text in ["2028-02-29T23:59:59Z", "1999-12-31T01:02:03Z"] {
            assert_eq!(Time::parse(text).unwrap().to_string(), text);
        }
        assert_eq!(Time::parse("2026-01-01T09:00:05.5+09:00"), Some(Time(5)));
    }

    #[test]
    fn only_rfc_3339_is_a_time() {
        for text in [
            "어제 저녁 여섯 시 삼십 분",
            "2026-99-99x99:99:99Z",
            "2026-02-29T00:00:00Z",
            "2026-01-01T24:00:00Z",
            "2026-01-01T00:00:60Z",
            "2026-01-01T00:00:00",
            "2026-01-01T00:00Z",
            "2026-01-01 00:00:00Z",
            "2026-01-01T00:00:00+0900",
        ] {
            assert_eq!(Time::parse(text), None, "{text}");
        }
    }

    #[test]
    fn durations_follow_go() {
        let read = ["1m30s", "1.5h", "200ms", "0", "30", "1d", "", "s"].map(parse_duration);
        assert_eq!(read, [Some(90), Some(5400), Some(1), Some(0), None, None, None, None]);
        assert_eq!([go_duration(3600), age(119), age(125), age(600)], ["1h0m0s", "119s", "2m5s", "10m"]);
    }
}
