//! Why Argo's executor, inside a Workflow's pod, did what it did.

#[derive(Clone, Debug, PartialEq)]
pub enum ExecutorReason {
    Loaded {
        artifact: String,
        source: String,
        path: String,
    },
    /// An optional input that has no source, or whose source holds nothing.
    NotPassed {
        artifact: String,
        path: String,
    },
    NotStored {
        artifact: String,
        address: String,
    },
    /// The learner has said that a place outside the cluster fails.
    Unreachable {
        artifact: String,
        address: String,
    },
    Saved {
        artifact: String,
        address: String,
    },
    NotWritten {
        artifact: String,
        path: String,
        is_optional: bool,
    },
    /// Nothing says whether there is anything at the path, and it is taken that there is.
    TakenAsWritten {
        artifact: String,
        path: String,
    },
    NotUnpacked {
        artifact: String,
    },
    NoRevision {
        artifact: String,
        revision: String,
    },
    NoRepository {
        artifact: String,
    },
    ParameterNotWritten {
        parameter: String,
        path: String,
    },

    DependencyFailed {
        container: String,
        dependency: String,
    },

    AwaitsDependency {
        container: String,
        dependency: String,
    },

    /// The executor cannot work with the template's own fields. `message` is its own.
    ResourceMisdeclared {
        message: String,
    },
    ActionFailed {
        action: String,
    },
    ActionDone {
        action: String,
    },
    /// `actual` is the value of the field that the requirement reads.
    ConditionAwaited {
        object: String,
        requirement: String,
        actual: String,
    },
    ConditionMet {
        object: String,
        condition: String,
    },
    ConditionFailed {
        object: String,
        requirement: String,
        actual: String,
    },
    ResourceGone {
        object: String,
    },
}
