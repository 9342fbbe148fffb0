//! The program in an EventSource's pod. It turns what arrives into events, and puts them on the bus.
//!
//! Upstream (v1.9.11): `run` and `filterEvent` in `pkg/eventsources/eventing.go`.

pub(super) mod calendar;
pub(super) mod github;
mod resource;
pub(crate) mod webhook;

use std::collections::BTreeMap;
use std::rc::Rc;

use sai_kinds::ObjectRef;
use sai_kinds::support::unsimulated_fields;
use sai_kinds::views::{EventSource, StringMap, WebhookSource};
use sai_lang::expr;
use sai_lang::time::Time;
use serde_json::{Map, Value, json};

use super::bus::{self, Event, Trace};
use super::program::{self, Running, SOURCE};
use super::{EventsReason, Fate, korean};
use crate::cluster::{Context, Message, PUSH};
use crate::controller::{Controller, Identity};
use crate::controllers::ControllerSpec;
use crate::limits;
use crate::step::{Notice, Topic};
use crate::store::Store;

pub const CONTROLLER: Controller = Controller(&Identity {
    id: "event-source",
    kind: "EventSource",
    component: "eventsource",
    korean: "EventSource 파드",
    is_argo: false,
});

pub(in crate::controllers) const SPEC: ControllerSpec = ControllerSpec {
    observe: resource::observe,
    listen,
    ..ControllerSpec::new(CONTROLLER, |write, store, wake| SOURCE.watch(write, store, wake), reconcile)
};

const REQUEST: Topic = Topic { id: "event-request", korean: "웹훅으로 요청이 왔습니다." };
const CHANGE: Topic = Topic { id: "event-change", korean: "지켜보던 오브젝트가 바뀌었습니다." };
const TYPED: Topic = Topic { id: "event-typed", korean: "직접 보낸 이벤트가 왔습니다." };

/// What a pod has in memory.
#[derive(Clone)]
struct Listener {
    pod_uid: String,
    declared: Rc<EventSource>,
    since: Time,
    /// Each calendar event's next turn.
    turns: BTreeMap<String, Time>,
}

#[derive(Clone, Default)]
struct Listeners(BTreeMap<ObjectRef, Listener>);

/// The payload of a message that brings an event's data to its source.
fn arrival(source: &ObjectRef, event: &str, data: &str) -> Value {
    json!({"namespace": source.namespace, "source": source.name, "event": event, "data": data})
}

fn text<'a>(payload: &'a Value, key: &str) -> &'a str {
    payload[key].as_str().unwrap_or_default()
}

/// Sends an event whose data the learner has typed.
pub(crate) fn send(ctx: &mut Context, source: &ObjectRef, event: &str, data: &str) {
    ctx.publish(&TYPED, arrival(source, event, data));
}

/// An event's data from its fields, which are JSON already, and the metadata of its declaration.
fn data_of(fields: &[(&str, &str)], metadata: &StringMap) -> String {
    let metadata = (!metadata.is_empty()).then(|| metadata.json().to_string());
    let fields = fields.iter().copied().chain(metadata.as_deref().map(|metadata| ("metadata", metadata)));
    let fields: Vec<_> = fields.map(|(name, json)| format!("\"{name}\":{json}")).collect();
    sai_lang::gjson::compact(&format!("{{{}}}", fields.join(",")))
}

fn listen(message: &Message, store: &Store, addressees: &mut Vec<ObjectRef>) {
    if *message.topic == PUSH {
        let sources = store.of_kind(EventSource::KIND).map(|source| EventSource::of(source));
        addressees.extend(sources.filter(|source| source.spec().has_github()).map(|source| source.reference()));
    } else if [REQUEST, CHANGE, TYPED].contains(message.topic) {
        let source = EventSource::address(text(&message.payload, "namespace"), text(&message.payload, "source"));
        addressees.extend(store.get(&source).map(|_| source.clone()));
    }
}

struct Pass<'a, 'b> {
    ctx: &'a mut Context<'b>,
    target: &'a ObjectRef,
    running: Running,
    listener: Listener,
}

