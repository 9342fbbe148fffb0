//! Why the ApplicationSet controller did what it did.

use sai_kinds::application_set::Policy;

use crate::reason::application::SpecFlaw;

#[derive(Clone, Debug, PartialEq)]
pub enum SetReason {
    WrongNamespace {
        namespace: String,
    },
    ReadGit {
        commit: String,
        unpushed: usize,
    },
    Created {
        names: Vec<String>,
    },
    /// It was there already, and no ApplicationSet owned it.
    Adopted {
        name: String,
    },
    Updated {
        name: String,
        field: String,
    },
    Deleted {
        name: String,
        cascades: bool,
    },
    /// Applications that differ from the template, and that the policy keeps it from updating.
    NotUpdated {
        count: usize,
        policy: Policy,
    },
    NotDeleted {
        count: usize,
        policy: Policy,
    },
    UpToDate {
        count: usize,
    },
    NothingGenerated,
    /// The same, where a cluster generator has a selector.
    NoClusterSelected,
    /// The work tree's repository is read in place of this one.
    StandsIn {
        url: String,
    },
    /// A field still holds a tag, or what Go prints for a missing key.
    Unfilled {
        text: String,
        is_go_template: bool,
    },
    /// Nothing is created, updated or deleted.
    CannotGenerate(Flaw),
    /// The other Applications go on.
    Skipped {
        name: String,
        flaw: Flaw,
    },
    AwaitsAnswer,
    /// The set is being deleted, and its policy forbids deleting Applications.
    Released {
        count: usize,
        policy: Policy,
    },
    Deleting,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Flaw {
    NotText {
        key: String,
    },
    NotParameters {
        place: String,
    },
    Unreadable {
        explanation: String,
    },
    NoPatterns,
    NoProject {
        name: String,
    },
    Source {
        explanation: String,
    },
    Selector,
    MatrixOfTwo,
    MergeOfSeveral,
    OneGeneratorEach,
    Conflict {
        key: String,
    },
    NotUnique {
        key: String,
    },
    Template {
        problem: String,
    },
    TemplateOption {
        option: String,
    },
    Patch {
        explanation: String,
    },
    /// The learner says that a generator which is not simulated fails.
    Told {
        generator: &'static str,
    },
    SameName,
    Destination(SpecFlaw),
    OwnedByAnother {
        owner: String,
    },
    Refused {
        explanation: String,
    },
}

/// A flaw, and the controller's message about it.
#[derive(Clone, Debug)]
pub(super) struct Failure {
    pub message: String,
    pub flaw: Flaw,
}

/// Why no Applications came of the generators.
#[derive(Debug)]
pub(super) enum Stop {
    Failed(Failure),
    /// A function of a template, or a kind of repository, that is not simulated.
    Unsupported(String),
    Bound,
}

impl Flaw {
    pub(super) fn worded(self, message: impl Into<String>) -> Failure {
        Failure { message: message.into(), flaw: self }
    }

    pub(super) fn stop(self, message: impl Into<String>) -> Stop {
        Stop::Failed(self.worded(message))
    }
}

impl From<sai_lang::allowance::Overspent> for Stop {
    fn from(_: sai_lang::allowance::Overspent) -> Stop {
        Stop::Bound
    }
}

/// Puts a caller's words before the message, as Go wraps an error.
pub(super) fn during(context: impl AsRef<str>) -> impl FnOnce(Stop) -> Stop {
    move |stop| match stop {
        Stop::Failed(Failure { message, flaw }) => flaw.stop(format!("{}: {message}", context.as_ref())),
        other => other,
    }
}
