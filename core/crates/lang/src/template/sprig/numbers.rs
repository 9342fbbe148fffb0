//! Conversions and arithmetic.

use crate::template::Param::{Any, Float, Int, Text};
use crate::template::{Call, CallError, Data, Function, Value};

const DIVIDE_BY_ZERO: &str = "runtime error: integer divide by zero";

pub(super) const FUNCTIONS: &[Function] = &[
    Function::new("int", &[Any], |call| Ok(Value::int(integer(&call.args[0])))),
    Function::new("int64", &[Any], |call| Ok(integer(&call.args[0]).into())),
    Function::new("float64", &[Any], |call| Ok(float(&call.args[0]).into())),
    Function::new("atoi", &[Text], |call| Ok(Value::int(call.text(0).parse().unwrap_or(0)))),
    Function::new("toDecimal", &[Any], |call| {
        Ok(i64::from_str_radix(&call.args[0].to_string(), 8).unwrap_or(0).into())
    }),
    Function::variadic("add", &[], Any, |call| Ok(integers(call, i64::wrapping_add))),
    Function::new("add1", &[Any], |call| Ok(integer(&call.args[0]).wrapping_add(1).into())),
    Function::new("sub", &[Any, Any], |call| Ok(integers(call, i64::wrapping_sub))),
    Function::variadic("mul", &[Any], Any, |call| Ok(integers(call, i64::wrapping_mul))),
    Function::new("div", &[Any, Any], |call| {
        Ok(integer(&call.args[0]).checked_div(integer(&call.args[1])).ok_or(DIVIDE_BY_ZERO)?.into())
    }),
    Function::new("mod", &[Any, Any], |call| {
        Ok(integer(&call.args[0]).checked_rem(integer(&call.args[1])).ok_or(DIVIDE_BY_ZERO)?.into())
    }),
    Function::variadic("max", &[Any], Any, |call| Ok(integers(call, i64::max))),
    Function::variadic("biggest", &[Any], Any, |call| Ok(integers(call, i64::max))),
    Function::variadic("min", &[Any], Any, |call| Ok(integers(call, i64::min))),
    Function::variadic("addf", &[], Any, |call| Ok(decimal(floats(call, |a, b| a + b)))),
    Function::new("add1f", &[Any], |call| Ok(decimal(float(&call.args[0]) + 1.0))),
    Function::variadic("subf", &[Any], Any, |call| Ok(decimal(floats(call, |a, b| a - b)))),
    Function::variadic("mulf", &[Any], Any, |call| Ok(decimal(floats(call, |a, b| a * b)))),
    Function::variadic("divf", &[Any], Any, |call| match floats(call, |a, b| a / b) {
        quotient if quotient.is_finite() => Ok(format!("{quotient:.16}").parse().unwrap_or(quotient).into()),
        _ => Err("decimal division by 0".into()),
    }),
    Function::variadic("maxf", &[Any], Any, |call| Ok(floats(call, f64::max).into())),
    Function::variadic("minf", &[Any], Any, |call| Ok(floats(call, f64::min).into())),
    Function::new("floor", &[Any], |call| Ok(float(&call.args[0]).floor().into())),
    Function::new("ceil", &[Any], |call| Ok(float(&call.args[0]).ceil().into())),
    Function::variadic("round", &[Any, Int], Float, |call| {
        let scale = libm::pow(10.0, call.int(1) as f64);
        let scaled = float(&call.args[0]) * scale;
        let rounds_up = scaled.fract() >= call.args.get(2).map_or(0.5, float);
        Ok((if rounds_up { scaled.ceil() } else { scaled.floor() } / scale).into())
    }),
    Function::new("until", &[Int], |call| steps(call, 0, call.int(0), call.int(0).signum())),
    Function::new("untilStep", &[Int, Int, Int], |call| steps(call, call.int(0), call.int(1), call.int(2))),
    Function::variadic("seq", &[], Int, sequence),
];

/// Go's `ParseInt` with base 0, to which `010` is 8.
pub(in crate::template) fn parse_integer(text: &str) -> Option<i64> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text).replace('_', "");
    let (radix, digits) = match unsigned.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &unsigned[2..]),
        [b'0', b'o' | b'O', ..] => (8, &unsigned[2..]),
        [b'0', b'b' | b'B', ..] => (2, &unsigned[2..]),
        [b'0', ..] => (8, &unsigned[..]),
        _ => (10, &unsigned[..]),
    };
    let sign = if text.starts_with('-') { '-' } else { '+' };
    i64::from_str_radix(&format!("{sign}{digits}"), radix).ok()
}

/// What cannot be read as a number is 0.
pub(super) fn integer(value: &Value) -> i64 {
    match &value.data {
        Data::Int(number) | Data::Int64(number) => *number,
        Data::Text(text) => {
            let whole = text.split_once('.').filter(|(_, fraction)| fraction.bytes().all(|digit| digit == b'0'));
            parse_integer(whole.map_or(text, |(whole, _)| whole)).unwrap_or(0)
        }
        _ => float(value) as i64,
    }
}

fn float(value: &Value) -> f64 {
    match &value.data {
        Data::Int(number) | Data::Int64(number) => *number as f64,
        Data::Float(number) => *number,
        Data::Text(text) => text.parse().unwrap_or(0.0),
        Data::Bool(true) => 1.0,
        _ => 0.0,
    }
}

fn integers(call: &Call, combine: fn(i64, i64) -> i64) -> Value {
    call.args.iter().map(integer).reduce(combine).unwrap_or(0).into()
}

fn floats(call: &Call, combine: fn(f64, f64) -> f64) -> f64 {
    call.args.iter().map(float).reduce(combine).unwrap_or(0.0)
}

/// sprig reckons in decimals, where 0.1 and 0.2 make 0.3.
fn decimal(number: f64) -> Value {
    format!("{number:.14e}").parse().unwrap_or(number).into()
}

fn steps(call: &Call, start: i64, stop: i64, step: i64) -> Result<Value, CallError> {
    let distance = stop.saturating_sub(start);
    let count = if step == 0 || distance.signum() != step.signum() {
        0
    } else {
        distance.unsigned_abs().div_ceil(step.unsigned_abs())
    };
    call.reserve(usize::try_from(count).unwrap_or(usize::MAX), size_of::<Value>())?;
    Ok(Value::list((0..count as i64).map(|index| Value::int(start.wrapping_add(index.wrapping_mul(step))))))
}

fn sequence(call: &mut Call) -> Result<Value, CallError> {
    let (start, step, end) = match call.args.len() {
        1 => (1, None, call.int(0)),
        2 => (call.int(0), None, call.int(1)),
        3 => (call.int(0), Some(call.int(1)), call.int(2)),
        _ => return Ok("".into()),
    };
    let direction = if end < start { -1 } else { 1 };
    let numbers = steps(call, start, end.saturating_add(direction), step.unwrap_or(direction))?;
    Ok(numbers.to_string().trim_matches(['[', ']']).into())
}
