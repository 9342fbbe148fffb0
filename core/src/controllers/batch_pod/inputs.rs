//! The executor's `init` container, which puts the input artifacts into the main container's volumes.
//!
//! Upstream: `loadArtifact`, `unarchiveArtifact` in `workflow/executor/executor.go`.

use std::rc::Rc;

use sai_kinds::views::{Artifact, ArtifactLocation, Pod, Template};
use sai_kinds::workflow::{Driver, MAIN};
use sai_shell::{Data, Doubt, Files, Gap, Presence, Tree};

use super::executor::Stop;
use super::repository;
use crate::cluster::Context;
use crate::cluster::artifacts::{Packing, weight};
use crate::controllers::container::with_volumes;
use crate::korean::application::SAME;
use crate::korean::workflow::executor as korean;
use crate::limits::MAX_ARTIFACT_BYTES;
use crate::reason::workflow::ExecutorReason;
use crate::step::{Choice, Notice};
use crate::world::git::REMOTE_URL;

/// So many loaded bytes count towards a run's work as one pod does.
const BYTES_AS_ONE_POD: usize = 4 * 1024;

pub(super) fn load(ctx: &mut Context, pod: &Pod, template: &Template) -> Result<(), Stop> {
    let (mut loaded, mut reasons, mut bytes) = (Vec::new(), Vec::new(), 0);
    for input in template.inputs().artifacts() {
        let (artifact, path) = (input.name().to_owned(), input.path().to_owned());
        let Some((source, content)) = obtain(ctx, pod, template, input)? else {
            reasons.push(ExecutorReason::NotPassed { artifact, path });
            continue;
        };
        // Any number of inputs can name one artifact.
        bytes += weight(&content);
        if bytes > MAX_ARTIFACT_BYTES {
            ctx.hold(Notice::limit(korean::repository_full()));
            return Err(Stop::NotYet);
        }
        loaded.push((input.path(), as_found_at(input.path(), content)));
        reasons.push(ExecutorReason::Loaded { artifact, source, path });
    }
    ctx.work += bytes / BYTES_AS_ONE_POD;
    // An input that lies within another is put there after it.
    loaded.sort_by_key(|(path, _)| path.len());
    if let Some(main) = pod.spec().containers().iter().find(|it| it.name() == MAIN && !loaded.is_empty()) {
        with_volumes(ctx.cluster, pod, main, |files| {
            loaded.iter().for_each(|(path, content)| repository::place(files, path, content))
        });
    }
    reasons.into_iter().for_each(|reason| ctx.explain(reason));
    Ok(())
}

/// A mount is a folder, but an input of which nothing is known may be a file as well.
pub(super) fn loosen_unknown(template: &Template, files: &mut Files) {
    for path in template.inputs().artifacts().iter().filter(|input| input.has_location_or_key()).map(|it| it.path()) {
        let content = files.tree(path);
        if files.declared(path) == Presence::Folder && content.is_open && content.files.is_empty() {
            repository::place(files, path, &content);
        }
    }
}

/// An input that is not wholly known comes from a program or an address that was assumed to work. So what a script goes
/// on to read in it is assumed too.
pub(super) fn assume_unknown(template: &Template, files: &mut Files) {
    for path in template.inputs().artifacts().iter().filter(|input| input.has_location_or_key()).map(|it| it.path()) {
        if !path.is_empty() && files.tree(path).is_open {
            files.put_assumed(path);
        }
    }
}

/// Whatever the image, nothing is at the path of an input that was not passed.
pub(super) fn clear_unpassed(template: &Template, files: &mut Files) {
    let unpassed = template.inputs().artifacts().iter().filter(|input| !input.has_location_or_key());
    for path in unpassed.map(|input| input.path()).filter(|path| !path.is_empty() && !template.has_volume_at(path)) {
        files.put_absent(path);
    }
}

/// The program that wrote an unknown part has long ended, so a question about that is one about the file.
fn as_found_at(path: &str, mut content: Tree) -> Tree {
    for (name, data) in content.files.iter_mut().filter(|(_, data)| data.doubt.is_some()) {
        Rc::make_mut(data).doubt = Some(Doubt::Gap(Gap::File(format!("{path}{name}"))));
    }
    content
}

