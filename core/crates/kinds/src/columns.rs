//! The cells of `kubectl get`.

use sai_lang::time::{Time, age};
use serde_json::Value;

use crate::views::{LabelSelector, Object, PodTemplate, StringMap};

pub struct Column {
    pub header: &'static str,
    pub cell: String,
    /// Only `-o wide` shows it.
    pub is_wide: bool,
}

impl Column {
    pub fn new(header: &'static str, cell: impl ToString) -> Self {
        Self { header, cell: cell.to_string(), is_wide: false }
    }

    pub fn wide(header: &'static str, cell: impl ToString) -> Self {
        Self { is_wide: true, ..Self::new(header, cell) }
    }

    /// A built-in kind's number, which is 0 when absent.
    pub fn count(header: &'static str, count: Option<i64>) -> Self {
        Self::new(header, count.unwrap_or(0))
    }

    /// A CRD's field, which is blank when absent.
    pub fn optional(header: &'static str, cell: Option<impl ToString>) -> Self {
        Self::new(header, cell.map(|cell| cell.to_string()).unwrap_or_default())
    }

    pub fn since(header: &'static str, time: Option<Time>, now: Time) -> Self {
        Self::optional(header, time.map(|time| age(now - time)))
    }

    pub fn age(object: &Value, now: Time) -> Self {
        Self::since("AGE", Some(Object::of(object).created_at()), now)
    }
}

pub fn age_only(object: &Value, now: Time) -> Vec<Column> {
    vec![Column::age(object, now)]
}

pub fn or_none(text: impl Into<String>) -> String {
    Some(text.into()).filter(|text| !text.is_empty()).unwrap_or_else(|| "<none>".to_owned())
}

/// Items with commas between them, or `<none>`.
pub fn listed<S: Into<String>>(items: impl IntoIterator<Item = S>) -> String {
    or_none(items.into_iter().map(Into::into).collect::<Vec<_>>().join(","))
}

/// A map as `a=b,c=d`.
pub fn pairs(map: &StringMap) -> String {
    listed(map.iter().map(|(key, value)| format!("{key}={value}")))
}

/// A selector as `-l` takes it.
pub fn selector(selector: &LabelSelector) -> String {
    let labels = selector.match_labels().iter().map(|(key, value)| (key, format!("{key}={value}")));
    let expressions = selector.match_expressions().iter().map(|rule| {
        let (key, values) = (rule.key(), rule.values().join(","));
        let term = match rule.operator() {
            "Exists" => key.to_owned(),
            "DoesNotExist" => format!("!{key}"),
            operator => format!("{key} {} ({values})", operator.to_lowercase()),
        };
        (key, term)
    });
    let mut terms: Vec<_> = labels.chain(expressions).collect();
    terms.sort();
    listed(terms.into_iter().map(|(_, term)| term))
}

/// The wide columns that every workload has.
pub fn containers(template: &PodTemplate) -> [Column; 2] {
    let containers = template.spec().containers();
    [
        Column::wide("CONTAINERS", listed(containers.iter().map(|container| container.name()))),
        Column::wide("IMAGES", listed(containers.iter().map(|container| container.image()))),
    ]
}
