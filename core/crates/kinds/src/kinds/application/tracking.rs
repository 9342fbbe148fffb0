//! How an object tells which Application manages it: Argo CD's `util/argo/resource_tracking.go`, by annotation.

use sai_lang::json::Json;
use serde_json::Value;

use super::NAMESPACE;
use crate::views::{Application, Object};
use crate::{ObjectRef, served};

pub const TRACKING_ID: &str = "argocd.argoproj.io/tracking-id";
/// By which Argo CD tracked objects before version 3.
pub const INSTANCE_LABEL: &str = "app.kubernetes.io/instance";

/// The group and the kind of what an installation neither watches nor applies, as far as people write it by hand.
const EXCLUDED: [(&str, &str); 7] = [
    ("", "Endpoints"),
    ("", "Event"),
    ("cert-manager.io", "CertificateRequest"),
    ("certificates.k8s.io", "CertificateSigningRequest"),
    ("coordination.k8s.io", "Lease"),
    ("discovery.k8s.io", "EndpointSlice"),
    ("events.k8s.io", "Event"),
];

/// Whether the default `resource.exclusions` leave the object out.
pub fn is_excluded(object: &Value) -> bool {
    EXCLUDED.contains(&(Object::of(object).group(), object.kind()))
}

/// An object without a namespace is named with the Application's `destination`.
pub fn tracking_id(app: &str, destination: &str, object: &Value) -> String {
    let namespace = if object.namespace().is_empty() { destination } else { object.namespace() };
    format!("{app}:{}/{}:{namespace}/{}", Object::of(object).group(), object.kind(), object.name())
}

/// The Application that an object's annotation names, whoever wrote it there.
pub fn tracking_app(object: &Value) -> Option<&str> {
    Some(object.annotation(TRACKING_ID)?.split_once(':')?.0)
}

/// Whether the annotation is about this very object. A copy's is not, nor is that of a hook with a generated name.
pub fn is_self_referenced(object: &Value) -> bool {
    let Some((app, rest)) = object.annotation(TRACKING_ID).and_then(|id| id.split_once(':')) else { return false };
    let destination = rest.split([':', '/']).nth(2).unwrap_or_default();
    object.annotation(TRACKING_ID) == Some(&tracking_id(app, destination, object))
}

/// The Application that manages an object. A ReplicaSet inherits the annotation, and belongs to its owner instead.
pub fn manager_of(object: &Value) -> Option<ObjectRef> {
    let app = tracking_app(object)?;
    let is_managed = Object::of(object).metadata().owner_references().is_empty() || is_self_referenced(object);
    is_managed.then(|| Application::address(NAMESPACE, app))
}

/// A CRD gets no tracking annotation, so it is never pruned or deleted.
pub fn is_crd(object: &Value) -> bool {
    object.kind() == "CustomResourceDefinition"
}

/// The `group/Kind` that a CRD defines.
pub fn defined_kind(crd: &Value) -> Option<String> {
    is_crd(crd).then(|| format!("{}/{}", crd.text("spec.group"), crd.text("spec.names.kind")))
}

/// Whether objects of its kind lie in a namespace.
pub fn has_namespace(object: &Value) -> bool {
    served::is_namespaced(&served::kind_key(object))
}
