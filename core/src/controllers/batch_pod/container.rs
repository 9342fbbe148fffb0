//! One running container's shell.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use sai_kinds::views::{ContainerStatus, Pod};
use sai_kinds::{ObjectRef, pod};
use sai_lang::json::Json;
use sai_lang::time::Time;
use sai_shell::{Behaviour, Doubt, Ending, Process, Run};
use serde_json::Value;

use super::executor::{self, Report};
use super::{add_assumed, process};
use crate::cluster::Context;
use crate::controllers::kubelet::Container;
use crate::controllers::workflow::is_looped_over;
use crate::korean::Korean;
use crate::reason::batch::BatchReason;
use crate::step::{Notice, NoticeKind, Offer, ProgramOffer};
use crate::world::Entry;

const METRIC_NAME: &str = "analysisrun.argoproj.io/metric-name";
/// A log may lag by one second for each so many seconds and lines so far.
const LOG_LAG_DIVISOR: i64 = 30;
/// So many bytes count towards a run's work as one pod does. Outputs weigh more, as the Workflow keeps copies of them.
const OUTPUT_BYTES_AS_ONE_POD: usize = 64;
const TEMPLATE_BYTES_AS_ONE_POD: usize = 1024;

struct Batch<'a, 'b> {
    ctx: &'a mut Context<'b>,
    pod: &'a mut Value,
    /// Null unless the pod is a Workflow's.
    template: Value,
}

/// Takes a running container as far as it has got by now, and returns its exit code if it has ended.
pub(crate) fn run(ctx: &mut Context, pod: &mut Value, container: &Container) -> Option<i64> {
    Batch { ctx, template: executor::template(pod), pod }.run(container)
}

pub(crate) fn stop(ctx: &mut Context, pod: &Value, container: &Container) {
    if container.is_primary && !ctx.recall(&printed_key(pod)).is_null() {
        ctx.remember(&printed_key(pod), Value::Null);
    }
}

fn printed_key(pod: &Value) -> String {
    format!("printed/{}", pod.uid())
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
    fn status(&self, container: &Container) -> &ContainerStatus {
        let mut statuses = pod::statuses(Pod::of(self.pod));
        statuses.find(|status| status.name() == container.name()).unwrap_or(ContainerStatus::absent())
    }

    /// Counts from 0, and picks among a program's exit codes.
    fn attempt(&self, container: &Container) -> usize {
        let earlier_pods = || {
            let job = self.ctx.get(&ObjectRef::controller_of(self.pod).filter(|owner| owner.kind == "Job")?)?;
            let pods = self.ctx.store().owned_by(&job, "Pod");
            Some(
                pods.iter()
                    .take_while(|other| {
                        self.ctx.store().creation_order(other) < self.ctx.store().creation_order(self.pod)
                    })
                    .count(),
            )
        };
        let restarts = usize::try_from(self.status(container).restart_count().unwrap_or(0)).unwrap_or(0);
        executor::attempt(self.pod).or_else(earlier_pods).unwrap_or(0).saturating_add(restarts)
    }

    /// The step or task that a Workflow's pod runs, without its item or attempt.
    fn step_name(&self) -> Option<&str> {
        let node = self.pod.annotation(executor::NODE_NAME)?;
        let mut outside_brackets = node.rsplit('(').filter_map(|piece| piece.rsplit(')').next());
        outside_brackets.find_map(|piece| Some(piece.rsplit_once('.')?.1))
    }

    fn owner(&self) -> Option<Rc<Value>> {
        self.ctx.get(&ObjectRef::controller_of(self.pod)?)
    }

    /// `TEMPLATE/CONTAINER`, or the like for a Job. It holds no generated name, and no program's name has a slash.
    fn script_name(&self, container: &Container) -> String {
        let owner = self.owner();
        let owner: &Value = owner.as_deref().unwrap_or(self.pod);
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
        let process = Process { elapsed, ..process::of(self.pod, container, template, &programs) };
        let script = self.script_name(container);
        let report = |run: &Run| {
            if template.is_null() { Report::default() } else { executor::report(self.pod, template, run, world) }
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
    fn run(&mut self, container: &Container) -> Option<i64> {
        let now = self.ctx.now();
        let started = self.status(container).state().running().started_at()?;
        // Its clock has stood still whenever the pod was waiting for an answer.
        let now_plus_held = self.ctx.cluster.deadline(&ObjectRef::of(self.pod), started, now - started)?;
        let since = started + (now_plus_held - now);
        let outcome = self.work_out(container, now - since);
        let run = &outcome.run;
        self.ctx.work += run.work + executor::template_text(self.pod).len() / TEMPLATE_BYTES_AS_ONE_POD;
        self.note_assumptions(container, &outcome);
        if container.is_primary {
            self.print(run, since);
        }
        if run.ending != Ending::Never && now < since + run.seconds {
            self.ctx.explain(BatchReason::Working { elapsed: now - since, seconds: run.seconds });
            self.ctx.wake_at(since + run.seconds);
            return None;
        }
        match (outcome.doubt(), &run.ending) {
            (Some(doubt), _) => self.ask(doubt, &outcome),
            (None, &Ending::Exit(code)) => {
                self.conclude(container, outcome, code, now - since);
                return Some(code);
            }
            (None, _) => self.ctx.explain(BatchReason::NeverEnds),
        }
        None
    }

    fn conclude(&mut self, container: &Container, Outcome { run, report, .. }: Outcome, code: i64, seconds: i64) {
        self.ctx.explain(match container.is_primary {
            true => BatchReason::Exited { code, seconds },
            false => BatchReason::FurtherExited { container: container.name().to_owned(), code },
        });
        if let Some(message) = run.syntax_error.filter(|_| code == 2) {
            self.ctx.announce(BatchReason::SyntaxError { message });
        }
        add_assumed(self.pod, run.assumed.iter().map(String::as_str));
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
            executor::note_failure(self.ctx, self.pod, message);
        }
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
            let reason = match container.serves && outcome.run.ending == Ending::Never {
                true => BatchReason::AssumedToServe { program },
                false => BatchReason::Assumed { program },
            };
            match pod::is_batch(self.pod) {
                true => self.ctx.assume(reason.korean(), Some(offer)),
                false => self.ctx.assume_it_serves(reason.korean()),
            }
        }
    }

    /// Logs the lines whose time has come.
    fn print(&mut self, run: &Run, since: Time) {
        let key = printed_key(self.pod);
        let done = self.ctx.recall(&key).as_u64().and_then(|count| usize::try_from(count).ok()).unwrap_or(0);
        let due = run.log.partition_point(|(second, _)| since + *second <= self.ctx.now());
        if due > done {
            let text: String = run.log.iter().take(due).skip(done).map(|(_, text)| text.as_str()).collect();
            self.ctx.log(self.pod, &text);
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
}
