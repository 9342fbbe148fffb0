//! Reads the YAML files of a pack strictly, and collects every mistake instead of stopping at the first.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::rc::Rc;

use sai_core::limits::{LESSON_ITEMS, LESSON_RUNS};
use sai_lang::yaml::{self, Document};
use serde_json::Value;

use crate::Mistake;

/// One parsed file, with what its readers have found in it.
#[derive(Debug)]
pub(crate) struct Source {
    file: String,
    document: Document,
    mistakes: RefCell<Vec<Mistake>>,
    wordings: RefCell<Vec<Wording>>,
    /// The files that it names. They are shared, to outlive a reading that fails.
    pub file_names: Rc<RefCell<BTreeSet<String>>>,
    /// How much of them it has taken, a file counted at each use.
    pub taken_bytes: Cell<usize>,
}

/// A text that learners will read.
#[derive(Clone, Debug)]
pub(crate) struct Wording {
    pub item: String,
    pub text: String,
    pub is_markdown: bool,
}

impl Source {
    pub fn parse(file: &str, text: &str) -> Result<Self, Vec<Mistake>> {
        let report = |problems: &[yaml::Problem]| {
            let mistake = |problem: &yaml::Problem| Mistake {
                line: Some(problem.line),
                ..Mistake::in_file(file, format!("{} {}", problem.explanation, problem.message).trim_end())
            };
            problems.iter().map(mistake).collect::<Vec<_>>()
        };
        let mut documents = yaml::parse_own(text).map_err(|problems| report(&problems))?;
        let (Some(document), true) = (documents.pop(), documents.is_empty()) else {
            return Err(vec![Mistake::in_file(
                file,
                "YAML 문서가 하나만 있어야 합니다. 내용을 채우거나 --- 줄을 지우세요.",
            )]);
        };
        // A repeated key would silently drop half of what the writer meant.
        let repeated: Vec<_> = document.warnings.iter().filter(|warning| is_key(&document, warning)).cloned().collect();
        Ok(Self {
            file: file.to_owned(),
            mistakes: RefCell::new(report(&repeated)),
            document,
            wordings: RefCell::default(),
            file_names: Rc::default(),
            taken_bytes: Cell::default(),
        })
    }

    pub fn root(&self) -> Node<'_> {
        Node { source: self, value: &self.document.value, item: String::new() }
    }

    pub fn mistake(&self, item: &str, text: impl Into<String>) -> Mistake {
        Mistake {
            line: Some(self.document.position(item).0),
            item: item.to_owned(),
            ..Mistake::in_file(&self.file, text)
        }
    }

    /// Whether reading went without a mistake.
    pub fn verdict(&self) -> Result<(), Vec<Mistake>> {
        let mistakes = self.mistakes.take();
        if mistakes.is_empty() { Ok(()) } else { Err(mistakes) }
    }

    pub fn wordings(&self) -> Vec<Wording> {
        self.wordings.borrow().clone()
    }
}

/// The other warnings are about characters that are wrong in a manifest and right in prose.
fn is_key(document: &Document, warning: &yaml::Problem) -> bool {
    document.source().get(warning.range.end..).is_some_and(|rest| rest.starts_with(':'))
}

/// A value in a file. A read that fails records the mistake and gives an empty value.
#[derive(Clone)]
pub(crate) struct Node<'a> {
    pub source: &'a Source,
    pub value: &'a Value,
    pub item: String,
}

impl<'a> Node<'a> {
    pub fn refuse(&self, text: impl Into<String>) {
        self.source.mistakes.borrow_mut().push(self.source.mistake(&self.item, text));
    }

