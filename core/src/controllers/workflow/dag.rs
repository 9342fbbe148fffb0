//! `dag` templates: each task starts when its `depends` is true.
//!
//! Upstream: `executeDAG`, `executeDAGTask`, `evaluateDependsLogic` in `workflow/controller/dag.go`.

use std::rc::Rc;

use sai_kinds::views::{Node, Step};
use sai_kinds::workflow::{NodePhase, NodeType};
use sai_lang::depends::{self, TaskResult};

use super::agenda::Agenda;
use super::memo::Walk;
use super::operation::{Call, Frame, Operation, Stop};
use super::parameters::define;
use super::scope::LocalScope;
use super::task_graph::TaskGraph;
use crate::reason::workflow::WorkflowReason;

/// So many tasks that only wait count towards a run's work as one node does.
const WAITING_TASKS_AS_ONE: usize = 16;

/// The tasks of a running template, with the ids of their nodes.
pub(super) struct Tasks {
    pub graph: TaskGraph,
    pub ids: Vec<String>,
}

pub(super) struct Dag<'a> {
    name: &'a str,
    pub frame: &'a Frame,
    pub graph: &'a TaskGraph,
    pub ids: &'a [String],
    /// The tasks that decide its result.
    pub targets: Vec<usize>,
}

impl<'a> Dag<'a> {
    pub fn step(&self, task: usize) -> &'a Step {
        &self.frame.template.dag().tasks()[task]
    }
}

impl Operation<'_, '_> {
    pub fn run_dag(&mut self, name: &str, frame: &Frame, walk: &mut Walk) -> Result<(), Stop> {
        let tasks = walk.tasks.get_or_insert_with(|| {
            let graph = TaskGraph::new(frame.template.dag().tasks());
            let ids = graph.tasks.iter().map(|task| self.nodes.id(&format!("{name}.{}", task.name))).collect();
            Rc::new(Tasks { graph, ids })
        });
        let Tasks { graph, ids } = &*tasks.clone();
        let place = |target| graph.place(target).ok_or_else(|| format!("target {target} does not exist"));
        let targets = match frame.template.dag().target() {
            "" => graph.leaves.clone(),
            named => named.split(' ').map(place).collect::<Result<_, _>>()?,
        };
        let dag = Dag { name, frame, graph, ids, targets };
        // A daemon is looked at though all that waited for it may be done, so that a retry can start it again.
        let daemons = self.daemons(Some(&frame.boundary));
        let roots = daemons.iter().filter_map(|id| ids.iter().position(|task| task == id)).chain(dag.targets.clone());
        let order = graph.parents_first(&Vec::from_iter(roots), |task| !self.nodes.get(&ids[task]).is_final());
        self.ctx.work += order.len() / WAITING_TASKS_AS_ONE;
        let (mut hooks_are_done, halts) = (true, self.halts);
        for task in order {
            if self.nodes.exists(&ids[task]) || self.parents_are_settled(&dag, task) {
                hooks_are_done &= self.advance_task(&dag, task, walk)?;
            }
        }
        // A task that waits for an answer may have no node yet, and so would be overlooked.
        if self.halts > halts { Ok(()) } else { self.conclude_dag(&dag, hooks_are_done) }
    }

    fn task_call<'c>(&self, dag: &Dag<'c>, task: &'c Step) -> Call<'c> {
        self.call(format!("{}.{}", dag.name, task.name()), task, dag.frame)
    }

    /// Takes a task as far as it goes, and says whether its hooks are done. An error stays with the task's own node,
    /// unless it is in a lifecycle hook of a target.
    fn advance_task(&mut self, dag: &Dag, task: usize, walk: &mut Walk) -> Result<bool, Stop> {
        let call = self.task_call(dag, dag.step(task));
        let result = match self.nodes.get(&call.id).is_final() {
            true => self.resolve(dag.frame, call.step).map(drop).map_err(Stop::Error),
            false => self.run_task(dag, task, &call, walk),
        };
        if self.nodes.get(&call.id).is_final() {
            walk.agendas.remove(&call.id);
        }
        if let Err(Stop::Error(message)) = &result {
            if !self.nodes.exists(&call.id) {
                self.connect(dag, task);
            }
            self.reject(&call, message);
        }
        if result.is_err() || !self.nodes.exists(&call.id) || !(call.step.has_hooks() || call.step.has_exit_hook()) {
            return Ok(true);
        }
        let mut scope = self.hook_scope(dag, task, &call)?;
        match self.run_lifecycle_hooks(&call, &mut scope) {
            Ok(true) => Ok(matches!(self.run_exit_hook(&call, &mut scope), Ok(true) | Err(Stop::Error(_)))),
            Err(Stop::Error(message)) => {
                self.mark_error(&call.id, &message);
                if dag.targets.contains(&task) { Err(Stop::Error(message)) } else { Ok(true) }
            }
            _ => Ok(false),
        }
    }

