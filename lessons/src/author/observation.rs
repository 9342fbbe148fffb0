//! What happened in a run, in the terms of a lesson's conditions: the goals and questions that a teacher picks from.

use sai_lang::json::plain;
use serde_json::Value;

use super::scalar;
use crate::grade::facts::Facts;

/// A variable that is worth asking about.
pub struct Subject {
    variable: &'static str,
    /// Its field, for a variable that is an object.
    field: &'static str,
    /// With its topic particle.
    topic: &'static str,
    /// Wrong answers to offer, beside the values that the run had.
    usual: &'static [&'static str],
}

const fn subject(
    variable: &'static str,
    field: &'static str,
    topic: &'static str,
    usual: &'static [&'static str],
) -> Subject {
    Subject { variable, field, topic, usual }
}

const SUBJECTS: [Subject; 7] = [
    subject("phase", "", "롤아웃의 상태는", &["Healthy", "Paused", "Degraded"]),
    subject("declared", "", "클러스터에 선언된 버전은", &[]),
    subject("stable", "", "안정 버전은", &[]),
    subject("analysis", "phase", "마지막 분석의 결과는", &["Successful", "Failed", "Inconclusive"]),
    subject("workflow", "phase", "마지막 워크플로의 상태는", &["Succeeded", "Failed", "Running"]),
    subject("sync", "", "Application의 동기화 상태는", &["Synced", "OutOfSync"]),
    subject("health", "", "Application의 헬스는", &["Healthy", "Progressing", "Degraded"]),
];
const MOST_CHOICES: usize = 4;

/// The values that one subject took, in order. One that it did not have is empty.
pub struct Observed {
    subject: &'static Subject,
    values: Vec<String>,
}

/// That a subject had a value: at the end, or on the way.
#[derive(Clone)]
pub struct Observation {
    subject: &'static Subject,
    value: String,
    is_last: bool,
    /// It ends otherwise than it began, so it makes a good goal.
    pub is_change: bool,
}

impl Subject {
    fn expression(&self) -> String {
        if self.field.is_empty() { self.variable.to_owned() } else { format!("{}?.{}", self.variable, self.field) }
    }

    fn is(&self, value: &str) -> String {
        scalar(&format!("{} == '{}'", self.expression(), value.escape_debug()))
    }
}

impl Observed {
    pub(super) fn nothing() -> Vec<Self> {
        SUBJECTS.iter().map(|subject| Self { subject, values: Vec::new() }).collect()
    }

    pub(super) fn look(&mut self, facts: &Facts) {
        let Subject { variable, field, .. } = self.subject;
        let value = if field.is_empty() { facts.get(variable) } else { facts.get(variable)[field].take() };
        let value = if value == Value::Null { String::new() } else { plain(&value) };
        if self.values.last() != Some(&value) {
            self.values.push(value);
        }
    }

    /// A question about how it ends.
    pub fn question(&self) -> String {
        format!("끝까지 진행하면 {} 무엇일까요?", self.subject.topic)
    }

    pub(super) fn has_moved(&self) -> bool {
        self.values.len() > 1
    }

    pub(super) fn last(&self) -> Option<Observation> {
        let value = self.values.last().filter(|value| !value.is_empty())?.clone();
        Some(Observation { subject: self.subject, is_change: self.values[0] != value, value, is_last: true })
    }

    /// Each value on the way that is neither the first nor the last, and then the last.
    pub(super) fn observations(&self) -> Vec<Observation> {
        let mut observations = Vec::new();
        for (place, value) in self.values.iter().enumerate().skip(1) {
            if !value.is_empty() && !self.values[..place].contains(value) && self.values.last() != Some(value) {
                let value = value.clone();
                observations.push(Observation { subject: self.subject, value, is_last: false, is_change: false });
            }
        }
        observations.extend(self.last());
        observations
    }

    /// The last value and some others, by the alphabet so that the order tells nothing. A version may be any of `all`'s.
    pub(super) fn choices<'a>(&'a self, all: &'a [Self]) -> Vec<&'a str> {
        let alike = all.iter().filter(|other| self.subject.usual.is_empty() && other.subject.usual.is_empty());
        let seen = alike.flat_map(|other| &other.values).map(String::as_str);
        let mut choices = Vec::new();
        for value in
            self.values.last().map(String::as_str).into_iter().chain(self.subject.usual.iter().copied()).chain(seen)
        {
            if !value.is_empty() && !choices.contains(&value) && choices.len() < MOST_CHOICES {
                choices.insert(choices.partition_point(|known| *known < value), value);
            }
        }
        choices
    }

    pub(super) fn choices_yaml(&self, all: &[Self]) -> String {
        let right = self.values.last().map_or("", String::as_str);
        let choice = |value: &str| {
            let (say, condition) = (scalar(&format!("`{value}`")), self.subject.is(value));
            let why = scalar(&format!("실행해 보면 {} `{right}`입니다.", self.subject.topic));
            let mark = if value == right { "\n      right: true" } else { "" };
            format!("    - say: {say}\n      if: {condition}\n      why: {why}{mark}\n")
        };
        self.choices(all).into_iter().map(choice).collect()
    }
}

impl Observation {
    /// It is also the goal's name.
    pub fn sentence(&self) -> String {
        let Self { subject, value, is_last, .. } = self;
        format!("{} {} {value}입니다", if *is_last { "끝나면" } else { "도중에" }, subject.topic)
    }

    pub(super) fn to_yaml(&self) -> String {
        let (name, test) = (scalar(&self.sentence()), if self.is_last { "now" } else { "once" });
        let seen = scalar(&format!("지금 {} ${{{}}}입니다.", self.subject.topic, self.subject.expression()));
        format!("  - name: {name}\n    {test}: {}\n    seen: {seen}\n", self.subject.is(&self.value))
    }
}
