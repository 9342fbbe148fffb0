//! Hooks, waves and sync options. None of them is carried out: a sync that hangs on one asks about it.

use sai_lang::json::Json;
use serde_json::Value;

use super::{Resource, health};
use crate::cluster::{Context, apply};
use crate::korean::application as korean;
use crate::step::Choice;
use crate::store::Store;

const HOOK: &str = "argocd.argoproj.io/hook";
const SYNC_OPTIONS: &str = "argocd.argoproj.io/sync-options";
const HELM_HOOK: &str = "helm.sh/hook";

/// The starts of the sync options that are simulated, or that change nothing here: every namespace exists, and every
/// kind is served.
const KNOWN_OPTIONS: [&str; 13] = [
    "Delete=false",
    "Delete=true",
    "ApplyOutOfSyncOnly=",
    "RespectIgnoreDifferences=",
    "CreateNamespace=",
    "SkipDryRunOnMissingResource=",
    "PruneLast=",
    "PrunePropagationPolicy=foreground",
    "PrunePropagationPolicy=background",
    "FailOnSharedResource=false",
    "Replace=false",
    "ServerSideApply=false",
    "Validate=true",
];

/// When a hook runs, seen from the sync's own writes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Moment {
    Before,
    Beside,
    /// Once everything is healthy.
    After,
}

pub(super) struct Hook {
    moment: Moment,
    wave: i64,
    /// `PreSync hook Job/migrate`
    subject: String,
    /// With no health check, it has succeeded once it is applied.
    is_instant: bool,
}

/// Whether Argo CD leaves it out when it compares: a hook, or an object marked `Skip`.
pub(super) fn is_hook(manifest: &Value) -> bool {
    manifest.annotation(HOOK).is_some() || manifest.annotation(HELM_HOOK).is_some_and(|kind| kind != "crd-install")
}

fn listed<'a>(object: &'a Value, annotation: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    object.annotation(annotation).unwrap_or_default().split(',').map(str::trim).filter(|word| !word.is_empty())
}

/// Whether an object stays when its Application is deleted with all that it made. Its own option comes first.
pub(super) fn outlives(object: &Value, app: &Value) -> bool {
    let of_app = app.items("spec.syncPolicy.syncOptions").iter().map(|option| option.text(""));
    let delete = listed(object, SYNC_OPTIONS).chain(of_app).find_map(|option| option.strip_prefix("Delete="));
    delete == Some("false") || object.annotation("helm.sh/resource-policy") == Some("keep")
}

fn wave(object: &Value) -> i64 {
    let stated = ["argocd.argoproj.io/sync-wave", "helm.sh/hook-weight"].into_iter();
    stated.filter_map(|annotation| object.annotation(annotation)?.parse().ok()).next().unwrap_or(0)
}

/// The hooks whose failure would fail a sync of these resources, in the order in which they run.
pub(super) fn hooks(manifests: &[Value], resources: &[Resource], store: &Store) -> Vec<Hook> {
    let last_wave = resources.iter().map(|resource| wave(resource.either())).max();
    let mut hooks = Vec::new();
    for manifest in manifests {
        let annotation = if manifest.annotation(HOOK).is_some() { HOOK } else { HELM_HOOK };
        for phase in listed(manifest, annotation) {
            let (phase, moment) = match phase {
                "PreSync" | "pre-install" | "pre-upgrade" => ("PreSync", Moment::Before),
                "Sync" if Some(wave(manifest)) < last_wave => ("Sync", Moment::Before),
                "Sync" => ("Sync", Moment::Beside),
                "PostSync" | "post-install" | "post-upgrade" => ("PostSync", Moment::After),
                _ => continue,
            };
            let name =
                if manifest.name().is_empty() { manifest.text("metadata.generateName") } else { manifest.name() };
            let subject = format!("{phase} hook {}/{name}", manifest.kind());
            let is_instant = health::is_unchecked(manifest) && apply::preview(store, manifest).is_ok();
            hooks.push(Hook { moment, wave: wave(manifest), subject, is_instant });
        }
    }
    hooks.sort_by_key(|hook| hook.wave);
    hooks
}

pub(super) fn any_at(hooks: &[Hook], moment: Moment) -> bool {
    hooks.iter().any(|hook| hook.moment == moment)
}

/// How the hooks of one moment went: the first that failed is the error. `None` while that is being asked.
pub(super) fn run<'a>(ctx: &mut Context, hooks: &'a [Hook], moment: Moment) -> Option<Result<(), &'a str>> {
    for Hook { subject, .. } in hooks.iter().filter(|hook| hook.moment == moment && !hook.is_instant) {
        if ctx.outcome(subject, korean::what_hook(subject), &[Choice::SUCCEEDS, Choice::FAILS]) == Some(Choice::FAILS) {
            return (!ctx.is_holding()).then_some(Err(subject));
        }
    }
    (!ctx.is_holding()).then_some(Ok(()))
}

/// Asks whether the sync may go without its options and waves. Returns whether it may.
pub(super) fn may_write_at_once(ctx: &mut Context, app: &Value, request: &Value, resources: &[Resource]) -> bool {
    let own = request.items("syncOptions").iter().map(|option| option.text(""));
    let of_objects = resources.iter().flat_map(|resource| listed(resource.either(), SYNC_OPTIONS));
    let prunes = request.flag("prune") && resources.iter().any(|resource| resource.manifest.is_none());
    let is_idle = |option: &str| option.starts_with("Prune") && !prunes;
    for option in own.chain(of_objects) {
        if !is_idle(option) && !KNOWN_OPTIONS.iter().any(|known| option.starts_with(known)) {
            ctx.may_ignore(&format!("sync option {option}"), korean::unsupported_option(option));
        }
    }
    let last_wave = resources.iter().map(|resource| wave(resource.either())).max();
    let holds_back = |resource: &&Resource| {
        resource.manifest.as_ref().is_some_and(|manifest| Some(wave(manifest)) < last_wave && health::can_lag(manifest))
    };
    if let Some(early) = resources.iter().find(holds_back) {
        ctx.may_ignore(&format!("Application/{} sync-wave", app.name()), korean::unsupported_waves(&early.object));
    }
    !ctx.is_holding()
}