    pub fn get(&self, key: &str) -> Node<'a> {
        let item = if self.item.is_empty() { key.to_owned() } else { format!("{}.{key}", self.item) };
        Node { source: self.source, value: &self.value[key], item }
    }

    pub fn present(self) -> Option<Self> {
        (!self.value.is_null()).then_some(self)
    }

    pub fn has(&self, key: &str) -> bool {
        !self.value[key].is_null()
    }

    pub fn required(self) -> Self {
        if self.value.is_null() || self.value.as_array().is_some_and(Vec::is_empty) {
            self.refuse("꼭 있어야 하는 항목입니다. 내용을 적으세요.");
        }
        self
    }

    /// Refuses every key but these, which are separated by spaces.
    pub fn allow(&self, keys: &str) {
        for (key, node) in self.entries() {
            if !keys.split(' ').any(|known| known == key) {
                node.refuse(format!("모르는 키입니다. 여기에 쓸 수 있는 키: {}", keys.replace(' ', ", ")));
            }
        }
    }

    pub fn entries(&self) -> Vec<(&'a str, Node<'a>)> {
        match self.value {
            Value::Object(map) if map.len() <= LESSON_ITEMS => {
                map.keys().map(|key| (key.as_str(), self.get(key))).collect()
            }
            Value::Null => Vec::new(),
            _ => {
                self.refuse(format!("`키: 값` 꼴로, {LESSON_ITEMS}개까지 적어야 합니다."));
                Vec::new()
            }
        }
    }

    /// The entries of a map, each of which is a whole run to play.
    pub fn runs(&self) -> Vec<(&'a str, Node<'a>)> {
        let mut runs = self.entries();
        if runs.len() > LESSON_RUNS {
            self.refuse(format!("실행이 {LESSON_RUNS}개를 넘습니다. 실습을 나누세요."));
            runs.clear();
        }
        runs
    }

    /// The items of a list. A single value stands for a list of one.
    pub fn items(&self) -> Vec<Node<'a>> {
        match self.value {
            Value::Null => Vec::new(),
            Value::Array(items) if items.len() > LESSON_ITEMS => {
                self.refuse(format!("목록이 너무 깁니다. {LESSON_ITEMS}개 이하로 줄이세요."));
                Vec::new()
            }
            Value::Array(items) => {
                let node =
                    |(index, value)| Node { source: self.source, value, item: format!("{}[{index}]", self.item) };
                items.iter().enumerate().map(node).collect()
            }
            _ => vec![self.clone()],
        }
    }

    pub fn text(&self) -> String {
        match self.value {
            Value::String(text) => return text.clone(),
            Value::Number(_) | Value::Bool(_) => return self.value.to_string(),
            Value::Null => self.refuse("꼭 있어야 하는 항목입니다. 내용을 적으세요."),
            _ => self.refuse("글이어야 합니다. `[`로 시작하거나 `: `가 들어 있는 글은 따옴표로 감싸세요."),
        }
        String::new()
    }

    pub fn texts(&self) -> Vec<String> {
        self.items().iter().map(Node::text).collect()
    }

    /// A text that must be one of `known`.
    pub fn one_of(&self, known: &[&str]) -> String {
        let text = self.text();
        if !known.contains(&text.as_str()) {
            self.refuse(format!("모르는 이름입니다: {text}. 쓸 수 있는 이름: {}", known.join(", ")));
        }
        text
    }

    pub fn id(&self) -> String {
        let id = self.text();
        if !self.value.is_null() && !is_id(&id) {
            self.refuse("id는 영문 소문자, 숫자, 붙임표(-)로 60자까지 적으세요.");
        }
        id
    }

    pub fn markdown(&self) -> String {
        self.wording(true)
    }

    pub fn label(&self) -> String {
        self.wording(false)
    }

    fn wording(&self, is_markdown: bool) -> String {
        let text = self.text().trim().to_owned();
        if text.is_empty() && self.value.is_string() {
            self.refuse("글이 비어 있습니다. 내용을 적으세요.");
        }
        self.source.wordings.borrow_mut().push(Wording { item: self.item.clone(), text: text.clone(), is_markdown });
        text
    }

    pub fn flag(&self) -> bool {
        if !self.value.is_null() && !self.value.is_boolean() {
            self.refuse("true 또는 false를 적으세요.");
        }
        self.value == true
    }

    pub fn count(&self, most: u64) -> u64 {
        self.value.as_u64().filter(|count| (1..=most).contains(count)).unwrap_or_else(|| {
            self.refuse(format!("1 이상 {most} 이하의 정수를 적으세요."));
            1
        })
    }
}

pub(crate) fn is_id(text: &str) -> bool {
    (1..=60).contains(&text.len()) && text.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'))
}
