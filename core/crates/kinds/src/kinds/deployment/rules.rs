//! The API server's defaults and checks.
//!
//! Upstream: `SetDefaults_Deployment` and `ValidateDeployment` in `pkg/apis/apps`.

use sai_lang::json::Json;
use serde_json::Value;

use crate::admission::{Faults, Field, default, workload};
use crate::korean::{self, rules};
use crate::pod::rules::fill_template;

pub(super) fn defaults(deployment: &mut Value, _: Option<&Value>) {
    let spec = deployment.slot("spec");
    default(spec, "replicas", 1);
    default(spec, "revisionHistoryLimit", 10);
    default(spec, "progressDeadlineSeconds", 600);
    default(spec.slot("strategy"), "type", "RollingUpdate");
    if spec.text("strategy.type") == "RollingUpdate" {
        let rolling = spec.slot("strategy.rollingUpdate");
        default(rolling, "maxUnavailable", "25%");
        default(rolling, "maxSurge", "25%");
    }
    fill_template(spec.slot("template"));
}

pub(super) fn check(deployment: Field, faults: &mut Faults) {
    let spec = deployment.at("spec");
    workload::check_replicated(spec, faults);
    let (strategy, rolling) = (spec.at("strategy.type"), spec.at("strategy.rollingUpdate"));
    strategy.check_one_of(&["Recreate", "RollingUpdate"], faults);
    if strategy.text() == "Recreate" && rolling.exists() {
        let detail = "may not be specified when strategy `type` is 'Recreate'";
        faults.push(rolling.forbidden(detail, korean::not_with("rollingUpdate", "type", "Recreate")));
    } else if workload::check_pace(rolling, faults) == (true, true) {
        faults.push(rolling.at("maxUnavailable").invalid("may not be 0 when `maxSurge` is 0", rules::BOTH_ZERO));
    }
    spec.at("revisionHistoryLimit").check_not_negative(faults);
    let deadline = spec.at("progressDeadlineSeconds");
    if deadline.int().unwrap_or(0) <= spec.at("minReadySeconds").int().unwrap_or(0) {
        faults.push(deadline.invalid("must be greater than minReadySeconds", rules::DEADLINE));
    }
}

pub(super) fn check_update(live: &Value, deployment: Field, faults: &mut Faults) {
    deployment.check_unchanged(live, &["spec.selector"], faults);
}
