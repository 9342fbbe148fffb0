//! `sai new`, `sai check` and `sai pack`, as a teacher uses them.

use std::fs;
use std::path::Path;
use std::process::Command;

/// The exit code, and standard output followed by standard error.
fn sai(folder: &Path, arguments: &[&str]) -> (i32, String) {
    let output = Command::new(env!("CARGO_BIN_EXE_sai")).current_dir(folder).args(arguments).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[test]
fn a_new_pack_passes_as_a_folder_and_as_one_file() {
    let home = tempfile::tempdir().unwrap();
    assert_eq!(sai(home.path(), &["new", "team"]).0, 0);
    assert_eq!(sai(home.path(), &["pack", "team"]).0, 0);
    for pack in ["team", "team.saipack"] {
        let (code, printed) = sai(home.path(), &["check", pack]);
        assert!(code == 0 && printed.ends_with("\n1 lessons ok\n"), "{printed}");
    }
    let (code, printed) = sai(home.path(), &["new", "team"]);
    assert!(code == 2 && printed.contains("비어 있지 않은 폴더"), "{printed}");
}

#[test]
fn a_pack_saved_by_windows_passes_and_a_broken_one_is_not_packed() {
    let home = tempfile::tempdir().unwrap();
    sai(home.path(), &["new", "우리 팀"]);
    let lesson = home.path().join("우리 팀/first-canary/lesson.yaml");
    let text = fs::read_to_string(&lesson).unwrap();
    fs::write(&lesson, encoding_rs::EUC_KR.encode(&text.replace('\n', "\r\n")).0).unwrap();
    assert_eq!(sai(home.path(), &["check", "우리 팀"]).0, 0);

    fs::write(&lesson, text.replace("podCount.v2 == 1", "podCount.v2 == 2")).unwrap();
    for command in ["check", "pack"] {
        let (code, printed) = sai(home.path(), &[command, "우리 팀"]);
        assert!(
            code == 1 && printed.contains("first-canary/lesson.yaml:17 stages[0].predict.choices[0].if"),
            "{printed}"
        );
        assert!(!printed.contains("lessons ok"));
    }
    assert!(!home.path().join("my-pack.saipack").exists());
}

#[test]
fn the_built_in_course_needs_no_folder() {
    let home = tempfile::tempdir().unwrap();
    let (code, printed) = sai(home.path(), &["check", "--lesson", "rollback-keeps-template"]);
    assert!(code == 0 && printed.ends_with("\n1 lessons ok\n"), "{printed}");
    let (code, printed) = sai(home.path(), &["check", "."]);
    assert!(code == 2 && printed.contains("pack.yaml이 든 폴더가 아닙니다"), "{printed}");
}
