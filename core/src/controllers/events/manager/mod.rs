//! The controller of EventBus, EventSource and Sensor.
//!
//! Upstream (v1.9.11): `reconcile` in `controller.go` of `pkg/reconciler/eventbus`, `eventsource` and `sensor`.

mod broker;
mod check_sensor;
mod check_source;
mod deployment;

use std::collections::BTreeMap;

use sai_kinds::events::{DEPLOYED, bus_of};
use sai_kinds::views::{Condition, EventBus, EventSource, Object, Sensor};
use sai_kinds::{ObjectRef, names};
use sai_lang::json::Json;
use sai_lang::time::Time;
use serde_json::Value;

use super::EventsReason;
use crate::cluster::{Context, Write};
use crate::controller::{Controller, Identity};
use crate::controllers::ControllerSpec;
use crate::store::{CreateError, Store};

pub const CONTROLLER: Controller = Controller(&Identity {
    id: "events",
    kind: "EventBus",
    component: "controller-manager",
    korean: "Argo Events 컨트롤러",
    is_argo: true,
});

pub(in crate::controllers) const SPEC: ControllerSpec = ControllerSpec {
    other_kinds: &[EventSource::KIND, Sensor::KIND],
    ..ControllerSpec::new(CONTROLLER, watch, reconcile)
};

const KINDS: [&str; 3] = [EventBus::KIND, EventSource::KIND, Sensor::KIND];
const SPEC_HASH: &str = "resource-spec-hash";
/// controller-runtime waits 5 ms after an error, and twice as long each time up to this.
const LONGEST_RETRY_MILLIS: i64 = 1_000_000;

/// Nobody watches the bus for the other two kinds. They find it when they try again.
fn watch(write: &Write, _: &Store, wake: &mut Vec<ObjectRef>) {
    if KINDS.contains(&write.object.kind.as_str()) {
        let fields = ["metadata.generation", "metadata.labels", "metadata.deletionTimestamp"];
        wake.extend(fields.iter().any(|field| write.changed(field)).then(|| write.object.clone()));
    } else if write.after.is_none() {
        wake.extend(KINDS.iter().filter_map(|kind| write.owner(kind)));
    }
}

