//! `kubectl scale`.

use sai_kinds::served;
use sai_kinds::views::Deployment;
use sai_lang::json::Json;

use super::sender::change_each;
use super::targets::{BareType, Selection};
use crate::cluster::Context;
use crate::command::{Args, CommandError, CommandResult};
use crate::korean::kubectl as korean;

pub(super) fn is_scalable(kind: &str) -> bool {
    served::named(kind).is_some_and(|known| known.has_scale)
}

pub(super) fn run(ctx: &mut Context, args: &Args) -> CommandResult {
    let Some(replicas) = args.number("--replicas")?.filter(|replicas| *replicas >= 0) else {
        let printed = "error: The --replicas=COUNT flag is required, and COUNT must be greater than or equal to 0";
        return Err(CommandError::new(printed, korean::REPLICAS.to_owned()));
    };
    let expected = args.number("--current-replicas")?;
    if Selection::of(ctx, args, &args.positional, BareType::Mistake)?.targets(ctx.store()).is_empty() {
        return Err(CommandError::new("error: no objects passed to scale", korean::NOTHING_SELECTED.to_owned()));
    }
    change_each(ctx, args, &args.positional, BareType::Mistake, &mut |_, object| {
        if !is_scalable(object.kind()) {
            return Err(no_subresource(object.kind(), "scale"));
        }
        // Whatever can be scaled keeps its count where a Deployment does.
        let spec = Deployment::of_mut(object).spec_mut();
        let current = spec.replicas().unwrap_or_default();
        if let Some(expected) = expected.filter(|expected| *expected != current) {
            let printed = format!("error: Expected replicas to be {expected}, was {current}");
            return Err(CommandError::new(printed, korean::other_replicas(current)));
        }
        spec.set_replicas(replicas);
        Ok("scaled".to_owned())
    })
}

pub(super) fn no_subresource(kind: &str, subresource: &str) -> CommandError {
    let printed = "Error from server (NotFound): the server could not find the requested resource";
    CommandError::new(printed, korean::no_subresource(kind, subresource))
}
