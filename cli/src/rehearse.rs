//! `sai rehearse`: releases good and bad versions of each Rollout, and says which get through.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use sai_core::limits::{MAX_FILES, MAX_WAIT_SECONDS};
use sai_core::rehearsal::{Input, Rehearsal, Report, Settings};
use sai_core::store::Files;
use sai_core::workbench::manifest::is_manifest;
use sai_lang::time::parse_duration;
use sai_lessons::rehearsal;
use sai_render::Tool;

use crate::{output, text_file, unit, world_file};

#[derive(clap::Args)]
pub struct Options {
    /// 결과를 JSON으로 출력합니다. 없으면 Markdown으로 출력합니다
    #[arg(long)]
    json: bool,
    /// 새 태그를 붙일 컨테이너. 없으면 첫 번째 컨테이너입니다
    #[arg(long, value_name = "NAME")]
    container: Option<String>,
    /// 초당 사용자 요청 수
    #[arg(long, value_name = "N", default_value_t = Settings::default().requests_per_second)]
    rate: f64,
    /// 사람을 기다리는 일시 정지를 이만큼 뒤에 승격합니다(예: 10m)
    #[arg(long, value_name = "DURATION", default_value = "0s", value_parser = seconds)]
    pause: i64,
    /// 이 파일의 `world:` 내용을 환경에 더합니다. 시뮬레이터의 질문에 답할 때 씁니다
    #[arg(long, value_name = "FILE")]
    world: Option<PathBuf>,
    /// 매니페스트 파일이나 폴더, 또는 kustomization이나 차트가 있는 폴더
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
}

fn seconds(text: &str) -> Result<i64, String> {
    let seconds = parse_duration(text).filter(|seconds| (0..=MAX_WAIT_SECONDS).contains(seconds));
    seconds.ok_or_else(|| "30s, 10m, 1h처럼 단위를 붙여 적으세요.".to_owned())
}

pub fn run(options: &Options) -> ExitCode {
    match reports(options) {
        Ok(reports) => {
            output::print(if options.json {
                format!("{}\n", rehearsal::json(&reports))
            } else {
                rehearsal::markdown(&reports)
            });
            ExitCode::from(reports.iter().map(Report::exit_code).max().unwrap_or(output::UNUSABLE))
        }
        Err(error) => {
            output::complain(error);
            ExitCode::from(output::UNUSABLE)
        }
    }
}

fn reports(options: &Options) -> Result<Vec<Report>, String> {
    let settings = Settings {
        container: options.container.clone(),
        requests_per_second: options.rate,
        pause_seconds: options.pause,
        world: world_file::read(options.world.as_deref())?,
    };
    let mut reports = Vec::new();
    for input in inputs(&options.paths)? {
        let mut rehearsal = Rehearsal::new(input, settings.clone())?;
        while rehearsal.advance()? {}
        reports.append(&mut rehearsal.reports);
    }
    Ok(reports)
}

/// Each kustomization or chart is rehearsed apart, with all the plain manifests.
fn inputs(paths: &[PathBuf]) -> Result<Vec<Input>, String> {
    let (mut plain, mut units) = (Files::new(), Vec::new());
    for path in paths {
        match unit::load(path) {
            Some(loaded) => units.push(loaded.map_err(|error| format!("{}: {error}", path.display()))?),
            None => read_manifests(path, &mut plain)?,
        }
    }
    if units.is_empty() {
        return Ok(vec![Input::new(plain, &[])?]);
    }
    units
        .into_iter()
        .map(|(files, unit)| Input::new(plain.clone().into_iter().chain(files).collect(), &[unit]))
        .collect()
}

fn read_manifests(path: &Path, files: &mut Files) -> Result<(), String> {
    let mut names = vec![path.to_string_lossy().replace('\\', "/")];
    if path.is_dir() {
        unit::list(&names.remove(0), unit::MAX_FOLDER_DEPTH, &mut names);
        if let Some(head) = names.iter().filter(|name| Tool::of_file(name).is_some()).max() {
            return Err(format!("폴더 안에 {head} 파일이 있습니다. 리허설할 오버레이나 차트의 폴더를 직접 주세요."));
        }
        names.retain(|name| is_manifest(name));
    }
    if files.len() + names.len() > MAX_FILES {
        return Err(format!("파일이 {MAX_FILES}개를 넘습니다. 리허설할 매니페스트만 주세요."));
    }
    for name in names {
        let text = text_file::read(Path::new(&name)).map_err(|error| format!("{name}: {error}"))?;
        // What is named outright is a manifest, whatever it is called.
        files.insert(if is_manifest(&name) { name } else { format!("{name}.yaml") }, text.into());
    }
    Ok(())
}
