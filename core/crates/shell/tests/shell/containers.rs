use std::collections::BTreeSet;

use super::*;

#[test]
fn a_syntax_error_is_called_one_and_what_we_lack_is_not() {
    let error = sh("if true; then echo a").run.syntax_error;
    assert_eq!(error.as_deref(), Some("end of file unexpected (expecting \"fi\")"));
    assert_eq!(sh("cat <> /tmp/a").run.ending, gap(Gap::Syntax("<>".into())));
    assert_eq!(sh("trap x ERR").run.ending, gap(Gap::Command("trap x ERR".into())));
}

#[test]
fn pipefail_passes_everywhere() {
    for sh in [Dialect::Dash, Dialect::Ash] {
        assert_eq!(under("sh", sh, "set -o pipefail; (exit 2) | (exit 3) | true").run.ending, exit(3));
    }
}

#[test]
fn a_script_goes_on_from_where_it_waited() {
    let (mut host, mut machine) =
        (Desk::default(), container("sh", Dialect::Ash, "deploy a; x=$(sleep 25; deploy b; echo c); deploy $x"));
    for now in [0, 10, 24] {
        assert_eq!(machine.advance(&mut host, now).wake, Some(25));
    }
    machine.advance(&mut host, 25);
    assert_eq!((host.deployed.join(" "), machine.run.ending), ("a b c".to_owned(), exit(0)));
}

#[test]
fn only_a_command_that_asks_for_its_input_gets_it() {
    let mut host = Desk::default();
    play(container("sh", Dialect::Ash, "seq 2 | while read n; do deploy $n; done; echo x | deploy -f -"), &mut host);
    assert_eq!(host.deployed, ["1", "2", "-f -x\n"]);
}

#[test]
fn time_adds_up_in_turn_and_overlaps_side_by_side() {
    for (script, seconds) in [
        ("for i in $(seq 100); do sleep 0.1; done", 10),
        ("sleep 5 | sleep 7", 7),
        ("sleep 5 & sleep 7 & wait", 7),
        ("sleep 500 & sleep 2", 2),
        ("sleep 500 & p=$!; sleep 3; kill $p; wait $p", 3),
        ("end=$(($(date +%s) + 90)); while [ $(date +%s) -lt $end ]; do sleep 1; done", 90),
    ] {
        assert_eq!(sh(script).seconds(), seconds, "{script}");
    }
}

#[test]
fn the_world_describes_other_programs_and_wins_over_a_built_in() {
    let machine = sh("/usr/bin/pytest -x");
    assert_eq!((machine.seconds(), machine.run.ending, machine.run.stdout), (40, exit(3), Data::known("2 failed\n")));
    for program in ["grep", "sleep", "echo", "deploy"] {
        let mut host = Desk::default();
        host.programs.insert(program, Behaviour { exit_code: 9, ..Behaviour::default() });
        assert_eq!(play(container("sh", Dialect::Ash, &format!("{program} 1")), &mut host).0.run.ending, exit(9));
    }
}

#[test]
fn an_unknown_program_is_assumed_to_succeed_until_its_output_matters() {
    let run = sh("make build | sort | tee /tmp/log && echo built").run;
    assert_eq!((run.ending, run.assumed), (exit(0), BTreeSet::from(["make".into()])));
    assert_eq!(sh("v=$(probe x); [ \"$v\" = ok ]").run.ending, needs("probe"));
    assert_eq!(sh("probe | sed s/a/b/ | grep -q ok").run.ending, needs("probe"));
    assert_eq!(sh("deploy $(probe)").run.ending, needs("probe"));
    assert_eq!(sh("exit $((RANDOM % 2))").run.ending, needs("$RANDOM"));
    assert_eq!(sh("[ -n \"$PATH\" ]").run.ending, needs("$PATH"));
}

