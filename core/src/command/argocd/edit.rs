//! `argocd app create`, `set`, `unset` and `delete`. Unlike kubectl, Argo CD's server checks the repository and the
//! project first (`validateAndNormalizeApp`), and deletes what an Application deployed unless told not to.

use std::borrow::Borrow;

use sai_kinds::application::{NAMESPACE, RESOURCES_FINALIZER};
use sai_kinds::views::{Application, ApplicationSource};
use sai_lang::yaml;

use super::wait::{self, Watch};
use super::{find, korean, named_or_selected, options, rpc_error};
use crate::api::Refusal;
use crate::cluster::{Cluster, Context, apply};
use crate::command::{Args, CommandError, CommandResult, Output};
use crate::controllers::application::revision;
use crate::controllers::application::{source, spec};
use crate::korean::Korean;
use crate::korean::application::{stands_in, unreadable};
use crate::reason::application::{SourceError, SpecFlaw};
use crate::world::git::REMOTE_URL;

pub(super) fn refused(refusal: impl Borrow<Refusal>) -> CommandError {
    let refusal = refusal.borrow();
    rpc_error("InvalidArgument", &refusal.to_string(), refusal.korean())
}

fn validate(cluster: &Cluster, app: &Application, reads_git: bool) -> Result<(), CommandError> {
    let invalid = |message: String, help: String| {
        let description = format!("application spec for {} is invalid: InvalidSpecError: {message}", app.name());
        rpc_error("InvalidArgument", &description, help)
    };
    if app.namespace() != NAMESPACE {
        let description = format!("namespace '{}' is not permitted", app.namespace());
        return Err(rpc_error("Unknown", &description, korean::OTHER_NAMESPACE));
    }
    spec::validate(cluster, app).map_err(|flaws| match &flaws[0] {
        SpecFlaw::NoProject(name) => {
            let description = format!("app is not allowed in project \"{name}\", or the project does not exist");
            rpc_error("InvalidArgument", &description, korean::no_project(name))
        }
        flaw => invalid(flaw.to_string(), flaw.korean()),
    })?;
    let read = || source::load(app, app.spec().all_sources(), &revision::newest(cluster, app)?);
    match reads_git.then(read) {
        Some(Err(error @ SourceError::Failed { fault: _, .. })) => {
            let cause = error.to_string().split_once("rpc error: ").map(|(_, cause)| format!("rpc error: {cause}"));
            let path = app.spec().all_sources()[0].path();
            Err(invalid(
                format!("Unable to generate manifests in {path}: {}", cause.unwrap_or_default()),
                error.korean(),
            ))
        }
        // What the simulator cannot tell, the controller will ask.
        _ => Ok(()),
    }
}

fn respell(app: &mut Application) {
    let spec = app.spec().marshalled();
    app.set_spec(spec).spec_mut().normalize();
}

fn from_file(ctx: &Context, args: &Args, file: &str) -> Result<Vec<Application>, CommandError> {
    let text = args.read(ctx, file).ok_or_else(|| CommandError::korean(korean::no_file(file)))?;
    let documents = yaml::parse(&text).map_err(|problems| CommandError::korean(unreadable(file, &problems[0])))?;
    let objects = documents.iter().map(|document| &document.value).filter(|object| !object.is_null());
    let apps: Option<Vec<_>> = objects.map(|object| Application::cast(object).cloned()).collect();
    apps.filter(|apps| !apps.is_empty()).ok_or_else(|| CommandError::korean(korean::not_an_application(file)))
}

pub(super) fn create(ctx: &mut Context, args: &Args) -> CommandResult {
    let name = args.positional.first().map(String::as_str).or(args.value("--name"));
    let apps = match args.value("--file") {
        Some(file) => from_file(ctx, args, file)?,
        None => vec![Application::named("", name.ok_or_else(|| args.misused())?)],
    };
    let mut output = Output::default();
    for mut app in apps {
        let metadata = app.metadata_mut();
        if let Some(name) = name {
            metadata.set_name(name.strip_prefix("argocd/").unwrap_or(name));
        }
        if metadata.namespace().is_empty() {
            metadata.set_namespace(args.value("--app-namespace").unwrap_or(NAMESPACE));
        }
        metadata.labels_mut().extend(options::pairs(args, "--label")?);
        metadata.annotations_mut().extend(options::pairs(args, "--annotations")?);
        if args.is_set("--set-finalizer") {
            app.keep_finalizer(RESOURCES_FINALIZER, true);
        }
        let project = app.spec().project_name().to_owned();
        options::set_spec(args, app.clear_operation().spec_mut().set_project(project))?;
        if app.spec().sources().is_empty() {
            options::set_source(ctx, args, app.spec_mut().source_mut())?;
        }
        respell(&mut app);
        validate(ctx.cluster, &app, args.value("--validate") != Some("false"))?;
        output.printed += &format!("application '{}' {}\n", app.name(), store(ctx, args, &app)?);
        output.help = app.spec().stand_in_repository(REMOTE_URL).map(stands_in).unwrap_or_default();
    }
    Ok(output)
}

