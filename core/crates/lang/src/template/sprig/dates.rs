//! Times, on the simulated clock. The local zone is UTC.

use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::numbers::integer;
use crate::template::Param::{Any, Text};
use crate::template::{Call, CallError, Data, Function, Object, Value};
use crate::time::{Time, go_duration, parse_duration};

pub(super) const FUNCTIONS: &[Function] = &[
    Function::new("now", &[], |call| Ok(value(call.engine.now))),
    Function::new("date", &[Text, Any], |call| format(call.text(0), time(call, &call.args[1]), "UTC")),
    Function::new("dateInZone", &[Text, Any, Text], in_zone),
    Function::new("date_in_zone", &[Text, Any, Text], in_zone),
    Function::new("htmlDate", &[Any], |call| format("2006-01-02", time(call, &call.args[0]), "UTC")),
    Function::new("htmlDateInZone", &[Any, Text], |call| format("2006-01-02", time(call, &call.args[0]), call.text(1))),
    Function::new("dateModify", &[Text, Any], modify),
    Function::new("date_modify", &[Text, Any], modify),
    Function::new("mustDateModify", &[Text, Any], |call| {
        parse_duration(call.text(0)).ok_or_else(|| format!("time: invalid duration \"{}\"", call.text(0)))?;
        modify(call)
    }),
    Function::new("unixEpoch", &[Any], |call| Ok(time(call, &call.args[0]).unix_seconds().to_string().into())),
    Function::new("ago", &[Any], |call| Ok(go_duration(call.engine.now - time(call, &call.args[0])).into())),
    Function::new("duration", &[Any], |call| {
        let is_read = matches!(call.args[0].data, Data::Text(_) | Data::Int64(_));
        Ok(go_duration(if is_read { integer(&call.args[0]) } else { 0 }).into())
    }),
];

const METHODS: &[Function] = &[
    Function::new("Unix", &[], |call| Ok(own_time(call).unix_seconds().into())),
    Function::new("UTC", &[], |call| Ok(value(own_time(call)))),
    Function::new("Year", &[], |call| Ok(Value::int(own_time(call).format("%Y").parse().unwrap_or(0)))),
    Function::new("Format", &[Text], |call| format(call.text(0), own_time(call), "UTC")),
];

/// Go's reference time, piece by piece, each before those that begin it.
const LAYOUT: [(&str, &str); 27] = [
    ("January", "%B"),
    ("Monday", "%A"),
    ("Jan", "%b"),
    ("Mon", "%a"),
    ("MST", "%Z"),
    ("2006", "%Y"),
    ("Z07:00", "%:z"),
    ("Z0700", "%z"),
    ("-07:00", "%:z"),
    ("-0700", "%z"),
    (".000000", ".000000"),
    (".000", ".000"),
    ("002", "%j"),
    ("01", "%m"),
    ("02", "%d"),
    ("_2", "%e"),
    ("03", "%I"),
    ("04", "%M"),
    ("05", "%S"),
    ("06", "%y"),
    ("15", "%H"),
    ("1", "%-m"),
    ("2", "%-d"),
    ("3", "%-I"),
    ("4", "%-M"),
    ("5", "%-S"),
    ("PM", "%p"),
];

pub(super) fn takes_time(name: &str) -> bool {
    FUNCTIONS.iter().any(|function| function.name == name)
}

pub(super) fn value(time: Time) -> Value {
    let text = Some(time.format("%Y-%m-%d %H:%M:%S +0000 UTC"));
    Object { type_name: "time.Time", contents: time.to_string().into(), is_struct: true, methods: METHODS, text }.into()
}

fn own_time(call: &Call) -> Time {
    call.receiver.as_text().and_then(Time::parse).unwrap_or_default()
}

/// What is neither a time nor Unix seconds stands for now.
fn time(call: &Call, value: &Value) -> Time {
    match &value.data {
        Data::Object(object) => object.contents.as_text().and_then(Time::parse).unwrap_or(call.engine.now),
        Data::Int(seconds) | Data::Int64(seconds) => Time(seconds.saturating_sub(Time(0).unix_seconds())),
        _ => call.engine.now,
    }
}

fn in_zone(call: &mut Call) -> Result<Value, CallError> {
    format(call.text(0), time(call, &call.args[1]), call.text(2))
}

fn modify(call: &mut Call) -> Result<Value, CallError> {
    Ok(value(time(call, &call.args[1]) + parse_duration(call.text(0)).unwrap_or(0)))
}

fn format(mut layout: &str, time: Time, zone: &str) -> Result<Value, CallError> {
    let instant = Timestamp::from_second(time.unix_seconds()).map_err(|_| CallError::Unsupported)?;
    let zoned = instant.to_zoned(TimeZone::get(zone).unwrap_or(TimeZone::UTC));
    let mut out = String::new();
    while let Some(first) = layout.chars().next() {
        let Some((piece, directive)) = LAYOUT.iter().find(|(piece, _)| layout.starts_with(piece)) else {
            out.push(first);
            layout = &layout[first.len_utf8()..];
            continue;
        };
        let is_zulu = piece.starts_with('Z') && zoned.offset().seconds() == 0;
        out += &zoned.strftime(if is_zulu { "Z" } else { directive }).to_string();
        layout = &layout[piece.len()..];
    }
    Ok(out.into())
}
