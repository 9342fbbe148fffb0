//! The checks that the controller makes before the first pod, and that `argo lint` and the editor make too. Walking
//! every template that can be reached is also what fills `status.storedTemplates` at the first reconcile.
//!
//! Upstream: `Workflow` in `workflow/validate/validate.go`.

mod dag;
mod fields;
mod leaf;
mod members;
mod template;

use std::collections::BTreeSet;

use sai_kinds::views::{Arguments, Step, Workflow, WorkflowSpec};
use sai_lang::allowance::{Allowance, Overspent};
use sai_lang::tags::{self, Variables};
use serde_json::Value;

use super::globals::FAILURES;
use super::parameters::{self, define};
use super::templates::{Library, Templates};
use crate::limits::MAX_WORKFLOW_BYTES;
use crate::reason::workflow::Flaw;
use crate::store::Store;
use fields::NameKind;

/// The first thing that the controller objects to.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Invalid {
    /// In the controller's words.
    pub message: String,
    /// The field at fault, or the `templateRef` that leads to it.
    pub path: String,
    pub flaw: Flaw,
}

impl From<Overspent> for Invalid {
    fn from(_: Overspent) -> Invalid {
        Invalid { message: "too large for the simulator to validate".into(), path: "spec".into(), flaw: Flaw::TooLarge }
    }
}

type Checked<T = ()> = Result<T, Invalid>;

fn refuse<T>(path: impl Into<String>, flaw: Flaw, message: impl Into<String>) -> Checked<T> {
    Err(Invalid { message: message.into(), path: path.into(), flaw })
}

fn within<T>(result: Checked<T>, context: &str) -> Checked<T> {
    result.map_err(|invalid| Invalid { message: format!("{context} {}", invalid.message), ..invalid })
}

/// The variables that a tag may name. One that ends in `*` allows all that begin as it does.
type Names = BTreeSet<String>;

/// Whether the parameters of the spec must have their values yet.
#[derive(Clone, Copy, PartialEq)]
enum Values {
    Required,
    MayLack,
}

/// Checks a Workflow, WorkflowTemplate or ClusterWorkflowTemplate, where parameters may still lack their values.
pub(crate) fn check(object: &Value, store: &Store) -> Checked {
    afresh(Workflow::of(object), store, Values::MayLack)
}

/// Checks a Workflow that is about to run.
pub(crate) fn check_for_running(workflow: &Value, store: &Store) -> Checked {
    afresh(Workflow::of(workflow), store, Values::Required)
}

fn afresh(object: &Workflow, store: &Store, values: Values) -> Checked {
    let mut templates = Templates::new(object, object.spec().templates());
    Validator::new(object, store, &mut templates, &Allowance::new(MAX_WORKFLOW_BYTES)).workflow(values)
}

pub(super) fn storing(workflow: &Workflow, store: &Store, templates: &mut Templates, allowance: &Allowance) -> Checked {
    Validator::new(workflow, store, templates, allowance).workflow(Values::Required)
}

struct Validator<'a> {
    /// A Workflow, or a template that is read as one.
    object: &'a Workflow,
    store: &'a Store,
    templates: &'a mut Templates,
    allowance: &'a Allowance,
    /// The `workflow.*` variables, and the values of those that are known already.
    names: Names,
    values: Variables,
    checked: BTreeSet<String>,
    depth: usize,
}

/// Where a template stands: in which library, and at which field of the checked object.
#[derive(Clone, Copy)]
struct Place<'a> {
    library: Option<&'a Library>,
    path: &'a str,
}

impl Place<'_> {
    /// The path of one of its fields. In another object no field can be shown, only the reference to it.
    fn field(&self, field: &str) -> String {
        if self.library.is_some() { self.path.to_owned() } else { format!("{}.{field}", self.path) }
    }
}

impl<'a> Validator<'a> {
    fn new(object: &'a Workflow, store: &'a Store, templates: &'a mut Templates, allowance: &'a Allowance) -> Self {
        let (names, values, checked) = Default::default();
        Validator { object, store, templates, allowance, names, values, checked, depth: 0 }
    }

    fn is_workflow(&self) -> bool {
        self.object.kind() == Workflow::KIND
    }

    fn workflow(&mut self, values: Values) -> Checked {
        let (name, own) = (self.object.name(), self.object.spec());
        if name.len() > 63 {
            let what = if self.is_workflow() { "workflow" } else { "workflow template" };
            let message =
                format!("{what} name {name:?} must not be more than 63 characters long (currently {})", name.len());
            return refuse("metadata.name", Flaw::BadName, message);
        }
        let joined = self.joined_spec()?;
        let spec = joined.as_ref().unwrap_or(own);
        fields::names(own.templates().iter().map(|it| it.name()), NameKind::Field, "spec.templates", "spec.templates")?;
        fields::arguments(spec.arguments(), values, "spec.arguments", "spec.arguments.")?;
        self.define_globals(spec);
        match spec.entrypoint() {
            "" if self.is_workflow() => return refuse("spec", Flaw::NoEntrypoint, "spec.entrypoint is required"),
            "" => {}
            entrypoint => self.call_top(entrypoint, self.is_workflow().then(|| spec.arguments()), "spec.entrypoint")?,
        }
        if !spec.on_exit().is_empty() {
            self.names.insert(FAILURES.into());
            let mut outputs = spec.templates().iter().flat_map(|template| template.outputs().artifacts());
            self.names.extend(
                outputs.any(|it| it.global_name().contains("{{")).then(|| "workflow.outputs.artifacts.*".into()),
            );
            self.call_top(spec.on_exit(), Some(own.arguments()), "spec.onExit")?;
        }
        fields::hooks(own.hooks(), "spec.hooks", "hooks")?;
        let strategy = own.pod_gc().strategy_text();
        if !strategy.is_empty() && own.pod_gc().strategy().is_none() {
            return refuse(
                "spec.podGC.strategy",
                Flaw::BadValue,
                format!("podGC.strategy unknown strategy '{strategy}'"),
            );
        }
        fields::pod_resources(own, "spec.podResources", "spec.podResources")?;
        for name in spec.templates().iter().map(|template| template.name()) {
            within(self.call_top(name, None, "spec.templates"), &format!("templates.{name}"))?;
        }
        Ok(())
    }

