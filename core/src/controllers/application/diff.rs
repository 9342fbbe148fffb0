//! What applying a manifest would change: gitops-engine's `diff.ThreeWayDiff`. It goes by what was last applied, so a
//! field that somebody else added is no difference.

use std::borrow::Cow;
use std::cell::RefCell;
use std::rc::Rc;

use sai_kinds::application::{INSTANCE_LABEL, TRACKING_ID, normalize_known_types};
use sai_kinds::views::{IgnoreRule, List, Object};
use sai_kinds::{ObjectRef, served};
use sai_lang::json::{Json, is_empty};
use serde_json::Value;

use super::ignore;
use crate::api::admit::{self, LAST_APPLIED};
use crate::api::merge::three_way;
use crate::patch::{Change, diff};

/// One object as Git declares it.
pub(crate) struct Manifest {
    pub object: ObjectRef,
    pub value: Rc<Value>,
    last: RefCell<Option<Compared>>,
}

/// The last comparison, which holds until more than the object's status changes.
struct Compared {
    live: Rc<Value>,
    rules: List<IgnoreRule>,
    differences: Rc<[Change]>,
}

impl Manifest {
    pub(super) fn new(value: Value) -> Manifest {
        Manifest { object: ObjectRef::of(&value), value: Rc::new(value), last: RefCell::default() }
    }

    /// From the live value to Git's.
    pub(super) fn differences(&self, live: &Rc<Value>, rules: &List<IgnoreRule>) -> Rc<[Change]> {
        let mut last = self.last.borrow_mut();
        let still_holds = |last: &&Compared| {
            last.rules == *rules && (Rc::ptr_eq(&last.live, live) || is_same_declaration(&last.live, live))
        };
        let differences = last.as_ref().filter(still_holds).map(|last| last.differences.clone()).unwrap_or_else(|| {
            let (from, to) = compared_sides(Some(live), Some(&self.value), rules);
            diff(&from, &to).into()
        });
        *last = Some(Compared { live: live.clone(), rules: rules.clone(), differences: differences.clone() });
        differences
    }
}

/// Whether two versions of an object differ in nothing that a manifest could declare.
pub(super) fn is_same_declaration(a: &Value, b: &Value) -> bool {
    fn declared(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
        let parts = object.entries("").filter(|(key, _)| !matches!(key.as_str(), "status" | "operation" | "metadata"));
        let metadata = Object::of(object).metadata().json().entries("");
        parts.chain(metadata.filter(|(key, _)| !matches!(key.as_str(), "resourceVersion" | "generation")))
    }
    declared(a).eq(declared(b))
}

/// The live object and what a sync would make of it, without what is not compared. An absent side is null.
pub(crate) fn compared_sides(live: Option<&Value>, manifest: Option<&Value>, rules: &[IgnoreRule]) -> (Value, Value) {
    let (mut from, mut to) = match (live, manifest) {
        (Some(live), Some(manifest)) => {
            let live = as_if_annotated(live, manifest);
            (normalized(&live, rules), normalized(&predicted(&live, manifest, rules), rules))
        }
        _ => [live, manifest].map(|side| side.map_or(Value::Null, |side| normalized(side, rules))).into(),
    };
    if live.or(manifest).is_some_and(|object| object.kind() == "Secret") {
        hide_secrets(&mut from, &mut to);
    }
    (from, to)
}

/// An object with the label by which Argo CD once tracked, as most charts make them, is not OutOfSync merely for lacking
/// the annotation.
fn as_if_annotated<'a>(live: &'a Value, manifest: &Value) -> Cow<'a, Value> {
    let is_labelled = live.label(INSTANCE_LABEL).is_some() && live.annotation(TRACKING_ID).is_none();
    let Some(id) = manifest.annotation(TRACKING_ID).filter(|_| is_labelled) else { return Cow::Borrowed(live) };
    let mut live = live.clone();
    live.set_annotation(TRACKING_ID, id);
    Cow::Owned(live)
}

fn predicted(live: &Value, manifest: &Value, rules: &[IgnoreRule]) -> Value {
    let applied = live.annotation(LAST_APPLIED).and_then(|text| serde_json::from_str(text).ok());
    let applied = applied.as_ref().unwrap_or(manifest);
    if let Some(schema) = admit::strategic_schema(&served::kind_key(live)) {
        let merged = three_way(&normalized(applied, &[]), &normalized(manifest, &[]), live, Some(schema));
        // The API server's defaults and spellings are no difference. What it would refuse or drop stays one.
        return if merged == *live {
            merged
        } else {
            admit::updated_object(live, merged.clone(), false).unwrap_or(merged)
        };
    }
    // A custom resource's lists merge by no key. So what others added inside their items is first left out, and only
    // what then differs counts.
    let [applied, manifest, mut predicted] = [applied, manifest, live].map(|side| normalized(side, rules));
    let known = only_fields_of(&applied, &predicted);
    carry_over(&known, &three_way(&applied, &manifest, &known, None), &mut predicted);
    predicted
}

fn only_fields_of(applied: &Value, live: &Value) -> Value {
    match (applied, live) {
        (Value::Object(applied), Value::Object(live)) => {
            let shared =
                applied.iter().filter_map(|(key, inner)| Some((key.clone(), only_fields_of(inner, live.get(key)?))));
            Value::Object(shared.collect())
        }
        (Value::Array(applied), Value::Array(live)) => {
            let trimmed = |(index, item): (usize, &Value)| {
                applied.get(index).map_or_else(|| item.clone(), |own| only_fields_of(own, item))
            };
            live.iter().enumerate().map(trimmed).collect()
        }
        _ => live.clone(),
    }
}

/// Does to `target` what was done between `from` and `to`, as a JSON merge patch would.
fn carry_over(from: &Value, to: &Value, target: &mut Value) {
    match (to, target) {
        _ if from == to => {}
        (Value::Object(wanted), Value::Object(target)) => {
            target.retain(|key, _| from.get(key).is_none() || wanted.contains_key(key));
            for (key, inner) in wanted {
                carry_over(&from[key], inner, target.entry(key).or_insert(Value::Null));
            }
        }
        (_, target) => *target = to.clone(),
    }
}

fn normalized(object: &Value, rules: &[IgnoreRule]) -> Value {
    let parts = object.entries("").filter(|(key, _)| *key != "status");
    let mut normal = Value::Object(parts.map(|(key, part)| (key.clone(), part.clone())).collect());
    normal.unset_annotation(LAST_APPLIED);
    for path in ignore::paths(rules, object).iter().rev() {
        normal.unset(path);
    }
    normalize_known_types(&mut normal);
    let metadata = Object::of_mut(&mut normal).metadata_mut();
    metadata.clear_creation_timestamp();
    if is_empty(metadata.labels().json()) {
        metadata.clear_labels();
    }
    // The map stays, so that a manifest that has none takes away only its own annotations.
    metadata.annotations_mut();
    normal
}

/// As Argo CD does, with more plus signs where the two sides differ.
fn hide_secrets(from: &mut Value, to: &mut Value) {
    let pluses = |count| Value::from("+".repeat(count));
    for field in ["data", "stringData"] {
        let old = from[field].clone();
        for (key, value) in to.get_mut(field).and_then(Value::as_object_mut).into_iter().flatten() {
            *value = pluses(if old.get(key).is_none_or(|old| old == value) { 8 } else { 12 });
        }
        for (_, value) in from.get_mut(field).and_then(Value::as_object_mut).into_iter().flatten() {
            *value = pluses(8);
        }
    }
}
