//! What a `steps` or `dag` template hands to its caller, and what any node hands to the whole Workflow.
//!
//! Upstream: `getTemplateOutputsFromScope`, `addOutputsToGlobalScope` in `workflow/controller/operator.go`.

use sai_kinds::views::{Outputs, Parameter, ValueFrom};
use sai_lang::expr;
use sai_lang::tags::Variables;

use super::artifacts::Unresolved;
use super::operation::{Frame, Operation, Stop};
use super::parameters::define;
use super::scope::LocalScope;

/// The name in a value that is exactly one tag.
pub(super) fn sole_tag(text: &str) -> Option<&str> {
    Some(text.strip_prefix("{{")?.strip_suffix("}}")?.trim()).filter(|name| !name.contains("}}"))
}

impl Operation<'_, '_> {
    /// Sets the outputs of a `steps` or `dag` template that has succeeded, and gives them.
    pub fn conclude_outputs(&mut self, frame: &Frame, scope: &LocalScope) -> Result<Outputs, Stop> {
        let mut outputs = Outputs::new();
        for declared in frame.template.outputs().parameters() {
            let source = declared.value_from().present();
            let source = source.ok_or("output parameters must have a valueFrom specified".to_owned())?;
            let value = match (self.output_value(declared, source, scope), source.default_()) {
                (Err(Stop::Error(_)), Some(default)) => default.to_owned(),
                (value, _) => value?,
            };
            let mut parameter = declared.clone();
            parameter.clear_value_from().set_value(value);
            outputs.parameters_mut().push(parameter);
        }
        for declared in frame.template.outputs().artifacts().iter().filter(|declared| declared.refers()) {
            match self.resolve_artifact(declared, scope)? {
                Ok(artifact) => outputs.artifacts_mut().push(artifact),
                Err(Unresolved::Absent(_)) if declared.optional() => {}
                Err(why) => return Err(format!("unable to resolve outputs from scope: {why}").into()),
            }
        }
        self.nodes.edit(&frame.boundary, |node| _ = node.set_outputs(&outputs));
        self.memorize(&frame.boundary)?;
        Ok(outputs)
    }

    fn output_value(&mut self, output: &Parameter, source: &ValueFrom, scope: &LocalScope) -> Result<String, Stop> {
        let name = sole_tag(source.parameter()).unwrap_or(source.parameter());
        let expression = Some(source.expression()).filter(|it| !it.is_empty()).or(name.strip_prefix('='));
        let published = self.published_parameters();
        let value = match expression {
            // Go prints the value, so a list comes out as `[a b]` and not as JSON.
            Some(expression) => {
                match self.locally(&[&published, &scope.values], |scope| scope.evaluate(expression))?? {
                    expr::Value::Nil => return Err(format!("failed to evaluate expression {expression:?}").into()),
                    value => value.to_string(),
                }
            }
            None => match scope.values.get(name).or(published.get(name)) {
                Some(Some(value)) => value.clone(),
                Some(None) => {
                    let (output, source) = (output.name(), source.parameter());
                    let why = "is an absent optional (skipped/omitted node output with no default)";
                    return Err(format!("output parameter {output:?}: {source:?} {why}").into());
                }
                None => return Err(format!("Unable to resolve: {name:?}").into()),
            },
        };
        self.spend(value.len()).map(|()| value)
    }

    /// Of the Workflow's variables, an output's source sees only these.
    pub fn published_parameters(&self) -> Variables {
        let published = self.globals.iter().filter(|(name, _)| name.starts_with("workflow.outputs."));
        published.map(|(name, value)| (name.clone(), value.clone())).collect()
    }

    /// Copies the outputs that have a `globalName` to the Workflow.
    pub fn publish_globals(&mut self, outputs: &Outputs) {
        for output in outputs.parameters().iter().filter(|output| output.has_global_name()) {
            let (name, Some(value)) = (output.global_name(), output.value()) else { continue };
            define(&mut self.globals, format!("workflow.outputs.parameters.{name}"), value);
            let known = self.workflow.status_mut().outputs_mut().parameters_mut();
            match known.iter().position(|known| known.name() == name) {
                Some(place) => _ = known[place].set_value(value),
                None => known.push(Parameter::build(|it| _ = it.set_name(name).set_value(value))),
            }
        }
        for output in outputs.artifacts().iter().filter(|output| output.has_global_name()) {
            let mut artifact = output.clone();
            artifact.set_name(output.global_name()).clear_global_name().clear_path();
            let known = self.workflow.status_mut().outputs_mut().artifacts_mut();
            match known.iter().position(|known| known.name() == artifact.name()) {
                Some(place) => known[place] = artifact,
                None => known.push(artifact),
            }
        }
    }
}
