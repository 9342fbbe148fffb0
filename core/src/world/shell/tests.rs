use super::*;
use proptest::prelude::*;

fn sh(script: &str) -> Run {
    let programs = |name: &str| {
        (name == "pytest").then(|| Behaviour { seconds: 40, exit_code: 3, output: Some("2 failed".into()) })
    };
    let command = vec!["sh".into(), "-c".into(), script.into()];
    let variables = BTreeMap::from([("WORD".into(), Data::known("a  b"))]);
    run(Process {
        command,
        variables,
        open_environment: false,
        files: BTreeMap::new(),
        mounts: Vec::new(),
        programs: &programs,
    })
}

#[test]
fn scripts_print_and_exit_as_under_sh() {
    for (script, printed, code) in [
        ("echo done", "done\n", 0),
        ("echo $WORD \"$WORD\" '$WORD' ${NONE:-x}", "a b a  b $WORD x\n", 0),
        ("echo -n a > /tmp/f; echo b >> /tmp/f\ncat /tmp/f", "ab\n", 0),
        ("[ 1 -ge 2 ] || exit 7; echo no", "", 7),
        ("false && echo a || echo b; exit", "b\n", 0),
        ("test a = b; echo $?; ! true", "1\n", 1),
        ("set -eu; false || true; [ a = b ] && echo x; false; echo no", "", 1),
        ("n=0; for i in $(seq 3); do n=$((n + i * 2)); done; echo $n # six pairs", "12\n", 0),
        ("if [ -z \"$X\" ]; then echo empty; elif true; then echo no; else echo never; fi", "empty\n", 0),
        ("i=0; while true; do i=$((i+1)); [ $i -lt 3 ] || break; done; echo $i", "3\n", 0),
        ("echo a | tee /tmp/f >/dev/null; (exit 4); echo $? $(cat /tmp/f)", "4 a\n", 0),
        ("echo oops >&2; exit 300", "", 44),
        ("[ x -ge 2 ]", "", 2),
        ("echo 'echo $1; exit 5' > /run.sh; /run.sh hi", "hi\n", 5),
        ("cat /tmp/none", "", 1),
    ] {
        let run = sh(script);
        assert_eq!((run.stdout, run.ending), (Data::known(printed), Ending::Exit(code)), "{script}");
        assert!(run.assumed.is_empty(), "{script}");
    }
}

#[test]
fn lines_are_logged_at_their_second() {
    let run = sh("echo a; sleep 25; echo b >&2; sleep 1m");
    assert_eq!((run.seconds, run.log), (85, vec![(0, "a\n".into()), (25, "b\n".into())]));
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
    assert_eq!(sh("v=$(curl x); [ \"$v\" = ok ]").ending, Ending::NeedsOutput("curl".into()));
    assert_eq!(sh("exit $((RANDOM % 2))").ending, Ending::NeedsOutput("$RANDOM".into()));
}

#[test]
fn syntax_beyond_the_shell_makes_the_script_an_assumed_program() {
    for script in ["case a in a) exit 1;; esac", "f() { exit 1; }; f", "sleep 1 &", "cat <<EOF\nx\nEOF", "echo `id`"] {
        assert_eq!(sh(script).assumed, BTreeSet::from(["sh".into()]), "{script}");
    }
}

#[test]
fn endless_scripts_end_at_the_budget() {
    for script in
        ["while true; do sleep 1; done", "sleep infinity", "a=x; while :; do a=$a$a; done", "echo 'sh /f' > /f; sh /f"]
    {
        assert_eq!(sh(script).ending, Ending::Never, "{script}");
    }
}

proptest! {
    #![proptest_config(crate::lang::seeded())]
    #[test]
    fn no_text_panics(
        script in r#"(echo |sleep |exit |\[ |if |then |fi|for a in |do |done|while |\$\(\(|[$(){}'"\\;&|<>#=1 \n-]|\PC){0,24}"#
    ) {
        let _ = sh(&script);
    }
}
