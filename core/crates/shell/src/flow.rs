//! Walks a parsed script: lists, pipelines, conditions, loops and functions.

use std::mem::replace;

use super::builtins::is_special;
use super::machine::{Jump, Shell, Status, certain};
use super::streams::Input;
use super::syntax::{Body, Chain, Command, List, Pipeline, Redirect, Word};
use super::{Data, Dialect, Doubt, Ending};
use crate::ShellGap;
use crate::limits::MAX_SHELL_DEPTH;

/// The round of a `while` loop that is checked for having changed nothing. Few loops that end get this far.
const WATCHED_ROUND: usize = 20;

impl Shell<'_> {
    pub fn list(&mut self, list: &List) -> Status {
        if self.depth >= MAX_SHELL_DEPTH {
            return Err(ShellGap::Depth.into());
        }
        self.depth += 1;
        let status = list.iter().try_fold(0, |_, chain| self.chain(chain));
        self.depth -= 1;
        status
    }

    fn testing(&mut self, body: &mut dyn FnMut(&mut Self) -> Status) -> Status {
        let saved = replace(&mut self.local.is_testing, true);
        let status = body(self);
        self.local.is_testing = saved;
        status
    }

    fn chain(&mut self, Chain(pipelines): &Chain) -> Status {
        for (index, pipeline) in pipelines.iter().enumerate() {
            if pipeline.after_success.is_some_and(|wanted| wanted != (self.local.last_status == 0)) {
                continue;
            }
            if index + 1 < pipelines.len() || pipeline.negated {
                self.local.last_status = match self.testing(&mut |shell| shell.pipeline(pipeline)) {
                    // Shells differ on the status that such a jump leaves.
                    Err(Jump::Break(_) | Jump::Continue(_) | Jump::Return(_)) if pipeline.negated => {
                        return Err(ShellGap::Syntax("! break".into()).into());
                    }
                    status => status?,
                };
                continue;
            }
            self.local.last_status = self.pipeline(pipeline)?;
            // A compound command has already applied `set -e` to whatever in it deserved that.
            let is_compound = matches!(pipeline.commands.as_slice(), [only]
                if !matches!(only.body, Body::Simple { .. } | Body::Subshell(_)));
            if !is_compound {
                self.exit_if_failed(self.local.last_status)?;
            }
        }
        Ok(self.local.last_status)
    }

    fn exit_if_failed(&self, status: i64) -> Status {
        let exits = status != 0 && self.local.options.exit_on_error && !self.local.is_testing;
        if exits { Err(Jump::End(Ending::Exit(status))) } else { Ok(status) }
    }

    fn pipeline(&mut self, pipeline: &Pipeline) -> Status {
        let status = match pipeline.commands.as_slice() {
            [] => 0,
            [only] => self.command(only)?,
            [first, middle @ .., last] => {
                let (mut status, mut printed) = self.capture(&mut |shell| shell.piped(first))?;
                let outer = std::mem::take(&mut self.stdin);
                let mut failure = status;
                for command in middle {
                    self.stdin = Input::of(printed);
                    (status, printed) = self.capture(&mut |shell| shell.piped(command))?;
                    failure = if status == 0 { failure } else { status };
                }
                self.stdin = Input::of(printed);
                status = self.subshell(&mut |shell| shell.piped(last))?;
                self.stdin = outer;
                if status == 0 && self.local.options.pipe_fail { failure } else { status }
            }
        };
        Ok(if pipeline.negated { i64::from(status == 0) } else { status })
    }

    fn piped(&mut self, command: &Command) -> Status {
        if self.is_bash() && !matches!(command.body, Body::Simple { .. }) {
            self.local.loops = 0;
        }
        self.command(command)
    }

    fn command(&mut self, command: &Command) -> Status {
        self.count_command()?;
        let Body::Simple { assignments, words } = &command.body else {
            return self.redirected(&command.redirects, &mut |shell, failure| match failure {
                Some(status) if shell.local.dialect == Dialect::Ash => Ok(status),
                Some(status) => shell.exit_if_failed(status),
                None => shell.compound(&command.body),
            });
        };
        self.substituted = None;
        let words = self.command_words(words)?;
        let is_special = words.first().is_some_and(|name| is_special(&name.text)) && !self.is_bash();
        let mut run = |shell: &mut Self, failure| match failure {
            Some(status) if is_special => Err(Jump::End(Ending::Exit(status))),
            Some(status) => Ok(status),
            None => shell.simple(assignments, &words, is_special),
        };
        // With no command of its own, `exec` redirects all that follows.
        if matches!(words.as_slice(), [only] if only.text == "exec") {
            let failure = self.redirect(&command.redirects)?;
            return run(self, failure);
        }
        self.redirected(&command.redirects, &mut run)
    }

    /// Runs `body` under redirections. It is told the status of one that failed.
    fn redirected(&mut self, redirects: &[Redirect], body: &mut dyn FnMut(&mut Self, Option<i64>) -> Status) -> Status {
        if redirects.is_empty() {
            return body(self, None);
        }
        let reads = redirects.iter().any(|redirect| matches!(redirect, Redirect::Read(_) | Redirect::HereDocument(_)));
        let (sinks, stdin) = (self.local.sinks.clone(), reads.then(|| std::mem::take(&mut self.stdin)));
        let status = self.redirect(redirects).and_then(|failure| body(self, failure));
        self.local.sinks = sinks;
        if let Some(stdin) = stdin {
            self.stdin = stdin;
        }
        status
    }

    fn simple(&mut self, assignments: &[(String, Word)], words: &[Data], is_special: bool) -> Status {
        let is_temporary = !assignments.is_empty() && !words.is_empty() && !is_special;
        if is_temporary {
            self.local.variables.open_scope();
        }
        let assigned = assignments.iter().try_for_each(|(name, word)| {
            let value = self.joined(word)?;
            if is_temporary {
                self.make_local(name)?;
            }
            if is_temporary || words.first().is_some_and(|name| name.text == "exec") {
                self.local.variables.export(name);
            }
            self.local.variables.set(name, value);
            self.spend(name.len())
        });
        let status = assigned.and_then(|()| match words {
            [] => Ok(self.substituted.unwrap_or(0)),
            _ => self.call(words),
        });
        if is_temporary {
            self.local.variables.close_scope();
        }
        status
    }

    pub fn make_local(&mut self, name: &str) -> Result<(), Jump> {
        self.spend(self.local.variables.get(name).map_or(0, |value| value.text.len()))?;
        self.local.variables.keep_local(name);
        Ok(())
    }

    pub fn call_function(&mut self, body: &Command, arguments: &[Data]) -> Status {
        let outer_arguments = replace(&mut self.local.arguments, arguments.to_vec());
        let outer_loops = self.local.loops;
        // Only BusyBox lets a function leave its caller's loop.
        if self.local.dialect != Dialect::Ash {
            self.local.loops = 0;
        }
        self.local.variables.open_scope();
        let status = self.command(body);
        self.local.variables.close_scope();
        (self.local.arguments, self.local.loops) = (outer_arguments, outer_loops);
        match status {
            Err(Jump::Return(status)) => Ok(status),
            other => other,
        }
    }

    fn compound(&mut self, body: &Body) -> Status {
        match body {
            Body::Simple { .. } => Ok(0),
            Body::Group(list) => self.list(list),
            Body::Subshell(list) => self.subshell(&mut |shell| {
                if shell.is_bash() {
                    shell.local.loops = 0;
                }
                shell.list(list)
            }),
            Body::Function { name, .. } if is_special(name) => Err(ShellGap::Syntax(format!("{name}()")).into()),
            Body::Function { name, body } => {
                self.local.functions.insert(name.clone(), body.clone());
                Ok(0)
            }
            Body::If { branches, otherwise } => {
                for (condition, then) in branches {
                    if self.testing(&mut |shell| shell.list(condition))? == 0 {
                        return self.list(then);
                    }
                }
                self.list(otherwise)
            }
            Body::Case { subject, arms } => self.case(subject, arms),
            Body::For { name, items, body } => {
                let mut items = self.fields(items)?.into_iter();
                self.repeat(body, &mut |shell| {
                    let Some(item) = items.next() else { return Ok(false) };
                    certain(&item)?;
                    shell.local.variables.set(name, item);
                    Ok(true)
                })
            }
            Body::While { condition, until, body } => self.while_loop(condition, *until, body),
        }
    }

    fn case(&mut self, subject: &Word, arms: &[(Vec<Word>, List)]) -> Status {
        let subject = self.joined(subject)?;
        for (patterns, list) in arms {
            for pattern in patterns {
                if self.matches(certain(&subject)?, pattern)? {
                    return self.list(list);
                }
            }
        }
        Ok(0)
    }

    /// A loop with a round that changed nothing is known to be endless. Any other that meets a bound is not.
    fn while_loop(&mut self, condition: &List, until: bool, body: &List) -> Status {
        let (mut round, mut before, mut is_endless, mut last_start) = (0, None, false, (0, 0.0));
        let status = self.repeat(body, &mut |shell| {
            round += 1;
            if round == WATCHED_ROUND {
                before = Some((shell.local.clone(), shell.run.files.clone(), shell.stdin.clone()));
            } else if let Some((local, files, stdin)) = before.take() {
                // One that writes into a pipe ends when its reader does.
                is_endless = shell.captures.is_empty()
                    && local == shell.local
                    && files == shell.run.files
                    && stdin == shell.stdin;
            }
            let started = replace(&mut last_start, (shell.run.seconds, shell.overslept));
            // The log has all that is due, or no time passes and none ever will.
            if is_endless && (started.0 > shell.process.elapsed || started == last_start) {
                return Err(Jump::End(Ending::Never));
            }
            Ok((shell.testing(&mut |shell| shell.list(condition))? == 0) != until)
        });
        match status {
            Err(Jump::End(Ending::Held(Doubt::Gap(ShellGap::Commands | ShellGap::Bytes)))) if is_endless => {
                Err(Jump::End(Ending::Never))
            }
            other => other,
        }
    }

    fn repeat(&mut self, body: &List, again: &mut dyn FnMut(&mut Self) -> Result<bool, Jump>) -> Status {
        self.local.loops += 1;
        let mut status = 0;
        let result = loop {
            let round = match self.count_command().and_then(|()| again(self)) {
                Ok(false) => break Ok(status),
                Ok(true) => self.list(body),
                Err(jump) => Err(jump),
            };
            status = match round {
                Ok(status) => status,
                Err(Jump::Continue(1)) => 0,
                Err(Jump::Break(1)) => break Ok(0),
                Err(Jump::Continue(loops)) => break Err(Jump::Continue(loops - 1)),
                Err(Jump::Break(loops)) => break Err(Jump::Break(loops - 1)),
                Err(jump) => break Err(jump),
            };
            self.local.last_status = status;
        };
        self.local.loops -= 1;
        result
    }
}
