//! A container's process, from when the kubelet has started it until it ends. It is the same for every pod.

mod argosay;
mod launch;
mod programs;
mod volumes;

use sai_kinds::views::{self, Pod, Template};
use sai_kinds::workflow::MAIN;
use sai_kinds::workflow::executor::{template, template_text};
use sai_kinds::{ObjectRef, pod};
use sai_lang::time::Time;
use sai_shell::{Data, Doubt, Ending, Gap, Pause, Run};
use serde_json::Value;

use super::batch_pod::{add_assumed, executor, outputs};
use super::workflow::is_looped_over;
use crate::cluster::Context;
use crate::cluster::process::{ContainerProcess, Process, Progress, Setting};
use crate::korean::Korean;
use crate::reason::batch::BatchReason;
use crate::step::{Notice, NoticeKind, Offer, ProgramOffer};
use crate::world::Entry;
use programs::Programs;
pub(super) use volumes::with_volumes;

/// An endless loop that concerns nobody else may lag by one second for each so many that it has run.
const LAG_DIVISOR: i64 = 30;
/// So many bytes of a Workflow's template count towards a run's work as one pod does.
const TEMPLATE_BYTES_AS_ONE_POD: usize = 1024;

/// A container, and the part that it plays in its pod.
pub(crate) struct Subject<'a> {
    pub spec: &'a views::Container,
    pub is_init: bool,
    /// The pod's first main container.
    pub is_primary: bool,
    /// Whether it is meant to keep running, as an unknown program in it is then taken to do.
    pub serves: bool,
}

/// Takes a running container as far as it has got by now, and gives its exit code once it has ended. Until then it
/// asks for the next look, or holds the pod with a question.
pub(crate) fn run(ctx: &mut Context, pod: &mut Value, subject: &Subject) -> Option<i64> {
    let (name, view) = (subject.spec.name(), Pod::of(pod));
    let statuses =
        if subject.is_init { view.status().init_container_statuses() } else { view.status().container_statuses() };
    let status = statuses.iter().find(|status| status.name() == name)?;
    let template = template(view);
    let (now, started) = (ctx.now(), status.state().running().started_at()?);
    let started = executor::released_at(view, &template, name).map_or(started, |released| released.max(started));
    // Its clock has stood still whenever the pod was waiting for an answer.
    let since = started + (ctx.cluster.deadline(&view.reference(), started, now - started)? - now);
    let restarts = status.restart_count().unwrap_or(0);
    ctx.work += template_text(view).len() / TEMPLATE_BYTES_AS_ONE_POD;
    let programs = Programs::new(ctx.cluster, view, subject, &template, restarts);
    let mut container = match ctx.cluster.processes.take(view, name) {
        Some(container) if container.restarts == restarts => container,
        earlier => {
            let previous_log = earlier.map(|earlier| earlier.run().log.clone());
            let (process, mounts) = launch::start(ctx, view, &template, subject, &programs, started);
            ContainerProcess {
                pod: view.reference(),
                restarts,
                progress: Progress::Running(Box::new(process)),
                mounts,
                previous_log,
            }
        }
    };
    let template = Some(&template).filter(|template| name == MAIN && template.has_result());
    let mut look = Look { ctx, pod: view, subject, template, programs, since };
    let code = look.advance(&mut container);
    let assumed = container.run().assumed.clone();
    look.ctx.cluster.processes.put(view, name, container);
    if code.is_some() && pod::is_batch(pod) {
        add_assumed(pod, assumed.iter().map(String::as_str));
    }
    code
}

/// Ends a container's process from outside. Its log and its files stay.
pub(crate) fn stop(ctx: &mut Context, pod: &Value, name: &str) {
    let (processes, pod) = (&mut ctx.cluster.processes, Pod::of(pod));
    if processes.of(pod, name).is_some_and(|container| matches!(container.progress, Progress::Running(_)))
        && let Some(container) = processes.take(pod, name)
    {
        let progress = Progress::Ended(Box::new(container.run().clone()));
        processes.put(pod, name, ContainerProcess { progress, ..container });
    }
}

