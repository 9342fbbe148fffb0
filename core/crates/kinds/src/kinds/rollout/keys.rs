//! The labels and annotations through which the controller recognises its own objects.

pub const HASH_LABEL: &str = "rollouts-pod-template-hash";
pub const REVISION: &str = "rollout.argoproj.io/revision";
pub const SCALE_DOWN_DEADLINE: &str = "scale-down-deadline";
pub const REVISION_HISTORY: &str = "rollout.argoproj.io/revision-history";
pub const DESIRED_REPLICAS: &str = "rollout.argoproj.io/desired-replicas";
pub const WORKLOAD_GENERATION: &str = "rollout.argoproj.io/workload-generation";
pub const EPHEMERAL_METADATA: &str = "rollout.argoproj.io/ephemeral-metadata";
pub const MANAGED_BY: &str = "argo-rollouts.argoproj.io/managed-by-rollouts";
pub const STEP_INDEX_LABEL: &str = "step-index";
pub const TYPE_LABEL: &str = "rollout-type";
pub const INSTANCE_LABEL: &str = "argo-rollouts.argoproj.io/controller-instance-id";
pub const INGRESS_CLASS: &str = "kubernetes.io/ingress.class";
