//! What a controller would say about an object that the API server has accepted.

use serde_json::Value;

use super::fault::within;
use crate::cluster::Store;
use crate::controllers::rollout;
use crate::json::Json;
use crate::korean;
use crate::yaml::{Document, Objector, Problem, Severity};

pub(super) struct Objection {
    path: String,
    message: String,
    explanation: String,
    objector: Objector,
}

impl Objection {
    pub fn problem(self, document: &Document, prefix: &str) -> Problem {
        let severity = if self.objector == Objector::Controller { Severity::Warning } else { Severity::Notice };
        document
            .problem_at_value(&within(prefix, &self.path), self.objector, &self.message, self.explanation)
            .with_severity(severity)
    }
}

pub(super) fn of(object: &Value, store: &Store) -> Vec<Objection> {
    match object.kind() {
        "Rollout" => of_rollout(object, store).into_iter().collect(),
        _ => Vec::new(),
    }
}

fn of_rollout(object: &Value, store: &Store) -> Option<Objection> {
    let (path, message, why) = rollout::objection(object, store)?;
    let explanation = korean::api::controller_objects(&why);
    Some(Objection { path, message, explanation, objector: Objector::Controller })
}
