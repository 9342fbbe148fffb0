//! Reasons of Kubernetes' own controllers, and of the simulator itself.

use sai_kinds::ObjectRef;

use crate::controller::Controller;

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
}
