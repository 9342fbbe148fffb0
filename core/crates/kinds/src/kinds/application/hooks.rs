//! What annotations say about an object's part in a sync: gitops-engine's `sync/hook` and `sync/syncwaves`, and Argo CD's
//! `controller/hook.go` for the hooks of a deletion.

use sai_lang::json::Json;
use serde_json::Value;

const HOOK: &str = "argocd.argoproj.io/hook";
const HELM_HOOK: &str = "helm.sh/hook";
/// Keeps a hook until the sync has seen how it ended.
pub const HOOK_FINALIZER: &str = "argocd.argoproj.io/hook-finalizer";

crate::words! {
    /// In the order in which they run.
    pub enum SyncPhase { PreSync, Sync, PostSync, SyncFail }
}

crate::words! {
    pub enum DeletePolicy { BeforeHookCreation, HookSucceeded, HookFailed }
}

crate::words! {
    /// A hook that runs when its Application is deleted.
    pub enum DeleteHook { PreDelete, PostDelete }
}

/// The words of an annotation that has commas between them.
pub fn listed<'a>(object: &'a Value, annotation: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    object.annotation(annotation).unwrap_or_default().split(',').map(str::trim).filter(|word| !word.is_empty())
}

fn own_phases(object: &Value) -> impl Iterator<Item = SyncPhase> {
    listed(object, HOOK).filter_map(SyncPhase::parse)
}

/// `Skip` counts only where no phase stands beside it.
pub fn is_skipped(object: &Value) -> bool {
    listed(object, HOOK).any(|word| word == "Skip") && own_phases(object).next().is_none()
}

/// A hook need not have a phase: Helm's tests have none, and neither has a misspelt one. No sync runs those.
pub fn is_hook(object: &Value) -> bool {
    match object.annotation(HOOK) {
        Some(_) => !is_skipped(object),
        None => object.annotation(HELM_HOOK).is_some_and(|moment| moment != "crd-install"),
    }
}

/// The phases in which a sync takes the object. Argo CD cannot tell an install from an upgrade, so Helm's hooks for
/// either run at every sync.
pub fn phases(object: &Value) -> Vec<SyncPhase> {
    if is_skipped(object) {
        return Vec::new();
    }
    if !is_hook(object) {
        return vec![SyncPhase::Sync];
    }
    let mut phases: Vec<_> = own_phases(object).collect();
    if phases.is_empty() {
        phases.extend(listed(object, HELM_HOOK).filter_map(|moment| match moment {
            "pre-install" | "pre-upgrade" => Some(SyncPhase::PreSync),
            "post-install" | "post-upgrade" => Some(SyncPhase::PostSync),
            _ => None,
        }));
    }
    phases.sort();
    phases.dedup();
    phases
}

/// Helm's weight counts as a wave, also on an object that is no hook.
pub fn wave(object: &Value) -> i64 {
    let stated = ["argocd.argoproj.io/sync-wave", "helm.sh/hook-weight"].into_iter();
    stated.filter_map(|annotation| object.annotation(annotation)?.parse().ok()).next().unwrap_or(0)
}

impl DeletePolicy {
    /// `BeforeHookCreation` is the default, and so holds no longer once another policy is given.
    pub fn holds_for(self, hook: &Value) -> bool {
        let own = listed(hook, "argocd.argoproj.io/hook-delete-policy").filter_map(Self::parse);
        let of_helm = listed(hook, "helm.sh/hook-delete-policy").filter_map(|policy| match policy {
            "before-hook-creation" => Some(Self::BeforeHookCreation),
            "hook-succeeded" => Some(Self::HookSucceeded),
            "hook-failed" => Some(Self::HookFailed),
            _ => None,
        });
        let stated: Vec<_> = own.chain(of_helm).collect();
        if stated.is_empty() { self == Self::BeforeHookCreation } else { stated.contains(&self) }
    }
}

impl DeleteHook {
    pub fn includes(self, object: &Value) -> bool {
        let in_helm = match self {
            Self::PreDelete => "pre-delete",
            Self::PostDelete => "post-delete",
        };
        listed(object, HOOK).any(|word| word == self.as_str()) || listed(object, HELM_HOOK).any(|word| word == in_helm)
    }

    /// The Application's finalizer while these hooks have yet to run.
    pub fn finalizer(self) -> &'static str {
        match self {
            Self::PreDelete => "pre-delete-finalizer.argocd.argoproj.io",
            Self::PostDelete => "post-delete-finalizer.argocd.argoproj.io",
        }
    }

    /// Its finalizer until their delete policies have been carried out.
    pub fn cleanup_finalizer(self) -> &'static str {
        match self {
            Self::PreDelete => "pre-delete-finalizer.argocd.argoproj.io/cleanup",
            Self::PostDelete => "post-delete-finalizer.argocd.argoproj.io/cleanup",
        }
    }
}
