//! What a controller would say about an object that the API server has accepted.

use sai_kinds::admission::within;
use sai_lang::yaml::{Document, Objector, Problem, Severity};
use serde_json::Value;

use crate::controllers::{analysis, cron, rollout, workflow};
use crate::korean::{self, Korean};
use crate::reason::workflow::Flaw;
use crate::store::Store;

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
    match sai_kinds::rules_for(object).name {
        "Rollout" => of_rollout(object, store).into_iter().collect(),
        "AnalysisRun" | "AnalysisTemplate" | "ClusterAnalysisTemplate" => {
            analysis::lint(object).into_iter().map(of_finding).collect()
        }
        "Workflow" | "WorkflowTemplate" | "ClusterWorkflowTemplate" => of_workflow(object, store).into_iter().collect(),
        "CronWorkflow" => of_cron_workflow(object, store).into_iter().collect(),
        _ => Vec::new(),
    }
}

fn of_rollout(object: &Value, store: &Store) -> Option<Objection> {
    let (path, message, why) = rollout::objection(object, store)?;
    let explanation = korean::api::controller_objects(&why);
    Some(Objection { path, message, explanation, objector: Objector::Controller })
}

fn of_workflow(object: &Value, store: &Store) -> Option<Objection> {
    let workflow::validate::Invalid { message, path, flaw } = workflow::validate::check(object, store).err()?;
    if flaw == Flaw::TooLarge {
        return Some(Objection { path, message, explanation: flaw.korean(), objector: Objector::Simulator });
    }
    let explanation = korean::api::controller_objects(&flaw.korean());
    Some(Objection { path, message, explanation, objector: Objector::Controller })
}

fn of_cron_workflow(object: &Value, store: &Store) -> Option<Objection> {
    let found = cron::workflow::validate(sai_kinds::views::CronWorkflow::of(object), store).err()?;
    let explanation = korean::api::controller_objects(&found.korean);
    Some(Objection { path: found.path, message: found.message, explanation, objector: Objector::Controller })
}

fn of_finding(analysis::Finding { path, message, explanation, unsupported }: analysis::Finding) -> Objection {
    Objection {
        path,
        message,
        explanation,
        objector: if unsupported { Objector::Simulator } else { Objector::Controller },
    }
}
