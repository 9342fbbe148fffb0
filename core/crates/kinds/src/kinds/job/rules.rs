//! The API server's defaults and checks.
//!
//! Upstream: `SetDefaults_Job` and `ValidateJob` in `pkg/apis/batch`.

use sai_lang::json::Json;
use serde_json::Value;

use crate::admission::{Fault, Faults, Field, NameRule, check_pod_counts, default, workload};
use crate::korean::{self, rules};
use crate::pod::rules::{check_template, fill_template};

pub(super) fn defaults(job: &mut Value, _: Option<&Value>) {
    if !job.has("metadata.labels") && job.has("spec.template.metadata.labels") {
        job.set("metadata.labels", job.at("spec.template.metadata.labels").clone());
    }
    let spec = job.slot("spec");
    if !spec.has("parallelism") {
        default(spec, "completions", 1);
    }
    default(spec, "parallelism", 1);
    default(spec, "backoffLimit", 6);
    default(spec, "completionMode", "NonIndexed");
    default(spec, "suspend", false);
    fill_template(spec.slot("template"));
}

pub(super) fn check(job: Field, faults: &mut Faults) {
    let (spec, name) = (job.at("spec"), job.at("metadata.name"));
    // The name becomes a label of its pods.
    if !spec.at("manualSelector").flag() {
        for breach in NameRule::LabelValue.breaches(name.text()).into_iter().filter(|_| name.text().len() > 63) {
            let fault = spec.at("template.labels").showing(name.value).invalid(&breach, korean::too_long(63));
            faults.push(Fault { path: name.path(), ..fault });
        }
    }
    check_spec(spec, faults);
    let selector = spec.at("selector");
    let is_generated = selector.at("matchLabels").entries().all(|(key, _)| key.ends_with("controller-uid"));
    if spec.at("manualSelector").flag() {
        workload::check_selector(spec, "job", faults);
    } else if !is_generated {
        faults.push(selector.invalid("`selector` not auto-generated", rules::JOB_SELECTOR));
    }
}

/// Of a Job, or of a CronJob's template.
pub(crate) fn check_spec(spec: Field, faults: &mut Faults) {
    for name in ["parallelism", "completions", "activeDeadlineSeconds", "backoffLimit", "ttlSecondsAfterFinished"] {
        spec.at(name).check_not_negative(faults);
    }
    spec.at("completionMode").check_one_of(&["NonIndexed", "Indexed"], faults);
    check_template(spec.at("template"), faults);
    let policy = spec.at("template.spec.restartPolicy");
    match policy.text() {
        "OnFailure" | "Never" => {}
        "Always" => {
            faults
                .push(policy.required(r#"valid values: "OnFailure", "Never""#).explained(korean::job_restart_policy()));
        }
        _ => faults.push(policy.unsupported(&["OnFailure", "Never"])),
    }
    check_pod_counts(spec, faults);
}

pub(super) fn check_update(live: &Value, job: Field, faults: &mut Faults) {
    job.check_unchanged(live, &["spec.completions", "spec.selector", "spec.template", "spec.completionMode"], faults);
}
