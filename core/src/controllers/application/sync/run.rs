//! Carries out tasks and keeps their results: gitops-engine's `runTasks`, `pruneObject` and `setRunningPhase`.

use std::collections::{BTreeMap, BTreeSet};

use sai_kinds::application::hooks::HOOK_FINALIZER;
use sai_kinds::application::{DeletePolicy, OperationPhase, Permission, Removal, ResultCode, SyncOption, SyncPhase};
use sai_kinds::views::{AppProject, Application, Object, OperationState, SyncRequest, TaskResult};
use sai_lang::json::Json;

use super::super::health;
use super::super::revision;
use super::task::Task;
use super::write::{self, Manner};
use super::{Outcome, check};
use crate::cluster::{Cascade, Context};
use crate::reason::application::{Awaited, SyncFault, SyncReason, Tally};
use crate::step::Notice;

/// One step's view of a sync. A task is named by its place in `tasks`.
pub(super) struct Sync<'a, 'c> {
    pub ctx: &'a mut Context<'c>,
    pub app: &'a Application,
    pub project: &'a AppProject,
    pub request: SyncRequest,
    /// The commits that it syncs, for people.
    pub id: String,
    pub tasks: Vec<Task>,
    /// What this step has done.
    pub tally: Tally,
    is_pruning_confirmed: bool,
    /// In the order in which they came about. Some are of tasks that are no more, since their object is pruned.
    results: Vec<TaskResult>,
    places: BTreeMap<([String; 4], SyncPhase), usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ran {
    Done,
    /// Something has to happen first, and the tasks are run again after it.
    Pending,
    Failed,
}

impl<'a, 'c> Sync<'a, 'c> {
    pub fn new(
        ctx: &'a mut Context<'c>,
        app: &'a Application,
        project: &'a AppProject,
        state: &OperationState,
        tasks: Vec<Task>,
    ) -> Self {
        let results = state.sync_result().resources().to_vec();
        let keys = results.iter().map(|result| (result.key().map(str::to_owned), result.phase()));
        Sync {
            ctx,
            app,
            project,
            request: state.operation().sync().clone(),
            id: revision::short_ids(&state.sync_result().all_revisions()),
            tasks,
            tally: Tally::default(),
            is_pruning_confirmed: app.is_deletion_confirmed(state.started_at().unwrap_or_default()),
            places: keys.zip(0..).collect(),
            results,
        }
    }

    pub fn into_results(self) -> Vec<TaskResult> {
        self.results
    }

    pub fn has_started(&self) -> bool {
        !self.results.is_empty()
    }

    pub fn select(&self, is_wanted: impl Fn(&Task) -> bool) -> Vec<usize> {
        (0..self.tasks.len()).filter(|&task| is_wanted(&self.tasks[task])).collect()
    }

    /// With `ApplyOutOfSyncOnly`, an object that matches Git is not applied, and so not waited for.
    pub fn passes_over(&self, task: &Task) -> bool {
        task.is_synced && SyncOption::ApplyOutOfSyncOnly.is_among(self.request.sync_options())
    }

    /// An empty message leaves the last one standing.
    pub fn record(&mut self, task: usize, code: Option<ResultCode>, state: Option<OperationPhase>, message: &str) {
        let task = &mut self.tasks[task];
        (task.code, task.state) = (code, state);
        if !message.is_empty() {
            message.clone_into(&mut task.message);
        }
        let place = *self.places.entry((task.key().map(str::to_owned), task.phase)).or_insert(self.results.len());
        match self.results.get_mut(place) {
            Some(result) => *result = task.result(),
            None => self.results.push(task.result()),
        }
    }

    pub fn fault(&self) -> SyncFault {
        check::fault(self.ctx.store(), self.app, self.project, &self.request, &self.tasks)
            .unwrap_or(SyncFault::Terminated)
    }

