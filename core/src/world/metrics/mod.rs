//! What Prometheus has scraped from the pods and the proxies before them. Nothing is stored: the series are worked out
//! from the traffic's history and the objects when a query asks.

mod counter;
mod coverage;
mod exporters;
mod family;
mod guess;
mod meaning;
mod origin;
mod series;

use sai_lang::promql::{Answer, Error, Gap, Matrix, NAME_LABEL, Query, Steps};

use super::Scene;
use super::traffic::Traffic;
pub(crate) use coverage::Unmodelled;
pub use family::Counts;
use family::Family;
pub(super) use meaning::Meaning;
pub use meaning::WORDS as MEANINGS;

pub const SCRAPE_SECONDS: i64 = 5;

/// One query, put to the simulated Prometheus.
pub(crate) struct Survey<'a> {
    scene: Scene<'a>,
    traffic: &'a Traffic,
    query: &'a Query,
    /// Every label that the query matches or groups by.
    mentioned: Vec<&'a str>,
    dropped: Vec<&'a str>,
}

impl<'a> Survey<'a> {
    pub fn new(scene: Scene<'a>, traffic: &'a Traffic, query: &'a Query) -> Self {
        let matchers = query.selectors().into_iter().flat_map(|selector| &selector.matchers);
        let mut mentioned: Vec<_> =
            matchers.map(|matcher| matcher.label.as_str()).chain(query.grouping_labels()).collect();
        mentioned.retain(|label| ![NAME_LABEL, "le"].contains(label));
        mentioned.sort_unstable();
        mentioned.dedup();
        Survey { scene, traffic, query, mentioned, dropped: query.dropped_labels() }
    }

    pub fn now(&self) -> Result<(Answer, Option<Gap>), Error> {
        self.query.evaluate(self, self.scene.now.unix_seconds() as f64)
    }

    /// The steps are in Unix seconds.
    pub fn over(&self, steps: Steps) -> Result<(Matrix, Option<Gap>), Error> {
        self.query.evaluate_over(self, steps)
    }

    /// The entries of the world's `metrics` that its answer rests on.
    pub fn described(&self) -> Vec<&'a str> {
        let families = self.query.selectors().into_iter().filter_map(|selector| Family::of(self.scene.world, selector));
        families.filter(|family| family.description.is_object()).map(|family| family.name).collect()
    }
}
