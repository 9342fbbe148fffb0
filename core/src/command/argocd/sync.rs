//! `argocd app sync`, `rollback`, `terminate-op` and `confirm-deletion`. They only ask: the controller does the work.

use sai_kinds::app_project::Trigger;
use sai_kinds::application::{DELETION_APPROVED, OperationPhase, SyncOption, SyncStatus};
use sai_kinds::views::{AppOperation, Application, Object, ResourceName, SyncRequest, SyncRetry, omit_empty};
use serde_json::Value;

use super::wait::{self, Watch};
use super::{find, korean, labelled, named_or_selected, options, rpc_error, selected, source_error};
use crate::cluster::{Cluster, Context};
use crate::command::{Args, CommandError, CommandResult};
use crate::controllers::application::revision;
use crate::controllers::application::{Comparison, spec};
use crate::korean::application::closure;
use crate::reason::application::SourceError;

fn precondition(description: &str, help: &str) -> CommandError {
    rpc_error("FailedPrecondition", description, help)
}

pub(super) fn sync(ctx: &mut Context, args: &Args) -> CommandResult {
    let mut apps = match args.value("--project") {
        Some(_) if args.positional.is_empty() => selected(ctx.cluster, args)?,
        _ => named_or_selected(ctx.cluster, args)?,
    };
    apps.retain(|app| {
        args.value("--project").is_none() || args.values("--project").any(|name| name == app.spec().project_name())
    });
    if apps.is_empty() {
        return Err(CommandError::new("No matching apps found for filter", korean::NO_MATCH.into()));
    }
    let mut printed = String::new();
    for app in apps {
        printed += &sync_one(ctx, args, &app).map_err(|error| error.after(printed.clone()))?;
    }
    Ok(printed.into())
}

fn sync_one(ctx: &mut Context, args: &Args, app: &Application) -> Result<String, CommandError> {
    let project =
        spec::project_of(ctx.cluster, app).map_err(|flaw| source_error(ctx.cluster, app, &SourceError::Spec(flaw)))?;
    if let Err(why) = project.windows_of(app).permit(Trigger::Manual, ctx.now(), None) {
        return Err(rpc_error("PermissionDenied", "cannot sync: blocked by sync window", closure(&why)));
    }
    let revisions = revisions(ctx.cluster, args, app)?;
    let mut request = SyncRequest::from(app.spec().unpinned().into_json());
    request.pin(revision::ids(&revisions), !app.spec().sources().is_empty());
    request.set_prune(omit_empty(args.is_set("--prune"))).set_dry_run(omit_empty(args.is_set("--dry-run")));
    let resources = chosen_resources(ctx.cluster, args, app, &revisions)?;
    if !resources.is_empty() {
        request.set_resources(resources);
    }
    let force = omit_empty(args.is_set("--force"));
    match args.value("--strategy") {
        Some("apply") => {
            request.sync_strategy_mut().apply_mut().set_force(force);
        }
        None | Some("hook") => {
            request.sync_strategy_mut().hook_mut().set_force(force);
        }
        Some(other) => {
            return Err(CommandError::new(
                format!("Unknown sync strategy: '{other}'"),
                korean::one_of("--strategy", "apply, hook"),
            ));
        }
    }
    let flags = [
        ("--replace", SyncOption::Replace),
        ("--server-side", SyncOption::ServerSideApply),
        ("--apply-out-of-sync-only", SyncOption::ApplyOutOfSyncOnly),
    ];
    // Options on the command line take the place of all the Application's own.
    let given: Vec<_> = flags.iter().filter(|(flag, _)| args.is_set(flag)).map(|(_, option)| option.as_str()).collect();
    if given.is_empty() {
        request.set_sync_options(app.spec().sync_policy().sync_options());
    } else {
        request.set_sync_options(given);
    }
    let retry = options::retry(args, "--retry")?.unwrap_or_else(|| app.spec().sync_policy().retry().clone());
    let ids = request.all_revisions().join(", ");
    ask_for(ctx, app, request, retry)?;
    ctx.remember(&blocking_key(app), if args.is_set("--async") { Value::Null } else { ctx.now().0.into() });
    Ok(labelled([("Operation:", "Sync"), ("Sync Revision:", &ids), ("Phase:", "Running")]))
}

