//! How a measurement, a metric, an AnalysisRun or an Experiment stands.

use sai_lang::korean::Korean;

use crate::views::{
    AnalysisMetric, AnalysisRun, AnalysisTemplate, AnalysisTemplateRef, ClusterAnalysisTemplate, IntOrString,
    Measurement, MetricResult,
};
use crate::{ObjectRef, words};

words! {
    /// From the best to the worst.
    pub enum AnalysisPhase { Successful, Running, Pending, Inconclusive, Error, Failed }
}

words! {
    /// The phases that are final, from the best to the worst.
    pub enum Verdict { Successful, Inconclusive, Error, Failed }
}

impl Verdict {
    pub fn of(phase: Option<AnalysisPhase>) -> Option<Verdict> {
        Verdict::ALL.iter().copied().find(|verdict| Some(verdict.phase()) == phase)
    }

    pub fn phase(self) -> AnalysisPhase {
        match self {
            Verdict::Successful => AnalysisPhase::Successful,
            Verdict::Inconclusive => AnalysisPhase::Inconclusive,
            Verdict::Error => AnalysisPhase::Error,
            Verdict::Failed => AnalysisPhase::Failed,
        }
    }
}

impl Korean for Verdict {
    fn korean(&self) -> String {
        let word = match self {
            Verdict::Successful => "성공",
            Verdict::Inconclusive => "판정 보류",
            Verdict::Error => "오류",
            Verdict::Failed => "실패",
        };
        format!("{word}({self})")
    }
}

impl AnalysisRun {
    pub fn verdict(&self) -> Option<Verdict> {
        Verdict::of(self.status().phase())
    }

    /// Absent before the metric's first measurement.
    pub fn result_of(&self, metric: &str) -> &MetricResult {
        self.status().metric_results().iter().find(|result| result.name() == metric).unwrap_or(MetricResult::absent())
    }
}

impl MetricResult {
    pub fn verdict(&self) -> Option<Verdict> {
        Verdict::of(self.phase())
    }

    /// Absent when there is none.
    pub fn latest(&self) -> &Measurement {
        self.measurements().last().unwrap_or(Measurement::absent())
    }
}

impl IntOrString {
    /// Go's `IntValue`: a string is read as a number, so that an argument can fill it. Anything else counts as 0.
    pub fn count(&self) -> i64 {
        self.int().or_else(|| self.text()?.parse().ok()).unwrap_or(0)
    }
}

impl AnalysisMetric {
    /// The names of its providers, simulated or not. A valid metric has one.
    pub fn provider_names(&self) -> impl Iterator<Item = &str> {
        let providers = self.provider().json().as_object().into_iter().flatten();
        providers.flat_map(|(name, settings)| {
            let plugins = settings.as_object().filter(|_| name == "plugin").map(serde_json::Map::len);
            std::iter::repeat_n(name.as_str(), plugins.unwrap_or(usize::from(!settings.is_null())))
        })
    }

    /// The query or the URL that its provider is sent. Empty if it has neither.
    pub fn request(&self) -> &str {
        let settings: &Self = self.provider().view_at(self.provider_names().next().unwrap_or_default());
        // Datadog's second API takes several queries, each under a name.
        let queries = settings.json()["queries"].as_object().filter(|queries| queries.len() == 1);
        let only =
            queries.and_then(|queries| queries.values().next()?.as_str()).filter(|_| !settings.has_at("formula"));
        settings.optional_text_at("url").or(only).unwrap_or(settings.text_at("query"))
    }

    /// Each under its field's name. An empty one is not there.
    pub fn conditions(&self) -> [(&'static str, &str); 2] {
        [("successCondition", self.success_condition()), ("failureCondition", self.failure_condition())]
    }

    pub fn is_range_query(&self) -> bool {
        self.provider().prometheus().has_range_query()
    }
}

impl AnalysisTemplateRef {
    pub fn target(&self, namespace: &str) -> ObjectRef {
        match self.cluster_scope() {
            true => ClusterAnalysisTemplate::address("", self.template_name()),
            false => AnalysisTemplate::address(namespace, self.template_name()),
        }
    }
}
