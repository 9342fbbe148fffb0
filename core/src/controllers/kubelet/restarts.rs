//! A running container, its end, and the back-off before it is started again.
//!
//! Upstream: `ShouldContainerBeRestarted` in `pkg/kubelet/container/helpers.go`; `doBackOff` in
//! `kuberuntime/kuberuntime_manager.go`.

use std::ops::ControlFlow;

use sai_kinds::pod::{self, RestartPolicy, Waiting};
use sai_kinds::views::ContainerState;
use sai_lang::korean::Korean;
use sai_lang::time::Time;

use super::{Container, KubeletReason, Pass, Role, status};
use crate::controllers::batch_pod::executor::{self, Exit};
use crate::controllers::container::{self as process, Subject};
use crate::controllers::pods::backoff_seconds;
use crate::limits::{LONGEST_POLL_SECONDS, MAX_RETRY_ATTEMPTS};
use crate::step::Notice;
use crate::world::Fault;

const LONGEST_BACKOFF_SECONDS: i64 = 300;
/// A container that has run for this long is restarted at once, however often it failed before.
const HEALTHY_RUN_SECONDS: i64 = 600;
const KILLED_BY_PROBE: i64 = 137;

impl Pass<'_, '_> {
    /// Takes a running container as far as it has got by now, through its restarts too.
    pub(super) fn run(&mut self, container: &Container) {
        while self.state(container).has_running() {
            let Some(exit) = self.progress(container) else { return };
            let is_restarted = match container.restart_policy {
                RestartPolicy::Always => true,
                RestartPolicy::OnFailure => exit.code != 0,
                RestartPolicy::Never => false,
            };
            self.end(container, exit);
            if is_restarted {
                self.await_restart(container);
                self.start(container);
            }
        }
    }

    fn is_doomed(&self, container: &Container) -> bool {
        container.role != Role::Executor
            && (self.ctx.world().image(container.image()).fault == Some(Fault::CrashLoopBackOff)
                || self.ctx.cluster.scene().crashing(&self.pod, container.spec).is_some())
    }

    /// In a pod that serves, a container without a command does what its image is for.
    fn has_process(&self, container: &Container) -> bool {
        let has_command = !container.spec.command().is_empty() || !container.spec.args().is_empty();
        // What Argo Events runs in its pods is a controller here.
        let is_simulated = container.role == Role::Executor || container.image() == sai_kinds::events::IMAGE;
        !is_simulated && (has_command || pod::is_batch(self.pod.json()))
    }

    /// How it ended, if it has.
    fn progress(&mut self, container: &Container) -> Option<Exit> {
        if container.role == Role::Executor {
            return container.is_init.then(|| executor::run_init(self.ctx, &self.pod)).flatten();
        }
        if self.is_doomed(container) {
            let mut said = self.ctx.step.reasons.iter().filter_map(|reason| reason.of::<KubeletReason>());
            if !said.any(|reason| matches!(reason, KubeletReason::Crashed { .. })) {
                self.ctx.explain(KubeletReason::Crashed { image: container.image().to_owned() });
            }
            return Some(Exit::with(1));
        }
        if self.is_killed_by_probe(container) {
            return Some(Exit::with(KILLED_BY_PROBE));
        }
        if !self.has_process(container) {
            return (!container.serves).then(|| Exit::with(0));
        }
        if let ControlFlow::Break(exit) = executor::before_command(self.ctx, &self.pod, container.name()) {
            return exit;
        }
        let Container { spec, is_init, is_primary, serves, .. } = *container;
        let subject = Subject { spec, is_init, is_primary, serves };
        let asked_before = self.ctx.wake.take();
        let code = process::run(self.ctx, self.pod.json_mut(), &subject);
        let asked = std::mem::replace(&mut self.ctx.wake, asked_before);
        asked.into_iter().for_each(|time| self.look_again_at(container, time));
        executor::after_command(self.ctx, &mut self.pod, container.name(), code?)
    }

