//! Why a Workflow or a node has, awaits or gives up a mutex or semaphore.

/// `node` is `None` where the whole Workflow asks.
#[derive(Clone, Debug, PartialEq)]
pub struct LockReason {
    pub lock: String,
    pub node: Option<String>,
    pub event: LockEvent,
}

#[derive(Clone, Debug, PartialEq)]
pub enum LockEvent {
    Taken {
        holders: usize,
        limit: usize,
    },
    /// `place` in the queue counts from 1.
    Full {
        holders: Vec<String>,
        limit: usize,
        place: usize,
    },
    Behind {
        first: String,
    },
    Released {
        waiters: usize,
    },
    /// A semaphore's ConfigMap gives no number above zero.
    NoLimit,
    NoDatabase,
}
