//! A slider: the same steps for each of a few values, and what to read off afterwards.

use sai_core::limits::LESSON_RUNS;
use serde_json::Value;

use super::files::Shelf;
use super::formula::Formula;
use super::moves::{self, Move};
use crate::source::Node;

/// The variable that holds the slider's value.
pub(crate) const VARIABLE: &str = "value";
const PLACEHOLDER: &str = "${value}";

#[derive(Debug)]
pub struct Dial {
    pub label: String,
    /// At least two.
    pub notches: Vec<Notch>,
    pub measured: Gauge,
    pub truth: Gauge,
    pub unit: String,
    pub(crate) item: String,
}

#[derive(Debug)]
pub struct Notch {
    pub value: Value,
    pub(crate) moves: Vec<Move>,
}

#[derive(Debug)]
pub struct Gauge {
    pub label: String,
    pub(crate) is: Formula,
}

impl Dial {
    pub(super) fn read(node: &Node, shelf: &Shelf) -> Self {
        node.allow("label values steps measured truth unit");
        let (values, steps) = (node.get("values").items(), node.get("steps").required());
        if !(2..=LESSON_RUNS).contains(&values.len()) || values.iter().any(|one| !one.value.is_number()) {
            node.get("values").refuse(format!("숫자를 2개에서 {LESSON_RUNS}개까지 적으세요."));
        }
        if !steps.value.to_string().contains(PLACEHOLDER) {
            steps.refuse("어느 값에서나 같은 일을 합니다. 값이 들어갈 자리에 `${value}`를 적으세요.");
        }
        let notch = |one: &Node| {
            let value = filled(steps.value, one.value);
            let filled_steps = Node { source: steps.source, value: &value, item: steps.item.clone() };
            Notch { value: one.value.clone(), moves: moves::read(&filled_steps, shelf) }
        };
        Self {
            label: node.get("label").label(),
            notches: values.iter().take(LESSON_RUNS).map(notch).collect(),
            measured: Gauge::read(&node.get("measured")),
            truth: Gauge::read(&node.get("truth")),
            unit: node.get("unit").present().map(|unit| unit.text()).unwrap_or_default(),
            item: node.item.clone(),
        }
    }
}

impl Gauge {
    fn read(node: &Node) -> Self {
        node.allow("label is");
        let is = node.get("is");
        Self { label: node.get("label").label(), is: Formula::parse_with(&is.text(), &is, Some(VARIABLE)) }
    }
}

fn filled(steps: &Value, value: &Value) -> Value {
    match steps {
        Value::String(text) if text == PLACEHOLDER => value.clone(),
        Value::String(text) => Value::String(text.replace(PLACEHOLDER, &value.to_string())),
        Value::Array(items) => Value::Array(items.iter().map(|item| filled(item, value)).collect()),
        Value::Object(fields) => {
            Value::Object(fields.iter().map(|(key, field)| (key.clone(), filled(field, value))).collect())
        }
        other => other.clone(),
    }
}
