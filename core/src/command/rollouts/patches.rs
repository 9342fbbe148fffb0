//! The commands that set one or two fields.

use sai_kinds::ObjectRef;
use sai_kinds::analysis::AnalysisPhase;
use sai_kinds::views::Rollout;
use sai_lang::json::Json;
use serde_json::Value;

use super::{duration_flag, find, kind_argument, named};
use crate::cluster::Context;
use crate::command::{Args, CommandError, CommandResult};
use crate::reason::plugin::PluginReason;

/// Patches each object that the arguments from `first` on name, and prints `noun 'name' done` for it.
fn patch_each(
    ctx: &mut Context,
    args: &Args,
    (kind, first): (&str, usize),
    done: &str,
    patch: fn(&mut Value) -> PluginReason,
) -> CommandResult {
    args.required(first)?;
    let noun = if kind == "AnalysisRun" { "analysisRun".to_owned() } else { kind.to_lowercase() };
    let mut printed = String::new();
    for name in args.positional.iter().skip(first) {
        let after_earlier =
            |error: CommandError| CommandError { printed: format!("{printed}{}", error.printed), ..error };
        let mut object = Value::clone(&*find(ctx, args, kind, name).map_err(after_earlier)?);
        ctx.explain(patch(&mut object));
        ctx.replace(&ObjectRef::of(&object), object);
        printed += &format!("{noun} '{name}' {done}\n");
    }
    Ok(printed.into())
}

pub(super) fn pause(ctx: &mut Context, args: &Args) -> CommandResult {
    patch_each(ctx, args, ("Rollout", 0), "paused", |rollout| {
        rollout.set("spec.paused", true);
        PluginReason::Paused
    })
}

pub(super) fn abort(ctx: &mut Context, args: &Args) -> CommandResult {
    patch_each(ctx, args, ("Rollout", 0), "aborted", |rollout| {
        rollout.set("status.abort", true);
        PluginReason::Aborted
    })
}

pub(super) fn retry(ctx: &mut Context, args: &Args) -> CommandResult {
    patch_each(ctx, args, (kind_argument(args, ["Rollout", "Experiment"])?, 1), "retried", |object| {
        if object.kind() == "Experiment" {
            object.unset("status");
            return PluginReason::ExperimentRetried;
        }
        PluginReason::Retried { was_aborted: object.unset("status.abort").is_some_and(|abort| abort == true) }
    })
}

pub(super) fn terminate(ctx: &mut Context, args: &Args) -> CommandResult {
    let kind = kind_argument(args, ["AnalysisRun", "Experiment"])?;
    // The real plugin prints the wrong verb for an Experiment.
    patch_each(ctx, args, (kind, 1), if kind == "Experiment" { "retried" } else { "terminated" }, |object| {
        object.set("spec.terminate", true);
        PluginReason::Terminated
    })
}

pub(super) fn restart(ctx: &mut Context, args: &Args) -> CommandResult {
    let rollout = named(ctx, args, "Rollout", 0)?;
    let time = ctx.now() + duration_flag(args, "--in")?;
    ctx.update(&ObjectRef::of(&rollout), |rollout| rollout.set("spec.restartAt", time));
    ctx.explain(PluginReason::Restarted);
    Ok(format!("rollout '{}' restarts in {}\n", rollout.name(), args.value("--in").unwrap_or("0s")).into())
}

pub(super) fn promote(ctx: &mut Context, args: &Args) -> CommandResult {
    named(ctx, args, "Rollout", 0)?;
    if args.is_set("--full") {
        patch_each(ctx, args, ("Rollout", 0), "fully promoted", promote_fully)
    } else {
        patch_each(ctx, args, ("Rollout", 0), "promoted", promote_once)
    }
}

/// Clears a person's pause, and says whether there was one.
fn unpause(rollout: &mut Value) -> bool {
    let was_paused = rollout.flag("spec.paused");
    if was_paused {
        rollout.set("spec.paused", false);
    }
    was_paused
}

fn promote_fully(rollout: &mut Value) -> PluginReason {
    let unpaused = unpause(rollout);
    if rollout.text("status.currentPodHash") == rollout.text("status.stableRS") {
        return if unpaused { PluginReason::Unpaused } else { PluginReason::NothingToPromote };
    }
    rollout.set("status.promoteFull", true);
    PluginReason::FullyPromoted
}

/// Lifts the controller's pause. Where there is none to lift, it skips the current step, whatever that is.
fn promote_once(rollout: &mut Value) -> PluginReason {
    let unpaused = unpause(rollout);
    let was_held = rollout.unset("status.pauseConditions").is_some_and(|conditions| !conditions.items("").is_empty());
    let step_run = Rollout::of(rollout).status().canary().current_step_analysis_run_status();
    let is_inconclusive = step_run.status() == Some(AnalysisPhase::Inconclusive);
    let overrules = was_held && is_inconclusive && rollout.flag("status.controllerPause");
    if was_held && !overrules {
        return PluginReason::Resumed;
    }
    let steps = rollout.items("spec.strategy.canary.steps").len() as i64;
    let index = rollout.int("status.currentStepIndex").unwrap_or(0);
    if index >= steps {
        return if unpaused { PluginReason::Unpaused } else { PluginReason::NothingToPromote };
    }
    rollout.set("status.currentStepIndex", index + 1);
    if overrules {
        rollout.unset("status.controllerPause");
    }
    PluginReason::StepSkipped { index, was_inconclusive: overrules }
}
