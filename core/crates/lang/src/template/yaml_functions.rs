//! The functions on YAML that Helm has, and that ApplicationSet took from it.

use serde_json::Value as Json;

use super::error::CallError;
use super::function::Param::{Any, Text};
use super::function::{Call, Function};
use super::value::{Numbers, Value};
use crate::{limits, yaml};

pub const YAML_FUNCTIONS: &[Function] = &[
    Function::new("toYaml", &[Any], to_yaml),
    Function::new("mustToYaml", &[Any], to_yaml),
    Function::new("fromYaml", &[Text], |call| {
        let read = read(call, Json::Object(Default::default()), "map[string]interface {}")?;
        Ok(read.unwrap_or_else(|problem| Value::map([("Error", problem.into())])))
    }),
    Function::new("fromYamlArray", &[Text], |call| {
        Ok(read(call, Json::Array(Vec::new()), "[]interface {}")?.unwrap_or_else(|problem| Value::list([problem])))
    }),
];

fn to_yaml(call: &mut Call) -> Result<Value, CallError> {
    let text = yaml::to_folded_string(&call.args[0].to_json());
    Ok(text.strip_suffix('\n').unwrap_or(&text).into())
}

/// The first document, if it is of the type of `empty`, or Go's complaint.
fn read(call: &Call, empty: Json, go_type: &str) -> Result<Result<Value, String>, CallError> {
    call.reserve(call.text(0).len(), limits::TEMPLATE_PARSE_COST)?;
    let json = match yaml::parse_each(call.text(0)).into_iter().next() {
        None => empty.clone(),
        Some(Ok(document)) => document.value,
        Some(Err(problems)) => match problems.first() {
            Some(problem) if problem.objector != yaml::Objector::Simulator => {
                return Ok(Err(format!("error converting YAML to JSON: {}", problem.message)));
            }
            _ => return Err(CallError::Bound),
        },
    };
    call.engine.allowance.spend_on(&json)?;
    let found = match json {
        _ if std::mem::discriminant(&json) == std::mem::discriminant(&empty) => {
            return Ok(Ok(Value::from_json(&json, Numbers::Floats)));
        }
        Json::Object(_) => "object",
        Json::Array(_) => "array",
        Json::String(_) => "string",
        Json::Bool(_) => "bool",
        _ => "number",
    };
    let problem = format!("json: cannot unmarshal {found} into Go value of type {go_type}");
    Ok(Err(format!("error unmarshaling JSON: while decoding JSON: {problem}")))
}
