//! The kubelet's part for pods that run to completion: it runs their shell and reports how that went.

pub(crate) mod executor;
mod process;
mod status;

use serde_json::Value;

use crate::cluster::{Context, ObjectRef, creation_order, pod};
use crate::json::Json;
use crate::korean::Korean;
use crate::limits::MAX_RETRY_ATTEMPTS;
use crate::reason::batch::BatchReason;
use crate::reason::cluster::ClusterReason;
use crate::step::{Notice, NoticeKind, Offer};
use crate::time::Time;
use crate::world::Fault;
use crate::world::shell::{Ending, Run};

/// The annotation that lists the programs whose success was assumed, on a pod and on its Workflow or Job.
pub const ASSUMED: &str = "sai.dev/assumed";
/// The annotation that names the program whose output a pod is waiting to be told.
pub const NEEDS_OUTPUT: &str = "sai.dev/needs-output";
/// The annotation that stands in for a controller sending SIGTERM into the containers.
pub(crate) const SIGNAL_PATH: &str = r#"metadata.annotations["sai.dev/signal"]"#;

const KILLED_BY_SIGTERM: i64 = 143;
const EXECUTOR_FAILED: i64 = 64;
/// A log may lag by one second for each so many seconds and lines so far.
const LOG_LAG_DIVISOR: i64 = 30;

/// Notes on a Workflow or Job that its verdict rests on whatever this pod's does.
pub(crate) fn inherit_assumptions(owner: &mut Value, pod: &Value) {
    let Some(added) = pod.annotation(ASSUMED) else { return };
    let mut programs: Vec<&str> =
        owner.annotation(ASSUMED).into_iter().chain([added]).flat_map(|list| list.split(", ")).collect();
    programs.sort();
    programs.dedup();
    let programs = programs.join(", ");
    owner.set_annotation(ASSUMED, &programs);
}

/// The wait before Kubernetes runs something again that has failed this often.
pub(crate) fn backoff_seconds(failures: i64, cap_seconds: i64) -> i64 {
    (10 << (failures.clamp(1, 10) - 1)).min(cap_seconds)
}

struct Batch<'a, 'b> {
    ctx: &'a mut Context<'b>,
    target: &'a ObjectRef,
    pod: Value,
    /// The user's container, and the path of its status.
    container: Value,
    status_path: String,
    /// Null unless the pod is a Workflow's.
    template: Value,
}

pub(super) fn reconcile(ctx: &mut Context, target: &ObjectRef, pod: &Value) {
    if pod::is_finished(pod) {
        return ctx.explain(BatchReason::PodAlreadyEnded);
    }
    let template = executor::template(pod);
    let index = usize::from(!template.is_null());
    let container = pod.at(&format!("spec.containers[{index}]")).clone();
    if template.is_null() && (pod.has("spec.containers[1]") || pod.has("spec.initContainers[0]")) {
        ctx.notice(Notice::unsupported(BatchReason::OnlyFirstContainer.korean()).about(target));
    }
    let status_path = format!("status.containerStatuses[{index}]");
    let mut batch = Batch { ctx, target, pod: pod.clone(), container, status_path, template };
    batch.advance();
    batch.ctx.replace(target, batch.pod);
}

impl Batch<'_, '_> {
    fn status(&self) -> &Value {
        self.pod.at(&self.status_path)
    }

    fn advance(&mut self) {
        let now = self.ctx.now();
        let seconds = self.ctx.world().pod_start_seconds();
        let scheduled = self.pod.time("status.startTime").unwrap_or(self.pod.created_at() + seconds);
        if self.pod.has(SIGNAL_PATH) {
            self.ctx.explain(BatchReason::Signalled);
            return self.end(KILLED_BY_SIGTERM, None);
        }
        if now < scheduled {
            self.ctx.explain(ClusterReason::PodStarting { seconds });
            return self.ctx.wake_at(scheduled);
        }
        if self.start() {
            self.run();
        }
        if !pod::is_finished(&self.pod) {
            self.enforce_deadlines(scheduled);
        }
    }

