//! The checks that need nothing but the fields themselves.
//!
//! Upstream: `validateWorkflowFieldNames`, `validateArguments`, `validateOutputs` in `workflow/validate/validate.go`.

use std::collections::BTreeSet;

use sai_kinds::views::{Arguments, Artifact, Hook, Map, Parameter, Placement, Template};
use sai_kinds::workflow::{EXIT_HOOK, TemplateType};

use super::{Checked, Place, Values, refuse};
use crate::reason::workflow::Flaw;

#[derive(Clone, Copy)]
pub(super) enum NameKind {
    /// A template, step, task or container.
    Field,
    /// A parameter or artifact.
    Value,
}

impl NameKind {
    /// Why this name will not do.
    pub fn fault(self, name: &str) -> Option<&'static str> {
        let consists_of = |marks: &str| name.chars().all(|c| c.is_ascii_alphanumeric() || marks.contains(c));
        match self {
            NameKind::Field if name.len() > 128 => Some("must be no more than 128 characters"),
            NameKind::Field => (name.starts_with('-') || !consists_of("-")).then_some(
                "name must consist of alpha-numeric characters or '-', and must start with an alpha-numeric character \
                 (e.g. My-name1-2, 123-NAME)",
            ),
            NameKind::Value => (!consists_of("-_")).then_some(
                "Parameter/Artifact name must consist of alpha-numeric characters, '_' or '-' e.g. my_param_1, MY-PARAM-1",
            ),
        }
    }
}

/// Checks that the items of a list have proper and distinct names.
pub(super) fn names<'a>(names: impl Iterator<Item = &'a str>, kind: NameKind, path: &str, title: &str) -> Checked {
    let mut seen = BTreeSet::new();
    for (index, name) in names.enumerate() {
        let (flaw, complaint) = match kind.fault(name) {
            _ if name.is_empty() => (Flaw::Incomplete, " is required".into()),
            Some(fault) => (Flaw::BadName, format!(": '{name}' is invalid: {fault}")),
            None if !seen.insert(name) => (Flaw::RepeatedName(name.to_owned()), format!(" '{name}' is not unique")),
            None => continue,
        };
        return refuse(format!("{path}[{index}].name"), flaw, format!("{title}[{index}].name{complaint}"));
    }
    Ok(())
}

pub(super) fn arguments(arguments: &Arguments, values: Values, path: &str, title: &str) -> Checked {
    let (parameters, artifacts) = (arguments.parameters(), arguments.artifacts());
    names(
        parameters.iter().map(|it| it.name()),
        NameKind::Value,
        &format!("{path}.parameters"),
        &format!("{title}parameters"),
    )?;
    names(
        artifacts.iter().map(|it| it.name()),
        NameKind::Value,
        &format!("{path}.artifacts"),
        &format!("{title}artifacts"),
    )?;
    for (index, parameter) in parameters.iter().enumerate() {
        argument(parameter, values, format!("{path}.parameters[{index}]"), &format!("{title}{}", parameter.name()))?;
    }
    for (index, artifact) in artifacts.iter().enumerate() {
        let (path, title) = (format!("{path}.artifacts[{index}]"), format!("{title}{}", artifact.name()));
        if artifact.from().is_empty() && !artifact.has_location_or_key() {
            return refuse(path, Flaw::Incomplete, format!("{title}.from, artifact location, or key is required"));
        } else if !artifact.from().is_empty() && !artifact.from_expression().is_empty() {
            return refuse(
                path,
                Flaw::Conflict,
                format!("{title} shouldn't have both `from` and `fromExpression` in Artifact"),
            );
        }
    }
    Ok(())
}

fn argument(parameter: &Parameter, values: Values, path: String, title: &str) -> Checked {
    let (source, choices) = (parameter.value_from(), parameter.enum_());
    let missing = || Flaw::MissingValue(parameter.name().to_owned());
    if !parameter.has_value() && !source.exists() && values == Values::Required {
        return refuse(path, missing(), format!("{title}.value or {title}.valueFrom is required"));
    }
    let has_source = source.has_config_map_key_ref() || source.has_event() || source.has_supplied();
    let has_output_source =
        source.has_path() || source.has_json_path() || source.has_parameter() || source.has_expression();
    if source.exists() && (!has_source || has_output_source) {
        return refuse(
            path,
            Flaw::WrongPlace,
            format!("{title}.valueFrom only allows: default, configMapKeyRef and supplied"),
        );
    }
    match parameter.value() {
        _ if !choices.exists() => Ok(()),
        _ if choices.is_empty() => {
            refuse(path, Flaw::Incomplete, format!("{title}.enum should contain at least one value"))
        }
        None if values == Values::Required => refuse(path, missing(), format!("{title}.value is required")),
        Some(value) if !value.contains("{{") && !choices.contains(value) => {
            refuse(path, Flaw::BadValue, format!("{title}.value should be present in {title}.enum list"))
        }
        _ => Ok(()),
    }
}

pub(super) fn hooks(hooks: &Map<Hook>, path: &str, title: &str) -> Checked {
    match hooks.iter().find(|(name, hook)| *name != EXIT_HOOK && hook.expression().is_empty()) {
        Some((name, _)) => refuse(path, Flaw::Incomplete, format!("{title}.{name} Expression required")),
        None => Ok(()),
    }
}

