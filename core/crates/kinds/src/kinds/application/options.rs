//! Sync options, which an Application lists and an object has in an annotation. Argo CD passes over any that it does not know.

use serde_json::Value;

use super::hooks::listed;
use crate::views::Strings;

pub const SYNC_OPTIONS: &str = "argocd.argoproj.io/sync-options";

crate::words! {
    pub enum SyncOption {
        ApplyOutOfSyncOnly = "ApplyOutOfSyncOnly=true",
        CreateNamespace = "CreateNamespace=true",
        FailOnSharedResource = "FailOnSharedResource=true",
        Force = "Force=true",
        NoServerSideApply = "ServerSideApply=false",
        PruneInBackground = "PrunePropagationPolicy=background",
        PruneLast = "PruneLast=true",
        PruneOrphaning = "PrunePropagationPolicy=orphan",
        Replace = "Replace=true",
        RespectIgnoreDifferences = "RespectIgnoreDifferences=true",
        ServerSideApply = "ServerSideApply=true",
        SkipDryRunOnMissingResource = "SkipDryRunOnMissingResource=true",
    }
}

impl SyncOption {
    pub fn is_among(self, options: &Strings) -> bool {
        options.contains(self.as_str())
    }

    pub fn is_on(self, object: &Value) -> bool {
        listed(object, SYNC_OPTIONS).any(|option| option == self.as_str())
    }
}

crate::words! {
    /// The two ways in which Argo CD removes an object: when it has left Git, and with its Application.
    pub enum Removal { Prune, Delete }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Permission {
    Given,
    Refused,
    /// Only after `argocd app confirm-deletion`.
    OnConfirmation,
}

impl Removal {
    /// The object's own option comes before the Application's.
    pub fn permission(self, object: &Value, options: &Strings) -> Permission {
        let mut all = listed(object, SYNC_OPTIONS).chain(options.iter());
        match all.find_map(|option| option.strip_prefix(self.as_str())?.strip_prefix('=')) {
            Some("false") => Permission::Refused,
            Some("confirm") => Permission::OnConfirmation,
            _ => Permission::Given,
        }
    }
}

/// Whether an object that has left Git leaves its Application Synced.
pub fn ignores_extraneous(object: &Value) -> bool {
    listed(object, "argocd.argoproj.io/compare-options").any(|option| option == "IgnoreExtraneous")
}
