//! `kubectl describe` and `kubectl get events`.

use sai_kinds::ObjectRef;
use sai_lang::json::{Json, plain};
use sai_lang::time::age;
use serde_json::Value;

use super::{columns, get};
use crate::api::admit::LAST_APPLIED;
use crate::cluster::{Cluster, Context};
use crate::command::{Args, CommandResult, Output, table};
use crate::controller::Controller;
use crate::step::Event;

pub(super) fn run(ctx: &mut Context, args: &Args) -> CommandResult {
    let objects = get::named_objects(ctx.store(), args)?;
    let texts: Vec<_> = objects.iter().map(|object| describe(object, ctx.cluster)).collect();
    if texts.is_empty() {
        return Ok(Output::hinted(get::none_found(args), get::elsewhere(ctx.store(), args)));
    }
    Ok(texts.join("\n\n").into())
}

/// Every kind is laid out as kubectl lays out a custom resource.
fn describe(object: &Value, cluster: &Cluster) -> String {
    let mut rest = object.clone();
    rest.unset_annotation(LAST_APPLIED);
    let mut text = format!("Name:         {}\nNamespace:    {}\n", object.name(), object.namespace());
    for (label, path) in [("Labels:", "metadata.labels"), ("Annotations:", "metadata.annotations")] {
        text += &format!("{label:14}{}\n", columns::pairs(&rest.unset(path).unwrap_or_default(), "\n              "));
    }
    rest.unset("metadata.name");
    rest.unset("metadata.namespace");
    write_map(&rest, 0, &mut text);
    let target = ObjectRef::of(object);
    let events = cluster.events.iter().filter(|event| event.object == target && event.time >= object.created_at());
    let mut rows =
        vec![table::header("  Type|Reason|Age|From|Message"), table::header("  ----|------|----|----|-------")];
    rows.extend(events.map(|event| {
        let cells = [
            &format!("  {}", event_type(event)),
            &event.reason,
            &age(cluster.now - event.time),
            source(event),
            &event.message,
        ];
        cells.map(str::to_owned).to_vec()
    }));
    text + &if rows.len() > 2 {
        format!("Events:\n{}", table::render(&rows, 2))
    } else {
        "Events:       <none>\n".to_owned()
    }
}

fn write_map(map: &Value, indent: usize, text: &mut String) {
    let is_scalar = |value: &Value| !value.is_object() && !value.is_array();
    let width =
        map.entries("").filter(|(_, value)| is_scalar(value)).map(|(key, _)| title(key).len()).max().unwrap_or(0);
    for (key, value) in map.entries("") {
        let label = format!("{}{}:", " ".repeat(indent), title(key));
        if is_scalar(value) {
            *text += &format!("{label}{}{}\n", " ".repeat(indent + width + 3 - label.len()), plain(value));
            continue;
        }
        *text += &(label + "\n");
        write_map(value, indent + 2, text);
        for item in value.items("") {
            match item {
                Value::Object(_) => write_map(item, indent + 2, text),
                _ => *text += &format!("{}{}\n", " ".repeat(indent + 2), plain(item)),
            }
        }
    }
}

/// `currentPodHash` as `Current Pod Hash`. A key that is no identifier stays as it is.
fn title(key: &str) -> String {
    if !key.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        return key.to_owned();
    }
    let (mut title, mut after_lower) = (String::new(), false);
    for letter in key.chars() {
        if after_lower && letter.is_ascii_uppercase() {
            title.push(' ');
        }
        title.push(if title.is_empty() { letter.to_ascii_uppercase() } else { letter });
        after_lower = letter.is_ascii_lowercase();
    }
    title.replace("Api ", "API ").replace("Uid", "UID")
}

fn event_type(event: &Event) -> &'static str {
    if event.warning { "Warning" } else { "Normal" }
}

fn source(event: &Event) -> &'static str {
    event.source.map_or("", Controller::component)
}

pub(super) fn event_list(cluster: &Cluster, args: &Args) -> String {
    let events = cluster
        .events
        .iter()
        .filter(|event| args.is_set("--all-namespaces") || event.object.namespace == args.namespace());
    let mut rows = events
        .map(|event| {
            let object = format!("{}/{}", event.object.kind.to_lowercase(), event.object.name);
            [&age(cluster.now - event.time), event_type(event), &event.reason, &object, &event.message]
                .map(str::to_owned)
                .to_vec()
        })
        .peekable();
    if rows.peek().is_none() {
        get::none_found(args)
    } else {
        table::with_header("LAST SEEN|TYPE|REASON|OBJECT|MESSAGE", rows, 3)
    }
}
