//! Whether the traffic can answer a query at all. Where a real Prometheus may well have series that ours lacks, an empty
//! result would be a wrong one.

use std::collections::BTreeSet;

use sai_kinds::{deployment, rollout};
use sai_lang::promql::{NAME_LABEL, Selector};

use super::Survey;
use super::exporters::EXPORTERS;
use super::family::{Family, Part};
use super::meaning::{Meaning, sanitized};
use super::origin::Origin;
use super::series::Probe;

const MOST_VALUES_NAMED: usize = 6;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Unmodelled {
    Metric {
        name: String,
        known: Vec<String>,
    },
    Label {
        name: String,
        known: Vec<String>,
    },
    /// Upper bounds of which none is the histogram's.
    Bucket {
        wanted: String,
        known: Vec<f64>,
    },
    /// Matchers that neither a success nor a failure passes.
    Status {
        matcher: String,
    },
    /// A matcher that no series passes, and the values that its label has.
    Value {
        matcher: String,
        known: Vec<String>,
    },
    /// Each matcher passes some series, but none passes all.
    Combination {
        selector: String,
    },
    /// No request comes past whatever would count it.
    Uncounted {
        metric: String,
    },
}

fn written(selector: &Selector, label: &str) -> String {
    let own = selector.matchers.iter().filter(|matcher| matcher.label == label);
    own.map(|matcher| format!("{label}{}{:?}", matcher.sign, matcher.value)).collect::<Vec<_>>().join(",")
}

impl<'a> Survey<'a> {
    /// The first thing that the query asks for and the traffic lacks, with the selector that it belongs to.
    pub fn unmodelled(&self) -> Option<(&'a Selector, Unmodelled)> {
        let selectors = self.query.selectors();
        if let Some(found) = selectors.iter().find_map(|selector| Some((*selector, self.lack(selector)?))) {
            return Some(found);
        }
        let with_family = |selector: &&'a Selector| Some((*selector, Family::of(self.scene.world, selector)?));
        let families: Vec<_> = selectors.iter().filter_map(with_family).collect();
        let is_had = |label: &str| label == "le" || families.iter().any(|(_, family)| self.has_label(*family, label));
        let (selector, family) = *families.first()?;
        let label = self.query.grouping_labels().into_iter().find(|label| !is_had(label))?;
        Some((selector, unknown_label(family, label)))
    }

    fn lack(&self, selector: &Selector) -> Option<Unmodelled> {
        let Some(family) = Family::of(self.scene.world, selector) else {
            let name = selector.value_of(NAME_LABEL).unwrap_or(&selector.written).to_owned();
            let suffixes = |is_histogram| if is_histogram { &["_bucket", "_sum", "_count"][..] } else { &[""][..] };
            let known = EXPORTERS.iter().flat_map(|exporter| {
                suffixes(exporter.counts.is_histogram()).iter().map(move |suffix| format!("{}{suffix}", exporter.name))
            });
            return Some(Unmodelled::Metric { name, known: known.collect() });
        };
        let probe = Probe::all(selector, family).next()?;
        if let Some(label) = probe.matched().find(|label| !self.has_label(family, label)) {
            return Some(unknown_label(family, label));
        }
        if family.part == Part::Bucket && probe.buckets().is_empty() {
            return Some(Unmodelled::Bucket { wanted: written(selector, "le"), known: family.buckets() });
        }
        let objections: Option<Vec<_>> = family.outcomes().iter().map(|outcome| probe.against(*outcome)).collect();
        if let Some(label) = objections.and_then(|mut labels| labels.pop()) {
            return Some(Unmodelled::Status { matcher: written(selector, label) });
        }
        let is_matched = |probe: Probe| self.any_origin(probe, &mut |origin| self.matches(probe, origin));
        (!Probe::all(selector, family).any(is_matched)).then(|| self.mismatch(selector, family))
    }

    pub(super) fn has_label(&self, family: Family, label: &str) -> bool {
        let is_called = |key: &str| sanitized(key).eq(label.chars());
        let vantages = family.exporter.vantages;
        let is_on_a_pod = || {
            let mut groups = self.traffic.roster.groups.iter();
            [rollout::HASH_LABEL, deployment::HASH_LABEL].into_iter().any(is_called)
                || groups.any(|group| sai_kinds::views::Pod::of(&group.sample).labels().keys().any(is_called))
                || self.any_prospect(&mut |origin| origin.pod.labels().keys().any(is_called))
        };
        vantages.iter().any(|vantage| family.meaning(*vantage, label).is_some())
            || vantages.iter().any(|vantage| vantage.is_in_pod()) && is_on_a_pod()
    }

    /// Whether `test` holds for something that has series, or will have with its first request.
    pub(super) fn any_origin(&self, probe: Probe, test: &mut dyn FnMut(&Origin) -> bool) -> bool {
        // What a Service selected once says nothing of whether requests reach what it selects now.
        let names_service =
            probe.matched().any(|it| matches!(probe.meaning(it), Some(Meaning::Service | Meaning::Job)));
        let mut test = |origin: &Origin| self.sees(probe.vantage, origin) && test(origin);
        let mut strands = self.strands(probe.names_pod()).into_iter().rev();
        strands.any(|strand| !(names_service && self.is_reselected(strand.lane)) && test(&self.origin(strand)))
            || self.any_prospect(&mut test)
    }

    /// Whether no series passes this label's matchers.
    pub(super) fn is_unmatched(&self, selector: &Selector, family: Family, label: &str) -> bool {
        !Probe::all(selector, family)
            .any(|probe| self.any_origin(probe, &mut |origin| !self.rules_out(probe, label, origin)))
    }

    fn mismatch(&self, selector: &Selector, family: Family) -> Unmodelled {
        let Some(counting) = Probe::all(selector, family).find(|probe| self.any_origin(*probe, &mut |_| true)) else {
            return Unmodelled::Uncounted { metric: family.name.to_owned() };
        };
        let Some(label) = counting.matched().find(|label| self.is_unmatched(selector, family, label)) else {
            return Unmodelled::Combination { selector: selector.written.clone() };
        };
        let mut known = BTreeSet::new();
        for probe in Probe::all(selector, family) {
            self.any_origin(probe, &mut |origin| {
                known.extend(self.values(probe.meaning(label), probe.vantage, label, origin));
                known.len() > MOST_VALUES_NAMED
            });
        }
        let known = known.into_iter().filter(|value| !value.is_empty()).take(MOST_VALUES_NAMED).collect();
        Unmodelled::Value { matcher: written(selector, label), known }
    }
}

fn unknown_label(family: Family, label: &str) -> Unmodelled {
    let listed = family.exporter.vantages.iter().flat_map(|vantage| family.labels(*vantage)).map(str::to_owned);
    let is_in_pod = family.exporter.vantages.iter().any(|vantage| vantage.is_in_pod());
    let known: BTreeSet<String> = listed.chain(is_in_pod.then(|| sanitized(rollout::HASH_LABEL).collect())).collect();
    Unmodelled::Label { name: label.to_owned(), known: known.into_iter().collect() }
}