pub(super) fn pod_resources(holder: &Placement, path: &str, title: &str) -> Checked {
    let resources = holder.pod_resources();
    if !resources.claims().is_empty() {
        return refuse(path, Flaw::WrongPlace, format!("{title}.claims is not supported for pod-level resources"));
    }
    let is_allowed = |name: &&str| matches!(*name, "cpu" | "memory") || name.starts_with("hugepages-");
    match resources.limits().keys().chain(resources.requests().keys()).find(|name| !is_allowed(name)) {
        Some(name) => {
            let why = "is not a valid pod-level resource, only cpu, memory and hugepages-* are supported";
            refuse(path, Flaw::BadValue, format!("{title}: {name:?} {why}"))
        }
        None => Ok(()),
    }
}

/// A template that does work of its own needs a path for each artifact, and no other may have one.
pub(super) fn artifact_path(artifact: &Artifact, kind: TemplateType, path: &str, title: &str) -> Checked {
    let fault = |flaw, why: &str| refuse(path, flaw, format!("error in {title}: Artifact '{}' {why}", artifact.name()));
    match (kind.is_leaf(), artifact.path()) {
        (true, "") => fault(Flaw::Incomplete, "did not specify a path"),
        (true, given) if given.contains("/../") || given.ends_with("/..") => {
            fault(Flaw::BadValue, "attempted to use a path containing '..'. Directory traversal is not permitted")
        }
        (true, _) | (false, "") => Ok(()),
        (false, _) => refuse(path, Flaw::WrongPlace, format!("{title}.path only valid in container/script templates")),
    }
}

fn global_name(name: &str, path: &str, title: &str) -> Checked {
    match NameKind::Value.fault(name).filter(|_| !name.contains("{{")) {
        Some(fault) => refuse(path, Flaw::BadName, format!("{title}.globalName: {fault}")),
        None => Ok(()),
    }
}

pub(super) fn outputs(template: &Template, title: &str, place: Place) -> Checked {
    let (outputs, title) = (template.outputs(), format!("{title}.outputs"));
    let Some(kind) = template.template_type() else { return Ok(()) };
    let parameters = outputs.parameters().iter().map(|it| it.name());
    names(parameters, NameKind::Value, &place.field("outputs.parameters"), &format!("{title}.parameters "))?;
    let artifacts = outputs.artifacts().iter().map(|it| it.name());
    names(artifacts, NameKind::Value, &place.field("outputs.artifacts"), &format!("{title}.artifacts "))?;
    for (index, output) in outputs.artifacts().iter().enumerate() {
        let (path, title) =
            (place.field(&format!("outputs.artifacts[{index}]")), format!("{title}.artifacts.{}", output.name()));
        artifact_path(output, kind, &path, &title)?;
        global_name(output.global_name(), &path, &title)?;
    }
    for (index, output) in outputs.parameters().iter().enumerate() {
        let (path, title) =
            (place.field(&format!("outputs.parameters[{index}]")), format!("{title}.parameters.{}", output.name()));
        output_parameter(output, kind, &path, &title)?;
        global_name(output.global_name(), &path, &title)?;
    }
    Ok(())
}

fn output_parameter(output: &Parameter, kind: TemplateType, path: &str, title: &str) -> Checked {
    use TemplateType::*;
    let source = output.value_from();
    let [file, jq, json_path, parameter, expression] =
        [source.path(), source.jq_filter(), source.json_path(), source.parameter(), source.expression()]
            .map(|it| !it.is_empty());
    let count =
        [file, jq, json_path, parameter, expression, source.has_supplied()].into_iter().filter(|it| *it).count();
    let choices = "choose one of: path, jqFilter, jsonPath, parameter, raw";
    let (flaw, message) = match (output.has_value(), source.exists(), kind) {
        (true, true, _) => (Flaw::Conflict, format!("{title} has both valueFrom and value specified, choose one")),
        (true, false, _) => return Ok(()),
        (false, false, _) => (Flaw::Incomplete, format!("{title} does not have valueFrom or value specified")),
        _ if count == 0 => (Flaw::Incomplete, format!("valueFrom type unspecified. {choices}, expression")),
        _ if count > 1 => (Flaw::Conflict, format!("multiple valueFrom types specified. {choices}")),
        (.., Container | ContainerSet | Script) if !file => {
            (Flaw::Incomplete, format!("{title}.path must be specified for {kind} templates"))
        }
        (.., Resource) if !jq && !json_path => {
            (Flaw::Incomplete, format!("{title} .jqFilter or jsonPath must be specified for {kind} templates"))
        }
        (.., Steps | Dag) if !parameter && !expression => {
            (Flaw::Incomplete, format!("{title}.parameter or expression must be specified for {kind} templates"))
        }
        _ => return Ok(()),
    };
    refuse(path, flaw, message)
}

/// No metric is emitted here, but a bad one still keeps a Workflow from starting.
pub(super) fn metrics(template: &Template, title: &str, place: Place) -> Checked {
    for metric in template.metrics().prometheus() {
        let name = metric.name();
        let is_name = !name.is_empty() && !name.starts_with(|c: char| c.is_ascii_digit());
        let is_name = is_name && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        if !name.contains("{{") && !is_name {
            let why = "Metric names must contain alphanumeric characters or '_'";
            return refuse(
                place.field("metrics"),
                Flaw::BadName,
                format!("{title} metric name '{name}' is invalid. {why}"),
            );
        } else if metric.help().is_empty() {
            let message = format!("{title} metric '{name}' must contain a help string under 'help: ' field");
            return refuse(place.field("metrics"), Flaw::Incomplete, message);
        }
    }
    Ok(())
}