fn reconcile(ctx: &mut Context, target: &ObjectRef) {
    let known = ctx.cluster.memories.change(|Listeners(all): &mut Listeners| all.remove(target));
    let running = match program::running(ctx.store(), &SOURCE, target) {
        Ok(running) => running,
        Err(idle) => {
            let lost = std::iter::from_fn(|| ctx.receive()).count();
            return if lost > 0 {
                ctx.announce(EventsReason::Idle(idle))
            } else {
                ctx.explain(EventsReason::Idle(idle))
            };
        }
    };
    let unsimulated = ctx.get(target).map(|source| unsimulated_fields(&source)).unwrap_or_default();
    if !ctx.may_ignore_fields(EventSource::KIND, &unsimulated) {
        return ctx.explain(EventsReason::NothingArrived);
    }
    let known = known.filter(|known| known.pod_uid == running.pod.uid());
    let is_starting = known.is_none();
    let listener = known.unwrap_or_else(|| Listener {
        pod_uid: running.pod.uid().to_owned(),
        declared: Rc::new(running.declared.clone().into()),
        since: ctx.now(),
        turns: BTreeMap::new(),
    });
    let mut pass = Pass { ctx, target, running, listener };
    if is_starting {
        pass.start();
    }
    while let Some(message) = pass.ctx.receive() {
        if *message.topic == PUSH {
            pass.hear_push(&message.payload);
        } else {
            pass.emit(text(&message.payload, "event"), text(&message.payload, "data"), false);
        }
    }
    pass.keep_calendars();
    let Pass { ctx, listener, .. } = pass;
    if ctx.step.reasons.is_empty() {
        ctx.explain(EventsReason::NothingArrived);
    }
    ctx.cluster.memories.change(|Listeners(all): &mut Listeners| all.insert(target.clone(), listener));
}

impl Pass<'_, '_> {
    fn start(&mut self) {
        let events = self.listener.declared.events().map(|event| event.name.to_owned()).collect();
        self.ctx.explain(EventsReason::Listening { events });
        program::log(
            self.ctx,
            &self.running.pod,
            "info",
            "Eventing server started.",
            ("eventSourceName", &self.target.name),
        );
        self.start_calendars();
        self.list_resources();
    }

    fn cannot_listen(&mut self, name: &str, message: String) {
        program::log(
            self.ctx,
            &self.running.pod,
            "error",
            "Failed to start listening eventsource",
            ("error", &message),
        );
        self.ctx.announce(EventsReason::CannotListen { name: name.to_owned(), message });
    }

    fn emit(&mut self, name: &str, data: &str, is_partial: bool) {
        let declared = self.listener.declared.clone();
        let Some(declared) = declared.event(name) else { return };
        if data.len() > limits::MAX_EVENT_BYTES {
            return self.ctx.hold(Notice::limit(korean::event_too_large()));
        }
        self.ctx.work += 1 + data.len() / 8192;
        if program::is_external(&self.running.bus) {
            self.ctx.assume_it_serves(korean::EXTERNAL_BUS.to_owned());
        }
        let event = Event {
            number: bus::next_number(self.ctx.cluster),
            source: self.target.clone(),
            name: name.to_owned(),
            source_type: declared.context_type(),
            time: self.ctx.now(),
            data: data.into(),
            is_partial,
            step: self.ctx.step.index,
        };
        // The filter of a resource source is of another sort, and has no expression.
        let expression = WebhookSource::of(declared.settings).filter().expression();
        match passes(expression, data) {
            Some(true) => {
                program::log(self.ctx, &self.running.pod, "info", "Succeeded to publish an event", ("eventName", name));
                bus::publish(self.ctx, &self.running.bus, event);
            }
            Some(false) => {
                let at_source = Fate::DroppedAtSource { expression: expression.to_owned() };
                bus::begin_trace(self.ctx, Trace { event: Rc::new(event), at_source, hops: Vec::new() });
            }
            None => _ = program::ask(self.ctx, korean::not_simulated(expression)),
        }
    }
}

/// `None` where the expression is beyond the simulator.
fn passes(expression: &str, data: &str) -> Option<bool> {
    if expression.is_empty() {
        return Some(true);
    }
    let fields: Map<String, Value> = serde_json::from_str(data).unwrap_or_default();
    let scope: Value = fields.into_iter().map(|(name, value)| (name.replace('-', "_"), value)).collect();
    match expr::evaluate(expression, &scope) {
        Ok(result) => Some(matches!(result, expr::Value::Bool(true))),
        Err(expr::Error::Invalid(_)) => Some(false),
        Err(expr::Error::Unsupported(_) | expr::Error::TooLarge) => None,
    }
}
