//! What a shell gets from the simulator: the world's programs, and the commands.

use std::collections::BTreeMap;

use sai_kinds::ObjectRef;
use sai_shell::{Behaviour, Call, Doubt, Files, Gap, Host, Presence, Reply, TaskId};

use super::catch_up::CatchUp;
use super::files::{self, Mirror};
use super::running::Waiting;
use super::{Caller, CommandError, CommandResult, Output};
use crate::cluster::Context;
use crate::step::Outcome;
use crate::world::{Program, World};

/// Where a process runs.
pub(crate) enum Setting<'a> {
    Terminal {
        mirror: &'a mut Mirror,
        /// No reconcile is due, so a command that waits may look at once.
        is_quiet: bool,
    },
    Container {
        pod: &'a ObjectRef,
        /// What the world says of a program, for this container and attempt.
        programs: &'a dyn Fn(&World, &str) -> Option<Behaviour>,
    },
}

pub(super) struct ClusterHost<'a, 'b, 'c> {
    pub ctx: &'a mut Context<'b>,
    pub setting: Setting<'c>,
    pub waits: &'a mut BTreeMap<TaskId, Waiting>,
    pub catch_up: &'a mut CatchUp,
    pub notes: Outcome,
}

impl Program {
    /// `attempt` counts from 0.
    pub(crate) fn behaviour(self, attempt: usize) -> Behaviour {
        let exit_code = self.exit_codes.get(attempt).or(self.exit_codes.last()).copied().unwrap_or(0);
        Behaviour { seconds: self.seconds.unwrap_or(0), exit_code, output: self.output }
    }
}

impl Host for ClusterHost<'_, '_, '_> {
    fn described(&self, program: &str) -> Option<Behaviour> {
        match &self.setting {
            Setting::Terminal { .. } => self.ctx.world().program(program).map(|program| program.behaviour(0)),
            Setting::Container { programs, .. } => programs(self.ctx.world(), program),
        }
    }

    fn has_program(&self, words: &[&str], files: &Files) -> bool {
        (self.ctx.commands.has)(self.ctx.cluster, words, self.pod(), files)
    }

    fn is_ready(&mut self) -> bool {
        self.catch_up.is_over(self.ctx.cluster)
    }

    fn start(&mut self, call: Call, files: &mut Files) -> Reply {
        if let Some(doubt) = unknown_file(&call, files) {
            return Reply { doubt: Some(doubt), ..Reply::default() };
        }
        let words: Vec<String> = call.words.iter().map(|word| (*word).to_owned()).collect();
        let (pod, job) = (self.pod().cloned(), call.is_background.then_some(call.task));
        let caller = Caller { pod, folder: files::absolute(call.folder), stdin: call.stdin.to_owned(), job };
        let earlier_writes = self.ctx.writes.len();
        let run = |ctx: &mut Context| (ctx.commands.run)(ctx, &words, caller);
        let mut result = match &mut self.setting {
            Setting::Terminal { mirror, .. } => mirror.lend(self.ctx, files, words[0] != "git", run),
            Setting::Container { .. } => files::lend_all(self.ctx, files, run),
        };
        if self.ctx.writes.len() > earlier_writes {
            self.catch_up.note_write(self.ctx.cluster);
        }
        // Where the simulator refuses what the real program may well do, a container's script must not fail.
        if self.pod().is_some()
            && result.as_ref().is_err_and(|error| error.printed.is_empty() && !error.help.is_empty())
        {
            return Reply { doubt: Some(Doubt::Gap(Gap::Command(words.join(" ")))), ..Reply::default() };
        }
        let Some(wait) = result.as_mut().ok().and_then(|output| output.wait.take()) else { return self.reply(result) };
        let (deadline, is_patient) = (self.ctx.now() + wait.timeout_seconds, self.pod().is_some());
        self.waits.insert(call.task, Waiting { wait, deadline, is_patient });
        Reply { status: None, ..self.reply(result) }
    }

    /// A client sees only what has stood for a moment, not the states between two reconciles of one second.
    fn poll(&mut self, task: TaskId) -> Reply {
        let is_quiet = self.ctx.writes.is_empty() && !matches!(self.setting, Setting::Terminal { is_quiet: false, .. });
        let Some(waiting) = self.waits.get_mut(&task).filter(|_| is_quiet) else { return Reply::default() };
        let mut printed = String::new();
        let reply = waiting.look(self.ctx.cluster, &mut printed).map(|result| self.reply(result)).unwrap_or_default();
        Reply { stdout: printed + &reply.stdout, ..reply }
    }
}

impl ClusterHost<'_, '_, '_> {
    fn pod(&self) -> Option<&ObjectRef> {
        if let Setting::Container { pod, .. } = self.setting { Some(pod) } else { None }
    }

    fn reply(&mut self, result: CommandResult) -> Reply {
        let (stdout, mut stderr, status, help, problems) = match result {
            Ok(Output { printed, stderr, help, problems, .. }) => (printed, stderr, 0, help, problems),
            Err(CommandError { stdout, printed, code, help, problems }) => (stdout, printed, code, help, problems),
        };
        if !stderr.is_empty() && !stderr.ends_with('\n') {
            stderr.push('\n');
        }
        self.notes.extend(&Outcome { help, problems, ..Outcome::default() });
        Reply { stdout, stderr, status: Some(status), doubt: None }
    }
}

/// A manifest that the image might hold is not one that is missing.
fn unknown_file(call: &Call, files: &Files) -> Option<Doubt> {
    let takes_file = |flag: &str| ["-f", "--filename", "-k", "--kustomize", "--values", "submit"].contains(&flag);
    let apart = call.words.windows(2).map(|pair| (pair[0], pair[1]));
    let named =
        apart.chain(call.words.iter().filter_map(|word| word.split_once('='))).filter(|(flag, _)| takes_file(flag));
    let reads_files = call.words[0] != "git" && call.words[0] != "curl" && !call.words.contains(&"logs");
    let mut names =
        named.map(|(_, name)| name).filter(|name| reads_files && !name.starts_with('-') && *name != "/dev/stdin");
    names.find_map(|name| match files.at(&sai_shell::resolve(call.folder, name)) {
        Presence::File(data) => data.doubt.clone(),
        Presence::Unknown => Some(Doubt::Gap(Gap::File(name.to_owned()))),
        Presence::Folder | Presence::Absent => None,
    })
}
