//! The commands, the pack and the other YAML that the user docs show work as they are written.

use std::fs;
use std::path::Path;
use std::process::Command;

use sai_core::scenario::Scenario;
use sai_lang::{json, yaml};
use sai_lessons::Pack;
use serde_json::{Value, json};

fn source(path: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)).unwrap()
}

/// The blocks of a page that are fenced as this language.
fn blocks(page: &str, language: &str) -> Vec<String> {
    let text = source(page);
    let fenced = text.split("```").skip(1).step_by(2);
    fenced.filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n')).map(str::to_owned).collect()
}

/// A page's YAML blocks, of which there must be exactly so many, so that a new one cannot go untested.
fn examples<const COUNT: usize>(page: &str) -> [Value; COUNT] {
    let values: Vec<_> = blocks(page, "yaml").iter().map(|text| value(text)).collect();
    values.try_into().unwrap_or_else(|_| panic!("{page} has not {COUNT} YAML blocks"))
}

fn value(text: &str) -> Value {
    yaml::parse_own(text).unwrap().remove(0).value
}

#[test]
fn every_sai_command_in_the_docs_succeeds() {
    for page in ["README.md", "docs/lessons.md", "docs/scenarios.md", "docs/teachers.md", "docs/own.md"] {
        let home = tempfile::tempdir().unwrap();
        fs::write(home.path().join("FILE"), &blocks("docs/scenarios.md", "yaml")[0]).unwrap();
        fs::write(home.path().join("ANSWERS.yaml"), &blocks("docs/questions.md", "yaml")[0]).unwrap();
        fs::write(home.path().join("sai.html"), r#"<html><script id="class" type="text/plain"></script></html>"#)
            .unwrap();
        let paused = Scenario::parse(&source("tests/recordings/resume/paused.yaml")).unwrap();
        fs::write(home.path().join("dump.yaml"), &*paused.files["dump.yaml"]).unwrap();
        let shell = blocks(page, "sh").concat();
        let lines = shell.lines().flat_map(|line| line.split('#').next().unwrap().split("&&"));
        let commands: Vec<_> = lines.filter_map(|line| line.trim().strip_prefix("sai ")).collect();
        assert!(commands.len() >= if page == "docs/teachers.md" { 2 } else { 3 }, "{page}");
        for command in commands {
            let arguments = command.split_whitespace().map(|word| match word {
                "PATH..." => format!("{}/../tests/rehearsal/spring-unfiltered.yaml", env!("CARGO_MANIFEST_DIR")),
                "ID" => "first-canary".to_owned(),
                _ if word.starts_with("tests/") => format!("{}/../{word}", env!("CARGO_MANIFEST_DIR")),
                _ => word.to_owned(),
            });
            let output = Command::new(env!("CARGO_BIN_EXE_sai")).current_dir(&home).args(arguments).output().unwrap();
            assert!(output.status.success(), "{page}: sai {command}: {}", String::from_utf8_lossy(&output.stderr));
        }
    }
}

#[test]
fn the_pack_in_the_docs_passes_every_check() {
    let [index, routes, ..] = examples::<9>("docs/lessons.md");
    let mut files = vec![
        ("pack.yaml".to_owned(), yaml::to_string(&index)),
        ("routes.yaml".to_owned(), yaml::to_string(&routes)),
        ("pages/intro.md".to_owned(), "카나리 배포를 배웁니다.".to_owned()),
    ];
    for name in ["first-canary/lesson.yaml", "first-canary/web.yaml"] {
        files.push((name.to_owned(), source(&format!("cli/starter/{name}"))));
    }
    let home = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = home.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let output = Command::new(env!("CARGO_BIN_EXE_sai")).arg("check").arg(home.path()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

#[test]
fn every_part_of_a_lesson_in_the_docs_is_read_and_its_stage_starts() {
    let [index, _, lesson, files, goals, predict, dial, lost, excused] = examples("docs/lessons.md");
    let [trials, mut cases, case_goals] = examples("docs/trials.md");
    json::merge_patch(&mut cases, &case_goals);
    cases["condition"] = "deployed.expr".into();
    cases["files"] = files["files"].clone();
    for part in [files, goals, predict, dial, json!({"goals": lost}), json!({"goals": excused}), trials, cases] {
        let mut lesson = lesson.clone();
        lesson["stages"] = value(&source("cli/starter/first-canary/lesson.yaml"))["stages"].take();
        json::merge_patch(&mut lesson["stages"][0], &part);
        let pack = Pack::from_files([
            ("pack.yaml".to_owned(), yaml::to_string(&index)),
            ("first-canary/lesson.yaml".to_owned(), yaml::to_string(&lesson)),
            ("shared/web.yaml".to_owned(), source("lessons/course/shared/web.yaml")),
            ("shared/check.yaml".to_owned(), source("lessons/course/shared/check.yaml")),
        ]);
        let read = pack.unwrap().lesson("first-canary").unwrap_or_else(|mistakes| panic!("{part}: {mistakes:?}"));
        assert!(read.stages[0].start().is_ok_and(|run| run.position() > 0), "{part}");
    }
}

#[test]
fn every_world_in_the_docs_is_read() {
    let [_, faults, metrics] = examples("docs/scenarios.md");
    let ([load], [answers]) = (examples("docs/workloads.md"), examples("docs/questions.md"));
    for world in [&faults, &metrics, &load["world"], &answers["world"]] {
        assert!(world.is_object());
        assert_eq!(Scenario::from_value(&json!({"scenario": 1, "world": world})).err(), None);
    }
}

#[test]
fn the_loop_of_requests_in_the_docs_counts_them_all() {
    let steps = json!([
        {"run": "kubectl create deployment web --image=web:v1 && kubectl expose deployment web --port=80"},
        {"settle": true},
        {"run": blocks("docs/shell.md", "sh")[0]},
    ]);
    let (_, report) = Scenario::from_value(&json!({"scenario": 1, "steps": steps})).unwrap().play();
    assert_eq!(report.commands[1].printed.trim(), r#"100 {"version":"v1"}"#);
}
