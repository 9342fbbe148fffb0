//! Which dependencies a trigger waits for.
//!
//! Upstream: `getDependencyExpression` in `pkg/sensors/listener.go`.

use sai_kinds::views::{Sensor, TriggerTemplate};
use sai_lang::cron::{Schedule, Zone};
use sai_lang::time::Time;
use sai_lang::when;
use serde_json::Map;

pub(in crate::controllers::events) struct Conditions {
    pub names: Vec<String>,
    /// With each name written as `d` and its place in `names`.
    expression: String,
}

impl Conditions {
    /// `None` for conditions that the Sensor cannot read. It then leaves the trigger out, and says so only in its log.
    pub fn of(sensor: &Sensor, template: &TriggerTemplate) -> Option<Conditions> {
        let declared: Vec<_> = sensor.spec().dependencies().iter().map(|dependency| dependency.name()).collect();
        let all = declared.join("&&");
        let mut rest = Some(template.conditions()).filter(|text| !text.is_empty()).unwrap_or(&all).trim();
        let mut conditions = Conditions { names: Vec::new(), expression: String::new() };
        while !rest.is_empty() {
            let sign = ["&&", "||", "(", ")"].into_iter().find(|sign| rest.starts_with(sign));
            let length = sign.map_or_else(|| rest.find(|it| !is_name_letter(it)).unwrap_or(rest.len()), str::len);
            let word = &rest[..length];
            let token = match sign {
                Some(sign) => sign.to_owned(),
                None => {
                    let name = declared.iter().find(|name| name.replace('-', "_") == word.replace('-', "_"))?;
                    format!("d{}", conditions.place_of(name))
                }
            };
            conditions.expression += &format!("{token} ");
            rest = rest.get(length.max(1)..)?.trim_start();
        }
        conditions.evaluate(|_| true).map(|_| conditions)
    }

    fn place_of(&mut self, name: &str) -> usize {
        self.names.iter().position(|known| known == name).unwrap_or_else(|| {
            self.names.push(name.to_owned());
            self.names.len() - 1
        })
    }

    fn evaluate(&self, has_arrived: impl Fn(&str) -> bool) -> Option<bool> {
        let names = self.names.iter().enumerate();
        let variables: Map<_, _> = names.map(|(place, name)| (format!("d{place}"), has_arrived(name).into())).collect();
        when::is_true(&self.expression, &variables).ok()
    }

    pub fn hold(&self, has_arrived: impl Fn(&str) -> bool) -> bool {
        self.evaluate(has_arrived) == Some(true)
    }
}

fn is_name_letter(letter: char) -> bool {
    letter.is_alphanumeric() || ['-', '_'].contains(&letter)
}

/// Whether `conditionsReset` has come round since an event was kept.
pub(super) fn was_reset(template: &TriggerTemplate, since: Time, now: Time) -> bool {
    template.conditions_reset().iter().map(|reset| reset.by_time()).any(|reset| {
        let (Ok(schedule), Ok(zone)) = (Schedule::parse_fields(reset.cron()), Zone::load(reset.timezone())) else {
            return false;
        };
        schedule.in_zone(zone).next(since).is_some_and(|due| due <= now)
    })
}
