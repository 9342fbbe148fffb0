//! A Workflow from its first look to its last: validate, run the entrypoint, run the exit handler, give the verdict.
//!
//! Upstream: `operate` in `workflow/controller/operator.go`.

use sai_lang::allowance::Excess;
use sai_lang::json::{Json, object, plain};
use sai_lang::tags::{Require, Variables};
use serde_json::Value;

use super::execute::TOO_DEEP;
use super::nodes::{is_completed, is_unsuccessful, pod_name, template_name};
use super::operation::{Call, Frame, Operation, Stop};
use super::parameters::{self, define};
use super::templates::{Library, Templates};
use super::{COMPLETED, PHASE, validate};
use crate::reason::workflow::{Bound, Flaw, WorkflowReason};

pub(crate) fn set_condition(workflow: &mut Value, kind: &str, holds: bool) {
    let known = workflow.items("status.conditions");
    let index = known.iter().position(|condition| condition.text("type") == kind).unwrap_or(known.len());
    let condition = object([("type", kind.into()), ("status", if holds { "True" } else { "False" }.into())]);
    workflow.set(&format!("status.conditions[{index}]"), condition);
}

impl Operation<'_, '_> {
    pub fn operate(&mut self) {
        let is_new = self.workflow.text("status.phase").is_empty();
        self.workflow.unset("status.message");
        let filled = match self.load_spec(is_new) {
            Ok(()) => self.fill_spec(),
            Err((phase, message)) => return self.finish(phase, &message),
        };
        if filled.is_err() && !self.is_abandoned {
            return;
        }
        if is_new {
            self.start();
        }
        // Pods are read before `suspend` is heeded: a suspended Workflow starts nothing, but records what ends.
        self.read_pods();
        // Nothing else wakes a Workflow at a deadline that has been put off.
        let undelayed = self.workflow.time("status.startedAt").zip(self.spec.int("activeDeadlineSeconds"));
        let undelayed = undelayed.map(|(started, seconds)| started + seconds);
        if let Some(deadline) =
            self.deadline().filter(|deadline| Some(*deadline) != undelayed && *deadline > self.now())
        {
            self.ctx.wake_at(deadline);
        }
        let running = self.nodes.all().any(|node| node.text("type") == "Pod" && node.text("phase") == "Running");
        set_condition(&mut self.workflow, "PodRunning", running);
        if self.spec.flag("suspend") {
            return self.say(WorkflowReason::WorkflowSuspended);
        }
        if self.check_spec_fields().is_ok() {
            self.run_entrypoint();
        }
    }

    /// Works out the spec to run. The error is the phase and message in which the Workflow ends instead.
    fn load_spec(&mut self, is_new: bool) -> Result<(), (&'static str, String)> {
        self.spec = self.workflow.at("spec").clone();
        if let Some(library) = Library::of(self.spec.at("workflowTemplateRef")) {
            self.join_stored_spec(&library).map_err(|message| {
                self.say(WorkflowReason::TemplateMissing { library: library.name });
                ("Error", message)
            })?;
        }
        self.templates = Templates::new(&self.workflow, self.spec.unset("templates").unwrap_or_default().items(""));
        if is_new
            && let Err(invalid) =
                validate::storing(&self.workflow, self.ctx.store(), &mut self.templates, self.allowance)
            && invalid.flaw != Flaw::TooLarge
        {
            self.say(WorkflowReason::Invalid { flaw: invalid.flaw, message: invalid.message.clone() });
            return Err(("Failed", format!("invalid spec: {}", invalid.message)));
        }
        self.globals = parameters::globals(self.ctx.store(), &self.workflow, &self.spec, self.now(), self.allowance)
            .map_err(|message| ("Failed", format!("failed to set global parameters: {message}")))?;
        Ok(())
    }

    fn fill_spec(&mut self) -> Result<(), Stop> {
        // Validation is paid for too, and a Workflow that was too large to validate must not start.
        if self.allowance.spend(0).is_err() {
            return Err(self.halt(Bound::Size(Excess::Total)));
        }
        let mut spec = self.spec.clone();
        // What the real controller cannot fill here is met again, and reported, by the template that uses it.
        self.in_scope(&[], |scope| scope.fill(&mut spec, Require::Nothing))?.ok();
        self.spec = spec;
        Ok(())
    }

    /// The WorkflowTemplate is read once. After that only a pause or a shutdown reaches the stored spec.
    fn join_stored_spec(&mut self, library: &Library) -> Result<(), String> {
        let mut stored = self.workflow.at("status.storedWorkflowTemplateSpec").clone();
        if stored.is_null() {
            let source = library.fetch(self.ctx.store(), &self.target.namespace)?;
            stored = parameters::join_specs(&self.spec, source.at("spec"));
            self.say(WorkflowReason::SpecStored { library: library.name.clone() });
        } else if ["suspend", "shutdown"].iter().any(|field| self.spec.at(field) != stored.at(field)) {
            stored = parameters::join_specs(&self.spec, &stored);
        }
        let label = if library.cluster_scope { "cluster-workflow-template" } else { "workflow-template" };
        self.workflow.set_label(&format!("workflows.argoproj.io/{label}"), &library.name);
        self.workflow.set("status.storedWorkflowTemplateSpec", stored.clone());
        self.spec = stored;
        Ok(())
    }

    fn set_phase(&mut self, phase: &str) {
        self.workflow.set("status.phase", phase);
        self.workflow.set_label(PHASE, phase);
        self.workflow.set_label(COMPLETED, &is_completed(phase).to_string());
        if !self.workflow.has("status.startedAt") {
            self.workflow.set("status.startedAt", self.ctx.now());
        }
    }

