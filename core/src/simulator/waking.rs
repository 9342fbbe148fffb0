//! Who is woken by a write, a message, a switch or a change of the world.

use std::rc::Rc;

use sai_kinds::ObjectRef;

use super::{Simulator, Wakeup};
use crate::cluster::{Cluster, Message, Write};
use crate::controller::Controller;
use crate::controllers::{self, SPECS};
use crate::reason::Reason;
use crate::reason::cluster::ClusterReason;
use crate::step::{Cause, Step};

impl Simulator {
    pub(super) fn wake_watchers(&mut self, write: &Write, step: &mut Step) {
        let (mut targets, world) = (Vec::new(), self.cluster.world.clone());
        if write.after.is_none() {
            self.cluster.inboxes.discard(&write.object);
        }
        for (waiter, controller) in self.cluster.needs.waiters_for(&write.object) {
            self.wake(controller, waiter, Cause::Change { step: step.index, object: write.object.clone() });
        }
        for spec in SPECS.iter().filter(|spec| (spec.is_present)(&world)) {
            let controller = spec.controller;
            let lost_its_object = write.after.is_none() && spec.kinds().any(|kind| kind == write.object.kind);
            if lost_its_object {
                self.queue.cancel(controller, &write.object);
                if let Some(hold) = self.release(&write.object, controller) {
                    self.wake_waiting(&hold, step.index);
                }
            }
            for (topic, payload) in (spec.observe)(write, &self.cluster) {
                self.deliver(Message::new(topic, payload, step.index), !step.matters);
            }
            (spec.watch)(write, &self.cluster.store, &mut targets);
            targets.retain(|target| {
                self.cluster.store.get(target).is_some()
                    || spec.hears_of_deletion && lost_its_object && *target == write.object
            });
            for target in targets.drain(..) {
                if !self.cluster.switched_off.contains(&controller) {
                    let is_new = write.before.is_none() && target == write.object;
                    let at = self.cluster.now + if is_new { 0 } else { spec.lag_seconds };
                    let causes = vec![Cause::Change { step: step.index, object: write.object.clone() }];
                    let (background, scheduled) = (!step.matters, self.scheduled);
                    self.queue.add(Wakeup { at, controller, target, causes, background, scheduled });
                } else if target == write.object && write.after.is_some() {
                    step.reasons.push(Reason::new(ClusterReason::SwitchedOff { controller, object: target }));
                }
            }
        }
    }

    pub(super) fn deliver(&mut self, message: Message, background: bool) {
        let (message, mut addressees) = (Rc::new(message), Vec::new());
        for spec in SPECS {
            (spec.listen)(&message, &self.cluster.store, &mut addressees);
            for addressee in addressees.drain(..) {
                self.cluster.inboxes.deliver(addressee.clone(), message.clone());
                self.wake_for_next_message(spec.controller, addressee, background);
            }
        }
    }

    pub(super) fn wake_for_next_message(&mut self, controller: Controller, target: ObjectRef, background: bool) {
        let is_listening =
            controllers::spec(controller).wakes_for_messages && !self.cluster.switched_off.contains(&controller);
        if let Some(message) = self.cluster.inboxes.next_for(&target).filter(|_| is_listening) {
            self.queue.add(Wakeup {
                at: self.now(),
                controller,
                target,
                causes: vec![message.cause()],
                background,
                scheduled: self.scheduled,
            });
        }
    }

    pub(super) fn switch(&mut self, controller: Controller, enabled: bool, step: usize) {
        if enabled {
            let objects = controllers::spec(controller).kinds().flat_map(|kind| self.cluster.store.of_kind(kind));
            for target in objects.map(|object| ObjectRef::of(object)).collect::<Vec<_>>() {
                self.wake(controller, target, Cause::SwitchedOn { step });
            }
        } else {
            let waiting: Vec<_> = self.upcoming().filter(|wakeup| wakeup.controller == controller).cloned().collect();
            for wakeup in waiting {
                self.queue.cancel(controller, &wakeup.target);
            }
        }
    }

    pub(super) fn wake_those_without_objects(&mut self, causes: &[Cause]) {
        for spec in SPECS.iter().filter(|spec| spec.stands_alone && (spec.is_present)(&self.cluster.world)) {
            self.queue.add(Wakeup {
                at: self.cluster.now,
                controller: spec.controller,
                target: ObjectRef::new("World", "", spec.controller.id()),
                causes: causes.to_vec(),
                background: false,
                scheduled: None,
            });
        }
    }

    pub(super) fn wake_for_world(&mut self, step: usize) {
        self.wake_those_without_objects(&[Cause::World { step }]);
        for (waiter, controller) in self.cluster.needs.all_waiters() {
            self.wake(controller, waiter, Cause::World { step });
        }
        for spec in SPECS {
            let Some(depends_on_world) = spec.depends_on_world else { continue };
            let Cluster { store, world, .. } = &self.cluster;
            let concerned = store.of_kind(spec.controller.kind()).filter(|object| depends_on_world(object, world));
            for target in concerned.map(|object| ObjectRef::of(object)).collect::<Vec<_>>() {
                self.wake(spec.controller, target, Cause::World { step });
            }
        }
    }

    pub(super) fn wake(&mut self, controller: Controller, target: ObjectRef, cause: Cause) {
        if self.cluster.store.get(&target).is_some() && !self.cluster.switched_off.contains(&controller) {
            self.queue.add(Wakeup {
                at: self.now(),
                controller,
                target,
                causes: vec![cause],
                background: false,
                scheduled: self.scheduled,
            });
        }
    }
}
