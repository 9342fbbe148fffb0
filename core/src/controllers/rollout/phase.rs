//! `status.phase` and `status.message`, which only sum up the rest of the status.
//!
//! Upstream: `CalculateRolloutPhase` in `utils/rollout/rolloututil.go`.

use sai_kinds::analysis::Verdict;
use sai_kinds::rollout::{Analysis, Declaration, RolloutPhase, TIMED_OUT};

use super::status::Status;

pub(super) fn conclude(spec: Declaration, status: &mut Status) {
    let (phase, message) = if let Some(message) = trouble(status) {
        (RolloutPhase::Degraded, message)
    } else if spec.paused() {
        (RolloutPhase::Paused, "manually paused".into())
    } else if let Some((pause, _)) = status.pauses.first() {
        (RolloutPhase::Paused, pause.to_string())
    } else if let Some(message) = work_left(spec, status) {
        (RolloutPhase::Progressing, message.into())
    } else {
        (RolloutPhase::Healthy, String::new())
    };
    (status.phase, status.message) = (Some(phase), message);
    status.observed_generation = spec.generation();
}

fn trouble(status: &Status) -> Option<String> {
    let reasons = ["InvalidSpec", "RolloutAborted", TIMED_OUT];
    let condition = status.conditions.iter().find(|condition| reasons.contains(&condition.reason.as_str()))?;
    Some(format!("{}: {}", condition.reason, condition.message))
}

fn work_left(spec: Declaration, status: &Status) -> Option<&'static str> {
    let blue_green = spec.is_blue_green();
    let analysing = spec.blue_green().has_post_promotion_analysis()
        && Verdict::of(status.run(Analysis::PostPromotion).status()).is_none();
    let unfinished = !status.completed();
    [
        (spec.restart_at().is_some_and(|time| Some(time) != status.restarted_at), "rollout is restarting"),
        (status.updated < spec.replicas(), "more replicas need to be updated"),
        (status.available < status.updated, "updated replicas are still becoming available"),
        (blue_green && !status.new_is_active(), "active service cutover pending"),
        (unfinished && analysing, "waiting for analysis to complete"),
        (unfinished && blue_green, "waiting for post-promotion verification to complete"),
        (!blue_green && !spec.is_routed() && status.replicas > status.updated, "old replicas are pending termination"),
        (unfinished, "waiting for all steps to complete"),
    ]
    .into_iter()
    .find_map(|(applies, message)| applies.then_some(message))
}
