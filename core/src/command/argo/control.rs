//! The commands that steer a running Workflow. Each only writes a field, and the controller does the rest.
//!
//! Upstream: `ResumeWorkflow`, `StopWorkflow`, `updateSuspendedNode` in `workflow/util/util.go`.

use sai_kinds::views::{Node, Parameter, Workflow};
use sai_kinds::workflow::{NodePhase, Shutdown};
use sai_lang::time::Time;

use super::select::{self, NodeSelector};
use super::{assignments, misuse, refusal};
use crate::cluster::Context;
use crate::command::{Args, CommandError, CommandResult};
use crate::controllers::workflow::settle_supplied_outputs;
use crate::korean::argo as words;

type Change<'a> = &'a dyn Fn(&mut Workflow) -> Result<(), CommandError>;

/// The names among the arguments, after those that `-l` chooses.
fn names(ctx: &Context, args: &Args) -> Result<Vec<String>, CommandError> {
    if args.optional("--selector").is_none() {
        return args.required(0).map(|_| args.positional.clone());
    }
    Ok(select::filtered(ctx, args)?.iter().map(|it| it.name().to_owned()).chain(args.positional.clone()).collect())
}

fn change_each(ctx: &mut Context, args: &Args, done: &str, change: Change) -> CommandResult {
    let mut printed = String::new();
    for name in names(ctx, args)? {
        let mut workflow = Workflow::clone(&*select::find(ctx, args, &name).map_err(|error| error.after(&printed))?);
        change(&mut workflow).map_err(|error| error.after(&printed))?;
        printed += &format!("workflow {} {done}\n", workflow.name());
        ctx.replace(&workflow.reference(), workflow.into_json());
    }
    Ok(printed.into())
}

fn require_running(workflow: &Workflow, complaint: &str) -> Result<(), CommandError> {
    match workflow.is_completed() {
        true => Err(refusal("InvalidArgument", complaint, words::already_finished(workflow.status().phase_text()))),
        false => Ok(()),
    }
}

pub(super) fn suspend(ctx: &mut Context, args: &Args) -> CommandResult {
    change_each(ctx, args, "suspended", &|workflow| {
        require_running(workflow, "cannot suspend completed workflows")?;
        workflow.spec_mut().set_suspend(true);
        Ok(())
    })
}

/// Changes the chosen `suspend` nodes that are waiting. A selector must choose at least one.
fn change_suspended(
    workflow: &mut Workflow,
    selector: Option<&NodeSelector>,
    mut change: impl FnMut(&mut Node) -> Result<(), CommandError>,
) -> Result<(), CommandError> {
    let is_chosen = |node: &Node| node.is_active_suspend() && selector.is_none_or(|selector| selector.selects(node));
    if workflow.status().nodes().values().any(is_chosen) {
        return workflow.status_mut().nodes_mut().values_mut().filter(|node| is_chosen(node)).try_for_each(&mut change);
    }
    selector.map_or(Ok(()), |NodeSelector { text, .. }| {
        let message =
            format!("currently, set only targets suspend nodes: no suspend nodes matching nodeFieldSelector: {text}");
        Err(refusal("Internal", &message, words::NO_SUSPENDED_NODE))
    })
}

fn end(node: &mut Node, phase: NodePhase, now: Time) {
    node.set_phase(phase).set_finished_at(phase.is_final().then_some(now));
}

pub(super) fn resume(ctx: &mut Context, args: &Args) -> CommandResult {
    let (now, selector) = (ctx.now(), NodeSelector::of(args)?);
    change_each(ctx, args, "resumed", &|workflow| {
        if selector.is_none() {
            workflow.spec_mut().clear_suspend();
        }
        change_suspended(workflow, selector.as_ref(), |node| {
            // A node that is resumed by a selector does not get its outputs' defaults.
            if selector.is_none() {
                settle_supplied_outputs(node)
                    .map_err(|message| refusal("Internal", &message, words::NO_SUPPLIED_DEFAULT))?;
            }
            end(node, NodePhase::Succeeded, now);
            Ok(())
        })
    })
}

fn shut_down(workflow: &mut Workflow, strategy: Shutdown) -> Result<(), CommandError> {
    let (name, namespace) = (workflow.name(), workflow.namespace());
    require_running(
        workflow,
        &format!("cannot shutdown a completed workflow: workflow: \"{name}\", namespace: \"{namespace}\""),
    )?;
    workflow.spec_mut().set_shutdown(strategy);
    Ok(())
}

