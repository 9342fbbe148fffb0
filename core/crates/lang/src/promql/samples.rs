//! What a query reads: series, whose samples are worked out only when they are looked at.

use std::ops::Range;

use super::{Error, Labels, Selector};

/// A sample: its time in seconds, and its value.
pub type Point = (f64, f64);

pub type Series<'a> = (Labels, Box<dyn Samples + 'a>);

/// Where series come from.
pub trait Source {
    /// The series that a selector matches, the oldest first, with at least their samples in `from..=to`.
    fn select(&self, selector: &Selector, from: f64, to: f64) -> Result<Vec<Series<'_>>, Error>;
}

/// The samples of one series, in the order of time.
pub trait Samples {
    fn count(&self) -> usize;

    fn time(&self, index: usize) -> f64;

    fn value(&self, index: usize) -> f64;

    /// If so, a rate reads only the ends of its range, and a long range costs no more than a short one.
    fn never_falls(&self) -> bool {
        false
    }

    /// When a scrape first missed it. A selector without a range does not find it from then on.
    fn stale_from(&self) -> Option<f64> {
        None
    }
}

impl Samples for Vec<Point> {
    fn count(&self) -> usize {
        self.len()
    }

    fn time(&self, index: usize) -> f64 {
        self[index].0
    }

    fn value(&self, index: usize) -> f64 {
        self[index].1
    }
}

/// The samples of one series between two times. There is at least one.
pub(super) struct Window<'a> {
    pub samples: &'a dyn Samples,
    indices: Range<usize>,
}

impl<'a> Window<'a> {
    /// Both ends count, as they do before Prometheus 3.
    pub fn of(samples: &'a dyn Samples, (from, to): (f64, f64)) -> Option<Self> {
        let indices = leading(samples, |time| time < from)..leading(samples, |time| time <= to);
        (!indices.is_empty()).then_some(Window { samples, indices })
    }

    pub fn count(&self) -> usize {
        self.indices.len()
    }

    pub fn point(&self, place: usize) -> Point {
        let index = self.indices.start + place;
        (self.samples.time(index), self.samples.value(index))
    }

    pub fn last(&self) -> Point {
        self.point(self.count() - 1)
    }

    pub fn points(&self) -> Vec<Point> {
        (0..self.count()).map(|place| self.point(place)).collect()
    }

    pub fn values(&self) -> Vec<f64> {
        self.indices.clone().map(|index| self.samples.value(index)).collect()
    }
}

/// How many samples have a time that passes `test`, where all that pass come first.
fn leading(samples: &dyn Samples, test: impl Fn(f64) -> bool) -> usize {
    let (mut low, mut high) = (0, samples.count());
    while low < high {
        let middle = low.midpoint(high);
        if test(samples.time(middle)) { low = middle + 1 } else { high = middle }
    }
    low
}
