//! The output of `kubectl get -o yaml` from a real cluster: recognising it, and going on from it.

mod clock;
mod gaps;
mod korean;
mod pods;
mod secrets;

use sai_kinds::views::{Object, Pod, Rollout};
use sai_kinds::{ObjectRef, names, served};
use sai_lang::json::Json;
use sai_lang::time::Time;
use sai_lang::yaml::{self, Document};
use serde_json::Value;

pub use self::korean::SECRETS_DROPPED;
pub use self::secrets::without_secrets;
use crate::cluster::Context;
use crate::cluster::imported::Imported;
use crate::controllers::rollout;
use crate::limits;
use crate::step::{Notice, NoticeKind};

/// Records of the past, which no controller reads.
const LEFT_OUT: [&str; 5] = ["Event", "Endpoints", "EndpointSlice", "Node", "Lease"];

fn items(document: &Value) -> &[Value] {
    let is_list = Object::of(document).kind().ends_with("List");
    if is_list { document["items"].items("") } else { std::slice::from_ref(document) }
}

/// Only the API server gives an object a uid.
fn is_stored(object: &Value) -> bool {
    !Object::of(object).uid().is_empty()
}

pub fn is_dump(documents: &[Document]) -> bool {
    let mut objects = documents.iter().flat_map(|document| items(&document.value));
    objects.any(|object| is_stored(object) && object["status"].is_object())
}

/// The error is in Korean.
fn read(text: &str) -> Result<Vec<Value>, String> {
    let documents = yaml::parse(text).map_err(|problems| korean::unreadable(&problems))?;
    let objects: Vec<_> = documents.iter().flat_map(|document| items(&document.value)).collect();
    let is_whole = |object: &Object| is_stored(object.json()) && !object.name().is_empty() && object.has_kind();
    match objects.iter().map(|object| Object::of(object)).find(|object| !is_whole(object)) {
        Some(object) => Err(korean::not_stored(object)),
        None if objects.is_empty() => Err(korean::EMPTY.to_owned()),
        None if objects.len() > limits::DUMP_OBJECTS => Err(korean::too_many()),
        None => Ok(objects.into_iter().filter(|object| !LEFT_OUT.contains(&object.kind())).cloned().collect()),
    }
}

/// Stores the objects with their names, hashes, owners, status and ages. Without `at`, the dump is taken to have been
/// made at the last moment that it mentions. An error, which is in Korean, leaves the cluster as it was.
pub(crate) fn import(ctx: &mut Context, text: &str, at: Option<Time>) -> Result<(), String> {
    let mut objects = read(&without_secrets(text)?.unwrap_or_else(|| text.to_owned()))?;
    // Every cluster has its own default ServiceAccounts and the like.
    objects.retain(|object| {
        ctx.store().get(&ObjectRef::of(object)).is_none_or(|live| !ctx.store().is_built_in(live))
            && object.name() != "kube-root-ca.crt"
    });
    objects.sort_by_cached_key(|object| (Object::of(object).created_at(), ObjectRef::of(object)));
    objects.dedup_by(|one, other| ObjectRef::of(one) == ObjectRef::of(other));
    if let Some(taken) = objects.iter().map(ObjectRef::of).find(|address| ctx.store().get(address).is_some()) {
        return Err(korean::already_there(&taken));
    }
    let mut imported = ctx.cluster.imported().cloned().unwrap_or_default();
    let dumped_at = at.unwrap_or_else(|| clock::last_mentioned(&objects));
    imported.caveats.extend(at.is_none().then(|| korean::guessed_time(dumped_at)));
    let seed = names::hash64(0, text.as_bytes());
    for object in &mut objects {
        renew_own_uids(object, seed);
        clock::shift(object, ctx.now() - dumped_at);
        adapt(object);
    }
    gaps::fill(&mut objects, ctx.now(), &mut imported);
    let mut world = pods::faults(&objects, ctx.world());
    world.set("assumeMissing", true);
    let mut trial_store = ctx.store().clone();
    objects
        .iter()
        .try_for_each(|object| trial_store.restore(object.clone()).map(drop))
        .map_err(|_| korean::too_many())?;
    ctx.cluster.world = ctx.world().patched(&world)?;
    pods::remember(&objects, at.map(|_| ctx.now()), ctx.world(), &mut imported);
    for object in objects {
        ctx.restore(object).map_err(|_| korean::too_many())?;
    }
    let made_up = imported.gaps.iter().filter(|gap| gap.is_made_up).map(|gap| &gap.text);
    for text in made_up.chain(&imported.caveats) {
        ctx.notice(Notice::new(NoticeKind::Assumed, text.clone()));
    }
    ctx.cluster.memories.change(|known: &mut Imported| *known = imported);
    Ok(())
}

/// A dump of the simulator itself has the very uids that this cluster is going to hand out.
fn renew_own_uids(part: &mut Value, seed: u64) {
    let is_own = |text: &str| {
        let serial =
            text.get(24..).filter(|digits| digits.len() == 12).and_then(|digits| u64::from_str_radix(digits, 16).ok());
        serial.is_some_and(|serial| names::uid(serial) == text)
    };
    match part {
        Value::String(text) if is_own(text.as_str()) => *text = names::uid(names::hash64(seed, text.as_bytes())),
        Value::Object(fields) => fields.values_mut().for_each(|field| renew_own_uids(field, seed)),
        Value::Array(items) => items.iter_mut().for_each(|item| renew_own_uids(item, seed)),
        _ => {}
    }
}

/// Translates what the real programs and ours spell differently.
fn adapt(dumped: &mut Value) {
    let object_view = Object::of_mut(dumped);
    if object_view.namespace().is_empty() && served::is_namespaced(&object_view.reference().kind) {
        object_view.metadata_mut().set_namespace("default");
    }
    if let Some(metadata) = dumped["metadata"].as_object_mut() {
        metadata.remove("managedFields");
    }
    if Rollout::cast(dumped).is_some() {
        let rollout = Rollout::of_mut(dumped);
        // Another hash would read as a change of the steps, and start them over.
        if rollout.status().has_current_step_hash() {
            let hash = rollout::step_hash(rollout.spec().strategy().canary());
            rollout.status_mut().set_current_step_hash(hash);
        }
    } else if Pod::cast(dumped).is_some() {
        pods::adapt(Pod::of_mut(dumped));
    }
}
