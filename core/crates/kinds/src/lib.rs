//! What each kind of object is. It knows no store and no controller.

pub mod application;
pub mod names;
mod object_ref;
pub mod pod;
pub mod quantity;
pub mod rollout;
pub mod selector;
pub mod served;

pub use object_ref::{ObjectRef, is_controlled_by, owner_references};
