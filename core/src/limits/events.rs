//! The bounds on Argo Events.

/// The triggers that one Sensor runs within one simulated second. A Sensor that feeds itself holds still there.
pub const MAX_FIRINGS_PER_SECOND: usize = 300;
/// The events that wait for one trigger. Beyond it the oldest are dropped, with a notice.
pub const MAX_EVENT_BACKLOG: usize = 1_000;
/// The data of one event.
pub const MAX_EVENT_BYTES: usize = 1024 * 1024;
/// The latest events whose way is kept for the picture.
pub const EVENTS_TRACED: usize = 20;
/// The log of an EventSource's or a Sensor's pod. Later lines are left out.
pub const MAX_OWN_LOG_BYTES: usize = 256 * 1024;
