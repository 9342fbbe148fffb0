//! The checks of a template's steps or tasks.
//!
//! Upstream: `validateSteps`, `validateDAG` in `workflow/validate/validate.go`.

use std::collections::{BTreeMap, BTreeSet};

use sai_lang::depends::{self, TaskResult};
use sai_lang::json::Json;
use sai_lang::tags::{Require, Scope};
use serde_json::Value;

use super::{Checked, Names, Place, Validator, fields, input_names, refuse, within};
use crate::controllers::workflow::hooks::has_hooks;
use crate::controllers::workflow::members::is_loop;
use crate::controllers::workflow::task_graph::TaskGraph;
use crate::reason::workflow::Flaw;

/// Fills the tags that choose which template a step or task runs, as far as their values are known.
pub(super) fn fill_choices(tree: &mut Value, scope: Scope) {
    match tree {
        Value::Array(items) => items.iter_mut().for_each(|item| fill_choices(item, scope)),
        Value::Object(map) => {
            for (key, value) in map {
                match key.as_str() {
                    "template" | "templateRef" => drop(scope.fill(value, Require::Nothing)),
                    "steps" | "dag" | "tasks" => fill_choices(value, scope),
                    _ => {}
                }
            }
        }
        _ => {}
    }
}

/// Adds the `item.*` variables of a loop.
fn add_items(step: &Value, names: &mut Names, path: &str) -> Checked {
    let kinds = [step.has("withItems[0]"), !step.text("withParam").is_empty(), step.has("withSequence")];
    if kinds.into_iter().filter(|used| *used).count() > 1 {
        return refuse(path, Flaw::Conflict, "only one of withItems, withParam, withSequence can be specified");
    }
    if step.has("withSequence.count") && step.has("withSequence.end") {
        return refuse(path, Flaw::Conflict, "only one of count or end can be defined in withSequence");
    }
    names
        .extend(step.items("withItems").iter().flat_map(|item| item.entries("")).map(|(key, _)| format!("item.{key}")));
    names.extend(step.has("withParam").then(|| "item.*".into()));
    Ok(())
}

impl Validator<'_> {
    /// Adds what a step offers to later ones. Of a template that is not known yet, anything may be asked.
    fn add_outputs(&mut self, prefix: &str, step: &Value, template: Option<&Value>, names: &mut Names) -> Checked {
        let mut offered: Vec<String> = ["id", "startedAt", "finishedAt", "hostNodeName"].map(str::to_owned).into();
        let Some(template) = template else {
            names.insert(format!("{prefix}.*"));
            return Ok(());
        };
        self.allowance.spend_on(template.at("outputs"))?;
        if ["container", "containerSet", "script", "data", "http", "plugin"].iter().any(|kind| template.has(kind)) {
            offered.extend(["outputs.result".into(), "exitCode".into()]);
        }
        offered.extend(template.has("daemon").then(|| "ip".into()));
        offered.extend((step.has("withItems") || step.has("withParam")).then(|| "outputs.parameters".into()));
        for list in ["outputs.parameters", "outputs.artifacts"] {
            for output in template.items(list) {
                offered.push(format!("{list}.{}", output.text("name")));
                let global = output["globalName"].as_str().map(|name| if name.contains("{{") { "*" } else { name });
                self.names.extend(global.map(|name| format!("workflow.{list}.{name}")));
            }
        }
        names.extend(offered.into_iter().map(|name| format!("{prefix}.{name}")));
        Ok(())
    }

    /// Checks a step's own tags, among which those of an inline template may name that template's inputs.
    fn member_tags(&self, step: &Value, names: &Names, path: &str) -> Checked {
        let Some(inline) = step.get("inline") else { return self.tags(step, names, path) };
        self.allowance.spend(names.iter().map(String::len).sum())?;
        let mut names = names.clone();
        names.extend(input_names(inline));
        self.tags(step, &names, path)
    }

    pub(super) fn steps(&mut self, template: &Value, title: &str, place: Place, names: &mut Names) -> Checked {
        let mut seen = BTreeSet::new();
        for (group, steps) in template.items("steps").iter().enumerate() {
            for (index, step) in steps.items("").iter().enumerate() {
                let (name, path) = (step.text("name"), place.field(&format!("steps[{group}][{index}]")));
                let (subject, prefix) = (format!("{title}.steps[{group}].{name}"), format!("steps.{name}"));
                let named = format!("{title}.steps[{group}].name");
                match fields::name_fault(name).filter(|_| !name.contains("{{")) {
                    _ if name.is_empty() => return refuse(path, Flaw::Incomplete, format!("{named} is required")),
                    _ if !seen.insert(name) => {
                        return refuse(
                            path,
                            Flaw::RepeatedName(name.into()),
                            format!("{named} '{name}' is not unique"),
                        );
                    }
                    Some(fault) => return refuse(path, Flaw::BadName, format!("{named} '{name}' is invalid: {fault}")),
                    None => {}
                }
                names.insert(format!("{prefix}.status"));
                within(add_items(step, names, &path), &subject)?;
                fields::arguments(
                    step.at("arguments"),
                    false,
                    &format!("{path}.arguments"),
                    &format!("{subject}.arguments."),
                )?;
                let called = within(self.call(place.library, step, None, &path), &subject)?;
                if has_hooks(step) {
                    self.add_outputs(&prefix, step, called.as_deref(), names)?;
                }
                fields::hooks(step, &path, &subject)?;
                within(self.member_tags(step, names, &path), &format!("{title}.steps"))?;
                self.add_outputs(&prefix, step, called.as_deref(), names)?;
                within(self.call(place.library, step, Some(step.at("arguments")), &path), &subject)?;
            }
        }
        Ok(())
    }

    pub(super) fn dag(&mut self, template: &Value, title: &str, place: Place, names: &mut Names) -> Checked {
        let (tasks, graph) = (template.items("dag.tasks"), TaskGraph::new(template));
        let path_of = |name: &str| {
            let index = tasks.iter().rposition(|task| task.text("name") == name).unwrap_or(0);
            place.field(&format!("dag.tasks[{index}]"))
        };
        check_graph(tasks, &graph, title, place, &path_of)?;
        let mut called = BTreeMap::new();
        for (name, task) in tasks.iter().map(|task| (task.text("name"), task)) {
            let (path, subject) = (path_of(name), format!("{title}.tasks.{name}"));
            check_depends(task, tasks, &graph, title, &path)?;
            let template = within(self.call(place.library, task, None, &path), &subject)?;
            self.add_outputs(&format!("tasks.{name}"), task, template.as_deref(), names)?;
            names.extend(task.has("hooks").then(|| format!("tasks.{name}.status")));
            called.insert(name, template);
        }
        let mut targets =
            template.text("dag.target").split(' ').filter(|target| !target.is_empty() && !target.contains("{{"));
        if let Some(target) = targets.find(|target| !called.contains_key(target)) {
            let message = format!("{title}.targets: target '{target}' is not defined");
            return refuse(place.field("dag.target"), Flaw::UnknownTask(target.into()), message);
        }
        for (name, task) in tasks.iter().map(|task| (task.text("name"), task)) {
            let (path, subject) = (path_of(name), format!("{title}.tasks.{name}"));
            within(self.task_references(task, &graph, names, &path), &subject)?;
            fields::arguments(
                task.at("arguments"),
                false,
                &format!("{path}.arguments"),
                &format!("{subject}.arguments."),
            )?;
            within(self.call(place.library, task, Some(task.at("arguments")), &path), &subject)?;
        }
        Ok(())
    }

    fn task_references(&self, task: &Value, graph: &TaskGraph, names: &Names, path: &str) -> Checked {
        let mut own = Names::new();
        add_items(task, &mut own, path)?;
        if !task.to_string().contains("{{") {
            return Ok(());
        }
        self.allowance.spend(names.iter().map(String::len).sum())?;
        let ancestors = graph.ancestors(task.text("name"));
        own.extend(names.iter().cloned().chain(ancestors.iter().map(|name| format!("tasks.{name}.status"))));
        self.member_tags(task, &own, path)?;
        for argument in task.items("arguments.parameters") {
            let source = argument.text("value").strip_prefix("{{tasks.").and_then(|rest| rest.split_once('.'));
            if let Some((source, _)) = source.filter(|(source, _)| !ancestors.contains(source)) {
                let message = format!("missing dependency '{source}' for parameter '{}'", argument.text("name"));
                return refuse(path, Flaw::MissingDependency(source.into()), message);
            }
        }
        Ok(())
    }
}

