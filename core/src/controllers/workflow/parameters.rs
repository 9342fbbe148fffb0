//! Where parameters get their values: the Workflow's own variables, and a template's inputs.
//!
//! Upstream: `setGlobalParameters` in `workflow/controller/operator.go`; `ProcessArgs` in `workflow/common/util.go`.

use sai_lang::allowance::Allowance;
use sai_lang::json::{Json, merge_patch, plain};
use sai_lang::tags::{self, Require, Scope, Variables};
use sai_lang::time::Time;
use serde_json::Value;

use super::templates::named;
use crate::store::Store;

/// The value that stands for the output of a skipped step, so that the input's default applies.
pub(super) const ABSENT: &str = "\u{0}absent";

pub(super) fn define(variables: &mut Variables, name: impl Into<String>, value: impl Into<String>) {
    variables.insert(name.into(), Some(value.into()));
}

/// A Workflow's spec laid over that of its `workflowTemplateRef`. Parameters merge by name.
pub(super) fn join_specs(own: &Value, template: &Value) -> Value {
    let mut joined = template.clone();
    joined.unset("suspend");
    merge_patch(&mut joined, own);
    let (ours, theirs) = (own.items("arguments.parameters"), template.items("arguments.parameters"));
    let has_value = |parameter: &&Value| parameter.has("value") || parameter.has("valueFrom");
    let merged =
        ours.iter().map(|ours| Some(ours).filter(has_value).or(named(theirs, ours.text("name"))).unwrap_or(ours));
    let inherited = theirs.iter().filter(|parameter| named(ours, parameter.text("name")).is_none());
    joined.set_or_unset("arguments.parameters", merged.chain(inherited).cloned().collect::<Value>());
    joined
}

pub(super) fn from_config_map(store: &Store, namespace: &str, parameter: &Value) -> Result<String, String> {
    let (name, key) =
        (parameter.text("valueFrom.configMapKeyRef.name"), parameter.text("valueFrom.configMapKeyRef.key"));
    let found = match store.find("ConfigMap", namespace, name) {
        Some(map) if map.label("workflows.argoproj.io/configmap-type") == Some("Parameter") => {
            map["data"].get(key).map(plain).ok_or_else(|| format!("ConfigMap '{name}' does not have the key '{key}'"))
        }
        _ => Err(format!(
            "ConfigMap '{name}' does not exist. \
             Please make sure it has the label workflows.argoproj.io/configmap-type: Parameter to be detectable by the controller"
        )),
    };
    found.or_else(|error| parameter["valueFrom"].get("default").map(plain).ok_or(error))
}

/// The `workflow.*` variables.
pub(super) fn globals(
    store: &Store,
    workflow: &Value,
    spec: &Value,
    now: Time,
    allowance: &Allowance,
) -> Result<Variables, String> {
    let mut variables = Variables::new();
    let mut set = |name: &str, value: String| define(&mut variables, format!("workflow.{name}"), value);
    for (name, path) in [
        ("name", "metadata.name"),
        ("namespace", "metadata.namespace"),
        ("uid", "metadata.uid"),
        ("status", "status.phase"),
    ] {
        set(name, workflow.text(path).into());
    }
    set("mainEntrypoint", spec.text("entrypoint").into());
    set("serviceAccountName", spec.text("serviceAccountName").into());
    if spec.has("priority") {
        set("priority", plain(spec.at("priority")));
    }
    set("duration", format!("{}.000000", workflow.time("status.startedAt").map_or(0, |started| now - started)));
    let created = workflow.created_at().to_string();
    for (suffix, range) in [
        ("", 0..20),
        (".RFC3339", 0..20),
        (".Y", 0..4),
        (".y", 2..4),
        (".m", 5..7),
        (".d", 8..10),
        (".H", 11..13),
        (".M", 14..16),
        (".S", 17..19),
    ] {
        set(&format!("creationTimestamp{suffix}"), created.get(range).unwrap_or_default().into());
    }
    set("creationTimestamp.s", workflow.created_at().unix_seconds().to_string());
    for group in ["labels", "annotations"] {
        set(&format!("{group}.json"), workflow["metadata"][group].to_string());
        for (key, value) in workflow["metadata"].entries(group).chain(spec["workflowMetadata"].entries(group)) {
            set(&format!("{group}.{key}"), plain(value));
        }
    }
    for name in ["parameters", "parameters.json"] {
        set(name, spec.at("arguments.parameters").to_string());
    }
    for parameter in spec.items("arguments.parameters") {
        let name = parameter.text("name");
        let value = match parameter.get("value") {
            Some(value) => plain(value),
            None if parameter.has("valueFrom.configMapKeyRef") => {
                from_config_map(store, workflow.namespace(), parameter)
                    .map_err(|error| format!("failed to set global parameter {name} from configmap: {error}"))?
            }
            None => {
                return Err(format!(
                    "either value or valueFrom must be specified in order to set global parameter {name}"
                ));
            }
        };
        // Many parameters can name one large ConfigMap. The caller finds the allowance overspent, and goes no further.
        if allowance.spend(value.len()).is_err() {
            break;
        }
        set(&format!("parameters.{name}"), value);
    }
    for parameter in workflow.items("status.outputs.parameters") {
        set(&format!("outputs.parameters.{}", parameter.text("name")), plain(parameter.at("value")));
    }
    Ok(variables)
}

