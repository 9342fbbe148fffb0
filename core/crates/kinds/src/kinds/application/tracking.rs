//! How an object tells which Application manages it.

use sai_lang::json::Json;
use serde_json::Value;

use crate::{ObjectRef, served};

pub const NAMESPACE: &str = "argocd";
pub const TRACKING_ID: &str = "argocd.argoproj.io/tracking-id";

pub fn tracking_id(app: &str, object: &Value) -> String {
    format!(
        "{app}:{}/{}:{}/{}",
        served::split(object.text("apiVersion")).0,
        object.kind(),
        object.namespace(),
        object.name()
    )
}

/// The Application that manages an object. A ReplicaSet inherits the annotation, which then names another object.
pub fn tracking_app(object: &Value) -> Option<&str> {
    let id = object.annotation(TRACKING_ID)?;
    id.split(':').next().filter(|app| tracking_id(app, object) == id)
}

pub fn manager_of(object: &Value) -> Option<ObjectRef> {
    tracking_app(object).map(|app| ObjectRef::new("Application", NAMESPACE, app))
}
