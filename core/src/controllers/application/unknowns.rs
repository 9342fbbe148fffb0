//! What Argo CD would do with something that is not simulated is asked, and never reported.

use sai_kinds::application::NAMESPACE;
use sai_kinds::health::HealthStatus;
use sai_kinds::views::{Application, ConfigMap};
use sai_lang::json::{Json, is_empty};
use serde_json::Value;

use super::revision;
use super::{Comparison, ignore, spec};
use crate::api;
use crate::cluster::Context;
use crate::korean::application as korean;
use crate::reason::application::SourceError;
use crate::step::{Choice, Notice};

/// Asks about all that the Application, its project and Argo CD's settings hold beyond what is simulated. Returns
/// whether everything has an answer. A spec with a flaw needs none.
pub(super) fn ask_about_spec(ctx: &mut Context, app: &Application) -> bool {
    if let Some(name) = spec::other_cluster(app.spec().destination())
        && (spec::validate(ctx.cluster, app).is_ok() || ctx.world().outcome(&spec::cluster_subject(name)).is_some())
    {
        ctx.outcome(&spec::cluster_subject(name), korean::other_cluster(name), &[korean::SAME, korean::UNREACHABLE]);
    }
    for source in app.spec().all_sources() {
        rest_on_repository(ctx, source.repo_url());
    }
    ask_about_fields(ctx, app.json());
    if let Ok(project) = spec::project_of(ctx.cluster, app) {
        ask_about_fields(ctx, project.json());
    }
    if let Some(settings) = ctx.get(&ConfigMap::address(NAMESPACE, "argocd-cm")).map(ConfigMap::shared) {
        for key in settings.data().keys().filter(|key| changes_outcomes(key)) {
            ctx.may_ignore(&format!("argocd-cm {key}"), korean::unsupported_setting(key));
        }
    }
    !ctx.is_holding()
}

/// A repository is never asked about, but what the world says of it is an assumption.
pub(crate) fn rest_on_repository(ctx: &mut Context, url: &str) {
    let subject = revision::repository_subject(url);
    if ctx.world().outcome(&subject).is_some() {
        ctx.outcome(&subject, korean::other_repository(url), &[korean::SAME, korean::UNREACHABLE]);
    }
}

fn ask_about_fields(ctx: &mut Context, object: &Value) {
    let mut fields = api::unsimulated_fields(object);
    fields.retain(|path| !is_empty(object.at(path)));
    ctx.may_ignore_fields(object.kind(), &fields);
}

/// The keys of `argocd-cm` that change what is compared, what is healthy, or how manifests are made.
fn changes_outcomes(key: &str) -> bool {
    const STARTS: [&str; 8] = [
        "resource.customizations.health.",
        "resource.customizations.ignoreDifferences.",
        "resource.customizations.knownTypeFields.",
        "resource.compareoptions",
        "resource.exclusions",
        "resource.inclusions",
        "kustomize.buildOptions",
        "timeout.reconciliation",
    ];
    key == "resource.customizations" || STARTS.iter().any(|start| key.starts_with(start))
}

/// Asks about the rules that are not simulated and might call an object Synced after all. Returns whether none is left.
pub(super) fn ask_about_differences(ctx: &mut Context, app: &Application, comparison: &Comparison) -> bool {
    let differing = comparison.resources.iter().filter(|resource| !resource.differences.is_empty());
    let rules = differing.flat_map(|resource| ignore::rules(app.spec().ignore_differences(), resource.either()));
    let mut is_known = true;
    for rule in rules {
        for path in ignore::unreadable(rule) {
            is_known &= ctx.may_ignore(&format!("jq {path}"), korean::unsupported_jq(path));
        }
        for manager in rule.managed_fields_managers() {
            is_known &=
                ctx.may_ignore(&format!("managedFieldsManagers {manager}"), korean::unsupported_manager(manager));
        }
    }
    is_known
}

/// What a source that gives no manifests comes to.
pub(super) enum Verdict {
    /// It is being asked about, or is past a bound.
    Held,
    /// The learner says that its manifests would sync, and then have this health.
    Told(HealthStatus),
    Fails,
}

pub(super) fn verdict(ctx: &mut Context, app: &Application, error: &SourceError) -> Verdict {
    const CHOICES: [Choice; 3] = [korean::SYNCED_HEALTHY, korean::SYNCED_DEGRADED, korean::UNRENDERED];
    match error {
        SourceError::Bound(explanation) => {
            ctx.hold(Notice::limit(explanation.clone()));
            Verdict::Held
        }
        SourceError::Unknown { key, explanation } => {
            let subject = format!("Application/{} {key}", app.name());
            match ctx.outcome(&subject, korean::what_rendered(explanation), &CHOICES) {
                Some(choice) => HealthStatus::parse(choice.word).map_or(Verdict::Fails, Verdict::Told),
                None => Verdict::Held,
            }
        }
        _ => Verdict::Fails,
    }
}
