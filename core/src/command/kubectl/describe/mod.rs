//! `kubectl describe`.

mod any_kind;
mod layouts;
mod pods;

pub(super) use pods::source_of;

use sai_kinds::views::{LabelSelector, Object};
use sai_kinds::{ObjectRef, columns};
use sai_lang::json::{Json, plain};
use sai_lang::time::age;
use serde_json::Value;

use self::layouts::Line;
use super::report::Report;
use super::targets::{BareType, Selection};
use super::{events, installed};
use crate::api::admit::LAST_APPLIED;
use crate::cluster::{Cluster, Context};
use crate::command::{Args, CommandResult, table};

pub(super) fn run(ctx: &mut Context, args: &Args) -> CommandResult {
    if let Some(done) = installed::component(ctx, args) {
        return Ok(done);
    }
    let selection = Selection::of(ctx, args, &args.positional, BareType::Everything)?;
    let (store, mut report) = (ctx.store(), Report::default());
    let mut objects = selection.objects(store);
    // A name that is no object's stands for all that begin with it.
    if let (Selection::Named(named), true) = (&selection, objects.is_empty())
        && let [only] = &named[..]
    {
        objects = store.list(&only.kind, &only.namespace);
        objects.retain(|object| object.name().starts_with(&*only.name));
    } else if objects.is_empty() {
        let (printed, help) = selection.none_found(store);
        report.warnings += &printed;
        report.help.push(help);
    }
    if objects.is_empty() || selection.targets(store).len() > 1 {
        selection.missing(store).into_iter().for_each(|error| report.fail(error));
    }
    let shows_events = args.value("--show-events") != Some("false");
    let texts = objects.iter().map(|object| {
        let events = if shows_events { events_of(object, ctx.cluster) } else { String::new() };
        table::align_tabs(&(describe(object, ctx.cluster) + &events))
    });
    report.printed = texts.collect::<Vec<_>>().join("\n\n");
    report.finish()
}

pub(super) fn pod_template(template: &Value) -> String {
    table::align_tabs(&pods::template(template))
}

/// A label and its value, with a tab between them. Further lines of the value go under the first.
fn entry(depth: usize, label: &str, value: &str) -> String {
    format!("{}{label}:\t{}\n", "  ".repeat(depth), columns::or_none(value).replace('\n', "\n\t"))
}

fn pairs(map: &Value, between: &str) -> String {
    let shown = map.entries("").filter(|(key, _)| *key != LAST_APPLIED);
    shown.map(|(key, value)| format!("{key}{between}{}", plain(value))).collect::<Vec<_>>().join("\n")
}

/// The text with tabs between its columns.
fn describe(object: &Value, cluster: &Cluster) -> String {
    let mut text = entry(0, "Name", object.name());
    if !object.namespace().is_empty() {
        text += &entry(0, "Namespace", object.namespace());
    }
    text += &entry(0, "Labels", &pairs(&object["metadata"]["labels"], "="));
    text += &entry(0, "Annotations", &pairs(&object["metadata"]["annotations"], ": "));
    match sai_kinds::spec_of(object).and_then(|kind| layouts::of(kind.name)) {
        Some(layout) => text + &layout.iter().map(|line| fill(line, object, cluster)).collect::<String>(),
        None => text + &any_kind::fields(object),
    }
}

fn fill(line: &Line, object: &Value, cluster: &Cluster) -> String {
    match *line {
        Line::Text(label, pattern) => {
            let parts = layouts::parts(pattern).map(|(text, path, otherwise)| {
                let value = if path.is_empty() { &Value::Null } else { object.at(path) };
                format!("{text}{}", if value.is_null() { otherwise.to_owned() } else { plain(value) })
            });
            entry(0, label, &parts.collect::<String>())
        }
        Line::IfSet(label, path) => {
            Some(object.at(path)).filter(|it| !it.is_null()).map(|it| entry(0, label, &plain(it))).unwrap_or_default()
        }
        Line::Selector => entry(0, "Selector", &columns::selector(LabelSelector::of(&object["spec"]["selector"]))),
        Line::Owner => {
            let owner = Object::of(object).controller();
            owner
                .map(|owner| entry(0, "Controlled By", &format!("{}/{}", owner.kind(), owner.name())))
                .unwrap_or_default()
        }
        Line::Template(path) => pods::template(object.at(path)),
        Line::Conditions(fields) => conditions(object, fields),
        Line::Computed(lines) => lines(object, cluster),
    }
}

/// A header with its underline.
fn heading(titles: &[&str]) -> String {
    let rules: Vec<_> = titles.iter().map(|title| "-".repeat(title.len())).collect();
    format!("  {}\n  {}\n", titles.join("\t"), rules.join("\t"))
}

fn conditions(object: &Value, titles: &[&str]) -> String {
    let row = |condition: &Value| {
        format!(
            "  {}\n",
            titles.iter().map(|title| condition.text(&title.to_lowercase())).collect::<Vec<_>>().join("\t")
        )
    };
    let rows: String = object["status"]["conditions"].items("").iter().map(row).collect();
    if rows.is_empty() { rows } else { format!("Conditions:\n{}{rows}", heading(titles)) }
}

fn events_of(object: &Value, cluster: &Cluster) -> String {
    let target = ObjectRef::of(object);
    let own = cluster.events.iter().filter(|event| event.object == target && event.time >= object.created_at());
    let rows = own.map(|event| {
        let cells = [
            events::event_type(event),
            &event.reason,
            &age(cluster.now - event.time),
            events::source(event),
            &event.message,
        ];
        format!("  {}\n", cells.join("\t"))
    });
    match rows.collect::<String>() {
        rows if rows.is_empty() => entry(0, "Events", ""),
        rows => format!("Events:\n{}{rows}", heading(&["Type", "Reason", "Age", "From", "Message"])),
    }
}
