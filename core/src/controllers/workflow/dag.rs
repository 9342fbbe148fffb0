//! `dag` templates: each task starts when its `depends` is true, and the last tasks decide the result.
//!
//! Upstream: `executeDAG`, `assessDAGPhase` in `workflow/controller/dag.go`.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use sai_lang::depends::{self, TaskResult};
use sai_lang::json::Json;
use sai_lang::tags::Variables;
use serde_json::Value;

use super::hooks::has_hooks;
use super::members::{continues_on, is_loop};
use super::nodes::{ids, is_completed, is_unsuccessful};
use super::operation::{Call, Frame, Operation, Stop};
use super::parameters;
use super::task_graph::TaskGraph;
use crate::reason::workflow::WorkflowReason;

struct Dag<'a> {
    name: &'a str,
    frame: &'a Frame,
    graph: TaskGraph<'a>,
}

impl Operation<'_, '_> {
    pub fn run_dag(&mut self, name: &str, frame: &Frame) -> Result<(), Stop> {
        let dag = Dag { name, frame, graph: TaskGraph::new(&frame.template) };
        let targets: Vec<&str> = match frame.template.text("dag.target") {
            "" => dag.graph.leaves(),
            named => named.split(' ').collect(),
        };
        let order = dag.graph.parents_first(&targets, &|task| !self.nodes.is_fulfilled(&self.task_id(&dag, task)));
        if let Some(unknown) = order.iter().find(|task| !dag.graph.0.contains_key(**task)) {
            return Err(format!("target {unknown} does not exist").into());
        }
        let (mut hooks_done, halts) = (true, self.halts);
        for task in order {
            hooks_done &= self.advance_task(&dag, task);
        }
        // A task that waits for an answer may have no node yet, and so would be overlooked.
        if self.halts > halts {
            return Ok(());
        }
        self.conclude_dag(&dag, &targets, hooks_done)
    }

    fn task_id(&self, dag: &Dag, task: &str) -> String {
        self.nodes.id(&format!("{}.{task}", dag.name))
    }

    fn task_call<'c>(&self, dag: &Dag<'c>, task: &'c Value) -> Call<'c> {
        self.call(format!("{}.{}", dag.name, task.text("name")), task, dag.frame)
    }

    /// Takes a task as far as it goes, and says whether its hooks are done.
    fn advance_task(&mut self, dag: &Dag, name: &str) -> bool {
        let call = self.task_call(dag, dag.graph.definition(name));
        let mut result = if self.nodes.is_fulfilled(&call.id) {
            self.resolve(dag.frame, call.step).map(drop).map_err(Stop::Error)
        } else {
            self.run_task(dag, &call)
        };
        let mut hooks_done = true;
        if result.is_ok() && has_hooks(call.step) && self.nodes.exists(&call.id) {
            let done =
                self.ancestors_variables(dag, name).and_then(|variables| self.run_member_hooks(&call, &variables));
            hooks_done = done == Ok(true);
            result = done.map(drop);
        }
        if let Err(Stop::Error(message)) = result {
            if !self.nodes.exists(&call.id) {
                self.connect(dag, name, &call.id);
            }
            self.reject(&call, &message);
        }
        hooks_done
    }

    /// Hangs a task's node from the ends of the tasks that it waits for.
    fn connect(&mut self, dag: &Dag, task: &str, id: &str) {
        let parents: Vec<String> = dag.graph.parents(task).map(|parent| self.task_id(dag, parent)).collect();
        for end in if parents.is_empty() { vec![dag.frame.boundary.clone()] } else { self.nodes.outbound(&parents) } {
            self.nodes.link(&end, id);
        }
    }

