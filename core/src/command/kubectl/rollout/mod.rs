//! `kubectl rollout`, for Deployments, StatefulSets and DaemonSets.

pub(super) mod history;
pub(super) mod status;

use sai_kinds::served;
use sai_kinds::views::Deployment;
use sai_lang::json::{Json, plain};
use serde_json::Value;

use super::sender::change_each;
use super::targets::BareType;
use super::{installed, set};
use crate::cluster::Context;
use crate::command::{Args, CommandError, CommandResult};
use crate::korean::kubectl as korean;

const RESTARTED_AT: &str = "kubectl.kubernetes.io/restartedAt";

fn refusal(object: &Value, what: &str, help: &str) -> CommandError {
    CommandError::new(
        format!("error: {} \"{}\" {what}", served::plural_name(object.kind()), object.name()),
        help.to_owned(),
    )
}

/// `doing` is as `restarting`.
fn check_kind(object: &Value, doing: &str) -> Result<(), CommandError> {
    match object.kind() {
        "Deployment" | "StatefulSet" | "DaemonSet" => Ok(()),
        _ if !served::rules_for(object).is_built_in() => Err(set::not_built_in(object)),
        _ => Err(refusal(object, &format!("{doing} is not supported"), korean::ROLLOUT_KINDS)),
    }
}

pub(super) fn restart(ctx: &mut Context, args: &Args) -> CommandResult {
    if let Some(done) = installed::component(ctx, args) {
        return Ok(done);
    }
    change_each(ctx, args, &args.positional, BareType::Everything, &mut |ctx, object| {
        check_kind(object, "restarting")?;
        if Deployment::of(object).spec().paused() {
            return Err(refusal(
                object,
                "can't restart paused deployment (run rollout resume first)",
                korean::RESUME_FIRST,
            ));
        }
        let (now, name) = (plain(&ctx.now().into()), object.name().to_owned());
        let annotations = Deployment::of_mut(object).spec_mut().template_mut().metadata_mut().annotations_mut();
        if annotations.get(RESTARTED_AT) == Some(&now) {
            let printed = format!(
                "error: failed to create patch for {name}: if restart has already been triggered within the past second, please \
                 wait before attempting to trigger another"
            );
            return Err(CommandError::new(printed, korean::RESTARTED_JUST_NOW.to_owned()));
        }
        annotations.insert(RESTARTED_AT, now);
        Ok("restarted".to_owned())
    })
}

pub(super) fn set_paused(ctx: &mut Context, args: &Args, is_pausing: bool) -> CommandResult {
    let (doing, done) = if is_pausing { ("pausing", "paused") } else { ("resuming", "resumed") };
    change_each(ctx, args, &args.positional, BareType::Everything, &mut |_, object| {
        check_kind(object, doing)?;
        match Deployment::cast(object).map(|deployment| deployment.spec().paused()) {
            None => return Err(refusal(object, &format!("{doing} is not supported"), korean::PAUSE_KINDS)),
            Some(true) if is_pausing => return Err(refusal(object, "is already paused", korean::RESUME_FIRST)),
            Some(false) if !is_pausing => return Err(refusal(object, "is not paused", korean::NOT_PAUSED)),
            Some(_) => Deployment::of_mut(object).spec_mut().set_paused(is_pausing.then_some(true)),
        };
        Ok(done.to_owned())
    })
}
