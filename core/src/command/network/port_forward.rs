//! `kubectl port-forward`, which picks one pod and stays with it, also when it is given a Service.
//!
//! Upstream: `Complete` in kubectl's `pkg/cmd/portforward/portforward.go`; `GetFirstPod` in `pkg/polymorphichelpers`.

use std::rc::Rc;

use sai_kinds::views::{Pod, Service};
use sai_kinds::{pod, selector, served};
use sai_lang::json::Json;
use serde_json::Value;

use super::korean;
use crate::cluster::Context;
use crate::cluster::process::Forward;
use crate::command::{Args, CommandError, CommandResult, Output, Wait};
use crate::controllers::http;
use crate::limits;
use crate::store::Store;

/// The Services of Argo's own web pages.
const DASHBOARDS: [&str; 3] = ["argocd-server", "argo-server", "argo-rollouts-dashboard"];

/// A ready pod if there is one, and of those the oldest.
fn first_pod(store: &Store, object: &Rc<Value>) -> Option<Rc<Value>> {
    if object.kind() == Pod::KIND {
        return Some(object.clone());
    }
    let selects = |pod: &Value| match Service::cast(object) {
        Some(service) => {
            !service.spec().selector().is_empty()
                && selector::has_labels(object.at("spec.selector"), pod.at("metadata.labels"))
        }
        None => object.has("spec.selector") && selector::selects(object.at("spec.selector"), pod.at("metadata.labels")),
    };
    let pods = store.of_kind(Pod::KIND).filter(|pod| pod.namespace() == object.namespace() && selects(pod));
    pods.min_by_key(|pod| (!pod::is_serving(pod), store.creation_order(pod))).cloned()
}

pub(super) fn run(ctx: &mut Context, args: &Args) -> CommandResult {
    let (target, _) = (args.required(0)?, args.required(1)?);
    let (kind, name) = target.split_once('/').unwrap_or(("pod", target));
    let kind = served::resolve([], kind).ok_or_else(|| args.misused())?;
    let Some(object) = ctx.store().find(&kind, args.namespace(), name).cloned() else {
        if DASHBOARDS.iter().any(|dashboard| name.ends_with(dashboard)) {
            return Ok(Output::hinted(String::new(), korean::NO_DASHBOARD.to_owned()));
        }
        let printed = format!("Error from server (NotFound): {} \"{name}\" not found", served::plural_name(&kind));
        return Err(CommandError::new(printed, korean::no_target(target)));
    };
    let no_pod = |printed: String| CommandError::new(printed, korean::no_pods(&format!("{target} 오브젝트")));
    let pod =
        first_pod(ctx.store(), &object).ok_or_else(|| no_pod("error: timed out waiting for the condition".into()))?;
    let pod = Pod::of(&pod);
    if pod.status().phase() != Some(pod::PodPhase::Running) {
        return Err(no_pod(format!(
            "error: unable to forward port because pod is not running. Current status={}",
            pod.status().phase_text()
        )));
    }
    let (mut printed, mut opened) = (String::new(), Vec::new());
    for ports in &args.positional[1..] {
        let (local, remote) = ports.split_once(':').unwrap_or((ports, ports));
        let (local, remote): (u16, u16) = local.parse().ok().zip(remote.parse().ok()).ok_or_else(|| args.misused())?;
        let no_port = || {
            CommandError::new(
                format!("error: Service {name} does not have a service port {remote}"),
                korean::no_port(name, remote),
            )
        };
        let port = Service::cast(&object)
            .map_or(Some(remote), |service| http::target_port(service, remote, pod))
            .ok_or_else(no_port)?;
        if ctx.cluster.processes.forwards.get(&local).is_some_and(|forward| forward.job.is_some()) {
            return Err(CommandError::new(
                "error: unable to listen on any of the requested ports",
                korean::port_taken(local),
            ));
        }
        printed += &format!("Forwarding from 127.0.0.1:{local} -> {port}\nForwarding from [::1]:{local} -> {port}\n");
        opened.push((local, Forward { pod: pod.reference(), uid: pod.uid().to_owned(), port, job: args.caller.job }));
    }
    ctx.cluster.processes.forwards.extend(opened.clone());
    // A job runs until it is killed, or a request finds its pod gone.
    let job = Wait::stream(Vec::new(), move |cluster, _| {
        let is_open = opened.iter().any(|(local, forward)| cluster.processes.forwards.get(local) == Some(forward));
        (!is_open).then(|| Err(CommandError::new("error: lost connection to pod", String::new())))
    });
    let wait = args.caller.job.map(|_| Wait { timeout_seconds: limits::MAX_WAIT_SECONDS, timed_out: "", ..job });
    Ok(Output { wait, ..Output::hinted(printed, korean::sticks_to(pod.name(), args.caller.job.is_some())) })
}
