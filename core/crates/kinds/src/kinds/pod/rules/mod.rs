//! The API server's defaults and checks for a pod, and for the pod template of any workload.
//!
//! Upstream: `ValidatePodSpec` and its callers in `pkg/apis/core/validation/validation.go`. The order of the checks is
//! upstream's, since a controller may show only the first fault.

mod container;
mod defaults;
mod environment;
mod names;
mod placement;
mod probes;
mod resources;
mod security;
mod volumes;

use std::collections::BTreeSet;

use sai_lang::json::Json;
use serde_json::Value;

pub(super) use defaults::defaults;
pub(crate) use defaults::fill_template;

use super::DELETION_COST;
use crate::admission::{self, Fault, Faults, Field, NameRule, metadata};
use crate::korean::{self, rules};
use crate::schema::Schema;

/// A pod template as the API server stores it in a ReplicaSet: its quantities in their shortest form, and its
/// defaults filled in. It fails where Go could not decode the template.
pub fn normalised_template(template: &Value) -> Result<Value, Fault> {
    let mut template = template.clone();
    admission::decode_part(&mut template, Schema::named("PodTemplateSpec"), "spec.template")?;
    fill_template(&mut template);
    Ok(template)
}

/// What Kubernetes would say of a [`normalised_template`] in a ReplicaSet, apart from the selector.
pub fn serving_template_faults(template: &Value) -> Faults {
    let mut faults = Vec::new();
    check_serving_template(Field::new(template, "spec.template"), "ReplicaSet", &mut faults);
    faults
}

/// For a workload whose pods are to keep running.
pub(crate) fn check_serving_template(template: Field, kind: &str, faults: &mut Faults) {
    check_template(template, faults);
    let (restart, deadline) = (template.at("spec.restartPolicy"), template.at("spec.activeDeadlineSeconds"));
    if restart.text() != "Always" {
        faults.push(restart.unsupported(&["Always"]).explained(rules::SERVING_RESTART));
    }
    if deadline.exists() {
        let detail = format!("activeDeadlineSeconds in {kind} is not Supported");
        faults.push(deadline.forbidden(&detail, rules::SERVING_DEADLINE));
    }
}

pub(crate) fn check_template(template: Field, faults: &mut Faults) {
    let first = faults.len();
    metadata::check_labels(template.at("metadata.labels"), faults);
    metadata::check_annotations(template.at("metadata.annotations"), faults);
    check_deletion_cost(template.at("metadata.annotations"), faults);
    // Kubernetes leaves `metadata` out of these paths.
    for fault in &mut faults[first..] {
        fault.message = fault.message.replacen("template.metadata.", "template.", 1);
    }
    check_spec(template.at("spec"), faults);
    if let Some(ephemeral) = template.at("spec.ephemeralContainers").present().filter(|list| !list.is_empty()) {
        faults.push(ephemeral.forbidden("ephemeral containers not allowed in pod template", korean::remove_field()));
    }
}

pub(super) fn check(pod: Field, faults: &mut Faults) {
    let spec = pod.at("spec");
    check_deletion_cost(pod.at("metadata.annotations"), faults);
    check_spec(spec, faults);
    for container in spec.at("containers").items() {
        let image = container.at("image");
        if image.text() != image.text().trim() {
            faults.push(image.invalid("must not have leading or trailing whitespace", rules::IMAGE_SPACES));
        }
    }
}

fn check_spec(spec: Field, faults: &mut Faults) {
    let volumes = volumes::check(spec.at("volumes"), faults);
    let pod = container::Pod { volumes, grace_seconds: spec.at("terminationGracePeriodSeconds").int().unwrap_or(0) };
    let mut names = BTreeSet::new();
    let containers = spec.at("containers");
    containers.require(faults);
    for container in containers.items() {
        container::check_main(container, &pod, &mut names, faults);
    }
    container::check_host_ports(containers, spec.at("hostNetwork").flag(), faults);
    for container in spec.at("initContainers").items() {
        container::check_init(container, &pod, &mut names, faults);
    }
    resources::check(spec.at("resources"), faults);
    spec.at("restartPolicy").check_one_of(&["Always", "OnFailure", "Never"], faults);
    spec.at("dnsPolicy").check_one_of(&["ClusterFirstWithHostNet", "ClusterFirst", "Default", "None"], faults);
    metadata::check_labels(spec.at("nodeSelector"), faults);
    security::check(spec.at("securityContext"), faults);
    placement::check_affinity(spec.at("affinity"), faults);
    names::check_dns(spec, faults);
    placement::check_gates(spec, faults);
    placement::check_spread(spec.at("topologySpreadConstraints"), faults);
    spec.at("serviceAccountName").check_format(NameRule::Subdomain, faults);
    spec.at("nodeName").check_format(NameRule::Subdomain, faults);
    let deadline = spec.at("activeDeadlineSeconds");
    if deadline.int().is_some_and(|seconds| !(1..=i32::MAX.into()).contains(&seconds)) {
        faults.push(deadline.invalid("must be between 1 and 2147483647, inclusive", korean::at_least(1)));
    }
    spec.at("hostname").check_format(NameRule::Label, faults);
    spec.at("subdomain").check_format(NameRule::Label, faults);
    placement::check_tolerations(spec.at("tolerations"), faults);
    names::check_aliases(spec.at("hostAliases"), faults);
    spec.at("priorityClassName").check_format(NameRule::Subdomain, faults);
    if let Some(system) = spec.at("os").present() {
        system.at("name").require(faults);
        system.showing(system.at("name").value).check_one_of(&["linux", "windows"], faults);
    }
}

fn check_deletion_cost(annotations: Field, faults: &mut Faults) {
    for (_, cost) in annotations.entries().filter(|(key, _)| *key == DELETION_COST) {
        if cost.text().parse::<i32>().is_err() {
            faults.push(cost.invalid("must be a 32bit integer", rules::DELETION_COST));
        }
    }
}

pub(super) fn check_update(live: &Value, pod: Field, faults: &mut Faults) {
    if fixed_part(live) != fixed_part(pod.value) {
        let detail = "pod updates may not change fields other than `spec.containers[*].image`,\
            `spec.initContainers[*].image`,`spec.activeDeadlineSeconds`,`spec.tolerations` (only additions to existing \
            tolerations),`spec.terminationGracePeriodSeconds` (allow it to be set to 1 if it was previously negative)";
        faults.push(pod.at("spec").forbidden(detail, korean::immutable("spec")));
    }
}

fn fixed_part(pod: &Value) -> Value {
    let mut spec = pod.at("spec").clone();
    for list in ["containers", "initContainers"] {
        for container in admission::items_mut(&mut spec, list) {
            container.unset("image");
        }
    }
    for field in ["activeDeadlineSeconds", "tolerations", "schedulingGates"] {
        spec.unset(field);
    }
    spec
}
