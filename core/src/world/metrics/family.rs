//! The metric that a selector names: an exporter's, the world's description of one, or the second laid over the first.

use sai_lang::json::Json;
use sai_lang::promql::{NAME_LABEL, Selector, format_value};
use serde_json::Value;

use super::exporters::{EXPORTERS, Exporter, OWN, Vantage};
use super::meaning::{Meaning, Outcome};
use crate::world::World;

/// What a metric counts. The last two make it a histogram.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Counts {
    Requests,
    Successes,
    Failures,
    Seconds,
    Milliseconds,
}

impl Counts {
    pub const ALL: [Counts; 5] =
        [Counts::Requests, Counts::Successes, Counts::Failures, Counts::Seconds, Counts::Milliseconds];

    /// As the world keeps it.
    pub fn word(self) -> &'static str {
        match self {
            Counts::Requests => "requests",
            Counts::Successes => "successes",
            Counts::Failures => "failures",
            Counts::Seconds => "seconds",
            Counts::Milliseconds => "milliseconds",
        }
    }

    pub fn parse(word: &str) -> Option<Counts> {
        Counts::ALL.into_iter().find(|counts| counts.word() == word)
    }

    pub fn is_histogram(self) -> bool {
        matches!(self, Counts::Seconds | Counts::Milliseconds)
    }

    /// The milliseconds in its unit.
    pub(super) fn unit(self) -> f64 {
        if self == Counts::Seconds { 1000.0 } else { 1.0 }
    }
}

/// Which of a histogram's metrics it is. A counter is a count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Part {
    Count,
    Sum,
    Bucket,
    Max,
}

/// A histogram's name and the part that its suffix stands for.
pub(super) fn split_suffix(metric: &str) -> Option<(&str, Part)> {
    let suffixes = [("_count", Part::Count), ("_sum", Part::Sum), ("_bucket", Part::Bucket), ("_max", Part::Max)];
    suffixes.into_iter().find_map(|(suffix, part)| Some((metric.strip_suffix(suffix)?, part)))
}

#[derive(Clone, Copy)]
pub(super) struct Family<'a> {
    /// Without a histogram's suffix.
    pub name: &'a str,
    pub part: Part,
    pub counts: Counts,
    pub exporter: &'static Exporter,
    /// Its entry in the world's `metrics`, or null.
    pub description: &'a Value,
}

impl<'a> Family<'a> {
    pub fn of(world: &'a World, selector: &'a Selector) -> Option<Self> {
        let metric = selector.value_of(NAME_LABEL)?;
        let counter = Self::named(world, metric, Part::Count).filter(|family| !family.counts.is_histogram());
        counter.or_else(|| {
            let (name, part) = split_suffix(metric)?;
            let family = Self::named(world, name, part)?;
            (family.counts.is_histogram() && (part != Part::Max || family.exporter.has_max)).then_some(family)
        })
    }

    fn named(world: &'a World, name: &'a str, part: Part) -> Option<Self> {
        let description = &world.settings()["metrics"][name];
        let known = EXPORTERS.iter().find(|exporter| exporter.name == name);
        let exporter = known.or(description.is_object().then_some(&OWN))?;
        let counts = Counts::parse(description["counts"].text("")).unwrap_or(exporter.counts);
        Some(Family { name, part, counts, exporter, description })
    }

    /// `None` for a label that only a pod's own labels could give it.
    pub fn meaning(self, vantage: Vantage, label: &str) -> Option<Meaning<'a>> {
        let tables = [self.exporter.labels, self.exporter.optional_labels, vantage.labels(), vantage.optional_labels()];
        let listed = || tables.into_iter().flatten().find(|(name, _)| *name == label).map(|(_, meaning)| *meaning);
        Meaning::parse(&self.description["labels"][label]).or_else(listed)
    }

    /// The labels that its series have whatever the query says, apart from a pod's own.
    pub fn labels(self, vantage: Vantage) -> impl Iterator<Item = &'a str> {
        let listed = self.exporter.labels.iter().chain(vantage.labels()).map(|(name, _)| *name);
        self.description["labels"]
            .entries("")
            .map(|(name, _)| name.as_str())
            .chain(listed.map(|name| -> &'a str { name }))
    }

    /// What becomes of the requests that it counts.
    pub fn outcomes(self) -> &'static [Outcome] {
        match self.counts {
            Counts::Successes => &[Outcome::Succeeded],
            Counts::Failures => &[Outcome::Failed],
            _ => &[Outcome::Succeeded, Outcome::Failed],
        }
    }

    /// The finite upper bounds of its buckets.
    pub fn buckets(self) -> Vec<f64> {
        match self.description["buckets"].as_array() {
            Some(bounds) => bounds.iter().filter_map(Value::as_f64).collect(),
            None if self.exporter.name.is_empty() && self.counts == Counts::Milliseconds => {
                (self.exporter.buckets)().into_iter().map(|seconds| seconds * 1000.0).collect()
            }
            None => (self.exporter.buckets)(),
        }
    }
}

/// The ways in which an upper bound is written: clients differ on whether a whole one ends in `.0`.
pub(super) fn spellings(bound: f64) -> Vec<String> {
    [format_value(bound)].into_iter().chain((bound.fract() == 0.0).then(|| format!("{bound:.1}"))).collect()
}
