//! `retryStrategy`: a Retry node, whose children are the attempts.
//!
//! Upstream: `processNodeRetries` in `workflow/controller/operator.go`.

use std::rc::Rc;

use sai_lang::json::Json;
use sai_lang::tags::Variables;
use sai_lang::time::Time;
use serde_json::Value;

use super::humanize;
use super::nodes::is_unsuccessful;
use super::operation::{Call, Operation, Stop};
use super::parameters::{self, define, integer, seconds};
use super::templates::Resolved;
use crate::limits::MAX_RETRY_ATTEMPTS;
use crate::reason::workflow::{Bound, GiveUp, WorkflowReason};

/// Leave to try again.
struct NewAttempt {
    /// When `maxDuration` cuts it short.
    deadline: Option<Time>,
}

enum Decision {
    Again(NewAttempt),
    BackOff(i64),
    GiveUp(GiveUp, String),
}

fn policy(strategy: &Value) -> &str {
    match strategy.text("retryPolicy") {
        "" if strategy.text("expression").is_empty() => "OnFailure",
        "" => "Always",
        policy => policy,
    }
}

/// `retries` and `lastRetry.*`, where `last` may be null.
fn variables(retries: usize, last: &Value, no_exit_code: &str) -> Variables {
    let mut variables = Variables::new();
    let lasted = last.time("finishedAt").zip(last.time("startedAt")).map_or(0, |(end, start)| end - start);
    define(&mut variables, "retries", retries.to_string());
    define(&mut variables, "lastRetry.exitCode", last.at("outputs.exitCode").as_str().unwrap_or(no_exit_code));
    define(&mut variables, "lastRetry.status", last.text("phase"));
    define(&mut variables, "lastRetry.duration", lasted.to_string());
    define(&mut variables, "lastRetry.message", last.text("message"));
    variables
}

impl Operation<'_, '_> {
    pub fn run_with_retries(&mut self, call: &Call, resolved: &Resolved, strategy: &Value) -> Result<(), Stop> {
        self.start_node(call, &resolved.template, "Retry", "Running");
        // An attempt can end within this reconcile, and the next is then decided at once.
        for _ in 0..=MAX_RETRY_ATTEMPTS {
            let (attempt, template) = match self.next_attempt(call, resolved, strategy) {
                Ok(Some(next)) => next,
                Ok(None) => return Ok(()),
                Err(stop) => {
                    if let Stop::Error(message) = &stop {
                        self.mark_error(&call.id, message);
                    }
                    return Err(stop);
                }
            };
            let result = self.run(&attempt, &template);
            if self.nodes.exists(&attempt.id) {
                self.nodes.link(&call.id, &attempt.id);
            }
            if policy(strategy) == "OnFailure" || !matches!(result, Err(Stop::Error(_))) {
                result?;
            }
            if !self.nodes.is_fulfilled(&attempt.id) {
                break;
            }
        }
        Ok(())
    }

