//! What a finished step offers to later ones, and what a template hands to its caller.
//!
//! Upstream: `buildLocalScope`, `getTemplateOutputsFromScope` in `workflow/controller/operator.go`.

use sai_lang::allowance::{VALUE_BYTES, weight};
use sai_lang::expr;
use sai_lang::json::{Json, object, plain};
use sai_lang::tags::{self, Variables};
use serde_json::Value;

use super::nodes::loop_index;
use super::operation::{Frame, Operation, Stop};
use super::parameters::define;

pub(super) fn define_outputs(variables: &mut Variables, prefix: &str, outputs: &Value) {
    for (name, field) in [("outputs.result", "result"), ("exitCode", "exitCode")] {
        if let Some(value) = outputs.get(field) {
            define(variables, format!("{prefix}.{name}"), plain(value));
        }
    }
    for parameter in outputs.items("parameters").iter().filter(|parameter| parameter.has("value")) {
        define(
            variables,
            format!("{prefix}.outputs.parameters.{}", parameter.text("name")),
            plain(parameter.at("value")),
        );
    }
}

/// The name in a value that is exactly one tag.
pub(super) fn sole_tag(text: &str) -> Option<&str> {
    Some(text.strip_prefix("{{")?.strip_suffix("}}")?.trim()).filter(|name| !name.contains("}}"))
}

/// What Go says of a text that is not the JSON it wanted.
pub(super) fn json_complaint(text: &str) -> String {
    match text.trim_start().chars().next() {
        None => "unexpected end of JSON input".into(),
        Some(first) if !"[{\"-tfn0123456789".contains(first) => {
            format!("invalid character '{first}' looking for beginning of value")
        }
        Some(_) => "invalid JSON".into(),
    }
}

impl Operation<'_, '_> {
    /// Defines `steps.NAME.*` or `tasks.NAME.*` from the node with this id.
    pub fn describe(&mut self, variables: &mut Variables, frame: &Frame, step: &Value, id: &str) -> Result<(), Stop> {
        self.spend(weight(self.nodes.get(id).at("outputs")))?;
        let prefix = format!("{}.{}", frame.family(), step.text("name"));
        let last_attempt = self.nodes.attempts(id).pop().filter(|_| self.nodes.get(id).text("type") == "Retry");
        let node = self.nodes.get(last_attempt.as_deref().unwrap_or(id));
        let fields = [
            ("id", "id"),
            ("status", "phase"),
            ("startedAt", "startedAt"),
            ("finishedAt", "finishedAt"),
            ("hostNodeName", "hostNodeName"),
            ("ip", "podIP"),
        ];
        for (name, field) in fields.into_iter().filter(|(_, field)| node.has(field)) {
            define(variables, format!("{prefix}.{name}"), node.text(field));
        }
        define_outputs(variables, &prefix, node.at("outputs"));
        if matches!(node.text("phase"), "Skipped" | "Omitted")
            && let Ok(skipped) = self.resolve(frame, step)
        {
            self.spend_on(skipped.template.at("outputs"))?;
            for output in skipped.template.items("outputs.parameters") {
                let default = output["valueFrom"].get("default").map(plain);
                variables.insert(format!("{prefix}.outputs.parameters.{}", output.text("name")), default);
            }
            if skipped.template.has("outputs.result") {
                variables.insert(format!("{prefix}.outputs.result"), None);
            }
        }
        Ok(())
    }

