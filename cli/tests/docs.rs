//! The `sai` commands that the user docs show work as they are written.

use std::fs;
use std::path::Path;
use std::process::Command;

/// The blocks of a page that are fenced as this language.
fn blocks(page: &str, language: &str) -> Vec<String> {
    let text = fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(page)).unwrap();
    let fenced = text.split("```").skip(1).step_by(2);
    fenced.filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n')).map(str::to_owned).collect()
}

#[test]
fn every_sai_command_in_the_docs_succeeds() {
    for page in ["README.md", "docs/lessons.md", "docs/scenarios.md", "docs/teachers.md"] {
        let home = tempfile::tempdir().unwrap();
        fs::write(home.path().join("FILE"), &blocks("docs/scenarios.md", "yaml")[0]).unwrap();
        fs::write(home.path().join("ANSWERS.yaml"), &blocks("docs/questions.md", "yaml")[0]).unwrap();
        fs::write(home.path().join("sai.html"), r#"<html><script id="class" type="text/plain"></script></html>"#)
            .unwrap();
        let shell = blocks(page, "sh").concat();
        let lines = shell.lines().flat_map(|line| line.split('#').next().unwrap().split("&&"));
        let commands: Vec<_> = lines.filter_map(|line| line.trim().strip_prefix("sai ")).collect();
        assert!(commands.len() >= if page == "docs/teachers.md" { 2 } else { 3 }, "{page}");
        for command in commands {
            let arguments = command.split_whitespace().map(|word| match word {
                "ID" => "first-canary".to_owned(),
                _ if word.starts_with("tests/") => format!("{}/../{word}", env!("CARGO_MANIFEST_DIR")),
                _ => word.to_owned(),
            });
            let output = Command::new(env!("CARGO_BIN_EXE_sai")).current_dir(&home).args(arguments).output().unwrap();
            assert!(output.status.success(), "{page}: sai {command}: {}", String::from_utf8_lossy(&output.stderr));
        }
    }
}
