//! The bounds on CronWorkflows and CronJobs.

/// The past turns of one schedule that its picture counts. A day of turns at every minute fits.
pub const SCHEDULE_TURNS: usize = 1_500;
/// The past turns on a schedule's time axis.
pub const PICTURE_TURNS: usize = 24;