#[test]
fn an_answer_is_used_without_acting_twice() {
    let mut host = Desk::default();
    let (held, _) = play(container("sh", Dialect::Ash, "deploy a; v=$(probe); echo x; sleep 5; deploy $v"), &mut host);
    assert_eq!(held.run.ending, needs("probe"));
    host.programs.insert("probe", Behaviour { output: Some("b".into()), ..Behaviour::default() });
    let run = play(held, &mut host).0.run;
    assert_eq!((run.ending, run.log.as_str(), host.deployed.join(" ")), (exit(0), "x\n", "a b".to_owned()));
}

#[test]
fn an_output_from_before_an_act_is_not_asked_for() {
    let held = sh("v=$(probe); deploy a; [ $v = ok ]");
    assert_eq!(held.question(&Doubt::Output("probe".into())), Doubt::Gap(Gap::EarlierOutput("probe".into())));
}

#[test]
fn a_path_that_the_image_might_hold_is_asked_about_and_a_scratch_path_is_not() {
    for (script, path) in [("make; test -f /tmp/out", "/tmp/out"), ("[ ! -f /etc/hosts ]", "/etc/hosts")] {
        assert_eq!(sh(script).run.ending, gap(Gap::File(path.into())), "{script}");
    }
    assert_eq!(sh("cat /mnt/data/notes").run.ending, needs("cat /mnt/data/notes"));
    assert_eq!(sh("cd /opt/app").run.ending, needs("cd"));
    assert_eq!(sh("echo a > /out/tag").run.ending, exit(1));
    for (script, ending) in [("cat /tmp/a", exit(1)), ("echo > /tmp/a/b", exit(2)), ("cat /app/a", needs("cat /app/a"))]
    {
        let command = Some(["sh", "-c", script].map(Data::known).into());
        let machine = Machine::new(launch(command, Dialect::Dash), Files::new("", Image::Other));
        assert_eq!(play(machine, &mut Desk::default()).0.run.ending, ending, "{script}");
    }
}

#[test]
fn an_endless_loop_only_polls() {
    for (script, looks_outside) in [
        ("while true; do echo a; sleep 1; done", false),
        ("i=0; while :; do i=$((i+1)); sleep 1; done", false),
        ("until pytest; do sleep 5; done", false),
        ("while :; do :; done", false),
        ("while :; do deploy; done", true),
    ] {
        let (machine, pause) = play(container("sh", Dialect::Ash, script), &mut Desk::with_pytest());
        assert_eq!((machine.run.ending, pause.wake, pause.looks_outside), (None, None, looks_outside), "{script}");
    }
    for script in ["sleep infinity", "tail -f /dev/null"] {
        let (machine, pause) = play(container("sh", Dialect::Ash, script), &mut Desk::default());
        assert_eq!((machine.run.ending, pause), (None, Pause::default()), "{script}");
    }
}

#[test]
fn a_loop_that_counts_in_a_file_is_not_taken_for_endless() {
    let machine = sh(
        "echo 10 > /tmp/n; while [ $(cat /tmp/n) -lt 60 ]; do expr $(cat /tmp/n) + 1 > /tmp/m; mv /tmp/m /tmp/n; done",
    );
    assert_eq!((machine.seconds(), machine.run.ending), (0, exit(0)));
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
        let run = sh(script).run;
        assert_eq!((run.ending, run.stdout.text.as_str()), (exit(code), printed), "{script}");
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
            let machine = under("sh", sh, script);
            assert_eq!((machine.seconds(), machine.run.ending), (seconds, exit(code)), "{script}");
        }
    }
}

#[test]
fn what_an_assumed_program_has_left_is_assumed_too() {
    let mut machine =
        container("sh", Dialect::Ash, "cd /in/folder && cat note /etc/os-release >&/dev/null && cat /mnt/data/a");
    machine.run.files.put_assumed("/in");
    let run = play(machine, &mut Desk::default()).0.run;
    assert_eq!(Vec::from_iter(run.assumed), ["cat /in/folder/note", "cd"]);
    assert_eq!(run.ending, needs("cat /mnt/data/a"));
}
