//! Which commit a `targetRevision` names: `LsRemote` in Argo CD's `util/git`.

use std::rc::Rc;

use sai_kinds::views::{Application, ApplicationSource};
use sai_lang::template::sprig::satisfies;

use crate::cluster::Cluster;
use crate::korean::application::UNREACHABLE;
use crate::reason::application::{SourceError, SourceFault};
use crate::world::git::{Commit, Repository};

/// What one source is at.
#[derive(Clone)]
pub(crate) enum Revision {
    Commit(Rc<Commit>),
    /// The version of a chart or an image in a registry, which is never fetched.
    Published(String),
}

impl Revision {
    pub fn id(&self) -> &str {
        match self {
            Revision::Commit(commit) => &commit.id,
            Revision::Published(version) => version,
        }
    }

    pub fn commit(&self) -> Option<&Rc<Commit>> {
        match self {
            Revision::Commit(commit) => Some(commit),
            Revision::Published(_) => None,
        }
    }
}

pub(crate) fn ids(revisions: &[Revision]) -> Vec<String> {
    revisions.iter().map(|revision| revision.id().to_owned()).collect()
}

/// Commit ids as people read them, each once.
pub(crate) fn short_ids(ids: &[&str]) -> String {
    let mut short: Vec<_> = ids.iter().map(|id| id.get(..7).filter(|_| id.len() == 40).unwrap_or(id)).collect();
    short.dedup();
    short.join(", ")
}

/// The key of the world's `outcomes` that can put a repository out of reach. Any other stands for the work tree's.
pub(super) fn repository_subject(url: &str) -> String {
    format!("repository {url}")
}

/// Looks up `wanted`, one for each source. Where it has none, the source's `targetRevision` counts.
pub(crate) fn resolve(
    cluster: &Cluster,
    sources: &[ApplicationSource],
    wanted: &[&str],
) -> Result<Vec<Revision>, SourceError> {
    let resolve_one = |(position, source): (usize, &ApplicationSource)| {
        let name = wanted.get(position).copied().filter(|name| !name.is_empty()).unwrap_or(source.target_revision());
        let fault = |fault| SourceError::Failed { position, of: sources.len(), fault };
        if cluster.world.outcome(&repository_subject(source.repo_url())) == Some(UNREACHABLE.word) {
            Err(fault(SourceFault::Repository(source.repo_url().to_owned())))
        } else if source.is_published() {
            Ok(Revision::Published(name.to_owned()))
        } else {
            let commit = cluster.git.pushed(name).or_else(|| newest_tag(&cluster.git, name)).cloned();
            commit.map(Revision::Commit).ok_or_else(|| fault(SourceFault::Revision(name.to_owned())))
        }
    };
    sources.iter().enumerate().map(resolve_one).collect()
}

/// What `targetRevision` names on the remote right now.
pub(crate) fn newest(cluster: &Cluster, app: &Application) -> Result<Vec<Revision>, SourceError> {
    resolve(cluster, app.spec().all_sources(), &[])
}

/// What the controller found when it last read Git.
pub(crate) fn last_read(cluster: &Cluster, app: &Application) -> Result<Vec<Revision>, SourceError> {
    let (sources, read) = (app.spec().all_sources(), app.status().sync().all_revisions());
    let found = resolve(cluster, sources, &read)?;
    if read.is_empty() {
        // It found nothing, and has not seen what was pushed since.
        let fault = SourceFault::Revision(sources[0].target_revision().to_owned());
        return Err(SourceError::Failed { position: 0, of: sources.len(), fault });
    }
    Ok(found)
}

/// The highest version among the tags that a range such as `1.*` or `>=1.2.0` takes in.
fn newest_tag<'a>(git: &'a Repository, range: &str) -> Option<&'a Rc<Commit>> {
    let is_range = range.contains(['*', '<', '>', '=', '~', '^']) || range.ends_with(".x");
    let tags = git.remote().tags.iter().filter(|(tag, _)| is_range && satisfies(tag, range) == Ok(true));
    let newest =
        tags.reduce(|best, tag| if satisfies(tag.0, &format!(">{}", best.0)) == Ok(true) { tag } else { best });
    newest.map(|(_, commit)| commit)
}
