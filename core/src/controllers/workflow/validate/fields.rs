//! The checks that need nothing but the fields themselves.
//!
//! Upstream: `validateLeaf`, `validateArguments`, `validateOutputs` in `workflow/validate/validate.go`.

use std::collections::BTreeSet;

use sai_lang::json::{Json, plain};
use serde_json::Value;

use super::{Checked, Place, refuse};
use crate::controllers::workflow::templates::type_of;
use crate::reason::workflow::Flaw;

/// Why a template, step or task may not have this name.
pub(super) fn name_fault(name: &str) -> Option<&'static str> {
    if name.len() > 128 {
        return Some("must be no more than 128 characters");
    }
    let is_valid = !name.starts_with('-') && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
    (!is_valid).then_some(
        "name must consist of alpha-numeric characters or '-', and must start with an alpha-numeric character \
         (e.g. My-name1-2, 123-NAME)",
    )
}

fn parameter_name_fault(name: &str) -> Option<&'static str> {
    let is_valid = name.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '-' | '_'));
    (!is_valid).then_some(
        "Parameter/Artifact name must consist of alpha-numeric characters, '_' or '-' e.g. my_param_1, MY-PARAM-1",
    )
}

/// Checks that the items of a list have proper and distinct names.
pub(super) fn names(list: &[Value], are_parameters: bool, path: &str, title: &str) -> Checked {
    let mut seen = BTreeSet::new();
    for (index, name) in list.iter().map(|item| item.text("name")).enumerate() {
        let (flaw, complaint) = match if are_parameters { parameter_name_fault(name) } else { name_fault(name) } {
            _ if name.is_empty() => (Flaw::Incomplete, " is required".into()),
            Some(fault) => (Flaw::BadName, format!(": '{name}' is invalid: {fault}")),
            None if !seen.insert(name) => (Flaw::RepeatedName(name.to_owned()), format!(" '{name}' is not unique")),
            None => continue,
        };
        return refuse(format!("{path}[{index}].name"), flaw, format!("{title}[{index}].name{complaint}"));
    }
    Ok(())
}

pub(super) fn arguments(arguments: &Value, may_lack_values: bool, path: &str, title: &str) -> Checked {
    let path = format!("{path}.parameters");
    names(arguments.items("parameters"), true, &path, &format!("{title}parameters"))?;
    for (index, parameter) in arguments.items("parameters").iter().enumerate() {
        let (path, title) = (format!("{path}[{index}]"), format!("{title}{}", parameter.text("name")));
        let value = parameter.get("value").map(plain);
        if value.is_none() && !parameter.has("valueFrom") && !may_lack_values {
            let flaw = Flaw::MissingValue(parameter.text("name").to_owned());
            return refuse(path, flaw, format!("{title}.value or {title}.valueFrom is required"));
        }
        let is_source = |field: &str| parameter["valueFrom"].has(field);
        if parameter.has("valueFrom") && !["configMapKeyRef", "event", "supplied"].into_iter().any(is_source) {
            return refuse(
                path,
                Flaw::WrongPlace,
                format!("{title}.valueFrom only allows: default, configMapKeyRef and supplied"),
            );
        }
        let is_offered = |value: &String| {
            value.contains("{{") || parameter.items("enum").iter().any(|choice| plain(choice) == *value)
        };
        if parameter.has("enum") && value.is_some_and(|value| !is_offered(&value)) {
            return refuse(path, Flaw::BadValue, format!("{title}.value should be present in {title}.enum list"));
        }
    }
    Ok(())
}

pub(super) fn hooks(holder: &Value, path: &str, title: &str) -> Checked {
    match holder.entries("hooks").find(|(name, hook)| *name != "exit" && hook.text("expression").is_empty()) {
        Some((name, _)) => refuse(path, Flaw::Incomplete, format!("{title}.{name} Expression required")),
        None => Ok(()),
    }
}

pub(super) fn leaf(template: &Value, defaults: &Value, title: &str, place: Place) -> Checked {
    let kind = type_of(template);
    if matches!(kind, "container" | "script")
        && [template, defaults].iter().all(|source| source.at(kind).text("image").is_empty())
    {
        return refuse(place.field(kind), Flaw::Incomplete, format!("{title}.{kind}.image may not be empty"));
    }
    if plain(template.at("timeout")).parse::<i64>().is_ok() {
        let message = format!("{} has invalid duration format in timeout", template.text("name"));
        return refuse(place.field("timeout"), Flaw::BadValue, message);
    }
    let deadline = template.get("activeDeadlineSeconds").map(plain);
    if deadline.is_some_and(|text| !text.starts_with("{{") && text.parse::<u64>().is_err()) {
        let message = format!("{title}.activeDeadlineSeconds must be a positive integer > 0 or an argo variable");
        return refuse(place.field("activeDeadlineSeconds"), Flaw::BadValue, message);
    }
    if template.has("parallelism") {
        let message = format!("{title}.parallelism is only valid for steps and dag templates");
        return refuse(place.field("parallelism"), Flaw::WrongPlace, message);
    }
    Ok(())
}

pub(super) fn outputs(template: &Value, title: &str, path: &str) -> Checked {
    let outputs = template.items("outputs.parameters");
    names(outputs, true, path, &format!("{title}.outputs.parameters "))?;
    for (index, output) in outputs.iter().enumerate() {
        let (title, source) = (format!("{title}.outputs.parameters.{}", output.text("name")), output.at("valueFrom"));
        let computed = source.has("parameter") || source.has("expression");
        let (flaw, complaint) = match (output.has("value"), source.is_object(), type_of(template)) {
            (true, true, _) => (Flaw::Conflict, " has both valueFrom and value specified, choose one"),
            (false, false, _) => (Flaw::Incomplete, " does not have valueFrom or value specified"),
            (_, true, "container") if !source.has("path") => {
                (Flaw::Incomplete, ".path must be specified for Container templates")
            }
            (_, true, "script") if !source.has("path") => {
                (Flaw::Incomplete, ".path must be specified for Script templates")
            }
            (_, true, "steps") if !computed => {
                (Flaw::Incomplete, ".parameter or expression must be specified for Steps templates")
            }
            (_, true, "dag") if !computed => {
                (Flaw::Incomplete, ".parameter or expression must be specified for DAG templates")
            }
            _ => continue,
        };
        return refuse(format!("{path}[{index}]"), flaw, format!("{title}{complaint}"));
    }
    Ok(())
}
