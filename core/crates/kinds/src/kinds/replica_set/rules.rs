//! The API server's defaults and checks.
//!
//! Upstream: `ValidateReplicaSet` in `pkg/apis/apps/validation`.

use sai_lang::json::Json;
use serde_json::Value;

use crate::admission::{Faults, Field, default, workload};
use crate::pod::rules::fill_template;

pub(super) fn defaults(set: &mut Value, _: Option<&Value>) {
    default(set.slot("spec"), "replicas", 1);
    fill_template(set.slot("spec.template"));
}

pub(super) fn check(set: Field, faults: &mut Faults) {
    workload::check_replicated(set.at("spec"), faults);
}

pub(super) fn check_update(live: &Value, set: Field, faults: &mut Faults) {
    set.check_unchanged(live, &["spec.selector"], faults);
}
