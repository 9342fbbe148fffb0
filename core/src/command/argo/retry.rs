//! `argo retry`: forgets the failed nodes of a finished Workflow, so that the controller runs them again. The rest of
//! the status stays, and with it every stored template.
//!
//! Upstream: `FormulateRetryWorkflow` in `workflow/util/util.go`.

use std::collections::{BTreeMap, BTreeSet};

use sai_kinds::views::{Map, Node, Pod, Strings, Workflow};
use sai_kinds::workflow::{NodePhase, NodeType, WorkflowPhase, keys};
use sai_lang::time::Time;

use super::select::{self, NodeSelector};
use super::{assignments, follow, refusal};
use crate::cluster::Context;
use crate::command::{Args, CommandError, CommandResult};
use crate::controllers::batch_pod::{ASSUMED, inherit_assumptions};
use crate::controllers::workflow::nodes::Nodes;
use crate::controllers::workflow::{WorkflowCondition, override_parameters, set_condition};
use crate::korean::argo as words;
use crate::reason::workflow::WorkflowReason;

fn is_group(node: &Node) -> bool {
    node.is(NodeType::StepGroup) || node.is(NodeType::TaskGroup)
}

struct Plan<'a> {
    nodes: &'a Nodes,
    parents: BTreeMap<&'a str, &'a Node>,
    /// The nodes to forget, and those above them that run on.
    dropped: BTreeSet<&'a str>,
    reopened: BTreeSet<&'a str>,
}

impl<'a> Plan<'a> {
    fn new(nodes: &'a Nodes, workflow: &'a str, selector: Option<&NodeSelector>) -> Self {
        let parents =
            nodes.all().flat_map(|parent| parent.children().iter().map(move |child| (child, parent))).collect();
        let mut plan = Plan { nodes, parents, dropped: BTreeSet::new(), reopened: BTreeSet::new() };
        let is_chosen = |node: &Node| selector.is_some_and(|selector| selector.selects(node));
        for node in nodes.descendants(workflow) {
            let subject = if node.is_attempt() { plan.parent(node) } else { node };
            // A failure that the Workflow got past is left alone.
            let was_overcome = || {
                let mut later = nodes.descendants(subject.id()).filter(|later| !later.is(NodeType::Container));
                later.any(|later| later.is_in(NodePhase::Succeeded) && !is_chosen(later))
            };
            let does_work = matches!(node.type_(), Some(NodeType::Pod | NodeType::Http | NodeType::Plugin));
            let has_failed = does_work && node.is_unsuccessful() && !was_overcome();
            if (has_failed || is_chosen(node)) && !plan.dropped.contains(node.id()) {
                // A container of a set runs again only with its pod.
                let node = if node.is(NodeType::Container) { nodes.get(node.boundary_id()) } else { node };
                plan.drop_from(node);
                plan.reopen_above(node);
            }
        }
        let exit_handler = format!("{workflow}.onExit");
        plan.dropped.extend(nodes.all().filter(|node| node.name().starts_with(&exit_handler)).map(Node::id));
        plan
    }

