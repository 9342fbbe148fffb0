//! Calendar events. They count from the pod's start, and a turn that passes without a pod is lost.
//!
//! Upstream: `StartListening` and `resolveSchedule` in `pkg/eventsources/sources/calendar/start.go`.

use sai_kinds::views::CalendarSource;
use sai_lang::cron::{Schedule, Zone};
use sai_lang::time::{Time, duration_mistake, parse_duration};
use serde_json::Value;

use super::{Pass, data_of};
use crate::controllers::events::EventsReason;

pub(in crate::controllers::events) enum Rule {
    Schedule(Schedule),
    Every(i64),
}

pub(in crate::controllers::events) fn rule(calendar: &CalendarSource) -> Result<Rule, String> {
    match (calendar.schedule(), calendar.interval()) {
        ("", "") => Err("must have either schedule or interval".to_owned()),
        ("", interval) => parse_duration(interval).map(Rule::Every).ok_or_else(|| {
            format!("failed to parse interval {interval} from calendar event. Cause: {}", duration_mistake(interval))
        }),
        (schedule, _) => Schedule::parse_fields(schedule)
            .map(Rule::Schedule)
            .map_err(|why| format!("failed to parse schedule {schedule} from calendar event. Cause: {why}")),
    }
}

fn next_turn(calendar: &CalendarSource, now: Time) -> Result<Option<Time>, String> {
    let zone = Zone::load(calendar.timezone())?;
    Ok(match rule(calendar)? {
        Rule::Schedule(schedule) => schedule.in_zone(zone).next(now),
        Rule::Every(seconds) => Some(now + seconds.max(1)),
    })
}

impl Pass<'_, '_> {
    pub(super) fn start_calendars(&mut self) {
        for (name, calendar) in self.listener.declared.clone().spec().calendar().iter() {
            match next_turn(calendar, self.ctx.now()) {
                Ok(Some(at)) => {
                    self.listener.turns.insert(name.to_owned(), at);
                    self.ctx.explain(EventsReason::NextTurn { name: name.to_owned(), at });
                }
                Ok(None) => {}
                Err(message) => self.cannot_listen(name, message),
            }
        }
    }

    pub(super) fn keep_calendars(&mut self) {
        let now = self.ctx.now();
        for (name, calendar) in self.listener.declared.clone().spec().calendar().iter() {
            if self.listener.turns.get(name).is_some_and(|due| *due <= now) {
                self.ctx.on_schedule();
                let time = Value::from(now.format("%Y-%m-%d %H:%M:%S +0000 UTC")).to_string();
                self.emit(name, &data_of(&[("eventTime", &time)], calendar.metadata()), false);
                self.listener.turns.remove(name);
                self.listener.turns.extend(next_turn(calendar, now).ok().flatten().map(|at| (name.to_owned(), at)));
            }
        }
        self.listener.turns.values().for_each(|due| self.ctx.schedule_at(*due));
    }
}
