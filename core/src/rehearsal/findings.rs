//! The weak points of a gate, each read off the trials or the manifests, with its line and a way to mend it.

use std::ops::Range;

use regex_lite::{Captures, Regex};
use sai_kinds::ObjectRef;
use sai_kinds::views::{AnalysisMetric, AnalysisTemplate, AnalysisTemplateRef, Rollout};
use sai_lang::json::{Json, child_path, item_path};
use sai_lang::promql::{NAME_LABEL, Query};
use sai_lang::time::{go_duration, parse_duration};
use serde_json::{Value, json};

use super::fix::{Edit, Fix};
use super::release::Stage;
use super::{Case, Input, Outcome, Trial, chart};

const HASH_ARGUMENT: &str = "canary-hash";
const STEPS: &str = "spec.strategy.canary.steps";
const BACKGROUND: &str = "spec.strategy.canary.analysis";

#[derive(Clone, Debug, PartialEq)]
pub enum Flaw {
    NoAnalysis,
    Diluted { metric: String },
    EmptyResult { metric: String, only_when_quiet: bool },
    NoCondition { metric: String },
    CannotFail { metric: String, limit: i64, count: i64 },
    MeasuresTooLate { metric: String },
    NoAbortAtDeadline,
}

impl Flaw {
    pub fn id(&self) -> &'static str {
        match self {
            Flaw::NoAnalysis => "no-analysis",
            Flaw::Diluted { .. } => "diluted-query",
            Flaw::EmptyResult { .. } => "empty-result",
            Flaw::NoCondition { .. } => "no-condition",
            Flaw::CannotFail { .. } => "failure-limit",
            Flaw::MeasuresTooLate { .. } => "late-measurement",
            Flaw::NoAbortAtDeadline => "no-abort-at-deadline",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub flaw: Flaw,
    pub object: ObjectRef,
    pub path: String,
    /// The file and its line.
    pub place: Option<(String, usize)>,
    pub fix: Option<Fix>,
}

/// One metric, as one of the Rollout's analyses uses it.
struct Use<'a> {
    /// The path of the analysis in the Rollout.
    analysis: String,
    template: ObjectRef,
    declared: &'a AnalysisTemplate,
    path: String,
    metric: &'a AnalysisMetric,
}

struct Review<'a> {
    input: &'a Input,
    address: &'a ObjectRef,
    rollout: &'a Rollout,
    trials: &'a [Trial],
    uses: &'a [Use<'a>],
    findings: Vec<Finding>,
}

pub(super) fn all(input: &Input, stage: &Stage, trials: &[Trial]) -> Vec<Finding> {
    let (address, rollout) = (&stage.rollout, input.object(&stage.rollout).map_or(Rollout::absent(), Rollout::of));
    let uses = uses(input, rollout);
    let mut review = Review { input, address, rollout, trials, uses: &uses, findings: Vec::new() };
    let has_experiment = rollout.spec().strategy().canary().steps().iter().any(|step| step.has_experiment());
    if uses.is_empty() && !has_experiment && review.ended(Case::ERRORS, Outcome::Promoted).is_some() {
        review.add(Flaw::NoAnalysis, address, "spec.strategy".into(), Vec::new());
    }
    uses.iter().for_each(|used| review.metric(used));
    if review.ended(Case::Flawless, Outcome::Stuck).is_none()
        && review.ended(Case::Crash, Outcome::Stuck).is_some()
        && !rollout.spec().progress_deadline_abort()
    {
        let edit = Edit::put(address, "spec.progressDeadlineAbort", true.into());
        review.add(Flaw::NoAbortAtDeadline, address, "spec.strategy".into(), vec![edit]);
    }
    review.findings
}

fn uses<'a>(input: &'a Input, rollout: &Rollout) -> Vec<Use<'a>> {
    let steps = (0..rollout.spec().strategy().canary().steps().len())
        .map(|index| child_path(&item_path(STEPS, index), "analysis"));
    let others =
        [BACKGROUND, "spec.strategy.blueGreen.prePromotionAnalysis", "spec.strategy.blueGreen.postPromotionAnalysis"];
    let mut uses = Vec::new();
    for analysis in steps.chain(others.map(str::to_owned)) {
        for reference in rollout.json().at(&analysis)["templates"].items("") {
            let template = AnalysisTemplateRef::of(reference).target(rollout.namespace());
            let declared = input.object(&template).map_or(AnalysisTemplate::absent(), AnalysisTemplate::of);
            for (index, metric) in declared.spec().metrics().iter().enumerate() {
                let path = item_path("spec.metrics", index);
                uses.push(Use { analysis: analysis.clone(), template: template.clone(), declared, path, metric });
            }
        }
    }
    uses
}

