//! What the controller checks before it registers a schedule, and `argo cron` before it stores one.
//!
//! Upstream: `CronWorkflow` in `workflow/validate/validate.go`.

use sai_kinds::cron_job::korean::{SCHEDULE_FORM, ZONE_FORM};
use sai_kinds::cron_job::{Timetable, Unreadable};
use sai_kinds::views::CronWorkflow;
use sai_lang::korean::Korean;
use sai_lang::time::Time;

use crate::controllers::cron::korean;
use crate::controllers::workflow;
use crate::store::Store;

/// Its Workflows add eleven characters to its name, and must stay within 63.
const LONGEST_NAME: usize = 52;

pub(crate) struct Objection {
    pub path: String,
    /// In the controller's words.
    pub message: String,
    pub korean: String,
}

fn objection(path: &str, message: String, korean: &str) -> Objection {
    Objection { path: path.to_owned(), message, korean: korean.to_owned() }
}

pub(crate) fn validate(cron: &CronWorkflow, store: &Store) -> Result<Timetable, Objection> {
    let (name, spec) = (cron.name(), cron.spec());
    if name.len() > LONGEST_NAME {
        let rule = format!("must not be more than {LONGEST_NAME} characters long (currently {})", name.len());
        return Err(objection("metadata.name", format!("cron workflow name {name:?} {rule}"), korean::LONG_NAME));
    }
    if spec.schedules().is_empty() {
        return Err(objection("spec", "cron workflow must have at least one schedule".into(), korean::NO_SCHEDULE));
    }
    let timetable = cron.timetable().map_err(|unreadable| match unreadable {
        Unreadable::Schedule { index, error } => {
            let message = format!("cron schedule {} is malformed: {error}", spec.schedules().get(index).unwrap_or(""));
            objection(&format!("spec.schedules[{index}]"), message, SCHEDULE_FORM)
        }
        Unreadable::Zone(error) => {
            objection("spec.timezone", format!("invalid timezone {:?}: {error}", spec.timezone()), ZONE_FORM)
        }
    })?;
    workflow::validate::check_for_running(cron.workflow(Time::default()).json(), store).map_err(|invalid| {
        let path = format!("spec.workflowSpec{}", invalid.path.strip_prefix("spec").unwrap_or_default());
        objection(&path, format!("cannot validate Workflow: {}", invalid.message), &invalid.flaw.korean())
    })?;
    Ok(timetable)
}
