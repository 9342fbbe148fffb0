//! The processes of the terminal and of containers, and how they run the commands that lie above the controllers.

mod caller;
mod catch_up;
mod files;
mod host;
mod output;
mod pasted;
mod pods;
mod running;
pub(crate) mod terminal;
mod wait;

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use sai_kinds::ObjectRef;
use sai_shell::{Files, TaskId};

use super::{Cluster, Context};
pub(crate) use caller::{Caller, WORK_TREE};
pub(crate) use host::Setting;
pub(crate) use output::{CommandError, CommandResult, Output};
pub(crate) use pods::{ContainerProcess, Mount, Progress, Volume};
pub(crate) use running::Process;
pub(crate) use wait::Wait;

/// The command table. The simulator hands it over.
#[derive(Clone, Copy)]
pub(crate) struct Commands {
    /// Whether these words name a command that acts on the simulated cluster, for this caller with these files.
    pub has: fn(&Cluster, &[&str], Option<&ObjectRef>, &Files) -> bool,
    pub run: fn(&mut Context, &[String], Caller) -> CommandResult,
}

/// Copies share each process until it next runs.
#[derive(Clone, Debug, Default)]
pub(crate) struct Processes {
    /// It starts with the first command.
    terminal: Option<Rc<terminal::Terminal>>,
    /// By the pod's uid and the container's name.
    containers: Rc<BTreeMap<(String, String), Rc<ContainerProcess>>>,
    /// Those of them that wait for a command.
    waiting: BTreeSet<(String, String)>,
    volumes: Rc<BTreeMap<Volume, Rc<Files>>>,
    /// How often the controllers have had nothing left to do within a second.
    pub lulls: usize,
    /// What `kubectl port-forward` has opened, by local port.
    pub forwards: BTreeMap<u16, Forward>,
    /// How many requests each choice among backends or pods has had, so that they take turns.
    pub turns: Rc<BTreeMap<String, u64>>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Forward {
    pub pod: ObjectRef,
    pub uid: String,
    pub port: u16,
    /// The background job with which it closes.
    pub job: Option<TaskId>,
}
