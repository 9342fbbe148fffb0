//! `argo retry`: forgets the failed nodes of a finished Workflow, so that the controller runs them again. The rest of
//! the status stays, and with it every stored template.

use std::collections::{BTreeMap, BTreeSet};

use sai_kinds::ObjectRef;
use sai_lang::json::{Json, child_path};
use serde_json::Value;

use super::{find, override_parameters, refusal, show};
use crate::cluster::Context;
use crate::command::{Args, CommandError, CommandResult};
use crate::controllers::batch_pod::{ASSUMED, inherit_assumptions};
use crate::controllers::workflow::nodes::{Nodes, ids, is_unsuccessful, template_name};
use crate::controllers::workflow::{COMPLETED, NODE_ID, set_condition};
use crate::korean::argo as words;
use crate::reason::workflow::WorkflowReason;

/// Whether a node meets a selector such as `displayName=test,phase!=Failed`.
fn is_selected(node: &Value, selector: &str) -> bool {
    selector.split(',').all(|term| {
        let Some((field, value)) = term.split_once('=') else { return false };
        let actual = match field.trim_end_matches('!') {
            "templateName" => template_name(node),
            field => node.text(field),
        };
        (actual == value.trim_start_matches('=')) != field.ends_with('!')
    })
}

struct Plan<'a> {
    nodes: &'a Nodes,
    parents: BTreeMap<&'a str, &'a Value>,
    /// The nodes to forget, and those above them that run on.
    dropped: BTreeSet<&'a str>,
    reopened: BTreeSet<&'a str>,
}

impl<'a> Plan<'a> {
    fn new(nodes: &'a Nodes, workflow: &'a str, selector: Option<&str>) -> Self {
        let parents =
            nodes.all().flat_map(|parent| ids(parent, "children").map(move |child| (child, parent))).collect();
        let mut plan = Plan { nodes, parents, dropped: BTreeSet::new(), reopened: BTreeSet::new() };
        let is_chosen = |node: &Value| selector.is_some_and(|selector| is_selected(node, selector));
        for node in nodes.descendants(workflow) {
            let subject = if node.flag("nodeFlag.retried") { plan.parent(node) } else { node };
            // A failure that the Workflow got past is left alone.
            let was_overcome = || {
                nodes
                    .descendants(subject.text("id"))
                    .any(|later| later.text("phase") == "Succeeded" && !is_chosen(later))
            };
            let has_failed = node.text("type") == "Pod" && is_unsuccessful(node.text("phase")) && !was_overcome();
            if (has_failed || is_chosen(node)) && !plan.dropped.contains(node.text("id")) {
                plan.drop_from(node);
                plan.reopen_above(node);
            }
        }
        let exit_handler = format!("{workflow}.onExit");
        plan.dropped.extend(
            nodes.all().filter(|node| node.text("name").starts_with(&exit_handler)).map(|node| node.text("id")),
        );
        plan
    }

    fn parent(&self, node: &Value) -> &'a Value {
        self.parents.get(node.text("id")).copied().unwrap_or(&Value::Null)
    }

    fn drop_from(&mut self, node: &'a Value) {
        self.dropped.extend(self.nodes.descendants(node.text("id")).map(|node| node.text("id")));
    }

    /// Reopens each template that holds the node, with the group or Retry node through which it does.
    fn reopen_above(&mut self, node: &'a Value) {
        let mut member = node;
        for _ in 0..self.nodes.len() {
            for kinds in [&["Retry"][..], &["StepGroup", "TaskGroup"]] {
                let parent = self.parent(member);
                if kinds.contains(&parent.text("type")) {
                    self.reopened.insert(parent.text("id"));
                    member = parent;
                }
            }
            member = self.nodes.get(member.text("boundaryID"));
            if member.is_null() {
                return;
            }
            self.reopened.insert(member.text("id"));
        }
    }
}

fn check_phase(phase: &str, selector: Option<&str>) -> Result<(), CommandError> {
    let (message, help) = match phase {
        "Failed" | "Error" => return Ok(()),
        "Succeeded" if selector.is_some() => return Ok(()),
        "Succeeded" => (
            "To retry a succeeded workflow, set the options restartSuccessful and nodeFieldSelector".to_owned(),
            words::RETRY_SUCCEEDED,
        ),
        _ => (format!("Cannot retry a workflow in phase {phase}"), words::RETRY_RUNNING),
    };
    Err(refusal("InvalidArgument", &message, help))
}

pub(super) fn retry(ctx: &mut Context, args: &Args) -> CommandResult {
    show::check_format(args)?;
    let old = find(ctx, args, args.required(0)?)?;
    let selector = args.value("--node-field-selector").filter(|_| args.is_set("--restart-successful"));
    check_phase(old.text("status.phase"), selector)?;
    let mut workflow = Value::clone(&old);
    override_parameters(&mut workflow, args)?;
    let nodes = Nodes::new(old.name(), workflow.unset("status.nodes"));
    let mut plan = Plan::new(&nodes, old.name(), selector);
    if args.value("--parameter").is_some() {
        // New parameters may change a group's members, so none of the old ones is kept.
        let groups: Vec<_> =
            plan.reopened.iter().map(|id| nodes.get(id)).filter(|node| node.text("type").ends_with("Group")).collect();
        groups.into_iter().flat_map(|group| ids(group, "children")).for_each(|child| plan.drop_from(nodes.get(child)));
    }
    for node in nodes.all().filter(|node| !plan.dropped.contains(node.text("id"))) {
        let mut kept = node.clone();
        for list in ["children", "outboundNodes"] {
            kept.set_or_unset(list, ids(node, list).filter(|id| !plan.dropped.contains(id)).collect::<Value>());
        }
        if plan.reopened.contains(node.text("id")) {
            kept.set("phase", "Running");
            kept.set("startedAt", ctx.now());
            kept.unset("finishedAt");
            kept.unset("message");
        }
        workflow.set(&child_path("status.nodes", node.text("id")), kept);
    }
    for path in [
        "status.phase",
        "status.message",
        "status.finishedAt",
        "spec.shutdown",
        "status.storedWorkflowTemplateSpec.shutdown",
    ] {
        workflow.unset(path);
    }
    workflow.unset(&child_path("metadata.labels", COMPLETED));
    workflow.unset_annotation(ASSUMED);
    workflow.set("status.startedAt", ctx.now());
    set_condition(&mut workflow, "Completed", false);
    for pod in ctx.store().owned_by(&old, "Pod") {
        if pod.annotation(NODE_ID).is_some_and(|id| plan.dropped.contains(id)) {
            ctx.delete(&ObjectRef::of(&pod));
        } else {
            inherit_assumptions(&mut workflow, &pod);
        }
    }
    let stored_templates = old.entries("status.storedTemplates").count();
    ctx.announce(WorkflowReason::RetriedByHand { nodes: plan.dropped.len(), stored_templates });
    let retried = ctx.replace(&ObjectRef::of(&old), workflow);
    Ok(show::after_change(ctx, args, retried.as_slice()))
}
