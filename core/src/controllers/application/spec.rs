//! Whether an Application may be compared at all: `refreshAppConditions`, and `ValidatePermissions` in `util/argo`.

use std::rc::Rc;

use sai_kinds::app_project::Site;
use sai_kinds::application::{IN_CLUSTER, IN_CLUSTER_SERVER, NAMESPACE};
use sai_kinds::views::{AppProject, Application, Destination};

use crate::cluster::Cluster;
use crate::korean::application::UNREACHABLE;
use crate::reason::application::SpecFlaw;

pub(crate) fn project_of(cluster: &Cluster, app: &Application) -> Result<Rc<AppProject>, SpecFlaw> {
    let name = app.spec().project_name();
    let found = cluster.store.get(&AppProject::address(NAMESPACE, name)).cloned();
    found.map(AppProject::shared).ok_or_else(|| SpecFlaw::NoProject(name.to_owned()))
}

/// The cluster that a destination names.
pub(crate) fn site(destination: &Destination) -> Site<'_> {
    match (destination.server().trim_end_matches('/'), destination.name()) {
        (IN_CLUSTER_SERVER, _) | ("", IN_CLUSTER) => Site { server: IN_CLUSTER_SERVER, name: IN_CLUSTER },
        (server, name) => Site { server, name },
    }
}

/// How a destination spells a cluster that is not the simulator's.
pub(crate) fn other_cluster(destination: &Destination) -> Option<&str> {
    let spelling = if destination.server().is_empty() { destination.name() } else { destination.server() };
    (!spelling.is_empty() && site(destination).server != IN_CLUSTER_SERVER).then_some(spelling)
}

/// The key of the world's `outcomes` that says what another cluster is.
pub(crate) fn cluster_subject(name: &str) -> String {
    format!("cluster {name}")
}

/// Another cluster counts as registered until the learner says that it is not.
pub(crate) fn destination_flaw(cluster: &Cluster, destination: &Destination) -> Option<SpecFlaw> {
    let is_unreachable = |name: &&str| cluster.world.outcome(&cluster_subject(name)) == Some(UNREACHABLE.word);
    match (destination.server(), destination.name()) {
        ("", "") => Some(SpecFlaw::NoDestination),
        ("", _) => other_cluster(destination).filter(is_unreachable).map(|name| SpecFlaw::UnknownName(name.into())),
        (_, "") => other_cluster(destination).filter(is_unreachable).map(|url| SpecFlaw::UnknownServer(url.into())),
        (server, name) => Some(SpecFlaw::TwoDestinations { name: name.into(), server: server.into() }),
    }
}

/// The Application's project, or else all that is wrong with its spec, which is at least one thing.
pub(crate) fn validate(cluster: &Cluster, app: &Application) -> Result<Rc<AppProject>, Vec<SpecFlaw>> {
    let project = project_of(cluster, app).map_err(|flaw| vec![flaw])?;
    let (spec, mut flaws) = (app.spec(), Vec::new());
    for source in spec.all_sources().iter().filter(|_| !spec.has_source_hydrator()) {
        let only_lends_files = spec.has_sources() && !source.ref_().is_empty();
        if source.repo_url().is_empty() || source.path().is_empty() && source.chart().is_empty() && !only_lends_files {
            flaws.push(if spec.sources().is_empty() { SpecFlaw::NoPath } else { SpecFlaw::NoPathOrRef });
            return Err(flaws);
        }
        if !source.chart().is_empty() && source.target_revision().is_empty() {
            flaws.push(SpecFlaw::NoChartVersion);
            return Err(flaws);
        }
        if !project.permits_repository(source.repo_url()) {
            flaws.push(SpecFlaw::Repository { url: source.repo_url().into(), project: project.name().into() });
        }
    }
    let destination = spec.destination();
    if let Some(flaw) = destination_flaw(cluster, destination) {
        flaws.push(flaw);
    } else if !project.permits_destination(site(destination), destination.namespace()) {
        let server = if destination.name().is_empty() { site(destination).server } else { destination.name() };
        let (namespace, project) = (destination.namespace().into(), project.name().into());
        flaws.push(SpecFlaw::Destination { server: server.into(), namespace, project });
    }
    if flaws.is_empty() { Ok(project) } else { Err(flaws) }
}
