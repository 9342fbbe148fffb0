//! One container of a pod that runs to completion: its start, its shell, its end and its restarts.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use sai_kinds::ObjectRef;
use sai_lang::json::Json;
use sai_lang::time::Time;
use sai_shell::{Behaviour, Doubt, Ending, Process, Run};
use serde_json::Value;

use super::executor::{self, Report};
use super::{Batch, add_assumed, backoff_seconds, process, status};
use crate::controllers::workflow::is_looped_over;
use crate::korean::Korean;
use crate::limits::MAX_RETRY_ATTEMPTS;
use crate::reason::batch::BatchReason;
use crate::step::{Notice, NoticeKind, Offer, ProgramOffer};
use crate::world::{Entry, Fault};

const METRIC_NAME: &str = "analysisrun.argoproj.io/metric-name";
/// A log may lag by one second for each so many seconds and lines so far.
const LOG_LAG_DIVISOR: i64 = 30;
/// So many bytes count towards a run's work as one pod does. Outputs weigh more, as the Workflow keeps copies of them.
const OUTPUT_BYTES_AS_ONE_POD: usize = 64;
const TEMPLATE_BYTES_AS_ONE_POD: usize = 1024;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// Argo's own, which runs no shell here.
    Executor,
    Init,
    Main,
    Sidecar,
}

pub(super) struct Container<'a> {
    pub spec: &'a Value,
    pub status_path: String,
    pub role: Role,
    /// The first main container, whose output is the pod's log.
    is_primary: bool,
}

impl Container<'_> {
    pub fn name(&self) -> &str {
        self.spec.text("name")
    }

    pub fn image(&self) -> &str {
        self.spec.text("image")
    }
}

/// The init containers and the others. A Workflow's pod has one of the executor's first in each list.
pub(super) fn all_of(pod: &Value, is_workflows: bool) -> (Vec<Container<'_>>, Vec<Container<'_>>) {
    let executors = usize::from(is_workflows);
    let list = |specs: &str, statuses: &str, role: &dyn Fn(usize) -> Role| -> Vec<Container> {
        let container = |(index, spec)| {
            let role = if index < executors { Role::Executor } else { role(index) };
            let is_primary = role == Role::Main && index == executors;
            Container { spec, status_path: format!("status.{statuses}[{index}]"), role, is_primary }
        };
        pod.items(specs).iter().enumerate().map(container).collect()
    };
    let mut init = list("spec.initContainers", "initContainerStatuses", &|_| Role::Init);
    if init.len() == executors {
        init.clear();
    }
    let role = |index| if is_workflows && index > executors { Role::Sidecar } else { Role::Main };
    (init, list("spec.containers", "containerStatuses", &role))
}

/// A container's whole run, and what it rests on.
struct Outcome {
    run: Run,
    report: Report,
    /// The name under which the world may say how a script ends that the shell cannot follow.
    script: String,
    /// The entries of the world that it used.
    described: Vec<(String, BatchReason)>,
}

impl Outcome {
    /// What keeps its end from being known. The outputs of a run that fails are of no use to anyone.
    fn doubt(&self) -> Option<&Doubt> {
        match &self.run.ending {
            Ending::Held(doubt) => Some(doubt),
            Ending::Exit(0) => self.report.doubt.as_ref(),
            Ending::Exit(_) | Ending::Never => None,
        }
    }
}

impl Batch<'_, '_> {
    fn restarts(&self, container: &Container) -> i64 {
        self.pod.at(&container.status_path).int("restartCount").unwrap_or(0)
    }

    /// Starts a container that is waiting, unless it has failed and must wait longer.
    pub(super) fn start(&mut self, container: &Container) {
        let (now, restarts) = (self.ctx.now(), self.restarts(container));
        if self.state(container).has("running") || self.state(container).has("terminated") {
            return;
        }
        if let Some(failed_at) = self.pod.at(&container.status_path).time("lastState.terminated.finishedAt") {
            if restarts >= MAX_RETRY_ATTEMPTS as i64 {
                return self.ctx.hold(Notice::limit(BatchReason::EndlessRestarts.korean()));
            }
            let seconds = if restarts == 0 { 0 } else { backoff_seconds(restarts, 300) };
            if now < failed_at + seconds {
                self.ctx.explain(BatchReason::RestartDelayed { restarts, seconds });
                return self.ctx.wake_at(failed_at + seconds);
            }
            self.pod.slot(&container.status_path).set("restartCount", restarts + 1);
        }
        self.set_state(container, status::running(now));
    }

