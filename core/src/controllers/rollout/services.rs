//! Points Services at one revision by adding its pod-template hash to their selectors.
//!
//! Upstream: `reconcileStableAndCanaryService`, `switchServiceSelector` in `rollout/service.go`.

use std::rc::Rc;

use sai_kinds::rollout::{HASH_LABEL, MANAGED_BY};
use sai_kinds::views::Service;

use super::facts::{Facts, ReplicaSet};
use super::pass::Pass;
use crate::reason::rollout::{RolloutReason, ServiceRole};

impl Pass<'_, '_> {
    fn service(&self, name: &str) -> Option<Rc<Service>> {
        self.neighbour(name)
    }

    pub fn selected_hash(&self, service: &str) -> String {
        let hash =
            self.service(service).and_then(|service| service.spec().selector().get(HASH_LABEL).map(str::to_owned));
        hash.unwrap_or_default()
    }

    fn manages(&self, service: &str) -> bool {
        self.service(service).is_some_and(|service| service.metadata().annotations().contains_key(MANAGED_BY))
    }

    pub fn switch_service(&mut self, service: &str, hash: &str, role: ServiceRole) -> Result<(), String> {
        let (rollout, earlier) = (self.target, self.selected_hash(service));
        if service.is_empty() || (earlier == hash && self.manages(service)) {
            return Ok(());
        }
        self.edit(&rollout.sibling(Service::KIND, service), |service: &mut Service| {
            service.spec_mut().selector_mut().insert(HASH_LABEL, hash);
            service.set_annotation(MANAGED_BY, &rollout.name);
        })?;
        self.event("SwitchService", format!("Switched selector for service '{service}' from '{earlier}' to '{hash}'"));
        let revision = self.facts.with_hash(hash).map_or(0, |set| set.revision);
        self.tell(RolloutReason::ServiceSwitched { service: service.to_owned(), role, revision });
        Ok(())
    }

    /// A Service moves once one pod can answer. The first time, when it may be serving other pods, it waits for all.
    fn switch_when_available(
        &mut self,
        service: &str,
        set: Option<&ReplicaSet>,
        role: ServiceRole,
    ) -> Result<(), String> {
        let can_serve =
            |set: &&ReplicaSet| if self.manages(service) { set.available > 0 } else { set.fully_available() };
        set.filter(can_serve).map_or(Ok(()), |set| self.switch_service(service, &set.hash, role))
    }

    pub fn point_canary_services(&mut self) -> Result<(), String> {
        let facts @ Facts { spec, was, new, stable, .. } = self.facts;
        if !was.fully_promoted() {
            self.switch_service(spec.ping_pong_services()[1], &new.hash, ServiceRole::PingPong)?;
        }
        self.switch_when_available(spec.canary().stable_service(), stable, ServiceRole::Stable)?;

        let service = spec.canary().canary_service();
        if self.is_aborted() && !spec.is_routed() {
            self.switch_when_available(service, stable, ServiceRole::CanaryAfterAbort)
        } else if let Some(stable) = stable.filter(|_| self.is_aborted() && facts.retreat_weight() == 0) {
            // The real controller gets here by way of the canary, back and forth in every reconcile.
            self.switch_service(service, &stable.hash, ServiceRole::CanaryAfterAbort)
        } else if facts.draining_canary().is_none() {
            self.switch_when_available(service, Some(new), ServiceRole::Canary)
        } else {
            Ok(())
        }
    }
}
