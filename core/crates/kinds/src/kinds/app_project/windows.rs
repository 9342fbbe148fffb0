//! When a project lets an Application sync: `SyncWindows.Matches` and `CanSync` in Argo CD's `types.go`.

use sai_lang::cron::{Schedule, Zone};
use sai_lang::time::{Time, parse_duration};

use crate::application::glob;
use crate::limits::WINDOW_LOOKAHEAD;
use crate::views::{AppProject, Application, Strings, SyncWindow};

crate::words! {
    pub enum WindowKind { Allow = "allow", Deny = "deny" }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trigger {
    Manual,
    Automated,
}

/// Why no sync may run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Closure {
    /// A deny window is open, with this schedule.
    Denied(String),
    /// There are allow windows, the first with this schedule, and none is open.
    NotAllowed(String),
    /// A window cannot be read, in Argo CD's words.
    Invalid(String),
}

/// The windows that are about one Application.
pub struct Windows<'a>(pub Vec<&'a SyncWindow>);

impl AppProject {
    pub fn windows_of(&self, app: &Application) -> Windows<'_> {
        Windows(self.spec().sync_windows().iter().filter(|window| window.is_about(app)).collect())
    }
}

impl SyncWindow {
    fn is_about(&self, app: &Application) -> bool {
        let destination = app.spec().destination();
        let test = |patterns: &Strings, names: &[&str]| {
            let is_named = patterns.iter().any(|pattern| names.iter().any(|name| glob::matches(pattern, name)));
            (!patterns.is_empty()).then_some(is_named)
        };
        let clusters: Vec<_> =
            [destination.name(), destination.server()].into_iter().filter(|name| !name.is_empty()).collect();
        let stated = [
            test(self.applications(), &[app.name()]),
            test(self.clusters(), &clusters),
            test(self.namespaces(), &[destination.namespace()]),
        ];
        stated.contains(&Some(true)) && !(self.and_operator() && stated.contains(&Some(false)))
    }

    /// The start and the end of its spell that goes on at `now`, or else of the next.
    fn spell(&self, now: Time) -> Result<Option<(Time, Time)>, Closure> {
        let invalid = |what, text: &str, error| Closure::Invalid(format!("cannot parse {what} '{text}': {error}"));
        let schedule =
            Schedule::parse_fields(self.schedule()).map_err(|error| invalid("schedule", self.schedule(), error))?;
        let seconds = parse_duration(self.duration()).ok_or_else(|| {
            invalid("duration", self.duration(), format!("time: invalid duration {:?}", self.duration()))
        })?;
        let zone = Zone::load(self.time_zone()).unwrap_or_default();
        Ok(schedule.in_zone(zone).next(now + -seconds).map(|start| (start, start + seconds)))
    }

    pub fn is_open(&self, now: Time) -> Result<bool, Closure> {
        Ok(self.spell(now)?.is_some_and(|(start, _)| start <= now))
    }
}

impl Windows<'_> {
    /// Whether a sync may run now. One that `started` when it could may go on, if the windows in its way let it overrun.
    pub fn permit(&self, trigger: Trigger, now: Time, started: Option<Time>) -> Result<(), Closure> {
        let (in_the_way, closure) = match self.in_the_way(now)? {
            Some(found) => found,
            None => return Ok(()),
        };
        let by_hand = trigger == Trigger::Manual && in_the_way.iter().all(|window| window.manual_sync());
        let overruns = in_the_way.iter().all(|window| window.sync_overrun())
            && started.is_some_and(|started| self.permit(trigger, started, None).is_ok());
        if by_hand || overruns { Ok(()) } else { Err(closure) }
    }

    /// An open deny window outranks an open allow window.
    fn in_the_way(&self, now: Time) -> Result<Option<(Vec<&SyncWindow>, Closure)>, Closure> {
        let (mut denying, mut closed, mut is_allowed) = (Vec::new(), Vec::new(), false);
        for &window in &self.0 {
            match (window.kind(), window.is_open(now)?) {
                (Some(WindowKind::Deny), true) => denying.push(window),
                (Some(WindowKind::Allow), true) => is_allowed = true,
                (Some(WindowKind::Allow), false) => closed.push(window),
                _ => {}
            }
        }
        Ok(match (denying.first(), closed.first()) {
            (Some(&first), _) => Some((denying, Closure::Denied(first.schedule().to_owned()))),
            (None, Some(&first)) if !is_allowed => Some((closed, Closure::NotAllowed(first.schedule().to_owned()))),
            _ => None,
        })
    }

    /// When a sync may run again, if that is within the next few times that a window opens or closes.
    pub fn next_opening(&self, trigger: Trigger, now: Time) -> Option<Time> {
        let next_change = |now: &Time| {
            let spells = self.0.iter().filter_map(|window| window.spell(*now).ok().flatten());
            spells.map(|(start, end)| if start <= *now { end } else { start }).min()
        };
        let mut changes = std::iter::successors(next_change(&now), next_change).take(WINDOW_LOOKAHEAD);
        changes.find(|&time| self.permit(trigger, time, None).is_ok())
    }
}
