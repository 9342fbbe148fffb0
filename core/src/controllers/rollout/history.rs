//! How many old ReplicaSets, AnalysisRuns and Experiments are kept.
//!
//! Upstream: `reconcileRevisionHistoryLimit` in `rollout/sync.go`; `FilterAnalysisRunsToDelete` in
//! `utils/analysis/filter.go`.

use sai_kinds::ObjectRef;
use sai_kinds::analysis::Verdict;
use sai_kinds::rollout::HASH_LABEL;
use sai_kinds::views::{AnalysisRun, Experiment, Object};

use super::pass::Pass;
use crate::reason::rollout::RolloutReason;

const DEFAULT_RECORDS_KEPT: i64 = 5;

/// What an AnalysisRun and an Experiment have in common.
pub(super) struct Record {
    pub target: ObjectRef,
    hash: String,
    pub verdict: Option<Verdict>,
    pub message: String,
}

impl Record {
    pub fn of_run(run: &AnalysisRun) -> Self {
        Record::new(run, run.verdict(), run.status().message())
    }

    pub fn of_experiment(experiment: &Experiment) -> Self {
        Record::new(experiment, experiment.verdict(), experiment.status().message())
    }

    fn new(object: &Object, verdict: Option<Verdict>, message: &str) -> Self {
        let hash = object.label(HASH_LABEL).unwrap_or_default().to_owned();
        Record { target: object.reference(), hash, verdict, message: message.to_owned() }
    }
}

impl Pass<'_, '_> {
    /// The oldest go first, by creation and not by revision. One that still has pods stays, and no other goes instead.
    pub fn trim_history(&mut self) {
        let (old, limit) = (self.facts.old_sets(), self.facts.spec.history_limit());
        let excess = old.len().saturating_sub(limit.try_into().unwrap_or(0));
        for set in old.into_iter().take(excess).filter(|set| set.wanted == 0 && set.existing == 0) {
            self.ctx.delete(&set.target());
            self.tell(RolloutReason::HistoryTrimmed { revision: set.revision, limit });
            for record in self.run_records().into_iter().chain(self.experiment_records()) {
                if record.hash == set.hash && !self.is_current(&record) {
                    self.delete_record(&record);
                }
            }
        }
    }

    /// Oldest first.
    pub fn run_records(&self) -> Vec<Record> {
        let runs = self.ctx.store().owned_by(self.facts.spec.object.json(), AnalysisRun::KIND);
        runs.iter().map(|run| Record::of_run(AnalysisRun::of(run))).collect()
    }

    /// Oldest first.
    pub fn experiment_records(&self) -> Vec<Record> {
        let experiments = self.ctx.store().owned_by(self.facts.spec.object.json(), Experiment::KIND);
        experiments.iter().map(|experiment| Record::of_experiment(Experiment::of(experiment))).collect()
    }

    pub fn is_current(&self, record: &Record) -> bool {
        let runs = self.runs.iter().flatten().map(|run| run.json());
        let mut current = runs.chain(self.experiment.as_deref().map(Experiment::json));
        current.any(|object| ObjectRef::of(object) == record.target)
    }

    /// Asks an AnalysisRun or an Experiment to end.
    pub fn terminate(&mut self, record: &Record) {
        let changed = match &*record.target.kind {
            _ if record.verdict.is_some() => return,
            AnalysisRun::KIND => {
                self.edit(&record.target, |run: &mut AnalysisRun| _ = run.spec_mut().set_terminate(true))
            }
            _ => self.edit(&record.target, |experiment: &mut Experiment| _ = experiment.spec_mut().set_terminate(true)),
        };
        if changed == Ok(true) {
            self.tell(RolloutReason::Terminated { object: record.target.clone() });
        }
    }

    /// Ends records that are no longer current, and keeps only the latest few of each outcome.
    pub fn put_away(&mut self, records: &[Record]) {
        let limits = self.facts.spec.fields().analysis();
        let mut passed_left = limits.successful_run_history_limit().unwrap_or(DEFAULT_RECORDS_KEPT);
        let mut others_left = limits.unsuccessful_run_history_limit().unwrap_or(DEFAULT_RECORDS_KEPT);
        for record in records.iter().rev() {
            self.terminate(record);
            let mut kept = self.facts.with_hash(&record.hash).is_some();
            if let Some(verdict) = record.verdict.filter(|_| kept) {
                let left = if verdict == Verdict::Successful { &mut passed_left } else { &mut others_left };
                *left -= 1;
                kept = *left >= 0;
            }
            if !kept {
                self.delete_record(record);
            }
        }
    }

    fn delete_record(&mut self, record: &Record) {
        self.ctx.delete(&record.target);
        self.tell(RolloutReason::RecordDeleted { name: record.target.name.clone() });
    }
}
