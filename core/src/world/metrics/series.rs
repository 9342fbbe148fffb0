//! The series that a selector matches.
//!
//! Where a query only adds them up, the pods of one version are one series, which has only the labels that the sum is by.
//! So the usual query costs the same for a thousand pods as for one.

use std::collections::BTreeMap;
use std::rc::Rc;

use sai_lang::effort;
use sai_lang::promql::{Error, Labels, NAME_LABEL, Selector, Series, Source};
use sai_lang::time::Time;

use super::counter::{Counter, Reading, Scrapes, Term, scrape_number};
use super::exporters::Vantage;
use super::family::{Family, Part, spellings};
use super::meaning::{Meaning, Outcome, pick, sanitized};
use super::origin::{Origin, Strand};
use super::{SCRAPE_SECONDS, Survey};
use crate::limits;
use crate::world::version::Answering;

/// A selector, and one place where its metric is counted.
#[derive(Clone, Copy)]
pub(super) struct Probe<'a> {
    pub selector: &'a Selector,
    pub family: Family<'a>,
    pub vantage: Vantage,
}

impl<'a> Probe<'a> {
    pub fn all(selector: &'a Selector, family: Family<'a>) -> impl Iterator<Item = Probe<'a>> {
        family.exporter.vantages.iter().map(move |&vantage| Probe { selector, family, vantage })
    }

    pub fn meaning(self, label: &str) -> Option<Meaning<'a>> {
        self.family.meaning(self.vantage, label)
    }

    /// The labels that it has matchers for, apart from the name and a bucket's bound.
    pub fn matched(self) -> impl Iterator<Item = &'a str> {
        let labels = self.selector.matchers.iter().map(|matcher| matcher.label.as_str());
        labels.filter(move |label| *label != NAME_LABEL && (*label != "le" || self.family.part != Part::Bucket))
    }

    pub fn names_pod(self) -> bool {
        self.vantage.is_in_pod() && self.matched().any(|label| self.meaning(label).is_some_and(Meaning::tells_pod))
    }

    /// The first label whose matchers rule out this outcome.
    pub fn against(self, outcome: Outcome) -> Option<&'a str> {
        self.matched().find(|label| {
            let values = self.meaning(label).and_then(|meaning| meaning.of_outcome(outcome));
            values.is_some_and(|values| pick(&self.selector.matchers, label, values).is_none())
        })
    }

    /// Each bucket that it matches: its `le`, and its bound.
    pub fn buckets(self) -> Vec<(String, f64)> {
        let bounds = self.family.buckets().into_iter().chain([f64::INFINITY]);
        bounds.filter_map(|bound| Some((pick(&self.selector.matchers, "le", spellings(bound))?, bound))).collect()
    }

    fn readings(self) -> Vec<(Option<String>, Reading)> {
        let unit = self.family.counts.unit();
        // The margin keeps a latency that lies on a bound within it.
        let within = |bound: f64| Reading::Within { bound_ms: bound * unit + 1e-9 };
        match self.family.part {
            Part::Count => vec![(None, within(f64::INFINITY))],
            Part::Sum => vec![(None, Reading::Sum { unit })],
            Part::Max => vec![(None, Reading::Max { unit })],
            Part::Bucket => self.buckets().into_iter().map(|(le, bound)| (Some(le), within(bound))).collect(),
        }
    }
}

/// What keeps two counters apart whose labels are the same.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Keeper<'a> {
    Pod(&'a str),
    Stream(usize),
    Proxy,
}

impl<'a> Survey<'a> {
    /// Whether a label's matchers rule out an origin, whatever the outcome.
    pub(super) fn rules_out(&self, probe: Probe, label: &str, origin: &Origin) -> bool {
        let meaning = probe.meaning(label);
        !meaning.is_some_and(|meaning| meaning.tells_outcome() || meaning == Meaning::Any)
            && pick(&probe.selector.matchers, label, self.values(meaning, probe.vantage, label, origin)).is_none()
    }

    pub(super) fn matches(&self, probe: Probe, origin: &Origin) -> bool {
        self.sees(probe.vantage, origin) && !probe.matched().any(|label| self.rules_out(probe, label, origin))
    }

    fn labels(&self, probe: Probe, origin: &Origin, outcome: Outcome) -> Labels {
        let names: Vec<String> = probe.selector.summed_by.clone().unwrap_or_else(|| {
            let own =
                origin.pod.labels().keys().filter(|_| probe.vantage.is_in_pod()).map(|key| sanitized(key).collect());
            // A real series has `status` or `code`, not both. Setting one aside must not leave the other to split a sum.
            let is_status = |label: &str| probe.meaning(label) == Some(Meaning::Status);
            let drops_status = self.dropped.iter().copied().any(is_status);
            let is_twin = |label: &str| drops_status && is_status(label) && self.dropped.iter().all(|it| *it != label);
            let listed = probe.family.labels(probe.vantage).filter(|label| !is_twin(label)).map(str::to_owned);
            listed.chain(self.mentioned.iter().map(|label| (*label).to_owned())).chain(own).collect()
        });
        let labelled = |label: String| {
            let meaning = probe.meaning(&label);
            let values = meaning.and_then(|meaning| meaning.of_outcome(outcome));
            let values = values.unwrap_or_else(|| self.values(meaning, probe.vantage, &label, origin));
            let value = pick(&probe.selector.matchers, &label, values).filter(|value| !value.is_empty())?;
            Some((label, value))
        };
        names.into_iter().filter_map(labelled).collect()
    }

