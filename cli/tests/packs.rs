//! `sai new`, `sai check` and `sai pack`, as a teacher uses them.

use std::fs;
use std::path::Path;
use std::process::Command;

/// The exit code, and standard error followed by standard output.
fn sai(folder: &Path, arguments: &[&str]) -> (i32, String) {
    let output = Command::new(env!("CARGO_BIN_EXE_sai")).current_dir(folder).args(arguments).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8([output.stderr, output.stdout].concat()).unwrap())
}

#[test]
fn a_new_pack_passes_as_a_folder_and_as_one_file() {
    let home = tempfile::tempdir().unwrap();
    assert_eq!(sai(home.path(), &["new", "team"]).0, 0);
    assert_eq!(sai(home.path(), &["pack", "team"]).0, 0);
    for pack in ["team", "team.saipack"] {
        let (code, printed) = sai(home.path(), &["check", pack]);
        assert!(code == 0 && printed.ends_with("\n1 lessons ok\n") && !printed.contains("경고"), "{printed}");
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

fn starter() -> tempfile::TempDir {
    let home = tempfile::tempdir().unwrap();
    assert_eq!(sai(home.path(), &["new", "p"]).0, 0);
    home
}

fn edit(file: &Path, old: &str, new: &str) {
    let text = fs::read_to_string(file).unwrap();
    assert!(text.contains(old), "{old}");
    fs::write(file, text.replace(old, new)).unwrap();
}

#[test]
fn the_pack_that_the_first_release_wrote_still_passes() {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("../lessons/tests/saved/fixtures/release-1");
    for pack in ["my-pack", "my-pack.saipack"] {
        let (code, printed) = sai(&fixtures, &["check", pack]);
        assert!(code == 0 && printed.contains("\n1 lessons ok\n"), "{printed}");
    }
}

#[test]
fn a_pack_keeps_its_authors_words_and_links_terms_by_any_spelling() {
    let home = starter();
    let lesson = home.path().join("p/first-canary/lesson.yaml");
    edit(&lesson, "[[카나리]]의", "[[안정 판]]과 [[새 판]], 워크플로우와 레이블, 카나리아의");
    assert_eq!(sai(home.path(), &["check", "p"]).0, 0);
    fs::write(home.path().join("p/glossary.yaml"), "- {term: 표식, english: label, means: 뜻, avoid: [레이블]}")
        .unwrap();
    let (code, printed) = sai(home.path(), &["check", "p"]);
    assert!(code == 1 && printed.contains("레이블. 이렇게 쓰세요: 표식"), "{printed}");
}

#[test]
fn an_authors_files_are_never_overwritten() {
    let home = starter();
    let lesson = home.path().join("p/first-canary/lesson.yaml");
    edit(&lesson, "저절로", "스스로");
    let own = fs::read(&lesson).unwrap();
    for line in [
        "new nope/../p",
        "new p/first-canary/..",
        "pack p -o p/first-canary/lesson.yaml",
        "pack p -o nope/../p/first-canary/lesson.yaml",
    ] {
        assert_eq!(sai(home.path(), &line.split(' ').collect::<Vec<_>>()).0, 2, "{line}");
        assert!(fs::read(&lesson).unwrap() == own && !home.path().join("nope").exists(), "{line}");
    }
    assert_eq!([sai(home.path(), &["pack", "p"]).0, sai(home.path(), &["pack", "p"]).0], [0, 0]);
}

#[test]
fn only_the_files_that_lessons_name_are_packed() {
    let home = starter();
    let pack = home.path().join("p");
    fs::create_dir(pack.join("shared")).unwrap();
    for file in ["notes.md", "sai-kim.txt", "first-canary/secret.yaml", "shared/web.yaml", "shared/secret.json"] {
        fs::write(pack.join(file), "PRIVATE").unwrap();
    }
    fs::write(pack.join("slides.txt"), b"\0\xff").unwrap();
    let (code, printed) = sai(home.path(), &["pack", "p"]);
    assert!(code == 0 && printed.contains("first-canary/lesson.yaml, first-canary/web.yaml, pack.yaml\n"), "{printed}");
    assert!(!fs::read_to_string(home.path().join("p.saipack")).unwrap().contains("PRIVATE"));
}

#[cfg(unix)]
#[test]
fn a_link_out_of_the_folder_is_not_followed() {
    let home = starter();
    let (inside, outside) = (home.path().join("p/first-canary/web.yaml"), home.path().join("web.yaml"));
    fs::rename(&inside, &outside).unwrap();
    std::os::unix::fs::symlink(&outside, &inside).unwrap();
    let (code, printed) = sai(home.path(), &["pack", "p"]);
    assert!(code == 2 && printed.contains("first-canary/web.yaml: 묶음 폴더 바깥"), "{printed}");
}

#[test]
fn a_pack_too_large_to_open_is_not_written() {
    let home = starter();
    for file in ["p/pack.yaml", "p/first-canary/lesson.yaml"] {
        let file = home.path().join(file);
        fs::write(&file, fs::read_to_string(&file).unwrap() + &"# padding\n".repeat(110_000)).unwrap();
    }
    let (code, printed) = sai(home.path(), &["pack", "p"]);
    assert!(code == 1 && printed.contains("2 MiB") && !home.path().join("p.saipack").exists(), "{printed}");
}

#[test]
fn one_fault_is_told_once_at_its_own_line() {
    for (file, old, new, place) in [
        ("pack.yaml", "title: 우리", "title:\u{a0}우리", "pack.yaml:3: "),
        ("first-canary/web.yaml", "replicas: 4", "replicas: \"4\"", "first-canary/web.yaml:6: "),
        ("first-canary/web.yaml", "replicas: 4", "replica: 4", "first-canary/web.yaml:6: "),
        ("first-canary/web.yaml", "  replicas: 4", "\treplicas: 4", "first-canary/web.yaml:6: "),
    ] {
        let home = starter();
        edit(&home.path().join("p").join(file), old, new);
        let (code, printed) = sai(home.path(), &["check", "p"]);
        assert!(code != 0 && printed.contains(place) && printed.contains("문제가 1개"), "{printed}");
    }
}

#[test]
fn small_packs_that_would_fill_the_memory_are_refused() {
    let home = starter();
    let lesson = home.path().join("p/first-canary/lesson.yaml");
    edit(
        &lesson,
        "  - settle\n  remember",
        "  - \"kubectl get ${repeat('x', 50000)}${repeat('x', 50000)}\"\n  remember",
    );
    edit(&lesson, "  - kubectl argo rollouts promote web\n", "");
    let (code, printed) = sai(home.path(), &["check", "p"]);
    assert!(code == 1 && printed.contains("64 KB를 넘습니다"), "{printed}");

    fs::write(home.path().join("p/first-canary/big.txt"), "x".repeat(1 << 20)).unwrap();
    edit(&lesson, "\nfiles: [web.yaml", &format!("\nfiles: [web.yaml{}", ", big.txt".repeat(100)));
    let (code, printed) = sai(home.path(), &["check", "p"]);
    assert!(code == 1 && printed.contains("모두 합쳐 8 MB"), "{printed}");
}

#[test]
fn a_packs_escapes_do_not_reach_the_terminal() {
    let home = starter();
    edit(&home.path().join("p/pack.yaml"), "chapters:", "\"\\e[2J\": 1\nchapters:");
    let (_, printed) = sai(home.path(), &["check", "p"]);
    assert!(printed.contains("\\u001b[2J") && !printed.contains('\u{1b}'), "{printed}");
}

#[cfg(target_os = "linux")]
#[test]
fn a_closed_pipe_is_quiet_and_a_full_disk_is_not() {
    let home = tempfile::tempdir().unwrap();
    let run = |line: &str, out: std::process::Stdio| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_sai"));
        command.current_dir(home.path()).args(line.split(' ')).stdout(out).output().unwrap().status.code()
    };
    for line in ["new p", "check p", "pack p"] {
        let (_, closed) = std::io::pipe().map(|(reader, writer)| (drop(reader), writer)).unwrap();
        assert_eq!(run(line, closed.into()), Some(0), "{line}");
    }
    assert_eq!(run("check p", fs::File::create("/dev/full").unwrap().into()), Some(2));
}

#[test]
fn a_pack_goes_into_a_built_page_with_its_route_and_only_the_images_that_it_shows() {
    const BASE: &str = "<html><script id=\"class\" type=\"text/plain\"></script></html>";
    let home = starter();
    let path = |name: &str| home.path().join(name);
    edit(&path("p/first-canary/lesson.yaml"), "v1 파드 네 개가", "구조는 ![구조](images/a.png) 같고, v1 파드 네 개가");
    fs::create_dir(path("p/images")).unwrap();
    for name in ["p/images/a.png", "p/images/private.png"] {
        fs::write(path(name), b"\x89PNG\r\n\x1a\n").unwrap();
    }
    fs::write(path("p/routes.yaml"), "- {id: day, title: 하루, items: [lesson: first-canary, lesson: weight-is-pods]}")
        .unwrap();
    let pack = |more: &[&str]| sai(home.path(), &[&["pack", "p", "--html", "sai.html"], more].concat());
    for text in [None, Some("<html>of another program</html>")] {
        text.iter().for_each(|text| fs::write(path("sai.html"), text).unwrap());
        let (code, printed) = pack(&[]);
        assert!(code == 2 && printed.contains("릴리스에 첨부된 sai.html"), "{printed}");
    }
    fs::write(path("sai.html"), BASE).unwrap();
    for _ in 0..2 {
        let (code, printed) = pack(&["-o", "day.html"]);
        assert!(code == 0 && printed.contains("경고: routes.yaml:1") && !printed.contains("private"), "{printed}");
    }
    let page = fs::read_to_string(path("day.html")).unwrap();
    let (enclosed, route) = sai_lessons::class_file::read(sai_lessons::class_file::filling(&page).unwrap()).unwrap();
    assert!(route == "day" && enclosed.paths().any(|path| path == "images/a.png"));
    assert_eq!([pack(&["-o", "sai.html"]).0, pack(&["--route", "night"]).0], [2, 2]);
    assert_eq!(fs::read_to_string(path("sai.html")).unwrap(), BASE);
}

#[test]
fn a_lesson_may_be_called_images() {
    let home = starter();
    fs::rename(home.path().join("p/first-canary"), home.path().join("p/images")).unwrap();
    edit(&home.path().join("p/pack.yaml"), "first-canary", "images");
    assert_eq!(sai(home.path(), &["check", "p"]).0, 0);
}
