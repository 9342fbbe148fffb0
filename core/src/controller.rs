//! Who a controller is. What it does is in [`crate::controllers`].

use std::cmp::Ordering;
use std::fmt;

/// Each controller's module has its own, as `CONTROLLER`.
#[derive(Clone, Copy)]
pub struct Controller(pub(crate) &'static Identity);

pub(crate) struct Identity {
    /// Its name in scenarios.
    pub id: &'static str,
    /// The kind that it reconciles. The garbage collector takes any, and names none.
    pub kind: &'static str,
    /// Its name in the events that it emits.
    pub component: &'static str,
    /// What a learner reads.
    pub korean: &'static str,
    /// Argo's controllers can be switched off, and their steps are never folded away.
    pub is_argo: bool,
}

impl Controller {
    pub fn id(self) -> &'static str {
        self.0.id
    }

    pub fn kind(self) -> &'static str {
        self.0.kind
    }

    pub fn component(self) -> &'static str {
        self.0.component
    }

    pub fn is_argo(self) -> bool {
        self.0.is_argo
    }
}

impl fmt::Debug for Controller {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.id())
    }
}

impl Ord for Controller {
    fn cmp(&self, other: &Self) -> Ordering {
        self.id().cmp(other.id())
    }
}

impl PartialOrd for Controller {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Controller {
    fn eq(&self, other: &Self) -> bool {
        self.id() == other.id()
    }
}

impl Eq for Controller {}
