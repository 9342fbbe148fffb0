//! The variables of conditions. Each is computed when a condition first asks for it.

use std::cell::RefCell;
use std::collections::BTreeMap;

use sai_core::cluster::Cluster;
use sai_core::simulator::Simulator;
use sai_core::store::Files;
use sai_lang::effort;
use sai_lang::expr::{self, Scope};
use sai_lang::json::Json;

use sai_core::trial::subject::{self, stable_image, tag};
use sai_core::view::serving::versions;
use sai_core::world::workload::Workload;
use sai_lang::yaml;
use serde_json::Value;

use super::history::History;
use super::summaries;
use crate::lesson::moves::SWITCHES;

pub(crate) const NAMES: &str = "rollout workload phase step aborted declared stable promoted written git serving requestShare podShare \
    podCount pods replicaSets analyses analysis workflows workflow sync health syncs controllers failed printed \
    settled seconds events aborts peakPods requests failedRequests rollbackSeconds coexistSeconds mixedSeconds runs trial answer";

/// All that a condition written by the learner can see: what a cluster would show.
const LEARNER_NAMES: [&str; 3] = ["rollout", "replicaSets", "pods"];

pub(crate) fn is_known(name: &str) -> bool {
    is_kind(name) || NAMES.split(' ').any(|known| known == name)
}

fn is_kind(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_uppercase())
}

/// One moment of a run.
pub(crate) struct Facts<'a> {
    pub simulator: &'a Simulator,
    pub history: &'a History,
    /// The text of the learner's own condition.
    pub condition: Option<&'a str>,
    /// Gives the summaries of the other runs.
    pub runs: Option<&'a dyn Fn() -> Value>,
    /// Gives the summary of the release that this run tries.
    pub release: Option<&'a dyn Fn() -> Value>,
    /// A Workflow that rests on a guess is left out, as it is on the learner's own run.
    pub hides_guesses: bool,
    known: RefCell<BTreeMap<String, expr::Value>>,
}

impl Scope for Facts<'_> {
    fn variable(&self, name: &str) -> Option<expr::Value> {
        if let Some(value) = self.known.borrow().get(name) {
            return Some(value.clone());
        }
        let value = self.get(name);
        effort::count_value(&value);
        let value = expr::Value::from(&value);
        self.known.borrow_mut().insert(name.to_owned(), value.clone());
        Some(value)
    }
}

impl<'a> Facts<'a> {
    pub fn new(simulator: &'a Simulator, history: &'a History) -> Self {
        Self {
            simulator,
            history,
            condition: None,
            runs: None,
            release: None,
            hides_guesses: false,
            known: RefCell::default(),
        }
    }

    pub fn get(&self, name: &str) -> Value {
        let cluster = self.simulator.cluster();
        let workload = subject::workload(cluster);
        let rollout = workload.and_then(Workload::as_rollout).map_or(&Value::Null, |rollout| rollout.json());
        let application = |path| {
            oldest_first(cluster, "Application").first().map_or(&Value::Null, |application| application.at(path))
        };
        let objects = |kind| oldest_first(cluster, kind).into_iter().cloned().collect();
        let workflows = || oldest_first(cluster, "Workflow").into_iter().filter(|run| self.counts(run));
        let measures = || self.history.meter.measures(cluster);
        match name {
            "rollout" => rollout.clone(),
            "workload" => subject::object(cluster).clone(),
            "phase" => match workload {
                Some(deployment @ Workload::Deployment(_)) => deployment.phase().into(),
                _ => sai_kinds::views::Rollout::of(rollout).phase().into(),
            },
            "step" => rollout.at("status.currentStepIndex").clone(),
            "aborted" => rollout.flag("status.abort").into(),
            "declared" => subject::declared_image(cluster).map(tag).into(),
            "stable" => stable_image(cluster).map(tag).into(),
            "promoted" => self.get(if rollout.flag("status.promoteFull") { "declared" } else { "stable" }),
            "written" => tag_in_files(cluster, &cluster.files),
            "git" => cluster.git.remote_head().map_or(Value::Null, |commit| tag_in_files(cluster, &commit.files)),
            "serving" | "requestShare" | "podShare" | "podCount" => by_version(cluster, name),
            "pods" => objects("Pod"),
            "replicaSets" => objects("ReplicaSet"),
            "analyses" => oldest_first(cluster, "AnalysisRun").into_iter().map(summaries::analysis).collect(),
            "analysis" => oldest_first(cluster, "AnalysisRun").pop().map(summaries::analysis).into(),
            "workflows" => workflows().map(|run| summaries::workflow(cluster, run)).collect(),
            "workflow" => workflows().next_back().map(|run| summaries::workflow(cluster, run)).into(),
            "sync" => application("status.sync.status").clone(),
            "health" => application("status.health.status").clone(),
            "syncs" => application("status.history")
                .items("")
                .last()
                .and_then(|sync| sync.int("id"))
                .map_or(0, |id| id.saturating_add(1))
                .into(),
            "controllers" => SWITCHES
                .iter()
                .filter(|(_, switch)| !cluster.switched_off.contains(switch))
                .map(|(name, _)| *name)
                .collect(),
            "failed" => self.history.failed.into(),
            "printed" => (*self.history.printed).into(),
            "settled" => self.simulator.is_settled().into(),
            "seconds" => (cluster.now - self.history.began).max(0).into(),
            "events" => {
                cluster.events.iter().skip(self.history.earlier_events).map(|event| event.reason.as_str()).collect()
            }
            "aborts" => self.history.aborts.into(),
            "peakPods" => measures().peak_pods.into(),
            "requests" => measures().requests.into(),
            "failedRequests" => measures().failed_requests.into(),
            "rollbackSeconds" => measures().rollback_seconds.into(),
            "coexistSeconds" => measures().coexist_seconds.into(),
            "mixedSeconds" => measures().mixed_seconds.into(),
            "runs" => self.runs.map(|runs| runs()).into(),
            "trial" => self.release.map(|release| release()).into(),
            "answer" => self.condition.map(|condition| self.answer(condition)).into(),
            kind => Value::Object(
                cluster
                    .store
                    .of_kind(kind)
                    .filter(|object| self.counts(object))
                    .map(|object| (object.name().to_owned(), Value::clone(object)))
                    .collect(),
            ),
        }
    }

