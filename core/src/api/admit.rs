//! Decides what would be stored, without storing it: kubectl's own checks, then the API server's.

use std::rc::Rc;

use sai_kinds::admission::{self, Fault, Objects, Part, Refusal, Remedy, Stage};
use sai_kinds::schema::Schema;
use sai_kinds::views::{Object, StringMap};
use sai_kinds::{KindSpec, ObjectRef, served};
use sai_lang::json::Json;
use sai_lang::korean::nearest;
use sai_lang::yaml::korean::too_many_documents;
use serde_json::Value;

use super::merge;
use crate::korean::api as korean;
use crate::store::Store;

pub(crate) const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";
/// The groups whose every kind is in the table, so that any other name there is a mistake.
const COMPLETE_GROUPS: [&str; 6] = ["", "apps", "batch", "argoproj.io", "autoscaling", "extensions"];

pub(crate) struct Plan {
    pub object: Value,
    /// What it replaces.
    pub live: Option<Rc<Value>>,
    /// kubectl had nothing to send. It does not know the server's defaults, so this is rarer than no change.
    pub is_unchanged: bool,
}

/// `namespace` is for a manifest that names none.
pub(crate) fn plan_create(store: &Store, manifest: &Value, namespace: &str) -> Result<Plan, Refusal> {
    let object = admission::create(addressed(manifest, namespace)?, store)?;
    if store.get(&ObjectRef::of(&object)).is_some() {
        let message =
            format!("{} \"{}\" already exists", served::plural_name(&served::kind_key(&object)), object.name());
        let fault = Fault::new(Stage::Exists, "metadata.name", message, korean::already_exists(object.name()));
        return Err(Refusal::new(&object, vec![fault]));
    }
    Ok(Plan { object, live: None, is_unchanged: false })
}

pub(crate) fn plan_apply(store: &Store, manifest: &Value, namespace: &str) -> Result<Plan, Refusal> {
    let mut wanted = addressed(manifest, namespace)?;
    let metadata = Object::of(&wanted).metadata();
    if !metadata.has_name() {
        let fault = match metadata.generate_name() {
            "" => Fault {
                stage: Stage::Naming,
                message: "resource name may not be empty".into(),
                ..Fault::required("metadata.name")
            },
            prefix => {
                let message = format!("from {prefix}: cannot use generate name with apply");
                Fault::new(Stage::Naming, "metadata.generateName", message, korean::apply_needs_name())
            }
        };
        return Err(refuse_early(manifest, wanted, vec![fault]));
    }
    record_as_applied(Object::of_mut(&mut wanted));
    let Some(live) = store.get(&ObjectRef::of(&wanted)) else {
        return Ok(Plan { object: admission::create(wanted, store)?, live: None, is_unchanged: false });
    };
    let applied = live.annotation(LAST_APPLIED).and_then(|text| serde_json::from_str(text).ok()).unwrap_or_default();
    if Object::of(&wanted).group() != Object::of(live).group() {
        let message = format!("the simulator holds one {} \"{}\" for all unknown API groups", live.kind(), live.name());
        let fault =
            Fault::new(Stage::Limit, "metadata.name", message, korean::namesake(Object::of(live).api_version()));
        return Err(Refusal::new(manifest, vec![fault]));
    }
    let [applied, wanted] = [applied, wanted].map(admission::in_stored_version);
    let mut merged = merge::three_way(&applied, &wanted, live, strategic_schema(&served::kind_key(live)));
    // kubectl keeps only the keys of `strategy` that the manifest has, so the old type's defaults go with it.
    if wanted.text("spec.strategy.type") == "Recreate" && !wanted.has("spec.strategy.rollingUpdate") {
        merged.unset("spec.strategy.rollingUpdate");
    }
    let is_unchanged = merged == **live;
    let object = if is_unchanged { merged } else { updated_object(live, merged, false)? };
    Ok(Plan { object, live: Some(live.clone()), is_unchanged })
}

/// The schema by which a strategic merge works. A CRD has none.
pub(crate) fn strategic_schema(kind: &str) -> Option<&'static Schema> {
    served::named(kind).filter(|known| known.is_built_in()).map(KindSpec::schema)
}

/// Annotations of a wrong type are left for admission to refuse.
fn record_as_applied(wanted: &mut Object) {
    if !wanted.metadata().has_annotations() {
        wanted.metadata_mut().set_annotations(StringMap::build(|_| {}));
    }
    if wanted.metadata().annotations().json().is_object() {
        wanted.unset_annotation(LAST_APPLIED);
        let text = format!("{}\n", wanted.json());
        wanted.set_annotation(LAST_APPLIED, text);
    }
}