    /// Each with its labels, the oldest first.
    fn counters(&self, probe: Probe, since: Time) -> Result<Vec<(Labels, Counter<'a>)>, Error> {
        let tells = |label: &str, test: fn(Meaning) -> bool| probe.meaning(label).is_some_and(test);
        let sums_pods =
            probe.selector.summed_by.as_ref().is_some_and(|by| !by.iter().any(|it| tells(it, |it| it.tells_pod())));
        let by_pod = probe.vantage.is_in_pod() && !sums_pods || probe.names_pod();
        let by_outcome = probe.family.labels(probe.vantage).any(|label| tells(label, |it| it.tells_outcome()))
            || self.mentioned.iter().any(|label| tells(label, |it| it.tells_outcome()));
        let is_wanted = |outcome: &Outcome| probe.against(*outcome).is_none();
        let served: Vec<_> = probe.family.outcomes().iter().copied().filter(is_wanted).collect();
        let unserved: Vec<_> = [Outcome::Unserved].into_iter().filter(is_wanted).collect();
        let (mut counters, mut places) = (Vec::new(), BTreeMap::new());
        let strands = self.strands(by_pod);
        effort::count(strands.len());
        for strand in
            strands.into_iter().filter(|it| it.stay.and_then(|stay| stay.until).is_none_or(|until| until >= since))
        {
            let (origin, end) = (self.origin(strand), strand.lane.course.end);
            if !self.matches(probe, &origin) {
                continue;
            }
            let answering = end.map_or(Answering { error_rate: 1.0, latency_ms: 0.0 }, |(_, group)| {
                self.traffic.roster.groups[group].answering
            });
            for &outcome in if end.is_some() { &served } else { &unserved } {
                let keeper = match (strand.stay, end) {
                    (Some(stay), _) => Keeper::Pod(&stay.pod),
                    (_, Some((stream, _))) if probe.vantage.is_in_pod() => Keeper::Stream(stream),
                    _ => Keeper::Proxy,
                };
                let labels = self.labels(probe, &origin, outcome);
                let apart = (by_outcome && probe.selector.summed_by.is_some()).then_some(outcome);
                let place = *places.entry((keeper, apart, labels.clone())).or_insert(counters.len());
                if place == counters.len() {
                    counters.push((labels, Counter { terms: Vec::new() }));
                }
                counters[place].1.terms.push(Term { strand, answering, outcome });
            }
            if counters.len() > limits::QUERY_SERIES {
                return Err(Error::TooLarge);
            }
        }
        Ok(counters)
    }

    /// Since when no scrape finds a strand under these labels: its pods are gone, or other Services select them.
    fn gone_since(&self, Strand { lane, stay }: Strand<'a>) -> Option<Time> {
        let is_deserted = lane.course.end.is_some_and(|(_, group)| self.traffic.roster.groups[group].pods == 0);
        let ended = lane.history.still_since().filter(|_| is_deserted || self.is_reselected(lane));
        ended.into_iter().chain(stay.and_then(|stay| stay.until)).min()
    }
}

impl Source for Survey<'_> {
    fn select(&self, selector: &Selector, from: f64, to: f64) -> Result<Vec<Series<'_>>, Error> {
        let mut series: Vec<Series> = Vec::new();
        let Some(family) = Family::of(self.scene.world, selector) else { return Ok(series) };
        let first = scrape_number(from).ceil().max(0.0) as i64;
        let last = (scrape_number(to).floor() as i64).min(self.scene.now.0 / SCRAPE_SECONDS);
        for probe in Probe::all(selector, family) {
            let readings = probe.readings();
            for (mut labels, counter) in self.counters(probe, Time(first.saturating_mul(SCRAPE_SECONDS)))? {
                let is_pooled = counter.terms.iter().all(|term| term.strand.stay.is_none());
                let lasts = !probe.vantage.is_in_pod() || is_pooled && family.exporter.outlives_pods;
                let mut ends = counter.terms.iter().map(|term| if lasts { None } else { self.gone_since(term.strand) });
                let final_scrape = ends.try_fold(0, |latest, end| Some((end?.0 / SCRAPE_SECONDS).max(latest)));
                let is_gone = final_scrape.is_some_and(|scrape| scrape < last);
                let last = last.min(final_scrape.unwrap_or(last));
                let Some(first) = counter.first_scrape(family.description["fromZero"] == true, first, last) else {
                    continue;
                };
                labels.extend(selector.value_of(NAME_LABEL).map(|name| (NAME_LABEL.to_owned(), name.to_owned())));
                let counter = Rc::new(counter);
                for (le, reading) in &readings {
                    let mut labels = labels.clone();
                    labels.extend(le.clone().map(|le| ("le".to_owned(), le)));
                    series.push((
                        labels,
                        Box::new(Scrapes { counter: counter.clone(), reading: *reading, first, last, is_gone }),
                    ));
                }
                if series.len() > limits::QUERY_SERIES {
                    return Err(Error::TooLarge);
                }
            }
        }
        Ok(series)
    }
}
