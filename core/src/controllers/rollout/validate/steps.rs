//! Checks on each step of a canary.
//!
//! Upstream: `ValidateRolloutStrategyCanary` in `pkg/apis/rollouts/validation/validation.go`.

use sai_kinds::rollout::Declaration;
use sai_kinds::views::{CanaryStep, HeaderRoute, List, MirrorRoute, RolloutArgument, StringMatch};

use super::strategy::mistake;
use super::{Checked, missing_field, required};
use crate::controllers::rollout::arguments::{is_in_metadata, metadata_field};
use crate::reason::rollout::SpecRule::*;

const ONE_ACTION: &str =
    "Step must have one of the following set: experiment, setWeight, setCanaryScale, plugin or pause";
const NO_VALUE: &str = "StringMatch value missed, match value must have one of the following: exact, regex, prefix";

pub(super) fn check(spec: Declaration) -> Checked {
    for (index, step) in spec.steps().iter().enumerate() {
        let path = &format!("steps[{index}]");
        check_one_action(path, step)?;
        check_numbers(spec, path, step)?;
        if let Some(route) = step.set_header_route().present() {
            check_header_route(spec, &format!("{path}.setHeaderRoute"), route)?;
        }
        if let Some(route) = step.set_mirror_route().present() {
            check_mirror_route(spec, &format!("{path}.setMirrorRoute"), route)?;
        }
        check_experiment_weights(spec, path, step)?;
        check_arguments(spec, path, step)?;
    }
    Ok(())
}

fn check_one_action(path: &str, step: &CanaryStep) -> Checked {
    let flags = |[experiment, pause, weight, analysis]: [bool; 4]| {
        format!("step.Experiment: {experiment} step.Pause: {pause} step.SetWeight: {weight} step.Analysis: {analysis}")
    };
    let actions = [step.has_experiment(), step.has_pause(), step.has_set_weight(), step.has_analysis()];
    let sets_route = step.has_set_header_route() || step.has_set_mirror_route();
    match actions.iter().filter(|is_set| **is_set).count() {
        2.. => Err(mistake(OneActionPerStep, path, flags(actions), ONE_ACTION)),
        0 if !step.has_set_canary_scale() && !sets_route && step.plugin_name().is_none() => {
            let others =
                " step.SetCanaryScale: true step.SetHeaderRoute: true step.SetMirrorRoute: true step.Plugin: true";
            Err(mistake(OneActionPerStep, path, flags([true; 4]) + others, ONE_ACTION))
        }
        _ => Ok(()),
    }
}

fn check_numbers(spec: Declaration, path: &str, step: &CanaryStep) -> Checked {
    if let Some(weight) = step.set_weight().filter(|weight| !(0..=spec.max_weight()).contains(weight)) {
        let detail = format!("SetWeight needs to be between 0 and {}", spec.max_weight());
        return Err(mistake(Range, &format!("{path}.setWeight"), weight, &detail));
    }
    if let Some(seconds) = step.pause_seconds().filter(|seconds| *seconds < 0) {
        return Err(mistake(
            Duration,
            &format!("{path}.pause.duration"),
            seconds,
            "Duration needs to be greater than 0",
        ));
    }
    if step.has_set_canary_scale() && !spec.is_routed() {
        let detail = "SetCanaryScale requires TrafficRouting to be set";
        return Err(required(NeedsRouter, "spec.strategy.trafficRouting", detail));
    }
    Ok(())
}

fn check_header_route(spec: Declaration, path: &str, route: &HeaderRoute) -> Checked {
    let routing = spec.routing();
    if !(routing.has_istio() || routing.has_alb() || routing.has_apisix() || routing.has_any_plugin()) {
        let detail = "SetHeaderRoute requires TrafficRouting, supports Istio and ALB and Apisix";
        return Err(mistake(NeedsRouter, path, route, detail));
    }
    for (index, rule) in route.match_().iter().enumerate() {
        let (path, value) = (format!("{path}.match[{index}]"), rule.header_value());
        if routing.has_alb() && value.exists() && (value.exact().is_empty() || forms(value) > 1) {
            return Err(mistake(
                RouteMatch,
                &path,
                value,
                "SetHeaderRoute match value invalid. ALB supports 'exact' value only",
            ));
        }
        check_one_form(&path, value)?;
    }
    check_managed(spec, path, route.name())
}

fn check_mirror_route(spec: Declaration, path: &str, route: &MirrorRoute) -> Checked {
    if !spec.routing().has_istio() {
        return Err(mistake(NeedsRouter, path, route, "SetMirrorRoute requires TrafficRouting, supports Istio only"));
    }
    for (index, rule) in route.match_().iter().enumerate() {
        let mut given = [rule.method(), rule.path()].into_iter().filter(|value| value.exists());
        given.try_for_each(|value| check_one_form(&format!("{path}.match[{index}]"), value))?;
    }
    check_managed(spec, path, route.name())
}

fn forms(value: &StringMatch) -> usize {
    [value.exact(), value.regex(), value.prefix()].iter().filter(|form| !form.is_empty()).count()
}

fn check_one_form(path: &str, value: &StringMatch) -> Checked {
    let detail = match forms(value) {
        0 => NO_VALUE,
        1 => return Ok(()),
        _ => "StringMatch match value must have exactly one of the following: exact, regex, prefix",
    };
    Err(mistake(RouteMatch, path, value, detail))
}

fn check_managed(spec: Declaration, path: &str, name: &str) -> Checked {
    let field = "spec.strategy.canary.trafficRouting.managedRoutes";
    if spec.routing().managed_routes().is_empty() {
        return Err(missing_field(ManagedRoutes, "spec.strategy.trafficRouting.managedRoutes", field));
    }
    if !spec.routing().manages(name) {
        return Err(mistake(
            ManagedRoutes,
            path,
            name,
            &format!("Steps define a route that does not exist in {field}"),
        ));
    }
    Ok(())
}

fn check_experiment_weights(spec: Declaration, path: &str, step: &CanaryStep) -> Checked {
    let routing = spec.routing();
    let detail = match routing.exists() {
        true if routing.has_alb() || routing.has_smi() || routing.has_istio() || routing.has_any_plugin() => {
            return Ok(());
        }
        true => {
            "Experiment template weight is only available for TrafficRouting with SMI, ALB, Istio and Plugins at this time"
        }
        false => "Experiment template weight cannot be set unless TrafficRouting is enabled",
    };
    let mut templates = step.experiment().templates().iter().enumerate();
    match templates.find_map(|(index, template)| Some((index, template.weight()?))) {
        Some((index, weight)) => {
            Err(mistake(NeedsRouter, &format!("{path}.experiment.templates[{index}].weight"), weight, detail))
        }
        None => Ok(()),
    }
}

fn check_arguments(spec: Declaration, path: &str, step: &CanaryStep) -> Checked {
    let args =
        || step.experiment().analyses().iter().flat_map(|analysis| analysis.args()).chain(step.analysis().args());
    let mut fields = args().map(|arg| arg.value_from().field_ref().field_path());
    if fields.any(|field| is_in_metadata(field) && metadata_field(spec.object, field).is_err()) {
        let detail = "Analyses arguments must refer to valid object metadata supported by downwardAPI";
        return Err(mistake(
            ArgumentSource,
            &format!("{path}.analyses"),
            List::<RolloutArgument>::from_iter(args()),
            detail,
        ));
    }
    Ok(())
}
