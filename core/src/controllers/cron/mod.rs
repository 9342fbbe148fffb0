//! The two controllers that start runs on a schedule, and what they share.
//!
//! They differ where people expect them to agree. A CronJob starts its last missed turn however late, unless it has a
//! deadline. A CronWorkflow starts a missed turn only if it has one.

pub mod job;
mod korean;
mod reason;
pub mod workflow;

use sai_kinds::views::{ActiveRun, List, Object};
use sai_lang::time::Time;

pub(crate) use self::korean::{in_korea, in_utc, moment};
pub use self::reason::CronReason;
use crate::cluster::Context;
use crate::cluster::schedules::{Ledger, Run, Skip};

fn is_listed(active: &List<ActiveRun>, run: &Object) -> bool {
    active.iter().any(|entry| entry.uid() == run.uid())
}

fn note_start(ctx: &mut Context, ledger: &mut Ledger, due: Time, run: &Object) {
    let (name, started) = (run.name().to_owned(), ctx.now());
    ledger.note(due, Ok(Run { name: name.clone(), started, ended: None }));
    ctx.announce(CronReason::Started { name, due, late_seconds: started - due });
}

/// Only the first of a row of like skips is a turn of events.
fn note_skip(ctx: &mut Context, ledger: &mut Ledger, due: Time, skip: Skip, reason: CronReason) {
    let is_like_the_last = ledger.turns.back().is_some_and(|last| last.fate == Err(skip));
    ledger.note(due, Err(skip));
    if is_like_the_last { ctx.explain(reason) } else { ctx.announce(reason) }
}