    /// A hook sees the tasks before its own, and its own task's status.
    fn hook_scope(&mut self, dag: &Dag, task: usize, member: &Call) -> Result<LocalScope, Stop> {
        let mut scope = self.scope_of(dag, task)?;
        define(
            &mut scope.values,
            format!("tasks.{}.status", dag.step(task).name()),
            self.nodes.get(&member.id).phase_text(),
        );
        Ok(scope)
    }

    /// Hangs a task's node from the ends of the tasks that it waits for.
    fn connect(&mut self, dag: &Dag, task: usize) {
        let ends = match &dag.graph.tasks[task].parents[..] {
            [] => vec![dag.frame.boundary.clone()],
            parents => self.nodes.outbound(parents.iter().map(|parent| dag.ids[*parent].as_str())),
        };
        ends.iter().for_each(|end| self.nodes.link(end, &dag.ids[task]));
    }

    fn run_task(&mut self, dag: &Dag, task: usize, call: &Call, walk: &mut Walk) -> Result<(), Stop> {
        let is_new = !self.nodes.exists(&call.id);
        if is_new && !self.depends_holds(dag, task, call)? {
            return Ok(());
        }
        if self.volumes_have_tags() {
            let scope = self.scope_of(dag, task)?;
            self.fill_volumes(&scope)?;
        }
        let mut agenda = match walk.agendas.remove(&call.id) {
            Some(agenda) => agenda,
            None => {
                let scope = self.scope_of(dag, task)?;
                let filled = self.fill_references(dag.frame, call.step, &scope)?;
                Agenda::new(self.expand(filled, &scope.values)?)
            }
        };
        if is_new {
            self.connect(dag, task);
        }
        let result = match &agenda.members[..] {
            [] => {
                self.skip_empty_loop(call);
                Ok(())
            }
            [only] if !only.is_item => {
                self.run_item(&self.task_call(dag, &only.step));
                Ok(())
            }
            _ => self.run_loop(dag, task, call, &mut agenda),
        };
        walk.agendas.insert(call.id.clone(), agenda);
        result
    }

    fn run_loop(&mut self, dag: &Dag, task: usize, group: &Call, agenda: &mut Agenda) -> Result<(), Stop> {
        let (members, mut from, mut is_done) = (agenda.members.clone(), 0, true);
        if self.add_node(group, NodeType::TaskGroup, NodePhase::Running) {
            self.say(WorkflowReason::LoopExpanded { node: group.step.name().to_owned(), items: members.len() });
        }
        while let Some(place) = agenda.next(from, true) {
            let item = self.task_call(dag, &members[place].step);
            let has_node = self.run_item(&item);
            if has_node && agenda.start(place) {
                self.nodes.link(&group.id, &item.id);
            }
            if !has_node {
                return Ok(());
            }
            // The later items wait for an exit hook too.
            if item.step.has_exit_hook() {
                let mut scope = self.hook_scope(dag, task, &item)?;
                if !matches!(self.run_exit_hook(&item, &mut scope), Ok(true) | Err(Stop::Error(_))) {
                    return Ok(());
                }
            }
            is_done &= self.nodes.get(&item.id).is_fulfilled();
            if self.nodes.get(&item.id).is_final() {
                agenda.settle(place);
            }
            from = place + 1;
        }
        if is_done {
            let phases = members.iter().filter_map(|item| self.nodes.get(&self.task_call(dag, &item.step).id).phase());
            let phase = phases.rev().find(|phase| phase.is_unsuccessful()).unwrap_or(NodePhase::Succeeded);
            self.mark(&group.id, phase);
        }
        Ok(())
    }

    /// Runs a task, or one item of a loop, and says whether it has a node. An error stays with that node.
    fn run_item(&mut self, call: &Call) -> bool {
        if (self.nodes.exists(&call.id) || self.passes_when(call) == Ok(true))
            && let Err(Stop::Error(message)) = self.execute(call)
        {
            self.mark_with(&call.id, NodePhase::Error, &format!("task '{}' errored: {message}", call.name));
        }
        self.nodes.exists(&call.id)
    }

