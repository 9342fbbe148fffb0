//! Starts and stops a Rollout's AnalysisRuns, and turns their verdicts into pauses and aborts.
//!
//! Upstream: `reconcileAnalysisRuns` in `rollout/analysis.go`.

use std::rc::Rc;

use sai_kinds::analysis::Verdict;
use sai_kinds::rollout::{Analysis, HASH_LABEL, Pause, REVISION, STEP_INDEX_LABEL, TYPE_LABEL};
use sai_kinds::views::{
    AnalysisArgument, AnalysisRun, CurrentRun, Kind, Object, RolloutAnalysis, RolloutArgument, View,
};

use super::analysis_template::{create_run, gather, run_spec};
use super::arguments::{self, Hashes};
use super::facts::Facts;
use super::history::Record;
use super::pass::{Pass, Stop};
use crate::reason::rollout::{AbortCause, RolloutReason};

type Run = Option<Rc<AnalysisRun>>;

/// How the abort message names it when it fails.
fn title(analysis: Analysis) -> &'static str {
    match analysis {
        Analysis::Step => "Step-based",
        Analysis::Background => "Background",
        Analysis::PrePromotion => "Blue/green pre-promotion",
        Analysis::PostPromotion => "Blue/green post-promotion",
    }
}

impl<'a> Facts<'a> {
    fn declared(self, analysis: Analysis) -> &'a RolloutAnalysis {
        match analysis {
            Analysis::Step => self.step().map_or(RolloutAnalysis::absent(), |step| step.analysis()),
            Analysis::Background => self.spec.canary().analysis(),
            Analysis::PrePromotion => self.spec.blue_green().pre_promotion_analysis(),
            Analysis::PostPromotion => self.spec.blue_green().post_promotion_analysis(),
        }
    }
}

impl Pass<'_, '_> {
    pub fn run_analyses(&mut self) -> Result<(), Stop> {
        let Facts { spec, was, new, .. } = self.facts;
        let kinds = match spec.is_blue_green() {
            true => [Analysis::PrePromotion, Analysis::PostPromotion],
            false => [Analysis::Step, Analysis::Background],
        };
        let unmeasured =
            self.is_aborted() || self.skips_checks() || new.deadline.is_some() || was.stable_hash.is_empty();
        if unmeasured {
            self.run_records().iter().for_each(|run| self.terminate(run));
        } else {
            let mut earlier = self.run_records();
            earlier.retain(|run| !self.is_current(run));
            let mut runs: [Run; 4] = Default::default();
            for analysis in kinds {
                runs[analysis as usize] = self.follow(analysis)?;
            }
            self.runs = runs;
            earlier.retain(|run| !self.is_current(run));
            self.put_away(&earlier);
        }
        for analysis in kinds {
            let Some(run) = self.runs[analysis as usize].clone() else { continue };
            self.next.runs[analysis as usize] = CurrentRun::noting(&run);
            if !unmeasured {
                self.report_phase(analysis, &run);
            }
        }
        Ok(())
    }

    /// Whether the update is at the point where this analysis belongs.
    pub fn is_due(&self, analysis: Analysis) -> bool {
        let facts @ Facts { was, new, .. } = self.facts;
        let run = &self.runs[analysis as usize];
        let updating = was.stable_hash != new.hash;
        match analysis {
            Analysis::Step => run.as_ref().is_none_or(|run| {
                run.label(STEP_INDEX_LABEL).and_then(|index| index.parse().ok()) == facts.step_index()
            }),
            Analysis::Background => {
                let start = facts.spec.canary().analysis().starting_step().unwrap_or(0);
                !was.fully_promoted() && facts.step_index().is_none_or(|index| index as i64 >= start)
            }
            Analysis::PrePromotion => {
                let pods_are_up = facts.preview_count().map_or(facts.is_saturated(new), |count| new.has_exactly(count));
                updating && !was.active_hash.is_empty() && was.active_hash != new.hash && (run.is_some() || pods_are_up)
            }
            Analysis::PostPromotion => {
                updating && was.active_hash == new.hash && (run.is_some() || facts.is_saturated(new))
            }
        }
    }

    /// The run that is current after this reconcile.
    fn follow(&mut self, analysis: Analysis) -> Result<Run, Stop> {
        let facts @ Facts { was, .. } = self.facts;
        let run = self.runs[analysis as usize].clone();
        let is_blue_green = facts.spec.is_blue_green();
        if analysis == Analysis::Step && (!was.pauses.is_empty() || was.abort) {
            return Ok(run);
        }
        let is_declared = !facts.declared(analysis).templates().is_empty();
        let run = if !is_declared || !self.is_due(analysis) {
            run.iter().for_each(|run| self.terminate(&Record::of_run(run)));
            run.filter(|_| is_declared && is_blue_green)
        } else if facts.awaits_verdict() {
            if !is_blue_green {
                return Ok(run);
            }
            run
        } else if run.as_ref().is_none_or(|run| self.must_repeat(run)) {
            Some(self.start(analysis)?)
        } else {
            run
        };
        if let Some(run) = &run {
            let failure = format!("{} analysis phase error/failed", title(analysis));
            self.heed(&Record::of_run(run), Pause::InconclusiveAnalysis, &failure);
        }
        Ok(run)
    }

