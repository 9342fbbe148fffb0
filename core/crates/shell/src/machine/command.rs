//! One command: its expansion, its redirections and its start.
//!
//! A `$( )` may wait, and an expansion cannot. So the expansion is given up at each one that has not run yet, and is
//! done again from the start once its output is there.

use std::mem::replace;
use std::rc::Rc;

use super::streams::Descriptor;
use super::task::{Frame, Output, Outputs, Undo};
use super::{Jump, Shell, Status, certain};
use crate::builtins::is_special;
use crate::syntax::{Assigned, Assignment, Body, Command, List, STDOUT, Word, bare_text};
use crate::{Data, Dialect, Gap, TaskId};

impl Shell<'_> {
    pub(super) fn command(&mut self, command: Rc<Command>, outputs: Vec<Output>) -> Status {
        self.count_commands(1)?;
        let (variables, streams) = (self.local.variables.clone(), self.local.streams.clone());
        let (status, height) = (self.local.last_status, self.stack.len());
        self.outputs = Outputs { left: outputs.iter().cloned().collect(), last_status: None };
        match self.begin(&command) {
            Err(Jump::Substitute(list)) => {
                let started = self.start_capture(&list);
                self.stack.truncate(height);
                (self.local.variables, self.local.streams, self.local.last_status) = (variables, streams, status);
                self.stack.push(Frame::Command { command, outputs });
                self.then(started?)
            }
            begun => begun,
        }
    }

    fn start_capture(&mut self, list: &List) -> Result<Frame, Jump> {
        let (mut local, pipe) = (self.local.forked(), self.system.new_pipe(Data::default()));
        match local.dialect {
            Dialect::Dash => local.is_testing = false,
            Dialect::Ash | Dialect::Bash => local.options.exit_on_error = false,
        }
        local.streams.set(STDOUT, Descriptor::Into(pipe));
        Ok(Frame::Capture { child: self.spawn(local, Frame::list(list))?, pipe })
    }

    pub(super) fn end_capture(&mut self, child: TaskId, pipe: u32) -> Status {
        if self.system.tasks.contains_key(&child) || self.system.has_writer(pipe) {
            return self.wait(Frame::Capture { child, pipe });
        }
        let output = (self.system.ended.remove(&child).unwrap_or(0), self.system.drain(pipe));
        if let Some(Frame::Command { outputs, .. }) = self.stack.last_mut() {
            outputs.push(output);
        }
        Ok(self.local.last_status)
    }

    fn begin(&mut self, command: &Command) -> Status {
        let Body::Simple { assignments, words } = &command.body else {
            return match self.redirect(&command.redirects, false)? {
                Some(status) if self.local.dialect == Dialect::Ash => Ok(status),
                Some(status) => self.exit_if_failed(status),
                None => self.compound(&command.body),
            };
        };
        let alias = words.first().and_then(bare_text).and_then(|name| self.local.aliases.get(name)).cloned();
        let mut words = self.command_words(words)?;
        if let Some(alias) = alias {
            words.splice(..words.len().min(1), alias.split_whitespace().map(Data::known));
        }
        let is_special = words.first().is_some_and(|name| is_special(&name.text)) && !self.is_bash();
        // A `$( )` in an assignment does not see the command's redirections, so those come last.
        self.assign_before(assignments, &words, is_special)?;
        if self.local.options.trace && !words.is_empty() {
            self.complain(&format!("+ {}", Data::joined(&words, " ").text), 0)?;
        }
        // With no command of its own, `exec` redirects all that follows.
        let lasts = matches!(words.as_slice(), [only] if only.text == "exec");
        match self.redirect(&command.redirects, lasts)? {
            Some(status) if is_special => Err(Jump::Exit(status)),
            Some(status) => Ok(status),
            None if words.is_empty() => Ok(self.outputs.last_status.unwrap_or(0)),
            None => self.call(&words, true),
        }
    }

    fn assign_before(&mut self, assignments: &[Assignment], words: &[Data], is_special: bool) -> Result<(), Jump> {
        let is_temporary = !assignments.is_empty() && !words.is_empty() && !is_special;
        if is_temporary {
            self.local.variables.open_scope();
            self.stack.push(Frame::Undo(Undo::Scope));
        }
        for Assignment { name, appends, value } in assignments {
            if self.local.read_only.contains(name) {
                return Err(Gap::Command(format!("readonly {name}")).into());
            }
            let mut items = if *appends { self.local.variables.items(name).to_vec() } else { Vec::new() };
            match value {
                Assigned::Array(words) => items.extend(self.fields(words)?),
                Assigned::Text(word) => {
                    let text = self.joined(word)?;
                    items.resize_with(items.len().max(1), Data::default);
                    items[0].append(&text);
                }
            }
            self.spend(name.len() + items.iter().map(|item| item.text.len() / 4 + 8).sum::<usize>())?;
            if is_temporary {
                self.local.variables.keep_local(name);
            }
            if is_temporary || self.local.options.exports_all || words.first().is_some_and(|name| name.text == "exec") {
                self.local.variables.export(name);
            }
            self.local.variables.set_items(name, items);
            if self.local.variables.bytes() > crate::limits::MAX_SHELL_BYTES {
                return Err(Gap::Bytes.into());
            }
        }
        Ok(())
    }

    pub fn call_function(&mut self, body: &Rc<Command>, arguments: &[Data]) -> Status {
        let arguments = replace(&mut self.local.arguments, arguments.to_vec());
        self.stack.push(Frame::Undo(Undo::Function { arguments, loops: self.local.loops }));
        // Only BusyBox lets a function leave its caller's loop.
        if self.local.dialect != Dialect::Ash {
            self.local.loops = 0;
        }
        self.local.variables.open_scope();
        self.then(Frame::command(body))
    }

    fn compound(&mut self, body: &Body) -> Status {
        match body {
            Body::Simple { .. } => Ok(0),
            Body::Group(list) => self.then(Frame::list(list)),
            Body::Subshell(list) => {
                let mut local = self.local.forked();
                if self.is_bash() {
                    local.loops = 0;
                }
                self.run_apart(local, Frame::list(list))
            }
            Body::Function { name, .. } if is_special(name) => Err(Gap::Syntax(format!("{name}()")).into()),
            Body::Function { name, body } => {
                Rc::make_mut(&mut self.local.functions).insert(name.clone(), body.clone());
                Ok(0)
            }
            Body::If { branches, otherwise } => self.test_branch(branches.clone(), otherwise.clone(), 0),
            Body::Case { subject, arms } => self.case(subject, arms),
            Body::For { name, items, body } => {
                let items = self.fields(items)?;
                self.begin_for(name, items, body)
            }
            Body::While(shape) => self.begin_while(shape),
            Body::Test(condition) => self.extended_test(condition),
            Body::Arithmetic(word) => {
                let sum = self.joined(word)?;
                Ok(i64::from(certain(&self.calculate(&sum)?)? == "0"))
            }
        }
    }

    fn case(&mut self, subject: &Word, arms: &[(Vec<Word>, List)]) -> Status {
        let subject = self.joined(subject)?;
        for (patterns, list) in arms {
            for pattern in patterns {
                if self.matches(certain(&subject)?, pattern)? {
                    return self.then(Frame::list(list));
                }
            }
        }
        Ok(0)
    }
}
