//! What the members of a `steps` or `dag` template may refer to: its inputs, and the members before them.
//!
//! Upstream: `workflow/controller/scope.go`; `buildLocalScope`, `processAggregateNodeOutputs` in `operator.go`.

use std::collections::BTreeMap;

use sai_kinds::views::{Artifact, Node, Outputs, Step, Template};
use sai_kinds::workflow::{NodePhase, loop_index};
use sai_lang::allowance::{VALUE_BYTES, weight};
use sai_lang::tags::Variables;
use serde_json::Value;

use super::json_text::JsonText;
use super::operation::{Frame, Operation, Stop};
use super::parameters::{self, define};

#[derive(Clone, Default)]
pub(super) struct LocalScope {
    pub values: Variables,
    pub artifacts: BTreeMap<String, Artifact>,
}

impl LocalScope {
    pub fn of_inputs(template: &Template) -> LocalScope {
        let mut scope = LocalScope { values: parameters::inputs(template), artifacts: BTreeMap::new() };
        scope.add_artifacts("inputs", template.inputs().artifacts());
        scope
    }

    pub fn add_artifacts(&mut self, prefix: &str, artifacts: &[Artifact]) {
        self.artifacts.extend(artifacts.iter().map(|it| (format!("{prefix}.artifacts.{}", it.name()), it.clone())));
    }

    /// A member's parameters and artifacts, which is all that its own hooks are told.
    pub fn add_declared_outputs(&mut self, prefix: &str, outputs: &Outputs) {
        for parameter in outputs.parameters() {
            if let Some(value) = parameter.value() {
                define(&mut self.values, format!("{prefix}.outputs.parameters.{}", parameter.name()), value);
            }
        }
        self.add_artifacts(&format!("{prefix}.outputs"), outputs.artifacts());
    }

    fn add_node(&mut self, prefix: &str, node: &Node) {
        let (started, finished) =
            (node.started_at().map(|it| it.to_string()), node.finished_at().map(|it| it.to_string()));
        let facts = [
            ("id", Some(node.id())),
            ("status", Some(node.phase_text())),
            ("startedAt", started.as_deref()),
            ("finishedAt", finished.as_deref()),
            ("hostNodeName", node.has_host_node_name().then(|| node.host_node_name())),
            ("ip", node.has_pod_ip().then(|| node.pod_ip())),
            ("outputs.result", node.outputs().result()),
            ("exitCode", node.outputs().exit_code()),
        ];
        for (name, value) in facts.into_iter().filter_map(|(name, value)| Some((name, value?))) {
            define(&mut self.values, format!("{prefix}.{name}"), value);
        }
        self.add_declared_outputs(prefix, node.outputs());
    }
}

impl Operation<'_, '_> {
    /// Defines `steps.NAME.*` or `tasks.NAME.*` from the node with this id.
    pub fn describe(&mut self, scope: &mut LocalScope, frame: &Frame, step: &Step, id: &str) -> Result<(), Stop> {
        self.spend(weight(self.nodes.get(id).outputs().json()))?;
        let (prefix, node) = (format!("{}.{}", frame.family(), step.name()), self.nodes.last_attempt(id));
        if !node.exists() {
            return Ok(());
        }
        scope.add_node(&prefix, node);
        if matches!(node.phase(), Some(NodePhase::Skipped | NodePhase::Omitted))
            && let Ok(skipped) = self.resolve(frame, step)
        {
            let outputs = skipped.template.outputs();
            self.spend_on(outputs.json())?;
            for output in outputs.parameters() {
                let default = output.value_from().default_().map(str::to_owned);
                scope.values.insert(format!("{prefix}.outputs.parameters.{}", output.name()), default);
            }
            if outputs.has_result() {
                scope.values.insert(format!("{prefix}.outputs.result"), None);
            }
            // A skipped step leaves artifacts with no location, and a skipped task none at all.
            for output in outputs.artifacts().iter().filter(|_| frame.template.has_steps()) {
                scope.artifacts.insert(format!("{prefix}.outputs.artifacts.{}", output.name()), Artifact::new());
            }
        }
        Ok(())
    }

    /// Defines a loop's outputs, each a JSON list over the items that succeeded. Artifacts are not gathered.
    pub fn describe_loop(&mut self, scope: &mut LocalScope, prefix: &str, items: &[String]) -> Result<(), Stop> {
        // The outputs are parsed, and each two bytes of JSON can be a value.
        let texts = items.iter().map(|id| self.nodes.get(id).outputs()).flat_map(|outputs| {
            outputs.parameters().iter().filter_map(|parameter| parameter.value()).chain(outputs.result())
        });
        self.spend(texts.map(|text| VALUE_BYTES + text.len() * VALUE_BYTES / 2).sum())?;
        let mut items: Vec<&Node> = items.iter().map(|id| self.nodes.get(id)).collect();
        items.retain(|node| node.is_in(NodePhase::Succeeded) && !node.is_hook());
        items.sort_by_key(|node| loop_index(node.name()));
        let (mut results, mut all, mut by_name) = (Vec::new(), Vec::new(), BTreeMap::<&str, Vec<&str>>::new());
        for outputs in items.into_iter().map(Node::outputs) {
            results.extend(outputs.result().map(JsonText::parse).transpose()?);
            let values = outputs.parameters().iter().map(|it| (it.name(), it.value().unwrap_or_default()));
            values.clone().for_each(|(name, value)| by_name.entry(name).or_default().push(value));
            all.extend(outputs.has_parameters().then(|| values.collect::<Value>()));
        }
        define(&mut scope.values, format!("{prefix}.outputs.result"), JsonText::list(&results).as_str());
        define(&mut scope.values, format!("{prefix}.outputs.parameters"), Value::from(all).to_string());
        for (name, texts) in by_name {
            let structure =
                |text: &&str| serde_json::from_str(text).ok().filter(|it: &Value| it.is_object() || it.is_array());
            let structures: Option<Value> = texts.iter().map(structure).collect();
            let list = structures.unwrap_or_else(|| texts.into());
            define(&mut scope.values, format!("{prefix}.outputs.parameters.{name}"), list.to_string());
        }
        Ok(())
    }
}
