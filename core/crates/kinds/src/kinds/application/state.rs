//! The words of an Application's status, and the questions that its own fields answer.

use sai_lang::time::Time;

use super::hooks::SyncPhase;
use super::{DELETION_APPROVED, RESOURCES_FINALIZER};
use crate::ObjectRef;
use crate::app_project::normalized_url;
use crate::views::{
    AppCondition, Application, ApplicationSource, ApplicationSpec, ApplicationStatus, Object, OperationState,
    ResourceName, Revisions, TaskResult, omit_empty,
};

crate::words! {
    pub enum SyncStatus { Synced, OutOfSync, Unknown }
}

crate::words! {
    /// Of an operation, and of each of its tasks.
    pub enum OperationPhase { Running, Terminating, Succeeded, Failed, Error }
}

crate::words! {
    /// What came of writing or pruning one object.
    pub enum ResultCode { Synced, SyncFailed, Pruned, PruneSkipped }
}

crate::words! {
    pub enum ConditionType {
        ComparisonError,
        DeletionError,
        ExcludedResourceWarning,
        InvalidSpecError,
        RepeatedResourceWarning,
        SharedResourceWarning,
        SyncError,
    }
}

impl OperationPhase {
    pub fn is_completed(self) -> bool {
        !matches!(self, Self::Running | Self::Terminating)
    }
}

impl Application {
    /// The finalizer that makes its objects go with it.
    pub fn cascade_finalizer(&self) -> Option<&str> {
        let is_cascading =
            |name: &&str| matches!(name.strip_prefix(RESOURCES_FINALIZER), Some("" | "/foreground" | "/background"));
        self.metadata().finalizers().iter().find(is_cascading)
    }

    /// Adds a finalizer or takes it away.
    pub fn keep_finalizer(&mut self, name: &str, is_wanted: bool) {
        let metadata = self.metadata_mut();
        match (metadata.finalizers().contains(name), is_wanted) {
            (false, true) => metadata.finalizers_mut().push(name),
            (true, false) => metadata.finalizers_mut().retain(|other| other != name),
            _ => return,
        }
        if metadata.finalizers().is_empty() {
            metadata.clear_finalizers();
        }
    }

    /// Whether `managedNamespaceMetadata` has changed since the last sync.
    pub fn has_new_namespace_metadata(&self) -> bool {
        let (wanted, last) = (self.spec().sync_policy().managed_namespace_metadata(), self.status().operation_state());
        wanted.exists() && last.has_sync_result() && wanted != last.sync_result().managed_namespace_metadata()
    }

    /// Whether a change of its spec has it compared at once: `needRefreshAppStatus` and `automatedSyncEnabled`. Any other
    /// change, such as that of `prune`, waits for the next refresh.
    pub fn is_refreshed_after(&self, before: &ApplicationSpec) -> bool {
        let (spec, compared) = (self.spec(), self.status().sync().compared_to());
        let heals = |spec: &ApplicationSpec| spec.is_automated() && spec.sync_policy().automated().self_heal();
        spec.unpinned().all_sources() != compared.all_sources()
            || spec.destination() != compared.destination()
            || spec.ignore_differences() != compared.ignore_differences()
            || spec.source_hydrator() != before.source_hydrator()
            || self.has_new_namespace_metadata()
            || spec.is_automated() && !before.is_automated()
            || heals(spec) && !heals(before)
    }

    pub fn is_deletion_confirmed(&self, since: Time) -> bool {
        self.metadata().annotations().get(DELETION_APPROVED).and_then(Time::parse).is_some_and(|time| time >= since)
    }
}

impl ApplicationSpec {
    pub fn project_name(&self) -> &str {
        if self.project().is_empty() { crate::app_project::DEFAULT } else { self.project() }
    }

    /// `sources`, which wins over `source`.
    pub fn all_sources(&self) -> &[ApplicationSource] {
        if self.sources().is_empty() { std::slice::from_ref(self.source()) } else { self.sources() }
    }

    pub fn is_automated(&self) -> bool {
        let automated = self.sync_policy().automated();
        automated.exists() && automated.enabled() != Some(false)
    }

    /// The first Git repository that it names other than `own`, which stands in for them all.
    pub fn stand_in_repository(&self, own: &str) -> Option<&str> {
        let urls = self.all_sources().iter().filter(|source| !source.is_published()).map(ApplicationSource::repo_url);
        urls.filter(|url| !url.is_empty()).find(|url| normalized_url(url) != normalized_url(own))
    }

