//! The end of a reconcile: it writes what has changed, emits the nodes' events and gives its reasons.
//!
//! Upstream: `persistUpdates`, `recordNodePhaseChangeEvents` in `workflow/controller/operator.go`.

use std::mem::discriminant;

use sai_kinds::views::{Node, Workflow};
use sai_kinds::workflow::NodePhase;

use super::cleanup;
use super::memo::Memo;
use super::nodes::Nodes;
use super::operation::{BULK, Operation};
use crate::cluster::Context;
use crate::reason::workflow::WorkflowReason;

/// So many bytes filled in count towards a run's work as one node does.
const BYTES_AS_ONE_NODE: usize = 512;
/// So many nodes that are only summed count as one that is looked at.
const IDLE_NODES_AS_ONE: usize = 64;
/// How many reasons of one kind a step spells out.
const REASONS_PER_KIND: usize = 4;

impl Operation<'_, '_> {
    pub fn persist(mut self) {
        self.sum_up();
        self.report_nodes();
        let Operation { ctx, target, workflow: mut head, nodes, mut templates, mut pods, filled, mut reasons, .. } =
            self;
        let Nodes { stored, changed, index } = nodes;
        let version = stored.metadata().resource_version().to_owned();
        // With no handle left to it, the Workflow is changed in place.
        drop(stored);
        let filled_in = self.allowance.spent().saturating_sub(self.held_bytes) / BYTES_AS_ONE_NODE;
        ctx.work += filled_in.max(changed.len() + index.open.len() + self.loop_items) + index.count / IDLE_NODES_AS_ONE;
        let added = templates.take_added();
        if !added.is_empty() {
            reasons.insert(
                0,
                WorkflowReason::TemplatesStored { keys: added.iter().map(|(key, _)| key.clone()).collect() },
            );
        }
        let ids: Vec<String> = changed.keys().cloned().collect();
        ctx.edit(target, "status.nodes", &ids.iter().map(String::as_str).collect::<Vec<_>>(), |object| {
            let workflow = Workflow::of_mut(object);
            for key in BULK {
                if let Some(part) = workflow.status_mut().json_mut().get_mut(key) {
                    head.status_mut().json_mut()[key] = part.take();
                }
            }
            let status = head.status_mut();
            changed.into_iter().for_each(|(id, node)| status.nodes_mut().insert(id, node));
            added.into_iter().for_each(|(key, template)| status.stored_templates_mut().insert(key, &*template));
            if let Some(spec) = self.joined_spec {
                status.set_stored_workflow_template_spec(spec);
            }
            workflow.set_status(std::mem::take(status)).set_metadata(std::mem::take(head.metadata_mut()));
        });
        let Some(after) = ctx.get(target).map(Workflow::shared) else { return };
        ctx.saw("status.progress", after.status().progress());
        if reasons.is_empty() {
            reasons.push(WorkflowReason::Waiting { pods: self.active_pods.get(&None).copied().unwrap_or(0) });
        }
        give_reasons(ctx, reasons, after.metadata().resource_version() != version);
        if after.is_completed() {
            cleanup::after_completion(ctx, target, &after);
        } else {
            cleanup::collect_pods(ctx, &after, &mut pods);
            let version = after.metadata().resource_version().to_owned();
            Memo { version, index, templates, pods, filled }.keep(ctx, target);
        }
    }

    fn sum_up(&mut self) {
        for (id, sum) in self.nodes.index.graph.changed_sums() {
            let (node, progress, resources) = (self.nodes.get(&id), sum.progress(), sum.resources());
            let resources = resources.filter(|resources| node.resources_duration().json() != resources);
            if node.progress() != progress || resources.is_some() {
                self.nodes.edit(&id, |node| {
                    node.set_progress(progress);
                    resources.map(|resources| _ = node.set_resources_duration(resources))
                });
            }
        }
        let total = self.nodes.index.graph.total;
        self.workflow.status_mut().set_progress(total.progress());
        if let Some(resources) = total.resources() {
            self.workflow.status_mut().set_resources_duration(resources);
        }
    }

    /// Emits an event for each node whose phase changed. One that ended unseen is first reported as Running.
    fn report_nodes(&mut self) {
        let earlier = |id: &str| self.nodes.stored.status().nodes().get(id).and_then(Node::phase);
        let changed = self.nodes.changed.iter().filter_map(|(id, node)| Some((node, earlier(id), node.phase()?)));
        let mut changed: Vec<_> = changed.filter(|(_, was, phase)| *was != Some(*phase)).collect();
        changed.sort_by_key(|(node, ..)| (node.started_at(), node.name()));
        for (node, was, phase) in changed {
            let skipped_running = phase.is_completed() && matches!(was, None | Some(NodePhase::Pending));
            let is_reported = was.is_some() || phase == NodePhase::Running || phase.is_completed();
            let detail = if node.has_message() { format!(": {}", node.message()) } else { String::new() };
            for phase in skipped_running.then_some(NodePhase::Running).into_iter().chain(is_reported.then_some(phase)) {
                let (reason, message) =
                    (format!("WorkflowNode{phase}"), format!("{phase} node {}{detail}", node.name()));
                match phase {
                    NodePhase::Running | NodePhase::Succeeded => self.ctx.event(self.target, &reason, message),
                    _ => self.ctx.warning(self.target, &reason, message),
                }
            }
        }
    }
}

/// Gives the reasons in order, folding the many that a loop makes. The weightiest is announced if anything changed.
fn give_reasons(ctx: &mut Context, reasons: Vec<WorkflowReason>, changed: bool) {
    let (mut kept, mut folded) = (Vec::<WorkflowReason>::new(), 0);
    for reason in reasons {
        if kept.contains(&reason) {
            continue;
        }
        let is_alike = |other: &&WorkflowReason| {
            discriminant(*other) == discriminant(&reason) && other.weight() == reason.weight()
        };
        if kept.iter().filter(is_alike).count() < REASONS_PER_KIND {
            kept.push(reason);
        } else {
            folded += 1;
        }
    }
    let mut heaviest = kept.iter().map(WorkflowReason::weight).max().filter(|weight| changed && *weight > 0);
    for reason in kept {
        if heaviest.take_if(|weight| *weight == reason.weight()).is_some() {
            ctx.announce(reason)
        } else {
            ctx.explain(reason)
        }
    }
    if folded > 0 {
        ctx.explain(WorkflowReason::MoreAlike { count: folded });
    }
}