    /// The spec over that of its `workflowTemplateRef`. Here a parameter hides the template's even if it has no value.
    fn joined_spec(&self) -> Checked<Option<WorkflowSpec>> {
        let own = self.object.spec();
        let Some(library) = Library::of(own.workflow_template_ref()) else { return Ok(None) };
        if !own.templates().is_empty() {
            let message = "Templates is invalid field in spec if workflow referred WorkflowTemplate reference";
            return refuse("spec.templates", Flaw::Conflict, message);
        }
        let mut joined = match library.fetch(self.store, self.object.namespace()) {
            Ok(source) => parameters::join_specs(own, source.spec()),
            Err(message) => return refuse("spec.workflowTemplateRef", Flaw::UnknownReference(library.name), message),
        };
        for (place, parameter) in own.arguments().parameters().iter().enumerate() {
            joined.arguments_mut().parameters_mut()[place] = parameter.clone();
        }
        Ok(Some(joined))
    }

    fn call_top(&mut self, name: &str, arguments: Option<&Arguments>, path: &str) -> Checked {
        let mut step = Step::new();
        let Some(reference) = self.object.spec().workflow_template_ref().present() else {
            step.set_template(name);
            return self.call(None, &step, arguments, path).map(drop);
        };
        step.set_template_ref(reference).template_ref_mut().set_template(name);
        self.call(None, &step, arguments, "spec.workflowTemplateRef").map(drop)
    }

    fn define_globals(&mut self, spec: &WorkflowSpec) {
        let fixed = "name namespace mainEntrypoint serviceAccountName uid status annotations annotations.json labels \
            labels.json creationTimestamp* scheduledTime* duration*";
        let mut names: Vec<String> = fixed.split(' ').map(str::to_owned).collect();
        let (own, declared) = (self.object.metadata(), spec.workflow_metadata());
        let labels = own.labels().keys().chain(declared.labels().keys()).chain(declared.labels_from().keys());
        names.extend(labels.map(|key| format!("labels.{key}")));
        names.extend(
            own.annotations().keys().chain(declared.annotations().keys()).map(|key| format!("annotations.{key}")),
        );
        for parameter in spec.arguments().parameters() {
            let name = format!("parameters.{}", parameter.name());
            if let Some(value) = parameter.value() {
                define(&mut self.values, format!("workflow.{name}"), value);
            }
            names.extend([name, "parameters".into(), "parameters.json".into()]);
        }
        names.extend(self.object.spec().has_priority().then(|| "priority".into()));
        // A library may rely on the parameters of whichever Workflow calls it.
        names.extend((!self.is_workflow()).then(|| "parameters*".into()));
        self.names = names.into_iter().map(|name| format!("workflow.{name}")).collect();
        self.names.extend(["tasks.name*", "steps.name*"].map(str::to_owned));
    }

    /// Checks that each tag which looks like one of Argo's variables names one that will exist.
    fn tags(&self, tree: &Value, names: &[&Names], path: &str) -> Checked {
        let mut found = Vec::new();
        tags::find(tree, &mut found);
        // Each prefix of a tag is looked up.
        let lookups = found.iter().map(|tag| tag.content.len().saturating_mul(tag.content.matches('.').count()));
        self.allowance.spend(lookups.fold(0, usize::saturating_add))?;
        let is_known = |tag: &str| {
            let ends = tag.match_indices('.').flat_map(|(at, _)| [at, at + 1]).chain([tag.len()]);
            let mut spellings = ends.map(|end| format!("{}*", &tag[..end])).chain([tag.to_owned()]);
            spellings.any(|spelling| names.iter().chain([&&self.names]).any(|names| names.contains(&spelling)))
        };
        let is_argos = |tag: &str| {
            ["item.", "steps.", "inputs.", "pod.", "workflow.", "tasks."].iter().any(|root| tag.starts_with(root))
        };
        for tags::Found { content, is_closed } in found.into_iter().filter(|tag| is_argos(tag.content.trim())) {
            // The controller reads the whole template as JSON, where an open tag runs on to the next `}}`.
            let flaw = match content.trim() {
                _ if !is_closed => Flaw::UnclosedTag,
                name if name.contains("{{") || is_known(name) => continue,
                name => Flaw::UnknownVariable(name.to_owned()),
            };
            let rest = if is_closed { "" } else { "\"…" };
            return refuse(path, flaw, format!("failed to resolve {{{{{content}{rest}}}}}"));
        }
        Ok(())
    }
}
