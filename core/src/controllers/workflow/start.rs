//! What comes before anything runs: the spec, its validation, the Workflow's variables and its metadata.
//!
//! Upstream: `setExecWorkflow`, `setStoredWfSpec`, `updateWorkflowMetadata` in `workflow/controller/operator.go`.

use sai_kinds::views::WorkflowSpec;
use sai_kinds::workflow::WorkflowPhase;
use sai_lang::allowance::Excess;
use sai_lang::expr;
use sai_lang::tags::Require;

use super::operation::{Operation, Stop, without};
use super::parameters::{define, join_specs};
use super::templates::{Library, Templates};
use super::{globals, validate};
use crate::reason::workflow::{Bound, Flaw, WorkflowReason};

/// Why a Workflow goes no further in this reconcile.
pub(super) enum Halt {
    /// It waits for an answer or a lock.
    Wait,
    End(WorkflowPhase, String),
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Halt {
        if let Stop::Error(message) = stop { Halt::End(WorkflowPhase::Error, message) } else { Halt::Wait }
    }
}

/// Why Kubernetes would refuse this as a label's value.
fn label_fault(value: &str) -> Option<String> {
    let faults = sai_kinds::admission::NameRule::LabelValue.breaches(value);
    (!faults.is_empty()).then(|| faults.join(";"))
}

impl Operation<'_, '_> {
    /// Works out the spec to run, and the variables.
    pub fn load_spec(&mut self, is_new: bool) -> Result<(), Halt> {
        let stored = self.nodes.stored.clone();
        if let Some(library) = Library::of(stored.spec().workflow_template_ref()) {
            self.join_stored_spec(&library).map_err(|message| {
                self.say(WorkflowReason::TemplateMissing { library: library.name });
                Halt::End(WorkflowPhase::Error, message)
            })?;
        }
        self.spec = without(self.joined_spec.as_ref().unwrap_or(stored.running_spec()).json(), &["templates"]).into();
        if is_new
            && let Err(invalid) = validate::storing(&stored, self.ctx.store(), &mut self.templates, self.allowance)
            && invalid.flaw != Flaw::TooLarge
        {
            self.say(WorkflowReason::Invalid { flaw: invalid.flaw, message: invalid.message.clone() });
            return Err(Halt::End(WorkflowPhase::Failed, format!("invalid spec: {}", invalid.message)));
        }
        self.globals =
            globals::of(self.ctx.store(), &self.workflow, &self.spec, self.allowance).map_err(|message| {
                Halt::End(WorkflowPhase::Failed, format!("failed to set global parameters: {message}"))
            })?;
        match self.fill_spec(is_new) {
            // A shutdown must get past a question.
            Err(_) if self.is_abandoned => {}
            filled => filled?,
        }
        // These come last, so that a hook's arguments keep their tags until the hook runs.
        let seconds = self.workflow.status().started_at().map_or(0, |started| self.now() - started);
        define(&mut self.globals, globals::STATUS, self.workflow.status().phase_text());
        define(&mut self.globals, globals::DURATION, format!("{seconds}.000000"));
        self.volumes = self.spec.volumes().clone();
        Ok(())
    }

    fn fill_spec(&mut self, is_new: bool) -> Result<(), Stop> {
        // Validation is paid for too, and a Workflow that was too large to validate must not start.
        if self.allowance.spend(0).is_err() {
            return Err(self.halt(Bound::Size(Excess::Total)));
        }
        self.fill_globals_into_spec()?;
        if is_new && self.spec.has_workflow_metadata() {
            self.apply_metadata()?;
            self.fill_globals_into_spec()?;
        }
        Ok(())
    }

    fn fill_globals_into_spec(&mut self) -> Result<(), Stop> {
        let mut spec = self.spec.clone();
        // What the real controller cannot fill here is met again, and reported, by the template that uses it.
        self.in_scope(&[], |scope| scope.fill(spec.json_mut(), Require::Nothing))?.ok();
        self.spec = spec;
        Ok(())
    }

    /// The WorkflowTemplate is read once. After that only a pause or a shutdown reaches the stored spec.
    fn join_stored_spec(&mut self, library: &Library) -> Result<(), String> {
        let workflow = self.nodes.stored.clone();
        let (own, stored) = (workflow.spec(), workflow.status().stored_workflow_template_spec());
        let controls = |spec: &WorkflowSpec| (spec.has_suspend(), spec.suspend(), spec.shutdown());
        if !stored.exists() {
            let joined = join_specs(own, library.fetch(self.ctx.store(), &self.target.namespace)?.spec());
            self.templates = Templates::new(&workflow, joined.templates());
            self.joined_spec = Some(joined);
            self.say(WorkflowReason::SpecStored { library: library.name.clone() });
        } else if controls(own) != controls(stored) {
            self.joined_spec = Some(join_specs(own, stored));
        }
        self.workflow.metadata_mut().labels_mut().insert(library.label_key(), &library.name);
        Ok(())
    }

    fn apply_metadata(&mut self) -> Result<(), Stop> {
        let metadata = self.spec.workflow_metadata().clone();
        for (key, value) in metadata.labels().iter() {
            if let Some(fault) = label_fault(value) {
                return Err(format!("invalid label value {value:?} for label {key:?}: {fault}").into());
            }
            self.set_label(key, value);
        }
        for (key, value) in metadata.annotations().iter() {
            self.workflow.metadata_mut().annotations_mut().insert(key, value);
            define(&mut self.globals, format!("workflow.annotations.{key}"), value);
        }
        for (key, source) in metadata.labels_from().iter().map(|(key, source)| (key, source.expression())) {
            let failure = format!("failed to evaluate label {key:?} expression {source:?}");
            let value = match self.fill(&[], |scope| scope.evaluate(source)) {
                Ok(expr::Value::Text(value)) => value,
                Ok(other) => return Err(format!("{failure} evaluted to {other} but must be a string").into()),
                Err(Stop::Error(message)) => return Err(format!("{failure}: {message}").into()),
                Err(stop) => return Err(stop),
            };
            if let Some(fault) = label_fault(&value) {
                return Err(format!(
                    "invalid label value {value:?} for label {key:?} and expression {source:?}: {fault}"
                )
                .into());
            }
            self.set_label(key, &value);
        }
        Ok(())
    }

    fn set_label(&mut self, key: &str, value: &str) {
        self.workflow.metadata_mut().labels_mut().insert(key, value);
        define(&mut self.globals, format!("workflow.labels.{key}"), value);
    }
}
