//! Exit handlers and lifecycle hooks, of the Workflow and of its steps.
//!
//! Upstream: `executeWfLifeCycleHook`, `executeTmplLifeCycleHook` in `workflow/controller/hooks.go`; `runOnExitNode` in
//! `workflow/controller/exit_handler.go`.

use sai_lang::json::{Json, object};
use sai_lang::tags::{Require, Variables};
use serde_json::Value;

use super::members::fill_arguments;
use super::nodes::is_completed;
use super::operation::{Call, Frame, Operation, Stop};
use super::outputs::define_outputs;
use super::parameters::define;
use crate::reason::workflow::WorkflowReason;

pub(super) fn has_hooks(step: &Value) -> bool {
    step.has("hooks") || step.has("onExit")
}

impl Operation<'_, '_> {
    /// The exit handler of a spec, step or task. With no arguments of its own it gets the Workflow's.
    pub fn exit_hook(&self, holder: &Value) -> Option<Value> {
        let named = holder["onExit"].as_str().filter(|name| !name.is_empty());
        let mut hook =
            named.map(|name| object([("template", name.into())])).or(holder["hooks"].get("exit").cloned())?;
        if hook.items("arguments.parameters").is_empty() {
            hook.set("arguments", self.spec.at("arguments").clone());
        }
        Some(hook)
    }

    /// Runs the hooks of a step or task that has a node, and says whether they are all done.
    pub fn run_member_hooks(&mut self, member: &Call, variables: &Variables) -> Result<bool, Stop> {
        if !has_hooks(member.step) || !self.nodes.exists(&member.id) {
            return Ok(true);
        }
        let described = self.with_own_result(member, variables)?;
        Ok(self.run_lifecycle_hooks(member, member.step, &described)? && self.run_exit_hook(member, variables)?)
    }

    fn with_own_result(&mut self, member: &Call, variables: &Variables) -> Result<Variables, Stop> {
        self.spend(variables.iter().map(|(name, value)| name.len() + value.as_ref().map_or(0, String::len)).sum())?;
        let mut variables = variables.clone();
        let name = member.step.text("name").split('(').next().unwrap_or_default();
        let prefix = format!("{}.{name}", member.frame.family());
        define(&mut variables, format!("{prefix}.status"), self.nodes.phase(&member.id));
        define_outputs(&mut variables, &prefix, self.nodes.get(&member.id).at("outputs"));
        Ok(variables)
    }

    /// Runs the exit handler of a step or task that has ended, and says whether nothing of it is outstanding.
    pub fn run_exit_hook(&mut self, member: &Call, variables: &Variables) -> Result<bool, Stop> {
        let hook =
            self.exit_hook(member.step).filter(|_| is_completed(self.nodes.phase(&member.id)) && self.may_run(true));
        let Some(hook) = hook else { return Ok(true) };
        let variables = self.with_own_result(member, variables)?;
        if hook.has("expression") && !self.holds(hook.text("expression"), &variables)? {
            return Ok(true);
        }
        let frame = Frame { in_exit_handler: true, ..member.frame.clone() };
        self.run_hook(member, "onExit", hook, &frame, &variables)
    }

    /// Runs each hook but `exit` whose expression is true or once was, and says whether they are all done.
    pub fn run_lifecycle_hooks(&mut self, parent: &Call, holder: &Value, variables: &Variables) -> Result<bool, Stop> {
        let mut done = true;
        for (name, hook) in holder.entries("hooks").filter(|(name, _)| *name != "exit") {
            let suffix = format!("hooks.{name}");
            let started = self.nodes.exists(&self.nodes.id(&format!("{}.{suffix}", parent.name)));
            if started || self.holds(hook.text("expression"), variables)? {
                done &= self.run_hook(parent, &suffix, hook.clone(), parent.frame, variables)?;
            }
        }
        Ok(done)
    }

    fn run_hook(
        &mut self,
        parent: &Call,
        suffix: &str,
        mut hook: Value,
        frame: &Frame,
        variables: &Variables,
    ) -> Result<bool, Stop> {
        self.spend_on(&hook)?;
        self.fill(&[variables], |scope| fill_arguments(&mut hook, scope, Require::Nothing))?;
        let call = Call { flag: Some("hooked"), ..self.call(format!("{}.{suffix}", parent.name), &hook, frame) };
        let is_new = !self.nodes.exists(&call.id);
        // A hook that goes wrong leaves its own node in Error, and its step's result as it was.
        let result = self.execute(&call);
        if self.nodes.exists(&call.id) {
            self.nodes.link(&parent.id, &call.id);
            if is_new {
                self.say(WorkflowReason::HookStarted { node: self.nodes.label(&parent.id), hook: suffix.to_owned() });
            }
        }
        Ok(result != Err(Stop::Wait) && self.nodes.is_fulfilled(&call.id))
    }
}
