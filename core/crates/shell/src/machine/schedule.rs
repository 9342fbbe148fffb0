//! Gives the tasks their turns, and moves the clock when all of them wait.

use super::task::{Frame, Options, Task};
use super::{Ending, Jump, MAIN, Machine, Pause, Shell, to_second};
use crate::{Doubt, Host, TaskId};

/// The steps of one turn. A short command gets all of its output into a pipe before its reader can close that.
const TURN_STEPS: usize = 500;
/// The status of a line that the terminal's shell could not follow.
const NOT_FOLLOWED: i64 = 2;

enum Turn {
    /// It waits, as it did before.
    Idle,
    Moved,
    Ended(i64),
    Held(Doubt),
}

impl Machine {
    pub(super) fn schedule(&mut self, host: &mut dyn Host) -> Pause {
        while !self.is_over() {
            let mut has_moved = false;
            for id in self.system.tasks.keys().copied().collect::<Vec<_>>() {
                let host_events = self.system.host_events;
                has_moved |= !self.is_over() && self.give_turn(id, host);
                if self.system.host_events != host_events && self.run.ending.is_none() {
                    self.commit();
                }
            }
            self.system.drop_unused_pipes();
            if has_moved {
                continue;
            }
            match self.system.tasks.values().filter_map(Task::alarm).min() {
                Some(alarm) if to_second(alarm) <= self.system.now => self.system.move_clock(alarm),
                _ => return self.pause(),
            }
        }
        Pause::default()
    }

    /// An interactive shell outlives its lines.
    fn is_over(&self) -> bool {
        self.run.ending.is_some() && !self.system.is_interactive()
    }

    fn pause(&self) -> Pause {
        let soonest = |is_repeating: bool| {
            let tasks = self.system.tasks.values().filter(|task| task.local.is_repeating == is_repeating);
            tasks.filter_map(Task::alarm).min().map(to_second)
        };
        let looks_outside = self.system.tasks.values().any(Task::repeats_looking_outside);
        Pause { wake: soonest(false), poll: soonest(true), looks_outside }
    }

    /// Takes a task out of the table while it runs.
    pub(super) fn with_task<T>(
        &mut self,
        id: TaskId,
        host: &mut dyn Host,
        body: impl FnOnce(&mut Shell) -> T,
    ) -> Option<T> {
        let Task { local, stack, ancestors } = self.system.tasks.remove(&id)?;
        let (run, system) = (&mut self.run, &mut self.system);
        let mut shell = Shell { run, system, host, id, local, stack, ancestors, outputs: Default::default() };
        let result = body(&mut shell);
        let Shell { local, stack, ancestors, .. } = shell;
        self.system.tasks.insert(id, Task { local, stack, ancestors });
        Some(result)
    }

    /// Whether anything came of it.
    fn give_turn(&mut self, id: TaskId, host: &mut dyn Host) -> bool {
        let is_prompt = id == MAIN && self.system.is_interactive();
        if is_prompt && self.run.ending.is_some() {
            return false;
        }
        match self.with_task(id, host, |shell| shell.turn(is_prompt)).unwrap_or(Turn::Idle) {
            Turn::Idle => return false,
            Turn::Moved => {}
            Turn::Ended(status) if id == MAIN => self.run.ending = Some(Ending::Exit(status)),
            Turn::Ended(status) => {
                self.system.tasks.remove(&id);
                self.system.note_end(id, status);
            }
            Turn::Held(doubt) if self.system.is_interactive() => self.give_up(id, host, doubt),
            Turn::Held(doubt) => self.run.ending = Some(Ending::Held(doubt)),
        }
        true
    }

    /// The terminal cannot stand still, so it drops the line or the job.
    fn give_up(&mut self, id: TaskId, host: &mut dyn Host, doubt: Doubt) {
        if let Some(job) = self.system.tasks.get(&id).and_then(|task| task.local.job) {
            self.system.kill(job);
            return self.system.note_end(job, NOT_FOLLOWED);
        }
        self.interrupt(host);
        self.with_task(MAIN, host, |shell| shell.local.last_status = NOT_FOLLOWED);
        self.run.ending = Some(Ending::Held(doubt));
    }
}

impl Shell<'_> {
    /// A turn ends once the host has been dealt with, so that the machine can never go back before that.
    fn turn(&mut self, is_prompt: bool) -> Turn {
        let host_events = self.system.host_events;
        for taken in 0..TURN_STEPS {
            let Some(frame) = self.stack.pop() else {
                if is_prompt || !self.start_exit_trap(self.local.last_status) {
                    return Turn::Ended(self.local.last_status);
                }
                continue;
            };
            let has_dealt = |shell: &Shell| shell.system.host_events != host_events;
            match self.step(frame) {
                Ok(status) => self.local.last_status = status,
                Err(Jump::Wait) if taken == 0 && !has_dealt(self) => return Turn::Idle,
                Err(Jump::Wait) => return Turn::Moved,
                Err(Jump::Yield) => {
                    self.local.last_status = 0;
                    break;
                }
                Err(Jump::Hold(doubt)) => return Turn::Held(doubt),
                Err(Jump::Exit(status)) => self.exit(status, is_prompt),
                Err(jump) => self.unwind(jump),
            }
            if has_dealt(self) {
                break;
            }
        }
        Turn::Moved
    }

    /// Where a real terminal would close, ours ends the line and starts again from a new shell's options.
    fn exit(&mut self, status: i64, is_prompt: bool) {
        self.unwind_all();
        self.local.last_status = status;
        if is_prompt && !self.start_exit_trap(status) {
            (self.local.options, self.local.exiting_with) = (Options::default(), None);
            self.local.streams = Default::default();
        }
    }

    /// The trap changes the shell's status only by exiting itself.
    fn start_exit_trap(&mut self, status: i64) -> bool {
        let Some(action) = self.local.exit_trap.take() else { return false };
        (self.local.exiting_with, self.local.is_testing) = (Some(status), false);
        self.stack.extend([Frame::Exit(Some(status)), Frame::script(&action, super::Reading::Main)]);
        true
    }
}

impl super::System {
    /// Only the latest statuses are kept, since nobody may ever wait for a background job.
    pub fn note_end(&mut self, id: TaskId, status: i64) {
        self.ended.insert(id, status);
        if self.ended.len() > 4 * crate::limits::SHELL_TASKS {
            self.ended.pop_first();
        }
    }
}
