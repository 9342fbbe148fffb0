//! Kubernetes' CronJob controller. It keeps no timer of its own: each reconcile starts the last turn that is unmet.
//!
//! Upstream: `sync`, `syncCronJob` and `cleanupFinishedJobs` in `pkg/controller/cronjob/cronjob_controllerv2.go`.

use std::rc::Rc;

use sai_kinds::ObjectRef;
use sai_kinds::cron_job::ConcurrencyPolicy;
use sai_kinds::job::COMPLETE;
use sai_kinds::views::{ActiveRun, CronJob, Job};
use sai_lang::time::Time;

use super::{CronReason, is_listed, note_skip, note_start};
use crate::cluster::schedules::{Ending, Ledger, Skip};
use crate::cluster::{Context, Write};
use crate::controller::{Controller, Identity};
use crate::controllers::ControllerSpec;
use crate::store::{CreateError, Store};

pub const CONTROLLER: Controller = Controller(&Identity {
    id: "cronjob",
    kind: "CronJob",
    component: "cronjob-controller",
    korean: "크론잡 컨트롤러",
    is_argo: false,
});

pub(in crate::controllers) const SPEC: ControllerSpec = ControllerSpec::new(CONTROLLER, watch, reconcile);

const SCHEDULED_AT: &str = "batch.kubernetes.io/cronjob-scheduled-timestamp";
/// More missed turns than this earn a warning.
const MANY_MISSED: usize = 100;

fn watch(write: &Write, store: &Store, wake: &mut Vec<ObjectRef>) {
    if write.object.kind == CronJob::KIND {
        wake.extend(write.changes(|cron: &CronJob| cron.spec()).then(|| write.object.clone()));
    } else if let Some(owner) = write.owner(CronJob::KIND).filter(|_| write.object.kind == Job::KIND) {
        let job = Job::of(write.latest());
        let is_active = store.get(&owner).is_some_and(|cron| is_listed(CronJob::of(cron).status().active(), job));
        let is_news = match (&write.before, &write.after) {
            (None, _) => !is_active,
            (_, None) => is_active,
            _ => write.changes(|job: &Job| job.ending()),
        };
        wake.extend(is_news.then_some(owner));
    }
}

struct Pass<'a, 'b> {
    ctx: &'a mut Context<'b>,
    target: &'a ObjectRef,
    /// A copy, which is stored at the end.
    cron: CronJob,
    ledger: Ledger,
}

fn reconcile(ctx: &mut Context, target: &ObjectRef) {
    let Some(live) = ctx.get(target).map(CronJob::shared) else { return };
    let jobs: Vec<_> = ctx.store().owned_by(live.json(), Job::KIND).into_iter().map(Job::shared).collect();
    ctx.work += jobs.len();
    let ledger = ctx.cluster.take_ledger(&live);
    let mut pass = Pass { ctx, target, cron: CronJob::clone(&live), ledger };
    pass.prune(&jobs, true, live.spec().successful_jobs_history_limit());
    pass.prune(&jobs, false, live.spec().failed_jobs_history_limit());
    pass.review(&jobs);
    if live.is_terminating() {
        pass.ctx.explain(CronReason::Deleting);
    } else {
        pass.schedule();
    }
    let Pass { ctx, cron, ledger, .. } = pass;
    ctx.replace(target, cron);
    ctx.cluster.put_ledger(target, ledger);
}

fn has_succeeded(job: &Job) -> bool {
    job.ending().type_() == COMPLETE
}

impl Pass<'_, '_> {
    fn prune(&mut self, jobs: &[Rc<Job>], of_successes: bool, limit: Option<i64>) {
        let Some(limit) = limit else { return };
        let mut ended: Vec<_> =
            jobs.iter().filter(|job| job.has_ended() && has_succeeded(job) == of_successes).collect();
        ended.sort_by_key(|job| job.status().start_time());
        ended.truncate(ended.len().saturating_sub(usize::try_from(limit).unwrap_or(usize::MAX)));
        ended.iter().for_each(|job| self.delete(job.name()));
        if !ended.is_empty() {
            self.ctx.explain(CronReason::Pruned { count: ended.len(), limit, of_successes });
        }
    }

    fn delete(&mut self, name: &str) {
        self.ctx.delete(&Job::address(self.cron.namespace(), name));
        self.strike(name);
        self.ctx.event(self.target, "SuccessfulDelete", format!("Deleted job {name}"));
    }

    fn strike(&mut self, name: &str) {
        let status = self.cron.status_mut();
        status.active_mut().retain(|entry| entry.name() != name);
        if status.active().is_empty() {
            status.clear_active();
        }
    }

