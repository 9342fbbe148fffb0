//! The whole simulated state at one instant, and the one way to change it: [`Context`].

mod asking;
mod assumptions;
mod context;
mod digest;
mod holds;
mod log;
pub mod names;
mod object_ref;
pub mod pod;
pub(crate) mod quantity;
mod queue;
pub mod selector;
mod store;

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use serde_json::Value;

pub use assumptions::{Assumption, Basis};
pub(crate) use context::{Context, Write};
pub(crate) use holds::Hold;
pub use holds::Question;
pub use log::Log;
pub use object_ref::{ObjectRef, is_controlled_by, owner_references};
pub(crate) use queue::Queue;
pub use queue::Wakeup;
pub(crate) use store::keeps_status_with_spec;
pub use store::{CreateError, Store, creation_order};

use crate::controllers::Controller;
use crate::step::{Event, Notice};
use crate::time::Time;
use crate::world::World;
use crate::world::git::Repository;
use crate::world::traffic::Traffic;

/// The learner's files, by name.
pub type Files = BTreeMap<String, Rc<str>>;

/// Cloning is cheap: copies share whatever they have not changed.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Cluster {
    pub now: Time,
    pub store: Store,
    pub world: World,
    pub traffic: Traffic,
    /// The work tree of `git`.
    pub files: Files,
    pub git: Repository,
    pub events: Log<Rc<Event>>,
    /// Each distinct notice so far, oldest first.
    pub notices: Rc<Vec<Notice>>,
    pub switched_off: BTreeSet<Controller>,
    pub(crate) holds: Rc<holds::Holds>,
    pub(crate) assumed: Rc<assumptions::Assumptions>,
    /// What containers printed, by pod uid.
    pub(crate) logs: Log<Rc<(String, String)>>,
    /// What the real programs keep in memory and not in an object.
    pub(crate) memory: Rc<BTreeMap<String, Rc<Value>>>,
}

impl Cluster {
    /// All that a pod has printed.
    pub fn logs_of(&self, pod: &Value) -> String {
        let uid = crate::json::Json::uid(pod);
        self.logs.iter().filter(|entry| entry.0 == uid).map(|entry| entry.1.as_str()).collect()
    }
}
