//! What Workflows have stored outside the cluster.

use std::collections::BTreeMap;
use std::rc::Rc;

use sai_kinds::ObjectRef;

#[derive(Clone, Debug)]
pub struct StoredArtifact {
    pub workflow: ObjectRef,
    /// Its `artifactGC` removes it, at the latest, when its Workflow is deleted.
    pub goes_with_workflow: bool,
}

/// By URL, such as `s3://artifacts/build/build-pack-1/jar.tgz`.
pub type Artifacts = BTreeMap<String, Rc<StoredArtifact>>;
