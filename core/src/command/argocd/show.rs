//! `argocd app get`, `list`, `history` and `resources`.

use std::collections::{BTreeMap, BTreeSet};

use sai_kinds::app_project::{Trigger, WindowKind};
use sai_kinds::application::{NAMESPACE, OperationPhase, REFRESH, SyncStatus};
use sai_kinds::views::{Application, ApplicationSource, ApplicationSpec, OperationState};
use sai_lang::time::{Time, go_duration};
use serde_json::Value;

use super::{as_data, cells, find, labelled, selected};
use crate::cluster::{Cluster, Context};
use crate::command::{Args, CommandResult, Output, Wait, table};
use crate::controllers::application::revision;
use crate::controllers::application::spec;

pub(super) const RESOURCE_HEADER: [&str; 8] =
    ["GROUP", "KIND", "NAMESPACE", "NAME", "STATUS", "HEALTH", "HOOK", "MESSAGE"];

pub(super) fn get(ctx: &mut Context, args: &Args) -> CommandResult {
    let (app, args) = (find(ctx.cluster, args.required(0)?)?, args.clone());
    let refreshes = args.is_set("--refresh") || args.is_set("--hard-refresh");
    let print = move |cluster: &Cluster, app: &Application| -> CommandResult {
        let data = as_data(&args, &["wide"], || app.into())?;
        // The real client needs the flag, but its `sync` waits and has shown a failure.
        let state = app.status().operation_state();
        let shows_operation =
            args.is_set("--show-operation") || state.has_message() && state.phase() != Some(OperationPhase::Succeeded);
        Ok(data.unwrap_or_else(|| report(cluster, app, shows_operation)).into())
    };
    let as_it_is = print(ctx.cluster, &app)?;
    if !refreshes {
        return Ok(as_it_is);
    }
    ctx.update(&app.reference(), |app| Application::of_mut(app).set_annotation(REFRESH, "normal"));
    let wait = Wait::new(vec![app.reference()], move |cluster, targets| match find(cluster, &targets.first()?.name) {
        Ok(app) if app.annotation(REFRESH).is_some() => None,
        found => Some(found.and_then(|app| print(cluster, &app))),
    });
    Ok(Output { wait: Some(Wait { timeout_seconds: 60, ..wait }), ..Output::default() })
}

pub(super) fn go_time(time: Option<Time>) -> String {
    time.map_or("<nil>".to_owned(), |time| time.format("%Y-%m-%d %H:%M:%S +0000 UTC"))
}

/// `main (abc1234)`
fn revision(source: &ApplicationSource, id: &str) -> String {
    match source.target_revision() {
        target if id.is_empty() || !target.is_empty() && id.starts_with(target) => target.to_owned(),
        target => format!("{target} ({})", revision::short_ids(&[id])),
    }
}

fn server(app: &Application) -> &str {
    let destination = app.spec().destination();
    if destination.server().is_empty() { destination.name() } else { destination.server() }
}

/// The summary, the conditions, perhaps the operation, and the resources.
pub(super) fn report(cluster: &Cluster, app: &Application, shows_operation: bool) -> String {
    let mut parts = vec![summary(cluster, app)];
    let status = app.status();
    if status.has_conditions() {
        let rows = status.conditions().iter();
        let rows = rows.map(|condition| {
            cells([condition.type_text(), condition.message(), &go_time(condition.last_transition_time())])
        });
        parts.push(table::with_header("CONDITION|MESSAGE|LAST TRANSITION", rows, 2));
    }
    parts.extend(
        status.operation_state().present().filter(|_| shows_operation).map(|state| operation(state, cluster.now)),
    );
    if status.has_resources() {
        parts.push(table::with_header(&RESOURCE_HEADER.join("|"), resource_rows(app).into_iter().map(Vec::from), 2));
    }
    parts.join("\n")
}

