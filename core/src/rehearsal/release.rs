//! One Rollout deployed, and one release of it played to its ending.

use std::collections::BTreeMap;

use sai_kinds::ObjectRef;
use sai_kinds::analysis::Verdict;
use sai_kinds::rollout::{Pause, RolloutPhase};
use sai_kinds::views::{AnalysisRun, Deployment, Rollout};
use sai_lang::korean::Korean;
use sai_lang::time::Time;
use sai_lang::yaml;
use serde_json::{Value, json};

use super::worlds::QUIET_REQUESTS_PER_SECOND;
use super::{Case, Input, Outcome, Settings, Trial, korean};
use crate::action::Action;
use crate::reason::analysis::{AnalysisReason, MetricReason};
use crate::scenario::Scenario;
use crate::step::Step;
use crate::trial::{Tryout, move_to};
use crate::world::version::{repository, tag};
use crate::world::workload::Workload;

/// The old version serves this long before the release, so that a query's window is full.
const SOAK_SECONDS: i64 = 600;
const STEPS_AT_ONCE: usize = 50;
const FILE: &str = "rehearsal.yaml";
const RELEASE_FILE: &str = "release.yaml";

/// A cluster in which the old version has settled.
pub(super) struct Stage {
    pub rollout: ObjectRef,
    pub images: [String; 2],
    pub settings: Settings,
    manifests: String,
    release: String,
    has_left_out: bool,
    deployed: Tryout,
}

/// What the findings go by.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Evidence {
    /// The metrics that had no result, or no number.
    pub empty: Vec<String>,
    /// Those that kept their run from succeeding.
    pub deciding: Vec<String>,
    /// The last value of each that was measured.
    pub values: BTreeMap<String, String>,
    pub assumptions: Vec<String>,
}

fn deploy(manifests: &str, settings: &Settings, rate: f64) -> Result<Tryout, String> {
    let world = settings.world.patched_by_form(&json!({"assumeMissing": true, "requestsPerSecond": rate}))?;
    let mut run =
        Tryout::new(Scenario { world, files: [(FILE.to_owned(), manifests.into())].into(), ..Scenario::default() });
    run.act(Action::Run(format!("kubectl apply -f {FILE}"))).map_err(|said| korean::refused(&said))?;
    while run.step().is_some() {}
    run.pass_to(run.simulator.now() + SOAK_SECONDS);
    Ok(run)
}

/// People set an argument that holds the tag along with the image.
fn retag_arguments(part: &mut Value, [old, new]: [&str; 2]) {
    match part {
        Value::Object(fields)
            if fields.contains_key("name") && fields.get("value").is_some_and(|value| value == old) =>
        {
            fields.insert("value".to_owned(), new.into());
        }
        Value::Object(fields) => fields.values_mut().for_each(|field| retag_arguments(field, [old, new])),
        Value::Array(items) => items.iter_mut().for_each(|item| retag_arguments(item, [old, new])),
        _ => {}
    }
}

fn documents<'a>(objects: impl IntoIterator<Item = &'a Value>) -> String {
    objects.into_iter().map(yaml::to_string).collect::<Vec<_>>().join("---\n")
}

