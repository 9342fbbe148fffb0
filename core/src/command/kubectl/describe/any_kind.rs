//! How kubectl lays out a kind that it has no layout for: every field, under its title.

use sai_lang::json::{Json, plain};
use serde_json::Value;

pub(super) fn fields(object: &Value) -> String {
    let mut rest = object.clone();
    if let Some(metadata) = rest["metadata"].as_object_mut() {
        metadata.retain(|key, _| !matches!(key.as_str(), "name" | "namespace" | "labels" | "annotations"));
    }
    let mut text = String::new();
    write_map(&rest, 0, &mut text);
    text
}

fn write_map(map: &Value, depth: usize, text: &mut String) {
    for (key, value) in map.entries("") {
        let label = format!("{}{}:", "  ".repeat(depth), title(key));
        if !value.is_object() && !value.is_array() {
            *text += &format!("{label}\t{}\n", plain(value));
            continue;
        }
        *text += &(label + "\n");
        write_map(value, depth + 1, text);
        for item in value.items("") {
            match item {
                Value::Object(_) => write_map(item, depth + 1, text),
                _ => *text += &format!("{}{}\n", "  ".repeat(depth + 1), plain(item)),
            }
        }
    }
}

/// `currentPodHash` as `Current Pod Hash`. A key that is no identifier stays as it is.
pub(super) fn title(key: &str) -> String {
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
