//! What Workflows have stored outside the cluster.

use std::collections::BTreeMap;
use std::rc::Rc;

use sai_kinds::ObjectRef;
use sai_lang::time::Time;
use sai_shell::Tree;

/// What a name counts as, so that empty files are bounded too.
const ENTRY_BYTES: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Packing {
    Tar,
    Zip,
    /// Each file lies under a key of its own.
    Loose,
}

#[derive(Clone, Debug)]
pub struct StoredArtifact {
    pub workflow: ObjectRef,
    /// Its `artifactGC` removes it, at the latest, when its Workflow is deleted.
    pub goes_with_workflow: bool,
    pub saved_at: Time,
    pub packing: Packing,
    pub content: Tree,
    /// The [`weight`] of its content.
    pub bytes: usize,
}

/// By URL, such as `s3://artifacts/build/build-pack-1/jar.tgz`.
pub type Artifacts = BTreeMap<String, Rc<StoredArtifact>>;

/// What a file or folder counts as towards the repository's bound.
pub(crate) fn weight(content: &Tree) -> usize {
    let texts: usize = content.files.values().map(|data| data.text.len()).sum();
    texts + (1 + content.files.len() + content.folders.len()) * ENTRY_BYTES
}
