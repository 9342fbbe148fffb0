//! Where a template's inputs get their values, and how one spec or template is laid over another.
//!
//! Upstream: `ProcessArgs` in `workflow/common/util.go`; `JoinWorkflowSpec` in `workflow/util/merge.go`.

use sai_kinds::views::{Arguments, ConfigMap, IntOrString, List, Parameter, Template, WorkflowSpec};
use sai_kinds::workflow::keys;
use sai_lang::json::Json;
use sai_lang::tags::{self, Require, Scope, Variables};
use serde_json::Value;

use crate::store::Store;

/// The value that stands for the output of a skipped step, so that the input's default applies.
pub(super) const ABSENT: &str = "\u{0}absent";

/// The lists of Argo's types that a strategic merge joins item by item, and the key of each.
const KEYED_LISTS: [(&str, &str); 12] = [
    ("artifacts", "name"),
    ("env", "name"),
    ("hostAliases", "ip"),
    ("imagePullSecrets", "name"),
    ("initContainers", "name"),
    ("parameters", "name"),
    ("ports", "containerPort"),
    ("sidecars", "name"),
    ("templates", "name"),
    ("tolerations", "key"),
    ("volumeMounts", "mountPath"),
    ("volumes", "name"),
];

pub(super) fn define(variables: &mut Variables, name: impl Into<String>, value: impl Into<String>) {
    variables.insert(name.into(), Some(value.into()));
}

/// A strategic merge. In a keyed list, the items that only `under` has come last.
pub(super) fn overlay(under: &Value, over: &Value) -> Value {
    let (Value::Object(lower), Value::Object(upper)) = (under, over) else {
        return if over.is_null() { under } else { over }.clone();
    };
    let mut merged = lower.clone();
    for (field, value) in upper {
        let key = KEYED_LISTS.iter().find(|(list, _)| list == field).map(|(_, key)| *key);
        let value = match (key, &under[field], value) {
            (Some(key), Value::Array(theirs), Value::Array(ours)) => {
                let twin = |item: &Value| theirs.iter().find(|other| other[key] == item[key]).unwrap_or(&Value::Null);
                let inherited = theirs.iter().filter(|other| ours.iter().all(|item| item[key] != other[key]));
                ours.iter().map(|item| overlay(twin(item), item)).chain(inherited.cloned()).collect()
            }
            (_, lower, _) => overlay(lower, value),
        };
        merged.insert(field.clone(), value);
    }
    merged.into()
}

pub(super) fn named<'a>(parameters: &'a [Parameter], name: &str) -> Option<&'a Parameter> {
    parameters.iter().find(|parameter| parameter.name() == name)
}

/// A Workflow's spec laid over that of its `workflowTemplateRef`. Its parameters, artifacts and hooks win whole.
pub(super) fn join_specs(own: &WorkflowSpec, template: &WorkflowSpec) -> WorkflowSpec {
    let mut joined = WorkflowSpec::from(overlay(template.json(), own.json()));
    joined.set_suspend(own.has_suspend().then(|| own.suspend()));
    own.hooks().iter().for_each(|(name, hook)| joined.hooks_mut().insert(name, hook));
    // A Workflow's own items stand first in a joined list.
    for (place, ours) in own.arguments().parameters().iter().enumerate() {
        if ours.has_value() || ours.has_value_from() {
            joined.arguments_mut().parameters_mut()[place] = ours.clone();
        }
    }
    for (place, ours) in own.arguments().artifacts().iter().enumerate() {
        let artifact = &mut joined.arguments_mut().artifacts_mut()[place];
        if template.arguments().artifacts().iter().any(|it| it.name() == ours.name() && it.driver() != ours.driver()) {
            *artifact = ours.clone();
        }
    }
    joined
}

/// A list of parameters as Go writes it, with `name` first.
pub(super) fn as_json(parameters: &List<Parameter>) -> String {
    let fields = ["name", "default", "value", "valueFrom", "globalName", "enum", "description"];
    let entry = |parameter: &Parameter| {
        let present = fields.iter().filter_map(|field| Some(format!("\"{field}\":{}", parameter.json().get(field)?)));
        format!("{{{}}}", present.collect::<Vec<_>>().join(","))
    };
    match parameters.exists() {
        true => format!("[{}]", parameters.iter().map(entry).collect::<Vec<_>>().join(",")),
        false => "null".into(),
    }
}

pub(super) fn from_config_map(store: &Store, namespace: &str, parameter: &Parameter) -> Result<String, String> {
    let reference = parameter.value_from().config_map_key_ref();
    let (name, key) = (reference.name(), reference.key());
    let found = match store.get(&ConfigMap::address(namespace, name)).map(|found| ConfigMap::of(found)) {
        Some(map) if map.metadata().labels().get(keys::CONFIG_MAP_TYPE) == Some("Parameter") => {
            map.data().get(key).ok_or_else(|| format!("ConfigMap '{name}' does not have the key '{key}'"))
        }
        _ => Err(format!(
            "ConfigMap '{name}' does not exist. \
             Please make sure it has the label workflows.argoproj.io/configmap-type: Parameter to be detectable by the controller"
        )),
    };
    found.or_else(|error| parameter.value_from().default_().ok_or(error)).map(str::to_owned)
}