    /// The message, with what was said of each object that could not be applied.
    pub fn with_reasons(&self, message: &str) -> String {
        let reasons = |of_failure_hooks: bool| {
            let refused = self.tasks.iter().filter(|task| task.code == Some(ResultCode::SyncFailed));
            let refused = refused.filter(|task| (task.phase == SyncPhase::SyncFail) == of_failure_hooks);
            let reasons: BTreeSet<_> = refused.map(|task| task.message.as_str()).collect();
            (!reasons.is_empty()).then(|| format!(", reason: {}", Vec::from_iter(reasons).join(",")))
        };
        let of_hooks = reasons(true).map(|reasons| format!("\none or more SyncFail hooks failed{reasons}"));
        format!("{message}{}{}", reasons(false).unwrap_or_default(), of_hooks.unwrap_or_default())
    }

    /// The dry run before every attempt. Where the whole sync is a dry run, it gives each task its result.
    pub fn rehearse(&mut self, tasks: &[usize]) -> Ran {
        let mut ran = Ran::Done;
        for &task in tasks {
            if let Some(refusal) = check::dry_run(self.ctx.store(), &self.request, &self.tasks[task]) {
                self.record(task, Some(ResultCode::SyncFailed), Some(OperationPhase::Failed), &refusal.to_string());
                ran = Ran::Failed;
            } else if self.request.dry_run() && self.tasks[task].is_prune() {
                self.prune(task);
            } else if self.request.dry_run() {
                let message = write::rehearsed(&self.tasks[task]);
                self.record(task, Some(ResultCode::Synced), Some(OperationPhase::Succeeded), &message);
            }
        }
        ran
    }

    /// Prunes first, then clears away the hooks of the last sync, and only then applies. A refusal does not stop the rest.
    pub fn run(&mut self, tasks: &[usize]) -> Ran {
        if self.request.dry_run() {
            return self.rehearse(tasks);
        }
        let (prunes, writes): (Vec<_>, Vec<_>) = tasks.iter().partition(|&&task| self.tasks[task].is_prune());
        writes.iter().for_each(|&task| self.release(task));
        if prunes.iter().any(|&task| self.awaits_confirmation(&self.tasks[task])) {
            return Ran::Pending;
        }
        prunes.into_iter().for_each(|task| self.prune(task));
        let is_old = |&task: &usize| self.tasks[task].is_deleted_by(DeletePolicy::BeforeHookCreation);
        let old_hooks: Vec<_> = writes.iter().copied().filter(is_old).collect();
        if !old_hooks.is_empty() {
            old_hooks.into_iter().for_each(|task| self.delete(task));
            return Ran::Pending;
        }
        let each: Vec<_> = writes.into_iter().map(|task| self.apply(task)).collect();
        [Ran::Pending, Ran::Failed].into_iter().find(|ran| each.contains(ran)).unwrap_or(Ran::Done)
    }

    fn apply(&mut self, task: usize) -> Ran {
        let Task { target: Some(target), is_hook, .. } = self.tasks[task].clone() else { return Ran::Done };
        match Manner::of(&self.tasks[task], &self.request).write(self.ctx, &target) {
            Ok(written) => {
                *(if is_hook { &mut self.tally.hooks } else { &mut self.tally.applied }) += 1;
                self.tally.changed += usize::from(written.is_change);
                self.record(task, Some(ResultCode::Synced), Some(OperationPhase::Running), &written.message);
                Ran::Done
            }
            // A cluster might have stored it.
            Err(refusal) if refusal.is_bound() => {
                self.ctx.hold(Notice::limit(refusal.korean()));
                Ran::Pending
            }
            Err(refusal) => {
                self.record(task, Some(ResultCode::SyncFailed), Some(OperationPhase::Failed), &refusal.to_string());
                Ran::Failed
            }
        }
    }

    fn permission(&self, task: &Task) -> Permission {
        Removal::Prune.permission(task.either(), self.request.sync_options())
    }

    fn awaits_confirmation(&self, task: &Task) -> bool {
        task.is_prune() && !self.is_pruning_confirmed && self.permission(task) == Permission::OnConfirmation
    }

