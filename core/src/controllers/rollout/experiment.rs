//! The `experiment` step: an Experiment made from the stable and the canary template.
//!
//! Upstream: `reconcileExperiments` in `rollout/experiment.go`.

use sai_kinds::rollout::{HASH_LABEL, Pause};
use sai_kinds::views::{
    Experiment, ExperimentAnalysis, ExperimentStep, ExperimentStepTemplate, ExperimentTemplate, omit_empty,
};

use super::analysis_template::create_numbered;
use super::facts::{Facts, ReplicaSet};
use super::history::Record;
use super::pass::{Pass, Stop};
use super::template::template_hash;
use crate::reason::rollout::RolloutReason;

fn template_from(declared: &ExperimentStepTemplate, set: &ReplicaSet) -> ExperimentTemplate {
    let source = set.object.spec();
    ExperimentTemplate::build(|template| {
        template.set_template(source.template()).set_min_ready_seconds(source.min_ready_seconds());
        template.set_name(declared.name()).set_replicas(declared.replicas());
        template.set_selector(declared.selector().present().unwrap_or(source.selector()));
        if declared.has_weight() || declared.has_service() {
            template.service_mut().set_name(omit_empty(declared.service().name()));
        }
        for (key, value) in declared.metadata().labels().iter() {
            template.template_mut().metadata_mut().labels_mut().insert(key, value);
            template.selector_mut().match_labels_mut().insert(key, value);
        }
        for (key, value) in declared.metadata().annotations().iter() {
            template.template_mut().metadata_mut().annotations_mut().insert(key, value);
        }
    })
}

impl Pass<'_, '_> {
    pub fn run_experiment(&mut self) -> Result<(), Stop> {
        let facts @ Facts { was, .. } = self.facts;
        if self.is_aborted() || was.promote_full {
            self.experiment_records().iter().for_each(|experiment| self.terminate(experiment));
            return Ok(());
        }
        if facts.awaits_verdict() {
            return Ok(());
        }
        let declared = facts.step().and_then(|step| step.experiment().present());
        if let Some(declared) = declared {
            let Some(stable) = facts.stable else { return Ok(()) };
            if self.experiment.is_none() {
                self.start_experiment(declared, stable)?;
            }
            let Some(record) = self.experiment.as_deref().map(Record::of_experiment) else { return Ok(()) };
            self.heed(&record, Pause::InconclusiveExperiment, "Experiment analysis phase is error/failed");
            // An inconclusive one is forgotten too, so the real controller starts another while it is paused.
            if record.verdict.is_none() {
                self.next.experiment = record.target.name;
            }
        }
        let mut others = self.experiment_records();
        others.retain(|experiment| declared.is_none() || !self.is_current(experiment));
        self.put_away(&others);
        Ok(())
    }

    fn start_experiment(&mut self, declared: &ExperimentStep, stable: &ReplicaSet) -> Result<(), String> {
        let wanted = self.new_experiment(declared, stable)?;
        let is_repeat = self.ctx.get(&wanted.reference()).is_some();
        let spec = wanted.spec().clone();
        let will_do = |taken: &Experiment| taken.verdict().is_none() && *taken.spec().clone().clear_terminate() == spec;
        let created = create_numbered(self.ctx, wanted, '-', will_do)?;
        let name = created.name().to_owned();
        self.event("ExperimentCreated", format!("Created Experiment '{name}'"));
        self.tell(match is_repeat && self.facts.is_paused() {
            true => RolloutReason::ExperimentRepeated { name },
            false => RolloutReason::ExperimentStarted { name },
        });
        self.experiment = Some(created);
        Ok(())
    }

    fn new_experiment(&self, declared: &ExperimentStep, stable: &ReplicaSet) -> Result<Experiment, String> {
        let facts @ Facts { spec, new, .. } = self.facts;
        // Not the ReplicaSet's hash. After an `undo` the two differ, and the Experiment is deleted as soon as it ends.
        let hash = template_hash(spec.template);
        let mut experiment: Experiment = self.new_record(&hash, &format!("-{}", facts.step_index().unwrap_or(0)));
        experiment
            .metadata_mut()
            .labels_mut()
            .extend(spec.object.metadata().labels().iter().chain([(HASH_LABEL, &*hash)]));
        let wanted = experiment.spec_mut();
        wanted.set_progress_deadline_seconds(spec.fields().progress_deadline_seconds());
        wanted.set_duration(declared.has_duration().then(|| declared.duration()));
        wanted.set_scale_down_delay_seconds(declared.scale_down_delay_seconds()).set_dry_run(declared.dry_run());
        wanted.set_analysis_run_metadata(declared.analysis_run_metadata()).analysis_run_metadata_mut();
        for template in declared.templates() {
            let set = match template.spec_ref() {
                "canary" => new,
                "stable" => stable,
                _ => return Err("Invalid template step SpecRef: must be canary or stable".into()),
            };
            wanted.templates_mut().push(template_from(template, set));
        }
        for analysis in declared.analyses() {
            // The two differ only in where their arguments may come from.
            let mut reference = ExperimentAnalysis::from(analysis.json().clone());
            reference.clear_args();
            self.resolve_arguments(analysis.args())?.into_iter().for_each(|arg| reference.args_mut().push(arg));
            wanted.analyses_mut().push(reference);
        }
        Ok(experiment)
    }
}
