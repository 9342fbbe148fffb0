//! Arguments that a run reads from Secrets.
//!
//! Upstream: `resolveArgs` in `analysis/analysis.go`.

use sai_kinds::views::{AnalysisArgument, AnalysisRun, Secret};

use crate::store::Store;

pub(super) fn is_secret(argument: &AnalysisArgument) -> bool {
    argument.value_from().has_secret_key_ref()
}

/// The run's arguments, with a value for each one that names a Secret.
pub(super) fn with_secrets(store: &Store, run: &AnalysisRun) -> Result<Vec<AnalysisArgument>, String> {
    let mut arguments = run.spec().args().to_vec();
    for argument in arguments.iter_mut().filter(|argument| is_secret(argument)) {
        let reference = argument.value_from().secret_key_ref();
        let (name, key) = (reference.name(), reference.key());
        let secret = store.get(&Secret::address(run.namespace(), name));
        let value = Secret::of(secret.ok_or_else(|| format!("secrets {name:?} not found"))?).text(key);
        let value = value.ok_or_else(|| format!("key '{key}' does not exist in secret '{name}'"))?;
        argument.set_value(value);
    }
    Ok(arguments)
}