    fn run_task(&mut self, dag: &Dag, call: &Call) -> Result<(), Stop> {
        let name = call.step.text("name");
        let is_new = !self.nodes.exists(&call.id);
        if is_new && !self.may_start(dag, call)? {
            return Ok(());
        }
        let variables = self.ancestors_variables(dag, name)?;
        let filled = self.fill_references(call.step, &variables)?;
        let items = self.expand(filled, &variables)?;
        if is_new {
            self.connect(dag, name, &call.id);
        }
        if !is_loop(call.step) {
            return items.iter().try_for_each(|task| self.run_item(&self.task_call(dag, task)));
        }
        if items.is_empty() {
            self.skip_empty_loop(call);
            return Ok(());
        }
        if self.add_node(call, "TaskGroup", "Running", "") {
            self.say(WorkflowReason::LoopExpanded { node: name.to_owned(), items: items.len() });
        }
        let mut group_phase = Some("Succeeded".to_owned());
        for item in &items {
            let item = self.task_call(dag, item);
            let result = self.run_item(&item);
            if !self.nodes.exists(&item.id) {
                return result;
            }
            self.nodes.link(&call.id, &item.id);
            if !self.run_exit_hook(&item, &variables)? {
                return Ok(());
            }
            match self.nodes.phase(&item.id) {
                phase if is_unsuccessful(phase) => group_phase = group_phase.map(|_| phase.to_owned()),
                _ => group_phase = group_phase.filter(|_| self.nodes.is_fulfilled(&item.id)),
            }
        }
        if let Some(phase) = group_phase {
            self.mark(&call.id, &phase, None);
        }
        Ok(())
    }

    /// Runs a task, or one item of a loop. An error stays with its own node.
    fn run_item(&mut self, call: &Call) -> Result<(), Stop> {
        if !self.nodes.exists(&call.id) && self.passes_when(call) != Ok(true) {
            return Ok(());
        }
        if let Err(Stop::Error(message)) = self.execute(call) {
            self.mark(&call.id, "Error", Some(&format!("task '{}' errored: {message}", call.name)));
        }
        Ok(())
    }

    /// Waits until every task that `depends` names is done, even where one would settle it, and then evaluates it.
    fn may_start(&mut self, dag: &Dag, call: &Call) -> Result<bool, Stop> {
        let name = call.step.text("name");
        let Some(task) = dag.graph.0.get(name).filter(|task| !task.formula.is_empty()) else { return Ok(true) };
        let is_settled = |id: String| {
            let mut hooks =
                ids(self.nodes.get(&id), "children").filter(|child| self.nodes.get(child).flag("nodeFlag.hooked"));
            self.nodes.is_fulfilled(&id) && hooks.all(|hook| self.nodes.is_fulfilled(hook))
        };
        if !task.parents.iter().all(|parent| is_settled(self.task_id(dag, parent))) {
            return Ok(false);
        }
        let holds = depends::evaluate(&task.formula, &|parent, result| self.has_result(dag, parent, result))
            .map_err(|error| format!("unable to evaluate expression '{}': {error}", task.formula))?;
        let parents =
            task.parents.iter().map(|parent| (parent.clone(), self.nodes.phase(&self.task_id(dag, parent)).to_owned()));
        let (node, depends, parents) = (name.to_owned(), task.formula.clone(), parents.collect());
        self.say(WorkflowReason::DependsDecided { node, depends, parents, holds });
        if !holds {
            self.make_room(1)?;
            self.add_node(call, "Skipped", "Omitted", "omitted: depends condition not met");
            self.connect(dag, name, &call.id);
        }
        Ok(holds)
    }

    fn has_result(&self, dag: &Dag, task: &str, result: Option<TaskResult>) -> bool {
        let node = self.nodes.get(&self.task_id(dag, task));
        let (phase, is_loop) = (node.text("phase"), node.text("type") == "TaskGroup");
        let mut items = ids(node, "children").map(|item| self.nodes.phase(item));
        match result {
            None => matches!(phase, "Succeeded" | "Skipped") || continues_on(dag.graph.definition(task), phase),
            Some(TaskResult::Succeeded) => phase == "Succeeded",
            Some(TaskResult::Failed) => phase == "Failed",
            Some(TaskResult::Errored) => phase == "Error",
            Some(TaskResult::Skipped) => phase == "Skipped",
            Some(TaskResult::Omitted) => phase == "Omitted",
            Some(TaskResult::Daemoned) => node.flag("daemoned"),
            Some(TaskResult::AnySucceeded) => is_loop && items.any(|phase| phase == "Succeeded"),
            Some(TaskResult::AllFailed) => is_loop && items.all(|phase| phase == "Failed"),
        }
    }

    fn ancestors_variables(&mut self, dag: &Dag, task: &str) -> Result<Variables, Stop> {
        // Most tasks refer to no other, and a long chain should not pay for describing them all.
        let refers = dag.graph.definition(task).to_string().contains("tasks");
        self.tasks_variables(dag, &if refers { dag.graph.ancestors(task) } else { Vec::new() })
    }

