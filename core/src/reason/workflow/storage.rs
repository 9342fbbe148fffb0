//! Why the controller keeps or removes what outlasts a pod: claims, cached outputs, artifacts and the Workflow itself.

#[derive(Clone, Debug, PartialEq)]
pub enum StorageReason {
    ClaimCreated { claim: String },
    ClaimsDeleted { count: usize },
    ClaimsKept { count: usize },
    CacheHit { node: String, key: String, age: i64 },
    CacheMiss { node: String, key: String },
    CacheStale { node: String, key: String, age: i64, max_age: i64 },
    CacheSaved { node: String, key: String, cache: String },
    ArtifactsCollected { count: usize },
    PodsCollected { strategy: String, count: usize },
    Expires { seconds: i64 },
    Expired { seconds: i64 },
    WorkflowGone,
}
