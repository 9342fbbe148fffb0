//! `argocd app wait`: the client's `waitOnApplicationStatus`.

use std::collections::BTreeMap;

use sai_kinds::ObjectRef;
use sai_kinds::application::SyncStatus;
use sai_kinds::health::HealthStatus;
use sai_kinds::views::Application;

use super::sync::{Filter, would_still_block};
use super::{korean, named_or_selected, show};
use crate::cluster::{Cluster, Context};
use crate::command::{Args, CommandError, CommandResult, Output, Wait};

#[derive(Clone, Default)]
pub(super) struct Watch {
    pub sync: bool,
    /// Any one of these will do.
    pub healths: Vec<HealthStatus>,
    pub operation: bool,
    pub deletion: bool,
    pub resources: Vec<Filter>,
}

pub(super) fn wait(ctx: &mut Context, args: &Args) -> CommandResult {
    let healths = [
        ("--health", HealthStatus::Healthy),
        ("--suspended", HealthStatus::Suspended),
        ("--degraded", HealthStatus::Degraded),
    ];
    let mut watch = Watch {
        sync: args.is_set("--sync"),
        healths: healths.into_iter().filter(|(flag, _)| args.is_set(flag)).map(|(_, health)| health).collect(),
        operation: args.is_set("--operation"),
        deletion: args.is_set("--delete"),
        resources: Filter::all(args)?,
    };
    if !(watch.sync || watch.operation || watch.deletion) && watch.healths.is_empty() {
        watch = Watch { sync: true, healths: vec![HealthStatus::Healthy], operation: true, ..watch };
    }
    let apps = named_or_selected(ctx.cluster, args)?;
    // In `sync && wait --health` the real wait begins after the sync, and never sees the health from before it.
    if watch.healths.iter().all(|health| *health == HealthStatus::Healthy) {
        watch.operation |= apps.iter().any(|app| would_still_block(ctx, app));
    }
    until(args, apps.iter().map(|app| app.reference()).collect(), watch)
}

impl Watch {
    fn is_met(&self, app: &Application) -> bool {
        let is_fine = |sync: &str, health: &str| {
            (!self.sync || sync == SyncStatus::Synced.as_str())
                && (self.healths.is_empty() || self.healths.iter().any(|wanted| wanted.as_str() == health))
        };
        let status = app.status();
        let is_ready = if self.resources.is_empty() {
            is_fine(status.sync().status_text(), status.health().status_text())
        } else {
            let mut chosen = status.resources().iter().filter(|state| Filter::passes(&self.resources, state.key()));
            chosen.all(|state| is_fine(state.status_text(), state.health().status_text()))
        };
        let is_busy = self.operation && app.has_operation() || is_about_to_change(app);
        is_ready && !self.deletion && !is_busy
    }
}

/// What the real controller does sooner than a client can connect: the first write of a sync, and a look at a new source.
fn is_about_to_change(app: &Application) -> bool {
    let (status, compared) = (app.status(), app.status().sync().compared_to());
    app.has_operation() && !status.operation_state().has_message()
        || compared.exists() && compared.all_sources() != app.spec().unpinned().all_sources()
}

/// The last row that was printed for each resource, by its group, kind, namespace and name.
type Shown = BTreeMap<Vec<String>, [String; 8]>;

/// With the command's `--timeout`.
pub(super) fn until(args: &Args, apps: Vec<ObjectRef>, watch: Watch) -> CommandResult {
    let mut wait = following(apps, watch);
    if let Some(seconds) = args.number("--timeout")?.filter(|seconds| *seconds > 0) {
        wait.timeout_seconds = wait.timeout_seconds.min(seconds);
    }
    Ok(Output { wait: Some(wait), ..Output::default() })
}

/// Waits for one Application after the other, and prints each change of their resources.
pub(super) fn following(apps: Vec<ObjectRef>, watch: Watch) -> Wait {
    let (mut left, mut shown) = (apps.clone(), Shown::new());
    let wait = Wait::stream(apps, move |cluster, printed| {
        while let Some(target) = left.first() {
            match cluster.store.get(target).map(|app| Application::of(app)) {
                None if watch.deletion => *printed += &format!("Application 'argocd/{}' deleted\n", target.name),
                None => return Some(Err(CommandError::korean(korean::no_application(&target.name)))),
                Some(app) if watch.is_met(app) => {
                    *printed += &format!("\n{}", show::report(cluster, app, watch.operation))
                }
                Some(app) => return print_changes(cluster, app, &watch, &mut shown, printed).err().map(Err),
            }
            left.remove(0);
            shown.clear();
        }
        Some(Ok(Output::default()))
    });
    Wait { timed_out: "timed out waiting for app to match desired state", ..wait }
}

/// Waiting for health fails when a resource turns Degraded, and not when it already was.
fn print_changes(
    cluster: &Cluster,
    app: &Application,
    watch: &Watch,
    shown: &mut Shown,
    printed: &mut String,
) -> Result<(), CommandError> {
    let line = |time: &str, [group, kind, namespace, name, sync, health, hook, message]: [&str; 8]| {
        let line = format!(
            "{time:20}  {group:11}  {kind:12}  {namespace:10}  {name:16}  {sync:9}  {health:11}  {hook:8}  {message}"
        );
        format!("{}\n", line.trim_end())
    };
    let rows: Shown = show::resource_rows(app).into_iter().map(|row| (row[..4].to_vec(), row)).collect();
    for (key, row) in rows {
        let cells @ [group, kind, namespace, name, _, health, ..] = row.each_ref().map(String::as_str);
        if !Filter::passes(&watch.resources, [group, kind, namespace, name]) || shown.get(&key) == Some(&row) {
            continue;
        }
        let before = shown.get(&key).map(|[.., health, _, _]| health.as_str());
        let was_better =
            |before: &&str| HealthStatus::parse(before).is_none_or(|before| before < HealthStatus::Degraded);
        if let Some(before) = before.filter(was_better)
            && health == HealthStatus::Degraded.as_str()
            && watch.healths.contains(&HealthStatus::Healthy)
        {
            let message =
                format!("application '{}' health state has transitioned from {before} to Degraded", app.name());
            let report = format!("\n{}", show::report(cluster, app, watch.operation));
            return Err(CommandError::new(message, korean::TURNED_DEGRADED.into()).after(report));
        }
        if shown.is_empty() {
            *printed += &line("TIMESTAMP", show::RESOURCE_HEADER);
        }
        *printed += &line(&cluster.now.to_string(), cells);
        shown.insert(key, row);
    }
    Ok(())
}
