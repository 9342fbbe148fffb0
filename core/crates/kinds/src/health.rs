//! Argo CD's health, which comes from each object's status and has nothing to do with Git.

use serde_json::Value;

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

/// Groups of which Argo CD is known to check no kind that is not listed here.
const GROUPS_WITHOUT_CHECKS: [&str; 8] = [
    "admissionregistration.k8s.io",
    "networking.istio.io",
    "networking.k8s.io",
    "rbac.authorization.k8s.io",
    "scheduling.k8s.io",
    "security.istio.io",
    "split.smi-spec.io",
    "storage.k8s.io",
];

/// How Argo CD finds the health of this object.
pub fn check_for(object: &Value) -> HealthCheck {
    if let Some(spec) = crate::spec_of(object) {
        return spec.health;
    }
    let object = crate::views::Object::of(object);
    let has_no_check = match object.group() {
        "monitoring.coreos.com" => object.kind() != "Prometheus",
        group => GROUPS_WITHOUT_CHECKS.contains(&group),
    };
    if has_no_check { HealthCheck::None } else { HealthCheck::Unknown }
}

/// An object's health, if its kind has one that can be read.
pub fn of(object: &Value) -> Option<Health> {
    match check_for(object) {
        HealthCheck::Reads(read) => Some(read(object)),
        HealthCheck::None | HealthCheck::Unknown => None,
    }
}
