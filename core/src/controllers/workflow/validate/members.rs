//! The checks of a template's steps, and what they share with those of tasks.
//!
//! Upstream: `validateSteps`, `addOutputsToScope` in `workflow/validate/validate.go`.

use std::collections::BTreeSet;

use sai_kinds::views::{Step, Template};

use super::fields::{self, NameKind};
use super::template::input_names;
use super::{Checked, Names, Place, Validator, Values, refuse, within};
use crate::reason::workflow::Flaw;

/// Adds the `item.*` variables of a loop.
pub(super) fn add_items(step: &Step, names: &mut Names, path: &str) -> Checked {
    let kinds = [!step.items().is_empty(), !step.with_param().is_empty(), step.has_with_sequence()];
    if kinds.into_iter().filter(|is_used| *is_used).count() > 1 {
        return refuse(path, Flaw::Conflict, "only one of withItems, withParam, withSequence can be specified");
    }
    if step.with_sequence().has_count() && step.with_sequence().has_end() {
        return refuse(path, Flaw::Conflict, "only one of count or end can be defined in withSequence");
    }
    let keys = step.items().iter().filter_map(|item| item.as_object()).flat_map(|item| item.keys());
    names.extend(keys.map(|key| format!("item.{key}")));
    names.extend(step.has_with_param().then(|| "item.*".into()));
    Ok(())
}

impl Validator<'_> {
    /// Adds what a step offers to later ones. Of a template that is not known yet, anything may be asked.
    pub(super) fn add_outputs(
        &mut self,
        prefix: &str,
        step: &Step,
        template: Option<&Template>,
        names: &mut Names,
    ) -> Checked {
        let mut offered: Vec<String> = ["id", "startedAt", "finishedAt", "hostNodeName"].map(str::to_owned).into();
        let Some(template) = template else {
            names.insert(format!("{prefix}.*"));
            return Ok(());
        };
        let outputs = template.outputs();
        self.allowance.spend_on(outputs.json())?;
        // A `withSequence` loop gathers its parameters too, but the check does not know that.
        let is_gathered = !step.items().is_empty() || !step.with_param().is_empty();
        if template.has_result() || (is_gathered && template.has_container_set()) {
            offered.extend(["outputs.result".into(), "exitCode".into()]);
        }
        offered.extend(template.daemon().then(|| "ip".into()));
        offered.extend(is_gathered.then(|| "outputs.parameters".into()));
        let parameters = outputs.parameters().iter().map(|it| ("parameters", it.name(), it.global_name()));
        let artifacts = outputs.artifacts().iter().map(|it| ("artifacts", it.name(), it.global_name()));
        for (list, name, global) in parameters.chain(artifacts) {
            offered.push(format!("outputs.{list}.{name}"));
            if !global.is_empty() {
                self.names
                    .insert(format!("workflow.outputs.{list}.{}", if global.contains("{{") { "*" } else { global }));
            }
        }
        names.extend(offered.into_iter().map(|name| format!("{prefix}.{name}")));
        Ok(())
    }

    /// Checks a step's own tags, among which those of an inline template may name that template's inputs.
    pub(super) fn member_tags(&self, step: &Step, names: &[&Names], path: &str) -> Checked {
        self.tags(step.json(), &[names, &[&input_names(step.inline())]].concat(), path)
    }

    pub(super) fn steps(&mut self, template: &Template, title: &str, place: Place, names: &mut Names) -> Checked {
        let mut seen = BTreeSet::new();
        for (group, steps) in template.steps().iter().enumerate() {
            for (index, step) in steps.iter().enumerate() {
                let (name, path) = (step.name(), place.field(&format!("steps[{group}][{index}]")));
                let (subject, prefix) = (format!("{title}.steps[{group}].{name}"), format!("steps.{name}"));
                let named = format!("{title}.steps[{group}].name");
                match NameKind::Field.fault(name).filter(|_| !name.contains("{{")) {
                    _ if name.is_empty() => return refuse(path, Flaw::Incomplete, format!("{named} is required")),
                    _ if !seen.insert(name) => {
                        return refuse(
                            path,
                            Flaw::RepeatedName(name.into()),
                            format!("{named} '{name}' is not unique"),
                        );
                    }
                    Some(fault) => return refuse(path, Flaw::BadName, format!("{named} '{name}' is invalid: {fault}")),
                    None => {}
                }
                names.insert(format!("{prefix}.status"));
                within(add_items(step, names, &path), &subject)?;
                fields::arguments(
                    step.arguments(),
                    Values::Required,
                    &format!("{path}.arguments"),
                    &format!("{subject}.arguments."),
                )?;
                let called = within(self.call(place.library, step, None, &path), &subject)?;
                // Only an exit hook may name the outputs of its own step.
                if step.has_exit_hook() {
                    self.add_outputs(&prefix, step, called.as_deref(), names)?;
                }
                fields::hooks(step.hooks(), &path, &subject)?;
                within(self.member_tags(step, &[names], &path), &format!("{title}.steps"))?;
                self.add_outputs(&prefix, step, called.as_deref(), names)?;
                within(self.call(place.library, step, Some(step.arguments()), &path), &subject)?;
            }
        }
        Ok(())
    }
}
