//! `argo get`, `list` and `logs`.

use std::cmp::Reverse;
use std::rc::Rc;

use sai_kinds::ObjectRef;
use sai_lang::json::{Json, plain};
use sai_lang::time::Time;
use serde_json::Value;

use super::{find, tree};
use crate::cluster::{Cluster, Context};
use crate::command::{Args, CommandError, CommandResult, Output, Wait, table};
use crate::controllers::workflow::humanize;
use crate::controllers::workflow::nodes::{is_active_suspend, is_completed};
use crate::korean::argo as words;

fn status(workflow: &Value) -> &str {
    let is_suspended =
        || workflow.flag("spec.suspend") || workflow.entries("status.nodes").any(|(_, node)| is_active_suspend(node));
    match workflow.text("status.phase") {
        "" => "Pending",
        "Running" if is_suspended() => "Running (Suspended)",
        "Failed" if workflow.has("spec.shutdown") => "Failed (Terminated)",
        phase => phase,
    }
}

/// How long a Workflow's status, or a node, has been running or ran.
pub(super) fn seconds_run(status: &Value, now: Time) -> i64 {
    status.time("startedAt").map_or(0, |started| status.time("finishedAt").unwrap_or(now) - started)
}

fn timestamp(time: Time, now: Time) -> String {
    let ago = if time >= now { "now".into() } else { format!("{} ago", humanize::roughly(now - time)) };
    format!("{} ({ago})", time.format("%a %b %d %H:%M:%S %z"))
}

fn describe(workflow: &Value, cluster: &Cluster) -> String {
    let now = cluster.now;
    let mut text = String::new();
    let mut line = |label: &str, value: &str| text.extend([format!("{label:20} {value}").trim_end(), "\n"]);
    let state = workflow.at("status");
    let spec = state.get("storedWorkflowTemplateSpec").unwrap_or(workflow.at("spec"));
    line("Name:", workflow.name());
    line("Namespace:", workflow.namespace());
    let unset =
        if spec.has("workflowTemplateRef") { "unset" } else { "unset (will run with the default ServiceAccount)" };
    line("ServiceAccount:", spec["serviceAccountName"].as_str().unwrap_or(unset));
    line("Status:", status(workflow));
    if state.has("message") {
        line("Message:", state.text("message"));
    }
    if state.has("conditions") {
        line("Conditions:", "");
    }
    for condition in state.items("conditions") {
        line(&format!(" {}", condition.text("type")), condition.text("status"));
    }
    for (label, path) in [
        ("Created:", "metadata.creationTimestamp"),
        ("Started:", "status.startedAt"),
        ("Finished:", "status.finishedAt"),
    ] {
        workflow.time(path).into_iter().for_each(|time| line(label, &timestamp(time, now)));
    }
    if state.has("startedAt") {
        line("Duration:", &humanize::duration(seconds_run(state, now)));
    }
    line("Progress:", state.text("progress"));
    if let Some(used) = state.get("resourcesDuration") {
        let amount = |name: &str| sai_lang::time::go_duration(used.int(name).unwrap_or(0));
        line("ResourcesDuration:", &format!("{}*(1 cpu),{}*(100Mi memory)", amount("cpu"), amount("memory")));
    }
    for (label, parameters) in
        [("Parameters:", spec.items("arguments.parameters")), ("Output Parameters:", state.items("outputs.parameters"))]
    {
        if !parameters.is_empty() {
            line(label, "");
        }
        for parameter in parameters.iter().filter(|parameter| parameter.has("value")) {
            line(&format!("  {}:", parameter.text("name")), &plain(parameter.at("value")));
        }
    }
    let questions =
        cluster.questions_of(&ObjectRef::of(workflow)).into_iter().map(|question| words::waits_for(&question.text));
    let assumptions = cluster.assumptions_of(workflow).filter(|assumption| assumption.is_marked());
    let notes: String = questions.chain(assumptions.map(|assumption| words::rests_on(&assumption.text))).collect();
    text + &tree::render(workflow, now) + &notes
}

pub(super) fn check_format(args: &Args) -> Result<(), CommandError> {
    match args.value("--output") {
        None | Some("name" | "json" | "yaml") => Ok(()),
        Some(_) => Err(CommandError::korean(words::FORMATS.into())),
    }
}

