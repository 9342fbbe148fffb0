//! Argo CD's ApplicationSet controller: `Reconcile` in `applicationset/controllers/applicationset_controller.go`.

pub(crate) mod clusters;
mod fill;
mod generators;
mod git;
mod korean;
mod params;
pub mod reason;
mod status;
mod template;
mod unknowns;
mod validate;
mod write;

use std::collections::BTreeSet;

use sai_kinds::ObjectRef;
use sai_kinds::app_project::normalized_url;
use sai_kinds::application::{NAMESPACE, RESOURCES_FINALIZER};
use sai_kinds::application_set::REFRESH;
use sai_kinds::views::{Application, ApplicationSet, GitGenerator, Object, Secret};

use self::fill::Filler;
use self::generators::Generation;
use self::reason::{SetReason as Reason, Stop};
use self::status::Trouble;
use super::ControllerSpec;
use crate::cluster::{Context, Message, PUSH, Write};
use crate::controller::{Controller, Identity};
use crate::step::Notice;
use crate::store::Store;
use crate::world::git::REMOTE_URL;

/// How often Git is read, and how long after an error the controller tries again.
const REQUEUE_SECONDS: i64 = 180;
/// The generators' work that counts as going over one object.
const BYTES_PER_WORK: usize = 4096;

pub const CONTROLLER: Controller = Controller(&Identity {
    id: "applicationset",
    kind: "ApplicationSet",
    component: "applicationset-controller",
    korean: "ApplicationSet 컨트롤러",
    is_argo: true,
});

pub(super) const SPEC: ControllerSpec = ControllerSpec {
    is_news: |patch| patch.touches("status.conditions"),
    announces_news: true,
    listen,
    wakes_for_messages: false,
    ..ControllerSpec::new(CONTROLLER, watch, reconcile)
};

fn git_generators(set: &ApplicationSet) -> impl Iterator<Item = &GitGenerator> {
    set.spec().all_generators().into_iter().filter_map(|generator| generator.git().present())
}

/// A push wakes nobody. It waits to become a cause of the reconcile that finds its commit.
fn listen(message: &Message, store: &Store, addressees: &mut Vec<ObjectRef>) {
    if message.topic == &PUSH {
        let sets = store.of_kind(ApplicationSet::KIND).map(|set| ApplicationSet::of(set));
        addressees.extend(sets.filter(|set| git_generators(set).next().is_some()).map(|set| set.reference()));
    }
}

/// No status wakes a set, and neither does a new project or the creation of one of its own Applications.
fn watch(write: &Write, store: &Store, wake: &mut Vec<ObjectRef>) {
    let is_relabelled = || {
        write.changes(|object: &Object| object.labels())
            || write.changes(|object: &Object| object.metadata().annotations())
            || write.changes(|object: &Object| object.metadata().finalizers())
    };
    if write.object.kind == ApplicationSet::KIND {
        let is_deleted = write.changed("metadata.deletionTimestamp");
        if write.changes(|set: &ApplicationSet| set.spec()) || is_deleted || is_relabelled() {
            wake.push(write.object.clone());
        }
    } else if write.object.kind == Application::KIND && write.before.is_some() {
        let is_edited = || write.changes(|app: &Application| app.spec()) || is_relabelled();
        wake.extend(write.owner(ApplicationSet::KIND).filter(|_| is_edited()));
    } else if write.object.kind == Secret::KIND && clusters::is_registration(write.latest()) {
        let sets = store.of_kind(ApplicationSet::KIND).map(|set| ApplicationSet::of(set));
        let reads_clusters = |set: &&ApplicationSet| set.spec().all_generators().iter().any(|one| one.has_clusters());
        wake.extend(sets.filter(reads_clusters).map(|set| set.reference()));
    }
}

fn reconcile(ctx: &mut Context, target: &ObjectRef) {
    let Some(set) = ctx.get(target).map(ApplicationSet::shared) else { return };
    if !unknowns::ask_about_settings(ctx) {
        return ctx.explain(Reason::AwaitsAnswer);
    }
    if target.namespace != NAMESPACE {
        return ctx.announce(Reason::WrongNamespace { namespace: target.namespace.clone() });
    }
    if set.is_terminating() {
        return finalize(ctx, &set);
    }
    if !unknowns::ask_about_spec(ctx, &set) {
        return ctx.explain(Reason::AwaitsAnswer);
    }
    match generate(ctx, &set) {
        Some(generated) => apply(ctx, &set, &generated),
        None => ctx.poll_at(ctx.now() + REQUEUE_SECONDS),
    }
}

/// Only a finalizer keeps a set here for long enough. Without one it is gone at once, and the garbage collector takes
/// its Applications whatever the policy says.
fn finalize(ctx: &mut Context, set: &ApplicationSet) {
    let policy = set.spec().policy();
    if policy.allows_delete() {
        ctx.explain(Reason::Deleting);
    } else {
        let apps = write::owned(ctx, set);
        for app in &apps {
            ctx.modify(&app.reference(), |app: &mut Application| {
                app.metadata_mut().clear_owner_references();
            });
        }
        ctx.announce(Reason::Released { count: apps.len(), policy });
    }
    ctx.drop_finalizer(&set.reference(), RESOURCES_FINALIZER);
}