/// With a node selector it fails only those `suspend` nodes, which is how an approval is refused.
pub(super) fn stop(ctx: &mut Context, args: &Args) -> CommandResult {
    let (now, selector) = (ctx.now(), NodeSelector::of(args)?);
    change_each(ctx, args, "stopped", &|workflow| match &selector {
        None => shut_down(workflow, Shutdown::Stop),
        Some(selector) => change_suspended(workflow, Some(selector), |node| {
            end(node.set_message(args.value("--message")), NodePhase::Failed, now);
            Ok(())
        }),
    })
}

pub(super) fn terminate(ctx: &mut Context, args: &Args) -> CommandResult {
    change_each(ctx, args, "terminated", &|workflow| shut_down(workflow, Shutdown::Terminate))
}

/// Gives a `suspend` node's output its value, and the output as it then is.
fn supply(node: &mut Node, name: &str, value: &str) -> Result<Parameter, CommandError> {
    let complaint = match node.outputs().parameters().iter().position(|output| output.name() == name) {
        _ if !node.has_outputs() => {
            "cannot set output parameters because node is not expecting any raw parameters".into()
        }
        None => format!("node is not expecting output parameter '{name}'"),
        Some(place) if node.outputs().parameters()[place].value_from().has_supplied() => {
            let unquoted = serde_json::from_str(value).unwrap_or_else(|_| value.to_owned());
            return Ok(node.outputs_mut().parameters_mut()[place].clear_value_from().set_value(unquoted).clone());
        }
        Some(_) => {
            format!("cannot set output parameter '{name}' because it does not use valueFrom.raw or it was already set")
        }
    };
    Err(refusal("Internal", &complaint, words::NOT_SUPPLIED))
}

pub(super) fn set_node(ctx: &mut Context, args: &Args) -> CommandResult {
    let mut workflow = Workflow::clone(&*select::find(ctx, args, args.required(0)?)?);
    let selector = NodeSelector::of(args)?.ok_or_else(|| {
        misuse(
            "'set' currently only targets suspend nodes, use a node field selector to target them",
            words::NODE_SELECTOR_FORM,
        )
    })?;
    let read_phase = |text| {
        NodePhase::parse(text).ok_or_else(|| misuse(&format!("{text} is an invalid phase to set to"), words::PHASES))
    };
    let (phase, given) = (args.value("--phase").map(read_phase).transpose()?, assignments(args, "--output-parameter")?);
    let mut supplied = Vec::new();
    change_suspended(&mut workflow, Some(&selector), |node| {
        for (name, value) in &given {
            supplied.push(supply(node, name, value)?);
        }
        args.value("--message").into_iter().for_each(|message| _ = node.set_message(message));
        phase.into_iter().for_each(|phase| end(node, phase, ctx.now()));
        Ok(())
    })?;
    for output in supplied.iter().filter(|output| output.has_global_name()) {
        let published = workflow.status_mut().outputs_mut().parameters_mut();
        published.retain(|known| known.name() != output.global_name());
        published.push(Parameter::build(|it| _ = it.set_name(output.global_name()).set_value(output.value())));
    }
    ctx.replace(&workflow.reference(), workflow.into_json());
    Ok("workflow values set\n".to_owned().into())
}

pub(super) fn delete(ctx: &mut Context, args: &Args) -> CommandResult {
    let filters =
        ["--all", "--all-namespaces", "--selector", "--completed", "--resubmitted", "--status", "--prefix", "--older"];
    let mut doomed: Vec<_> =
        args.positional.iter().map(|name| (name.clone(), select::find(ctx, args, name).ok())).collect();
    if filters.iter().any(|flag| super::is_given(args, flag)) {
        doomed.extend(
            select::filtered(ctx, args)?.into_iter().map(|workflow| (workflow.name().to_owned(), Some(workflow))),
        );
    } else if doomed.is_empty() {
        return Err(misuse("requires either a workflow or other argument", words::NAME_OR_ALL));
    }
    let mut printed = String::from(if doomed.is_empty() { "No resources found\n" } else { "" });
    for (name, found) in doomed {
        let outcome = match found {
            _ if args.is_set("--dry-run") => "deleted (dry-run)",
            None => "not found",
            Some(workflow) => {
                ctx.delete(&workflow.reference());
                "deleted"
            }
        };
        printed += &format!("Workflow '{name}' {outcome}\n");
    }
    Ok(printed.into())
}
