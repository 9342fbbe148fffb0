//! The state of one reconcile of one Workflow, and what all its parts share.
//!
//! Upstream: `newWorkflowOperationCtx`, `initializeNode` in `workflow/controller/operator.go`.

use std::collections::BTreeMap;
use std::rc::Rc;

use sai_kinds::ObjectRef;
use sai_kinds::views::{List, Node, Pod, Step, Template, Volume, Workflow, WorkflowSpec, omit_empty};
use sai_kinds::workflow::{NodePhase, NodeType, Shutdown};
use sai_lang::allowance::Allowance;
use sai_lang::tags::Variables;
use sai_lang::time::Time;
use serde_json::Value;

use super::memo::{Filled, Memo, Pods};
use super::nodes::Nodes;
use super::templates::{Library, Templates};
use crate::cluster::Context;
use crate::reason::workflow::WorkflowReason;

/// The parts of a status that grow with the Workflow. They are not copied for a reconcile.
pub(super) const BULK: [&str; 3] = ["nodes", "storedTemplates", "storedWorkflowTemplateSpec"];

/// A copy of a map, but for these keys.
pub(super) fn without(map: &Value, keys: &[&str]) -> Value {
    let kept = map.as_object().into_iter().flatten().filter(|(key, _)| !keys.contains(&key.as_str()));
    Value::Object(kept.map(|(key, value)| (key.clone(), value.clone())).collect())
}

/// Why a template did not get as far as it could.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Stop {
    /// It cannot go on now. Whatever called it stays Running.
    Wait,
    /// The same, where `parallelism` or `failFast` would stop its siblings too.
    NoRoom,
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
    pub template: Rc<Template>,
    /// The template as JSON, in which the controller looks for uses of a step's result.
    pub text: Rc<str>,
    pub in_exit_handler: bool,
}

impl Frame {
    /// The first word of the variables that describe its members.
    pub fn family(&self) -> &'static str {
        if self.template.has_dag() { "tasks" } else { "steps" }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Member,
    Hook,
    Attempt,
}

/// One call of a template, which becomes one node.
#[derive(Clone)]
pub(super) struct Call<'a> {
    pub name: String,
    pub id: String,
    /// The step, task or hook: it names the template and gives the arguments.
    pub step: &'a Step,
    pub frame: &'a Frame,
    pub role: Role,
    /// When `maxDuration` ends this attempt.
    pub deadline: Option<Time>,
}

pub(super) struct Operation<'a, 'b> {
    pub ctx: &'a mut Context<'b>,
    pub target: &'a ObjectRef,
    /// The changing copy, without its spec and the [`BULK`] of its status.
    pub workflow: Workflow,
    /// The spec that runs, with its `workflow.*` tags filled and without its templates.
    pub spec: WorkflowSpec,
    /// A `status.storedWorkflowTemplateSpec` to write.
    pub joined_spec: Option<WorkflowSpec>,
    /// `spec.volumes`, which the outputs of steps go on filling.
    pub volumes: List<Volume>,
    pub nodes: Nodes,
    pub templates: Templates,
    pub pods: Pods,
    pub filled: Filled,
    pub globals: Variables,
    /// The learner's values for expressions that are not simulated.
    pub stated: Variables,
    /// Unfinished pods by boundary, and under `None` in all.
    pub active_pods: BTreeMap<Option<String>, i64>,
    /// The node that the entry template gave back in place of its own.
    pub entry_stand_in: Option<String>,
    pub depth: usize,
    /// The items of all the loops unrolled in this reconcile.
    pub loop_items: usize,
    /// Pays for what the nodes and pods hold, and for all that is filled in.
    pub allowance: &'a Allowance,
    /// The part of that which was held already.
    pub held_bytes: usize,
    /// How often the walk has met something that the simulator cannot follow.
    pub halts: usize,
    /// It has met such a thing in a part that is being shut down, and so has no need to ask.
    pub is_abandoned: bool,
    pub reasons: Vec<WorkflowReason>,
}

impl<'a, 'b> Operation<'a, 'b> {
    pub fn new(
        ctx: &'a mut Context<'b>,
        target: &'a ObjectRef,
        stored: Rc<Workflow>,
        allowance: &'a Allowance,
    ) -> Self {
        let Memo { index, templates, pods, filled, .. } = Memo::take(ctx, target, &stored);
        let mut workflow = Workflow::from(without(stored.json(), &["spec", "status"]));
        workflow.set_status(without(stored.status().json(), &BULK));
        Operation {
            ctx,
            target,
            workflow,
            spec: WorkflowSpec::new(),
            joined_spec: None,
            volumes: List::new(),
            held_bytes: index.bytes + pods.bytes,
            nodes: Nodes { stored, changed: BTreeMap::new(), index },
            templates,
            pods,
            filled,
            globals: Variables::new(),
            stated: Variables::new(),
            active_pods: BTreeMap::new(),
            entry_stand_in: None,
            depth: 0,
            loop_items: 0,
            allowance,
            halts: 0,
            is_abandoned: false,
            reasons: Vec::new(),
        }
    }