/// An input that a call leaves without a value.
pub(super) struct Unbound {
    pub name: String,
    pub message: String,
}

impl From<Unbound> for super::operation::Stop {
    fn from(unbound: Unbound) -> Self {
        Self::Error(unbound.message)
    }
}

/// Gives each input parameter its value: the caller's argument, or else its own value or default.
pub(super) fn bind_inputs(template: &mut Template, arguments: &Arguments) -> Result<(), Unbound> {
    for place in 0..template.inputs().parameters().len() {
        let input = &mut template.inputs_mut().parameters_mut()[place];
        let argument = named(arguments.parameters(), input.name());
        let is_absent = argument.is_some_and(|argument| argument.value() == Some(ABSENT));
        let (value, source) = match argument.filter(|_| !is_absent) {
            Some(argument) if argument.has_value() => (argument.value(), None),
            Some(argument) => (None, argument.value_from().present()),
            None => (input.value().or(input.default_()), input.value_from().present()),
        };
        if value.is_none() && !source.is_some_and(|source| source.has_config_map_key_ref()) {
            let why = match is_absent {
                true => ": argument references an absent optional (skipped/omitted node output with no default)",
                false => " was not supplied",
            };
            return Err(Unbound {
                name: input.name().into(),
                message: format!("inputs.parameters.{}{why}", input.name()),
            });
        }
        let (value, source) = (value.unwrap_or_default().to_owned(), source.cloned());
        input.set_value(value).set_value_from(source);
    }
    Ok(())
}

/// Puts each artifact argument in the place of its input, whose path stays. Before the run a `from` has no location yet.
pub(super) fn bind_artifacts(template: &mut Template, arguments: &Arguments, is_running: bool) -> Result<(), Unbound> {
    for place in 0..template.inputs().artifacts().len() {
        let input = &mut template.inputs_mut().artifacts_mut()[place];
        let argument = arguments.artifacts().iter().find(|argument| argument.name() == input.name());
        let why = match argument {
            _ if input.optional() || input.has_location_or_key() => None,
            None => Some("was not supplied"),
            Some(argument) => (is_running && !argument.has_location_or_key()).then_some("missing location information"),
        };
        if let Some(why) = why {
            return Err(Unbound {
                name: input.name().into(),
                message: format!("inputs.artifacts.{} {why}", input.name()),
            });
        }
        if let Some(argument) = argument {
            // Where the file goes and with what permissions is the template's choice, not the caller's.
            let declared = std::mem::replace(input, argument.clone());
            for field in ["path", "mode", "recurseMode"] {
                input.json_mut().set_or_unset(field, declared.json().at(field).clone());
            }
        }
    }
    Ok(())
}

pub(super) fn inputs(template: &Template) -> Variables {
    let variable =
        |input: &Parameter| Some((format!("inputs.parameters.{}", input.name()), Some(input.value()?.into())));
    template.inputs().parameters().iter().filter_map(variable).collect()
}

/// Fills a template's tags in two passes, because an input's value may itself hold a tag.
pub(super) fn fill_template(template: &mut Template, scope: Scope) -> Result<(), tags::Error> {
    scope.fill(template.json_mut(), Require::Nothing)?;
    let mut own = inputs(template);
    if template.inputs().has_parameters() {
        define(&mut own, "inputs.parameters", as_json(template.inputs().parameters()));
    }
    for output in template.outputs().parameters().iter().filter(|output| output.value_from().has_path()) {
        define(&mut own, format!("outputs.parameters.{}.path", output.name()), output.value_from().path());
    }
    for (side, artifacts) in [("inputs", template.inputs().artifacts()), ("outputs", template.outputs().artifacts())] {
        for artifact in artifacts.iter().filter(|artifact| artifact.has_path()) {
            define(&mut own, format!("{side}.artifacts.{}.path", artifact.name()), artifact.path());
        }
    }
    Scope { layers: &[scope.layers, &[&own]].concat(), ..scope }.fill(template.json_mut(), Require::Nothing)
}

/// A number that may be written as a string, so that it can come from a tag.
pub(super) fn integer(value: &IntOrString) -> Result<Option<i64>, String> {
    let unreadable = |_| format!("value '{value}' cannot be resolved to an int");
    value.exists().then(|| value.to_string().parse().map_err(unreadable)).transpose()
}

/// A Go duration, or a number of seconds.
pub(super) fn seconds(text: &str) -> Result<Option<i64>, String> {
    let read = || text.parse().ok().or_else(|| sai_lang::time::parse_duration(text));
    (!text.is_empty()).then(|| read().ok_or_else(|| format!("unable to parse {text} as a duration"))).transpose()
}
