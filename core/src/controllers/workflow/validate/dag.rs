//! The checks of a template's tasks.
//!
//! Upstream: `validateDAG` in `workflow/validate/validate.go`.

use std::collections::BTreeSet;

use sai_kinds::views::{Task, Template};
use sai_lang::depends::{self, TaskResult};

use super::fields::{self, NameKind};
use super::members::add_items;
use super::{Checked, Names, Place, Validator, Values, refuse, within};
use crate::controllers::workflow::task_graph::TaskGraph;
use crate::reason::workflow::Flaw;

struct Dag<'a> {
    tasks: &'a [Task],
    graph: TaskGraph,
    title: &'a str,
    place: Place<'a>,
    uses_depends: bool,
}

impl Validator<'_> {
    pub(super) fn dag(&mut self, template: &Template, title: &str, place: Place, names: &mut Names) -> Checked {
        let tasks = template.dag().tasks();
        let uses_depends = tasks.iter().any(|task| !task.depends().is_empty());
        let dag = Dag { tasks, graph: TaskGraph::new(tasks), title, place, uses_depends };
        // Parents are checked first, so a task may read a global output that is declared further down.
        let order = dag.sorted()?;
        for &task in &order {
            let (step, path) = (&tasks[task], dag.path(task));
            dag.check_depends(task)?;
            let called = within(self.call(place.library, step, None, &path), &dag.subject(task))?;
            self.add_outputs(&format!("tasks.{}", step.name()), step, called.as_deref(), names)?;
        }
        let mut targets =
            template.dag().target().split(' ').filter(|target| !target.is_empty() && !target.contains("{{"));
        if let Some(target) = targets.find(|target| dag.graph.place(target).is_none()) {
            let message = format!("{title}.targets: target '{target}' is not defined");
            return refuse(place.field("dag.target"), Flaw::UnknownTask(target.into()), message);
        }
        for task in order {
            let (step, path, subject) = (&tasks[task], dag.path(task), dag.subject(task));
            names.extend(step.has_hooks().then(|| format!("tasks.{}.status", step.name())));
            within(self.task_references(&dag, task, names), &subject)?;
            fields::arguments(
                step.arguments(),
                Values::Required,
                &format!("{path}.arguments"),
                &format!("{subject}.arguments."),
            )?;
            within(self.call(place.library, step, Some(step.arguments()), &path), &subject)?;
        }
        Ok(())
    }

    fn task_references(&self, dag: &Dag, task: usize, names: &Names) -> Checked {
        let (step, path, mut own) = (&dag.tasks[task], dag.path(task), Names::new());
        add_items(step, &mut own, &path)?;
        let text = step.json().to_string();
        let ancestors = if text.contains("tasks.") { dag.graph.ancestors(task) } else { Vec::new() };
        self.allowance.spend(ancestors.len())?;
        let ancestors = || ancestors.iter().map(|ancestor| dag.graph.tasks[*ancestor].name.as_str());
        if text.contains(".status") {
            own.extend(ancestors().map(|name| format!("tasks.{name}.status")));
        }
        self.member_tags(step, &[names, &own], &path)?;
        let parameters =
            step.arguments().parameters().iter().map(|it| ("parameter", it.name(), it.value().unwrap_or_default()));
        let artifacts = step.arguments().artifacts().iter().map(|it| ("artifact", it.name(), it.from()));
        for (kind, name, value) in parameters.chain(artifacts) {
            let source = value.strip_prefix("{{tasks.").and_then(|rest| rest.split('.').next());
            if let Some(source) = source.filter(|source| !ancestors().any(|ancestor| ancestor == *source)) {
                let message = format!("missing dependency '{source}' for {kind} '{name}'");
                return refuse(path, Flaw::MissingDependency(source.into()), message);
            }
        }
        Ok(())
    }
}

impl Dag<'_> {
    fn path(&self, task: usize) -> String {
        self.place.field(&format!("dag.tasks[{task}]"))
    }

    fn subject(&self, task: usize) -> String {
        format!("{}.tasks.{}", self.title, self.tasks[task].name())
    }

    fn sorted(&self) -> Checked<Vec<usize>> {
        let title = self.title;
        if self.tasks.is_empty() {
            return refuse(self.place.field("dag"), Flaw::Incomplete, format!("{title} must have at least one task"));
        }
        let unsortable =
            |task, flaw, why: &str| refuse(self.path(task), flaw, format!("{title} sorting failed: {why}"));
        let mut seen = BTreeSet::new();
        for (task, vertex) in self.graph.tasks.iter().enumerate() {
            if !seen.insert(&vertex.name) {
                return unsortable(
                    task,
                    Flaw::RepeatedName(vertex.name.clone()),
                    &format!("duplicated nodeName {}", vertex.name),
                );
            }
            if let Some(unknown) = &vertex.unknown_parent {
                return unsortable(task, Flaw::UnknownTask(unknown.clone()), &format!("invalid dependency {unknown}"));
            }
        }
        let in_cycle = |task: usize| unsortable(task, Flaw::Cycle(self.tasks[task].name().into()), "graph with cycle");
        let order = self.graph.sorted().or_else(in_cycle)?;
        let names = self.tasks.iter().map(|task| task.name());
        fields::names(names, NameKind::Field, &self.place.field("dag.tasks"), &format!("{title}.tasks"))?;
        Ok(order)
    }

    fn check_depends(&self, task: usize) -> Checked {
        let (step, title, path) = (&self.tasks[task], self.title, self.path(task));
        let (name, has_list) = (step.name(), !step.dependencies().is_empty());
        if name.starts_with(|c: char| c.is_ascii_digit()) && (has_list || self.uses_depends) {
            let why = "name cannot begin with a digit when using either 'depends' or 'dependencies'";
            return refuse(path, Flaw::BadName, format!("{title}.tasks.{name} {why}"));
        }
        if has_list && self.uses_depends {
            let message = format!("{title} cannot use both 'depends' and 'dependencies' in the same DAG template");
            return refuse(path, Flaw::Conflict, message);
        }
        if step.has_continue_on() && self.uses_depends {
            let why = "cannot use 'continueOn' when using 'depends'. Instead use 'dep-task.Failed'/'dep-task.Errored'";
            return refuse(path, Flaw::Conflict, format!("{title} {why}"));
        }
        for mention in depends::mentions(step.depends()) {
            let parent = mention.task;
            let is_loop = self.graph.place(parent).is_some_and(|place| self.tasks[place].is_loop());
            let message = match mention.known_result() {
                Err(result) => format!("{title}.tasks.{name} task result '{result}' for task '{parent}' is invalid"),
                Ok(Some(TaskResult::AnySucceeded | TaskResult::AllFailed)) if !is_loop => {
                    let why = "uses an items-based condition such as .AnySucceeded or .AllFailed but does not contain any items";
                    format!("{title}.tasks.{parent} dependency '{parent}' {why}")
                }
                Ok(_) => continue,
            };
            return refuse(path, Flaw::BadTaskResult, message);
        }
        Ok(())
    }
}
