//! What belongs to one ordinal of a StatefulSet: its pod's name, its revision and its claims.
//!
//! Upstream: `newVersionedStatefulSetPod`, `updateStorage`, `updateClaimOwnerRefForSetAndPod` in
//! `pkg/controller/statefulset/stateful_set_utils.go`; `stateful_pod_control.go`.

use std::ops::ControlFlow;

use sai_kinds::stateful_set::{REVISION_LABEL, Retention, UpdateType};
use sai_kinds::views::{ControllerRevision, PersistentVolumeClaim, Pod, StatefulSet, Volume, omit_empty};

use super::Pass;
use crate::controllers::pods::{self, PodSetReason, history};

/// The number at the end of a member's name.
pub(super) fn ordinal(set: &StatefulSet, pod: &Pod) -> Option<i64> {
    let (parent, number) = pod.name().rsplit_once('-')?;
    number.parse::<i32>().ok().filter(|_| parent == set.name()).map(i64::from)
}

impl Pass<'_, '_> {
    fn pod_name(&self, ordinal: i64) -> String {
        format!("{}-{ordinal}", self.set.name())
    }

    fn claim_name(&self, template: &PersistentVolumeClaim, ordinal: i64) -> String {
        format!("{}-{}", template.name(), self.pod_name(ordinal))
    }

    /// A pod below the partition comes back at the revision that it had.
    fn revision_for(&self, ordinal: i64) -> &ControllerRevision {
        let strategy = self.set.spec().update_strategy();
        let kept = match strategy.rolling_update().present() {
            Some(rolling) => rolling.partition(),
            None if strategy.type_() == Some(UpdateType::OnDelete) => None,
            None => self.set.status().current_replicas(),
        };
        if ordinal < self.wanted.start + kept.unwrap_or(0) { self.current } else { self.update }
    }

    fn described_pod(&self, ordinal: i64) -> Pod {
        let (name, revision) = (self.pod_name(ordinal), self.revision_for(ordinal));
        let mut pod = pods::from_template(self.set, &history::template_of(revision));
        pod.metadata_mut().set_name(&name);
        pod.set_label("statefulset.kubernetes.io/pod-name", &name);
        pod.set_label("apps.kubernetes.io/pod-index", ordinal.to_string());
        pod.set_label(REVISION_LABEL, revision.name());
        let spec = pod.spec_mut().set_hostname(&name).set_subdomain(omit_empty(self.set.spec().service_name()));
        for template in self.set.spec().volume_claim_templates().iter().rev() {
            let mut volume = Volume::new();
            volume
                .set_name(template.name())
                .persistent_volume_claim_mut()
                .set_claim_name(self.claim_name(template, ordinal));
            spec.volumes_mut().retain(|other| other.name() != template.name());
            spec.volumes_mut().insert(0, volume);
        }
        pod
    }

    pub(super) fn create_pod(&mut self, ordinal: i64) -> ControlFlow<()> {
        self.create_claims(ordinal)?;
        let (described, pod) = (self.described_pod(ordinal), self.pod_name(ordinal));
        let about = format!("create Pod {pod} in StatefulSet {}", self.set.name());
        let created = pods::try_create(self.ctx, described);
        self.report_creation(&about, created.map(drop))?;
        self.ctx.announce(match self.is_ordered() {
            true => PodSetReason::CreatedInOrder { pod },
            false => PodSetReason::CreatedAtOnce { pod },
        });
        ControlFlow::Continue(())
    }

    pub(super) fn delete_pod(&mut self, pod: &Pod, reason: PodSetReason) {
        self.ctx.delete(&pod.reference());
        let message = format!("delete Pod {} in StatefulSet {} successful", pod.name(), self.set.name());
        self.ctx.event(&self.set.reference(), "SuccessfulDelete", message);
        self.ctx.announce(reason);
    }

    pub(super) fn create_claims(&mut self, ordinal: i64) -> ControlFlow<()> {
        let set = self.set;
        for template in set.spec().volume_claim_templates() {
            let name = self.claim_name(template, ordinal);
            if self.ctx.get(&PersistentVolumeClaim::address(set.namespace(), &name)).is_some() {
                continue;
            }
            let mut claim = PersistentVolumeClaim::named(set.namespace(), &name);
            claim.metadata_mut().set_labels(template.labels()).set_annotations(template.metadata().annotations());
            claim.metadata_mut().labels_mut().extend(set.spec().selector().match_labels().iter());
            claim.set_spec(template.spec());
            let created = self.ctx.create(claim.into_json()).map(drop).map_err(|refusal| Some(refusal.to_string()));
            self.ctx.explain(match &created {
                Err(Some(message)) => PodSetReason::Refused { message: message.clone() },
                _ => PodSetReason::ClaimCreated { claim: name.clone() },
            });
            let about = format!("create Claim {name} Pod {} in StatefulSet {}", self.pod_name(ordinal), set.name());
            self.report_creation(&about, created)?;
        }
        ControlFlow::Continue(())
    }

    fn report_creation(&mut self, about: &str, outcome: Result<(), Option<String>>) -> ControlFlow<()> {
        let owner = self.set.reference();
        match &outcome {
            Ok(()) => self.ctx.event(&owner, "SuccessfulCreate", format!("{about} successful")),
            Err(Some(message)) => self.ctx.warning(&owner, "FailedCreate", format!("{about} failed error: {message}")),
            Err(None) => {}
        }
        if outcome.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }

    /// A claim that is to go with its pod or its StatefulSet gets that as its owner, and the garbage collector does the rest.
    pub(super) fn sync_claim_owners(&mut self) {
        let (set, policy) = (self.set, self.set.spec().persistent_volume_claim_retention_policy());
        for (ordinal, pod) in self.pods.clone() {
            let goes_with_pod = policy.when_scaled() == Some(Retention::Delete) && !self.wanted.contains(&ordinal);
            for template in set.spec().volume_claim_templates() {
                let address = PersistentVolumeClaim::address(set.namespace(), &self.claim_name(template, ordinal));
                if goes_with_pod {
                    pods::release(self.ctx, set, &address);
                    pods::adopt(self.ctx, &pod, &address);
                    continue;
                }
                pods::release(self.ctx, &pod, &address);
                match policy.when_deleted() {
                    Some(Retention::Delete) => pods::adopt(self.ctx, set, &address),
                    Some(Retention::Retain) | None => pods::release(self.ctx, set, &address),
                }
            }
        }
    }
}
