//! `helm template`. Argo CD installs no release, so neither does Sai.

use std::rc::Rc;

use sai_lang::path;
use sai_render::helm::{self, Flags, Release, Section, SetKind};
use sai_render::{Error, Unknown, Unsupported};

use super::{korean, refusal, remember};
use crate::cluster::Context;
use crate::command::{Args, CommandError, CommandResult, Output};

const SET_FLAGS: [(&str, SetKind); 3] =
    [("--set-json", SetKind::Json), ("--set", SetKind::Typed), ("--set-string", SetKind::Text)];

fn remote(what: Unsupported, name: &str) -> CommandError {
    refusal("Error", &Error::Unknown(Unknown { what, name: name.to_owned() }))
}

fn read(ctx: &Context, args: &Args, name: &str) -> Result<Rc<str>, CommandError> {
    if name.contains("://") {
        return Err(remote(Unsupported::RemoteFile, name));
    }
    let absent = || CommandError::new(format!("Error: open {name}: no such file or directory"), korean::no_file(name));
    args.read(ctx, name).ok_or_else(absent)
}

/// A name that is no folder here, such as `bitnami/redis`, is a chart in a repository.
fn chart_folder(ctx: &Context, args: &Args, chart: &str) -> Result<String, CommandError> {
    let folder = path::clean(&args.path(chart));
    let is_here = ctx.cluster.files.keys().any(|name| path::below(&folder, name).is_some());
    match is_here && args.optional("--repo").is_none() {
        true => Ok(folder),
        false if chart.starts_with(['.', '/']) || !chart.contains('/') && args.optional("--repo").is_none() => {
            Err(CommandError::new(format!("Error: path \"{chart}\" not found"), korean::no_chart(chart)))
        }
        false => Err(remote(Unsupported::RemoteChart, chart)),
    }
}

fn flags(ctx: &Context, args: &Args) -> Result<Flags, CommandError> {
    let mut flags = Flags::default();
    for name in args.listed("--values") {
        flags.files.push((args.path(name), read(ctx, args, name)?));
    }
    for (flag, kind) in SET_FLAGS {
        flags.sets.extend(args.values(flag).map(|line| (kind, line.to_owned())));
    }
    for line in args.listed("--set-file") {
        let (key, name) = line.split_once('=').ok_or_else(|| args.misused())?;
        flags.sets.push((SetKind::Literal, format!("{key}={}", read(ctx, args, name)?)));
    }
    flags.sets.extend(args.values("--set-literal").map(|line| (SetKind::Literal, line.to_owned())));
    Ok(flags)
}

fn sections(ctx: &Context, folder: &str, release: &Release, flags: &Flags) -> Result<Vec<Section>, CommandError> {
    helm::template(&ctx.cluster.files, folder, release, flags).map_err(|error| refusal("Error", &error))
}

pub(super) fn template(ctx: &mut Context, args: &Args) -> CommandResult {
    let (name, chart) = match args.positional.as_slice() {
        [chart] => (args.value("--name-template").unwrap_or(helm::DEFAULT_RELEASE), chart),
        [name, chart] => (name.as_str(), chart),
        _ => return Err(args.misused()),
    };
    let release = Release {
        name: name.to_owned(),
        namespace: args.namespace().to_owned(),
        kube_version: args.value("--kube-version").map(str::to_owned),
        api_versions: args.listed("--api-versions").map(str::to_owned).collect(),
        includes_crds: args.is_set("--include-crds"),
        skips_hooks: args.is_set("--no-hooks"),
        skips_tests: args.is_set("--skip-tests"),
        skips_schema: args.is_set("--skip-schema-validation"),
        is_upgrade: args.is_set("--is-upgrade"),
        now: ctx.now(),
        seed: ctx.now().unix_seconds().unsigned_abs(),
    };
    let sections = sections(ctx, &chart_folder(ctx, args, chart)?, &release, &flags(ctx, args)?)?;
    remember(ctx, sections.iter().flat_map(|section| section.manifests().unwrap_or_default()));
    match args.values("--show-only").collect::<Vec<_>>().as_slice() {
        [] => Ok(helm::printed(&sections).into()),
        only => helm::printed_only(&sections, only).map(Output::from).map_err(|error| refusal("Error", &error)),
    }
}

pub(super) fn dependency(ctx: &mut Context, args: &Args) -> CommandResult {
    if !matches!(args.required(0)?, "build" | "update" | "up") {
        return Err(args.misused());
    }
    let folder = chart_folder(ctx, args, args.positional.get(1).map_or(".", String::as_str))?;
    helm::check_dependencies(&ctx.cluster.files, &folder).map_err(|error| refusal("Error", &error))?;
    Ok(Output::hinted(String::new(), korean::DEPENDENCIES_ARE_HERE.to_owned()))
}

/// Any other subcommand.
pub(super) fn other(_: &mut Context, args: &Args) -> CommandResult {
    let advice = match args.required(0)? {
        "version" => return Ok(format!("{}\n", helm::VERSION).into()),
        "create" => korean::NO_CREATE,
        "lint" => korean::NO_LINT,
        "pull" | "fetch" | "search" | "show" | "inspect" | "push" | "package" | "registry" | "repo" => {
            korean::NO_REPOSITORY
        }
        _ => korean::NO_RELEASE,
    };
    Err(CommandError::korean(advice.to_owned()))
}