pub(super) fn source_lines(spec: &ApplicationSpec) -> String {
    let mut text = labelled([(if spec.sources().is_empty() { "Source:" } else { "Sources:" }, "")]);
    for source in spec.all_sources() {
        let values = source.helm().value_files().join(",");
        let details = [
            ("  Path:", source.path()),
            ("  Ref:", source.ref_()),
            ("  Helm Values:", &values),
            ("  Name Prefix:", source.kustomize().name_prefix()),
        ];
        text += &labelled([("- Repo:", source.repo_url()), ("  Target:", source.target_revision())]);
        text += &labelled(details.into_iter().filter(|(_, value)| !value.is_empty()));
    }
    text
}

fn summary(cluster: &Cluster, app: &Application) -> String {
    let (spec, status) = (app.spec(), app.status());
    let mut text = labelled([
        ("Name:", format!("{NAMESPACE}/{}", app.name()).as_str()),
        ("Project:", spec.project_name()),
        ("Server:", server(app)),
        ("Namespace:", spec.destination().namespace()),
    ]);
    text += &source_lines(spec);
    let revision = revision(&spec.all_sources()[0], status.sync().revision());
    let sync = match status.sync().status() {
        Some(SyncStatus::Synced) => format!("Synced to {revision}"),
        Some(SyncStatus::OutOfSync) => format!("OutOfSync from {revision}"),
        _ => status.sync().status_text().to_owned(),
    };
    let policy = policy(app, ["Manual", "Automated", "Automated (Prune)"]);
    text + &windows(cluster, app)
        + &labelled([
            ("Sync Policy:", policy),
            ("Sync Status:", &sync),
            ("Health Status:", status.health().status_text()),
        ])
}

