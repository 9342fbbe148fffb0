//! The program in a Sensor's pod. Each trigger reads the bus on its own, and fires when its conditions hold.
//!
//! Upstream (v1.9.11): `listenEvents` in `pkg/sensors/listener.go`; `processDependency` in
//! `pkg/eventbus/jetstream/sensor/trigger_conn.go`.

mod action;
pub(super) mod conditions;
pub(super) mod filter;
mod firing;
mod parameters;
mod request;
mod transform;

use std::collections::BTreeMap;
use std::rc::Rc;

use sai_kinds::ObjectRef;
use sai_kinds::views::{Dependency, EventBus, Pod, Sensor, Trigger};
use sai_lang::time::Time;

use self::conditions::Conditions;
use self::firing::Firing;
use super::bus::{self, EVENT, Event, Subscription, Subscriptions};
use super::program::{self, Held, SENSOR};
use super::{EventsReason, Fate, korean};
use crate::cluster::{Context, Message};
use crate::controller::{Controller, Identity};
use crate::controllers::ControllerSpec;
use crate::limits;
use crate::step::Notice;
use crate::store::Store;

pub const CONTROLLER: Controller =
    Controller(&Identity {
        id: "sensor", kind: "Sensor", component: "sensor", korean: "Sensor 파드", is_argo: false
    });

pub(in crate::controllers) const SPEC: ControllerSpec = ControllerSpec {
    listen,
    ..ControllerSpec::new(CONTROLLER, |write, store, wake| SENSOR.watch(write, store, wake), reconcile)
};

/// The events that fire a trigger, by dependency.
type Events = BTreeMap<String, Rc<Event>>;

/// What a pod has in memory, and loses when it goes.
#[derive(Clone, Default)]
struct Memory {
    pod_uid: String,
    firings: Vec<Firing>,
    /// When each trigger's rate limit last let one through, in milliseconds.
    permits: BTreeMap<String, i64>,
    fired: (Time, usize),
}

#[derive(Clone, Default)]
struct Memories(BTreeMap<ObjectRef, Rc<Memory>>);

fn listen(message: &Message, store: &Store, addressees: &mut Vec<ObjectRef>) {
    if *message.topic == EVENT {
        let namespace = message.payload["namespace"].as_str().unwrap_or_default();
        let names = message.payload["sensors"].as_array().into_iter().flatten().filter_map(|name| name.as_str());
        addressees.extend(names.map(|name| Sensor::address(namespace, name)).filter(|it| store.get(it).is_some()));
    }
}

struct Pass<'a, 'b> {
    ctx: &'a mut Context<'b>,
    target: &'a ObjectRef,
    pod: &'a Pod,
    sensor: &'a Sensor,
    bus: &'a EventBus,
    memory: Memory,
}

fn reconcile(ctx: &mut Context, target: &ObjectRef) {
    // The events themselves wait on the bus.
    while ctx.receive().is_some() {}
    let running = match program::running(ctx.store(), &SENSOR, target) {
        Ok(running) => running,
        Err(idle) => return ctx.explain(EventsReason::Idle(idle)),
    };
    let (pod, bus, sensor) = (&*running.pod, &*running.bus, Sensor::of(&running.declared));
    let known = ctx.cluster.memories.change(|Memories(all): &mut Memories| all.remove(target));
    let known = known.filter(|known| known.pod_uid == pod.uid()).map(Rc::unwrap_or_clone);
    let mut subscriptions = bus::take_subscriptions(ctx.cluster, bus, &target.name);
    if known.is_none() {
        subscriptions = subscribe(sensor, bus, subscriptions);
        ctx.explain(EventsReason::Subscribed { triggers: subscriptions.len() });
        program::log(ctx, pod, "info", "Sensor started.", ("sensorName", &target.name));
    }
    let memory = known.unwrap_or_else(|| Memory { pod_uid: pod.uid().to_owned(), ..Memory::default() });
    let mut pass = Pass { ctx, target, pod, sensor, bus, memory };
    for trigger in sensor.spec().triggers() {
        if let Some(subscription) = subscriptions.get_mut(trigger.template().name()) {
            // One trigger's question does not keep the others waiting.
            let _ = pass.work_off(trigger, subscription);
        }
    }
    let Pass { ctx, memory, .. } = pass;
    let now = ctx.now();
    memory.firings.iter().filter(|firing| firing.due > now).for_each(|firing| ctx.wake_at(firing.due));
    if ctx.step.reasons.is_empty() {
        ctx.explain(EventsReason::NothingArrived);
    }
    bus::put_subscriptions(ctx.cluster, bus, &target.name, subscriptions);
    ctx.cluster.memories.change(|Memories(all): &mut Memories| all.insert(target.clone(), Rc::new(memory)));
}

