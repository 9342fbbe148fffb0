//! Finds what a command's first word names, and has the commands that the shell itself knows.

mod conditions;
mod control;
mod date;
mod file_tools;
mod folders;
mod outside;
mod read;
mod small_tools;
mod text;
mod wrappers;

use crate::files::base_name;
use crate::machine::task::Frame;
use crate::machine::{Jump, Shell, Status, certain};
use crate::{Data, Dialect, Gap, Presence, tools};
pub(crate) use text::{Escapes, format_once, unescape, with_bash_escapes};

/// `None` for a use that this shell cannot follow.
pub(crate) type Followed = Result<Option<i64>, Jump>;

/// What a real shell has itself. Their success is no more to be assumed than that of `test`.
const OWN: &str = ". : [ alias bg break builtin caller cd command continue declare echo enable eval exec exit export false \
    fg getopts hash jobs kill let local mapfile popd printf pushd read readarray readonly return set shift shopt source \
    test times trap true type typeset ulimit umask unalias unset wait";
/// Programs that run another command, and end as it does.
const WRAPPERS: &str = "ash bash busybox dash env nice nohup sh sleep sudo time timeout xargs";
const PROGRAMS: &str = "basename chmod clear cp date dirname envsubst expr find hostname ls mkdir mktemp mv printenv pwd \
    rm rmdir seq touch tree uname watch which whoami yes";

fn lists(list: &str, name: &str) -> bool {
    list.split(' ').any(|listed| listed == name)
}

/// The commands that a learner can type, for completion.
pub fn program_names() -> impl Iterator<Item = &'static str> {
    let own = "alias bash cd echo env export jobs kill printf sh sleep source test timeout unset wait xargs";
    [own, PROGRAMS, tools::NAMES].into_iter().flat_map(|list| list.split(' '))
}

/// Whether the shell has a command of this name itself.
pub fn is_built_in(name: &str) -> bool {
    [OWN, WRAPPERS, PROGRAMS, tools::NAMES].iter().any(|list| lists(list, name))
}

/// POSIX's special built-ins: an error in one ends `sh`, and an assignment before one stays.
pub(crate) fn is_special(name: &str) -> bool {
    lists(". : break continue eval exec exit export readonly return set shift trap unset", name)
}

/// The program that a script's `#!` line names, and its options.
fn interpreter(script: &str, otherwise: &str) -> Vec<Data> {
    let line = script.lines().next().and_then(|line| line.strip_prefix("#!")).unwrap_or_default();
    let words: Vec<_> = line.split_whitespace().skip_while(|word| base_name(word) == "env").map(Data::known).collect();
    if words.is_empty() { vec![Data::known(otherwise)] } else { words }
}

pub(crate) fn texts(arguments: &[Data]) -> Result<Vec<&str>, Jump> {
    arguments.iter().map(certain).collect()
}

/// A command as it was called, to name it where it cannot be followed.
pub(crate) fn usage(name: &str, arguments: &[Data]) -> String {
    arguments.iter().fold(name.to_owned(), |usage, argument| usage + " " + &argument.text)
}

