//! Holds the renderers against what Kustomize 5.8.1 and Helm 4.2.0 printed for the same files.
//!
//! A case in `answers/` is a title, its files, and the answer of `kustomize build app` or `helm template web app`.

use std::path::Path;
use std::process::Command;

use sai_render::helm::{self, Flags, Release, SetKind};
use sai_render::{Error, Files, Tool, kustomize};

const VALUES: &str =
    r#"{name: web, "n": 3, big: 1000000, half: 0.5, "off": false, list: [a, b, c], map: {a: 1, b: {c: d}}}"#;

fn shown(result: Result<String, Error>) -> String {
    result.unwrap_or_else(|error| format!("Error: {error}\n"))
}

fn build(files: &Files, folder: &str) -> String {
    shown(kustomize::build(files, folder, Default::default()).map(|rendering| kustomize::printed(&rendering)))
}

fn template(files: &Files, folder: &str, line: &str) -> String {
    let (mut flags, mut only) = (Flags::default(), Vec::new());
    for pair in line.split_whitespace().collect::<Vec<_>>().chunks(2) {
        match pair[0] {
            "-f" => flags.files.push((pair[1].to_owned(), files[pair[1]].clone())),
            "-s" => only.push(pair[1]),
            "--set" => flags.sets.push((SetKind::Typed, pair[1].to_owned())),
            "--set-string" => flags.sets.push((SetKind::Text, pair[1].to_owned())),
            other => panic!("{other}"),
        }
    }
    let release = Release { name: "web".to_owned(), namespace: "default".to_owned(), ..Release::default() };
    let sections = helm::template(files, folder, &release, &flags);
    shown(
        sections
            .and_then(|all| if only.is_empty() { Ok(helm::printed(&all)) } else { helm::printed_only(&all, &only) }),
    )
}

/// Each is a title, our answer and the real one.
fn assert_same(answers: impl Iterator<Item = (String, String, String)>) {
    let answers: Vec<_> = answers.collect();
    let wrong = answers.iter().filter(|(_, ours, real)| ours != real);
    let report: String =
        wrong.map(|(title, ours, real)| format!("==== {title}\n{ours}\n---- real\n{real}\n")).collect();
    assert!(!answers.is_empty() && report.is_empty(), "{report}");
}

fn assert_cases(text: &str, dress: fn(&str) -> String, render: fn(&Files, &str) -> String) {
    assert_same(text.split("==== ").skip(1).map(|case| {
        let (case, answer) = case.split_once("-- answer --\n").unwrap();
        let mut parts = case.split_inclusive('\n');
        let title = parts.next().unwrap().to_owned();
        let mut texts: Vec<(&str, String)> = Vec::new();
        for line in parts {
            match line.strip_prefix("-- ").and_then(|line| line.strip_suffix(" --\n")) {
                Some(name) => texts.push((name, String::new())),
                None => texts.last_mut().unwrap().1 += line,
            }
        }
        let flags = texts.iter().find(|(name, _)| *name == "flags").map_or("", |(_, text)| text);
        let files = texts.iter().map(|(name, text)| (name.to_string(), dress(text).into())).collect();
        (title, render(&files, flags), answer.to_owned())
    }));
}

fn from_windows(text: &str) -> String {
    format!("\u{feff}{}", text.replace('\n', "\r\n"))
}

#[test]
fn kustomize_builds_and_fails_as_the_real_one() {
    for dress in [str::to_owned, from_windows] {
        assert_cases(include_str!("answers/kustomize.txt"), dress, |files, _| build(files, "app"));
    }
}

#[test]
fn helm_renders_and_fails_as_the_real_one() {
    for dress in [str::to_owned, from_windows] {
        assert_cases(include_str!("answers/helm.txt"), dress, |files, flags| template(files, "app", flags));
    }
}

#[test]
fn templates_answer_and_fail_as_in_helm() {
    assert_same(include_str!("answers/templates.txt").trim_end().split("\n\n").map(|case| {
        let (text, answer) = case.split_once('\n').unwrap();
        let chart = [
            ("Chart.yaml", "{name: shop, version: 1.0.0}"),
            ("values.yaml", VALUES),
            ("templates/t.yaml", &format!("# {text}")),
        ];
        let printed = template(&chart.map(|(name, text)| (name.to_owned(), text.into())).into(), ".", "");
        let ours = printed.trim_start_matches("---\n# Source: shop/templates/t.yaml\n# ").trim_end_matches('\n');
        (text.to_owned(), ours.to_owned(), answer.to_owned())
    }));
}

fn read_folder(root: &Path, folder: &Path, files: &mut Files) {
    for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            read_folder(root, &path, files);
        } else if let Ok(text) = std::fs::read_to_string(&path) {
            files.insert(path.strip_prefix(root).unwrap().to_str().unwrap().to_owned(), text.into());
        }
    }
}

fn run(folder: &Path, tool: &str, args: &[&str]) -> String {
    let output = Command::new(tool).args(args).current_dir(folder).output().unwrap();
    let printed = String::from_utf8(if output.status.success() { output.stdout } else { output.stderr }).unwrap();
    printed.replace(&format!("{}/", folder.canonicalize().unwrap().display()), "")
}

fn assert_every_folder_renders_the_same(root: &Path, flags: &str) {
    let mut files = Files::new();
    read_folder(root, root, &mut files);
    let folders: std::collections::BTreeSet<_> = files.keys().map(|name| sai_lang::path::dir(name)).collect();
    assert_same(folders.into_iter().filter_map(|folder| {
        let (ours, real) = match Tool::of_folder(&files, &folder)? {
            Tool::Kustomize => (build(&files, &folder), run(root, "kustomize", &["build", &folder])),
            Tool::Helm => {
                let args: Vec<_> = ["template", "web", &folder].into_iter().chain(flags.split_whitespace()).collect();
                (template(&files, &folder, flags), run(root, "helm", &args))
            }
        };
        Some((folder, ours, real))
    }));
}

#[test]
#[ignore = "needs ../shared/upstream, and kustomize and helm on the PATH"]
fn the_argo_examples_render_the_same_beside_the_real_tools() {
    for examples in ["rollouts-demo", "example-apps"] {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../../shared/upstream").join(examples);
        assert_every_folder_renders_the_same(&root, "");
    }
}

#[test]
#[ignore = "needs helm on the PATH"]
fn the_chart_of_helm_create_renders_the_same_beside_the_real_tools() {
    let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join("helm-create");
    std::fs::create_dir_all(&root).unwrap();
    run(&root, "helm", &["create", "shop"]);
    assert_every_folder_renders_the_same(&root, "");
    let switches =
        "ingress.enabled=true,httpRoute.enabled=true,autoscaling.enabled=true,resources.limits.cpu=1,podLabels.a=b";
    assert_every_folder_renders_the_same(&root, &format!("--set {switches}"));
}
