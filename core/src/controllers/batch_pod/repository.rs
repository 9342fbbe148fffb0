//! The places that artifacts come from and go to. The Workflow's own repository is simulated, and any other is asked about.
//!
//! Upstream: `loadS3Artifact`, `saveS3Artifact` in `workflow/artifacts/s3/s3.go`.

use std::rc::Rc;

use sai_kinds::ObjectRef;
use sai_kinds::views::{ArtifactLocation, Pod, Workflow};
use sai_shell::{Data, Doubt, Files, Gap, Image, Tree};

use super::executor::Stop;
use crate::cluster::Context;
use crate::cluster::artifacts::{Artifacts, Packing, StoredArtifact};
use crate::korean::workflow::executor as korean;
use crate::limits::MAX_ARTIFACT_BYTES;
use crate::reason::workflow::ExecutorReason;
use crate::step::{Choice, Notice};

/// So many stored bytes, or artifacts looked through, count towards a run's work as one pod does.
const BYTES_AS_ONE_POD: usize = 16 * 1024;
const ARTIFACTS_AS_ONE_POD: usize = 256;

/// A file or a folder of which nothing is known.
pub(super) fn unknown() -> Tree {
    Tree { is_open: true, ..Tree::default() }
}

pub(super) fn file(data: Data) -> Tree {
    Tree { files: [(String::new(), Rc::new(data))].into(), ..Tree::default() }
}

/// An archive that has not been unpacked.
pub(super) fn opaque_file(name: &str) -> Tree {
    file(Data::unknown(Doubt::Gap(Gap::File(name.to_owned()))))
}

/// Replaces whatever is at a path. Content of which nothing is known may be a file as well as a folder.
pub(super) fn place(files: &mut Files, path: &str, content: &Tree) {
    if content.is_open && content.files.is_empty() && content.folders.iter().all(String::is_empty) {
        files.put_absent(path);
        files.put_unknown(path);
    } else {
        files.graft(path, content);
    }
}

pub(super) fn workflow_of(ctx: &Context, pod: &Pod) -> Rc<Workflow> {
    ObjectRef::controller_of(pod.json()).and_then(|owner| ctx.get(&owner)).map(Workflow::shared).unwrap_or_default()
}

pub(super) fn is_simulated(ctx: &Context, pod: &Pod, location: &ArtifactLocation) -> bool {
    let workflow = workflow_of(ctx, pod);
    workflow.status().artifact_repository_ref().artifact_repository().to_location().place() == location.place()
}

/// What the learner says of a place outside the cluster. A world that makes up what is missing takes it to work.
pub(super) fn ask(
    ctx: &mut Context,
    artifact: &str,
    location: &ArtifactLocation,
    question: String,
    choices: &'static [Choice],
) -> Result<Choice, Stop> {
    let address = location.place();
    let subject = format!("artifact {address}");
    if ctx.world().assumes_missing() && ctx.world().outcome(&subject).is_none() {
        ctx.assume_it_serves(korean::taken_to_work(&address, &subject));
        return Ok(Choice::SUCCEEDS);
    }
    match ctx.outcome(&subject, question, choices).ok_or(Stop::NotYet)? {
        answer if answer == Choice::FAILS => {
            let message = format!("assumed to fail, as {address} is not simulated");
            Err(Stop::failing(ctx, ExecutorReason::Unreachable { artifact: artifact.to_owned(), address }, message))
        }
        answer => Ok(answer),
    }
}

/// What a download of this URL gives: one stored object, a part of a loose folder, or all that lies below it.
pub(super) fn fetch(stored: &Artifacts, url: &str) -> Option<(Packing, Tree)> {
    if let Some(archive) = stored.get(url).filter(|found| found.packing != Packing::Loose) {
        return Some((archive.packing, archive.content.clone()));
    }
    let around = std::iter::successors(Some(url), |url| Some(url.rsplit_once('/')?.0));
    let around: Vec<_> = around.filter_map(|url| stored.get_key_value(url)).collect();
    let mut bucket = Files::new("/", Image::Empty);
    for (key, found) in around.into_iter().rev().chain(stored.range(format!("{url}/")..format!("{url}0"))) {
        let path = format!("/{key}");
        match found.packing {
            Packing::Loose => place(&mut bucket, &path, &found.content),
            _ => place(&mut bucket, &path, &opaque_file(key)),
        }
    }
    // A bucket has no folders, but only keys with a common start.
    let content = bucket.tree(&format!("/{url}"));
    (content.is_open || !content.files.is_empty()).then_some((Packing::Loose, content))
}

/// Stores all of a pod's artifacts, or none if the repository would pass its bound.
pub(super) fn store(ctx: &mut Context, artifacts: Vec<(String, StoredArtifact)>) -> Result<(), Stop> {
    if artifacts.is_empty() {
        return Ok(());
    }
    let added: usize = artifacts.iter().map(|(_, artifact)| artifact.bytes).sum();
    let held: usize = ctx.cluster.artifacts.values().map(|artifact| artifact.bytes).sum();
    ctx.work += added / BYTES_AS_ONE_POD + ctx.cluster.artifacts.len() / ARTIFACTS_AS_ONE_POD;
    if held + added > MAX_ARTIFACT_BYTES {
        ctx.hold(Notice::limit(korean::repository_full()));
        return Err(Stop::NotYet);
    }
    let is_loose_folder = |it: &StoredArtifact| it.packing == Packing::Loose && !it.content.files.contains_key("");
    let stored = Rc::make_mut(&mut ctx.cluster.artifacts);
    for (url, mut artifact) in artifacts {
        // Loose files join those that are under the key already.
        if let Some(earlier) = stored.get(&url).filter(|earlier| is_loose_folder(earlier) && is_loose_folder(&artifact))
        {
            artifact.content.files = earlier.content.files.clone().into_iter().chain(artifact.content.files).collect();
            artifact.content.is_open |= earlier.content.is_open;
            artifact.bytes = crate::cluster::artifacts::weight(&artifact.content);
        }
        stored.insert(url, Rc::new(artifact));
    }
    Ok(())
}