    /// Defines a loop's outputs, each a JSON list over the items that succeeded.
    pub fn describe_loop(&mut self, variables: &mut Variables, prefix: &str, items: &[String]) -> Result<(), Stop> {
        // The outputs are parsed, and each two bytes of JSON can be a value.
        let texts = items.iter().map(|id| self.nodes.get(id).at("outputs")).flat_map(|outputs| {
            outputs.items("parameters").iter().map(|parameter| parameter.text("value")).chain([outputs.text("result")])
        });
        self.spend(texts.map(|text| VALUE_BYTES + text.len() * VALUE_BYTES / 2).sum())?;
        let mut items: Vec<&Value> = items.iter().map(|id| self.nodes.get(id)).collect();
        items.retain(|node| node.text("phase") == "Succeeded" && !node.flag("nodeFlag.hooked"));
        items.sort_by_key(|node| loop_index(node.text("name")));
        let (mut results, mut all, mut by_name) = (Vec::new(), Vec::new(), Value::Null);
        for outputs in items.into_iter().map(|node| node.at("outputs")) {
            if let Some(result) = outputs["result"].as_str() {
                results.push(serde_json::from_str::<Value>(result).map_err(|_| json_complaint(result))?);
            }
            let mut values = Value::Null;
            for parameter in outputs.items("parameters") {
                values[parameter.text("name")] = plain(parameter.at("value")).into();
                by_name[parameter.text("name")].push("", plain(parameter.at("value")).into());
            }
            all.extend(Some(values).filter(|values| !values.is_null()));
        }
        define(variables, format!("{prefix}.outputs.result"), Value::from(results).to_string());
        define(variables, format!("{prefix}.outputs.parameters"), Value::from(all).to_string());
        for (name, texts) in by_name.entries("") {
            let structure = |text: &Value| {
                serde_json::from_str::<Value>(text.text("")).ok().filter(|value| value.is_object() || value.is_array())
            };
            let structures: Option<Value> = texts.items("").iter().map(structure).collect();
            define(
                variables,
                format!("{prefix}.outputs.parameters.{name}"),
                structures.as_ref().unwrap_or(texts).to_string(),
            );
        }
        Ok(())
    }

    /// Sets the output parameters of a `steps` or `dag` template that has succeeded.
    pub fn conclude_outputs(&mut self, frame: &Frame, variables: &Variables) -> Result<(), Stop> {
        let mut outputs = Value::Null;
        for mut parameter in frame.template.items("outputs.parameters").iter().cloned() {
            let source =
                parameter.unset("valueFrom").ok_or("output parameters must have a valueFrom specified".to_owned())?;
            let value = match (self.output_value(&source, variables), source.get("default")) {
                (Err(Stop::Error(_)), Some(default)) => plain(default),
                (value, _) => value?,
            };
            parameter.set("value", value);
            outputs.push("parameters", parameter);
        }
        self.publish_globals(&outputs);
        self.nodes.set(&frame.boundary, "outputs", outputs);
        Ok(())
    }

    fn output_value(&mut self, source: &Value, variables: &Variables) -> Result<String, Stop> {
        let name = sole_tag(source.text("parameter")).unwrap_or(source.text("parameter"));
        let value = match source["expression"].as_str().or(name.strip_prefix('=')) {
            None => self
                .fill(&[variables], |scope| Ok(scope.get(name).flatten()))?
                .ok_or_else(|| format!("Unable to resolve: {name:?}"))?,
            Some(expression) => match self.fill(&[variables], |scope| scope.evaluate(expression))? {
                expr::Value::Nil => return Err(format!("failed to evaluate expression {expression:?}").into()),
                value => tags::text_of(&value),
            },
        };
        self.spend(value.len()).map(|()| value)
    }

    /// Copies the outputs that have a `globalName` to the Workflow.
    pub fn publish_globals(&mut self, outputs: &Value) {
        for output in
            outputs.items("parameters").iter().filter(|output| output.has("globalName") && output.has("value"))
        {
            let (name, value) = (output.text("globalName"), plain(output.at("value")));
            define(&mut self.globals, format!("workflow.outputs.parameters.{name}"), &value);
            let known = self.workflow.items("status.outputs.parameters");
            let index = known.iter().position(|known| known.text("name") == name).unwrap_or(known.len());
            let parameter = object([("name", name.into()), ("value", value.into())]);
            self.workflow.set(&format!("status.outputs.parameters[{index}]"), parameter);
        }
    }
}
