//! Brings the nodes up to date with their pods, and ends those that a shutdown or the deadline forbids.
//!
//! Upstream: `podReconciliation`, `inferFailedReason` in `workflow/controller/operator.go`; `applyExecutionControl` in
//! `workflow/controller/exec_control.go`.

use sai_kinds::{ObjectRef, pod};
use sai_lang::allowance::weight;
use sai_lang::json::{Json, merge_patch};
use serde_json::Value;

use super::nodes::{is_active_suspend, is_fulfilled};
use super::operation::Operation;
use super::templates::Library;
use super::{NODE_ID, ON_EXIT, progress};
use crate::controllers::batch_pod::{self, executor};
use crate::reason::workflow::WorkflowReason;

/// For this long after a node starts, a missing pod may just not have been seen yet.
const GRACE_SECONDS: i64 = 10;
const PAST_DEADLINE: &str = "Step exceeded its deadline";

/// How a node ends whose pod has failed. The first container that is to blame decides: one of Argo's own makes it an
/// Error, and one of the user's a failure, unless it is a sidecar that was killed.
fn failure(pod: &Value) -> (&'static str, String) {
    if pod.has("status.message") {
        return ("Failed", pod.text("status.message").to_owned());
    }
    let mut containers: Vec<_> = pod.items("status.containerStatuses").iter().collect();
    containers.sort_by_key(|container| container.text("name") != "main");
    let mut was_killed = false;
    for container in pod.items("status.initContainerStatuses").iter().chain(containers) {
        let (name, end) = (container.text("name"), container.at("state.terminated"));
        if container.has("state.waiting") {
            let reason = container.text("state.waiting.reason");
            return ("Error", format!("Pod failed before {name} container starts due to {reason}: "));
        }
        let phase = match (name, end.int("exitCode").unwrap_or(0)) {
            (_, 0) => continue,
            ("main", _) => "Failed",
            ("wait", _) => "Error",
            (_, 137 | 143) => {
                was_killed = true;
                continue;
            }
            _ => "Failed",
        };
        let detail = end.get("message").map(|_| format!(": {}", end.text("message"))).unwrap_or_default();
        return (phase, format!("{name}: {} (exit code {}){detail}", end.text("reason"), end.at("exitCode")));
    }
    match was_killed {
        true => ("Succeeded", String::new()),
        false => ("Failed", format!("can't find failed message for pod {} namespace {}", pod.name(), pod.namespace())),
    }
}

impl Operation<'_, '_> {
    pub fn read_pods(&mut self) {
        let pods = self.ctx.store().owned_by(&self.workflow, "Pod");
        let in_pods = pods
            .iter()
            .map(|pod| executor::template_text(pod).len() + pod.annotation(executor::OUTPUTS).map_or(0, str::len));
        let in_nodes = self.nodes.all().map(|node| {
            weight(node.at("inputs"))
                + weight(node.at("outputs"))
                + node.text("name").len() * 2
                + node.text("message").len()
        });
        // What has ended is still recorded. The walk then finds the allowance overspent, and starts nothing more.
        self.allowance.spend(in_pods.chain(in_nodes).fold(0, usize::saturating_add)).ok();
        self.pods = pods.into_iter().filter_map(|pod| Some((pod.annotation(NODE_ID)?.to_owned(), pod))).collect();
        let unfinished = self.nodes.all().filter(|node| !is_fulfilled(node.text("phase")));
        let mut unfinished: Vec<_> =
            unfinished.map(|node| (node.text("name").to_owned(), node.text("id").to_owned())).collect();
        unfinished.sort();
        for (_, id) in &unfinished {
            match self.pods.get(id).cloned() {
                // It is left over from before `argo retry`, or was deleted before it started.
                Some(pod) if pod.is_terminating() && self.nodes.phase(id) == "Pending" => {}
                Some(pod) => {
                    self.read_pod(id, &pod);
                    self.interrupt(id, &pod);
                }
                None => self.miss_pod(id),
            }
        }
        // Retry nodes come last, as their end depends on that of their attempts.
        unfinished.sort_by_key(|(_, id)| self.nodes.get(id).text("type") == "Retry");
        for (_, id) in &unfinished {
            self.interrupt_podless(id);
            if self.pods.contains_key(id) && !self.nodes.is_fulfilled(id) {
                let boundary = self.nodes.get(id).text("boundaryID").to_owned();
                self.count_active_pod(&boundary);
            }
        }
    }

