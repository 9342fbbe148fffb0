//! How far a Rollout has come, as the plugin reads it from the status, and the `status` command.

use sai_kinds::ObjectRef;
use sai_kinds::rollout::RolloutPhase;
use sai_kinds::views::Rollout;
use sai_lang::json::Json;
use serde_json::Value;

use super::{as_cached, duration_flag, failure, named};
use crate::cluster::{Cluster, Context};
use crate::command::{Args, CommandError, CommandResult, Output, Wait};
use crate::korean::plugin as korean;
use crate::limits;

/// The effective phase and its message, as text.
pub(super) fn phase(rollout: &Value) -> (&str, &str) {
    let (phase, message) = Rollout::of(rollout).effective_phase();
    (phase.as_str(), message)
}

pub(super) fn strategy(rollout: &Value) -> &'static str {
    match rollout.at("spec.strategy") {
        strategy if strategy.has("canary") => "Canary",
        strategy if strategy.has("blueGreen") => "BlueGreen",
        _ => "",
    }
}

/// `1/4`, for a canary that has steps.
pub(super) fn step(rollout: &Value) -> Option<String> {
    let steps = rollout.items("spec.strategy.canary.steps").len();
    rollout.int("status.currentStepIndex").filter(|_| steps > 0).map(|index| format!("{index}/{steps}"))
}

pub(super) fn full_weight(rollout: &Value) -> i64 {
    rollout.int("spec.strategy.canary.trafficRouting.maxTrafficWeight").unwrap_or(100)
}

/// The steps up to and with the current one. `None` once all are done.
pub(super) fn steps_reached(rollout: &Value) -> Option<&[Value]> {
    let index = usize::try_from(rollout.int("status.currentStepIndex").unwrap_or(0)).ok()?;
    rollout.items("spec.strategy.canary.steps").get(..=index)
}

pub(super) fn set_weight(rollout: &Value) -> i64 {
    match steps_reached(rollout) {
        _ if rollout.flag("status.abort") => 0,
        Some(steps) => steps.iter().rev().find_map(|step| step.int("setWeight")).unwrap_or(0),
        None => full_weight(rollout),
    }
}

/// A count in the status, which is left out when it is 0.
pub(super) fn count(object: &Value, field: &str) -> i64 {
    object.at("status").int(field).unwrap_or(0)
}

pub(super) fn status(ctx: &mut Context, args: &Args) -> CommandResult {
    let rollout = named(ctx, args, "Rollout", 0).map_err(as_cached)?;
    let timeout_seconds = duration_flag(args, "--timeout")?;
    if args.value("--watch") == Some("false") {
        let printed = match Rollout::of(&rollout).effective_phase() {
            (phase @ (RolloutPhase::Healthy | RolloutPhase::Degraded), _) => format!("{phase}\n"),
            (phase, message) => format!("{phase} - {message}\n"),
        };
        return match ending(&rollout) {
            Some(Err(error)) => Err(error.after(printed)),
            _ => Ok(printed.into()),
        };
    }
    let (target, mut last_line) = (ObjectRef::of(&rollout), String::new());
    let mut look = move |cluster: &Cluster, out: &mut String| {
        let Some(rollout) = cluster.store.get(&target) else {
            let help = korean::not_found("Rollout", &target.name, &target.namespace, &[]);
            return Some(Err(failure(&format!("rollout.argoproj.io {:?} not found", target.name), help)));
        };
        if line(rollout) != last_line {
            last_line = line(rollout);
            *out += &format!("{last_line}\n");
        }
        ending(rollout)
    };
    let mut printed = String::new();
    match look(ctx.cluster, &mut printed) {
        Some(Err(error)) => Err(error.after(printed)),
        Some(Ok(_)) => Ok(printed.into()),
        None => {
            let mut wait = Wait::stream(vec![ObjectRef::of(&rollout)], look);
            wait.timed_out = "Error: Rollout status watch exceeded timeout";
            if timeout_seconds > 0 {
                wait.timeout_seconds = timeout_seconds.min(limits::MAX_WAIT_SECONDS);
            }
            Ok(Output { wait: Some(wait), ..printed.into() })
        }
    }
}

fn line(rollout: &Value) -> String {
    match phase(rollout) {
        (phase, "") => phase.to_owned(),
        (phase, message) => format!("{phase} - {message}"),
    }
}

/// `None` while the command would go on watching.
fn ending(rollout: &Value) -> Option<CommandResult> {
    match Rollout::of(rollout).effective_phase() {
        (RolloutPhase::Degraded, message) => Some(Err(CommandError::new(
            format!("Error: The rollout is in a degraded state with message: {message}"),
            korean::degraded(rollout.name()),
        ))),
        (RolloutPhase::Healthy, _) => Some(Ok(Output::default())),
        _ => None,
    }
}
