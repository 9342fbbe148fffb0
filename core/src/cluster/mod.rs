//! The whole simulated state at one instant, and the one way to change it: [`Context`].

mod context;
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

pub(crate) use context::{Context, Write};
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

    /// A short fingerprint of the clock and every object, to tell whether two runs agree.
    pub fn digest(&self) -> String {
        let objects = self.store.all().map(|object| object.to_string());
        let hash = objects.fold(self.now.0 as u64, |hash, text| names::hash64(hash, text.as_bytes()));
        format!("{:08x}", hash >> 32)
    }
}