    fn read_pod(&mut self, id: &str, pod: &Value) {
        let node = self.nodes.label(id);
        // To read a pod the controller fetches the live template, not the stored one.
        if let Some(library) = Library::of(self.nodes.get(id).at("templateRef"))
            && let name = self.nodes.get(id).text("templateRef.template")
            && let Err(message) = library.template(self.ctx.store(), &self.target.namespace, name)
        {
            self.mark(id, "Error", Some(&message));
            return self.say(WorkflowReason::SourceGone { library: library.name, message });
        }
        let main = pod.at("status.containerStatuses[1].state");
        let (phase, message) = match pod.text("status.phase") {
            "Failed" => failure(pod),
            "Succeeded" => ("Succeeded", String::new()),
            "Running" => ("Running", String::new()),
            _ if main.has("waiting") => ("Pending", main.text("waiting.reason").to_owned()),
            _ => return,
        };
        if phase != "Pending" {
            self.nodes.set(id, "hostNodeName", "node-1".into());
        }
        if pod::is_finished(pod) {
            self.record_ending(id, pod, main.at("terminated"));
        }
        let changed = self.mark(id, phase, Some(&message));
        match phase {
            "Running" | "Pending" if self.ctx.cluster.is_held(&ObjectRef::of(pod)) => {
                self.say(WorkflowReason::PodHeld { node })
            }
            "Running" if changed => self.say(WorkflowReason::PodRunning { node }),
            "Running" => {}
            "Pending" if message == batch_pod::INITIALIZING => self.say(WorkflowReason::PodInitializing { node }),
            "Pending" => self.say(WorkflowReason::PodStuck { node, message }),
            _ => self.say(WorkflowReason::PodEnded { node, phase, message }),
        }
    }

    fn record_ending(&mut self, id: &str, pod: &Value, end: &Value) {
        let mut outputs = Value::Null;
        outputs.set_or_unset("exitCode", end.int("exitCode").map(|code| code.to_string()));
        if let Some(reported) = pod.annotation(executor::OUTPUTS).and_then(|text| serde_json::from_str(text).ok()) {
            merge_patch(&mut outputs, &reported);
        }
        self.publish_globals(&outputs);
        self.nodes.set(id, "outputs", outputs);
        self.nodes.set(id, "finishedAt", end.at("finishedAt").clone());
        self.nodes.set(id, "resourcesDuration", progress::resources_duration(pod));
        batch_pod::inherit_assumptions(&mut self.workflow, pod);
    }

    fn miss_pod(&mut self, id: &str) {
        let node = self.nodes.get(id);
        if node.text("type") != "Pod" || node.text("phase") != "Running" {
            return;
        }
        let patience_ends = node.time("startedAt").unwrap_or_default() + GRACE_SECONDS;
        let node = self.nodes.label(id);
        if self.now() < patience_ends {
            self.ctx.wake_at(patience_ends);
            return self.say(WorkflowReason::PodMissing { node, seconds: GRACE_SECONDS });
        }
        self.mark(id, "Error", Some("pod deleted"));
        self.say(WorkflowReason::PodDeleted { node });
    }

    fn interrupt(&mut self, id: &str, pod: &Value) {
        let in_exit_handler = pod.label(ON_EXIT).is_some();
        if self.nodes.is_fulfilled(id) {
            return;
        } else if !self.may_run(in_exit_handler) {
            // The second space is the controller's.
            self.shut_down(id, &format!("workflow shutdown with strategy:  {}", self.shutdown()));
        } else if self.is_past_deadline() && !in_exit_handler {
            self.expire(id);
        } else {
            return;
        }
        self.ctx.update(&ObjectRef::of(pod), |pod| pod.set(batch_pod::SIGNAL_PATH, "SIGTERM"));
    }

    fn interrupt_podless(&mut self, id: &str) {
        if self.nodes.is_fulfilled(id) || (self.shutdown().is_empty() && !self.is_past_deadline()) {
            return;
        }
        let (node, in_exit_handler) = (self.nodes.get(id), self.nodes.is_in_exit_handler(id));
        let between_attempts = node.text("type") == "Retry" && self.nodes.leaves_are_fulfilled(id);
        if !self.may_run(in_exit_handler) && (is_active_suspend(node) || between_attempts) {
            self.shut_down(id, &format!("Stopped with strategy '{}'", self.shutdown()));
        } else if self.is_past_deadline()
            && !in_exit_handler
            && (is_active_suspend(node) || node.text("phase") == "Pending")
        {
            self.expire(id);
        } else if !self.may_run(in_exit_handler) && node.text("phase") == "Pending" && !self.pods.contains_key(id) {
            self.shut_down(id, &format!("workflow shutdown with strategy: {}", self.shutdown()));
        }
    }

    pub fn shut_down(&mut self, id: &str, message: &str) {
        self.mark(id, "Failed", Some(message));
        self.say(WorkflowReason::ShutDown { node: self.nodes.label(id), strategy: self.shutdown() });
    }

    fn expire(&mut self, id: &str) {
        self.mark(id, "Failed", Some(PAST_DEADLINE));
        let seconds = self.spec.int("activeDeadlineSeconds").unwrap_or(0);
        self.say(WorkflowReason::DeadlinePassed { node: self.nodes.label(id), seconds });
    }
}
