//! Chooses the command that some words name, and reads its flags by the command's own table.

use std::rc::Rc;

use super::{Command, CommandError};
use crate::cluster::process::Caller;
use crate::cluster::{Cluster, Context};
use crate::korean::command as korean;

#[derive(Clone)]
pub(crate) struct Args {
    pub positional: Vec<String>,
    /// How many of them stood before a `--`.
    pub dashes_at: Option<usize>,
    /// From `-n`, if it was given.
    pub explicit_namespace: Option<String>,
    /// The pod's, or that of the terminal's context.
    own_namespace: String,
    pub caller: Caller,
    /// Each flag under the last spelling in the table, with its value.
    flags: Vec<(&'static str, String)>,
    /// Those of the whole program.
    globals: Vec<(&'static str, String)>,
    pub(super) command: &'static Command,
}

/// The command that these words run, if any.
pub(super) fn command_of(words: &[String]) -> Option<&'static Command> {
    let mut words = full_names(words);
    take_globals(&mut words);
    choose(&words)
}

/// Chooses the command and reads its arguments.
pub(super) fn read(words: &[String], caller: Caller, cluster: &Cluster) -> Result<Args, CommandError> {
    let mut words = full_names(words);
    let globals = take_globals(&mut words);
    let global = |flag| globals.iter().rfind(|(key, _)| *key == flag).map(|(_, value)| value.clone());
    let command = choose(&words).ok_or_else(|| super::unknown(&words))?;
    let own_namespace = match &caller.pod {
        Some(pod) => pod.namespace.to_string(),
        None => {
            let named = global("--context").and_then(|name| super::kubectl::config::namespace_of(cluster, &name));
            named.or(cluster.context_namespace.clone()).unwrap_or_else(|| "default".to_owned())
        }
    };
    let explicit_namespace = global("--namespace");
    let (positional, flags) = (Vec::new(), Vec::new());
    let args = Args { positional, dashes_at: None, explicit_namespace, own_namespace, caller, flags, globals, command };
    args.parse(&words[command.words.split(' ').count()..])
}

/// The words with the program under the name that the table has.
pub(super) fn full_names(words: &[String]) -> Vec<String> {
    let Some((program, rest)) = words.split_first() else { return Vec::new() };
    let program = match program.as_str() {
        "k" => "kubectl",
        "git" if rest == ["--version"] => return vec![program.clone(), "version".to_owned()],
        name if super::editors::OTHER_NAMES.contains(&name) => "vi",
        "kubectl-argo-rollouts" => "kubectl argo rollouts",
        _ => return words.to_vec(),
    };
    program.split(' ').map(str::to_owned).chain(rest.iter().cloned()).collect()
}

/// Short names of subcommands: the words before one, the short name, and the name that the table has.
const SHORT_NAMES: [(&str, &str, &str); 12] = [
    ("kubectl create", "ns", "namespace"),
    ("kubectl create", "cm", "configmap"),
    ("kubectl create", "sa", "serviceaccount"),
    ("kubectl create", "deploy", "deployment"),
    ("kubectl create", "cj", "cronjob"),
    ("kubectl create", "svc", "service"),
    ("kubectl create", "ing", "ingress"),
    ("kubectl create", "pdb", "poddisruptionbudget"),
    ("kubectl create", "resourcequota", "quota"),
    ("kubectl set", "sa", "serviceaccount"),
    ("kubectl config", "use", "use-context"),
    ("kubectl argo rollouts create", "ar", "analysisrun"),
];

fn choose(words: &[String]) -> Option<&'static Command> {
    let mut words = words.to_vec();
    for (before, short, full) in SHORT_NAMES {
        let at = before.split(' ').count();
        if words.get(at).is_some_and(|word| word == short) && words[..at].join(" ") == before {
            full.clone_into(&mut words[at]);
        }
    }
    let starts = |command: &&Command| {
        command.words.split(' ').enumerate().all(|(at, word)| words.get(at).is_some_and(|typed| typed == word))
    };
    let program = words.first()?;
    super::all()
        .filter(|command| command.words.starts_with(program))
        .filter(starts)
        .max_by_key(|command| command.words.len())
}

