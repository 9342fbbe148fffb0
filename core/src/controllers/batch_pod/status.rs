//! The status of a pod that runs to completion.

use sai_lang::json::{Json, object};
use sai_lang::time::Time;
use serde_json::Value;

pub(super) fn running(since: Time) -> Value {
    object([("running", object([("startedAt", since.into())]))])
}

pub(super) fn waiting(reason: &str) -> Value {
    object([("waiting", object([("reason", reason.into())]))])
}

pub(super) fn terminated(exit_code: i64, since: Time, now: Time) -> Value {
    let reason = if exit_code == 0 { "Completed" } else { "Error" };
    let fields = [
        ("exitCode", exit_code.into()),
        ("reason", reason.into()),
        ("startedAt", since.into()),
        ("finishedAt", now.into()),
    ];
    object([("terminated", object(fields))])
}

/// Sets the state of the container whose status is at `path`.
pub(super) fn set_state(pod: &mut Value, path: &str, container: &Value, state: Value) {
    let status = pod.slot(path);
    status.set("name", container.text("name"));
    status.set("image", container.text("image"));
    status.set("restartCount", status.int("restartCount").unwrap_or(0));
    status.set("ready", state.has("running"));
    status.set("state", state);
}

/// Sets the phase, and the conditions that follow from the containers' states.
pub(super) fn set_phase(pod: &mut Value, phase: &str, now: Time) {
    let all_ready = pod.items("status.containerStatuses").iter().all(|status| status.flag("ready"));
    let ready = if all_ready { "True" } else { "False" };
    if pod.condition("Ready").text("status") != ready {
        let condition =
            |kind: &str| object([("type", kind.into()), ("status", ready.into()), ("lastTransitionTime", now.into())]);
        pod.set("status.conditions", vec![condition("ContainersReady"), condition("Ready")]);
    }
    pod.set("status.phase", phase);
    if !pod.has("status.startTime") {
        pod.set("status.startTime", now);
    }
}
