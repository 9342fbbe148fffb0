//! Submits a Workflow as `argo submit` does. Unlike kubectl, it checks the Workflow before anything is stored.
//!
//! Upstream: `CreateWorkflow` in `server/workflow/workflow_server.go`; `overrideParameters` in `workflow/util/util.go`.

use std::fmt;
use std::rc::Rc;

use sai_kinds::views::{List, Parameter, Workflow};
use serde_json::Value;

use super::templates::Library;
use super::validate::{self, Invalid};
use crate::api::{Refusal, admit};
use crate::cluster::{Context, apply};
use crate::korean::Korean;
use crate::store::Store;

pub(crate) enum SubmitError {
    /// By the API server.
    Refused(Box<Refusal>),
    Invalid(Invalid),
}

impl From<Refusal> for SubmitError {
    fn from(refusal: Refusal) -> Self {
        SubmitError::Refused(Box::new(refusal))
    }
}

impl fmt::Display for SubmitError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            SubmitError::Refused(refusal) => write!(out, "{refusal}"),
            SubmitError::Invalid(invalid) => {
                write!(out, "rpc error: code = InvalidArgument desc = {}", invalid.message)
            }
        }
    }
}

impl Korean for SubmitError {
    fn korean(&self) -> String {
        match self {
            SubmitError::Refused(refusal) => refusal.korean(),
            SubmitError::Invalid(invalid) => invalid.flaw.korean(),
        }
    }
}

/// `workflow` names its namespace.
pub(crate) fn submit(ctx: &mut Context, mut workflow: Workflow) -> Result<Rc<Value>, SubmitError> {
    let plan = plan(ctx.store(), &mut workflow)?;
    Ok(apply::commit(ctx, plan, workflow.json())?.object)
}

/// What [`submit`] would store.
pub(crate) fn preview(store: &Store, mut workflow: Workflow) -> Result<Value, SubmitError> {
    Ok(plan(store, &mut workflow)?.object)
}

fn plan(store: &Store, workflow: &mut Workflow) -> Result<admit::Plan, SubmitError> {
    spell_parameters_as_text(workflow.json_mut());
    let plan = admit::plan_create(store, workflow.json(), workflow.namespace())?;
    validate::check_for_running(&plan.object, store).map_err(SubmitError::Invalid)?;
    Ok(plan)
}

/// The Workflow that `argo submit --from` makes of a WorkflowTemplate.
pub(crate) fn from_template(namespace: &str, library: &Library) -> Workflow {
    let mut workflow = Workflow::named(namespace, "");
    workflow
        .metadata_mut()
        .set_generate_name(format!("{}-", library.name))
        .labels_mut()
        .insert(library.label_key(), &library.name);
    let reference = workflow.spec_mut().workflow_template_ref_mut();
    reference.set_name(&library.name).set_cluster_scope(library.cluster_scope.then_some(true));
    workflow
}

/// Puts each name and value in place of the parameter of that name.
pub(crate) fn override_parameters(workflow: &mut Workflow, given: &[(String, String)]) {
    if given.is_empty() {
        return;
    }
    let new = given.iter().map(|(name, value)| Parameter::build(|it| _ = it.set_name(name).set_value(value)));
    let kept =
        workflow.spec().arguments().parameters().iter().filter(|old| given.iter().all(|(name, _)| name != old.name()));
    let parameters: List<Parameter> = new.chain(kept.cloned()).collect();
    if workflow.status().has_stored_workflow_template_spec() {
        workflow.status_mut().stored_workflow_template_spec_mut().arguments_mut().set_parameters(&parameters);
    }
    workflow.spec_mut().arguments_mut().set_parameters(parameters);
}

/// Argo's client reads a bare number or Boolean in a parameter as text. The API server would refuse it.
pub(crate) fn spell_parameters_as_text(tree: &mut Value) {
    fn spell(value: &mut Value) {
        match value {
            Value::Number(number) if number.is_f64() => *value = number.as_f64().unwrap_or_default().to_string().into(),
            Value::Number(_) | Value::Bool(_) => *value = value.to_string().into(),
            Value::Array(choices) => choices.iter_mut().for_each(spell),
            _ => {}
        }
    }
    match tree {
        Value::Array(items) => items.iter_mut().for_each(spell_parameters_as_text),
        Value::Object(fields) => {
            for parameter in fields.get_mut("parameters").and_then(Value::as_array_mut).into_iter().flatten() {
                for pointer in ["/value", "/default", "/enum", "/description", "/valueFrom/default"] {
                    parameter.pointer_mut(pointer).into_iter().for_each(spell);
                }
            }
            fields
                .iter_mut()
                .filter(|(key, _)| *key != "withItems")
                .for_each(|(_, inner)| spell_parameters_as_text(inner));
        }
        _ => {}
    }
}
