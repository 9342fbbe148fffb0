//! The API server's defaults and checks.
//!
//! Upstream: `SetDefaults_StatefulSet` and `ValidateStatefulSet` in `pkg/apis/apps`.

use std::collections::BTreeSet;

use sai_lang::json::{Json, object};
use serde_json::Value;

use crate::admission::{Faults, Field, NameRule, check_pod_counts, default, items_mut, workload};
use crate::korean;
use crate::pod::rules::{check_serving_template, fill_template};

const FIXED: [&str; 4] = ["spec.selector", "spec.serviceName", "spec.podManagementPolicy", "spec.volumeClaimTemplates"];

pub(super) fn defaults(set: &mut Value, _: Option<&Value>) {
    let spec = set.slot("spec");
    default(spec, "replicas", 1);
    default(spec, "serviceName", "");
    default(spec, "revisionHistoryLimit", 10);
    default(spec, "podManagementPolicy", "OrderedReady");
    let strategy = spec.slot("updateStrategy");
    if !strategy.has("type") || strategy.text("type") == "RollingUpdate" && strategy.has("rollingUpdate") {
        default(strategy, "type", "RollingUpdate");
        default(strategy.slot("rollingUpdate"), "partition", 0);
    }
    for moment in ["whenDeleted", "whenScaled"] {
        default(spec.slot("persistentVolumeClaimRetentionPolicy"), moment, "Retain");
    }
    for claim in items_mut(spec, "volumeClaimTemplates") {
        default(claim, "apiVersion", "v1");
        default(claim, "kind", "PersistentVolumeClaim");
        default(claim.slot("spec"), "volumeMode", "Filesystem");
        default(claim.slot("status"), "phase", "Pending");
    }
    fill_template(spec.slot("template"));
}

pub(super) fn check(set: Field, faults: &mut Faults) {
    let spec = set.at("spec");
    let (policy, policies) = (spec.at("podManagementPolicy"), ["OrderedReady", "Parallel"]);
    if !policies.contains(&policy.text()) {
        faults.push(policy.invalid("must be 'OrderedReady' or 'Parallel'", korean::one_of(&policies)));
    }
    let (strategy, rolling) = (spec.at("updateStrategy.type"), spec.at("updateStrategy.rollingUpdate"));
    strategy.check_one_of(&["RollingUpdate", "OnDelete"], faults);
    if strategy.text() == "OnDelete" && rolling.exists() {
        let explanation = korean::not_with("rollingUpdate", "type", "OnDelete");
        faults.push(rolling.invalid("only allowed for updateStrategy 'RollingUpdate'", explanation));
    }
    rolling.at("partition").check_not_negative(faults);
    for moment in ["whenDeleted", "whenScaled"] {
        spec.at("persistentVolumeClaimRetentionPolicy").at(moment).check_one_of(&["Retain", "Delete"], faults);
    }
    let claims = spec.at("volumeClaimTemplates");
    for claim in claims.items() {
        crate::claim::rules::check(claim, faults);
    }
    spec.at("serviceName").check_format(NameRule::Label, faults);
    spec.at("replicas").check_not_negative(faults);
    spec.at("minReadySeconds").check_not_negative(faults);
    spec.at("ordinals.start").check_not_negative(faults);
    workload::check_selector(spec, "statefulset", faults);
    // Each claim becomes a volume of the pod, which a container may mount.
    let mut template = spec.at("template").value.clone();
    let mut names: BTreeSet<_> =
        spec.value.items("template.spec.volumes").iter().map(|volume| volume.text("name")).collect();
    for name in claims.value.items("").iter().map(Json::name).filter(|name| names.insert(name)) {
        template.push("spec.volumes", object([("name", name.into())]));
    }
    check_serving_template(spec.at("template").showing(&template), "StatefulSet", faults);
    check_pod_counts(spec, faults);
}

pub(super) fn check_update(live: &Value, set: Field, faults: &mut Faults) {
    if let Some(changed) = FIXED.iter().find(|path| live.at(path) != set.value.at(path)) {
        let detail = "updates to statefulset spec for fields other than 'replicas', 'ordinals', 'template', \
            'updateStrategy', 'revisionHistoryLimit', 'persistentVolumeClaimRetentionPolicy' and 'minReadySeconds' are \
            forbidden";
        faults.push(set.at("spec").forbidden(detail, korean::immutable(changed)));
    }
}