impl Shell<'_> {
    pub fn call(&mut self, words: &[Data], finds_functions: bool) -> Status {
        let Some((first, arguments)) = words.split_first() else { return Ok(0) };
        let path = certain(first)?;
        if let Some(body) = self.local.functions.get(path).filter(|_| finds_functions).cloned() {
            return self.call_function(&body, arguments);
        }
        match self.run.files.at(&self.path(path)) {
            // A whole command line in one word, or a broken assignment, is no program that an image could have.
            _ if path.is_empty() || !path.starts_with(['/', '.']) && path.contains([' ', '\n', '=']) => {
                self.not_found(path)
            }
            Presence::File(_) if path.contains('/') && !self.run.files.may_run(&self.path(path)) => {
                self.own_error(&format!("{path}: Permission denied"), 126)
            }
            // A file that the shell has is a script, such as a `script` template's source under `sh -c`.
            Presence::File(script) if path.contains('/') && script.doubt.is_none() => {
                let own = if self.is_bash() { "bash" } else { "sh" };
                let command = [interpreter(&script.text, own), words.to_vec()].concat();
                match self.described(base_name(path)) {
                    Some(behaviour) => self.behave(base_name(path), behaviour),
                    None => self.named(base_name(&command[0].text), &command[1..]),
                }
            }
            _ => self.named(base_name(path), arguments),
        }
    }

    fn not_found(&mut self, name: &str) -> Status {
        let is_launch = self.ancestors.is_empty() && self.stack.is_empty() && !self.system.is_interactive();
        let code = if is_launch { self.system.launch.cannot_start } else { 127 };
        self.own_error(&format!("{name}: {}not found", if self.is_bash() { "command " } else { "" }), code)
    }

    fn named(&mut self, name: &str, arguments: &[Data]) -> Status {
        // An entry for a shell is about the scripts that we cannot see, as in `curl | sh`.
        let is_steering = is_special(name) || lists("local sh ash dash bash", name);
        if !is_steering && let Some(behaviour) = self.described(name) {
            if let ("cd", [folder], 0) = (name, arguments, behaviour.exit_code) {
                self.local.folder = self.path(&folder.text);
                return Ok(0);
            }
            return self.behave(name, behaviour);
        }
        let is_own = lists(OWN, name) && (name != "source" || self.local.dialect != Dialect::Dash);
        let words: Vec<&str> = [name].into_iter().chain(arguments.iter().map(|word| word.text.as_str())).collect();
        let followed = match name {
            "[[" | "function" | "source" | "declare" | "let" | "mapfile" | "readarray" | "shopt" | "pushd" | "popd"
                if self.local.dialect == Dialect::Dash =>
            {
                return self.not_found(name);
            }
            _ if is_own => self.own(name, arguments)?,
            _ if self.host.has_program(&words, &self.run.files) => return self.ask_host(name, arguments),
            _ if lists(WRAPPERS, name) => self.wrapper(name, arguments)?,
            _ if lists(PROGRAMS, name) => self.program(name, arguments)?,
            _ if lists(tools::NAMES, name) => self.tool(name, arguments)?,
            _ if self.system.is_interactive() => return self.ask_host(name, arguments),
            _ => return self.other_program(name),
        };
        match followed {
            Some(status) => Ok(status),
            // Any other use of a program is a run of one that we do not have, unless its verdict is what it is for.
            None if !is_own
                && !lists(WRAPPERS, name)
                && !lists("cmp diff egrep fgrep grep", name)
                && !self.system.is_interactive() =>
            {
                self.other_program(name)
            }
            None => Err(Gap::Command(usage(name, arguments)).into()),
        }
    }

    fn own(&mut self, name: &str, arguments: &[Data]) -> Followed {
        match name {
            "true" | ":" | "hash" | "umask" => Ok(Some(0)),
            "false" => Ok(Some(1)),
            "break" | "continue" => self.leave_loops(name, &texts(arguments)?),
            "exit" | "return" => self.leave(name, &texts(arguments)?),
            "exec" => self.exec(arguments).map(Some),
            "set" => self.set(arguments),
            "shift" => self.shift(&texts(arguments)?),
            "export" | "local" | "readonly" | "declare" => self.declare(name, arguments),
            "unset" => Ok(self.unset(&texts(arguments)?)),
            "alias" => self.alias(&texts(arguments)?),
            "unalias" => Ok(self.unalias(&texts(arguments)?)),
            "let" => self.let_sums(arguments),
            "type" => self.describe_command(&texts(arguments)?),
            "mapfile" | "readarray" => self.read_lines(arguments),
            "eval" => self.eval(&texts(arguments)?.join(" ")).map(Some),
            "." | "source" => self.source(arguments),
            "test" | "[" => self.test(name, &texts(arguments)?),
            "echo" => self.echo(arguments).map(Some),
            "printf" => self.printf(arguments),
            "read" => self.read(arguments),
            "cd" => self.change_folder(arguments),
            "trap" => Ok(self.trap(&texts(arguments)?)),
            "wait" => self.wait_for_jobs(&texts(arguments)?),
            "kill" => self.kill(&texts(arguments)?),
            "jobs" => self.list_jobs().map(Some),
            "command" => self.command_builtin(arguments),
            _ => Ok(None),
        }
    }

    fn program(&mut self, name: &str, arguments: &[Data]) -> Followed {
        match name {
            "touch" => self.touch(arguments),
            "mkdir" => self.make_folders(arguments),
            "rm" => self.remove(arguments),
            "cp" | "mv" => self.copy(name, arguments),
            "pwd" => self.print_folder(),
            "ls" => self.list_files(arguments),
            "find" => self.find(&texts(arguments)?),
            "tree" => self.draw_tree(&texts(arguments)?),
            "rmdir" => self.remove_folders(&texts(arguments)?),
            "chmod" => self.change_mode(arguments),
            // What they print hangs on their arguments, and how they end does not.
            "seq" | "basename" | "dirname" | "date" if texts(arguments).is_err() => {
                self.print(&Data { text: String::new(), ..Data::joined(arguments, " ") }).map(Some)
            }
            _ => self.small_tool(name, &texts(arguments)?),
        }
    }

    fn knows(&self, name: &str) -> bool {
        is_built_in(name) || self.local.functions.contains_key(name) || self.host.has_program(&[name], &self.run.files)
    }

    fn exec(&mut self, words: &[Data]) -> Status {
        if words.is_empty() {
            return Ok(0);
        }
        self.local.exit_trap = None;
        self.then(Frame::Exit(None))?;
        self.then(Frame::Call { words: words.to_vec(), finds_functions: false })
    }
}
