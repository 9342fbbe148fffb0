//! The controllers. Each is two functions: `watch` says whom a write concerns, and `reconcile` looks at the objects as
//! they are now and acts. None knows a lesson, a scenario, another controller, or why it was woken.

pub(crate) mod analysis;
pub(crate) mod application;
pub mod batch_pod;
pub(crate) mod experiment;
mod garbage;
mod job;
mod kubelet;
mod on_call;
mod replica_set;
pub(crate) mod rollout;
pub mod workflow;

use serde_json::Value;

use crate::cluster::{Context, ObjectRef, Store, Write};
use crate::json::Json;
use crate::world::World;

/// In the order in which they take their turns within one second.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Controller {
    Kubelet,
    Garbage,
    ReplicaSet,
    Job,
    Analysis,
    Experiment,
    Rollout,
    Workflow,
    OnCall,
    Application,
}

type Watch = fn(&Write, &Store, &mut Vec<ObjectRef>);
type Reconcile = fn(&mut Context, &ObjectRef);

impl Controller {
    pub const ALL: [Controller; 10] = {
        use Controller::*;
        [Kubelet, Garbage, ReplicaSet, Job, Analysis, Experiment, Rollout, Workflow, OnCall, Application]
    };

    /// Those that a learner can switch off.
    pub const SWITCHABLE: [Controller; 5] = {
        use Controller::*;
        [Rollout, Analysis, Experiment, Workflow, Application]
    };

    fn functions(self) -> (Watch, Reconcile) {
        match self {
            Controller::Kubelet => (kubelet::watch, kubelet::reconcile),
            Controller::Job => (job::watch, job::reconcile),
            Controller::Garbage => (garbage::watch, garbage::reconcile),
            Controller::Analysis => (analysis::watch, analysis::reconcile),
            Controller::Experiment => (experiment::watch, experiment::reconcile),
            Controller::ReplicaSet => (replica_set::watch, replica_set::reconcile),
            Controller::Rollout => (rollout::watch, rollout::reconcile),
            Controller::OnCall => (on_call::watch, on_call::reconcile),
            Controller::Application => (application::watch, application::reconcile),
            Controller::Workflow => (workflow::watch, workflow::reconcile),
        }
    }

    /// Its name in scenarios.
    pub fn id(self) -> &'static str {
        self.id_and_kind().0
    }

    pub fn from_id(id: &str) -> Option<Controller> {
        Controller::ALL.into_iter().find(|controller| controller.id() == id)
    }

    /// The kind that it reconciles. The garbage collector takes any, and names none.
    pub fn kind(self) -> &'static str {
        self.id_and_kind().1
    }

    fn id_and_kind(self) -> (&'static str, &'static str) {
        match self {
            Controller::Kubelet => ("kubelet", "Pod"),
            Controller::Garbage => ("garbage", ""),
            Controller::ReplicaSet => ("replicaset", "ReplicaSet"),
            Controller::Job => ("job", "Job"),
            Controller::Analysis => ("analysis", "AnalysisRun"),
            Controller::Experiment => ("experiment", "Experiment"),
            Controller::Rollout => ("rollouts", "Rollout"),
            Controller::Workflow => ("workflows", "Workflow"),
            Controller::OnCall => ("on-call", "Rollout"),
            Controller::Application => ("argocd", "Application"),
        }
    }

    /// The one that looks after objects of this kind.
    pub(crate) fn of_kind(kind: &str) -> Option<Controller> {
        Controller::ALL.into_iter().find(|controller| controller.kind() == kind)
    }

    pub fn is_argo(self) -> bool {
        Controller::SWITCHABLE.contains(&self)
    }

    /// How long after a change it looks. It looks at a new object at once.
    pub(crate) fn lag_seconds(self) -> i64 {
        match self {
            Controller::Workflow => 1,
            Controller::OnCall => on_call::LAG_SECONDS,
            _ => 0,
        }
    }

    /// Whether it is running at all.
    pub(crate) fn is_present(self, world: &World) -> bool {
        self != Controller::OnCall || world.on_call()
    }

    pub(crate) fn watches_world(self) -> bool {
        matches!(self, Controller::Kubelet | Controller::OnCall)
    }

    /// Whether a change of the world gives it cause to look at this object again.
    pub(crate) fn depends_on_world(self, object: &Value, world: &World) -> bool {
        match self {
            Controller::OnCall => world.on_call() && object.text("status.phase") == "Degraded",
            _ => kubelet::is_out_of_step(object, world),
        }
    }

    /// Adds the objects that a write concerns. Those that do not exist are dropped.
    pub(crate) fn watch(self, write: &Write, store: &Store, wake: &mut Vec<ObjectRef>) {
        (self.functions().0)(write, store, wake);
    }

    pub(crate) fn reconcile(self, ctx: &mut Context, target: &ObjectRef) {
        (self.functions().1)(ctx, target);
    }
}
