//! How a release came out, and on what ground.

use sai_kinds::analysis::AnalysisPhase;
use sai_kinds::pod;
use sai_kinds::rollout::RolloutPhase;
use sai_kinds::views::{AnalysisRun, MetricResult, ReplicaSet};

use super::{Doubt, subject};
use crate::cluster::Cluster;
use crate::reason::analysis::{AnalysisReason, MetricReason, Mishap};
use crate::timeline::Timeline;
use crate::world::workload::Workload;

/// `measured` is the last value of the metric that decided, as the AnalysisRun records it.
#[derive(Clone, Debug, PartialEq)]
pub enum Ending {
    /// `measured` is absent when nothing gave a value.
    Promoted {
        measured: Option<String>,
    },
    Aborted(Abort),
    /// An inconclusive analysis left the decision to a person.
    Paused {
        measured: Option<String>,
    },
    /// An analysis has still not decided.
    Measuring,
    /// With the workload's own message.
    Stuck {
        message: String,
    },
    NoRollout,
    /// Whatever the Rollout shows, a real cluster might not.
    Unknown(Doubt),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Abort {
    /// A metric failed. One that runs a Job has no value.
    Failed { measured: Option<String> },
    /// The analysis could not measure, so the abort says nothing about the new version.
    Errored { mishap: Option<Mishap>, message: String },
    /// No analysis asked for it.
    Other { message: String },
}

impl Ending {
    /// Where the release of an image stands at a timeline's cursor.
    pub fn of(timeline: &Timeline, release: &str) -> Ending {
        let cluster = timeline.cluster();
        let (run, metric) = deciding(cluster);
        let last_taken = metric.measurements().iter().rev().find(|taken| taken.has_value());
        let measured = last_taken.map(|taken| taken.value().to_owned());
        if let Some(doubt) = Doubt::of(timeline.simulator()) {
            return Ending::Unknown(doubt);
        }
        let Some(workload) = subject::workload(cluster) else { return Ending::NoRollout };
        let message = match workload {
            Workload::Rollout(rollout) => rollout.status().message().to_owned(),
            Workload::Deployment(deployment) => deployment.progress().message().to_owned(),
        };
        let runs_release = |set: &ReplicaSet| pod::images(set.spec().template().json()).any(|image| image == release);
        let is_stable = subject::stable_set(cluster).is_some_and(runs_release);
        if is_stable && workload.phase() == Some(RolloutPhase::Healthy) {
            Ending::Promoted { measured }
        } else if !is_stable && workload.is_aborted() {
            Ending::Aborted(match run.status().phase() {
                Some(AnalysisPhase::Failed) => Abort::Failed { measured },
                Some(AnalysisPhase::Error) => {
                    let message =
                        if metric.has_message() { metric.message() } else { run.status().message() }.to_owned();
                    Abort::Errored { mishap: last_mishap(timeline), message }
                }
                _ => Abort::Other { message },
            })
        } else if subject::is_inconclusive(workload) {
            Ending::Paused { measured }
        } else if run.status().phase() == Some(AnalysisPhase::Running) {
            Ending::Measuring
        } else {
            Ending::Stuck { message }
        }
    }

    pub fn measured(&self) -> Option<&str> {
        match self {
            Ending::Promoted { measured }
            | Ending::Paused { measured }
            | Ending::Aborted(Abort::Failed { measured }) => measured.as_deref(),
            _ => None,
        }
    }
}

/// The AnalysisRun with the worst verdict, or the newest of equals, and the result of the metric that gave it that verdict.
fn deciding(cluster: &Cluster) -> (&AnalysisRun, &MetricResult) {
    use AnalysisPhase::{Error, Failed, Inconclusive, Running};
    let badness = |phase| [Running, Inconclusive, Error, Failed].iter().position(|bad| Some(*bad) == phase);
    let runs = cluster.store.of_kind(AnalysisRun::KIND).map(|run| AnalysisRun::of(run));
    let run = runs
        .max_by_key(|run| (badness(run.status().phase()), cluster.store.creation_order(run.json())))
        .unwrap_or(AnalysisRun::absent());
    let mut metrics = run.status().metric_results().iter().filter(|metric| !metric.dry_run());
    (run, metrics.find(|metric| metric.phase() == run.status().phase()).unwrap_or(MetricResult::absent()))
}

fn last_mishap(timeline: &Timeline) -> Option<Mishap> {
    timeline.past().iter().rev().flat_map(|step| &step.reasons).find_map(|reason| match reason.of()? {
        AnalysisReason::Metric { what: MetricReason::Errored { mishap, .. }, .. } => Some(*mishap),
        _ => None,
    })
}
