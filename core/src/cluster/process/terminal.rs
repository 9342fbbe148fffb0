//! The learner's terminal: one bash, whose clock is the cluster's and whose `/work` folder is the editor's files.

use std::rc::Rc;

use sai_lang::time::Time;
use sai_shell::{Data, Dialect, Doubt, Ending, Files, Image, Launch, Machine};

use super::catch_up::CatchUp;
use super::files::Mirror;
use super::pasted::{self, Pasted};
use super::{Process, Setting, WORK_TREE};
use crate::cluster::{Cluster, Context};
use crate::korean::{action, command as korean};
use crate::limits;
use crate::step::Outcome;

#[derive(Clone, Debug)]
pub(super) struct Terminal {
    process: Process,
    mirror: Mirror,
    /// The last line, and the step that entered it.
    line: (Rc<str>, usize),
    /// How often that line has gone on, and how much it has printed.
    turns: usize,
    bytes: usize,
}

impl Terminal {
    fn new() -> Terminal {
        let variables =
            [("HOME", WORK_TREE), ("HOSTNAME", "sai"), ("PATH", "/usr/local/bin:/usr/bin:/bin"), ("USER", "me")];
        let launch = Launch {
            command: None,
            variables: variables.map(|(name, value)| (name.to_owned(), Data::known(value))).into(),
            open_environment: false,
            sh: Dialect::Dash,
            serves: false,
            is_first: false,
            cannot_start: 127,
            epoch: Time(0).unix_seconds(),
        };
        let process = Process::new(Machine::new(launch, Files::new(WORK_TREE, Image::Empty)));
        Terminal { process, mirror: Mirror::default(), line: (Rc::default(), 0), turns: 0, bytes: 0 }
    }

    fn is_busy(&self) -> bool {
        self.process.machine.run.ending.is_none()
    }

    fn enter(&mut self, ctx: &mut Context, line: &str, is_quiet: bool) -> Outcome {
        let is_too_long = line.len() > limits::LINE_BYTES;
        let files = &self.process.machine.run.files;
        let is_program = |word: &str| (ctx.commands.has)(ctx.cluster, &[word], None, files);
        let Pasted { script, skipped } = pasted::read(if is_too_long { "" } else { line }, is_program);
        self.process.catch_up = CatchUp::default();
        self.process.machine.enter(&script);
        (self.line, self.turns, self.bytes) = ((script.into(), ctx.step.index), 0, 0);
        let mut outcome = self.advance(ctx, is_quiet);
        if skipped > 0 {
            outcome.add_help(&korean::skipped_output(skipped));
        }
        if is_too_long { Outcome { fails: true, help: korean::line_too_long(), ..outcome } } else { outcome }
    }

    fn advance(&mut self, ctx: &mut Context, is_quiet: bool) -> Outcome {
        let (was_busy, now) = (self.is_busy(), ctx.now().0);
        self.mirror.sync(&mut ctx.cluster.files, &mut self.process.machine.run.files);
        let mut outcome = self.process.advance(ctx, Setting::Terminal { mirror: &mut self.mirror, is_quiet }, now);
        let run = &mut self.process.machine.run;
        self.mirror.sync(&mut ctx.cluster.files, &mut run.files);
        outcome.printed = without_colours(&std::mem::take(&mut run.log));
        (self.turns, self.bytes) = (self.turns + 1, self.bytes + outcome.printed.len());
        if self.turns > limits::LINE_TURNS || self.bytes > limits::LINE_OUTPUT_BYTES && self.due(ctx.cluster).is_some()
        {
            self.process.machine.end_all();
            self.process.advance(ctx, Setting::Terminal { mirror: &mut self.mirror, is_quiet }, now);
            outcome.fail_with(korean::line_stopped());
        } else if was_busy {
            self.conclude(&mut outcome);
        }
        if std::mem::take(&mut self.mirror.has_overflowed) {
            outcome.fail_with(action::too_many_files());
        }
        outcome
    }

    fn conclude(&self, outcome: &mut Outcome) {
        let run = &self.process.machine.run;
        match &run.ending {
            None => return,
            Some(Ending::Exit(0)) => {}
            Some(Ending::Held(Doubt::Gap(gap))) => outcome.fail_with(korean::beyond_the_shell(gap)),
            Some(_) if run.syntax_error.is_some() => {
                outcome.fail_with(korean::syntax_error(sai_shell::is_unfinished(&self.line.0)))
            }
            Some(_) => {
                // The shell itself refuses a word that no program could be called.
                if outcome.help.is_empty() && outcome.printed.ends_with(": command not found\n") {
                    outcome.add_help(korean::NO_PROGRAM_NAME);
                }
                let look_alike = self.line.0.chars().find(|c| "‘’“”–—\u{a0}\u{3000}".contains(*c));
                outcome.fail_with(look_alike.map(korean::look_alike).unwrap_or_default());
            }
        }
        if !outcome.printed.is_empty() && !outcome.printed.ends_with('\n') {
            outcome.printed.push('\n');
        }
    }

