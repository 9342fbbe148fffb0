//! Finds the template that a step names. One that comes from a WorkflowTemplate is copied into
//! `status.storedTemplates` when it is first found, and that copy is what runs from then on.
//!
//! Upstream: `ResolveTemplate` in `workflow/templateresolution/context.go`.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use sai_kinds::ObjectRef;
use sai_kinds::views::{ClusterWorkflowTemplate, Step, Template, TemplateRef, Workflow, WorkflowTemplate};
use sai_lang::json::{child_path, item_path};
use serde_json::Value;

use super::parameters::overlay;
use crate::store::Store;

/// A WorkflowTemplate or ClusterWorkflowTemplate.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Library {
    pub cluster_scope: bool,
    pub name: String,
}

impl Library {
    /// The library of a `templateRef` or `workflowTemplateRef`, if there is one.
    pub fn of(reference: &TemplateRef) -> Option<Library> {
        reference.exists().then(|| Library { cluster_scope: reference.cluster_scope(), name: reference.name().into() })
    }

    pub fn address(&self, namespace: &str) -> ObjectRef {
        match self.cluster_scope {
            true => ClusterWorkflowTemplate::address("", &self.name),
            false => WorkflowTemplate::address(namespace, &self.name),
        }
    }

    pub fn scope(&self) -> String {
        format!("{}/{}", if self.cluster_scope { "cluster" } else { "namespaced" }, self.name)
    }

    /// The label that names it on a Workflow made from it.
    pub fn label_key(&self) -> &'static str {
        match self.cluster_scope {
            true => "workflows.argoproj.io/cluster-workflow-template",
            false => "workflows.argoproj.io/workflow-template",
        }
    }

    /// The live object, or the API server's message.
    pub fn fetch<'a>(&self, store: &'a Store, namespace: &str) -> Result<&'a WorkflowTemplate, String> {
        let address = self.address(namespace);
        let missing = || format!("{}s.argoproj.io \"{}\" not found", address.kind.to_lowercase(), self.name);
        store.get(&address).map(|found| WorkflowTemplate::of(found)).ok_or_else(missing)
    }

    /// One of the live object's templates, or the controller's message.
    pub fn template<'a>(&self, store: &'a Store, namespace: &str, name: &str) -> Result<&'a Template, String> {
        let object = self.fetch(store, namespace).map_err(|_| format!("workflow template {} not found", self.name))?;
        let found = object.spec().templates().iter().find(|template| template.name() == name);
        found.ok_or_else(|| format!("template {name} not found in workflow template {}", self.name))
    }

    /// The same as it is stored: of all its spec, only `podMetadata` travels with a template.
    pub fn template_with_metadata(&self, store: &Store, namespace: &str, name: &str) -> Result<Template, String> {
        let mut template = self.template(store, namespace, name)?.clone();
        if let Some(shared) = self.fetch(store, namespace)?.spec().pod_metadata().present() {
            let metadata = overlay(shared.json(), template.metadata().json());
            template.set_metadata(metadata);
        }
        Ok(template)
    }
}

/// A template laid over the spec's `templateDefaults`, which cannot change its type.
pub(super) fn with_defaults(template: &Template, defaults: &Template) -> Template {
    let Some(mut applicable) = defaults.json().as_object().cloned() else { return template.clone() };
    for other in defaults.types().filter(|kind| Some(*kind) != template.template_type()) {
        applicable.remove(other.field());
    }
    overlay(&applicable.into(), template.json()).into()
}

#[derive(Clone)]
pub(super) struct Resolved {
    pub template: Rc<Template>,
    /// Where its own steps find their templates. `None` is the Workflow itself.
    pub library: Option<Library>,
}

#[derive(Clone)]
pub(super) struct Templates {
    namespace: String,
    own: BTreeMap<String, Rc<Template>>,
    stored: BTreeMap<String, Rc<Template>>,
    /// The keys that the Workflow's status still lacks.
    added: Vec<String>,
    /// The libraries that were there when they were last needed.
    sources: BTreeSet<Library>,
}

impl Templates {
    pub fn new(workflow: &Workflow, own: &[Template]) -> Templates {
        let entry = |key: &str, template: &Template| (key.to_owned(), Rc::new(template.clone()));
        Templates {
            namespace: workflow.namespace().to_owned(),
            own: own.iter().rev().map(|template| entry(template.name(), template)).collect(),
            stored: workflow.status().stored_templates().iter().map(|(key, template)| entry(key, template)).collect(),
            added: Vec::new(),
            sources: BTreeSet::new(),
        }
    }

    pub fn own(&self, name: &str) -> Option<&Rc<Template>> {
        self.own.get(name)
    }

    pub fn sources_exist(&self, store: &Store) -> bool {
        self.sources.iter().all(|library| library.fetch(store, &self.namespace).is_ok())
    }

    pub fn take_added(&mut self) -> Vec<(String, Rc<Template>)> {
        self.added.drain(..).map(|key| (key.clone(), self.stored[&key].clone())).collect()
    }

    fn store(&mut self, key: String, template: &Template) -> Rc<Template> {
        let stored = self.stored.entry(key).or_insert_with_key(|key| {
            self.added.push(key.clone());
            Rc::new(template.clone())
        });
        stored.clone()
    }

    /// The template of a step, task or hook that stands in `caller`.
    pub fn resolve(&mut self, store: &Store, caller: Option<&Library>, step: &Step) -> Result<Resolved, String> {
        let reference = Library::of(step.template_ref());
        let name = if reference.is_some() { step.template_ref().template() } else { step.template() };
        let inline = step.inline().present().filter(|_| reference.is_none());
        let Some(library) = reference.or_else(|| caller.cloned()) else {
            let template = inline.cloned().map(Rc::new).or_else(|| self.own.get(name).cloned());
            let missing = || {
                if name.is_empty() { "failed to get a template".into() } else { format!("template {name} not found") }
            };
            return template.map(|template| Resolved { template, library: None }).ok_or_else(missing);
        };
        let inline_key = |step: &Step| format!("{}/inline/{}", library.scope(), step.name());
        let key = if inline.is_some() { inline_key(step) } else { format!("{}/{name}", library.scope()) };
        let template = match (self.stored.get(&key), inline) {
            (Some(stored), _) => stored.clone(),
            (None, Some(inline)) => self.store(key, inline),
            (None, None) => {
                let live = library.template_with_metadata(store, &self.namespace, name)?;
                for member in live.members().filter(|member| member.has_inline()) {
                    self.store(inline_key(member), member.inline());
                }
                self.store(key, &live)
            }
        };
        // The copy is what runs, but the controller still insists that its source exists.
        library.fetch(store, &self.namespace)?;
        self.sources.insert(library.clone());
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
            .find_map(|key| first_difference(&stored[key], &live[key], &child_path(path, key))),
        (Value::Array(ours), Value::Array(theirs)) => (0..ours.len().max(theirs.len()))
            .find_map(|index| first_difference(&stored[index], &live[index], &item_path(path, index))),
        _ => Some((path.to_owned(), stored, live)),
    }
}
