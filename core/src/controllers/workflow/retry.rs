//! `retryStrategy`: a Retry node, whose children are the attempts.
//!
//! Upstream: `processNodeRetries` in `workflow/controller/operator.go`.

use std::rc::Rc;

use sai_kinds::views::{Node, RetryStrategy, RetryStrategyBackoff, Template};
use sai_kinds::workflow::{NodePhase, NodeType, RetryPolicy};
use sai_lang::tags::Variables;
use sai_lang::time::Time;

use super::humanize;
use super::operation::{Call, Operation, Role, Stop};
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

fn policy(strategy: &RetryStrategy) -> Result<RetryPolicy, String> {
    match strategy.retry_policy_text() {
        "" if strategy.expression().is_empty() => Ok(RetryPolicy::OnFailure),
        "" => Ok(RetryPolicy::Always),
        other => strategy.retry_policy().ok_or_else(|| format!("{other} is not a valid RetryPolicy")),
    }
}

/// `retries` and `lastRetry.*`, where `last` may be absent.
fn variables(retries: usize, last: &Node, no_exit_code: &str) -> Variables {
    let mut variables = Variables::new();
    let lasted = last.finished_at().map_or(0, |end| last.seconds_run(end));
    define(&mut variables, "retries", retries.to_string());
    define(&mut variables, "lastRetry.exitCode", last.outputs().exit_code().unwrap_or(no_exit_code));
    define(&mut variables, "lastRetry.status", last.phase_text());
    define(&mut variables, "lastRetry.duration", lasted.to_string());
    define(&mut variables, "lastRetry.message", last.message());
    variables
}

