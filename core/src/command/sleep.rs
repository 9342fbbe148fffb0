//! `sleep`: lets an exact time pass, which the play button cannot.

use sai_lang::time;

use super::{Args, Command, CommandResult, Output, Wait};
use crate::cluster::Context;
use crate::korean::command as korean;
use crate::limits;

pub(super) const COMMAND: Command =
    Command { words: "sleep", usage: "SECONDS", flags: "", about: korean::ABOUT_SLEEP, run: sleep };

fn sleep(_: &mut Context, args: &Args) -> CommandResult {
    let text = args.required(0)?;
    let seconds = text.parse().ok().or_else(|| time::parse_duration(text));
    let timeout_seconds =
        seconds.filter(|seconds| (0..=limits::MAX_SETTLE_SECONDS).contains(seconds)).ok_or_else(|| args.misused())?;
    let wait = Wait { timeout_seconds, timed_out: "", ..Wait::new(Vec::new(), |_, _| None) };
    Ok(Output { wait: Some(wait), ..Output::default() })
}

#[cfg(test)]
mod tests {
    use crate::action::Action;
    use crate::simulator::Simulator;

    #[test]
    fn returns_without_failing_after_exactly_that_time() {
        let mut simulator = Simulator::default();
        for (line, clock) in [("sleep 31", 31), ("sleep 2m", 151)] {
            simulator.act(Action::run(line));
            let step = simulator.step().unwrap();
            assert_eq!((step.time.0, step.returned.map(|outcome| outcome.fails)), (clock, Some(false)));
        }
        assert!(simulator.act(Action::run("sleep soon")).outcome.unwrap().fails);
    }
}
