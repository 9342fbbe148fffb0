//! What the pictures show, as plain data computed from a cluster.
//!
//! Nothing here knows the browser. Every picture carries its own text equivalent, and none grows with the cluster:
//! what does not fit is counted instead of drawn.

pub mod analysis;
pub mod application;
pub mod autoscaler;
pub mod compare;
pub mod events;
pub mod flow;
mod footing;
pub mod gap;
pub mod measures;
pub mod notifications;
mod objects;
mod panel;
mod parts;
pub mod rollout;
pub mod schedule;
pub mod serving;
pub mod templates;
pub mod workflow;
pub mod workloads;

pub use footing::Footing;
pub use panel::Panel;
pub use parts::{Listing, Offer, Status, Tone, percent};
