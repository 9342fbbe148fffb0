//! Why a controller that makes pods did what it did: those of ReplicaSets, StatefulSets and DaemonSets.

#[derive(Clone, Debug, PartialEq)]
pub enum PodSetReason {
    Created {
        wanted: usize,
        found: usize,
        created: usize,
    },
    Deleted {
        wanted: usize,
        found: usize,
    },
    Counted {
        wanted: usize,
        ready: usize,
        available: usize,
    },
    /// The API server refused a pod.
    Refused {
        message: String,
    },
    Adopted {
        count: usize,
    },
    Released {
        count: usize,
    },
    /// Its owner is being deleted.
    Deleting,
    NewRevision {
        revision: i64,
    },
    CreatedInOrder {
        pod: String,
    },
    CreatedAtOnce {
        pod: String,
    },
    AwaitsReady {
        pod: String,
    },
    /// A pod of a revision that is no longer wanted blocks the update, because it never becomes ready.
    StuckOnOutdated {
        pod: String,
    },
    AwaitsEnd {
        pod: String,
    },
    ScaledIn {
        pod: String,
    },
    Ended {
        pod: String,
    },
    Replaced {
        pod: String,
    },
    Partitioned {
        partition: i64,
        outdated: usize,
    },
    AwaitsDeletion {
        outdated: usize,
    },
    ClaimCreated {
        claim: String,
    },
    Placed {
        node: String,
    },
    Surged {
        node: String,
    },
    Unwanted {
        pod: String,
    },
    AwaitsAvailability {
        unavailable: usize,
    },
    NoNode,
}
