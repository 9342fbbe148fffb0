//! The formats of `-o`, apart from the tables that the server lays out.

use std::rc::Rc;

use sai_kinds::served;
use sai_lang::json::{Json, plain};
use sai_lang::time::Time;
use sai_lang::yaml;
use serde_json::{Value, json};

use super::{go_template, jsonpath};
use crate::cluster::Context;
use crate::command::{Args, CommandError, table};
use crate::korean::inspect as korean;

#[derive(Clone)]
pub(super) enum Printer {
    Yaml,
    Json,
    Name,
    JsonPath(String),
    JsonPathAsJson(String),
    GoTemplate(String),
    Columns { spec: String, has_header: bool },
}

impl Printer {
    /// None when the command prints in its own way.
    pub fn of(ctx: &Context, args: &Args) -> Result<Option<Printer>, CommandError> {
        let template = args.optional("--template");
        let output = args.value("--output").or(template.map(|_| "go-template")).unwrap_or_default();
        let (format, text) = output.split_once('=').unwrap_or((output, template.unwrap_or_default()));
        let (format, text) = match format.strip_suffix("file") {
            Some(format) => (format.trim_end_matches('-'), super::files::text_of(ctx, args, text)?.to_string()),
            None => (format, text.to_owned()),
        };
        Ok(Some(match format {
            "" | "wide" => return Ok(None),
            "yaml" => Printer::Yaml,
            "json" => Printer::Json,
            "name" => Printer::Name,
            "jsonpath" | "go-template" | "template" if text.is_empty() => {
                let printed = "error: template format specified but no template given";
                return Err(CommandError::new(printed, korean::FORMATS.to_owned()));
            }
            "jsonpath" => Printer::JsonPath(text),
            "jsonpath-as-json" => Printer::JsonPathAsJson(text),
            "go-template" | "template" => Printer::GoTemplate(text),
            "custom-columns" => Printer::Columns { spec: text, has_header: args.optional("--no-headers").is_none() },
            _ => {
                let printed = format!("error: unable to match a printer suitable for the output format \"{output}\"");
                return Err(CommandError::new(printed, korean::FORMATS.to_owned()));
            }
        }))
    }

    pub fn print(&self, object: &Value, now: Time) -> Result<String, CommandError> {
        let items = object.get("items").and_then(Value::as_array).map_or(std::slice::from_ref(object), Vec::as_slice);
        Ok(match self {
            Printer::Yaml => yaml::to_string(object),
            Printer::Json => indented_json(object),
            Printer::Name => items.iter().map(|item| full_name(item) + "\n").collect(),
            Printer::JsonPath(template) => jsonpath::fill(template, object, &jsonpath::allowance())?,
            Printer::JsonPathAsJson(path) => {
                let found = jsonpath::find(&jsonpath::relaxed(path), object, &jsonpath::allowance())?;
                indented_json(&found.into_iter().cloned().collect())
            }
            Printer::GoTemplate(template) => go_template::fill(template, object, now)?,
            Printer::Columns { spec, has_header } => {
                table::render(&columns(spec, items)?[usize::from(!has_header)..], 3)
            }
        })
    }
}

/// As `deployment.apps/web`.
pub(super) fn full_name(object: &Value) -> String {
    format!("{}/{}", served::resource_name(object), object.name())
}

pub(super) fn list(objects: &[Rc<Value>]) -> Value {
    let items: Value = objects.iter().map(|object| Value::clone(object)).collect();
    json!({"apiVersion": "v1", "kind": "List", "items": items, "metadata": {"resourceVersion": ""}})
}

/// kubectl indents by four.
fn indented_json(value: &Value) -> String {
    format!("{value:#}").lines().map(|line| " ".repeat(line.len() - line.trim_start().len()) + line + "\n").collect()
}

fn columns(spec: &str, objects: &[Value]) -> Result<Vec<Vec<String>>, CommandError> {
    let column = |part| {
        let printed = format!("error: unexpected custom-columns spec: {part}, expected <header>:<json-path-expr>");
        str::split_once(part, ':').ok_or_else(|| CommandError::new(printed, korean::FORMATS.to_owned()))
    };
    let columns = spec.split(',').map(column).collect::<Result<Vec<_>, _>>()?;
    let mut rows = vec![columns.iter().map(|(header, _)| (*header).to_owned()).collect()];
    let allowance = jsonpath::allowance();
    for object in objects {
        let cell = |(_, path): &(&str, &str)| {
            let found = jsonpath::find(&jsonpath::relaxed(path), object, &allowance)?;
            Ok(if found.is_empty() {
                "<none>".to_owned()
            } else {
                found.into_iter().map(as_go).collect::<Vec<_>>().join(",")
            })
        };
        rows.push(columns.iter().map(cell).collect::<Result<_, CommandError>>()?);
    }
    Ok(rows)
}

/// As Go's `%v` prints it.
pub(super) fn as_go(value: &Value) -> String {
    match value {
        Value::Array(items) => format!("[{}]", items.iter().map(as_go).collect::<Vec<_>>().join(" ")),
        Value::Object(entries) => {
            let entries: Vec<_> = entries.iter().map(|(key, value)| format!("{key}:{}", as_go(value))).collect();
            format!("map[{}]", entries.join(" "))
        }
        Value::Null => "<nil>".to_owned(),
        scalar => plain(scalar),
    }
}
