//! The checks that the controller makes before the first pod, and that `argo lint` and the editor make too. Walking
//! every template that can be reached is also what fills `status.storedTemplates` at the first reconcile.
//!
//! Upstream: `Workflow`, `validateTemplate` in `workflow/validate/validate.go`.

mod fields;
mod members;

use std::collections::BTreeSet;
use std::rc::Rc;

use sai_lang::allowance::{Allowance, Overspent};
use sai_lang::json::{Json, item_path, object, plain};
use sai_lang::tags::{self, Variables};
use serde_json::Value;

use super::MAX_CALL_DEPTH;
use super::parameters::{self, define};
use super::templates::{self, Library, Resolved, Templates, type_of};
use crate::limits::MAX_WORKFLOW_BYTES;
use crate::reason::workflow::Flaw;
use crate::store::Store;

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

/// Checks a Workflow, WorkflowTemplate or ClusterWorkflowTemplate, where parameters may still lack their values.
pub(crate) fn check(object: &Value, store: &Store) -> Checked {
    run(
        object,
        store,
        &mut Templates::new(object, object.items("spec.templates")),
        true,
        &Allowance::new(MAX_WORKFLOW_BYTES),
    )
}

/// Checks a Workflow that is about to run.
pub(crate) fn check_for_running(workflow: &Value, store: &Store) -> Checked {
    storing(
        workflow,
        store,
        &mut Templates::new(workflow, workflow.items("spec.templates")),
        &Allowance::new(MAX_WORKFLOW_BYTES),
    )
}

pub(super) fn storing(workflow: &Value, store: &Store, templates: &mut Templates, allowance: &Allowance) -> Checked {
    run(workflow, store, templates, false, allowance)
}

fn run(object: &Value, store: &Store, templates: &mut Templates, lenient: bool, allowance: &Allowance) -> Checked {
    let (names, values, checked) = Default::default();
    Validator { object, store, templates, allowance, names, values, checked, depth: 0 }.workflow(lenient)
}

struct Validator<'a> {
    object: &'a Value,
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

