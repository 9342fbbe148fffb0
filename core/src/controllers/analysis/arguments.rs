//! Arguments that a run reads from Secrets.
//!
//! Upstream: `resolveArgs` in `analysis/analysis.go`.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use sai_lang::json::Json;
use serde_json::Value;

use crate::store::Store;

pub(super) fn is_secret(argument: &Value) -> bool {
    argument.has("valueFrom.secretKeyRef")
}

/// The run's arguments, with a value for each one that names a Secret.
pub(super) fn with_secrets(store: &Store, run: &Value) -> Result<Vec<Value>, String> {
    let mut arguments = run.items("spec.args").to_vec();
    for argument in arguments.iter_mut().filter(|argument| is_secret(argument)) {
        let reference = argument.at("valueFrom.secretKeyRef");
        let (name, key) = (reference.text("name"), reference.text("key"));
        let secret =
            store.find("Secret", run.namespace(), name).ok_or_else(|| format!("secrets {name:?} not found"))?;
        let value = secret.at("data")[key].as_str().map(from_base64);
        let value = value.ok_or_else(|| format!("key '{key}' does not exist in secret '{name}'"))?;
        argument.set("value", value);
    }
    Ok(arguments)
}

/// The API server admits only valid Base64, in which Go passes over line breaks.
fn from_base64(text: &str) -> String {
    let bytes = STANDARD.decode(text.replace(['\r', '\n'], "")).unwrap_or_default();
    String::from_utf8_lossy(&bytes).into_owned()
}