    /// Starts the container if nothing holds it back, and says whether it is running.
    fn start(&mut self) -> bool {
        let now = self.ctx.now();
        if self.status().has("state.running") {
            return true;
        }
        let image = self.container.text("image").to_owned();
        if let Some(failed_at) = self.status().time("lastState.terminated.finishedAt") {
            let restarts = self.status().int("restartCount").unwrap_or(0);
            if restarts >= MAX_RETRY_ATTEMPTS as i64 {
                self.ctx.notice(Notice::limit(BatchReason::EndlessRestarts.korean()).about(self.target));
                self.ctx.explain(BatchReason::EndlessRestarts);
                return false;
            }
            let seconds = if restarts == 0 { 0 } else { backoff_seconds(restarts, 300) };
            if now < failed_at + seconds {
                self.ctx.explain(BatchReason::RestartDelayed { restarts, seconds });
                self.ctx.wake_at(failed_at + seconds);
                return false;
            }
            self.pod.slot(&self.status_path).set("restartCount", restarts + 1);
        } else if let Some(fault @ Fault::ImagePullBackOff) = self.ctx.world().image(&image).fault {
            let state = status::waiting(fault.reason());
            status::write(&mut self.pod, "Pending", now, &|_| state.clone());
            self.ctx.explain(ClusterReason::PodBroken { image, fault });
            return false;
        }
        status::write(&mut self.pod, "Running", now, &|_| status::running(now));
        true
    }

    fn attempt(&self) -> usize {
        let earlier_pods = || {
            let job = self.ctx.get(&ObjectRef::controller_of(&self.pod).filter(|owner| owner.kind == "Job")?)?;
            let pods = self.ctx.store().owned_by(&job, "Pod");
            Some(pods.iter().take_while(|other| creation_order(other) < creation_order(&self.pod)).count())
        };
        let restarts = usize::try_from(self.status().int("restartCount").unwrap_or(0)).unwrap_or(0);
        executor::attempt(&self.pod).or_else(earlier_pods).unwrap_or(0).saturating_add(restarts)
    }

    fn run(&mut self) {
        let now = self.ctx.now();
        let image = self.container.text("image").to_owned();
        if self.ctx.world().image(&image).fault == Some(Fault::CrashLoopBackOff) {
            self.ctx.explain(BatchReason::Crashed { image });
            return self.exit(1, None);
        }
        let since = self.status().time("state.running.startedAt").unwrap_or(now);
        let run = process::run(&self.pod, &self.container, &self.template, self.ctx.world(), self.attempt());
        self.print(&run, since);
        self.pod.unset_annotation(NEEDS_OUTPUT);
        if run.ending == Ending::Never {
            self.ctx.notice(Notice::limit(BatchReason::NeverEnds.korean()).about(self.target));
            return self.ctx.explain(BatchReason::NeverEnds);
        }
        if now < since + run.seconds {
            self.ctx.explain(BatchReason::Working { elapsed: now - since, seconds: run.seconds });
            return self.ctx.wake_at(since + run.seconds);
        }
        let report = executor::report(&self.pod, &self.template, &run, self.ctx.world());
        match (&run.ending, &report.needs) {
            (Ending::NeedsOutput(program), _) | (Ending::Exit(0), Some(program)) => self.ask(program),
            (Ending::Never, _) => {}
            (&Ending::Exit(code), _) => {
                self.ctx.explain(BatchReason::Exited { code, seconds: now - since });
                self.note_assumptions(&run);
                if !report.outputs.is_null() {
                    self.pod.set_annotation(executor::OUTPUTS, &report.outputs.to_string());
                }
                if let Some(message) = report.error.clone().filter(|_| code == 0) {
                    self.ctx.explain(BatchReason::OutputFileMissing { message });
                }
                self.exit(code, report.error);
            }
        }
    }

    fn printed_key(&self) -> String {
        format!("printed/{}", self.pod.uid())
    }

