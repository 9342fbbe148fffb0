//! Objects that a stage begins with, that an unmet goal reads, and that are gone.

use sai_core::cluster::Cluster;
use sai_core::trial::subject;
use sai_kinds::ObjectRef;
use sai_lang::json::Json;
use sai_lang::yaml;

use super::Mark;
use super::facts::{self, Facts};
use super::judge::Judge;
use crate::lesson::formula::Formula;
use crate::lesson::goal::{Goal, Test};

const OF_THE_ROLLOUT: [&str; 11] = [
    "rollout",
    "workload",
    "phase",
    "step",
    "aborted",
    "declared",
    "stable",
    "serving",
    "requestShare",
    "podShare",
    "podCount",
];
const OF_THE_APPLICATION: [&str; 3] = ["sync", "health", "syncs"];

impl Mark {
    /// What to say of a deleted object that no file can bring back.
    pub(super) fn deleted_for_good(&self, judge: &Judge, facts: &Facts) -> Option<String> {
        let cluster = facts.simulator.cluster();
        let gone = self.deleted(judge, facts).find(|gone| file_that_declares(cluster, gone).is_none())?;
        Some(format!("목표에 필요한 {gone} 오브젝트가 지워졌습니다. 다시 적용할 파일도 없습니다."))
    }

    /// What to say of a deleted object that a file can bring back.
    pub(super) fn deleted_for_now(&self, judge: &Judge, facts: &Facts) -> Option<String> {
        self.deleted(judge, facts).find_map(|gone| {
            let file = file_that_declares(facts.simulator.cluster(), &gone)?;
            Some(format!("{gone} 오브젝트가 지워졌습니다. 지우기 전으로 되감거나 {file} 파일을 다시 적용하세요."))
        })
    }

    fn deleted<'a>(&'a self, judge: &'a Judge, facts: &'a Facts) -> impl Iterator<Item = ObjectRef> + 'a {
        let needed = self.unmet_here(judge, facts).flat_map(|(goal, _)| conditions(goal));
        needed
            .flat_map(|condition| objects_read(condition, judge.start.cluster()))
            .filter(|object| facts.simulator.cluster().store.get(object).is_none())
    }
}

fn conditions(goal: &Goal) -> &[Formula] {
    match &goal.test {
        Test::Now(condition) | Test::Stays(condition) => std::slice::from_ref(condition),
        Test::Once(conditions) => conditions,
        Test::Never(_) => &[],
    }
}

/// Those of the start's objects that a condition reads by name, or as the lesson's Rollout or Application.
fn objects_read(condition: &Formula, start: &Cluster) -> Vec<ObjectRef> {
    let variables = condition.variables();
    let subjects = [("Rollout", &OF_THE_ROLLOUT[..]), ("Application", &OF_THE_APPLICATION[..])]
        .into_iter()
        .filter(|(_, names)| variables.iter().any(|variable| names.contains(variable)))
        .filter_map(|(kind, _)| match kind {
            "Rollout" => subject::workload(start).map(|workload| workload.json()),
            _ => facts::oldest_first(start, kind).first().copied(),
        });
    let named = condition.members().into_iter().filter_map(|(kind, name)| {
        start.store.of_kind(kind).map(|object| &**object).find(|object| object.name() == name)
    });
    // What has an owner is made again by its controller.
    subjects.chain(named).filter(|object| !object.has("metadata.ownerReferences")).map(ObjectRef::of).collect()
}

pub(crate) fn file_that_declares<'a>(cluster: &'a Cluster, object: &ObjectRef) -> Option<&'a str> {
    let declares = |text: &str| match yaml::parse(text) {
        Ok(documents) => documents.iter().any(|one| one.value.kind() == object.kind && one.value.name() == object.name),
        // A file with a slip of the hand in it can be mended.
        Err(_) => true,
    };
    let mentions = |text: &str| text.contains(&object.kind) && text.contains(&object.name);
    cluster.files.iter().find(|(_, text)| mentions(text) && declares(text)).map(|(name, _)| name.as_str())
}
