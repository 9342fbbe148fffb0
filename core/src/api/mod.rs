//! The way from a manifest to a stored object: what kubectl and the API server accept, and what Sai makes of it.

pub(crate) mod admit;
pub mod assist;
pub(crate) mod defaults;
pub(crate) mod fault;
mod manifest;
pub(crate) mod merge;
mod names;
mod refusal;
mod rules;
mod schema;
pub(crate) mod support;
#[cfg(test)]
mod tests;
mod validate;

pub(crate) use manifest::{Manifest, manifests, tidy};
pub(crate) use names::template_label_objection;
pub(crate) use refusal::Refusal;
pub use support::{Support, unsupported_fields};
pub(crate) use support::{unsimulated_fields, unsimulated_in};