    /// Logs the lines whose time has come.
    fn print(&mut self, run: &Run, since: Time) {
        let key = self.printed_key();
        let done = self.ctx.recall(&key).as_u64().and_then(|count| usize::try_from(count).ok()).unwrap_or(0);
        let due = run.log.partition_point(|(second, _)| since + *second <= self.ctx.now());
        if due > done {
            let text: String = run.log.iter().take(due).skip(done).map(|(_, text)| text.as_str()).collect();
            self.ctx.log(&self.pod, &text);
            self.ctx.remember(&key, due.into());
        }
        // Each look runs the whole script again, so one that keeps printing is looked at less and less often.
        let soonest = self.ctx.now() + (self.ctx.now() - since).min(due as i64) / LOG_LAG_DIVISOR;
        match run.log.get(due).map(|(second, _)| soonest.max(since + *second)) {
            Some(next) if run.ending == Ending::Never => self.ctx.poll_at(next),
            Some(next) => self.ctx.wake_at(next),
            None => {}
        }
    }

    fn ask(&mut self, program: &str) {
        let reason = BatchReason::NeedsOutput { program: program.to_owned() };
        let notice = Notice::new(NoticeKind::Missing, reason.korean()).offering(Offer::Program(program.to_owned()));
        self.ctx.notice(notice.about(&self.owner()));
        self.ctx.announce(reason);
        self.pod.set_annotation(NEEDS_OUTPUT, program);
    }

    fn note_assumptions(&mut self, run: &Run) {
        for program in &run.assumed {
            let reason = BatchReason::Assumed { program: program.clone() };
            let notice = Notice::new(NoticeKind::Assumed, reason.korean()).offering(Offer::Program(program.clone()));
            self.ctx.notice(notice.about(&self.owner()));
            self.ctx.explain(reason);
        }
        if !run.assumed.is_empty() {
            self.pod.set_annotation(ASSUMED, &run.assumed.iter().map(String::as_str).collect::<Vec<_>>().join(", "));
        }
    }

    /// Notices name the owner, so that a thousand pods raise one.
    fn owner(&self) -> ObjectRef {
        ObjectRef::controller_of(&self.pod).unwrap_or_else(|| self.target.clone())
    }

    fn enforce_deadlines(&mut self, scheduled: Time) {
        let allowed = self.pod.int("spec.activeDeadlineSeconds");
        let (own, executors) = (allowed.map(|seconds| scheduled + seconds), executor::deadline(&self.pod));
        let executors = executors.filter(|_| self.status().has("state.running"));
        let Some(first) = own.into_iter().chain(executors).min() else { return };
        if self.ctx.now() < first {
            return self.ctx.wake_at(first);
        }
        self.end(KILLED_BY_SIGTERM, None);
        if Some(first) == executors {
            return self.ctx.announce(BatchReason::ExecutorDeadline);
        }
        self.ctx.announce(BatchReason::PodDeadline { seconds: allowed.unwrap_or(0) });
        self.pod.set("status.reason", "DeadlineExceeded");
        self.pod.set("status.message", "Pod was active on the node longer than the specified deadline");
    }

    /// The container's own end, after which the kubelet may start it again.
    fn exit(&mut self, code: i64, executor_error: Option<String>) {
        if code == 0 || self.pod.text("spec.restartPolicy") == "Never" {
            return self.end(code, executor_error);
        }
        let now = self.ctx.now();
        let ended = status::terminated(code, self.status().time("state.running.startedAt").unwrap_or(now), now);
        let state = status::waiting("CrashLoopBackOff");
        status::write(&mut self.pod, "Running", now, &|_| state.clone());
        self.pod.slot(&self.status_path).set("lastState", ended);
        self.ctx.remember(&self.printed_key(), Value::Null);
        self.ctx.wake_at(now + 1);
    }

    fn end(&mut self, code: i64, executor_error: Option<String>) {
        let now = self.ctx.now();
        let since = self.status().time("state.running.startedAt").unwrap_or(now);
        let mut others = status::terminated(if executor_error.is_some() { EXECUTOR_FAILED } else { 0 }, since, now);
        let phase = if code == 0 && executor_error.is_none() { "Succeeded" } else { "Failed" };
        others.set_or_unset("terminated.message", executor_error);
        let main = self.container.text("name");
        let state_of = |name: &str| if name == main { status::terminated(code, since, now) } else { others.clone() };
        status::write(&mut self.pod, phase, now, &state_of);
        self.pod.unset_annotation(NEEDS_OUTPUT);
        self.ctx.remember(&self.printed_key(), Value::Null);
    }
}
