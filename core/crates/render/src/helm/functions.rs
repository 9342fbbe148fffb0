//! The functions that Helm adds to sprig's, from its `engine/funcs.go`.

use sai_lang::template::Param::{Any, Held, Text};
use sai_lang::template::{Call, CallError, Error, Function, Numbers, Value};
use serde_json::Value as Json;

use super::values::empty_map;

/// Stands before the chart's own words in the message of `required` and `fail`.
pub(super) const OWN_MESSAGE: &str = "HELM_ERR_START";
pub(super) const NO_VALUE: &str = "<no value>";
/// The template that `tpl` makes of its text.
pub(super) const INLINE_NAME: &str = "gotpl";

pub(super) const FUNCTIONS: &[Function] = &[
    Function::new("include", &[Text, Held], |call| {
        let output = call.engine.execute(call.text(0), &dot(call));
        Ok(output.map_err(|error| CallError::Nested(String::new(), error))?.into())
    }),
    Function::new("tpl", &[Text, Held], tpl),
    Function::new("required", &[Text, Held], |call| match &call.args[1] {
        value if value.is_nil() || value.as_text() == Some("") => Err(format!("{OWN_MESSAGE}{}", call.text(0)).into()),
        value => Ok(value.clone()),
    }),
    Function::new("fail", &[Text], |call| Err(format!("{OWN_MESSAGE}{}", call.text(0)).into())),
    // Neither `helm template` nor Argo CD lets a chart look at the cluster or ask DNS.
    Function::new("lookup", &[Text, Text, Text, Text], |_| Ok(empty_map())),
    Function::new("getHostByName", &[Text], |_| Ok("".into())),
    Function::new("fromJson", &[Text], |call| {
        Ok(from_json(call, Json::is_object)?.unwrap_or_else(|problem| Value::map([("Error", problem.into())])))
    }),
    Function::new("fromJsonArray", &[Text], |call| {
        Ok(from_json(call, Json::is_array)?.unwrap_or_else(|problem| Value::list([problem])))
    }),
    Function::new("toYamlPretty", &[Any], |_| Err(CallError::Unsupported)),
    Function::new("toToml", &[Any], |_| Err(CallError::Unsupported)),
    Function::new("mustToToml", &[Any], |_| Err(CallError::Unsupported)),
    Function::new("fromToml", &[Text], |_| Err(CallError::Unsupported)),
];

fn dot(call: &Call) -> Value {
    if call.args[1].is_nil() { Value::default() } else { call.args[1].clone() }
}

fn tpl(call: &mut Call) -> Result<Value, CallError> {
    let text = call.text(0);
    let output = call.engine.execute_text(INLINE_NAME, text, &dot(call)).map_err(|error| match error {
        Error::Parse { .. } => CallError::Nested(format!("cannot parse template {text:?}: "), error),
        _ => CallError::Nested(format!("error during tpl function execution for {text:?}: "), error),
    })?;
    let result = Value::from(output);
    let marks =
        [&call.args[0], &result].iter().flat_map(|value| value.marks.as_deref().unwrap_or_default()).copied().collect();
    Ok(Value { marks: Some(marks), ..result.to_string().replace(NO_VALUE, "").into() })
}

fn from_json(call: &Call, has_shape: fn(&Json) -> bool) -> Result<Result<Value, String>, CallError> {
    call.reserve(call.text(0).len(), size_of::<Value>())?;
    Ok(match call.text(0).parse::<Json>() {
        Ok(json) if has_shape(&json) => Ok(Value::from_json(&json, Numbers::Floats)),
        Ok(json) => Err(format!("json: cannot unmarshal {}", crate::error::json_type(&json))),
        Err(problem) => Err(format!("invalid JSON: {problem}")),
    })
}
