//! CronWorkflow.

mod health;

use sai_lang::time::Time;

use crate::admission::NameRule;
use crate::columns;
use crate::cron_job::{Timetable, Unreadable};
use crate::health::HealthCheck;
use crate::views::{CronWorkflow, Workflow};
use crate::{Definition, KindSpec, Scope, StatusField, no};

pub static CRON_WORKFLOW: KindSpec = KindSpec {
    name: "CronWorkflow",
    group: "argoproj.io",
    versions: &["v1alpha1"],
    plural: "cronworkflows",
    short_names: &["cwf", "cronwf"],
    scope: Scope::Namespace,
    definition: Definition::CrdWithRules,
    name_rule: NameRule::Subdomain,
    status: StatusField::Plain,
    has_generation: true,
    has_scale: false,
    defaults: no::defaults,
    on_create: no::creation_rules,
    check: no::checks,
    check_update: no::immutable_fields,
    columns: columns::age_only,
    health: HealthCheck::Reads(health::of),
};

crate::words! {
    pub enum CronPhase { Unstarted = "", Active, Stopped }
}

/// The label by which a Workflow names its CronWorkflow.
pub const MAKER_LABEL: &str = "workflows.argoproj.io/cron-workflow";
pub const INSTANCE_LABEL: &str = "workflows.argoproj.io/controller-instanceid";
pub const COMPLETED_LABEL: &str = "cronworkflows.argoproj.io/completed";
pub const LAST_USED_SCHEDULE: &str = "cronworkflows.argoproj.io/last-used-schedule";
pub const SPEC_ERROR: &str = "SpecError";
pub const SUBMISSION_ERROR: &str = "SubmissionError";

impl CronWorkflow {
    pub fn timetable(&self) -> Result<Timetable, Unreadable> {
        Timetable::parse(self.spec().schedules(), self.spec().timezone())
    }

    pub fn is_stopped(&self) -> bool {
        self.status().phase() == Some(CronPhase::Stopped)
    }

    /// The Workflow for a turn at this time, with a generated name.
    ///
    /// Upstream: `ConvertCronWorkflowToWorkflow` in `workflow/common/convert.go`.
    pub fn workflow(&self, scheduled: Time) -> Workflow {
        let (mut workflow, metadata) = (Workflow::named(self.namespace(), ""), self.spec().workflow_metadata());
        let own = workflow.set_spec(self.spec().workflow_spec()).metadata_mut();
        own.set_generate_name(format!("{}-", self.name())).set_finalizers(metadata.finalizers());
        own.labels_mut().extend(self.label(INSTANCE_LABEL).map(|instance| (INSTANCE_LABEL, instance)));
        own.labels_mut().insert(MAKER_LABEL, self.name());
        own.labels_mut().extend(metadata.labels().iter());
        own.annotations_mut().insert(crate::workflow::keys::SCHEDULED_TIME, scheduled.to_string());
        own.annotations_mut().extend(metadata.annotations().iter());
        workflow.set_controller(self);
        workflow
    }
}