/// An input's source and content. An optional one may have none.
fn obtain(ctx: &mut Context, pod: &Pod, template: &Template, input: &Artifact) -> Result<Option<(String, Tree)>, Stop> {
    let name = input.name();
    if !input.has_location_or_key() {
        let missing = || Stop::Failed(format!("required artifact '{name}' not supplied"));
        return input.optional().then_some(None).ok_or_else(missing);
    }
    let location = input.within(template.archive_location()).map_err(|why| {
        let reason = ExecutorReason::NoRepository { artifact: name.to_owned() };
        Stop::failing(ctx, reason, format!("failed to load artifact '{name}': {why}"))
    })?;
    let found = match location.driver() {
        Some(Driver::Raw) => Ok(Some((Packing::Loose, repository::file(Data::known(location.raw().data()))))),
        Some(Driver::Git) => clone(ctx, name, &location).map(|content| Some((Packing::Loose, content))),
        _ => download(ctx, pod, input, &location),
    };
    let found = found.map_err(|stop| match stop {
        Stop::Failed(why) => Stop::Failed(format!("artifact {name} failed to load: {why}")),
        Stop::NotYet => Stop::NotYet,
    })?;
    let Some((packing, content)) = found else { return Ok(None) };
    Ok(Some((location.url(), unpack(ctx, input, packing, content)?)))
}

fn download(
    ctx: &mut Context,
    pod: &Pod,
    input: &Artifact,
    location: &ArtifactLocation,
) -> Result<Option<(Packing, Tree)>, Stop> {
    let found = repository::fetch(&ctx.cluster.artifacts, &location.url());
    if !repository::is_simulated(ctx, pod, location) {
        let question = korean::source_question(&location.place());
        repository::ask(ctx, input.name(), location, question, &[Choice::SUCCEEDS, Choice::FAILS])?;
        return Ok(found.or_else(|| Some((Packing::Loose, repository::unknown()))));
    }
    if found.is_some() || input.optional() {
        return Ok(found);
    }
    let reason = ExecutorReason::NotStored { artifact: input.name().to_owned(), address: location.url() };
    Err(Stop::failing(ctx, reason, "The specified key does not exist.".into()))
}

fn clone(ctx: &mut Context, artifact: &str, location: &ArtifactLocation) -> Result<Tree, Stop> {
    let git = location.git();
    let bare = |url: &str| url.trim_end_matches('/').trim_end_matches(".git").to_owned();
    if bare(git.repo()) != bare(REMOTE_URL) {
        let question = korean::repository_question(git.repo());
        if repository::ask(ctx, artifact, location, question, &[Choice::SUCCEEDS, SAME, Choice::FAILS])? != SAME {
            return Ok(repository::unknown());
        }
    }
    let remote = &ctx.cluster.git;
    let revision = [git.revision(), git.branch()].into_iter().find(|name| !["", "HEAD"].contains(name));
    let revision = revision.unwrap_or(remote.default_branch());
    let Some(cloned) = remote.cloned_files(revision) else {
        let message = match remote.remote_head() {
            Some(_) => "failed to get resolve revision: reference not found",
            None => "remote repository is empty",
        };
        let reason = ExecutorReason::NoRevision { artifact: artifact.to_owned(), revision: revision.to_owned() };
        return Err(Stop::failing(ctx, reason, message.into()));
    };
    let files = cloned.iter().map(|(name, text)| (format!("/{name}"), Rc::new(Data::known(&**text))));
    Ok(Tree { files: files.collect(), ..Tree::default() })
}

/// With no `archive`, only a tarball is recognised.
fn unpack(ctx: &mut Context, input: &Artifact, packing: Packing, content: Tree) -> Result<Tree, Stop> {
    let archive = input.archive();
    let is_known = !content.is_open && content.files.values().all(|data| data.doubt.is_none());
    let (wanted, complaint) = match packing {
        _ if archive.has_none() => (Packing::Loose, ""),
        _ if archive.has_tar() => (Packing::Tar, "gzip: invalid header"),
        _ if archive.has_zip() => (Packing::Zip, "zip: not a valid zip file"),
        Packing::Tar => (Packing::Tar, ""),
        Packing::Zip | Packing::Loose => (Packing::Loose, ""),
    };
    match (packing, wanted) {
        _ if packing == wanted => Ok(content),
        (_, Packing::Loose) => Ok(repository::opaque_file(input.path())),
        (Packing::Loose, _) if !is_known => Ok(repository::unknown()),
        _ => Err(Stop::failing(ctx, ExecutorReason::NotUnpacked { artifact: input.name().into() }, complaint.into())),
    }
}