    /// The attempt to work on, with `{{retries}}` filled in. `None` when the node has ended or is backing off.
    fn next_attempt<'c>(
        &mut self,
        call: &Call<'c>,
        resolved: &Resolved,
        strategy: &Value,
    ) -> Result<Option<(Call<'c>, Resolved)>, Stop> {
        let attempts = self.nodes.attempts(&call.id);
        let (mut number, mut deadline) = (attempts.len(), None);
        match attempts.last() {
            Some(last) if !self.nodes.is_fulfilled(last) => number -= 1,
            Some(_) => {
                let Some(again) = self.after_attempt(call, &attempts, strategy)? else { return Ok(None) };
                deadline = again.deadline;
                if let Ok(unfilled) = self.resolve(call.frame, call.step) {
                    self.note_stale_copy(call, &unfilled);
                }
            }
            None => {}
        }
        let attempt = self.call(format!("{}({number})", call.name), call.step, call.frame);
        let attempt = Call { flag: Some("retried"), deadline, ..attempt };
        let mut locals = variables(number, attempts.last().map_or(&Value::Null, |last| self.nodes.get(last)), "0");
        self.spend_on(&resolved.template)?;
        let mut template = Value::clone(&resolved.template);
        self.define_pod_name(&mut locals, &attempt, &template);
        self.fill(&[&locals], |scope| parameters::fill_template(&mut template, scope))?;
        Ok(Some((attempt, Resolved { template: Rc::new(template), library: resolved.library.clone() })))
    }

    /// Acts on an attempt that has ended. `None` when the node has ended too, or is backing off.
    fn after_attempt(
        &mut self,
        call: &Call,
        attempts: &[String],
        strategy: &Value,
    ) -> Result<Option<NewAttempt>, Stop> {
        let last = attempts.last().map(|id| self.nodes.get(id).clone()).unwrap_or_default();
        let (node, count) = (self.nodes.label(&call.id), attempts.len());
        if !is_unsuccessful(last.text("phase")) {
            self.nodes.set(&call.id, "outputs", last.at("outputs").clone());
            self.mark(&call.id, "Succeeded", None);
            if count > 1 {
                self.say(WorkflowReason::RetrySucceeded { node, attempts: count });
            }
            return Ok(None);
        }
        let limit = integer(strategy.at("limit"))?;
        match self.decide(attempts, &last, strategy, limit)? {
            Decision::Again(_) if count >= MAX_RETRY_ATTEMPTS => Err(self.halt(Bound::Attempts { node })),
            Decision::Again(attempt) => {
                self.make_room(1)?;
                self.nodes.set(&call.id, "message", Value::Null);
                if limit.is_none() && strategy.has("backoff") {
                    self.say(WorkflowReason::BackoffIgnored { node: node.clone() });
                }
                let inherited = self.spec.get("retryStrategy") == Some(strategy);
                self.say(WorkflowReason::Retrying { node, failures: count, limit, inherited });
                Ok(Some(attempt))
            }
            Decision::BackOff(seconds) => {
                // The controller asks for the whole wait each time that it looks, so every look puts the retry off.
                self.ctx.wake_at(self.now() + seconds);
                self.nodes.set(&call.id, "message", format!("Backoff for {}", humanize::duration(seconds)).into());
                self.say(WorkflowReason::BackingOff { node, failures: count, seconds });
                Ok(None)
            }
            Decision::GiveUp(why, message) => {
                self.nodes.set(&call.id, "outputs", last.at("outputs").clone());
                self.mark(&call.id, last.text("phase"), Some(&message));
                self.say(WorkflowReason::GaveUp { node, attempts: count, why });
                Ok(None)
            }
        }
    }

    /// The order of these checks decides which message a learner sees when several apply.
    fn decide(
        &mut self,
        attempts: &[String],
        last: &Value,
        strategy: &Value,
        limit: Option<i64>,
    ) -> Result<Decision, Stop> {
        if !self.shutdown().is_empty() {
            return Ok(Decision::GiveUp(GiveUp::Shutdown, format!("Stopped with strategy '{}'", self.shutdown())));
        }
        if let Some(deadline) = self.deadline().filter(|_| self.is_past_deadline()) {
            let deadline = deadline.to_string().replace('T', " ").replace('Z', " +0000 UTC");
            let why = GiveUp::Deadline { seconds: self.spec.int("activeDeadlineSeconds").unwrap_or(0) };
            return Ok(Decision::GiveUp(why, format!("retry exceeded workflow deadline {deadline}")));
        }
        let used_up = limit.filter(|limit| attempts.len() as i64 > *limit);
        let again = match strategy.get("backoff") {
            Some(backoff) => self.back_off(attempts, last, backoff, limit.is_some() && used_up.is_none())?,
            None => Decision::Again(NewAttempt { deadline: None }),
        };
        if !matches!(again, Decision::Again(_)) {
            return Ok(again);
        }
        let (policy, phase) = (policy(strategy), last.text("phase"));
        let covered = match policy {
            "Always" => true,
            "OnFailure" => phase == "Failed",
            "OnError" => phase == "Error",
            // No simulated failure is one of the API errors that Argo calls transient.
            "OnTransientError" => false,
            other => return Err(format!("{other} is not a valid RetryPolicy").into()),
        };
        if !covered {
            let why = GiveUp::Policy { policy: policy.to_owned(), phase: phase.to_owned() };
            return Ok(Decision::GiveUp(why, last.text("message").to_owned()));
        }
        if let Some(limit) = used_up {
            return Ok(Decision::GiveUp(GiveUp::Limit { limit }, "No more retries left".into()));
        }
        let expression = strategy.text("expression");
        if !expression.is_empty()
            && !self.holds(expression, &variables(attempts.len().saturating_sub(1), last, "-1"))?
        {
            let exit_code = last.text("outputs.exitCode").to_owned();
            let why = GiveUp::Expression { expression: expression.to_owned(), exit_code };
            return Ok(Decision::GiveUp(why, "retryStrategy.expression evaluated to false".into()));
        }
        Ok(again)
    }

    fn back_off(&self, attempts: &[String], last: &Value, backoff: &Value, may_wait: bool) -> Result<Decision, String> {
        let began = attempts.first().and_then(|first| self.nodes.get(first).time("startedAt")).unwrap_or_default();
        let allowed = seconds(backoff.at("maxDuration"))?;
        let ends = allowed.and_then(|allowed| self.due(began, allowed));
        if let Some(allowed) = allowed.filter(|_| ends.is_some_and(|ends| self.now() >= ends)) {
            let why = GiveUp::MaxDuration { allowed, elapsed: self.now() - began };
            return Ok(Decision::GiveUp(why, "Max duration limit exceeded".into()));
        }
        let base = seconds(backoff.at("duration"))?.ok_or("no base duration specified for retryStrategy")?;
        let factor = integer(backoff.at("factor"))?.filter(|factor| *factor > 0).unwrap_or(1);
        let wait = attempts.iter().skip(1).fold(base, |wait, _| wait.saturating_mul(factor));
        // Go counts nanoseconds in 64 bits, which ends near 292 years.
        let wait = wait.min(seconds(backoff.at("cap"))?.unwrap_or(i64::MAX)).min(i64::MAX / 1_000_000_000);
        let resumes = last.time("finishedAt").unwrap_or_default() + wait;
        if let Some(allowed) = allowed.filter(|_| ends.is_some_and(|ends| resumes > ends)) {
            let why = GiveUp::BackoffTooLong { allowed, wait };
            return Ok(Decision::GiveUp(why, "Backoff would exceed max duration limit".into()));
        }
        if may_wait && self.now() < resumes {
            return Ok(Decision::BackOff(wait));
        }
        Ok(Decision::Again(NewAttempt { deadline: ends }))
    }
}
