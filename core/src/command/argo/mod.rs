//! `argo`, the Workflows client.

mod control;
pub(super) mod cron;
mod follow;
mod lint;
mod list;
mod retry;
mod select;
mod show;
mod submit;
mod templates;
mod tree;

use super::{Command, CommandError};
use crate::cluster::Context;
use crate::command::{Args, CommandResult};
use crate::korean::argo as words;

const NAMES: &str = "NAME...";

const fn command(
    words: &'static str,
    usage: &'static str,
    flags: &'static str,
    about: &'static str,
    run: fn(&mut Context, &Args) -> CommandResult,
) -> Command {
    Command { words, usage, flags, about, run }
}

pub(super) const COMMANDS: &[Command] = &[
    command(
        "argo submit",
        "FILE... | --from workflowtemplate/NAME [-p NAME=VALUE]",
        "--from= -p|--parameter= -f|--parameter-file= --name= --generate-name= --entrypoint= --serviceaccount= \
         -l|--labels= --priority= --scheduled-time= --dry-run --server-dry-run -o|--output= -w|--wait --watch --log \
         --status= --node-field-selector= --no-color",
        words::ABOUT_SUBMIT,
        submit::submit,
    ),
    command("argo get", "NAME | @latest", "-o|--output= --no-color", words::ABOUT_GET, show::get),
    command(
        "argo list",
        "",
        "-A|--all-namespaces -l|--selector= --running --completed --resubmitted --status= --prefix= --older= --since= \
         -o|--output= --no-headers --no-color",
        words::ABOUT_LIST,
        list::list,
    ),
    command(
        "argo logs",
        "NAME [POD]",
        "-f|--follow -c|--container= -l|--selector= --grep= --tail= --no-color",
        words::ABOUT_LOGS,
        follow::logs,
    ),
    command(
        "argo retry",
        "NAME",
        "-p|--parameter= --restart-successful --node-field-selector= -o|--output= -w|--wait --watch --log --no-color",
        words::ABOUT_RETRY,
        retry::retry,
    ),
    command(
        "argo resubmit",
        "NAME",
        "-p|--parameter= --priority= -o|--output= -w|--wait --watch --log --no-color",
        words::ABOUT_RESUBMIT,
        submit::resubmit,
    ),
    command("argo watch", NAMES, "--no-color", words::ABOUT_WATCH, follow::watch),
    command("argo wait", NAMES, "--ignore-not-found", words::ABOUT_WAIT, follow::wait),
    command("argo suspend", NAMES, "", words::ABOUT_SUSPEND, control::suspend),
    command("argo resume", NAMES, "--node-field-selector=", words::ABOUT_RESUME, control::resume),
    command("argo stop", NAMES, "-l|--selector= --node-field-selector= --message=", words::ABOUT_STOP, control::stop),
    command("argo terminate", NAMES, "-l|--selector=", words::ABOUT_TERMINATE, control::terminate),
    command(
        "argo node set",
        "NAME --node-field-selector displayName=NODE [-p NAME=VALUE]",
        "--node-field-selector= -p|--output-parameter= --phase= -m|--message=",
        words::ABOUT_NODE_SET,
        control::set_node,
    ),
    command(
        "argo delete",
        "NAME... | --all",
        "--all -A|--all-namespaces -l|--selector= --completed --resubmitted --status= --prefix= --older= --dry-run",
        words::ABOUT_DELETE,
        control::delete,
    ),
    command("argo lint", "FILE...", "--offline --no-color", words::ABOUT_LINT, lint::lint),
    command("argo version", "", "--short", words::ABOUT_VERSION, |_, _| Ok("argo: v4.1.2\n".to_owned().into())),
    command("argo template create", "FILE...", "-o|--output=", words::ABOUT_TEMPLATE_CREATE, templates::create),
    command("argo template update", "FILE...", "-o|--output=", words::ABOUT_TEMPLATE_UPDATE, templates::update),
    command("argo template get", NAMES, "-o|--output=", words::ABOUT_TEMPLATE_GET, templates::get),
    command(
        "argo template list",
        "",
        "-A|--all-namespaces -l|--selector= -o|--output=",
        words::ABOUT_TEMPLATE_LIST,
        templates::list,
    ),
    command("argo template delete", "NAME... | --all", "--all", words::ABOUT_TEMPLATE_DELETE, templates::delete),
    command("argo template lint", "FILE...", "--no-color", words::ABOUT_TEMPLATE_LINT, templates::lint),
    command("argo cluster-template create", "FILE...", "-o|--output=", words::ABOUT_TEMPLATE_CREATE, templates::create),
    command("argo cluster-template update", "FILE...", "-o|--output=", words::ABOUT_TEMPLATE_UPDATE, templates::update),
    command("argo cluster-template get", NAMES, "-o|--output=", words::ABOUT_TEMPLATE_GET, templates::get),
    command(
        "argo cluster-template list",
        "",
        "-l|--selector= -o|--output=",
        words::ABOUT_TEMPLATE_LIST,
        templates::list,
    ),
    command(
        "argo cluster-template delete",
        "NAME... | --all",
        "--all",
        words::ABOUT_TEMPLATE_DELETE,
        templates::delete,
    ),
    command("argo cluster-template lint", "FILE...", "--no-color", words::ABOUT_TEMPLATE_LINT, templates::lint),
];

/// An error as the client prints one that its server side returned.
fn refusal(code: &str, message: &str, help: impl Into<String>) -> CommandError {
    CommandError::new(format!("Error: rpc error: code = {code} desc = {message}"), help.into())
}

/// An error that the client finds by itself.
fn misuse(message: &str, help: impl Into<String>) -> CommandError {
    CommandError::new(format!("Error: {message}"), help.into())
}

/// Each `NAME=VALUE` given with this flag.
fn assignments(args: &Args, flag: &str) -> Result<Vec<(String, String)>, CommandError> {
    let read = |given: &str| match given.split_once('=') {
        Some((name, value)) => Ok((name.to_owned(), value.to_owned())),
        None => Err(misuse(
            &format!("expected parameter of the form: NAME=VALUE. Received: {given}"),
            words::PARAMETER_FORM,
        )),
    };
    args.values(flag).map(read).collect()
}

fn file_names(args: &Args) -> Result<Vec<&str>, CommandError> {
    args.required(0)?;
    Ok(args.positional.iter().map(String::as_str).collect())
}

/// Whether a flag is given, for code that commands with and without that flag share.
fn is_given(args: &Args, flag: &str) -> bool {
    args.optional(flag).is_some_and(|value| value != "false")
}
