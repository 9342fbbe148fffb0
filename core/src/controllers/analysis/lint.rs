//! What can be seen to be wrong with a template or a run before it runs, for the editor.

use sai_kinds::views::AnalysisRun;
use sai_lang::expr;
use sai_lang::promql::{self, Query};
use serde_json::Value;

use super::metric;
use crate::korean::analysis as korean;

pub(crate) struct Finding {
    pub path: String,
    /// What the real program would say. Empty when the fault is the simulator's.
    pub message: String,
    /// In Korean.
    pub explanation: String,
    pub unsupported: bool,
}

pub(crate) fn lint(object: &Value) -> Vec<Finding> {
    let mut findings = Vec::new();
    // A template has its metrics in the same place.
    for (index, spec) in AnalysisRun::of(object).spec().metrics().iter().enumerate() {
        let mut report = |field: &str, message: String, explanation: String| {
            let path = format!("spec.metrics[{index}].{field}");
            findings.push(Finding { path, unsupported: message.is_empty(), message, explanation });
        };
        // What an argument will fill in cannot be judged yet.
        let is_open = |text: &str| text.contains("{{");
        let numbers = [
            spec.count(),
            spec.failure_limit(),
            spec.inconclusive_limit(),
            spec.consecutive_error_limit(),
            spec.consecutive_success_limit(),
        ];
        let mut settings =
            numbers.iter().filter_map(|number| number.text()).chain([spec.interval(), spec.initial_delay()]);
        if let Some((field, message)) = metric::flaw(spec).filter(|_| !settings.any(is_open)) {
            report(field, message, korean::invalid_metric());
        }
        for (field, condition) in spec.conditions() {
            let is_read = !condition.is_empty() && !is_open(condition) && !spec.provider().has_job();
            if let Some(error) = is_read.then(|| expr::check_condition(condition).err()).flatten() {
                let message = if let expr::Error::Invalid(message) = &error { message.clone() } else { String::new() };
                report(field, message, korean::condition_problem(&error));
            }
        }
        let query = spec.provider().prometheus().query();
        match spec.provider().prometheus().has_query().then(|| Query::parse(query)) {
            Some(Err(promql::Error::Parse(_))) if is_open(query) && !tags_are_quoted(query) => {}
            Some(Err(error)) => {
                let message = if let promql::Error::Parse(message) = &error { message.clone() } else { String::new() };
                report("provider.prometheus.query", message, korean::query_problem(&error));
            }
            _ => {}
        }
    }
    findings
}

/// Tags that stand inside a label's value leave the query's shape as it is.
fn tags_are_quoted(query: &str) -> bool {
    query.split('"').step_by(2).all(|outside| !outside.contains("{{"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    /// The fields that are objected to, each with whether the fault is the simulator's.
    fn found(query: &str, settings: Value) -> Vec<(String, bool)> {
        let mut metric = json!({"name": "m", "provider": {"prometheus": {"query": query}}});
        sai_lang::json::merge_patch(&mut metric, &settings);
        let findings = lint(&json!({"spec": {"metrics": [metric]}})).into_iter();
        findings.map(|finding| (finding.path.replace("spec.metrics[0].", ""), finding.unsupported)).collect()
    }

    #[test]
    fn certain_mistakes_are_found() {
        for (query, settings, field, unsupported) in [
            ("up", json!({"count": 2}), "count", false),
            ("up", json!({"successCondition": "reslt[0] < 1"}), "successCondition", false),
            ("up", json!({"failureCondition": "now() > 1"}), "failureCondition", true),
            ("sum(up{version=\"{{args.version}}\"}", json!({}), "provider.prometheus.query", false),
            ("up @ 1", json!({}), "provider.prometheus.query", true),
        ] {
            assert_eq!(found(query, settings), [(field.to_owned(), unsupported)]);
        }
    }

    #[test]
    fn what_depends_on_an_argument_or_on_the_result_is_left_alone() {
        for (query, settings) in [
            ("rate(up[{{args.window}}])", json!({"count": 2, "interval": "{{args.every}}"})),
            ("up", json!({"successCondition": "result[0] < {{args.limit}}", "failureCondition": "result > 1"})),
            ("up", json!({"successCondition": "result.ok", "failureCondition": "result == 'down'"})),
        ] {
            assert_eq!(found(query, settings), []);
        }
    }
}
