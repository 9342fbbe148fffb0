//! The scenario that a plain manifest stands for: apply it, run until settled, and show the result.

use sai_lang::json::{Json, object};
use sai_lang::yaml::{self, Problem};

use super::{Instruction, Scenario};
use crate::action::Action;
use crate::api::fragment;
use crate::world::World;

impl Scenario {
    /// Reads a scenario, or wraps a manifest in one. `name` is the manifest's file name in that scenario.
    pub fn parse_or_wrap(name: &str, text: &str) -> Result<Scenario, Vec<Problem>> {
        if let Some(problem) = fragment::problem(text) {
            return Err(vec![problem]);
        }
        // A manifest is read as kubectl reads it. What kubectl refuses may still be a scenario.
        let documents = yaml::parse(text).or_else(|_| yaml::parse_own(text))?;
        let objects = || documents.iter().map(|document| &document.value);
        if objects().any(|value| value.has("scenario"))
            || !objects().any(|value| value.has("kind") || value.has("apiVersion"))
        {
            return Scenario::parse(text);
        }
        let verb = if objects().any(|value| value.name().is_empty() && value.has("metadata.generateName")) {
            "create"
        } else {
            "apply"
        };
        let quoted = shlex::try_quote(name).unwrap_or_default();
        let mut steps = vec![Action::Run(format!("kubectl {verb} -f {quoted}")).into(), Instruction::Settle];
        steps.extend([Action::run("kubectl get all --all-namespaces").into(), Instruction::Expect(object([]))]);
        Ok(Scenario {
            files: [(name.to_owned(), text.into())].into(),
            steps,
            world: World::lenient(),
            ..Scenario::default()
        })
    }
}