impl Stage {
    pub fn new(input: &Input, address: ObjectRef, settings: &Settings) -> Result<Stage, String> {
        let mut rollout = input.object(&address).cloned().unwrap_or_default();
        // Each Rollout is tried alone, so that failed requests are its own.
        let is_rival = |object: &&Value| Rollout::cast(object).is_some_and(|other| other.reference() != address);
        let manifests = documents(input.objects.iter().filter(|object| !is_rival(object)));
        let deployed = deploy(&manifests, settings, settings.requests_per_second)?;
        let referred = Rollout::of(&rollout)
            .spec()
            .workload_ref()
            .present()
            .map(|it| address.sibling(Deployment::KIND, it.name()));
        let mut holder =
            referred.as_ref().map(|it| input.object(it).cloned().ok_or_else(|| korean::no_workload(it))).transpose()?;
        let template_holder = holder.as_mut().unwrap_or(&mut rollout);
        let containers = Deployment::of(template_holder).spec().template().spec().containers();
        let chosen = containers.iter().find(|it| settings.container.as_deref().is_none_or(|name| name == it.name()));
        let names: Vec<_> = containers.iter().map(|container| container.name()).collect();
        let chosen = chosen.ok_or_else(|| korean::no_container(&address, settings.container.as_deref(), &names))?;
        let (name, old) = (chosen.name().to_owned(), chosen.image().to_owned());
        let new = format!("{}:{}-next", repository(&old), if old.contains('@') { "digest" } else { tag(&old) });
        move_to(template_holder, &name, &new);
        if let Some(strategy) = rollout.pointer_mut("/spec/strategy") {
            retag_arguments(strategy, [tag(&old), tag(&new)]);
        }
        let release = documents([&rollout].into_iter().chain(&holder));
        let (settings, has_left_out) = (settings.clone(), input.has_left_out);
        Ok(Stage { rollout: address, images: [old, new], settings, manifests, release, has_left_out, deployed })
    }

    pub fn release(&mut self, case: Case) -> Result<Release, String> {
        let mut run = match case {
            Case::Quiet => deploy(&self.manifests, &self.settings, QUIET_REQUESTS_PER_SECOND)?,
            _ => self.deployed.clone(),
        };
        let cluster = run.simulator.cluster();
        let (since, failed_before) = (cluster.now, cluster.traffic.totals(cluster.now).failed);
        let live = cluster.store.get(&self.rollout).map_or(Rollout::absent(), |live| Rollout::of(live));
        let stable_before = (live.phase() == Some(RolloutPhase::Healthy)).then(|| live.status().stable_rs().to_owned());
        if stable_before.is_some() {
            run.act(Action::World(case.patch(&cluster.world, &self.images)))?;
            run.act(Action::Write { file: RELEASE_FILE.to_owned(), text: self.release.clone() })?;
            run.act(Action::Run(format!("kubectl apply -f {RELEASE_FILE}"))).map_err(|said| korean::refused(&said))?;
        }
        let assumptions = self.has_left_out.then(|| korean::LEFT_OUT.to_owned()).into_iter().collect();
        Ok(Release {
            case,
            rollout: self.rollout.clone(),
            pause_seconds: self.settings.pause_seconds,
            run,
            since,
            failed_before,
            stable_before,
            turned_at: since,
            last_verdict: String::new(),
            evidence: Evidence { assumptions, ..Evidence::default() },
        })
    }
}

pub(super) struct Release {
    case: Case,
    rollout: ObjectRef,
    pause_seconds: i64,
    run: Tryout,
    since: Time,
    failed_before: u64,
    /// `None` if the old version never got healthy.
    stable_before: Option<String>,
    /// When the Rollout's phase last changed.
    turned_at: Time,
    /// What an analysis last said against the release, in Korean.
    last_verdict: String,
    evidence: Evidence,
}

impl Release {
    fn live(&self) -> &Rollout {
        self.run.simulator.cluster().store.get(&self.rollout).map_or(Rollout::absent(), |live| Rollout::of(live))
    }

    fn is_promoted(&self) -> bool {
        let live = self.live();
        live.phase() == Some(RolloutPhase::Healthy)
            && self.stable_before.as_ref().is_some_and(|old| old != live.status().stable_rs())
    }

    /// When a pause began that only a person ends.
    fn manual_pause(&self) -> Option<Time> {
        let (status, strategy) = (self.live().status(), self.live().spec().strategy());
        let step = strategy.canary().steps().get(usize::try_from(status.current_step_index().unwrap_or(0)).ok()?);
        let is_manual = status.is_paused_for(Pause::Step) && step.is_some_and(|step| !step.pause().has_duration())
            || status.is_paused_for(Pause::BlueGreen) && strategy.blue_green().auto_promotion_enabled() == Some(false);
        let is_open = is_manual
            && !status.is_inconclusive()
            && !status.abort()
            && !self.run.simulator.cluster().is_held(&self.rollout);
        status.pause_conditions().first().filter(|_| is_open)?.start_time()
    }