/// One look at one container.
struct Look<'a, 'b> {
    ctx: &'a mut Context<'b>,
    pod: &'a Pod,
    subject: &'a Subject<'a>,
    /// Only for the container whose output and files are a Workflow step's.
    template: Option<&'a Template>,
    programs: Programs,
    /// When its clock showed 0.
    since: Time,
}

impl Look<'_, '_> {
    fn advance(&mut self, container: &mut ContainerProcess) -> Option<i64> {
        let process = match &mut container.progress {
            Progress::Running(process) => process,
            Progress::Ended(run) => return if let Some(Ending::Exit(code)) = run.ending { Some(code) } else { None },
        };
        let (machine, programs, elapsed) = (&mut process.machine, &self.programs, self.ctx.now() - self.since);
        // One that is about to go back would write again what it has written to the volumes.
        let goes_back = machine.is_outdated(|name| programs.behaviour(self.ctx.world(), name));
        if !goes_back
            && machine.run.ending.is_none()
            && self.ctx.cluster.processes.read_volumes(&mut container.mounts, &mut machine.run.files)
        {
            machine.commit();
        }
        let setting =
            Setting::Container { pod: &container.pod, programs: &|world, name| programs.behaviour(world, name) };
        process.advance(self.ctx, setting, elapsed);
        self.ctx.cluster.processes.write_volumes(&mut container.mounts, &process.machine.run.files);
        let doubt = self.doubt(&process.machine.run).map(|doubt| process.machine.question(&doubt));
        self.note_assumptions(&process.machine.run, doubt.as_ref());
        let run = match (doubt, &process.machine.run.ending) {
            (Some(doubt), _) => self.finish_as_stated(process, &doubt)?,
            (None, Some(_)) => process.machine.run.clone(),
            (None, None) => {
                self.wait(process, elapsed);
                return None;
            }
        };
        let run = self.attributed(run);
        let Some(Ending::Exit(code)) = run.ending else { return None };
        self.explain_end(&run, code, elapsed);
        self.ctx.cluster.processes.write_volumes(&mut container.mounts, &run.files);
        container.progress = Progress::Ended(Box::new(run));
        Some(code)
    }

    /// What keeps its end from being known. The outputs of a run that fails are of no use to anyone.
    fn doubt(&self, run: &Run) -> Option<Doubt> {
        match &run.ending {
            Some(Ending::Held(doubt)) => Some(doubt.clone()),
            Some(Ending::Exit(0)) => outputs::doubt(self.pod, self.template?, &self.attributed(run.clone())),
            _ => None,
        }
    }

    /// An output parameter's file that the shell did not write is taken for the work of the last other program.
    fn attributed(&self, mut run: Run) -> Run {
        if let Some((template, program)) = self.template.zip(run.last_program.as_deref()) {
            let stated = self.programs.behaviour(self.ctx.world(), program).and_then(|behaviour| behaviour.output);
            let written = stated.map_or_else(|| Data::output_of(program), Data::known);
            outputs::fill_unknown_parameters(template, &mut run.files, &written);
        }
        run
    }

    /// The run as the world says that the rest of its script goes, once that has taken its time. Asks if it does not say.
    fn finish_as_stated(&mut self, process: &Process, doubt: &Doubt) -> Option<Run> {
        let script = self.programs.script.clone();
        let Some(rest) = self.programs.behaviour(self.ctx.world(), &script) else {
            self.ask(doubt, &process.machine.run);
            return None;
        };
        self.ctx
            .rest_on(Entry::Program(script.clone()), BatchReason::ScriptDescribed { program: script.clone() }.korean());
        let end = self.since + process.machine.seconds().saturating_add(rest.seconds);
        if self.ctx.now() < end {
            self.ctx.explain(BatchReason::Working { elapsed: self.ctx.now() - self.since, left: end - self.ctx.now() });
            self.ctx.wake_at(end);
            return None;
        }
        let run = process.machine.finished_as(&script, &rest);
        match self.doubt(&run) {
            Some(doubt) => self.ask(&doubt, &run),
            None => return Some(run),
        }
        None
    }

