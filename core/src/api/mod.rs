//! The way from a manifest to a stored object: what kubectl and the API server accept, and what Sai makes of it.

pub(crate) mod admit;
pub(crate) mod apply;
pub mod assist;
mod check;
pub(crate) mod defaults;
mod fault;
pub mod kinds;
pub(crate) mod merge;
mod names;
mod objections;
mod refusal;
mod rules;
mod schema;
mod support;
#[cfg(test)]
mod tests;
mod validate;

pub use check::check;
pub(crate) use check::{Manifest, manifests, tidy};
pub(crate) use fault::nearest;
pub(crate) use names::template_label_objection;
pub(crate) use refusal::Refusal;
pub use support::{Support, unsupported_fields};
pub(crate) use support::{unsimulated_fields, unsimulated_in};
