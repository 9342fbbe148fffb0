//! `sai explain`: says what the controllers in a dump wait for, and where each command would lead.

use std::fmt::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use sai_core::diagnosis::{Diagnosis, Examination, Future, Subject};
use sai_lang::time::Time;
use serde_json::{Map, Value, json};

use crate::{output, text_file, world_file};

#[derive(clap::Args)]
pub struct Options {
    /// 결과를 JSON으로 출력합니다
    #[arg(long)]
    json: bool,
    /// 덤프를 뜬 시각(예: 2026-03-02T09:30:00Z). 없으면 덤프에 적힌 마지막 시각으로 봅니다
    #[arg(long, value_name = "TIME", value_parser = time)]
    at: Option<Time>,
    /// 이 파일의 `world:` 내용을 환경에 더합니다. 시뮬레이터의 질문에 답할 때 씁니다
    #[arg(long, value_name = "FILE")]
    world: Option<PathBuf>,
    /// `kubectl get … -o yaml` 명령의 출력을 저장한 파일
    file: PathBuf,
}

fn time(text: &str) -> Result<Time, String> {
    Time::parse(text).ok_or_else(|| "2026-03-02T09:30:00Z처럼 적으세요.".to_owned())
}

pub fn run(options: &Options) -> ExitCode {
    match diagnose(options) {
        Ok(diagnosis) => {
            output::print(if options.json { format!("{}\n", as_json(&diagnosis)) } else { as_text(&diagnosis) });
            ExitCode::SUCCESS
        }
        Err(error) => {
            output::complain(error);
            ExitCode::from(output::UNUSABLE)
        }
    }
}

fn diagnose(options: &Options) -> Result<Diagnosis, String> {
    let world = world_file::read(options.world.as_deref())?;
    let examination =
        text_file::read(&options.file).and_then(|text| Examination::new("dump.yaml", &text, options.at, world));
    let mut examination = examination.map_err(|error| format!("{}: {error}", options.file.display()))?;
    while examination.advance() {}
    Ok(examination.diagnosis)
}

fn as_json(diagnosis: &Diagnosis) -> Value {
    let future =
        |it: &Future| (it.name.to_owned(), json!({"command": it.command, "outcome": it.outcome, "text": it.story}));
    let subject = |it: &Subject| {
        json!({
            "kind": it.object.kind, "namespace": it.object.namespace, "name": it.object.name,
            "phase": it.phase, "message": it.message, "waiting": it.waiting,
            "futures": it.futures.iter().map(future).collect::<Map<_, _>>(),
        })
    };
    let subjects: Vec<_> = diagnosis.subjects.iter().map(subject).collect();
    json!({"objects": subjects, "omitted": diagnosis.omitted, "lacks": diagnosis.lacks, "caveats": diagnosis.caveats})
}

fn as_text(diagnosis: &Diagnosis) -> String {
    let mut text = String::new();
    for subject in &diagnosis.subjects {
        let _ = writeln!(text, "{}  {}  {}", subject.object, subject.phase, subject.message);
        subject.waiting.iter().for_each(|line| text += &format!("  {line}\n"));
        for future in &subject.futures {
            let command = if future.command.is_empty() { String::new() } else { format!(": {}", future.command) };
            let _ = writeln!(text, "\n  {}{command}\n    → {}", future.title(), future.story);
        }
        text += "\n";
    }
    if diagnosis.omitted > 0 {
        let _ =
            writeln!(text, "나머지 {}개는 살펴보지 않았습니다. 라벨(-l)로 좁혀 덤프를 떠 주세요.\n", diagnosis.omitted);
    }
    diagnosis.lacks.iter().for_each(|line| text += &format!("[빠진 것] {line}\n"));
    diagnosis.caveats.iter().for_each(|line| text += &format!("[가정] {line}\n"));
    text
}