    /// Counts from 0, and picks among a program's exit codes.
    fn attempt(&self, container: &Container) -> usize {
        let earlier_pods = || {
            let job = self.ctx.get(&ObjectRef::controller_of(&self.pod).filter(|owner| owner.kind == "Job")?)?;
            let pods = self.ctx.store().owned_by(&job, "Pod");
            Some(
                pods.iter()
                    .take_while(|other| {
                        self.ctx.store().creation_order(other) < self.ctx.store().creation_order(&self.pod)
                    })
                    .count(),
            )
        };
        let restarts = usize::try_from(self.restarts(container)).unwrap_or(0);
        executor::attempt(&self.pod).or_else(earlier_pods).unwrap_or(0).saturating_add(restarts)
    }

    /// The step or task that a Workflow's pod runs, without its item or attempt.
    fn step_name(&self) -> Option<&str> {
        let node = self.pod.annotation(executor::NODE_NAME)?;
        let mut outside_brackets = node.rsplit('(').filter_map(|piece| piece.rsplit(')').next());
        outside_brackets.find_map(|piece| Some(piece.rsplit_once('.')?.1))
    }

    fn owner(&self) -> Option<Rc<Value>> {
        self.ctx.get(&ObjectRef::controller_of(&self.pod)?)
    }

    /// `TEMPLATE/CONTAINER`, or the like for a Job. It holds no generated name, and no program's name has a slash.
    fn script_name(&self, container: &Container) -> String {
        let owner = self.owner();
        let owner: &Value = owner.as_deref().unwrap_or(&self.pod);
        let names = [
            self.template.text("name"),
            self.step_name().unwrap_or_default(),
            owner.annotation(METRIC_NAME).unwrap_or_default(),
            owner.text("metadata.generateName"),
            owner.name(),
        ];
        format!("{}/{}", names.into_iter().find(|name| !name.is_empty()).unwrap_or_default(), container.name())
    }

    fn work_out(&self, container: &Container, elapsed: i64) -> Outcome {
        let (world, used) = (self.ctx.world(), RefCell::new(BTreeSet::new()));
        let describe = |name: &str| {
            let program = world.program(name)?;
            let codes = &program.exit_codes;
            let exit_code = if codes.len() > 1 { codes.get(self.attempt(container)) } else { None };
            let exit_code = exit_code.or(codes.last()).copied().unwrap_or(0);
            Some(Behaviour { seconds: program.seconds.unwrap_or(0), exit_code, output: program.output })
        };
        let programs = |name: &str| describe(name).inspect(|_| used.borrow_mut().extend([name.to_owned()]));
        let template = if container.is_primary { &self.template } else { &Value::Null };
        let process = Process { elapsed, ..process::of(&self.pod, container, template, &programs) };
        let script = self.script_name(container);
        let report = |run: &Run| {
            if template.is_null() { Report::default() } else { executor::report(&self.pod, template, run, world) }
        };
        let run = sai_shell::run(&process);
        let described =
            used.take().into_iter().map(|program| (program.clone(), BatchReason::Described { program })).collect();
        let mut outcome = Outcome { report: report(&run), run, script, described };
        if let Some(Doubt::Gap(_)) = outcome.doubt()
            && let Some(rest) = describe(&outcome.script)
        {
            outcome.run.finish_as(&outcome.script, &rest);
            outcome.report = report(&outcome.run);
            outcome
                .described
                .push((outcome.script.clone(), BatchReason::ScriptDescribed { program: outcome.script.clone() }));
        }
        outcome
    }

    /// Takes a running container as far as it has got by now.
    pub(super) fn run(&mut self, container: &Container) {
        let now = self.ctx.now();
        let Some(started) = self.state(container).time("running.startedAt") else { return };
        if self.ctx.world().image(container.image()).fault == Some(Fault::CrashLoopBackOff) {
            self.ctx.explain(BatchReason::Crashed { image: container.image().to_owned() });
            return self.exit(container, 1);
        }
        // Its clock has stood still whenever the pod was waiting for an answer.
        let Some(now_plus_held) = self.ctx.cluster.deadline(self.target, started, now - started) else { return };
        let since = started + (now_plus_held - now);
        let outcome = self.work_out(container, now - since);
        let run = &outcome.run;
        self.ctx.work += run.work + executor::template_text(&self.pod).len() / TEMPLATE_BYTES_AS_ONE_POD;
        self.note_assumptions(container, &outcome);
        if container.is_primary {
            self.print(run, since);
        }
        if run.ending != Ending::Never && now < since + run.seconds {
            self.ctx.explain(BatchReason::Working { elapsed: now - since, seconds: run.seconds });
            return self.ctx.wake_at(since + run.seconds);
        }
        match (outcome.doubt(), &run.ending) {
            (Some(doubt), _) => self.ask(doubt, &outcome),
            (None, &Ending::Exit(code)) => self.conclude(container, outcome, code, now - since),
            (None, _) => self.ctx.explain(BatchReason::NeverEnds),
        }
    }

