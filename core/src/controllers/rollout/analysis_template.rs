//! Builds an AnalysisRun from templates and arguments, for Rollouts and for Experiments.
//!
//! Upstream: `NewAnalysisRunFromTemplates`, `CreateWithCollisionCounter` in `utils/analysis/helpers.go`.

use std::rc::Rc;

use sai_kinds::ObjectRef;
use sai_kinds::rollout::other_instance;
use sai_kinds::views::{
    AnalysisArgument, AnalysisMetric, AnalysisRun, AnalysisRunSpec, AnalysisTemplate, AnalysisTemplateRef,
    ClusterAnalysisTemplate, List, Measuring, MetricRule, Object, View,
};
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

/// The templates that `refs` name and all that those name in turn, each once, namespaced ones first.
pub(crate) fn gather(
    store: &Store,
    namespace: &str,
    refs: &[AnalysisTemplateRef],
) -> Result<Vec<Rc<AnalysisTemplate>>, MissingTemplate> {
    let mut found: Vec<Rc<AnalysisTemplate>> = Vec::new();
    let mut pending: Vec<_> = refs.iter().rev().map(|reference| (reference.clone(), false)).collect();
    while let Some((reference, nested)) = pending.pop() {
        let template = store.get(&reference.target(namespace)).cloned().map(AnalysisTemplate::shared);
        let Some(template) = template.filter(|template| other_instance(template).is_none()) else {
            let kind = if reference.cluster_scope() { ClusterAnalysisTemplate::KIND } else { AnalysisTemplate::KIND };
            return Err(MissingTemplate { kind, name: reference.template_name().to_owned(), nested });
        };
        if !found.iter().any(|seen| Rc::ptr_eq(seen, &template)) {
            pending.extend(template.spec().templates().iter().rev().map(|inner| (inner.clone(), true)));
            found.push(template);
        }
    }
    found.sort_by_key(|template| template.kind() == ClusterAnalysisTemplate::KIND);
    Ok(found)
}

/// An AnalysisRun's `spec`, with the caller's `rules` before the templates' own. An argument that no template declares
/// is dropped.
pub(crate) fn run_spec(
    templates: &[Rc<AnalysisTemplate>],
    args: &[AnalysisArgument],
    rules: &Measuring,
) -> Result<AnalysisRunSpec, String> {
    let specs = || templates.iter().map(|template| template.spec());
    let dry_run = rules.dry_run().iter().chain(specs().flat_map(|spec| spec.dry_run()));
    let retention = rules.measurement_retention().iter().chain(specs().flat_map(|spec| spec.measurement_retention()));
    let mut spec = AnalysisRunSpec::build(|_| {});
    spec.set_metrics(distinct(specs().flat_map(|spec| spec.metrics()), AnalysisMetric::name, "metrics")?);
    spec.set_dry_run(distinct(dry_run, MetricRule::metric_name, "Dry-Run metric rules")?);
    spec.set_measurement_retention(distinct(retention, MetricRule::metric_name, "Measurement Retention metric rules")?);
    for arg in supply(declared_args(templates)?, args)? {
        spec.args_mut().push(arg);
    }
    Ok(spec)
}

/// Absent when there are none.
fn distinct<'a, T: 'a>(
    items: impl Iterator<Item = &'a View<T>>,
    name: fn(&View<T>) -> &str,
    what: &str,
) -> Result<List<View<T>>, String> {
    let mut merged = List::<View<T>>::new();
    for item in items {
        if merged.iter().any(|earlier| name(earlier) == name(item)) {
            return Err(format!("two {what} have the same name '{}'", name(item)));
        }
        merged.push(item);
    }
    Ok(merged)
}

fn declared_args(templates: &[Rc<AnalysisTemplate>]) -> Result<Vec<AnalysisArgument>, String> {
    let mut declared: Vec<AnalysisArgument> = Vec::new();
    for arg in templates.iter().flat_map(|template| template.spec().args()) {
        let name = arg.name();
        let Some(earlier) = declared.iter_mut().find(|earlier| earlier.name() == name) else {
            declared.push(arg.clone());
            continue;
        };
        match (earlier.value(), arg.value()) {
            (None, _) => *earlier = arg.clone(),
            (Some(first), Some(second)) if first != second => {
                return Err(format!(
                    "Argument `{name}` specified multiple times with different values: '{first}', '{second}'"
                ));
            }
            _ => {}
        }
    }
    Ok(declared)
}

