//! One step of a task: scripts, lists, pipelines and conditions, and the jumps out of them.

use std::mem::replace;
use std::rc::Rc;

use super::streams::Descriptor;
use super::task::{Frame, Reading, Undo};
use super::{Jump, Shell, Status};
use crate::parser::{Parser, Unreadable};
use crate::syntax::{Body, Command, List, Pipeline, STDIN, STDOUT};
use crate::{Data, Dialect, TaskId};

/// The status of a job that `kill` or BusyBox's `timeout` has ended.
pub(crate) const TERMINATED: i64 = 143;
const TIMED_OUT: i64 = 124;

impl Shell<'_> {
    pub(super) fn step(&mut self, frame: Frame) -> Status {
        let status = self.local.last_status;
        match frame {
            Frame::Script { text, offset, reading } => self.next_line(text, offset, reading),
            Frame::List { list, next } => self.next_chain(list, next),
            Frame::Chain { pipelines, next } => self.next_pipeline(pipelines, next),
            Frame::Negate => Ok(i64::from(status == 0)),
            Frame::ExitIfFailed => self.exit_if_failed(status),
            Frame::Command { command, outputs } => self.command(command, outputs),
            Frame::Capture { child, pipe } => self.end_capture(child, pipe),
            Frame::Call { words, finds_functions } => self.call(&words, finds_functions),
            Frame::If { branches, tested, .. } if status == 0 => self.then(Frame::list(&branches[tested].1)),
            Frame::If { branches, otherwise, tested } => self.test_branch(branches, otherwise, tested + 1),
            Frame::Loop(state) => self.go_round(state),
            Frame::Join(children) => self.join(children),
            Frame::Timeout { child, deadline } => self.watch_deadline(child, deadline),
            Frame::Sleep(Some(until)) if until <= self.system.clock => Ok(status),
            Frame::Sleep(_) => self.wait(frame),
            Frame::Finish(printed, status) => self.print(&printed).map(|_| status),
            Frame::Input { words, is_one_line, then } => match self.take_input(is_one_line) {
                Some(input) => then(self, &words, input),
                None => self.wait(Frame::Input { words, is_one_line, then }),
            },
            Frame::Filter(filtering) => self.filter(filtering),
            Frame::Await => self.await_host(),
            Frame::Exit(code) => Err(Jump::Exit(code.unwrap_or(status))),
            Frame::Undo(undo) => {
                self.undo(undo);
                Ok(status)
            }
        }
    }

    fn undo(&mut self, undo: Undo) {
        match undo {
            Undo::Streams(streams) => self.local.streams = streams,
            Undo::Testing(was_testing) => self.local.is_testing = was_testing,
            Undo::Scope => self.local.variables.close_scope(),
            Undo::Function { arguments, loops } => {
                self.local.variables.close_scope();
                (self.local.arguments, self.local.loops) = (arguments, loops);
            }
        }
    }

    pub(super) fn unwind_all(&mut self) {
        self.unwind(Jump::Exit(self.local.last_status));
    }

    /// Drops frames up to the one that a jump is for. With none, the task is at its end.
    pub(super) fn unwind(&mut self, mut jump: Jump) {
        self.local.last_status = match jump {
            Jump::Return(status) | Jump::Exit(status) => status,
            Jump::AbandonLine => 1,
            _ => 0,
        };
        while let Some(frame) = self.stack.pop() {
            match (frame, &mut jump) {
                (frame @ Frame::Script { .. }, Jump::AbandonLine) => return self.stack.push(frame),
                (Frame::Script { reading: Reading::Sourced, .. }, Jump::Return(_)) => return,
                (Frame::Undo(undo @ Undo::Function { .. }), Jump::Return(_)) => return self.undo(undo),
                (Frame::Undo(undo), _) => self.undo(undo),
                (Frame::Loop(state), Jump::Continue(1)) => return self.stack.push(Frame::Loop(state.continued())),
                (Frame::Loop(state), Jump::Break(1)) => return self.leave_loop(&state),
                (Frame::Loop(state), jump) => {
                    self.leave_loop(&state);
                    if let Jump::Break(loops) | Jump::Continue(loops) = jump {
                        *loops -= 1;
                    }
                }
                _ => {}
            }
        }
    }

    /// A script is read a line at a time, so what stands before a mistake has run when it is met.
    fn next_line(&mut self, text: Rc<str>, offset: usize, reading: Reading) -> Status {
        let mut parser = Parser::new(&text[offset..], self.local.dialect);
        match parser.line() {
            Ok(None) if offset == 0 => Ok(0),
            Ok(None) => Ok(self.local.last_status),
            Ok(Some(list)) => {
                let end = text.len() - parser.rest().len();
                self.spend(end - offset)?;
                self.then(Frame::Script { text, offset: end, reading })?;
                self.then(Frame::list(&list))
            }
            Err(Unreadable::Beyond(gap)) => Err(gap.into()),
            // Bash alone outlives a mistake in what it was given to read.
            Err(Unreadable::Syntax(message)) if self.is_bash() && reading != Reading::Main => {
                self.own_error(&format!("syntax error: {message}"), 2)
            }
            Err(Unreadable::Syntax(message)) => {
                let error = if self.is_bash() { "syntax error" } else { "Syntax error" };
                let jump = self.exit_with(&format!("{error}: {message}"), 2);
                self.run.syntax_error = Some(message);
                Err(jump)
            }
        }
    }

    fn next_chain(&mut self, list: List, next: usize) -> Status {
        let Some(chain) = list.get(next) else { return Ok(0) };
        let (frame, is_background) =
            (Frame::Chain { pipelines: chain.pipelines.clone(), next: 0 }, chain.is_background);
        if next + 1 < list.len() {
            self.then(Frame::List { list, next: next + 1 })?;
        }
        if is_background { self.start_job(frame) } else { self.then(frame) }
    }

    fn start_job(&mut self, frame: Frame) -> Status {
        let mut local = self.local.forked();
        local.streams.set(STDIN, Descriptor::Null);
        local.loops = 0;
        let id = self.spawn(local, frame)?;
        if let Some(task) = self.system.tasks.get_mut(&id) {
            task.local.job = Some(id);
        }
        let (tasks, jobs) = (&self.system.tasks, &mut self.local.jobs);
        jobs.retain(|(_, job)| tasks.contains_key(job));
        let number = jobs.last().map_or(1, |(number, _)| number + 1);
        jobs.push((number, id));
        self.local.variables.set("!", Data::known(id.to_string()));
        if self.system.is_interactive() && self.ancestors.is_empty() {
            self.complain(&format!("[{number}] {id}"), 0)?;
        }
        Err(Jump::Yield)
    }

    /// Runs what is pushed after this as a condition.
    pub(super) fn begin_testing(&mut self) -> Status {
        let was_testing = replace(&mut self.local.is_testing, true);
        self.stack.push(Frame::Undo(Undo::Testing(was_testing)));
        Ok(self.local.last_status)
    }

    fn next_pipeline(&mut self, pipelines: Rc<[Pipeline]>, next: usize) -> Status {
        let succeeded = self.local.last_status == 0;
        let is_due = |index: &usize| pipelines[*index].after_success.is_none_or(|wanted| wanted == succeeded);
        let Some(index) = (next..pipelines.len()).find(is_due) else { return Ok(self.local.last_status) };
        let (pipeline, is_last) = (&pipelines[index], index + 1 == pipelines.len());
        if !is_last {
            self.then(Frame::Chain { pipelines: pipelines.clone(), next: index + 1 })?;
        }
        if pipeline.negated {
            self.then(Frame::Negate)?;
        }
        // A block has already applied `set -e` to whatever in it deserved that.
        let is_block = matches!(pipeline.commands.as_slice(), [only]
            if !matches!(only.body, Body::Simple { .. } | Body::Subshell(_) | Body::Test(_) | Body::Arithmetic(_)));
        if !is_last || pipeline.negated {
            self.begin_testing()?;
        } else if !is_block {
            self.then(Frame::ExitIfFailed)?;
        }
        match pipeline.commands.as_slice() {
            [only] => self.then(Frame::command(only)),
            commands => self.start_pipeline(commands),
        }
    }

    pub(super) fn exit_if_failed(&self, status: i64) -> Status {
        let exits = status != 0 && self.local.options.exit_on_error && !self.local.is_testing;
        if exits { Err(Jump::Exit(status)) } else { Ok(status) }
    }

    fn start_pipeline(&mut self, commands: &[Rc<Command>]) -> Status {
        let (mut children, mut input) = (Vec::new(), None);
        for (index, command) in commands.iter().enumerate() {
            let mut local = self.local.forked();
            if self.is_bash() && !matches!(command.body, Body::Simple { .. }) {
                local.loops = 0;
            }
            if let Some(pipe) = input {
                local.streams.set(STDIN, Descriptor::From(pipe));
            }
            input = (index + 1 < commands.len()).then(|| self.system.new_pipe(Data::default()));
            if let Some(pipe) = input {
                local.streams.set(STDOUT, Descriptor::Into(pipe));
            }
            children.push(self.spawn(local, Frame::command(command))?);
        }
        self.then(Frame::Join(children))
    }

    fn join(&mut self, children: Vec<TaskId>) -> Status {
        if children.iter().any(|child| self.system.tasks.contains_key(child)) {
            return self.wait(Frame::Join(children));
        }
        let statuses: Vec<i64> =
            children.iter().map(|child| self.system.ended.remove(child).unwrap_or(TERMINATED)).collect();
        let pipe_fail = self.local.options.pipe_fail;
        Ok(statuses.into_iter().rfind(|status| *status != 0 || !pipe_fail).unwrap_or(0))
    }

    /// GNU's `timeout` exits with 124. BusyBox's becomes the command and has only that killed, which process 1 ignores.
    fn watch_deadline(&mut self, child: TaskId, deadline: i64) -> Status {
        if let Some(status) = self.system.ended.remove(&child) {
            return Ok(status);
        }
        if self.system.clock < deadline {
            return self.wait(Frame::Timeout { child, deadline });
        }
        let is_busybox = self.system.launch.sh == Dialect::Ash;
        if is_busybox && (self.system.launch.is_first || self.local.streams.has_pipe_out()) {
            return Err(crate::Gap::Command("timeout".into()).into());
        }
        self.system.kill(child);
        Ok(if is_busybox { TERMINATED } else { TIMED_OUT })
    }

    pub(super) fn test_branch(&mut self, branches: Rc<[(List, List)]>, otherwise: List, tested: usize) -> Status {
        let Some(condition) = branches.get(tested).map(|(condition, _)| Frame::list(condition)) else {
            return self.then(Frame::list(&otherwise));
        };
        self.then(Frame::If { branches, otherwise, tested })?;
        self.begin_testing()?;
        self.then(condition)
    }
}