impl Validator<'_> {
    fn workflow(&mut self, lenient: bool) -> Checked {
        let (name, own) = (self.object.name(), self.object.at("spec"));
        if name.len() > 63 {
            let message =
                format!("workflow name {name:?} must not be more than 63 characters long (currently {})", name.len());
            return refuse("metadata.name", Flaw::BadName, message);
        }
        let library = Library::of(own.at("workflowTemplateRef"));
        let spec = match &library {
            None => own.clone(),
            Some(_) if own.has("templates[0]") => {
                let message = "Templates is invalid field in spec if workflow referred WorkflowTemplate reference";
                return refuse("spec.templates", Flaw::Conflict, message);
            }
            Some(library) => match library.fetch(self.store, self.object.namespace()) {
                Ok(source) => parameters::join_specs(own, source.at("spec")),
                Err(message) => {
                    return refuse("spec.workflowTemplateRef", Flaw::UnknownReference(library.name.clone()), message);
                }
            },
        };
        fields::names(own.items("templates"), false, "spec.templates", "spec.templates")?;
        fields::arguments(spec.at("arguments"), lenient, "spec.arguments", "spec.arguments.")?;
        self.define_globals(&spec);
        let is_workflow = self.object.kind() == "Workflow";
        let call = |validator: &mut Self, name: &str, arguments: Option<&Value>, path: &str| {
            let mut step = object([("template", name.into())]);
            if library.is_some() {
                step = object([("templateRef", own.at("workflowTemplateRef").clone())]);
                step.set("templateRef.template", name);
            }
            validator
                .call(None, &step, arguments, if library.is_some() { "spec.workflowTemplateRef" } else { path })
                .map(drop)
        };
        let arguments = Some(spec.at("arguments")).filter(|_| is_workflow);
        match spec.text("entrypoint") {
            "" if is_workflow => return refuse("spec", Flaw::NoEntrypoint, "spec.entrypoint is required"),
            "" => {}
            entrypoint => call(self, entrypoint, arguments, "spec.entrypoint")?,
        }
        if !spec.text("onExit").is_empty() {
            self.names.insert("workflow.failures".into());
            call(self, spec.text("onExit"), Some(own.at("arguments")), "spec.onExit")?;
        }
        fields::hooks(own, "spec.hooks", "hooks")?;
        let strategy = own.text("podGC.strategy");
        if !["", "OnPodCompletion", "OnPodSuccess", "OnWorkflowCompletion", "OnWorkflowSuccess"].contains(&strategy) {
            return refuse(
                "spec.podGC.strategy",
                Flaw::BadValue,
                format!("podGC.strategy unknown strategy '{strategy}'"),
            );
        }
        for name in spec.items("templates").iter().map(|template| template.text("name")) {
            within(call(self, name, None, "spec.templates"), &format!("templates.{name}"))?;
        }
        Ok(())
    }

    fn define_globals(&mut self, spec: &Value) {
        let fixed = "name namespace mainEntrypoint serviceAccountName uid status annotations annotations.json labels \
            labels.json creationTimestamp* scheduledTime* duration*";
        let mut names: Vec<String> = fixed.split(' ').map(str::to_owned).collect();
        for (group, source) in [("labels", "labels"), ("labels", "labelsFrom"), ("annotations", "annotations")] {
            let keys = self.object["metadata"].entries(source).chain(spec["workflowMetadata"].entries(source));
            names.extend(keys.map(|(key, _)| format!("{group}.{key}")));
        }
        for parameter in spec.items("arguments.parameters") {
            let name = format!("parameters.{}", parameter.text("name"));
            if let Some(value) = parameter.get("value") {
                define(&mut self.values, format!("workflow.{name}"), plain(value));
            }
            names.extend([name, "parameters".into(), "parameters.json".into()]);
        }
        names.extend(spec.has("priority").then(|| "priority".into()));
        // A library may rely on the parameters of whichever Workflow calls it.
        names.extend((self.object.kind() != "Workflow").then(|| "parameters*".into()));
        self.names = names.into_iter().map(|name| format!("workflow.{name}")).collect();
        self.names.extend(["outputs.*", "tasks.name*", "steps.name*"].map(str::to_owned));
    }

    /// Checks the template that a step names. With no `arguments`, every input counts as given. The result is
    /// `None` when the template is not known before the run.
    fn call(
        &mut self,
        caller: Option<&Library>,
        step: &Value,
        arguments: Option<&Value>,
        path: &str,
    ) -> Checked<Option<Rc<Value>>> {
        let (name, reference) = (step.text("template"), step.at("templateRef"));
        if reference.is_object() {
            if !name.is_empty() {
                return refuse(path, Flaw::Conflict, "template name cannot be specified with templateRef");
            }
            for (field, what) in [("name", "resource"), ("template", "template")] {
                if reference.text(field).is_empty() {
                    return refuse(path, Flaw::Incomplete, format!("{what} name is required"));
                }
            }
            if reference.to_string().contains("{{") {
                return Ok(None);
            }
        }
        let Resolved { template, library } = match self.templates.resolve(self.store, caller, step) {
            Ok(resolved) => resolved,
            Err(_) if reference.is_object() => {
                let full_name = format!("{}.{}", reference.text("name"), reference.text("template"));
                return refuse(
                    path,
                    Flaw::UnknownReference(full_name.clone()),
                    format!("template reference {full_name} not found"),
                );
            }
            Err(message) if name.is_empty() => return refuse(path, Flaw::Incomplete, message),
            Err(_) => {
                return refuse(
                    path,
                    Flaw::UnknownTemplate(name.to_owned()),
                    format!("template name '{name}' undefined"),
                );
            }
        };
        let own = self.object.items("spec.templates").iter().position(|own| own.text("name") == name);
        let own_path = match own.filter(|_| library.is_none()) {
            Some(index) => item_path("spec.templates", index),
            None => {
                if library.is_none() {
                    format!("{path}.inline")
                } else {
                    path.to_owned()
                }
            }
        };
        let scope = library.as_ref().map(Library::scope).unwrap_or_default();
        let key = format!(
            "{scope}/{}",
            if step.has("inline") { format!("inline/{}", step.text("name")) } else { template.text("name").to_owned() }
        );
        let place = Place { library: library.as_ref(), path: &own_path };
        let inputs = self.bind(&template, arguments, place, path)?;
        // What lies deeper than the controller would go is checked from its own top instead.
        if self.depth < MAX_CALL_DEPTH && self.checked.insert(key) {
            // Only the choice of a template needs values now. Every other tag is checked by name.
            let mut filled = Value::clone(&template);
            members::fill_choices(
                &mut filled,
                tags::Scope { layers: &[&self.values, &inputs], allowance: self.allowance },
            );
            self.allowance.spend(0)?;
            self.depth += 1;
            self.body(&filled, place)?;
            self.depth -= 1;
        }
        Ok(Some(template))
    }

    /// Checks a template's outline and inputs, and gives the values of those that are known.
    fn bind(&self, template: &Value, arguments: Option<&Value>, place: Place, call_path: &str) -> Checked<Variables> {
        let title = format!("templates.{}", template.text("name"));
        let choices =
            "choose one of: container, containerSet, steps, script, resource, dag, suspend, template, template ref";
        match templates::types(template).count() {
            0 => {
                return refuse(
                    place.path,
                    Flaw::TemplateType,
                    format!("template '{}' type is unknown", template.text("name")),
                );
            }
            1 => {}
            _ => {
                return refuse(
                    place.path,
                    Flaw::TemplateType,
                    format!("{title} multiple template types specified. {choices}"),
                );
            }
        }
        let policy = template.text("retryStrategy.retryPolicy");
        if !["", "Always", "OnError", "OnFailure", "OnTransientError"].contains(&policy) {
            return refuse(
                place.field("retryStrategy.retryPolicy"),
                Flaw::BadValue,
                format!("{policy} is not a valid RetryPolicy"),
            );
        }
        let inputs = template.items("inputs.parameters");
        self.allowance.spend_on(template.at("inputs"))?;
        fields::names(inputs, true, &place.field("inputs.parameters"), &format!("{title}.inputs.parameters"))?;
        let Some(arguments) = arguments else { return Ok(Variables::new()) };
        let mut bound = object([("inputs", template.at("inputs").clone())]);
        if let Err(message) = parameters::bind_inputs(&mut bound, arguments) {
            let input = message.trim_start_matches("inputs.parameters.").split(' ').next().unwrap_or_default();
            return refuse(call_path, Flaw::MissingInput(input.to_owned()), format!("{title} {message}"));
        }
        Ok(parameters::inputs(&bound))
    }

    fn body(&mut self, template: &Value, place: Place) -> Checked {
        let (title, kind) = (format!("templates.{}", template.text("name")), type_of(template));
        let mut names = input_names(template);
        if matches!(kind, "steps" | "dag") {
            if template.has("timeout") {
                let message =
                    format!("{} template doesn't support timeout field", if kind == "dag" { "DAG" } else { "Steps" });
                return refuse(place.field("timeout"), Flaw::WrongPlace, message);
            }
            if template.has("activeDeadlineSeconds") {
                let message = format!("{title}.activeDeadlineSeconds is only valid for leaf templates");
                return refuse(place.field("activeDeadlineSeconds"), Flaw::WrongPlace, message);
            }
            if kind == "dag" {
                self.dag(template, &title, place, &mut names)
            } else {
                self.steps(template, &title, place, &mut names)
            }?;
        } else {
            names.extend((kind != "suspend").then(|| "pod.name".into()));
            within(self.tags(template, &names, place.path), &format!("{title}:"))?;
            let source = place.library.and_then(|library| library.fetch(self.store, self.object.namespace()).ok());
            fields::leaf(template, source.map_or(self.object, Rc::as_ref).at("spec.templateDefaults"), &title, place)?;
        }
        within(self.tags(template.at("outputs"), &names, &place.field("outputs")), &format!("{title}.outputs"))?;
        fields::outputs(template, &title, &place.field("outputs.parameters"))
    }

    /// Checks that each tag which looks like one of Argo's variables names one that will exist.
    fn tags(&self, tree: &Value, names: &Names, path: &str) -> Checked {
        let mut found = Vec::new();
        tags::names(tree, &mut found);
        // Each prefix of a tag is looked up.
        let lookups = found.iter().map(|tag| tag.len().saturating_mul(tag.matches('.').count()));
        self.allowance.spend(lookups.fold(0, usize::saturating_add))?;
        let is_known = |tag: &str| {
            let prefixes = tag
                .match_indices('.')
                .map(|(at, _)| at + 1)
                .chain(tag.match_indices('.').map(|(at, _)| at))
                .chain([tag.len()]);
            let mut spellings =
                prefixes.filter_map(|end| Some(format!("{}*", tag.get(..end)?))).chain([tag.to_owned()]);
            spellings.any(|spelling| names.contains(&spelling) || self.names.contains(&spelling))
        };
        let is_argos = |tag: &str| {
            ["item.", "steps.", "inputs.", "pod.", "workflow.", "tasks."].iter().any(|root| tag.starts_with(root))
        };
        match found.into_iter().find(|tag| is_argos(tag.trim()) && !tag.contains("{{") && !is_known(tag.trim())) {
            Some(tag) => {
                refuse(path, Flaw::UnknownVariable(tag.trim().to_owned()), format!("failed to resolve {{{{{tag}}}}}"))
            }
            None => Ok(()),
        }
    }
}

fn input_names(template: &Value) -> Names {
    let mut names = Names::new();
    for input in template.items("inputs.parameters") {
        names.extend([format!("inputs.parameters.{}", input.text("name")), "inputs.parameters".into()]);
    }
    names.extend(
        template.items("inputs.artifacts").iter().map(|input| format!("inputs.artifacts.{}*", input.text("name"))),
    );
    names
}
