use sai_core::korean::Korean;
use sai_core::rehearsal::{Case, Finding, Input, Outcome, Rehearsal, Report, Settings, Trial};
use serde_json::Value;

use crate::read;

const FILE: &str = "web.yaml";
const CONDITION: &str = "    successCondition: result[0] < 0.05\n";

fn manifest(name: &str) -> String {
    read(&format!("rehearsal/{name}.yaml"))
}

/// The gate that measures every pod, with parts replaced.
fn spring(changes: &[(&str, &str)]) -> String {
    changes.iter().fold(manifest("spring-unfiltered"), |text, (old, new)| {
        assert!(text.contains(old), "{old}");
        text.replace(old, new)
    })
}

fn rehearse(text: &str) -> Report {
    let input = Input::new([(FILE.to_owned(), text.into())].into(), &[]).unwrap();
    let mut rehearsal = Rehearsal::new(input, Settings::default()).unwrap();
    while rehearsal.advance().unwrap() {}
    rehearsal.reports.remove(0)
}

fn trial(report: &Report, case: Case) -> &Trial {
    report.trials.iter().find(|trial| trial.case == case).unwrap()
}

fn finding<'a>(report: &'a Report, id: &str) -> Option<&'a Finding> {
    report.findings.iter().find(|finding| finding.flaw.id() == id)
}

/// Checks the finding's line, and that its fix removes it and leaves a gate that works. Gives the second report.
fn mended(text: &str, id: &str, line: &str) -> Report {
    let report = rehearse(text);
    let found = finding(&report, id).unwrap_or_else(|| panic!("no {id}"));
    let (file, number) = found.place.clone().unwrap();
    assert_eq!((file.as_str(), text.lines().nth(number - 1).unwrap().trim()), (FILE, line));
    let fix = found.fix.as_ref().unwrap_or_else(|| panic!("no fix for {id}"));
    let again = rehearse(&fix.files[FILE]);
    assert!(finding(&again, id).is_none() && again.exit_code() == 0, "{}", fix.diff);
    again
}

#[test]
fn the_manifests_give_their_answers() {
    let answers: Value = serde_json::from_str(&read("rehearsal/answers.json")).unwrap();
    for (name, answer) in answers.as_object().unwrap() {
        let report = rehearse(&manifest(name));
        assert_eq!(answer["exit"], report.exit_code(), "{name}");
        for (case, outcome) in answer["trials"].as_object().unwrap() {
            let trial = report.trials.iter().find(|trial| trial.case.name() == case.as_str()).unwrap();
            assert_eq!(*outcome, trial.outcome.word(), "{name}: {case}");
        }
        let caught = report.caught_from.map(u64::from);
        let (least, most) = (answer["caughtFrom"][0].as_u64(), answer["caughtFrom"][1].as_u64());
        assert!(least <= caught && caught <= most, "{name}: {caught:?}");
    }
}

#[test]
fn a_diluted_query_is_narrowed_to_the_new_pods() {
    let windows = format!("\u{feff}{}", spring(&[]).replace('\n', "\r\n"));
    for text in [spring(&[]), windows] {
        assert_eq!(mended(&text, "diluted-query", "query: |").caught_from, Some(5));
    }
}

#[test]
fn a_missing_series_counts_as_zero() {
    assert_eq!(mended(&manifest("no-errors-no-series"), "empty-result", "query: |").caught_from, Some(5));
}

#[test]
fn letting_silence_pass_does_not_let_a_version_pass_that_never_succeeds() {
    let text = manifest("istio-canary-service");
    assert_eq!(trial(&mended(&text, "empty-result", "query: |"), Case::Quiet).outcome, Outcome::Promoted);
    assert!(finding(&rehearse(&text), "empty-result").unwrap().fix.as_ref().unwrap().diff.contains("or vector(0)) /"));
}

#[test]
fn a_metric_gets_its_missing_condition() {
    mended(&spring(&[(CONDITION, "")]), "no-condition", "- name: error-rate");
}

#[test]
fn a_failure_limit_is_brought_below_the_count() {
    mended(&spring(&[("    count: 3\n", "    count: 3\n    failureLimit: 3\n")]), "failure-limit", "failureLimit: 3");
}

#[test]
fn the_steps_are_made_to_outlast_the_first_measurement() {
    let text = spring(&[
        ("    count: 3\n", ""),
        ("      - analysis:\n          templates:\n          - templateName: check\n", ""),
        ("    canary:\n", "    canary:\n      analysis: {templates: [{templateName: check}]}\n"),
        ("      - pause: {}", "      - pause:\n          duration: 30s"),
    ]);
    mended(&text, "late-measurement", "steps:");
}

#[test]
fn a_version_that_never_gets_ready_is_aborted_at_the_deadline() {
    let again = mended(&spring(&[]), "no-abort-at-deadline", "strategy:");
    assert_eq!(trial(&again, Case::Crash).outcome, Outcome::Aborted);
}

#[test]
fn a_reason_names_its_metric_once() {
    let report = rehearse(&spring(&[]));
    let reason = &trial(&report, Case::ERRORS).reason;
    assert!(reason.matches("error-rate").count() == 1 && !reason.contains("분석 결과는"), "{reason}");
}

