//! Checks on the analyses that a Rollout declares, which try to build each run in advance.
//!
//! Upstream: `ValidateAnalysisTemplatesWithType` in `pkg/apis/rollouts/validation/validation_references.go`.

use std::rc::Rc;

use sai_kinds::rollout::{Analysis, Declaration};
use sai_kinds::views::{AnalysisArgument, AnalysisTemplate, Measuring, RolloutAnalysis, RolloutArgument};

use super::{Checked, Mistake, invalid};
use crate::controllers::rollout::analysis_template::{fill_args, gather, is_too_large, run_spec};
use crate::controllers::rollout::arguments::{self, Hashes};
use crate::reason::rollout::SpecRule::{self, *};
use crate::store::Store;

/// What the check fills in for an argument that has no value yet.
const PLACEHOLDER: &str = "dummy-value";

pub(super) struct AnalysisUse<'a> {
    path: String,
    place: Analysis,
    declared: &'a RolloutAnalysis,
    templates: Vec<Rc<AnalysisTemplate>>,
}

pub(super) fn find<'a>(spec: Declaration<'a>, store: &Store) -> Result<Vec<AnalysisUse<'a>>, Mistake> {
    let look_up = |(place, index, declared): (Analysis, usize, &'a RolloutAnalysis)| {
        let field = match place {
            Analysis::Step => &format!("canary.steps[{index}].analysis"),
            Analysis::Background => "canary.analysis",
            Analysis::PrePromotion => "blueGreen.prePromotionAnalysis",
            Analysis::PostPromotion => "blueGreen.postPromotionAnalysis",
        };
        let path = format!("spec.strategy.{field}.templates");
        let templates = gather(store, spec.namespace(), declared.templates()).map_err(|missing| {
            let path = if missing.nested { "spec.templates" } else { &path };
            let detail = format!("{} '{}' not found", missing.kind, missing.name);
            invalid(Missing { kind: missing.kind }, path, missing.name, &detail)
        })?;
        Ok(AnalysisUse { path, place, declared, templates })
    };
    spec.analyses().map(look_up).collect()
}

impl AnalysisUse<'_> {
    pub fn check(&self, spec: Declaration) -> Checked {
        let AnalysisUse { path, declared, templates, .. } = self;
        let hashes = Hashes { stable: "dummy-stable-hash", latest: "dummy-new-hash" };
        // The error is dropped. A path in `metadata` then leaves no argument at all, and any other only an empty one.
        let args = arguments::resolve(declared.args(), spec.object, hashes).map(|resolved| resolved.values);
        // The real controller tries every step's dry-run rules against every analysis.
        let step_rules = spec.steps().iter().map(|step| &**step.analysis());
        let step_rules = step_rules.filter(|rules| rules.has_dry_run() || rules.has_measurement_retention());
        for rules in [Measuring::absent()].into_iter().chain(step_rules) {
            run_spec(templates, args.as_deref().unwrap_or_default(), rules).map_err(|detail| {
                let names: Vec<&str> = templates.iter().map(|template| template.name()).collect();
                let rule = match detail.starts_with("args.") {
                    true if args.is_err() => ArgumentSource,
                    true => AnalysisArguments,
                    false => AnalysisMerge,
                };
                invalid(rule, path, format!("templateNames: [{}]", names.join(" ")), &detail)
            })?;
        }
        for template in templates {
            let checked = match self.place {
                Analysis::Background => check_arguments_given(template, declared.args()),
                _ => check_metrics_end(template),
            };
            checked.map_err(|(rule, detail)| invalid(rule, path, template.name(), &detail))?;
        }
        Ok(())
    }
}

fn with_placeholder(arg: &AnalysisArgument) -> AnalysisArgument {
    let mut filled = arg.clone();
    filled.set_value(arg.value().unwrap_or(PLACEHOLDER));
    filled
}

fn check_arguments_given(template: &AnalysisTemplate, given: &[RolloutArgument]) -> Result<(), (SpecRule, String)> {
    let mut open = template.spec().args().iter().filter(|arg| !arg.has_value() && !arg.has_value_from());
    match open.find(|open| !given.iter().any(|arg| arg.name() == open.name())) {
        None => Ok(()),
        Some(_) if given.is_empty() => Err((AnalysisArguments, "missing analysis arguments in rollout spec".into())),
        Some(open) => Err((AnalysisArguments, open.name().into())),
    }
}

/// An analysis that the update waits for has to end by itself. Only the template's own defaults are filled in here.
fn check_metrics_end(template: &AnalysisTemplate) -> Result<(), (SpecRule, String)> {
    let (name, declared) = (template.name(), template.spec().args());
    if let Some(arg) = declared.iter().find(|arg| arg.has_value() && arg.has_value_from()) {
        let detail = format!("AnalysisTemplate {name}: arg '{}' has both Value and ValueFrom fields", arg.name());
        return Err((ArgumentSource, detail));
    }
    let args: Vec<_> = declared.iter().map(with_placeholder).collect();
    // A metric beyond the simulator's bound is left to its run, which holds still.
    let within_bound = template.spec().metrics().iter().filter(|metric| !is_too_large(metric, &args));
    let metrics: Result<Vec<_>, String> = within_bound.map(|metric| fill_args(metric, &args)).collect();
    let metrics = metrics.map_err(|detail| (AnalysisArguments, format!("AnalysisTemplate {name}: {detail}")))?;
    let Some(endless) = metrics.iter().find(|metric| metric.count().count() == 0 && !metric.interval().is_empty())
    else {
        return Ok(());
    };
    let (metric, count) = (endless.name(), endless.count().present().map_or("<nil>".into(), ToString::to_string));
    let detail = format!(
        "AnalysisTemplate {name} has metric {metric} which runs indefinitely. Invalid value for count: {count}"
    );
    Err((if count.contains(PLACEHOLDER) { CountWithoutDefault } else { EndlessAnalysis }, detail))
}
