//! Builds an AnalysisRun from templates and arguments, for Rollouts and for Experiments.
//!
//! Upstream: `NewAnalysisRunFromTemplates`, `CreateWithCollisionCounter` in `utils/analysis/helpers.go`.

use std::rc::Rc;

use sai_kinds::ObjectRef;
use sai_lang::json::Json;
use serde_json::Value;

use crate::cluster::Context;
use crate::limits;
use crate::store::Store;

pub(crate) struct MissingTemplate {
    pub kind: &'static str,
    pub name: String,
    /// Named by another template's `spec.templates`, not by the caller.
    pub nested: bool,
}

pub(crate) fn is_finished(phase: &str) -> bool {
    matches!(phase, "Successful" | "Failed" | "Error" | "Inconclusive")
}

/// The templates that `refs` name and all that those name in turn, each once, namespaced ones first.
pub(crate) fn gather(store: &Store, namespace: &str, refs: &[Value]) -> Result<Vec<Rc<Value>>, MissingTemplate> {
    let mut found: Vec<Rc<Value>> = Vec::new();
    let mut pending: Vec<(Value, bool)> = refs.iter().rev().map(|reference| (reference.clone(), false)).collect();
    while let Some((reference, nested)) = pending.pop() {
        let name = reference.text("templateName");
        let (kind, namespace) = if reference.flag("clusterScope") {
            ("ClusterAnalysisTemplate", "")
        } else {
            ("AnalysisTemplate", namespace)
        };
        let template = store.get(&ObjectRef::new(kind, namespace, name));
        let template = template.ok_or_else(|| MissingTemplate { kind, name: name.to_owned(), nested })?;
        if !found.iter().any(|seen| Rc::ptr_eq(seen, template)) {
            pending.extend(template.items("spec.templates").iter().rev().map(|inner| (inner.clone(), true)));
            found.push(template.clone());
        }
    }
    found.sort_by_key(|template| template.text("kind") == "ClusterAnalysisTemplate");
    Ok(found)
}

/// An AnalysisRun's `spec`. An argument that no template declares is dropped.
pub(crate) fn run_spec(
    templates: &[Rc<Value>],
    args: &[Value],
    dry_run: &[Value],
    retention: &[Value],
) -> Result<Value, String> {
    let mut spec = sai_lang::json::object([]);
    for (field, given, key, what) in [
        ("metrics", &[][..], "name", "metrics"),
        ("dryRun", dry_run, "metricName", "Dry-Run metric rules"),
        ("measurementRetention", retention, "metricName", "Measurement Retention metric rules"),
    ] {
        let mut merged: Vec<Value> = Vec::new();
        for item in given.iter().chain(templates.iter().flat_map(|template| template.at("spec").items(field))) {
            if merged.iter().any(|earlier| earlier.text(key) == item.text(key)) {
                return Err(format!("two {what} have the same name '{}'", item.text(key)));
            }
            merged.push(item.clone());
        }
        if !merged.is_empty() {
            spec.set(field, Value::Array(merged));
        }
    }
    let args = supply(declared_args(templates)?, args)?;
    if !args.is_empty() {
        spec.set("args", Value::Array(args));
    }
    Ok(spec)
}

fn declared_args(templates: &[Rc<Value>]) -> Result<Vec<Value>, String> {
    let mut declared: Vec<Value> = Vec::new();
    for arg in templates.iter().flat_map(|template| template.items("spec.args")) {
        let (name, value) = (arg.text("name"), arg.at("value"));
        match declared.iter_mut().find(|earlier| earlier.text("name") == name) {
            None => declared.push(arg.clone()),
            Some(earlier) if earlier.at("value").is_null() => *earlier = arg.clone(),
            Some(earlier) if value.is_null() || earlier.at("value") == value => {}
            Some(earlier) => {
                let (first, second) = (earlier.text("value"), arg.text("value"));
                return Err(format!(
                    "Argument `{name}` specified multiple times with different values: '{first}', '{second}'"
                ));
            }
        }
    }
    Ok(declared)
}

