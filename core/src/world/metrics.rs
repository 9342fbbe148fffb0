//! What Prometheus has scraped from the pods: request counters and a latency histogram, sampled from the traffic's
//! history when a query asks.

use sai_lang::promql::{Answer, Error, Gap, Labels, Matcher, NAME_LABEL, Query, Source, Window, format_value};
use sai_lang::time::Time;

use super::traffic::{
    BUCKETS, DEPLOYMENT_HASH, FAILED, FIRST_BUCKET, History, ROLLOUT_HASH, SECONDS_SPENT, SUCCEEDED, Traffic,
};

const SCRAPE_SECONDS: i64 = 5;

const REQUESTS: &str = "http_requests_total";
const LATENCY_BUCKET: &str = "http_request_duration_seconds_bucket";
const LATENCY_SUM: &str = "http_request_duration_seconds_sum";
const LATENCY_COUNT: &str = "http_request_duration_seconds_count";

/// Every metric that the world emits.
pub const METRICS: [&str; 4] = [REQUESTS, LATENCY_BUCKET, LATENCY_SUM, LATENCY_COUNT];
/// Every label that those have. A Deployment's pods have [`DEPLOYMENT_HASH`] in place of the second.
pub const LABELS: [&str; 4] = ["version", ROLLOUT_HASH, "status", "le"];

const STATUSES: [&str; 2] = ["200", "500"];
/// What real pods often have as their `version`.
const ROLES: [&str; 7] = ["canary", "stable", "baseline", "preview", "active", "blue", "green"];

/// What a query asks for that real pods may well expose, and ours do not.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Unmodelled<'a> {
    Metric(&'a str),
    Label {
        name: &'a str,
        known: Vec<&'static str>,
    },
    /// An upper bound of the latency histogram.
    Bucket(&'a str),
    /// Statuses of which none is ours.
    Status(&'a str),
    /// A version that is named by its role, and not by an image's tag.
    Role(&'a str),
}

/// What a selector asks of a label, if that rules out all these values.
fn rules_out<'a>(matchers: &'a [Matcher], label: &str, values: &[impl AsRef<str>]) -> Option<&'a str> {
    let mut own = matchers.iter().filter(|matcher| matcher.label == label);
    let accepts_any = values.iter().any(|value| own.clone().all(|matcher| matcher.accepts(value.as_ref())));
    own.next().filter(|_| !accepts_any).map(|matcher| matcher.value.as_str())
}

/// `is_tag` says whether an image in the cluster has this tag.
pub(crate) fn unmodelled(query: &Query, is_tag: impl Fn(&str) -> bool) -> Option<Unmodelled<'_>> {
    let [version, hash, status, bound] = LABELS;
    let mut selected = Vec::new();
    for (written, matchers) in query.selectors() {
        let value_of = |label: &str| {
            let exact = matchers.iter().find(|matcher| matcher.label == label && matcher.sign == "=");
            exact.map(|matcher| matcher.value.as_str())
        };
        let metric = value_of(NAME_LABEL).unwrap_or(written);
        let known = match metric {
            REQUESTS => vec![version, hash, status],
            LATENCY_BUCKET => vec![version, hash, bound],
            LATENCY_SUM | LATENCY_COUNT => vec![version, hash],
            _ => return Some(Unmodelled::Metric(metric)),
        };
        // Only a histogram's buckets have bounds, wherever they come from.
        let is_settled = |label: &str| known.contains(&label) || [NAME_LABEL, bound, DEPLOYMENT_HASH].contains(&label);
        if let Some(name) = matchers.iter().map(|matcher| matcher.label.as_str()).find(|label| !is_settled(label)) {
            return Some(Unmodelled::Label { name, known });
        }
        let bounds: Vec<_> = BUCKETS.into_iter().map(format_value).chain(["+Inf".to_owned()]).collect();
        if let Some(value) = rules_out(matchers, bound, &bounds).filter(|_| metric == LATENCY_BUCKET) {
            return Some(Unmodelled::Bucket(value));
        }
        if let Some(value) = rules_out(matchers, status, &STATUSES) {
            return Some(Unmodelled::Status(value));
        }
        if let Some(role) = value_of(version).filter(|value| ROLES.contains(value) && !is_tag(value)) {
            return Some(Unmodelled::Role(role));
        }
        selected.extend(known);
    }
    let is_unknown =
        |label: &&str| !selected.is_empty() && !selected.contains(label) && ![bound, DEPLOYMENT_HASH].contains(label);
    let name = query.grouping_labels().into_iter().find(is_unknown)?;
    Some(Unmodelled::Label { name, known: LABELS.into_iter().filter(|label| selected.contains(label)).collect() })
}