#[test]
fn the_headline_says_when_all_or_nearly_all_gets_through() {
    let only_total_failure = rehearse(&spring(&[("< 0.05", "< 0.1995")]));
    assert_eq!(only_total_failure.caught_from, Some(100));
    assert!(only_total_failure.korean().starts_with("요청이 모두 실패해야"));
    let nothing = rehearse(&spring(&[(CONDITION, "")]));
    assert_eq!((nothing.caught_from, nothing.exit_code()), (None, 1));
    assert_eq!(nothing.korean(), "요청이 모두 실패하는 버전도 승격됩니다.");
}

#[test]
fn a_template_that_was_not_handed_over_is_no_verdict() {
    let report = rehearse(&spring(&[("templateName: check", "templateName: elsewhere")]));
    assert_eq!((trial(&report, Case::Flawless).outcome, report.exit_code()), (Outcome::Unknown, 2));
}

#[test]
fn a_diluted_istio_query_is_pointed_at_the_canary_service() {
    let both = r#"destination_service=~"web-(stable|canary).default.svc.cluster.local""#;
    let text = manifest("istio-canary-service")
        .replace(r#"destination_service=~"web-canary.default.svc.cluster.local""#, both);
    let report = rehearse(&text);
    assert_eq!(
        finding(&report, "diluted-query").unwrap().fix.as_ref().unwrap().files[FILE]
            .matches("\"web-canary.default.svc")
            .count(),
        2
    );
    assert!(mended(&text, "diluted-query", "query: |").caught_from.unwrap() * 3 < report.caught_from.unwrap());
}

#[test]
fn a_diluted_nginx_query_is_pointed_at_the_canary() {
    let ingress = "apiVersion: networking.k8s.io/v1\nkind: Ingress\nmetadata: {name: web}\nspec:\n  rules:\n  - http:\n      paths:\n      \
        - {path: /, pathType: Prefix, backend: {service: {name: web-stable, port: {number: 80}}}}\n---\n";
    let text = manifest("istio-canary-service")
        .replace(
            r#"istio_requests_total{reporter="source",destination_service=~"web-canary.default.svc.cluster.local""#,
            r#"nginx_ingress_controller_requests{ingress="web""#,
        )
        .replace("response_code", "status")
        .replace(
            "istio:\n          virtualService:\n            name: web\n            routes:\n            - primary",
            "nginx: {stableIngress: web}",
        );
    let text = format!("{ingress}{text}");
    let before = rehearse(&text).caught_from.unwrap();
    assert!(mended(&text, "diluted-query", "query: |").caught_from.unwrap() * 3 < before);
}

fn rehearse_chart(template: &str, values: &str) -> Report {
    let chart = "apiVersion: v2\nname: web\nversion: 0.1.0\n";
    let files = [("web/Chart.yaml", chart), ("web/values.yaml", values), ("web/templates/all.yaml", template)];
    let files = files.map(|(name, text)| (name.to_owned(), text.into())).into();
    let mut rehearsal = Rehearsal::new(Input::around(files, "web/values.yaml").unwrap(), Settings::default()).unwrap();
    while rehearsal.advance().unwrap() {}
    rehearsal.reports.remove(0)
}

#[test]
fn a_chart_is_mended_in_its_values_or_its_template() {
    let limited = "    count: 3\n    {{- if .Values.limit }}\n    failureLimit: {{ .Values.limit }}\n    {{- end }}\n";
    let template = spring(&[("    count: 3\n", limited), ("replicas: 5", "replicas: {{ .Values.replicas }}")]);
    let report = rehearse_chart(&template, "replicas: 5\nlimit: 3\n");
    let found = finding(&report, "failure-limit").unwrap();
    assert_eq!(found.place, Some(("web/values.yaml".to_owned(), 2)));
    let values = &found.fix.as_ref().unwrap().files["web/values.yaml"];
    assert_eq!(values, "replicas: 5\nlimit: 1\n");

    let report = rehearse_chart(&template, values);
    let found = finding(&report, "diluted-query").unwrap();
    assert_eq!(found.place.as_ref().unwrap().0, "web/templates/all.yaml");
    let template = &found.fix.as_ref().unwrap().files["web/templates/all.yaml"];
    assert!(template.contains("{{ .Values.replicas }}") && template.contains(limited));
    let again = rehearse_chart(template, values);
    assert!(finding(&again, "diluted-query").is_none() && again.caught_from < report.caught_from);
}

#[test]
fn a_fix_never_writes_out_what_a_template_reads() {
    let template = spring(&[("[1m]", "[{{ .Values.window }}]")]);
    let report = rehearse_chart(&template, "window: 1m\n");
    let found = finding(&report, "diluted-query").unwrap();
    assert!(found.place.is_some() && found.fix.is_none());
}

#[test]
fn a_value_that_is_printed_elsewhere_too_is_left_alone() {
    let template = spring(&[
        ("    count: 3\n", "    count: 3\n    failureLimit: {{ .Values.both }}\n"),
        ("replicas: 5", "replicas: {{ .Values.both }}"),
    ]);
    assert!(finding(&rehearse_chart(&template, "both: 3\n"), "failure-limit").unwrap().fix.is_none());
}
