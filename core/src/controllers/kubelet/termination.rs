//! The end of a pod: by itself, by force, or after it is deleted.
//!
//! Upstream: `killContainer`, `executePreStopHook` in `pkg/kubelet/kuberuntime/kuberuntime_container.go`.

use sai_kinds::pod::{self, PodPhase};
use sai_kinds::views::LifecycleHandler;

use super::{Container, KubeletReason, Pass, Role, korean};
use crate::controllers::batch_pod::executor::Exit;
use crate::controllers::container as process;

const KILLED_BY_SIGTERM: i64 = 143;
const DEFAULT_GRACE_SECONDS: i64 = 30;
/// What a container gets after SIGTERM even if its hook has used up the grace period.
const LEAST_GRACE_SECONDS: i64 = 2;

/// How long a hook sleeps, by the action of that name or by a command, and whether that is all that it does.
pub(super) fn seconds_slept(hook: &LifecycleHandler) -> (i64, bool) {
    let command = hook.exec().command().join(" ");
    let statements: Vec<Vec<&str>> =
        command.split([';', '&', '\n']).map(|part| part.split_whitespace().collect()).collect();
    let slept = |words: &Vec<&str>| match words[..] {
        [.., program, length] if program.rsplit('/').next() == Some("sleep") => {
            length.parse::<f64>().ok().map(|seconds| seconds.ceil() as i64).or(sai_lang::time::parse_duration(length))
        }
        [] => Some(0),
        _ => None,
    };
    let seconds = statements.iter().filter_map(slept).chain(hook.sleep().seconds()).fold(0, i64::saturating_add);
    (
        seconds.clamp(0, i64::from(i32::MAX)),
        !hook.has_http_get() && statements.iter().all(|words| slept(words).is_some()),
    )
}

impl Pass<'_, '_> {
    fn stop(&mut self, container: &Container) {
        if self.exit_code(container).is_none() {
            self.end(container, Exit::with(if container.role == Role::Executor { 0 } else { KILLED_BY_SIGTERM }));
        }
    }

    fn stop_running_init(&mut self) {
        for container in self.init {
            if self.state(container).has_running() {
                self.stop(container);
            }
        }
    }

    fn conclude(&mut self, phase: PodPhase) {
        self.all().for_each(|container| process::stop(self.ctx, self.pod.json(), container.name()));
        let now = self.ctx.now();
        let status = self.pod.status_mut().set_phase(phase);
        status.set_start_time(status.start_time().unwrap_or(now));
        self.set_readiness(false);
    }

    pub(super) fn fail_in_init(&mut self) {
        self.stop_running_init();
        self.conclude(PodPhase::Failed);
    }

    /// Ends whatever has not ended, and with it the pod.
    pub(super) fn kill(&mut self) {
        self.stop_running_init();
        self.containers.iter().for_each(|container| self.stop(container));
        let succeeded = self.containers.iter().all(|container| self.exit_code(container) == Some(0));
        self.conclude(if succeeded { PodPhase::Succeeded } else { PodPhase::Failed });
    }

    /// A deleted pod goes once its hooks have run and its containers have stopped.
    pub(super) fn terminate(mut self) {
        let deleted_at = pod::deleted_at(self.pod.json()).unwrap_or(self.ctx.now());
        let (seconds, reason) = self.time_to_stop();
        if self.ctx.now() < deleted_at + seconds {
            self.ctx.explain(reason);
            return self.ctx.wake_at(deleted_at + seconds);
        }
        self.ctx.explain(KubeletReason::Stopped);
        if !pod::is_finished(self.pod.json()) {
            self.kill();
        }
        // Only a pod that a finalizer keeps is seen again.
        if !self.pod.metadata().finalizers().is_empty() {
            self.ctx.replace(self.target, self.pod);
        }
        self.ctx.remove(self.target);
    }

    fn time_to_stop(&mut self) -> (i64, KubeletReason) {
        let grace = self.pod.metadata().deletion_grace_period_seconds().unwrap_or(0);
        let (mut hook, stop) = (0, self.ctx.world().pod_stop_seconds());
        for container in self.all().filter(|container| self.state(container).has_running()).collect::<Vec<_>>() {
            let (seconds, is_all) = seconds_slept(container.spec.lifecycle().pre_stop());
            if !is_all {
                self.ctx.assume_it_serves(korean::assumed_hook(container.name(), "preStop"));
            }
            hook = hook.max(seconds);
        }
        // The world's time is a stated fact, which the default grace period does not overrule.
        if hook + stop <= grace || hook == 0 && grace == DEFAULT_GRACE_SECONDS {
            return (hook + stop, KubeletReason::Stopping { seconds: hook + stop, hook });
        }
        let signalled = hook.min(grace);
        let allowed = if grace == 0 { 0 } else { (grace - signalled).max(LEAST_GRACE_SECONDS) };
        (signalled + stop.min(allowed), KubeletReason::GraceRunsOut { grace, needed: hook + stop })
    }
}