/// The flags of a whole program, as in a command's table.
fn global_flags(program: &str) -> &'static str {
    match program {
        "git" => "-C= -c= -P|--no-pager",
        "kubectl" => "-n|--namespace= --context= --kubeconfig= --request-timeout= --insecure-skip-tls-verify -v|--v=",
        _ => "-n|--namespace=",
    }
}

/// A flag's last spelling in a table, and whether it takes a value.
fn look_up(table: &'static str, name: &str) -> Option<(&'static str, bool)> {
    table.split_whitespace().find_map(|entry| {
        let mut spellings = entry.trim_end_matches('=').rsplit('|');
        let last = spellings.clone().next()?;
        spellings.any(|spelling| spelling == name).then_some((last, entry.ends_with('=')))
    })
}

/// Takes out the program's own flags. git's stand before the subcommand, and the others' anywhere before a `--`.
fn take_globals(words: &mut Vec<String>) -> Vec<(&'static str, String)> {
    let program = words.first().cloned().unwrap_or_default();
    let (mut globals, mut at) = (Vec::new(), 1);
    while let Some(word) = words.get(at).filter(|word| *word != "--") {
        let (name, attached) = match word.strip_prefix("-n").filter(|rest| rest.starts_with(char::is_alphabetic)) {
            Some(namespace) if program == "kubectl" => ("-n", Some(namespace)),
            _ => word.split_once('=').map_or((word.as_str(), None), |(name, value)| (name, Some(value))),
        };
        let (key, value, length) = match (look_up(global_flags(&program), name), attached, words.get(at + 1)) {
            (Some((key, _)), Some(value), _) => (key, value, 1),
            (Some((key, true)), None, Some(value)) => (key, value.as_str(), 2),
            (Some((key, false)), None, _) => (key, "true", 1),
            _ if program == "git" => break,
            _ => {
                at += 1;
                continue;
            }
        };
        globals.push((key, value.to_owned()));
        words.drain(at..at + length);
    }
    globals
}

impl Args {
    fn parse(self, words: &[String]) -> Result<Args, CommandError> {
        let mut args = self;
        let mut words = words.iter();
        while let Some(word) = words.next() {
            if word == "--" {
                args.dashes_at = Some(args.positional.len());
                args.positional.extend(words.by_ref().cloned());
            } else if let Some(count) = word.strip_prefix('-').filter(|count| args.is_count(count)) {
                args.take("--max-count", Some(count), &mut words)?;
            } else if word.starts_with("--") {
                let (name, value) =
                    word.split_once('=').map_or((word.as_str(), None), |(name, value)| (name, Some(value)));
                args.take(name, value, &mut words)?;
            } else if let Some(letters) = word.strip_prefix('-').filter(|letters| !letters.is_empty()) {
                // `-am text` is `-a -m text`, and `-oyaml` is `-o yaml`.
                for (at, letter) in letters.char_indices() {
                    let (name, rest) = (format!("-{letter}"), &letters[at + letter.len_utf8()..]);
                    let has_value = rest.starts_with('=') || !rest.is_empty() && args.look_up(&name)?.1;
                    args.take(&name, has_value.then(|| rest.strip_prefix('=').unwrap_or(rest)), &mut words)?;
                    if has_value {
                        break;
                    }
                }
            } else {
                args.positional.push(word.clone());
            }
        }
        Ok(args)
    }

    /// As in `git log -3`.
    fn is_count(&self, text: &str) -> bool {
        text.parse::<usize>().is_ok() && look_up(self.command.flags, "--max-count").is_some()
    }

    fn look_up(&self, name: &str) -> Result<(&'static str, bool), CommandError> {
        look_up(self.command.flags, name).ok_or_else(|| {
            let known: Vec<_> = self.command.flag_names().collect();
            CommandError::korean(korean::unknown_flag(self.command.words, name, &known))
        })
    }

