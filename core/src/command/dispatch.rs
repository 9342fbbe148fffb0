//! The command table as a shell sees it: which words are ours to run, and running them.

use sai_kinds::ObjectRef;
use sai_shell::Files;

use super::{CommandResult, all, args, help, network, setup};
use crate::cluster::process::{Caller, Commands};
use crate::cluster::{Cluster, Context};
use crate::world::git::{CLONE_FILE, REMOTE_URL};

pub(crate) const TABLE: Commands = Commands { has, run };

/// In a container, whatever does not concern the simulated cluster is a program that we cannot run.
fn has(cluster: &Cluster, words: &[&str], pod: Option<&ObjectRef>, files: &Files) -> bool {
    let owned: Vec<String> = words.iter().map(|word| (*word).to_owned()).collect();
    let is_program = |name: &String| all().any(|command| command.words.split(' ').next() == Some(name));
    let is_listed = args::full_names(&owned).first().is_some_and(is_program);
    let caller =
        Caller { pod: pod.cloned(), folder: cluster.terminal_folder().to_owned(), stdin: String::new(), job: None };
    if pod.is_none() {
        let is_own = |path: &str| !path.is_empty() && setup::is_in(&cluster.files, &caller.key(path));
        return is_listed || setup::answer(words, is_own).is_some();
    }
    match args::command_of(&owned).map(|command| command.words) {
        _ if words.len() == 1 => is_listed && words != ["help"],
        None | Some("help" | "vi" | "kubectl port-forward") => false,
        Some("curl" | "wget") => network::stays_in_cluster(cluster, &owned, caller),
        // Any address stands for the one repository, unless that is empty and so cannot be the one meant.
        Some("git clone") => words.contains(&REMOTE_URL) || cluster.git.remote_head().is_some(),
        Some("git init") => true,
        Some(_) if words[0] == "git" => {
            words.contains(&"--global") || files.all().any(|(path, _)| path.ends_with(CLONE_FILE))
        }
        Some(_) => true,
    }
}

fn run(ctx: &mut Context, words: &[String], caller: Caller) -> CommandResult {
    let texts: Vec<&str> = words.iter().map(String::as_str).collect();
    let is_own = |path: &str| !path.is_empty() && setup::is_in(&ctx.cluster.files, &caller.key(path));
    if let Some(answer) = setup::answer(&texts, is_own).filter(|_| caller.pod.is_none()) {
        return answer;
    }
    if texts.iter().take_while(|word| **word != "--").any(|word| ["--help", "-h"].contains(word)) {
        let words: Vec<String> = args::full_names(words).into_iter().filter(|word| !word.starts_with('-')).collect();
        return help::listing(args::command_of(&words).map_or(&words.join(" "), |command| command.words));
    }
    let args = args::read(words, caller, ctx.cluster)?;
    (args.command.run)(ctx, &args)
}
