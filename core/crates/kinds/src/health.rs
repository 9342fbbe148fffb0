//! Argo CD's health, which comes from each object's status and has nothing to do with Git.

use serde_json::Value;

use crate::views::Object;

crate::words! {
    /// From the best to the worst.
    pub enum HealthStatus { Healthy, Suspended, Progressing, Missing, Degraded, Unknown }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Health {
    pub status: HealthStatus,
    pub message: String,
}

impl HealthStatus {
    pub fn because(self, message: impl Into<String>) -> Health {
        Health { status: self, message: message.into() }
    }
}

impl From<HealthStatus> for Health {
    fn from(status: HealthStatus) -> Self {
        status.because("")
    }
}

#[derive(Clone, Copy, Debug)]
pub enum HealthCheck {
    /// Argo CD has no check for the kind.
    None,
    /// It may have one, but nothing here writes the status that it would read. The learner is asked.
    Unknown,
    Reads(fn(&Value) -> Health),
}

/// How Argo CD finds the health of this object.
pub fn check_for(object: &Value) -> HealthCheck {
    if let Some(spec) = crate::spec_of(object) {
        return spec.health;
    }
    let object = Object::of(object);
    let is_checked =
        include_str!("health_checks.txt").lines().filter_map(|line| line.split_once(' ')).any(|(group, kinds)| {
            let is_of_group =
                group.strip_prefix('*').map_or(group == object.group(), |ending| object.group().ends_with(ending));
            is_of_group && kinds.split(' ').any(|kind| kind == "*" || kind == object.kind())
        });
    if is_checked { HealthCheck::Unknown } else { HealthCheck::None }
}

/// For a kind whose check only waits for the cluster itself to accept the object.
pub(crate) fn accepted(_: &Value) -> Health {
    HealthStatus::Healthy.into()
}

/// An object's health, if its kind has one that can be read.
pub fn of(object: &Value) -> Option<Health> {
    match check_for(object) {
        HealthCheck::Reads(read) => Some(read(object)),
        HealthCheck::None | HealthCheck::Unknown => None,
    }
}
