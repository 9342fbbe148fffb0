//! `kubectl rollout history` and `kubectl rollout undo`.
//!
//! Upstream: `history.go` and `rollback.go` in kubectl's `polymorphichelpers`.

use std::collections::BTreeMap;
use std::rc::Rc;

use sai_kinds::deployment::{HASH_LABEL, revision_of};
use sai_kinds::views::{ControllerRevision, Deployment, Object, PodTemplate, ReplicaSet};
use sai_lang::json::Json;
use serde_json::Value;

use super::super::describe;
use super::super::printer::full_name;
use super::super::sender::{CHANGE_CAUSE, change_each};
use super::super::targets::{self, BareType, Selection};
use super::check_kind;
use crate::api::admit::LAST_APPLIED;
use crate::cluster::Context;
use crate::command::{Args, CommandError, CommandResult, table};
use crate::korean::kubectl as korean;
use crate::store::Store;

/// A ReplicaSet or a ControllerRevision, and the template that it keeps.
struct Revision {
    holder: Rc<Value>,
    template: PodTemplate,
}

fn revisions(store: &Store, workload: &Value) -> BTreeMap<i64, Revision> {
    let of_set = |holder: Rc<Value>| {
        let set = ReplicaSet::of(&holder);
        Some((revision_of(set)?, Revision { template: set.spec().template().clone(), holder }))
    };
    let of_record = |holder: Rc<Value>| {
        let mut template = holder["data"]["spec"]["template"].clone();
        template.unset("$patch");
        Some((ControllerRevision::of(&holder).revision()?, Revision { template: template.into(), holder }))
    };
    match Deployment::cast(workload) {
        Some(_) => store.owned_by(workload, ReplicaSet::KIND).into_iter().filter_map(of_set).collect(),
        None => store.owned_by(workload, ControllerRevision::KIND).into_iter().filter_map(of_record).collect(),
    }
}

fn no_revision(message: String, known: &BTreeMap<i64, Revision>) -> CommandError {
    CommandError::new(format!("error: {message}"), korean::revisions(&known.keys().copied().collect::<Vec<_>>()))
}

pub(in super::super) fn show(ctx: &mut Context, args: &Args) -> CommandResult {
    let mut printed = String::new();
    for target in Selection::of(ctx, args, &args.positional, BareType::Everything)?.targets(ctx.store()) {
        let workload = targets::find(ctx.store(), &target)?;
        check_kind(&workload, "history")?;
        let (name, known) = (full_name(&workload), revisions(ctx.store(), &workload));
        printed += &match args.number("--revision")?.filter(|number| *number > 0) {
            _ if known.is_empty() => format!("{name}\nNo rollout history found.\n"),
            Some(number) => {
                let found = known
                    .get(&number)
                    .ok_or_else(|| no_revision("unable to find the specified revision".to_owned(), &known))?;
                format!("{name} with revision #{number}\n{}\n", describe::pod_template(found.template.json()))
            }
            None => {
                let cause =
                    |revision: &Revision| revision.holder.annotation(CHANGE_CAUSE).unwrap_or("<none>").to_owned();
                let rows = known.iter().map(|(number, revision)| vec![number.to_string(), cause(revision)]);
                format!("{name}\n{}\n", table::with_header("REVISION|CHANGE-CAUSE", rows, 2))
            }
        };
    }
    Ok(printed.into())
}

pub(in super::super) fn undo(ctx: &mut Context, args: &Args) -> CommandResult {
    let asked = args.number("--to-revision")?.unwrap_or(0);
    change_each(ctx, args, &args.positional, BareType::Everything, &mut |ctx, object| {
        check_kind(object, "rollback")?;
        let (known, is_deployment) = (revisions(ctx.store(), object), Deployment::cast(object).is_some());
        let found = if asked == 0 { known.iter().rev().nth(1) } else { known.get_key_value(&asked) };
        let (number, revision) = found.ok_or_else(|| match (asked, is_deployment) {
            (0, true) => no_revision(format!("no rollout history found for deployment {:?}", object.name()), &known),
            (0, false) => no_revision("no last revision to roll back to".to_owned(), &known),
            _ => no_revision(format!("unable to find specified revision {asked} in history"), &known),
        })?;
        // A StatefulSet and a DaemonSet keep their template in the same place, and are never paused.
        let workload = Deployment::of_mut(object);
        if workload.spec().paused() {
            let printed = "error: you cannot rollback a paused deployment; resume it first with 'kubectl rollout resume' and try again";
            return Err(CommandError::new(printed, korean::RESUME_FIRST.to_owned()));
        }
        let mut template = revision.template.clone();
        template.metadata_mut().labels_mut().remove(HASH_LABEL);
        if template == *workload.spec().template() {
            return Ok(format!("skipped rollback (current template already matches revision {number})"));
        }
        workload.spec_mut().set_template(template);
        if is_deployment {
            take_annotations(workload, Object::of(&revision.holder));
        }
        Ok("rolled back".to_owned())
    })
}

/// The Deployment gets back the annotations that it had at that revision, but for those of the tools.
fn take_annotations(deployment: &mut Deployment, set: &Object) {
    let is_of_tools = |key: &str| key == LAST_APPLIED || key.starts_with("deployment.kubernetes.io/");
    let own = deployment.metadata().annotations().iter().filter(|(key, _)| is_of_tools(key));
    let restored = set.metadata().annotations().iter().filter(|(key, _)| !is_of_tools(key));
    *deployment.metadata_mut().annotations_mut() = own.chain(restored).collect::<sai_kinds::views::StringMap>();
}
