//! Stores what a client sends, and says which parts of it are not simulated.

use std::rc::Rc;

use sai_kinds::ObjectRef;
use sai_kinds::admission::{Fault, Stage};
use serde_json::Value;

use crate::api::admit::{self, Plan};
use crate::api::{Refusal, support};
use crate::cluster::Context;
use crate::korean;
use crate::step::Notice;
use crate::store::{CreateError, Store};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Change {
    Created,
    Configured,
    Unchanged,
}

impl Change {
    /// The word that kubectl prints.
    pub fn word(self) -> &'static str {
        match self {
            Self::Created => "created",
            Self::Configured => "configured",
            Self::Unchanged => "unchanged",
        }
    }
}

pub(crate) struct Applied {
    pub object: Rc<Value>,
    pub change: Change,
}

/// As `kubectl create`.
pub(crate) fn create(ctx: &mut Context, manifest: &Value) -> Result<Rc<Value>, Refusal> {
    let plan = admit::plan_create(ctx.store(), manifest, "default")?;
    Ok(commit(ctx, plan, manifest)?.object)
}

/// What `kubectl apply` would store.
pub(crate) fn preview(store: &Store, manifest: &Value) -> Result<Value, Refusal> {
    Ok(admit::plan_apply(store, manifest, "default")?.object)
}

impl Plan {
    pub(crate) fn change(&self) -> Change {
        match self.live {
            None => Change::Created,
            Some(_) if self.is_unchanged => Change::Unchanged,
            Some(_) => Change::Configured,
        }
    }
}

/// `written` is what the client wrote, which alone is searched for unsupported fields.
pub(crate) fn commit(ctx: &mut Context, plan: Plan, written: &Value) -> Result<Applied, Refusal> {
    let change = plan.change();
    let object = match plan.live {
        Some(live) => ctx.replace_admitted(&ObjectRef::of(&live), plan.object).unwrap_or(live),
        None => ctx.create_admitted(plan.object).map_err(|error| match error {
            CreateError::Refused(refusal) => *refusal,
            _ => Refusal::new(
                written,
                vec![Fault::new(Stage::Limit, "", error.to_string(), korean::cluster::store_full())],
            ),
        })?,
    };
    for (_, text) in support::shortfalls(written) {
        ctx.notice(Notice::unsupported(text).about(&ObjectRef::of(&object)));
    }
    Ok(Applied { object, change })
}