/// The Applications that there should be. Where that cannot be told, it has said why.
fn generate(ctx: &mut Context, set: &ApplicationSet) -> Option<Vec<Application>> {
    while ctx.receive().is_some() {}
    let filler = Filler::new(set.spec(), ctx.now(), ctx.store().version());
    let filler = filler.map_err(|flaw| ctx.explain(Reason::CannotGenerate(flaw))).ok()?;
    let generated = template::applications(&Generation { cluster: ctx.cluster, set, filler: &filler });
    ctx.work += filler.allowance.spent() / BYTES_PER_WORK;
    let notice = match generated {
        Ok(apps) => return Some(apps),
        Err((trouble, Stop::Failed(failure))) => {
            tell(ctx, set, &failure.message, Reason::CannotGenerate(failure.flaw));
            status::conclude(ctx, &set.reference(), Some((trouble, &failure.message)));
            return None;
        }
        Err((_, Stop::Unsupported(name))) => Notice::unsupported(korean::unsupported(&name)),
        Err((_, Stop::Bound)) => Notice::limit(korean::too_much()),
    };
    ctx.hold(notice);
    ctx.explain(Reason::AwaitsAnswer);
    None
}

/// An error is a turn of events only the first time.
fn tell(ctx: &mut Context, set: &ApplicationSet, message: &str, reason: Reason) {
    if set.status().health().message() == message { ctx.explain(reason) } else { ctx.announce(reason) }
}

fn apply(ctx: &mut Context, set: &ApplicationSet, generated: &[Application]) {
    let target = set.reference();
    ctx.work += generated.len();
    ctx.saw("generated", generated.len());
    let (valid, failures) = validate::sorted(ctx, set, generated);
    let mut error = failures.last_key_value().map(|(name, failure)| {
        let message = match failures.len() - 1 {
            0 => failure.message.clone(),
            more => format!("{} (and {more} more)", failure.message),
        };
        tell(ctx, set, &message, Reason::Skipped { name: (*name).to_owned(), flaw: failure.flaw.clone() });
        (Trouble::Validating, message)
    });
    // After a refused write nothing is deleted, since the refused Application may have been meant to replace another.
    if let Some(failure) = write::create_or_update(ctx, set, &valid) {
        let trouble = if set.spec().policy().allows_update() { Trouble::Updating } else { Trouble::Creating };
        error = Some((trouble, failure.message));
    } else {
        write::delete_others(ctx, set, generated);
        let owned = write::owned(ctx, set);
        status::list_applications(ctx, &target, &owned);
        ctx.modify(&target, |set: &mut ApplicationSet| set.unset_annotation(REFRESH));
    }
    explain_inputs(ctx, set, generated);
    if !ctx.is_holding() {
        status::conclude(ctx, &target, error.as_ref().map(|(trouble, message)| (*trouble, message.as_str())));
    }
    let periods = git_generators(set).map(|git| git.requeue_after_seconds().unwrap_or(REQUEUE_SECONDS));
    let period = periods.filter(|seconds| *seconds > 0).min().or(error.map(|_| REQUEUE_SECONDS));
    if let Some(seconds) = period {
        ctx.poll_at(ctx.now() + seconds.min(i32::MAX.into()));
    }
}

/// Says why nothing was done, if so, and what the Applications were made from.
fn explain_inputs(ctx: &mut Context, set: &ApplicationSet, generated: &[Application]) {
    if ctx.is_holding() {
        ctx.explain(Reason::AwaitsAnswer);
    } else if generated.is_empty() {
        ctx.explain(why_empty(set));
    } else if ctx.step.reasons.is_empty() {
        ctx.explain(Reason::UpToDate { count: generated.len() });
    }
    if let Some(reason) = validate::unfilled(set, generated) {
        ctx.explain(reason);
    }
    let commits = git_generators(set).filter_map(|generator| git::commit(ctx.cluster, generator).ok());
    for commit in commits.map(|commit| commit.short_id().to_owned()).collect::<BTreeSet<_>>() {
        ctx.explain(Reason::ReadGit { commit, unpushed: ctx.cluster.git.unpushed() });
    }
    if let Some(reason) = stand_in(set).filter(|_| !set.status().has_conditions()) {
        ctx.explain(reason);
    }
}

/// Where to look when the generators give nothing.
pub(crate) fn why_empty(set: &ApplicationSet) -> Reason {
    let selects_clusters = set.spec().all_generators().iter().any(|one| one.clusters().selector().exists());
    if selects_clusters { Reason::NoClusterSelected } else { Reason::NothingGenerated }
}

/// That a Git generator names another repository than the one that is read.
pub(crate) fn stand_in(set: &ApplicationSet) -> Option<Reason> {
    let is_another = |url: &&str| !url.contains("{{") && normalized_url(url) != normalized_url(REMOTE_URL);
    let url = git_generators(set).map(|generator| generator.repo_url()).find(is_another)?;
    Some(Reason::StandsIn { url: url.to_owned() })
}
