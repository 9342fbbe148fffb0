//! The state of one reconcile of one Workflow, and what all its parts share.
//!
//! Upstream: `newWorkflowOperationCtx`, `initializeNode`, `markNodePhase` in `workflow/controller/operator.go`.

use std::collections::BTreeMap;
use std::rc::Rc;

use sai_kinds::ObjectRef;
use sai_lang::allowance::Allowance;
use sai_lang::json::{Json, object};
use sai_lang::tags::Variables;
use sai_lang::time::Time;
use serde_json::Value;

use super::nodes::Nodes;
use super::templates::{Library, Templates};
use crate::cluster::Context;
use crate::reason::workflow::WorkflowReason;

/// Why a template did not get as far as it could.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Stop {
    /// It cannot go on now. Whatever called it stays Running.
    Wait,
    TooDeep,
    Timeout,
    Error(String),
}

impl From<String> for Stop {
    fn from(message: String) -> Stop {
        Stop::Error(message)
    }
}

/// The running `steps` or `dag` template in which a step stands. The Workflow's top level has the default.
#[derive(Clone, Default)]
pub(super) struct Frame {
    /// The id of its node.
    pub boundary: String,
    pub library: Option<Library>,
    pub template: Rc<Value>,
    /// The template as JSON, in which the controller looks for uses of a step's result.
    pub text: Rc<str>,
    pub in_exit_handler: bool,
}

impl Frame {
    /// The first word of the variables that describe its members.
    pub fn family(&self) -> &'static str {
        if self.template.has("dag") { "tasks" } else { "steps" }
    }
}

/// One call of a template, which becomes one node.
#[derive(Clone)]
pub(super) struct Call<'a> {
    pub name: String,
    pub id: String,
    /// The step, task or hook: it names the template and gives the arguments.
    pub step: &'a Value,
    pub frame: &'a Frame,
    /// `hooked` or `retried`.
    pub flag: Option<&'static str>,
    /// When `maxDuration` ends this attempt.
    pub deadline: Option<Time>,
}

pub(super) struct Operation<'a, 'b> {
    pub ctx: &'a mut Context<'b>,
    pub target: &'a ObjectRef,
    /// The changing copy, without its nodes.
    pub workflow: Value,
    /// The spec that runs, with its `workflow.*` tags filled and without its templates.
    pub spec: Value,
    pub nodes: Nodes,
    pub templates: Templates,
    pub globals: Variables,
    /// By node id.
    pub pods: BTreeMap<String, Rc<Value>>,
    /// Unfinished pods by boundary, and under `None` in all.
    pub active_pods: BTreeMap<Option<String>, i64>,
    pub depth: usize,
    /// The items of all the loops met so far.
    pub loop_items: usize,
    /// Pays for what the nodes and pods hold, and for all that is filled in.
    pub allowance: &'a Allowance,
    /// How often the walk has met something that the simulator cannot follow.
    pub halts: usize,
    /// It has met such a thing in a part that is being shut down, and so has no need to ask.
    pub is_abandoned: bool,
    pub reasons: Vec<WorkflowReason>,
}

impl Operation<'_, '_> {
    pub fn now(&self) -> Time {
        self.ctx.now()
    }

    pub fn say(&mut self, reason: WorkflowReason) {
        if self.reasons.last() != Some(&reason) {
            self.reasons.push(reason);
        }
    }

    pub fn call<'c>(&self, name: String, step: &'c Value, frame: &'c Frame) -> Call<'c> {
        Call { id: self.nodes.id(&name), name, step, frame, flag: None, deadline: None }
    }

    pub fn deadline(&self) -> Option<Time> {
        self.due(self.workflow.time("status.startedAt")?, self.spec.int("activeDeadlineSeconds")?)
    }

    /// When a time limit runs out. Time spent waiting for the learner's answer does not count.
    pub fn due(&self, since: Time, seconds: i64) -> Option<Time> {
        self.ctx.cluster.deadline(self.target, since, seconds)
    }

    pub fn is_past_deadline(&self) -> bool {
        self.deadline().is_some_and(|deadline| self.now() >= deadline)
    }

    /// `Stop`, `Terminate` or empty.
    pub fn shutdown(&self) -> String {
        self.spec.text("shutdown").to_owned()
    }

    /// Whether a shutdown still lets this part of the Workflow run.
    pub fn may_run(&self, in_exit_handler: bool) -> bool {
        match self.spec.text("shutdown") {
            "Terminate" => false,
            "Stop" => in_exit_handler,
            _ => true,
        }
    }

    pub fn mark(&mut self, id: &str, phase: &str, message: Option<&str>) -> bool {
        self.nodes.mark(id, phase, message, self.ctx.now())
    }

    /// Puts a node in Error, and explains that if it is news.
    pub fn mark_error(&mut self, id: &str, message: &str) {
        if self.mark(id, "Error", Some(message)) {
            self.say(WorkflowReason::NodeError { node: self.nodes.label(id), message: message.to_owned() });
        }
    }

    /// Adds the call's node unless it exists, and says whether it did.
    pub fn add_node(&mut self, call: &Call, kind: &str, phase: &str, message: &str) -> bool {
        if self.nodes.exists(&call.id) {
            return false;
        }
        let own_name = if self.spec.has("workflowTemplateRef") { "" } else { &self.target.name };
        let scope = call.frame.library.as_ref().map_or_else(|| format!("local/{own_name}"), Library::scope);
        let mut node = object([
            ("id", call.id.as_str().into()),
            ("name", call.name.as_str().into()),
            ("displayName", self.display_name(call).into()),
            ("type", kind.into()),
            ("templateName", call.step.at("template").clone()),
            ("templateRef", call.step.at("templateRef").clone()),
            ("templateScope", scope.into()),
            ("startedAt", self.now().into()),
        ]);
        node.set_or_unset("boundaryID", call.frame.boundary.as_str());
        if let Some(flag) = call.flag {
            node.slot("nodeFlag").set(flag, true);
        }
        self.nodes.insert(&call.id, node);
        self.mark(&call.id, phase, Some(message));
        true
    }

    /// The node's name within its template: `build[0].test` is `test`.
    pub fn display_name(&self, call: &Call) -> String {
        let boundary = self.nodes.get(&call.frame.boundary).text("name");
        let Some(rest) = call.name.strip_prefix(boundary).filter(|_| !boundary.is_empty()) else {
            return call.name.clone();
        };
        let after_group = rest.strip_prefix('[').and_then(|rest| rest.split_once(']')).map_or(rest, |(_, after)| after);
        after_group.strip_prefix('.').unwrap_or(rest).to_owned()
    }

    /// Records that a call could not be made.
    pub fn reject(&mut self, call: &Call, message: &str) {
        self.add_node(call, "Skipped", "Pending", "");
        self.mark_error(&call.id, message);
    }
}
