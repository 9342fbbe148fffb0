//! `argocd app`.

use std::rc::Rc;

use sai_kinds::ObjectRef;
use sai_kinds::application::NAMESPACE;
use sai_lang::json::{Json, object, plain};
use sai_lang::yaml;
use serde_json::Value;

use super::{Args, Command, CommandError, CommandResult, Output, Wait, table};
use crate::cluster::{Cluster, Context};
use crate::controllers::application::{self, REFRESH, Resource};
use crate::korean::{application as korean, asking};
use crate::reason::application::SourceError;

pub(super) const COMMANDS: &[Command] = &[
    Command {
        words: "argocd app get",
        usage: "NAME [--refresh]",
        flags: "--refresh --hard-refresh",
        about: korean::ABOUT_GET,
        run: get,
    },
    Command { words: "argocd app list", usage: "", flags: "", about: korean::ABOUT_LIST, run: list },
    Command { words: "argocd app diff", usage: "NAME", flags: "--exit-code", about: korean::ABOUT_DIFF, run: diff },
    Command {
        words: "argocd app sync",
        usage: "NAME [--prune]",
        flags: "--prune --revision= --async",
        about: korean::ABOUT_SYNC,
        run: sync,
    },
    Command { words: "argocd app history", usage: "NAME", flags: "", about: korean::ABOUT_HISTORY, run: history },
];

fn rpc_error(code: &str, description: &str, help: String) -> CommandError {
    CommandError::new(format!("rpc error: code = {code} desc = {description}"), help)
}

/// The source is no error while the Application is asking about it.
fn source_error(cluster: &Cluster, app: &Value, error: SourceError) -> CommandError {
    let target = ObjectRef::of(app);
    match cluster.questions_of(&target).into_iter().find(|question| question.object == target) {
        Some(question) => CommandError::korean(asking::command_held(&question.text)),
        None => rpc_error("FailedPrecondition", &error.to_string(), error.korean()),
    }
}

fn find(cluster: &Cluster, name: &str) -> Result<Rc<Value>, CommandError> {
    let found = cluster.store.find("Application", NAMESPACE, name.strip_prefix("argocd/").unwrap_or(name)).cloned();
    // The real server does not tell whether a name exists.
    found.ok_or_else(|| rpc_error("PermissionDenied", "permission denied", korean::no_application(name)))
}

fn get(ctx: &mut Context, args: &Args) -> CommandResult {
    let app = find(ctx.cluster, args.required(0)?)?;
    if !args.is_set("--refresh") && !args.is_set("--hard-refresh") {
        return Ok(summary(&app).into());
    }
    let target = ObjectRef::of(&app);
    ctx.update(&target, |app| app.set_annotation(REFRESH, "normal"));
    let wait = Wait::new(vec![target], |cluster, targets| match find(cluster, &targets.first()?.name) {
        Ok(app) if app.annotation(REFRESH).is_some() => None,
        found => Some(found.map(|app| summary(&app).into())),
    });
    Ok(Output { wait: Some(Wait { timeout_seconds: 60, ..wait }), ..Output::default() })
}

fn policy(app: &Value) -> &'static str {
    let automated = app.at("spec.syncPolicy.automated");
    match (automated.is_null() || automated.at("enabled") == false, automated.flag("prune")) {
        (true, _) => "Manual",
        (false, true) => "Automated (Prune)",
        (false, false) => "Automated",
    }
}

/// `main (abc1234)`
fn revision(source: &Value, id: &str) -> String {
    let target = source.text("targetRevision");
    id.get(..7).map_or(target.to_owned(), |id| format!("{target} ({id})"))
}

fn cells(value: &Value, paths: &str) -> Vec<String> {
    paths.split(' ').map(|path| plain(value.at(path))).collect()
}

fn summary(app: &Value) -> String {
    let revision = revision(app.at("spec.source"), app.text("status.sync.revision"));
    let sync = match app.text("status.sync.status") {
        "Synced" => format!("Synced to {revision}"),
        "OutOfSync" => format!("OutOfSync from {revision}"),
        other => other.to_owned(),
    };
    let lines = [
        ("Name:", &*format!("{NAMESPACE}/{}", app.name())),
        ("Project:", app.text("spec.project")),
        ("Server:", app.text("spec.destination.server")),
        ("Namespace:", app.text("spec.destination.namespace")),
        ("Source:", ""),
        ("- Repo:", app.text("spec.source.repoURL")),
        ("  Target:", app.text("spec.source.targetRevision")),
        ("  Path:", app.text("spec.source.path")),
        ("Sync Policy:", policy(app)),
        ("Sync Status:", &sync),
        ("Health Status:", app.text("status.health.status")),
    ]
    .map(|(label, value)| vec![label.to_owned(), value.to_owned()]);
    let mut text = table::render(&lines, 6);
    // The real client prints this only with `--show-operation`, but its `sync` waits and has shown the failure.
    let operation = app.at("status.operationState");
    if operation.has("message") && operation.text("phase") != "Succeeded" {
        let lines =
            [("Operation:", "Sync"), ("Phase:", operation.text("phase")), ("Message:", operation.text("message"))];
        text +=
            &format!("\n{}", table::render(&lines.map(|(label, value)| vec![label.to_owned(), value.to_owned()]), 10));
    }
    if app.has("status.conditions") {
        let rows = app.items("status.conditions").iter().map(|condition| cells(condition, "type message"));
        text += &format!("\n{}", table::with_header("CONDITION|MESSAGE", rows, 2));
    }
    if app.has("status.resources") {
        let results = app.items("status.operationState.syncResult.resources");
        let rows = app.items("status.resources").iter().map(|resource| {
            let result = results
                .iter()
                .find(|result| cells(result, "kind namespace name") == cells(resource, "kind namespace name"));
            let message = result.map_or("", |result| result.text("message"));
            [cells(resource, "group kind namespace name status health.status hook"), vec![message.to_owned()]].concat()
        });
        text += &format!("\n{}", table::with_header("GROUP|KIND|NAMESPACE|NAME|STATUS|HEALTH|HOOK|MESSAGE", rows, 2));
    }
    text
}