impl Operation<'_, '_> {
    pub fn run_with_retries(&mut self, call: &Call, resolved: &Resolved, strategy: &RetryStrategy) -> Result<(), Stop> {
        self.start_node(call, &resolved.template, NodeType::Retry, NodePhase::Running);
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
            if policy(strategy) == Ok(RetryPolicy::OnFailure) || !matches!(result, Err(Stop::Error(_))) {
                result?;
            }
            if !self.nodes.get(&attempt.id).is_final() {
                if self.nodes.get(&attempt.id).daemoned() && !self.nodes.get(&call.id).daemoned() {
                    self.nodes.edit(&call.id, |node| _ = node.set_daemoned(true).set_phase(NodePhase::Running));
                }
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
        strategy: &RetryStrategy,
    ) -> Result<Option<(Call<'c>, Resolved)>, Stop> {
        let attempts = self.nodes.attempts(&call.id);
        let (mut number, mut deadline) = (attempts.len(), None);
        match attempts.last() {
            Some(last) if !self.nodes.get(last).is_final() => number -= 1,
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
        let attempt = Call { role: Role::Attempt, deadline, ..attempt };
        let mut locals = variables(number, attempts.last().map_or(Node::absent(), |last| self.nodes.get(last)), "0");
        self.spend_on(resolved.template.json())?;
        let mut template = Template::clone(&resolved.template);
        self.define_pod_name(&mut locals, &attempt, &template);
        self.fill(&[&locals], |scope| parameters::fill_template(&mut template, scope))?;
        Ok(Some((attempt, Resolved { template: Rc::new(template), library: resolved.library.clone() })))
    }

    /// Acts on an attempt that has ended. `None` when the node has ended too, or is backing off.
    fn after_attempt(
        &mut self,
        call: &Call,
        attempts: &[String],
        strategy: &RetryStrategy,
    ) -> Result<Option<NewAttempt>, Stop> {
        let last = attempts.last().map(|id| self.nodes.get(id).clone()).unwrap_or_default();
        let (node, count) = (self.nodes.label(&call.id), attempts.len());
        if !last.is_unsuccessful() {
            self.nodes.edit(&call.id, |node| _ = node.set_outputs(last.outputs()).clear_daemoned());
            self.mark(&call.id, NodePhase::Succeeded);
            if count > 1 {
                self.say(WorkflowReason::RetrySucceeded { node, attempts: count });
            }
            return Ok(None);
        }
        let limit = integer(strategy.limit())?;
        match self.decide(attempts, &last, strategy, limit)? {
            Decision::Again(_) if count >= MAX_RETRY_ATTEMPTS => Err(self.halt(Bound::Attempts { node })),
            Decision::Again(attempt) => {
                self.make_room(1)?;
                self.nodes.edit(&call.id, |node| _ = node.clear_message());
                if limit.is_none() && strategy.has_backoff() {
                    self.say(WorkflowReason::BackoffIgnored { node: node.clone() });
                }
                let inherited = self.spec.retry_strategy() == strategy;
                self.say(WorkflowReason::Retrying { node, failures: count, limit, inherited });
                Ok(Some(attempt))
            }
            Decision::BackOff(seconds) => {
                // The controller asks for the whole wait each time that it looks, so every look puts the retry off.
                self.ctx.wake_at(self.now() + seconds);
                self.nodes.edit(&call.id, |node| {
                    _ = node.set_message(format!("Backoff for {}", humanize::duration(seconds)))
                });
                self.say(WorkflowReason::BackingOff { node, failures: count, seconds });
                Ok(None)
            }
            Decision::GiveUp(why, message) => {
                self.nodes.edit(&call.id, |node| _ = node.set_outputs(last.outputs()).clear_daemoned());
                self.mark_with(&call.id, last.phase().unwrap_or(NodePhase::Error), &message);
                self.say(WorkflowReason::GaveUp { node, attempts: count, why });
                Ok(None)
            }
        }
    }

    /// The order of these checks decides which message a learner sees when several apply.
    fn decide(
        &mut self,
        attempts: &[String],
        last: &Node,
        strategy: &RetryStrategy,
        limit: Option<i64>,
    ) -> Result<Decision, Stop> {
        if let Some(strategy) = self.spec.shutdown() {
            return Ok(Decision::GiveUp(GiveUp::Shutdown, format!("Stopped with strategy '{strategy}'")));
        }
        if let Some(deadline) = self.deadline().filter(|_| self.is_past_deadline()) {
            let deadline = deadline.to_string().replace('T', " ").replace('Z', " +0000 UTC");
            let why = GiveUp::Deadline { seconds: self.spec.active_deadline_seconds().unwrap_or(0) };
            return Ok(Decision::GiveUp(why, format!("retry exceeded workflow deadline {deadline}")));
        }
        let used_up = limit.filter(|limit| attempts.len() as i64 > *limit);
        let again = match strategy.backoff().present() {
            Some(backoff) => self.back_off(attempts, last, backoff, limit.is_some() && used_up.is_none())?,
            None => Decision::Again(NewAttempt { deadline: None }),
        };
        if !matches!(again, Decision::Again(_)) {
            return Ok(again);
        }
        let (policy, phase) = (policy(strategy)?, last.phase().unwrap_or(NodePhase::Error));
        let covered = match policy {
            RetryPolicy::Always => true,
            RetryPolicy::OnFailure => phase == NodePhase::Failed,
            RetryPolicy::OnError => phase == NodePhase::Error,
            // No simulated failure is one of the API errors that Argo calls transient.
            RetryPolicy::OnTransientError => false,
        };
        if !covered {
            let why = GiveUp::Policy { policy: policy.to_string(), phase };
            return Ok(Decision::GiveUp(why, last.message().to_owned()));
        }
        if let Some(limit) = used_up {
            return Ok(Decision::GiveUp(GiveUp::Limit { limit }, "No more retries left".into()));
        }
        let expression = strategy.expression();
        if !expression.is_empty()
            && !self.holds(expression, &variables(attempts.len().saturating_sub(1), last, "-1"))?
        {
            let exit_code = last.outputs().exit_code().unwrap_or_default().to_owned();
            let why = GiveUp::Expression { expression: expression.to_owned(), exit_code };
            return Ok(Decision::GiveUp(why, "retryStrategy.expression evaluated to false".into()));
        }
        Ok(again)
    }

    fn back_off(
        &self,
        attempts: &[String],
        last: &Node,
        backoff: &RetryStrategyBackoff,
        may_wait: bool,
    ) -> Result<Decision, String> {
        let began = attempts.first().and_then(|first| self.nodes.get(first).started_at()).unwrap_or_default();
        let allowed = seconds(backoff.max_duration())?;
        let ends = allowed.and_then(|allowed| self.due(began, allowed));
        if let Some(allowed) = allowed.filter(|_| ends.is_some_and(|ends| self.now() >= ends)) {
            let why = GiveUp::MaxDuration { allowed, elapsed: self.now() - began };
            return Ok(Decision::GiveUp(why, "Max duration limit exceeded".into()));
        }
        let base = seconds(backoff.duration())?.ok_or("no base duration specified for retryStrategy")?;
        let factor = integer(backoff.factor())?.filter(|factor| *factor > 0).unwrap_or(1);
        let wait = attempts.iter().skip(1).fold(base, |wait, _| wait.saturating_mul(factor));
        // Go counts nanoseconds in 64 bits, which ends near 292 years.
        let wait = wait.min(seconds(backoff.cap())?.unwrap_or(i64::MAX)).min(i64::MAX / 1_000_000_000);
        let resumes = last.finished_at().unwrap_or_default() + wait;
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
