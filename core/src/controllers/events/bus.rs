//! What a bus keeps: each trigger's subscriptions with the events that it has yet to read, and for the picture the way
//! that the latest events took.
//!
//! A subscription is durable and goes by names. It starts with the next event, and outlives its pod and its Sensor.
//!
//! Upstream: `Subscribe` in `pkg/eventbus/jetstream/sensor/trigger_conn.go`; `setStateToSpec` in `sensor_jetstream.go`.

use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

use sai_kinds::events::bus_of;
use sai_kinds::views::{Dependency, EventBus, Sensor};
use sai_kinds::{ObjectRef, names};
use sai_lang::time::Time;
use serde_json::{Value, json};

use super::sensor::conditions::Conditions;
use super::{EventsReason, Fate, korean};
use crate::cluster::{Cluster, Context};
use crate::limits;
use crate::step::{Cause, Notice, Topic};

pub(super) const EVENT: Topic = Topic { id: "event", korean: "EventBus에 이벤트가 들어왔습니다." };

#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    /// Counts from 1 over the whole run.
    pub number: u64,
    pub source: ObjectRef,
    pub name: String,
    pub source_type: &'static str,
    pub time: Time,
    /// JSON, as text, since a parameter takes an object with its keys in the sender's order.
    pub data: Rc<str>,
    /// A real one would have more fields.
    pub(super) is_partial: bool,
    /// The step that published it.
    pub(super) step: usize,
}

impl Event {
    pub fn title(&self) -> String {
        format!("{}/{}", self.source.name, self.name)
    }

    pub(super) fn cause(&self) -> Cause {
        Cause::Message { step: self.step, topic: &EVENT }
    }

    /// As Go writes it.
    pub(super) fn context(&self) -> String {
        let id = names::uid(self.number).replace('-', "");
        format!(
            r#"{{"id":"{id}","source":{},"specversion":"1.0","type":"{}","datacontenttype":"application/json","subject":{},"time":"{}"}}"#,
            Value::from(self.source.name.as_str()),
            self.source_type,
            Value::from(self.name.as_str()),
            self.time
        )
    }

    /// Only the older NATS bus reads the names as patterns.
    pub(super) fn is_named_by(&self, dependency: &Dependency, bus: &EventBus) -> bool {
        let fits = |wanted: &str, name: &str| {
            wanted == name || bus.spec().has_nats() && glob::Pattern::new(wanted).is_ok_and(|it| it.matches(name))
        };
        fits(dependency.event_source_name(), &self.source.name) && fits(dependency.event_name(), &self.name)
    }
}

/// One trigger's place on the bus.
#[derive(Clone, Debug, Default)]
pub(super) struct Subscription {
    pub conditions: String,
    pub dependencies: Vec<Dependency>,
    pub backlog: VecDeque<Rc<Event>>,
    /// The latest event of each dependency, while the trigger waits for others.
    pub kept: BTreeMap<String, Rc<Event>>,
}

/// A Sensor's, by trigger.
pub(super) type Subscriptions = BTreeMap<String, Subscription>;

#[derive(Clone, Debug, PartialEq)]
pub struct Trace {
    pub event: Rc<Event>,
    pub at_source: Fate,
    /// The latest word of each Sensor's triggers on it.
    pub hops: Vec<(ObjectRef, Fate)>,
}

#[derive(Clone, Default)]
struct Buses {
    /// By the bus's uid and the Sensor's name.
    subscribers: BTreeMap<(String, String), Rc<Subscriptions>>,
    published: u64,
    traces: VecDeque<Rc<Trace>>,
}

/// The latest events, oldest first.
pub fn traces(cluster: &Cluster) -> impl DoubleEndedIterator<Item = &Trace> {
    cluster.memories.get::<Buses>().into_iter().flat_map(|buses| &buses.traces).map(Rc::as_ref)
}

pub(super) fn take_subscriptions(cluster: &mut Cluster, bus: &EventBus, sensor: &str) -> Subscriptions {
    let key = (bus.uid().to_owned(), sensor.to_owned());
    cluster
        .memories
        .change(|buses: &mut Buses| buses.subscribers.remove(&key))
        .map(Rc::unwrap_or_clone)
        .unwrap_or_default()
}

pub(super) fn put_subscriptions(cluster: &mut Cluster, bus: &EventBus, sensor: &str, subscriptions: Subscriptions) {
    let key = (bus.uid().to_owned(), sensor.to_owned());
    cluster.memories.change(|buses: &mut Buses| buses.subscribers.insert(key, Rc::new(subscriptions)));
}

pub(super) fn next_number(cluster: &mut Cluster) -> u64 {
    cluster.memories.change(|buses: &mut Buses| {
        buses.published += 1;
        buses.published
    })
}

pub(super) fn begin_trace(ctx: &mut Context, trace: Trace) {
    ctx.announce(EventsReason::Event { event: trace.event.title(), fate: trace.at_source.clone() });
    ctx.cluster.memories.change(|buses: &mut Buses| {
        buses.traces.push_back(Rc::new(trace));
        if buses.traces.len() > limits::EVENTS_TRACED {
            buses.traces.pop_front();
        }
    });
}

