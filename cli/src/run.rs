//! `sai run`: plays a scenario, or applies a plain manifest and runs until settled.

use std::fmt::Write as _;
use std::io::Write as _;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use sai_core::command::Outcome;
use sai_core::korean::Korean;
use sai_core::scenario::{Player, Report, Scenario};
use sai_core::step::{Actor, Step};
use sai_core::yaml::Severity;

const UNREADABLE: u8 = 2;

#[derive(clap::Args)]
pub struct Options {
    /// 명령의 출력과 expect 시점의 오브젝트만 JSON으로 냅니다
    #[arg(long)]
    json: bool,
    /// 파드를 띄우고 내리는 조정과 바뀐 필드까지 모두 보여 줍니다
    #[arg(long, short)]
    verbose: bool,
    /// 시나리오 또는 매니페스트 파일
    file: PathBuf,
}

pub fn run(options: &Options) -> ExitCode {
    let scenario = match load(&options.file) {
        Ok(scenario) => scenario,
        Err(errors) => {
            errors.iter().for_each(|error| eprintln!("{}: {error}", options.file.display()));
            return ExitCode::from(UNREADABLE);
        }
    };
    let mut text = String::new();
    let report = Player::new(scenario.steps.clone()).finish(&mut scenario.start(), &mut |step, _| {
        if !options.json {
            describe(step, options.verbose, &mut text);
        }
    });
    text += &if options.json { report.to_json().to_string() + "\n" } else { verdict(&report) };
    // A reader that has seen enough, such as `head`, is no failure.
    let _ = std::io::stdout().write_all(text.as_bytes());
    ExitCode::from(u8::from(!report.unmet.is_empty()))
}

fn load(path: &Path) -> Result<Scenario, Vec<String>> {
    let text = crate::text_file::read(path).map_err(|error| vec![error])?;
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    Scenario::parse_or_wrap(&name, &text).map_err(|problems| problems.iter().map(ToString::to_string).collect())
}

fn describe(step: &Step, verbose: bool, text: &mut String) {
    let mut details = Vec::new();
    match &step.actor {
        Actor::Learner(action) => {
            let _ = writeln!(text, "{} {}", step.time.clock(), action.korean());
        }
        Actor::Controller { target, .. } if verbose || !step.is_routine() => {
            let _ = writeln!(text, "{} {} {target}", step.time.clock(), step.actor.korean());
        }
        _ => {}
    }
    details.extend(step.outcome.iter().flat_map(outcome_lines));
    if verbose || !step.is_routine() {
        details.extend(step.reasons.iter().map(Korean::korean));
    }
    for patch in step.patches.iter().filter(|_| verbose) {
        let changes = patch.changes().iter();
        details
            .extend(changes.map(|change| format!("{} {}: {} → {}", patch.object, change.path, change.from, change.to)));
    }
    details.extend(step.notices.iter().map(|notice| format!("[{}] {}", notice.kind.korean(), notice.text)));
    details.extend(step.returned.iter().flat_map(outcome_lines));
    for line in details {
        let _ = writeln!(text, "      {line}");
    }
}

fn outcome_lines(outcome: &Outcome) -> Vec<String> {
    let problems = outcome.problems.iter().filter(|(_, problem)| problem.severity >= Severity::Warning);
    let lines = outcome.printed.lines().chain(outcome.help.lines()).map(str::to_owned);
    lines.chain(problems.map(|(file, problem)| format!("{file}: {problem}"))).collect()
}

fn verdict(report: &Report) -> String {
    let mut text = String::new();
    if let Some(steps) = report.differs_at {
        let _ = writeln!(
            text,
            "\n늦어도 {steps}번째 기록부터는 저장할 때와 결과가 다릅니다. 다른 버전의 시뮬레이터에서 저장한 실행입니다."
        );
    }
    if report.unmet.is_empty() {
        return text;
    }
    let _ = writeln!(text, "\n기대와 다른 곳이 {}군데 있습니다.", report.unmet.len());
    for unmet in &report.unmet {
        let _ = writeln!(text, "  steps {}번째 항목: {}", unmet.instruction + 1, unmet.explanation);
    }
    text
}
