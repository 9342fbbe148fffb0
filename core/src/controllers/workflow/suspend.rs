//! `suspend` templates, which wait for a duration or for `argo resume`.
//!
//! Upstream: `executeSuspend` in `workflow/controller/operator.go`.

use sai_kinds::views::{Node, Template};
use sai_kinds::workflow::{NodePhase, NodeType};

use super::operation::{Call, Operation, Stop};
use super::parameters::{named, seconds};
use crate::reason::workflow::WorkflowReason;

/// Gives the outputs that nobody supplied their defaults.
pub(crate) fn settle_supplied_outputs(node: &mut Node) -> Result<(), String> {
    for place in 0..node.outputs().parameters().len() {
        let parameter = &mut node.outputs_mut().parameters_mut()[place];
        if parameter.value_from().has_supplied() {
            let default = parameter.value_from().default_().map(str::to_owned).ok_or_else(|| {
                format!(
                    "raw output parameter '{}' has not been set and does not have a default value",
                    parameter.name()
                )
            })?;
            parameter.clear_value_from().set_value(default);
        }
    }
    Ok(())
}

impl Operation<'_, '_> {
    pub fn run_suspend(&mut self, call: &Call, template: &Template) -> Result<(), Stop> {
        self.start_node(call, template, NodeType::Suspend, NodePhase::Pending);
        if self.mark(&call.id, NodePhase::Running) {
            self.await_supplied_outputs(&call.id, template);
        }
        let node = self.nodes.label(&call.id);
        let seconds = seconds(template.suspend().duration())?;
        let ends = seconds.map(|seconds| self.nodes.get(&call.id).started_at().unwrap_or_default() + seconds);
        if ends.is_some_and(|ends| self.now() >= ends) {
            let mut settled = self.nodes.get(&call.id).clone();
            settle_supplied_outputs(&mut settled)?;
            self.nodes.edit(&call.id, |node| *node = settled);
            self.mark(&call.id, NodePhase::Succeeded);
            self.say(WorkflowReason::SuspendElapsed { node, seconds: seconds.unwrap_or(0) });
            return Ok(());
        }
        // An exit handler may be suspended past the deadline, which then gives nothing to wake for.
        for time in ends.into_iter().chain(self.deadline().filter(|_| !self.is_past_deadline())) {
            self.ctx.wake_at(time);
        }
        self.say(WorkflowReason::Suspended { node, seconds });
        Ok(())
    }

    /// An output that a person is to supply falls back on the default of the input of its name.
    fn await_supplied_outputs(&mut self, id: &str, template: &Template) {
        for mut output in template.outputs().parameters().iter().filter(|it| it.value_from().has_supplied()).cloned() {
            let default = named(template.inputs().parameters(), output.name()).and_then(|input| input.default_());
            if !output.value_from().has_default() {
                output.value_from_mut().set_default(default);
            }
            self.nodes.edit(id, |node| node.outputs_mut().parameters_mut().push(output));
        }
    }
}