    fn is_killed_by_probe(&mut self, container: &Container) -> bool {
        let Some((time, probe)) = self.doom(container) else { return false };
        if self.ctx.now() < time {
            self.look_again_at(container, time);
            return false;
        }
        let (name, kind) = (container.name(), probe.trim_end_matches("Probe"));
        self.ctx.event(self.target, "Killing", format!("Container {name} failed {kind} probe, will be restarted"));
        self.ctx.explain(KubeletReason::KilledByProbe { container: name.to_owned(), probe });
        true
    }

    /// What is restarted for ever must not keep the cluster from being settled.
    fn look_again_at(&mut self, container: &Container, time: Time) {
        if container.restart_policy == RestartPolicy::Always {
            self.ctx.poll_at(time.min(self.ctx.now() + LONGEST_POLL_SECONDS));
        } else {
            self.ctx.wake_at(time);
        }
    }

    pub(super) fn end(&mut self, container: &Container, exit: Exit) {
        let now = self.ctx.now();
        let since = self.state(container).running().started_at().unwrap_or(now);
        self.set_state(container, status::terminated(exit, since, now));
    }

    fn await_restart(&mut self, container: &Container) {
        process::stop(self.ctx, self.pod.json(), container.name());
        let ended = self.state(container).clone();
        self.status_mut(container).set_last_state(ended);
        let seconds = self.backoff(container);
        let message = format!(
            "back-off {} restarting failed container={} pod={}_{}({})",
            sai_lang::time::go_duration(seconds),
            container.name(),
            self.pod.name(),
            self.pod.namespace(),
            self.pod.uid()
        );
        self.set_waiting(container, Waiting::CrashLoopBackOff, &message);
        if self.restarts(container) == 1 && seconds > 0 {
            self.ctx.warning(
                self.target,
                "BackOff",
                format!("Back-off restarting failed container {}", container.name()),
            );
        }
    }

    fn restarts(&self, container: &Container) -> i64 {
        self.status(container).restart_count().unwrap_or(0)
    }

    fn last_run(&self, container: &Container) -> Option<(Time, Time)> {
        let last: &ContainerState = self.status(container).last_state();
        let finished = last.terminated().finished_at()?;
        Some((last.terminated().started_at().unwrap_or(finished), finished))
    }

    fn backoff(&self, container: &Container) -> i64 {
        let ran_long = self.last_run(container).is_some_and(|(from, to)| to - from >= HEALTHY_RUN_SECONDS);
        match self.restarts(container) {
            restarts if restarts == 0 || ran_long => 0,
            restarts => backoff_seconds(restarts, LONGEST_BACKOFF_SECONDS),
        }
    }

    /// Whether it need not wait any longer because of its last end.
    pub(super) fn has_backed_off(&mut self, container: &Container) -> bool {
        let Some((_, ended)) = self.last_run(container) else { return true };
        let code = self.status(container).last_state().terminated().exit_code();
        // Only the world's fault can have ended it, and a mended world takes effect at once.
        if !self.has_process(container) && !self.is_doomed(container) && code != Some(KILLED_BY_PROBE) {
            return true;
        }
        let (restarts, seconds) = (self.restarts(container), self.backoff(container));
        let is_served_for_ever = !pod::is_batch(self.pod.json());
        if seconds > 0 && restarts >= MAX_RETRY_ATTEMPTS as i64 {
            let notice = Notice::limit(KubeletReason::EndlessRestarts.korean());
            // A pod that fails at once, every time, would look the same after any number of further attempts.
            let fails_at_once = self.last_run(container).is_some_and(|(from, to)| from == to);
            if is_served_for_ever && fails_at_once {
                self.ctx.notice(notice)
            } else {
                self.ctx.hold(notice)
            }
            self.ctx.explain(KubeletReason::EndlessRestarts);
            return false;
        }
        if self.ctx.now() >= ended + seconds {
            return true;
        }
        let succeeded = code == Some(0);
        self.ctx.explain(KubeletReason::BackingOff {
            container: container.name().to_owned(),
            restarts,
            seconds,
            succeeded,
        });
        if is_served_for_ever {
            self.ctx.poll_at(ended + seconds)
        } else {
            self.ctx.wake_at(ended + seconds)
        }
        false
    }
}