    pub fn now(&self) -> Time {
        self.ctx.now()
    }

    pub fn say(&mut self, reason: WorkflowReason) {
        if self.reasons.last() != Some(&reason) {
            self.reasons.push(reason);
        }
    }

    pub fn call<'c>(&self, name: String, step: &'c Step, frame: &'c Frame) -> Call<'c> {
        Call { id: self.nodes.id(&name), name, step, frame, role: Role::Member, deadline: None }
    }

    /// The pod of an unfinished node.
    pub fn pod(&self, id: &str) -> Option<Rc<Pod>> {
        self.ctx.get(self.pods.open.get(id)?).map(Pod::shared)
    }

    pub fn deadline(&self) -> Option<Time> {
        self.due(self.workflow.status().started_at()?, self.spec.active_deadline_seconds()?)
    }

    /// When a time limit runs out. Time spent waiting for the learner's answer does not count.
    pub fn due(&self, since: Time, seconds: i64) -> Option<Time> {
        self.ctx.cluster.deadline(self.target, since, seconds)
    }

    pub fn is_past_deadline(&self) -> bool {
        self.deadline().is_some_and(|deadline| self.now() >= deadline)
    }

    /// The shutdown that forbids this part of the Workflow to run.
    pub fn shutdown_of(&self, in_exit_handler: bool) -> Option<Shutdown> {
        self.spec.shutdown().filter(|strategy| *strategy == Shutdown::Terminate || !in_exit_handler)
    }

    pub fn mark(&mut self, id: &str, phase: NodePhase) -> bool {
        self.nodes.mark(id, phase, None, self.ctx.now())
    }

    pub fn mark_with(&mut self, id: &str, phase: NodePhase, message: &str) -> bool {
        self.nodes.mark(id, phase, Some(message), self.ctx.now())
    }

    /// Puts a node in Error, and explains that if it is news.
    pub fn mark_error(&mut self, id: &str, message: &str) {
        if self.mark_with(id, NodePhase::Error, message) {
            self.say(WorkflowReason::NodeError { node: self.nodes.label(id), message: message.to_owned() });
        }
    }

    /// Adds the call's node, which is not final yet, unless it exists. Says whether it did.
    pub fn add_node(&mut self, call: &Call, kind: NodeType, phase: NodePhase) -> bool {
        if self.nodes.exists(&call.id) {
            return false;
        }
        let own_name = if self.spec.has_workflow_template_ref() { "" } else { &self.target.name };
        let scope = call.frame.library.as_ref().map_or_else(|| format!("local/{own_name}"), Library::scope);
        let mut node = Node::new();
        node.set_id(&call.id).set_name(&call.name).set_display_name(self.display_name(call));
        node.set_type(kind).set_phase(phase).set_started_at(self.now());
        node.set_template_name(omit_empty(call.step.template())).set_template_ref(call.step.template_ref());
        node.set_template_scope(scope).set_boundary_id(omit_empty(call.frame.boundary.as_str()));
        match call.role {
            Role::Member => {}
            Role::Hook => _ = node.node_flag_mut().set_hooked(true),
            Role::Attempt => _ = node.node_flag_mut().set_retried(true),
        }
        self.nodes.insert(node);
        true
    }

    /// Ends a call that does not run, unless it has a node. Says whether it did.
    pub fn pass_over(&mut self, call: &Call, phase: NodePhase, message: &str) -> bool {
        self.add_node(call, NodeType::Skipped, NodePhase::Pending) && self.mark_with(&call.id, phase, message)
    }

    /// The node's name within its template: `build[0].test` is `test`.
    pub fn display_name(&self, call: &Call) -> String {
        let boundary = self.nodes.get(&call.frame.boundary).name();
        let Some(rest) = call.name.strip_prefix(boundary).filter(|_| !boundary.is_empty()) else {
            return call.name.clone();
        };
        let after_group = rest.strip_prefix('[').and_then(|rest| rest.split_once(']')).map_or(rest, |(_, after)| after);
        after_group.strip_prefix('.').unwrap_or(rest).to_owned()
    }

    /// Records that a call could not be made.
    pub fn reject(&mut self, call: &Call, message: &str) {
        self.add_node(call, NodeType::Skipped, NodePhase::Pending);
        self.mark_error(&call.id, message);
    }
}
