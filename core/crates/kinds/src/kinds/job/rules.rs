//! The API server's defaults and checks.
//!
//! Upstream: `SetDefaults_Job` and `ValidateJob` in `pkg/apis/batch`.

use sai_lang::json::Json;
use serde_json::Value;

use crate::admission::{Fault, Faults, Field, NameRule, Objects, check_pod_counts, default, workload};
use crate::korean::{self, rules};
use crate::pod::rules::{check_template, fill_template};
use crate::views::Job;

const PREFIXES: [&str; 2] = ["", "batch.kubernetes.io/"];
const UID_LABEL: &str = "batch.kubernetes.io/controller-uid";

pub(super) fn defaults(job: &mut Value, live: Option<&Value>) {
    if live.is_some() {
        take_pods_labels(Job::of_mut(job));
    }
    let spec = job.slot("spec");
    if !spec.has("parallelism") {
        default(spec, "completions", 1);
    }
    default(spec, "parallelism", 1);
    default(spec, "backoffLimit", 6);
    default(spec, "completionMode", "NonIndexed");
    default(spec, "suspend", false);
    default(spec, "manualSelector", false);
    let replacement = if spec.has("podFailurePolicy") { "Failed" } else { "TerminatingOrFailed" };
    default(spec, "podReplacementPolicy", replacement);
    fill_template(spec.slot("template"));
}

fn take_pods_labels(job: &mut Job) {
    let labels = job.spec().template().metadata().labels().clone();
    if job.labels().is_empty() && !labels.is_empty() {
        job.metadata_mut().set_labels(labels);
    }
}

/// Upstream: `generateSelectorIfNeeded` in `pkg/registry/batch/job/strategy.go`.
pub(crate) fn generate_selector(job: &mut Job) {
    if !job.spec().manual_selector() {
        let (name, uid) = (job.name().to_owned(), job.uid().to_owned());
        let spec = job.spec_mut();
        spec.selector_mut().match_labels_mut().insert(UID_LABEL, &uid);
        let labels = spec.template_mut().metadata_mut().labels_mut();
        for prefix in PREFIXES {
            labels.insert(format!("{prefix}job-name"), &name);
            labels.insert(format!("{prefix}controller-uid"), &uid);
        }
    }
    take_pods_labels(job);
}

/// An exported Job still has the labels that were generated for the original, and so cannot be created as it is.
pub(super) fn on_create(job: &mut Value, _: &dyn Objects, faults: &mut Faults) {
    let job = Job::of(job);
    let labels = Field::new(job.spec().template().metadata().labels().json(), "spec.template.metadata.labels");
    for (key, label) in labels.entries().filter(|_| !job.spec().manual_selector()) {
        let wanted = match key.strip_prefix(PREFIXES[1]).unwrap_or(key) {
            "job-name" if label.text() != job.name() => format!("'{}'", job.name()),
            "controller-uid" => "the uid of the new Job".to_owned(),
            _ => continue,
        };
        faults.push(label.showing(labels.value).invalid(&format!("must be {wanted}"), rules::JOB_LABELS));
    }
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
    if spec.at("completionMode").text() == "Indexed" && !spec.at("completions").exists() {
        faults.push(spec.at("completions").required("when completion mode is Indexed"));
    }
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
