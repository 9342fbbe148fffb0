//! `steps` templates: groups that run in order, each of steps that run side by side.
//!
//! Upstream: `executeSteps` in `workflow/controller/steps.go`.

use std::rc::Rc;

use sai_kinds::views::Step;
use sai_kinds::workflow::{NodePhase, NodeType};

use super::agenda::Agenda;
use super::memo::Walk;
use super::operation::{Call, Frame, Operation, Stop};
use super::parameters::define;
use super::scope::LocalScope;
use crate::reason::workflow::WorkflowReason;

/// How a group's members and their hooks stand.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Standing {
    Working,
    /// The next group may start, though a daemon may still fail or a hook still fire.
    Done,
    Sealed,
    /// An exit hook could not be run.
    Broken,
}

impl Operation<'_, '_> {
    pub fn run_steps(&mut self, name: &str, frame: &Frame, walk: &mut Walk) -> Result<(), Stop> {
        let mut scope = walk.sealed_scope.clone().unwrap_or_else(|| Rc::new(LocalScope::of_inputs(&frame.template)));
        let mut previous = walk.sealed_groups.checked_sub(1).map(|index| self.nodes.id(&format!("{name}[{index}]")));
        let mut failure = None;
        for (index, steps) in frame.template.steps().iter().enumerate().skip(walk.sealed_groups) {
            let group = self.call(format!("{name}[{index}]"), Step::absent(), frame);
            self.add_group(&group, previous.as_deref())?;
            // The controller goes over a finished group again while anything after it is unfinished.
            let is_past = self.nodes.get(&group.id).is_final() && self.nodes.leaves_are_fulfilled(&group.id);
            let standing = if is_past { Standing::Done } else { self.advance_group(&group, steps, &scope, walk) };
            let node = self.nodes.get(&group.id);
            if standing == Standing::Broken && frame.boundary == self.target.name {
                // The controller hands back the group's node, so the Workflow ends in Error and not as Failed.
                self.entry_stand_in = Some(group.id);
                return Ok(());
            } else if standing == Standing::Broken || !node.is_final() {
                return Ok(());
            }
            previous = Some(group.id.clone());
            if node.is_unsuccessful() {
                failure = Some(node.message().to_owned());
                break;
            }
            self.describe_group(&group, steps, Rc::make_mut(&mut scope))?;
            if standing == Standing::Sealed && walk.sealed_groups == index {
                (walk.sealed_groups, walk.sealed_scope) = (index + 1, Some(scope.clone()));
                walk.agendas.remove(&group.id);
            }
        }
        let ends = self.nodes.outbound(self.nodes.get(&previous.unwrap_or_default()).children().iter());
        self.set_outbound(&frame.boundary, ends);
        match failure {
            Some(message) => self.mark_with(&frame.boundary, NodePhase::Failed, &message),
            None => {
                let outputs = self.conclude_outputs(frame, &scope)?;
                self.publish_globals(&outputs);
                self.mark(&frame.boundary, NodePhase::Succeeded)
            }
        };
        Ok(())
    }

    pub fn set_outbound(&mut self, id: &str, ends: Vec<String>) {
        if !ends.is_empty() {
            self.nodes.edit(id, |node| _ = node.set_outbound_nodes(ends));
        }
    }

    /// Hangs a new group from the ends of the one before it.
    fn add_group(&mut self, group: &Call, previous: Option<&str>) -> Result<(), Stop> {
        if self.nodes.exists(&group.id) {
            return Ok(());
        }
        self.make_room(1)?;
        self.add_node(group, NodeType::StepGroup, NodePhase::Running);
        let parents = match previous.map(|previous| self.nodes.get(previous).children()) {
            Some(steps) if !steps.is_empty() => self.nodes.outbound(steps.iter()),
            _ => vec![previous.unwrap_or(&group.frame.boundary).to_owned()],
        };
        parents.iter().for_each(|parent| self.nodes.link(parent, &group.id));
        Ok(())
    }

    /// Takes a group as far as it goes. Whatever goes wrong ends in the group's node.
    fn advance_group(&mut self, group: &Call, steps: &[Step], scope: &LocalScope, walk: &mut Walk) -> Standing {
        let agenda = walk.agendas.remove(&group.id).map_or_else(|| self.expand_group(group, steps, scope), Ok);
        let standing = agenda.and_then(|mut agenda| {
            let started = self.fill_volumes(scope).and_then(|()| self.run_steps_of(group, &mut agenda));
            let standing = started.and_then(|()| self.follow_up(group, steps, scope, &mut agenda));
            walk.agendas.insert(group.id.clone(), agenda);
            standing
        });
        match &standing {
            Err(Stop::Error(message)) => self.mark_error(&group.id, message),
            Err(Stop::Timeout) => _ = self.mark_with(&group.id, NodePhase::Failed, "timeout"),
            _ => {}
        }
        standing.unwrap_or(Standing::Working)
    }

    /// The group's steps with their references filled and their loops unrolled.
    fn expand_group(&mut self, group: &Call, steps: &[Step], scope: &LocalScope) -> Result<Agenda, Stop> {
        let filled = steps.iter().map(|step| self.fill_references(group.frame, step, scope));
        let filled = filled.collect::<Result<Vec<Step>, Stop>>().map_err(|stop| match stop {
            Stop::Error(message) => Stop::Error(format!("failed to resolve references: {message}")),
            other => other,
        })?;
        let is_new = !self.nodes.get(&group.id).has_children();
        let mut members = Vec::new();
        for (step, filled) in steps.iter().zip(filled) {
            let items = self.expand(filled, &scope.values)?;
            if items.is_empty() {
                let call = self.step_call(group, step);
                self.skip_empty_loop(&call);
                self.nodes.link(&group.id, &call.id);
            } else if is_new && step.is_loop() {
                self.say(WorkflowReason::LoopExpanded { node: step.name().to_owned(), items: items.len() });
            }
            members.extend(items);
        }
        Ok(Agenda::new(members))
    }

