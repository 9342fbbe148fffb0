//! `steps` templates: groups that run in order, each of steps that run side by side.
//!
//! Upstream: `executeSteps` in `workflow/controller/steps.go`.

use sai_lang::json::Json;
use sai_lang::tags::Variables;
use serde_json::Value;

use super::members::{continues_on, is_loop};
use super::nodes::is_unsuccessful;
use super::operation::{Call, Frame, Operation, Stop};
use super::parameters;
use crate::reason::workflow::WorkflowReason;

impl Operation<'_, '_> {
    pub fn run_steps(&mut self, name: &str, frame: &Frame) -> Result<(), Stop> {
        let mut variables = parameters::inputs(&frame.template);
        let mut previous: Option<String> = None;
        let mut failure = None;
        let group_id = |index: usize| self.nodes.id(&format!("{name}[{index}]"));
        let last = (0..frame.template.items("steps").len()).map(group_id).take_while(|id| self.nodes.exists(id)).last();
        // Each group hangs from all before it, so one walk from either end mostly answers for them all.
        let is_tail_open = last.is_some_and(|last| !self.nodes.leaves_are_fulfilled(&last));
        let mut is_rest_done = false;
        for (index, steps) in frame.template.items("steps").iter().map(|group| group.items("")).enumerate() {
            let group = self.call(format!("{name}[{index}]"), &Value::Null, frame);
            self.add_group(&group, previous.as_deref())?;
            // The controller goes over a finished group again while anything after it is unfinished.
            is_rest_done = self.nodes.is_fulfilled(&group.id)
                && !is_tail_open
                && (is_rest_done || self.nodes.leaves_are_fulfilled(&group.id));
            if !is_rest_done {
                match self.run_group(&group, steps, &variables) {
                    Err(Stop::Error(message)) => self.mark_error(&group.id, &message),
                    Err(Stop::Timeout) => drop(self.mark(&group.id, "Failed", Some("timeout"))),
                    _ => {}
                }
            }
            if !self.nodes.is_fulfilled(&group.id) {
                return Ok(());
            }
            previous = Some(group.id.clone());
            if is_unsuccessful(self.nodes.phase(&group.id)) {
                failure = Some(self.nodes.get(&group.id).text("message").to_owned());
                break;
            }
            self.describe_group(&group, steps, &mut variables)?;
        }
        let last_steps = previous.map(|group| self.nodes.children(&group)).unwrap_or_default();
        self.nodes.set(&frame.boundary, "outboundNodes", self.nodes.outbound(&last_steps).into());
        if failure.is_none() {
            self.conclude_outputs(frame, &variables)?;
        }
        self.mark(&frame.boundary, if failure.is_some() { "Failed" } else { "Succeeded" }, failure.as_deref());
        Ok(())
    }

    /// Hangs a new group from the ends of the one before it.
    fn add_group(&mut self, group: &Call, previous: Option<&str>) -> Result<(), Stop> {
        if self.nodes.exists(&group.id) {
            return Ok(());
        }
        self.make_room(1)?;
        self.add_node(group, "StepGroup", "Running", "");
        let parents = match previous.map(|previous| self.nodes.children(previous)) {
            Some(steps) if !steps.is_empty() => self.nodes.outbound(&steps),
            _ => vec![previous.unwrap_or(&group.frame.boundary).to_owned()],
        };
        for parent in parents {
            self.nodes.link(&parent, &group.id);
        }
        Ok(())
    }

    /// The group's steps with their references filled and their loops unrolled.
    fn expand_group(&mut self, group: &Call, steps: &[Value], variables: &Variables) -> Result<Vec<Value>, Stop> {
        let filled: Result<Vec<Value>, Stop> = steps.iter().map(|step| self.fill_references(step, variables)).collect();
        let filled = filled.map_err(|stop| match stop {
            Stop::Error(message) => Stop::Error(format!("failed to resolve references: {message}")),
            other => other,
        })?;
        let is_new = !self.nodes.get(&group.id).has("children");
        let mut expanded = Vec::new();
        for (step, filled) in steps.iter().zip(filled) {
            let items = self.expand(filled, variables)?;
            if items.is_empty() {
                let call = self.step_call(group, step);
                self.skip_empty_loop(&call);
                self.nodes.link(&group.id, &call.id);
            } else if is_new && is_loop(step) {
                self.say(WorkflowReason::LoopExpanded { node: step.text("name").to_owned(), items: items.len() });
            }
            expanded.extend(items);
        }
        Ok(expanded)
    }

    fn step_call<'c>(&self, group: &Call<'c>, step: &'c Value) -> Call<'c> {
        self.call(format!("{}.{}", group.name, step.text("name")), step, group.frame)
    }

    fn run_group(&mut self, group: &Call, steps: &[Value], variables: &Variables) -> Result<(), Stop> {
        let steps = self.expand_group(group, steps, variables)?;
        let calls: Vec<Call> = steps.iter().map(|step| self.step_call(group, step)).collect();
        for call in &calls {
            let result = match self.passes_when(call) {
                Ok(true) => self.execute(call).map_err(|stop| match stop {
                    Stop::Error(message) => {
                        Stop::Error(format!("step group deemed errored due to child {} error: {message}", call.name))
                    }
                    other => other,
                }),
                other => other.map(drop),
            };
            if self.nodes.exists(&call.id) {
                self.nodes.link(&group.id, &call.id);
            }
            if matches!(result, Err(Stop::Error(_) | Stop::Timeout)) {
                return result;
            }
        }
        let mut done = true;
        for call in &calls {
            done &= self.run_member_hooks(call, variables)? && self.nodes.is_fulfilled(&call.id);
        }
        if done && !self.nodes.is_fulfilled(&group.id) {
            self.conclude_group(group, &calls);
        }
        Ok(())
    }

    fn conclude_group(&mut self, group: &Call, calls: &[Call]) {
        let mut failed = calls.iter().filter(|call| is_unsuccessful(self.nodes.phase(&call.id)));
        let fatal = failed.clone().find(|call| !continues_on(call.step, self.nodes.phase(&call.id)));
        match (fatal, failed.next()) {
            (Some(call), _) => {
                self.mark(&group.id, "Failed", Some(&format!("child '{}' failed", call.id)));
                self.say(WorkflowReason::GroupFailed { node: self.nodes.label(&call.id) });
            }
            (None, tolerated) => {
                self.mark(&group.id, "Succeeded", None);
                self.say(match tolerated {
                    Some(call) => WorkflowReason::ContinuedOn { node: self.nodes.label(&call.id) },
                    None => WorkflowReason::GroupSucceeded { group: group.name.clone(), steps: calls.len() },
                });
            }
        }
    }

    fn describe_group(&mut self, group: &Call, steps: &[Value], variables: &mut Variables) -> Result<(), Stop> {
        for step in steps {
            let call = self.step_call(group, step);
            if self.nodes.exists(&call.id) {
                self.describe(variables, group.frame, step, &call.id)?;
                continue;
            }
            let (mut items, prefix) = (self.nodes.children(&group.id), format!("{}(", call.name));
            items.retain(|id| {
                self.nodes.get(id).text("name").starts_with(&prefix) && self.nodes.get(id).text("type") != "Skipped"
            });
            if !items.is_empty() {
                self.describe_loop(variables, &format!("steps.{}", step.text("name")), &items)?;
            }
            // A loop has no node of its own, so its status is that of its group.
            self.describe(variables, group.frame, step, &group.id)?;
        }
        Ok(())
    }
}
