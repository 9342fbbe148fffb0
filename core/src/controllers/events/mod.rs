//! Argo Events. Its controller only checks each declaration and makes a Deployment of it. The programs in those
//! Deployments' pods do the work, and go on when the controller is off.

pub mod bus;
mod korean;
pub mod manager;
mod program;
mod reason;
pub mod sensor;
pub mod source;

pub use self::korean::{how_to_send, permissions};
pub(crate) use self::program::readiness;
pub use self::reason::{EventsReason, Fate, FilterKind, Idle, Rejection};