    fn parent(&self, node: &Node) -> &'a Node {
        self.parents.get(node.id()).copied().unwrap_or(Node::absent())
    }

    fn drop_from(&mut self, node: &'a Node) {
        self.dropped.extend(self.nodes.descendants(node.id()).map(Node::id));
    }

    /// Reopens each template that holds the node, with the group or Retry node through which it does.
    fn reopen_above(&mut self, node: &'a Node) {
        let mut member = node;
        for _ in 0..self.nodes.len() {
            for holds in [|node: &Node| node.is(NodeType::Retry), is_group] {
                let parent = self.parent(member);
                if holds(parent) {
                    self.reopened.insert(parent.id());
                    member = parent;
                }
            }
            member = self.nodes.get(member.boundary_id());
            if !member.exists() {
                return;
            }
            self.reopened.insert(member.id());
        }
    }

    /// New parameters may change a group's members, so none of the old ones is kept.
    fn drop_members_of_groups(&mut self) {
        let nodes = self.nodes;
        let groups: Vec<_> = self.reopened.iter().copied().filter(|id| is_group(nodes.get(id))).collect();
        groups.into_iter().flat_map(|group| nodes.children(group)).for_each(|member| self.drop_from(member));
    }

    fn kept_nodes(&self, now: Time) -> Map<Node> {
        let kept_of = |ids: &Strings| {
            Some(ids.iter().filter(|id| !self.dropped.contains(id)).collect::<Strings>()).filter(|ids| !ids.is_empty())
        };
        let mut nodes = Map::<Node>::new();
        for node in self.nodes.all().filter(|node| !self.dropped.contains(node.id())) {
            let mut kept = node.clone();
            kept.set_children(kept_of(node.children())).set_outbound_nodes(kept_of(node.outbound_nodes()));
            if self.reopened.contains(node.id()) {
                kept.set_phase(NodePhase::Running).set_started_at(now).clear_finished_at().clear_message();
            }
            nodes.insert(node.id(), kept);
        }
        nodes
    }
}

fn check_phase(workflow: &Workflow, has_selector: bool) -> Result<(), CommandError> {
    let (message, help) = match workflow.status().phase() {
        Some(WorkflowPhase::Failed | WorkflowPhase::Error) => return Ok(()),
        Some(WorkflowPhase::Succeeded) if has_selector => return Ok(()),
        Some(WorkflowPhase::Succeeded) => (
            "To retry a succeeded workflow, set the options restartSuccessful and nodeFieldSelector".to_owned(),
            words::RETRY_SUCCEEDED,
        ),
        _ => (format!("Cannot retry a workflow in phase {}", workflow.status().phase_text()), words::RETRY_RUNNING),
    };
    Err(refusal("InvalidArgument", &message, help))
}

pub(super) fn retry(ctx: &mut Context, args: &Args) -> CommandResult {
    follow::check_flags(args)?;
    let old = select::find(ctx, args, args.required(0)?)?;
    let selector = NodeSelector::of(args)?.filter(|_| args.is_set("--restart-successful"));
    check_phase(&old, selector.is_some())?;
    let (parameters, nodes) = (assignments(args, "--parameter")?, Nodes::new(old.clone()));
    let mut plan = Plan::new(&nodes, old.name(), selector.as_ref());
    if !parameters.is_empty() {
        plan.drop_members_of_groups();
    }
    let mut workflow = Workflow::clone(&old);
    override_parameters(&mut workflow, &parameters);
    workflow.spec_mut().clear_shutdown();
    let status = workflow.status_mut().set_nodes(plan.kept_nodes(ctx.now())).set_started_at(ctx.now());
    status.clear_phase().clear_message().clear_finished_at();
    if status.has_stored_workflow_template_spec() {
        status.stored_workflow_template_spec_mut().clear_shutdown();
    }
    workflow.unset_label(keys::COMPLETED);
    workflow.unset_annotation(ASSUMED);
    set_condition(&mut workflow, WorkflowCondition::Completed, false);
    for pod in ctx.store().owned_by(old.json(), Pod::KIND).into_iter().map(Pod::shared) {
        if pod.annotation(keys::NODE_ID).is_some_and(|id| plan.dropped.contains(id)) {
            ctx.delete(&pod.reference());
        } else {
            inherit_assumptions(workflow.json_mut(), pod.json());
        }
    }
    let stored_templates = old.status().stored_templates().len();
    ctx.announce(WorkflowReason::RetriedByHand { nodes: plan.dropped.len(), stored_templates });
    let retried = ctx.try_replace(&old.reference(), workflow).map_err(|refusal| *refusal)?;
    Ok(retried.map(|retried| follow::after_change(ctx, args, retried)).unwrap_or_default())
}
