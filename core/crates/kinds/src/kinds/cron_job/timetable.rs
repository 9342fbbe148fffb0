//! When a CronJob or a CronWorkflow is due.

use std::rc::Rc;

use sai_lang::cron::{Schedule, Zone};
use sai_lang::time::Time;

/// Any number of schedules, read on one zone's clocks. With none, it is never due.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Timetable {
    schedules: Rc<[Schedule]>,
    pub zone: Zone,
}

/// With the message of the library that refuses it.
#[derive(Clone, Debug, PartialEq)]
pub enum Unreadable {
    Schedule { index: usize, error: String },
    Zone(String),
}

impl Timetable {
    pub fn parse<'a>(schedules: impl IntoIterator<Item = &'a str>, zone: &str) -> Result<Timetable, Unreadable> {
        let parse = |(index, text)| Schedule::parse(text).map_err(|error| Unreadable::Schedule { index, error });
        let schedules: Vec<_> = schedules.into_iter().enumerate().map(parse).collect::<Result<_, _>>()?;
        let zone = Zone::load(zone).map_err(Unreadable::Zone)?;
        Ok(Timetable { schedules: schedules.into_iter().map(|it| it.in_zone(zone.clone())).collect(), zone })
    }

    pub fn schedules(&self) -> &[Schedule] {
        &self.schedules
    }

    /// The first time strictly after `time`.
    pub fn next(&self, time: Time) -> Option<Time> {
        self.schedules.iter().filter_map(|schedule| schedule.next(time)).min()
    }

    /// `first`, and every time after it. The caller sets the bound.
    pub fn starting_at(&self, first: Option<Time>) -> impl Iterator<Item = Time> {
        std::iter::successors(first, |time| self.next(*time))
    }
}
