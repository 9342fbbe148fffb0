//! `setApplicationSetStatusCondition` and `updateResourcesStatus`.

use std::rc::Rc;

use sai_kinds::ObjectRef;
use sai_kinds::health::HealthStatus;
use sai_kinds::served;
use sai_kinds::views::{AppHealth, Application, ApplicationSet, Condition, ResourceState, omit_empty};

use crate::cluster::Context;

const ERROR: &str = "ErrorOccurred";
const GENERATED: &str = "ParametersGenerated";
const UP_TO_DATE: &str = "ResourcesUpToDate";

sai_kinds::words! {
    /// The reason of the `ErrorOccurred` condition.
    pub(super) enum Trouble {
        Generating = "ApplicationGenerationFromParamsError",
        Rendering = "RenderTemplateParamsError",
        Validating = "ApplicationValidationError",
        Creating = "CreateApplicationError",
        Updating = "UpdateApplicationError",
    }
}

/// Writes the three conditions, and the health that follows from them.
pub(super) fn conclude(ctx: &mut Context, target: &ObjectRef, error: Option<(Trouble, &str)>) {
    let generated = (GENERATED, true, GENERATED, "Successfully generated parameters for all Applications");
    let (health, conditions) = match error {
        None => {
            let (reason, message) = ("ApplicationSetUpToDate", "All applications have been generated successfully");
            let conditions = [(ERROR, false, reason, message), generated, (UP_TO_DATE, true, reason, message)];
            (HealthStatus::Healthy.because(message), conditions)
        }
        Some((trouble, message)) => {
            let has_parameters = !matches!(trouble, Trouble::Generating | Trouble::Rendering);
            let generated = if has_parameters { generated } else { (GENERATED, false, ERROR, message) };
            let conditions = [(ERROR, true, trouble.as_str(), message), generated, (UP_TO_DATE, false, ERROR, message)];
            (HealthStatus::Degraded.because(message), conditions)
        }
    };
    let now = ctx.now();
    ctx.modify(target, |set: &mut ApplicationSet| {
        let conditions = conditions.map(|(name, is_true, reason, message)| {
            let (old, status) = (set.status().conditions().of_type(name), if is_true { "True" } else { "False" });
            let is_same = [old.status(), old.reason(), old.message()] == [status, reason, message];
            let since = old.last_transition_time().filter(|_| is_same).unwrap_or(now);
            Condition::build(|condition| {
                condition.set_type(name).set_status(status).set_reason(reason).set_message(message);
                condition.set_last_transition_time(since);
            })
        });
        set.status_mut().set_conditions(conditions).health_mut().set_status(health.status).set_message(health.message);
    });
}

/// An Application's status wakes no set, so this is as it was when the set last looked.
pub(super) fn list_applications(ctx: &mut Context, target: &ObjectRef, apps: &[Rc<Application>]) {
    let state = |app: &Rc<Application>| {
        ResourceState::build(|state| {
            state.name_after(app);
            let health = AppHealth::build(|health| {
                health.set_status(app.status().health().status());
            });
            state.set_version(served::split(app.api_version()).1).set_status(app.status().sync().status());
            state.set_health(health);
        })
    };
    let states: Vec<_> = apps.iter().map(state).collect();
    ctx.modify(target, |set: &mut ApplicationSet| {
        let status = set.status_mut().set_resources_count(omit_empty(states.len() as i64));
        if states.is_empty() {
            status.clear_resources();
        } else {
            status.set_resources(states);
        }
    });
}
