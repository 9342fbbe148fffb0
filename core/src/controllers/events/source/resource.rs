//! Events from the cluster's own objects.
//!
//! Upstream: `StartListening` and `passFilters` in `pkg/eventsources/sources/resource/start.go`.

use std::rc::Rc;

use sai_kinds::events::ResourceEvent;
use sai_kinds::views::{Object, ResourceSelector, ResourceSource};
use sai_kinds::{ObjectRef, served};
use sai_lang::time::Time;
use sai_lang::{gjson, pattern};
use serde_json::Value;

use super::{CHANGE, Listeners, Pass, arrival, data_of};
use crate::cluster::{Cluster, Write};
use crate::controllers::events::{EventsReason, korean, program};
use crate::step::{Notice, Topic};

const OPERATIONS: [&str; 10] = ["", "=", "==", "!=", "in", "notin", "exists", "!", "gt", "lt"];
/// By group and plural. The store has no objects of these, so nothing is written that could be observed.
const UNSTORED: [(&str, &str); 6] = [
    ("", "events"),
    ("", "endpoints"),
    ("", "nodes"),
    ("events.k8s.io", "events"),
    ("discovery.k8s.io", "endpointslices"),
    ("argoproj.io", "workflowtaskresults"),
];

fn is_watched(watched: &ResourceSource, object: &ObjectRef, api_version: &str) -> bool {
    let is_in_scope = watched.namespace().is_empty() || watched.namespace() == object.namespace;
    let plural = served::plural_name(&object.kind);
    is_in_scope
        && served::split(api_version).0 == watched.group()
        && plural.split('.').next() == Some(watched.resource())
}

fn has_label(selector: &ResourceSelector, object: &Object) -> bool {
    let (actual, wanted) = (object.label(selector.key()), selector.value());
    let numbers = || actual?.parse::<i64>().ok().zip(wanted.parse::<i64>().ok());
    let is_listed = || wanted.split(',').any(|listed| Some(listed) == actual);
    match selector.operation() {
        "" | "=" | "==" => actual == Some(wanted),
        "!=" => actual != Some(wanted),
        "in" => is_listed(),
        "notin" => !is_listed(),
        "exists" => actual.is_some(),
        "!" => actual.is_none(),
        "gt" => numbers().is_some_and(|(actual, wanted)| actual > wanted),
        "lt" => numbers().is_some_and(|(actual, wanted)| actual < wanted),
        _ => false,
    }
}

/// The value is a pattern, which sees anything but a string as empty. Unlike a label's, the operation has no default.
fn has_field(selector: &ResourceSelector, json: &str) -> bool {
    let (Ok(Some(found)), Ok(pattern)) = (gjson::get(json, selector.key()), pattern::compile(selector.value())) else {
        return false;
    };
    let matches = pattern.is_match(found.value().as_str().unwrap_or_default());
    match selector.operation() {
        "=" | "==" => matches,
        "!=" => !matches,
        _ => false,
    }
}

/// The data of the event that a change gives, if any. To an informer, an object comes and goes with its labels.
fn event(
    watched: &ResourceSource,
    since: Time,
    before: Option<&Rc<Value>>,
    after: Option<&Rc<Value>>,
) -> Option<String> {
    let filter = watched.filter();
    let is_selected = |object: &&Rc<Value>| filter.labels().iter().all(|label| has_label(label, Object::of(object)));
    let (change, body, old) = match (before.filter(is_selected), after.filter(is_selected)) {
        (None, None) => return None,
        (None, Some(after)) => (ResourceEvent::Add, after, None),
        (Some(before), Some(after)) => (ResourceEvent::Update, after, Some(before)),
        (Some(before), None) => (ResourceEvent::Delete, before, None),
    };
    let (object, word) = (Object::of(body), change.to_string());
    let is_wanted = watched.event_types().contains(&word)
        && object.name().starts_with(filter.prefix())
        && !(filter.after_start() && change == ResourceEvent::Add && object.created_at() < since)
        && filter.created_by().is_none_or(|latest| object.created_at() <= latest);
    let body =
        is_wanted.then(|| body.to_string()).filter(|json| filter.fields().iter().all(|it| has_field(it, json)))?;
    let [word, group, version, resource] = [word.as_str(), watched.group(), watched.version(), watched.resource()]
        .map(|text| Value::from(text).to_string());
    let old = old.map_or("null".to_owned(), |old| old.to_string());
    let fields = [
        ("type", &word),
        ("body", &body),
        ("oldBody", &old),
        ("group", &group),
        ("version", &version),
        ("resource", &resource),
    ];
    Some(data_of(&fields.map(|(name, json)| (name, json.as_str())), watched.metadata()))
}

