//! The API server's defaults and checks.
//!
//! Upstream: `ValidatePersistentVolumeClaim` in `pkg/apis/core/validation`.

use sai_lang::json::Json;
use serde_json::Value;

use crate::admission::{Fault, Faults, Field, NameRule, default};
use crate::korean::{self, rules};
use crate::quantity::Amount;

const MODES: [&str; 4] = ["ReadOnlyMany", "ReadWriteMany", "ReadWriteOnce", "ReadWriteOncePod"];

pub(super) fn defaults(claim: &mut Value, _: Option<&Value>) {
    default(claim.slot("spec"), "volumeMode", "Filesystem");
}

pub(crate) fn check(claim: Field, faults: &mut Faults) {
    let modes = claim.at("spec.accessModes");
    if modes.is_empty() {
        faults.push(modes.required("at least 1 access mode is required"));
    }
    for mode in modes.items() {
        modes.showing(mode.value).check_one_of(&MODES, faults);
    }
    let resources = claim.at("spec.resources");
    let size = resources.at("requests.storage");
    // Kubernetes leaves `requests` out of this path.
    let misnamed =
        |fault: Fault| Fault { message: fault.message.replacen(".requests.storage", "[storage]", 1), ..fault };
    if !size.exists() {
        faults.push(misnamed(size.required("")));
    } else if Amount::of(size.value).is_ok_and(|amount| amount.nanos <= 0) {
        faults.push(misnamed(size.invalid("must be greater than zero", rules::POSITIVE)));
    }
    claim.at("spec.storageClassName").check_format(NameRule::Subdomain, faults);
}

pub(super) fn check_update(live: &Value, claim: Field, faults: &mut Faults) {
    let fixed = ["spec.accessModes", "spec.storageClassName", "spec.volumeMode", "spec.volumeName"];
    if let Some(changed) = fixed.iter().find(|path| live.has(path) && live.at(path) != claim.value.at(path)) {
        let detail =
            "spec is immutable after creation except resources.requests and volumeAttributesClassName for bound claims";
        faults.push(claim.at("spec").forbidden(detail, korean::immutable(changed)));
    }
}
