//! `argo`, the Workflows client.

mod control;
mod retry;
mod show;
mod submit;
mod tree;

use std::rc::Rc;

use sai_kinds::ObjectRef;
use sai_lang::json::{Json, object};
use serde_json::Value;

use super::{Args, Command, CommandError};
use crate::cluster::Context;
use crate::korean::{self, argo as words};

const NAMES: &str = "NAME...";

pub(super) const COMMANDS: &[Command] = &[
    Command {
        words: "argo submit",
        usage: "FILE... | --from workflowtemplate/NAME [-p NAME=VALUE]",
        flags: "--from= -p|--parameter= --name= --generate-name= --entrypoint= -o|--output= --watch|-w|--wait --no-color",
        about: words::ABOUT_SUBMIT,
        run: submit::submit,
    },
    Command {
        words: "argo get",
        usage: "NAME | @latest",
        flags: "-o|--output= --no-color",
        about: words::ABOUT_GET,
        run: show::get,
    },
    Command {
        words: "argo list",
        usage: "",
        flags: "--running --completed --no-color",
        about: words::ABOUT_LIST,
        run: show::list,
    },
    Command { words: "argo logs", usage: "NAME [POD]", flags: "--no-color", about: words::ABOUT_LOGS, run: show::logs },
    Command {
        words: "argo retry",
        usage: "NAME",
        flags: "-p|--parameter= --restart-successful --node-field-selector= -o|--output= --watch|-w|--wait --no-color",
        about: words::ABOUT_RETRY,
        run: retry::retry,
    },
    Command {
        words: "argo resubmit",
        usage: "NAME",
        flags: "-p|--parameter= -o|--output= --watch|-w|--wait --no-color",
        about: words::ABOUT_RESUBMIT,
        run: submit::resubmit,
    },
    Command { words: "argo watch", usage: NAMES, flags: "--no-color", about: words::ABOUT_WATCH, run: show::watch },
    Command { words: "argo suspend", usage: NAMES, flags: "", about: words::ABOUT_SUSPEND, run: control::suspend },
    Command { words: "argo resume", usage: NAMES, flags: "", about: words::ABOUT_RESUME, run: control::resume },
    Command { words: "argo stop", usage: NAMES, flags: "", about: words::ABOUT_STOP, run: control::stop },
    Command {
        words: "argo terminate",
        usage: NAMES,
        flags: "",
        about: words::ABOUT_TERMINATE,
        run: control::terminate,
    },
    Command { words: "argo delete", usage: NAMES, flags: "", about: words::ABOUT_DELETE, run: control::delete },
    Command {
        words: "argo lint",
        usage: "FILE...",
        flags: "--offline --no-color",
        about: words::ABOUT_LINT,
        run: submit::lint,
    },
];

/// An error as the client prints one that its server side returned.
fn refusal(code: &str, message: &str, help: impl Into<String>) -> CommandError {
    CommandError::new(format!("Error: rpc error: code = {code} desc = {message}"), help.into())
}

fn find(ctx: &Context, args: &Args, name: &str) -> Result<Rc<Value>, CommandError> {
    let target = ObjectRef::new("Workflow", args.namespace(), name);
    let latest = || {
        ctx.store().list("Workflow", args.namespace()).into_iter().max_by_key(|found| ctx.store().creation_order(found))
    };
    (if name == "@latest" { latest() } else { ctx.get(&target) }).ok_or_else(|| {
        let others: Vec<_> = ctx.store().of_kind("Workflow").map(|other| ObjectRef::of(other)).collect();
        let message = format!("workflows.argoproj.io \"{name}\" not found");
        refusal("NotFound", &message, korean::kubectl::not_found(&target, &others))
    })
}

/// Puts each `-p NAME=VALUE` in place of the parameter of that name.
fn override_parameters(workflow: &mut Value, args: &Args) -> Result<(), CommandError> {
    let mut parameters: Vec<Value> = Vec::new();
    for given in args.values("--parameter") {
        let (name, value) = given.split_once('=').ok_or_else(|| {
            let printed = format!("Error: expected parameter of the form: NAME=VALUE. Received: {given}");
            CommandError::new(printed, words::PARAMETER_FORM.into())
        })?;
        parameters.push(object([("name", name.into()), ("value", value.into())]));
    }
    if parameters.is_empty() {
        return Ok(());
    }
    let mut kept = workflow.items("spec.arguments.parameters").to_vec();
    kept.retain(|old| parameters.iter().all(|new| new.text("name") != old.text("name")));
    parameters.extend(kept);
    if workflow.has("status.storedWorkflowTemplateSpec") {
        workflow.set("status.storedWorkflowTemplateSpec.arguments.parameters", parameters.clone());
    }
    workflow.set("spec.arguments.parameters", parameters);
    Ok(())
}
