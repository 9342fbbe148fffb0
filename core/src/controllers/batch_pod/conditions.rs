//! A `resource` template's conditions. They are label selectors whose keys are paths into the object.
//!
//! Upstream: `Parse`, `Requirement.Matches` in Kubernetes' `apimachinery/pkg/labels/selector.go`; `gjsonLabels` in
//! `workflow/executor/resource.go`.

use std::fmt;

use sai_kinds::admission::NameRule;
use sai_lang::gjson;

sai_kinds::words! {
    enum Operator {
        DoubleEquals = "==", NotEquals = "!=", Equals = "=", Above = "gt", Below = "lt", In = "in", NotIn = "notin",
        Exists = "exists", Absent = "!",
    }
}

/// Each sign comes before those that are part of it.
const SIGNS: [(&str, Operator); 5] = [
    ("==", Operator::DoubleEquals),
    ("!=", Operator::NotEquals),
    ("=", Operator::Equals),
    (">", Operator::Above),
    ("<", Operator::Below),
];

pub(super) struct Requirement {
    key: String,
    operator: Operator,
    values: Vec<String>,
    /// As it was written.
    pub text: String,
}

/// As Go prints the struct.
impl fmt::Display for Requirement {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{{{} {} [{}]}}", self.key, self.operator, self.values.join(" "))
    }
}

/// In the order of their keys, in which the executor tries them.
pub(super) fn parse(condition: &str) -> Result<Vec<Requirement>, String> {
    let mut in_brackets = false;
    let terms = condition.split(|c| {
        in_brackets = (in_brackets || c == '(') && c != ')';
        c == ',' && !in_brackets
    });
    let terms = terms.filter(|_| !condition.trim().is_empty()).map(str::trim);
    let parsed =
        terms.map(|term| Requirement::parse(term).map_err(|why| format!("unable to parse requirement: {why}")));
    let mut requirements = parsed.collect::<Result<Vec<_>, _>>()?;
    requirements.sort_by(|a, b| a.key.cmp(&b.key));
    Ok(requirements)
}

impl Requirement {
    fn parse(text: &str) -> Result<Requirement, String> {
        let (term, is_negated) = text.strip_prefix('!').map_or((text, false), |rest| (rest.trim_start(), true));
        let (key, rest) =
            term.split_at(term.find(|c: char| c.is_whitespace() || "=!<>(".contains(c)).unwrap_or(term.len()));
        if let Some(breach) = NameRule::Key.breaches(key).first() {
            return Err(format!("<nil>: Invalid value: {key:?}: {breach}"));
        }
        let rest = rest.trim();
        let sign = SIGNS.iter().find_map(|(sign, operator)| Some((*operator, vec![rest.strip_prefix(sign)?.trim()])));
        let list = || {
            let (word, list) = rest.strip_suffix(')')?.split_once('(')?;
            let operator = Operator::parse(word.trim()).filter(|it| matches!(it, Operator::In | Operator::NotIn))?;
            Some((operator, list.split(',').map(str::trim).collect()))
        };
        let (operator, mut values) = match sign.or_else(list).filter(|_| !is_negated) {
            Some(found) => found,
            None if rest.is_empty() => (if is_negated { Operator::Absent } else { Operator::Exists }, Vec::new()),
            None => return Err(format!("found '{rest}', expected: in, notin, =, ==, !=, gt, lt")),
        };
        for value in &values {
            if value.starts_with('=') {
                return Err("found '=', expected: identifier".into());
            } else if matches!(operator, Operator::Above | Operator::Below) && value.parse::<i64>().is_err() {
                return Err(format!(
                    "values[0]: Invalid value: {value:?}: for 'Gt', 'Lt' operators, the value must be an integer"
                ));
            } else if let Some(breach) = NameRule::LabelValue.breaches(value).first() {
                return Err(format!("values[0][{key}]: Invalid value: {value:?}: {breach}"));
            }
        }
        values.sort_unstable();
        values.dedup();
        let values = values.into_iter().map(str::to_owned).collect();
        Ok(Requirement { key: key.to_owned(), operator, values, text: text.to_owned() })
    }

    /// The value that it reads in an object's JSON. A label's key has none of the signs that our gjson lacks.
    pub fn read(&self, json: &str) -> Option<String> {
        gjson::get(json, &self.key).ok().flatten().map(|found| found.text())
    }

    pub fn holds(&self, json: &str) -> bool {
        let actual = self.read(json);
        let is_listed = actual.as_ref().is_some_and(|actual| self.values.contains(actual));
        let number = |text: Option<&String>| text?.parse::<i64>().ok();
        let numbers = number(actual.as_ref()).zip(number(self.values.first()));
        match self.operator {
            Operator::Equals | Operator::DoubleEquals | Operator::In => is_listed,
            Operator::NotEquals | Operator::NotIn => !is_listed,
            Operator::Above => numbers.is_some_and(|(actual, bound)| actual > bound),
            Operator::Below => numbers.is_some_and(|(actual, bound)| actual < bound),
            Operator::Exists => actual.is_some(),
            Operator::Absent => actual.is_none(),
        }
    }
}
