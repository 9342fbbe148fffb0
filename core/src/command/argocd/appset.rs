//! `argocd appset`.

use std::rc::Rc;

use sai_kinds::application::NAMESPACE;
use sai_kinds::selector;
use sai_kinds::views::{AppProject, ApplicationSet, ApplicationSpec};
use sai_lang::yaml;
use serde_json::Value;

use super::edit::refused;
use super::show::{go_time, source_lines};
use super::{as_data, cells, korean, labelled, rpc_error};
use crate::cluster::{Context, apply};
use crate::command::{Args, CommandError, CommandResult, Output, table};
use crate::korean::application::unreadable;

fn find(ctx: &Context, name: &str) -> Result<Rc<ApplicationSet>, CommandError> {
    let name = name.strip_prefix("argocd/").unwrap_or(name);
    let missing = || {
        let description = format!("error getting ApplicationSet: applicationset.argoproj.io \"{name}\" not found");
        rpc_error("NotFound", &description, korean::no_set(name))
    };
    ctx.get(&ApplicationSet::address(NAMESPACE, name)).map(ApplicationSet::shared).ok_or_else(missing)
}

fn qualified_name(set: &ApplicationSet) -> String {
    format!("{NAMESPACE}/{}", set.name())
}

/// With its tags unfilled.
fn template(set: &ApplicationSet) -> &ApplicationSpec {
    ApplicationSpec::of(set.spec().template().spec().json())
}

pub(super) fn list(ctx: &mut Context, args: &Args) -> CommandResult {
    let parse = |text| selector::parse(text).ok_or_else(|| CommandError::korean(korean::bad_selector(text)));
    let wanted = args.value("--selector").map(parse).transpose()?.unwrap_or_default();
    let mut sets: Vec<_> =
        ctx.store().list(ApplicationSet::KIND, NAMESPACE).into_iter().map(ApplicationSet::shared).collect();
    sets.retain(|set| {
        let is_in_project = args.values("--project").any(|name| name == template(set).project_name());
        selector::selects(&wanted, set.labels().json()) && (is_in_project || args.value("--project").is_none())
    });
    if let Some(data) = as_data(args, &["wide", "name"], || sets.iter().map(|set| Value::from(&**set)).collect())? {
        return Ok(data.into());
    }
    if args.value("--output") == Some("name") {
        return Ok(sets.iter().map(|set| qualified_name(set) + "\n").collect::<String>().into());
    }
    let header = "NAME|PROJECT|SYNCPOLICY|HEALTH|CONDITIONS|REPO|PATH|TARGET";
    Ok(table::with_header(header, sets.iter().map(|set| row(set)), 2).into())
}

/// The real client prints the policy and the conditions as Go prints its structs.
fn row(set: &ApplicationSet) -> Vec<String> {
    let policy = set.spec().sync_policy().present().map_or("nil".to_owned(), |policy| {
        let word = policy.applications_sync().map_or("nil".to_owned(), |word| format!("*{word}"));
        let preserves = policy.preserve_resources_on_deletion();
        format!("&ApplicationSetSyncPolicy{{PreserveResourcesOnDeletion:{preserves},ApplicationsSync:{word},}}")
    });
    let conditions = set.status().conditions().iter().filter(|condition| condition.is_true()).map(|condition| {
        let since = go_time(condition.last_transition_time());
        format!("{{{} {} {since} True {}}}", condition.type_(), condition.message(), condition.reason())
    });
    let source = &template(set).all_sources()[0];
    cells([
        &qualified_name(set),
        template(set).project(),
        &policy,
        set.status().health().status_text(),
        &format!("[{}]", conditions.collect::<Vec<_>>().join(" ")),
        source.repo_url(),
        source.path(),
        source.target_revision(),
    ])
}

pub(super) fn get(ctx: &mut Context, args: &Args) -> CommandResult {
    shown(args, &*find(ctx, args.required(0)?)?).map(Output::from)
}

