//! When a running container has started up, when it is ready, and when a failing probe has it killed.
//!
//! A probe over the network passes as soon as it is first made, since the image is taken to work. One that runs a command
//! goes by that command, and gives the same result every time.
//!
//! Upstream: `doProbe` in `pkg/kubelet/prober/worker.go`; `ResolveContainerPort` in `pkg/probe/util.go`.

use sai_kinds::views::{self, Probe};
use sai_lang::time::Time;

use super::termination::seconds_slept;
use super::{Container, KubeletReason, Pass, korean};
use crate::step::Choice;
use crate::world::Entry;

const DEFAULT_PERIOD_SECONDS: i64 = 10;
const DEFAULT_FAILURE_THRESHOLD: i64 = 3;
const STARTUP: &str = "startupProbe";
const PASSES: Choice = Choice { word: "passes", label: "통과함" };
const FAILS: Choice = Choice { word: "fails", label: "실패함" };

/// Whether one of its probes goes by the world's programs and answers.
pub(super) fn runs_command(container: &views::Container) -> bool {
    [container.startup_probe(), container.readiness_probe(), container.liveness_probe()]
        .into_iter()
        .any(Probe::has_exec)
}

/// From the container's start to the last of so many attempts in a row.
fn seconds_for(probe: &Probe, attempts: i64) -> i64 {
    let further = (attempts - 1).max(0).saturating_mul(probe.period_seconds().unwrap_or(DEFAULT_PERIOD_SECONDS));
    probe.initial_delay_seconds().unwrap_or(0).saturating_add(further).min(i64::from(i32::MAX))
}

/// The name of a port that the probe asks for and the container does not have.
fn unknown_port<'a>(probe: &'a Probe, container: &Container) -> Option<&'a str> {
    let name = probe.http_get().port().text().or(probe.tcp_socket().port().text())?;
    container.spec.ports().iter().all(|port| port.name() != name).then_some(name)
}

/// The words of a probe's command, or of the script that it hands to a shell.
fn words(probe: &Probe) -> Vec<&str> {
    let command: Vec<_> = probe.exec().command().iter().collect();
    match command[..] {
        [shell, option, script, ..] if shell.ends_with("sh") && option.ends_with('c') => {
            script.split_whitespace().collect()
        }
        _ => command,
    }
}

impl Pass<'_, '_> {
    pub(super) fn has_started_up(&mut self, container: &Container) -> bool {
        self.is_past_hook(container) && self.has_passed(container, STARTUP, container.spec.startup_probe())
    }

    pub(super) fn is_ready(&mut self, container: &Container) -> bool {
        self.has_started_up(container) && self.has_passed(container, "readinessProbe", container.spec.readiness_probe())
    }

    /// When a probe that keeps failing has the container killed, and which probe that is.
    pub(super) fn doom(&mut self, container: &Container) -> Option<(Time, &'static str)> {
        let started = self.state(container).running().started_at()?;
        let probes = [(STARTUP, container.spec.startup_probe()), ("livenessProbe", container.spec.liveness_probe())];
        let (field, probe) =
            probes.into_iter().find(|(field, probe)| self.succeeds(container, field, probe) == Some(false))?;
        Some((
            started + seconds_for(probe, probe.failure_threshold().unwrap_or(DEFAULT_FAILURE_THRESHOLD)).max(1),
            field,
        ))
    }

    fn is_past_hook(&mut self, container: &Container) -> bool {
        let hook = container.spec.lifecycle().post_start();
        let Some(started) = self.state(container).running().started_at().filter(|_| hook.exists()) else { return true };
        let (seconds, is_all) = seconds_slept(hook);
        if !is_all {
            self.ctx.assume_it_serves(korean::assumed_hook(container.name(), "postStart"));
        }
        if self.ctx.now() < started + seconds {
            self.explain_once(KubeletReason::AwaitsHook { container: container.name().to_owned(), seconds });
            self.ctx.wake_at(started + seconds);
        }
        self.ctx.now() >= started + seconds
    }

    fn has_passed(&mut self, container: &Container, field: &'static str, probe: &Probe) -> bool {
        let Some(started) = self.state(container).running().started_at() else { return false };
        if !probe.exists() {
            return true;
        }
        let (name, seconds) = (container.name().to_owned(), seconds_for(probe, probe.success_threshold().unwrap_or(1)));
        let reason = match (unknown_port(probe, container), self.succeeds(container, field, probe)) {
            (_, None) => return false,
            (Some(port), _) => KubeletReason::NoSuchPort { container: name, probe: field, port: port.to_owned() },
            (None, Some(false)) => KubeletReason::ProbeFails { container: name, probe: field },
            (None, Some(true)) if self.ctx.now() >= started + seconds => return true,
            (None, Some(true)) => {
                self.ctx.wake_at(started + seconds);
                KubeletReason::AwaitsProbe { container: name, probe: field, seconds }
            }
        };
        self.explain_once(reason);
        false
    }

    /// `None` while the learner is asked.
    fn succeeds(&mut self, container: &Container, field: &str, probe: &Probe) -> Option<bool> {
        let words = words(probe);
        let Some(program) = words.first().and_then(|path| path.rsplit('/').next()) else { return Some(true) };
        if let Some(described) = self.ctx.world().program(program) {
            self.ctx.rest_on(Entry::Program(program.to_owned()), korean::described_probe(program));
            return Some(described.exit_codes.last().is_none_or(|code| *code == 0));
        }
        let subject = format!("{field} {}", words.join(" "));
        let may_assume = self.ctx.world().assumes_missing() && self.ctx.world().outcome(&subject).is_none();
        match (program, &words[1..]) {
            ("true", []) | ("exit", [] | ["0"]) => Some(true),
            ("false", []) | ("exit", [_]) => Some(false),
            // These look at files, which the application may or may not have made.
            ("cat" | "test" | "[" | "ls" | "stat" | "grep", _) if !may_assume => {
                let question = korean::what_probe(container.name(), field, &words.join(" "));
                self.ctx.outcome(&subject, question, &[PASSES, FAILS]).map(|choice| choice == PASSES)
            }
            _ => {
                self.ctx.assume_it_serves(korean::assumed_probe(container.name(), field));
                Some(true)
            }
        }
    }

    pub(super) fn explain_once(&mut self, reason: KubeletReason) {
        if self.ctx.step.reasons.iter().all(|known| known.of() != Some(&reason)) {
            self.ctx.explain(reason);
        }
    }
}