impl<'a> Review<'a> {
    fn trial(&self, case: Case) -> Option<&'a Trial> {
        self.trials.iter().find(|trial| trial.case == case)
    }

    fn ended(&self, case: Case, outcome: Outcome) -> Option<&'a Trial> {
        self.trial(case).filter(|trial| trial.outcome == outcome)
    }

    fn add(&mut self, flaw: Flaw, object: &ObjectRef, path: String, edits: Vec<Edit>) {
        if self.findings.iter().all(|known| known.flaw != flaw) {
            let written =
                || self.input.source(object, &path).map(|it| (it.file.to_owned(), it.document.position(&path).0));
            let place = chart::place(self.input, object, &path).or_else(written);
            self.findings.push(Finding { flaw, object: object.clone(), path, place, fix: Fix::of(self.input, edits) });
        }
    }

    fn metric(&mut self, used: &Use) {
        let Use { template, path, metric: declared, .. } = used;
        let metric = declared.name().to_owned();
        let (query_path, query) =
            (format!("{path}.provider.prometheus.query"), declared.provider().prometheus().query());
        let decided = |case| self.trial(case).filter(|trial| trial.evidence.deciding.contains(&metric));
        let was_empty = |case| decided(case).is_some_and(|trial| trial.evidence.empty.contains(&metric));
        let (is_diluted, is_empty, is_empty_when_quiet) =
            (decided(Case::StableFails).is_some(), was_empty(Case::Flawless), was_empty(Case::Quiet));
        if is_diluted && !query.is_empty() {
            self.add(
                Flaw::Diluted { metric: metric.clone() },
                template,
                query_path.clone(),
                self.narrowing(used, &query_path),
            );
        }
        if is_empty || is_empty_when_quiet {
            let edits = filling(used, &query_path, is_empty);
            let flaw = Flaw::EmptyResult { metric: metric.clone(), only_when_quiet: !is_empty };
            self.add(flaw, template, query_path, edits);
        }
        let flawless = self.ended(Case::Flawless, Outcome::Promoted).map(|trial| trial.evidence.values.get(&metric));
        let judges_itself = declared.provider_names().any(|name| ["job", "web", "kayenta", "plugin"].contains(&name));
        if !judges_itself && declared.conditions().iter().all(|(_, condition)| condition.is_empty()) {
            // What a flawless version measures tells a rate of errors from one of successes.
            let condition = match flawless.flatten().map(String::as_str) {
                Some("[0]") => Some("result[0] < 0.05"),
                Some("[1]") => Some("result[0] >= 0.95"),
                _ => None,
            };
            let edit =
                condition.map(|condition| Edit::put(template, &child_path(path, "successCondition"), condition.into()));
            self.add(
                Flaw::NoCondition { metric: metric.clone() },
                template,
                child_path(path, "name"),
                Vec::from_iter(edit),
            );
        }
        let count = declared.count().int().filter(|count| *count > 0).or((!declared.has_interval()).then_some(1));
        if let Some((limit, count)) = declared.failure_limit().int().zip(count).filter(|(limit, count)| limit >= count)
        {
            let path = child_path(path, "failureLimit");
            let edit = Edit::put(template, &path, ((count - 1) / 2).into());
            self.add(Flaw::CannotFail { metric: metric.clone(), limit, count }, template, path, vec![edit]);
        }
        if used.analysis == BACKGROUND && flawless == Some(None) {
            let [delay, interval] =
                [declared.initial_delay(), declared.interval()].map(|text| parse_duration(text).unwrap_or(0));
            let measurements = declared.failure_limit().int().unwrap_or(0) + 2;
            let pause = json!({"pause": {"duration": go_duration((delay + measurements * interval).max(60))}});
            self.add(
                Flaw::MeasuresTooLate { metric },
                self.address,
                STEPS.into(),
                vec![Edit::append(self.address, STEPS, pause)],
            );
        }
    }

    /// Has the query measure only the new version: by its pods, or by its Service where a proxy counts.
    fn narrowing(&self, used: &Use, query_path: &str) -> Vec<Edit> {
        let query = used.metric.provider().prometheus().query();
        let Some(names) = metric_names(query) else { return Vec::new() };
        let canary = self.rollout.spec().strategy().canary();
        let is_from = |proxy: &str| names.iter().any(|name| name.starts_with(proxy));
        if is_from("istio_") || is_from("nginx_") {
            let narrow = match canary.canary_service() {
                "" => None,
                service if is_from("istio_") => sent_to(query, &names, service),
                _ => narrowed(query, &names, "canary!=\"\"").filter(|_| !query.contains("canary=")),
            };
            return Vec::from_iter(narrow.map(|query| Edit::put(&used.template, query_path, query.into())));
        }
        let matcher = format!("rollouts_pod_template_hash=\"{{{{args.{HASH_ARGUMENT}}}}}\"");
        let Some(query) = narrowed(query, &names, &matcher) else { return Vec::new() };
        let mut edits = vec![Edit::put(&used.template, query_path, query.into())];
        let names_it = |arguments: &Value| arguments.items("").iter().any(|argument| argument["name"] == HASH_ARGUMENT);
        if !names_it(used.declared.spec().args().json()) {
            edits.push(Edit::append(&used.template, "spec.args", json!({"name": HASH_ARGUMENT})));
        }
        let mut lists: Vec<_> = self
            .uses
            .iter()
            .filter(|it| it.template == used.template)
            .map(|it| child_path(&it.analysis, "args"))
            .collect();
        lists.dedup();
        let argument = json!({"name": HASH_ARGUMENT, "valueFrom": {"podTemplateHashValue": "Latest"}});
        let lacking = lists.iter().filter(|list| !names_it(self.rollout.json().at(list)));
        edits.extend(lacking.map(|list| Edit::append(self.address, list, argument.clone())));
        edits
    }
}

