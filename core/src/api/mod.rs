//! The way from a manifest to a stored object: what kubectl does before the API server's admission, and what Sai says of it.

pub(crate) mod admit;
pub mod assist;
mod fault;
pub mod fragment;
pub(crate) mod manifest;
pub(crate) mod merge;
pub(crate) mod support;
#[cfg(test)]
mod tests;

pub(crate) use manifest::{Manifest, manifests, tidy};
pub(crate) use sai_kinds::admission::Refusal;
pub use sai_kinds::support::Support;
pub(crate) use sai_kinds::support::{unsimulated_fields, unsimulated_in};
pub use support::unsupported_fields;
