//! What each kind of object is: its fields, its typed view, and what the API server makes of it.
//!
//! It knows no store and no controller. Each kind has a folder in `kinds/`.

pub mod admission;
mod catalogue;
pub mod columns;
pub mod health;
mod kinds;
mod korean;
pub mod limits;
pub mod names;
mod object_ref;
pub mod quantity;
pub mod schema;
pub mod selector;
pub mod served;
mod spec;
pub mod support;
mod tables;
mod view;
pub mod views;
mod words;

pub use kinds::*;
pub use object_ref::{ObjectRef, is_controlled_by, owner_references};
pub use served::{named, rules_for, spec_of};
pub use spec::{Definition, KindSpec, Scope, StatusField, no};
