//! What the API server writes into an object as it stores it, for the kinds that go beyond the common rule.
//!
//! Upstream: `PrepareForCreate` and `PrepareForUpdate` of the strategies in `pkg/registry`.

use serde_json::Value;

use crate::views::{Deployment, Job};
use crate::{deployment, job};

/// Completes a new object that has just been given its name and its uid.
pub fn identify(object: &mut Value) {
    if Job::cast(object).is_some() {
        job::rules::generate_selector(Job::of_mut(object));
    }
}

/// Whether a change outside `spec` is a new generation. A Deployment's annotations are, since its ReplicaSets get them.
pub fn is_redeclared(before: &Value, after: &Value) -> bool {
    fn declared(deployment: &Deployment) -> impl Iterator<Item = (&str, &str)> {
        // Its controller writes this one along with the status.
        deployment.metadata().annotations().iter().filter(|(key, _)| *key != deployment::REVISION)
    }
    Deployment::cast(before).is_some_and(|before| declared(before).ne(declared(Deployment::of(after))))
}
