//! The API server's defaults and checks.
//!
//! Upstream: `SetDefaults_CronJob` and `ValidateCronJobCreate` in `pkg/apis/batch`.

use sai_lang::json::Json;
use serde_json::Value;

use crate::admission::{Faults, Field, default};
use crate::korean::{self, rules};
use crate::pod::rules::fill_template;

/// Its Jobs add eleven characters to its name, and must stay within 63.
const LONGEST_NAME: usize = 52;

pub(super) fn defaults(cron: &mut Value, _: Option<&Value>) {
    let spec = cron.slot("spec");
    default(spec, "concurrencyPolicy", "Allow");
    default(spec, "suspend", false);
    default(spec, "successfulJobsHistoryLimit", 3);
    default(spec, "failedJobsHistoryLimit", 1);
    fill_template(spec.slot("jobTemplate.spec.template"));
}

pub(super) fn check(cron: Field, faults: &mut Faults) {
    let (spec, name) = (cron.at("spec"), cron.at("metadata.name"));
    let schedule = spec.at("schedule");
    schedule.require(faults);
    if schedule.text().contains("TZ") {
        let detail = "cannot use TZ or CRON_TZ in schedule, use timeZone field instead";
        faults.push(schedule.invalid(detail, rules::SCHEDULE_ZONE));
    }
    spec.at("startingDeadlineSeconds").check_not_negative(faults);
    spec.at("concurrencyPolicy").check_one_of(&["Allow", "Forbid", "Replace"], faults);
    crate::job::rules::check_spec(spec.at("jobTemplate.spec"), faults);
    spec.at("successfulJobsHistoryLimit").check_not_negative(faults);
    spec.at("failedJobsHistoryLimit").check_not_negative(faults);
    if name.text().len() > LONGEST_NAME {
        let detail = format!("must be no more than {LONGEST_NAME} characters");
        faults.push(name.invalid(&detail, korean::too_long(LONGEST_NAME as i64)));
    }
}
