//! Why an Application could not read Git or sync it, for its picture and for the terminal.

use sai_kinds::application::{ConditionType, OperationPhase, SyncStatus};
use sai_kinds::views::Application;

use crate::cluster::Cluster;
use crate::controllers::application::revision;
use crate::controllers::application::{CONTROLLER, Comparison, spec, sync};
use crate::korean::Korean;
use crate::reason::application::{ApplicationReason, SyncFault};
use crate::step::{Outcome, Step};
use crate::view::parts::joined;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    /// What failed, the cause and the remedy.
    pub explanation: String,
    /// Argo CD's own words.
    pub message: String,
}

impl Failure {
    pub(super) fn of(cluster: &Cluster, app: &Application) -> Option<Self> {
        let (status, state) = (app.status(), app.status().operation_state());
        let conditions = joined(&status.conditions().iter().map(|condition| condition.message()).collect::<Vec<_>>());
        let has = |kind| status.messages_of(kind).next().is_some();
        let comparison =
            || revision::last_read(cluster, app).and_then(|revisions| Comparison::at(cluster, app, &revisions));
        let (what, cause, message) = if has(ConditionType::DeletionError) {
            ("애플리케이션을 지우지 못하고 있습니다.", None, conditions)
        } else if status.sync().status() == Some(SyncStatus::Unknown) {
            ("Git과 비교하지 못했습니다.", comparison().err().map(|error| error.korean()), conditions)
        } else if has_failed_sync(app) {
            let what = if state.awaits_retry() {
                "동기화에 실패해 재시도를 기다립니다."
            } else {
                "동기화에 실패했습니다."
            };
            (what, sync_fault(cluster, app), state.message().to_owned())
        } else if has(ConditionType::SyncError) {
            ("자동 동기화를 하지 않았습니다.", None, conditions)
        } else {
            let warning = (!conditions.is_empty()).then(comparison)?.ok()?.warnings.first()?.korean();
            ("확인할 것이 있습니다.", Some(warning), conditions)
        };
        Some(Self { explanation: cause.map_or(what.to_owned(), |cause| format!("{what} {cause}")), message })
    }
}

/// Whether the last attempt to sync the commit that was read last has failed.
pub(in crate::view) fn has_failed_sync(app: &Application) -> bool {
    let state = app.status().operation_state();
    let has_failed =
        state.awaits_retry() || matches!(state.phase(), Some(OperationPhase::Failed | OperationPhase::Error));
    has_failed && state.sync_result().all_revisions() == app.status().sync().all_revisions()
}

fn sync_fault(cluster: &Cluster, app: &Application) -> Option<String> {
    let state = app.status().operation_state();
    if state.message().starts_with(sync::TERMINATED) {
        return Some(SyncFault::Terminated.korean());
    }
    let project = spec::validate(cluster, app).ok()?;
    let comparison = Comparison::of(&cluster.store, app, &project, Some(&*sync::declared(cluster, app, state).ok()?));
    let tasks = sync::plan(&cluster.store, app, &comparison, state);
    let of_tasks =
        || sync::fault(&cluster.store, app, &project, state.operation().sync(), &tasks).map(|fault| fault.korean());
    sync::obstacle(&comparison, state).map(Korean::korean).or_else(of_tasks)
}

/// How a sync ended, if it did in this step. `argocd app sync` does not wait, so a terminal adds this to its output.
pub fn sync_outcome(step: &Step) -> Option<Outcome> {
    if step.controller() != Some(CONTROLLER) {
        return None;
    }
    let ending = step.events.iter().find(|event| event.reason == "OperationCompleted")?;
    let failure = step.reasons.iter().find(|reason| matches!(reason.of(), Some(ApplicationReason::SyncFailed { .. })));
    let phase = if ending.warning { "Failed" } else { "Succeeded" };
    let message = ending.message.split_once(" failed: ").map_or(ending.message.as_str(), |(_, cause)| cause);
    Some(Outcome {
        fails: ending.warning,
        printed: format!("Phase:              {phase}\nMessage:            {message}\n"),
        help: failure.map(Korean::korean).unwrap_or_default(),
        ..Outcome::default()
    })
}
