//! A Workflow from its first look to its last: take its locks, run the entrypoint and the exit handler, give the verdict.
//!
//! Upstream: `operate`, `markWorkflowPhase` in `workflow/controller/operator.go`.

use sai_kinds::views::{Condition, Node, Step, Workflow, omit_empty};
use sai_kinds::workflow::{NodePhase, NodeType, WorkflowPhase, keys, pod_name};
use serde_json::Value;

use super::execute::TOO_DEEP;
use super::globals::{DURATION, FAILURES, STATUS};
use super::memo::Filled;
use super::operation::{Call, Frame, Operation, Role, Stop};
use super::parameters::define;
use super::start::Halt;
use crate::reason::workflow::WorkflowReason;

sai_kinds::words! {
    pub(crate) enum WorkflowCondition { PodRunning, Completed }
}

pub(crate) fn set_condition(workflow: &mut Workflow, kind: WorkflowCondition, holds: bool) {
    let conditions = workflow.status_mut().conditions_mut();
    let place = conditions.iter().position(|condition| condition.type_() == kind.as_str());
    let mut condition = Condition::new();
    condition.set_type(kind.as_str()).set_status(if holds { "True" } else { "False" });
    match place {
        Some(place) => conditions[place] = condition,
        None => conditions.push(condition),
    }
}

impl Operation<'_, '_> {
    pub fn operate(&mut self) {
        if let Err(Halt::End(phase, message)) = self.advance() {
            self.finish(phase, &message);
        }
    }

    fn advance(&mut self) -> Result<(), Halt> {
        let is_new = self.workflow.status().phase().is_none();
        self.workflow.status_mut().clear_message();
        if is_new {
            // They belong to an earlier Workflow of this name.
            self.release_all_locks();
        }
        self.load_spec(is_new)?;
        self.resolve_repository()?;
        self.acquire_workflow_locks()?;
        if is_new {
            self.workflow.metadata_mut().annotations_mut().insert("workflows.argoproj.io/pod-name-format", "v2");
            self.start();
        }
        // Pods are read before `suspend` is heeded: a suspended Workflow starts nothing, but records what ends.
        self.read_pods();
        self.watch_deadline();
        let is_running = |node: &Node| node.is(NodeType::Pod) && node.is_in(NodePhase::Running);
        let has_running_pod = self.nodes.index.open.values().any(|id| is_running(self.nodes.get(id)));
        set_condition(&mut self.workflow, WorkflowCondition::PodRunning, has_running_pod);
        if self.spec.suspend() {
            self.say(WorkflowReason::WorkflowSuspended);
            return Ok(());
        }
        self.release_finished_nodes();
        self.check_spec_fields()?;
        self.create_claims()?;
        if self.workflow.status().phase() == Some(WorkflowPhase::Pending) {
            self.start();
        }
        let mut globals = self.globals.clone();
        globals.remove(DURATION);
        if self.filled.globals != globals {
            self.filled = Filled { globals, ..Filled::default() };
        }
        self.run_entrypoint()
    }

    /// A running pod has the deadline as its own. Nothing else would wake a Workflow at it.
    fn watch_deadline(&mut self) {
        let started = self.workflow.status().started_at();
        let undelayed = started.zip(self.spec.active_deadline_seconds()).map(|(started, seconds)| started + seconds);
        let is_waiting = |id: &String| self.nodes.get(id).is_in(NodePhase::Pending);
        let needs_timer = self.deadline() != undelayed || self.nodes.index.open.values().any(is_waiting);
        if let Some(deadline) = self.deadline().filter(|deadline| needs_timer && *deadline > self.now()) {
            self.ctx.wake_at(deadline);
        }
    }

    pub fn set_phase(&mut self, phase: WorkflowPhase, message: &str) {
        let now = self.now();
        let labels = self.workflow.metadata_mut().labels_mut();
        labels.insert(keys::PHASE, phase.as_str());
        labels.insert(keys::COMPLETED, phase.is_completed().to_string());
        let status = self.workflow.status_mut().set_phase(phase).set_message(omit_empty(message));
        if !status.has_started_at() && phase != WorkflowPhase::Pending {
            status.set_started_at(now);
        }
    }

    fn start(&mut self) {
        self.set_phase(WorkflowPhase::Running, "");
        self.ctx.event(self.target, "WorkflowRunning", "Workflow Running");
        self.say(WorkflowReason::Started { entrypoint: self.spec.entrypoint().to_owned() });
    }

    fn finish(&mut self, phase: WorkflowPhase, message: &str) {
        self.end_daemons(None);
        self.set_phase(phase, message);
        let now = self.now();
        self.workflow.status_mut().set_finished_at(now);
        set_condition(&mut self.workflow, WorkflowCondition::Completed, true);
        if phase == WorkflowPhase::Succeeded {
            self.ctx.event(self.target, "WorkflowSucceeded", "Workflow completed");
        } else {
            self.ctx.warning(self.target, "WorkflowFailed", message);
        }
        if phase == WorkflowPhase::Error && self.nodes.get(&self.target.name).is_in(NodePhase::Running) {
            self.mark_with(&self.target.name, NodePhase::Error, "Workflow operation error");
        }
        let assumed = self.ctx.cluster.is_assumed(self.workflow.json());
        self.say(WorkflowReason::Finished { phase, message: message.to_owned(), assumed });
        self.release_all_locks();
        self.delete_claims(phase);
        self.mark_collected_artifacts();
    }

