//! "Why is it stuck?": what each controller in a dump is waiting for, and where each way out leads.

mod korean;
mod state;

use std::collections::{BTreeMap, VecDeque};

use sai_kinds::ObjectRef;
use sai_kinds::rollout::RolloutPhase;
use sai_kinds::views::{Object, Workflow};
use sai_lang::korean::Korean;
use sai_lang::time::Time;
use serde_json::Value;

use crate::action::Action;
use crate::cluster::Cluster;
use crate::controllers;
use crate::limits::PICTURE_OBJECTS;
use crate::scenario::Scenario;
use crate::trial::Tryout;
use crate::world::World;
use crate::world::workload::Workload;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Diagnosis {
    /// Those that are not at rest come first.
    pub subjects: Vec<Subject>,
    pub omitted: usize,
    /// What the dump lacks, each with the command that gets it.
    pub lacks: Vec<String>,
    pub caveats: Vec<String>,
    /// The dump, just taken over.
    pub start: Scenario,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Subject {
    pub object: ObjectRef,
    /// As the dump has them.
    pub phase: String,
    pub message: String,
    /// In Korean.
    pub waiting: Vec<String>,
    pub futures: Vec<Future>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Future {
    /// `wait`, or the verb of the command.
    pub name: &'static str,
    /// Empty for `wait`.
    pub command: String,
    /// The phase that it ends in, `refused` or `unknown`.
    pub outcome: String,
    /// In Korean.
    pub story: String,
    pub scenario: Scenario,
}

impl Future {
    pub fn title(&self) -> &'static str {
        korean::title(self.name)
    }
}

/// Works one future out at a time.
pub struct Examination {
    start: Tryout,
    /// How each subject stood in the dump.
    before: Vec<state::Standing>,
    pending: VecDeque<(usize, &'static str, String)>,
    pub diagnosis: Diagnosis,
}

impl Examination {
    /// The error is in Korean.
    pub fn new(file: &str, text: &str, at: Option<Time>, world: World) -> Result<Examination, String> {
        let text = crate::dump::without_secrets(text)?.unwrap_or_else(|| text.to_owned());
        let mut start =
            Tryout::new(Scenario { world, files: [(file.to_owned(), text.into())].into(), ..Scenario::default() });
        start.act(Action::Import { file: file.to_owned(), at })?;
        let dumped = start.simulator.cluster().clone();
        let mut reasons: BTreeMap<ObjectRef, Vec<String>> = BTreeMap::new();
        while let Some(step) = start.step_until(dumped.now) {
            if let Some(target) = step
                .target()
                .filter(|it| step.controller() == controllers::of_kind(&it.kind).map(|spec| spec.controller))
            {
                reasons.entry(target.clone()).or_insert_with(|| step.reasons.iter().map(Korean::korean).collect());
            }
        }
        let workloads = Workload::all(&dumped.store).into_iter().map(Workload::json);
        let mut objects: Vec<_> = workloads.chain(dumped.store.of_kind(Workflow::KIND).map(|it| &**it)).collect();
        objects.sort_by_key(|object| state::is_at_rest(object));
        if objects.is_empty() {
            return Err(korean::NO_SUBJECT.to_owned());
        }
        let omitted = objects.len().saturating_sub(PICTURE_OBJECTS);
        let (mut subjects, mut before, mut pending) = (Vec::new(), Vec::new(), VecDeque::new());
        for object in objects.into_iter().take(PICTURE_OBJECTS) {
            let address = ObjectRef::of(object);
            let (phase, message) = state::phase(object);
            let mut waiting = reasons.remove(&address).unwrap_or_default();
            waiting.extend(state::pod_troubles(&dumped, object));
            waiting.extend(start.doubt(&address));
            pending
                .extend(ways_out(&dumped, object).into_iter().map(|(name, command)| (subjects.len(), name, command)));
            before.push(state::standing(&dumped, object));
            subjects.push(Subject { object: address, phase, message, waiting, futures: Vec::new() });
        }
        let imported = dumped.imported().cloned().unwrap_or_default();
        let mut lacks: Vec<_> = imported.gaps.into_iter().map(|gap| gap.text).collect();
        lacks.sort();
        lacks.dedup();
        let caveats = imported.caveats.into_iter().chain([korean::NOT_IN_A_DUMP.to_owned()]).collect();
        let diagnosis = Diagnosis { subjects, omitted, lacks, caveats, start: start.scenario(korean::AS_DUMPED) };
        Ok(Examination { start, before, pending, diagnosis })
    }

    /// Whether more is left.
    pub fn advance(&mut self) -> bool {
        let Some((place, name, command)) = self.pending.pop_front() else { return false };
        let (subject, mut run) = (&mut self.diagnosis.subjects[place], self.start.clone());
        let refusal = if command.is_empty() { None } else { run.act(Action::Run(command.clone())).err() };
        let (outcome, story) = match refusal {
            Some(said) => ("refused".to_owned(), korean::refused(&said)),
            None => {
                let (before, mut last_change, mut has_left) = (&self.before[place], run.simulator.now(), false);
                while let Some(step) = run.step() {
                    if step.patches.iter().any(|patch| patch.object == subject.object) {
                        last_change = step.time;
                        let live = run.simulator.cluster().store.get(&subject.object);
                        has_left |= live.is_some_and(|live| state::phase(live).0 != before.position.phase);
                    }
                }
                let cluster = run.simulator.cluster();
                match (run.doubt(&subject.object), cluster.store.get(&subject.object)) {
                    (Some(doubt), _) => ("unknown".to_owned(), korean::unknown(&doubt)),
                    (None, None) => ("deleted".to_owned(), korean::DELETED.to_owned()),
                    (None, Some(live)) => {
                        let after = state::standing(cluster, live);
                        let story = korean::story(before, &after, has_left, last_change - self.start.simulator.now());
                        (after.position.phase, story)
                    }
                }
            }
        };
        let scenario = run.scenario(&format!("{} {}", subject.object.name, korean::title(name)));
        subject.futures.push(Future { name, command, outcome, story, scenario });
        !self.pending.is_empty()
    }
}

/// The commands that an engineer would think of, after doing nothing.
fn ways_out(cluster: &Cluster, live: &Value) -> Vec<(&'static str, String)> {
    let object = Object::of(live);
    let place = format!("{} -n {}", object.name(), object.namespace());
    let verbs: Vec<(&str, &str)> = match Workload::of(live) {
        _ if cluster.gap_of(&object.reference()).is_some() => return Vec::new(),
        Some(workload)
            if workload.phase() == Some(RolloutPhase::Healthy) && workload.replica_sets(&cluster.store).count() < 2 =>
        {
            return Vec::new();
        }
        Some(Workload::Rollout(_)) if state::is_at_rest(live) => vec![("undo", "kubectl argo rollouts undo")],
        Some(Workload::Rollout(_)) => vec![
            ("promote", "kubectl argo rollouts promote"),
            ("abort", "kubectl argo rollouts abort"),
            ("retry", "kubectl argo rollouts retry rollout"),
            ("undo", "kubectl argo rollouts undo"),
        ],
        Some(Workload::Deployment(deployment)) if deployment.spec().paused() => {
            vec![("resume", "kubectl rollout resume deployment")]
        }
        Some(Workload::Deployment(_)) => vec![("undo", "kubectl rollout undo deployment")],
        None if state::is_at_rest(live) => return Vec::new(),
        None if Workflow::of(live).is_completed() => vec![("retry", "argo retry")],
        None => vec![("resume", "argo resume"), ("stop", "argo stop")],
    };
    let commands = verbs.into_iter().map(|(name, words)| (name, format!("{words} {place}")));
    [("wait", String::new())].into_iter().chain(commands).collect()
}