/// A new pod goes on where the last one stopped, but for the dependencies and the conditions that have changed.
fn subscribe(sensor: &Sensor, bus: &EventBus, mut earlier: Subscriptions) -> Subscriptions {
    let templates = sensor.spec().triggers().iter().map(|trigger| trigger.template());
    let subscriptions = templates.filter_map(|template| {
        let names = Conditions::of(sensor, template)?.names;
        let all = sensor.spec().dependencies().iter();
        let dependencies: Vec<_> = all.filter(|it| names.iter().any(|name| name == it.name())).cloned().collect();
        let Subscription { dependencies: before, mut backlog, mut kept, .. } = earlier
            .remove(template.name())
            .filter(|known| known.conditions == template.conditions())
            .unwrap_or_default();
        let unchanged = || dependencies.iter().filter(|dependency| before.contains(dependency));
        backlog.retain(|event| unchanged().any(|dependency| event.is_named_by(dependency, bus)));
        kept.retain(|name, _| unchanged().any(|dependency| dependency.name() == name));
        let conditions = template.conditions().to_owned();
        Some((template.name().to_owned(), Subscription { conditions, dependencies, backlog, kept }))
    });
    subscriptions.collect()
}

impl Pass<'_, '_> {
    fn tell<'e>(&mut self, events: impl IntoIterator<Item = &'e Rc<Event>>, fate: Fate) {
        let mut titles = Vec::new();
        for event in events {
            self.ctx.follow(event.cause());
            bus::trace(self.ctx.cluster, event, self.target, &fate);
            titles.push(event.title());
        }
        titles.dedup();
        self.ctx.announce(EventsReason::Event { event: titles.join(", "), fate });
    }

    fn work_off(&mut self, trigger: &Trigger, subscription: &mut Subscription) -> Result<(), Held> {
        let name = trigger.template().name();
        let Some(conditions) = Conditions::of(self.sensor, trigger.template()) else { return Ok(()) };
        loop {
            self.advance_firings(trigger)?;
            // Such a trigger acknowledges an event only when it is done with it.
            let is_busy = trigger.at_least_once() && self.memory.firings.iter().any(|firing| firing.trigger == name);
            let Some(event) = subscription.backlog.front().filter(|_| !is_busy).cloned() else { return Ok(()) };
            let now = self.ctx.now();
            if self.memory.fired.0 == now && self.memory.fired.1 >= limits::MAX_FIRINGS_PER_SECOND {
                self.ctx.hold(Notice::limit(korean::too_many_firings()));
                return Err(Held);
            }
            // Every question is asked before anything is changed, so that the event can be read again.
            let named = subscription.dependencies.iter().filter(|dependency| event.is_named_by(dependency, self.bus));
            let judged: Result<Vec<_>, _> =
                named.map(|it| Ok((it.name().to_owned(), self.judge(name, it, &event)?))).collect();
            let judged = judged.inspect_err(|Held| self.tell([&event], Fate::Asks { trigger: name.to_owned() }))?;
            subscription.backlog.pop_front();
            self.ctx.work += 1;
            // The Sensor goes in the order of the dependencies, where it makes no difference. A refusal is told first.
            for fate in judged.iter().filter_map(|(_, verdict)| verdict.as_ref().err()) {
                self.tell([&event], fate.clone());
            }
            for (dependency, event) in judged.into_iter().filter_map(|(name, verdict)| Some((name, verdict.ok()?))) {
                self.accept(trigger, &conditions, subscription, dependency, event);
            }
        }
    }

    /// The event as the dependency passes it on, or why it does not.
    fn judge(
        &mut self,
        trigger: &str,
        dependency: &Dependency,
        event: &Rc<Event>,
    ) -> Result<Result<Rc<Event>, Fate>, Held> {
        let (trigger, name) = (trigger.to_owned(), dependency.name().to_owned());
        let event = match transform::apply(self.ctx, self.target, dependency, event)? {
            Ok(event) => event,
            Err(message) => return Ok(Err(Fate::NotTransformed { trigger, dependency: name, message })),
        };
        let verdict = filter::judge(self.ctx, self.target, dependency, &event)?;
        Ok(verdict.map(|()| event).map_err(|rejection| Fate::Rejected { trigger, dependency: name, rejection }))
    }

    fn accept(
        &mut self,
        trigger: &Trigger,
        conditions: &Conditions,
        subscription: &mut Subscription,
        dependency: String,
        event: Rc<Event>,
    ) {
        let (name, now) = (trigger.template().name().to_owned(), self.ctx.now());
        subscription.kept.retain(|_, kept| !conditions::was_reset(trigger.template(), kept.time, now));
        if let Some(older) = subscription.kept.insert(dependency.clone(), event.clone()) {
            bus::trace(self.ctx.cluster, &older, self.target, &Fate::Superseded { trigger: name.clone() });
        }
        if conditions.hold(|name| subscription.kept.contains_key(name)) {
            let count = if self.memory.fired.0 == now { self.memory.fired.1 } else { 0 };
            self.memory.fired = (now, count + 1);
            self.memory.firings.push(Firing::new(name, std::mem::take(&mut subscription.kept), now));
        } else {
            let missing =
                conditions.names.iter().filter(|name| !subscription.kept.contains_key(*name)).cloned().collect();
            self.tell([&event], Fate::Awaiting { trigger: name, dependency, missing });
        }
    }
}
