//! `status.phase` and `status.message`, which only sum up the rest of the status.
//!
//! Upstream: `CalculateRolloutPhase` in `utils/rollout/rolloututil.go`.

use sai_lang::json::Json;

use super::analysis_template::is_finished;
use super::spec::Spec;
use super::status::Status;
use crate::reason::rollout::Analysis;

pub(super) fn conclude(spec: Spec, status: &mut Status) {
    let (phase, message) = if let Some(message) = trouble(status) {
        ("Degraded", message)
    } else if spec.paused() {
        ("Paused", "manually paused".into())
    } else if let Some((pause, _)) = status.pauses.first() {
        ("Paused", pause.name().into())
    } else if let Some(message) = work_left(spec, status) {
        ("Progressing", message.into())
    } else {
        ("Healthy", String::new())
    };
    (status.phase, status.message) = (phase.into(), message);
    status.observed_generation = spec.generation();
}

fn trouble(status: &Status) -> Option<String> {
    let reasons = ["InvalidSpec", "RolloutAborted", "ProgressDeadlineExceeded"];
    let condition = status.conditions.iter().find(|condition| reasons.contains(&condition.reason.as_str()))?;
    Some(format!("{}: {}", condition.reason, condition.message))
}

fn work_left(spec: Spec, status: &Status) -> Option<&'static str> {
    let blue_green = spec.is_blue_green();
    let analysing = spec.blue_green().has("postPromotionAnalysis")
        && !is_finished(status.run(Analysis::PostPromotion).text("status"));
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
