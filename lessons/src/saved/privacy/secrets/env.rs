//! Environment variables whose names say that they hold a password, a token, a secret or a key.

use std::sync::LazyLock;

use regex_lite::{Captures, Regex};
use sai_lang::json::{Json, plain};
use sai_lang::yaml;
use serde_json::Value;

use super::{Secrets, WORD, pattern, rewritten, unquoted};

const SECRET_WORDS: [&str; 5] = ["key", "apikey", "accesskey", "pass", "pwd"];
/// These count at the end of a longer word too, as in `PGPASSWORD`.
const SECRET_ENDINGS: [&str; 7] = ["password", "passwd", "passphrase", "token", "secret", "secretkey", "privatekey"];
/// A name that ends so tells of a secret and does not hold it, as `TOKEN_URL` does.
const ABOUT_WORDS: [&str; 9] = ["name", "file", "path", "dir", "url", "ttl", "prefix", "length", "enabled"];

static NAME: LazyLock<Regex> = LazyLock::new(|| pattern(r#"name["']?\s*:\s*["']?([\w.-]+)"#));
/// A name and then its value: in braces, or on the next line.
static ENTRY: LazyLock<Regex> = LazyLock::new(|| {
    let in_braces = r#"\s*,\s*["']?value["']?\s*:\s*("[^"]*"|'[^']*'|[^,}\n]+)"#;
    pattern(&format!(r#"name["']?\s*:\s*["']?([\w.-]+)["']?(?:{in_braces}|[^\n]*\n[\s#]*value:[ \t]*([^\r\n]+))"#))
});
static ASSIGNMENT: LazyLock<Regex> = LazyLock::new(|| pattern(&format!(r"\b([A-Z][A-Z0-9_]*)=({WORD})")));

pub(super) fn may_be_in(text: &str) -> bool {
    let has_one = |line: &str| NAME.captures_iter(line).any(|found| says_secret(&found[1]));
    text.contains("value") && text.lines().filter(|line| line.contains("name")).any(has_one)
}

pub(super) fn says_secret(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let words: Vec<_> = name.split(['_', '-', '.']).collect();
    let is_secret = |word: &&str| SECRET_WORDS.contains(word) || SECRET_ENDINGS.iter().any(|end| word.ends_with(end));
    words.iter().any(is_secret) && words.last().is_some_and(|last| !ABOUT_WORDS.contains(last))
}

/// Outside an `env` list only capitals tell a variable from a parameter. A reference holds no value.
fn is_secret(name: &str, value: &str, is_in_env: bool) -> bool {
    let is_reference = ["{{", "$(", "${"].iter().any(|start| value.starts_with(start));
    (is_in_env || !name.contains(char::is_lowercase)) && says_secret(name) && !is_reference
}

impl Secrets {
    pub(super) fn in_env(&mut self, document: &str) -> String {
        if !may_be_in(document) {
            return document.to_owned();
        }
        let documents = yaml::parse(document);
        let Ok([parsed]) = documents.as_deref() else { return self.in_env_text(document, true) };
        let mut value = parsed.value.clone();
        self.in_env_tree(&mut value, false);
        if value == parsed.value { self.in_env_text(document, false) } else { rewritten(document, &value) }
    }

    /// As `kubectl set env` and a patch have them.
    pub(super) fn in_env_command(&mut self, line: &str) -> String {
        let line = self.in_env_text(line, line.contains("env"));
        let blank = |found: &Captures| match unquoted(&found[2]) {
            value if is_secret(&found[1], &value, true) => format!("{}={}", &found[1], self.in_word(&found[2])),
            _ => found[0].to_owned(),
        };
        ASSIGNMENT.replace_all(&line, blank).into_owned()
    }

    fn in_env_tree(&mut self, value: &mut Value, is_in_env: bool) {
        let is_scalar = value.at("value").is_string() || value.at("value").is_number();
        if is_scalar && is_secret(value.text("name"), value.text("value"), is_in_env) {
            let stand_in = self.stand_in(&plain(value.at("value")), false);
            return value.set("value", stand_in);
        }
        match value {
            Value::String(text) if may_be_in(text) => *text = self.in_env_text(text, true),
            Value::Array(items) => items.iter_mut().for_each(|item| self.in_env_tree(item, is_in_env)),
            Value::Object(map) => map.iter_mut().for_each(|(key, child)| self.in_env_tree(child, key == "env")),
            _ => {}
        }
    }

    /// For what is no tree: a template, a comment, a command.
    fn in_env_text(&mut self, text: &str, is_in_env: bool) -> String {
        let blank = |found: &Captures| {
            let written = found.get(2).or(found.get(3)).map_or("", |value| value.as_str());
            let value = written.trim_end().trim_matches(['"', '\'']);
            match found[0].strip_suffix(written).filter(|_| is_secret(&found[1], value, is_in_env)) {
                Some(before) => before.to_owned() + &written.replacen(value, &self.stand_in(value, false), 1),
                None => found[0].to_owned(),
            }
        };
        ENTRY.replace_all(text, blank).into_owned()
    }
}
