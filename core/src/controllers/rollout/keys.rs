//! The labels and annotations through which the controller recognises its own objects.

pub(crate) const HASH_LABEL: &str = "rollouts-pod-template-hash";
pub(crate) const REVISION: &str = "rollout.argoproj.io/revision";
pub(crate) const SCALE_DOWN_DEADLINE: &str = "scale-down-deadline";
pub(super) const REVISION_HISTORY: &str = "rollout.argoproj.io/revision-history";
pub(super) const DESIRED_REPLICAS: &str = "rollout.argoproj.io/desired-replicas";
pub(super) const WORKLOAD_GENERATION: &str = "rollout.argoproj.io/workload-generation";
pub(super) const EPHEMERAL_METADATA: &str = "rollout.argoproj.io/ephemeral-metadata";
pub(super) const MANAGED_BY: &str = "argo-rollouts.argoproj.io/managed-by-rollouts";
pub(super) const STEP_INDEX_LABEL: &str = "step-index";
pub(crate) const GATEWAY_PLUGIN: &str = "argoproj-labs/gatewayAPI";