    fn review(&mut self, jobs: &[Rc<Job>]) {
        let now = self.ctx.now();
        for job in jobs {
            let (name, is_active) = (job.name(), is_listed(self.cron.status().active(), job));
            if !job.has_ended() {
                if !is_active {
                    let message = format!("Saw a job that the controller did not create or forgot: {name}");
                    self.ctx.warning(self.target, "UnexpectedJob", message);
                }
                continue;
            }
            let has_succeeded = has_succeeded(job);
            self.ledger.note_ending(name, now, if has_succeeded { Ending::Succeeded } else { Ending::Failed });
            if is_active {
                self.strike(name);
                let message = format!("Saw completed job: {name}, condition: {}", job.ending().type_());
                self.ctx.event(self.target, "SawCompletedJob", message);
                self.ctx.explain(CronReason::Counted { name: name.to_owned(), has_succeeded });
            }
            if has_succeeded && job.status().completion_time() > self.cron.status().last_successful_time() {
                self.cron.status_mut().set_last_successful_time(job.status().completion_time());
            }
        }
        let listed = self.cron.status().active().iter();
        let gone = listed.filter(|entry| jobs.iter().all(|job| job.uid() != entry.uid()));
        for name in gone.map(|entry| entry.name().to_owned()).collect::<Vec<_>>() {
            self.strike(&name);
            self.ledger.note_ending(&name, now, Ending::Deleted);
            self.ctx.event(self.target, "MissingJob", format!("Active job went missing: {name}"));
            self.ctx.explain(CronReason::Gone { name });
        }
    }

    fn schedule(&mut self) {
        // Admission has refused a schedule that cannot be read.
        self.ledger.timetable = self.cron.timetable().unwrap_or_default();
        let Some(schedule) = self.ledger.timetable.schedules().first().cloned() else { return };
        let (now, spec) = (self.ctx.now(), self.cron.spec());
        let last = self.cron.status().last_schedule_time().unwrap_or(self.cron.created_at());
        let since = spec.starting_deadline_seconds().map_or(last, |seconds| last.max(now + -seconds));
        self.ctx.saw("spec.schedule", spec.schedule());
        self.ctx.saw("status.active", self.cron.status().active().len());
        self.ledger.next = schedule.next(schedule.latest(last, now).unwrap_or(last));
        match (schedule.latest(since, now), self.ledger.next) {
            (Some(due), _) => {
                let has_missed_many = schedule.after(since).nth(MANY_MISSED).is_some_and(|time| time <= now);
                if has_missed_many && !spec.suspend() {
                    let advice = "Set or decrease .spec.startingDeadlineSeconds or check clock skew";
                    self.ctx.warning(
                        self.target,
                        "TooManyMissedTimes",
                        format!("too many missed start times. {advice}"),
                    );
                }
                self.take_turn(due);
            }
            (None, _) if spec.suspend() => self.ctx.explain(CronReason::Suspended),
            (None, Some(next)) => self.ctx.explain(CronReason::Waiting { next }),
            (None, None) => self.ctx.explain(CronReason::NeverDue),
        }
        self.ledger.next.into_iter().for_each(|next| self.ctx.schedule_at(next));
    }

    fn take_turn(&mut self, due: Time) {
        let policy = self.cron.spec().concurrency_policy();
        let active: Vec<_> = self.cron.status().active().iter().map(|entry| entry.name().to_owned()).collect();
        if self.cron.spec().suspend() {
            return note_skip(self.ctx, &mut self.ledger, due, Skip::Suspended, CronReason::Suspended);
        }
        if self.ctx.cluster.is_held(self.target) {
            return note_skip(self.ctx, &mut self.ledger, due, Skip::Held, CronReason::AwaitsAnswer);
        }
        if let Some(active) = active.first().cloned().filter(|_| policy == Some(ConcurrencyPolicy::Forbid)) {
            let message = "Not starting job because prior execution is running and concurrency policy is Forbid";
            self.ctx.event(self.target, "JobAlreadyActive", message);
            return note_skip(self.ctx, &mut self.ledger, due, Skip::StillRunning, CronReason::Deferred { active });
        }
        self.ctx.on_schedule();
        for name in active.into_iter().filter(|_| policy == Some(ConcurrencyPolicy::Replace)) {
            self.delete(&name);
            self.ledger.note_ending(&name, self.ctx.now(), Ending::Replaced);
            self.ctx.explain(CronReason::ReplacedJob { name });
        }
        self.start(due);
    }

    fn start(&mut self, due: Time) {
        let mut job = self.cron.job(&format!("{}-{}", self.cron.name(), due.unix_seconds() / 60));
        let zone = &self.ledger.timetable.zone;
        let minutes = zone.offset_seconds(due) / 60;
        let offset = match minutes {
            0 => "Z".to_owned(),
            _ => format!("{}{:02}:{:02}", if minutes < 0 { '-' } else { '+' }, minutes.abs() / 60, minutes.abs() % 60),
        };
        job.set_annotation(SCHEDULED_AT, zone.format(due, "%Y-%m-%dT%H:%M:%S") + &offset);
        match self.ctx.create(job).map(Job::shared) {
            Ok(job) => {
                self.cron.status_mut().set_last_schedule_time(due).active_mut().push(ActiveRun::naming(&job));
                self.ctx.event(self.target, "SuccessfulCreate", format!("Created job {}", job.name()));
                note_start(self.ctx, &mut self.ledger, due, &job);
            }
            Err(error) => {
                let why = match &error {
                    CreateError::Refused(refusal) => {
                        self.ctx.warning(self.target, "FailedCreate", format!("Error creating job: {error}"));
                        // The work queue doubles its wait after each failure.
                        self.ctx.schedule_at(self.ctx.now() + (self.ctx.now() - due));
                        refusal.korean()
                    }
                    CreateError::AlreadyExists(_) | CreateError::Full => error.to_string(),
                };
                note_skip(self.ctx, &mut self.ledger, due, Skip::Error, CronReason::Failed { why });
            }
        }
    }
}
