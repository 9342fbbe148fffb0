//! How many old ReplicaSets, AnalysisRuns and Experiments are kept.
//!
//! Upstream: `reconcileRevisionHistoryLimit` in `rollout/sync.go`; `FilterAnalysisRunsToDelete` in
//! `utils/analysis/filter.go`.

use std::rc::Rc;

use sai_kinds::ObjectRef;
use sai_kinds::rollout::HASH_LABEL;
use sai_lang::json::Json;
use serde_json::Value;

use super::analysis_template::is_finished;
use super::pass::Pass;
use super::spec::number;
use crate::reason::rollout::RolloutReason;

const DEFAULT_RECORDS_KEPT: i64 = 5;

impl Pass<'_, '_> {
    /// The oldest go first, by creation and not by revision. One that still has pods stays, and no other goes instead.
    pub fn trim_history(&mut self) {
        let (old, limit) = (self.facts.old_sets(), self.facts.spec.history_limit());
        let excess = old.len().saturating_sub(limit.try_into().unwrap_or(0));
        for set in old.into_iter().take(excess).filter(|set| set.wanted == 0 && set.existing == 0) {
            self.ctx.delete(&ObjectRef::of(&set.object));
            self.tell(RolloutReason::HistoryTrimmed { revision: set.revision, limit });
            for record in [self.records("AnalysisRun"), self.records("Experiment")].concat() {
                if record.label(HASH_LABEL) == Some(&set.hash) && !self.is_current(&record) {
                    self.delete_record(&record);
                }
            }
        }
    }

    /// The Rollout's AnalysisRuns or Experiments, oldest first.
    pub fn records(&self, kind: &str) -> Vec<Rc<Value>> {
        self.ctx.store().owned_by(self.facts.spec.object, kind)
    }

    pub fn is_current(&self, record: &Value) -> bool {
        self.runs.iter().chain([&self.experiment]).flatten().any(|current| current.uid() == record.uid())
    }

    /// Asks an AnalysisRun or an Experiment to end.
    pub fn terminate(&mut self, record: &Value) {
        let running = !is_finished(record.text("status.phase"));
        if running && self.edit(&ObjectRef::of(record), &|record| record.set("spec.terminate", true)) {
            self.tell(RolloutReason::Terminated { object: ObjectRef::of(record) });
        }
    }

    /// Ends records that are no longer current, and keeps only the latest few of each outcome.
    pub fn put_away(&mut self, records: &[Rc<Value>]) {
        let rollout = self.facts.spec.object;
        let [mut passed_left, mut others_left] = ["successfulRunHistoryLimit", "unsuccessfulRunHistoryLimit"]
            .map(|field| number(rollout.at("spec.analysis"), field).unwrap_or(DEFAULT_RECORDS_KEPT));
        for record in records.iter().rev() {
            self.terminate(record);
            let phase = record.text("status.phase");
            let mut kept = self.facts.with_hash(record.label(HASH_LABEL).unwrap_or_default()).is_some();
            if kept && is_finished(phase) {
                let left = if phase == "Successful" { &mut passed_left } else { &mut others_left };
                *left -= 1;
                kept = *left >= 0;
            }
            if !kept {
                self.delete_record(record);
            }
        }
    }

    fn delete_record(&mut self, record: &Value) {
        self.ctx.delete(&ObjectRef::of(record));
        self.tell(RolloutReason::RecordDeleted { name: record.name().to_owned() });
    }
}
