//! Argo CD's application controller: compares Git with the live objects, reports sync and health, and syncs.

mod compare;
mod health;
mod ignore;
mod order;
mod policy;
mod reach;
mod source;
mod sync;

use serde_json::Value;

pub(crate) use crate::reason::application::SourceError;
pub(crate) use compare::{Resource, resources};
pub(crate) use reach::reachable;
use sai_kinds::application::{NAMESPACE, manager_of};
pub(crate) use source::{compared_commit, manifests, pushed_commit, wanted_commit};

use super::ControllerSpec;
use crate::cluster::{Context, Write};
use crate::cluster::{Message, PUSH};
use crate::controller::{Controller, Identity};
use crate::reason::application::ApplicationReason as Reason;
use crate::step::{Notice, NoticeKind};
use crate::store::Store;
use reach::Rendered;
use sai_kinds::ObjectRef;
use sai_lang::json::{Json, object};
use sai_lang::time::Time;

pub const CONTROLLER: Controller = Controller(&Identity {
    id: "argocd",
    kind: "Application",
    component: "argocd-application-controller",
    korean: "Argo CD",
    is_argo: true,
});

pub(super) const SPEC: ControllerSpec = ControllerSpec {
    is_news: |patch| patch.touches("status.sync") || patch.touches("status.health"),
    listen,
    wakes_for_messages: false,
    ..ControllerSpec::new(CONTROLLER, watch, reconcile)
};

/// The only namespace in which Argo CD looks for Applications.
pub(crate) const REFRESH: &str = "argocd.argoproj.io/refresh";
/// The real controller waits 120 seconds and up to 60 more, at random.
const POLL_SECONDS: i64 = 180;

/// A push wakes nobody. It waits to become a cause of the reconcile that finds its commit.
fn listen(message: &Message, store: &Store, addressees: &mut Vec<ObjectRef>) {
    if message.topic == &PUSH {
        addressees.extend(store.of_kind(CONTROLLER.kind()).map(|app| ObjectRef::of(app)));
    }
}

fn watch(write: &Write, store: &Store, wake: &mut Vec<ObjectRef>) {
    if write.object.kind == "Application" {
        let app = write.latest();
        let cascades =
            app.items("metadata.finalizers").iter().any(|name| name.text("").starts_with("resources-finalizer.argocd"));
        if write.after.is_none() && cascades {
            let doomed = compare::tracked(store, app.name()).filter(|object| !order::outlives(object, app));
            wake.extend(doomed.map(|object| ObjectRef::of(object)));
        } else if write.changed("spec")
            || app.annotation(REFRESH).is_some()
            || app.has("operation") && write.changed("operation")
        {
            wake.push(write.object.clone());
        }
    }
    let Some(app) = write.before.iter().chain(&write.after).find_map(|object| manager_of(object)) else {
        return;
    };
    let is_news = match (&write.before, &write.after) {
        (Some(before), Some(after)) => {
            !write.changed("status") || write.changed("spec") || health::of(before) != health::of(after)
        }
        _ => true,
    };
    wake.extend(is_news.then_some(app));
}

fn reconcile(ctx: &mut Context, target: &ObjectRef) {
    if target.kind != "Application" {
        ctx.explain(Reason::Cascade);
        return ctx.delete(target);
    }
    if target.namespace != NAMESPACE {
        return ctx.announce(Reason::WrongNamespace { namespace: target.namespace.clone() });
    }
    let Some(before) = ctx.get(target) else { return };
    let mut app = Value::clone(&before);
    app.unset("status.conditions");
    if reach::ask(ctx, &app) {
        advance(ctx, &mut app);
    } else {
        report_nothing(&mut app);
        end_refresh(&mut app);
        // Git is read afresh once there is an answer.
        app.unset("status.sync.comparedTo");
        app.unset("status.sync.revision");
    }
    if app.at("status.health.status") != before.at("status.health.status") {
        app.set("status.health.lastTransitionTime", ctx.now());
    }
    ctx.replace(target, app);
}

fn advance(ctx: &mut Context, app: &mut Value) {
    if sync::is_held(ctx, app) {
        read_git_if_due(ctx, app, false);
        sync::follow_mending(ctx, app);
    }
    let synced_by_hand = sync::advance(ctx, app) && !app.flag("status.operationState.operation.initiatedBy.automated");
    read_git_if_due(ctx, app, synced_by_hand);
    let commit = reachable(app, ctx.cluster).and_then(|()| compared_commit(app, &ctx.cluster.git));
    match commit.and_then(|commit| resources(app, &commit, ctx.store())) {
        Ok(mut resources) => {
            if resources.iter().all(|resource| resource.may_compare(ctx, app)) {
                health::ask(ctx, &mut resources);
                report(ctx, app, &resources);
                policy::decide(ctx, app, &resources);
            } else {
                report_nothing(app);
            }
        }
        Err(SourceError::Tool(tool)) => match reach::rendered(ctx, app, tool) {
            None => report_nothing(app),
            Some(Rendered::Broken) => report_error(ctx, app, SourceError::Tool(tool)),
            Some(Rendered::Synced { health }) => {
                ctx.explain(Reason::Told { health });
                app.set("status.sync.status", "Synced");
                app.set("status.health.status", health);
                app.unset("status.resources");
            }
        },
        Err(error) if error.is_bound() => {
            ctx.hold(Notice::limit(error.korean()));
            report_nothing(app);
        }
        Err(error) => report_error(ctx, app, error),
    }
}

