//! A shell, and the commands that it is waiting for.

use std::collections::BTreeMap;

use sai_lang::time::Time;
use sai_shell::{Machine, Pause, TaskId};

use super::catch_up::CatchUp;
use super::host::{ClusterHost, Setting};
use super::{CommandResult, Wait};
use crate::cluster::{Cluster, Context};
use crate::step::Outcome;

/// So much of a shell's own work counts towards a run's as one pod does.
const WORK_AS_ONE_POD: usize = 256;

#[derive(Clone, Debug)]
pub(crate) struct Process {
    pub machine: Machine,
    /// When it goes on by itself, as of its last advance.
    pub pause: Pause,
    pub(super) waits: BTreeMap<TaskId, Waiting>,
    pub(super) catch_up: CatchUp,
}

#[derive(Clone, Debug)]
pub(super) struct Waiting {
    pub wait: Wait,
    pub deadline: Time,
    /// A container's command goes on waiting for a held object, where the terminal's fails with the question.
    pub is_patient: bool,
}

impl Waiting {
    pub fn look(&mut self, cluster: &Cluster, printed: &mut String) -> Option<CommandResult> {
        if self.is_patient && self.wait.targets.iter().any(|target| cluster.is_held(target)) {
            return None;
        }
        self.wait.look(cluster, self.deadline <= cluster.now, printed)
    }
}

impl Process {
    pub fn new(machine: Machine) -> Process {
        Process { machine, pause: Pause::default(), waits: BTreeMap::new(), catch_up: CatchUp::default() }
    }

    /// Runs it up to a second of its own clock. The outcome has what its commands said to the learner.
    pub fn advance(&mut self, ctx: &mut Context, setting: Setting, second: i64) -> Outcome {
        self.catch_up.is_awaited = false;
        let (waits, catch_up) = (&mut self.waits, &mut self.catch_up);
        let mut host = ClusterHost { ctx, setting, waits, catch_up, notes: Outcome::default() };
        self.pause = self.machine.advance(&mut host, second);
        let notes = host.notes;
        self.waits.retain(|task, _| self.machine.awaits(*task).is_some());
        ctx.work += self.machine.take_work() / WORK_AS_ONE_POD;
        notes
    }

    /// Whether a command that it waits for would start, print or end.
    pub fn has_news(&self, cluster: &Cluster) -> bool {
        self.catch_up.is_awaited
            || self.waits.values().any(|waiting| {
                let mut printed = String::new();
                waiting.clone().look(cluster, &mut printed).is_some() || !printed.is_empty()
            })
    }

    /// The next time at which such a command gives up.
    pub fn deadline(&self, now: Time) -> Option<Time> {
        self.waits.values().map(|waiting| waiting.deadline).filter(|deadline| *deadline > now).min()
    }

    pub fn is_awaiting(&self) -> bool {
        self.catch_up.is_awaited || !self.waits.is_empty()
    }
}
