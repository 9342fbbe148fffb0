//! Why an Application could not read Git or sync it, for its picture and for the terminal.

use sai_lang::json::Json;
use serde_json::Value;

use crate::cluster::{Cluster, apply};
use crate::controllers;
use crate::controllers::application::{compared_commit, reachable, resources};
use crate::korean::Korean;
use crate::reason::application::{ApplicationReason, SourceError};
use crate::step::{Outcome, Step};
use crate::view::parts::joined;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    /// What failed, the cause and the remedy.
    pub explanation: String,
    /// Argo CD's own words.
    pub message: String,
}

impl Failure {
    pub(super) fn of(cluster: &Cluster, application: &Value) -> Option<Self> {
        let conditions = application.items("status.conditions").iter().map(|condition| condition.text("message"));
        let conditions = joined(&conditions.collect::<Vec<_>>());
        let (what, message) = if application.text("status.sync.status") == "Unknown" {
            ("Git과 비교하지 못했습니다.", conditions)
        } else if has_failed_sync(application) {
            let state = application.at("status.operationState");
            let is_retrying = state.text("phase") == "Running";
            let what = if is_retrying {
                "동기화에 실패해 재시도를 기다립니다."
            } else {
                "동기화에 실패했습니다."
            };
            (what, state.text("message").to_owned())
        } else if !conditions.is_empty() {
            ("자동 동기화를 하지 않았습니다.", conditions)
        } else {
            return None;
        };
        let explanation = cause(cluster, application).map_or(what.to_owned(), |cause| format!("{what} {cause}"));
        Some(Self { explanation, message })
    }
}

/// Whether the last attempt to sync the commit that was read last has failed.
pub(in crate::view) fn has_failed_sync(application: &Value) -> bool {
    let state = application.at("status.operationState");
    let has_failed = match state.text("phase") {
        "Running" => state.has("retryCount"),
        phase => matches!(phase, "Failed" | "Error"),
    };
    has_failed && state.text("syncResult.revision") == application.text("status.sync.revision")
}

/// What is wrong with that commit.
fn cause(cluster: &Cluster, application: &Value) -> Option<String> {
    let commit = reachable(application, cluster).and_then(|()| compared_commit(application, &cluster.git));
    match commit.and_then(|commit| resources(application, &commit, &cluster.store)) {
        Err(error) => Some(explain(&error)),
        Ok(resources) => resources.iter().find_map(|resource| {
            let refusal = apply::preview(&cluster.store, resource.manifest.as_ref()?).err()?;
            Some(format!("{} 오브젝트: {}", resource.object, refusal.korean()))
        }),
    }
}

/// Without the parser's own words, which Argo CD's message has.
pub(super) fn explain(error: &SourceError) -> String {
    match error {
        SourceError::Syntax(file, problem) => format!("{file} 파일 {}행: {}", problem.line, problem.explanation),
        other => other.korean(),
    }
}

/// How a sync ended, if it did in this step. `argocd app sync` does not wait, so a terminal adds this to its output.
pub fn sync_outcome(step: &Step) -> Option<Outcome> {
    if step.controller() != Some(controllers::application::CONTROLLER) {
        return None;
    }
    let ending = step.events.iter().find(|event| event.reason == "OperationCompleted")?;
    let failure = step.reasons.iter().find(|reason| matches!(reason.of(), Some(ApplicationReason::SyncFailed { .. })));
    let phase = if ending.warning { "Failed" } else { "Succeeded" };
    let message = ending.message.split_once(" failed: ").map_or(ending.message.as_str(), |(_, cause)| cause);
    Some(Outcome {
        fails: ending.warning,
        printed: format!("Phase:              {phase}\nMessage:            {message}\n"),
        help: failure.map(Korean::korean).unwrap_or_default(),
        ..Outcome::default()
    })
}