fn blocking_key(app: &Application) -> String {
    format!("blocking-sync/{}", app.uid())
}

/// Whether the real `sync` would not have returned yet, having been given no `--async`.
pub(super) fn would_still_block(ctx: &Context, app: &Application) -> bool {
    let started = app.status().operation_state().started_at().unwrap_or(ctx.now());
    app.has_operation() && ctx.recall(&blocking_key(app)).as_i64() == Some(started.0)
}

/// Automation would undo a sync to any other revision than its own, so that is refused.
fn revisions(cluster: &Cluster, args: &Args, app: &Application) -> Result<Vec<revision::Revision>, CommandError> {
    let sources = app.spec().all_sources();
    let which_source = || CommandError::new("source position is out of range", korean::WHICH_SOURCE.into());
    let mut wanted = vec![args.value("--revision").unwrap_or_default(); sources.len()];
    let positions: Vec<_> = args.listed("--source-positions").collect();
    if positions.len() != args.values("--revisions").count()
        || !app.spec().sources().is_empty() && !wanted[0].is_empty()
    {
        return Err(which_source());
    }
    for (position, revision) in positions.into_iter().zip(args.values("--revisions")) {
        let index = position.parse::<usize>().ok().and_then(|position| position.checked_sub(1));
        *index.and_then(|index| wanted.get_mut(index)).ok_or_else(which_source)? = revision;
    }
    for (source, revision) in sources.iter().zip(&wanted) {
        let own = if source.target_revision().is_empty() { "HEAD" } else { source.target_revision() };
        if app.spec().is_automated() && !args.is_set("--dry-run") && !["", own].contains(revision) {
            let description =
                format!("Cannot sync to {revision}: auto-sync currently set to {}", source.target_revision());
            return Err(precondition(&description, korean::PINNED_BY_AUTO_SYNC));
        }
    }
    revision::resolve(cluster, sources, &wanted).map_err(|error| source_error(cluster, app, &error))
}

/// One `--resource`: `GROUP:KIND:NAME`, with `NAMESPACE/` before the name, `*` for any, and `!` to leave out.
#[derive(Clone)]
pub(super) struct Filter {
    parts: [String; 4],
    excludes: bool,
}

impl Filter {
    pub fn all(args: &Args) -> Result<Vec<Filter>, CommandError> {
        let parse = |text: &str| {
            let [group, kind, name] = text.trim_start_matches('!').split(':').collect::<Vec<_>>()[..] else {
                let printed = format!("resource should have GROUP:KIND:NAME, but instead got: {text}");
                return Err(CommandError::new(printed, korean::RESOURCE_SPELLING.into()));
            };
            let (namespace, name) = name.split_once('/').unwrap_or(("*", name));
            Ok(Filter { parts: [group, kind, namespace, name].map(str::to_owned), excludes: text.starts_with('!') })
        };
        args.values("--resource").map(parse).collect()
    }

    /// Whether an object of this group, kind, namespace and name passes the filters.
    pub fn passes(filters: &[Filter], key: [&str; 4]) -> bool {
        let names = |filter: &Filter| filter.parts.iter().zip(key).all(|(part, own)| part == "*" || part == own);
        let (excluding, including): (Vec<_>, Vec<_>) = filters.iter().partition(|filter| filter.excludes);
        (including.is_empty() || including.into_iter().any(names)) && !excluding.into_iter().any(names)
    }
}

