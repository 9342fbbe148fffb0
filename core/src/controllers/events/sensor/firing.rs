//! One run of a trigger: its rate limit, its policy, its retries and its dead-letter trigger.
//!
//! Only with `atLeastOnce` does the Sensor learn how a run ended, so only then does it retry. Waits have no jitter here.
//!
//! Upstream: `actionFunc`, `triggerActions` and `triggerWithRateLimit` in `pkg/sensors/listener.go`; `ApplyPolicy` in
//! `pkg/sensors/policy/resource-labels.go`.

use sai_kinds::ObjectRef;
use sai_kinds::views::{Object, Trigger, TriggerBackoff};
use sai_lang::time::{Time, parse_duration_exactly};

use super::parameters::Stop;
use super::{Events, Pass};
use crate::controllers::events::program::{self, Held, ask};
use crate::controllers::events::{Fate, korean};

/// The runs that a rate limit lets through at once after a quiet time.
const RATE_SLACK: i64 = 10;
const DEFAULT_STEPS: i64 = 5;

#[derive(Clone)]
pub(super) struct Firing {
    pub trigger: String,
    pub due: Time,
    events: Events,
    stage: Stage,
    failures: i64,
    is_dead_letter: bool,
}

#[derive(Clone)]
enum Stage {
    Limit,
    Act,
    /// The policy waits for the labels of what the trigger wrote.
    Watch {
        object: ObjectRef,
        looks: i64,
    },
}

impl Firing {
    pub fn new(trigger: String, events: Events, now: Time) -> Firing {
        Firing { trigger, due: now, events, stage: Stage::Limit, failures: 0, is_dead_letter: false }
    }
}

/// The wait after so many tries, or `None` when they are used up.
fn pause(backoff: &TriggerBackoff, tries: i64) -> Option<i64> {
    let nanoseconds = backoff.duration().int().map(|nanoseconds| nanoseconds as f64 / 1e9);
    let first = nanoseconds.or(backoff.duration().text().and_then(parse_duration_exactly)).unwrap_or(1.0);
    let factor = backoff.factor().filter(|factor| *factor != 0.0).unwrap_or(1.0);
    let seconds = (1..tries.min(64)).fold(first, |seconds, _| seconds * factor).min(f64::from(i32::MAX));
    (tries < backoff.steps().filter(|steps| *steps > 0).unwrap_or(DEFAULT_STEPS))
        .then_some((seconds.ceil() as i64).max(1))
}

impl Pass<'_, '_> {
    pub(super) fn advance_firings(&mut self, trigger: &Trigger) -> Result<(), Held> {
        let (name, now) = (trigger.template().name(), self.ctx.now());
        while let Some(place) =
            self.memory.firings.iter().position(|firing| firing.trigger == name && firing.due <= now)
        {
            let mut firing = self.memory.firings[place].clone();
            let declared = if firing.is_dead_letter { trigger.dlq_trigger() } else { trigger };
            let goes_on = match self.advance(declared, &mut firing) {
                Ok(goes_on) => goes_on,
                Err(Stop::Failed(message)) => self.fail(declared, &mut firing, message),
                Err(Stop::Held) => {
                    self.tell(firing.events.values(), Fate::Asks { trigger: name.to_owned() });
                    return Err(Held);
                }
            };
            if goes_on {
                self.memory.firings[place] = firing;
            } else {
                self.memory.firings.remove(place);
            }
        }
        Ok(())
    }

    /// Takes one stage, and says whether another follows.
    fn advance(&mut self, declared: &Trigger, firing: &mut Firing) -> Result<bool, Stop> {
        let (name, now, policy) = (declared.template().name(), self.ctx.now(), declared.policy().k8s());
        match firing.stage.clone() {
            Stage::Limit => {
                let seconds = if firing.is_dead_letter { 0 } else { self.take_permit(declared)? };
                if seconds > 0 {
                    self.tell(firing.events.values(), Fate::Throttled { trigger: name.to_owned(), seconds });
                }
                (firing.stage, firing.due) = (Stage::Act, now + seconds);
                return Ok(true);
            }
            Stage::Act => {
                let (fate, written) = self.act(declared, &firing.events)?;
                self.tell(firing.events.values(), fate);
                let writes = declared.template().has_k8s() || declared.template().has_argo_workflow();
                if writes && policy.has_labels() {
                    let object = written.ok_or_else(|| "failed to interpret the trigger resource".to_owned())?;
                    firing.stage = Stage::Watch { object, looks: 0 };
                    return Ok(true);
                }
            }
            Stage::Watch { object, looks } => {
                let live = self.ctx.get(&object).ok_or_else(|| format!("{:?} not found", object.name))?;
                if !policy.labels().iter().all(|(key, value)| Object::of(&live).label(key) == Some(value)) {
                    if let Some(seconds) = pause(policy.backoff(), looks + 1) {
                        (firing.stage, firing.due) = (Stage::Watch { object, looks: looks + 1 }, now + seconds);
                        return Ok(true);
                    } else if policy.error_on_backoff_timeout() {
                        let message =
                            "failed to determine status of the triggered resource. setting trigger state as failed";
                        return Err(message.to_owned().into());
                    }
                }
            }
        }
        program::log(
            self.ctx,
            self.pod,
            "info",
            &format!("Successfully processed trigger '{name}'"),
            ("triggerName", name),
        );
        Ok(false)
    }

    /// The seconds to wait. The limiter spaces runs evenly.
    fn take_permit(&mut self, declared: &Trigger) -> Result<i64, Held> {
        let Some(limit) = declared.rate_limit().present() else { return Ok(0) };
        let rate = limit
            .requests_per_unit()
            .filter(|rate| *rate > 0)
            .ok_or_else(|| ask(self.ctx, korean::NO_RATE.to_owned()))?;
        let unit = match limit.unit() {
            "Minute" => 60_000,
            "Hour" => 3_600_000,
            _ => 1000,
        };
        let (name, now, gap) = (declared.template().name(), self.ctx.now().0 * 1000, unit / rate);
        let permit = self.memory.permits.get(name).map_or(now, |last| (last + gap).max(now - RATE_SLACK * gap));
        self.memory.permits.insert(name.to_owned(), permit);
        Ok((permit - now).max(0) / 1000)
    }

    fn fail(&mut self, declared: &Trigger, firing: &mut Firing, message: String) -> bool {
        program::log(self.ctx, self.pod, "error", "Failed to execute a trigger", ("error", &message));
        firing.failures += 1;
        let strategy = declared.retry_strategy().present();
        let retry_seconds = strategy.filter(|_| declared.at_least_once()).and_then(|it| pause(it, firing.failures));
        let ignores_retry = strategy.is_some() && !declared.at_least_once();
        let trigger = declared.template().name().to_owned();
        self.tell(firing.events.values(), Fate::Failed { trigger, message, retry_seconds, ignores_retry });
        (firing.stage, firing.due) = (Stage::Limit, self.ctx.now() + retry_seconds.unwrap_or(0));
        if retry_seconds.is_none() && declared.has_dlq_trigger() && !firing.is_dead_letter {
            (firing.is_dead_letter, firing.failures) = (true, 0);
            return true;
        }
        retry_seconds.is_some()
    }
}
