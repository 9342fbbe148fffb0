//! The waves and hooks of a sync, a lane for each wave, and what the sync is waiting for.

use sai_kinds::ObjectRef;
use sai_kinds::app_project::Trigger;
use sai_kinds::application::{OperationPhase, Permission, Removal, ResultCode, SyncPhase};
use sai_kinds::health::HealthStatus;
use sai_kinds::views::{AppProject, Application, Object, OperationState};
use sai_lang::json::Json;

use crate::cluster::Cluster;
use crate::controllers::application::revision;
use crate::controllers::application::{Comparison, health, request_for_last_read, spec, sync, sync::Task};
use crate::korean::Korean;
use crate::limits::{PICTURE_LANES, PICTURE_TABLE_ROWS};
use crate::reason::application::{Awaited, SyncReason};
use crate::view::parts::{Listing, Status, Tone};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lanes {
    /// Which sync this is: the one under way, the last, or the one that would come next.
    pub title: String,
    pub lanes: Listing<Lane>,
    /// The lanes before the first one that is drawn.
    pub passed: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lane {
    pub phase: &'static str,
    pub wave: i64,
    pub tone: Tone,
    pub tasks: Listing<LaneTask>,
    /// In the lane at which the sync stands.
    pub waits_for: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LaneTask {
    pub object: ObjectRef,
    /// The object's name, or the start of one that is yet to be generated.
    pub name: String,
    pub is_live: bool,
    pub is_hook: bool,
    pub status: Status,
}

impl Lanes {
    /// Absent for a sync of one wave without hooks, of which the list of resources says all.
    pub(super) fn of(cluster: &Cluster, app: &Application) -> Option<Lanes> {
        let (project, last) = (spec::validate(cluster, app).ok()?, app.status().operation_state());
        let is_of_this_commit = last.sync_result().all_revisions() == app.status().sync().all_revisions();
        let next = (!last.is_in_progress() && !is_of_this_commit).then(|| next_sync(app));
        let state = next.as_ref().unwrap_or(last);
        let comparison =
            Comparison::of(&cluster.store, app, &project, Some(&*sync::declared(cluster, app, state).ok()?));
        let tasks = sync::plan(&cluster.store, app, &comparison, state);
        let mut waves: Vec<_> = tasks.chunk_by(|a, b| a.stage() == b.stage()).collect();
        if waves.len() < 2 && !tasks.iter().any(|task| task.is_hook) {
            return None;
        }
        let waiting = waiting(cluster, app, &project, state, &tasks);
        let current =
            waiting.as_ref().and_then(|(task, _)| waves.iter().position(|wave| wave[0].stage() == task.stage()));
        let passed =
            current.unwrap_or(0).saturating_sub(PICTURE_LANES / 2).min(waves.len().saturating_sub(PICTURE_LANES));
        let lanes = Listing::of(waves.split_off(passed), PICTURE_LANES, |wave| {
            let waits_for = waiting.as_ref().filter(|(task, _)| task.stage() == wave[0].stage());
            lane(wave, state, waits_for.map(|(_, reason)| reason.korean()))
        });
        let which = match (next.is_some(), state.is_in_progress()) {
            (true, _) => "다음 동기화의 순서",
            (false, true) => "진행 중인 동기화",
            (false, false) => "마지막 동기화",
        };
        let title = format!("{which} · 커밋 {}", revision::short_ids(&state.sync_result().all_revisions()));
        Some(Lanes { title, lanes, passed })
    }
}

fn next_sync(app: &Application) -> OperationState {
    let request = request_for_last_read(app);
    OperationState::build(|state| {
        state.sync_result_mut().copy_from(&request);
        state.operation_mut().set_sync(request);
    })
}

fn waiting<'a>(
    cluster: &Cluster,
    app: &Application,
    project: &AppProject,
    state: &OperationState,
    tasks: &'a [Task],
) -> Option<(&'a Task, SyncReason)> {
    if !state.is_in_progress() || state.awaits_retry() {
        return None;
    }
    let trigger = if state.operation().initiated_by().automated() { Trigger::Automated } else { Trigger::Manual };
    if let Err(closure) = project.windows_of(app).permit(trigger, cluster.now, state.started_at()) {
        return Some((tasks.iter().find(|task| !task.is_completed())?, SyncReason::Blocked { closure }));
    }
    let health_of = |task: &Task| task.live.as_deref().and_then(health::read).map(|health| health.status);
    let is_unready =
        |task: &Task| task.is_running() && health_of(task).is_some_and(|health| health != HealthStatus::Healthy);
    let is_going = |task: &Task| {
        (task.is_prune() || task.is_pending()) && task.live.as_ref().is_some_and(|live| live.is_terminating())
    };
    let next = tasks.iter().find(|task| task.is_pending()).map(Task::stage);
    let is_unconfirmed = |task: &Task| {
        let permission = Removal::Prune.permission(task.either(), state.operation().sync().sync_options());
        task.is_prune() && Some(task.stage()) == next && permission == Permission::OnConfirmation
    };
    type Test<'a> = &'a dyn Fn(&Task) -> bool;
    let tests: [(Awaited, Test); 3] =
        [(Awaited::Health, &is_unready), (Awaited::Deletion, &is_going), (Awaited::Confirmation, &is_unconfirmed)];
    tests.into_iter().find_map(|(awaited, is_awaited)| {
        let mut found = tasks.iter().filter(|task| is_awaited(task));
        let first = found.next()?;
        let (object, is_hook) = (first.object.clone(), first.is_hook);
        Some((first, SyncReason::Awaits { awaited, object, is_hook, health: health_of(first), others: found.count() }))
    })
}

fn lane(wave: &[Task], state: &OperationState, waits_for: Option<String>) -> Lane {
    let mut tasks: Vec<_> = wave.iter().map(|task| (task, status(task, state))).collect();
    let urgency =
        |status: &Status| [Tone::Bad, Tone::Wait, Tone::Busy, Tone::Good].iter().position(|tone| *tone == status.tone);
    let tone = tasks.iter().filter(|(_, status)| urgency(status).is_some()).min_by_key(|(_, status)| urgency(status));
    let tone = tone.map_or(Tone::Quiet, |(_, status)| status.tone);
    if tasks.len() > PICTURE_TABLE_ROWS {
        tasks.sort_by_key(|(_, status)| urgency(status).unwrap_or(usize::MAX));
    }
    let tasks = Listing::of(tasks, PICTURE_TABLE_ROWS, |(task, status)| {
        let prefix = Object::of(task.either()).metadata().generate_name();
        let name = if prefix.is_empty() { task.object.name.clone() } else { format!("{prefix}…") };
        LaneTask { object: task.object.clone(), name, is_live: task.live.is_some(), is_hook: task.is_hook, status }
    });
    Lane { phase: wave[0].phase.as_str(), wave: wave[0].wave, tone, tasks, waits_for }
}

fn status(task: &Task, state: &OperationState) -> Status {
    let is_over = state.exists() && state.phase().is_some_and(OperationPhase::is_completed) || state.awaits_retry();
    let (tone, text) = match (task.code, task.state) {
        (Some(ResultCode::SyncFailed), Some(OperationPhase::Error)) => (Tone::Bad, "사라짐"),
        (Some(ResultCode::SyncFailed), _) => (Tone::Bad, "거부됨"),
        (_, None) if is_over => (Tone::Quiet, "실행 안 함"),
        (_, None) if task.phase == SyncPhase::SyncFail => (Tone::Quiet, "실패하면 실행"),
        (_, None) if task.is_prune() => (Tone::Quiet, "prune 대상"),
        (_, None) => (Tone::Quiet, "대기"),
        _ if state.operation().sync().dry_run() => (Tone::Quiet, "dry run"),
        (Some(ResultCode::Pruned), _) => (Tone::Busy, "지우는 중"),
        (Some(ResultCode::PruneSkipped), _) => (Tone::Quiet, "지우지 않음"),
        _ if task.has_failed() => (Tone::Bad, if task.is_hook { "실패" } else { "Degraded" }),
        _ if task.is_hook && task.is_running() => (Tone::Busy, "실행 중"),
        _ if task.is_hook => (Tone::Good, if task.live.is_some() { "성공" } else { "성공, 지워짐" }),
        _ => match task.live.as_deref().and_then(health::read).filter(|_| task.is_running() && !is_over) {
            Some(health) if health.status != HealthStatus::Healthy => return Status::of_phase(health.status.as_str()),
            _ => (Tone::Good, "적용함"),
        },
    };
    Status::new(tone, text)
}
