use super::*;

struct Terminal {
    machine: Machine,
    host: Desk,
}

impl Terminal {
    fn new() -> Terminal {
        Terminal {
            machine: Machine::new(launch(None, Dialect::Dash), Files::new("/work", Image::Empty)),
            host: Desk::default(),
        }
    }

    fn at(&mut self, now: i64) -> String {
        self.machine.advance(&mut self.host, now);
        std::mem::take(&mut self.machine.run.log)
    }

    fn enter(&mut self, line: &str) -> String {
        let now = self.machine.seconds();
        self.machine.enter(line);
        self.at(now)
    }
}

#[test]
fn variables_functions_and_the_folder_outlive_a_line_and_its_exit() {
    let mut terminal = Terminal::new();
    terminal.enter("set -e; a=1; f() { echo $a$1; }; alias g='f 2'; mkdir sub; cd sub; false; a=3");
    assert_eq!(terminal.machine.run.ending, exit(1));
    assert_eq!(terminal.enter("echo $?; false; g; pwd"), "1\n12\n/work/sub\n");
}

#[test]
fn a_pipe_passes_on_each_line_as_it_comes() {
    let mut terminal = Terminal::new();
    terminal.enter("follow | grep -v skip | awk '{print $2}' | head -2 && echo end");
    for (fed, printed) in [("a 1\nskip 2\n", "1\n"), ("b 3\n", "3\n")] {
        terminal.host.fed = fed.into();
        assert_eq!((terminal.at(0).as_str(), &terminal.machine.run.ending), (printed, &None));
    }
}

#[test]
fn the_next_line_interrupts_the_foreground_and_not_a_job() {
    let mut terminal = Terminal::new();
    terminal.enter("(sleep 5; echo job) &");
    terminal.enter("a=1; for i in 1 2; do sleep 3; a=2; done > out; echo never");
    assert_eq!(terminal.enter("echo $? $a"), "130 1\n");
    assert_eq!(terminal.at(60), "job\n");
}

#[test]
fn a_line_that_cannot_be_followed_ends_and_the_shell_goes_on() {
    let mut terminal = Terminal::new();
    terminal.enter("a=1; echo | awk 'function f() {}' > out; a=2");
    assert!(matches!(terminal.machine.run.ending, Some(Ending::Held(Doubt::Gap(Gap::Command(_))))));
    assert_eq!(terminal.enter("echo $a"), "1\n");
}

#[test]
fn watch_prints_a_screen_when_it_has_changed() {
    let mut terminal = Terminal::new();
    assert_eq!(
        terminal.enter("echo a > f; (sleep 5; echo b > f) 2>/dev/null & watch cat f").split_once('\x0c').unwrap().1,
        "Every 2.0s: cat f\n\na\n"
    );
    assert_eq!(terminal.at(20), "\x0cEvery 2.0s: cat f\n\nb\n");
    assert!(terminal.machine.is_repeating());
}

#[test]
fn an_open_line_waits_for_more() {
    for line in
        ["echo 'a", "a \\", "a |", "a &&", "for i in 1; do", "cat <<EOF", "cat <<EOF\nx", "if a; then\nb", "echo $(a"]
    {
        assert!(sai_shell::is_unfinished(line), "{line}");
    }
    for line in ["", "a", "a \\\nb", "cat <<EOF\nx\nEOF", "fi", "a # it's", "a &"] {
        assert!(!sai_shell::is_unfinished(line), "{line}");
    }
}
