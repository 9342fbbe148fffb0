//! Kubernetes quantities, such as `500m` and `1Gi`.
//!
//! Upstream: `ParseQuantity` and `CanonicalizeBytes` in `k8s.io/apimachinery/pkg/api/resource/quantity.go`.

use std::fmt;

const NANO: i128 = 1_000_000_000;
const LARGEST: i128 = i64::MAX as i128 * NANO;
const DECIMAL_UNITS: [&str; 10] = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"];
const BINARY_UNITS: [&str; 7] = ["", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];

#[derive(Clone, Copy, Debug)]
enum Notation {
    Decimal,
    Binary,
    Exponent,
}

/// An exact amount. It displays as the API server stores it: `0.5` is `500m`, and `1.5Gi` is `1536Mi`.
#[derive(Clone, Copy, Debug)]
pub struct Amount {
    /// In billionths of a unit.
    pub nanos: i128,
    notation: Notation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Malformed {
    Shape,
    Suffix,
}

impl Malformed {
    pub fn message(self) -> &'static str {
        match self {
            Self::Shape => {
                "quantities must match the regular expression '^([+-]?[0-9.]+)([eEinumkKMGTP]*[-+]?[0-9]*)$'"
            }
            Self::Suffix => "unable to parse quantity's suffix",
        }
    }
}

impl Amount {
    pub const ZERO: Self = Self { nanos: 0, notation: Notation::Decimal };

    pub fn parse(text: &str) -> Result<Self, Malformed> {
        let text = text.trim();
        let (whole, rest) = split_digits(text.strip_prefix(['+', '-']).unwrap_or(text));
        let (fraction, suffix) = rest.strip_prefix('.').map_or(("", rest), split_digits);
        let after_unit = suffix.trim_start_matches(|letter| "eEinumkKMGTP".contains(letter));
        if text.is_empty() || !split_digits(after_unit.strip_prefix(['+', '-']).unwrap_or(after_unit)).1.is_empty() {
            return Err(Malformed::Shape);
        }
        let (notation, factor, exponent) = unit(suffix).ok_or(Malformed::Suffix)?;
        let fraction = &fraction[..fraction.len().min(18)];
        let digits = whole.bytes().chain(fraction.bytes());
        let digits = digits.fold(0_i128, |sum, digit| sum.saturating_mul(10).saturating_add((digit - b'0').into()));
        let scaled = digits.saturating_mul(factor);
        let shift = exponent + 9 - fraction.len() as i64;
        let power = 10_i128.pow(shift.unsigned_abs().min(38) as u32);
        let nanos = if shift >= 0 { scaled.saturating_mul(power) } else { divide_up(scaled, power) }.min(LARGEST);
        Ok(Self { nanos: if text.starts_with('-') { -nanos } else { nanos }, notation })
    }

    /// A number or a string of a manifest.
    pub fn of(value: &serde_json::Value) -> Result<Self, Malformed> {
        Self::parse(&sai_lang::json::plain(value))
    }

    pub fn whole(count: i64) -> Self {
        Self { nanos: i128::from(count) * NANO, notation: Notation::Decimal }
    }

    pub fn units(self) -> f64 {
        self.nanos as f64 / NANO as f64
    }

    /// Rounded up to thousandths, as a container's resources are stored.
    pub fn in_thousandths(self) -> Self {
        const MILLI: i128 = NANO / 1000;
        Self { nanos: divide_up(self.nanos.abs(), MILLI) * MILLI * self.nanos.signum(), ..self }
    }

    pub fn is_whole(self) -> bool {
        self.nanos % NANO == 0
    }

    /// The sum keeps the notation of its first term that is not zero.
    pub fn plus(self, other: Self) -> Self {
        let notation = if self.nanos == 0 { other.notation } else { self.notation };
        Self { nanos: (self.nanos + other.nanos).clamp(-LARGEST, LARGEST), notation }
    }
}

fn divide_up(number: i128, divisor: i128) -> i128 {
    number / divisor + i128::from(number % divisor != 0)
}

fn split_digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
}

/// A suffix as its notation, a factor and a power of ten.
fn unit(suffix: &str) -> Option<(Notation, i128, i64)> {
    if let Some(position) = DECIMAL_UNITS.iter().position(|unit| *unit == suffix) {
        return Some((Notation::Decimal, 1, position as i64 * 3 - 9));
    }
    if let Some(position) = BINARY_UNITS.iter().position(|unit| *unit == suffix) {
        return Some((Notation::Binary, 1 << (10 * position), 0));
    }
    Some((Notation::Exponent, 1, suffix.strip_prefix(['e', 'E'])?.parse::<i32>().ok()?.into()))
}

/// Divides by `base` as often as it goes, and at most `most` times.
fn reduce(mut number: i128, base: i128, most: usize) -> (i128, usize) {
    let mut times = 0;
    while times < most && number % base == 0 {
        (number, times) = (number / base, times + 1);
    }
    (number, times)
}

impl fmt::Display for Amount {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (number, thousands) = reduce(self.nanos, 1000, DECIMAL_UNITS.len() - 1);
        match self.notation {
            _ if self.nanos == 0 => out.write_str("0"),
            Notation::Binary if self.is_whole() && self.nanos.abs() >= 1024 * NANO => {
                let (number, unit) = reduce(self.nanos / NANO, 1024, BINARY_UNITS.len() - 1);
                write!(out, "{number}{}", BINARY_UNITS[unit])
            }
            Notation::Exponent if thousands != 3 => write!(out, "{number}e{}", thousands as i64 * 3 - 9),
            _ => write!(out, "{number}{}", DECIMAL_UNITS[thousands]),
        }
    }
}

/// The amount in whole units, or `None` for a malformed one.
pub fn parse(text: &str) -> Option<f64> {
    Amount::parse(text).ok().map(Amount::units)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn amounts_are_stored_in_their_shortest_exact_form() {
        let stored = |text| Amount::parse(text).map(|amount| amount.to_string());
        let pairs = [("0.5", "500m"), ("2000m", "2"), ("1.5Gi", "1536Mi"), ("1024Mi", "1Gi"), ("0.5Ki", "512")];
        for (written, expected) in pairs.into_iter().chain([("12e6", "12e6"), ("1000", "1k"), ("-0.1", "-100m")]) {
            assert_eq!(stored(written).as_deref(), Ok(expected));
        }
        assert_eq!(stored("512MB"), Err(Malformed::Shape));
        assert_eq!(stored("1K"), Err(Malformed::Suffix));
        assert!(stored("99999999999999999999999999999999999999999999e2000000000").is_ok());
    }
}
