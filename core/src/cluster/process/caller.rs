//! Who runs a command.

use sai_kinds::ObjectRef;
use sai_shell::TaskId;

/// Where the terminal sees the learner's files.
pub(crate) const WORK_TREE: &str = "/work";

#[derive(Clone, Debug)]
pub(crate) struct Caller {
    /// The pod of a container. The terminal has none.
    pub pod: Option<ObjectRef>,
    /// Its working folder.
    pub folder: String,
    pub stdin: String,
    /// The task that runs it, if it was started with `&`.
    pub job: Option<TaskId>,
}

impl Caller {
    /// The name under which a command finds a path in `Cluster::files`. A container's files are named from `/`. The
    /// terminal's are named from the work tree, and those outside it by their whole path.
    pub(crate) fn key(&self, typed: &str) -> String {
        let path = sai_shell::resolve(&self.folder, typed);
        let root = if self.pod.is_some() { "" } else { WORK_TREE };
        match path.strip_prefix(root) {
            Some("") => String::new(),
            Some(rest) if rest.starts_with('/') => rest[1..].to_owned(),
            _ => path,
        }
    }
}
