//! One turn of a schedule.
//!
//! Upstream: `run` and `enforceRuntimePolicy` in `workflow/cron/operator.go`.

use sai_kinds::cron_job::ConcurrencyPolicy;
use sai_kinds::cron_workflow::{COMPLETED_LABEL, CronPhase, LAST_USED_SCHEDULE, SPEC_ERROR, SUBMISSION_ERROR};
use sai_kinds::views::{ActiveRun, Condition, CronWorkflow, Workflow};
use sai_kinds::workflow::Shutdown;
use sai_lang::time::Time;

use super::conditions::Unanswered;
use super::{Pass, schedule_text, validate};
use crate::cluster::schedules::{Ending, Skip};
use crate::controllers::cron::{CronReason, korean, note_skip, note_start};
use crate::store::CreateError;

/// Why a turn starts nothing.
enum Hindrance {
    Skipped(Skip, CronReason),
    /// The condition that reports it, its message, and the Korean.
    Error(&'static str, String, String),
    Stopped,
    Unanswered,
}

impl From<Unanswered> for Hindrance {
    fn from(_: Unanswered) -> Self {
        Hindrance::Unanswered
    }
}

impl Pass<'_, '_> {
    /// `declared` is the timer's copy of the object.
    pub(super) fn take_turn(&mut self, declared: &CronWorkflow, due: Time) {
        self.ctx.on_schedule();
        self.cron.set_annotation(LAST_USED_SCHEDULE, schedule_text(declared));
        self.fill_status();
        match self.may_start(declared).and_then(|()| self.start(declared, due)) {
            Ok(()) | Err(Hindrance::Stopped) => {}
            Err(Hindrance::Unanswered) => self.ctx.explain(CronReason::AwaitsAnswer),
            Err(Hindrance::Skipped(skip, reason)) => note_skip(self.ctx, &mut self.ledger, due, skip, reason),
            Err(Hindrance::Error(kind, message, why)) => {
                self.report(kind, message);
                note_skip(self.ctx, &mut self.ledger, due, Skip::Error, CronReason::Failed { why });
            }
        }
    }

    fn may_start(&mut self, declared: &CronWorkflow) -> Result<(), Hindrance> {
        validate(declared, self.ctx.store()).map_err(|it| Hindrance::Error(SPEC_ERROR, it.message, it.korean))?;
        self.withdraw(SPEC_ERROR);
        let must_stop = self.must_stop(declared)?.map_err(|error| {
            let message = format!("failed to check CronWorkflow '{}' stopping condition: {error}", declared.name());
            Hindrance::Error(SPEC_ERROR, message, korean::BAD_STOP.into())
        })?;
        if must_stop {
            self.stop();
            self.cron.set_label(COMPLETED_LABEL, "true");
        }
        if self.cron.is_stopped() {
            return Err(Hindrance::Stopped);
        }
        if declared.spec().suspend() {
            return Err(Hindrance::Skipped(Skip::Suspended, CronReason::Suspended));
        }
        if self.ctx.cluster.is_held(self.target) {
            return Err(Hindrance::Skipped(Skip::Held, CronReason::AwaitsAnswer));
        }
        let is_wanted = self.is_wanted(declared)?.map_err(|error| {
            Hindrance::Error(SUBMISSION_ERROR, format!("run policy error: {error}"), korean::BAD_WHEN.into())
        })?;
        if !is_wanted {
            return Err(Hindrance::Skipped(Skip::Condition, CronReason::ConditionFails));
        }
        match (declared.spec().concurrency_policy(), self.cron.status().active().first()) {
            (Some(ConcurrencyPolicy::Forbid), Some(active)) => {
                Err(Hindrance::Skipped(Skip::StillRunning, CronReason::Skipped { active: active.name().to_owned() }))
            }
            _ => Ok(()),
        }
    }

    fn start(&mut self, declared: &CronWorkflow, due: Time) -> Result<(), Hindrance> {
        if declared.spec().concurrency_policy() == Some(ConcurrencyPolicy::Replace) {
            self.terminate_active();
        }
        let mut workflow = declared.workflow(due);
        workflow.metadata_mut().clear_generate_name().set_name(format!("{}-{}", declared.name(), due.unix_seconds()));
        let run = match self.ctx.create(workflow).map(Workflow::shared) {
            Ok(run) => run,
            // The name is the lock that keeps one turn from being taken twice.
            Err(CreateError::AlreadyExists(_)) => return Ok(()),
            Err(_) if self.ctx.is_holding() => return Err(Hindrance::Unanswered),
            Err(error) => {
                let why = if let CreateError::Refused(refusal) = &error { refusal.korean() } else { String::new() };
                return Err(Hindrance::Error(SUBMISSION_ERROR, format!("Failed to submit Workflow: {error}"), why));
            }
        };
        let status = self.cron.status_mut().set_phase(CronPhase::Active).set_last_scheduled_time(due);
        status.active_mut().push(ActiveRun::naming(&run));
        self.withdraw(SUBMISSION_ERROR);
        note_start(self.ctx, &mut self.ledger, due, &run);
        Ok(())
    }

    fn terminate_active(&mut self) {
        for entry in self.cron.status().active() {
            let address = Workflow::address(entry.namespace(), entry.name());
            if self.ctx.get(&address).is_some_and(|run| !Workflow::of(&run).is_completed()) {
                self.ctx.update(&address, |run| _ = Workflow::of_mut(run).spec_mut().set_shutdown(Shutdown::Terminate));
                self.ledger.note_ending(entry.name(), self.ctx.now(), Ending::Replaced);
                self.ctx.explain(CronReason::Terminated { name: entry.name().to_owned() });
            }
        }
    }

    /// The controller patches these three in, whatever they hold.
    pub(super) fn fill_status(&mut self) {
        let status = self.cron.status_mut();
        let (succeeded, failed) = (status.succeeded().unwrap_or(0), status.failed().unwrap_or(0));
        let phase = status.phase().unwrap_or(CronPhase::Unstarted);
        status.set_succeeded(succeeded).set_failed(failed).set_phase(phase);
    }

    pub(super) fn stop(&mut self) {
        if !self.cron.is_stopped() {
            let status = self.cron.status_mut().set_phase(CronPhase::Stopped);
            let (succeeded, failed) = (status.succeeded().unwrap_or(0), status.failed().unwrap_or(0));
            self.ctx.announce(CronReason::Stopped { succeeded, failed });
        }
    }

    /// A run that could not be submitted counts as a failed one.
    fn report(&mut self, kind: &str, message: String) {
        self.withdraw(kind);
        let status = self.cron.status_mut();
        status
            .conditions_mut()
            .push(Condition::build(|it| _ = it.set_type(kind).set_status("True").set_message(message)));
        let failed = status.failed().unwrap_or(0) + i64::from(kind == SUBMISSION_ERROR);
        status.set_failed(failed);
    }

    fn withdraw(&mut self, kind: &str) {
        let status = self.cron.status_mut();
        status.conditions_mut().retain(|condition| condition.type_() != kind);
        if status.conditions().is_empty() {
            status.clear_conditions();
        }
    }
}
