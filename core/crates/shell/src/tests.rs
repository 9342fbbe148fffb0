use proptest::prelude::*;
use sai_lang::json::Json;
use serde_json::{Value, json};

use super::*;
use crate::limits::MAX_SHELL_DEPTH;

fn under(shell: &str, sh: Option<Dialect>, script: &str) -> Run {
    let programs = |name: &str| {
        (name == "pytest").then(|| Behaviour { seconds: 40, exit_code: 3, output: Some("2 failed".into()) })
    };
    run(&Process {
        command: [shell, "-c", script].map(Data::known).into(),
        variables: BTreeMap::from([("WORD".into(), Data::known("a  b"))]),
        open_environment: false,
        files: Files::new("", vec!["/mnt/data".into()], true),
        sh,
        serves: false,
        is_first: false,
        elapsed: 0,
        cannot_start: 128,
        programs: &programs,
    })
}

fn sh(script: &str) -> Run {
    under("sh", Some(Dialect::Ash), script)
}

fn gap(gap: ShellGap) -> Ending {
    Ending::Held(Doubt::Gap(gap))
}

/// Each line of answers.jsonl has a script, and the exit code and output that BusyBox 1.35's ash, dash 0.5.12 and
/// bash 5.2 gave for it. "held" stands where this shell does not follow the real one, and must say so.
#[test]
fn scripts_end_as_under_the_real_shells_or_are_held() {
    let answers = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/src/answers.jsonl")).unwrap();
    let mut wrong = Vec::new();
    for case in answers.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        for (shell, sh) in [("ash", Dialect::Ash), ("dash", Dialect::Dash), ("bash", Dialect::Dash)] {
            let run = under(shell, Some(sh), case.text("script"));
            let got = match (&run.ending, &run.stdout.doubt) {
                _ if !run.assumed.is_empty() => json!({"assumed": run.assumed}),
                (Ending::Exit(code), None) => json!([code, run.stdout.text]),
                (Ending::Held(Doubt::Gap(_)), _) | (_, Some(Doubt::Gap(_))) => json!("held"),
                other => json!(format!("{other:?}")),
            };
            let wanted = case.get("all").unwrap_or(&case[shell]);
            wrong.extend((got != *wanted).then(|| json!([shell, case["script"], wanted, got]).to_string()));
        }
    }
    assert!(answers.lines().count() > 100 && wrong.is_empty(), "shell, script, wanted, got:\n{}", wrong.join("\n"));
}

#[test]
fn a_syntax_error_is_called_one_and_what_we_lack_is_not() {
    let run = sh("if true; then echo a");
    assert_eq!(run.syntax_error.as_deref(), Some("end of file unexpected (expecting \"fi\")"));
    assert_eq!(sh("sleep 1 &").ending, gap(ShellGap::Syntax("&".into())));
    assert_eq!(sh("trap x TERM").ending, gap(ShellGap::Command("trap x TERM".into())));
}

#[test]
fn an_image_that_does_not_tell_its_sh_is_held_only_where_shells_differ() {
    assert_eq!(under("sh", None, "[ a = a ] && exit 3").ending, Ending::Exit(3));
    assert_eq!(under("sh", None, "[ a == a ]").ending, gap(ShellGap::WhichShell));
    let run = under("sh", None, "echo -e a");
    assert_eq!((run.ending, run.stdout.doubt), (Ending::Exit(0), Some(Doubt::Gap(ShellGap::WhichShell))));
}

#[test]
fn lines_are_logged_at_their_second() {
    let run = sh("echo a; sleep 25; echo b >&2; sleep 1m");
    assert_eq!((run.seconds, run.log), (85, vec![(0, "a\n".into()), (25, "b\n".into())]));
}

#[test]
fn an_endless_loop_is_followed_no_further_than_is_needed() {
    let run = sh("while :; do echo a; sleep 1; done");
    assert!(run.ending == Ending::Never && (1..100).contains(&run.log.len()), "{}", run.log.len());
}

#[test]
fn fractions_of_a_second_add_up() {
    assert_eq!(sh("for i in $(seq 100); do sleep 0.1; done").seconds, 10);
}

#[test]
fn the_world_describes_other_programs() {
    let run = sh("/usr/bin/pytest -x");
    assert_eq!((run.seconds, run.ending, run.stdout), (40, Ending::Exit(3), Data::known("2 failed\n")));
    assert!(run.assumed.is_empty());
}

#[test]
fn an_unknown_program_is_assumed_to_succeed_until_its_output_matters() {
    let run = sh("make build && echo built");
    assert_eq!((run.ending, run.assumed), (Ending::Exit(0), BTreeSet::from(["make".into()])));
    let needs = |program: &str| Ending::Held(Doubt::Output(program.into()));
    assert_eq!(sh("v=$(curl x); [ \"$v\" = ok ]").ending, needs("curl"));
    assert_eq!(sh("exit $((RANDOM % 2))").ending, needs("$RANDOM"));
    assert_eq!(sh("[ -n \"$PATH\" ]").ending, needs("$PATH"));
    assert_eq!(sh("cat /mnt/data/notes").ending, needs("cat"));
}