fn supply(mut declared: Vec<AnalysisArgument>, given: &[AnalysisArgument]) -> Result<Vec<AnalysisArgument>, String> {
    for arg in &mut declared {
        let name = arg.name().to_owned();
        for value in given.iter().filter(|given| given.name() == name).filter_map(AnalysisArgument::value) {
            arg.set_value(value);
        }
        if !arg.has_value() && !arg.has_value_from() {
            return Err(format!("args.{name} was not resolved"));
        }
    }
    Ok(declared)
}

/// Replaces each `{{args.NAME}}` in a metric. Of several tags that name no argument, the last is reported.
pub(crate) fn fill_args(metric: &AnalysisMetric, args: &[AnalysisArgument]) -> Result<AnalysisMetric, String> {
    if let Some(arg) = args.iter().find(|arg| !arg.has_value()) {
        return Err(format!("argument \"{}\" was not supplied", arg.name()));
    }
    let mut filled = metric.clone();
    let mut unknown = None;
    let mut inserted = 0;
    fill_strings(filled.json_mut(), args, &mut unknown, &mut inserted);
    if inserted > limits::ARGUMENT_BYTES {
        return Err(format!("arguments fill in more than the simulator's {} bytes", limits::ARGUMENT_BYTES));
    }
    unknown.map_or(Ok(filled), |tag| Err(format!("failed to resolve {{{{{tag}}}}}")))
}

/// Whether [`fill_args`] fails only for the simulator's own bound, which a real controller does not have.
pub(crate) fn is_too_large(metric: &AnalysisMetric, args: &[AnalysisArgument]) -> bool {
    let mut inserted = 0;
    fill_strings(metric.clone().json_mut(), args, &mut None, &mut inserted);
    inserted > limits::ARGUMENT_BYTES
}

fn fill_strings(value: &mut Value, args: &[AnalysisArgument], unknown: &mut Option<String>, inserted: &mut usize) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| fill_strings(item, args, unknown, inserted)),
        Value::Object(fields) => fields.values_mut().for_each(|field| fill_strings(field, args, unknown, inserted)),
        Value::String(text) => {
            let (mut filled, mut rest) = (String::new(), text.as_str());
            while let Some((before, opened)) = rest.split_once("{{") {
                let (tag, after) = opened.split_once("}}").unwrap_or((opened, ""));
                let name = tag.trim().strip_prefix("args.").filter(|_| opened.len() > tag.len());
                filled.push_str(before);
                match args.iter().rfind(|arg| Some(arg.name()) == name) {
                    Some(_) if *inserted > limits::ARGUMENT_BYTES => {}
                    Some(arg) => {
                        let value = arg.value().unwrap_or_default();
                        *inserted += value.len();
                        filled.push_str(value);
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
pub(crate) fn create_run(ctx: &mut Context, run: AnalysisRun) -> Result<Rc<AnalysisRun>, String> {
    let spec = run.spec().clone();
    create_numbered(ctx, run, '.', |taken| taken.verdict().is_none() && *taken.spec().clone().clear_terminate() == spec)
}

/// An object of that name with the same owner is taken for the one wanted, if it `will_do`.
pub(super) fn create_numbered<T>(
    ctx: &mut Context,
    mut wanted: View<T>,
    separator: char,
    will_do: impl Fn(&View<T>) -> bool,
) -> Result<Rc<View<T>>, String> {
    let metadata = Object::of(wanted.json()).metadata().clone();
    let mut attempt = 0;
    while let Some(taken) = ctx.get(&ObjectRef::of(wanted.json())) {
        if Object::of(&taken).metadata().owner_references() == metadata.owner_references() && will_do(View::of(&taken))
        {
            return Ok(View::shared(taken));
        }
        attempt += 1;
        Object::of_mut(wanted.json_mut()).metadata_mut().set_name(format!("{}{separator}{attempt}", metadata.name()));
    }
    super::pass::create(ctx, wanted)
}
