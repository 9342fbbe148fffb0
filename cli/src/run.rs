//! `sai run`: plays a scenario, or applies a plain manifest and runs until settled.

use std::fmt::Write as _;
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use sai_core::korean::{Korean, asking};
use sai_core::scenario::{Player, Report, Scenario};
use sai_core::step::{Actor, NoticeKind, Outcome, Step};
use sai_lang::yaml::{self, Severity};

use crate::output;

#[derive(clap::Args)]
pub struct Options {
    /// 명령의 출력, expect 시점의 오브젝트, 안내와 가정을 JSON으로 출력합니다
    #[arg(long)]
    json: bool,
    /// 파드를 띄우고 내리는 조정과 바뀐 필드까지 모두 보여 줍니다
    #[arg(long, short)]
    verbose: bool,
    /// 이 파일의 `world:` 내용을 시작할 때의 환경에 더합니다. 매니페스트를 실행하면서 질문에 답할 때 씁니다
    #[arg(long, value_name = "FILE")]
    world: Option<PathBuf>,
    /// 시나리오나 매니페스트 파일, 또는 kustomization이나 차트가 있는 폴더
    file: PathBuf,
}

/// A file, and what is wrong with it.
type Unreadable<'a> = (&'a Path, Vec<String>);

pub fn run(options: &Options) -> ExitCode {
    let scenario = match load(options) {
        Ok(scenario) => scenario,
        Err((file, errors)) => {
            errors.iter().for_each(|error| output::complain(format!("{}: {error}", file.display())));
            return ExitCode::from(output::UNUSABLE);
        }
    };
    let mut text = String::new();
    // The process is about to end, which frees the cluster faster than dropping it tree by tree.
    let mut simulator = ManuallyDrop::new(scenario.start());
    let report = Player::new(scenario.steps).finish(&mut simulator, &mut |step, _| {
        if !options.json {
            describe(step, options.verbose, &mut text);
        }
    });
    text += &if options.json { report.to_json().to_string() + "\n" } else { caveats(&report) + &verdict(&report) };
    output::print(text);
    ExitCode::from(u8::from(!report.unmet.is_empty()))
}

fn load(options: &Options) -> Result<Scenario, Unreadable<'_>> {
    let name = options.file.file_name().unwrap_or_default().to_string_lossy();
    let mut scenario =
        match crate::unit::load(&options.file).transpose().map_err(|error| (&*options.file, vec![error]))? {
            Some((files, unit)) => Scenario::of_unit(files, &unit),
            None => parse(&options.file, |text| Scenario::parse_or_wrap(&name, text))?,
        };
    let Some(file) = options.world.as_deref() else { return Ok(scenario) };
    scenario.world = crate::world_file::add(scenario.world, file).map_err(|errors| (file, errors))?;
    Ok(scenario)
}

fn parse<T>(file: &Path, parser: impl Fn(&str) -> Result<T, Vec<yaml::Problem>>) -> Result<T, Unreadable<'_>> {
    let text = crate::text_file::read(file).map_err(|error| (file, vec![error]))?;
    parser(&text).map_err(|problems| (file, problems.iter().map(ToString::to_string).collect()))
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
    let command = step.command().filter(|line| !line.contains("--save")).and_then(sai_core::command::find);
    if command.is_some_and(|command| command.words == "kubectl edit") {
        details.push("sai run 명령에는 편집기가 없습니다. 그 파일은 시나리오의 `edit` 단계로 고치세요.".to_owned());
    }
    if verbose || !step.is_routine() {
        details.extend(step.reasons.iter().map(Korean::korean));
    }
    for patch in step.patches.iter().filter(|_| verbose) {
        let changes = patch.changes().into_iter();
        details
            .extend(changes.map(|change| format!("{} {}: {} → {}", patch.object, change.path, change.from, change.to)));
    }
    details.extend(step.notices.iter().map(|notice| format!("[{}] {}", notice.kind.korean(), notice.text)));
    details.extend(step.questions.iter().map(|question| format!("[질문] {}", question.text)));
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

/// What the ending above does not say: where it is still open, and what it rests on.
fn caveats(report: &Report) -> String {
    let mut text = String::new();
    let mut section = |heading: &str, items: Vec<String>| {
        if !items.is_empty() {
            let _ = writeln!(text, "\n{heading}");
            items.iter().flat_map(|item| item.lines()).for_each(|line| text += &format!("  {line}\n"));
        }
    };
    section("환경에 적었지만 쓰이지 않은 항목이 있습니다.", report.unmatched.iter().map(Korean::korean).collect());
    section(
        "필요한데 없는 것이 있습니다. 아래 명령으로 만들거나, world에 assumeMissing: true 설정을 더하세요.",
        report.lacks.iter().map(|lack| lack.with_command()).collect(),
    );
    let assumed = report.assumed.iter().map(|assumed| format!("{}: {}", assumed.object, assumed.text));
    section("[가정] 위 결과는 다음 가정에 따른 것입니다.", assumed.collect());
    let bounds = report.notices.iter().filter(|notice| notice.kind == NoticeKind::Limit);
    let is_told = |text: &String| report.unmet.iter().any(|unmet| unmet.explanation == *text);
    section(
        "시뮬레이터의 한도에 이르렀습니다.",
        bounds.map(|notice| notice.text.clone()).filter(|text| !is_told(text)).collect(),
    );
    let questions = report.questions.iter().map(|question| {
        let how = question.offer.iter().map(asking::how_to_answer).collect::<String>();
        let how: String = how.lines().map(|line| format!("\n  {line}")).collect();
        format!("{}: {}{how}", question.object, question.text)
    });
    section("결과가 정해지지 않았습니다. 다음 오브젝트가 진행되지 않고 기다립니다.", questions.collect());
    if report.questions.iter().any(|question| question.offer.is_some()) {
        text += "답하려면 위 YAML을 시나리오의 world에 더하거나, 파일로 저장해 --world 옵션에 주고 다시 실행하세요.\n";
    }
    text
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
