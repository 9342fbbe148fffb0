//! A template whose work is not simulated. The learner says how it ends, and what it outputs.

use sai_kinds::views::{Outputs, Template};
use sai_kinds::workflow::{NodePhase, TemplateType};

use super::operation::{Call, Operation, Stop};
use super::pods::is_result_used;
use super::unknowns::is_looped_over;
use crate::korean::workflow as korean;
use crate::reason::workflow::WorkflowReason;
use crate::step::Choice;

impl Operation<'_, '_> {
    /// The node has no pod, and is Pending until all is answered.
    pub fn run_stand_in(&mut self, call: &Call, template: &Template, kind: TemplateType) -> Result<(), Stop> {
        self.start_node(call, template, kind.node_type(), NodePhase::Pending);
        let (node, what) = (self.nodes.label(&call.id), kind.field());
        let name = Some(template.name()).filter(|name| !name.is_empty()).unwrap_or(call.step.name());
        let question = match template.http().present() {
            Some(request) => korean::request_question(name, request.url()),
            None => korean::template_question(name, what),
        };
        let subject = format!("Workflow {what} template {name}");
        let ask = |operation: &mut Self| operation.ctx.outcome(&subject, question, &[Choice::SUCCEEDS, Choice::FAILS]);
        let answer = self.ask(&format!("{what} is not simulated"), ask);
        let answer =
            answer.inspect_err(|_| self.say(WorkflowReason::Unsupported { node: node.clone(), what: what.into() }))?;
        let (phase, mut outputs, exit_code) = match answer == Choice::SUCCEEDS {
            true => (NodePhase::Succeeded, self.stated_outputs(call, template, name)?, "0"),
            false => (NodePhase::Failed, Outputs::new(), "1"),
        };
        self.publish_globals(&outputs);
        outputs.set_exit_code(exit_code);
        self.nodes.edit(&call.id, |node| _ = node.set_outputs(outputs));
        self.mark_with(&call.id, phase, &format!("Assumed, as {what} is not simulated"));
        self.say(WorkflowReason::StoodIn { node, phase });
        Ok(())
    }

    fn stated_outputs(&mut self, call: &Call, template: &Template, name: &str) -> Result<Outputs, Stop> {
        let is_list = is_looped_over(self.nodes.stored.json(), call.step.name());
        let mut stated = |field: String| {
            let value =
                self.stated(&format!("{name}.outputs.{field}"), korean::output_question(name, &field), is_list)?;
            self.spend(value.len()).map(|()| value)
        };
        let mut outputs = Outputs::new();
        if is_result_used(call) {
            outputs.set_result(stated("result".into())?);
        }
        for mut parameter in template.outputs().parameters().iter().cloned() {
            if !parameter.has_value() {
                parameter.set_value(stated(format!("parameters.{}", parameter.name()))?);
            }
            outputs.parameters_mut().push(parameter);
        }
        Ok(outputs)
    }
}
