//! Argo's CronWorkflow controller. It registers each valid schedule with a timer in memory, so a turn that passes while
//! it is off is lost, unless `startingDeadlineSeconds` allows a late start.
//!
//! Upstream (v4.1.2): `processNextCronItem` in `workflow/cron/controller.go`; `shouldOutstandingWorkflowsBeRun` in
//! `workflow/cron/operator.go`.

mod conditions;
mod count;
mod turn;
mod validate;

use std::rc::Rc;

use sai_kinds::ObjectRef;
use sai_kinds::cron_workflow::{COMPLETED_LABEL, INSTANCE_LABEL, LAST_USED_SCHEDULE};
use sai_kinds::views::{CronWorkflow, Workflow};
use sai_lang::time::Time;

pub(crate) use self::validate::validate;
use super::{CronReason, is_listed};
use crate::cluster::schedules::{Ledger, Skip};
use crate::cluster::{Context, Write};
use crate::controller::{Controller, Identity};
use crate::controllers::{ControllerSpec, workflow};
use crate::store::Store;

pub const CONTROLLER: Controller = Controller(&Identity {
    id: "cron-workflows",
    kind: "CronWorkflow",
    component: "workflow-controller",
    korean: "크론 워크플로 컨트롤러",
    is_argo: true,
});

pub(in crate::controllers) const SPEC: ControllerSpec =
    ControllerSpec { runs_inside: Some(workflow::CONTROLLER), ..ControllerSpec::new(CONTROLLER, watch, reconcile) };

/// How often the informer hands every CronWorkflow to the controller again.
const RESYNC_SECONDS: i64 = 1200;

fn is_edited(before: &CronWorkflow, after: &CronWorkflow) -> bool {
    before.spec() != after.spec()
        || before.labels() != after.labels()
        || before.metadata().annotations() != after.metadata().annotations()
}

/// A WorkflowTemplate is not watched, so a schedule that lacked its template waits for the next resync.
fn watch(write: &Write, store: &Store, wake: &mut Vec<ObjectRef>) {
    if let Some(cron) = CronWorkflow::cast(write.latest()) {
        let concerns = write.before.as_deref().is_none_or(|before| is_edited(CronWorkflow::of(before), cron));
        wake.extend(concerns.then(|| write.object.clone()));
    } else if let Some(owner) = write.owner(CronWorkflow::KIND).filter(|_| write.object.kind == Workflow::KIND) {
        let run = Workflow::of(write.latest());
        let is_active = store.get(&owner).is_some_and(|cron| is_listed(CronWorkflow::of(cron).status().active(), run));
        let is_running = write.after.is_some() && !run.is_completed();
        let was_running = write.before.as_deref().is_some_and(|before| !Workflow::of(before).is_completed());
        let is_known = if is_running { is_active } else { !is_active && !was_running };
        wake.extend((is_running != was_running && !is_known).then_some(owner));
    }
}

struct Pass<'a, 'b> {
    ctx: &'a mut Context<'b>,
    target: &'a ObjectRef,
    /// A copy, which is stored at the end.
    cron: CronWorkflow,
    ledger: Ledger,
}

fn reconcile(ctx: &mut Context, target: &ObjectRef) {
    let Some(live) = ctx.get(target).map(CronWorkflow::shared) else { return };
    let ledger = ctx.cluster.take_ledger(&live);
    if live.label(INSTANCE_LABEL).is_some() {
        return ctx.explain(CronReason::OtherInstance);
    }
    ctx.saw("spec.schedules", live.spec().schedules().join(", "));
    ctx.saw("status.active", live.status().active().len());
    let mut pass = Pass { ctx, target, cron: CronWorkflow::clone(&live), ledger };
    pass.operate(&live);
    let Pass { ctx, cron, mut ledger, .. } = pass;
    ledger.memory.seen = ctx.replace(target, cron).map(CronWorkflow::shared);
    ctx.cluster.put_ledger(target, ledger);
}

/// As the annotation `last-used-schedule` spells it.
fn schedule_text(cron: &CronWorkflow) -> String {
    let prefix = match cron.spec().timezone() {
        "" => String::new(),
        zone => format!("CRON_TZ={zone} "),
    };
    cron.spec().schedules().iter().map(|schedule| format!("{prefix}{schedule}")).collect::<Vec<_>>().join(",")
}

