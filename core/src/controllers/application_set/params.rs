//! Sets of parameters: read from YAML, flattened, merged and selected.

use sai_kinds::views::{LabelSelector, StringMap};
use sai_lang::json::Json;
use sai_lang::template::{self, Numbers};
use sai_lang::yaml::{self, Objector};
use serde_json::Value;

use super::fill::{Filler, Params};
use super::reason::{Flaw, Stop, during};
use crate::korean::application::unreadable;

/// Go's `%v`, to which every number is a float.
pub(super) fn printed(value: &Value) -> String {
    template::Value::from_json(value, Numbers::Floats).to_string()
}

/// Each scalar as a string, under the keys and indexes that lead to it with dots between them.
pub(super) fn flattened(params: &Params) -> Params {
    fn add(key: String, value: &Value, flat: &mut Params) {
        match value {
            Value::Object(entries) => {
                entries.iter().for_each(|(name, inner)| add(format!("{key}.{name}"), inner, flat))
            }
            Value::Array(items) => {
                items.iter().enumerate().for_each(|(at, item)| add(format!("{key}.{at}"), item, flat))
            }
            scalar => drop(flat.insert(key, printed(scalar).into())),
        }
    }
    let mut flat = Params::new();
    params.iter().for_each(|(key, value)| add(key.clone(), value, &mut flat));
    flat
}

/// Maps merge, and anything else of the stronger replaces.
pub(super) fn overlay(weaker: &mut Params, stronger: &Params) {
    for (key, value) in stronger {
        match (weaker.get_mut(key), value) {
            (Some(Value::Object(inner)), Value::Object(over)) => overlay(inner, over),
            _ => drop(weaker.insert(key.clone(), value.clone())),
        }
    }
}

/// The first document of a text. `place` is how the learner knows the text.
pub(super) fn read_yaml(filler: &Filler, text: &str, place: &str) -> Result<Value, Stop> {
    filler.allowance.spend(text.len() * sai_lang::limits::TEMPLATE_PARSE_COST)?;
    match yaml::parse_each(text).into_iter().next() {
        None => Ok(Value::Null),
        Some(Ok(document)) => {
            filler.allowance.spend_on(&document.value)?;
            Ok(document.value)
        }
        Some(Err(problems)) => Err(match problems.first().filter(|problem| problem.objector != Objector::Simulator) {
            Some(problem) => Flaw::Unreadable { explanation: unreadable(place, problem) }
                .stop(format!("error converting YAML to JSON: {}", problem.message)),
            None => Stop::Bound,
        }),
    }
}

fn misfit(value: &Value, go_type: &str, place: &str) -> Stop {
    let found = match value {
        Value::Object(_) => "object",
        Value::Array(_) => "array",
        Value::String(_) => "string",
        Value::Bool(_) => "bool",
        _ => "number",
    };
    let flaw = Flaw::NotParameters { place: place.to_owned() };
    flaw.stop(format!("json: cannot unmarshal {found} into Go value of type {go_type}"))
}

pub(super) fn as_set(value: &Value, place: &str) -> Result<Params, Stop> {
    match value {
        Value::Object(entries) => Ok(entries.clone()),
        Value::Null => Ok(Params::new()),
        other => Err(misfit(other, "map[string]interface {}", place)),
    }
}

pub(super) fn as_sets(value: &Value, place: &str) -> Result<Vec<Params>, Stop> {
    let sets = match value {
        Value::Array(_) | Value::Null => value.items("").iter().map(|item| as_set(item, place)).collect(),
        other => Err(misfit(other, "[]map[string]interface {}", place)),
    };
    sets.map_err(during("error unmarshaling JSON: while decoding JSON"))
}

/// `appendTemplatedValues`. One value cannot name another.
pub(super) fn add_values(filler: &Filler, values: &StringMap, params: &mut Params) -> Result<(), Stop> {
    let mut filled = Params::new();
    for (key, text) in values.iter() {
        let context = "failed to replace templated string: failed to replace templated string with rendered values";
        filled.insert(key.to_owned(), filler.text(text, params).map_err(during(context))?.into());
    }
    if !filled.is_empty() {
        let nested = Params::from_iter([("values".to_owned(), Value::Object(filled))]);
        params.extend(if filler.is_go_template { nested } else { flattened(&nested) });
    }
    Ok(())
}

/// The API server does not check these selectors.
pub(super) fn check_selector(selector: &LabelSelector) -> Result<(), Stop> {
    for rule in selector.json().items("matchExpressions") {
        let message = match (rule.text("operator"), rule.items("values").is_empty()) {
            ("In" | "NotIn", false) | ("Exists" | "DoesNotExist", true) => continue,
            ("In" | "NotIn", true) => {
                "values: Invalid value: null: for 'in', 'notin' operators, values set can't be empty".to_owned()
            }
            ("Exists" | "DoesNotExist", false) => format!(
                "values: Invalid value: {}: values set must be empty for exists and does not exist",
                rule.at("values")
            ),
            (other, _) => format!("{other:?} is not a valid pod selector operator"),
        };
        return Err(Flaw::Selector.stop(message));
    }
    Ok(())
}
