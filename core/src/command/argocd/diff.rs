//! `argocd app diff` and `manifests`.

use std::ops::Range;

use sai_kinds::application::REFRESH;
use sai_kinds::views::{Application, Object};
use sai_lang::yaml;
use serde_json::Value;
use similar::{DiffTag, TextDiff};

use super::{find, korean, own_question, source_error};
use crate::cluster::{Cluster, Context};
use crate::command::{Args, CommandError, CommandResult};
use crate::controllers::application::revision;
use crate::controllers::application::{Comparison, Resource, compared_sides};

fn compare(cluster: &Cluster, app: &Application, revision: Option<&str>) -> Result<Comparison, CommandError> {
    let revisions = match revision {
        Some(revision) => revision::resolve(cluster, app.spec().all_sources(), &[revision]),
        None => revision::last_read(cluster, app),
    };
    let comparison = revisions.and_then(|revisions| Comparison::at(cluster, app, &revisions));
    comparison.map_err(|error| source_error(cluster, app, &error))
}

fn as_yaml(object: &Value) -> String {
    if object.is_null() { String::new() } else { yaml::to_string(object) }
}

pub(super) fn manifests(ctx: &mut Context, args: &Args) -> CommandResult {
    let app = find(ctx.cluster, args.required(0)?)?;
    let is_live = match args.value("--source") {
        None | Some("git") => false,
        Some("live") => true,
        Some(other) => {
            return Err(CommandError::new(
                format!("Unknown source type '{other}'"),
                korean::one_of("--source", "git, live"),
            ));
        }
    };
    let comparison = compare(ctx.cluster, &app, args.value("--revision"))?;
    let sides = comparison.resources.iter().filter_map(|resource| match is_live {
        true => Some(compared_sides(Some(resource.live.as_deref()?), None, &[]).0),
        false => Some(compared_sides(None, Some(resource.manifest.as_deref()?), &[]).1),
    });
    Ok(sides.map(|object| format!("---\n{}\n", as_yaml(&object))).collect::<String>().into())
}

pub(super) fn diff(ctx: &mut Context, args: &Args) -> CommandResult {
    let app = find(ctx.cluster, args.required(0)?)?;
    if let Some(question) = own_question(ctx.cluster, &app).filter(|_| !app.status().has_resources()) {
        return Err(question);
    }
    let newest = (args.is_set("--refresh") || args.is_set("--hard-refresh")).then_some("");
    if newest.is_some() {
        ctx.update(&app.reference(), |app| Application::of_mut(app).set_annotation(REFRESH, "normal"));
    }
    let comparison = compare(ctx.cluster, &app, args.value("--revision").or(newest))?;
    let differing = comparison.resources.iter().filter(|resource| resource.status.is_some() && !resource.is_synced());
    let text: String = differing.map(|resource| difference(&app, resource)).collect();
    if text.is_empty() || args.value("--exit-code") == Some("false") {
        return Ok(text.into());
    }
    Err(CommandError::korean(korean::HAS_DIFFERENCES.to_owned()).after(text))
}

/// What `diff` prints for the two as YAML.
fn difference(app: &Application, resource: &Resource) -> String {
    let (live, git) =
        compared_sides(resource.live.as_deref(), resource.manifest.as_deref(), app.spec().ignore_differences());
    let (live, git, object) = (as_yaml(&live), as_yaml(&git), Object::of(resource.either()));
    let mut text =
        format!("\n===== {}/{} {}/{} ======\n", object.group(), object.kind(), object.namespace(), object.name());
    let lines = TextDiff::from_lines(&live, &git);
    for (tag, old, new) in lines.ops().iter().map(|change| change.as_tag_tuple()) {
        let (letter, between) = match tag {
            DiffTag::Equal => continue,
            DiffTag::Insert => ('a', ""),
            DiffTag::Delete => ('d', ""),
            DiffTag::Replace => ('c', "---\n"),
        };
        text += &format!("{}{letter}{}\n", numbers(&old), numbers(&new));
        text.extend(lines.old_slices()[old].iter().map(|line| format!("< {line}")));
        text += between;
        text.extend(lines.new_slices()[new].iter().map(|line| format!("> {line}")));
    }
    text
}

fn numbers(lines: &Range<usize>) -> String {
    if lines.len() > 1 { format!("{},{}", lines.start + 1, lines.end) } else { lines.end.to_string() }
}
