//! The one step function. Stepping, playing, rewinding, tests and the CLI all go through it.

mod acting;
mod cost;
mod holding;
mod queue;
mod settle;
mod terminal;
mod waking;

use std::collections::BTreeMap;

use sai_kinds::ObjectRef;
use sai_kinds::views::Object;
use sai_lang::effort;
use sai_lang::time::Time;

use crate::action::Action;
use crate::cluster::{Cluster, Context, Message, Write};
use crate::command;
use crate::controller::Controller;
use crate::korean::{self, Korean};
use crate::step::{Actor, Cause, Notice, NoticeKind, Step};
use crate::store::Files;
use crate::world::{Scene, World};
use crate::{controllers, limits};
use queue::Queue;
pub use queue::Wakeup;
pub use settle::{Bound, Settling};

/// Cloning is cheap, and a clone goes on exactly as the original would.
#[derive(Clone, Debug, Default)]
pub struct Simulator {
    cluster: Cluster,
    queue: Queue,
    steps_taken: usize,
    work_done: usize,
    last_step_was_idle: bool,
    /// When the terminal next has a turn.
    terminal_due: Option<Time>,
    reconciles_this_second: BTreeMap<(Controller, ObjectRef), usize>,
    /// The turn of a schedule from which the last step follows.
    scheduled: Option<Time>,
}

impl Simulator {
    pub fn new(world: World, files: Files) -> Simulator {
        let mut simulator = Simulator::default();
        (simulator.cluster.world, simulator.cluster.files) = (world, files);
        simulator.wake_those_without_objects(&[]);
        simulator
    }

    pub fn cluster(&self) -> &Cluster {
        &self.cluster
    }

    pub fn now(&self) -> Time {
        self.cluster.now
    }

    pub fn steps_taken(&self) -> usize {
        self.steps_taken
    }

    /// What the reconciles so far add up to, towards [`limits::MAX_WORK`].
    pub(crate) fn work_done(&self) -> usize {
        self.work_done
    }

    /// The reconciles to come, soonest first.
    pub fn upcoming(&self) -> impl Iterator<Item = &Wakeup> {
        self.queue.iter()
    }

    /// Whether the run has taken as many steps, or done as much work, as a run may. No controller wakes after that.
    pub fn is_exhausted(&self) -> bool {
        self.exhausted_bound().is_some()
    }

    /// The bound on a whole run that this one has met.
    pub fn exhausted_bound(&self) -> Option<Bound> {
        let work = (self.work_done >= limits::MAX_WORK).then_some(Bound::Work);
        work.or((self.steps_taken >= limits::MAX_STEPS).then_some(Bound::Steps))
    }

    /// When [`Self::step`] would next do something.
    pub fn next_time(&self) -> Option<Time> {
        let times = self.upcoming().next().map(|wakeup| wakeup.at).into_iter();
        times.chain(self.terminal_due).min().filter(|_| !self.is_exhausted())
    }

    /// Performs an action now. No controller runs, and no time passes.
    pub fn act(&mut self, action: Action) -> Step {
        self.last_step_was_idle = false;
        let mut step = self.begin(Actor::Learner(action.clone()));
        let (was_off, earlier_world) = (self.cluster.switched_off.clone(), self.cluster.world.clone());
        let is_quiet = !self.has_reconcile_due();
        let mut ctx = Context::new(&mut self.cluster, &mut step, command::TABLE);
        let outcome = action.perform(&mut ctx, is_quiet);
        let Context { writes, sent, .. } = ctx;
        match action {
            Action::Run(_) => self.terminal_due = self.cluster.terminal_due(),
            Action::Switch { controller, enabled } if enabled == was_off.contains(&controller) => {
                controllers::process_of(controller).for_each(|part| self.switch(part, enabled, step.index));
            }
            Action::World(_) if outcome.is_none() => {
                self.wake_for_world(step.index);
                self.note_answers(&earlier_world, step.index);
                self.wake_held(&Cause::World { step: step.index });
            }
            _ => {}
        }
        if let Some(write) = writes.first() {
            self.wake_held(&Cause::Change { step: step.index, object: write.object.clone() });
        }
        step.outcome = outcome;
        step.starts_wait = step.command().is_some() && self.is_waiting();
        step.matters = true;
        step.digest = Some(self.cluster.outcome_digest());
        self.finish(step, &writes, sent)
    }

