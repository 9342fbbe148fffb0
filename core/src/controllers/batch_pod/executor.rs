//! Argo's executor, which shares a Workflow's pod with the user's containers. The kubelet calls it at each point where
//! it has a say. It has none in any other pod.
//!
//! Upstream: `runEmissary` in `cmd/argoexec/commands/emissary.go`; `StageFiles` in `workflow/executor/executor.go`.

use std::ops::ControlFlow;

use sai_kinds::views::{ContainerStateTerminated, Pod, Template};
use sai_kinds::workflow::MAIN;
use sai_kinds::workflow::executor::{self, FAILED, INIT, SCRIPT_PATH, WAIT};
use sai_lang::time::Time;
use sai_shell::{Data, Files};

use super::{inputs, outputs, resource};
use crate::cluster::Context;
use crate::controllers::kubelet::Role;
use crate::reason::workflow::ExecutorReason;

/// How a container ended.
pub(crate) struct Exit {
    pub code: i64,
    pub message: Option<String>,
}

impl Exit {
    pub fn with(code: i64) -> Exit {
        Exit { code, message: None }
    }
}

/// Why the executor does not get through its work.
pub(super) enum Stop {
    /// It waits, or its pod is held with a question.
    NotYet,
    /// With its own message.
    Failed(String),
}

impl Stop {
    pub fn failing(ctx: &mut Context, reason: ExecutorReason, message: String) -> Stop {
        ctx.announce(reason);
        Stop::Failed(message)
    }
}

fn exit_of(work: Result<(), Stop>) -> Option<Exit> {
    match work {
        Ok(()) => Some(Exit::with(0)),
        Err(Stop::Failed(message)) => Some(Exit { code: FAILED, message: Some(message) }),
        Err(Stop::NotYet) => None,
    }
}

/// The pod's template, if it may have one of these fields. Most have none, and are not worth parsing.
fn template_with(pod: &Pod, fields: &[&str]) -> Option<Template> {
    let text = executor::template_text(pod);
    fields.iter().any(|field| text.contains(&format!("\"{field}\":"))).then(|| executor::template(pod))
}

pub(crate) fn role_of(pod: &Pod, container: &str, is_init: bool) -> Role {
    let is_in_set = || template_with(pod, &["containerSet"]).is_some_and(|it| it.is_main_container(container));
    match (!executor::template_text(pod).is_empty(), container, is_init) {
        (true, INIT, true) | (true, WAIT, false) => Role::Executor,
        (_, _, true) => Role::Init,
        (true, MAIN, _) | (false, ..) => Role::Main,
        (true, ..) if is_in_set() => Role::Main,
        (true, ..) => Role::Sidecar,
    }
}

/// The executor's `init` container.
pub(crate) fn run_init(ctx: &mut Context, pod: &Pod) -> Option<Exit> {
    exit_of(template_with(pod, &["artifacts"]).map_or(Ok(()), |template| inputs::load(ctx, pod, &template)))
}

/// The containers of a `containerSet` that this one comes after, each with its end if it has one.
fn dependencies<'a>(
    pod: &'a Pod,
    template: &'a Template,
    container: &str,
) -> impl Iterator<Item = (&'a str, &'a ContainerStateTerminated)> + use<'a> {
    let member = template.container_set().containers().iter().find(|member| member.name() == container);
    member.into_iter().flat_map(|member| member.dependencies()).map(|name| {
        let status = pod.status().container_statuses().iter().find(|status| status.name() == name);
        (name, status.map_or(ContainerStateTerminated::absent(), |status| status.state().terminated()))
    })
}

/// When the last of a container's dependencies ended.
pub(crate) fn released_at(pod: &Pod, template: &Template, container: &str) -> Option<Time> {
    dependencies(pod, template, container).filter_map(|(_, end)| end.finished_at()).max()
}

/// Breaks while a running container's command may not begin, and with an exit if it never will.
pub(crate) fn before_command(ctx: &mut Context, pod: &Pod, container: &str) -> ControlFlow<Option<Exit>> {
    let Some(template) = template_with(pod, &["dependencies", "resource"]) else { return ControlFlow::Continue(()) };
    let checked = match container == MAIN && template.has_resource() {
        true => resource::check(ctx, &template),
        false => await_dependencies(ctx, pod, &template, container),
    };
    if checked.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(exit_of(checked)) }
}

fn await_dependencies(ctx: &mut Context, pod: &Pod, template: &Template, container: &str) -> Result<(), Stop> {
    let Some((name, end)) = dependencies(pod, template, container).find(|(_, end)| end.exit_code() != Some(0)) else {
        return Ok(());
    };
    let (container, dependency) = (container.to_owned(), name.to_owned());
    let Some(code) = end.exit_code() else {
        let reason = ExecutorReason::AwaitsDependency { container, dependency };
        if ctx.step.reasons.iter().all(|given| given.of::<ExecutorReason>() != Some(&reason)) {
            ctx.explain(reason);
        }
        return Err(Stop::NotYet);
    };
    // One that never ran hands on the code of the first that failed.
    let code = end.message().rsplit_once("non-zero code: ").map_or(code.to_string(), |(_, first)| first.to_owned());
    let message = format!("dependency {name:?} exited with non-zero code: {code}");
    Err(Stop::failing(ctx, ExecutorReason::DependencyFailed { container, dependency }, message))
}

/// Gives the main container its script or its manifest, and says what is known of its inputs.
pub(crate) fn prepare(template: &Template, container: &str, files: &mut Files) {
    inputs::loosen_unknown(template, files);
    if container != MAIN {
        return;
    }
    inputs::assume_unknown(template, files);
    inputs::clear_unpassed(template, files);
    if template.has_script() {
        files.put(SCRIPT_PATH, Data::known(template.script().source()));
    } else if template.has_resource() {
        resource::stage(template, files);
    }
}

/// What runs in a container that is the executor itself.
pub(crate) fn own_command(template: &Template, container: &str, files: &Files) -> Option<Vec<Data>> {
    (container == MAIN && template.has_resource()).then(|| resource::command(template, files))
}

/// How a container ends whose command has. A `resource` template goes on to wait for its object.
pub(crate) fn after_command(ctx: &mut Context, pod: &mut Pod, container: &str, code: i64) -> Option<Exit> {
    match template_with(pod, &["resource"]).filter(|template| container == MAIN && template.has_resource()) {
        Some(template) => exit_of(resource::follow(ctx, pod, &template, code)),
        None => Some(Exit::with(code)),
    }
}

/// The executor's `wait` container, once the main containers have ended.
pub(crate) fn finish(ctx: &mut Context, pod: &mut Pod) -> Option<Exit> {
    let template = executor::template(pod);
    exit_of(outputs::save(ctx, pod, &template))
}
