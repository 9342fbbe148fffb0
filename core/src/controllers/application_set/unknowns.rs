//! What the controller would do with something that is not simulated is asked.

use sai_kinds::application::NAMESPACE;
use sai_kinds::views::{ApplicationSet, ConfigMap, Destination, IgnoreRule, SetGenerator};

use super::{clusters, git_generators, korean};
use crate::api;
use crate::cluster::Context;
use crate::controllers::application::unknowns::rest_on_repository;
use crate::controllers::application::{ignore, spec};
use crate::korean::application::{SAME, UNREACHABLE, other_cluster, unsupported_jq};

const REMOTE_KINDS: [&str; 4] = ["scmProvider", "clusterDecisionResource", "pullRequest", "plugin"];
/// The settings of the controller that change which Applications there are, and what they hold.
const SETTINGS: [&str; 6] = [
    "applicationsetcontroller.policy",
    "applicationsetcontroller.dryrun",
    "applicationsetcontroller.namespaces",
    "applicationsetcontroller.global.preserved.",
    "applicationsetcontroller.enable.new.git.file.globbing",
    "applicationsetcontroller.requeue.after",
];

pub(super) fn remote_kinds(generator: &SetGenerator) -> impl Iterator<Item = &'static str> {
    REMOTE_KINDS.into_iter().filter(|name| !generator.json()[*name].is_null())
}

/// The key of the world's `outcomes` that says what a generator gives.
pub(super) fn generator_subject(set: &ApplicationSet, generator: &str) -> String {
    format!("ApplicationSet/{} {generator}", set.name())
}

/// Returns whether every setting that matters has an answer.
pub(super) fn ask_about_settings(ctx: &mut Context) -> bool {
    if let Some(settings) = ctx.get(&ConfigMap::address(NAMESPACE, "argocd-cmd-params-cm")).map(ConfigMap::shared) {
        for key in settings.data().keys().filter(|key| SETTINGS.iter().any(|start| key.starts_with(start))) {
            ctx.may_ignore(&format!("argocd-cmd-params-cm {key}"), korean::unsupported_setting(key));
        }
    }
    !ctx.is_holding()
}

/// Returns whether everything has an answer. Of the template's fields, each Application asks for itself.
pub(super) fn ask_about_spec(ctx: &mut Context, set: &ApplicationSet) -> bool {
    for name in set.spec().all_generators().into_iter().flat_map(remote_kinds) {
        ctx.outcome(&generator_subject(set, name), korean::what_generator_gives(name), &[korean::EMPTY, korean::FAILS]);
    }
    for generator in git_generators(set) {
        rest_on_repository(ctx, generator.repo_url());
    }
    let fields = api::unsimulated_in("ApplicationSetSpec", set.spec().json(), &["generators", "template"]);
    let fields: Vec<_> = fields.iter().map(|path| format!("spec.{path}")).collect();
    ctx.may_ignore_fields(ApplicationSet::KIND, &fields);
    for rule in set.spec().ignore_application_differences() {
        for path in ignore::unreadable(IgnoreRule::of(rule.json())) {
            ctx.may_ignore(&format!("jq {path}"), unsupported_jq(path));
        }
    }
    !ctx.is_holding()
}

/// An Application is only made for a cluster that Argo CD knows. Returns whether the simulator can tell.
pub(super) fn ask_about_cluster(ctx: &mut Context, destination: &Destination) -> bool {
    let Some(name) = spec::other_cluster(destination) else { return true };
    clusters::is_registered(ctx.store(), name)
        || ctx.outcome(&spec::cluster_subject(name), other_cluster(name), &[SAME, UNREACHABLE]).is_some()
}

/// A destination that is invalid because the learner has said so rests on that answer.
pub(super) fn rest_on_cluster(ctx: &mut Context, destination: &Destination) {
    let Some(name) = spec::other_cluster(destination) else { return };
    let subject = spec::cluster_subject(name);
    if ctx.world().outcome(&subject) == Some(UNREACHABLE.word) {
        ctx.outcome(&subject, other_cluster(name), &[SAME, UNREACHABLE]);
    }
}
