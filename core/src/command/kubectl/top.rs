//! `kubectl top`.

use sai_kinds::pod;
use sai_kinds::views::Pod;

use super::targets::{BareType, Selection};
use crate::cluster::Context;
use crate::command::{Args, CommandError, CommandResult, Output, table};
use crate::korean::inspect as korean;
use crate::world::workload::Workload;

/// As the autoscaler reads it: each workload bears the world's whole load, spread evenly over its running pods.
pub(super) fn run(ctx: &mut Context, args: &Args) -> CommandResult {
    if super::targets::kind(ctx.store(), args.required(0)?)? != Pod::KIND {
        return Err(CommandError::korean(korean::TOP_PODS_ONLY.to_owned()));
    }
    let selection = Selection::of(ctx, args, &args.positional, BareType::Everything)?;
    let store = ctx.store();
    let unreported = || CommandError::new("error: Metrics API not available", korean::NO_CPU.to_owned());
    ctx.world().cpu_millis_per_request().ok_or_else(unreported)?;
    selection.missing(store).into_iter().next().map_or(Ok(()), Err)?;
    let workloads = Workload::all(store);
    let usage = |pod: &Pod| {
        let selectors =
            workloads.iter().filter(|it| it.object().namespace() == pod.namespace()).map(|it| it.selector(store));
        let Some(selector) = selectors.into_iter().find(|selector| selector.selects(pod.labels())) else { return 0 };
        let running: usize =
            store.cohorts_selected(pod.namespace(), selector.json()).iter().map(|it| it.running()).sum();
        ctx.world().cpu_millis_per_pod(running.max(1)).unwrap_or_default()
    };
    let pods = selection.objects(store);
    let mut used: Vec<_> =
        pods.iter().filter(|it| pod::is_running(it)).map(|it| (Pod::of(it), usage(Pod::of(it)))).collect();
    if used.is_empty() {
        let (stderr, help) = selection.none_found(store);
        return Ok(Output { stderr, help, ..Output::default() });
    }
    if args.value("--sort-by") == Some("cpu") {
        used.sort_by_key(|(_, millis)| std::cmp::Reverse(*millis));
    }
    let mut rows = vec![table::header("NAMESPACE|NAME|CPU(cores)|MEMORY(bytes)")];
    rows.extend(used.iter().map(|(pod, millis)| {
        vec![pod.namespace().into(), pod.name().into(), format!("{millis}m"), "<unknown>".into()]
    }));
    if !args.is_set("--all-namespaces") {
        rows.iter_mut().for_each(|row| drop(row.remove(0)));
    }
    Ok(Output::hinted(
        table::render(&rows[usize::from(args.is_set("--no-headers"))..], 3),
        korean::NO_MEMORY.to_owned(),
    ))
}
