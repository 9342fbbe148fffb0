//! Makes the Applications what the set asks for: `createOrUpdateInCluster`, `deleteInCluster` and `utils.CreateOrUpdate`.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use sai_kinds::application::{DeleteHook, REFRESH, RESOURCES_FINALIZER};
use sai_kinds::views::{Application, ApplicationSet, IgnoreRule, OwnerReference, StringMap, Strings};
use sai_lang::json::{Json, child_path};
use serde_json::Value;

use super::reason::{Failure, Flaw, SetReason as Reason};
use crate::api::Refusal;
use crate::cluster::Context;
use crate::controllers::application::{ignore, spec};
use crate::store::CreateError;

/// Other parts of Argo CD keep their state in these.
const PRESERVED_ANNOTATIONS: [&str; 3] = ["notified.notifications.argoproj.io", REFRESH, "argocd.argoproj.io/hydrate"];

/// In the order of their names.
pub(super) fn owned(ctx: &Context, set: &ApplicationSet) -> Vec<Rc<Application>> {
    let mut apps: Vec<_> =
        ctx.store().owned_by(set.json(), Application::KIND).into_iter().map(Application::shared).collect();
    apps.sort_by(|one, other| one.name().cmp(other.name()));
    apps
}

/// One failure does not keep the others from being written. Returns the first.
pub(super) fn create_or_update(
    ctx: &mut Context,
    set: &ApplicationSet,
    apps: &BTreeMap<&str, &Application>,
) -> Option<Failure> {
    let (policy, target) = (set.spec().policy(), set.reference());
    let (mut created, mut left_alone, mut first_failure) = (Vec::new(), 0, None);
    for (&name, &app) in apps {
        let written = match ctx.get(&app.reference()).map(Application::shared) {
            None => create(ctx, set, app).map(|()| {
                ctx.event(&target, "created", format!("created Application {name:?}"));
                created.push(name.to_owned());
            }),
            Some(live) if live.is_controlled_by(set) && !policy.allows_update() => {
                left_alone += usize::from(updated(set, &live, app).is_some());
                Ok(())
            }
            Some(live) => update(ctx, set, &live, app),
        };
        if let Err(failure) = written
            && first_failure.is_none()
        {
            ctx.explain(Reason::Skipped { name: name.to_owned(), flaw: failure.flaw.clone() });
            first_failure = Some(failure);
        }
    }
    if !created.is_empty() {
        ctx.announce(Reason::Created { names: created });
    }
    if left_alone > 0 {
        ctx.explain(Reason::NotUpdated { count: left_alone, policy });
    }
    first_failure
}

fn refused(refusal: &Refusal) -> Failure {
    let message = refusal.to_string().replacen("Application \"", "Application.argoproj.io \"", 1);
    Flaw::Refused { explanation: refusal.korean() }.worded(message)
}

fn create(ctx: &mut Context, set: &ApplicationSet, app: &Application) -> Result<(), Failure> {
    let bare = Application::named(app.namespace(), app.name());
    match ctx.create(wanted(set, &bare, app)) {
        Ok(_) => Ok(()),
        Err(CreateError::Refused(refusal)) => Err(refused(&refusal)),
        Err(other) => {
            Err(Flaw::Refused { explanation: crate::korean::cluster::store_full() }.worded(other.to_string()))
        }
    }
}

fn update(ctx: &mut Context, set: &ApplicationSet, live: &Application, app: &Application) -> Result<(), Failure> {
    let name = app.name().to_owned();
    if let Some(other) = live.controller().filter(|owner| !is_the_set(owner, set)) {
        let (kind, owner) = (other.kind(), other.name());
        return Err(Flaw::OwnedByAnother { owner: format!("{kind}/{owner}") }.worded(format!(
            "error while wrapping using MutateFn: Object {}/{name} is already owned by another {kind} controller {owner}",
            app.namespace()
        )));
    }
    let Some((changed, field)) = updated(set, live, app) else { return Ok(()) };
    ctx.try_replace(&live.reference(), changed).map_err(|refusal| refused(&refusal))?;
    ctx.event(&set.reference(), "updated", format!("updated Application {name:?}"));
    ctx.announce(if live.is_controlled_by(set) { Reason::Updated { name, field } } else { Reason::Adopted { name } });
    Ok(())
}

fn is_the_set(owner: &OwnerReference, set: &ApplicationSet) -> bool {
    (owner.kind(), owner.name()) == (ApplicationSet::KIND, set.name())
}