    /// Its sources as a status has them, with no revision yet.
    pub fn unpinned(&self) -> Revisions {
        let spec = self.marshalled();
        Revisions::build(|pinned| {
            if spec.sources().is_empty() {
                pinned.set_source(spec.source());
            } else {
                pinned.set_sources(spec.sources());
            }
        })
    }
}

impl ApplicationSource {
    /// Whether it lies in a Helm or OCI registry, and not in Git.
    pub fn is_published(&self) -> bool {
        !self.chart().is_empty() || self.repo_url().starts_with("oci://")
    }
}

impl Revisions {
    pub fn all_sources(&self) -> &[ApplicationSource] {
        if self.sources().is_empty() { std::slice::from_ref(self.source()) } else { self.sources() }
    }

    /// One for each source, or none.
    pub fn all_revisions(&self) -> Vec<&str> {
        match self.revision() {
            revision if self.revisions().is_empty() && !revision.is_empty() => vec![revision],
            _ => self.revisions().iter().collect(),
        }
    }

    /// Writes the revisions in the singular or the plural, as the Application has its sources.
    pub fn pin(&mut self, revisions: Vec<String>, has_several_sources: bool) {
        self.clear_revision().clear_revisions();
        if !has_several_sources {
            self.set_revision(revisions.into_iter().next());
        } else if !revisions.is_empty() {
            self.set_revisions(revisions);
        }
    }

    pub fn copy_from(&mut self, other: &Revisions) {
        self.set_source(other.source()).set_sources(other.sources());
        self.set_revision(omit_empty(other.revision())).set_revisions(other.revisions());
    }
}

impl OperationState {
    pub fn is_in_progress(&self) -> bool {
        self.phase().is_some_and(|phase| !phase.is_completed())
    }

    /// A failed attempt leaves its time in `finishedAt` while the operation goes on.
    pub fn awaits_retry(&self) -> bool {
        self.phase() == Some(OperationPhase::Running) && self.has_finished_at()
    }
}

impl ResourceName {
    pub fn name_after(&mut self, object: &Object) {
        self.set_group(omit_empty(object.group())).set_kind(object.kind());
        self.set_namespace(omit_empty(object.namespace())).set_name(object.name());
    }

    pub fn reference(&self) -> ObjectRef {
        let mut stub = Object::new();
        stub.set_api_version(format!("{}/", self.group())).set_kind(self.kind());
        stub.metadata_mut().set_namespace(self.namespace()).set_name(self.name());
        stub.reference()
    }

    /// Group, kind, namespace and name.
    pub fn key(&self) -> [&str; 4] {
        [self.group(), self.kind(), self.namespace(), self.name()]
    }

    /// As an entry of `operation.sync.resources`, which may leave the namespace out.
    pub fn selects(&self, object: &Object) -> bool {
        [self.group(), self.kind(), self.name()] == [object.group(), object.kind(), object.name()]
            && ["", object.namespace()].contains(&self.namespace())
    }
}

impl TaskResult {
    pub fn phase(&self) -> SyncPhase {
        self.sync_phase().unwrap_or(SyncPhase::Sync)
    }
}

impl ApplicationStatus {
    pub fn messages_of(&self, kind: ConditionType) -> impl Iterator<Item = &str> {
        self.conditions().iter().filter(move |condition| condition.type_() == Some(kind)).map(AppCondition::message)
    }

    /// Replaces the conditions of the `evaluated` types. One that stood before keeps its time.
    pub fn update_conditions(&mut self, evaluated: &[ConditionType], found: Vec<(ConditionType, String)>, now: Time) {
        if found.is_empty() && !self.has_conditions() {
            return;
        }
        let is_kept = |old: &&AppCondition| old.type_().is_none_or(|kind| !evaluated.contains(&kind));
        let mut conditions: Vec<_> = self.conditions().iter().filter(is_kept).cloned().collect();
        for (kind, message) in found {
            let old = self.conditions().iter().find(|old| old.type_() == Some(kind) && old.message() == message);
            let since = old.and_then(AppCondition::last_transition_time).unwrap_or(now);
            conditions.push(AppCondition::build(|condition| {
                condition.set_type(kind).set_message(message).set_last_transition_time(since);
            }));
        }
        conditions.sort_by(|a, b| (a.type_text(), a.message()).cmp(&(b.type_text(), b.message())));
        if conditions.is_empty() {
            self.clear_conditions();
        } else {
            self.set_conditions(conditions);
        }
    }
}
