use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use sai_shell::limits::MAX_SHELL_DEPTH;

use super::*;

#[test]
fn each_bound_is_named() {
    for script in [
        "a=x; while :; do a=$a$a; [ ${#a} = 0 ] && break; done",
        "seq 9000000000",
        "set -- a; while :; do set -- \"$@\" \"$@\" || break; done",
        "echo a > /tmp/f; while :; do cat /tmp/f >> /tmp/f || break; done",
        "awk 'BEGIN { s = \"x\"; while (1) s = s s }'",
    ] {
        assert_eq!(sh(script).run.ending, gap(Gap::Bytes), "{script}");
    }
    assert_eq!(sh("i=0; while [ $i -lt 90000 ]; do i=$((i+1)); done").run.ending, gap(Gap::Commands));
    assert_eq!(under("bash", Dialect::Dash, &format!("echo {}", "{a,b}".repeat(40))).run.ending, gap(Gap::Bytes));
    let nested =
        |open: &str, inside: &str, close: &str, depth: usize| open.repeat(depth) + inside + &close.repeat(depth);
    for (open, close) in [("( ", " )"), ("{ ", "; }"), ("if true; then ", "; fi"), ("for a in 1; do ", "; done")] {
        assert_eq!(sh(&nested(open, "exit 1", close, MAX_SHELL_DEPTH - 2)).run.ending, exit(1), "{open}");
        assert_eq!(sh(&nested(open, "exit 1", close, 5000)).run.ending, gap(Gap::Depth), "{open}");
    }
    for script in [
        nested("echo $(", "exit 1", ")", 5000),
        nested("${a:-", "b", "}", 5000),
        format!("exit $(({}))", nested("(", "1", ")", 5000)),
        "eval ".repeat(600) + "exit 1",
        "f() { f; }; f".into(),
        "f() { f | f & }; f; sleep 1".into(),
        "echo 'sh /tmp/f' > /tmp/f; sh /tmp/f".into(),
    ] {
        assert_eq!(sh(&script).run.ending, gap(Gap::Depth), "{}", &script[..12]);
    }
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]
    #[test]
    fn no_script_panics(
        script in r#"(echo |printf |read |exit |\[ |\[\[ |if |then |fi|for a in |do |done|while |case |esac|\$\(\(|\$\{a|<<|[$(){}'"`\\;&|<>#%=1*\[\] \n:/,-]|\PC){0,24}"#
    ) {
        for shell in ["sh", "bash"] {
            under(shell, Dialect::Dash, &script);
        }
        sai_shell::is_unfinished(&script);
    }

    #[test]
    fn no_argument_of_a_tool_panics(
        tool in "awk|sed|grep|cut -c|tr a|sort -k|jq|printf|head -n|xargs -I|date",
        argument in r#"(s/|print |\$1|[-+(){}"\\;&|^$%.=01*\[\] :/,a]|\PC){0,12}"#
    ) {
        under("bash", Dialect::Dash, &format!("echo '가 b' | {tool} {}", sai_shell::quote(&argument)));
    }
}
