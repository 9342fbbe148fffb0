//! What steps and tasks share: references to earlier ones, and `when`.
//!
//! Upstream: `resolveReferences`, `shouldExecute` in `workflow/controller/steps.go`; `resolveDependencyReferences` in
//! `workflow/controller/dag.go`.

use sai_kinds::views::Step;
use sai_kinds::workflow::NodePhase;
use sai_lang::tags::{self, Require, Scope};
use sai_lang::when::Mistake;

use super::artifacts::Unresolved;
use super::operation::{Call, Frame, Operation, Stop};
use super::outputs::sole_tag;
use super::parameters::ABSENT;
use super::scope::LocalScope;
use super::unknowns::Unfilled;
use crate::reason::workflow::WorkflowReason;

impl Operation<'_, '_> {
    /// A step with its references to earlier ones filled. One that `when` rules out is left alone, so it may refer
    /// to what does not exist.
    pub fn fill_references(&mut self, frame: &Frame, step: &Step, local: &LocalScope) -> Result<Step, Stop> {
        self.spend_on(step.json())?;
        let (mut filled, node) = (step.clone(), step.name().to_owned());
        let text = self.in_scope(&[&local.values], |scope| scope.fill_text(step.when(), Require::Siblings))?;
        let text = text.map_err(|error| self.reference_failed(&node, error))?;
        match self.when(&text)? {
            Ok(false) => {
                filled.set_when(text);
                return Ok(filled);
            }
            // A loop's `when` may need the item.
            Err(Mistake { flaw, message }) if !step.is_loop() => {
                self.say(WorkflowReason::WhenBroken { node, when: text, flaw });
                return Err(Stop::Error(message));
            }
            _ => {}
        }
        // Hooks may refer to the step itself, so their tags wait until they run.
        filled.clear_hooks();
        let result = self.in_scope(&[&local.values], |scope| fill_arguments(&mut filled, scope, Require::Siblings))?;
        result.map_err(|error| self.reference_failed(&node, error))?;
        filled.set_hooks(step.hooks());
        if filled.arguments().has_artifacts() && frame.template.has_dag() {
            let is_absent = |why: &Unresolved| matches!(why, Unresolved::Absent(_));
            self.resolve_artifacts(filled.arguments_mut(), local, is_absent)?.map_err(|why| why.to_string())?;
        } else if filled.arguments().has_artifacts() {
            let resolved = self.resolve_artifacts(filled.arguments_mut(), local, |_| true)?;
            resolved.map_err(|why| format!("unable to resolve references: {why}"))?;
        }
        Ok(filled)
    }

    fn reference_failed(&mut self, node: &str, error: Unfilled) -> Stop {
        let Unfilled::Missing(tag) = error else { return error.into() };
        self.say(WorkflowReason::ReferenceMissing { node: node.to_owned(), tag });
        Stop::Wait
    }

    /// Whether a volume of the spec waits for a value, such as the name of a claim that a step makes.
    pub fn volumes_have_tags(&self) -> bool {
        self.volumes.exists() && self.volumes.json().to_string().contains("{{")
    }

    pub fn fill_volumes(&mut self, local: &LocalScope) -> Result<(), Stop> {
        let mut volumes = self.volumes.clone();
        self.fill(&[&local.values], |scope| scope.fill(volumes.json_mut(), Require::Nothing))?;
        self.volumes = volumes;
        Ok(())
    }

    /// Whether an expanded step's `when` lets it run. If not, its node is added as Skipped.
    pub fn passes_when(&mut self, call: &Call) -> Result<bool, Stop> {
        let when = call.step.when().to_owned();
        let passes = self.when(&when)?;
        if passes != Ok(true) && !self.nodes.exists(&call.id) {
            self.make_room(1)?;
            let node = self.display_name(call);
            match &passes {
                Ok(_) => {
                    self.pass_over(call, NodePhase::Skipped, &format!("when '{when}' evaluated false"));
                    self.say(WorkflowReason::WhenFalse { node, when });
                }
                Err(Mistake { flaw, message }) => {
                    self.pass_over(call, NodePhase::Error, message);
                    self.say(WorkflowReason::WhenBroken { node, when, flaw: *flaw });
                }
            }
        }
        passes.map_err(|mistake| Stop::Error(mistake.message))
    }
}

/// Fills a step or hook. An argument that is just a skipped step's output is marked, so that the input's default applies.
pub(super) fn fill_arguments(step: &mut Step, scope: Scope, require: Require) -> Result<(), tags::Error> {
    for place in 0..step.arguments().parameters().len() {
        let argument = &mut step.arguments_mut().parameters_mut()[place];
        if argument.value().and_then(sole_tag).is_some_and(|name| scope.get(name) == Some(None)) {
            argument.set_value(ABSENT);
        }
    }
    scope.fill(step.json_mut(), require)
}
