//! One step of a sync: gitops-engine's `syncContext.Sync` and `Terminate`. A step waits for what is running, or else
//! starts the next wave. Nothing is ever undone: what an earlier wave applied stays, however the sync ends.

mod check;
mod plan;
mod run;
mod task;
mod write;

use std::collections::BTreeSet;
use std::rc::Rc;

use sai_kinds::application::hooks::HOOK_FINALIZER;
use sai_kinds::application::{DeletePolicy, OperationPhase, ResultCode, SyncOption, SyncPhase};
use sai_kinds::health::HealthStatus;
use sai_kinds::views::{AppProject, Application, Namespace, OperationState};
use sai_lang::json::Json;
use sai_lang::time::Time;
use serde_json::Value;

pub(crate) use check::fault;
pub(crate) use plan::plan;
pub(crate) use task::Task;

use super::revision;
use super::source::{self, Declared};
use super::{Comparison, health};
use crate::cluster::{Cluster, Context};
use crate::reason::application::{ApplicationReason, Awaited, SourceError, SyncFault, SyncReason, Warning};
use run::{Ran, Sync};

pub(super) const ALL_TASKS_RUN: &str = "successfully synced (all tasks run)";
pub(crate) const TERMINATED: &str = "Operation terminated";
/// `delayBetweenSyncWaves`: it gives other controllers time to notice a change, so that a wave is not Healthy by an
/// old status.
const WAVE_DELAY_SECONDS: i64 = 2;

/// Where a step leaves the attempt, with the operation's message.
pub(super) enum Outcome {
    Running(String),
    Succeeded(&'static str),
    Failed(String, SyncFault),
    Error(String, SyncFault),
}

/// What an operation syncs, which stays as it was when the attempt began.
pub(crate) fn declared(
    cluster: &Cluster,
    app: &Application,
    state: &OperationState,
) -> Result<Rc<Declared>, SourceError> {
    let result = state.sync_result();
    let revisions = revision::resolve(cluster, result.all_sources(), &result.all_revisions())?;
    source::load(app, result.all_sources(), &revisions)
}

/// What the comparison has found that no sync of this operation gets past.
pub(crate) fn obstacle<'a>(comparison: &'a Comparison, state: &OperationState) -> Option<&'a Warning> {
    let minds_sharing = SyncOption::FailOnSharedResource.is_among(state.operation().sync().sync_options());
    comparison.warnings.iter().find(|warning| match warning {
        Warning::Shared { .. } => minds_sharing,
        Warning::NoNamespace { .. } => true,
        Warning::Repeated { .. } | Warning::Excluded { .. } => false,
    })
}

fn delay_key(app: &Application) -> String {
    format!("wave-delay/{}", app.uid())
}

pub(super) fn forget(ctx: &mut Context, app: &Application) {
    if !ctx.recall(&delay_key(app)).is_null() {
        ctx.remember(&delay_key(app), Value::Null);
    }
}

pub(super) fn step(
    ctx: &mut Context,
    app: &Application,
    project: &AppProject,
    comparison: &Comparison,
    state: &mut OperationState,
) -> Outcome {
    let is_terminating = state.phase() == Some(OperationPhase::Terminating);
    if let Some(until) =
        ctx.recall(&delay_key(app)).as_i64().map(Time).filter(|until| ctx.now() < *until && !is_terminating)
    {
        ctx.explain(SyncReason::BetweenWaves { left_seconds: until - ctx.now() });
        ctx.wake_at(until);
        return Outcome::Running(String::new());
    }
    let tasks = plan(ctx.store(), app, comparison, state);
    let mut sync = Sync::new(ctx, app, project, state, tasks);
    let outcome = if is_terminating { sync.terminate() } else { sync.advance() };
    let results = sync.into_results();
    if !results.is_empty() {
        state.sync_result_mut().set_resources(results);
    }
    outcome
}

impl Sync<'_, '_> {
    fn advance(&mut self) -> Outcome {
        if let Some(failure) = self.validate().or_else(|| self.prepare()) {
            return failure;
        }
        self.observe();
        if let Some(waiting) = self.await_earlier_waves() {
            return waiting;
        }
        self.release_finished_hooks();
        if self.tasks.iter().any(|task| task.has_failed() && task.phase != SyncPhase::SyncFail) {
            self.delete_hooks(DeletePolicy::HookFailed);
            return self.fail("one or more synchronization tasks completed unsuccessfully");
        }
        let pending =
            self.select(|task| task.is_pending() && task.phase != SyncPhase::SyncFail && !self.passes_over(task));
        let Some(stage) = pending.first().map(|&first| self.tasks[first].stage()) else {
            return self.succeed("successfully synced (no more tasks)");
        };
        let (wave, later): (Vec<_>, Vec<_>) = pending.into_iter().partition(|&task| self.tasks[task].stage() == stage);
        self.run_wave(&wave, later.is_empty())
    }

