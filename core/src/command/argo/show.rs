//! `argo get`.
//!
//! Upstream: `PrintWorkflowHelper` in `cmd/argo/commands/common/get.go`.

use sai_kinds::views::{Object, Workflow};
use sai_kinds::workflow::WorkflowPhase;
use sai_lang::time::{Time, go_duration};

use super::{select, tree};
use crate::cluster::{Cluster, Context};
use crate::command::{Args, CommandError, CommandResult};
use crate::controllers::workflow::humanize;
use crate::korean::argo as words;

pub(super) fn status(workflow: &Workflow) -> &'static str {
    match workflow.status().phase().unwrap_or(WorkflowPhase::Pending) {
        WorkflowPhase::Running if workflow.is_suspended() => "Running (Suspended)",
        WorkflowPhase::Failed if workflow.spec().has_shutdown() => "Failed (Terminated)",
        phase => phase.as_str(),
    }
}

/// How long it has been running, or ran.
pub(super) fn seconds_run(workflow: &Workflow, now: Time) -> i64 {
    workflow.status().started_at().map_or(0, |started| workflow.status().finished_at().unwrap_or(now) - started)
}

pub(super) fn timestamp(time: Time, now: Time) -> String {
    let ago = if time >= now { "now".into() } else { format!("{} ago", humanize::roughly(now - time)) };
    format!("{} ({ago})", time.format("%a %b %d %H:%M:%S %z"))
}

pub(super) fn line(label: &str, value: &str) -> String {
    format!("{}\n", format!("{label:20} {value}").trim_end())
}

pub(super) fn describe(workflow: &Workflow, cluster: &Cluster) -> String {
    let (now, state, spec) = (cluster.now, workflow.status(), workflow.running_spec());
    let mut text = String::new();
    let mut line = |label: &str, value: &str| text += &line(label, value);
    line("Name:", workflow.name());
    line("Namespace:", workflow.namespace());
    let account = match spec.service_account_name() {
        "" if spec.has_workflow_template_ref() => "unset",
        "" => "unset (will run with the default ServiceAccount)",
        name => name,
    };
    line("ServiceAccount:", account);
    line("Status:", status(workflow));
    if state.has_message() {
        line("Message:", state.message());
    }
    if state.has_conditions() {
        line("Conditions:", "");
    }
    state.conditions().iter().for_each(|condition| line(&format!(" {}", condition.type_()), condition.status()));
    let times = [
        ("Created:", Some(workflow.created_at())),
        ("Started:", state.started_at()),
        ("Finished:", state.finished_at()),
    ];
    for (label, time) in times {
        time.into_iter().for_each(|time| line(label, &timestamp(time, now)));
    }
    if state.has_started_at() {
        line("Duration:", &humanize::duration(seconds_run(workflow, now)));
    }
    line("Progress:", state.progress());
    if let Some(used) = state.resources_duration().present() {
        let amount = |name: &str| go_duration(used.json()[name].as_i64().unwrap_or(0));
        line("ResourcesDuration:", &format!("{}*(1 cpu),{}*(100Mi memory)", amount("cpu"), amount("memory")));
    }
    for (label, parameters) in
        [("Parameters:", spec.arguments().parameters()), ("Output Parameters:", state.outputs().parameters())]
    {
        if !parameters.is_empty() {
            line(label, "");
        }
        for (name, value) in parameters.iter().filter_map(|parameter| Some((parameter.name(), parameter.value()?))) {
            line(&format!("  {name}:"), value);
        }
    }
    if state.outputs().has_artifacts() {
        line("Output Artifacts:", "");
    }
    let repository = state.artifact_repository_ref().artifact_repository().to_location();
    for artifact in state.outputs().artifacts() {
        line(&format!("  {}:", artifact.name()), &artifact.within(&repository).map(|it| it.url()).unwrap_or_default());
    }
    let questions =
        cluster.questions_of(&workflow.reference()).into_iter().map(|question| words::waits_for(&question.text));
    let assumptions = cluster.assumptions_of(workflow.json()).filter(|assumption| assumption.is_marked());
    let notes: String = questions.chain(assumptions.map(|assumption| words::rests_on(&assumption.text))).collect();
    text + &tree::render(workflow, now) + &notes
}

pub(super) fn check_format(args: &Args) -> Result<(), CommandError> {
    match args.value("--output") {
        None | Some("name" | "json" | "yaml" | "wide") => Ok(()),
        Some(_) => Err(CommandError::korean(words::FORMATS.into())),
    }
}

/// The object in the form that `-o` names, if that is one for programs.
pub(super) fn formatted(object: &Object, args: &Args) -> Option<String> {
    match args.value("--output")? {
        "name" => Some(format!("{}\n", object.name())),
        "json" => Some(format!("{:#}\n", object.json())),
        "yaml" => Some(sai_lang::yaml::to_string(object.json())),
        _ => None,
    }
}

pub(super) fn print(workflow: &Workflow, args: &Args, cluster: &Cluster) -> String {
    formatted(workflow, args).unwrap_or_else(|| describe(workflow, cluster))
}

pub(super) fn get(ctx: &mut Context, args: &Args) -> CommandResult {
    check_format(args)?;
    Ok(select::named(ctx, args)?.iter().map(|workflow| print(workflow, args, ctx.cluster)).collect::<String>().into())
}
