//! How a DAG ends: its last tasks decide, each by the way that led to it.
//!
//! Upstream: `assessDAGPhase` in `workflow/controller/dag.go`.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use sai_kinds::views::Node;
use sai_kinds::workflow::{NodePhase, NodeType};

use super::dag::Dag;
use super::operation::{Operation, Stop};
use crate::reason::workflow::WorkflowReason;

enum Verdict {
    Running,
    Succeeded,
    /// With the target whose path ended so.
    Unsuccessful(NodePhase, usize),
}

impl Operation<'_, '_> {
    /// The phase in which the path to each node ends, or `None` while any node is unfinished. A node that did not
    /// run takes the phase of what came before it, and a failure on any path to it counts.
    fn path_phases(&self, boundary: &str) -> Option<BTreeMap<&str, NodePhase>> {
        let first = self.nodes.get(boundary).children().iter();
        let mut pending: VecDeque<_> = first.map(|id| (id, NodePhase::Succeeded)).collect();
        let (mut phases, mut seen) = (BTreeMap::new(), BTreeSet::new());
        while let Some((id, before)) = pending.pop_front() {
            let node = Some(self.nodes.get(id)).filter(|node| node.is_fulfilled())?;
            let phase = node.phase().filter(|phase| phase.is_completed()).unwrap_or(before);
            let known = phases.entry(id).or_insert(phase);
            if !known.is_unsuccessful() {
                *known = phase;
            }
            let mut next: Vec<&str> = node.children().iter().collect();
            if node.is(NodeType::Retry) && !node.memoization_status().hit() {
                // The Retry node speaks for its attempts, so the walk passes over them.
                let past = |id| {
                    let child = self.nodes.get(id);
                    if child.is_hook() { vec![id] } else { child.children().iter().collect() }
                };
                next = next.into_iter().rev().flat_map(past).collect();
            }
            pending.extend(next.into_iter().map(|child| (child, phase)).filter(|visit| seen.insert(*visit)));
        }
        Some(phases)
    }

    fn verdict(&self, dag: &Dag) -> Verdict {
        // The long walk below would stop at such a node too.
        let is_working = |node: &Node| node.boundary_id() == dag.frame.boundary && !node.is_fulfilled();
        if self.nodes.index.open.values().any(|id| is_working(self.nodes.get(id))) {
            return Verdict::Running;
        }
        let Some(phases) = self.path_phases(&dag.frame.boundary) else { return Verdict::Running };
        let fails_fast = dag.frame.template.dag().fail_fast() != Some(false);
        let mut verdict = Verdict::Succeeded;
        for &target in &dag.targets {
            match phases.get(dag.ids[target].as_str()) {
                None if fails_fast => verdict = Verdict::Running,
                None => return Verdict::Running,
                Some(&phase) if phase.is_unsuccessful() && !dag.step(target).continues_on(phase) => {
                    verdict = Verdict::Unsuccessful(phase, target);
                    if fails_fast {
                        break;
                    }
                }
                Some(_) => {}
            }
        }
        verdict
    }

    pub fn conclude_dag(&mut self, dag: &Dag, hooks_are_done: bool) -> Result<(), Stop> {
        let boundary = &dag.frame.boundary;
        if !hooks_are_done || self.nodes.get(boundary).is_final() {
            return Ok(());
        }
        let node = self.nodes.label(boundary);
        let is_shut_down = self.spec.shutdown().is_some() && !dag.frame.in_exit_handler;
        let phase = match (!is_shut_down).then(|| self.verdict(dag)) {
            None => NodePhase::Failed,
            Some(Verdict::Running) => return Ok(()),
            Some(Verdict::Unsuccessful(phase, target)) => {
                self.say(WorkflowReason::DagFailed { node, target: dag.step(target).name().to_owned(), phase });
                phase
            }
            Some(Verdict::Succeeded) => {
                let scope = self.describe_tasks(dag, 0..dag.ids.len())?;
                // A DAG publishes its tasks' outputs and not its own, so those of the entry DAG are never published.
                for id in dag.ids {
                    self.publish_globals(&self.nodes.get(id).outputs().clone());
                }
                self.conclude_outputs(dag.frame, &scope)?;
                let failed = (0..dag.ids.len()).filter(|task| self.nodes.get(&dag.ids[*task]).is_unsuccessful());
                let despite = failed.map(|task| dag.step(task).name().to_owned()).min();
                self.say(WorkflowReason::DagSucceeded { node, despite });
                NodePhase::Succeeded
            }
        };
        let ends = self.nodes.outbound(dag.targets.iter().map(|target| dag.ids[*target].as_str()));
        self.set_outbound(boundary, ends);
        self.mark(boundary, phase);
        Ok(())
    }
}