pub(super) fn observe(write: &Write, cluster: &Cluster) -> Vec<(&'static Topic, Value)> {
    let Some(Listeners(listeners)) = cluster.memories.get() else { return Vec::new() };
    let mut messages = Vec::new();
    for (source, listener) in listeners {
        for (name, watched) in listener.declared.spec().resource().iter() {
            if is_watched(watched, &write.object, Object::of(write.latest()).api_version())
                && mistake(watched).is_none()
            {
                let data = event(watched, listener.since, write.before.as_ref(), write.after.as_ref());
                messages.extend(data.map(|data| (&CHANGE, arrival(source, name, &data))));
            }
        }
    }
    messages
}

/// Unlike kubectl, an informer takes only the plural and the exact group. An unknown name may be some CRD's.
fn misnaming(watched: &ResourceSource) -> Option<String> {
    let (group, resource) = (watched.group(), watched.resource());
    if served::all().any(|kind| kind.group == group && kind.plural == resource) {
        return None;
    }
    let meant = served::named(&served::resolve(std::iter::empty(), resource)?)?;
    (!served::is_foreign(meant, group)).then(|| korean::misnamed_resource(meant.group, meant.plural))
}

/// What keeps the informer from starting.
fn mistake(watched: &ResourceSource) -> Option<String> {
    let operations = watched.filter().labels().iter().map(|label| label.operation());
    let operation = operations.into_iter().find(|operation| !OPERATIONS.contains(operation));
    let change = watched.event_types().iter().find(|word| ResourceEvent::parse(word).is_none());
    let operation =
        operation.map(|word| format!("failed to create the label selector, operator: Unsupported value: {word:?}"));
    operation.or(change.map(|word| format!("unknown event type: {word}")))
}

impl Pass<'_, '_> {
    /// An informer reports all that is there at its start as added.
    pub(super) fn list_resources(&mut self) {
        for (name, watched) in self.listener.declared.clone().spec().resource().iter() {
            if let Some(message) = mistake(watched) {
                self.cannot_listen(name, message);
                continue;
            }
            if UNSTORED.contains(&(watched.group(), watched.resource())) {
                self.ctx.notice(Notice::unsupported(korean::not_watchable(watched.resource())));
            } else if let Some(message) = misnaming(watched) {
                self.ctx.announce(EventsReason::CannotListen { name: name.to_owned(), message });
            }
            for field in watched.filter().fields() {
                let is_beyond_us = gjson::get("{}", field.key()).is_err()
                    || matches!(pattern::compile(field.value()), Err(pattern::BadPattern::Unsupported));
                if is_beyond_us {
                    program::ask(self.ctx, korean::not_simulated(&format!("{}: {}", field.key(), field.value())));
                }
            }
            let is_ours = |it: &&Rc<Value>| is_watched(watched, &ObjectRef::of(it), Object::of(it).api_version());
            let objects = self.ctx.store().all().filter(is_ours);
            let events: Vec<_> = objects.filter_map(|it| event(watched, self.listener.since, None, Some(it))).collect();
            events.iter().for_each(|data| self.emit(name, data, false));
        }
    }
}
