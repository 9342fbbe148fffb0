//! Where an update stood when it was aborted. The abort wipes that from the status, and the pictures still show it.

use sai_kinds::views::Rollout;
use sai_lang::json::Json;
use serde_json::{Value, json};

use super::pass::Pass;
use crate::cluster::Cluster;

#[derive(Clone, Copy)]
pub(crate) struct AbortPoint {
    pub step: usize,
    /// Whether the new version was getting requests, so that there was traffic to take back.
    pub was_serving: bool,
}

fn key(rollout: &Rollout) -> String {
    format!("abort point of {}/{}", rollout.namespace(), rollout.name())
}

impl AbortPoint {
    /// None unless the Rollout is aborted and the controller has taken that up.
    pub fn of(cluster: &Cluster, rollout: &Value) -> Option<Self> {
        let rollout = Rollout::of(rollout);
        let is_aborted = rollout.status().abort() && rollout.status().has_aborted_at();
        let noted = cluster.memory.get(&key(rollout)).filter(|_| is_aborted)?;
        Some(Self { step: noted.int("step")?.try_into().ok()?, was_serving: noted.flag("wasServing") })
    }
}

impl Pass<'_, '_> {
    pub fn note_abort_point(&mut self) {
        let (spec, was, new) = (self.facts.spec, self.facts.was, self.facts.new);
        let was_serving = if spec.is_blue_green() {
            was.new_is_active()
        } else {
            was.canary_weight().map_or(new.ready > 0, |weight| weight > 0)
        };
        self.ctx.remember(&key(spec.object), json!({"step": was.step.unwrap_or(0), "wasServing": was_serving}));
    }
}
