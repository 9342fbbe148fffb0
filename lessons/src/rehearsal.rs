//! A rehearsal's report as JSON and as Markdown, with the lesson that explains each finding.

use std::fmt::Write;

use sai_core::korean::{Korean, duration};
use sai_core::rehearsal::{Finding, Flaw, Report, Trial};
use serde_json::{Map, Value, json};

pub fn lesson_for(flaw: &Flaw) -> &'static str {
    match flaw {
        Flaw::NoAnalysis | Flaw::NoCondition { .. } | Flaw::MeasuresTooLate { .. } => "analysis-decides",
        Flaw::Diluted { .. } => "unfiltered-query",
        Flaw::EmptyResult { .. } => "empty-and-nan",
        Flaw::CannotFail { .. } => "failure-limit",
        Flaw::NoAbortAtDeadline => "judge-by-stable-rs",
    }
}

/// The file and the line, or else the object and the field.
pub fn place(finding: &Finding) -> String {
    finding
        .place
        .as_ref()
        .map_or(format!("{} {}", finding.object, finding.path), |(file, line)| format!("{file}:{line}"))
}

pub fn json(reports: &[Report]) -> Value {
    let trial = |trial: &Trial| {
        let Trial { outcome, seconds, failed_requests, reason, .. } = trial;
        let facts =
            json!({"outcome": outcome.word(), "seconds": seconds, "failedRequests": failed_requests, "reason": reason});
        (trial.case.name().to_owned(), facts)
    };
    let finding = |finding: &Finding| {
        let (file, line) = finding.place.clone().unzip();
        json!({
            "id": finding.flaw.id(), "text": finding.flaw.korean(), "object": finding.object.to_string(), "path": finding.path,
            "file": file, "line": line, "lesson": lesson_for(&finding.flaw), "diff": finding.fix.as_ref().map(|fix| &fix.diff),
        })
    };
    let workload = |report: &Report| {
        json!({
            "name": report.rollout.name, "namespace": report.rollout.namespace,
            "from": report.release[0], "to": report.release[1], "caughtFrom": report.caught_from,
            "trials": report.trials.iter().map(trial).collect::<Map<_, _>>(),
            "findings": report.findings.iter().map(finding).collect::<Vec<_>>(),
            "assumptions": report.assumptions,
        })
    };
    json!({"workloads": reports.iter().map(workload).collect::<Vec<_>>()})
}

/// A manifest's words stay text, and stay in their line or cell.
fn inline(text: &str) -> String {
    let escaped = text.replace('\\', "\\\\").replace('|', "\\|").replace('<', "\\<").replace("](", "]\\(");
    escaped.split_whitespace().collect::<Vec<_>>().join(" ")
}

pub fn markdown(reports: &[Report]) -> String {
    let mut text = String::new();
    for report in reports {
        let [old, new] = report.release.each_ref().map(|image| inline(image));
        let _ = writeln!(text, "# {} 리허설\n\n{old} → {new}\n\n**{}**\n", report.rollout, report.korean());
        text += "| 상황 | 결과 | 걸린 시간 | 실패한 요청 | 이유 |\n|---|---|---|---|---|\n";
        for Trial { case, outcome, seconds, failed_requests, reason, .. } in &report.trials {
            let (case, outcome, time) = (case.korean(), outcome.korean(), duration(*seconds));
            let _ = writeln!(text, "| {case} | {outcome} | {time} | {failed_requests}건 | {} |", inline(reason));
        }
        for finding in &report.findings {
            let (words, lesson) = (inline(&finding.flaw.korean()), lesson_for(&finding.flaw));
            let _ = writeln!(text, "\n## {}\n\n{words} (레슨: {lesson})", inline(&place(finding)));
            if let Some(fix) = &finding.fix {
                let fence =
                    "`".repeat(fix.diff.split(|letter| letter != '`').map(str::len).max().unwrap_or(0).max(2) + 1);
                let _ = writeln!(text, "\n{fence}diff\n{}{fence}", fix.diff);
            }
        }
        text += "\n## 가정\n\n";
        report.assumptions.iter().for_each(|assumption| text += &format!("- {}\n", inline(assumption)));
        text += "\n";
    }
    text
}
