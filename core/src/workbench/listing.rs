//! A live object as lines of YAML, each of which knows the field that it shows.

use sai_lang::json::{child_path, item_path, object, path_covers};
use sai_lang::yaml;
use serde_json::Value;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    pub path: String,
    /// Indentation and list dashes.
    pub lead: String,
    /// With its colon. Empty for a list item and for the later lines of a long text.
    pub key: String,
    pub value: String,
}

/// Joined, the lines are what `kubectl get -o yaml` prints.
pub fn lines(object: &Value) -> Vec<Line> {
    let mut lines = Vec::new();
    walk(object, "", String::new(), &mut lines);
    lines
}

/// The lines whose path or value holds `wanted`, in any case, each under the keys that lead to it.
pub fn matching(mut lines: Vec<Line>, wanted: &str) -> Vec<Line> {
    let wanted = wanted.trim().to_ascii_lowercase();
    let holds = |text: &str| text.to_ascii_lowercase().contains(&wanted);
    // From the bottom, so that each line is asked about the next one that stays.
    let mut below = String::new();
    lines.reverse();
    lines.retain(|line| {
        let stays = holds(&line.path) || holds(&line.value) || path_covers(&line.path, &below);
        if stays {
            below.clone_from(&line.path);
        }
        stays
    });
    lines.reverse();
    lines
}

fn has_children(value: &Value) -> bool {
    value.as_object().is_some_and(|map| !map.is_empty()) || value.as_array().is_some_and(|items| !items.is_empty())
}

/// `lead` goes before the first line. The others get as many spaces.
fn walk(value: &Value, path: &str, mut lead: String, lines: &mut Vec<Line>) {
    let indent = " ".repeat(lead.len());
    let mut next_lead = || std::mem::replace(&mut lead, indent.clone());
    for (name, child) in value.as_object().into_iter().flatten() {
        let path = child_path(path, name);
        let key = yaml::to_string(&object([(name, 0.into())])).trim_end_matches(" 0\n").to_owned();
        if has_children(child) {
            lines.push(Line { path: path.clone(), lead: next_lead(), key, value: String::new() });
            walk(child, &path, if child.is_array() { indent.clone() } else { format!("{indent}  ") }, lines);
        } else {
            leaf(child, Line { path, lead: next_lead(), key, value: " ".to_owned() }, &indent, lines);
        }
    }
    for (index, child) in value.as_array().into_iter().flatten().enumerate() {
        let (path, lead) = (item_path(path, index), next_lead() + "- ");
        if has_children(child) {
            walk(child, &path, lead, lines);
        } else {
            leaf(child, Line { path, lead, key: String::new(), value: String::new() }, &indent, lines);
        }
    }
}

fn leaf(value: &Value, mut first: Line, indent: &str, lines: &mut Vec<Line>) {
    // As a list item, a long text is indented just as it is below a key.
    let text = yaml::to_string(&Value::Array(vec![value.clone()]));
    let mut parts = text.strip_prefix("- ").unwrap_or(&text).lines();
    first.value += parts.next().unwrap_or_default();
    let path = first.path.clone();
    lines.push(first);
    for part in parts {
        let lead = if part.is_empty() { "" } else { indent };
        lines.push(Line { path: path.clone(), lead: lead.to_owned(), key: String::new(), value: part.to_owned() });
    }
}

/// A value on one line, cut to a length that a table can hold.
pub fn brief(value: &Value) -> String {
    const LONGEST: usize = 240;
    let text = value.as_str().filter(|text| !text.is_empty()).map_or_else(|| value.to_string(), str::to_owned);
    match text.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    }
}