fn check_graph(
    tasks: &[Value],
    graph: &TaskGraph,
    title: &str,
    place: Place,
    path_of: &dyn Fn(&str) -> String,
) -> Checked {
    if tasks.is_empty() {
        return refuse(place.field("dag"), Flaw::Incomplete, format!("{title} must have at least one task"));
    }
    let unsortable =
        |name: &str, flaw: Flaw, why: String| refuse(path_of(name), flaw, format!("{title} sorting failed: {why}"));
    let mut seen = BTreeSet::new();
    for name in tasks.iter().map(|task| task.text("name")) {
        if !seen.insert(name) {
            return unsortable(name, Flaw::RepeatedName(name.into()), format!("duplicated nodeName {name}"));
        }
        if let Some(unknown) = graph.parents(name).find(|parent| !graph.0.contains_key(parent)) {
            return unsortable(name, Flaw::UnknownTask(unknown.into()), format!("invalid dependency {unknown}"));
        }
    }
    if let Some(name) = graph.task_in_cycle() {
        return unsortable(name, Flaw::Cycle(name.into()), "graph with cycle".into());
    }
    fields::names(tasks, false, &place.field("dag.tasks"), &format!("{title}.tasks"))
}

fn check_depends(task: &Value, tasks: &[Value], graph: &TaskGraph, title: &str, path: &str) -> Checked {
    let (name, lists) = (task.text("name"), task.has("dependencies[0]"));
    let uses_depends = || tasks.iter().any(|task| !task.text("depends").is_empty());
    if name.starts_with(|c: char| c.is_ascii_digit()) && (lists || uses_depends()) {
        let message = format!(
            "{title}.tasks.{name} name cannot begin with a digit when using either 'depends' or 'dependencies'"
        );
        return refuse(path, Flaw::BadName, message);
    }
    if lists && uses_depends() {
        return refuse(
            path,
            Flaw::Conflict,
            format!("{title} cannot use both 'depends' and 'dependencies' in the same DAG template"),
        );
    }
    if task.has("continueOn") && uses_depends() {
        let message = format!(
            "{title} cannot use 'continueOn' when using 'depends'. Instead use 'dep-task.Failed'/'dep-task.Errored'"
        );
        return refuse(path, Flaw::Conflict, message);
    }
    for mention in depends::mentions(task.text("depends")) {
        let parent = mention.task;
        let message = match mention.known_result() {
            Err(result) => format!("{title}.tasks.{name} task result '{result}' for task '{parent}' is invalid"),
            Ok(Some(TaskResult::AnySucceeded | TaskResult::AllFailed)) if !is_loop(graph.definition(parent)) => {
                format!(
                    "{title}.tasks.{parent} dependency '{parent}' uses an items-based condition such as .AnySucceeded or \
                 .AllFailed but does not contain any items"
                )
            }
            Ok(_) => continue,
        };
        return refuse(path, Flaw::BadTaskResult, message);
    }
    Ok(())
}
