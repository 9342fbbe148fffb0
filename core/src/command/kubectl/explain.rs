//! `kubectl explain`. The descriptions are those that the editor shows, in Korean.

use sai_kinds::served;

use super::targets;
use crate::api::assist::Field;
use crate::cluster::Context;
use crate::command::{Args, CommandError, CommandResult};
use crate::korean::inspect as korean;
use crate::limits;

pub(super) fn run(ctx: &mut Context, args: &Args) -> CommandResult {
    let mut words = args.required(0)?.split('.').filter(|word| !word.is_empty());
    let name = targets::kind(ctx.store(), words.next().unwrap_or_default())?;
    let described = served::named(&name).zip(Field::at(&name, &[])).filter(|(_, root)| !root.keys().is_empty());
    let (kind, mut field) = described.ok_or_else(|| CommandError::korean(korean::no_schema(&name)))?;
    let mut text = if kind.group.is_empty() { String::new() } else { format!("GROUP:      {}\n", kind.group) };
    text += &format!("KIND:       {name}\nVERSION:    {}\n\n", kind.versions.first().unwrap_or(&""));
    let mut last = None;
    for key in words {
        let unknown = || {
            CommandError::new(format!("error: field \"{key}\" does not exist"), korean::no_field(key, &field.keys()))
        };
        field = field.child(key).ok_or_else(unknown)?;
        last = Some(key);
    }
    if let Some(key) = last {
        text += &format!("FIELD: {key} <{}>\n\nDESCRIPTION:\n    {}\n\n", field.type_label(), field.explanation());
    }
    let mut lines = Vec::new();
    list(field, 1, args.is_set("--recursive"), &mut lines);
    if lines.len() >= limits::EXPLAINED_FIELDS {
        return Err(CommandError::korean(korean::too_many_fields()));
    }
    Ok(if lines.is_empty() { text } else { text + "FIELDS:\n" + &lines.concat() }.into())
}

fn list(parent: Field, depth: usize, is_recursive: bool, lines: &mut Vec<String>) {
    for (key, field) in parent.keys().into_iter().filter_map(|key| Some((key, parent.child(key)?))) {
        if lines.len() >= limits::EXPLAINED_FIELDS {
            return;
        }
        let line = format!("{}{key}\t<{}>\n", "  ".repeat(depth), field.type_label());
        lines.push(if is_recursive { line } else { format!("{line}    {}\n\n", field.explanation()) });
        // A Workflow's template may hold a template.
        if is_recursive && key != "inline" {
            list(field, depth + 1, true, lines);
        }
    }
}
