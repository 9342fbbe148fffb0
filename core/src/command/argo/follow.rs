//! `argo logs`, `wait` and `watch`, and the flags by which other commands do the same.
//!
//! Upstream: `WaitWatchOrLog`, `WaitWorkflows`, `WatchWorkflow` in `cmd/argo/commands/common`.

use std::collections::BTreeMap;
use std::rc::Rc;

use sai_kinds::views::{Pod, Workflow};
use sai_kinds::workflow::{MAIN, WorkflowPhase};
use sai_kinds::{ObjectRef, selector};
use sai_lang::pattern;
use serde_json::Value;

use super::{misuse, select, show};
use crate::cluster::{Cluster, Context};
use crate::command::{Args, CommandError, CommandResult, Output, Wait};
use crate::korean::argo as words;

/// What is printed once the Workflows have ended. Only `wait` fails with them.
#[derive(Clone, Copy, PartialEq)]
enum Ending {
    Nothing,
    Tree,
    Verdict { is_quiet: bool },
}

#[derive(Clone)]
struct Logs {
    pod: Option<String>,
    container: String,
    labels: Value,
    grep: Option<regex_lite::Regex>,
    tail: Option<usize>,
    /// How many lines of each pod have been dealt with, by uid.
    seen: BTreeMap<String, usize>,
}

impl Logs {
    fn of_main() -> Logs {
        let labels = Value::Object(Default::default());
        Logs { pod: None, container: MAIN.into(), labels, grep: None, tail: None, seen: BTreeMap::new() }
    }

    fn print_new(&mut self, cluster: &Cluster, workflow: &Value, printed: &mut String) {
        for pod in cluster.store.owned_by(workflow, Pod::KIND).into_iter().map(Pod::shared) {
            if self.pod.as_ref().is_some_and(|name| name != pod.name())
                || !selector::selects(&self.labels, pod.labels().json())
            {
                continue;
            }
            let text = cluster.container_logs(pod.json(), &self.container);
            let count = text.lines().count();
            let skipped = self.tail.map_or(0, |tail| count.saturating_sub(tail));
            let lines = text.lines().skip(self.seen.insert(pod.uid().to_owned(), count).unwrap_or(skipped));
            let lines = lines.filter(|line| self.grep.as_ref().is_none_or(|grep| grep.is_match(line)));
            printed.extend(lines.map(|line| format!("{}: {line}\n", pod.name())));
        }
        // Only what was there at first is cut.
        self.tail = None;
    }
}

fn until_the_end(workflows: &[Rc<Workflow>], mut logs: Option<Logs>, ending: Ending) -> Wait {
    let targets: Vec<ObjectRef> = workflows.iter().map(|workflow| workflow.reference()).collect();
    Wait::stream(targets.clone(), move |cluster: &Cluster, printed: &mut String| {
        let workflows: Vec<_> =
            targets.iter().filter_map(|target| cluster.store.get(target)).map(|it| Workflow::of(it)).collect();
        if let Some(logs) = &mut logs {
            workflows.iter().for_each(|workflow| logs.print_new(cluster, workflow.json(), printed));
        }
        workflows.iter().all(|workflow| workflow.is_completed()).then(|| conclude(cluster, &workflows, ending))
    })
}

fn conclude(cluster: &Cluster, workflows: &[&Workflow], ending: Ending) -> CommandResult {
    let line = |workflow: &&Workflow| match ending {
        Ending::Nothing | Ending::Verdict { is_quiet: true } => String::new(),
        Ending::Tree => format!("\n{}", show::describe(workflow, cluster)),
        Ending::Verdict { .. } => {
            let finished = workflow.status().finished_at().unwrap_or(cluster.now).format("%Y-%m-%d %H:%M:%S +0000 UTC");
            format!("{} {} at {finished}\n", workflow.name(), workflow.status().phase_text())
        }
    };
    let printed: String = workflows.iter().map(line).collect();
    match ending {
        _ if workflows.iter().all(|it| it.status().phase() == Some(WorkflowPhase::Succeeded)) => Ok(printed.into()),
        Ending::Verdict { .. } => Err(CommandError::korean(words::ENDED_BADLY.into()).after(printed)),
        Ending::Nothing | Ending::Tree => Ok(Output::hinted(printed, words::ENDED_BADLY.into())),
    }
}

/// Refuses flags that contradict each other, before anything is written.
pub(super) fn check_flags(args: &Args) -> Result<(), CommandError> {
    match args.is_set("--wait") && args.is_set("--watch") {
        true => Err(misuse("--wait cannot be combined with --watch", words::ONE_OF_THEM)),
        false => show::check_format(args),
    }
}

/// The wait that `--wait`, `--watch` and `--log` ask for.
pub(super) fn by_flags(args: &Args, workflows: &[Rc<Workflow>]) -> Option<Wait> {
    let ending = match (args.is_set("--wait"), args.is_set("--watch")) {
        (true, _) => Ending::Verdict { is_quiet: args.value("--output").is_some_and(|format| format != "wide") },
        (false, true) => Ending::Tree,
        (false, false) => Ending::Nothing,
    };
    let logs = args.is_set("--log").then(Logs::of_main);
    (logs.is_some() || ending != Ending::Nothing).then(|| until_the_end(workflows, logs, ending))
}

/// Prints a Workflow that a command has just written, and waits as its flags ask.
pub(super) fn after_change(ctx: &Context, args: &Args, workflow: Rc<Value>) -> Output {
    let workflow = Workflow::shared(workflow);
    Output {
        printed: show::print(&workflow, args, ctx.cluster),
        wait: by_flags(args, &[workflow]),
        ..Output::default()
    }
}

pub(super) fn watch(ctx: &mut Context, args: &Args) -> CommandResult {
    Ok(Output { wait: Some(until_the_end(&select::named(ctx, args)?, None, Ending::Tree)), ..Output::default() })
}

pub(super) fn wait(ctx: &mut Context, args: &Args) -> CommandResult {
    let workflows = match args.is_set("--ignore-not-found") {
        true => args.positional.iter().filter_map(|name| select::find(ctx, args, name).ok()).collect(),
        false => select::named(ctx, args)?,
    };
    Ok(Output { wait: Some(until_the_end(&workflows, None, Ending::Verdict { is_quiet: false })), ..Output::default() })
}

pub(super) fn logs(ctx: &mut Context, args: &Args) -> CommandResult {
    let workflow = select::find(ctx, args, args.required(0)?)?;
    let compile =
        |text| pattern::compile(text).or(Err(misuse(&format!("failed to compile {text:?}"), words::BAD_PATTERN)));
    let mut logs = Logs {
        pod: args.positional.get(1).cloned(),
        container: args.value("--container").unwrap_or(MAIN).to_owned(),
        labels: select::label_selector(args)?,
        grep: args.value("--grep").map(compile).transpose()?,
        tail: args.number("--tail")?.and_then(|lines| usize::try_from(lines).ok()),
        seen: BTreeMap::new(),
    };
    let mut output = Output::default();
    logs.print_new(ctx.cluster, workflow.json(), &mut output.printed);
    if args.is_set("--follow") && !workflow.is_completed() {
        output.wait = Some(Wait { timed_out: "", ..until_the_end(&[workflow], Some(logs), Ending::Nothing) });
    }
    Ok(output)
}