impl Pass<'_, '_> {
    fn operate(&mut self, live: &Rc<CronWorkflow>) {
        let now = self.ctx.now();
        let was_off = self.note_missed_turns();
        let has_counted = self.count_when_due();
        let memory = &self.ledger.memory;
        let reads_again = memory.seen.as_ref().is_none_or(|seen| is_edited(seen, live))
            || memory.rereads_at.is_some_and(|time| time <= now);
        let turn = self.ledger.next.filter(|due| *due <= now).zip(memory.armed.clone());
        if let Some((due, armed)) = &turn {
            self.take_turn(armed, *due);
            self.ledger.memory.is_asking = self.ctx.is_holding();
            if self.ctx.is_holding() {
                return;
            }
            // The answer to its own patch is how the timer's copy learns of an edit that could not be registered.
            self.ledger.memory.armed = Some(live.clone());
            self.ledger.next = self.ledger.timetable.next(now);
        }
        if self.cron.is_stopped() && self.cron.label(COMPLETED_LABEL).is_some() {
            self.ledger.next = None;
            return self.ctx.explain(CronReason::StaysStopped);
        }
        // Its own write of the counts comes back to it as a change, like any other.
        if (reads_again || was_off || has_counted) && self.register(live) && turn.is_none() {
            self.start_late(live);
        }
        self.wait();
    }

    fn note_missed_turns(&mut self) -> bool {
        let now = self.ctx.now();
        let missed: Vec<_> = self.ledger.missed(now).collect();
        if missed.is_empty() {
            return false;
        }
        missed.iter().for_each(|due| self.ledger.note(*due, Err(Skip::ControllerOff)));
        self.ledger.next = None;
        let deadline_seconds = self.cron.spec().starting_deadline_seconds();
        self.ctx.announce(CronReason::Missed { count: missed.len(), deadline_seconds });
        true
    }

    /// Sets the timer anew, and says whether it could. An objection reaches only the controller's log.
    fn register(&mut self, live: &Rc<CronWorkflow>) -> bool {
        let now = self.ctx.now();
        let resync = Time(now.0 - now.0.rem_euclid(RESYNC_SECONDS) + RESYNC_SECONDS);
        match validate(live, self.ctx.store()) {
            Ok(timetable) => {
                // For any other schedule a resync changes nothing, and is left out.
                let has_interval = live.spec().schedules().iter().any(|schedule| schedule.starts_with("@every"));
                self.ledger.memory.rereads_at = has_interval.then_some(resync);
                self.ledger.memory.armed = Some(live.clone());
                self.ledger.next = timetable.next(now);
                self.ledger.timetable = timetable;
                let is_too_long = |text: &str| {
                    let seconds = text.strip_prefix("@every ").and_then(sai_lang::time::parse_duration);
                    seconds.is_some_and(|seconds| seconds > RESYNC_SECONDS)
                };
                if live.spec().schedules().iter().any(is_too_long) {
                    self.ctx.explain(CronReason::IntervalRestarts);
                }
                true
            }
            Err(objection) => {
                self.ledger.memory.rereads_at = Some(resync);
                let keeps_old_schedule = self.ledger.next.is_some();
                self.ctx.announce(CronReason::Invalid { why: objection.korean, keeps_old_schedule });
                false
            }
        }
    }

    /// Only a schedule that has run before as it now stands can have missed anything.
    fn start_late(&mut self, live: &CronWorkflow) {
        let (Some(last), Some(deadline)) =
            (live.status().last_scheduled_time(), live.spec().starting_deadline_seconds())
        else {
            return;
        };
        let now = self.ctx.now();
        let is_unchanged = live.annotation(LAST_USED_SCHEDULE) == Some(schedule_text(live).as_str());
        let mut missed = self.ledger.timetable.schedules().iter().filter_map(|schedule| schedule.latest(last, now));
        if let Some(due) = missed.find(|due| is_unchanged && now < *due + deadline) {
            self.take_turn(live, due);
        }
    }

    fn wait(&mut self) {
        let Ledger { next, memory, .. } = &self.ledger;
        next.iter().chain(&memory.rereads_at).for_each(|time| self.ctx.schedule_at(*time));
        match next {
            _ if !self.ctx.step.reasons.is_empty() => {}
            _ if self.cron.is_stopped() => self.ctx.explain(CronReason::StaysStopped),
            _ if self.cron.spec().suspend() => self.ctx.explain(CronReason::Suspended),
            Some(next) => self.ctx.explain(CronReason::Waiting { next: *next }),
            None if memory.armed.is_some() => self.ctx.explain(CronReason::NeverDue),
            None => self.ctx.explain(CronReason::Unregistered),
        }
    }
}
