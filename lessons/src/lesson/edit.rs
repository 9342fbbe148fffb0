//! Edits of a manifest's text that leave the rest of it as it was written.

use sai_core::limits::{LESSON_FILE_BYTES, LESSON_KEY_DEPTH};
use sai_lang::json::object;
use sai_lang::yaml;
use serde_json::Value;

use super::files::too_large;
use crate::source::Node;

/// The `replace` and `set` of a file or a step.
#[derive(Clone, Debug, Default)]
pub(crate) struct Edits {
    replace: Vec<(String, String)>,
    set: Vec<(String, Value)>,
}

impl Edits {
    pub fn read(node: &Node) -> Self {
        let replacement = |new: &Node| if new.value.is_null() { String::new() } else { new.text() };
        Self {
            replace: node
                .get("replace")
                .entries()
                .iter()
                .map(|(old, new)| ((*old).to_owned(), replacement(new)))
                .collect(),
            set: node.get("set").entries().iter().map(|(path, new)| ((*path).to_owned(), new.value.clone())).collect(),
        }
    }

    pub fn apply(&self, text: &str) -> Result<String, String> {
        let bounded = |text: String| if text.len() > LESSON_FILE_BYTES { Err(too_large()) } else { Ok(text) };
        let mut text = bounded(text.to_owned())?;
        for (old, new) in &self.replace {
            match text.matches(old.as_str()).count() {
                1 => text = bounded(text.replacen(old.as_str(), new, 1))?,
                count => {
                    return Err(format!("바꿀 글 `{old}`의 자리가 {count}곳입니다. 꼭 한 곳에만 있는 글을 적으세요."));
                }
            }
        }
        for (path, value) in &self.set {
            let segments: Vec<_> = path.split('.').collect();
            text = bounded(set(&text, &segments, value).map_err(|why| format!("`set`의 경로 `{path}`: {why}"))?)?;
        }
        Ok(text)
    }
}

/// A line that holds a key.
struct Key<'a> {
    line: usize,
    column: usize,
    path: Vec<&'a str>,
    /// What follows the colon.
    inline: &'a str,
}

impl Key<'_> {
    fn is_literal(&self) -> bool {
        self.inline.starts_with(['|', '>'])
    }
}

fn set(text: &str, path: &[&str], value: &Value) -> Result<String, &'static str> {
    let lines: Vec<_> = text.lines().collect();
    let keys = keys(&lines);
    let (key, replacement) = match (find(&keys, path)?, path) {
        (Some(key), _) => {
            let head = &lines[key.line][..key.column];
            if value.is_null() && head.contains('-') {
                return Err("목록 항목의 첫 키는 지울 수 없습니다. `replace`를 쓰세요.");
            }
            let name = key.path.last().copied().unwrap_or_default();
            (key, entry(head, name, value, key.is_literal().then_some(key.inline)))
        }
        (None, [parent @ .., name]) if (1..LESSON_KEY_DEPTH).contains(&parent.len()) && !value.is_null() => {
            let Some(key) = find(&keys, parent)? else {
                return set(text, parent, &object([(*name, value.clone())]));
            };
            let children = &lines[key.line + 1..block_end(&lines, key)];
            let is_list = children.first().is_some_and(|line| line.trim_start().starts_with('-'));
            if is_list || !matches!(key.inline, "" | "{}") {
                return Err("부모가 여러 줄로 적은 맵이어야 키를 더할 수 있습니다. 부모를 통째로 바꾸세요.");
            }
            let column = children.first().map_or(key.column + 2, |line| indent(line));
            let kept: String = children.iter().map(|line| format!("{line}\n")).collect();
            let opening = lines[key.line].trim_end().trim_end_matches("{}").trim_end();
            (key, format!("{opening}\n{kept}{}", entry(&" ".repeat(column), name, value, None)))
        }
        _ => return Err("그런 키가 없습니다. 새 키는 `canary.maxSurge`처럼 부모와 함께 적으세요."),
    };
    let joined = |lines: &[&str]| lines.iter().map(|line| format!("{line}\n")).collect::<String>();
    Ok(joined(&lines[..key.line]) + &replacement + &joined(&lines[block_end(&lines, key)..]))
}

/// The lines of one key and its value.
fn entry(head: &str, name: &str, value: &Value, literal: Option<&str>) -> String {
    let block = match value {
        Value::Null => return String::new(),
        Value::String(text) if text.ends_with('\n') => text.clone(),
        Value::String(text) => return format!("{head}{name}: {text}\n"),
        Value::Array(items) if !items.is_empty() => yaml::to_string(value),
        Value::Object(fields) if !fields.is_empty() => yaml::to_string(value),
        _ => return format!("{head}{name}: {value}\n"),
    };
    let is_list = literal.is_none() && block.starts_with("- ");
    let margin = " ".repeat(head.len() + if is_list { 0 } else { 2 });
    let opening = format!("{head}{name}: {}", literal.unwrap_or_default());
    block.lines().fold(format!("{}\n", opening.trim_end()), |text, line| text + &margin + line + "\n")
}

