//! `kubectl get events` and `kubectl events`. The cluster keeps events in a log, and they become objects only here.

use std::rc::Rc;

use sai_kinds::columns::Column;
use sai_lang::json::Json;
use sai_lang::time::Time;
use serde_json::{Value, json};

use super::get;
use super::listing::Listing;
use super::printer::{self, Printer};
use super::targets::{self, Filter};
use crate::cluster::{Cluster, Context};
use crate::command::{Args, CommandResult, Output};
use crate::controller::Controller;
use crate::step::Event;

pub(super) fn event_type(event: &Event) -> &'static str {
    if event.warning { "Warning" } else { "Normal" }
}

pub(super) fn source(event: &Event) -> &'static str {
    event.source.map_or("", Controller::component)
}

fn as_object(number: usize, event: &Event) -> Value {
    let (about, time) = (&event.object, Value::from(event.time));
    let namespace = if about.namespace.is_empty() { "default" } else { &about.namespace };
    json!({
        "apiVersion": "v1", "kind": "Event",
        "metadata": {"name": format!("{}.{number:016x}", about.name), "namespace": namespace, "creationTimestamp": time},
        "involvedObject": {"kind": about.kind, "name": about.name, "namespace": about.namespace},
        "type": event_type(event), "reason": event.reason, "message": event.message,
        "source": {"component": source(event)}, "count": 1, "firstTimestamp": time, "lastTimestamp": time,
    })
}

fn columns(event: &Value, now: Time) -> Vec<Column> {
    let about = &event["involvedObject"];
    vec![
        Column::since("LAST SEEN", Some(event.created_at()), now),
        Column::new("TYPE", event.text("type")),
        Column::new("REASON", event.text("reason")),
        Column::new("OBJECT", format!("{}/{}", about.kind().to_lowercase(), about.text("name"))),
        Column::new("MESSAGE", event.text("message")),
    ]
}

pub(super) fn list(ctx: &mut Context, args: &Args) -> CommandResult {
    let (filter, printer) = (Filter::of(args)?, Printer::of(ctx, args)?);
    let about =
        match args.optional("--for").map(|word| word.split_once('/').ok_or_else(|| args.misused())).transpose()? {
            Some((word, name)) => Some(targets::address(&targets::kind(ctx.store(), word)?, args.namespace(), name)),
            None => None,
        };
    let types = args.optional("--types").map(str::to_lowercase);
    let since = move |cluster: &Cluster, first: usize| -> Vec<Rc<Value>> {
        let is_wanted = |event: &Event| {
            about.as_ref().is_none_or(|about| *about == event.object)
                && types.as_ref().is_none_or(|types| types.contains(&event_type(event).to_lowercase()))
        };
        let new = (first..cluster.events.len()).filter_map(|number| Some((number, cluster.events.get(number)?)));
        let objects = new.filter(|(_, event)| is_wanted(event)).map(|(number, event)| as_object(number, event));
        objects.filter(|object| filter.takes(object)).map(Rc::new).collect()
    };
    let (events, mut listing) = (get::sorted(args, since(ctx.cluster, 0))?, Listing::with_columns(args, columns));
    if !args.is_set("--watch") {
        return Ok(match printer {
            Some(printer) => printer.print(&printer::list(&events), ctx.now())?.into(),
            None if events.is_empty() => Output {
                stderr: format!("No resources found in {} namespace.\n", args.namespace()),
                ..Output::default()
            },
            None => listing.tables(&events, ctx.now()).into(),
        });
    }
    let printed = get::shown(printer.as_ref(), &mut listing, &events, ctx.cluster)?;
    let mut seen = ctx.cluster.events.len();
    let wait = super::endless(move |cluster: &Cluster, out: &mut String| {
        let events = since(cluster, std::mem::replace(&mut seen, cluster.events.len()));
        get::shown(printer.as_ref(), &mut listing, &events, cluster).map(|text| *out += &text).err().map(Err)
    });
    Ok(Output { wait: Some(wait), ..printed.into() })
}