/// The conditions of one reconcile, each of which starts as unknown.
struct Conditions(BTreeMap<&'static str, Option<Result<Note, Note>>>);

/// A condition's reason and message.
#[derive(Clone, Default)]
struct Note(&'static str, String);

/// The reconcile ended in an error, and is tried again.
struct Retry;

impl Conditions {
    fn holds(&mut self, name: &'static str) {
        self.0.insert(name, Some(Ok(Note::default())));
    }

    fn fails(&mut self, name: &'static str, reason: &'static str, message: impl Into<String>) -> Retry {
        self.0.insert(name, Some(Err(Note(reason, message.into()))));
        Retry
    }

    fn check(
        &mut self,
        ctx: &mut Context,
        (name, reason): (&'static str, &'static str),
        verdict: Result<(), String>,
    ) -> Result<(), Retry> {
        verdict.map(|()| self.holds(name)).map_err(|message| {
            ctx.announce(EventsReason::Invalid { message: message.clone() });
            self.fails(name, reason, message)
        })
    }

    fn write(self, object: &mut Sensor, now: Time) {
        let condition = |(name, state): (&str, Option<Result<Note, Note>>)| {
            let (status, Note(reason, message)) = match state {
                None => ("Unknown", Note::default()),
                Some(Ok(note)) => ("True", note),
                Some(Err(note)) => ("False", note),
            };
            let earlier = object.status().conditions().of_type(name);
            let since = earlier.last_transition_time().filter(|_| earlier.status() == status);
            Condition::build(|condition| {
                condition.set_type(name).set_status(status).set_last_transition_time(since.unwrap_or(now));
                condition.set_reason(Some(reason).filter(|it| !it.is_empty()));
                condition.set_message(Some(message).filter(|it| !it.is_empty()));
            })
        };
        let conditions: Vec<_> = self.0.into_iter().map(condition).collect();
        object.status_mut().set_conditions(conditions);
    }
}

fn reconcile(ctx: &mut Context, target: &ObjectRef) {
    let Some(live) = ctx.get(target) else { return };
    let object = Object::of(&live);
    let finalizer = format!("{}-controller", target.kind.to_lowercase());
    if object.is_terminating() {
        let released = EventBus::cast(&live).map_or(Ok(()), |bus| broker::release(ctx, bus));
        retry_later(ctx, object, released.is_err());
        if released.is_ok() {
            ctx.explain(EventsReason::Released);
            ctx.drop_finalizer(target, &finalizer);
        }
        return;
    }
    let own: &[&str] = match object.kind() {
        EventBus::KIND => &["Configured"],
        EventSource::KIND => &["SourcesProvided"],
        _ => &["DependenciesProvided", "TriggersProvided"],
    };
    let mut conditions = Conditions(own.iter().chain(&[DEPLOYED]).map(|name| (*name, None)).collect());
    let outcome = match object.kind() {
        EventBus::KIND => broker::install(ctx, EventBus::of(&live), &mut conditions),
        EventSource::KIND => deploy_source(ctx, EventSource::of(&live), &mut conditions),
        _ => deploy_sensor(ctx, Sensor::of(&live), &mut conditions),
    };
    retry_later(ctx, object, outcome.is_err());
    if ctx.step.reasons.is_empty() {
        ctx.explain(EventsReason::UpToDate);
    }
    let now = ctx.now();
    ctx.update(target, |object| {
        // The three kinds have their conditions in the same place.
        let object = Sensor::of_mut(object);
        if !object.metadata().finalizers().contains(&finalizer) {
            object.metadata_mut().finalizers_mut().push(finalizer);
        }
        conditions.write(object, now);
    });
}

fn retry_later(ctx: &mut Context, object: &Object, has_failed: bool) {
    let key = format!("events/failing since/{}", object.uid());
    if !has_failed {
        return ctx.remember(&key, Value::Null);
    }
    let since = ctx.recall(&key).as_i64().unwrap_or(ctx.now().0);
    ctx.remember(&key, since.into());
    let (mut waited, mut pause) = (0, 5);
    while waited <= (ctx.now().0 - since) * 1000 {
        waited += pause;
        pause = (2 * pause).min(LONGEST_RETRY_MILLIS);
    }
    ctx.poll_at(Time(since + (waited + 999) / 1000));
}

fn deploy_source(ctx: &mut Context, source: &EventSource, conditions: &mut Conditions) -> Result<(), Retry> {
    if let Err(objection) = check_source::check(source) {
        ctx.announce(EventsReason::Invalid { message: objection.logged });
        return Err(conditions.fails("SourcesProvided", "InvalidEventSource", objection.in_status));
    }
    conditions.holds("SourcesProvided");
    let bus = find_bus(ctx, source, conditions)?;
    deployment::deploy(ctx, source, &bus, conditions)?;
    deployment::expose(ctx, source, conditions)?;
    conditions.holds(DEPLOYED);
    Ok(())
}

/// Unlike an EventSource, it is not even checked without a bus.
fn deploy_sensor(ctx: &mut Context, sensor: &Sensor, conditions: &mut Conditions) -> Result<(), Retry> {
    let bus = find_bus(ctx, sensor, conditions)?;
    conditions.check(ctx, ("DependenciesProvided", "InvalidDependencies"), check_sensor::dependencies(sensor, &bus))?;
    conditions.check(ctx, ("TriggersProvided", "InvalidTriggers"), check_sensor::triggers(sensor))?;
    deployment::deploy(ctx, sensor, &bus, conditions)?;
    conditions.holds(DEPLOYED);
    Ok(())
}

fn find_bus(ctx: &mut Context, user: &Object, conditions: &mut Conditions) -> Result<std::rc::Rc<EventBus>, Retry> {
    let address = bus_of(user);
    ctx.saw("spec.eventBusName", &address.name);
    ctx.get(&address).map(EventBus::shared).ok_or_else(|| {
        ctx.announce(EventsReason::NoBus { name: address.name.clone() });
        conditions.fails(DEPLOYED, "EventBusNotFound", "EventBus not found.")
    })
}

/// Makes the one object of its kind that `owner` has, or brings it up to date. A change that others made to it stays
/// until the declaration changes.
fn put(ctx: &mut Context, owner: &Object, mut wanted: Value) -> Result<(), String> {
    let hash = names::fnv32(wanted.to_string().as_bytes()).to_string();
    let object = Object::of_mut(&mut wanted);
    object.set_annotation(SPEC_HASH, &hash);
    object.set_controller(owner);
    let refused = |ctx: &mut Context, message: String, why: String| {
        ctx.announce(EventsReason::Refused { why });
        message
    };
    if let Some(live) = ctx.store().owned_by(owner.json(), wanted.kind()).pop() {
        if Object::of(&live).annotation(SPEC_HASH) == Some(&hash) {
            return Ok(());
        }
        let address = ObjectRef::of(&live);
        if wanted.kind() != "Service" {
            let mut changed = Object::from(Value::clone(&live));
            changed.json_mut().set("spec", wanted["spec"].clone());
            changed.metadata_mut().set_labels(Object::of(&wanted).labels());
            changed.set_annotation(SPEC_HASH, hash);
            ctx.try_replace(&address, changed)
                .map_err(|refusal| refused(ctx, refusal.to_string(), refusal.korean()))?;
            ctx.announce(EventsReason::Redeployed);
            return Ok(());
        }
        ctx.delete(&address);
    }
    let made = ctx.create(wanted).map_err(|error| match &error {
        CreateError::Refused(refusal) => refused(ctx, error.to_string(), refusal.korean()),
        _ => refused(ctx, error.to_string(), error.to_string()),
    })?;
    ctx.explain(EventsReason::Made { object: ObjectRef::of(&made) });
    Ok(())
}
