//! Finds the values of Secrets, and blanks them: in a Secret itself, and wherever else they were typed.
//!
//! Text that speaks of a Secret and cannot be read is left out whole.

mod env;
mod files;
mod scripts;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, MatchKind};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use regex_lite::{Captures, Regex};
use sai_core::action::Action;
use sai_lang::json::{Json, plain};
use sai_lang::yaml;
use serde_json::Value;

use self::files::{Holding, PRIVATE_KEY, is_dot_env};
pub(super) use self::scripts::written_files;
use super::{documents, separator_of};

const LEFT_OUT: &str = "# Secret 값이 있을 수 있어서 이 부분은 담지 않았습니다.";
const STAND_IN: &str = "redacted-";
const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";
/// The fields of a Secret, or of a patch for one, that hold no value of it.
const OPEN_FIELDS: [&str; 7] = ["apiVersion", "kind", "metadata", "type", "immutable", "op", "path"];
/// How deep a manifest may lie within a string of another.
const EMBEDDING: usize = 4;
/// Outside a Secret these are the run's own words, and replacing them would only break it.
const COMMON_WORDS: [&str; 8] = ["true", "false", "null", "default", "argo", "argocd", "kubectl", "prometheus"];
/// A shorter value, or number, means something else wherever else it stands.
const SHORTEST_VALUE: usize = 4;
const SHORTEST_NUMBER: usize = 6;
/// A longer value is found by its lines.
const LONGEST_VALUE: usize = 8 * 1024;
/// From this length a value is replaced even inside a longer word.
const DISTINCT_CHARS: usize = 8;

