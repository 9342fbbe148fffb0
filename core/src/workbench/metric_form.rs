//! The form in which a learner says what a metric counts and what its labels mean.

use sai_lang::json::{Json, plain};
use sai_lang::korean::Korean;
use serde_json::Value;

use crate::korean::metrics::meaning;
use crate::world::metrics::{Counts, MEANINGS};

/// One menu of the form.
#[derive(Clone, Debug, PartialEq)]
pub struct Menu {
    pub title: String,
    /// Where the choice goes in the metric's description.
    pub keys: Vec<String>,
    /// Each with its Korean.
    pub choices: Vec<(Value, String)>,
    pub chosen: usize,
}

fn meaning_of(written: &Value) -> String {
    match written.as_str() {
        Some(word) => meaning(word).to_owned(),
        None => format!("성공은 {}, 실패는 {}", plain(&written["success"]), plain(&written["failure"])),
    }
}

pub fn menus(description: &Value) -> Vec<Menu> {
    let menu = |title: String, keys: &[&str], choices: Vec<(Value, String)>, current: &Value| Menu {
        title,
        keys: keys.iter().map(|key| (*key).to_owned()).collect(),
        chosen: choices.iter().position(|(value, _)| value == current).unwrap_or(0),
        choices,
    };
    // A counter cannot become a histogram, whose series have other names.
    let is_histogram = Counts::parse(description["counts"].text("")).is_some_and(Counts::is_histogram);
    let counts = Counts::ALL.into_iter().filter(|counts| counts.is_histogram() == is_histogram);
    let counts = counts.map(|counts| (counts.word().into(), counts.korean())).collect();
    let labels = description["labels"].entries("").map(|(label, current)| {
        let values = current.is_object().then(|| current.clone()).into_iter().chain(MEANINGS.map(Value::from));
        let choices = values.map(|value| (value.clone(), meaning_of(&value))).collect();
        menu(format!("{label} 라벨"), &["labels", label], choices, current)
    });
    [menu("세는 것".to_owned(), &["counts"], counts, &description["counts"])].into_iter().chain(labels).collect()
}

pub(super) fn summary(description: &Value) -> String {
    let labels = description["labels"].entries("").map(|(label, written)| format!("{label}: {}", meaning_of(written)));
    Counts::parse(description["counts"].text(""))
        .map(|counts| counts.korean())
        .into_iter()
        .chain(labels)
        .collect::<Vec<_>>()
        .join(", ")
}
