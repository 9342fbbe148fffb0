//! Starts and stops a Rollout's AnalysisRuns, and turns their verdicts into pauses and aborts.
//!
//! Upstream: `reconcileAnalysisRuns` in `rollout/analysis.go`.

use std::rc::Rc;

use sai_kinds::ObjectRef;
use sai_kinds::rollout::{HASH_LABEL, REVISION, STEP_INDEX_LABEL};
use sai_lang::json::{Json, object};
use serde_json::Value;

use super::analysis_template::{create_run, gather, run_spec};
use super::arguments::{self, Hashes};
use super::facts::Facts;
use super::maps::{ANNOTATIONS, LABELS, copy_entries};
use super::pass::{Pass, Stop};
use super::spec::number;
use crate::reason::rollout::{AbortCause, Analysis, Pause, RolloutReason};

type Run = Option<Rc<Value>>;

/// The kind's name in labels and events, and the start of the abort message when it fails.
fn names(analysis: Analysis) -> (&'static str, &'static str) {
    match analysis {
        Analysis::Step => ("Step", "Step-based"),
        Analysis::Background => ("Background", "Background"),
        Analysis::PrePromotion => ("PrePromotion", "Blue/green pre-promotion"),
        Analysis::PostPromotion => ("PostPromotion", "Blue/green post-promotion"),
    }
}

impl<'a> Facts<'a> {
    fn declared(self, analysis: Analysis) -> &'a Value {
        match analysis {
            Analysis::Step => self.step().unwrap_or(&Value::Null).at("analysis"),
            Analysis::Background => self.spec.canary().at("analysis"),
            Analysis::PrePromotion => self.spec.blue_green().at("prePromotionAnalysis"),
            Analysis::PostPromotion => self.spec.blue_green().at("postPromotionAnalysis"),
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
            self.records("AnalysisRun").iter().for_each(|run| self.terminate(run));
        } else {
            let earlier = self.records("AnalysisRun").into_iter().filter(|run| !self.is_current(run));
            let mut earlier: Vec<_> = earlier.collect();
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
            let mut status = object([("name", run.name().into()), ("status", run.text("status.phase").into())]);
            status.set_or_unset("message", run.text("status.message"));
            self.next.runs[analysis as usize] = status;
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
                let start = number(facts.declared(analysis), "startingStep").unwrap_or(0);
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
        let is_declared = !facts.declared(analysis).items("templates").is_empty();
        let run = if !is_declared || !self.is_due(analysis) {
            run.iter().for_each(|run| self.terminate(run));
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
            let failure = format!("{} analysis phase error/failed", names(analysis).1);
            self.heed(run, Pause::InconclusiveAnalysis, &failure);
        }
        Ok(run)
    }

    /// A run is repeated after a retry, and when a person resumes the pause that its own lack of a verdict caused.
    fn must_repeat(&self, run: &Value) -> bool {
        let was = self.facts.was;
        if was.controller_pause
            && [Pause::Step, Pause::BlueGreen].iter().all(|pause| was.paused_since(*pause).is_none())
        {
            return run.text("status.phase") == "Inconclusive";
        }
        was.aborted_at.is_some()
    }

    /// Acts on the verdict of an AnalysisRun or an Experiment.
    pub fn heed(&mut self, record: &Value, pause: Pause, failure: &str) {
        match (record.text("status.phase"), record.text("status.message")) {
            ("Inconclusive", _) if !self.holds.add_pauses.contains(&pause) => self.holds.add_pauses.push(pause),
            (phase @ ("Failed" | "Error"), message) => {
                self.holds.abort =
                    Some(if message.is_empty() { failure.into() } else { format!("{failure}: {message}") });
                self.holds.abort_cause =
                    Some(AbortCause::Verdict { object: ObjectRef::of(record), phase: phase.into() });
            }
            _ => {}
        }
    }

    pub fn resolve_arguments(&self, args: &[Value]) -> Result<Vec<Value>, String> {
        let Facts { spec, was, new, .. } = self.facts;
        let rollout = self.ctx.store().get(self.target).map_or(spec.object, |rollout| rollout);
        arguments::resolve(args, rollout, Hashes { stable: &was.stable_hash, latest: &new.hash })
    }

    /// An AnalysisRun or an Experiment of the new revision, with no spec yet.
    pub fn new_record(&self, kind: &str, suffix: &str) -> Value {
        let Facts { spec, new, .. } = self.facts;
        let name = format!("{}-{}-{}{suffix}", self.target.name, new.hash, new.revision);
        let mut record = spec.child("argoproj.io/v1alpha1", kind, &name);
        record.set_label(HASH_LABEL, &new.hash);
        record.set_annotation(REVISION, &new.revision.to_string());
        record
    }

    fn start(&mut self, analysis: Analysis) -> Result<Rc<Value>, String> {
        let (spec, declared) = (self.facts.spec, self.facts.declared(analysis));
        let index = self.facts.step_index().unwrap_or(0).to_string();
        let suffix = match analysis {
            Analysis::Step => &format!("-{index}"),
            Analysis::Background => "",
            Analysis::PrePromotion => "-pre",
            Analysis::PostPromotion => "-post",
        };
        let mut run = self.new_record("AnalysisRun", suffix);
        run.set_label("rollout-type", names(analysis).0);
        if analysis == Analysis::Step {
            run.set_label(STEP_INDEX_LABEL, &index);
        }
        copy_entries(&mut run, LABELS, declared, "analysisRunMetadata.labels");
        copy_entries(&mut run, LABELS, spec.selector, "matchLabels");
        copy_entries(&mut run, ANNOTATIONS, declared, "analysisRunMetadata.annotations");

        let args = self.resolve_arguments(declared.items("args"))?;
        let templates = gather(self.ctx.store(), spec.namespace(), declared.items("templates"))
            .map_err(|missing| format!("{} '{}' not found", missing.kind, missing.name))?;
        run.set("spec", run_spec(&templates, &args, declared.items("dryRun"), declared.items("measurementRetention"))?);
        let run = create_run(self.ctx, run)?;
        self.tell(RolloutReason::AnalysisStarted { name: run.name().to_owned(), analysis });
        Ok(run)
    }

    fn report_phase(&mut self, analysis: Analysis, run: &Value) {
        let (name, phase, known) = (run.name(), run.text("status.phase"), self.facts.was.run(analysis));
        let is_news = known.is_null() || (known.text("name") == name && known.text("status") != phase);
        if phase.is_empty() || !is_news {
            return;
        }
        let earlier = if known.is_null() { "NoPreviousStatus" } else { known.text("status") };
        let message =
            format!("{} Analysis Run '{name}' Status New: '{phase}' Previous: '{earlier}'", names(analysis).0);
        let reason = format!("AnalysisRun{phase}");
        if matches!(phase, "Failed" | "Error") {
            self.warning(&reason, message)
        } else {
            self.event(&reason, message)
        }
        if phase == "Successful" && analysis != Analysis::Step {
            self.tell(RolloutReason::AnalysisPassed { name: name.to_owned(), analysis });
        }
    }
}
