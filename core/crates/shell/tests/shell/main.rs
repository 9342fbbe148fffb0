//! The shell as a container and as a terminal, under a host that has two programs.

mod bounds;
mod containers;
mod jq;
mod real;
mod terminal;

use std::collections::BTreeMap;

use sai_shell::{
    Behaviour, Call, Data, Dialect, Doubt, Ending, Files, Gap, Host, Image, Launch, Machine, Pause, Reply, TaskId,
};

/// `deploy` notes its arguments and its input. `follow` prints what the test feeds it.
#[derive(Default)]
struct Desk {
    programs: BTreeMap<&'static str, Behaviour>,
    deployed: Vec<String>,
    fed: String,
}

impl Desk {
    fn with_pytest() -> Desk {
        let pytest = Behaviour { seconds: 40, exit_code: 3, output: Some("2 failed".into()) };
        Desk { programs: BTreeMap::from([("pytest", pytest)]), ..Desk::default() }
    }
}

impl Host for Desk {
    fn described(&self, program: &str) -> Option<Behaviour> {
        self.programs.get(program).cloned()
    }

    fn has_program(&self, words: &[&str], _: &Files) -> bool {
        ["deploy", "follow"].contains(&words[0])
    }

    fn is_ready(&mut self) -> bool {
        true
    }

    fn start(&mut self, call: Call, _: &mut Files) -> Reply {
        let status = match call.words {
            ["follow"] => None,
            ["deploy", arguments @ ..] => {
                self.deployed.push(arguments.join(" ") + call.stdin);
                Some(0)
            }
            _ => Some(127),
        };
        Reply { status, ..Reply::default() }
    }

    fn poll(&mut self, _: TaskId) -> Reply {
        Reply { stdout: std::mem::take(&mut self.fed), ..Reply::default() }
    }
}

fn launch(command: Option<Vec<Data>>, sh: Dialect) -> Launch {
    let variables = BTreeMap::from([("WORD".into(), Data::known("a  b"))]);
    Launch {
        command,
        variables,
        open_environment: false,
        sh,
        serves: false,
        is_first: false,
        cannot_start: 128,
        epoch: 0,
    }
}

fn container(shell: &str, sh: Dialect, script: &str) -> Machine {
    let mut files = Files::new("", Image::Plain);
    files.put_unknown("/mnt/data");
    Machine::new(launch(Some([shell, "-c", script].map(Data::known).into()), sh), files)
}

/// Runs until nothing is left but endless loops. It goes on from a copy each time, as a rewound run does.
fn play(mut machine: Machine, host: &mut Desk) -> (Machine, Pause) {
    let mut now = machine.seconds();
    loop {
        let pause = machine.advance(host, now);
        match pause.wake.or(pause.poll.filter(|_| now < 1000)) {
            Some(next) => (machine, now) = (machine.clone(), next),
            None => return (machine, pause),
        }
    }
}

fn under(shell: &str, sh: Dialect, script: &str) -> Machine {
    play(container(shell, sh, script), &mut Desk::with_pytest()).0
}

fn sh(script: &str) -> Machine {
    under("sh", Dialect::Ash, script)
}

fn exit(code: i64) -> Option<Ending> {
    Some(Ending::Exit(code))
}

fn gap(gap: Gap) -> Option<Ending> {
    Some(Ending::Held(Doubt::Gap(gap)))
}

fn needs(program: &str) -> Option<Ending> {
    Some(Ending::Held(Doubt::Output(program.into())))
}