fn supply(mut declared: Vec<Value>, given: &[Value]) -> Result<Vec<Value>, String> {
    let source = |arg: &Value| ["value", "valueFrom"].into_iter().find(|field| !arg.at(field).is_null());
    for arg in &mut declared {
        let name = arg.text("name").to_owned();
        for given in given.iter().filter(|given| given.text("name") == name) {
            if let Some(field) = source(given) {
                arg.set(field, given.at(field).clone());
            }
        }
        if source(arg).is_none() {
            return Err(format!("args.{name} was not resolved"));
        }
    }
    Ok(declared)
}

/// Replaces each `{{args.NAME}}` in a metric. Of several tags that name no argument, the last is reported.
pub(crate) fn fill_args(metric: &Value, args: &[Value]) -> Result<Value, String> {
    if let Some(arg) = args.iter().find(|arg| arg.at("value").is_null()) {
        return Err(format!("argument \"{}\" was not supplied", arg.text("name")));
    }
    let mut filled = metric.clone();
    let mut unknown = None;
    let mut inserted = 0;
    fill_strings(&mut filled, args, &mut unknown, &mut inserted);
    if inserted > limits::ARGUMENT_BYTES {
        return Err(format!("arguments fill in more than the simulator's {} bytes", limits::ARGUMENT_BYTES));
    }
    unknown.map_or(Ok(filled), |tag| Err(format!("failed to resolve {{{{{tag}}}}}")))
}

/// Whether [`fill_args`] fails only for the simulator's own bound, which a real controller does not have.
pub(crate) fn is_too_large(metric: &Value, args: &[Value]) -> bool {
    let mut inserted = 0;
    fill_strings(&mut metric.clone(), args, &mut None, &mut inserted);
    inserted > limits::ARGUMENT_BYTES
}

fn fill_strings(value: &mut Value, args: &[Value], unknown: &mut Option<String>, inserted: &mut usize) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| fill_strings(item, args, unknown, inserted)),
        Value::Object(fields) => fields.values_mut().for_each(|field| fill_strings(field, args, unknown, inserted)),
        Value::String(text) => {
            let (mut filled, mut rest) = (String::new(), text.as_str());
            while let Some((before, opened)) = rest.split_once("{{") {
                let (tag, after) = opened.split_once("}}").unwrap_or((opened, ""));
                let name = tag.trim().strip_prefix("args.").filter(|_| opened.len() > tag.len());
                filled.push_str(before);
                match args.iter().rfind(|arg| Some(arg.text("name")) == name) {
                    Some(_) if *inserted > limits::ARGUMENT_BYTES => {}
                    Some(arg) => {
                        *inserted += arg.text("value").len();
                        filled.push_str(arg.text("value"));
                    }
                    None => *unknown = Some(tag.to_owned()),
                }
                rest = after;
            }
            *text = filled + rest;
        }
        _ => {}
    }
}

/// Creates the run. Where its name is taken by an earlier attempt, it gets the suffix `.1`, `.2` and so on.
pub(crate) fn create_run(ctx: &mut Context, run: Value) -> Result<Rc<Value>, String> {
    create_numbered(ctx, run, '.')
}

/// An unfinished object with the same owner and spec is taken for the one wanted.
pub(super) fn create_numbered(ctx: &mut Context, mut object: Value, separator: char) -> Result<Rc<Value>, String> {
    let base = object.name().to_owned();
    let mut attempt = 0;
    while let Some(taken) = ctx.store().get(&ObjectRef::of(&object)) {
        let same = |path| taken.at(path) == object.at(path);
        let parts =
            ["metadata.ownerReferences", "spec.metrics", "spec.args", "spec.dryRun", "spec.templates", "spec.analyses"];
        if !is_finished(taken.text("status.phase")) && parts.into_iter().all(same) {
            return Ok(taken.clone());
        }
        attempt += 1;
        object.set("metadata.name", format!("{base}{separator}{attempt}"));
    }
    super::pass::create(ctx, object)
}
