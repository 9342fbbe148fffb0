//! `kubectl set`: the commands that change a pod template, and `set selector`.

use sai_kinds::ObjectRef;
use sai_kinds::views::{Container, CronJob, Deployment, Pod, PodSpec, Service};
use sai_lang::json::{Json, plain};
use serde_json::{Value, json};

use super::create::pairs;
use super::label::{self, Assignment};
use super::sender::change_each;
use super::targets::{self, BareType, Selection};
use crate::cluster::Context;
use crate::command::{Args, CommandError, CommandResult};
use crate::korean::kubectl as korean;

/// kubectl knows the Go types of built-in kinds only.
pub(super) fn not_built_in(object: &Value) -> CommandError {
    let (kind, version) = (object.kind(), object.text("apiVersion"));
    let printed = format!(
        "error: no kind \"{kind}\" is registered for version \"{version}\" in scheme \"pkg/scheme/scheme.go:28\""
    );
    CommandError::new(printed, korean::only_built_in(kind))
}

fn pod_spec(object: &mut Value) -> Result<&mut PodSpec, CommandError> {
    match object.kind() {
        "Pod" => Ok(Pod::of_mut(object).spec_mut()),
        "CronJob" => Ok(CronJob::of_mut(object).spec_mut().job_template_mut().spec_mut().template_mut().spec_mut()),
        // They all keep their template where a Deployment does.
        "Deployment" | "ReplicaSet" | "StatefulSet" | "DaemonSet" | "Job" => {
            Ok(Deployment::of_mut(object).spec_mut().template_mut().spec_mut())
        }
        _ if !sai_kinds::rules_for(object).is_built_in() => Err(not_built_in(object)),
        _ => Err(CommandError::new(
            "error: the object is not a pod or does not have a pod template",
            korean::NO_POD_TEMPLATE.to_owned(),
        )),
    }
}

/// Changes the containers, init containers too, that a name with `*` in it matches. Matching none is an error.
fn each_container(
    spec: &mut PodSpec,
    pattern: &str,
    mut change: impl FnMut(&mut Container),
) -> Result<(), CommandError> {
    let matches = |name: &str| match pattern.split_once('*') {
        Some((start, end)) => name.strip_prefix(start).is_some_and(|rest| rest.ends_with(end)),
        None => name == pattern,
    };
    let names: Vec<_> = spec.containers().iter().chain(spec.init_containers()).map(|it| it.name()).collect();
    if !names.iter().any(|name| matches(name)) {
        return Err(CommandError::new(
            format!("error: unable to find container named {pattern:?}"),
            korean::no_container(pattern, &names),
        ));
    }
    spec.containers_mut().iter_mut().filter(|it| matches(it.name())).for_each(&mut change);
    if spec.has_init_containers() {
        spec.init_containers_mut().iter_mut().filter(|it| matches(it.name())).for_each(change);
    }
    Ok(())
}

type SpecChange<'a> = &'a dyn Fn(&mut PodSpec) -> Result<(), CommandError>;

/// An object that does not change gets no line.
fn change_templates(ctx: &mut Context, args: &Args, words: &[String], done: &str, change: SpecChange) -> CommandResult {
    change_each(ctx, args, words, BareType::Mistake, &mut |_, object| {
        let before = object.clone();
        change(pod_spec(object)?)?;
        Ok(if *object == before { String::new() } else { done.to_owned() })
    })
}

pub(super) fn image(ctx: &mut Context, args: &Args) -> CommandResult {
    let (words, changes) = label::split(args)?;
    if changes.is_empty() {
        return Err(CommandError {
            printed: "error: at least one image update is required".to_owned(),
            ..args.misused()
        });
    }
    change_templates(ctx, args, words, "image updated", &|spec| {
        changes.iter().try_for_each(|(name, image)| {
            let image = image.ok_or_else(|| args.misused())?;
            each_container(spec, name, |container| _ = container.set_image(image))
        })
    })
}

pub(super) fn env(ctx: &mut Context, args: &Args) -> CommandResult {
    let (words, mut changes) = label::split(args)?;
    changes
        .extend(args.values("--env").filter_map(|word| word.split_once('=')).map(|(name, value)| (name, Some(value))));
    let pattern = args.value("--containers").unwrap_or("*");
    if args.is_set("--list") {
        return list_env(ctx, args, words, pattern);
    }
    let mut variables = referenced(ctx, args)?;
    variables.extend(changes.iter().filter_map(|(name, value)| Some(json!({"name": name, "value": (*value)?}))));
    if variables.is_empty() && changes.is_empty() {
        return Err(CommandError {
            printed: "error: at least one environment variable must be provided".to_owned(),
            ..args.misused()
        });
    }
    change_templates(ctx, args, words, "env updated", &|spec| {
        each_container(spec, pattern, |container| set_variables(container, &variables, &changes))
    })
}

