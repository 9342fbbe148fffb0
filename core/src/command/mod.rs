//! The command line: `kubectl`, `kubectl argo rollouts`, `argo`, `argocd` and `git`.

mod argo;
mod argocd;
mod args;
mod git;
mod kubectl;
mod render;
mod rollouts;
mod sleep;
pub(crate) mod table;

pub(crate) use crate::cluster::process::{CommandError, CommandResult, Output, Wait};
pub(crate) use args::Args;

use crate::cluster::Context;
use crate::cluster::process::Caller;
use crate::korean::command as korean;
use crate::step::Outcome;

/// One command, for running it, for `help` and for completion.
pub struct Command {
    /// The words that choose it, as `kubectl apply`.
    pub words: &'static str,
    /// What follows them, for people: `-f FILE`.
    pub usage: &'static str,
    /// The flags that it takes, as `-f|--filename= --wait`. A trailing `=` marks one that takes a value.
    /// `-n|--namespace=` goes without saying, except for `git`.
    pub flags: &'static str,
    /// What it does, in Korean.
    pub about: &'static str,
    pub(crate) run: fn(&mut Context, &Args) -> CommandResult,
}

impl Command {
    /// Every spelling of every flag.
    pub fn flag_names(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.flags.split_whitespace().flat_map(|flag| flag.trim_end_matches('=').split('|'))
    }
}

const HELP: Command = Command { words: "help", usage: "[COMMAND]", flags: "", about: korean::ABOUT_HELP, run: help };

const GROUPS: &[&[Command]] = &[
    kubectl::COMMANDS,
    rollouts::COMMANDS,
    argo::COMMANDS,
    argocd::COMMANDS,
    git::COMMANDS,
    render::COMMANDS,
    &[sleep::COMMAND, HELP],
];

pub fn all() -> impl Iterator<Item = &'static Command> {
    GROUPS.iter().copied().flatten()
}

/// The command that a line would run.
pub fn find(line: &str) -> Option<&'static Command> {
    args::command_of(&split(line).ok()?)
}

fn split(line: &str) -> Result<Vec<String>, CommandError> {
    let line = line.trim();
    let line = line.strip_prefix("$ ").unwrap_or(line);
    if line.starts_with('#') {
        return Ok(Vec::new());
    }
    let mut quote = None;
    for character in line.chars() {
        match (quote, character) {
            (None, '\'' | '"') => quote = Some(character),
            (Some(open), _) if open == character => quote = None,
            (None, '|' | '&' | ';' | '>' | '<' | '`') => return Err(CommandError::korean(korean::no_shell(character))),
            (None, '‘' | '’' | '“' | '”' | '–' | '—' | '\u{a0}' | '\u{3000}') => {
                return Err(CommandError::korean(korean::look_alike(character)));
            }
            _ => {}
        }
    }
    let mut words = shlex::split(line).ok_or_else(|| CommandError::korean(korean::OPEN_QUOTE.to_owned()))?;
    if let Some(program) = words.first_mut().filter(|program| *program == "k") {
        "kubectl".clone_into(program);
    }
    Ok(words)
}

/// As a controller runs a command: nothing waits for it.
pub(crate) fn run_at_once(ctx: &mut Context, line: &str) -> Outcome {
    Outcome::of(run(ctx, line))
}

pub(crate) fn run(ctx: &mut Context, line: &str) -> CommandResult {
    let mut words = split(line)?;
    if words.is_empty() {
        return Ok(Output::default());
    }
    if words.iter().any(|word| word == "--help" || word == "-h") {
        words.retain(|word| !word.starts_with('-'));
        return listing(args::command_of(&words).map_or(&words.join(" "), |command| command.words));
    }
    let args = args::read(&words, Caller::default(), ctx.cluster)?;
    (args.command.run)(ctx, &args)
}

/// Names the first word that leads to no command, and the words that would.
fn unknown(words: &[String]) -> CommandError {
    let mut known_prefix = String::new();
    for word in words.iter().map(String::as_str).chain([""]) {
        let rests = all().filter_map(|command| command.words.strip_prefix(&known_prefix));
        let mut choices: Vec<_> = rests.filter_map(|rest| rest.split(' ').next()).collect();
        choices.sort();
        choices.dedup();
        if !choices.contains(&word) {
            return CommandError::korean(korean::unknown_command(&known_prefix, word, &choices));
        }
        known_prefix = format!("{known_prefix}{word} ");
    }
    CommandError::korean(korean::unknown_command(&known_prefix, "", &[]))
}

fn help(_: &mut Context, args: &Args) -> CommandResult {
    listing(&args.positional.join(" "))
}

fn listing(prefix: &str) -> CommandResult {
    let commands: Vec<_> = all().filter(|command| command.words.starts_with(prefix)).collect();
    if commands.is_empty() {
        return Err(unknown(&prefix.split(' ').map(str::to_owned).collect::<Vec<_>>()));
    }
    let mut text = String::new();
    for command in &commands {
        text += &format!("{} {}\n    {}\n", command.words, command.usage, command.about);
    }
    if let [command] = commands[..]
        && !command.flags.is_empty()
    {
        text += &format!("    {}\n", command.flag_names().collect::<Vec<_>>().join(" "));
    }
    Ok(text.into())
}
