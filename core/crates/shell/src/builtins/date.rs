//! `date`. Its clock is the simulator's.

use jiff::Timestamp;
use jiff::tz::TimeZone;

use crate::Dialect;
use crate::machine::Shell;
use crate::tools::Flags;

const UNITS: [(&str, i64); 7] =
    [("sec", 1), ("second", 1), ("min", 60), ("minute", 60), ("hour", 3600), ("day", 86_400), ("week", 604_800)];

/// The seconds from now that GNU's `date` reads in `yesterday`, `+1 hour` or `2 days ago`.
fn seconds_away(text: &str) -> Option<i64> {
    let (count, unit, sign) = match text.split_whitespace().collect::<Vec<_>>()[..] {
        ["now" | "today"] => return Some(0),
        ["yesterday"] => ("1", "day", -1),
        ["tomorrow"] => ("1", "day", 1),
        [count, unit] => (count, unit, 1),
        [count, unit, "ago"] => (count, unit, -1),
        _ => return None,
    };
    let (_, seconds) = UNITS.iter().find(|(name, _)| *name == unit.trim_end_matches('s'))?;
    Some(i64::from(count.parse::<i32>().ok()?) * seconds * sign)
}

impl Shell<'_> {
    pub(super) fn date(&mut self, words: &[&str]) -> Option<String> {
        let spelt_out = words.iter().map(|word| match *word {
            "-I" | "-Idate" => "+%Y-%m-%d",
            "-Iseconds" | "--iso-8601=seconds" => "+%Y-%m-%dT%H:%M:%S%:z",
            word => word,
        });
        let flags = Flags::read(&Vec::from_iter(spelt_out), "u|utc d:|date").ok()?;
        let format = match flags.operands[..] {
            [] => "%a %b %e %H:%M:%S %Z %Y",
            [format] => format.strip_prefix('+').filter(|format| format.len() <= 256)?,
            _ => return None,
        };
        self.system.fresh_values += 1;
        let now = self.system.launch.epoch + self.system.second();
        let second = match flags.value('d') {
            None => now,
            Some(text) if text.starts_with('@') => text[1..].parse().ok()?,
            Some(text) => now + seconds_away(text).filter(|_| self.system.launch.sh != Dialect::Ash)?,
        };
        let zone = if flags.has('u') { TimeZone::UTC } else { self.time_zone()? };
        jiff::fmt::strtime::format(format, &Timestamp::from_second(second).ok()?.to_zoned(zone)).ok()
    }

    /// Whether an image has the data of a zone is not known.
    fn time_zone(&self) -> Option<TimeZone> {
        let variables = &self.local.variables;
        match variables.get("TZ").filter(|_| variables.is_exported("TZ")).map(|zone| zone.text.as_str()) {
            None | Some("UTC") => Some(TimeZone::UTC),
            Some(name) => TimeZone::get(name).ok().filter(|_| self.system.is_interactive()),
        }
    }
}