#[test]
fn a_file_that_something_else_may_have_made_is_not_guessed_at() {
    for (script, path) in [("make; test -f /tmp/out", "/tmp/out"), ("[ ! -f /etc/hosts ]", "/etc/hosts")] {
        assert_eq!(sh(script).ending, gap(ShellGap::File(path.into())), "{script}");
    }
    assert_eq!(sh("echo a > /out/tag").ending, Ending::Exit(1));
}

#[test]
fn a_script_is_endless_only_when_that_is_certain() {
    for script in ["while true; do echo a; sleep 1; done", "sleep infinity", "until pytest; do sleep 5; done"] {
        assert_eq!(sh(script).ending, Ending::Never, "{script}");
    }
    for script in ["i=0; while [ $i -lt 9000 ]; do i=$((i+1)); done", "while :; do echo; done | head -1"] {
        assert_eq!(sh(script).ending, gap(ShellGap::Commands), "{script}");
    }
}

#[test]
fn each_bound_is_named() {
    for script in
        ["a=x; while :; do a=$a$a; done", "seq 9000000000", "set -- a; while :; do set -- \"$@\" \"$@\"; done"]
    {
        assert_eq!(sh(script).ending, gap(ShellGap::Bytes), "{script}");
    }
    let nested =
        |open: &str, inside: &str, close: &str, depth: usize| open.repeat(depth) + inside + &close.repeat(depth);
    for (open, close) in [("( ", " )"), ("{ ", "; }"), ("if true; then ", "; fi"), ("for a in 1; do ", "; done")] {
        assert_eq!(sh(&nested(open, "exit 1", close, MAX_SHELL_DEPTH - 2)).ending, Ending::Exit(1), "{open}");
        assert_eq!(sh(&nested(open, "exit 1", close, 5000)).ending, gap(ShellGap::Depth), "{open}");
    }
    for script in [
        nested("echo $(", "exit 1", ")", 5000),
        nested("${a:-", "b", "}", 5000),
        format!("exit $(({}))", nested("(", "1", ")", 5000)),
        "eval ".repeat(200) + "exit 1",
        "f() { f; }; f".into(),
        "echo 'sh /tmp/f' > /tmp/f; sh /tmp/f".into(),
    ] {
        assert_eq!(sh(&script).ending, gap(ShellGap::Depth), "{}", &script[..12]);
    }
}

proptest! {
    #![proptest_config(seeded())]
    #[test]
    fn no_text_panics(
        script in r#"(echo |printf |read |exit |\[ |if |then |fi|for a in |do |done|while |case |esac|\$\(\(|<<|[$(){}'"`\\;&|<>#%=1*\[\] \n-]|\PC){0,24}"#
    ) {
        for shell in ["sh", "bash"] {
            let _ = under(shell, None, &script);
        }
    }
}

#[test]
fn an_exit_trap_runs_once_as_its_own_shell_ends() {
    for (script, code, printed) in [
        ("trap 'echo $?' EXIT; exit 4", 4, "4\n"),
        ("trap 'false' 0; echo a", 0, "a\n"),
        ("trap 'true; exit' EXIT; exit 4", 4, ""),
        ("set -e; trap 'echo b' EXIT; false; echo a", 1, "b\n"),
        ("trap 'echo b' EXIT; (echo a); x=$(trap 'echo c' EXIT); echo $x", 0, "a\nc\nb\n"),
        ("trap 'exit 1' EXIT; trap - EXIT", 0, ""),
        ("trap 'exit 1' EXIT; exec sleep 1", 0, ""),
    ] {
        let run = sh(script);
        assert_eq!((run.ending, run.stdout.text.as_str()), (Ending::Exit(code), printed), "{script}");
    }
}

#[test]
fn timeout_ends_a_command_that_outlasts_it() {
    for (script, busybox, gnu, seconds) in [
        ("timeout 3 sleep 1m", 143, 124, 3),
        ("timeout 1m pytest", 3, 3, 40),
        ("timeout 30s pytest", 143, 124, 30),
        ("timeout 5 sh -c 'while :; do sleep 1; done'", 143, 124, 5),
        ("timeout 2 sleep infinity || sleep 10", 0, 0, 12),
    ] {
        for (sh, code) in [(Dialect::Ash, busybox), (Dialect::Dash, gnu)] {
            let run = under("sh", Some(sh), script);
            assert_eq!((run.ending, run.seconds), (Ending::Exit(code), seconds), "{script}");
        }
    }
}

/// Settings under which a property test draws the same cases on every run.
fn seeded() -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(7);
    proptest::test_runner::Config { cases: 2000, rng_seed, failure_persistence: None, ..Default::default() }
}