    fn start(&mut self) {
        for (key, value) in self.spec.entries("workflowMetadata.labels") {
            self.workflow.set_label(key, &plain(value));
        }
        for (key, value) in self.spec.entries("workflowMetadata.annotations") {
            self.workflow.set_annotation(key, &plain(value));
        }
        self.workflow.set_annotation("workflows.argoproj.io/pod-name-format", "v2");
        self.set_phase("Running");
        self.ctx.event(self.target, "WorkflowRunning", "Workflow Running");
        self.say(WorkflowReason::Started { entrypoint: self.spec.text("entrypoint").to_owned() });
    }

    fn finish(&mut self, phase: &str, message: &str) {
        self.set_phase(phase);
        self.workflow.set_or_unset("status.message", message);
        self.workflow.set("status.finishedAt", self.ctx.now());
        set_condition(&mut self.workflow, "Completed", true);
        if phase == "Succeeded" {
            self.ctx.event(self.target, "WorkflowSucceeded", "Workflow completed");
        } else {
            self.ctx.warning(self.target, "WorkflowFailed", message);
        }
        if phase == "Error" && self.nodes.phase(&self.target.name) == "Running" {
            self.mark(&self.target.name, "Error", Some("Workflow operation error"));
        }
        let assumed = self.ctx.cluster.is_assumed(&self.workflow);
        self.say(WorkflowReason::Finished { phase: phase.to_owned(), message: message.to_owned(), assumed });
    }

    /// Runs a top-level template, and says whether the Workflow may go on. An error here ends it.
    fn run_top(&mut self, call: &Call, context: &str) -> bool {
        let result = self.execute(call);
        if std::mem::take(&mut self.is_abandoned) {
            self.end_abandoned(call);
            return true;
        }
        let message = match result {
            Ok(()) => return true,
            Err(Stop::Wait) => return false,
            Err(Stop::Error(message)) => message,
            Err(Stop::Timeout) => "timeout".into(),
            Err(Stop::TooDeep) => TOO_DEEP.into(),
        };
        self.finish("Error", &format!("error in {context}: {message}"));
        false
    }

    fn run_entrypoint(&mut self) {
        let top = Frame::default();
        let step = object([
            ("template", self.spec.at("entrypoint").clone()),
            ("arguments", self.spec.at("arguments").clone()),
        ]);
        let entry = self.call(self.target.name.clone(), &step, &top);
        if !self.run_top(&entry, "entry template execution") {
            return;
        }
        let phase = self.nodes.phase(&entry.id).to_owned();
        define(&mut self.globals, "workflow.status", &phase);
        if super::hooks::has_hooks(&self.spec) {
            let failures = self.failures();
            define(&mut self.globals, "workflow.failures", failures);
        }
        match self.run_lifecycle_hooks(&entry, &self.spec.clone(), &Variables::new()) {
            Ok(true) if is_completed(&phase) => {}
            _ if is_completed(&phase) && std::mem::take(&mut self.is_abandoned) => self.end_abandoned(&entry),
            Err(Stop::Error(message)) => return self.mark_error(&entry.id, &message),
            _ => return,
        }
        // The verdict waits for the exit handler, whose failure can still undo a success.
        let Some(exit) = self.run_exit_handler(&phase) else { return };
        if phase == "Succeeded" && is_unsuccessful(exit.text("phase")) {
            self.say(WorkflowReason::ExitHandlerFailed);
            return self.finish(exit.text("phase"), exit.text("message"));
        }
        let message = match self.shutdown() {
            _ if phase == "Succeeded" => String::new(),
            strategy if strategy.is_empty() => self.nodes.get(&entry.id).text("message").to_owned(),
            strategy => format!("Stopped with strategy '{strategy}'"),
        };
        self.finish(&phase, &message);
    }

    /// The exit handler's node once it is done, null if none runs, or `None` meanwhile.
    fn run_exit_handler(&mut self, status: &str) -> Option<Value> {
        let Some(hook) = self.exit_hook(&self.spec) else { return Some(Value::Null) };
        let frame = Frame { in_exit_handler: true, ..Frame::default() };
        let call = Call { flag: Some("hooked"), ..self.call(format!("{}.onExit", self.target.name), &hook, &frame) };
        if !self.nodes.exists(&call.id) {
            if !self.may_run(true) {
                self.say(WorkflowReason::ExitHandlerSkipped);
                return Some(Value::Null);
            }
            self.say(WorkflowReason::ExitHandlerStarted { status: status.to_owned() });
        }
        let is_done = self.run_top(&call, "exit template execution ") && self.nodes.is_fulfilled(&call.id);
        is_done.then(|| self.nodes.get(&call.id).clone())
    }

    /// `{{workflow.failures}}`: a JSON list, quoted once more as a string.
    fn failures(&self) -> String {
        let failed = self.nodes.all().filter(|node| is_unsuccessful(node.text("phase"))).map(|node| {
            let mut entry =
                object(["displayName", "message", "phase", "finishedAt"].map(|field| (field, node.text(field).into())));
            entry.set("templateName", template_name(node));
            entry.set("podName", pod_name(&self.target.name, node.text("name"), template_name(node)));
            entry
        });
        let failed: Vec<Value> = failed.collect();
        Value::from(if failed.is_empty() { "null".to_owned() } else { Value::from(failed).to_string() }).to_string()
    }
}
