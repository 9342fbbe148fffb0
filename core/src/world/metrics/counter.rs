//! The samples of one series, each worked out from the traffic's history when it is read.

use std::rc::Rc;

use sai_lang::promql::Samples;
use sai_lang::time::Time;

use super::SCRAPE_SECONDS;
use super::meaning::Outcome;
use super::origin::Strand;
use crate::world::traffic::whole;
use crate::world::version::Answering;

/// A real query never falls exactly on a scrape. If ours did, a range would hold one sample more than it should.
const SCRAPE_LEAD_SECONDS: f64 = 0.5;
/// How long Micrometer remembers the longest request.
const MAX_SECONDS: i64 = 120;

/// Those of a strand's requests that end one way.
pub(super) struct Term<'a> {
    pub strand: Strand<'a>,
    pub answering: Answering,
    pub outcome: Outcome,
}

impl Term<'_> {
    /// However they end.
    fn requests(&self, time: Time) -> f64 {
        let history = &self.strand.lane.history;
        let Some(stay) = self.strand.stay else { return history.amounts(time)[0] };
        history.amounts(time.min(stay.until.unwrap_or(time)).max(stay.from))[1] - history.amounts(stay.from)[1]
    }

    fn amount(&self, time: Time) -> f64 {
        let share = match self.outcome {
            Outcome::Succeeded => 1.0 - self.answering.error_rate,
            Outcome::Failed => self.answering.error_rate,
            Outcome::Unserved => 1.0,
        };
        if share > 0.0 { share * self.requests(time) } else { 0.0 }
    }
}

/// What a series, or all the series of one histogram, add up.
pub(super) struct Counter<'a> {
    pub terms: Vec<Term<'a>>,
}

impl Counter<'_> {
    /// Pods take turns: without a head start for each, they would all count their first request in the same second.
    fn head_start(&self) -> f64 {
        const GOLDEN: f64 = 0.618_033_988_749_895;
        self.terms
            .first()
            .and_then(|term| term.strand.stay)
            .map_or(0.0, |stay| (stay.rank as f64 * GOLDEN).fract() * 0.999)
    }

    fn within(&self, bound_ms: f64, time: Time) -> f64 {
        let mut amounts = [self.head_start(); 3];
        for term in self.terms.iter().filter(|term| term.answering.latency_ms <= bound_ms) {
            amounts[term.outcome as usize] += term.amount(time);
        }
        amounts.into_iter().map(whole).sum::<u64>() as f64
    }

    /// A series appears with the first request that it counts or, if it starts from zero, with the first of any.
    fn exists(&self, from_zero: bool, time: Time) -> bool {
        match from_zero {
            true => self.terms.iter().any(|term| term.requests(time) > 0.0),
            false => self.within(f64::INFINITY, time) > 0.0,
        }
    }

    /// The first of the scrapes `first..=last` that finds it.
    pub fn first_scrape(&self, from_zero: bool, mut first: i64, last: i64) -> Option<i64> {
        let exists = |scrape: i64| self.exists(from_zero, Time(scrape * SCRAPE_SECONDS));
        if first > last || !exists(last) {
            return None;
        }
        let mut existing = if exists(first) { first } else { last };
        while first < existing {
            let middle = first.midpoint(existing);
            if exists(middle) { existing = middle } else { first = middle + 1 }
        }
        Some(first)
    }
}

/// What one series shows of its counter. A unit is in milliseconds.
#[derive(Clone, Copy)]
pub(super) enum Reading {
    Within { bound_ms: f64 },
    Sum { unit: f64 },
    Max { unit: f64 },
}

pub(super) struct Scrapes<'a> {
    pub counter: Rc<Counter<'a>>,
    pub reading: Reading,
    /// The numbers of the scrapes that have found it.
    pub first: i64,
    pub last: i64,
    pub is_gone: bool,
}

/// Where a time in Unix seconds lies among the scrapes.
pub(super) fn scrape_number(unix_seconds: f64) -> f64 {
    (unix_seconds - Time(0).unix_seconds() as f64 + SCRAPE_LEAD_SECONDS) / SCRAPE_SECONDS as f64
}

impl Scrapes<'_> {
    fn taken(&self, index: usize) -> Time {
        Time((self.first + index as i64) * SCRAPE_SECONDS)
    }
}

impl Samples for Scrapes<'_> {
    fn count(&self) -> usize {
        (self.last - self.first + 1) as usize
    }

    fn time(&self, index: usize) -> f64 {
        self.taken(index).unix_seconds() as f64 - SCRAPE_LEAD_SECONDS
    }

    fn value(&self, index: usize) -> f64 {
        let (time, terms) = (self.taken(index), self.counter.terms.iter());
        match self.reading {
            Reading::Within { bound_ms } => self.counter.within(bound_ms, time),
            Reading::Sum { unit } => terms.map(|term| term.amount(time) * term.answering.latency_ms / unit).sum(),
            Reading::Max { unit } => {
                let recent = terms.filter(|term| term.amount(time) > term.amount(Time(time.0 - MAX_SECONDS)));
                recent.map(|term| term.answering.latency_ms / unit).fold(0.0, f64::max)
            }
        }
    }

    fn never_falls(&self) -> bool {
        !matches!(self.reading, Reading::Max { .. })
    }

    fn stale_from(&self) -> Option<f64> {
        self.is_gone.then(|| self.time(self.count()))
    }
}