    /// The named variables, which are separated by spaces, as one object.
    pub fn pick(&self, names: &str) -> Value {
        Value::Object(names.split(' ').map(|name| (name.to_owned(), self.get(name))).collect())
    }

    fn counts(&self, object: &Value) -> bool {
        let is_hidden = self.hides_guesses && object.kind() == "Workflow";
        !(is_hidden && self.simulator.cluster().assumptions_of(object).any(|one| one.is_guess()))
    }

    /// The same moment, with no variable read yet.
    pub fn afresh(&self) -> Self {
        Self { known: RefCell::default(), ..*self }
    }

    /// Why the variables that were read have no value, if that is because their object does not exist.
    pub fn absence(&self) -> Option<&'static str> {
        let (cluster, known) = (self.simulator.cluster(), self.known.borrow());
        let subjects = [
            ("Rollout", &["phase", "declared", "stable", "step"][..], "클러스터에 롤아웃이 없습니다."),
            ("Workflow", &["workflow", "workflows"], "클러스터에 워크플로가 없습니다."),
            ("Application", &["sync", "health"], "클러스터에 Application이 없습니다."),
        ];
        let is_absent = |kind| {
            if kind == "Rollout" {
                subject::workload(cluster).is_none()
            } else {
                cluster.store.of_kind(kind).next().is_none()
            }
        };
        let is_missed = |kind, names: &[&str]| names.iter().any(|name| known.contains_key(*name)) && is_absent(kind);
        subjects.into_iter().find(|(kind, names, _)| is_missed(*kind, names)).map(|(.., sentence)| sentence)
    }

    fn answer(&self, condition: &str) -> Value {
        struct Visible<'a>(&'a Facts<'a>);
        impl Scope for Visible<'_> {
            fn variable(&self, name: &str) -> Option<expr::Value> {
                self.0.variable(name).filter(|_| LEARNER_NAMES.contains(&name))
            }
        }
        let program = match read_condition(condition) {
            Ok(program) => program,
            Err(why) => return why.into(),
        };
        program.holds(&Visible(self)).map_or_else(|error| format!("계산하지 못했습니다 ({error})").into(), Value::from)
    }
}

/// The learner's own condition, or what is wrong with it in any cluster.
pub(super) fn read_condition(text: &str) -> Result<expr::Program, String> {
    if text.lines().map(str::trim).all(|line| line.is_empty() || line.starts_with("//")) {
        return Err("조건이 비어 있습니다".into());
    }
    let program = expr::Program::parse(text).map_err(|error| format!("식을 읽지 못했습니다 ({error})"))?;
    if let Some(name) = program.variables().into_iter().find(|name| !LEARNER_NAMES.contains(name)) {
        return Err(format!("모르는 변수입니다 ({name}). {} 변수만 쓸 수 있습니다", LEARNER_NAMES.join(", ")));
    }
    Ok(program)
}

pub(crate) fn oldest_first<'a>(cluster: &'a Cluster, kind: &str) -> Vec<&'a Value> {
    let mut objects: Vec<&Value> = cluster.store.of_kind(kind).map(|object| &**object).collect();
    objects.sort_by_key(|object| cluster.store.creation_order(object));
    objects
}

/// With no workload in the cluster, it is that of the first Rollout that the files hold, or else the first Deployment.
fn tag_in_files(cluster: &Cluster, files: &Files) -> Value {
    let holder = subject::workload(cluster).map(|workload| workload.template_holder(&cluster.store));
    let find = |kind: &str| {
        let texts = files.values().filter(|text| text.contains(kind));
        let mut documents = texts.flat_map(|text| yaml::parse(text).unwrap_or_default()).map(|document| document.value);
        documents.find(|object| object.kind() == kind && holder.is_none_or(|holder| object.name() == holder.name()))
    };
    let found = holder.map_or_else(|| find("Rollout").or_else(|| find("Deployment")), |holder| find(holder.kind()));
    found.as_ref().and_then(|manifest| subject::image(cluster, manifest)).map(tag).into()
}

fn by_version(cluster: &Cluster, name: &str) -> Value {
    let versions = subject::workload(cluster).map(|workload| versions(cluster, workload)).unwrap_or_default();
    let mut tags: BTreeMap<&str, (f64, usize)> = BTreeMap::new();
    for version in &versions {
        let (share, ready) = tags.entry(tag(version.release.image())).or_default();
        *share += version.request_share;
        *ready += version.ready;
    }
    if name == "serving" {
        return tags.into_iter().filter(|(_, (share, _))| *share > 0.0).map(|(tag, _)| tag).collect();
    }
    let all_ready = tags.values().map(|(_, ready)| ready).sum::<usize>().max(1);
    // Rounded, so that `requestShare.v2 == 10` does not fail on the last bit of a float.
    let percent = |fraction: f64| Value::from((fraction * 1e6).round() / 1e4);
    let figure = |(share, ready): (f64, usize)| match name {
        "requestShare" => percent(share),
        "podShare" => percent(ready as f64 / all_ready as f64),
        _ => ready.into(),
    };
    Value::Object(tags.into_iter().map(|(tag, figures)| (tag.to_owned(), figure(figures))).collect())
}