    fn take(
        &mut self,
        name: &str,
        value: Option<&str>,
        rest: &mut std::slice::Iter<String>,
    ) -> Result<(), CommandError> {
        let (key, takes_value) = self.look_up(name)?;
        let value = value.or_else(|| if takes_value { rest.next().map(String::as_str) } else { Some("true") });
        let missing = || {
            CommandError::new(
                format!("error: flag needs an argument: {name}"),
                korean::usage(self.command.words, self.command.usage),
            )
        };
        self.flags.push((key, value.ok_or_else(missing)?.to_owned()));
        Ok(())
    }

    pub(crate) fn namespace(&self) -> &str {
        self.explicit_namespace.as_deref().unwrap_or(&self.own_namespace)
    }

    pub(crate) fn in_container(&self) -> bool {
        self.caller.pod.is_some()
    }

    /// It is read only for a command that has `-`, `@-` or `/dev/stdin` as an argument or a flag's value.
    pub(crate) fn stdin(&self) -> &str {
        &self.caller.stdin
    }

    /// The key in `Cluster::files` of a path as it was typed. The root folder's is empty.
    pub(crate) fn path(&self, typed: &str) -> String {
        self.caller.key(typed)
    }

    /// A file of the caller's, or its standard input.
    pub(crate) fn read(&self, ctx: &Context, typed: &str) -> Option<Rc<str>> {
        match typed {
            "-" | "/dev/stdin" => Some(self.stdin().into()),
            _ => ctx.cluster.files.get(&self.path(typed)).cloned(),
        }
    }

    /// Every value of a flag, which is named by its last spelling in the table (`--filename` for `-f|--filename=`).
    pub(crate) fn values<'a>(&'a self, flag: &'a str) -> impl Iterator<Item = &'a str> {
        debug_assert!(self.look_up(flag).is_ok_and(|(key, _)| key == flag), "{flag} is not a key of the flag table");
        self.flags.iter().filter(move |(key, _)| *key == flag).map(|(_, value)| value.as_str())
    }

    /// Every value of a flag that may be repeated or hold commas.
    pub(crate) fn listed<'a>(&'a self, flag: &'a str) -> impl Iterator<Item = &'a str> {
        self.values(flag).flat_map(|values| values.split(','))
    }

    /// For code that several commands share: the value of a flag that this one may not have.
    pub(crate) fn optional(&self, flag: &str) -> Option<&str> {
        self.flags.iter().rfind(|(key, _)| *key == flag).map(|(_, value)| value.as_str())
    }

    /// The command as kubectl writes it down for `--record`.
    pub(crate) fn line(&self) -> String {
        let flags = self.flags.iter().chain(&self.globals).map(|(key, value)| format!("{key}={value}"));
        [self.command.words.to_owned()]
            .into_iter()
            .chain(self.positional.iter().cloned())
            .chain(flags)
            .collect::<Vec<_>>()
            .join(" ")
    }

    /// Every value of a flag of the whole program.
    pub(crate) fn global<'a>(&'a self, flag: &'a str) -> impl Iterator<Item = &'a str> {
        self.globals.iter().filter(move |(key, _)| *key == flag).map(|(_, value)| value.as_str())
    }

    pub(crate) fn value<'a>(&'a self, flag: &'a str) -> Option<&'a str> {
        self.values(flag).last()
    }

    /// Whether a flag is given, and not as `=false`.
    pub(crate) fn is_set(&self, flag: &str) -> bool {
        self.value(flag).is_some_and(|value| value != "false")
    }

    /// A flag's value as a whole number.
    pub(crate) fn number(&self, flag: &str) -> Result<Option<i64>, CommandError> {
        let wrong = |value| {
            CommandError::new(
                format!("error: invalid argument \"{value}\" for \"{flag}\" flag"),
                korean::not_a_number(flag),
            )
        };
        self.value(flag).map(|value| value.parse().map_err(|_| wrong(value))).transpose()
    }

    /// A positional argument that must be there.
    pub(crate) fn required(&self, index: usize) -> Result<&str, CommandError> {
        self.positional.get(index).map(String::as_str).ok_or_else(|| self.misused())
    }

    /// The error that shows how the command is used.
    pub(crate) fn misused(&self) -> CommandError {
        CommandError::korean(korean::usage(self.command.words, self.command.usage))
    }
}
