//! Moves a dump's times to the simulator's clock, so that every age stays what it was.

use sai_lang::time::Time;
use serde_json::Value;

/// What lies under these is the user's data, whatever it looks like.
const DATA: [&str; 7] =
    ["storedTemplates", "storedWorkflowTemplateSpec", "inputs", "outputs", "value", "labels", "data"];
/// Go's zero time stands for none.
const NEVER: &str = "0001-";

fn time_in(value: &Value) -> Option<Time> {
    value.as_str().filter(|text| text.len() <= 35 && !text.starts_with(NEVER)).and_then(Time::parse)
}

fn each_time(value: &mut Value, visit: &mut dyn FnMut(&str, Time) -> Time, key: &str) {
    match value {
        _ if DATA.contains(&key) => {}
        Value::Object(fields) => fields.iter_mut().for_each(|(key, field)| each_time(field, visit, key)),
        Value::Array(items) => items.iter_mut().for_each(|item| each_time(item, visit, key)),
        _ => {
            if let Some(time) = time_in(value) {
                *value = visit(key, time).into();
            }
        }
    }
}

/// A time in a pod template is part of what is compared, and stays.
fn each_of_object(object: &mut Value, visit: &mut dyn FnMut(&str, Time) -> Time) {
    for place in ["/metadata", "/status", "/spec/restartAt"] {
        if let Some(part) = object.pointer_mut(place) {
            each_time(part, visit, place);
        }
    }
}

pub(super) fn shift(object: &mut Value, seconds: i64) {
    each_of_object(object, &mut |_, time| time + seconds);
    let containers = object.pointer_mut("/spec/containers").and_then(Value::as_array_mut).into_iter().flatten();
    let variables = containers.filter_map(|container| container.get_mut("env")?.as_array_mut()).flatten();
    for deadline in variables.filter(|variable| variable["name"] == "ARGO_DEADLINE") {
        deadline["value"] = time_in(&deadline["value"]).map_or("".into(), |time| (time + seconds).into());
    }
}

/// The latest of the times that tell of something past. A deadline may lie ahead.
pub(super) fn last_mentioned(objects: &[Value]) -> Time {
    let mut last = None;
    let is_past = |key: &str| {
        let endings =
            ["creationTimestamp", "TransitionTime", "UpdateTime", "startedAt", "finishedAt", "startTime", "abortedAt"];
        endings.iter().any(|ending| key.ends_with(ending))
    };
    for object in objects {
        each_of_object(&mut object.clone(), &mut |key, time| {
            last = last.max(is_past(key).then_some(time));
            time
        });
    }
    last.unwrap_or_default()
}