    fn due(&self, cluster: &Cluster) -> Option<Time> {
        let timers = [self.process.pause.wake, self.process.pause.poll].into_iter().flatten().map(Time);
        timers.chain(self.process.deadline(cluster.now)).min()
    }
}

/// The page draws none of a real terminal's control sequences.
fn without_colours(text: &str) -> String {
    let mut pieces = text.split("\x1b[");
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |plain, piece| plain + piece.split_once(|c: char| c.is_ascii_alphabetic()).unwrap_or_default().1)
}

fn with_terminal(ctx: &mut Context, act: impl FnOnce(&mut Terminal, &mut Context) -> Outcome) -> Outcome {
    let mut terminal = ctx.cluster.processes.terminal.take().unwrap_or_else(|| Rc::new(Terminal::new()));
    let outcome = act(Rc::make_mut(&mut terminal), ctx);
    let (processes, machine) = (&mut ctx.cluster.processes, &terminal.process.machine);
    processes.forwards.retain(|_, forward| forward.job.is_none_or(|job| machine.awaits(job).is_some()));
    processes.terminal = Some(terminal);
    outcome
}

/// Runs a line as far as it gets now. A line that was still running is interrupted.
pub(crate) fn enter(ctx: &mut Context, line: &str, is_quiet: bool) -> Outcome {
    with_terminal(ctx, |terminal, ctx| terminal.enter(ctx, line, is_quiet))
}

/// Goes on with the line and the background jobs, once the reconciles of a second are done.
pub(crate) fn resume(ctx: &mut Context) -> Outcome {
    with_terminal(ctx, |terminal, ctx| terminal.advance(ctx, true))
}

/// Runs a line in a shell of its own, as somebody else's script does. Nothing waits for it, so one that waits fails.
pub(crate) fn run_apart(ctx: &mut Context, line: &str) -> Outcome {
    let mut terminal = Terminal::new();
    let mut outcome = terminal.enter(ctx, line, false);
    if terminal.is_busy() {
        outcome.fail_with(korean::CANNOT_WAIT.to_owned());
    }
    outcome
}

/// What the simulator and the page need to know of the terminal.
impl Cluster {
    /// Whether the last line has not ended.
    pub(crate) fn terminal_is_busy(&self) -> bool {
        self.processes.terminal.as_ref().is_some_and(|terminal| terminal.is_busy())
    }

    /// Whether it is doing something that is expected to end, unlike `watch` or `get -w`.
    pub(crate) fn terminal_has_work(&self) -> bool {
        self.processes.terminal.as_ref().is_some_and(|terminal| {
            let Process { machine, pause, waits, catch_up } = &terminal.process;
            let will_end = waits.values().any(|waiting| !waiting.wait.timed_out.is_empty());
            catch_up.is_awaited || pause.wake.is_some() || will_end && !machine.is_repeating()
        })
    }

    /// Whether a command of the last line is waiting for the controllers to answer the one before it.
    pub(crate) fn terminal_is_catching_up(&self) -> bool {
        self.processes.terminal.as_ref().is_some_and(|terminal| terminal.process.catch_up.is_awaited)
    }

    /// When it goes on, if nothing that it waits for changes before.
    pub(crate) fn terminal_due(&self) -> Option<Time> {
        self.processes.terminal.as_ref()?.due(self)
    }

    pub(crate) fn terminal_has_news(&self) -> bool {
        self.processes.terminal.as_ref().is_some_and(|terminal| terminal.process.has_news(self))
    }

    /// The last line, and the step that entered it.
    pub(crate) fn terminal_line(&self) -> (Rc<str>, usize) {
        self.processes.terminal.as_ref().map(|terminal| terminal.line.clone()).unwrap_or_default()
    }

    /// The terminal's working folder.
    pub fn terminal_folder(&self) -> &str {
        self.processes.terminal.as_ref().map_or(WORK_TREE, |terminal| terminal.process.machine.folder())
    }

    /// Whether a later line would find the terminal as it was in an earlier cluster.
    pub(crate) fn terminal_is_as(&self, earlier: &Cluster) -> bool {
        let machine = |cluster: &Cluster| match &cluster.processes.terminal {
            Some(terminal) => terminal.process.machine.clone(),
            None => Terminal::new().process.machine,
        };
        let (now, then) = (&self.processes, &earlier.processes);
        (&now.forwards, &now.turns, &self.context_namespace)
            == (&then.forwards, &then.turns, &earlier.context_namespace)
            && machine(self).has_session_of(&machine(earlier), WORK_TREE)
    }
}
