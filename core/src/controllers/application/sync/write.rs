//! How one manifest reaches the API server: gitops-engine's `applyObject`, which calls kubectl's own code.

use sai_kinds::ObjectRef;
use sai_kinds::admission::Stage;
use sai_kinds::application::{SyncOption, is_crd};
use sai_kinds::served;
use sai_kinds::views::{Namespace, SyncRequest};
use sai_lang::json::Json;
use serde_json::Value;

use super::super::compared_sides;
use super::task::Task;
use crate::api::Refusal;
use crate::api::admit::{self, Plan};
use crate::cluster::{Context, apply};
use crate::reason::application::SyncReason;
use crate::store::Store;

/// What the sync options make of a task.
#[derive(Clone, Copy)]
pub(super) struct Manner {
    replaces: bool,
    /// What cannot be changed in place is deleted and made again.
    forces: bool,
    is_server_side: bool,
}

pub(super) struct Written {
    /// What kubectl prints.
    pub message: String,
    pub is_change: bool,
}

impl Manner {
    pub fn of(task: &Task, request: &SyncRequest) -> Manner {
        let (options, strategy, target) = (request.sync_options(), request.sync_strategy(), task.either());
        let is_on_either = |option: SyncOption| task.target.iter().chain(&task.live).any(|side| option.is_on(side));
        let server_side = SyncOption::ServerSideApply;
        Manner {
            replaces: SyncOption::Replace.is_among(options) || is_on_either(SyncOption::Replace),
            // Among an Application's options `Force=true` does nothing.
            forces: strategy.apply().force() || strategy.hook().force() || is_on_either(SyncOption::Force),
            is_server_side: (server_side.is_among(options) || server_side.is_on(target))
                && !SyncOption::NoServerSideApply.is_on(target),
        }
    }

    /// What the API server would store, and the paths of the fields that it would drop. Argo CD does not ask it to be
    /// strict, so an unknown field is refused only by a server-side apply.
    pub fn plan(self, store: &Store, manifest: &Value) -> Result<(Plan, Vec<String>), Refusal> {
        let (mut manifest, mut dropped) = (manifest.clone(), Vec::new());
        loop {
            let refusal = match self.plan_strictly(store, &manifest) {
                Ok(plan) => return Ok((plan, dropped)),
                Err(refusal) => refusal,
            };
            let known = dropped.len();
            if !self.is_server_side || self.replaces {
                dropped
                    .extend(refusal.unknown_fields().filter(|path| manifest.unset(path).is_some()).map(str::to_owned));
            }
            if dropped.len() == known {
                return Err(refusal);
            }
        }
    }

    fn plan_strictly(self, store: &Store, manifest: &Value) -> Result<Plan, Refusal> {
        match store.get(&ObjectRef::of(manifest)) {
            _ if !self.replaces => admit::plan_apply(store, manifest, manifest.namespace()),
            None => admit::plan_create(store, manifest, manifest.namespace()),
            Some(live) => {
                let object = admit::updated_object(live, manifest.clone(), false)?;
                Ok(Plan { object, live: Some(live.clone()), is_unchanged: false })
            }
        }
    }

    pub fn write(self, ctx: &mut Context, manifest: &Value) -> Result<Written, Refusal> {
        let address = ObjectRef::of(manifest);
        let said = |word| format!("{}/{} {word}", served::resource_name(manifest), address.name);
        let old = ctx.get(&address);
        // Deleting a namespace or a CRD would take along all that is in it, or of it.
        let may_recreate = self.forces && old.is_some() && Namespace::cast(manifest).is_none() && !is_crd(manifest);
        let is_refused = |store| self.plan(store, manifest).is_err_and(|refusal| is_invalid(&refusal));
        let recreates = may_recreate && (self.replaces || !self.is_server_side && is_refused(ctx.store()));
        if recreates {
            ctx.explain(SyncReason::Recreates { object: address.clone() });
            ctx.remove(&address);
        }
        let (plan, dropped) = self.plan(ctx.store(), manifest).inspect_err(|_| {
            // `kubectl apply --force` puts back what it deleted, and `kubectl replace --force` does not.
            if let Some(old) = old.as_deref().filter(|_| recreates && !self.replaces) {
                let _ = apply::create(ctx, old);
            }
        })?;
        let mut kept = manifest.clone();
        for path in &dropped {
            kept.unset(path);
        }
        if let Some(path) = dropped.into_iter().next() {
            let is_compared = compared_sides(None, Some(manifest), &[]).1.has(&path);
            ctx.explain(SyncReason::DropsField { object: address.clone(), path, is_compared });
        }
        let change = apply::commit(ctx, plan, &kept)?.change;
        let word = match (self.replaces, &old) {
            (true, Some(_)) => "replaced",
            (false, Some(_)) if recreates => "configured",
            (false, _) if self.is_server_side => "serverside-applied",
            _ => change.word(),
        };
        Ok(Written { message: said(word), is_change: change != apply::Change::Unchanged })
    }
}

/// Whether the API server found a value wrong, as it does one that may not change.
fn is_invalid(refusal: &Refusal) -> bool {
    refusal.faults.iter().all(|fault| matches!(fault.stage, Stage::Structure | Stage::Value | Stage::Conflict))
}

/// What kubectl says in a dry run, which never asks the API server.
pub(super) fn rehearsed(task: &Task) -> String {
    let word = match &task.live {
        None => "created",
        Some(_) if task.is_synced => "unchanged",
        Some(_) => "configured",
    };
    format!("{}/{} {word} (dry run)", served::resource_name(task.either()), task.object.name)
}