fn list(ctx: &mut Context, _: &Args) -> CommandResult {
    let rows = ctx.store().list("Application", NAMESPACE).into_iter().map(|app| {
        let state = cells(&app, "spec.destination.namespace spec.project status.sync.status status.health.status");
        let source = cells(app.at("spec.source"), "repoURL path targetRevision");
        [vec![format!("{NAMESPACE}/{}", app.name())], state, vec![policy(&app).to_owned()], source].concat()
    });
    Ok(table::with_header("NAME|NAMESPACE|PROJECT|STATUS|HEALTH|SYNCPOLICY|REPO|PATH|TARGET", rows, 2).into())
}

fn diff(ctx: &mut Context, args: &Args) -> CommandResult {
    let app = find(ctx.cluster, args.required(0)?)?;
    let resources = application::reachable(&app, ctx.cluster)
        .and_then(|()| application::compared_commit(&app, &ctx.cluster.git))
        .and_then(|commit| application::resources(&app, &commit, ctx.store()))
        .map_err(|error| source_error(ctx.cluster, &app, error))?;
    let text: String = resources.iter().filter(|resource| !resource.is_synced()).map(difference).collect();
    if text.is_empty() || args.value("--exit-code") == Some("false") {
        return Ok(text.into());
    }
    Err(CommandError::new(text, korean::HAS_DIFFERENCES.to_owned()))
}

fn difference(resource: &Resource) -> String {
    let marked = |mark: char, value: &Value| match value {
        Value::Null => String::new(),
        _ => yaml::to_string(value).lines().map(|line| format!("{mark} {line}\n")).collect(),
    };
    let body = match (&resource.live, &resource.manifest) {
        (None, Some(manifest)) => marked('>', manifest),
        (Some(live), None) => marked('<', live),
        _ => (resource.differences.iter())
            .map(|change| format!("{}\n{}---\n{}", change.path, marked('<', &change.from), marked('>', &change.to)))
            .collect(),
    };
    let (address, object) = (resource.address(), &resource.object);
    format!("===== {}/{} {}/{} ======\n{body}", address.text("group"), object.kind, object.namespace, object.name)
}

fn sync(ctx: &mut Context, args: &Args) -> CommandResult {
    let app = find(ctx.cluster, args.required(0)?)?;
    if app.has("operation") {
        return Err(rpc_error(
            "FailedPrecondition",
            "another operation is already in progress",
            korean::BUSY.to_owned(),
        ));
    }
    let wanted = args.value("--revision").unwrap_or(app.text("spec.source.targetRevision"));
    let commit = application::reachable(&app, ctx.cluster)
        .and_then(|()| application::pushed_commit(&ctx.cluster.git, wanted))
        .map_err(|error| source_error(ctx.cluster, &app, error))?;
    if policy(&app) != "Manual" && wanted != app.text("spec.source.targetRevision") {
        let description =
            format!("Cannot sync to {wanted}: auto-sync currently set to {}", app.text("spec.source.targetRevision"));
        return Err(rpc_error("FailedPrecondition", &description, korean::PINNED_BY_AUTO_SYNC.to_owned()));
    }
    let mut request = object([("revision", commit.id.as_str().into())]);
    request.set_or_unset("prune", args.is_set("--prune"));
    request.set_or_unset("syncOptions", app.at("spec.syncPolicy.syncOptions").clone());
    let operation = object([("sync", request), ("initiatedBy", object([("username", "admin".into())]))]);
    ctx.update(&ObjectRef::of(&app), |app| app.set("operation", operation));
    Ok(format!("Operation:          Sync\nSync Revision:      {}\nPhase:              Running\n", commit.id).into())
}

fn history(ctx: &mut Context, args: &Args) -> CommandResult {
    let app = find(ctx.cluster, args.required(0)?)?;
    let rows = app.items("status.history").iter().map(|entry| {
        let date = entry.text("deployedAt").replace('T', " ").replace('Z', " +0000 UTC");
        vec![plain(entry.at("id")), date, revision(entry.at("source"), entry.text("revision"))]
    });
    Ok(format!("SOURCE  {}\n{}", app.text("spec.source.repoURL"), table::with_header("ID    |DATE|REVISION", rows, 2))
        .into())
}
