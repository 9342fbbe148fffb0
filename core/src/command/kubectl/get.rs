//! `kubectl get`.

use std::collections::BTreeSet;
use std::rc::Rc;

use sai_kinds::served;
use sai_lang::json::{Json, object, plain};
use sai_lang::yaml;
use serde_json::Value;

use super::{columns, jsonpath, targets};
use crate::cluster::Context;
use crate::command::{Args, CommandError, CommandResult, Output, table};
use crate::korean::inspect as korean;
use crate::store::Store;

/// The objects that a command line names. A type without a name stands for all of its objects.
pub(super) fn named_objects(store: &Store, args: &Args) -> Result<Vec<Rc<Value>>, CommandError> {
    let namespaces = if args.is_set("--all-namespaces") { all_namespaces(store) } else { [args.namespace()].into() };
    in_namespaces(store, args, namespaces)
}

fn all_namespaces(store: &Store) -> BTreeSet<&str> {
    store.all().map(|object| object.namespace()).filter(|name| !name.is_empty()).chain(["default"]).collect()
}

fn in_namespaces(store: &Store, args: &Args, namespaces: BTreeSet<&str>) -> Result<Vec<Rc<Value>>, CommandError> {
    let is_listing = args.positional.len() == 1 && !args.required(0)?.contains('/');
    let labels = args.value("--selector").or(is_listing.then_some(""));
    let mut args = args.clone();
    if args.required(0)? == "all" {
        // Wider than a real cluster's `all`, which leaves out the Argo kinds that learners came for.
        args.positional[0] = "pods,svc,deploy,rs,jobs,ro,ar,exp,wf,app".to_owned();
    }
    let (mut objects, mut seen) = (Vec::new(), BTreeSet::new());
    for namespace in namespaces {
        let mut args = args.clone();
        args.explicit_namespace = Some(namespace.to_owned());
        for target in targets::select(store, &args, labels)?.into_iter().filter(|target| seen.insert(target.clone())) {
            objects.push(targets::find(store, &target)?);
        }
    }
    Ok(objects)
}

pub(super) fn none_found(args: &Args) -> String {
    match args.is_set("--all-namespaces") {
        true => "No resources found\n".to_owned(),
        false => format!("No resources found in {} namespace.\n", args.namespace()),
    }
}

/// Where else the objects that a listing did not find are, or nothing.
pub(super) fn elsewhere(store: &Store, args: &Args) -> String {
    let objects = in_namespaces(store, args, all_namespaces(store)).unwrap_or_default();
    crate::korean::kubectl::elsewhere(objects.iter(), args.namespace())
}

pub(super) fn run(ctx: &mut Context, args: &Args) -> CommandResult {
    if args.is_set("--watch") {
        return Err(CommandError::korean(korean::NO_WATCH.to_owned()));
    }
    if matches!(args.required(0)?, "events" | "event" | "ev") {
        return Ok(super::describe::event_list(ctx.cluster, args).into());
    }
    let objects = named_objects(ctx.store(), args)?;
    let names_one = args.positional.len() == 2 || args.required(0)?.contains('/');
    let whole = || match &objects[..] {
        [only] if names_one => Value::clone(only),
        _ => {
            let items = objects.iter().map(|object| Value::clone(object)).collect();
            object([("apiVersion", "v1".into()), ("kind", "List".into()), ("items", items)])
        }
    };
    let output = args.value("--output").unwrap_or_default();
    let printed = match output.split_once('=').unwrap_or((output, "")) {
        ("" | "wide", _) if objects.is_empty() => {
            return Ok(Output::hinted(none_found(args), elsewhere(ctx.store(), args)));
        }
        ("" | "wide", _) => tables(ctx, args, &objects),
        ("yaml", _) => yaml::to_string(&whole()),
        ("json", _) => format!("{:#}", whole())
            .lines()
            .map(|line| " ".repeat(line.len() - line.trim_start().len()) + line + "\n")
            .collect(),
        ("name", _) => {
            objects.iter().map(|object| format!("{}/{}\n", served::resource_name(object), object.name())).collect()
        }
        ("jsonpath", template) => jsonpath::fill(template, &whole(), &jsonpath::allowance())?,
        ("custom-columns", spec) => custom_columns(args, spec, &objects)?,
        (other, _) => {
            let printed = format!("error: unable to match a printer suitable for the output format \"{other}\"");
            return Err(CommandError::new(printed, korean::FORMATS.to_owned()));
        }
    };
    Ok(printed.into())
}

fn render(args: &Args, rows: &[Vec<String>]) -> String {
    table::render(&rows[usize::from(args.is_set("--no-headers"))..], 3)
}

fn tables(ctx: &Context, args: &Args, objects: &[Rc<Value>]) -> String {
    let mut kinds: Vec<&str> = Vec::new();
    for object in objects {
        kinds.extend(Some(object.kind()).filter(|kind| !kinds.contains(kind)));
    }
    let table = |kind: &&str| {
        let mut rows = Vec::new();
        for object in objects.iter().filter(|object| object.kind() == *kind) {
            let prefix = if kinds.len() > 1 { served::resource_name(object) + "/" } else { String::new() };
            let mut cells = vec![("NAME", prefix + object.name())];
            if args.is_set("--all-namespaces") && served::is_namespaced(kind) {
                cells.insert(0, ("NAMESPACE", object.namespace().to_owned()));
            }
            cells.extend(columns::of(object, ctx.now(), args.value("--output") == Some("wide")));
            if args.is_set("--show-labels") {
                cells.push(("LABELS", columns::pairs(object.at("metadata.labels"), ",")));
            }
            if rows.is_empty() {
                rows.push(cells.iter().map(|cell| cell.0.to_owned()).collect());
            }
            rows.push(cells.into_iter().map(|cell| cell.1).collect());
        }
        render(args, &rows)
    };
    kinds.iter().map(table).collect::<Vec<_>>().join("\n")
}

fn custom_columns(args: &Args, spec: &str, objects: &[Rc<Value>]) -> Result<String, CommandError> {
    let columns: Option<Vec<_>> = spec.split(',').map(|column| column.split_once(':')).collect();
    let columns = columns.ok_or_else(|| CommandError::korean(korean::FORMATS.to_owned()))?;
    let mut rows = vec![columns.iter().map(|column| column.0.to_owned()).collect()];
    let allowance = jsonpath::allowance();
    for object in objects {
        let cell = |(_, path): &(&str, &str)| {
            let path = format!(".{}", path.trim_matches(['{', '}']).trim_start_matches('.'));
            let found: Vec<_> = jsonpath::find(&path, object, &allowance)?.into_iter().map(plain).collect();
            Ok(if found.is_empty() { "<none>".to_owned() } else { found.join(",") })
        };
        rows.push(columns.iter().map(cell).collect::<Result<_, CommandError>>()?);
    }
    Ok(render(args, &rows))
}
