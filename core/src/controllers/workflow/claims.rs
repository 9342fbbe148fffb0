//! `volumeClaimTemplates`: claims that live as long as one Workflow.
//!
//! Upstream: `createPVCs`, `deletePVCs` in `workflow/controller/operator.go`.

use sai_kinds::views::{PersistentVolumeClaim, Volume};
use sai_kinds::workflow::{ClaimGc, WorkflowPhase, keys};

use super::operation::{Operation, Stop};
use crate::reason::workflow::{StorageReason, WorkflowReason};

impl Operation<'_, '_> {
    pub fn create_claims(&mut self) -> Result<(), Stop> {
        let made = self.workflow.status().persistent_volume_claims().len();
        for (place, template) in self.spec.volume_claim_templates().to_vec().iter().enumerate().skip(made) {
            let volume = self.create_claim(place, template).map_err(|why| format!("pvc create error: {why}"))?;
            self.workflow.status_mut().persistent_volume_claims_mut().push(volume);
        }
        Ok(())
    }

    fn create_claim(&mut self, place: usize, template: &PersistentVolumeClaim) -> Result<Volume, String> {
        let volume = template.metadata().name();
        if volume.is_empty() {
            return Err(format!("volumeClaimTemplates[{place}].metadata.name is required"));
        }
        let (namespace, name) = (&self.target.namespace, format!("{}-{volume}", self.target.name));
        match self.ctx.get(&PersistentVolumeClaim::address(namespace, &name)) {
            Some(known) if sai_kinds::is_controlled_by(&known, self.workflow.json()) => {}
            Some(_) => return Err(format!("{name} pvc already exists with different ownerreference")),
            None => {
                let mut claim = PersistentVolumeClaim::named(namespace, &name);
                claim.set_spec(template.spec()).set_controller(&self.workflow);
                let metadata = claim.metadata_mut();
                metadata.set_labels(template.metadata().labels()).set_annotations(template.metadata().annotations());
                metadata.labels_mut().insert(keys::WORKFLOW, &*self.target.name);
                self.ctx.create(claim.into_json()).map_err(|error| error.to_string())?;
                self.say(WorkflowReason::Storage(StorageReason::ClaimCreated { claim: name.clone() }));
            }
        }
        Ok(Volume::build(|it| _ = it.set_name(volume).persistent_volume_claim_mut().set_claim_name(name)))
    }

    pub fn delete_claims(&mut self, phase: WorkflowPhase) {
        let volumes = self.workflow.status().persistent_volume_claims().to_vec();
        let count = volumes.len();
        if count == 0 {
            return;
        }
        if phase != WorkflowPhase::Succeeded
            && self.spec.volume_claim_gc().strategy() != Some(ClaimGc::OnWorkflowCompletion)
        {
            return self.say(WorkflowReason::Storage(StorageReason::ClaimsKept { count }));
        }
        for volume in volumes {
            // The controller also takes off the finalizer that would keep a claim while its finished pods exist.
            self.ctx.remove(&PersistentVolumeClaim::address(
                &self.target.namespace,
                volume.persistent_volume_claim().claim_name(),
            ));
        }
        self.workflow.status_mut().clear_persistent_volume_claims();
        self.say(WorkflowReason::Storage(StorageReason::ClaimsDeleted { count }));
    }
}
