//! The API server's defaults and checks.
//!
//! Upstream: `SetDefaults_CronJob` and `ValidateCronJobCreate` in `pkg/apis/batch`.

use sai_lang::cron::{Schedule, Zone};
use sai_lang::json::Json;
use serde_json::Value;

use super::korean::{OWN_SELECTOR, SCHEDULE_FORM, ZONE_FORM};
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
    if let Some(error) = Schedule::parse(schedule.text()).err().filter(|_| !schedule.text().is_empty()) {
        faults.push(schedule.invalid(&error, SCHEDULE_FORM));
    }
    if schedule.text().contains("TZ") {
        let detail = "cannot use TZ or CRON_TZ in schedule, use timeZone field instead";
        faults.push(schedule.invalid(detail, rules::SCHEDULE_ZONE));
    }
    spec.at("startingDeadlineSeconds").check_not_negative(faults);
    check_zone(spec.at("timeZone"), faults);
    spec.at("concurrencyPolicy").check_one_of(&["Allow", "Forbid", "Replace"], faults);
    crate::job::rules::check_spec(spec.at("jobTemplate.spec"), faults);
    let (selector, is_manual) = (spec.at("jobTemplate.spec.selector"), spec.at("jobTemplate.spec.manualSelector"));
    if selector.exists() {
        faults.push(selector.invalid("`selector` will be auto-generated", OWN_SELECTOR));
    }
    if is_manual.flag() {
        faults.push(is_manual.unsupported(&["nil", "false"]).explained(OWN_SELECTOR.to_owned()));
    }
    spec.at("successfulJobsHistoryLimit").check_not_negative(faults);
    spec.at("failedJobsHistoryLimit").check_not_negative(faults);
    if name.text().len() > LONGEST_NAME {
        let detail = format!("must be no more than {LONGEST_NAME} characters");
        faults.push(name.invalid(&detail, korean::too_long(LONGEST_NAME as i64)));
    }
}

fn check_zone(zone: Field, faults: &mut Faults) {
    let error = match zone.text() {
        _ if !zone.exists() => None,
        "" => Some("timeZone must be nil or non-empty string".to_owned()),
        name if name.eq_ignore_ascii_case("Local") => {
            Some("timeZone must be an explicit time zone as defined in https://www.iana.org/time-zones".to_owned())
        }
        name => Zone::load(name).err(),
    };
    if let Some(error) = error {
        faults.push(zone.invalid(&error, ZONE_FORM));
    }
}
