//! Reasons of Kubernetes' own controllers, and of the simulator itself.

use sai_kinds::ObjectRef;

use crate::controller::Controller;
use crate::world::Fault;

#[derive(Clone, Debug, PartialEq)]
pub enum ClusterReason {
    SwitchedOff {
        controller: Controller,
        object: ObjectRef,
    },
    /// The object holds still. With `asks`, an answer would let it go on.
    Held {
        asks: bool,
    },
    OwnerGone {
        owner: ObjectRef,
    },
    StillOwned,
    Orphaned {
        dependents: usize,
    },
    AwaitsDependents {
        left: usize,
    },
    PodStarting {
        seconds: i64,
    },
    PodReady,
    PodBroken {
        image: String,
        fault: Fault,
    },
    PodStopping {
        seconds: i64,
    },
    PodStopped,
    PodsCreated {
        wanted: usize,
        found: usize,
        created: usize,
    },
    PodsDeleted {
        wanted: usize,
        found: usize,
    },
    PodsCounted {
        wanted: usize,
        ready: usize,
        available: usize,
    },
}