fn set_variables(container: &mut Container, variables: &[Value], changes: &[Assignment]) {
    let env = container.env_mut();
    env.retain(|variable| !changes.contains(&(variable.name(), None)));
    for variable in variables {
        match env.iter_mut().find(|known| known.name() == variable.text("name")) {
            Some(known) => known.json_mut().clone_from(variable),
            None => env.push(variable.clone()),
        }
    }
    if env.is_empty() {
        container.clear_env();
    }
}

/// A variable for each key of the ConfigMap or Secret that `--from` names.
fn referenced(ctx: &Context, args: &Args) -> Result<Vec<Value>, CommandError> {
    let Some(source) = args.value("--from") else { return Ok(Vec::new()) };
    let (word, name) = source.split_once('/').ok_or_else(|| args.misused())?;
    let holder =
        targets::find(ctx.store(), &ObjectRef::new(&targets::kind(ctx.store(), word)?, args.namespace(), name))?;
    let reference = match holder.kind() {
        "ConfigMap" => "configMapKeyRef",
        "Secret" => "secretKeyRef",
        _ => {
            return Err(CommandError {
                printed: "error: unsupported resource specified in --from".to_owned(),
                ..args.misused()
            });
        }
    };
    let is_wanted =
        |key: &&String| args.value("--keys").is_none_or(|keys| keys.split(',').any(|wanted| wanted == *key));
    let variable = |key: &String| {
        let upper = key.to_uppercase().replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
        json!({"name": format!("{}{upper}", args.value("--prefix").unwrap_or_default()), "valueFrom": {reference: {"name": name, "key": key}}})
    };
    Ok(holder.entries("data").map(|(key, _)| key).filter(is_wanted).map(variable).collect())
}

fn list_env(ctx: &mut Context, args: &Args, words: &[String], pattern: &str) -> CommandResult {
    let mut printed = String::new();
    for target in Selection::of(ctx, args, words, BareType::Mistake)?.targets(ctx.store()) {
        let mut object = Value::clone(&*targets::find(ctx.store(), &target)?);
        each_container(pod_spec(&mut object)?, pattern, |container| {
            printed += &format!("# {} {}, container {}\n", target.kind, target.name, container.name());
            printed.extend(container.env().iter().map(|variable| match variable.value_from().present() {
                Some(source) => format!("# {} from {}\n", variable.name(), super::describe::source_of(source.json())),
                None => format!("{}={}\n", variable.name(), plain(&variable.json()["value"])),
            }));
        })?;
    }
    Ok(printed.into())
}

pub(super) fn resources(ctx: &mut Context, args: &Args) -> CommandResult {
    let mut wanted = json!({});
    for side in ["limits", "requests"] {
        wanted.set_or_unset(side, pairs(args, args.listed(&format!("--{side}")))?);
    }
    if wanted == json!({}) {
        let printed =
            "error: you must specify an update to requests or limits (in the form of --requests/--limits)".to_owned();
        return Err(CommandError { printed, ..args.misused() });
    }
    let pattern = args.value("--containers").unwrap_or("*");
    change_templates(ctx, args, &args.positional, "resource requirements updated", &|spec| {
        each_container(spec, pattern, |container| {
            sai_lang::json::merge_patch(container.resources_mut().json_mut(), &wanted)
        })
    })
}

pub(super) fn service_account(ctx: &mut Context, args: &Args) -> CommandResult {
    let (name, words) = args.positional.split_last().ok_or_else(|| args.misused())?;
    change_templates(ctx, args, words, "serviceaccount updated", &|spec| {
        spec.set_service_account_name(name.as_str());
        Ok(())
    })
}

pub(super) fn selector(ctx: &mut Context, args: &Args) -> CommandResult {
    let (labels, words) = args.positional.split_last().ok_or_else(|| args.misused())?;
    let labels = pairs(args, labels.split(','))?;
    change_each(ctx, args, words, BareType::Mistake, &mut |_, object| {
        if Service::cast(object).is_none() {
            return Err(CommandError {
                printed: "error: setting a selector is only supported for Services".to_owned(),
                ..args.misused()
            });
        }
        Service::of_mut(object).spec_mut().set_selector(labels.clone());
        Ok("selector updated".to_owned())
    })
}
