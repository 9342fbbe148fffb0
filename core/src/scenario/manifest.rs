//! The scenario that a plain manifest stands for: apply it, run until settled, and show the result.

use sai_lang::json::{Json, object};
use sai_lang::yaml::{self, Problem};
use sai_render::Tool;
use sai_render::members::Unit;

use super::{Instruction, Scenario};
use crate::action::Action;
use crate::api::fragment;
use crate::store::Files;
use crate::world::World;

impl Scenario {
    /// Reads a scenario, or wraps a manifest in one. `name` is the manifest's file name in that scenario.
    pub fn parse_or_wrap(name: &str, text: &str) -> Result<Scenario, Vec<Problem>> {
        if let Some(problem) = fragment::problem(text) {
            return Err(vec![problem]);
        }
        let faults_as_scenario = match Scenario::parse(text) {
            Ok(scenario) => return Ok(scenario),
            Err(problems) => problems,
        };
        // A manifest is read as kubectl reads it. What kubectl refuses may still be meant as a scenario.
        let documents = yaml::parse(text).or_else(|_| yaml::parse_own(text))?;
        let objects = || documents.iter().map(|document| &document.value);
        if objects().any(|value| value.has("scenario"))
            || !objects().any(|value| value.has("kind") || value.has("apiVersion"))
        {
            return Err(faults_as_scenario);
        }
        let verb = if objects().any(|value| value.name().is_empty() && value.has("metadata.generateName")) {
            "create"
        } else {
            "apply"
        };
        let quoted = shlex::try_quote(name).unwrap_or_default();
        Ok(Scenario::applying([(name.to_owned(), text.into())].into(), format!("kubectl {verb} -f {quoted}")))
    }

    /// The same for a kustomization or a chart.
    pub fn of_unit(files: Files, unit: &Unit) -> Scenario {
        let (folder, name) = (shlex::try_quote(&unit.folder).unwrap_or_default(), unit.release_name(&files));
        let command = match unit.tool {
            Tool::Kustomize => format!("kubectl apply -k {folder}"),
            Tool::Helm => format!("helm template {name} {folder} --include-crds --skip-tests | kubectl apply -f -"),
        };
        Scenario::applying(files, command)
    }

    fn applying(files: Files, command: String) -> Scenario {
        let show = Action::run("kubectl get all --all-namespaces");
        let steps =
            vec![Action::Run(command).into(), Instruction::Settle, show.into(), Instruction::Expect(object([]))];
        Scenario { files, steps, world: World::lenient(), ..Scenario::default() }
    }
}
