//! `help`, and what is said of a command that is not there.

use super::{Args, Command, CommandError, CommandResult, all};
use crate::cluster::Context;
use crate::korean::command as korean;

pub(super) const COMMAND: Command =
    Command { words: "help", usage: "[COMMAND]", flags: "", about: korean::ABOUT_HELP, run: help };

fn help(_: &mut Context, args: &Args) -> CommandResult {
    listing(&args.positional.join(" "))
}

pub(super) fn listing(prefix: &str) -> CommandResult {
    let commands: Vec<_> = all().filter(|command| command.words.starts_with(prefix)).collect();
    let mut programs = Vec::from_iter(sai_shell::program_names());
    let is_about_shell = prefix.is_empty() || programs.contains(&prefix);
    if commands.is_empty() && !is_about_shell {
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
    if is_about_shell {
        programs.sort_unstable();
        text += &korean::about_the_shell(
            &programs.chunks(12).map(|row| format!("    {}\n", row.join(" "))).collect::<String>(),
        );
    }
    Ok(text.into())
}

/// Names the first word that leads to no command, and the words that would.
pub(super) fn unknown(words: &[String]) -> CommandError {
    let mut known_prefix = String::new();
    for word in words.iter().map(String::as_str).chain([""]) {
        let rests = all().filter_map(|command| command.words.strip_prefix(&known_prefix));
        let mut choices: Vec<_> = rests.filter_map(|rest| rest.split(' ').next()).collect();
        choices.sort_unstable();
        choices.dedup();
        if choices.contains(&word) {
            known_prefix = format!("{known_prefix}{word} ");
        } else if known_prefix.is_empty() {
            choices.extend(sai_shell::program_names());
            let help = korean::unknown_program(word, &choices);
            return CommandError::new(format!("bash: {word}: command not found"), help).with_code(127);
        } else {
            return CommandError::korean(korean::unknown_command(&known_prefix, word, &choices));
        }
    }
    CommandError::korean(korean::unknown_command(&known_prefix, "", &[]))
}
