//! One of a schedule's five fields: a list of values, ranges and steps.

pub(super) struct Bounds {
    lowest: i64,
    highest: i64,
    /// Of the values from the lowest up.
    names: &'static [&'static str],
}

pub(super) const MINUTES: Bounds = Bounds { lowest: 0, highest: 59, names: &[] };
pub(super) const HOURS: Bounds = Bounds { lowest: 0, highest: 23, names: &[] };
pub(super) const DAYS: Bounds = Bounds { lowest: 1, highest: 31, names: &[] };
pub(super) const MONTHS: Bounds = Bounds {
    lowest: 1,
    highest: 12,
    names: &["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"],
};
/// Unlike in a crontab, 7 is not Sunday.
pub(super) const WEEKDAYS: Bounds =
    Bounds { lowest: 0, highest: 6, names: &["sun", "mon", "tue", "wed", "thu", "fri", "sat"] };

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Field {
    /// One bit for each value.
    values: u64,
    /// Written as `*` or `?`, with no step above 1.
    pub is_star: bool,
}

impl Field {
    pub fn parse(text: &str, bounds: &Bounds) -> Result<Field, String> {
        let mut field = Field::default();
        for range in text.split(',').filter(|range| !range.is_empty()) {
            field.add(range, bounds)?;
        }
        Ok(field)
    }

    pub fn includes(&self, value: i8) -> bool {
        self.values >> value & 1 == 1
    }

    pub fn is_empty(&self) -> bool {
        self.values == 0
    }

    fn add(&mut self, text: &str, bounds: &Bounds) -> Result<(), String> {
        let Bounds { lowest, highest, .. } = *bounds;
        let parts: Vec<&str> = text.split('/').collect();
        let ends: Vec<&str> = parts[0].split('-').collect();
        let is_star = matches!(ends[0], "*" | "?");
        let first = if is_star { lowest } else { bounds.value(ends[0])? };
        let last = match ends[1..] {
            _ if is_star => highest,
            // `5/15` runs from 5 to the end.
            [] if parts.len() > 1 => highest,
            [] => first,
            [last] => bounds.value(last)?,
            _ => return Err(format!("too many hyphens: {text}")),
        };
        let step = match parts[1..] {
            [] => 1,
            [step] => number(step)?,
            _ => return Err(format!("too many slashes: {text}")),
        };
        if first < lowest {
            return Err(format!("beginning of range ({first}) below minimum ({lowest}): {text}"));
        }
        if last > highest {
            return Err(format!("end of range ({last}) above maximum ({highest}): {text}"));
        }
        if first > last {
            return Err(format!("beginning of range ({first}) beyond end of range ({last}): {text}"));
        }
        if step == 0 {
            return Err(format!("step of range should be a positive number: {text}"));
        }
        for value in (first..=last).filter(|value| (value - first) % step == 0) {
            self.values |= 1 << value;
        }
        self.is_star |= is_star && step == 1;
        Ok(())
    }
}

impl Bounds {
    fn value(&self, text: &str) -> Result<i64, String> {
        let named = (self.lowest..).zip(self.names).find(|(_, name)| name.eq_ignore_ascii_case(text));
        named.map_or_else(|| number(text), |(value, _)| Ok(value))
    }
}

fn number(text: &str) -> Result<i64, String> {
    use std::num::IntErrorKind::{NegOverflow, PosOverflow};
    let number: i64 = text.parse().map_err(|error: std::num::ParseIntError| {
        let flaw =
            if matches!(error.kind(), PosOverflow | NegOverflow) { "value out of range" } else { "invalid syntax" };
        format!("failed to parse int from {text}: strconv.Atoi: parsing {text:?}: {flaw}")
    })?;
    if number < 0 {
        return Err(format!("negative number ({number}) not allowed: {text}"));
    }
    Ok(number)
}
