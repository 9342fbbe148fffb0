//! Why the Deployment controller did what it did.

#[derive(Clone, Debug, PartialEq)]
pub enum DeploymentReason {
    NewRevision {
        revision: i64,
    },
    /// The template is that of an old ReplicaSet, which takes the next number.
    RevisionReused {
        was: i64,
        revision: i64,
    },
    CannotCreateSet {
        message: String,
    },
    SetAdopted {
        name: String,
    },
    SetReleased {
        name: String,
    },
    Surged {
        from: i64,
        to: i64,
        replicas: i64,
        max_surge: i64,
    },
    /// Nothing but `replicas` decided the size.
    Sized {
        from: i64,
        to: i64,
    },
    UnhealthyRemoved {
        revision: i64,
        count: i64,
    },
    OldScaledDown {
        revision: i64,
        from: i64,
        to: i64,
        available: i64,
        min_available: i64,
    },
    Proportional {
        revision: i64,
        from: i64,
        to: i64,
    },
    OldRemovedFirst {
        revision: i64,
    },
    AwaitsOldPods,
    AwaitsAvailability {
        available: i64,
        min_available: i64,
        replicas: i64,
    },
    Paused,
    Resumed,
    Complete {
        replicas: i64,
    },
    Steady {
        available: i64,
        replicas: i64,
    },
    TimedOut {
        seconds: i64,
    },
    HistoryTrimmed {
        count: usize,
        limit: i64,
    },
    Deleting,
}