    /// A task waits until every task that its `depends` names is done, even where one would settle it.
    fn parents_are_settled(&self, dag: &Dag, task: usize) -> bool {
        dag.graph.tasks[task].parents.iter().map(|parent| &dag.ids[*parent]).all(|id| {
            let mut hooks = self.nodes.children(id).filter(|child| child.is_hook());
            self.nodes.get(id).is_fulfilled() && hooks.all(Node::is_fulfilled)
        })
    }

    /// Evaluates a task's `depends`, and omits the task if that is false.
    fn depends_holds(&mut self, dag: &Dag, task: usize, call: &Call) -> Result<bool, Stop> {
        let vertex = &dag.graph.tasks[task];
        if vertex.formula.is_empty() {
            return Ok(true);
        }
        let has_result = |name: &str, result| dag.graph.place(name).is_some_and(|it| self.has_result(dag, it, result));
        let holds = depends::evaluate(&vertex.formula, &has_result)
            .map_err(|error| format!("unable to evaluate expression '{}': {error}", vertex.formula))?;
        let with_phase = |it: &usize| Some((dag.step(*it).name().to_owned(), self.nodes.get(&dag.ids[*it]).phase()?));
        let parents = vertex.parents.iter().filter_map(with_phase).collect();
        self.say(WorkflowReason::DependsDecided {
            node: vertex.name.clone(),
            depends: vertex.formula.clone(),
            parents,
            holds,
        });
        if !holds {
            self.make_room(1)?;
            self.pass_over(call, NodePhase::Omitted, "omitted: depends condition not met");
            self.connect(dag, task);
        }
        Ok(holds)
    }

    fn has_result(&self, dag: &Dag, task: usize, result: Option<TaskResult>) -> bool {
        let node = self.nodes.get(&dag.ids[task]);
        let (mut items, is_loop) = (self.nodes.children(node.id()), node.is(NodeType::TaskGroup));
        let Some(phase) = node.phase() else { return false };
        match result {
            None => {
                matches!(phase, NodePhase::Succeeded | NodePhase::Skipped)
                    || node.daemoned()
                    || dag.step(task).continues_on(phase)
            }
            Some(TaskResult::Succeeded) => phase == NodePhase::Succeeded,
            Some(TaskResult::Failed) => phase == NodePhase::Failed,
            Some(TaskResult::Errored) => phase == NodePhase::Error,
            Some(TaskResult::Skipped) => phase == NodePhase::Skipped,
            Some(TaskResult::Omitted) => phase == NodePhase::Omitted,
            Some(TaskResult::Daemoned) => node.daemoned(),
            Some(TaskResult::AnySucceeded) => is_loop && items.any(|item| item.is_in(NodePhase::Succeeded)),
            Some(TaskResult::AllFailed) => is_loop && items.all(|item| item.is_in(NodePhase::Failed)),
        }
    }

    /// What a task may refer to. A long chain should not pay for describing the ancestors that it does not name.
    fn scope_of(&mut self, dag: &Dag, task: usize) -> Result<LocalScope, Stop> {
        let text = format!("{}{}", dag.step(task).json(), self.volumes.json());
        let mut ancestors = if text.contains("tasks") { dag.graph.ancestors(task) } else { Vec::new() };
        if text.matches("tasks").count() == text.matches("{{tasks.").count() && !text.contains("tasks.{{") {
            let named: Vec<_> = text.split("{{tasks.").skip(1).filter_map(|rest| rest.split('.').next()).collect();
            ancestors.retain(|ancestor| named.contains(&dag.graph.tasks[*ancestor].name.as_str()));
        }
        self.describe_tasks(dag, ancestors)
    }

    pub fn describe_tasks(&mut self, dag: &Dag, tasks: impl IntoIterator<Item = usize>) -> Result<LocalScope, Stop> {
        let mut scope = LocalScope::of_inputs(&dag.frame.template);
        for task in tasks {
            let (step, node) = (dag.step(task), self.nodes.get(&dag.ids[task]));
            if node.is(NodeType::TaskGroup) {
                self.describe_loop(&mut scope, &format!("tasks.{}", step.name()), &node.children().to_vec())?;
            }
            self.describe(&mut scope, dag.frame, step, &dag.ids[task])?;
        }
        Ok(scope)
    }
}
