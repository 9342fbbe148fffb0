//! `kubectl get`.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::rc::Rc;

use sai_kinds::{ObjectRef, quantity};
use sai_lang::json::plain;
use serde_json::Value;

use super::listing::Listing;
use super::printer::{self, Printer};
use super::report::Report;
use super::targets::{BareType, Selection};
use super::{events, installed, jsonpath};
use crate::cluster::{Cluster, Context};
use crate::command::{Args, CommandError, CommandResult, Wait};
use crate::korean::inspect as korean;

pub(super) fn run(ctx: &mut Context, args: &Args) -> CommandResult {
    if matches!(args.positional.first().map(String::as_str), Some("events" | "event" | "ev")) {
        return events::list(ctx, args);
    }
    if let Some(done) = installed::component(ctx, args) {
        return Ok(done);
    }
    let selection = Selection::of(ctx, args, &args.positional, BareType::Everything)?;
    let (printer, mut listing) = (Printer::of(ctx, args)?, Listing::of(args, &selection));
    let objects = sorted(args, selection.objects(ctx.store()))?;
    let is_watching = args.is_set("--watch") || args.is_set("--watch-only");
    let mut report = Report::default();
    for error in selection.missing(ctx.store()).into_iter().filter(|_| !args.is_set("--ignore-not-found")) {
        report.fail(error);
    }
    let names_one = matches!(&selection, Selection::Named(targets) if targets.len() == 1);
    match (&printer, &objects[..]) {
        _ if args.is_set("--watch-only") => {}
        (_, []) if names_one || is_watching || args.is_set("--ignore-not-found") => {}
        (None, []) if !report.errors.is_empty() => {}
        (None, []) => {
            let (printed, help) = selection.none_found(ctx.store());
            report.warnings += &printed;
            report.help.push(installed::absent_workloads(args).map_or(help, |known| known.help));
        }
        (Some(printer), [only]) if names_one && !is_watching => report.printed += &printer.print(only, ctx.now())?,
        (Some(printer), _) if !is_watching => report.printed += &printer.print(&printer::list(&objects), ctx.now())?,
        (printer, _) => report.printed += &shown(printer.as_ref(), &mut listing, &objects, ctx.cluster)?,
    }
    let mut output = report.finish()?;
    if is_watching {
        output.wait = Some(watch(ctx, selection, printer, listing)?);
    }
    Ok(output)
}

/// A watch prints each object by itself.
pub(super) fn shown(
    printer: Option<&Printer>,
    listing: &mut Listing,
    objects: &[Rc<Value>],
    cluster: &Cluster,
) -> Result<String, CommandError> {
    let Some(printer) = printer else { return Ok(listing.tables(objects, cluster.now)) };
    let separator = if matches!(printer, Printer::Yaml) { "---\n" } else { "" };
    objects.iter().map(|object| Ok(separator.to_owned() + &printer.print(object, cluster.now)?)).collect()
}

fn watch(
    ctx: &Context,
    selection: Selection,
    printer: Option<Printer>,
    mut listing: Listing,
) -> Result<Wait, CommandError> {
    if listing.has_several_kinds {
        return Err(CommandError::new(
            "error: you may only specify a single resource type",
            korean::WATCH_ONE_KIND.to_owned(),
        ));
    }
    let by_name = |objects: Vec<Rc<Value>>| -> BTreeMap<_, _> {
        objects.into_iter().map(|it| (ObjectRef::of(&it), it)).collect()
    };
    let (mut known, mut version) = (by_name(selection.objects(ctx.store())), ctx.store().version());
    Ok(super::endless(move |cluster: &Cluster, out: &mut String| {
        if std::mem::replace(&mut version, cluster.store.version()) == version {
            return None;
        }
        let current = by_name(selection.objects(&cluster.store));
        let changed = current.iter().filter(|(name, object)| known.get(name) != Some(object));
        let gone = known.iter().filter(|(name, _)| !current.contains_key(name));
        let news: Vec<_> = changed.chain(gone).map(|(_, object)| object.clone()).collect();
        known = current;
        shown(printer.as_ref(), &mut listing, &news, cluster).map(|text| *out += &text).err().map(Err)
    }))
}

pub(super) fn sorted(args: &Args, objects: Vec<Rc<Value>>) -> Result<Vec<Rc<Value>>, CommandError> {
    let Some(path) = args.optional("--sort-by").filter(|_| objects.len() > 1).map(jsonpath::relaxed) else {
        return Ok(objects);
    };
    let allowance = jsonpath::allowance();
    let mut keyed = Vec::new();
    for object in objects {
        keyed.push((jsonpath::find(&path, &object, &allowance)?.first().map(|key| SortKey::of(key)), object));
    }
    if keyed.iter().all(|(key, _)| key.is_none()) {
        let printed = format!("error: couldn't find any field with path \"{{{path}}}\" in the list of objects");
        return Err(CommandError::new(printed, korean::SORT_BY.to_owned()));
    }
    keyed.sort_by(|(one, _), (other, _)| one.partial_cmp(other).unwrap_or(Ordering::Equal));
    Ok(keyed.into_iter().map(|(_, object)| object).collect())
}

/// Numbers and quantities go by their value. In text a run of digits does too, so `web-2` comes before `web-10`.
#[derive(PartialEq, PartialOrd)]
enum SortKey {
    Number(f64),
    Text(String),
}

impl SortKey {
    fn of(value: &Value) -> SortKey {
        if let Some(number) = quantity::parse(&plain(value)).filter(|number| number.is_finite()) {
            return SortKey::Number(number);
        }
        let text = plain(value);
        let runs = text.as_bytes().chunk_by(|one, other| one.is_ascii_digit() == other.is_ascii_digit());
        let padded =
            |run: &[u8]| format!("{:0>1$}", String::from_utf8_lossy(run), if run[0].is_ascii_digit() { 20 } else { 0 });
        SortKey::Text(runs.map(padded).collect())
    }
}