    fn wait(&mut self, process: &Process, elapsed: i64) {
        let Pause { wake, poll, looks_outside } = process.pause;
        self.ctx.explain(match wake {
            Some(second) => BatchReason::Working { elapsed, left: second - elapsed },
            None if process.is_awaiting() => BatchReason::AwaitsCommand,
            None if looks_outside => BatchReason::Repeats,
            None => BatchReason::NeverEnds,
        });
        let timers = wake.map(|second| self.since + second).into_iter().chain(process.deadline(self.ctx.now()));
        match timers.min() {
            Some(time) if self.subject.serves && !pod::is_batch(self.pod.json()) => self.ctx.poll_at(time),
            Some(time) => self.ctx.wake_at(time),
            None => {}
        }
        if let Some(second) = poll {
            let lag = if looks_outside { 0 } else { elapsed / LAG_DIVISOR };
            self.ctx.poll_at(self.since + second.max(elapsed + lag));
        }
    }

    fn explain_end(&mut self, run: &Run, code: i64, seconds: i64) {
        self.ctx.explain(match self.subject.is_primary {
            true => BatchReason::Exited { code, seconds },
            false => BatchReason::FurtherExited { container: self.subject.spec.name().to_owned(), code },
        });
        if let Some(message) = run.syntax_error.clone().filter(|_| code == 2) {
            self.ctx.announce(BatchReason::SyntaxError { message });
        }
        for program in run.assumed.iter().cloned() {
            self.ctx.explain(BatchReason::Assumed { program });
        }
    }

    fn ask(&mut self, doubt: &Doubt, run: &Run) {
        // A command has raised a question of its own.
        if self.ctx.is_holding() && matches!(doubt, Doubt::Gap(Gap::Command(_))) {
            return;
        }
        let script = &self.programs.script;
        let (kind, program, reason) = match doubt.clone() {
            Doubt::Output(program) => (NoticeKind::Missing, program.clone(), BatchReason::NeedsOutput { program }),
            Doubt::Gap(gap) => {
                let kind = if gap.is_bound() { NoticeKind::Limit } else { NoticeKind::Unsupported };
                (kind, script.clone(), BatchReason::BeyondShell { gap, program: script.clone() })
            }
        };
        let is_steps_output = !matches!(run.ending, Some(Ending::Held(Doubt::Output(_))));
        let workflow = ObjectRef::controller_of(self.pod.json()).and_then(|owner| self.ctx.get(&owner));
        let is_looped =
            workflow.zip(programs::step_name(self.pod)).is_some_and(|(workflow, step)| is_looped_over(&workflow, step));
        let offer = Offer::Program(ProgramOffer { name: program, prints_list: is_steps_output && is_looped });
        self.ctx.hold(Notice::new(kind, reason.korean()).offering(offer));
        self.ctx.explain(reason);
    }

    /// A guess is not listed while the run is still to be asked about, since the answer may replace it.
    fn note_assumptions(&mut self, run: &Run, doubt: Option<&Doubt>) {
        for name in &run.described {
            let Some(program) = self.programs.key(self.ctx.world(), name) else { continue };
            self.ctx.rest_on(Entry::Program(program.clone()), BatchReason::Described { program }.korean());
        }
        let asked = if let Some(Doubt::Output(program)) = doubt { Some(program) } else { None };
        for program in run.assumed.iter().filter(|program| Some(*program) != asked).cloned() {
            let offer = Offer::program(&program);
            let reason = if self.subject.serves {
                BatchReason::AssumedToServe { program }
            } else {
                BatchReason::Assumed { program }
            };
            match pod::is_batch(self.pod.json()) {
                true => self.ctx.assume(reason.korean(), Some(offer)),
                false => self.ctx.assume_it_serves(reason.korean()),
            }
        }
    }
}
