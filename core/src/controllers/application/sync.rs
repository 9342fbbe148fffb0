//! Carries out an Application's `operation`.

use sai_kinds::{ObjectRef, served as kinds};
use sai_lang::json::{Json, object, plain};
use sai_lang::time::{self, Time};
use serde_json::Value;

use super::order::{self, Hook, Moment};
use super::reach::{self, Rendered};
use super::{Resource, compare, health, ignore, resources, source};
use crate::api::Refusal;
use crate::cluster::{Context, apply};
use crate::korean::application as korean;
use crate::reason::application::{ApplicationReason as Reason, SourceError};
use crate::step::Notice;

/// From the start of a sync to its writes. Slower than a Rollouts reconcile, so that controller sees every `undo`.
const SYNC_SECONDS: i64 = 3;

const RESULTS: &str = "status.operationState.syncResult.resources";

/// Why an attempt has not succeeded.
enum Stop {
    /// For an answer, or for its objects to become healthy.
    Waits,
    Failed(Failure),
}

/// The controller's message, and the explanation in Korean.
type Failure = (String, String);

impl From<SourceError> for Stop {
    fn from(error: SourceError) -> Stop {
        Stop::Failed((error.to_string(), error.korean()))
    }
}

/// How a partial sync names an object.
pub(super) fn selection(resource: &Resource) -> Value {
    let mut entry =
        object([("kind", resource.object.kind.as_str().into()), ("name", resource.object.name.as_str().into())]);
    entry.set_or_unset("group", compare::group(resource.either()));
    entry
}

pub(super) fn start(ctx: &mut Context, app: &mut Value) {
    let revision = match app.text("operation.sync.revision") {
        "" => source::wanted_commit(app, &ctx.cluster.git),
        revision => source::pushed_commit(&ctx.cluster.git, revision),
    };
    let revision =
        revision.map_or_else(|_| app.at("operation.sync.revision").clone(), |commit| commit.id.as_str().into());
    let state = object([
        ("phase", "Running".into()),
        ("startedAt", ctx.now().into()),
        ("operation", app.at("operation").clone()),
        ("syncResult", object([("revision", revision), ("source", app.at("spec.source").clone())])),
    ]);
    app.set("status.operationState", state);
    ctx.wake_at(ctx.now() + SYNC_SECONDS);
}

/// Starts, waits for or finishes the operation, if there is one. Returns whether it has just finished.
pub(super) fn advance(ctx: &mut Context, app: &mut Value) -> bool {
    if !app.has("operation") {
        return false;
    }
    if app.text("status.operationState.phase") != "Running" {
        ctx.announce(Reason::ManualSync);
        start(ctx, app);
        return false;
    }
    ctx.remember(&held_key(app), Value::Null);
    let due = next_attempt(app.at("status.operationState"));
    if ctx.now() < due {
        ctx.explain(Reason::SyncRunning { left_seconds: due - ctx.now() });
        ctx.wake_at(due);
        return false;
    }
    let outcome = match attempt(ctx, app) {
        Ok(message) => Ok(message),
        Err(Stop::Failed(failure)) => Err(failure),
        Err(Stop::Waits) => {
            if ctx.is_holding() {
                ctx.remember(&held_key(app), declaration(app));
            }
            return false;
        }
    };
    let state = app.slot("status.operationState");
    state.set("finishedAt", ctx.now());
    match outcome {
        Ok(message) => {
            state.set("phase", "Succeeded");
            state.set("message", message);
        }
        Err(failure) if retries(ctx, state, &failure) => {
            app.unset(RESULTS);
            return false;
        }
        Err(_) => state.set("phase", "Failed"),
    }
    if app.items(RESULTS).is_empty() {
        app.unset(RESULTS);
    }
    finish(ctx, app);
    true
}

fn held_key(app: &Value) -> String {
    format!("held-sync/{}", app.uid())
}

/// All that the learner can mend.
fn declaration(app: &Value) -> Value {
    object([("spec", app.at("spec").clone()), ("revision", app.at("status.sync.revision").clone())])
}

pub(super) fn is_held(ctx: &Context, app: &Value) -> bool {
    app.has("operation") && !ctx.recall(&held_key(app)).is_null()
}

/// A real sync would have ended before the next commit came, so a held one gives way to it and begins again.
pub(super) fn follow_mending(ctx: &mut Context, app: &mut Value) {
    if *ctx.recall(&held_key(app)) == declaration(app) {
        return;
    }
    let mut request = object([("revision", app.at("status.sync.revision").clone())]);
    request.set_or_unset("prune", app.flag("operation.sync.prune"));
    request.set_or_unset("syncOptions", app.at("spec.syncPolicy.syncOptions").clone());
    app.set("operation.sync", request);
    ctx.announce(Reason::BeginsAgain);
    start(ctx, app);
}

