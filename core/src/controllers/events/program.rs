//! The pod in which an EventSource or a Sensor runs. It goes by the declaration that it was started with.

use std::rc::Rc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use sai_kinds::events::bus_of;
use sai_kinds::views::{ConfigMap, EventBus, EventSource, EventsKey, Object, Pod, Secret, Sensor, StatefulSet};
use sai_kinds::{ObjectRef, pod};
use serde_json::{Value, json};

use super::{Idle, korean};
use crate::cluster::{Cluster, Context, Write};
use crate::step::Notice;
use crate::store::Store;

/// What differs between the Deployments of the two kinds.
pub(super) struct Role {
    pub kind: &'static str,
    /// As in `sensor-controller`, `sensor-name` and `sensor-service`.
    pub word: &'static str,
    /// The variable that hands a pod its declaration.
    pub variable: &'static str,
}

pub(super) const SOURCE: Role = Role { kind: EventSource::KIND, word: "eventsource", variable: "EVENTSOURCE_OBJECT" };
pub(super) const SENSOR: Role = Role { kind: Sensor::KIND, word: "sensor", variable: "SENSOR_OBJECT" };

/// The program could not go on, and its object is held with the question.
#[derive(Debug)]
pub(super) struct Held;

pub(super) fn ask(ctx: &mut Context, text: String) -> Held {
    ctx.hold(Notice::unsupported(text));
    Held
}

impl Role {
    pub fn of(object: &Object) -> &'static Role {
        if object.kind() == Sensor::KIND { &SENSOR } else { &SOURCE }
    }

    pub fn name_label(&self) -> String {
        format!("{}-name", self.word)
    }

    pub fn encode(&self, object: &Object) -> String {
        let metadata = json!({"name": object.name(), "namespace": object.namespace()});
        STANDARD.encode(json!({"metadata": metadata, "spec": Sensor::of(object.json()).spec().json()}).to_string())
    }

    /// `None` for a pod that does not run this program.
    pub fn declaration_in(&self, pod: &Pod) -> Option<Value> {
        let variable = pod.spec().containers().first()?.env().iter().find(|it| it.name() == self.variable)?;
        let mut declared: Value = serde_json::from_slice(&STANDARD.decode(variable.value()?).ok()?).ok()?;
        declared.as_object_mut()?.insert("kind".to_owned(), self.kind.into());
        Some(declared)
    }

    /// The oldest of its ready pods, which has won the election.
    pub fn leader(&self, store: &Store, object: &ObjectRef) -> Option<Rc<Pod>> {
        let mut pods = store.labelled(Pod::KIND, &object.namespace, &self.name_label(), &object.name);
        pods.find(|pod| pod::is_serving(pod)).cloned().map(Pod::shared)
    }

    /// A program starts and stops with its pods and with those of the bus.
    pub fn watch(&self, write: &Write, store: &Store, wake: &mut Vec<ObjectRef>) {
        if store.of_kind(self.kind).next().is_none() {
            return;
        }
        let serves = |object: &Option<Rc<Value>>| object.as_deref().is_some_and(pod::is_serving);
        if write.object.kind == Pod::KIND && serves(&write.before) != serves(&write.after) {
            let name = Pod::of(write.latest()).label(&self.name_label());
            wake.extend(name.map(|name| write.object.sibling(self.kind, name)));
        } else if let Some(bus) = write.owner(EventBus::KIND).filter(|_| write.object.kind == StatefulSet::KIND) {
            let quorum = |set: &Option<Rc<Value>>| set.as_deref().is_some_and(has_quorum);
            if quorum(&write.before) != quorum(&write.after) {
                let users = store.of_kind(self.kind).map(|user| Object::of(user));
                wake.extend(users.filter(|user| bus_of(user) == bus).map(Object::reference));
            }
        }
    }
}

fn has_quorum(set: &Value) -> bool {
    let set = StatefulSet::of(set);
    2 * set.status().ready_replicas().unwrap_or(0) > set.spec().replicas().unwrap_or(1)
}

pub(super) fn is_external(bus: &EventBus) -> bool {
    !bus.spec().nats().has_native() && !bus.spec().has_jetstream()
}

/// The bus of a declaration, if messages can pass through it.
pub(super) fn working_bus(store: &Store, declared: &Value) -> Option<Rc<EventBus>> {
    let bus = EventBus::shared(store.get(&bus_of(Object::of(declared)))?.clone());
    let works = is_external(&bus) || store.owned_by(bus.json(), StatefulSet::KIND).iter().any(|set| has_quorum(set));
    works.then_some(bus)
}

pub(super) struct Running {
    pub pod: Rc<Pod>,
    pub declared: Value,
    pub bus: Rc<EventBus>,
}

pub(super) fn running(store: &Store, role: &Role, object: &ObjectRef) -> Result<Running, Idle> {
    let pod = role.leader(store, object).ok_or(Idle::NoPod)?;
    let declared = role.declaration_in(&pod).ok_or(Idle::NoPod)?;
    let bus = working_bus(store, &declared).ok_or(Idle::BusDown)?;
    Ok(Running { pod, declared, bus })
}

/// Whether an EventSource or a Sensor takes events, and if so by which declaration.
pub(crate) fn readiness(cluster: &Cluster, object: &Object) -> Result<Value, Idle> {
    running(&cluster.store, Role::of(object), &object.reference()).map(|running| running.declared)
}

/// A value that the pod has mounted. The pod would not have started without it, so one that is absent was made up.
pub(super) fn mounted(ctx: &mut Context, kind: &str, namespace: &str, key: &EventsKey) -> Result<String, Held> {
    let address = ObjectRef::new(kind, namespace, key.name());
    let object = ctx.get(&address).unwrap_or_default();
    let text = match Secret::cast(&object) {
        Some(secret) => secret.text(key.key()),
        None => ConfigMap::of(&object).data().get(key.key()).map(str::to_owned),
    };
    let text = text.ok_or_else(|| ask(ctx, korean::made_up_value(&address.to_string())))?;
    Ok(text.strip_suffix('\n').unwrap_or(&text).to_owned())
}

/// One line of the program's log, in the form of its logger.
pub(super) fn log(ctx: &mut Context, pod: &Pod, level: &str, message: &str, (key, value): (&str, &str)) {
    let line = format!(
        r#"{{"level":"{level}","ts":"{}","msg":{},"{key}":{}}}"#,
        ctx.now(),
        Value::from(message),
        Value::from(value)
    );
    ctx.cluster.print_own_log(&pod.reference(), &line);
}
