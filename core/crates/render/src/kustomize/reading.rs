//! Where Kustomize's YAML differs from kubectl's, which is what our parser reads.

use sai_lang::json::{child_path, item_path};
use sai_lang::time::Time;
use sai_lang::yaml::{self, Document, Problem};
use serde_json::Value;

use crate::Error;

pub(super) const REPEATED_KEY: &str = "map[string]interface {}(nil): yaml: unmarshal errors";

pub(super) fn value_of(document: &Document) -> Result<Value, Error> {
    let key = |warning: &Problem| document.source()[warning.range.clone()].trim_matches(['"', '\'']);
    if let Some(warning) =
        document.warnings.iter().find(|warning| warning.explanation == yaml::korean::repeated_key(key(warning)))
    {
        let is_key =
            |(_, line): &(usize, &str)| line.trim_start_matches([' ', '-']).starts_with(&format!("{}:", key(warning)));
        let earlier = (1..warning.line)
            .zip(document.source().lines())
            .filter(is_key)
            .last()
            .map_or(warning.line, |(line, _)| line);
        let message = format!(
            "{REPEATED_KEY}:\n  line {}: mapping key \"{}\" already defined at line {earlier}",
            warning.line,
            key(warning)
        );
        return Err(Error::syntax(&Problem {
            message,
            explanation: crate::korean::kustomize::repeated_key(key(warning)),
            ..warning.clone()
        }));
    }
    Ok(reread(&document.value, "", document))
}

/// Only YAML 1.1 takes these for booleans.
fn is_old_boolean(written: &str) -> bool {
    ["y", "yes", "on", "n", "no", "off"].contains(&written.to_lowercase().as_str())
}

fn reread(value: &Value, path: &str, document: &Document) -> Value {
    let written = || if document.has_place(path) { &document.source()[document.value_range(path)] } else { "" };
    match value {
        Value::Object(map) => {
            let entry = |(key, item): (&String, &Value)| {
                let path = child_path(path, key);
                let written = key.parse::<bool>().ok().map(|_| &document.source()[document.key_range(&path)]);
                (
                    written.filter(|written| is_old_boolean(written)).unwrap_or(key).to_owned(),
                    reread(item, &path, document),
                )
            };
            map.iter().map(entry).collect()
        }
        Value::Array(items) => {
            items.iter().enumerate().map(|(index, item)| reread(item, &item_path(path, index), document)).collect()
        }
        Value::Bool(_) if is_old_boolean(written()) => written().into(),
        // The object's own annotations are kept as they are written.
        Value::Number(_) if path.starts_with("metadata.annotations") && !written().is_empty() => written().into(),
        _ if path.starts_with("metadata.annotations") && !value.as_str().is_some_and(|text| text.contains('\n')) => {
            value.clone()
        }
        Value::String(text) if text.contains("\n ") && is_folded(path, document) => refolded(text).into(),
        Value::String(text) if text.len() == "2026-01-01".len() => {
            let midnight = Time::parse(&format!("{text}T00:00:00Z")).filter(|_| written() == text);
            midnight.map_or_else(|| value.clone(), Value::from)
        }
        _ => value.clone(),
    }
}

fn is_folded(path: &str, document: &Document) -> bool {
    let key = document.key_range(path);
    let written = &document.source()
        [if key.is_empty() || document.source()[key.start..].starts_with('>') { key.start } else { key.end }..];
    document.has_place(path) && written.trim_start_matches([':', ' ']).starts_with('>')
}

/// Kustomize writes a `>` block out and reads it again, which adds a blank line wherever the indentation deepens.
fn refolded(text: &str) -> String {
    if text.contains(" \n") || text.trim_start_matches('\n').starts_with(' ') {
        return text.to_owned();
    }
    let (mut refolded, mut is_after_margin) = (String::new(), false);
    for line in text.split_inclusive('\n') {
        if is_after_margin && line.starts_with(' ') {
            refolded.push('\n');
        }
        is_after_margin = if line == "\n" { is_after_margin } else { !line.starts_with(' ') };
        refolded += line;
    }
    refolded
}