fn policy(app: &Application, [manual, automated, pruning]: [&'static str; 3]) -> &'static str {
    match (app.spec().is_automated(), app.spec().sync_policy().automated().prune()) {
        (false, _) => manual,
        (true, false) => automated,
        (true, true) => pruning,
    }
}

fn windows(cluster: &Cluster, app: &Application) -> String {
    let Ok(project) = spec::project_of(cluster, app) else { return String::new() };
    let windows = project.windows_of(app);
    let permits = |trigger| windows.permit(trigger, cluster.now, None).is_ok();
    let standing = match (permits(Trigger::Automated), permits(Trigger::Manual)) {
        (true, _) => "Sync Allowed",
        (false, true) => "Manual Allowed",
        (false, false) => "Sync Denied",
    };
    let spelt = windows
        .0
        .iter()
        .map(|window| [window.kind().map_or("", WindowKind::as_str), window.schedule(), window.duration()].join(":"));
    let assigned = spelt.collect::<Vec<_>>().join(",");
    labelled(
        [("SyncWindow:", standing), ("Assigned Windows:", &assigned)]
            .into_iter()
            .filter(|(_, value)| !value.is_empty()),
    )
}

fn operation(state: &OperationState, now: Time) -> String {
    let seconds = state.finished_at().unwrap_or(now) - state.started_at().unwrap_or(now);
    labelled([
        ("Operation:", "Sync"),
        ("Sync Revision:", &state.sync_result().all_revisions().join(", ")),
        ("Phase:", state.phase_text()),
        ("Start:", &go_time(state.started_at())),
        ("Finished:", &go_time(state.finished_at())),
        ("Duration:", &go_duration(seconds)),
        ("Message:", state.message()),
    ])
}

/// The cells of [`RESOURCE_HEADER`]: first the tasks of the last sync in their order, then the other resources. A
/// hook's row has its phase under STATUS and its result under HEALTH, as in the real client.
pub(super) fn resource_rows(app: &Application) -> Vec<[String; 8]> {
    let status = app.status();
    let states: BTreeMap<_, _> = status.resources().iter().map(|state| (state.key(), state)).collect();
    let row = |[group, kind, namespace, name]: [&str; 4], [sync, health, hook, message]: [&str; 4]| {
        [group, kind, namespace, name, sync, health, hook, message].map(str::to_owned)
    };
    let results = status.operation_state().sync_result().resources();
    let of_tasks = results.iter().map(|result| {
        let (sync, health) = match states.get(&result.key()).filter(|_| !result.has_hook_type()) {
            Some(state) => (state.status_text(), state.health().status_text()),
            None => (result.hook_phase_text(), result.status_text()),
        };
        row(result.key(), [sync, health, result.hook_type_text(), result.message()])
    });
    let listed: BTreeSet<_> = results.iter().map(|result| result.key()).collect();
    let others = states.iter().filter(|(key, _)| !listed.contains(*key));
    of_tasks
        .chain(others.map(|(key, state)| row(*key, [state.status_text(), state.health().status_text(), "", ""])))
        .collect()
}

pub(super) fn list(ctx: &mut Context, args: &Args) -> CommandResult {
    let mut apps = selected(ctx.cluster, args)?;
    apps.retain(|app| {
        args.value("--project").is_none() || args.values("--project").any(|name| name == app.spec().project_name())
    });
    let name = |app: &Application| format!("{NAMESPACE}/{}", app.name());
    if let Some(data) = as_data(args, &["wide", "name"], || apps.iter().map(|app| Value::from(&**app)).collect())? {
        return Ok(data.into());
    }
    if args.value("--output") == Some("name") {
        return Ok(apps.iter().map(|app| name(app) + "\n").collect::<String>().into());
    }
    let rows = apps.iter().map(|app| {
        let (spec, status, source) = (app.spec(), app.status(), &app.spec().all_sources()[0]);
        let kinds: BTreeSet<_> = status.conditions().iter().map(|condition| condition.type_text()).collect();
        let conditions = if kinds.is_empty() { "<none>".to_owned() } else { Vec::from_iter(kinds).join(",") };
        cells([
            &name(app),
            server(app),
            spec.destination().namespace(),
            spec.project_name(),
            status.sync().status_text(),
            status.health().status_text(),
            policy(app, ["Manual", "Auto", "Auto-Prune"]),
            &conditions,
            source.repo_url(),
            source.path(),
            source.target_revision(),
        ])
    });
    let header = "NAME|CLUSTER|NAMESPACE|PROJECT|STATUS|HEALTH|SYNCPOLICY|CONDITIONS|REPO|PATH|TARGET";
    Ok(table::with_header(header, rows, 2).into())
}

pub(super) fn history(ctx: &mut Context, args: &Args) -> CommandResult {
    let app = find(ctx.cluster, args.required(0)?)?;
    let (history, mut by_repository) = (app.status().history(), BTreeMap::<_, Vec<_>>::new());
    if let Some(data) = as_data(args, &["wide", "id"], || history.into())? {
        return Ok(data.into());
    }
    let id = |id: Option<i64>| id.unwrap_or_default().to_string();
    if args.value("--output") == Some("id") {
        return Ok(history.iter().map(|record| id(record.id()) + "\n").collect::<String>().into());
    }
    for record in history {
        for (source, commit) in record.all_sources().iter().zip(record.all_revisions()) {
            let row = vec![id(record.id()), go_time(record.deployed_at()), revision(source, commit)];
            by_repository.entry(source.repo_url()).or_default().push(row);
        }
    }
    let tables = by_repository.into_iter();
    let tables = tables.map(|(url, rows)| {
        format!("SOURCE  {url}\n{}", table::with_header("ID    |DATE|REVISION", rows.into_iter(), 2))
    });
    Ok(tables.collect::<Vec<_>>().join("\n").into())
}

pub(super) fn resources(ctx: &mut Context, args: &Args) -> CommandResult {
    let app = find(ctx.cluster, args.required(0)?)?;
    let live = app.status().resources().iter().filter(|state| ctx.store().get(&state.reference()).is_some());
    let rows = live.map(|state| cells([state.group(), state.kind(), state.namespace(), state.name(), "No"]));
    Ok(table::with_header("GROUP|KIND|NAMESPACE|NAME|ORPHANED", rows, 2).into())
}
