//! Health, which comes from each object's status and has nothing to do with Git: gitops-engine's `GetResourceHealth`,
//! and `setApplicationHealth` in `controller/health.go`.

use sai_kinds::ObjectRef;
use sai_kinds::application::hooks::{self, HOOK_FINALIZER};
use sai_kinds::health::{self, Health, HealthCheck, HealthStatus};
use sai_kinds::views::Object;
use sai_lang::json::Json;
use serde_json::Value;

use super::Resource;
use crate::cluster::Context;
use crate::korean::application as korean;

const IGNORE_HEALTH: &str = "argocd.argoproj.io/ignore-healthcheck";

/// What a live object's status tells, if its kind has a health that can be read.
pub(crate) fn read(live: &Value) -> Option<Health> {
    if live.is_terminating() && !Object::of(live).metadata().finalizers().contains(HOOK_FINALIZER) {
        return Some(HealthStatus::Progressing.because("Pending deletion"));
    }
    health::of(live)
}

/// Like [`read`], but asks for the health that no status tells. An object that is itself held is not Healthy yet either.
pub(super) fn find(ctx: &mut Context, live: &Value) -> Option<Health> {
    match read(live) {
        Some(health) if health.status == HealthStatus::Healthy && ctx.cluster.is_held(&ObjectRef::of(live)) => {
            Some(HealthStatus::Progressing.into())
        }
        None if matches!(health::check_for(live), HealthCheck::Unknown) => {
            let object = ObjectRef::of(live);
            // A generated name differs from sync to sync, and the answer must outlast it.
            let prefix = Object::of(live).metadata().generate_name();
            let subject = format!("{}/{} health", object.kind, if prefix.is_empty() { &object.name } else { prefix });
            let told = ctx.outcome(&subject, korean::what_health(&object), &korean::HEALTHS);
            Some(told.and_then(|choice| HealthStatus::parse(choice.word)).unwrap_or(HealthStatus::Progressing).into())
        }
        found => found,
    }
}

/// The health of an Application.
pub(super) struct Assessment {
    pub status: HealthStatus,
    /// The object that it follows, unless all are Healthy.
    pub worst: Option<ObjectRef>,
    /// One for each resource.
    pub each: Vec<Option<Health>>,
}

/// The worst health among the live objects. Hooks do not count, and a missing object counts only when all are missing.
pub(super) fn assess(ctx: &mut Context, resources: &[Resource]) -> Assessment {
    let mut assessment = Assessment { status: HealthStatus::Healthy, worst: None, each: Vec::new() };
    let counts =
        |resource: &Resource| !resource.is_hook() && !resource.manifest.as_deref().is_some_and(hooks::is_skipped);
    for resource in resources {
        let health = match &resource.live {
            _ if !counts(resource) => None,
            None => Some(HealthStatus::Missing.into()),
            Some(live) if live.annotation(IGNORE_HEALTH) == Some("true") => None,
            Some(live) => find(ctx, live),
        };
        if let Some(health) =
            health.as_ref().filter(|health| resource.live.is_some() && health.status > assessment.status)
        {
            (assessment.status, assessment.worst) = (health.status, Some(resource.object.clone()));
        }
        assessment.each.push(health);
    }
    let mut counted = resources.iter().filter(|resource| counts(resource)).peekable();
    if counted.peek().is_some() && counted.all(|resource| resource.live.is_none()) {
        assessment.status = HealthStatus::Missing;
    }
    assessment
}
