//! Turns a Rollout's analysis arguments into plain values.
//!
//! Upstream: `BuildArgumentsForRolloutAnalysisRun` in `utils/analysis/factory.go`.

use sai_kinds::views::{AnalysisArgument, Rollout, RolloutArgument, StringMap};
use serde_json::Value;

/// The hashes that `podTemplateHashValue` can name.
#[derive(Clone, Copy)]
pub(super) struct Hashes<'a> {
    pub stable: &'a str,
    pub latest: &'a str,
}

pub(super) struct Arguments {
    pub values: Vec<AnalysisArgument>,
    /// A path outside `metadata` that cannot be read gives an empty value. The controller keeps one error for all
    /// the paths, so a later one that can be read wipes it out.
    pub last_error: Option<String>,
}

/// A path in `metadata` that cannot be read ends the work at once.
pub(super) fn resolve(args: &[RolloutArgument], rollout: &Rollout, hashes: Hashes) -> Result<Arguments, String> {
    let mut resolved = Arguments { values: Vec::new(), last_error: None };
    for arg in args {
        let source = arg.value_from();
        let value = match (source.pod_template_hash_value(), source.field_ref().present()) {
            ("Stable", _) => hashes.stable.to_owned(),
            ("Latest", _) => hashes.latest.to_owned(),
            ("", Some(field)) => {
                let path = field.field_path();
                let read =
                    if is_in_metadata(path) { Ok(metadata_field(rollout, path)?) } else { any_field(rollout, path) };
                resolved.last_error = read.clone().err();
                read.unwrap_or_default()
            }
            _ => arg.value().to_owned(),
        };
        resolved.values.push(AnalysisArgument::build(|plain| _ = plain.set_name(arg.name()).set_value(value)));
    }
    Ok(resolved)
}

pub(super) fn is_in_metadata(path: &str) -> bool {
    path.starts_with("metadata")
}

/// The paths that the downward API allows.
pub(super) fn metadata_field(rollout: &Rollout, path: &str) -> Result<String, String> {
    let metadata = rollout.metadata();
    let listing =
        |map: &StringMap| Vec::from_iter(map.iter().map(|(key, value)| format!("{key}={value:?}"))).join("\n");
    let subscripted = path.strip_suffix("']").and_then(|path| path.split_once("['"));
    Ok(match (subscripted, path) {
        (Some(("metadata.labels", key)), _) => metadata.labels().get(key).unwrap_or_default().to_owned(),
        (Some(("metadata.annotations", key)), _) => metadata.annotations().get(key).unwrap_or_default().to_owned(),
        (Some(_), _) => return Err(format!("fieldPath {path:?} does not support subscript")),
        (None, "metadata.name") => metadata.name().to_owned(),
        (None, "metadata.namespace") => metadata.namespace().to_owned(),
        (None, "metadata.uid") => metadata.uid().to_owned(),
        (None, "metadata.labels") => listing(metadata.labels()),
        (None, "metadata.annotations") => listing(metadata.annotations()),
        _ => return Err(format!("unsupported fieldPath: {path}")),
    })
}

fn any_field(rollout: &Rollout, path: &str) -> Result<String, String> {
    let mut value = rollout.json();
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
