//! The checks of one template, as a step calls it.
//!
//! Upstream: `validateTemplateHolder`, `validateTemplate`, `validateInputs` in `workflow/validate/validate.go`.

use std::rc::Rc;

use sai_kinds::views::{Arguments, Step, Template};
use sai_kinds::workflow::TemplateType;
use sai_lang::json::item_path;
use sai_lang::tags::{Require, Scope, Variables};
use sai_lang::time::Time;

use super::fields::{self, NameKind};
use super::{Checked, Names, Place, Validator, leaf, refuse, within};
use crate::controllers::workflow::MAX_CALL_DEPTH;
use crate::controllers::workflow::parameters::{self, Unbound};
use crate::controllers::workflow::templates::{Library, Resolved};
use crate::reason::workflow::Flaw;

pub(super) fn input_names(template: &Template) -> Names {
    let mut names = Names::new();
    for input in template.inputs().parameters() {
        names.extend([format!("inputs.parameters.{}", input.name()), "inputs.parameters".into()]);
    }
    for input in template.inputs().artifacts() {
        names.insert(format!("inputs.artifacts.{}", input.name()));
        names.extend(template.is(TemplateType::is_leaf).then(|| format!("inputs.artifacts.{}.path", input.name())));
    }
    names
}

/// Fills the tags that choose which template a step or task runs, as far as their values are known.
fn fill_choices(template: &mut Template, scope: Scope) {
    let fill = |step: &mut Step| {
        if let Ok(name) = scope.fill_text(step.template(), Require::Nothing) {
            step.set_template(Some(name).filter(|name| !name.is_empty()));
        }
        if step.has_template_ref() {
            scope.fill(step.template_ref_mut().json_mut(), Require::Nothing).ok();
        }
    };
    if template.has_steps() {
        template.steps_mut().iter_mut().flatten().for_each(fill);
    } else if template.dag().has_tasks() {
        template.dag_mut().tasks_mut().iter_mut().for_each(|task| fill(task));
    }
}

impl Validator<'_> {
    /// Checks the template that a step names. With no `arguments`, every input counts as given. The result is
    /// `None` when the template is not known before the run.
    pub(super) fn call(
        &mut self,
        caller: Option<&Library>,
        step: &Step,
        arguments: Option<&Arguments>,
        path: &str,
    ) -> Checked<Option<Rc<Template>>> {
        let Some(Resolved { template, library }) = self.find(caller, step, path)? else { return Ok(None) };
        let own = || self.object.spec().templates().iter().position(|own| own.name() == step.template());
        let own_path = match &library {
            Some(_) => path.to_owned(),
            None => own().map_or_else(|| format!("{path}.inline"), |index| item_path("spec.templates", index)),
        };
        let scope = library.as_ref().map(Library::scope).unwrap_or_default();
        // Inline templates have no name, so the controller takes all but the first of them as checked.
        let key = format!("{scope}/{}", template.name());
        let place = Place { library: library.as_ref(), path: &own_path };
        self.allowance.spend_on(template.inputs().json())?;
        outline(&template, place)?;
        let inputs = bind(&template, arguments, path)?;
        timeouts(&template, place)?;
        // What lies deeper than the controller would go is checked from its own top instead.
        if self.depth < MAX_CALL_DEPTH && self.checked.insert(key) {
            // Only the choice of a template needs values now. Every other tag is checked by name.
            let mut filled = Template::clone(&template);
            fill_choices(
                &mut filled,
                Scope { layers: &[&self.values, &inputs], allowance: self.allowance, now: Time::default() },
            );
            self.allowance.spend(0)?;
            self.depth += 1;
            self.body(&filled, place)?;
            self.depth -= 1;
        }
        Ok(Some(template))
    }

    fn find(&mut self, caller: Option<&Library>, step: &Step, path: &str) -> Checked<Option<Resolved>> {
        let (name, reference) = (step.template(), step.template_ref());
        match (reference.name(), reference.template()) {
            _ if !reference.exists() => {}
            _ if !name.is_empty() => {
                return refuse(path, Flaw::Conflict, "template name cannot be specified with templateRef");
            }
            ("", _) => return refuse(path, Flaw::Incomplete, "resource name is required"),
            (_, "") => return refuse(path, Flaw::Incomplete, "template name is required"),
            (library, template) if library.contains("{{") || template.contains("{{") => return Ok(None),
            _ => {}
        }
        match self.templates.resolve(self.store, caller, step) {
            Ok(resolved) => Ok(Some(resolved)),
            Err(_) if reference.exists() => {
                let full_name = format!("{}.{}", reference.name(), reference.template());
                let message = format!("template reference {full_name} not found");
                refuse(path, Flaw::UnknownReference(full_name), message)
            }
            Err(message) if name.is_empty() => refuse(path, Flaw::Incomplete, message),
            Err(_) => refuse(path, Flaw::UnknownTemplate(name.to_owned()), format!("template name '{name}' undefined")),
        }
    }

    fn body(&mut self, template: &Template, place: Place) -> Checked {
        let title = format!("templates.{}", template.name());
        let mut names = input_names(template);
        if template.is(TemplateType::has_members) && template.has_active_deadline_seconds() {
            let message = format!("{title}.activeDeadlineSeconds is only valid for leaf templates");
            return refuse(place.field("activeDeadlineSeconds"), Flaw::WrongPlace, message);
        }
        match template.template_type() {
            Some(TemplateType::Dag) => self.dag(template, &title, place, &mut names)?,
            Some(TemplateType::Steps) => self.steps(template, &title, place, &mut names)?,
            _ => {
                names.extend(template.is(TemplateType::has_pod).then(|| "pod.name".into()));
                within(self.tags(template.json(), &[&names], place.path), &format!("{title}:"))?;
                let source = place.library.and_then(|library| library.fetch(self.store, self.object.namespace()).ok());
                let spec = source.map_or(self.object.spec(), |source| source.spec());
                leaf::check(template, spec.template_defaults(), &title, place)?;
            }
        }
        within(self.tags(template.outputs().json(), &[&names], &place.field("outputs")), &format!("{title}.outputs"))?;
        fields::outputs(template, &title, place)?;
        fields::metrics(template, &title, place)
    }
}

