//! What can be read off an Experiment.
//!
//! Upstream: `IsTerminating`, `RequiredAnalysisRunsSuccessful` in `utils/experiment/experiment.go`.

use sai_lang::time::parse_duration;

use crate::analysis::{AnalysisPhase, Verdict};
use crate::views::{Experiment, ExperimentRunStatus, ExperimentTemplateStatus};
use crate::words;

/// On the ReplicaSet and the Service of a template.
pub const TEMPLATE_NAME: &str = "experiment.argoproj.io/template-name";
pub const EXPERIMENT_NAME: &str = "experiment.argoproj.io/name";

words! {
    /// From the best to the worst.
    pub enum TemplatePhase { Successful, Running, Progressing, Error, Failed }
}

impl TemplatePhase {
    /// The Experiment's phase, if this is its worst template.
    pub fn overall(self) -> AnalysisPhase {
        match self {
            TemplatePhase::Successful => AnalysisPhase::Successful,
            TemplatePhase::Running => AnalysisPhase::Running,
            TemplatePhase::Progressing => AnalysisPhase::Pending,
            TemplatePhase::Error => AnalysisPhase::Error,
            TemplatePhase::Failed => AnalysisPhase::Failed,
        }
    }
}

impl ExperimentTemplateStatus {
    pub fn verdict(&self) -> Option<Verdict> {
        Verdict::of(self.status().map(TemplatePhase::overall))
    }
}

impl ExperimentRunStatus {
    /// Until its run has a phase, the entry has an empty one.
    pub fn note_phase(&mut self, phase: Option<AnalysisPhase>) -> &mut Self {
        self.put_at("phase", phase.map_or("", AnalysisPhase::as_str))
    }
}

impl Experiment {
    pub fn verdict(&self) -> Option<Verdict> {
        Verdict::of(self.status().phase())
    }

    pub fn duration_seconds(&self) -> Option<i64> {
        parse_duration(self.spec().duration())
    }

    pub fn progress_deadline_seconds(&self) -> i64 {
        self.spec().progress_deadline_seconds().unwrap_or(600)
    }

    /// Absent before the first reconcile.
    pub fn template_status(&self, name: &str) -> &ExperimentTemplateStatus {
        let found = self.status().template_statuses().iter().find(|status| status.name() == name);
        found.unwrap_or(ExperimentTemplateStatus::absent())
    }

    /// Absent before the first reconcile.
    pub fn run_status(&self, name: &str) -> &ExperimentRunStatus {
        let found = self.status().analysis_runs().iter().find(|status| status.name() == name);
        found.unwrap_or(ExperimentRunStatus::absent())
    }

    /// Whether the analyses marked `requiredForCompletion` have all succeeded. `None` if there are none.
    pub fn required_analyses_passed(&self) -> Option<bool> {
        let required = self.spec().analyses().iter().filter(|analysis| analysis.required_for_completion());
        let passed =
            required.map(|analysis| self.run_status(analysis.name()).phase() == Some(AnalysisPhase::Successful));
        passed.reduce(|all, this| all && this)
    }

    /// Whether it is over or about to be, so that its pods and analyses are to go.
    pub fn is_stopping(&self) -> bool {
        let templates = self.status().template_statuses().iter().map(ExperimentTemplateStatus::verdict);
        let analyses = self.status().analysis_runs().iter().map(|run| Verdict::of(run.phase()));
        self.spec().terminate()
            || self.verdict().is_some()
            || templates.chain(analyses).any(|verdict| verdict > Some(Verdict::Successful))
            || self.required_analyses_passed() == Some(true)
    }
}