/// The manifest with its namespace, once kubectl has found where to send it.
fn addressed(manifest: &Value, namespace: &str) -> Result<Value, Refusal> {
    if !manifest.is_object() {
        let message = "invalid object to validate".to_owned();
        return Err(Refusal::new(manifest, vec![Fault::new(Stage::Header, "", message, korean::not_an_object())]));
    }
    if super::manifest::is_too_long(manifest) {
        let fault = Fault::new(Stage::Limit, "items", "list has too many items".into(), too_many_documents());
        return Err(Refusal::new(manifest, vec![fault]));
    }
    let mut object = manifest.clone();
    let metadata = Object::of(manifest).metadata();
    let names_none = !metadata.has_namespace() || metadata.json()["namespace"] == "";
    if metadata.json().is_object() && !served::is_namespaced(&served::kind_key(manifest)) {
        Object::of_mut(&mut object).metadata_mut().clear_namespace();
    } else if metadata.json().is_object() && names_none {
        Object::of_mut(&mut object).metadata_mut().set_namespace(namespace);
    }
    let missing = ["apiVersion", "kind"].into_iter().filter(|field| manifest.text(field).is_empty());
    let expected = served::named(manifest.kind()).map(KindSpec::api_version);
    let unset = |field| {
        Fault::new(Stage::Header, field, format!("{field} not set"), korean::header(field, expected.as_deref()))
    };
    let mut faults: Vec<_> = missing.map(unset).collect();
    if faults.is_empty() {
        faults.extend(unserved(manifest));
    }
    if faults.is_empty() { Ok(object) } else { Err(refuse_early(manifest, object, faults)) }
}

/// A kind of some other group is taken to have its CRD installed.
fn unserved(manifest: &Value) -> Option<Fault> {
    let (kind, api_version) = (manifest.kind(), Object::of(manifest).api_version());
    let (group, version) = served::split(api_version);
    let known = served::named(kind);
    let (path, explanation, meant) = match known {
        _ if let Some(release) = admission::version_removed_in(api_version, kind) => {
            let successor = known.map(KindSpec::api_version);
            ("apiVersion", korean::removed_version(kind, release, successor.as_deref()), successor)
        }
        Some(known) if served::is_foreign(known, group) => return None,
        Some(known) if known.group == group && known.versions.contains(&version) => return None,
        Some(known) => ("apiVersion", korean::wrong_version(kind, &known.api_version()), Some(known.api_version())),
        None if COMPLETE_GROUPS.contains(&group) || !kind.chars().all(|letter| letter.is_ascii_alphanumeric()) => {
            let meant = nearest(kind, &mut served::all().map(|known| known.name));
            ("kind", korean::unknown_kind(kind, meant), meant.map(str::to_owned))
        }
        None => return None,
    };
    let message = format!("no matches for kind \"{kind}\" in version \"{api_version}\"");
    Some(Fault::new(Stage::Mapping, path, message, explanation).with(meant.map_or(Remedy::None, Remedy::Replace)))
}

/// Adds what the API server would have said next, so that all can be mended at once.
fn refuse_early(manifest: &Value, object: Value, mut faults: Vec<Fault>) -> Refusal {
    let later = admission::faults_in(object);
    let is_new = |fault: &Fault| faults.iter().all(|early| early.path != fault.path);
    let later: Vec<_> = later.into_iter().filter(|fault| is_new(fault) && !manifest.kind().is_empty()).collect();
    faults.extend(later);
    Refusal::new(manifest, faults)
}

/// Admits a changed copy of a live object. Where `status` is a subresource, a write reaches either it or the rest.
pub(crate) fn updated_object(live: &Value, object: Value, is_status: bool) -> Result<Value, Refusal> {
    admission::update(live, object, if is_status { Part::Status } else { Part::Main })
}

impl Objects for Store {
    fn find(&self, kind: &str, namespace: &str, name: &str) -> Option<&Value> {
        Store::find(self, kind, namespace, name).map(Rc::as_ref)
    }

    fn of_kind(&self, kind: &str) -> Vec<&Value> {
        Store::of_kind(self, kind).map(Rc::as_ref).collect()
    }

    fn version(&self) -> u64 {
        Store::version(self)
    }
}