/// Checks a template's type, its inputs and what else does not depend on the call.
fn outline(template: &Template, place: Place) -> Checked {
    let title = format!("templates.{}", template.name());
    let choices =
        "choose one of: container, containerSet, steps, script, resource, dag, suspend, template, template ref";
    let kind = match template.types().collect::<Vec<_>>()[..] {
        [] => return refuse(place.path, Flaw::TemplateType, format!("template '{}' type is unknown", template.name())),
        [kind] => kind,
        _ => {
            return refuse(
                place.path,
                Flaw::TemplateType,
                format!("{title} multiple template types specified. {choices}"),
            );
        }
    };
    let policy = template.retry_strategy().retry_policy_text();
    if !policy.is_empty() && template.retry_strategy().retry_policy().is_none() {
        return refuse(
            place.field("retryStrategy.retryPolicy"),
            Flaw::BadValue,
            format!("{policy} is not a valid RetryPolicy"),
        );
    }
    if template.has_pod_resources() && matches!(kind, TemplateType::Http | TemplateType::Plugin) {
        let message = format!("{title}.podResources is not supported for {kind} templates");
        return refuse(place.field("podResources"), Flaw::WrongPlace, message);
    }
    fields::pod_resources(template, &place.field("podResources"), &format!("{title}.podResources"))?;
    let (inputs, title) = (template.inputs(), format!("{title}.inputs"));
    let names = inputs.parameters().iter().map(|input| input.name());
    fields::names(names, NameKind::Value, &place.field("inputs.parameters"), &format!("{title}.parameters"))?;
    let names = inputs.artifacts().iter().map(|input| input.name());
    fields::names(names, NameKind::Value, &place.field("inputs.artifacts"), &format!("{title}.artifacts"))?;
    for (index, input) in inputs.artifacts().iter().enumerate() {
        let (path, title) =
            (place.field(&format!("inputs.artifacts[{index}]")), format!("{title}.artifacts.{}", input.name()));
        fields::artifact_path(input, kind, &path, &title)?;
        if !input.from().is_empty() {
            return refuse(path, Flaw::WrongPlace, format!("{title}.from not valid in inputs"));
        } else if input.has_git() && input.git().repo().is_empty() {
            return refuse(path, Flaw::Incomplete, format!("{title}.git.repo is required"));
        }
    }
    match template.init_containers().iter().any(|container| container.name().is_empty()) {
        true => refuse(place.field("initContainers"), Flaw::Incomplete, "initContainers must all have container name"),
        false => Ok(()),
    }
}

/// Checks that the call supplies the inputs, and gives the values of those that are known.
fn bind(template: &Template, arguments: Option<&Arguments>, path: &str) -> Checked<Variables> {
    let Some(arguments) = arguments else { return Ok(Variables::new()) };
    let unbound = |flaw: fn(String) -> Flaw, Unbound { name, message }| {
        refuse(path, flaw(name), format!("templates.{} {message}", template.name()))
    };
    let mut bound = Template::build(|bound| _ = bound.set_inputs(template.inputs()));
    parameters::bind_inputs(&mut bound, arguments).or_else(|input| unbound(Flaw::MissingInput, input))?;
    parameters::bind_artifacts(&mut bound, arguments, false).or_else(|input| unbound(Flaw::MissingArtifact, input))?;
    Ok(parameters::inputs(&bound))
}

fn timeouts(template: &Template, place: Place) -> Checked {
    for (field, text) in [("timeout", template.timeout()), ("pendingTimeout", template.pending_timeout())] {
        if let Some(kind) = template.template_type().filter(|kind| !kind.is_leaf() && !text.is_empty()) {
            return refuse(
                place.field(field),
                Flaw::WrongPlace,
                format!("{kind} template doesn't support {field} field"),
            );
        }
    }
    match template.timeout().parse::<i64>() {
        Ok(_) => refuse(
            place.field("timeout"),
            Flaw::BadValue,
            format!("{} has invalid duration format in timeout", template.name()),
        ),
        Err(_) => Ok(()),
    }
}