/// The one key whose path ends as `path` does. Levels may be skipped, unless that makes it ambiguous.
fn find<'a>(keys: &'a [Key<'a>], path: &[&str]) -> Result<Option<&'a Key<'a>>, &'static str> {
    let loosely = |key: &Key| {
        let mut rest = key.path.iter();
        key.path.last() == path.last() && path.iter().all(|wanted| rest.any(|name| name == wanted))
    };
    let mut found: Vec<_> = keys.iter().filter(|key| loosely(key)).collect();
    if found.len() > 1 && found.iter().any(|key| key.path == path) {
        found.retain(|key| key.path == path);
    }
    match found[..] {
        [] => Ok(None),
        [key] => Ok(Some(key)),
        _ => Err("맞는 줄이 여럿입니다. 부모 키를 앞에 더 적거나 `replace`를 쓰세요."),
    }
}

fn keys<'a>(lines: &[&'a str]) -> Vec<Key<'a>> {
    let mut keys = Vec::new();
    let mut ancestors: Vec<(usize, &str)> = Vec::new();
    let mut skip_to = 0;
    for (line, text) in lines.iter().enumerate() {
        let rest = text.trim_start_matches([' ', '-']);
        let Some((name, inline)) = rest.split_once(": ").or_else(|| Some((rest.strip_suffix(':')?, ""))) else {
            continue;
        };
        if line < skip_to || name.starts_with(['#', '{', '[']) {
            continue;
        }
        let column = text.len() - rest.len();
        ancestors.retain(|(outer, _)| *outer < column);
        ancestors.push((column, name));
        let key = Key { line, column, path: ancestors.iter().map(|(_, name)| *name).collect(), inline: inline.trim() };
        if key.is_literal() {
            skip_to = block_end(lines, &key);
        }
        keys.push(key);
    }
    keys
}

/// The first line after a key's value.
fn block_end(lines: &[&str], key: &Key) -> usize {
    let belongs =
        |line: &str| indent(line) > key.column || (indent(line) == key.column && line.trim_start().starts_with("- "));
    let following = lines.iter().enumerate().skip(key.line + 1).filter(|(_, line)| !line.trim().is_empty());
    following.take_while(|(_, line)| belongs(line)).last().map_or(key.line, |(last, _)| last) + 1
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    const TEXT: &str = "spec:\n  replicas: 5 # 다섯\n  canary:\n    steps:\n    - setWeight: 20\n    - pause: {}\n  query: |\n    replicas: 9\n  name: a\nname: b\n";

    fn edited(path: &str, value: Value) -> Result<String, String> {
        Edits { replace: Vec::new(), set: vec![(path.to_owned(), value)] }.apply(TEXT)
    }

    #[test]
    fn changes_only_what_the_path_names() {
        for (path, value, old, new) in [
            ("replicas", json!(3), "replicas: 5 # 다섯", "replicas: 3"),
            ("steps", json!("- setWeight: 10\n"), "- setWeight: 20\n    - pause: {}", "- setWeight: 10"),
            ("spec.setWeight", json!(7), "setWeight: 20", "setWeight: 7"),
            ("query", json!("up\n"), "replicas: 9", "up"),
            ("name", json!("c"), "name: b", "name: c"),
            ("canary", Value::Null, "  canary:\n    steps:\n    - setWeight: 20\n    - pause: {}\n", ""),
            ("canary.maxSurge", json!(0), "{}\n", "{}\n    maxSurge: 0\n"),
            ("pause.duration", json!("1m"), "pause: {}", "pause:\n        duration: 1m"),
            ("canary.routing.nginx", json!("x"), "{}\n", "{}\n    routing:\n      nginx: x\n"),
        ] {
            assert_eq!(edited(path, value), Ok(TEXT.replace(old, new)), "{path}");
        }
    }

    #[test]
    fn refuses_what_it_cannot_place() {
        assert!(edited("image", json!("x")).unwrap_err().contains("그런 키가 없습니다"));
        assert!(edited("steps.x", json!(1)).unwrap_err().contains("맵이어야"));
        assert!(edited("setWeight", Value::Null).unwrap_err().contains("첫 키"));
        assert!(set("a:\n  x: 1\nb:\n  x: 2\n", &["x"], &json!(3)).unwrap_err().contains("여럿"));
        let twice = Edits { replace: vec![("name".into(), "x".into())], set: Vec::new() };
        assert!(twice.apply(TEXT).unwrap_err().contains("2곳"));
    }
}