/// Creating the same again changes nothing, and another one only with `--upsert`.
fn store(ctx: &mut Context, args: &Args, app: &Application) -> Result<&'static str, CommandError> {
    let Ok(existing) = find(ctx.cluster, app.name()) else {
        return apply::create(ctx, app.json()).map(|_| "created").map_err(refused);
    };
    let mut merged = Application::clone(&existing);
    merged.set_spec(app.spec()).metadata_mut().set_finalizers(app.metadata().finalizers());
    app.labels().iter().for_each(|(key, value)| merged.set_label(key, value));
    app.metadata().annotations().iter().for_each(|(key, value)| merged.set_annotation(key, value));
    if merged == *existing {
        return Ok("unchanged");
    }
    if !args.is_set("--upsert") {
        let description = "existing application spec is different, use upsert flag to force update";
        return Err(rpc_error("InvalidArgument", description, korean::EXISTS));
    }
    ctx.try_replace(&app.reference(), merged).map_err(refused)?;
    Ok("updated")
}

/// The one source, or the one that `--source-position` counts.
fn chosen_source<'a>(args: &Args, app: &'a mut Application) -> Result<&'a mut ApplicationSource, CommandError> {
    if app.spec().sources().is_empty() {
        return Ok(app.spec_mut().source_mut());
    }
    let index = args.number("--source-position")?.and_then(|position| usize::try_from(position).ok()?.checked_sub(1));
    let printed =
        "Source position should be specified and must be greater than 0 for applications with multiple sources";
    let sources = app.spec_mut().sources_mut();
    index
        .and_then(|index| sources.get_mut(index))
        .ok_or_else(|| CommandError::new(printed, korean::WHICH_SOURCE.into()))
}

pub(super) fn set(ctx: &mut Context, args: &Args) -> CommandResult {
    let mut app = Application::clone(&*find(ctx.cluster, args.required(0)?)?);
    let is_of_other_tool = matches!(app.status().source_type(), "Directory" | "Kustomize");
    if args.value("--parameter").is_some() && is_of_other_tool {
        return Err(CommandError::new(
            "Parameters can only be set against Helm applications",
            korean::PARAMETERS_ARE_HELMS.into(),
        ));
    }
    options::set_spec(args, app.spec_mut())?;
    options::set_source(ctx, args, chosen_source(args, &mut app)?)?;
    update(ctx, app, args.value("--validate") != Some("false"))
}

pub(super) fn unset(ctx: &mut Context, args: &Args) -> CommandResult {
    let mut app = Application::clone(&*find(ctx.cluster, args.required(0)?)?);
    options::unset_source(args, chosen_source(args, &mut app)?);
    update(ctx, app, false)
}

fn update(ctx: &mut Context, mut app: Application, reads_git: bool) -> CommandResult {
    let before = find(ctx.cluster, app.name())?;
    respell(&mut app);
    validate(ctx.cluster, &app, reads_git)?;
    let is_unnoticed = app.spec() != before.spec() && !app.is_refreshed_after(before.spec());
    let hint = if is_unnoticed { korean::at_next_refresh(app.name()) } else { String::new() };
    ctx.try_replace(&app.reference(), app).map_err(refused)?;
    Ok(Output::hinted(String::new(), hint))
}

pub(super) fn delete(ctx: &mut Context, args: &Args) -> CommandResult {
    let finalizer = match (args.value("--cascade") != Some("false"), args.value("--propagation-policy")) {
        (false, None) => None,
        (true, None) => Some(RESOURCES_FINALIZER.to_owned()),
        (true, Some(policy @ ("foreground" | "background"))) => Some(format!("{RESOURCES_FINALIZER}/{policy}")),
        (_, Some(policy)) => {
            let help = korean::one_of("--propagation-policy", "foreground, background (--cascade=false 옵션 없이)");
            return Err(rpc_error("InvalidArgument", &format!("invalid propagation policy: {policy}"), help));
        }
    };
    let apps = named_or_selected(ctx.cluster, args)?;
    for app in &apps {
        let mut changed = Application::clone(app);
        match &finalizer {
            Some(name) if !app.is_terminating() => changed.keep_finalizer(name, true),
            Some(_) => {}
            None => {
                while let Some(name) = changed.cascade_finalizer().map(str::to_owned) {
                    changed.keep_finalizer(&name, false);
                }
            }
        }
        ctx.try_replace(&app.reference(), changed).map_err(refused)?;
        ctx.delete(&app.reference());
    }
    let printed = apps.iter().map(|app| format!("application '{}' deleted\n", app.name())).collect();
    let watch = Watch { deletion: true, ..Watch::default() };
    let wait = args.is_set("--wait").then(|| wait::following(apps.iter().map(|app| app.reference()).collect(), watch));
    Ok(Output { printed, wait, ..Output::default() })
}
