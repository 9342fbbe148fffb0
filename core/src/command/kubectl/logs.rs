//! `kubectl logs`.

use std::cmp::Reverse;
use std::rc::Rc;

use sai_kinds::views::{ContainerStatus, LabelSelector, Pod};
use sai_kinds::{ObjectRef, pod};
use sai_lang::json::Json;
use serde_json::Value;

use super::installed;
use super::targets::{self, BareType, Selection};
use crate::cluster::{Cluster, Context};
use crate::command::{Args, CommandError, CommandResult, Output};
use crate::korean::inspect as korean;
use crate::korean::kubectl::no_container;
use crate::step::Notice;

const DEFAULT_CONTAINER: &str = "kubectl.kubernetes.io/default-container";
/// The lines of each pod that `-l` shows unless `--tail` says otherwise.
const SELECTED_TAIL: i64 = 10;

/// One container's output, and how much of it has been shown.
#[derive(Clone)]
struct Source {
    pod: Rc<Value>,
    container: String,
    /// What `--prefix` puts before each line.
    prefix: String,
    shown: usize,
    restarts: Option<i64>,
}

impl Source {
    fn prefixed<'a>(&self, lines: impl Iterator<Item = &'a str>) -> String {
        lines.map(|line| format!("{}{line}", self.prefix)).collect()
    }

    /// Prints what is new, and says whether more may come. As with kubectl, a restart ends it.
    fn follow(&mut self, cluster: &Cluster, out: &mut String) -> bool {
        let text = cluster.container_logs(&self.pod, &self.container);
        let live = cluster.store.get(&ObjectRef::of(&self.pod)).filter(|live| live.uid() == self.pod.uid());
        let status = live.map(|live| status_of(Pod::of(live), &self.container));
        if status.is_some_and(|status| status.restart_count() != self.restarts) {
            return false;
        }
        *out += &self.prefixed(text.get(self.shown..).unwrap_or_default().split_inclusive('\n'));
        self.shown = text.len();
        status.is_some_and(|status| status.state().has_running())
    }
}

fn status_of<'a>(pod: &'a Pod, container: &str) -> &'a ContainerStatus {
    let mut all = pod.status().container_statuses().iter().chain(pod.status().init_container_statuses());
    all.find(|status| status.name() == container).unwrap_or(ContainerStatus::absent())
}

pub(super) fn run(ctx: &mut Context, args: &Args) -> CommandResult {
    if let Some(done) = installed::component(ctx, args) {
        return Ok(done);
    }
    let tail = args.number("--tail")?.or(args.value("--selector").map(|_| SELECTED_TAIL));
    let kept = tail.and_then(|lines| usize::try_from(lines).ok()).unwrap_or(usize::MAX);
    let (mut output, mut sources) = (Output::default(), Vec::new());
    for object in pods(ctx, args, &mut output)? {
        let pod = Pod::of(&object);
        for container in containers(pod, args, &mut output)? {
            let text = text_of(ctx.cluster, pod, container, args.is_set("--previous"))?;
            if text.is_empty() && !pod::is_batch(&object) {
                ctx.notice(Notice::unsupported(korean::NO_SERVING_LOGS.to_owned()));
            }
            let has_prefix = args.is_set("--prefix") || args.is_set("--all-pods");
            let prefix = if has_prefix { format!("[pod/{}/{container}] ", pod.name()) } else { String::new() };
            let restarts = status_of(pod, container).restart_count();
            let source =
                Source { pod: object.clone(), container: container.to_owned(), prefix, shown: text.len(), restarts };
            output.printed +=
                &source.prefixed(text.split_inclusive('\n').skip(text.lines().count().saturating_sub(kept)));
            sources.extend(status_of(pod, container).state().has_running().then_some(source));
        }
    }
    if args.is_set("--follow") && !args.is_set("--previous") && !sources.is_empty() {
        let targets = sources.iter().map(|source| ObjectRef::of(&source.pod)).collect();
        let wait = super::endless(move |cluster: &Cluster, out: &mut String| {
            sources.retain_mut(|source| source.follow(cluster, out));
            sources.is_empty().then(|| Ok(Output::default()))
        });
        output.wait = Some(crate::command::Wait { targets, ..wait });
    }
    Ok(output)
}

