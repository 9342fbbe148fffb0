//! Files that a Secret is made from, and private keys.

use std::sync::LazyLock;

use regex_lite::{Captures, Regex};
use sai_lang::json::Json;
use serde_json::Value;

use super::{Secrets, WORD, pattern, unquoted};

pub(super) const PRIVATE_KEY: &str = "PRIVATE KEY";

/// Up to its last line, or where that was not pasted, as far as base64 follows.
static KEY_BLOCK: LazyLock<Regex> = LazyLock::new(|| {
    let label = "[A-Z0-9 ]*PRIVATE KEY[A-Z ]*-----";
    pattern(&format!(r"-----BEGIN {label}(?:(?s:.*?)-----END {label}|(?:(?:[\s#]|\\[nr])+[A-Za-z0-9+/=]{{16,}})*)"))
});
static CREATES_SECRET: LazyLock<Regex> = LazyLock::new(|| pattern(r"\bcreate\s(.*\s)?secret\s"));
static FILE_FLAG: LazyLock<Regex> =
    LazyLock::new(|| pattern(&format!(r"--(from-env-file|from-file|key)[=\s]+({WORD})")));

/// How a file holds values.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Holding {
    /// The file is one value.
    Whole,
    /// A line is `NAME=value`.
    Lines,
}

pub(super) fn is_dot_env(name: &str) -> bool {
    name.ends_with(".env") || name.rsplit('/').next().is_some_and(|last| last.starts_with(".env."))
}

impl Secrets {
    /// Notes the files that a command, or each command of a script, makes a Secret from.
    pub(super) fn note_flagged_files(&mut self, text: &str) {
        let text = text.replace("\\\r\n", " ").replace("\\\n", " ");
        for line in text.lines().filter(|line| CREATES_SECRET.is_match(line)) {
            for found in FILE_FLAG.captures_iter(line) {
                let holding = if &found[1] == "from-env-file" { Holding::Lines } else { Holding::Whole };
                unquoted(&found[2]).split(',').for_each(|source| self.note_file(source, holding));
            }
        }
    }

    /// `generator` is an entry of Kustomize's `secretGenerator`.
    pub(super) fn note_generator_files(&mut self, generator: &Value) {
        self.note_file(generator.text("env"), Holding::Lines);
        for (key, holding) in [("envs", Holding::Lines), ("files", Holding::Whole)] {
            generator.items(key).iter().filter_map(Value::as_str).for_each(|source| self.note_file(source, holding));
        }
    }

    /// `source` is `path` or `key=path`.
    fn note_file(&mut self, source: &str, holding: Holding) {
        let path = source.split_once('=').map_or(source, |(_, path)| path);
        let parts: Vec<_> = path.split('/').filter(|part| !matches!(*part, "" | "." | "..")).collect();
        if !parts.is_empty() {
            self.value_files.insert((format!("/{}/", parts.join("/")), holding));
        }
    }

    /// A path may be a folder's, and may start from any folder.
    pub(super) fn holding(&self, name: &str) -> Option<Holding> {
        let whole_path = format!("/{name}/");
        let named = self.value_files.iter().filter(|(path, _)| whole_path.contains(path));
        is_dot_env(name).then_some(Holding::Lines).or(named.map(|(_, holding)| *holding).min())
    }

    pub(super) fn in_value_file(&mut self, text: &str, holding: Holding) -> String {
        if holding == Holding::Whole {
            return self.stand_in(text, false);
        }
        let mut blanked = String::new();
        let mut open_quote = None;
        for line in text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#')) {
            match line.split_once('=').filter(|(name, _)| open_quote.is_none() && name.len() < line.len() - 1) {
                Some((name, value)) if !name.contains(['+', '/']) && value != "=" => {
                    let value = value.trim();
                    open_quote =
                        ['"', '\''].into_iter().find(|quote| value.starts_with(*quote) && !value[1..].contains(*quote));
                    let value = value.split(" #").next().unwrap_or(value).trim().trim_matches(['"', '\'']);
                    blanked += &format!("{name}={}\n", self.stand_in(value, false));
                }
                // A name without a value, or a further line of a long value.
                _ => open_quote = open_quote.filter(|quote| !line.contains(*quote)),
            }
        }
        blanked
    }

    pub(super) fn in_private_keys(&mut self, text: &str) -> String {
        if !text.contains(PRIVATE_KEY) {
            return text.to_owned();
        }
        KEY_BLOCK.replace_all(text, |found: &Captures| self.stand_in(&found[0], false)).into_owned()
    }
}
