//! Argo CD's application controller (`controller/appcontroller.go`). Its two queues are one reconcile here: first the
//! operation or the deletion takes a step, and then the status is refreshed.

mod auto_sync;
mod compare;
mod deletion;
mod diff;
mod directory;
pub(crate) mod health;
pub(crate) mod ignore;
mod operation;
mod refresh;
pub(crate) mod revision;
pub(crate) mod source;
pub(crate) mod spec;
pub(crate) mod sync;
pub(crate) mod unknowns;

use sai_kinds::ObjectRef;
use sai_kinds::application::{DELETION_APPROVED, NAMESPACE, REFRESH, SKIP_RECONCILE, manager_of};
use sai_kinds::views::{AppProject, Application, Object};
use sai_lang::json::Json;
use serde_json::Value;

pub(crate) use compare::{Comparison, Resource};
pub(crate) use diff::compared_sides;
pub(crate) use operation::request_for_last_read;

use super::ControllerSpec;
use crate::cluster::{Context, Message, PUSH, Write};
use crate::controller::{Controller, Identity};
use crate::reason::application::ApplicationReason as Reason;
use crate::store::Store;
use refresh::Reading;

pub const CONTROLLER: Controller = Controller(&Identity {
    id: "argocd",
    kind: "Application",
    component: "argocd-application-controller",
    korean: "Argo CD",
    is_argo: true,
});

pub(super) const SPEC: ControllerSpec = ControllerSpec {
    is_news: |patch| ["status.sync", "status.health", "status.operationState"].iter().any(|path| patch.touches(path)),
    listen,
    wakes_for_messages: false,
    ..ControllerSpec::new(CONTROLLER, watch, reconcile)
};

/// A push wakes nobody. It waits to become a cause of the reconcile that finds its commit.
fn listen(message: &Message, store: &Store, addressees: &mut Vec<ObjectRef>) {
    if message.topic == &PUSH {
        addressees.extend(store.of_kind(Application::KIND).map(|app| ObjectRef::of(app)));
    }
}

/// A change of a project wakes none of its Applications: they see it at their next refresh.
fn watch(write: &Write, store: &Store, wake: &mut Vec<ObjectRef>) {
    if write.object.kind == Application::KIND {
        let app = Application::of(write.latest());
        if write.after.is_none() {
            let project = AppProject::address(NAMESPACE, app.spec().project_name());
            wake.extend(store.get(&project).is_some_and(|project| project.is_terminating()).then_some(project));
        } else if write.before.as_deref().is_none_or(|before| asks_for_a_look(Application::of(before), app)) {
            wake.push(write.object.clone());
        }
    } else if write.object.kind == AppProject::KIND && write.latest().is_terminating() {
        wake.push(write.object.clone());
    }
    let managers = write.before.iter().chain(&write.after).filter_map(|object| manager_of(object));
    let mut managers = managers.filter(|app| *app != write.object).peekable();
    if managers.peek().is_some() && concerns_its_manager(write) {
        wake.extend(managers);
    }
}

/// The controller's own report of sync and health does not, or it would wake itself for ever.
fn asks_for_a_look(before: &Application, app: &Application) -> bool {
    let is_changed = |key| before.annotation(key) != app.annotation(key);
    let operation_moved =
        before.operation() != app.operation() || before.status().operation_state() != app.status().operation_state();
    let deletion_moved = !before.is_terminating()
        || before.metadata().finalizers() != app.metadata().finalizers()
        || before.has_operation() != app.has_operation();
    let is_busy = app.has_operation() || app.is_terminating();
    before.spec() != app.spec() && (is_busy || app.is_refreshed_after(before.spec()))
        || app.annotation(REFRESH).is_some()
        || is_changed(DELETION_APPROVED)
        || is_changed(SKIP_RECONCILE)
        || app.has_operation() && operation_moved
        || app.is_terminating() && deletion_moved
}

fn concerns_its_manager(write: &Write) -> bool {
    let (Some(before), Some(after)) = (&write.before, &write.after) else { return true };
    let finalizers = |object| Object::of(object).metadata().finalizers();
    !diff::is_same_declaration(before, after)
        || finalizers(before) != finalizers(after)
        || health::read(before) != health::read(after)
}

fn reconcile(ctx: &mut Context, target: &ObjectRef) {
    if target.namespace != NAMESPACE {
        return ctx.announce(Reason::WrongNamespace { namespace: target.namespace.clone() });
    }
    if target.kind == AppProject::KIND {
        return deletion::finalize_project(ctx, target);
    }
    let Some(app) = ctx.get(target).map(Application::shared) else { return };
    if matches!(app.annotation(SKIP_RECONCILE), Some("1" | "t" | "T" | "true" | "True" | "TRUE")) {
        return ctx.explain(Reason::SkipsReconcile);
    }
    if app.is_terminating() && !app.has_operation() {
        deletion::finalize(ctx, &app);
    }
    if ctx.store().get(target).is_none() {
        return;
    }
    if !unknowns::ask_about_spec(ctx, &app) {
        return change(ctx, target, refresh::withdraw);
    }
    let mut reading = Reading::WhenDue;
    if app.has_operation() {
        change(ctx, target, |ctx, app| reading = operation::advance(ctx, app));
    }
    change(ctx, target, |ctx, app| refresh::refresh(ctx, app, reading));
}

/// Works on a copy, and writes back what is the controller's own. An Application that manages itself may have had its
/// spec applied in the meantime.
fn change(ctx: &mut Context, target: &ObjectRef, work: impl FnOnce(&mut Context, &mut Application)) {
    let Some(before) = ctx.get(target) else { return };
    let mut app = Application::from(Value::clone(&before));
    work(ctx, &mut app);
    if let Some(applied) = ctx.get(target).filter(|now| !std::rc::Rc::ptr_eq(now, &before)) {
        let worked = std::mem::replace(&mut app, Value::clone(&applied).into());
        app.set_operation(worked.operation()).set_status(worked.status());
    }
    ctx.replace(target, app);
}
