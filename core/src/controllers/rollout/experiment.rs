//! The `experiment` step: an Experiment made from the stable and the canary template.
//!
//! Upstream: `reconcileExperiments` in `rollout/experiment.go`.

use sai_kinds::ObjectRef;
use sai_kinds::rollout::HASH_LABEL;
use sai_lang::json::{Json, object};
use serde_json::Value;

use super::analysis_template::{create_numbered, is_finished};
use super::facts::{Facts, ReplicaSet};
use super::maps::{LABELS, copy_entries};
use super::pass::{Pass, Stop};
use crate::reason::rollout::{Pause, RolloutReason};

fn pick(source: &Value, fields: &[&str]) -> Value {
    let present = fields.iter().filter(|field| source.has(field));
    Value::Object(present.map(|field| ((*field).to_owned(), source.at(field).clone())).collect())
}

fn template_from(declared: &Value, set: &ReplicaSet) -> Value {
    let mut template = pick(set.object.at("spec"), &["template", "selector", "minReadySeconds"]);
    for field in ["name", "replicas", "selector"].into_iter().filter(|field| declared.has(field)) {
        template.set(field, declared.at(field).clone());
    }
    if declared.has("weight") || declared.has("service") {
        template.set("service", pick(declared.at("service"), &["name"]));
    }
    copy_entries(&mut template, "template.metadata.labels", declared, LABELS);
    copy_entries(&mut template, "selector.matchLabels", declared, LABELS);
    copy_entries(&mut template, "template.metadata.annotations", declared, "metadata.annotations");
    template
}

impl Pass<'_, '_> {
    pub fn run_experiment(&mut self) -> Result<(), Stop> {
        let facts @ Facts { was, .. } = self.facts;
        if self.is_aborted() || was.promote_full {
            self.records("Experiment").iter().for_each(|experiment| self.terminate(experiment));
            return Ok(());
        }
        if facts.awaits_verdict() {
            return Ok(());
        }
        let declared = facts.step().map(|step| step.at("experiment")).filter(|declared| !declared.is_null());
        if let Some(declared) = declared {
            let Some(stable) = facts.stable else { return Ok(()) };
            let experiment = match self.experiment.clone() {
                Some(current) => current,
                None => {
                    let wanted = self.new_experiment(declared, stable)?;
                    let is_repeat = self.ctx.get(&ObjectRef::of(&wanted)).is_some();
                    let created = create_numbered(self.ctx, wanted, '-')?;
                    self.event("ExperimentCreated", format!("Created Experiment '{}'", created.name()));
                    let name = created.name().to_owned();
                    self.tell(if is_repeat && facts.is_paused() {
                        RolloutReason::ExperimentRepeated { name }
                    } else {
                        RolloutReason::ExperimentStarted { name }
                    });
                    created
                }
            };
            self.heed(&experiment, Pause::InconclusiveExperiment, "Experiment analysis phase is error/failed");
            // An inconclusive one is forgotten too, so the real controller starts another while it is paused.
            if !is_finished(experiment.text("status.phase")) {
                self.next.experiment = experiment.name().to_owned();
            }
            self.experiment = Some(experiment);
        }
        let mut others = self.records("Experiment");
        others.retain(|experiment| declared.is_none() || !self.is_current(experiment));
        self.put_away(&others);
        Ok(())
    }

    fn new_experiment(&self, declared: &Value, stable: &ReplicaSet) -> Result<Value, String> {
        let facts @ Facts { spec, new, .. } = self.facts;
        let mut experiment = self.new_record("Experiment", &format!("-{}", facts.step_index().unwrap_or(0)));
        copy_entries(&mut experiment, LABELS, spec.object, LABELS);
        experiment.set_label(HASH_LABEL, &new.hash);
        let mut wanted = pick(declared, &["duration", "dryRun", "analysisRunMetadata", "scaleDownDelaySeconds"]);
        wanted.set_or_unset("progressDeadlineSeconds", spec.object.at("spec.progressDeadlineSeconds").clone());
        if !wanted.has("analysisRunMetadata") {
            wanted.set("analysisRunMetadata", object([]));
        }
        for template in declared.items("templates") {
            let set = match template.text("specRef") {
                "canary" => new,
                "stable" => stable,
                _ => return Err("Invalid template step SpecRef: must be canary or stable".into()),
            };
            wanted.push("templates", template_from(template, set));
        }
        for analysis in declared.items("analyses") {
            let mut reference = pick(analysis, &["name", "templateName", "clusterScope", "requiredForCompletion"]);
            reference.set_or_unset("args", self.resolve_arguments(analysis.items("args"))?);
            wanted.push("analyses", reference);
        }
        experiment.set("spec", wanted);
        Ok(experiment)
    }
}