    /// Runs a top-level template. An error here ends the Workflow.
    fn run_top(&mut self, call: &Call, context: &str) -> Result<(), Halt> {
        let result = self.execute(call);
        if std::mem::take(&mut self.is_abandoned) {
            self.end_abandoned(call);
            return Ok(());
        }
        let message = match result {
            Ok(()) => return Ok(()),
            Err(Stop::Wait | Stop::NoRoom) => return Err(Halt::Wait),
            Err(Stop::Error(message)) => message,
            Err(Stop::Timeout) => "timeout".into(),
            Err(Stop::TooDeep) => TOO_DEEP.into(),
        };
        Err(Halt::End(WorkflowPhase::Error, format!("error in {context}: {message}")))
    }

    fn run_entrypoint(&mut self) -> Result<(), Halt> {
        let top = Frame::default();
        let mut step = Step::new();
        step.set_template(self.spec.entrypoint()).set_arguments(self.spec.arguments());
        let entry = self.call(self.target.name.clone(), &step, &top);
        self.run_top(&entry, "entry template execution")?;
        if self.nodes.get(&entry.id).daemoned() {
            self.end_daemons(Some(""));
        }
        // The verdict is read before the hooks run, so a hook that breaks now cannot change it.
        let node = self.nodes.get(self.entry_stand_in.as_ref().unwrap_or(&entry.id));
        let (phase, message) = (node.phase().map_or(WorkflowPhase::Running, Into::into), node.message().to_owned());
        define(&mut self.globals, STATUS, phase.as_str());
        if self.spec.has_hooks() || self.spec.has_on_exit() {
            let failures = self.failures();
            define(&mut self.globals, FAILURES, failures);
        }
        let hooks_are_done = self.run_workflow_hooks(&entry);
        if !phase.is_completed() {
            return Ok(());
        } else if !hooks_are_done && std::mem::take(&mut self.is_abandoned) {
            self.end_abandoned(&entry);
        } else if !hooks_are_done {
            return Ok(());
        }
        // The verdict waits for the exit handler, whose failure can still undo a success.
        let exit = self.run_exit_handler(phase)?;
        Err(match (phase, exit.phase().filter(|phase| phase.is_unsuccessful()), self.spec.shutdown()) {
            (WorkflowPhase::Succeeded, Some(failure), _) => {
                self.say(WorkflowReason::ExitHandlerFailed);
                Halt::End(failure.into(), exit.message().to_owned())
            }
            (WorkflowPhase::Succeeded, None, _) => Halt::End(phase, String::new()),
            (_, _, Some(strategy)) => Halt::End(phase, format!("Stopped with strategy '{strategy}'")),
            (_, _, None) => Halt::End(phase, message),
        })
    }

    /// The exit handler's node once it is done, which is absent if none runs.
    fn run_exit_handler(&mut self, status: WorkflowPhase) -> Result<Node, Halt> {
        let Some(hook) = self.exit_hook(self.spec.on_exit(), self.spec.hooks()) else { return Ok(Node::new()) };
        let frame = Frame { in_exit_handler: true, ..Frame::default() };
        let name = format!("{}.onExit", self.target.name);
        let call = Call { role: Role::Hook, ..self.call(name, Step::of(hook.json()), &frame) };
        if !self.nodes.exists(&call.id) {
            if self.shutdown_of(true).is_some() {
                self.say(WorkflowReason::ExitHandlerSkipped);
                return Ok(Node::new());
            }
            self.say(WorkflowReason::ExitHandlerStarted { status });
        }
        self.run_top(&call, "exit template execution ")?;
        Some(self.nodes.get(&call.id)).filter(|node| node.is_fulfilled()).cloned().ok_or(Halt::Wait)
    }

    /// `{{workflow.failures}}`: a JSON list, quoted once more as a string.
    fn failures(&self) -> String {
        let failed = self.nodes.index.unsuccessful.iter().map(|id| self.nodes.get(id)).map(|node| {
            let fields = [
                ("displayName", node.display_name()),
                ("message", node.message()),
                ("templateName", node.called_template()),
                ("phase", node.phase_text()),
                ("podName", &pod_name(&self.target.name, node.name(), node.called_template())),
                ("finishedAt", &node.finished_at().unwrap_or_default().to_string()),
            ];
            format!("{{{}}}", fields.map(|(name, text)| format!("\"{name}\":{}", Value::from(text))).join(","))
        });
        let failed: Vec<String> = failed.collect();
        Value::from(if failed.is_empty() { "null".to_owned() } else { format!("[{}]", failed.join(",")) }).to_string()
    }
}
