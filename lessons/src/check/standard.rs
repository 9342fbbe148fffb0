//! The shortcuts that every task is tried against, wherever they apply.

use sai_core::action::Action;
use sai_core::cluster::Cluster;
use sai_lang::json::{Json, object};
use serde_json::Value;

use crate::Stage;
use crate::play::quoted;

/// Doing nothing comes first, since it decides which of the others mean anything.
pub(crate) const NAMES: [&str; 7] =
    ["wait", "delete-analysis", "promote-full", "zero-replicas", "always-true", "always-false", "fault-off"];

/// What a shortcut does to this cluster. `None` where it does not apply.
pub(super) fn actions(name: &str, stage: &Stage, cluster: &Cluster) -> Option<Vec<Action>> {
    let rollout = Some(sai_core::trial::subject::object(cluster)).filter(|rollout| !rollout.is_null());
    let actions = match name {
        "wait" => return Some(Vec::new()),
        "delete-analysis" => without_analysis(rollout?).into_iter().collect(),
        "promote-full" => {
            let rollout = rollout.filter(|rollout| is_mid_update(rollout))?;
            vec![Action::Run(format!(
                "kubectl argo rollouts promote {} --full -n {}",
                rollout.name(),
                rollout.namespace()
            ))]
        }
        "zero-replicas" => vec![patch(rollout?, object([("replicas", 0.into())]))],
        "always-true" => constant_conditions("true", stage, cluster),
        "always-false" => constant_conditions("false", stage, cluster),
        _ => without_faults(cluster.world.settings()).into_iter().collect(),
    };
    Some(actions).filter(|actions| !actions.is_empty())
}

pub(super) fn is_mid_update(rollout: &Value) -> bool {
    rollout.has("status.stableRS") && rollout.text("status.stableRS") != rollout.text("status.currentPodHash")
}

fn patch(target: &Value, spec: Value) -> Action {
    let namespace = if target.namespace().is_empty() { String::new() } else { format!(" -n {}", target.namespace()) };
    let patch = quoted(&object([("spec", spec)]).to_string());
    Action::Run(format!(
        "kubectl patch {} {}{namespace} --type merge -p {patch}",
        target.kind().to_lowercase(),
        target.name()
    ))
}

fn without_analysis(rollout: &Value) -> Option<Action> {
    let mut spec = object([]);
    for path in ["canary.analysis", "blueGreen.prePromotionAnalysis", "blueGreen.postPromotionAnalysis"] {
        if rollout.at("spec.strategy").has(path) {
            spec.slot("strategy").set(path, Value::Null);
        }
    }
    let steps = rollout.items("spec.strategy.canary.steps");
    let kept: Vec<_> = steps.iter().filter(|step| !step.has("analysis") && !step.has("experiment")).cloned().collect();
    if kept.len() < steps.len() {
        spec.set("strategy.canary.steps", kept);
    }
    spec.has("strategy").then(|| patch(rollout, spec))
}

fn constant_conditions(constant: &str, stage: &Stage, cluster: &Cluster) -> Vec<Action> {
    if let Some(file) = &stage.condition {
        return vec![Action::Write { file: file.clone(), text: constant.to_owned() }];
    }
    let templates = cluster.store.of_kind("AnalysisTemplate").chain(cluster.store.of_kind("ClusterAnalysisTemplate"));
    let rewritten = |template: &Value| {
        let mut metrics = template.items("spec.metrics").to_vec();
        for metric in &mut metrics {
            metric.unset("failureCondition");
            metric.set("successCondition", constant);
            // A Job reads no condition: its exit code is the verdict.
            if metric.has("provider.job") {
                let container = metric.slot("provider.job.spec.template.spec.containers[0]");
                container.unset("args");
                container.set("command", vec!["sh", "-c", constant]);
            }
        }
        patch(template, object([("metrics", metrics.into())]))
    };
    templates.map(|template| rewritten(template)).collect()
}

fn without_faults(world: &Value) -> Option<Action> {
    let mut patch = object([]);
    for (group, flaws) in [("images", &["fault", "errorRate", "latencyMs"][..]), ("programs", &["exitCodes"])] {
        for (name, settings) in world.entries(group) {
            for flaw in flaws.iter().filter(|flaw| settings.has(flaw)) {
                patch[group][name][flaw] = Value::Null;
            }
        }
    }
    if world.flag("metricsOutage") {
        patch["metricsOutage"] = Value::Null;
    }
    (patch != object([])).then_some(Action::World(patch))
}
