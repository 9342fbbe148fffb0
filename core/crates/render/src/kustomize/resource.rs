//! The objects of a build, each with the names that it has had.

use std::fmt;

use sai_lang::json::{Json, is_empty, plain};
use sai_lang::{limits::YAML_DEPTH, yaml};
use serde_json::Value;

use super::defaults::{CLUSTER_SCOPED, ORDER_FIRST, ORDER_LAST};
use super::history::{History, State};
use super::kustomization::Entry;
use crate::korean::kustomize as korean;
use crate::origin::Spot;
use crate::tree::Tree;
use crate::{Bound, Error, Manifest, Role, Trace, limits};

/// An empty part selects any.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Gvk {
    pub group: String,
    pub version: String,
    pub kind: String,
}

#[derive(Clone, Debug)]
pub(super) struct Id {
    pub gvk: Gvk,
    pub name: String,
    pub namespace: String,
}

fn or<'a>(text: &'a str, otherwise: &'a str) -> &'a str {
    if text.is_empty() { otherwise } else { text }
}

impl Gvk {
    pub fn new(group: &str, version: &str, kind: &str) -> Gvk {
        Gvk { group: group.to_owned(), version: version.to_owned(), kind: kind.to_owned() }
    }

    /// From a map with the keys `group`, `version` and `kind`.
    pub fn read(value: &Value) -> Gvk {
        Gvk::new(value.text("group"), value.text("version"), value.kind())
    }

    pub fn selects(&self, other: &Gvk) -> bool {
        [(&self.group, &other.group), (&self.version, &other.version), (&self.kind, &other.kind)]
            .iter()
            .all(|(wanted, given)| wanted.is_empty() || wanted == given)
    }
}

impl fmt::Display for Gvk {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}.{}.{}", or(&self.kind, "[noKind]"), or(&self.version, "[noVer]"), or(&self.group, "[noGrp]"))
    }
}

impl Id {
    pub fn of(value: &Value) -> Id {
        let api_version = value.text("apiVersion");
        let (group, version) = api_version.split_once('/').unwrap_or(("", api_version));
        let name = plain(&value["metadata"]["name"]);
        Id { gvk: Gvk::new(group, version, value.kind()), name, namespace: value.namespace().to_owned() }
    }

    /// Kustomize knows this only of Kubernetes' own kinds, so it gives a ClusterAnalysisTemplate a namespace.
    pub fn is_cluster_scoped(&self) -> bool {
        let is_built_in = !self.gvk.group.contains('.') || self.gvk.group.ends_with(".k8s.io");
        is_built_in && CLUSTER_SCOPED.contains(&self.gvk.kind.as_str())
    }

    pub fn effective_namespace(&self) -> &str {
        if self.is_cluster_scoped() { "_non_namespaceable_" } else { or(&self.namespace, "default") }
    }
}

impl PartialEq for Id {
    fn eq(&self, other: &Id) -> bool {
        self.name == other.name && self.gvk == other.gvk && self.effective_namespace() == other.effective_namespace()
    }
}

impl fmt::Display for Id {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}/{}.{}", self.gvk, or(&self.name, "[noName]"), or(&self.namespace, "[noNs]"))
    }
}

pub(super) struct Resource {
    pub history: History,
    pub id: Id,
    /// Oldest first.
    pub earlier_ids: Vec<Id>,
    pub prefixes: Vec<String>,
    pub suffixes: Vec<String>,
    /// The generator that asks for a hash after the name.
    pub hashed_by: Option<Spot>,
}

impl Resource {
    pub fn new(value: Value, role: Role, spot: Spot) -> Resource {
        let (id, history) = (Id::of(&value), History { states: vec![State { value, role, spot }] });
        Resource { history, id, earlier_ids: Vec::new(), prefixes: Vec::new(), suffixes: Vec::new(), hashed_by: None }
    }

    pub fn value(&self) -> &Value {
        &self.history.states[self.history.states.len() - 1].value
    }

    pub fn original_id(&self) -> &Id {
        self.earlier_ids.first().unwrap_or(&self.id)
    }

    pub fn ids(&self) -> impl Iterator<Item = &Id> {
        self.earlier_ids.iter().chain([&self.id])
    }

    /// Only a name that was remembered is followed by the references to it.
    pub fn remember_id(&mut self) {
        self.earlier_ids.push(self.id.clone());
    }

    /// The only way to change the object, so that every change has its cause.
    pub fn edit(
        &mut self,
        tree: &Tree,
        (role, spot): (Role, &Spot),
        change: impl FnOnce(&mut Value) -> Result<(), Error>,
    ) -> Result<(), Error> {
        tree.allowance.spend_on(self.value())?;
        let mut value = self.value().clone();
        change(&mut value).map_err(|error| error.at(spot))?;
        if yaml::depth(&value) > YAML_DEPTH {
            return Err(Error::Bound(Bound));
        }
        if value != *self.value() {
            tree.allowance.spend_on(&value)?;
            self.id = Id::of(&value);
            self.history.states.push(State { value, role, spot: spot.clone() });
        }
        Ok(())
    }

    /// Kustomize keeps its own notes among the annotations, and so rewrites them all as strings.
    pub fn into_manifest(self) -> Manifest {
        let mut value = self.value().clone();
        let annotations = value.unset("metadata.annotations").unwrap_or_default();
        if !is_empty(&annotations) {
            let as_text = annotations.entries("").map(|(key, item)| (key.clone(), Value::from(plain(item))));
            value.set("metadata.annotations", as_text.collect::<Value>());
        }
        Manifest { value, trace: Trace::Kustomize(self.history) }
    }
}

#[derive(Default)]
pub(super) struct Resources {
    pub list: Vec<Resource>,
}

impl Resources {
    pub fn append_all(&mut self, tree: &Tree, resources: Vec<Resource>) -> Result<(), Error> {
        for resource in resources {
            tree.allowance.spend(self.list.len())?;
            if self.list.len() >= limits::RENDERED_OBJECTS {
                return Err(Error::Bound(Bound));
            }
            if self.list.iter().any(|other| other.id == resource.id) {
                let Id { gvk, name, .. } = &resource.id;
                let message = format!("may not add resource with an already registered id: {}", resource.id);
                return Err(Error::failed(message, korean::repeated_object(&gvk.kind, name)));
            }
            self.list.push(resource);
        }
        Ok(())
    }

    /// The places of the objects that have this id, or once had it.
    pub fn find(&self, id: &Id) -> Vec<usize> {
        (0..self.list.len()).filter(|at| self.list[*at].ids().any(|other| other == id)).collect()
    }

    pub fn sort(&mut self, options: &Entry) {
        if options.text("order") == "fifo" {
            return;
        }
        let own = options.get("legacySortOptions");
        let kinds = |key, usual: &[&'static str]| match own.is_empty() {
            true => usual.to_vec(),
            false => own.items(key).map(|kind| kind.as_text()).collect(),
        };
        let (first, last) = (kinds("orderFirst", ORDER_FIRST), kinds("orderLast", ORDER_LAST));
        self.list.sort_by_cached_key(|Resource { id: Id { gvk, name, namespace }, .. }| {
            let position = |kinds: &[&str]| kinds.iter().position(|kind| *kind == gvk.kind);
            let rank = (position(&last), position(&first).unwrap_or(first.len()));
            let gvk = format!("{}_{}_{}", or(&gvk.group, "~G"), or(&gvk.version, "~V"), gvk.kind);
            (rank, gvk, format!("{}|{name}", or(namespace, "~X")))
        });
    }
}
