//! The small languages that manifests embed.

pub mod expr;
pub(crate) mod jsonpath;
pub(crate) mod pattern;
pub(crate) mod promql;
mod tokens;