/// Between two reads of Git, live objects are compared with the commit that was read last.
fn read_git_if_due(ctx: &mut Context, app: &mut Value, synced_by_hand: bool) {
    let compared_to =
        object([("source", app.at("spec.source").clone()), ("destination", app.at("spec.destination").clone())]);
    let next_poll = |app: &Value| app.time("status.reconciledAt").map_or(Time(0), |read| read + POLL_SECONDS);
    let asked = app.annotation(REFRESH).is_some() || synced_by_hand || *app.at("status.sync.comparedTo") != compared_to;
    if asked || next_poll(app) <= ctx.now() {
        let known = app.text("status.sync.revision").to_owned();
        let commit = reachable(app, ctx.cluster).and_then(|()| wanted_commit(app, &ctx.cluster.git)).ok();
        end_refresh(app);
        app.set("status.reconciledAt", ctx.now());
        app.set("status.sync.comparedTo", compared_to);
        app.set_or_unset("status.sync.revision", commit.as_ref().map_or("", |commit| &commit.id));
        match commit {
            Some(commit) if commit.id != known => {
                while ctx.receive().is_some() {}
                let reason = Reason::NewCommit { id: commit.short_id().to_owned(), polled: !asked };
                // A step that ended a sync is about that.
                if synced_by_hand { ctx.explain(reason) } else { ctx.announce(reason) }
            }
            Some(commit) => ctx
                .explain(Reason::SameCommit { id: commit.short_id().to_owned(), unpushed: ctx.cluster.git.unpushed() }),
            None => {}
        }
    }
    ctx.poll_at(next_poll(app));
}

fn end_refresh(app: &mut Value) {
    app.unset_annotation(REFRESH);
    if sai_lang::json::is_empty(app.at("metadata.annotations")) {
        app.unset("metadata.annotations");
    }
}

/// While a question stands, what was reported before it no longer holds.
fn report_nothing(app: &mut Value) {
    app.set("status.sync.status", "Unknown");
    app.set("status.health.status", "Unknown");
    app.unset("status.resources");
}

fn report(ctx: &mut Context, app: &mut Value, resources: &[Resource]) {
    let sync = if resources.iter().all(Resource::is_synced) { "Synced" } else { "OutOfSync" };
    let (health, worst) = health::overall(resources);
    ctx.saw("revision", app.text("status.sync.revision").get(..7).unwrap_or_default());
    for resource in resources {
        for change in resource.differences.iter().take(3) {
            ctx.saw(
                &format!("{} {}", resource.object, change.path),
                format!("live {} / Git {}", change.from, change.to),
            );
        }
    }
    let is_news =
        app.text("status.sync.status") != sync || app.text("status.health.status") != health && health != "Progressing";
    let reason = match resources.iter().find(|resource| !resource.is_synced()) {
        None => Reason::Synced { health, worst, ignores: app.has("spec.ignoreDifferences[0]") },
        Some(first) => first.why_out_of_sync(),
    };
    // A step that read a commit or finished a sync is about that, and the comparison only follows from it.
    if is_news && ctx.step.headline.is_none() {
        ctx.announce(reason)
    } else {
        ctx.explain(reason)
    }
    app.set("status.sync.status", sync);
    app.set("status.health.status", health);
    app.set("status.sourceType", "Directory");
    app.set("status.controllerNamespace", NAMESPACE);
    app.set_or_unset("status.resources", resources.iter().map(Resource::status).collect::<Value>());
}

fn report_error(ctx: &mut Context, app: &mut Value, error: SourceError) {
    if matches!(error, SourceError::Project(_)) {
        ctx.notice(Notice::new(NoticeKind::Missing, error.korean()).about(&ObjectRef::of(app)));
    }
    if matches!(error, SourceError::Repository(_) | SourceError::Destination(_)) {
        // Another answer may put it within reach, and Git is then read at once.
        app.unset("status.sync.comparedTo");
    }
    let is_spec_error = error.condition() == "InvalidSpecError";
    add_condition(app, error.condition(), error.to_string());
    if is_spec_error || matches!(app.text("status.health.status"), "" | "Unknown") {
        app.set("status.health.status", if is_spec_error { "Unknown" } else { "Healthy" });
    }
    let reason = Reason::CannotCompare { explanation: error.korean() };
    if app.text("status.sync.status") == "Unknown" {
        ctx.explain(reason)
    } else {
        ctx.announce(reason)
    }
    app.set("status.sync.status", "Unknown");
}

fn add_condition(app: &mut Value, kind: &str, message: String) {
    app.push("status.conditions", object([("type", kind.into()), ("message", message.into())]));
}