/// Gives each input of a template its value: the caller's argument, or else its own value or default.
pub(super) fn bind_inputs(template: &mut Value, arguments: &Value) -> Result<(), String> {
    let Some(inputs) = template.pointer_mut("/inputs/parameters").and_then(Value::as_array_mut) else { return Ok(()) };
    for input in inputs {
        let name = input.text("name").to_owned();
        let argument = named(arguments.items("parameters"), &name);
        let absent = argument.is_some_and(|argument| argument.text("value") == ABSENT);
        let own = || input.get("value").or(input.get("default")).cloned().unwrap_or_default();
        let (value, source) = match argument.filter(|_| !absent) {
            Some(argument) if argument.has("value") => (argument["value"].clone(), Value::Null),
            Some(argument) => (Value::Null, argument["valueFrom"].clone()),
            None => (own(), input["valueFrom"].clone()),
        };
        if value.is_null() && !source.has("configMapKeyRef") {
            let why = ": argument references an absent optional (skipped/omitted node output with no default)";
            return Err(format!("inputs.parameters.{name}{}", if absent { why } else { " was not supplied" }));
        }
        input.set("value", plain(&value));
        input.set_or_unset("valueFrom", source);
    }
    Ok(())
}

pub(super) fn inputs(template: &Value) -> Variables {
    let inputs = template.items("inputs.parameters").iter().filter(|input| input.has("value"));
    inputs.map(|input| (format!("inputs.parameters.{}", input.text("name")), Some(plain(input.at("value"))))).collect()
}

/// Fills a template's tags in two passes, because an input's value may itself hold a tag.
pub(super) fn fill_template(template: &mut Value, scope: Scope) -> Result<(), tags::Error> {
    scope.fill(template, Require::Nothing)?;
    let mut own = inputs(template);
    if template.has("inputs.parameters") {
        define(&mut own, "inputs.parameters", template.at("inputs.parameters").to_string());
    }
    for (list, field) in
        [("outputs.parameters", "valueFrom.path"), ("outputs.artifacts", "path"), ("inputs.artifacts", "path")]
    {
        for item in template.items(list).iter().filter(|item| item.has(field)) {
            define(&mut own, format!("{list}.{}.path", item.text("name")), item.text(field));
        }
    }
    Scope { layers: &[scope.layers, &[&own]].concat(), ..scope }.fill(template, Require::Nothing)
}

/// A number that may be written as a string, so that it can come from a tag.
pub(super) fn integer(value: &Value) -> Result<Option<i64>, String> {
    let text = plain(value);
    let unreadable = |_| format!("value '{text}' cannot be resolved to an int");
    (!value.is_null()).then(|| text.parse().map_err(unreadable)).transpose()
}

/// A Go duration, or a number of seconds.
pub(super) fn seconds(value: &Value) -> Result<Option<i64>, String> {
    let text = plain(value);
    let read = || text.parse().ok().or_else(|| sai_lang::time::parse_duration(&text));
    (!text.is_empty()).then(|| read().ok_or_else(|| format!("unable to parse {text} as a duration"))).transpose()
}
