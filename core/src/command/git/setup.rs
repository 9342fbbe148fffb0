//! The lines with which tutorials begin: `clone`, `init`, `remote` and `config`.

use std::collections::BTreeMap;

use super::clone::{Git, URL_SETTING};
use super::{failure, fatal, place, push, remarked};
use crate::cluster::Context;
use crate::command::{Args, CommandError, CommandResult, Output};
use crate::korean::git as korean;
use crate::limits;
use crate::step::Notice;
use crate::world::git::{Head, Local, MAIN, REMOTE_URL};

pub(super) fn clone(ctx: &mut Context, args: &Args) -> CommandResult {
    let url = args.required(0)?;
    let name = url.trim_end_matches('/').trim_end_matches(".git").rsplit(['/', ':']).next().unwrap_or_default();
    let folder = args.positional.get(1).map_or(name, String::as_str);
    if !args.in_container() {
        return Ok(Output::hinted(String::new(), korean::already_cloned(folder)));
    }
    let root = place::prefix(&place::key(args, folder));
    if ctx.cluster.files.keys().any(|file| file.starts_with(&root)) {
        let message = format!("destination path '{folder}' already exists and is not an empty directory.");
        return Err(fatal(message, korean::taken(folder)));
    }
    let (repository, wanted) = (&ctx.cluster.git, args.value("--branch"));
    let commit = repository.pushed(wanted.unwrap_or("HEAD"));
    if let (Some(name), None) = (wanted, commit) {
        return Err(fatal(format!("Remote branch {name} not found in upstream origin"), korean::not_on_remote(name)));
    }
    let mut local = repository.fresh_clone(wanted.unwrap_or("HEAD"), commit);
    local.settings.insert(URL_SETTING.to_owned(), url.to_owned());
    let warning = if commit.is_none() { "warning: You appear to have cloned an empty repository.\n" } else { "" };
    let mut git = place::open(ctx, args, &root, local);
    git.files = git.head_files();
    place::keep(ctx, args, &root, &Default::default(), git)?;
    if url != REMOTE_URL {
        ctx.notice(Notice::unsupported(korean::STANDS_IN.to_owned()));
    }
    let remark = if args.is_set("--quiet") { String::new() } else { format!("Cloning into '{folder}'...\n") };
    Ok(remarked(remark + warning, Output::default()))
}

pub(super) fn init(ctx: &mut Context, args: &Args) -> CommandResult {
    if !args.in_container() {
        let printed = "Reinitialized existing Git repository in .git/\n".to_owned();
        return Ok(Output::hinted(printed, korean::ALREADY_INITIALISED.to_owned()));
    }
    let root = place::prefix(&place::key(args, args.positional.first().map_or(".", String::as_str)));
    if place::find(ctx, args).is_some_and(|(found, _)| found == root) {
        return Ok(format!("Reinitialized existing Git repository in /{root}.git/\n").into());
    }
    let head = Head::Branch(args.value("--initial-branch").unwrap_or(MAIN).to_owned());
    let git = place::open(ctx, args, &root, Local { head, upstreams: BTreeMap::new(), ..Local::default() });
    place::keep(ctx, args, &root, &git.files.clone(), git)?;
    Ok(format!("Initialized empty Git repository in /{root}.git/\n").into())
}

pub(super) fn remote(git: &mut Git, args: &Args) -> CommandResult {
    let url = git.url();
    match args.positional.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [] if args.is_set("--verbose") => Ok(format!("origin\t{url} (fetch)\norigin\t{url} (push)\n").into()),
        [] | ["show"] => Ok("origin\n".to_owned().into()),
        ["get-url" | "show", _] => push::check_remote(args.positional.get(1)).map(|()| format!("{url}\n").into()),
        ["add" | "set-url", "origin", url] => {
            git.local.settings.insert(URL_SETTING.to_owned(), url.to_owned());
            Ok(Output::hinted(String::new(), korean::STANDS_IN.to_owned()))
        }
        ["remove" | "rm", "origin"] => {
            git.local.settings.remove(URL_SETTING);
            Ok(Output::hinted(String::new(), korean::ORIGIN_STAYS.to_owned()))
        }
        ["add" | "set-url" | "remove" | "rm" | "rename", ..] => {
            Err(CommandError::korean(korean::ONE_REMOTE.to_owned()))
        }
        _ => Err(args.misused()),
    }
}

/// The learner has one clone, so its settings are the global ones too.
pub(super) fn config(ctx: &mut Context, args: &Args) -> CommandResult {
    let is_global = args.is_set("--global") || args.is_set("--system");
    if !is_global || !args.in_container() {
        return place::in_clone(ctx, args, |git, args| {
            let mut known: BTreeMap<_, _> = git.outer_settings.iter().cloned().collect();
            known.insert(URL_SETTING.to_owned(), git.url().to_owned());
            configure(args, &mut git.local.settings, known)
        });
    }
    let mut settings = place::outer_settings(&ctx.cluster.files, args).into_iter().collect();
    let output = configure(args, &mut settings, BTreeMap::new())?;
    ctx.cluster.files.insert(place::GLOBAL_SETTINGS.to_owned(), lines(&settings).into());
    Ok(output)
}

fn lines(settings: &BTreeMap<String, String>) -> String {
    settings.iter().map(|(key, value)| format!("{key}={value}\n")).collect()
}

/// `known` holds what can be read from elsewhere.
fn configure(args: &Args, own: &mut BTreeMap<String, String>, mut known: BTreeMap<String, String>) -> CommandResult {
    known.extend(own.clone());
    if args.is_set("--list") {
        return Ok(lines(&known).into());
    }
    let key = args.required(0)?.to_lowercase();
    if !key.contains('.') {
        return Err(failure(format!("error: key does not contain a section: {key}"), korean::SETTING_NAME, 2));
    }
    match args.positional.get(1) {
        _ if args.is_set("--unset") => drop(own.remove(&key)),
        Some(_) if own.len() >= limits::MAX_REFS => return Err(CommandError::korean(korean::too_many_refs())),
        Some(value) => drop(own.insert(key, value.clone())),
        None => {
            return known
                .get(&key)
                .map(|value| format!("{value}\n").into())
                .ok_or_else(|| failure("", korean::no_setting(&key), 1));
        }
    }
    Ok(Output::default())
}
