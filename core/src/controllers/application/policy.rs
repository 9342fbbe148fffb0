//! Whether an Application that is OutOfSync syncs by itself. Health plays no part.

use sai_kinds::ObjectRef;
use sai_lang::json::{Json, object};
use serde_json::Value;

use super::{Resource, add_condition, sync};
use crate::cluster::Context;
use crate::reason::application::ApplicationReason as Reason;

/// How long after the last sync the next self-heal waits: at once, then 2, 6, 18, ... up to 300 seconds.
fn self_heal_delay_seconds(attempts_so_far: i64) -> i64 {
    if attempts_so_far <= 0 { 0 } else { (2 * 3_i64.pow((attempts_so_far - 1).min(5) as u32)).min(300) }
}

pub(super) fn decide(ctx: &mut Context, app: &mut Value, resources: &[Resource]) {
    let out_of_sync: Vec<_> = resources.iter().filter(|resource| !resource.is_synced()).collect();
    if out_of_sync.is_empty() || app.has("operation") {
        return;
    }
    let automated = app.at("spec.syncPolicy.automated");
    if automated.is_null() || automated.at("enabled") == false {
        return ctx.explain(Reason::NotAutomated);
    }
    let prunes = automated.flag("prune");
    if !prunes && out_of_sync.iter().all(|resource| resource.manifest.is_none()) {
        return ctx.explain(Reason::PruneOff);
    }
    let (revision, last) = (app.text("status.sync.revision").to_owned(), app.at("status.operationState"));
    let id = revision.get(..7).unwrap_or_default().to_owned();
    let mut request = object([("revision", revision.as_str().into()), ("source", app.at("spec.source").clone())]);
    request.set_or_unset("prune", prunes);
    request.set_or_unset("syncOptions", app.at("spec.syncPolicy.syncOptions").clone());
    let is_same_commit = last.text("syncResult.revision") == revision;
    let mut reason = match is_same_commit {
        true => Reason::SourceChanged { id: id.clone() },
        false => Reason::AutoSync { id: id.clone(), is_first: last.is_null() },
    };
    if is_same_commit && last.at("syncResult.source") == app.at("spec.source") {
        if last.text("phase") != "Succeeded" {
            add_condition(
                app,
                "SyncError",
                format!("Failed last sync attempt to [{revision}]: {}", last.text("message")),
            );
            return ctx.explain(Reason::LastSyncFailed { id });
        }
        if !automated.flag("selfHeal") {
            return ctx.explain(Reason::SelfHealOff { id });
        }
        let attempts = last.int("operation.sync.autoHealAttemptsCount").unwrap_or(0);
        let (attempt, seconds) = (attempts.saturating_add(1), self_heal_delay_seconds(attempts));
        let due = last.time("finishedAt").unwrap_or_default() + seconds;
        if ctx.now() < due {
            ctx.explain(Reason::SelfHealWaits { attempt, seconds, left_seconds: due - ctx.now() });
            return ctx.wake_at(due);
        }
        request.set("autoHealAttemptsCount", attempt);
        request.set("resources", out_of_sync.iter().map(|resource| sync::selection(resource)).collect::<Value>());
        reason = Reason::SelfHeal { attempt };
    }
    if prunes && !automated.flag("allowEmpty") && resources.iter().all(|resource| resource.manifest.is_none()) {
        add_condition(
            app,
            "SyncError",
            format!("Skipping sync attempt to [{revision}]: auto-sync will wipe out all resources"),
        );
        return ctx.explain(Reason::WouldWipeOut);
    }
    let retry = app.get("spec").and_then(|spec| spec["syncPolicy"].get("retry")).cloned();
    app.set(
        "operation",
        object([("sync", request), ("retry", retry.unwrap_or_else(|| object([("limit", 5.into())])))]),
    );
    app.set("operation.initiatedBy.automated", true);
    ctx.event(&ObjectRef::of(app), "OperationStarted", format!("Initiated automated sync to '{revision}'"));
    ctx.announce(reason);
    sync::start(ctx, app);
}

#[cfg(test)]
#[test]
fn self_heal_backs_off_to_five_minutes() {
    assert_eq!([0, 1, 2, 3, 4, 5, 6, 99].map(self_heal_delay_seconds), [0, 2, 6, 18, 54, 162, 300, 300]);
}