/// Replaces what the same trigger had said of the event.
pub(super) fn trace(cluster: &mut Cluster, event: &Event, sensor: &ObjectRef, fate: &Fate) {
    cluster.memories.change(|buses: &mut Buses| {
        if let Some(trace) = buses.traces.iter_mut().find(|trace| trace.event.number == event.number) {
            let hops = &mut Rc::make_mut(trace).hops;
            match hops.iter_mut().find(|(known, earlier)| known == sensor && earlier.trigger() == fate.trigger()) {
                Some((_, earlier)) => *earlier = fate.clone(),
                None => hops.push((sensor.clone(), fate.clone())),
            }
        }
    });
}

pub(super) fn publish(ctx: &mut Context, bus: &EventBus, event: Event) {
    let event = Rc::new(event);
    let (mut hops, overflows) = enqueue(ctx.cluster, bus, &event);
    if overflows {
        ctx.notice(Notice::limit(korean::backlog_full()));
    }
    let readers: Vec<_> = hops.iter().map(|(sensor, _)| sensor.name.clone()).collect();
    if !readers.is_empty() {
        ctx.publish(&EVENT, json!({"namespace": bus.namespace(), "sensors": readers}));
    }
    let mut near = Vec::new();
    for sensor in ctx.store().list(Sensor::KIND, bus.namespace()).iter().map(|sensor| Sensor::of(sensor)) {
        let dependencies = sensor.spec().dependencies();
        let named = dependencies.iter().find(|it| bus_of(sensor) == bus.reference() && event.is_named_by(it, bus));
        match named {
            Some(dependency) => hops.extend(passed_by(sensor, dependency, &hops)),
            None => near.extend(
                (dependencies.iter())
                    .filter(|it| it.event_source_name() == event.source.name || it.event_name() == event.name)
                    .map(|it| format!("{}: {}/{}", sensor.name(), it.event_source_name(), it.event_name())),
            ),
        }
    }
    hops.retain(|(sensor, _)| ctx.store().get(sensor).is_some());
    let mut sensors: Vec<_> = hops.iter().map(|(sensor, _)| sensor.name.clone()).collect();
    sensors.sort();
    sensors.dedup();
    let at_source = if sensors.is_empty() { Fate::Unclaimed { near } } else { Fate::Published { sensors } };
    let lost: Vec<_> = hops.iter().filter(|(_, fate)| !matches!(fate, Fate::Queued { .. })).cloned().collect();
    begin_trace(ctx, Trace { event: event.clone(), at_source, hops });
    for (_, fate) in lost {
        ctx.explain(EventsReason::Event { event: event.title(), fate });
    }
}

/// Gives the triggers that will read it, and whether one had to drop an older event.
fn enqueue(cluster: &mut Cluster, bus: &EventBus, event: &Rc<Event>) -> (Vec<(ObjectRef, Fate)>, bool) {
    let wants = |subscription: &Subscription| subscription.dependencies.iter().any(|it| event.is_named_by(it, bus));
    let (mut hops, mut overflows) = (Vec::new(), false);
    cluster.memories.change(|buses: &mut Buses| {
        for ((uid, sensor), subscriptions) in &mut buses.subscribers {
            if uid != bus.uid() || !subscriptions.values().any(wants) {
                continue;
            }
            for (trigger, subscription) in Rc::make_mut(subscriptions).iter_mut().filter(|(_, it)| wants(it)) {
                subscription.backlog.push_back(event.clone());
                if subscription.backlog.len() > limits::MAX_EVENT_BACKLOG {
                    overflows |= subscription.backlog.pop_front().is_some();
                }
                hops.push((Sensor::address(bus.namespace(), sensor), Fate::Queued { trigger: trigger.clone() }));
            }
        }
    });
    (hops, overflows)
}

/// Why the triggers of a Sensor that names the event will not read it.
fn passed_by(sensor: &Sensor, dependency: &Dependency, readers: &[(ObjectRef, Fate)]) -> Vec<(ObjectRef, Fate)> {
    let (mut fates, mut is_used) = (Vec::new(), false);
    for template in sensor.spec().triggers().iter().map(|trigger| trigger.template()) {
        match Conditions::of(sensor, template) {
            Some(conditions) => is_used |= conditions.names.iter().any(|name| name == dependency.name()),
            None => fates.push(Fate::BrokenConditions {
                trigger: template.name().to_owned(),
                conditions: template.conditions().to_owned(),
            }),
        }
    }
    let is_read = readers.iter().any(|(reader, _)| reader.name == sensor.name());
    if is_used && !is_read {
        fates.push(Fate::TooEarly);
    } else if !is_read && fates.is_empty() {
        fates.push(Fate::Unused { dependency: dependency.name().to_owned() });
    }
    fates.into_iter().map(|fate| (sensor.reference(), fate)).collect()
}