    /// Takes the next reconcile, moving the clock to it. `None` when nobody will ever wake.
    pub fn step(&mut self) -> Option<Step> {
        let time = self.next_time()?;
        self.move_clock(time);
        if self.upcoming().next().is_none_or(|wakeup| wakeup.at > time) {
            return Some(self.resume_terminal());
        }
        let Wakeup { controller, target, mut causes, background, scheduled, .. } = self.queue.pop()?;
        causes.shrink_to_fit();
        let mut step = self.begin(Actor::Controller { controller, target: target.clone(), causes });
        let repeats = self.reconciles_this_second.entry((controller, target.clone())).or_default();
        *repeats += 1;
        let is_livelocked = *repeats > limits::MAX_RECONCILES_PER_SECOND;
        let earlier_hold = self.release(&target, controller);
        let mut ctx = Context::new(&mut self.cluster, &mut step, command::TABLE);
        if is_livelocked {
            ctx.hold(Notice::limit(korean::cluster::livelock()));
        } else if let Some(gap) = ctx.cluster.gap_of(&target).filter(|_| controller != controllers::garbage::CONTROLLER)
        {
            ctx.hold(Notice::new(NoticeKind::Missing, gap.text.clone()));
        } else {
            (controllers::spec(controller).reconcile)(&mut ctx, &target);
        }
        self.work_done += ctx.work;
        effort::count(ctx.work);
        if ctx.step.index + 1 == limits::MAX_STEPS {
            ctx.notice(Notice::limit(Bound::Steps.korean()));
        } else if self.work_done >= limits::MAX_WORK {
            ctx.notice(Notice::limit(Bound::Work.korean()).about(&target));
        }
        let Context { writes, sent, has_received, wake, poll, next_turn, is_on_schedule, .. } = ctx;
        self.scheduled = if is_on_schedule { Some(time) } else { scheduled };
        step.patches = writes.iter().filter_map(Write::patch).collect();
        let hold_changed = self.review_hold(&target, controller, earlier_hold, &mut step);
        let moves_pod = writes.iter().any(|write| controllers::kubelet::changes_phase(write, &self.cluster.store));
        step.matters = !background || hold_changed || moves_pod || settle::matters(&step);
        // A held object's timer may be a deadline that only recedes, which must not keep the cluster from being settled.
        let is_held = self.cluster.holds.get(&target, controller).is_some();
        let timers =
            [(wake, !step.matters || is_held, self.scheduled), (poll, true, None), (next_turn, true, next_turn)];
        for (at, background, scheduled) in timers {
            let Some(at) = at else { continue };
            step.next_wake = Some(step.next_wake.map_or(at, |other| other.min(at)));
            let (target, causes) = (target.clone(), vec![Cause::Timer { step: step.index }]);
            self.queue.add(Wakeup { at, controller, target, causes, background, scheduled });
        }
        if has_received {
            self.wake_for_next_message(controller, target, !step.matters);
        }
        Some(self.finish(step, &writes, sent))
    }

    /// Takes the next reconcile if it is due by `time`, or else moves the clock there. `None` once both are done.
    pub fn step_until(&mut self, time: Time) -> Option<Step> {
        if self.next_time().is_some_and(|next| next <= time) {
            return self.step();
        }
        if time <= self.now() || self.is_exhausted() {
            return None;
        }
        self.move_clock(time);
        let step = self.begin(Actor::Clock);
        Some(self.finish(step, &[], Vec::new()))
    }

    fn move_clock(&mut self, time: Time) {
        if time > self.now() {
            let Cluster { traffic, now, store, world, configs, .. } = &mut self.cluster;
            traffic.flow(Scene { store, world, configs, now: *now }, time);
            self.reconciles_this_second.clear();
            self.cluster.now = time;
        }
    }

    fn begin(&mut self, actor: Actor) -> Step {
        // However finely a player cuts the time between two reconciles, the run gets the same steps.
        self.steps_taken -= usize::from(self.last_step_was_idle);
        self.scheduled = None;
        Step::new(self.steps_taken, self.now(), actor)
    }

    fn finish(&mut self, mut step: Step, writes: &[Write], sent: Vec<Message>) -> Step {
        cost::count_step(&self.cluster, &step, writes);
        if step.patches.is_empty() {
            step.patches = writes.iter().filter_map(Write::patch).collect();
        }
        for write in writes {
            self.cluster.traffic.note(write.latest());
            if write.after.is_none() {
                self.cluster.configs.forget(Object::of(write.latest()).uid());
            }
            self.cluster.processes.note(write);
            self.wake_watchers(write, &mut step);
        }
        for message in sent {
            self.deliver(message, !step.matters);
        }
        self.wake_processes(&step);
        step.leaves_work_due = self.has_reconcile_due() || self.terminal_due.is_some_and(|due| due <= self.now());
        self.steps_taken += 1;
        self.last_step_was_idle = step.is_idle();
        step
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const POD: &str = "metadata: {labels: {app: a}}, spec: {containers: [{name: a, image: a}]";

    #[test]
    fn each_controller_that_goes_over_many_things_uses_up_the_runs_work() {
        for (version, kind, spec) in [
            ("apps/v1", "ReplicaSet", format!("replicas: 50, selector: {{matchLabels: {{app: a}}}}, template: {{{POD}}}}}")),
            ("batch/v1", "Job", format!("completions: 50, template: {{{POD}, restartPolicy: Never}}}}")),
            (
                "argoproj.io/v1alpha1",
                "Workflow",
                "entrypoint: a, retryStrategy: {limit: 50}, templates: [{name: a, container: {image: a, command: ['false']}}]"
                    .into(),
            ),
        ] {
            let mut simulator = Simulator { work_done: limits::MAX_WORK - 50, ..Simulator::default() };
            let text = format!("{{apiVersion: {version}, kind: {kind}, metadata: {{name: a}}, spec: {{{spec}}}}}");
            simulator.act(Action::Write { file: "a.yaml".into(), text });
            simulator.act(Action::run("kubectl apply -f a.yaml"));
            let last = std::iter::from_fn(|| simulator.step()).last().unwrap();
            assert!(simulator.is_exhausted(), "{kind}");
            assert_eq!(last.notices.last().unwrap().text, korean::cluster::OVERWORKED);
            assert_eq!(simulator.bound_met(), Some(Bound::Work));
        }
    }
}