static SECRET_KIND: LazyLock<Regex> = LazyLock::new(|| pattern(r#"(?i)kind[\\"'\s]*:[^A-Za-z]*secret(list)?\b"#));
static WRITES_SECRET: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)\b(patch|create|edit|replace|apply)\s(.*\s)?secrets?([\s/.]|$)"));
/// The flag before a value in one word: `--patch=` or `-p`.
static FLAG_PREFIX: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(--[a-z-]+=|-[a-z]=?)"));
/// A flag, and the secret value that follows it.
static SECRET_FLAG: LazyLock<Regex> = LazyLock::new(|| pattern(&format!("({FLAGS})({WORD})")));
/// A quote that opens before the key, as in `--from-literal 'key=two words'`. It can be moved behind it.
static QUOTED_LITERAL: LazyLock<Regex> = LazyLock::new(|| pattern(r#"(--from-literal[=\s]+)(["'])([^="']*=)"#));
const FLAGS: &str = r"--from-literal[=\s]+[^=\s]*=|--[a-z-]*(?:password|token)[=\s]+";
/// One word of a command line, with its quotes and the commands in it.
pub(super) const WORD: &str = r#"(?:'[^']*'|"[^"]*"|\$\([^)]*\)|`[^`]*`|\S)+"#;

pub(super) fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the patterns are constants")
}

/// Show it every text first, and then have it blank each: a value may be typed before its Secret is.
#[derive(Default)]
pub(super) struct Secrets {
    /// A lesson's own text. A value that stands there is nobody's secret.
    public: String,
    /// Each value, plain and in base64, and what stands in for it.
    stand_ins: BTreeMap<String, String>,
    count: usize,
    /// Files that a command gave as the patch for a Secret.
    patch_files: Vec<String>,
    /// The files and folders that a Secret is made from, as `/path/`.
    value_files: BTreeSet<(String, Holding)>,
    /// Files that have held a value, so that a command which edits one may hold another.
    secret_files: BTreeSet<String>,
    /// Shell variables that have stood for a value.
    variables: BTreeSet<String>,
    /// Finds the values that are long enough to be told from other text. Built again once there are more.
    finder: Option<AhoCorasick>,
}

impl Secrets {
    pub fn apart_from(public: String) -> Self {
        Self { public, ..Self::default() }
    }

    /// How many values it has found.
    pub fn count(&self) -> usize {
        self.count
    }

    /// Whether a file's name or text shows that it may hold a value.
    pub fn may_be_in_file(name: &str, text: &str) -> bool {
        is_dot_env(name) || text.contains(PRIVATE_KEY) || env::may_be_in(text) || Self::may_be_in(text)
    }

    fn may_be_in(text: &str) -> bool {
        ["stringData", "secretGenerator"].iter().any(|key| text.contains(key))
            || (["Secret", "secret"].iter().any(|word| text.contains(word)) && SECRET_KIND.is_match(text))
    }

    /// Commands come first, since they say which files are patches. Any file may say that another holds values.
    pub fn learn<'a>(&mut self, actions: impl Iterator<Item = &'a Action> + Clone) {
        let lines = actions.clone().filter_map(|action| if let Action::Run(line) = action { Some(line) } else { None });
        lines.clone().for_each(|line| drop(self.in_script(line)));
        let files = actions.filter_map(|action| match action {
            Action::Write { file, text } => Some((file, text)),
            _ => None,
        });
        for (name, text) in files.clone() {
            self.in_file(name, text);
        }
        for (name, text) in files {
            if let Some(holding) = self.holding(name) {
                self.in_value_file(text, holding);
            }
        }
        // A variable or a file is filled before the command that makes a Secret of it.
        Vec::from_iter(lines).into_iter().rev().for_each(|line| drop(self.in_script(line)));
    }

    pub fn blank_action(&mut self, action: &Action) -> Action {
        match action {
            Action::Run(line) => {
                let line = self.in_script(line);
                Action::Run(self.blank_text(&line))
            }
            Action::Write { file, text } => {
                Action::Write { file: self.blank_text(file), text: self.blank_file(file, text) }
            }
            Action::Edit { file, replace, with } => Action::Edit {
                file: self.blank_text(file),
                replace: self.blank_text(replace),
                with: self.blank_text(with),
            },
            Action::Import { file, at } => Action::Import { file: self.blank_text(file), at: *at },
            Action::Remove { file } => Action::Remove { file: self.blank_text(file) },
            Action::World(patch) => Action::World(self.blank_value(patch)),
            other => other.clone(),
        }
    }

    pub fn blank_file(&mut self, name: &str, text: &str) -> String {
        let text = self.in_file(name, text);
        self.blank_text(&text)
    }

    pub fn blank_value(&mut self, value: &Value) -> Value {
        match value {
            Value::String(text) => self.blank_text(text).into(),
            Value::Array(items) => items.iter().map(|item| self.blank_value(item)).collect(),
            Value::Object(map) => {
                map.iter().map(|(key, value)| (self.blank_text(key), self.blank_value(value))).collect()
            }
            other => other.clone(),
        }
    }

    /// Replaces each value that is known, and each private key.
    pub fn blank_text(&mut self, text: &str) -> String {
        let text = &self.in_private_keys(text);
        let finder = self.finder.get_or_insert_with(|| {
            let values = self.stand_ins.keys().filter(|value| is_recognisable(value));
            let builder = AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(values);
            builder.expect("a run's files are far smaller than the finder's limits")
        });
        let mut blanked = String::new();
        finder.replace_all_with(text, &mut blanked, |found, value, blanked| {
            let is_in_word = text[..found.start()].ends_with(char::is_alphanumeric)
                || text[found.end()..].starts_with(|c: char| c.is_ascii_alphanumeric());
            blanked.push_str(if is_in_word && value.len() < DISTINCT_CHARS { value } else { &self.stand_ins[value] });
            true
        });
        blanked
    }

    fn in_file(&mut self, name: &str, text: &str) -> String {
        if Self::may_be_in(text) && !self.public.contains(text) {
            self.secret_files.insert(name.to_owned());
        }
        if let Some(holding) = self.holding(name) {
            return self.in_value_file(text, holding);
        }
        let is_patch = self.patch_files.iter().any(|patch| patch == name);
        let text = self.in_manifests(text, is_patch, EMBEDDING);
        let text = self.in_private_keys(&text);
        let text: String = documents(&text).into_iter().map(|document| self.in_env(document)).collect();
        // A script, or a note on how the Secret was made.
        if text.contains("create secret") { self.in_flags(&text) } else { text }
    }

    /// A document that may hold a Secret is written anew, so that none stays in a comment or under a repeated key.
    fn in_manifests(&mut self, text: &str, is_secret: bool, depth: usize) -> String {
        let blank = |document: &str| {
            if !is_secret && !Self::may_be_in(document) || self.public.contains(document) {
                return document.to_owned();
            }
            match yaml::parse(document).as_deref() {
                Ok([parsed]) if depth > 0 && (parsed.value.is_object() || parsed.value.is_array()) => {
                    let mut value = parsed.value.clone();
                    self.in_tree(&mut value, is_secret, depth);
                    rewritten(document, &value)
                }
                _ => {
                    self.learn_from_lines(document);
                    format!("{}{LEFT_OUT}\n", separator_of(document))
                }
            }
        };
        documents(text).into_iter().map(blank).collect()
    }

    fn in_tree(&mut self, value: &mut Value, is_secret: bool, depth: usize) {
        let is_list_of_secrets = value.kind() == "SecretList";
        // A reference to a Secret has its kind too, but a name where the object has `metadata`.
        let is_reference = value.has("name") || value.has("group");
        let is_secret = is_secret || value.kind().eq_ignore_ascii_case("secret") && !is_reference;
        let holds_values = is_secret || value.kind().eq_ignore_ascii_case("secret") || value.has("stringData");
        if is_secret && let Some(applied) = value.annotation(LAST_APPLIED).map(str::to_owned) {
            self.in_manifests(&applied, true, depth - 1);
            value.unset_annotation(LAST_APPLIED);
        }
        let patches_data = value.text("path").starts_with("/data");
        match value {
            Value::String(text) if Self::may_be_in(text) => *text = self.in_manifests(text, false, depth - 1),
            Value::Array(items) => items.iter_mut().for_each(|item| self.in_tree(item, is_secret, depth)),
            Value::Object(map) => {
                for (key, child) in map {
                    match key.as_str() {
                        "data" if holds_values => self.blank_leaves(child, true),
                        "secretGenerator" => self.in_generators(child),
                        "stringData" => self.blank_leaves(child, false),
                        key if is_secret && !OPEN_FIELDS.contains(&key) => self.blank_leaves(child, patches_data),
                        key => self.in_tree(child, is_list_of_secrets && key == "items", depth),
                    }
                }
            }
            _ => {}
        }
    }

    /// Kustomize's, whose literals are written `key=value`.
    fn in_generators(&mut self, generators: &mut Value) {
        generators.items("").iter().for_each(|generator| self.note_generator_files(generator));
        let generators = generators.as_array_mut().into_iter().flatten();
        for literal in generators.filter_map(|generator| generator.get_mut("literals")?.as_array_mut()).flatten() {
            let text = plain(literal);
            let (key, value) = text.split_at(text.find('=').map_or(0, |at| at + 1));
            *literal = format!("{key}{}", self.stand_in(value.trim_matches(['"', '\'']), false)).into();
        }
    }

    fn blank_leaves(&mut self, value: &mut Value, is_base64: bool) {
        match value {
            Value::Null => {}
            Value::Array(items) => items.iter_mut().for_each(|item| self.blank_leaves(item, is_base64)),
            Value::Object(map) => map.values_mut().for_each(|child| self.blank_leaves(child, is_base64)),
            leaf => *leaf = self.stand_in(&plain(leaf), is_base64).into(),
        }
    }

    fn in_flags(&mut self, text: &str) -> String {
        self.note_flagged_files(text);
        let text = QUOTED_LITERAL.replace_all(text, "${1}${3}${2}");
        let blank = |found: &Captures| format!("{}{}", &found[1], self.in_word(&found[2]));
        SECRET_FLAG.replace_all(&text, blank).into_owned()
    }

    fn in_command(&mut self, line: &str) -> String {
        let line = self.in_flags(line);
        let line = self.in_env_command(&line);
        let is_about_secret = WRITES_SECRET.is_match(&line);
        if !is_about_secret && !Self::may_be_in(&line) {
            return line;
        }
        let is_plain = !line.contains(['|', '<', '>', '`']) && !line.trim_start().starts_with('#');
        let Some(words) = shlex::split(&line).filter(|_| is_plain) else {
            return if line.contains([':', '=']) { LEFT_OUT.to_owned() } else { line };
        };
        let mut blanked = Vec::new();
        for (index, word) in words.iter().enumerate() {
            let patch_file = (index > 0 && words[index - 1] == "--patch-file").then_some(word.as_str());
            self.patch_files.extend(patch_file.or(word.strip_prefix("--patch-file=")).map(str::to_owned));
            let (flag, body) = word.split_at(FLAG_PREFIX.find(word).map_or(0, |flag| flag.end()));
            blanked.push(match body.contains([':', '{']) {
                true => format!("{flag}{}", self.in_manifests(body, is_about_secret, EMBEDDING).trim_end()),
                false => word.clone(),
            });
        }
        if blanked == words {
            return line;
        }
        // Joining the words again would quote what the shell is to read.
        if line.contains("&&") || words.iter().any(|word| word.ends_with(';')) {
            return LEFT_OUT.to_owned();
        }
        shlex::try_join(blanked.iter().map(String::as_str)).unwrap_or_else(|_| LEFT_OUT.to_owned())
    }

    /// The values of a document that does not parse, so that they are blanked elsewhere too.
    fn learn_from_lines(&mut self, document: &str) {
        let mut under = "";
        for (key, value) in document.lines().filter_map(|line| line.split_once(':')) {
            let (key, value) = (key.trim_matches([' ', '\t', '#', '"']), value.trim().trim_matches(['"', '\'', ',']));
            if key == "data" || key == "stringData" || OPEN_FIELDS.contains(&key) {
                under = key;
            } else if matches!(under, "data" | "stringData") {
                self.stand_in(value, under == "data");
            }
        }
    }

    /// Each value has its own, so that what was equal or different stays so. It is valid as a name.
    fn stand_in(&mut self, value: &str, is_base64: bool) -> String {
        let is_stand_in = value.starts_with(STAND_IN) && self.stand_ins.values().any(|known| known == value);
        if value.is_empty() || is_stand_in || !self.public.is_empty() && self.public.contains(value) {
            return value.to_owned();
        }
        self.note_variables(value);
        let packed: String = value.split_whitespace().collect();
        let decoded =
            STANDARD.decode(&packed).ok().filter(|_| is_base64).and_then(|bytes| String::from_utf8(bytes).ok());
        let text = decoded.as_deref().unwrap_or(value);
        if !self.stand_ins.contains_key(text) {
            self.count += 1;
            let stand_in = format!("{STAND_IN}{}", self.count);
            let lines = text.lines().map(str::trim).filter(|line| line.len() >= 2 * DISTINCT_CHARS);
            for form in lines.chain([text.trim(), text]) {
                self.stand_ins.entry(form.to_owned()).or_insert_with(|| stand_in.clone());
            }
            self.stand_ins.entry(STANDARD.encode(text)).or_insert_with(|| STANDARD.encode(&stand_in));
            self.finder = None;
        }
        if is_base64 { STANDARD.encode(&self.stand_ins[text]) } else { self.stand_ins[text].clone() }
    }
}

fn unquoted(word: &str) -> String {
    shlex::split(word).map_or_else(|| word.to_owned(), |words| words.concat())
}

/// `value` in the place, and in the language, of `document`.
fn rewritten(document: &str, value: &Value) -> String {
    let is_json = document.trim_start().starts_with(['{', '[']);
    if is_json { value.to_string() + "\n" } else { separator_of(document).to_owned() + &yaml::to_string(value) }
}

fn is_recognisable(value: &str) -> bool {
    let shortest = if value.bytes().all(|byte| byte.is_ascii_digit()) { SHORTEST_NUMBER } else { SHORTEST_VALUE };
    (shortest..=LONGEST_VALUE).contains(&value.trim().len()) && !COMMON_WORDS.contains(&value.trim())
}