    /// One task that is not valid fails the whole sync, before anything is written and with no SyncFail hook.
    fn validate(&mut self) -> Option<Outcome> {
        let (mut messages, mut first) = (BTreeSet::new(), None);
        for task in 0..self.tasks.len() {
            if let Some((message, fault)) =
                check::invalid(self.ctx.store(), self.app, self.project, &self.request, &self.tasks[task])
            {
                self.record(task, Some(ResultCode::SyncFailed), None, &message);
                messages.insert(message);
                first.get_or_insert(fault);
            }
        }
        let messages = Vec::from_iter(messages).join("; ");
        first
            .map(|fault| Outcome::Failed(format!("one or more synchronization tasks are not valid: {messages}"), fault))
    }

    /// Once for each attempt: the destination's namespace, if a task makes it, and then the dry run.
    fn prepare(&mut self) -> Option<Outcome> {
        if self.has_started() {
            return None;
        }
        let destination = Namespace::address("", self.app.spec().destination().namespace());
        let namespace = self.select(|task| task.object == destination && task.live.is_none());
        if !namespace.is_empty() {
            if self.run(&namespace) == Ran::Failed {
                return Some(Outcome::Failed(self.with_reasons("the namespace failed to apply"), self.fault()));
            }
            self.ctx.explain(SyncReason::CreatesNamespace { name: destination.name });
        }
        let tasks = self.select(|task| task.is_pending() && !self.passes_over(task));
        (self.rehearse(&tasks) == Ran::Failed)
            .then(|| Outcome::Failed("one or more objects failed to apply (dry run)".to_owned(), self.fault()))
    }

    /// A hook ends with its health, and an object that was applied is done once it is Healthy or Degraded.
    fn observe(&mut self) {
        for task in self.select(|task| task.is_running() && task.live.is_some()) {
            let Task { live: Some(live), is_hook, object, code, .. } = self.tasks[task].clone() else { continue };
            let (state, message) = match health::find(self.ctx, &live) {
                None if is_hook => (OperationPhase::Succeeded, format!("{} created", object.name)),
                None => (OperationPhase::Succeeded, String::new()),
                Some(health) => match health.status {
                    HealthStatus::Healthy => (OperationPhase::Succeeded, health.message),
                    HealthStatus::Degraded => (OperationPhase::Failed, health.message),
                    HealthStatus::Unknown if is_hook => (OperationPhase::Failed, health.message),
                    _ if is_hook => (OperationPhase::Running, health.message),
                    _ => continue,
                },
            };
            self.record(task, code, Some(state), &message);
        }
    }

    /// A sync of one wave waits only for its hooks. Any other waits for every object, and for those pruned to be gone.
    fn await_earlier_waves(&mut self) -> Option<Outcome> {
        let has_several_waves = self.tasks.first().map(Task::stage) != self.tasks.last().map(Task::stage);
        let running = self.select(|task| task.is_running() && (has_several_waves || task.is_hook));
        for &task in &running {
            if self.ctx.store().get(&self.tasks[task].object).is_none() {
                let message =
                    format!("Resource {} is missing, it might have been deleted", self.tasks[task].spelling());
                self.record(task, Some(ResultCode::SyncFailed), Some(OperationPhase::Error), &message);
            }
        }
        if !running.is_empty() {
            return Some(self.wait_for(&running, Awaited::Health));
        }
        let is_going = |task: &Task| task.live.as_ref().is_some_and(|live| live.is_terminating());
        let going = self.select(|task| task.code == Some(ResultCode::Pruned) && is_going(task));
        (!going.is_empty()).then(|| self.wait_for(&going, Awaited::Deletion))
    }