fn text_of(cluster: &Cluster, pod: &Pod, container: &str, is_previous: bool) -> Result<String, CommandError> {
    let (status, name) = (status_of(pod, container), pod.name());
    let refused = |message: String, help: &str| {
        Err(CommandError::new(format!("Error from server (BadRequest): {message}"), help.to_owned()))
    };
    let (state, has_run_before) = (status.state(), status.last_state().has_terminated());
    match (is_previous, has_run_before) {
        (true, false) => refused(
            format!("previous terminated container \"{container}\" in pod \"{name}\" not found"),
            korean::NO_PREVIOUS,
        ),
        (false, false) if !state.has_running() && !state.has_terminated() => {
            let why = match state.waiting().reason_text() {
                "ErrImagePull" => "image can't be pulled",
                "ImagePullBackOff" => "trying and failing to pull image",
                "" => "ContainerCreating",
                reason => reason,
            };
            refused(
                format!("container \"{container}\" in pod \"{name}\" is waiting to start: {why}"),
                korean::NOT_STARTED,
            )
        }
        // While it waits to restart, the run that has just ended is both the last and the previous one.
        (true, true) if !state.has_waiting() => Ok(cluster.previous_logs(pod.json(), container).unwrap_or_default()),
        _ => Ok(cluster.container_logs(pod.json(), container)),
    }
}

fn containers<'a>(pod: &'a Pod, args: &'a Args, output: &mut Output) -> Result<Vec<&'a str>, CommandError> {
    let names: Vec<_> =
        pod.spec().containers().iter().chain(pod.spec().init_containers()).map(|it| it.name()).collect();
    match args.value("--container").or(args.positional.get(1).map(String::as_str)) {
        _ if args.is_set("--all-containers") => Ok(names),
        Some(name) if names.contains(&name) => Ok(vec![name]),
        Some(name) => Err(CommandError::new(
            format!("error: container {name} is not valid for pod {}", pod.name()),
            no_container(name, &names),
        )),
        None => {
            let chosen = pod.annotation(DEFAULT_CONTAINER).filter(|name| names.contains(name));
            if let (None, [first, _, ..]) = (chosen, &names[..]) {
                output.stderr += &format!("Defaulted container \"{first}\" out of: {}\n", names.join(", "));
            }
            Ok(chosen.or(names.first().copied()).into_iter().collect())
        }
    }
}

fn pods(ctx: &mut Context, args: &Args, output: &mut Output) -> Result<Vec<Rc<Value>>, CommandError> {
    if args.value("--selector").is_some() {
        let selection = Selection::of(ctx, args, &["pods".to_owned()], BareType::Everything)?;
        let pods = selection.objects(ctx.store());
        if pods.is_empty() {
            (output.stderr, output.help) = selection.none_found(ctx.store());
        }
        return Ok(pods);
    }
    let (store, word) = (ctx.store(), args.required(0)?);
    let (kind, name) = word.split_once('/').unwrap_or(("pod", word));
    let object = targets::find(store, &targets::address(&targets::kind(store, kind)?, args.namespace(), name))?;
    if Pod::cast(&object).is_some() {
        return Ok(vec![object]);
    }
    let selector = &object["spec"]["selector"];
    let mut pods = match object.kind() {
        "Service" if selector.is_object() => store.with_labels(Pod::KIND, object.namespace(), selector),
        _ if selector.is_object() => store
            .list(Pod::KIND, object.namespace())
            .into_iter()
            .filter(|pod| LabelSelector::of(selector).selects(Pod::of(pod).labels()))
            .collect(),
        _ => store.owned_by(&object, Pod::KIND),
    };
    pods.sort_by_key(|pod| (Reverse(pod::is_serving(pod)), pod.is_terminating(), store.creation_order(pod)));
    let first = pods.first().ok_or_else(|| CommandError::korean(korean::no_pods(word)))?;
    if pods.len() > 1 && !args.is_set("--all-pods") {
        output.stderr += &format!("Found {} pods, using pod/{}\n", pods.len(), first.name());
        pods.truncate(1);
    }
    Ok(pods)
}