/// The objects of a partial sync. None for a whole one.
fn chosen_resources(
    cluster: &Cluster,
    args: &Args,
    app: &Application,
    revisions: &[revision::Revision],
) -> Result<Vec<ResourceName>, CommandError> {
    let (filters, labels) = (Filter::all(args)?, options::pairs(args, "--label")?);
    if filters.is_empty() && labels.is_empty() {
        return Ok(Vec::new());
    }
    let comparison = Comparison::at(cluster, app, revisions).map_err(|error| source_error(cluster, app, &error))?;
    let mut chosen = Vec::new();
    for resource in comparison.resources.iter().filter(|resource| {
        resource.status.is_some_and(|status| status != SyncStatus::Unknown) || resource.manifest.is_some()
    }) {
        let object = Object::of(resource.either());
        let name = ResourceName::build(|name| name.name_after(object));
        let has_label = labels.iter().any(|(key, value)| object.label(key) == Some(value));
        if has_label || !filters.is_empty() && Filter::passes(&filters, name.key()) {
            chosen.push(name);
        }
    }
    if chosen.is_empty() {
        return Err(CommandError::new(
            "No matching app resources found for resource filter",
            korean::NO_RESOURCE.into(),
        ));
    }
    Ok(chosen)
}

/// `SetAppOperation`.
fn ask_for(ctx: &mut Context, app: &Application, request: SyncRequest, retry: SyncRetry) -> Result<(), CommandError> {
    if app.is_terminating() {
        return Err(precondition("application is deleting", korean::DELETING));
    }
    if app.has_operation() {
        return Err(precondition("another operation is already in progress", korean::BUSY));
    }
    let operation = AppOperation::build(|operation| {
        operation.set_sync(request).set_retry(retry).initiated_by_mut().set_username("admin");
    });
    ctx.update(&app.reference(), |app| {
        let app = Application::of_mut(app);
        let spec = app.spec().marshalled();
        app.set_spec(spec).set_operation(operation).status_mut().clear_operation_state();
    });
    Ok(())
}

pub(super) fn rollback(ctx: &mut Context, args: &Args) -> CommandResult {
    let app = find(ctx.cluster, args.required(0)?)?;
    let (name, history) = (app.name(), app.status().history());
    let record = match args.positional.get(1) {
        None => history
            .iter()
            .rev()
            .nth(1)
            .ok_or(format!("application '{name}' should have at least two successful deployments")),
        Some(id) => (history.iter().find(|record| record.id().is_some_and(|own| id.parse() == Ok(own))))
            .ok_or(format!("application '{name}' does not have deployment id '{id}' in history")),
    };
    let record = record.map_err(|printed| CommandError::new(printed, korean::NO_SUCH_RECORD.into()))?;
    if app.spec().is_automated() {
        return Err(precondition(
            "rollback cannot be initiated when auto-sync is enabled",
            korean::PINNED_BY_AUTO_SYNC,
        ));
    }
    let request = SyncRequest::build(|request| {
        request.copy_from(record);
        request.set_prune(omit_empty(args.is_set("--prune"))).set_sync_options(app.spec().sync_policy().sync_options());
        request.sync_strategy_mut().apply_mut();
    });
    let output = wait::until(args, vec![app.reference()], Watch { operation: true, ..Watch::default() })?;
    ask_for(ctx, &app, request, SyncRetry::new())?;
    Ok(output)
}

pub(super) fn terminate(ctx: &mut Context, args: &Args) -> CommandResult {
    let app = find(ctx.cluster, args.required(0)?)?;
    if !app.has_operation() || !app.status().has_operation_state() {
        return Err(rpc_error(
            "InvalidArgument",
            "Unable to terminate operation. No operation is in progress",
            korean::IDLE,
        ));
    }
    ctx.update(&app.reference(), |app| {
        Application::of_mut(app).status_mut().operation_state_mut().set_phase(OperationPhase::Terminating);
    });
    Ok(format!("Application '{}' operation terminating\n", app.name()).into())
}

pub(super) fn confirm_deletion(ctx: &mut Context, args: &Args) -> CommandResult {
    let (app, now) = (find(ctx.cluster, args.required(0)?)?, ctx.now());
    ctx.update(&app.reference(), |app| Application::of_mut(app).set_annotation(DELETION_APPROVED, now.to_string()));
    Ok(format!("Application '{}' updated successfully\n", app.name()).into())
}
