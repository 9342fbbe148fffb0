//! What is wrong with an Application or with what it reads. Each displays as the message of its condition.

use sai_kinds::ObjectRef;
use sai_kinds::application::ConditionType;
use sai_lang::yaml::Problem;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum SpecFlaw {
    #[error("Application referencing project {0} which does not exist")]
    NoProject(String),
    #[error("spec.source.repoURL and either spec.source.path or spec.source.chart are required")]
    NoPath,
    #[error("spec.source.repoURL and either source.path, source.chart, or source.ref are required for source")]
    NoPathOrRef,
    #[error("spec.source.targetRevision is required if the manifest source is a helm chart")]
    NoChartVersion,
    #[error("application repo {url} is not permitted in project '{project}'")]
    Repository { url: String, project: String },
    #[error("Destination server missing from app spec")]
    NoDestination,
    #[error("application destination can't have both name and server defined: {name} {server}")]
    TwoDestinations { name: String, server: String },
    #[error("error getting cluster by server \"{0}\": rpc error: code = NotFound desc = cluster \"{0}\" not found")]
    UnknownServer(String),
    #[error("there are no clusters with this name: {0}")]
    UnknownName(String),
    #[error(
        "application destination server '{server}' and namespace '{namespace}' do not match any of the allowed \
         destinations in project '{project}'"
    )]
    Destination { server: String, namespace: String, project: String },
}

/// Why the repo server gives no manifests for one source.
#[derive(Clone, Debug, thiserror::Error)]
pub enum SourceFault {
    #[error("Unknown desc = repository not found")]
    Repository(String),
    #[error("Unknown desc = unable to resolve '{0}' to a commit SHA")]
    Revision(String),
    #[error("Unknown desc = {0}: app path does not exist")]
    Path(String),
    #[error("Unknown desc = {0}: app path is absolute")]
    Absolute(String),
    #[error("Unknown desc = {0}: app path outside root")]
    Outside(String),
    #[error("FailedPrecondition desc = Failed to unmarshal \"{}\": failed to unmarshal manifest: {}", base_name(.file), .problem.message)]
    Syntax { file: String, problem: Box<Problem> },
    #[error(
        "FailedPrecondition desc = Failed to unmarshal \"{}\": failed to unmarshal manifest: error unmarshaling JSON: \
         while decoding JSON: Object 'Kind' is missing in '{json}'",
        base_name(.file)
    )]
    NoKind { file: String, json: String },
    #[error(
        "Unknown desc = failed to set app instance tracking info on manifest: .metadata.annotations accessor error: \
         contains non-string value in the map under key \"{key}\""
    )]
    Annotation { object: ObjectRef, key: String },
    /// Helm or Kustomize fails, with its own message.
    #[error("Unknown desc = {message}")]
    Tool { message: String, explanation: String },
}

fn base_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

#[derive(Clone, Debug, thiserror::Error)]
pub enum SourceError {
    #[error("{0}")]
    Spec(SpecFlaw),
    #[error("Failed to load target state: failed to generate manifest for source {} of {of}: rpc error: code = {fault}", .position + 1)]
    Failed { position: usize, of: usize, fault: SourceFault },
    /// Only what is not simulated could tell the manifests. The message is for when the learner says that it fails.
    #[error("Failed to load target state: failed to generate manifests with {key}")]
    Unknown { key: String, explanation: String },
    /// A file is past one of the simulator's bounds, and so may be one that Argo CD reads.
    #[error("{0}")]
    Bound(String),
}

impl SourceError {
    pub(crate) fn is_out_of_reach(&self) -> bool {
        matches!(self, Self::Failed { fault: SourceFault::Repository(_), .. })
    }
}

/// What a comparison notices beside sync and health.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Warning {
    #[error("Resource {key} appeared {times} times among application resources.")]
    Repeated { key: String, times: usize },
    #[error("{object} is part of applications argocd/{app} and {other}")]
    Shared { object: ObjectRef, app: String, other: String },
    #[error("Resource {group}/{} {} is excluded in the settings", .object.kind, .object.name)]
    Excluded { group: String, object: ObjectRef },
    #[error("Namespace for {} {version}, Kind={} is missing.", .object.name, .object.kind)]
    NoNamespace { object: ObjectRef, version: String },
}

impl Warning {
    pub(crate) fn condition(&self) -> ConditionType {
        match self {
            Self::Repeated { .. } => ConditionType::RepeatedResourceWarning,
            Self::Excluded { .. } => ConditionType::ExcludedResourceWarning,
            Self::Shared { .. } => ConditionType::SharedResourceWarning,
            Self::NoNamespace { .. } => ConditionType::InvalidSpecError,
        }
    }
}