fn print(workflow: &Value, args: &Args, cluster: &Cluster) -> String {
    match args.value("--output") {
        Some("name") => format!("{}\n", workflow.name()),
        Some("json") => format!("{workflow:#}\n"),
        Some("yaml") => sai_lang::yaml::to_string(workflow),
        _ => describe(workflow, cluster),
    }
}

/// Prints Workflows that a command has just written, and waits for their end if it was asked to.
pub(super) fn after_change(ctx: &Context, args: &Args, workflows: &[Rc<Value>]) -> Output {
    let wait = args
        .is_set("--wait")
        .then(|| Wait::new(workflows.iter().map(|workflow| ObjectRef::of(workflow)).collect(), ended));
    Output {
        printed: workflows.iter().map(|workflow| print(workflow, args, ctx.cluster)).collect(),
        wait,
        ..Output::default()
    }
}

fn ended(cluster: &Cluster, targets: &[ObjectRef]) -> Option<CommandResult> {
    let workflows: Vec<_> = targets.iter().filter_map(|target| cluster.store.get(target)).collect();
    workflows.iter().all(|workflow| is_completed(workflow.text("status.phase"))).then_some(())?;
    let printed: String = workflows.iter().map(|workflow| format!("\n{}", describe(workflow, cluster))).collect();
    let succeeded = workflows.iter().all(|workflow| workflow.text("status.phase") == "Succeeded");
    Some(if succeeded { Ok(printed.into()) } else { Err(CommandError::new(printed, words::ENDED_BADLY.into())) })
}

pub(super) fn get(ctx: &mut Context, args: &Args) -> CommandResult {
    check_format(args)?;
    args.required(0)?;
    let printed = args.positional.iter().map(|name| Ok(print(&*find(ctx, args, name)?, args, ctx.cluster)));
    printed.collect::<Result<String, CommandError>>().map(Output::from)
}

pub(super) fn watch(ctx: &mut Context, args: &Args) -> CommandResult {
    args.required(0)?;
    let targets = args.positional.iter().map(|name| Ok(ObjectRef::of(&*find(ctx, args, name)?)));
    let targets = targets.collect::<Result<_, CommandError>>()?;
    Ok(Output { wait: Some(Wait::new(targets, ended)), ..Output::default() })
}

pub(super) fn list(ctx: &mut Context, args: &Args) -> CommandResult {
    let mut workflows = ctx.store().list("Workflow", args.namespace());
    workflows.retain(|workflow| {
        !args.is_set(if is_completed(workflow.text("status.phase")) { "--running" } else { "--completed" })
    });
    if workflows.is_empty() {
        let hint = crate::korean::kubectl::elsewhere(ctx.store().of_kind("Workflow"), args.namespace());
        return Ok(Output::hinted("No workflows found".to_owned(), hint));
    }
    // Unfinished ones first, then the latest to finish.
    workflows.sort_by_key(|workflow| {
        Reverse((workflow.time("status.finishedAt").unwrap_or(Time(i64::MAX)), ctx.store().creation_order(workflow)))
    });
    let mut rows = vec![table::header("NAME|STATUS|AGE|DURATION|PRIORITY|MESSAGE")];
    rows.extend(workflows.iter().map(|workflow| {
        vec![
            workflow.name().to_owned(),
            status(workflow).to_owned(),
            humanize::short(ctx.now() - workflow.created_at()),
            humanize::short(seconds_run(workflow.at("status"), ctx.now())),
            workflow.int("spec.priority").unwrap_or(0).to_string(),
            workflow.text("status.message").to_owned(),
        ]
    }));
    Ok(table::render(&rows, 3).into())
}

pub(super) fn logs(ctx: &mut Context, args: &Args) -> CommandResult {
    let workflow = find(ctx, args, args.required(0)?)?;
    let mut printed = String::new();
    for pod in ctx.store().owned_by(&workflow, "Pod") {
        if args.positional.get(1).is_none_or(|name| name == pod.name()) {
            printed.extend(ctx.cluster.logs_of(&pod).lines().map(|line| format!("{}: {line}\n", pod.name())));
        }
    }
    Ok(printed.into())
}
