//! What the simulator assumed or is asking in the learner's run. Neither ever finishes a stage.

use sai_core::cluster::{Assumption, Cluster, ObjectRef};
use sai_core::json::Json;
use serde_json::Value;

use super::facts::oldest_first;
use super::judge::Judge;

/// These keep their history, so an assumption that one of them rests on cannot be taken back.
const LASTING_KINDS: [&str; 2] = ["Rollout", "Application"];

impl Judge {
    /// Whether an assumption keeps the stage from being finished. One in a Workflow does not, since the goals do not see
    /// that Workflow.
    pub(super) fn rests_on_assumption(&self, cluster: &Cluster) -> bool {
        self.assumed(cluster).any(|(object, _)| object.kind() != "Workflow")
    }

    /// What to say of an assumption that the rest of the run will rest on.
    pub(super) fn assumed_for_good(&self, cluster: &Cluster) -> Option<String> {
        let (object, assumption) = self.assumed(cluster).find(|(object, _)| LASTING_KINDS.contains(&object.kind()))?;
        Some(format!(
            "{} 오브젝트의 결과가 가정에 기대고 있어서 채점할 수 없습니다. {}",
            ObjectRef::of(object),
            plain(assumption)
        ))
    }

    /// What to say of a question or an assumption that the learner can still put right.
    pub(super) fn unknown_for_now(&self, cluster: &Cluster) -> Option<String> {
        if let Some(question) = cluster.questions().first().filter(|_| self.stage.judges_own_run()) {
            let remedy = "이 실습에서는 답을 정하는 대신 그 부분을 매니페스트에서 고치세요.";
            return Some(format!("{}: {} {remedy}", question.object, question.text.replace('`', "")));
        }
        let newest_workflow = oldest_first(cluster, "Workflow").pop().map(Json::uid);
        self.assumed(cluster).find_map(|(object, assumption)| {
            let remedy = match object.kind() {
                "Workflow" if newest_workflow == Some(object.uid()) => {
                    "명령을 확인해 고친 뒤 워크플로를 새로 만드세요."
                }
                "Workflow" => return None,
                kind if LASTING_KINDS.contains(&kind) => return None,
                _ => "이 오브젝트를 지우세요.",
            };
            let name = ObjectRef::of(object);
            Some(format!("{name} 오브젝트의 결과는 가정이라서 목표로 치지 않습니다. {} {remedy}", plain(assumption)))
        })
    }

    /// Each object without an owner that rests on more than the stage's own world says.
    fn assumed<'a>(&self, cluster: &'a Cluster) -> impl Iterator<Item = (&'a Value, &'a Assumption)> {
        let steps = self.setup_steps();
        let has_any = self.stage.judges_own_run() && cluster.assumptions().any(|one| one.goes_beyond(steps));
        let objects = has_any.then(|| cluster.store.all()).into_iter().flatten();
        objects.filter(|object| !object.has("metadata.ownerReferences")).filter_map(move |object| {
            Some((&**object, cluster.assumptions_of(object).find(|one| one.goes_beyond(steps))?))
        })
    }
}

fn plain(assumption: &Assumption) -> String {
    assumption.text.replace('`', "")
}