/// A failed attempt leaves its time in `finishedAt`, as in the real controller.
fn next_attempt(state: &Value) -> Time {
    let Some(failed_at) = state.time("finishedAt") else {
        return state.time("startedAt").unwrap_or_default() + SYNC_SECONDS;
    };
    let backoff = state.at("operation.retry.backoff");
    let seconds = |key, default| {
        let text = plain(backoff.at(key));
        text.parse().ok().or_else(|| time::parse_duration(&text)).unwrap_or(default)
    };
    let exponent = (state.int("retryCount").unwrap_or(1).clamp(1, 64) - 1) as u32;
    let growth = backoff.int("factor").unwrap_or(2).saturating_pow(exponent);
    failed_at + seconds("duration", 5).saturating_mul(growth).min(seconds("maxDuration", 180))
}

/// Records a failed attempt, and returns whether another follows.
fn retries(ctx: &mut Context, state: &mut Value, (message, explanation): &Failure) -> bool {
    let (done, limit) = (state.int("retryCount").unwrap_or(0), state.int("operation.retry.limit").unwrap_or(0));
    let retry = (limit < 0 || done < limit).then_some(done.saturating_add(1));
    ctx.announce(Reason::SyncFailed { explanation: explanation.clone(), retry });
    match retry {
        Some(retry) => {
            state.set("retryCount", retry);
            state.set(
                "message",
                format!("{message}. Retrying attempt #{retry} at {}.", next_attempt(state).time_of_day()),
            );
            ctx.wake_at(next_attempt(state));
        }
        None if done > 0 => state.set("message", format!("{message} (retried {done} times).")),
        None => state.set("message", message.as_str()),
    }
    retry.is_some()
}

fn finish(ctx: &mut Context, app: &mut Value) {
    app.unset("operation");
    let state = app.at("status.operationState").clone();
    let (target, revision) = (ObjectRef::of(app), state.text("syncResult.revision"));
    if state.text("phase") != "Succeeded" {
        return ctx.warning(
            &target,
            "OperationCompleted",
            format!("Sync operation to {revision} failed: {}", state.text("message")),
        );
    }
    ctx.event(&target, "OperationCompleted", format!("Sync operation to {revision} succeeded"));
    // A partial sync, which every self-heal is, leaves no trace in the history.
    if state.has("operation.sync.resources") {
        return;
    }
    let mut history = app.items("status.history").to_vec();
    history.push(object([
        ("id", history.last().and_then(|entry| entry.int("id")).map_or(0, |id| id.saturating_add(1)).into()),
        ("revision", revision.into()),
        ("source", state.at("syncResult.source").clone()),
        ("deployStartedAt", state.at("startedAt").clone()),
        ("deployedAt", ctx.now().into()),
        ("initiatedBy", state.at("operation.initiatedBy").clone()),
    ]));
    let kept = usize::try_from(app.int("spec.revisionHistoryLimit").unwrap_or(10)).unwrap_or(0);
    app.set_or_unset("status.history", history.split_off(history.len().saturating_sub(kept)));
}

/// Takes one attempt as far as it goes, and gives the message of its success. It has written once it has results.
fn attempt(ctx: &mut Context, app: &mut Value) -> Result<&'static str, Stop> {
    let request = app.at("status.operationState.operation.sync").clone();
    let revision = app.text("status.operationState.syncResult.revision").to_owned();
    let found = reach::reachable(app, ctx.cluster).and_then(|()| {
        let commit = source::pushed_commit(&ctx.cluster.git, &revision)?;
        Ok((source::manifests(app, &commit)?, resources(app, &commit, ctx.store())?))
    });
    let (manifests, mut resources) = match found {
        Err(SourceError::Tool(tool)) => {
            return match reach::rendered(ctx, app, tool).ok_or(Stop::Waits)? {
                Rendered::Synced { .. } => Ok("successfully synced (all tasks run)"),
                Rendered::Broken => Err(SourceError::Tool(tool).into()),
            };
        }
        Err(error) if error.is_bound() => {
            ctx.hold(Notice::limit(error.korean()));
            return Err(Stop::Waits);
        }
        found => found?,
    };
    let is_partial = request.has("resources");
    resources.retain(|resource| !is_partial || request.items("resources").contains(&selection(resource)));
    let hooks = if is_partial { Vec::new() } else { order::hooks(&manifests, &resources, ctx.store()) };
    if !app.has(RESULTS) {
        resources.retain(|resource| !(has_option(&request, "ApplyOutOfSyncOnly=true") && resource.is_synced()));
        if !order::may_write_at_once(ctx, app, &request, &resources) {
            return Err(Stop::Waits);
        }
        dry_run(ctx, app, &request, &mut resources)?;
        ctx.withdraw_guess(korean::STRICT_VALIDATION);
        run_hooks(ctx, &hooks, Moment::Before)?;
        let results = write_objects(ctx, &request, &resources, revision.get(..7).unwrap_or_default())?;
        app.set(RESULTS, results);
        if order::any_at(&hooks, Moment::After) {
            // The objects have no status yet that speaks of what was written.
            ctx.wake_at(ctx.now() + 1);
            return Err(Stop::Waits);
        }
    }
    run_hooks(ctx, &hooks, Moment::Beside)?;
    if order::any_at(&hooks, Moment::After) {
        await_health(ctx, &mut resources)?;
        run_hooks(ctx, &hooks, Moment::After)?;
    }
    let ends_with_hook = order::any_at(&hooks, Moment::Beside) || order::any_at(&hooks, Moment::After);
    Ok(if ends_with_hook { "successfully synced (no more tasks)" } else { "successfully synced (all tasks run)" })
}