    /// A run is repeated after a retry, and when a person resumes the pause that its own lack of a verdict caused.
    fn must_repeat(&self, run: &AnalysisRun) -> bool {
        let was = self.facts.was;
        if was.controller_pause
            && [Pause::Step, Pause::BlueGreen].iter().all(|pause| was.paused_since(*pause).is_none())
        {
            return run.verdict() == Some(Verdict::Inconclusive);
        }
        was.aborted_at.is_some()
    }

    /// Acts on the verdict of an AnalysisRun or an Experiment.
    pub fn heed(&mut self, record: &Record, pause: Pause, failure: &str) {
        match record.verdict {
            Some(Verdict::Inconclusive) if !self.holds.add_pauses.contains(&pause) => self.holds.add_pauses.push(pause),
            Some(verdict @ (Verdict::Failed | Verdict::Error)) => {
                let separator = if record.message.is_empty() { "" } else { ": " };
                self.holds.abort = Some(format!("{failure}{separator}{}", record.message));
                self.holds.abort_cause = Some(AbortCause::Verdict { object: record.target.clone(), verdict });
            }
            _ => {}
        }
    }

    pub fn resolve_arguments(&self, args: &[RolloutArgument]) -> Result<Vec<AnalysisArgument>, String> {
        let Facts { spec, was, new, .. } = self.facts;
        let resolved = arguments::resolve(args, spec.object, Hashes { stable: &was.stable_hash, latest: &new.hash })?;
        resolved.last_error.map_or(Ok(resolved.values), Err)
    }

    /// An AnalysisRun or an Experiment of the new revision, with no spec yet.
    pub fn new_record<T: Kind>(&self, hash: &str, suffix: &str) -> View<T> {
        let Facts { spec, new, .. } = self.facts;
        let mut record = spec.child::<T>(&format!("{}-{hash}-{}{suffix}", self.target.name, new.revision));
        let object = Object::of_mut(record.json_mut());
        object.set_label(HASH_LABEL, hash);
        object.set_annotation(REVISION, new.revision.to_string());
        record
    }

    fn start(&mut self, analysis: Analysis) -> Result<Rc<AnalysisRun>, String> {
        let (spec, declared) = (self.facts.spec, self.facts.declared(analysis));
        let index = self.facts.step_index().unwrap_or(0).to_string();
        let suffix = match analysis {
            Analysis::Step => &format!("-{index}"),
            Analysis::Background => "",
            Analysis::PrePromotion => "-pre",
            Analysis::PostPromotion => "-post",
        };
        let mut run: AnalysisRun = self.new_record(&self.facts.new.hash, suffix);
        let labels = run.metadata_mut().labels_mut();
        labels.insert(TYPE_LABEL, analysis.as_str());
        if analysis == Analysis::Step {
            labels.insert(STEP_INDEX_LABEL, index);
        }
        labels.extend(declared.analysis_run_metadata().labels().iter().chain(spec.selector.match_labels().iter()));
        run.metadata_mut().annotations_mut().extend(declared.analysis_run_metadata().annotations().iter());

        let args = self.resolve_arguments(declared.args())?;
        let templates = gather(self.ctx.store(), spec.namespace(), declared.templates())
            .map_err(|missing| format!("{} '{}' not found", missing.kind, missing.name))?;
        run.set_spec(run_spec(&templates, &args, declared)?);
        let run = create_run(self.ctx, run)?;
        self.tell(RolloutReason::AnalysisStarted { name: run.name().to_owned(), analysis });
        Ok(run)
    }

    fn report_phase(&mut self, analysis: Analysis, run: &AnalysisRun) {
        let (name, known) = (run.name(), self.facts.was.run(analysis));
        let is_news = |phase: &_| !known.exists() || (known.name() == name && known.status() != Some(*phase));
        let Some(phase) = run.status().phase().filter(is_news) else { return };
        let earlier = if known.exists() { known.status_text() } else { "NoPreviousStatus" };
        let message = format!("{analysis} Analysis Run '{name}' Status New: '{phase}' Previous: '{earlier}'");
        let reason = format!("AnalysisRun{phase}");
        match run.verdict() {
            Some(Verdict::Failed | Verdict::Error) => self.warning(&reason, message),
            _ => self.event(&reason, message),
        }
        if run.verdict() == Some(Verdict::Successful) && analysis != Analysis::Step {
            self.tell(RolloutReason::AnalysisPassed { name: name.to_owned(), analysis });
        }
    }
}
