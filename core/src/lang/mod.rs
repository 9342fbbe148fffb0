//! The small languages that manifests embed.

pub mod expr;
mod pattern;
mod tokens;
