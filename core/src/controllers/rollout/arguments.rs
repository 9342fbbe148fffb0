//! Turns a Rollout's analysis arguments into plain values.
//!
//! Upstream: `BuildArgumentsForRolloutAnalysisRun` in `utils/analysis/factory.go`.

use sai_lang::json::{Json, object};
use serde_json::Value;

use super::maps::{entries, entry};

/// The hashes that `podTemplateHashValue` can name.
#[derive(Clone, Copy)]
pub(super) struct Hashes<'a> {
    pub stable: &'a str,
    pub latest: &'a str,
}

pub(super) fn resolve(args: &[Value], rollout: &Value, hashes: Hashes) -> Result<Vec<Value>, String> {
    let resolve_one = |arg: &Value| {
        let value = match (arg.text("valueFrom.podTemplateHashValue"), arg.at("valueFrom.fieldRef.fieldPath")) {
            ("Stable", _) => hashes.stable.to_owned(),
            ("Latest", _) => hashes.latest.to_owned(),
            ("", Value::String(path)) if path.starts_with("metadata") => metadata_field(rollout, path)?,
            ("", Value::String(path)) => any_field(rollout, path)?,
            _ => arg.text("value").to_owned(),
        };
        Ok(object([("name", arg.text("name").into()), ("value", value.into())]))
    };
    args.iter().map(resolve_one).collect()
}

/// The paths that the downward API allows.
pub(super) fn metadata_field(rollout: &Value, path: &str) -> Result<String, String> {
    let subscripted = path.strip_suffix("']").and_then(|path| path.split_once("['"));
    match (subscripted, path) {
        (Some((map @ ("metadata.labels" | "metadata.annotations"), key)), _) => Ok(entry(rollout, map, key).to_owned()),
        (Some(_), _) => Err(format!("fieldPath {path:?} does not support subscript")),
        (None, "metadata.name" | "metadata.namespace" | "metadata.uid") => Ok(rollout.text(path).to_owned()),
        (None, "metadata.labels" | "metadata.annotations") => {
            Ok(entries(rollout, path).map(|(key, value)| format!("{key}={value:?}")).collect::<Vec<_>>().join("\n"))
        }
        _ => Err(format!("unsupported fieldPath: {path}")),
    }
}

fn any_field(rollout: &Value, path: &str) -> Result<String, String> {
    let mut value = rollout;
    for part in path.split(['.', '[', ']']).filter(|part| !part.is_empty()) {
        value = match value {
            Value::Array(items) => {
                let index: usize = part.parse().map_err(|_| format!("invalid index '{part}'"))?;
                items.get(index).ok_or_else(|| format!("index {index} out of range"))?
            }
            _ => value.get(part).unwrap_or(&Value::Null),
        };
    }
    match value {
        Value::Null => Err(format!("invalid path {path} in rollout")),
        Value::Array(_) | Value::Object(_) => {
            Err(format!("path {path} in rollout must terminate in a primitive value"))
        }
        Value::String(text) => Ok(text.clone()),
        other => Ok(other.to_string()),
    }
}
