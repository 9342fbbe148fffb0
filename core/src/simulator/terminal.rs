//! The terminal's turns. It goes on after the reconciles of a second, since a client sees only what has stood for a moment.

use super::Simulator;
use crate::cluster::Context;
use crate::cluster::process::terminal;
use crate::command;
use crate::controllers::kubelet;
use crate::step::{Actor, Cause, Step};

impl Simulator {
    /// Whether the last command line has not ended. The next one interrupts it.
    pub fn is_waiting(&self) -> bool {
        self.cluster.terminal_is_busy()
    }

    /// Whether that line goes on until it is interrupted, as `watch` and `get -w` do.
    pub fn is_following(&self) -> bool {
        self.is_waiting() && !self.cluster.terminal_has_work()
    }

    /// Whether that line waits only for the reconciles of this second, between two of its commands.
    pub fn is_catching_up(&self) -> bool {
        self.is_waiting() && self.cluster.terminal_is_catching_up()
    }

    pub(super) fn has_reconcile_due(&self) -> bool {
        self.upcoming().next().is_some_and(|wakeup| wakeup.at <= self.now())
    }

    pub(super) fn resume_terminal(&mut self) -> Step {
        let (line, entered) = self.cluster.terminal_line();
        let had_work = self.cluster.terminal_has_work();
        let mut step = self.begin(Actor::Terminal { line, cause: Cause::Command { step: entered } });
        let mut ctx = Context::new(&mut self.cluster, &mut step, command::TABLE);
        ctx.step.returned = Some(terminal::resume(&mut ctx));
        let Context { writes, sent, work, .. } = ctx;
        self.work_done += work;
        self.terminal_due = self.cluster.terminal_due();
        step.matters = had_work || !writes.is_empty() || !sent.is_empty();
        if let Some(write) = writes.first() {
            self.wake_held(&Cause::Change { step: step.index, object: write.object.clone() });
        }
        self.finish(step, &writes, sent)
    }

    /// Gives a turn to each process whose waiting command would print or end, the containers' first.
    pub(super) fn wake_processes(&mut self, step: &Step) {
        // Nobody looks when only the clock has moved, or a run's steps would hang on the player's pace.
        if step.is_idle() || self.has_reconcile_due() {
            return;
        }
        self.cluster.processes.lulls += 1;
        for pod in self.cluster.pods_with_news() {
            let cause = match step.patches.first() {
                Some(patch) => Cause::Change { step: step.index, object: patch.object.clone() },
                None => Cause::Timer { step: step.index },
            };
            self.wake(kubelet::CONTROLLER, pod, cause);
        }
        if !self.has_reconcile_due() && self.cluster.terminal_has_news() {
            self.terminal_due = Some(self.now());
        }
    }
}
