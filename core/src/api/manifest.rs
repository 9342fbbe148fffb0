//! The objects of a document, and the places in its text that a refusal points at.

use sai_kinds::admission::within;
use sai_kinds::views::Object;
use sai_lang::json::{Json, item_path};
use sai_lang::yaml::{Document, Objector, Problem, Severity};
use serde_json::Value;

use super::{Refusal, admit, support};
use crate::limits;
use crate::store::Store;

/// One object of a document.
pub(crate) struct Manifest<'a> {
    pub value: &'a Value,
    pub document: &'a Document,
    /// Its path in the document, which is not empty inside a `List`.
    pub prefix: String,
}

/// The objects of a document: itself, or the items of a `List`.
pub(crate) fn manifests(document: &Document) -> Vec<Manifest<'_>> {
    let mut found = Vec::new();
    let mut pending = vec![(String::new(), &document.value)];
    while let Some((prefix, value)) = pending.pop() {
        if value.kind().ends_with("List")
            && value.get("items").is_some_and(|items| items.is_array() || items.is_null())
            && !is_too_long(value)
        {
            let items = value.items("items").iter().enumerate().rev();
            pending.extend(items.map(|(index, item)| (item_path(&within(&prefix, "items"), index), item)));
        } else {
            found.push(Manifest { value, document, prefix });
        }
    }
    found
}

pub(super) fn is_too_long(list: &Value) -> bool {
    list.kind().ends_with("List") && list.items("items").len() > limits::YAML_DOCUMENTS
}

impl Manifest<'_> {
    /// Placing a problem costs a pass over the text, so none is placed once `so_far` are as many as are shown.
    pub fn refused(&self, refusal: &Refusal, so_far: &[Problem]) -> Vec<Problem> {
        let explained = refusal.faults.iter().filter(|fault| !fault.explanation.is_empty());
        let room = limits::PROBLEMS.saturating_sub(so_far.iter().filter(|problem| problem.is_error()).count());
        explained.take(room).map(|fault| super::fault::problem(fault, self.document, &self.prefix)).collect()
    }

    pub fn problems_if_applied(&self, store: &Store, so_far: &[Problem]) -> Vec<Problem> {
        self.plan(store).err().map(|refusal| self.refused(&refusal, so_far)).unwrap_or_default()
    }

    /// As the apply button does it, which creates what has only a `generateName`.
    pub fn plan(&self, store: &Store) -> Result<admit::Plan, Refusal> {
        let is_generated = Object::of(self.value).wants_generated_name();
        (if is_generated { admit::plan_create } else { admit::plan_apply })(store, self.value, "default")
    }

    pub fn notices(&self, so_far: &[Problem]) -> Vec<Problem> {
        let notice = |(path, text): (String, String)| {
            self.document
                .problem_at_key(&within(&self.prefix, &path), Objector::Simulator, "", text)
                .with_severity(Severity::Notice)
        };
        support::shortfalls(self.value)
            .into_iter()
            .take(limits::PROBLEMS.saturating_sub(so_far.len()))
            .map(notice)
            .collect()
    }
}

/// Sorts the problems of one text, and drops a notice about the very line that is refused. Of too many, errors stay.
pub(crate) fn tidy(problems: &mut Vec<Problem>) {
    name_hidden_causes(problems);
    problems.sort_by_key(|problem| (problem.line, std::cmp::Reverse(problem.severity), problem.column));
    problems.dedup_by(|later, earlier| {
        later == earlier || later.line == earlier.line && later.severity == Severity::Notice && earlier.is_error()
    });
    let mut spare = limits::PROBLEMS.saturating_sub(problems.iter().filter(|problem| problem.is_error()).count());
    problems.retain(|problem| problem.is_error() || spare.checked_sub(1).inspect(|left| spare = *left).is_some());
    problems.truncate(limits::PROBLEMS);
}

/// A warning with a fix has found a disguised character, which is the real cause of an error at the same place.
fn name_hidden_causes(problems: &mut Vec<Problem>) {
    let causes: Vec<_> = problems.extract_if(.., |problem| !problem.is_error() && problem.fix.is_some()).collect();
    for cause in causes {
        match problems.iter_mut().find(|problem| problem.is_error() && problem.range.contains(&cause.range.start)) {
            Some(error) => (error.explanation, error.fix) = (cause.explanation, cause.fix),
            None => problems.push(cause),
        }
    }
}
