//! `kubectl rollout status`.
//!
//! Upstream: the `StatusViewer`s in kubectl's `polymorphichelpers/rollout_status.go`.

use sai_kinds::views::{DaemonSet, Deployment, StatefulSet};
use sai_lang::json::Json;
use serde_json::Value;

use super::super::targets::{self, BareType, Selection};
use super::super::{installed, timeout};
use crate::cluster::{Cluster, Context};
use crate::command::{Args, CommandError, CommandResult, Output, Wait};
use crate::korean::kubectl as korean;

enum Progress {
    Waiting(String),
    Done(String),
}

pub(in super::super) fn run(ctx: &mut Context, args: &Args) -> CommandResult {
    if let Some(done) = installed::component(ctx, args) {
        return Ok(done);
    }
    let selection = Selection::of(ctx, args, &args.positional, BareType::Everything)?;
    let named = selection.targets(ctx.store());
    if named.is_empty() {
        let (stderr, help) = selection.none_found(ctx.store());
        return Ok(Output { stderr, help, ..Output::default() });
    }
    let (mut pending, mut last_line) = (named.clone(), String::new());
    let mut look = move |cluster: &Cluster, out: &mut String| {
        while let Some(target) = pending.first() {
            match targets::find(&cluster.store, target).and_then(|object| progress(&object)) {
                Err(error) => return Some(Err(error)),
                Ok(Progress::Done(line)) => *out += &(line + "\n"),
                Ok(Progress::Waiting(line)) => {
                    if line != last_line {
                        *out += &format!("{line}\n");
                        last_line = line;
                    }
                    return None;
                }
            }
            pending.remove(0);
        }
        Some(Ok(Output::default()))
    };
    let mut printed = String::new();
    match look(ctx.cluster, &mut printed) {
        Some(Err(error)) => Err(error.after(printed)),
        None if args.value("--watch") != Some("false") => {
            let mut wait = Wait::stream(named, look);
            wait.timeout_seconds = timeout(args)?.filter(|seconds| *seconds > 0).unwrap_or(wait.timeout_seconds);
            Ok(Output { wait: Some(wait), ..printed.into() })
        }
        _ => Ok(printed.into()),
    }
}

fn progress(object: &Value) -> Result<Progress, CommandError> {
    match object.kind() {
        Deployment::KIND => of_deployment(Deployment::of(object)),
        StatefulSet::KIND => of_stateful_set(StatefulSet::of(object)),
        DaemonSet::KIND => of_daemon_set(DaemonSet::of(object)),
        kind => Err(super::check_kind(object, "status")
            .err()
            .filter(|_| !sai_kinds::rules_for(object).is_built_in())
            .unwrap_or_else(|| {
                CommandError::new(
                    format!("error: no status viewer has been implemented for {kind}"),
                    korean::ROLLOUT_KINDS.to_owned(),
                )
            })),
    }
}

fn of_deployment(deployment: &Deployment) -> Result<Progress, CommandError> {
    let (name, status) = (deployment.name(), deployment.status());
    if !deployment.is_observed() {
        return Ok(Progress::Waiting("Waiting for deployment spec update to be observed...".to_owned()));
    }
    if deployment.has_timed_out() {
        return Err(CommandError::new(
            format!("error: deployment {name:?} exceeded its progress deadline"),
            korean::deadline_exceeded(name),
        ));
    }
    let counts =
        [deployment.spec().replicas(), status.replicas(), status.updated_replicas(), status.available_replicas()];
    let [wanted, all, updated, available] = counts.map(Option::unwrap_or_default);
    let rest = if updated < wanted {
        format!("{updated} out of {wanted} new replicas have been updated")
    } else if all > updated {
        format!("{} old replicas are pending termination", all - updated)
    } else if available < updated {
        format!("{available} of {updated} updated replicas are available")
    } else {
        return Ok(Progress::Done(format!("deployment {name:?} successfully rolled out")));
    };
    Ok(Progress::Waiting(format!("Waiting for deployment {name:?} rollout to finish: {rest}...")))
}

fn check_strategy(strategy: &str) -> Result<(), CommandError> {
    let printed = "error: rollout status is only available for RollingUpdate strategy type";
    if strategy == "RollingUpdate" { Ok(()) } else { Err(CommandError::new(printed, korean::ON_DELETE.to_owned())) }
}

fn of_daemon_set(set: &DaemonSet) -> Result<Progress, CommandError> {
    check_strategy(set.spec().update_strategy().type_text())?;
    let (name, status) = (set.name(), set.status());
    let counts = [status.desired_number_scheduled(), status.updated_number_scheduled(), status.number_available()];
    let [wanted, updated, available] = counts.map(Option::unwrap_or_default);
    let rest = if set.metadata().generation() > status.observed_generation() {
        return Ok(Progress::Waiting("Waiting for daemon set spec update to be observed...".to_owned()));
    } else if updated < wanted {
        format!("{updated} out of {wanted} new pods have been updated")
    } else if available < wanted {
        format!("{available} of {wanted} updated pods are available")
    } else {
        return Ok(Progress::Done(format!("daemon set {name:?} successfully rolled out")));
    };
    Ok(Progress::Waiting(format!("Waiting for daemon set {name:?} rollout to finish: {rest}...")))
}

fn of_stateful_set(set: &StatefulSet) -> Result<Progress, CommandError> {
    let (strategy, status) = (set.spec().update_strategy(), set.status());
    check_strategy(strategy.type_text())?;
    let counts = [set.spec().replicas(), status.ready_replicas(), status.updated_replicas(), status.current_replicas()];
    let [wanted, ready, updated, current] = counts.map(Option::unwrap_or_default);
    let revision = status.update_revision();
    Ok(match strategy.rolling_update().partition() {
        _ if set.metadata().generation() > status.observed_generation() => {
            Progress::Waiting("Waiting for statefulset spec update to be observed...".to_owned())
        }
        _ if ready < wanted => Progress::Waiting(format!("Waiting for {} pods to be ready...", wanted - ready)),
        Some(partition) if updated < wanted - partition => Progress::Waiting(format!(
            "Waiting for partitioned roll out to finish: {updated} out of {} new pods have been updated...",
            wanted - partition
        )),
        Some(_) => Progress::Done(format!("partitioned roll out complete: {updated} new pods have been updated...")),
        None if revision != status.current_revision() => Progress::Waiting(format!(
            "waiting for statefulset rolling update to complete {updated} pods at revision {revision}..."
        )),
        None => Progress::Done(format!("statefulset rolling update complete {current} pods at revision {revision}...")),
    })
}