    fn conclude(&mut self, container: &Container, Outcome { run, report, .. }: Outcome, code: i64, seconds: i64) {
        self.ctx.explain(match container.is_primary {
            true => BatchReason::Exited { code, seconds },
            false => BatchReason::FurtherExited { container: container.name().to_owned(), code },
        });
        if let Some(message) = run.syntax_error.filter(|_| code == 2) {
            self.ctx.announce(BatchReason::SyntaxError { message });
        }
        add_assumed(&mut self.pod, run.assumed.iter().map(String::as_str));
        for program in run.assumed {
            self.ctx.explain(BatchReason::Assumed { program });
        }
        if !report.outputs.is_null() {
            let outputs = report.outputs.to_string();
            self.ctx.work += outputs.len() / OUTPUT_BYTES_AS_ONE_POD;
            self.pod.set_annotation(executor::OUTPUTS, &outputs);
        }
        if let Some(message) = report.error {
            if code == 0 {
                self.ctx.explain(BatchReason::OutputFileMissing { message: message.clone() });
            }
            self.fail_executor(message);
        }
        self.exit(container, code);
    }

    fn ask(&mut self, doubt: &Doubt, Outcome { run, script, .. }: &Outcome) {
        let (kind, program, reason) = match doubt.clone() {
            Doubt::Output(program) => (NoticeKind::Missing, program.clone(), BatchReason::NeedsOutput { program }),
            Doubt::Gap(gap) => {
                let kind = if gap.is_bound() { NoticeKind::Limit } else { NoticeKind::Unsupported };
                (kind, script.to_owned(), BatchReason::BeyondShell { gap, program: script.to_owned() })
            }
        };
        let is_steps_output = !matches!(run.ending, Ending::Held(Doubt::Output(_)));
        let is_looped = |(workflow, step): (Rc<Value>, &str)| is_looped_over(&workflow, step);
        let prints_list = is_steps_output && self.owner().zip(self.step_name()).is_some_and(is_looped);
        let offer = Offer::Program(ProgramOffer { name: program, prints_list });
        self.ctx.hold(Notice::new(kind, reason.korean()).offering(offer));
        self.ctx.explain(reason);
    }

    /// A guess is not listed while the run is still to be asked about, since the answer may replace it.
    fn note_assumptions(&mut self, container: &Container, outcome: &Outcome) {
        for (program, reason) in &outcome.described {
            self.ctx.rest_on(Entry::Program(program.clone()), reason.korean());
        }
        let asked = if let Some(Doubt::Output(program)) = outcome.doubt() { Some(program) } else { None };
        for program in outcome.run.assumed.iter().filter(|program| Some(*program) != asked).cloned() {
            let offer = Offer::program(&program);
            let reason = match container.role {
                Role::Sidecar if outcome.run.ending == Ending::Never => BatchReason::AssumedToServe { program },
                _ => BatchReason::Assumed { program },
            };
            self.ctx.assume(reason.korean(), Some(offer));
        }
    }

    fn printed_key(&self) -> String {
        format!("printed/{}", self.pod.uid())
    }

    pub(super) fn forget_printed(&mut self) {
        self.ctx.remember(&self.printed_key(), Value::Null);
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

    /// The container's own end, after which the kubelet may start it again.
    fn exit(&mut self, container: &Container, code: i64) {
        let now = self.ctx.now();
        let ended = status::terminated(code, self.state(container).time("running.startedAt").unwrap_or(now), now);
        if code == 0 || self.pod.text("spec.restartPolicy") == "Never" {
            return self.set_state(container, ended);
        }
        self.set_state(container, status::waiting("CrashLoopBackOff"));
        self.pod.slot(&container.status_path).set("lastState", ended);
        if container.is_primary {
            self.forget_printed();
        }
        self.ctx.wake_at(now + 1);
    }
}