    fn step_call<'c>(&self, group: &Call<'c>, step: &'c Step) -> Call<'c> {
        self.call(format!("{}.{}", group.name, step.name()), step, group.frame)
    }

    fn run_steps_of(&mut self, group: &Call, agenda: &mut Agenda) -> Result<(), Stop> {
        let (members, mut from, mut has_room) = (agenda.members.clone(), 0, true);
        while let Some(place) = agenda.next(from, has_room) {
            let call = self.step_call(group, &members[place].step);
            let result = match self.passes_when(&call) {
                Ok(true) => self.execute(&call).map_err(|stop| match stop {
                    Stop::Error(message) => {
                        Stop::Error(format!("step group deemed errored due to child {} error: {message}", call.name))
                    }
                    other => other,
                }),
                other => other.map(drop),
            };
            if self.nodes.exists(&call.id) && agenda.start(place) {
                self.nodes.link(&group.id, &call.id);
            }
            match result {
                Err(Stop::Error(_) | Stop::Timeout) => return result,
                Err(Stop::NoRoom) => has_room = false,
                _ => {}
            }
            from = place + 1;
        }
        agenda.is_surveyed = true;
        Ok(())
    }

    /// Runs the members' hooks, and concludes the group once all is done.
    fn follow_up(
        &mut self,
        group: &Call,
        steps: &[Step],
        scope: &LocalScope,
        agenda: &mut Agenda,
    ) -> Result<Standing, Stop> {
        let has_hooks = steps.iter().any(|step| step.has_hooks() || step.has_exit_hook());
        let mut scope = has_hooks.then(|| scope.clone());
        let mut standing = if agenda.has_unstarted() { Standing::Working } else { Standing::Sealed };
        let members = agenda.members.clone();
        for place in agenda.under_way() {
            let call = self.step_call(group, &members[place].step);
            let mut hooks_are_done = true;
            if let Some(scope) = &mut scope {
                // A hook sees the status of its step and of those listed before it, but no exit code or result.
                let node = self.nodes.get(&call.id);
                define(&mut scope.values, format!("steps.{}.status", node.display_name()), node.phase_text());
                if !self.run_lifecycle_hooks(&call, scope)? {
                    return Ok(Standing::Working);
                }
                hooks_are_done = match self.run_exit_hook(&call, scope) {
                    Err(Stop::Error(message)) => {
                        self.mark_error(&group.id, &message);
                        return Ok(Standing::Broken);
                    }
                    done => done?,
                };
            }
            let node = self.nodes.get(&call.id);
            let own = match hooks_are_done && node.is_fulfilled() {
                false => Standing::Working,
                true if node.is_final() && !call.step.has_lifecycle_hooks() => Standing::Sealed,
                true => Standing::Done,
            };
            if own == Standing::Sealed && members[place].is_item {
                agenda.settle(place);
            }
            standing = standing.min(own);
        }
        if standing != Standing::Working {
            self.conclude_group(group, agenda);
        }
        Ok(standing)
    }

    /// A group that has succeeded can still fail, when a daemon of it does.
    fn conclude_group(&mut self, group: &Call, agenda: &Agenda) {
        let calls = agenda.members.iter().map(|member| self.step_call(group, &member.step));
        let failure = |call: Call| {
            let phase = self.nodes.get(&call.id).phase().filter(|phase| phase.is_unsuccessful())?;
            Some((call.step.continues_on(phase), call.id))
        };
        let worst = calls.filter_map(failure).min_by_key(|(is_tolerated, _)| *is_tolerated);
        match worst {
            _ if self.nodes.get(&group.id).is_unsuccessful() => {}
            Some((false, id)) => {
                self.mark_with(&group.id, NodePhase::Failed, &format!("child '{id}' failed"));
                self.say(WorkflowReason::GroupFailed { node: self.nodes.label(&id) });
            }
            _ if !self.mark(&group.id, NodePhase::Succeeded) => {}
            Some((true, id)) => self.say(WorkflowReason::ContinuedOn { node: self.nodes.label(&id) }),
            None => self.say(WorkflowReason::GroupSucceeded { group: group.name.clone(), steps: agenda.members.len() }),
        }
    }

    fn describe_group(&mut self, group: &Call, steps: &[Step], scope: &mut LocalScope) -> Result<(), Stop> {
        for step in steps {
            let call = self.step_call(group, step);
            if self.nodes.exists(&call.id) {
                self.describe(scope, group.frame, step, &call.id)?;
                continue;
            }
            let prefix = format!("{}(", call.name);
            let items =
                self.nodes.children(&group.id).filter(|it| it.name().starts_with(&prefix) && !it.is(NodeType::Skipped));
            let items: Vec<String> = items.map(|item| item.id().to_owned()).collect();
            if !items.is_empty() {
                self.describe_loop(scope, &format!("steps.{}", step.name()), &items)?;
            }
            // A loop has no node of its own, so its status is that of its group.
            self.describe(scope, group.frame, step, &group.id)?;
        }
        Ok(())
    }
}
