//! Time zones by their IANA names, from the database that is built into the program.

use jiff::Timestamp;
use jiff::civil::{Date, DateTime};
use jiff::tz::TimeZone;

use crate::time::Time;

/// The default is UTC, in which the controllers run.
#[derive(Clone, Debug, PartialEq)]
pub struct Zone(TimeZone);

impl Default for Zone {
    fn default() -> Self {
        Zone(TimeZone::UTC)
    }
}

impl Zone {
    /// Go's `time.LoadLocation` on Linux, where capitals matter. The error is Go's own.
    pub fn load(name: &str) -> Result<Zone, String> {
        if matches!(name, "" | "Local") {
            return Ok(Zone::default());
        }
        if name.contains("..") || name.starts_with(['/', '\\']) {
            return Err("time: invalid location name".into());
        }
        let zone = TimeZone::get(name).ok().filter(|zone| zone.iana_name() == Some(name));
        zone.map(Zone).ok_or_else(|| format!("unknown time zone {name}"))
    }

    pub fn name(&self) -> &str {
        self.0.iana_name().unwrap_or("UTC")
    }

    /// How far its clocks are ahead of UTC at that time.
    pub fn offset_seconds(&self, time: Time) -> i64 {
        Timestamp::from_second(time.unix_seconds()).map_or(0, |instant| self.0.to_offset(instant).seconds().into())
    }

    /// What its clocks show, by `strftime`'s directives.
    pub fn format(&self, time: Time, pattern: &str) -> String {
        (time + self.offset_seconds(time)).format(pattern)
    }

    pub(super) fn clock(&self, time: Time) -> Option<DateTime> {
        Timestamp::from_second(time.unix_seconds()).ok().map(|instant| self.0.to_datetime(instant))
    }

    pub(super) fn start_of(&self, date: Date) -> Option<Time> {
        let instant = self.0.to_timestamp(date.into()).ok()?;
        Some(Time(instant.as_second() - Time(0).unix_seconds()))
    }
}
