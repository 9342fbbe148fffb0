//! The programs that are not built in: the host's, those that the world describes, and the unknown.

use super::texts;
use crate::machine::task::Frame;
use crate::machine::{Jump, Shell, Status, certain};
use crate::{Behaviour, Call, Data, Reply, limits};

/// Only such a command gets the input, or one in a `while read` loop would take the loop's.
fn asks_for_input(word: &Data) -> bool {
    let value = word.text.rsplit(['=', '@']).next().unwrap_or_default();
    matches!(value, "-" | "/dev/stdin" | "-f-")
}

impl Shell<'_> {
    pub(super) fn ask_host(&mut self, name: &str, arguments: &[Data]) -> Status {
        let words = [&[Data::known(name)], arguments].concat();
        if !self.host.is_ready() {
            return self.wait(Frame::Call { words, finds_functions: false });
        }
        if !arguments.iter().any(asks_for_input) {
            return self.start_on_host(&words, &Data::default());
        }
        self.then(Frame::Input {
            words,
            is_one_line: false,
            then: |shell, words, input| shell.start_on_host(words, &input),
        })
    }

    fn start_on_host(&mut self, words: &[Data], input: &Data) -> Status {
        self.count_commands(limits::SHELL_PROGRAM_WEIGHT)?;
        let (words, stdin) = (texts(words)?, certain(input)?);
        self.spend(self.run.files.bytes() / 64)?;
        let (folder, is_background) = (&self.local.folder, self.local.job.is_some());
        let reply =
            self.host.start(Call { task: self.id, words: &words, stdin, folder, is_background }, &mut self.run.files);
        if let Some(doubt) = reply.doubt {
            self.system.was_refused = true;
            return Err(Jump::Hold(doubt));
        }
        self.take_reply(reply)
    }

    pub fn await_host(&mut self) -> Status {
        let reply = self.host.poll(self.id);
        let has_news = reply.status.is_some() || !reply.stdout.is_empty() || !reply.stderr.is_empty();
        if has_news { self.take_reply(reply) } else { self.wait(Frame::Await) }
    }

    fn take_reply(&mut self, Reply { stdout, stderr, status, .. }: Reply) -> Status {
        self.system.host_events += 1;
        self.system.catch_up();
        // A warning comes before what it is about, and an error after what went well.
        let has_failed = status.is_some_and(|status| status != 0);
        let (warnings, errors) = if has_failed { (String::new(), stderr) } else { (stderr, String::new()) };
        self.print_errors(warnings)?;
        self.print_text(stdout)?;
        self.print_errors(errors)?;
        status.map_or_else(|| self.then(Frame::Await), Ok)
    }

    /// Runs a program that this shell does not know.
    pub(super) fn other_program(&mut self, name: &str) -> Status {
        if let Some(behaviour) = self.described(name) {
            return self.behave(name, behaviour);
        }
        self.run.assumed.insert(name.into());
        if self.system.launch.serves { self.then(Frame::Sleep(None)) } else { self.behave(name, Behaviour::default()) }
    }

    pub(super) fn behave(&mut self, name: &str, behaviour: Behaviour) -> Status {
        let mut printed = behaviour.printed_by(name);
        if self.system.is_interactive() {
            printed.doubt = None;
        } else {
            self.run.last_program = Some(name.into());
            self.run.files.admit_strangers();
        }
        self.then(Frame::Finish(printed, behaviour.exit_code))?;
        self.then(Frame::Sleep(Some(self.system.clock.saturating_add(behaviour.seconds.max(0).saturating_mul(1000)))))
    }
}
