//! `suspend` templates, which wait for a duration or for `argo resume`.
//!
//! Upstream: `executeSuspend` in `workflow/controller/operator.go`.

use sai_lang::json::{Json, plain};
use serde_json::Value;

use super::operation::{Call, Operation, Stop};
use super::parameters::seconds;
use super::templates::named;
use crate::reason::workflow::WorkflowReason;

/// Gives the outputs that nobody supplied their defaults.
pub(crate) fn settle_supplied_outputs(node: &mut Value) -> Result<(), String> {
    let parameters = node.pointer_mut("/outputs/parameters").and_then(Value::as_array_mut);
    for parameter in parameters.into_iter().flatten().filter(|parameter| parameter.has("valueFrom.supplied")) {
        let Some(default) = parameter.unset("valueFrom").and_then(|mut source| source.unset("default")) else {
            return Err(format!(
                "raw output parameter '{}' has not been set and does not have a default value",
                parameter.text("name")
            ));
        };
        parameter.set("value", plain(&default));
    }
    Ok(())
}

impl Operation<'_, '_> {
    pub fn run_suspend(&mut self, call: &Call, template: &Value) -> Result<(), Stop> {
        if self.start_node(call, template, "Suspend", "Running") {
            let supplied =
                template.items("outputs.parameters").iter().filter(|output| output.has("valueFrom.supplied"));
            let outputs = supplied.cloned().map(|mut output| {
                let input = named(template.items("inputs.parameters"), output.text("name"));
                if let Some(default) =
                    input.and_then(|input| input.get("default")).filter(|_| !output.has("valueFrom.default"))
                {
                    output.set("valueFrom.default", default.clone());
                }
                output
            });
            self.nodes.set(&call.id, "outputs.parameters", outputs.collect());
        }
        let node = self.nodes.label(&call.id);
        let seconds = seconds(template.at("suspend.duration"))?;
        let ends = seconds.map(|seconds| self.nodes.get(&call.id).time("startedAt").unwrap_or_default() + seconds);
        if ends.is_some_and(|ends| self.now() >= ends) {
            let mut settled = self.nodes.get(&call.id).clone();
            settle_supplied_outputs(&mut settled)?;
            self.nodes.insert(&call.id, settled);
            self.mark(&call.id, "Succeeded", None);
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
}
