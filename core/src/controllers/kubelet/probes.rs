//! When a running container has started up, and when it is ready. A probe passes as soon as it is first made.
//!
//! Upstream: `doProbe` in `pkg/kubelet/prober/worker.go`; `ResolveContainerPort` in `pkg/probe/util.go`.

use sai_kinds::views::Probe;

use super::termination::seconds_slept;
use super::{Container, KubeletReason, Pass, korean};

const DEFAULT_PERIOD_SECONDS: i64 = 10;

/// From the container's start to the last of the successes that the probe needs.
fn seconds_to_pass(probe: &Probe) -> i64 {
    let further = (probe.success_threshold().unwrap_or(1) - 1).max(0);
    let period = probe.period_seconds().unwrap_or(DEFAULT_PERIOD_SECONDS);
    probe.initial_delay_seconds().unwrap_or(0).saturating_add(further.saturating_mul(period)).min(i64::from(i32::MAX))
}

/// The name of a port that the probe asks for and the container does not have.
fn unknown_port<'a>(probe: &'a Probe, container: &Container) -> Option<&'a str> {
    let name = probe.http_get().port().text().or(probe.tcp_socket().port().text())?;
    container.spec.ports().iter().all(|port| port.name() != name).then_some(name)
}

impl Pass<'_, '_> {
    pub(super) fn has_started_up(&mut self, container: &Container) -> bool {
        self.is_past_hook(container) && self.passes(container, "startupProbe", container.spec.startup_probe())
    }

    pub(super) fn is_ready(&mut self, container: &Container) -> bool {
        self.has_started_up(container) && self.passes(container, "readinessProbe", container.spec.readiness_probe())
    }

    fn is_past_hook(&mut self, container: &Container) -> bool {
        let hook = container.spec.lifecycle().post_start();
        let Some(started) = self.state(container).running().started_at().filter(|_| hook.exists()) else { return true };
        let (seconds, is_all) = seconds_slept(hook);
        if !is_all {
            self.ctx.assume_it_serves(korean::assumed_hook(container.name(), "postStart"));
        }
        if self.ctx.now() < started + seconds {
            self.ctx.explain(KubeletReason::AwaitsHook { container: container.name().to_owned(), seconds });
            self.ctx.wake_at(started + seconds);
        }
        self.ctx.now() >= started + seconds
    }

    fn passes(&mut self, container: &Container, field: &'static str, probe: &Probe) -> bool {
        let Some(started) = self.state(container).running().started_at() else { return false };
        if !probe.exists() {
            return true;
        }
        let (name, seconds) = (container.name().to_owned(), seconds_to_pass(probe));
        let reason = match unknown_port(probe, container) {
            Some(port) => KubeletReason::NoSuchPort { container: name, probe: field, port: port.to_owned() },
            None if self.ctx.now() < started + seconds => {
                self.ctx.wake_at(started + seconds);
                KubeletReason::AwaitsProbe { container: name, probe: field, seconds }
            }
            None => {
                if probe.has_exec() {
                    self.ctx.assume_it_serves(korean::assumed_probe(&name, field));
                }
                return true;
            }
        };
        if self.ctx.step.reasons.iter().all(|known| known.of() != Some(&reason)) {
            self.ctx.explain(reason);
        }
        false
    }
}