/// The live Application with the generated one's spec, labels, annotations and finalizers in place of its own.
fn wanted(set: &ApplicationSet, live: &Application, app: &Application) -> Application {
    let (preserved, old, new) = (set.spec().preserved_fields(), live.metadata(), app.metadata());
    let merged = |new: &StringMap, old: &StringMap, is_kept: &dyn Fn(&str) -> bool| {
        let merged: StringMap = new.iter().chain(old.iter().filter(|(key, _)| is_kept(key))).collect();
        Some(merged).filter(|merged| !merged.is_empty())
    };
    let labels = merged(new.labels(), old.labels(), &|key| preserved.labels().contains(key));
    let annotations = merged(new.annotations(), old.annotations(), &|key| {
        PRESERVED_ANNOTATIONS.contains(&key) || preserved.annotations().contains(key)
    });
    let is_for_hooks = |name: &&str| DeleteHook::ALL.iter().any(|hook| name.starts_with(hook.finalizer()));
    let for_hooks = old.finalizers().iter().filter(is_for_hooks).filter(|name| !new.finalizers().contains(name));
    let finalizers: Strings = new.finalizers().iter().chain(for_hooks).collect();

    let mut wanted = live.clone();
    wanted.set_spec(app.spec()).spec_mut().normalize();
    wanted.metadata_mut().set_labels(labels).set_annotations(annotations);
    // The API server lets no finalizer be added to an object that is being deleted.
    if !live.is_terminating() {
        wanted.metadata_mut().set_finalizers(Some(finalizers).filter(|names| !names.is_empty()));
    }
    if app.has_operation() {
        wanted.set_operation(app.operation());
    }
    if !live.is_controlled_by(set) {
        wanted.set_controller(set);
        let others = old.owner_references().iter().filter(|owner| !is_the_set(owner, set));
        wanted.metadata_mut().owner_references_mut().extend(others);
    }
    wanted
}

/// The Application as it should be and the first field that differs, or `None` if it is so already.
fn updated(set: &ApplicationSet, live: &Application, app: &Application) -> Option<(Application, String)> {
    let (mut from, mut to) = (live.clone(), wanted(set, live, app));
    from.set_spec(live.spec().marshalled());
    from.spec_mut().normalize();
    let rules: Vec<_> = (set.spec().ignore_application_differences().iter())
        .map(|rule| {
            let mut rule = IgnoreRule::from(rule.json().clone());
            rule.set_group(live.group()).set_kind(Application::KIND);
            rule
        })
        .collect();
    for side in [&mut from, &mut to] {
        for path in ignore::paths(&rules, side.json()).iter().rev() {
            side.json_mut().unset(path);
        }
    }
    let (mut changed, mut fields) = (live.clone(), Vec::new());
    patch(changed.json_mut(), from.json(), to.json(), "", &mut fields);
    let field = fields.into_iter().next()?;
    (changed != *live).then_some((changed, field))
}

/// Applies the JSON merge patch between two objects to a third. A list is replaced whole, so a change in it takes the
/// ignored fields of its items away.
fn patch(target: &mut Value, from: &Value, to: &Value, path: &str, fields: &mut Vec<String>) {
    if from == to {
        return;
    }
    let (Value::Object(target), Value::Object(wanted)) = (&mut *target, to) else {
        fields.push(path.to_owned());
        return target.clone_from(to);
    };
    for (key, _) in from.entries("").filter(|(key, _)| !wanted.contains_key(*key)) {
        fields.push(child_path(path, key));
        target.remove(key);
    }
    for (key, inner) in wanted.iter().filter(|(key, inner)| from.get(*key) != Some(*inner)) {
        patch(target.entry(key).or_insert(Value::Null), &from[key], inner, &child_path(path, key), fields);
    }
}

/// An Application that is generated but invalid stays.
pub(super) fn delete_others(ctx: &mut Context, set: &ApplicationSet, generated: &[Application]) {
    let names: BTreeSet<_> = generated.iter().map(|app| app.name()).collect();
    let mut others = owned(ctx, set);
    others.retain(|app| !names.contains(app.name()) && !app.is_terminating());
    let policy = set.spec().policy();
    if !policy.allows_delete() && !others.is_empty() {
        return ctx.explain(Reason::NotDeleted { count: others.len(), policy });
    }
    for app in others {
        // With its cluster gone, the finalizer could never be done.
        let is_stranded = spec::destination_flaw(ctx.cluster, app.spec().destination()).is_some();
        if is_stranded {
            ctx.drop_finalizer(&app.reference(), RESOURCES_FINALIZER);
        }
        ctx.delete(&app.reference());
        ctx.event(&set.reference(), "Deleted", format!("Deleted Application {:?}", app.name()));
        let cascades = app.cascade_finalizer().is_some() && !is_stranded;
        ctx.announce(Reason::Deleted { name: app.name().to_owned(), cascades });
    }
}