fn metric_names(query: &str) -> Option<Vec<String>> {
    let without_tags = Regex::new(r"\{\{[^}]*\}\}").ok()?.replace_all(query, "1m");
    let parsed = Query::parse(&without_tags).ok()?;
    parsed.selectors().into_iter().map(|selector| selector.value_of(NAME_LABEL).map(str::to_owned)).collect()
}

/// Istio's series of one Service. A host that the query names keeps its domain, and one from an argument is left alone.
fn sent_to(query: &str, names: &[String], service: &str) -> Option<String> {
    let host = Regex::new(r#"\b(destination_service(?:_name)?\s*=~?\s*")([^".\\]*)([^"]*")"#).ok()?;
    if !host.is_match(query) {
        return narrowed(query, names, &format!("destination_service_name=\"{service}\""));
    }
    let is_plain = host.captures_iter(query).all(|found| !found[2].contains("{{") && !found[3].contains('|'));
    is_plain.then(|| host.replace_all(query, format!("${{1}}{service}${{3}}")).into_owned())
}

fn narrowed(query: &str, names: &[String], matcher: &str) -> Option<String> {
    let selector = Regex::new(&format!(r"\b({})\b(\s*\{{\s*\}}|\s*\{{)?", names.join("|"))).ok()?;
    let narrow = |found: &Captures| {
        let has_others = found.get(2).is_some_and(|braces| braces.as_str().ends_with('{'));
        format!("{}{{{matcher}{}", &found[1], if has_others { "," } else { "}" })
    };
    Some(selector.replace_all(query, narrow).into_owned())
}

/// Counts a series that is not there as zero, and then lets a measurement without any request pass. In that order, or a
/// version that never succeeds would leave a rate of successes empty, and pass too.
fn filling(used: &Use, query_path: &str, is_always_empty: bool) -> Vec<Edit> {
    let query = used.metric.provider().prometheus().query();
    // `vector(0)` has no labels, so it cannot stand in for a group.
    let is_grouped = Regex::new(r"\b(by|without)\s*\(").is_ok_and(|grouping| grouping.is_match(query));
    let part = match dividend(query) {
        _ if query.contains("vector(") => None,
        Some(_) if is_grouped => return Vec::new(),
        Some(part) => Some(part),
        None => (is_always_empty && !is_grouped).then_some(0..query.trim_end().len()),
    };
    let mut edits = Vec::new();
    match part {
        Some(Range { start, end }) => {
            let filled = format!("{}({} or vector(0)){}", &query[..start], &query[start..end], &query[end..]);
            edits.push(Edit::put(&used.template, query_path, filled.into()));
        }
        None if is_always_empty => return Vec::new(),
        None => {}
    }
    let guards = [
        ("successCondition", used.metric.success_condition(), "len(result) == 0 || isNaN(result[0]) ||"),
        ("failureCondition", used.metric.failure_condition(), "len(result) > 0 && !isNaN(result[0]) &&"),
    ];
    for (field, condition, guard) in guards.into_iter().filter(|(_, condition, _)| condition.contains("result[0]")) {
        edits.push(Edit::put(
            &used.template,
            &child_path(&used.path, field),
            format!("{guard} ({})", condition.trim()).into(),
        ));
    }
    edits
}

/// The call or the parentheses just before the first division.
fn dividend(query: &str) -> Option<Range<usize>> {
    let (mut opened, mut closed, mut is_quoted) = (Vec::new(), None, false);
    for (at, letter) in query.char_indices() {
        match letter {
            '"' => is_quoted = !is_quoted,
            _ if is_quoted => {}
            '(' => opened.push(at),
            ')' => closed = Some((opened.pop()?, at + 1)),
            '/' => {
                let (open, end) = closed?;
                let before =
                    query[..open].trim_end().trim_end_matches(|it: char| it.is_ascii_alphanumeric() || it == '_');
                return Some(query.len() - query[before.len()..].trim_start().len()..end);
            }
            _ => {}
        }
    }
    None
}
