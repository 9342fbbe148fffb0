//! Counts the runs that have ended, and deletes the oldest. Until then, an ended run still counts as active.
//!
//! Upstream: `syncCronWorkflow` in `workflow/cron/controller.go`; `enforceHistoryLimit` and `reconcileActiveWfs` in
//! `workflow/cron/operator.go`.

use std::rc::Rc;

use sai_kinds::cron_workflow::MAKER_LABEL;
use sai_kinds::views::{ActiveRun, List, Workflow};
use sai_kinds::workflow::WorkflowPhase;

use super::Pass;
use crate::cluster::schedules::Ending;
use crate::controllers::cron::{CronReason, is_listed};

/// The real controller counts every ten seconds from its own start, so this long after a change on average.
const DELAY_SECONDS: i64 = 5;

fn has_succeeded(run: &Workflow) -> bool {
    run.status().phase() == Some(WorkflowPhase::Succeeded)
}

/// The ended runs of one kind that are beyond their history limit.
struct Surplus<'a> {
    runs: Vec<&'a Rc<Workflow>>,
    limit: i64,
    of_successes: bool,
}

impl Pass<'_, '_> {
    /// Says whether `status` changed.
    pub(super) fn count_when_due(&mut self) -> bool {
        let owned = self.ctx.store().owned_by(self.cron.json(), Workflow::KIND).into_iter().map(Workflow::shared);
        let runs: Vec<_> = owned.filter(|run| run.label(MAKER_LABEL).is_some()).collect();
        self.ctx.work += runs.len();
        let spec = self.cron.spec();
        let surplus = [
            self.surplus(&runs, true, spec.successful_jobs_history_limit().filter(|limit| *limit >= 0).unwrap_or(3)),
            self.surplus(&runs, false, spec.failed_jobs_history_limit().filter(|limit| *limit >= 0).unwrap_or(1)),
        ];
        let running: Vec<_> = runs.iter().filter(|run| !run.is_completed()).collect();
        let active = self.cron.status().active();
        let is_list_right = running.len() == active.len() && running.iter().all(|run| is_listed(active, run));
        let asked = self.ledger.memory.counts_at.take();
        if is_list_right && surplus.iter().all(|surplus| surplus.runs.is_empty()) {
            return false;
        }
        let due = asked.unwrap_or(self.ctx.now() + DELAY_SECONDS);
        if self.ctx.now() < due {
            self.ledger.memory.counts_at = Some(due);
            self.ctx.wake_at(due);
            self.ctx.explain(CronReason::CountsSoon);
            return false;
        }
        if !is_list_right {
            self.count(&runs);
        }
        for Surplus { runs, limit, of_successes } in surplus.into_iter().filter(|surplus| !surplus.runs.is_empty()) {
            runs.iter().for_each(|run| self.ctx.delete(&run.reference()));
            self.ctx.explain(CronReason::Pruned { count: runs.len(), limit, of_successes });
        }
        !is_list_right
    }

    fn surplus<'a>(&self, runs: &'a [Rc<Workflow>], of_successes: bool, limit: i64) -> Surplus<'a> {
        let own = runs.iter().filter(|run| run.label(MAKER_LABEL) == Some(self.cron.name()));
        let mut runs: Vec<_> = own.filter(|run| run.is_completed() && has_succeeded(run) == of_successes).collect();
        runs.sort_by_key(|run| run.status().finished_at());
        runs.truncate(runs.len().saturating_sub(usize::try_from(limit).unwrap_or(usize::MAX)));
        runs.retain(|run| !run.is_terminating());
        Surplus { runs, limit, of_successes }
    }

    fn count(&mut self, runs: &[Rc<Workflow>]) {
        self.fill_status();
        let (listed, now) = (self.cron.status().active().clone(), self.ctx.now());
        let mut active = List::<ActiveRun>::new();
        for entry in &listed {
            let name = entry.name().to_owned();
            match runs.iter().find(|run| run.uid() == entry.uid()) {
                Some(run) if run.is_completed() => self.count_ending(run),
                Some(_) => active.push(entry),
                // A run that is deleted before the count, as a short `ttlStrategy` does, is never counted.
                None => {
                    self.ledger.note_ending(&name, now, Ending::Deleted);
                    self.ctx.explain(CronReason::Gone { name });
                }
            }
        }
        for run in runs.iter().filter(|run| !run.is_completed() && !is_listed(&listed, run)) {
            active.push(ActiveRun::naming(run));
            self.ctx.explain(CronReason::Adopted { name: run.name().to_owned() });
        }
        self.cron.status_mut().set_active(active);
    }

    fn count_ending(&mut self, run: &Workflow) {
        let (status, has_succeeded) = (self.cron.status_mut(), has_succeeded(run));
        let succeeded = status.succeeded().unwrap_or(0) + i64::from(has_succeeded);
        let failed = status.failed().unwrap_or(0) + i64::from(!has_succeeded);
        status.set_succeeded(succeeded).set_failed(failed);
        let ending = if has_succeeded { Ending::Succeeded } else { Ending::Failed };
        self.ledger.note_ending(run.name(), run.status().finished_at().unwrap_or(self.ctx.now()), ending);
        self.ctx.explain(CronReason::Counted { name: run.name().to_owned(), has_succeeded });
        if matches!(self.must_stop(&self.cron.clone()), Ok(Ok(true))) {
            self.stop();
        }
    }
}
