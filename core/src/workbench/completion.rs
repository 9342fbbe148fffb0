//! Completes the last word of a command line from the commands, the files and the cluster.

use std::collections::BTreeSet;

use sai_lang::json::Json;

use super::manifest::shell_word;
use crate::command::{self, Command};
use crate::store::Store;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Completion {
    /// Every word that fits, in order.
    pub words: Vec<String>,
    /// The line with as much added as all of them share.
    pub line: String,
}

pub fn complete(line: &str, files: &[String], store: &Store) -> Completion {
    let begun = line.rsplit([' ', '\n', '|', ';', '(', '<', '>']).next().unwrap_or_default();
    let before = &line[..line.len() - begun.len()];
    let last_command = before.rsplit(['\n', '|', ';', '&', '(']).next().unwrap_or_default();
    let leads_to_command = |word: &&str| ["$", "do", "then", "else", "if", "while", "until", "watch"].contains(word);
    let mut typed: Vec<&str> = last_command.split_whitespace().skip_while(leads_to_command).collect();
    if let Some(program) = typed.first_mut().filter(|program| **program == "k") {
        *program = "kubectl";
    }
    let mut choices = BTreeSet::new();
    choices.extend(subcommands(typed.strip_prefix(&["help"]).unwrap_or(&typed)));
    match command::find(&typed.join(" ")) {
        _ if before.trim_end().ends_with(['<', '>']) => choices = files.iter().map(|file| shell_word(file)).collect(),
        Some(command) => choices.extend(arguments(command, &typed, begun, files, store)),
        None if typed.is_empty() => choices.extend(sai_shell::program_names().map(str::to_owned)),
        None if choices.is_empty() => choices.extend(files.iter().map(|file| shell_word(file))),
        None => {}
    }
    let words: Vec<String> = choices.into_iter().filter(|word| word.starts_with(begun)).collect();
    let line = match &words[..] {
        [] => line.to_owned(),
        [only] => format!("{before}{only} "),
        [first, .., last] => {
            let shared = first.chars().zip(last.chars()).take_while(|(one, other)| one == other);
            before.chars().chain(shared.map(|(character, _)| character)).collect()
        }
    };
    Completion { words, line }
}

fn subcommands<'a>(typed: &'a [&str]) -> impl Iterator<Item = String> + 'a {
    command::all().filter_map(move |command| {
        let mut words = command.words.split(' ');
        typed.iter().all(|word| words.next() == Some(word)).then(|| words.next())?.map(str::to_owned)
    })
}

fn arguments(command: &Command, typed: &[&str], begun: &str, files: &[String], store: &Store) -> Vec<String> {
    let files = || files.iter().map(|file| shell_word(file)).collect();
    let names = |kind: &str| {
        let of_kind = store.all().filter(|object| object.kind().eq_ignore_ascii_case(kind));
        of_kind.map(|object| object.name().to_owned()).collect()
    };
    let last = typed.last().copied().unwrap_or_default();
    let words: Vec<&str> = command.words.split(' ').collect();
    match words[..] {
        _ if begun.starts_with('-') => command.flag_names().map(str::to_owned).collect(),
        _ if ["-f", "--filename"].contains(&last) => files(),
        _ if ["-o", "--output"].contains(&last) => ["json", "wide", "yaml"].map(str::to_owned).into(),
        ["curl" | "wget"] => names("Service"),
        ["kubectl", "port-forward"] => {
            store.of_kind("Service").map(|service| format!("svc/{}", service.name())).collect()
        }
        ["git", ..] | ["argo", "submit" | "lint"] => files(),
        ["argo", ..] => names("Workflow"),
        ["argocd", ..] => names("Application"),
        ["kubectl", "argo", _, "get" | "list" | "retry" | "terminate"] if typed.len() == words.len() => {
            command.usage.split(' ').next().unwrap_or_default().split('|').map(str::to_owned).collect()
        }
        ["kubectl", "argo", _, "list"] => Vec::new(),
        ["kubectl", "argo", _, "get" | "retry" | "terminate"] => names(kind_named(last)),
        ["kubectl", "argo", ..] => names("Rollout"),
        ["kubectl", "logs"] => names("Pod"),
        ["kubectl", "apply" | "create"] => vec!["-f".to_owned()],
        ["kubectl", _] if typed.len() == 2 => store.all().map(|object| object.kind().to_lowercase()).collect(),
        ["kubectl", _] => names(kind_named(last)),
        _ => Vec::new(),
    }
}

fn kind_named(word: &str) -> &str {
    match word {
        "po" => "pod",
        "rs" => "replicaset",
        "ro" => "rollout",
        "svc" => "service",
        "wf" => "workflow",
        "ingress" | "ingresses" => "ingress",
        _ => word.strip_suffix('s').unwrap_or(word),
    }
}
