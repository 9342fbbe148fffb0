//! `argocd proj`.

use std::rc::Rc;

use sai_kinds::application::NAMESPACE;
use sai_kinds::views::{AppProject, Destination, KindRule, omit_empty};
use serde_json::Value;

use super::edit::refused;
use super::{as_data, cells, korean, rpc_error};
use crate::cluster::{Context, apply};
use crate::command::{Args, CommandError, CommandResult, Output, table};

fn find(ctx: &Context, args: &Args) -> Result<Rc<AppProject>, CommandError> {
    let name = args.required(0)?;
    let missing =
        || rpc_error("NotFound", &format!("appprojects.argoproj.io \"{name}\" not found"), korean::no_project(name));
    ctx.get(&AppProject::address(NAMESPACE, name)).map(AppProject::shared).ok_or_else(missing)
}

/// Its destinations, repositories, permitted cluster kinds and forbidden kinds, each as the client spells it.
fn rules(project: &AppProject) -> [Vec<String>; 4] {
    let spec = project.spec();
    let kinds = |rules: &[KindRule]| rules.iter().map(|rule| format!("{}/{}", rule.group(), rule.kind())).collect();
    [
        spec.destinations().iter().map(|rule| format!("{},{}", rule.server(), rule.namespace())).collect(),
        spec.source_repos().to_vec(),
        kinds(spec.cluster_resource_whitelist()),
        kinds(spec.namespace_resource_blacklist()),
    ]
}

pub(super) fn list(ctx: &mut Context, args: &Args) -> CommandResult {
    let projects = ctx.store().list(AppProject::KIND, NAMESPACE);
    if let Some(data) =
        as_data(args, &["wide", "name"], || projects.iter().map(|project| Value::clone(project)).collect())?
    {
        return Ok(data.into());
    }
    let projects = projects.iter().map(|project| AppProject::of(project));
    if args.value("--output") == Some("name") {
        return Ok(projects.map(|project| format!("{}\n", project.name())).collect::<String>().into());
    }
    let rows = projects.map(|project| {
        let nouns = ["destinations", "repos", "resources", "resources"];
        let summaries = rules(project).into_iter().zip(nouns).map(|(rules, noun)| match &rules[..] {
            [] => "<none>".to_owned(),
            [one] => one.clone(),
            many => format!("{} {noun}", many.len()),
        });
        cells([project.name(), project.spec().description()]).into_iter().chain(summaries).collect()
    });
    let header = "NAME|DESCRIPTION|DESTINATIONS|SOURCES|CLUSTER-RESOURCE-WHITELIST|NAMESPACE-RESOURCE-BLACKLIST";
    Ok(table::with_header(header, rows, 2).into())
}

pub(super) fn get(ctx: &mut Context, args: &Args) -> CommandResult {
    let project = find(ctx, args)?;
    if let Some(data) = as_data(args, &["wide"], || (&*project).into())? {
        return Ok(data.into());
    }
    let mut rows = vec![cells(["Name:", project.name()]), cells(["Description:", project.spec().description()])];
    let labels = ["Destinations:", "Repositories:", "Allowed Cluster Resources:", "Denied Namespaced Resources:"];
    for (label, rules) in labels.into_iter().zip(rules(&project)) {
        rows.push(cells([label, rules.first().map_or("<none>", String::as_str)]));
        rows.extend(rules.iter().skip(1).map(|rule| cells(["", rule])));
    }
    Ok(table::render(&rows, 1).into())
}

fn destination(server: &str, namespace: &str) -> Destination {
    Destination::build(|destination| {
        destination.set_server(server).set_namespace(namespace);
    })
}

pub(super) fn create(ctx: &mut Context, args: &Args) -> CommandResult {
    let mut project = AppProject::named(NAMESPACE, args.required(0)?);
    let spec = project.spec_mut().set_description(args.value("--description").and_then(omit_empty));
    args.values("--src").for_each(|url| spec.source_repos_mut().push(url));
    for text in args.values("--dest") {
        let wrong = || CommandError::korean(korean::needs_pair("--dest", "SERVER,NAMESPACE"));
        let (server, namespace) = text.split_once(',').ok_or_else(wrong)?;
        spec.destinations_mut().push(destination(server, namespace));
    }
    apply::create(ctx, project.json()).map_err(refused)?;
    Ok(Output::default())
}

fn change(ctx: &mut Context, args: &Args, add: impl FnOnce(&mut AppProject)) -> CommandResult {
    let mut project = AppProject::clone(&*find(ctx, args)?);
    add(&mut project);
    ctx.try_replace(&project.reference(), project).map_err(refused)?;
    Ok(Output::default())
}

pub(super) fn add_source(ctx: &mut Context, args: &Args) -> CommandResult {
    let url = args.required(1)?;
    change(ctx, args, |project| {
        if !project.spec().source_repos().contains(url) {
            project.spec_mut().source_repos_mut().push(url);
        }
    })
}

pub(super) fn add_destination(ctx: &mut Context, args: &Args) -> CommandResult {
    let added = destination(args.required(1)?, args.required(2)?);
    change(ctx, args, |project| {
        if !project.spec().destinations().contains(&added) {
            project.spec_mut().destinations_mut().push(added);
        }
    })
}

pub(super) fn windows(ctx: &mut Context, args: &Args) -> CommandResult {
    let project = find(ctx, args)?;
    let rows = project.spec().sync_windows().iter().enumerate().map(|(id, window)| {
        let [apps, namespaces, clusters] = [window.applications(), window.namespaces(), window.clusters()]
            .map(|names| if names.is_empty() { "-".to_owned() } else { names.join(",") });
        cells([
            &id.to_string(),
            if window.is_open(ctx.now()) == Ok(true) { "Active" } else { "Inactive" },
            window.kind_text(),
            window.schedule(),
            window.duration(),
            &apps,
            &namespaces,
            &clusters,
            if window.manual_sync() { "Enabled" } else { "Disabled" },
            window.time_zone(),
        ])
    });
    let header = "ID|STATUS|KIND|SCHEDULE|DURATION|APPLICATIONS|NAMESPACES|CLUSTERS|MANUALSYNC|TIMEZONE";
    Ok(table::with_header(header, rows, 2).into())
}
