//! The commands that steer a running Workflow. Each only writes a field, and the controller does the rest.

use sai_kinds::ObjectRef;
use sai_lang::json::Json;
use serde_json::Value;

use super::{find, refusal};
use crate::cluster::Context;
use crate::command::{Args, CommandError, CommandResult};
use crate::controllers::workflow::nodes::{is_active_suspend, is_completed};
use crate::controllers::workflow::settle_supplied_outputs;
use crate::korean::argo as words;

fn change_each(
    ctx: &mut Context,
    args: &Args,
    done: &str,
    change: &dyn Fn(&mut Value) -> Result<(), CommandError>,
) -> CommandResult {
    args.required(0)?;
    let mut printed = String::new();
    for name in &args.positional {
        let changed = find(ctx, args, name).and_then(|found| {
            let mut workflow = Value::clone(&found);
            change(&mut workflow).map(|()| workflow)
        });
        let workflow =
            changed.map_err(|error| CommandError { printed: format!("{printed}{}", error.printed), ..error })?;
        printed += &format!("workflow {} {done}\n", workflow.name());
        ctx.replace(&ObjectRef::of(&workflow), workflow);
    }
    Ok(printed.into())
}

fn set_while_running(workflow: &mut Value, path: &str, value: Value, complaint: &str) -> Result<(), CommandError> {
    let phase = workflow.text("status.phase");
    if is_completed(phase) {
        return Err(refusal("InvalidArgument", complaint, words::already_finished(phase)));
    }
    workflow.set(path, value);
    Ok(())
}

pub(super) fn suspend(ctx: &mut Context, args: &Args) -> CommandResult {
    let complaint = "cannot suspend completed workflows";
    change_each(ctx, args, "suspended", &|workflow| set_while_running(workflow, "spec.suspend", true.into(), complaint))
}

pub(super) fn resume(ctx: &mut Context, args: &Args) -> CommandResult {
    let now = ctx.now();
    change_each(ctx, args, "resumed", &|workflow| {
        workflow.unset("spec.suspend");
        let nodes = workflow.pointer_mut("/status/nodes").and_then(Value::as_object_mut);
        for (_, node) in nodes.into_iter().flatten().filter(|(_, node)| is_active_suspend(node)) {
            settle_supplied_outputs(node)
                .map_err(|message| refusal("Internal", &message, words::NO_SUPPLIED_DEFAULT))?;
            node.set("phase", "Succeeded");
            node.set("finishedAt", now);
        }
        Ok(())
    })
}

fn shut_down(workflow: &mut Value, strategy: &str) -> Result<(), CommandError> {
    let (name, namespace) = (workflow.name(), workflow.namespace());
    let complaint = format!("cannot shutdown a completed workflow: workflow: \"{name}\", namespace: \"{namespace}\"");
    set_while_running(workflow, "spec.shutdown", strategy.into(), &complaint)
}

pub(super) fn stop(ctx: &mut Context, args: &Args) -> CommandResult {
    change_each(ctx, args, "stopped", &|workflow| shut_down(workflow, "Stop"))
}

pub(super) fn terminate(ctx: &mut Context, args: &Args) -> CommandResult {
    change_each(ctx, args, "terminated", &|workflow| shut_down(workflow, "Terminate"))
}

pub(super) fn delete(ctx: &mut Context, args: &Args) -> CommandResult {
    args.required(0)?;
    let mut printed = String::new();
    for name in &args.positional {
        let found = find(ctx, args, name).ok();
        printed += &format!("Workflow '{name}' {}\n", if found.is_some() { "deleted" } else { "not found" });
        found.iter().for_each(|workflow| ctx.delete(&ObjectRef::of(workflow)));
    }
    Ok(printed.into())
}
