//! Cron schedules, which must parse, fail and fire as those of robfig/cron v3.0.1 do.

mod field;
#[cfg(test)]
mod tests;
mod zone;

use jiff::civil::Date;

use crate::time::{Time, duration_mistake, parse_duration_exactly};
use field::Field;
pub use zone::Zone;

/// A schedule that nothing matches within this many years never fires.
const YEARS_SEARCHED: i16 = 5;

const DESCRIPTORS: [(&str, &str); 7] = [
    ("@yearly", "0 0 1 1 *"),
    ("@annually", "0 0 1 1 *"),
    ("@monthly", "0 0 1 * *"),
    ("@weekly", "0 0 * * 0"),
    ("@daily", "0 0 * * *"),
    ("@midnight", "0 0 * * *"),
    ("@hourly", "0 * * * *"),
];

#[derive(Clone, Debug, PartialEq)]
pub struct Schedule {
    rule: Rule,
    /// From a `CRON_TZ=` or `TZ=` prefix.
    zone: Option<Zone>,
}

#[derive(Clone, Debug, PartialEq)]
enum Rule {
    Calendar(Calendar),
    Every { seconds: i64 },
}

#[derive(Clone, Debug, PartialEq)]
struct Calendar {
    minutes: Field,
    hours: Field,
    days: Field,
    months: Field,
    weekdays: Field,
}

impl Schedule {
    /// `ParseStandard`: five fields, or a descriptor such as `@daily` or `@every 90s`. The error is the library's own.
    pub fn parse(text: &str) -> Result<Schedule, String> {
        let (zone, text) = split_zone(text)?;
        let rule = if text.starts_with('@') { descriptor(text)? } else { Rule::Calendar(Calendar::parse(text)?) };
        Ok(Schedule { rule, zone })
    }

    /// The parser of Argo CD's sync windows and of Argo Events' calendar, which takes no descriptor.
    pub fn parse_fields(text: &str) -> Result<Schedule, String> {
        match split_zone(text)? {
            (_, text) if text.starts_with('@') => Err(format!("parser does not accept descriptors: {text}")),
            (zone, text) => Ok(Schedule { rule: Rule::Calendar(Calendar::parse(text)?), zone }),
        }
    }

    /// Reads the fields on this zone's clocks, unless the text named a zone itself. Without either, they are UTC.
    pub fn in_zone(self, zone: Zone) -> Schedule {
        Schedule { zone: self.zone.or(Some(zone)), ..self }
    }

    pub fn zone(&self) -> Zone {
        self.zone.clone().unwrap_or_default()
    }

    /// The first time strictly after `time`. None for a date that never comes, such as 30 February.
    pub fn next(&self, time: Time) -> Option<Time> {
        match &self.rule {
            Rule::Every { seconds } => Some(time + *seconds),
            Rule::Calendar(calendar) => calendar.next(time, &self.zone()),
        }
    }

    /// Every time after `time`, in order. It has no end, so the caller sets the bound.
    pub fn after(&self, time: Time) -> impl Iterator<Item = Time> {
        std::iter::successors(self.next(time), |time| self.next(*time))
    }

    /// The last time in `since < time <= until`, found without going through the times before it.
    pub fn latest(&self, since: Time, until: Time) -> Option<Time> {
        let first = self.next(since).filter(|first| *first <= until)?;
        if let Rule::Every { seconds } = self.rule {
            return Some(first + (until - first) / seconds * seconds);
        }
        let (mut fires, mut too_late) = (since, until);
        while too_late - fires > 1 {
            let middle = fires + (too_late - fires) / 2;
            if self.next(middle).is_some_and(|next| next <= until) {
                fires = middle;
            } else {
                too_late = middle;
            }
        }
        self.next(fires)
    }
}

fn split_zone(text: &str) -> Result<(Option<Zone>, &str), String> {
    if text.is_empty() {
        return Err("empty spec string".into());
    }
    let Some(named) = text.strip_prefix("TZ=").or(text.strip_prefix("CRON_TZ=")) else { return Ok((None, text)) };
    let (name, rest) = named.split_once(' ').unwrap_or((named, ""));
    let zone = Zone::load(name).map_err(|error| format!("provided bad location {name}: {error}"))?;
    Ok((Some(zone), rest.trim()))
}

fn descriptor(text: &str) -> Result<Rule, String> {
    if let Some((_, fields)) = DESCRIPTORS.iter().find(|(name, _)| *name == text) {
        return Calendar::parse(fields).map(Rule::Calendar);
    }
    let duration = text.strip_prefix("@every ").ok_or_else(|| format!("unrecognized descriptor: {text}"))?;
    match parse_duration_exactly(duration) {
        Some(seconds) => Ok(Rule::Every { seconds: (seconds as i64).max(1) }),
        None => Err(format!("failed to parse duration {text}: {}", duration_mistake(duration))),
    }
}

impl Calendar {
    fn parse(text: &str) -> Result<Calendar, String> {
        let fields: Vec<&str> = text.split_whitespace().collect();
        let [minutes, hours, days, months, weekdays] = fields[..] else {
            return Err(format!("expected exactly 5 fields, found {}: [{}]", fields.len(), fields.join(" ")));
        };
        Ok(Calendar {
            minutes: Field::parse(minutes, &field::MINUTES)?,
            hours: Field::parse(hours, &field::HOURS)?,
            days: Field::parse(days, &field::DAYS)?,
            months: Field::parse(months, &field::MONTHS)?,
            weekdays: Field::parse(weekdays, &field::WEEKDAYS)?,
        })
    }

    /// When both the day and the weekday are restricted, either one is enough.
    fn includes(&self, date: Date) -> bool {
        let by_day = self.days.includes(date.day());
        let by_weekday = self.weekdays.includes(date.weekday().to_sunday_zero_offset());
        let is_either_open = self.days.is_star || self.weekdays.is_star;
        self.months.includes(date.month()) && if is_either_open { by_day && by_weekday } else { by_day || by_weekday }
    }

    /// It goes by instants, so an hour that daylight saving skips never fires, and one that it repeats fires twice.
    fn next(&self, after: Time, zone: &Zone) -> Option<Time> {
        if self.minutes.is_empty() || self.hours.is_empty() {
            return None;
        }
        let mut time = after + (60 - after.unix_seconds().rem_euclid(60));
        let last_year = zone.clock(time)?.year() + YEARS_SEARCHED;
        loop {
            let clock = zone.clock(time).filter(|clock| clock.year() <= last_year)?;
            time = if !self.includes(clock.date()) {
                zone.start_of(clock.date().tomorrow().ok()?)?.max(time + 60)
            } else if !self.hours.includes(clock.hour()) {
                time + 60 * i64::from(60 - clock.minute())
            } else if !self.minutes.includes(clock.minute()) {
                time + 60
            } else {
                return Some(time);
            };
        }
    }
}
