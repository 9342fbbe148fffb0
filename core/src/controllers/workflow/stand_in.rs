//! A template of a type that is not simulated. The learner says how it ends, and what it outputs.

use sai_lang::json::Json;
use serde_json::Value;

use super::operation::{Call, Operation, Stop};
use super::pod_spec::is_result_used;
use super::unknowns::is_looped_over;
use crate::korean::workflow as korean;
use crate::reason::workflow::WorkflowReason;
use crate::step::Choice;

/// An address kept for documentation, so that it is plainly not a pod's.
const DAEMON_ADDRESS: &str = "192.0.2.1";

impl Operation<'_, '_> {
    /// `kind` is the template's type, or `daemon`. The node has no pod, and is Pending until all is answered.
    pub fn run_stand_in(&mut self, call: &Call, template: &Value, kind: &str) -> Result<(), Stop> {
        self.start_node(call, template, "Pod", "Pending");
        let (node, name) = (self.nodes.label(&call.id), Some(template.text("name")).filter(|name| !name.is_empty()));
        let name = name.unwrap_or(call.step.text("name"));
        let (subject, question) = (format!("Workflow {kind} template {name}"), korean::template_question(name, kind));
        let ask = |operation: &mut Self| operation.ctx.outcome(&subject, question, &[Choice::SUCCEEDS, Choice::FAILS]);
        let answer = self.ask(&format!("{kind} is not simulated"), ask);
        let answer =
            answer.inspect_err(|_| self.say(WorkflowReason::Unsupported { node: node.clone(), what: kind.into() }))?;
        let phase = if answer == Choice::SUCCEEDS { "Succeeded" } else { "Failed" };
        let mut outputs =
            if answer == Choice::SUCCEEDS { self.stated_outputs(call, template, name)? } else { Value::Null };
        self.publish_globals(&outputs);
        outputs.set("exitCode", if answer == Choice::SUCCEEDS { "0" } else { "1" });
        self.nodes.set(&call.id, "outputs", outputs);
        if kind == "daemon" && answer == Choice::SUCCEEDS {
            self.nodes.set(&call.id, "daemoned", true.into());
            self.nodes.set(&call.id, "podIP", DAEMON_ADDRESS.into());
        }
        self.mark(&call.id, phase, Some(&format!("Assumed, as {kind} is not simulated")));
        self.say(WorkflowReason::StoodIn { node, phase });
        Ok(())
    }

    fn stated_outputs(&mut self, call: &Call, template: &Value, name: &str) -> Result<Value, Stop> {
        let is_list = is_looped_over(&self.workflow, call.step.text("name"));
        let mut stated = |field: String| {
            let value =
                self.stated(&format!("{name}.outputs.{field}"), korean::output_question(name, &field), is_list)?;
            self.spend(value.len()).map(|()| value)
        };
        let mut outputs = Value::Null;
        if is_result_used(call) {
            outputs.set("result", stated("result".into())?);
        }
        for mut parameter in template.items("outputs.parameters").iter().cloned() {
            if !parameter.has("value") {
                parameter.set("value", stated(format!("parameters.{}", parameter.text("name")))?);
            }
            outputs.push("parameters", parameter);
        }
        Ok(outputs)
    }
}