    /// The trial, once it has ended.
    pub fn advance(&mut self) -> Option<Trial> {
        for _ in 0..STEPS_AT_ONCE {
            let phase = self.live().phase();
            let step = match self.manual_pause() {
                _ if self.is_promoted() || self.stable_before.is_none() => None,
                Some(since) => match self.run.step_until(self.run.simulator.now().max(since + self.pause_seconds)) {
                    None if self.promote() => continue,
                    step => step,
                },
                None => self.run.step(),
            };
            let Some(step) = step else { return Some(self.ending()) };
            if self.live().phase() != phase {
                self.turned_at = step.time;
            }
            self.note(&step);
        }
        None
    }

    fn promote(&mut self) -> bool {
        let said = korean::promoted_by_us(self.pause_seconds);
        if !self.evidence.assumptions.contains(&said) {
            self.evidence.assumptions.push(said);
        }
        let command = format!("kubectl argo rollouts promote {} -n {}", self.rollout.name, self.rollout.namespace);
        self.run.doubt(&self.rollout).is_none() && self.run.act(Action::Run(command)).is_ok()
    }

    fn note(&mut self, step: &Step) {
        for reason in &step.reasons {
            if let Some(AnalysisReason::Metric { name, what: MetricReason::Empty(_) | MetricReason::NotANumber }) =
                reason.of()
                && !self.evidence.empty.contains(name)
            {
                self.evidence.empty.push(name.clone());
            }
        }
        let store = &self.run.simulator.cluster().store;
        let Some(run) = step.target().and_then(|target| store.get(target)).and_then(|it| AnalysisRun::cast(it)) else {
            return;
        };
        for result in run.status().metric_results().iter().filter(|result| result.has_measurements()) {
            self.evidence.values.insert(result.name().to_owned(), result.latest().value().to_owned());
        }
        if run.verdict().is_some_and(|verdict| verdict != Verdict::Successful) && self.last_verdict.is_empty() {
            let results = run.status().metric_results().iter();
            self.evidence.deciding =
                results.filter(|it| it.verdict() == run.verdict()).map(|it| it.name().to_owned()).collect();
            self.last_verdict = korean::verdict(&step.reasons, &self.evidence.deciding);
        }
    }

    fn ending(&mut self) -> Trial {
        let now = self.run.simulator.now();
        self.run.pass_to(now);
        let (cluster, live) = (self.run.simulator.cluster(), self.live());
        let message = live.status().message();
        let said = if self.last_verdict.is_empty() { message } else { &self.last_verdict };
        let (outcome, reason) = match self.run.doubt(&self.rollout) {
            Some(doubt) => (Outcome::Unknown, doubt),
            // The real cluster may well have what was not handed over.
            None if self.stable_before.is_none() && message.ends_with("not found") => {
                (Outcome::Unknown, korean::not_given(message))
            }
            None if self.stable_before.is_none() => (Outcome::Stuck, korean::never_healthy(message)),
            None if self.is_promoted() => (Outcome::Promoted, korean::promoted(&self.evidence.values)),
            None if Workload::Rollout(live).is_aborted() => (Outcome::Aborted, said.to_owned()),
            None if live.status().is_inconclusive() => (Outcome::Paused, said.to_owned()),
            None => (Outcome::Stuck, korean::stuck(message)),
        };
        let assumed = cluster.assumptions().filter(|it| !it.is_guess()).map(|it| it.text.clone());
        let assumptions = self.evidence.assumptions.iter().cloned().chain(assumed).collect();
        Trial {
            case: self.case,
            outcome,
            seconds: self.turned_at - self.since,
            failed_requests: cluster.traffic.totals(now).failed - self.failed_before,
            reason,
            scenario: self.run.scenario(&self.case.korean()),
            evidence: Evidence { assumptions, ..self.evidence.clone() },
        }
    }
}
