//! What an Application may point at beyond the one repository, the one cluster and plain YAML, and asking about it.

use sai_kinds::application::NAMESPACE;
use sai_lang::json::{Json, is_empty, path_covers};
use serde_json::Value;

use crate::api;
use crate::cluster::{Cluster, Context};
use crate::korean::application as korean;
use crate::reason::application::SourceError;
use crate::step::Choice;
use crate::world::git::REMOTE_URL;

/// The fields that choose a way of making manifests, and its name.
const TOOLS: [(&str, &str); 6] = [
    ("spec.sources", "spec.sources"),
    ("spec.sourceHydrator", "spec.sourceHydrator"),
    ("spec.source.chart", "Helm"),
    ("spec.source.helm", "Helm"),
    ("spec.source.kustomize", "Kustomize"),
    ("spec.source.plugin", "Config Management Plugin"),
];

/// A cluster or a repository that is not the simulator's.
struct Elsewhere {
    subject: String,
    question: String,
    /// What Argo CD says if it has no such thing either.
    error: SourceError,
}

fn declared_tool(app: &Value) -> Option<&'static str> {
    let is_set = |path| app.has(path) && (app.at(path).is_object() || !is_empty(app.at(path)));
    TOOLS.into_iter().find(|(path, _)| is_set(path)).map(|(_, tool)| tool)
}

fn elsewhere(app: &Value) -> Vec<Elsewhere> {
    let mut found = Vec::new();
    let cluster = [app.text("spec.destination.server"), app.text("spec.destination.name")].concat();
    if !matches!(cluster.trim_end_matches('/'), "" | "https://kubernetes.default.svc" | "in-cluster") {
        let (subject, question) = (format!("cluster {cluster}"), korean::other_cluster(&cluster));
        found.push(Elsewhere { subject, question, error: SourceError::Destination(cluster) });
    }
    let url = app.text("spec.source.repoURL");
    let is_ours = url.trim_end_matches('/').trim_end_matches(".git") == REMOTE_URL.trim_end_matches(".git");
    if !is_ours && declared_tool(app).is_none() {
        let (subject, question) = (format!("repository {url}"), korean::other_repository(url));
        found.push(Elsewhere { subject, question, error: SourceError::Repository(url.to_owned()) });
    }
    found
}

fn project_name(app: &Value) -> &str {
    Some(app.text("spec.project")).filter(|name| !name.is_empty()).unwrap_or("default")
}

/// Whether a project's glob could take in this name. Only the text before its first special sign is looked at.
fn may_match(glob: &str, name: &str) -> bool {
    glob.find(['*', '?', '[', '{', '!', '\\']).map_or(glob == name, |special| name.starts_with(&glob[..special]))
}

/// The error that no answer can change: there is no such project or no destination, or the project rules that out.
fn flaw(app: &Value, cluster: &Cluster) -> Option<SourceError> {
    let (name, destination) = (project_name(app), app.at("spec.destination"));
    let project = cluster.store.find("AppProject", NAMESPACE, name);
    let (server, namespace) = (destination.text("server"), destination.text("namespace"));
    let rules_out = |project: &Value| {
        !project.items("spec.destinations").iter().any(|allowed| may_match(allowed.text("namespace"), namespace))
    };
    if project.is_none() && name != "default" {
        Some(SourceError::Project(name.to_owned()))
    } else if server.is_empty() && destination.text("name").is_empty() {
        Some(SourceError::NoDestination)
    } else if !namespace.is_empty() && project.is_some_and(|project| rules_out(project)) {
        Some(SourceError::NotAllowed { server: server.into(), namespace: namespace.into(), project: name.into() })
    } else {
        None
    }
}

/// Whether the Application is about the simulator's repository and cluster, by its spec or by the world's answers.
pub(crate) fn reachable(app: &Value, cluster: &Cluster) -> Result<(), SourceError> {
    let is_away = |place: &Elsewhere| cluster.world.outcome(&place.subject) != Some(korean::SAME.word);
    let away = || elsewhere(app).into_iter().find(is_away).map(|place| place.error);
    flaw(app, cluster).or_else(away).or_else(|| declared_tool(app).map(SourceError::Tool)).map_or(Ok(()), Err)
}

/// Asks about all in the spec that is not simulated. Returns whether everything has an answer.
pub(super) fn ask(ctx: &mut Context, app: &Value) -> bool {
    if flaw(app, ctx.cluster).is_some() {
        return true;
    }
    let project = project_name(app);
    if ctx.store().find("AppProject", NAMESPACE, project).is_some() {
        ctx.may_ignore(&format!("AppProject/{project}"), korean::project_rules(project));
    }
    for place in elsewhere(app) {
        ctx.outcome(&place.subject, place.question, &[korean::SAME, korean::UNREACHABLE]);
    }
    let mut fields = api::unsimulated_fields(app);
    let is_of_tool = |path: &str| TOOLS.iter().any(|(tool, _)| path_covers(tool, path));
    fields.retain(|path| !is_of_tool(path) && !is_empty(app.at(path)));
    ctx.may_ignore_fields(app.kind(), &fields);
    !ctx.is_holding()
}

/// What the learner says became of manifests that only a tool could make.
pub(super) enum Rendered {
    Synced { health: &'static str },
    Broken,
}

pub(super) fn rendered(ctx: &mut Context, app: &Value, tool: &str) -> Option<Rendered> {
    const CHOICES: [Choice; 3] = [korean::SYNCED_HEALTHY, korean::SYNCED_DEGRADED, korean::UNRENDERED];
    let choice = ctx.outcome(&format!("Application/{} {tool}", app.name()), korean::what_rendered(tool), &CHOICES)?;
    Some(if choice == korean::UNRENDERED { Rendered::Broken } else { Rendered::Synced { health: choice.word } })
}
