//! `kubectl logs`.

use std::rc::Rc;

use sai_kinds::pod;
use sai_lang::json::Json;
use serde_json::Value;

use super::targets;
use crate::cluster::Context;
use crate::command::{Args, CommandError, CommandResult};
use crate::korean::inspect as korean;
use crate::korean::kubectl::{no_container, only_logs_of};
use crate::step::Notice;
use crate::store::Store;

pub(super) fn run(ctx: &mut Context, args: &Args) -> CommandResult {
    let mut printed = String::new();
    for pod in pods(ctx.store(), args)? {
        args.value("--container").map_or(Ok(()), |name| check_container(&pod, name))?;
        if pod.text("status.phase") == "Pending" {
            let (container, name) =
                (pod.items("spec.containers").last().map_or("", |container| container.text("name")), pod.name());
            let printed = format!(
                "Error from server (BadRequest): container \"{container}\" in pod \"{name}\" is waiting to start"
            );
            return Err(CommandError::new(printed, korean::NOT_STARTED.to_owned()));
        }
        if !pod::is_batch(&pod) {
            ctx.notice(Notice::unsupported(korean::NO_SERVING_LOGS.to_owned()));
        }
        let logs = ctx.cluster.logs_of(&pod);
        let kept = args.number("--tail")?.and_then(|lines| usize::try_from(lines).ok()).unwrap_or(usize::MAX);
        printed.extend(logs.split_inclusive('\n').skip(logs.lines().count().saturating_sub(kept)));
    }
    Ok(printed.into())
}

fn check_container(pod: &Value, name: &str) -> Result<(), CommandError> {
    let containers = pod.items("spec.containers").iter().chain(pod.items("spec.initContainers"));
    let names: Vec<_> = containers.map(|container| container.text("name")).collect();
    let logged = pod.annotation("kubectl.kubernetes.io/default-container").or(names.first().copied());
    if !names.contains(&name) {
        let printed = format!("error: container {name} is not valid for pod {}", pod.name());
        return Err(CommandError::new(printed, no_container(name, &names)));
    }
    match logged.filter(|logged| *logged != name && pod::is_batch(pod)) {
        Some(logged) => Err(CommandError::korean(only_logs_of(logged))),
        None => Ok(()),
    }
}

fn pods(store: &Store, args: &Args) -> Result<Vec<Rc<Value>>, CommandError> {
    if let Some(labels) = args.value("--selector") {
        let mut listing = args.clone();
        listing.positional = vec!["pods".to_owned()];
        return targets::select(store, &listing, Some(labels))?
            .iter()
            .map(|target| targets::find(store, target))
            .collect();
    }
    let word = args.required(0)?;
    let (kind, name) = word.split_once('/').unwrap_or(("pod", word));
    let object = targets::find(store, &targets::address(&targets::kind(store, kind)?, args.namespace(), name))?;
    let pod = if object.kind() == "Pod" { Some(object) } else { store.owned_by(&object, "Pod").pop() };
    Ok(vec![pod.ok_or_else(|| CommandError::korean(korean::no_pods(word)))?])
}
