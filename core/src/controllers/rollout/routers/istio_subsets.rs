//! Istio: the pod-template hashes by which a DestinationRule's subsets tell the two versions apart.
//!
//! Upstream: `UpdateHash` in `rollout/trafficrouting/istio/istio.go`.

use std::rc::Rc;

use sai_kinds::rollout::{HASH_LABEL, MANAGED_BY};
use sai_kinds::views::{DestinationRule, IstioSubset};

use super::Route;
use crate::controllers::rollout::facts::ReplicaSet;
use crate::controllers::rollout::pass::{Pass, Stop};
use crate::reason::rollout::{RolloutReason, Wait};

impl Pass<'_, '_> {
    /// None if the Rollout names none.
    pub(super) fn destination_rule(&mut self) -> Result<Option<Rc<DestinationRule>>, String> {
        let Some(target) = self.facts.spec.destination_rule() else { return Ok(None) };
        let Some(rule) = self.ctx.get(&target) else {
            self.warning("DestinationRuleNotFound", format!("DestinationRule `{}` not found", target.name));
            return Err(format!("destinationrules.networking.istio.io {:?} not found", target.name));
        };
        Ok(Some(DestinationRule::shared(rule)))
    }

    /// With no Services of their own, subsets wait until both sides are whole. A retreat does not wait for the canary.
    fn unready_subset(&self, route: Route) -> Option<&ReplicaSet> {
        let (facts, canary) = (self.facts, self.facts.spec.canary());
        let retreating = facts.was.abort || facts.draining_canary().is_some();
        let matters =
            |set: &ReplicaSet| if set.hash == route.canary_hash { !retreating } else { set.hash == route.stable_hash };
        let waits = facts.spec.routing().has_istio() && !canary.has_stable_service() && !canary.has_canary_service();
        facts.sets.iter().find(|set| waits && set.wanted > 0 && matters(set) && !set.fully_available())
    }

    pub(super) fn label_subsets(&mut self, route: Route) -> Result<(), Stop> {
        if let Some(set) = self.unready_subset(route) {
            return Err(Stop::Waiting(Wait::Subsets { name: set.name().to_owned() }));
        }
        let spec = self.facts.spec;
        let Some((_, target)) = self.destination_rule()?.zip(spec.destination_rule()) else { return Ok(()) };
        let (canary, stable) = (spec.subsets().canary_subset_name(), spec.subsets().stable_subset_name());
        let mut hashes = vec![(canary, route.canary_hash), (stable, route.stable_hash)];
        hashes.extend(route.additional.iter().map(|extra| (extra.service_name(), extra.pod_template_hash())));
        let changed = self.edit(&target, |rule: &mut DestinationRule| {
            rule.set_annotation(MANAGED_BY, spec.name());
            let subsets = rule.spec_mut().subsets_mut();
            // The real controller drops every subset that it does not know.
            subsets.retain(|subset| hashes.iter().any(|(name, _)| subset.name() == *name));
            for extra in route.additional {
                if !subsets.iter().any(|subset| subset.name() == extra.service_name()) {
                    subsets.push(IstioSubset::build(|subset| _ = subset.set_name(extra.service_name())));
                }
            }
            for subset in subsets {
                let hash = hashes.iter().find(|(name, _)| subset.name() == *name).map(|(_, hash)| (HASH_LABEL, *hash));
                subset.labels_mut().extend(hash);
            }
        })?;
        if changed {
            let hashes = format!("{canary}: {}, {stable}: {}", route.canary_hash, route.stable_hash);
            self.event("UpdatedDestinationRule", format!("DestinationRule {} subset updated ({hashes})", target.name));
            self.tell(RolloutReason::SubsetsWritten { name: target.name });
        }
        Ok(())
    }
}