fn has_option(request: &Value, option: &str) -> bool {
    request.items("syncOptions").iter().any(|given| given == option)
}

fn task_failed(explanation: String) -> Stop {
    Stop::Failed(("one or more synchronization tasks completed unsuccessfully".to_owned(), explanation))
}

fn run_hooks(ctx: &mut Context, hooks: &[Hook], moment: Moment) -> Result<(), Stop> {
    order::run(ctx, hooks, moment).ok_or(Stop::Waits)?.map_err(|hook| task_failed(korean::hook_failed(hook)))
}

fn await_health(ctx: &mut Context, resources: &mut [Resource]) -> Result<(), Stop> {
    health::ask(ctx, resources);
    let healths = || {
        let written = resources.iter().filter(|resource| resource.manifest.is_some());
        written.filter_map(|resource| Some((resource.health()?.0, &resource.object)))
    };
    if let Some((_, object)) = healths().find(|(health, _)| *health == "Degraded") {
        return Err(task_failed(korean::degraded_before_hook(object)));
    }
    let Some((_, object)) = healths().find(|(health, _)| *health != "Healthy") else { return Ok(()) };
    ctx.explain(Reason::AwaitsHealth { object: object.clone() });
    Err(Stop::Waits)
}

fn refused(ctx: &mut Context, refusal: &Refusal) -> Stop {
    if refusal.is_bound() {
        ctx.hold(Notice::limit(refusal.korean()));
        return Stop::Waits;
    }
    if refusal.unknown_fields().next().is_some() {
        ctx.assume(korean::STRICT_VALIDATION.to_owned(), None);
    }
    Stop::Failed((format!("one or more objects failed to apply, reason: {refusal}"), refusal.korean()))
}

/// Nothing is written unless everything passes this.
fn dry_run(ctx: &mut Context, app: &Value, request: &Value, resources: &mut [Resource]) -> Result<(), Stop> {
    for Resource { manifest, live, .. } in resources {
        let Some(manifest) = manifest else { continue };
        if let Some(live) = live.as_ref().filter(|_| has_option(request, "RespectIgnoreDifferences=true")) {
            ignore::paths(app, live).iter().for_each(|path| manifest.set(path, live.at(path).clone()));
        }
        apply::preview(ctx.store(), manifest).map_err(|refusal| refused(ctx, &refusal))?;
    }
    Ok(())
}

fn write_objects(ctx: &mut Context, request: &Value, resources: &[Resource], id: &str) -> Result<Vec<Value>, Stop> {
    let (mut results, mut written, mut pruned) = (Vec::new(), 0, 0);
    for resource in resources {
        let (status, message) = match &resource.manifest {
            Some(manifest) => {
                let change = apply::apply(ctx, manifest).map_err(|refusal| refused(ctx, &refusal))?.change;
                written += usize::from(change != apply::Change::Unchanged);
                ("Synced", format!("{}/{} {}", kinds::resource_name(manifest), resource.object.name, change.word()))
            }
            None if request.flag("prune") => {
                ctx.delete(&resource.object);
                pruned += 1;
                ("Pruned", "pruned".to_owned())
            }
            None => ("PruneSkipped", "ignored (requires pruning)".to_owned()),
        };
        let mut result = resource.address();
        result.set("status", status);
        result.set("message", message);
        results.push(result);
    }
    let self_heal = request.int("autoHealAttemptsCount");
    ctx.announce(Reason::SyncDone { id: id.to_owned(), written, pruned, self_heal });
    Ok(results)
}