/// Answers a query at this instant.
pub(crate) fn evaluate(query: &Query, traffic: &Traffic, now: Time) -> Result<(Answer, Option<Gap>), Error> {
    // A real query never falls exactly on a scrape. If ours did, a range would hold one sample more than it should.
    query.evaluate(&Scraped { traffic, now }, now.0 as f64 + 0.5)
}

/// What a series counts.
#[derive(Clone, Copy)]
enum Counter {
    Status(usize),
    Requests,
    Within(usize),
    SecondsSpent,
}

impl Counter {
    fn value(self, history: &History, time: Time) -> f64 {
        let requests = || history.count(SUCCEEDED, time) + history.count(FAILED, time);
        match self {
            Counter::Status(which) => history.count(which, time) as f64,
            Counter::Requests => requests() as f64,
            Counter::Within(bucket) => history.count(FIRST_BUCKET + bucket, time).min(requests()) as f64,
            Counter::SecondsSpent => history.amount(SECONDS_SPENT, time),
        }
    }

    /// A series exists once it has counted a request. A histogram's series all appear together.
    fn exists(self, history: &History, time: Time) -> bool {
        let first_counted = if let Counter::Status(_) = self { self } else { Counter::Requests };
        first_counted.value(history, time) > 0.0
    }

    /// The samples of the scrapes that are numbered `first..=last`.
    fn window(self, history: &History, mut first: i64, last: i64) -> Option<Window> {
        let time = |scrape: i64| Time(scrape * SCRAPE_SECONDS);
        if first > last || !self.exists(history, time(last)) {
            return None;
        }
        let mut existing = last;
        while first < existing {
            let middle = first.midpoint(existing);
            if self.exists(history, time(middle)) { existing = middle } else { first = middle + 1 }
        }
        let sample = |scrape: i64| (time(scrape).0 as f64, self.value(history, time(scrape)));
        Some(Window {
            samples: last.abs_diff(first) + 1,
            first: sample(first),
            before_last: sample(last - 1),
            last: sample(last),
            lost_to_resets: 0.0,
        })
    }
}

struct Scraped<'a> {
    traffic: &'a Traffic,
    now: Time,
}

impl Source for Scraped<'_> {
    fn select(&self, wanted: &dyn Fn(&Labels) -> bool, from: f64, to: f64) -> Vec<(Labels, Window)> {
        let first = (from.max(0.0) / SCRAPE_SECONDS as f64).ceil() as i64;
        let last = (to.min(self.now.0 as f64) / SCRAPE_SECONDS as f64).floor() as i64;
        let [version, _, status, bound] = LABELS;
        let mut found = Vec::new();
        for stream in self.traffic.streams.iter() {
            let mut offer = |metric: &str, label: &str, value: &str, counter: Counter| {
                let mut labels = Labels::new();
                for (name, value) in [
                    (NAME_LABEL, metric),
                    (version, &stream.version),
                    (stream.hash_label, &stream.hash),
                    (label, value),
                ] {
                    if !value.is_empty() {
                        labels.insert(name.to_owned(), value.to_owned());
                    }
                }
                if wanted(&labels) {
                    found.extend(counter.window(&stream.history, first, last).map(|window| (labels, window)));
                }
            };
            offer(REQUESTS, status, "200", Counter::Status(SUCCEEDED));
            offer(REQUESTS, status, "500", Counter::Status(FAILED));
            for (bucket, seconds) in BUCKETS.into_iter().enumerate() {
                offer(LATENCY_BUCKET, bound, &format_value(seconds), Counter::Within(bucket));
            }
            offer(LATENCY_BUCKET, bound, "+Inf", Counter::Requests);
            offer(LATENCY_SUM, "", "", Counter::SecondsSpent);
            offer(LATENCY_COUNT, "", "", Counter::Requests);
        }
        found
    }
}
