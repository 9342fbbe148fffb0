//! What the simulator assumed or is asking in the learner's run. Neither ever finishes a stage.

use sai_core::cluster::{Assumption, Cluster};
use sai_kinds::ObjectRef;
use sai_lang::json::Json;
use serde_json::Value;

use super::facts::oldest_first;
use super::judge::Judge;
use super::plain;

/// The labels that say which of a Rollout's analyses a run is.
const ANALYSIS_LABELS: [&str; 2] = ["rollout-type", "step-index"];

impl Judge {
    /// Whether an assumption keeps the stage from being finished. One in a Workflow does not, since the goals do not see
    /// that Workflow.
    pub(super) fn rests_on_assumption(&self, cluster: &Cluster) -> bool {
        self.assumed(cluster).any(|(object, _)| object.kind() != "Workflow")
    }

    /// What to say of the question or the assumption that stands in the way.
    pub(super) fn unknown_in_the_way(&self, cluster: &Cluster) -> Option<String> {
        if let Some(question) = cluster.questions().first().filter(|_| self.stage.judges_own_run()) {
            let remedy = "이 실습에서는 답을 정하는 대신 그 부분을 매니페스트에서 고치세요.";
            return Some(format!("{}: {} {remedy}", question.object, plain(&question.text)));
        }
        let newest_workflow = oldest_first(cluster, "Workflow").pop().map(Json::uid);
        self.assumed(cluster).find_map(|(object, assumption)| {
            let remedy = match object.kind() {
                "Workflow" if newest_workflow == Some(object.uid()) => "명령을 고친 뒤 워크플로를 새로 만드세요.",
                "Workflow" => return None,
                "Rollout" | "Application" => "명령을 고쳐 분석을 다시 돌리거나, 가정이 생기기 전으로 되감으세요.",
                _ => "이 오브젝트를 지우세요.",
            };
            let (name, text) = (ObjectRef::of(object), plain(&assumption.text));
            Some(format!("{name} 오브젝트의 결과는 가정이라서 목표로 치지 않습니다. {text} {remedy}"))
        })
    }

    /// Each object without an owner that rests on a guess. Trials have their own guard, and so have the learner's answers,
    /// which are changes of the world.
    fn assumed<'a>(&self, cluster: &'a Cluster) -> impl Iterator<Item = (&'a Value, &'a Assumption)> {
        let has_any = self.stage.judges_own_run() && cluster.assumptions().any(Assumption::is_guess);
        let objects = has_any.then(|| cluster.store.all()).into_iter().flatten();
        objects.filter(|object| !object.has("metadata.ownerReferences")).filter_map(move |object| {
            let stands = |one: &&Assumption| one.is_guess() && !is_measured_again(cluster, one);
            Some((&**object, cluster.assumptions_of(object).find(stands)?))
        })
    }
}

/// Whether it decided an analysis that its Rollout has since run again. That run answers for itself.
fn is_measured_again(cluster: &Cluster, assumption: &Assumption) -> bool {
    let runs = oldest_first(cluster, "AnalysisRun");
    let Some(decided) = runs.iter().rposition(|run| cluster.assumptions_of(run).any(|one| one == assumption)) else {
        return false;
    };
    let analysis = |run| (ObjectRef::controller_of(run), ANALYSIS_LABELS.map(|label| Value::label(run, label)));
    let has_owner = runs[decided].has("metadata.ownerReferences");
    has_owner && runs[decided + 1..].iter().any(|later| analysis(later) == analysis(runs[decided]))
}
