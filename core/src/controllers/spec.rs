//! All that the simulator needs to know of a controller.

use sai_kinds::ObjectRef;
use serde_json::Value;

use crate::cluster::{Cluster, Context, Message, Write};
use crate::controller::Controller;
use crate::patch::Patch;
use crate::step::Topic;
use crate::store::Store;
use crate::world::World;

type Watch = fn(&Write, &Store, &mut Vec<ObjectRef>);
type Observe = fn(&Write, &Cluster) -> Vec<(&'static Topic, Value)>;
type Reconcile = fn(&mut Context, &ObjectRef);

pub(crate) struct ControllerSpec {
    pub controller: Controller,
    /// The kinds that it reconciles beside its own.
    pub other_kinds: &'static [&'static str],
    /// Adds the objects that a write concerns. Those that do not exist are dropped.
    pub watch: Watch,
    pub reconcile: Reconcile,
    /// The messages that a write gives rise to, for one that must see each write and not only where they ended.
    pub observe: Observe,
    /// Adds the objects that a published message is for.
    pub listen: fn(&Message, &Store, &mut Vec<ObjectRef>),
    /// If not, messages wait until it looks for a reason of its own.
    pub wakes_for_messages: bool,
    /// It reconciles an object of its kind once more after that has gone.
    pub hears_of_deletion: bool,
    /// How long after a change it looks. It looks at a new object at once.
    pub lag_seconds: i64,
    /// The controller in whose program it runs, and with which it is switched off and on.
    pub runs_inside: Option<Controller>,
    /// It looks after no object, and wakes at the start and at each change of the world.
    pub stands_alone: bool,
    /// Whether it is running at all.
    pub is_present: fn(&World) -> bool,
    /// Whether a change of the world gives it cause to look at this object again.
    pub depends_on_world: Option<fn(&Value, &World) -> bool>,
    /// Whether a write to an object of its kind is more than the ticking of a poll. Only news keeps a cluster from
    /// being settled, once nothing but polls and their consequences is left.
    pub is_news: fn(&Patch) -> bool,
    /// Whatever it announces is news too.
    pub announces_news: bool,
}

impl ControllerSpec {
    /// One that is always there, looks at once, gets no messages, and whose every write is news.
    pub const fn new(controller: Controller, watch: Watch, reconcile: Reconcile) -> ControllerSpec {
        ControllerSpec {
            controller,
            other_kinds: &[],
            watch,
            reconcile,
            observe: |_, _| Vec::new(),
            listen: |_, _, _| {},
            wakes_for_messages: true,
            hears_of_deletion: false,
            lag_seconds: 0,
            runs_inside: None,
            stands_alone: false,
            is_present: |_| true,
            depends_on_world: None,
            is_news: |_| true,
            announces_news: false,
        }
    }

    pub fn kinds(&self) -> impl Iterator<Item = &'static str> {
        std::iter::once(self.controller.kind()).chain(self.other_kinds.iter().copied())
    }
}
