//! Reading floats with the JSON parser. `str::parse::<f64>` would add a second one, whose table is 12 KB of the download.

/// Gives what `str::parse` gives, bit for bit: both round correctly.
pub fn parse(text: &str) -> Option<f64> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let is = |word: &str| unsigned.eq_ignore_ascii_case(word);
    let size = match () {
        () if is("nan") => f64::NAN,
        () if is("inf") || is("infinity") => f64::INFINITY,
        () => decimal(unsigned)?,
    };
    Some(if text.starts_with('-') { -size } else { size })
}

fn decimal(text: &str) -> Option<f64> {
    let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let power = exponent.strip_prefix(['+', '-']).unwrap_or(exponent);
    let are_digits = [whole, fraction, power].iter().all(|part| part.bytes().all(|byte| byte.is_ascii_digit()));
    if !are_digits || power.is_empty() || whole.len() + fraction.len() == 0 {
        return None;
    }
    // The JSON parser rounds a very long number correctly only if its digits all follow the point.
    let size = power.bytes().fold(0, |size, digit| (size * 10 + i64::from(digit - b'0')).min(i32::MAX.into()));
    let exponent = whole.len() as i64 + if exponent.starts_with('-') { -size } else { size };
    let json = serde_json::from_str::<serde_json::Value>(&format!("0.{whole}{fraction}e{exponent}"));
    // It refuses only what is too large.
    json.map_or(Some(f64::INFINITY), |number| number.as_f64())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    fn check(text: &str) {
        assert_eq!(super::parse(text).map(f64::to_bits), text.parse().ok().map(f64::to_bits), "{text}");
    }

    #[test]
    fn edges_agree_with_the_standard_parser() {
        let edges = "|.|-|+.5|5.|-0|007|1e|1e+|e5|.e5|1.e5|--1| 1|1_0|0x10|１|-inf|Infinity|+NaN|-nan|infinit|1e309|1e-400|\
            0e99999999999|1e99999999999|1e-99999999999|1.7976931348623157e308|1.7976931348623159e308|4.9e-324|\
            2.4703282292062327e-324|2.4703282292062328e-324|2.2250738585072011e-308|9007199254740993";
        edges.split('|').for_each(check);
        // Halfway between two floats, and just above it by a digit far down.
        for tail in ["", "1"] {
            check(&format!("9007199254740993.{}{tail}", "0".repeat(1000)));
            check(&format!("9007199254740993{}{tail}e-{}", "0".repeat(1000), 1000 + tail.len()));
        }
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), cases: 20_000, ..Config::default() })]
        #[test]
        fn any_text_agrees_with_the_standard_parser(
            text in "[-+]?[0-9]{0,25}(\\.[0-9]{0,25})?([eE][-+]?[0-9]{0,3})?|[-+.eE0-9infa ]{0,6}",
        ) {
            check(&text);
        }
    }
}
