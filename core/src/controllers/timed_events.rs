//! Other people and machines, which the world can have run a command at a set time: CI pushes a tag in mid-canary.

use sai_kinds::ObjectRef;
use sai_lang::json::Json;
use sai_lang::korean::Korean;
use sai_lang::time::Time;

use super::ControllerSpec;
use crate::cluster::Context;
use crate::cluster::process::terminal;
use crate::controller::{Controller, Identity};

pub const CONTROLLER: Controller =
    Controller(&Identity { id: "timed-events", kind: "", component: "", korean: "예정된 사건", is_argo: false });

pub(super) const SPEC: ControllerSpec = ControllerSpec {
    stands_alone: true,
    is_present: |world| world.settings().has("events"),
    announces_news: true,
    ..ControllerSpec::new(CONTROLLER, |_, _, _| {}, reconcile)
};

#[derive(Clone, Debug, PartialEq)]
pub enum TimedReason {
    Waiting,
    Ran { say: String, line: String },
    Failed { say: String, printed: String },
}

impl Korean for TimedReason {
    fn korean(&self) -> String {
        match self {
            TimedReason::Waiting => "정해 둔 시각이 되기를 기다립니다.".into(),
            TimedReason::Ran { say, line } => format!("{say} 실행한 명령: `{line}`"),
            TimedReason::Failed { say, printed } => format!("{say} 명령은 실패했습니다: {printed}"),
        }
    }
}

/// An event's time counts from when the world first named it. Each has a step to itself.
fn reconcile(ctx: &mut Context, _: &ObjectRef) {
    let (world, now) = (ctx.world().clone(), ctx.now());
    let mut has_run = false;
    for (name, event) in world.settings().entries("events") {
        let key = format!("timed-event/{name}");
        if ctx.recall(&key).is_null() {
            ctx.remember(&key, (now.0 + event.int("afterSeconds").unwrap_or(0)).into());
        }
        match ctx.recall(&key).as_i64().map(Time) {
            Some(due) if due > now || has_run => ctx.wake_at(due.max(now)),
            Some(_) => {
                has_run = true;
                ctx.remember(&key, "done".into());
                let (say, line) = (event.text("say").to_owned(), event.text("run").trim().to_owned());
                let outcome = terminal::run_apart(ctx, &line);
                ctx.announce(match outcome.fails {
                    true => TimedReason::Failed {
                        say,
                        printed: format!("{} {}", outcome.printed.trim(), outcome.help).trim().to_owned(),
                    },
                    false => TimedReason::Ran { say, line },
                });
            }
            None => {}
        }
    }
    if !has_run {
        ctx.explain(TimedReason::Waiting);
    }
}
