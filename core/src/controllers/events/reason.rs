//! Why an event started something, or did not.

use sai_kinds::ObjectRef;
use sai_lang::time::Time;

#[derive(Clone, Debug, PartialEq)]
pub enum EventsReason {
    /// With the controller's message.
    Invalid {
        message: String,
    },
    NoBus {
        name: String,
    },
    BusNotReady {
        name: String,
    },
    Made {
        object: ObjectRef,
    },
    Redeployed,
    Refused {
        why: String,
    },
    UpToDate,
    BusIsElsewhere,
    BusInUse {
        users: usize,
    },
    Released,
    Idle(Idle),
    Listening {
        events: Vec<String>,
    },
    NextTurn {
        name: String,
        at: Time,
    },
    /// With the program's message, where it has one.
    CannotListen {
        name: String,
        message: String,
    },
    HookIgnoresPush {
        name: String,
        is_inactive: bool,
    },
    NothingArrived,
    Subscribed {
        triggers: usize,
    },
    /// What became of one event.
    Event {
        event: String,
        fate: Fate,
    },
}

/// Why the program of an EventSource or a Sensor takes no events.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Idle {
    NoPod,
    BusDown,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Fate {
    DroppedAtSource {
        expression: String,
    },
    /// With the dependencies in the namespace that name another event of the source, or this event of another.
    Unclaimed {
        near: Vec<String>,
    },
    Published {
        sensors: Vec<String>,
    },
    /// The Sensor names it, and had not subscribed yet.
    TooEarly,
    /// The Sensor has a dependency on it that no trigger's conditions use.
    Unused {
        dependency: String,
    },
    BrokenConditions {
        trigger: String,
        conditions: String,
    },
    Queued {
        trigger: String,
    },
    NotTransformed {
        trigger: String,
        dependency: String,
        message: String,
    },
    Rejected {
        trigger: String,
        dependency: String,
        rejection: Rejection,
    },
    Awaiting {
        trigger: String,
        dependency: String,
        missing: Vec<String>,
    },
    /// A later event took its place among those that the trigger keeps.
    Superseded {
        trigger: String,
    },
    Throttled {
        trigger: String,
        seconds: i64,
    },
    Wrote {
        trigger: String,
        verb: &'static str,
        object: ObjectRef,
    },
    Ran {
        trigger: String,
        command: String,
    },
    Requested {
        trigger: String,
        url: String,
        status: u16,
    },
    Logged {
        trigger: String,
    },
    NothingToDelete {
        trigger: String,
        object: ObjectRef,
    },
    AssumedDone {
        trigger: String,
    },
    Failed {
        trigger: String,
        message: String,
        retry_seconds: Option<i64>,
        ignores_retry: bool,
    },
    Asks {
        trigger: String,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FilterKind {
    Expression,
    Data,
    Context,
    Time,
    Script,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Rejection {
    Mismatch {
        filter: FilterKind,
        field: String,
        actual: String,
        wanted: String,
    },
    NoSuchPath {
        filter: FilterKind,
        path: String,
    },
    /// In the Sensor's words.
    Error {
        filter: FilterKind,
        message: String,
    },
}

impl Fate {
    pub fn trigger(&self) -> Option<&str> {
        use Fate::*;
        match self {
            DroppedAtSource { .. } | Unclaimed { .. } | Published { .. } | TooEarly | Unused { .. } => None,
            BrokenConditions { trigger, .. }
            | Queued { trigger }
            | NotTransformed { trigger, .. }
            | Rejected { trigger, .. }
            | Awaiting { trigger, .. }
            | Superseded { trigger }
            | Throttled { trigger, .. }
            | Wrote { trigger, .. }
            | Ran { trigger, .. }
            | Requested { trigger, .. }
            | Logged { trigger }
            | NothingToDelete { trigger, .. }
            | AssumedDone { trigger }
            | Failed { trigger, .. }
            | Asks { trigger } => Some(trigger),
        }
    }
}

impl Rejection {
    /// Under `or`, the Sensor tells an error from a mismatch.
    pub(super) fn is_error(&self) -> bool {
        !matches!(self, Rejection::Mismatch { .. })
    }
}