    fn prune(&mut self, task: usize) {
        let (code, message) = if !self.request.prune() {
            if !self.tasks.iter().any(|other| other.code == Some(ResultCode::PruneSkipped)) {
                self.ctx.explain(SyncReason::PruneNotAsked { object: self.tasks[task].object.clone() });
            }
            (ResultCode::PruneSkipped, "ignored (requires pruning)")
        } else if self.permission(&self.tasks[task]) == Permission::Refused {
            self.ctx.explain(SyncReason::KeepsUnpruned { object: self.tasks[task].object.clone() });
            (ResultCode::PruneSkipped, "ignored (no prune)")
        } else if self.request.dry_run() {
            (ResultCode::Pruned, "pruned (dry run)")
        } else {
            self.delete(task);
            self.tally.pruned += 1;
            (ResultCode::Pruned, "pruned")
        };
        self.record(task, Some(code), Some(OperationPhase::Succeeded), message);
    }

    /// Hooks go in the way that pruned objects do.
    pub fn delete(&mut self, task: usize) {
        let (object, options) = (&self.tasks[task].object, self.request.sync_options());
        let cascade = if SyncOption::PruneInBackground.is_among(options) {
            Cascade::Background
        } else if SyncOption::PruneOrphaning.is_among(options) {
            Cascade::Orphan
        } else {
            Cascade::Foreground
        };
        if self.ctx.store().get(object).is_some_and(|live| !live.is_terminating()) {
            self.ctx.delete_with(object, cascade);
        }
    }

    /// Lets a hook go whenever somebody deletes it.
    pub fn release(&mut self, task: usize) {
        let Task { object, live, .. } = &self.tasks[task];
        if live.as_ref().is_some_and(|live| Object::of(live).metadata().finalizers().contains(HOOK_FINALIZER)) {
            self.ctx.drop_finalizer(object, HOOK_FINALIZER);
        }
    }

    /// The policies go by how the whole sync ends, and not by how the hook itself did.
    pub fn delete_hooks(&mut self, policy: DeletePolicy) {
        let is_there = |task: &Task| task.live.as_ref().is_some_and(|live| !live.is_terminating());
        let doomed = self.select(|task| !task.is_running() && task.is_deleted_by(policy) && is_there(task));
        if !doomed.is_empty() {
            self.ctx.explain(SyncReason::DeletesHooks { policy, count: doomed.len() });
        }
        doomed.into_iter().for_each(|task| self.delete(task));
    }

    /// Says what the sync waits for. A hook is named before an object, and a confirmation before both.
    pub fn wait_for(&mut self, tasks: &[usize], awaited: Awaited) -> Outcome {
        let tasks: Vec<_> = tasks.iter().map(|&task| &self.tasks[task]).collect();
        let unconfirmed: Vec<_> = tasks.iter().copied().filter(|task| self.awaits_confirmation(task)).collect();
        let noun = if tasks.iter().all(|task| task.is_hook) { "hooks" } else { "resources" };
        let (tasks, awaited) =
            if unconfirmed.is_empty() { (tasks, awaited) } else { (unconfirmed, Awaited::Confirmation) };
        let Some(first) = tasks.iter().find(|task| task.is_hook).or(tasks.first()) else {
            return Outcome::Running("one or more tasks are running".to_owned());
        };
        let what = match (awaited, first.is_hook) {
            (Awaited::Confirmation, _) => "pruning confirmation of",
            (Awaited::Deletion, true) => "deletion of hook",
            (Awaited::Deletion, false) => "deletion of",
            (Awaited::Health, true) => "completion of hook",
            (Awaited::Health, false) => "healthy state of",
        };
        let others = tasks.len() - 1;
        let more = if others > 0 { format!(" and {others} more {noun}") } else { String::new() };
        let message = format!("waiting for {what} {}{more}", first.spelling());
        let health =
            self.ctx.store().get(&first.object).and_then(|live| health::read(live)).map(|health| health.status);
        let (object, is_hook) = (first.object.clone(), first.is_hook);
        self.ctx.explain(SyncReason::Awaits { awaited, object, is_hook, health, others });
        Outcome::Running(message)
    }
}