fn shown(args: &Args, set: &ApplicationSet) -> Result<String, CommandError> {
    if let Some(data) = as_data(args, &["wide"], || set.into())? {
        return Ok(data);
    }
    let (spec, status) = (template(set), set.status());
    let destination = spec.destination();
    let policy = match (spec.is_automated(), spec.sync_policy().automated().prune()) {
        (false, _) => "<none>",
        (true, false) => "Automated",
        (true, true) => "Automated (Prune)",
    };
    let mut text = labelled([
        ("Name:", qualified_name(set).as_str()),
        ("Project:", spec.project_name()),
        ("Server:", if destination.server().is_empty() { destination.name() } else { destination.server() }),
        ("Namespace:", destination.namespace()),
        ("Health Status:", status.health().status_text()),
    ]);
    text += &source_lines(spec);
    text += &labelled([("SyncPolicy:", policy)]);
    if status.has_conditions() {
        let rows = status.conditions().iter().map(|condition| {
            cells([
                condition.type_(),
                condition.status(),
                condition.message(),
                &go_time(condition.last_transition_time()),
            ])
        });
        text += &format!("\n{}\n", table::with_header("CONDITION|STATUS|MESSAGE|LAST TRANSITION", rows, 2));
    }
    Ok(text)
}

pub(super) fn create(ctx: &mut Context, args: &Args) -> CommandResult {
    let file = args.required(0)?;
    let text = args.read(ctx, file).ok_or_else(|| CommandError::korean(korean::no_file(file)))?;
    let documents = yaml::parse(&text).map_err(|problems| CommandError::korean(unreadable(file, &problems[0])))?;
    let sets: Option<Vec<_>> =
        documents.iter().map(|document| ApplicationSet::cast(&document.value).cloned()).collect();
    let sets = sets.filter(|sets| !sets.is_empty()).ok_or_else(|| CommandError::korean(korean::not_a_set(file)))?;
    let mut output = Output::default();
    for mut set in sets {
        if set.namespace().is_empty() {
            set.metadata_mut().set_namespace(NAMESPACE);
        }
        validate(ctx, &set)?;
        output.stderr += &format!("ApplicationSet '{}' {}\n", set.name(), store(ctx, args, &set)?);
        output.printed += &shown(args, &*find(ctx, set.name())?)?;
    }
    Ok(output)
}

/// Unlike kubectl, Argo CD's server must know the project, to tell whether the user may make Applications in it.
fn validate(ctx: &Context, set: &ApplicationSet) -> Result<(), CommandError> {
    let project = template(set).project();
    if project.contains("{{") {
        let description = "error validating ApplicationSets: the Argo CD API does not currently support creating \
            ApplicationSets with templated `project` fields";
        Err(rpc_error("Unknown", description, korean::TEMPLATED_PROJECT))
    } else if set.namespace() != NAMESPACE {
        Err(rpc_error("Unknown", &format!("namespace '{}' is not permitted", set.namespace()), korean::SET_NAMESPACE))
    } else if ctx.get(&AppProject::address(NAMESPACE, project)).is_none() {
        let description = format!("ApplicationSet references project {project} which does not exist");
        Err(rpc_error("InvalidArgument", &description, korean::no_project(project)))
    } else {
        Ok(())
    }
}

fn store(ctx: &mut Context, args: &Args, set: &ApplicationSet) -> Result<&'static str, CommandError> {
    let Ok(existing) = find(ctx, set.name()) else {
        return apply::create(ctx, set.json()).map(|_| "created").map_err(refused);
    };
    let mut merged = ApplicationSet::clone(&existing);
    merged.set_spec(set.spec()).metadata_mut().set_finalizers(set.metadata().finalizers());
    set.labels().iter().for_each(|(key, value)| merged.set_label(key, value));
    set.metadata().annotations().iter().for_each(|(key, value)| merged.set_annotation(key, value));
    if merged == *existing {
        return Ok("unchanged");
    }
    if !args.is_set("--upsert") {
        let description = "existing ApplicationSet spec is different, use upsert flag to force update";
        return Err(rpc_error("InvalidArgument", description, korean::EXISTS));
    }
    ctx.try_replace(&set.reference(), merged).map_err(refused)?;
    Ok("updated")
}

pub(super) fn delete(ctx: &mut Context, args: &Args) -> CommandResult {
    args.required(0)?;
    let mut output = Output::default();
    for name in &args.positional {
        let set = find(ctx, name)?;
        ctx.delete(&set.reference());
        output.printed += &format!("applicationset '{name}' deleted\n");
    }
    Ok(output)
}
