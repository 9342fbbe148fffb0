//! The whole simulated state at one instant, and the one way to change it: [`Context`].

pub(crate) mod apply;
pub mod artifacts;
mod asking;
mod assumptions;
mod context;
mod deletion;
mod digest;
mod holds;
pub mod imported;
pub mod locks;
mod memory;
mod messages;
mod presence;
pub(crate) mod process;
pub mod schedules;
pub mod unmatched;
mod writing;

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use sai_lang::time::Time;
use serde_json::Value;

pub use assumptions::{Assumption, Basis};
pub(crate) use context::Context;
pub(crate) use deletion::Cascade;
pub(crate) use holds::Hold;
pub(crate) use messages::{Message, PUSH};
pub(crate) use presence::Absent;
pub use presence::Lack;
pub(crate) use writing::Write;

use crate::controller::Controller;
use crate::step::{Event, Notice};
use crate::store::{Files, Log, Store};
use crate::world::config::Configs;
use crate::world::git::Repository;
use crate::world::traffic::Traffic;
use crate::world::{Scene, World};

/// Cloning is cheap: copies share whatever they have not changed.
#[derive(Clone, Debug, Default)]
pub struct Cluster {
    pub now: Time,
    pub store: Store,
    pub world: World,
    pub traffic: Traffic,
    pub configs: Configs,
    /// The work tree of `git`.
    pub files: Files,
    pub git: Repository,
    /// The namespace of the terminal's kubeconfig context.
    pub context_namespace: Option<String>,
    pub events: Log<Rc<Event>>,
    /// Each distinct notice so far, oldest first.
    pub notices: Rc<Vec<Notice>>,
    pub switched_off: BTreeSet<Controller>,
    pub(crate) inboxes: messages::Inboxes,
    pub(crate) needs: presence::Needs,
    pub(crate) holds: Rc<holds::Holds>,
    pub(crate) assumed: Rc<assumptions::Assumptions>,
    pub(crate) processes: process::Processes,
    pub(crate) ledgers: Rc<schedules::Ledgers>,
    pub locks: Rc<locks::Locks>,
    pub artifacts: Rc<artifacts::Artifacts>,
    /// What a controller has worked out about an object, and could work out again.
    pub memos: Rc<BTreeMap<sai_kinds::ObjectRef, Rc<dyn std::any::Any>>>,
    /// What the real programs keep in memory and not in an object.
    pub(crate) memory: Rc<BTreeMap<String, Rc<Value>>>,
    pub(crate) memories: memory::Memories,
}

impl Cluster {
    pub fn scene(&self) -> Scene<'_> {
        Scene { store: &self.store, world: &self.world, configs: &self.configs, now: self.now }
    }
}
