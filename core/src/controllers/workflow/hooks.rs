//! Exit handlers and lifecycle hooks, of the Workflow and of its steps. Validation never looks at their templates, so
//! a mistake in one shows only here.
//!
//! Upstream: `executeWfLifeCycleHook`, `executeTmplLifeCycleHook` in `workflow/controller/hooks.go`; `runOnExitNode` in
//! `workflow/controller/exit_handler.go`.

use sai_kinds::views::{Hook, Map, Step};
use sai_kinds::workflow::EXIT_HOOK;
use sai_lang::tags::Require;

use super::members::fill_arguments;
use super::operation::{Call, Frame, Operation, Role, Stop};
use super::scope::LocalScope;
use crate::reason::workflow::WorkflowReason;

impl Operation<'_, '_> {
    /// The exit handler of a spec, step or task. With no arguments of its own it gets the Workflow's.
    pub fn exit_hook(&self, on_exit: &str, hooks: &Map<Hook>) -> Option<Hook> {
        let named = (!on_exit.is_empty()).then(|| Hook::build(|hook| _ = hook.set_template(on_exit)));
        let mut hook = named.or_else(|| hooks.get(EXIT_HOOK).cloned())?;
        if hook.arguments().parameters().is_empty() && hook.arguments().artifacts().is_empty() {
            hook.set_arguments(self.spec.arguments());
        }
        Some(hook)
    }

    /// Runs the Workflow's lifecycle hooks, and says whether none is outstanding. One that breaks fails the entry node.
    pub fn run_workflow_hooks(&mut self, entry: &Call) -> bool {
        let holder = Step::build(|holder| _ = holder.set_hooks(self.spec.hooks()));
        match self.run_hooks_of(&Call { step: &holder, ..entry.clone() }, None) {
            Err(Stop::Error(message)) => {
                self.mark_error(&entry.id, &message);
                true
            }
            result => result == Ok(true),
        }
    }

    /// Runs each hook but `exit` of a step or task, and says whether they are all done.
    pub fn run_lifecycle_hooks(&mut self, member: &Call, scope: &mut LocalScope) -> Result<bool, Stop> {
        self.run_hooks_of(member, Some(scope))
    }

    /// A hook runs if its expression is true or once was.
    fn run_hooks_of(&mut self, parent: &Call, mut scope: Option<&mut LocalScope>) -> Result<bool, Stop> {
        let mut is_done = true;
        for (name, hook) in parent.step.lifecycle_hooks() {
            let suffix = format!("hooks.{name}");
            let has_started = self.nodes.exists(&self.nodes.id(&format!("{}.{suffix}", parent.name)));
            if has_started || self.hook_holds(parent, &suffix, hook, scope.as_deref())? {
                // Its arguments are left alone until its step has outputs.
                let scope = scope.as_deref_mut().filter(|_| self.nodes.last_attempt(&parent.id).has_outputs());
                is_done &= self.run_hook(parent, &suffix, hook, parent.frame, scope)?;
            }
        }
        Ok(is_done)
    }

    /// Runs the exit handler of a step or task that has ended, and says whether nothing of it is outstanding.
    pub fn run_exit_hook(&mut self, member: &Call, scope: &mut LocalScope) -> Result<bool, Stop> {
        let is_due = self.nodes.get(&member.id).is_completed() && self.shutdown_of(true).is_none();
        let Some(hook) = self.exit_hook(member.step.on_exit(), member.step.hooks()).filter(|_| is_due) else {
            return Ok(true);
        };
        if !hook.expression().is_empty() && !self.hook_holds(member, "onExit", &hook, Some(scope))? {
            return Ok(true);
        }
        let frame = Frame { in_exit_handler: true, ..member.frame.clone() };
        self.run_hook(member, "onExit", &hook, &frame, Some(scope))
    }

    fn hook_holds(
        &mut self,
        parent: &Call,
        suffix: &str,
        hook: &Hook,
        scope: Option<&LocalScope>,
    ) -> Result<bool, Stop> {
        let holds = match hook.expression() {
            "" => Err(Stop::Error(format!("Expression required for hook {}.{suffix}", parent.name))),
            source => self.holds(source, &scope.unwrap_or(&LocalScope::default()).values),
        };
        holds.inspect_err(|stop| self.note_broken_hook(parent, suffix, stop))
    }

    fn note_broken_hook(&mut self, parent: &Call, suffix: &str, stop: &Stop) {
        if let Stop::Error(message) = stop {
            let (node, hook, message) = (self.nodes.label(&parent.id), suffix.to_owned(), message.clone());
            self.say(WorkflowReason::HookBroken { node, hook, message });
        }
    }

    fn run_hook(
        &mut self,
        parent: &Call,
        suffix: &str,
        hook: &Hook,
        frame: &Frame,
        scope: Option<&mut LocalScope>,
    ) -> Result<bool, Stop> {
        self.spend_on(hook.json())?;
        let mut step = Step::from(hook.json().clone());
        if let Some(scope) = scope {
            // The items of a task's loop go by the task's name, and those of a step's by their own.
            let name = parent.step.name();
            let name = if frame.template.has_dag() { name.split('(').next().unwrap_or(name) } else { name };
            scope.add_declared_outputs(
                &format!("{}.{name}", frame.family()),
                self.nodes.last_attempt(&parent.id).outputs(),
            );
            self.fill(&[&scope.values], |scope| fill_arguments(&mut step, scope, Require::Nothing))?;
            let resolved = self.resolve_artifacts(step.arguments_mut(), scope, |_| true)?;
            resolved.map_err(|why| format!("unable to resolve references: {why}"))?;
        }
        let call = Call { role: Role::Hook, ..self.call(format!("{}.{suffix}", parent.name), &step, frame) };
        let is_new = !self.nodes.exists(&call.id);
        let result = self.execute(&call);
        let is_broken = matches!(result, Err(Stop::Error(_)));
        if self.nodes.exists(&call.id) && (!is_broken || suffix == "onExit") {
            self.nodes.link(&parent.id, &call.id);
        }
        match result {
            Err(stop @ Stop::Error(_)) => {
                self.note_broken_hook(parent, suffix, &stop);
                return Err(stop);
            }
            _ if is_new && self.nodes.exists(&call.id) => {
                self.say(WorkflowReason::HookStarted { node: self.nodes.label(&parent.id), hook: suffix.to_owned() });
            }
            _ => {}
        }
        Ok(self.nodes.get(&call.id).is_fulfilled())
    }
}
