//! Finds the template that a step names. One that comes from a WorkflowTemplate is copied into
//! `status.storedTemplates` when it is first found, and that copy is what runs from then on.
//!
//! Upstream: `ResolveTemplate` in `workflow/templateresolution/context.go`.

use std::collections::BTreeMap;
use std::rc::Rc;

use sai_lang::json::Json;
use serde_json::Value;

use crate::store::Store;

/// A WorkflowTemplate or ClusterWorkflowTemplate.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Library {
    pub cluster_scope: bool,
    pub name: String,
}

impl Library {
    /// The library of a `templateRef` or `workflowTemplateRef`, if there is one.
    pub fn of(reference: &Value) -> Option<Library> {
        let name = reference.text("name").to_owned();
        reference.is_object().then(|| Library { cluster_scope: reference.flag("clusterScope"), name })
    }

    pub fn kind(&self) -> &'static str {
        if self.cluster_scope { "ClusterWorkflowTemplate" } else { "WorkflowTemplate" }
    }

    pub fn scope(&self) -> String {
        format!("{}/{}", if self.cluster_scope { "cluster" } else { "namespaced" }, self.name)
    }

    /// The live object, or the API server's message.
    pub fn fetch<'a>(&self, store: &'a Store, namespace: &str) -> Result<&'a Rc<Value>, String> {
        let found = store.find(self.kind(), if self.cluster_scope { "" } else { namespace }, &self.name);
        found.ok_or_else(|| format!("{}s.argoproj.io \"{}\" not found", self.kind().to_lowercase(), self.name))
    }

    /// One of the live object's templates, or the controller's message.
    pub fn template<'a>(&self, store: &'a Store, namespace: &str, name: &str) -> Result<&'a Value, String> {
        let object = self.fetch(store, namespace).map_err(|_| format!("workflow template {} not found", self.name))?;
        named(object.items("spec.templates"), name)
            .ok_or_else(|| format!("template {name} not found in workflow template {}", self.name))
    }
}

pub(crate) fn named<'a>(list: &'a [Value], name: &str) -> Option<&'a Value> {
    list.iter().find(|item| item.text("name") == name)
}

pub(super) const TYPES: [&str; 10] =
    ["container", "containerSet", "steps", "dag", "script", "resource", "data", "suspend", "http", "plugin"];

/// The fields that say what kind of template this is. A valid one has exactly one.
pub(super) fn types(template: &Value) -> impl Iterator<Item = &'static str> {
    TYPES.into_iter().filter(|kind| template.has(kind))
}

pub(super) fn type_of(template: &Value) -> &'static str {
    types(template).next().unwrap_or_default()
}

/// The steps of every group of a template, or its tasks.
fn members(template: &Value) -> impl Iterator<Item = &Value> {
    template.items("steps").iter().flat_map(|group| group.items("")).chain(template.items("dag.tasks"))
}

pub(super) struct Resolved {
    pub template: Rc<Value>,
    /// Where its own steps find their templates. `None` is the Workflow itself.
    pub library: Option<Library>,
}

pub(super) struct Templates {
    namespace: String,
    own: BTreeMap<String, Rc<Value>>,
    stored: BTreeMap<String, Rc<Value>>,
    /// The keys stored in this reconcile.
    pub added: Vec<String>,
}

impl Templates {
    pub fn new(workflow: &Value, own: &[Value]) -> Templates {
        let stored = workflow.entries("status.storedTemplates");
        Templates {
            namespace: workflow.namespace().to_owned(),
            own: own
                .iter()
                .rev()
                .map(|template| (template.text("name").to_owned(), Rc::new(template.clone())))
                .collect(),
            stored: stored.map(|(key, template)| (key.clone(), Rc::new(template.clone()))).collect(),
            added: Vec::new(),
        }
    }

    /// Writes the newly stored templates into the Workflow.
    pub fn save(&self, workflow: &mut Value) {
        for (key, template) in self.added.iter().filter_map(|key| self.stored.get_key_value(key)) {
            workflow.set(&sai_lang::json::child_path("status.storedTemplates", key), Value::clone(template));
        }
    }

    fn store(&mut self, key: String, template: &Value) -> Rc<Value> {
        let stored = self.stored.entry(key).or_insert_with_key(|key| {
            self.added.push(key.clone());
            Rc::new(template.clone())
        });
        stored.clone()
    }

    /// The template of a step, task or hook that stands in `caller`.
    pub fn resolve(&mut self, store: &Store, caller: Option<&Library>, step: &Value) -> Result<Resolved, String> {
        let reference = Library::of(step.at("templateRef"));
        let name = step.text(if reference.is_some() { "templateRef.template" } else { "template" });
        let inline = step.get("inline").filter(|_| reference.is_none());
        let Some(library) = reference.or_else(|| caller.cloned()) else {
            let template = inline.cloned().map(Rc::new).or_else(|| self.own.get(name).cloned());
            let missing = || {
                if name.is_empty() { "failed to get a template".into() } else { format!("template {name} not found") }
            };
            return template.map(|template| Resolved { template, library: None }).ok_or_else(missing);
        };
        let inline_key = |step: &Value| format!("{}/inline/{}", library.scope(), step.text("name"));
        let key = if inline.is_some() { inline_key(step) } else { format!("{}/{name}", library.scope()) };
        let template = match (self.stored.get(&key), inline) {
            (Some(stored), _) => stored.clone(),
            (None, Some(inline)) => self.store(key, inline),
            (None, None) => {
                let live = library.template(store, &self.namespace, name)?;
                for member in members(live).filter(|member| member.has("inline")) {
                    self.store(inline_key(member), member.at("inline"));
                }
                self.store(key, live)
            }
        };
        // The copy is what runs, but the controller still insists that its source exists.
        library.fetch(store, &self.namespace)?;
        Ok(Resolved { template, library: Some(library) })
    }
}

/// The first field in which two trees differ, with both values.
pub(super) fn first_difference<'a>(
    stored: &'a Value,
    live: &'a Value,
    path: &str,
) -> Option<(String, &'a Value, &'a Value)> {
    match (stored, live) {
        _ if stored == live => None,
        (Value::Object(ours), Value::Object(theirs)) => ours
            .keys()
            .chain(theirs.keys())
            .find_map(|key| first_difference(&stored[key], &live[key], &sai_lang::json::child_path(path, key))),
        (Value::Array(ours), Value::Array(theirs)) => (0..ours.len().max(theirs.len()))
            .find_map(|index| first_difference(&stored[index], &live[index], &sai_lang::json::item_path(path, index))),
        _ => Some((path.to_owned(), stored, live)),
    }
}
