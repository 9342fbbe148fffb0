//! The InvalidSpec and Progressing conditions. An Experiment has one of the two at a time.
//!
//! Upstream: `calculateExperimentConditions` in `experiments/conditions.go`; `VerifyExperimentSpec` in
//! `utils/conditions/experiments.go`.

use sai_kinds::analysis::Verdict;
use sai_kinds::rollout::{ConditionType, Truth};
use sai_kinds::views::{Experiment, RolloutCondition};
use sai_lang::json::is_empty;
use sai_lang::time::Time;

use super::end_time;
use super::templates::counts;
use crate::cluster::Cluster;

/// The first rule that the spec breaks, in the controller's words.
pub(super) fn flaw(experiment: &Experiment) -> Option<String> {
    let templates = experiment.spec().templates();
    templates.iter().enumerate().find_map(|(index, template)| {
        let (owner, name) = (experiment.name(), template.name());
        Some(if !template.has_selector() {
            format!("Rollout has missing field '.Spec.Templates[{index}].Selector'")
        } else if is_empty(template.selector().json()) {
            format!("This experiment is selecting all pods at index {index}. A non-empty selector is required.")
        } else if template.min_ready_seconds().unwrap_or(0) > experiment.progress_deadline_seconds() {
            format!("MinReadySeconds cannot be longer than ProgressDeadlineSeconds. Check template index {index}")
        } else if name.is_empty() {
            format!("Experiment {owner} has empty template name at index {index}")
        } else if templates[..index].iter().any(|earlier| earlier.name() == name) {
            format!("Experiment {owner} has repeated template name '{name}' in templates")
        } else {
            return None;
        })
    })
}

fn condition(experiment: &Experiment, kind: ConditionType) -> &RolloutCondition {
    let found = experiment.status().conditions().iter().find(|condition| condition.type_() == Some(kind));
    found.unwrap_or(RolloutCondition::absent())
}

pub(super) fn mark_invalid(experiment: &mut Experiment, message: &str, now: Time) {
    if condition(experiment, ConditionType::InvalidSpec).message() != message {
        set(experiment, ConditionType::InvalidSpec, Truth::True, "InvalidSpec", message, now);
    }
}

pub(super) fn note_progress(cluster: &Cluster, before: &Experiment, next: &mut Experiment) {
    let now = cluster.now;
    if condition(next, ConditionType::InvalidSpec).exists() {
        next.status_mut().clear_conditions();
    }
    let mut templates = next.status().template_statuses().iter();
    let pods_changed = templates.any(|status| counts(before.template_status(status.name())) != counts(status));
    let (status, reason, state) = if next.verdict() == Some(Verdict::Successful) {
        (Truth::False, "ExperimentCompleted", "has successfully ran and completed")
    } else if pods_changed {
        (Truth::True, "ReplicaSetUpdated", "is progressing")
    } else if before.status().has_available_at() && end_time(cluster, before).is_none_or(|end| now < end) {
        (Truth::True, "NewReplicaSetAvailable", "is running")
    } else {
        return;
    };
    if reason == "ReplicaSetUpdated" || condition(next, ConditionType::Progressing).reason() != reason {
        set(next, ConditionType::Progressing, status, reason, &format!("Experiment {:?} {state}.", before.name()), now);
    }
}

fn set(experiment: &mut Experiment, kind: ConditionType, status: Truth, reason: &str, message: &str, now: Time) {
    let earlier = condition(experiment, kind);
    let since = earlier.last_transition_time().filter(|_| earlier.status() == Some(status)).unwrap_or(now);
    experiment.status_mut().set_conditions([RolloutCondition::build(|condition| {
        condition.set_type(kind).set_status(status).set_reason(reason).set_message(message);
        condition.set_last_update_time(now).set_last_transition_time(since);
    })]);
}