    fn run_wave(&mut self, wave: &[usize], is_last: bool) -> Outcome {
        let is_first = self.tasks.iter().all(|task| task.is_pending() || Namespace::cast(task.either()).is_some());
        let writes_before = self.ctx.writes.len();
        let ran = self.run(wave);
        let has_hooks = wave.iter().any(|&task| self.tasks[task].is_hook);
        let ends_here = ran == Ran::Done && is_last && !has_hooks;
        if ran != Ran::Pending && !(ends_here && is_first) {
            let (phase, wave) = self.tasks[wave[0]].stage();
            self.ctx.announce(SyncReason::WaveStarted { phase, wave, tally: self.tally, is_first });
        }
        let has_moved = ran == Ran::Done || self.ctx.writes.len() > writes_before;
        if ran != Ran::Failed && !is_last && has_moved {
            let until = self.ctx.now() + WAVE_DELAY_SECONDS;
            self.ctx.remember(&delay_key(self.app), until.0.into());
            self.ctx.wake_at(until);
        }
        match ran {
            Ran::Done if ends_here && is_first => {
                let (id, self_heal) = (self.id.clone(), self.request.auto_heal_attempts_count());
                let (written, pruned) = (self.tally.changed, self.tally.pruned);
                self.ctx.announce(ApplicationReason::SyncDone { id, written, pruned, self_heal });
                Outcome::Succeeded(ALL_TASKS_RUN)
            }
            // The health of the last wave is not awaited, so it can still turn out badly.
            Ran::Done if ends_here => self.succeed(ALL_TASKS_RUN),
            Ran::Done => self.wait_for(wave, Awaited::Health),
            Ran::Pending => {
                let is_in_the_way =
                    |task: &Task| task.is_prune() || task.is_deleted_by(DeletePolicy::BeforeHookCreation);
                let awaited = wave
                    .iter()
                    .copied()
                    .filter(|&task| self.tasks[task].is_pending() && is_in_the_way(&self.tasks[task]));
                self.wait_for(&awaited.collect::<Vec<_>>(), Awaited::Deletion)
            }
            Ran::Failed => self.fail_wave(wave),
        }
    }

    /// The rest of the wave was applied all the same, and the sync fails only once that has been seen to.
    fn fail_wave(&mut self, wave: &[usize]) -> Outcome {
        let outcome = self.fail("one or more objects failed to apply");
        let running: Vec<_> = wave.iter().copied().filter(|&task| self.tasks[task].is_running()).collect();
        if !running.is_empty() {
            self.ctx.announce(SyncReason::PartlyRefused { fault: self.fault() });
            return self.wait_for(&running, Awaited::Health);
        }
        if !matches!(outcome, Outcome::Running(_)) {
            self.delete_hooks(DeletePolicy::HookFailed);
        }
        outcome
    }

    fn succeed(&mut self, message: &'static str) -> Outcome {
        self.delete_hooks(DeletePolicy::HookSucceeded);
        let id = self.id.clone();
        if self.request.dry_run() {
            self.ctx.announce(SyncReason::Rehearsed { id });
        } else {
            self.ctx.announce(SyncReason::Finished { id, awaited_last_wave: message != ALL_TASKS_RUN });
        }
        Outcome::Succeeded(message)
    }

    /// `executeSyncFailPhase`. All SyncFail hooks start at once, whatever their waves, and the sync fails when they end.
    fn fail(&mut self, message: &str) -> Outcome {
        let unfinished = self.select(|task| task.phase == SyncPhase::SyncFail && !task.is_completed());
        if unfinished.is_empty() {
            return Outcome::Failed(self.with_reasons(message), self.fault());
        }
        let pending: Vec<_> = unfinished.iter().copied().filter(|&task| self.tasks[task].is_pending()).collect();
        let fault = self.fault();
        if self.run(&pending) != Ran::Pending {
            self.ctx.announce(SyncReason::StartsFailureHooks { fault, count: pending.len() });
        }
        self.wait_for(&unfinished, Awaited::Health)
    }

    fn release_finished_hooks(&mut self) {
        for task in self.select(|task| task.is_hook && task.is_completed()) {
            self.release(task);
        }
    }

    /// Hooks that still run are deleted. All else stays as it is.
    fn terminate(&mut self) -> Outcome {
        let were_running = self.select(|task| task.is_hook && task.is_running());
        self.observe();
        self.release_finished_hooks();
        for task in were_running {
            let Task { code, live, .. } = self.tasks[task].clone();
            if self.tasks[task].is_running() || self.tasks[task].is_deleted_by(DeletePolicy::HookFailed) {
                self.ctx.drop_finalizer(&self.tasks[task].object, HOOK_FINALIZER);
                self.delete(task);
            }
            if self.tasks[task].is_running() {
                let state = if live.is_some() { OperationPhase::Failed } else { OperationPhase::Succeeded };
                self.record(task, code, Some(state), "Terminated");
            }
        }
        Outcome::Failed(TERMINATED.to_owned(), SyncFault::Terminated)
    }
}