    fn tasks_variables(&mut self, dag: &Dag, tasks: &[&str]) -> Result<Variables, Stop> {
        let mut variables = parameters::inputs(&dag.frame.template);
        for task in tasks {
            let id = self.task_id(dag, task);
            if self.nodes.get(&id).text("type") == "TaskGroup" {
                self.describe_loop(&mut variables, &format!("tasks.{task}"), &self.nodes.children(&id))?;
            }
            self.describe(&mut variables, dag.frame, dag.graph.definition(task), &id)?;
        }
        Ok(variables)
    }

    /// The phase in which each node's branch ends, or `None` while any node is unfinished. A node that did not
    /// run takes the phase of what came before it, and a failure on any path to it counts.
    fn branch_phases(&self, boundary: &str) -> Option<BTreeMap<&str, &str>> {
        let mut pending: VecDeque<(&str, &str)> =
            ids(self.nodes.get(boundary), "children").map(|id| (id, "Succeeded")).collect();
        let (mut phases, mut seen) = (BTreeMap::new(), BTreeSet::new());
        while let Some((id, before)) = pending.pop_front() {
            let node = self.nodes.get(id);
            if !self.nodes.is_fulfilled(id) {
                return None;
            }
            let phase = if is_completed(node.text("phase")) { node.text("phase") } else { before };
            let known = phases.entry(id).or_insert(phase);
            if !is_unsuccessful(known) {
                *known = phase;
            }
            let mut next: Vec<&str> = ids(node, "children").collect();
            if node.text("type") == "Retry" {
                // The Retry node speaks for its attempts, so the walk passes over them.
                let past = |child| {
                    if self.nodes.get(child).flag("nodeFlag.hooked") {
                        vec![child]
                    } else {
                        ids(self.nodes.get(child), "children").collect()
                    }
                };
                next = next.into_iter().rev().flat_map(past).collect();
            }
            pending.extend(next.into_iter().map(|child| (child, phase)).filter(|visit| seen.insert(*visit)));
        }
        Some(phases)
    }

    /// The DAG's phase and the target that decided a failure, or `None` while it runs.
    fn verdict(&self, dag: &Dag, targets: &[&str]) -> Option<(String, String)> {
        let phases = self.branch_phases(&dag.frame.boundary)?;
        let fail_fast = dag.frame.template.at("dag.failFast") != false;
        let mut verdict = Some(("Succeeded".to_owned(), String::new()));
        for target in targets {
            match phases.get(self.task_id(dag, target).as_str()) {
                None if fail_fast => verdict = None,
                None => return None,
                Some(phase) if is_unsuccessful(phase) && !continues_on(dag.graph.definition(target), phase) => {
                    verdict = Some(((*phase).to_owned(), (*target).to_owned()));
                    if fail_fast {
                        break;
                    }
                }
                Some(_) => {}
            }
        }
        verdict
    }

    fn conclude_dag(&mut self, dag: &Dag, targets: &[&str], hooks_done: bool) -> Result<(), Stop> {
        let shut_down = !self.shutdown().is_empty() && hooks_done && !dag.frame.in_exit_handler;
        let verdict = if shut_down { Some(("Failed".into(), String::new())) } else { self.verdict(dag, targets) };
        let Some((phase, target)) = verdict.filter(|_| hooks_done && !self.nodes.is_fulfilled(&dag.frame.boundary))
        else {
            return Ok(());
        };
        let node = self.nodes.label(&dag.frame.boundary);
        if phase == "Succeeded" {
            let tasks: Vec<&str> = dag.graph.0.keys().copied().collect();
            let variables = self.tasks_variables(dag, &tasks)?;
            self.conclude_outputs(dag.frame, &variables)?;
            let failed = tasks.iter().find(|task| is_unsuccessful(self.nodes.phase(&self.task_id(dag, task))));
            self.say(WorkflowReason::DagSucceeded { node, despite: failed.map(|task| (*task).to_owned()) });
        } else if !shut_down {
            self.say(WorkflowReason::DagFailed { node, target, phase: phase.clone() });
        }
        let ends: Vec<String> = targets.iter().map(|target| self.task_id(dag, target)).collect();
        self.nodes.set(&dag.frame.boundary, "outboundNodes", self.nodes.outbound(&ends).into());
        self.mark(&dag.frame.boundary, &phase, None);
        Ok(())
    }
}
