//! Reasons of Kubernetes' own controllers, and of the simulator itself.

use crate::cluster::ObjectRef;
use crate::controllers::Controller;
use crate::world::Fault;

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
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
