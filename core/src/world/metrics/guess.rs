//! Fills in the form in which a learner describes a metric, from what the query shows of it. The guess decides nothing
//! until the learner has confirmed it.

use sai_lang::promql::{Matcher, NAME_LABEL, Selector};
use serde_json::{Value, json};

use super::exporters::{OWN, Vantage};
use super::family::{Counts, Family, Part, split_suffix};
use super::meaning::{Meaning, pick};
use super::series::Probe;
use super::{Survey, Unmodelled};
use crate::limits;

const FAILURE_WORDS: [&str; 4] = ["err", "fail", "exception", "5xx"];
const SUCCESS_WORDS: [&str; 3] = ["success", "succeed", "2xx"];

fn mentions(text: &str, words: &[&str]) -> bool {
    words.iter().any(|word| text.to_lowercase().contains(word))
}

/// What a metric is called without a histogram's suffix, and what it counts, if it is a counter or a histogram at all.
fn guess_family(metric: &str, is_rated: bool) -> Option<Family<'_>> {
    let is_timed = |name: &str| mentions(name, &["second", "duration", "latency", "time", "_ms"]);
    let histogram =
        split_suffix(metric).filter(|(name, part)| *part == Part::Bucket || *part != Part::Max && is_timed(name));
    let (name, part, counts) = match histogram {
        Some((name, part)) if mentions(name, &["milli", "_ms"]) => (name, part, Counts::Milliseconds),
        Some((name, part)) => (name, part, Counts::Seconds),
        None if !is_rated && !metric.ends_with("_total") && !metric.ends_with("_count") => return None,
        // These count something other than requests.
        None if mentions(metric, &["seconds_total", "bytes", "restarts"]) => return None,
        None if mentions(metric, &FAILURE_WORDS) => (metric, Part::Count, Counts::Failures),
        None if mentions(metric, &SUCCESS_WORDS) => (metric, Part::Count, Counts::Successes),
        None => (metric, Part::Count, Counts::Requests),
    };
    Some(Family { name, part, counts, exporter: &OWN, description: &Value::Null })
}

/// The meaning of a label whose matcher looks as if it told successes from failures.
fn guess_outcome(matcher: &Matcher) -> Option<Value> {
    let divides = |[success, failure]: [&str; 2]| matcher.accepts(success) != matcher.accepts(failure);
    let is_plain = matcher.pattern.is_none();
    let words = |success: &str, failure: &str| json!({"success": success, "failure": failure});
    let value = matcher.value.as_str();
    Some(match value {
        "2" | "5" if mentions(&matcher.label, &["class"]) => words("2", "5"),
        _ if divides(["200", "500"]) => "status".into(),
        _ if divides(["2xx", "5xx"]) => "statusClass".into(),
        _ if !is_plain && mentions(&matcher.label, &["status", "code"]) && !matcher.accepts("200") => {
            let mut codes = (501..600).chain(400..500).map(|code: i32| code.to_string());
            words("200", &codes.find(|code| matcher.accepts(code))?)
        }
        _ if !is_plain => return None,
        "true" | "false" if mentions(&matcher.label, &FAILURE_WORDS) => words("false", "true"),
        "true" | "false" if mentions(&matcher.label, &SUCCESS_WORDS) => words("true", "false"),
        _ if value.len() == 3 && value.starts_with(['4', '5']) && mentions(&matcher.label, &["status", "code"]) => {
            words("200", value)
        }
        _ if mentions(value, &FAILURE_WORDS) => words("success", value),
        _ if mentions(value, &SUCCESS_WORDS) || value.eq_ignore_ascii_case("ok") => words(value, "error"),
        _ => return None,
    })
}

impl<'a> Survey<'a> {
    /// The name under which the world would keep a description of the selector's metric, and a likely one.
    pub fn form(&self, selector: &'a Selector, lack: &Unmodelled) -> Option<(String, Value)> {
        let is_rated = self.query.rates(selector);
        let known = Family::of(self.scene.world, selector);
        let family = known.or_else(|| guess_family(selector.value_of(NAME_LABEL)?, is_rated))?;
        // A description helps only where some pod could have the metric.
        if matches!(lack, Unmodelled::Uncounted { .. } | Unmodelled::Combination { .. })
            || !self.any_prospect(&mut |_| true)
        {
            return None;
        }
        let is_own = |other: &&Selector| {
            other
                .value_of(NAME_LABEL)
                .is_some_and(|name| name == family.name || split_suffix(name).is_some_and(|it| it.0 == family.name))
        };
        let selectors: Vec<_> = self.query.selectors().into_iter().filter(is_own).collect();
        let mut form = if family.description.is_object() { family.description.clone() } else { json!({}) };
        form["counts"] = family.counts.word().into();
        for selector in &selectors {
            for matcher in
                selector.matchers.iter().filter(|matcher| ![NAME_LABEL, "le"].contains(&matcher.label.as_str()))
            {
                if self.is_in_doubt(selector, family, &matcher.label) && !form["labels"][&matcher.label].is_object() {
                    // `status!~"4.."` must not undo what `status=~"5.."` has shown.
                    let earlier = &form["labels"][&matcher.label];
                    let earlier = Meaning::parse(earlier).is_some_and(Meaning::tells_outcome).then(|| earlier.clone());
                    let meaning = guess_outcome(matcher).or(earlier);
                    let meaning = meaning.unwrap_or_else(|| self.guess_origin(selector, family, &matcher.label).into());
                    form["labels"][&matcher.label] = meaning;
                }
            }
        }
        for label in self.query.grouping_labels() {
            if label != "le" && !self.has_label(family, label) && form["labels"][label].is_null() {
                form["labels"][label] = "any".into();
            }
        }
        let wanted = selectors.iter().filter_map(|selector| selector.value_of("le")?.parse::<f64>().ok());
        let mut buckets: Vec<f64> = wanted.filter(|bound| bound.is_finite()).collect();
        if family.counts.is_histogram() && (known.is_none() || !buckets.is_empty()) {
            buckets.extend(family.buckets());
            buckets.truncate(limits::HISTOGRAM_BUCKETS);
            buckets.sort_by(f64::total_cmp);
            buckets.dedup();
            form["buckets"] = buckets.into();
        }
        Some((family.name.to_owned(), form))
    }

    fn is_in_doubt(&self, selector: &Selector, family: Family, label: &str) -> bool {
        let is_refused = |probe: Probe| {
            family.outcomes().iter().all(|outcome| {
                let values = probe.meaning(label).and_then(|meaning| meaning.of_outcome(*outcome));
                values.is_some_and(|values| pick(&selector.matchers, label, values).is_none())
            })
        };
        !self.has_label(family, label)
            || Probe::all(selector, family).any(is_refused)
            || self.is_unmatched(selector, family, label)
    }

    /// The first meaning under which the label has the value that the query asks for.
    fn guess_origin(&self, selector: &Selector, family: Family, label: &str) -> &'static str {
        let is_told = selector.matchers.iter().any(|it| it.label == label && !it.is_negative() && !it.accepts(""));
        let fits = |word: &&str| {
            let is_passed = |origin: &super::origin::Origin| {
                pick(&selector.matchers, label, self.values(Meaning::named(word), Vantage::Pod, label, origin))
                    .is_some()
            };
            is_told
                && family.exporter.vantages.contains(&Vantage::Pod)
                && self.any_prospect(&mut |origin| is_passed(origin))
        };
        ["hash", "version", "workload", "service", "namespace", "pod"].into_iter().find(fits).unwrap_or("any")
    }
}
