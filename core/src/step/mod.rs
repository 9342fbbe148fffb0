//! The record of one action or one reconcile: who, why, what it saw, what it wrote and by which rule.

mod notice;
mod outcome;

use std::rc::Rc;

use sai_kinds::ObjectRef;
use sai_lang::time::Time;

use crate::action::Action;
use crate::controller::Controller;
use crate::patch::{Patch, Texts};
use crate::reason::Reason;
pub use notice::{Choice, MetricOffer, Notice, NoticeKind, Offer, ProgramOffer, Question};
pub use outcome::Outcome;

#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    /// Its place in the run, from 0.
    pub index: usize,
    pub time: Time,
    pub actor: Actor,
    pub(crate) saw: Texts,
    pub patches: Vec<Patch>,
    pub events: Vec<Rc<Event>>,
    pub reasons: Vec<Reason>,
    pub notices: Vec<Notice>,
    /// The questions that it raised. [`crate::cluster::Cluster::questions`] has those that stand.
    pub questions: Vec<Question>,
    /// What a command printed, or why an action was refused.
    pub outcome: Option<Outcome>,
    /// What the terminal printed as it went on. It fails if its line ended badly in this step.
    pub returned: Option<Outcome>,
    /// When the controller asked to look again.
    pub next_wake: Option<Time>,
    /// Which of `reasons` makes the step notable.
    pub(crate) headline: Option<usize>,
    /// The command had not returned when the step ended.
    pub(crate) starts_wait: bool,
    /// More reconciles are due in the same second.
    pub(crate) leaves_work_due: bool,
    /// It is more than the ticking of a poll or of an endless measurement.
    pub(crate) matters: bool,
    /// The cluster's digest, after an action.
    pub(crate) digest: Option<String>,
    pub(crate) git_move: Option<GitMove>,
    /// It sent a message.
    pub(crate) publishes: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Actor {
    Learner(Action),
    Controller {
        controller: Controller,
        target: ObjectRef,
        /// The one that set its turn comes first.
        causes: Vec<Cause>,
    },
    /// A command line that had been waiting went on, or one of its background jobs did.
    Terminal {
        line: Rc<str>,
        cause: Cause,
    },
    /// Time passed, and nobody was woken.
    Clock,
}

/// Why a controller woke, or what news it found. The controller itself never learns this.
#[derive(Clone, Debug, PartialEq)]
pub enum Cause {
    /// That step wrote an object which the controller watches.
    Change { step: usize, object: ObjectRef },
    /// The controller asked for it in that step.
    Timer { step: usize },
    /// The learner switched the controller on in that step.
    SwitchedOn { step: usize },
    /// The learner changed the world in that step.
    World { step: usize },
    /// The learner entered the command line in that step.
    Command { step: usize },
    /// That step sent a message to the object.
    Message { step: usize, topic: &'static Topic },
}

/// What a message is about. Its sender has the constant.
#[derive(Debug, PartialEq)]
pub struct Topic {
    pub id: &'static str,
    /// Tells a learner that such a message was read.
    pub korean: &'static str,
}

/// What an action did to Git.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum GitMove {
    Commit,
    Push,
}

impl Cause {
    pub fn step(&self) -> usize {
        let (Cause::Change { step, .. }
        | Cause::Timer { step }
        | Cause::SwitchedOn { step }
        | Cause::World { step }
        | Cause::Command { step }
        | Cause::Message { step, .. }) = self;
        *step
    }
}

impl Step {
    pub(crate) fn new(index: usize, time: Time, actor: Actor) -> Step {
        Step {
            index,
            time,
            actor,
            saw: Texts::default(),
            patches: Vec::new(),
            events: Vec::new(),
            reasons: Vec::new(),
            notices: Vec::new(),
            questions: Vec::new(),
            outcome: None,
            returned: None,
            next_wake: None,
            headline: None,
            starts_wait: false,
            leaves_work_due: false,
            matters: false,
            digest: None,
            git_move: None,
            publishes: false,
        }
    }

    /// Inputs of the decision: a field and its value.
    pub fn saw(&self) -> impl Iterator<Item = (&str, &str)> {
        self.saw.rows().map(|[field, value]| (field, value))
    }

    pub fn controller(&self) -> Option<Controller> {
        if let Actor::Controller { controller, .. } = &self.actor { Some(*controller) } else { None }
    }

    /// The line of a command that the learner ran.
    pub fn command(&self) -> Option<&str> {
        if let Some(Action::Run(line)) = self.action() { Some(line) } else { None }
    }

    /// The object that was reconciled.
    pub fn target(&self) -> Option<&ObjectRef> {
        if let Actor::Controller { target, .. } = &self.actor { Some(target) } else { None }
    }

    pub fn causes(&self) -> &[Cause] {
        match &self.actor {
            Actor::Controller { causes, .. } => causes,
            Actor::Terminal { cause, .. } => std::slice::from_ref(cause),
            Actor::Learner(_) | Actor::Clock => &[],
        }
    }

    pub fn action(&self) -> Option<&Action> {
        if let Actor::Learner(action) = &self.actor { Some(action) } else { None }
    }

    /// Whether "next notable change" stops here.
    pub fn is_notable(&self) -> bool {
        self.headline.is_some() || self.action().is_some()
    }

    /// Whether it is the everyday work of running pods, which a timeline may fold away.
    pub fn is_routine(&self) -> bool {
        !self.is_notable() && self.controller().is_some_and(|controller| !controller.is_argo())
    }

    /// The one reason to show when there is room for only one.
    pub fn main_reason(&self) -> Option<&Reason> {
        self.reasons.get(self.headline.unwrap_or(0))
    }

    /// Only the clock moved. Such a step gives way to the next one, unless that is an action.
    pub(crate) fn is_idle(&self) -> bool {
        self.actor == Actor::Clock
    }
}

/// A Kubernetes event.
#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    pub time: Time,
    pub source: Option<Controller>,
    pub object: ObjectRef,
    pub warning: bool,
    pub reason: String,
    pub message: String,
}
