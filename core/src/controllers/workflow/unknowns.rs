//! Where the simulator cannot follow the real controller: a field or a function that is not simulated, or a bound.
//! That part of the Workflow holds still and asks, and the rest goes on.

use std::fmt;

use sai_kinds::support::unsimulated_in;
use sai_kinds::views::Template;
use sai_kinds::workflow::{NodePhase, NodeType};
use sai_lang::allowance::weight;
use sai_lang::tags::{self, Scope, Variables};
use sai_lang::when::{self, Mistake};
use serde_json::Value;

use super::operation::{Call, Operation, Stop};
use super::parameters::define;
use crate::korean::{Korean, workflow as korean};
use crate::limits::MAX_WORKFLOW_NODES;
use crate::reason::workflow::{Bound, WorkflowReason};
use crate::step::{Choice, Notice, NoticeKind, Offer, ProgramOffer};
use crate::world::Entry;

/// A field's path as a question names it: the same for every item of a list.
fn subject_of(parent: &str, path: &str) -> String {
    let without_indexes: String =
        path.split('[').map(|piece| piece.split_once(']').map_or(piece, |(_, rest)| rest)).collect();
    format!("{parent}.{without_indexes}")
}

/// Whether a `withParam` anywhere in a Workflow, or in this part of one, reads an output of the step or task.
pub(crate) fn is_looped_over(workflow: &Value, step: &str) -> bool {
    match workflow {
        Value::Array(items) => items.iter().any(|item| is_looped_over(item, step)),
        Value::Object(fields) => {
            sai_kinds::views::Step::of(workflow).with_param().contains(&format!(".{step}.outputs."))
                || fields.values().any(|field| is_looped_over(field, step))
        }
        _ => false,
    }
}

/// Why the real controller cannot fill a tag either.
pub(super) enum Unfilled {
    Missing(String),
    Invalid(String),
}

impl fmt::Display for Unfilled {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Unfilled::Missing(tag) => write!(out, "failed to resolve {{{{{tag}}}}}"),
            Unfilled::Invalid(message) => out.write_str(message),
        }
    }
}

impl From<Unfilled> for Stop {
    fn from(unfilled: Unfilled) -> Stop {
        Stop::Error(unfilled.to_string())
    }
}

impl Operation<'_, '_> {
    /// Whether the part of the Workflow that runs now is being shut down, so that no answer could change its end.
    fn is_shutting_down(&self) -> bool {
        self.shutdown_of(self.nodes.get(&self.target.name).is_final()).is_some()
    }

    /// Asks, unless the answer no longer matters. With none, the Workflow's message says what it has stopped at.
    pub fn ask<T>(&mut self, cause: &str, ask: impl FnOnce(&mut Self) -> Option<T>) -> Result<T, Stop> {
        if self.is_shutting_down() {
            self.is_abandoned = true;
            return Err(Stop::Wait);
        }
        ask(self).ok_or_else(|| {
            self.halts += 1;
            self.workflow.status_mut().set_message(format!("Simulation stopped: {cause}"));
            Stop::Wait
        })
    }

    /// Holds at one of the simulator's bounds, for which there is no answer.
    pub fn halt(&mut self, bound: Bound) -> Stop {
        let hold = |operation: &mut Self| {
            operation.ctx.hold(Notice::limit(bound.korean()));
            operation.say(WorkflowReason::Bounded(bound.clone()));
            None::<()>
        };
        self.ask(&bound.to_string(), hold).err().unwrap_or(Stop::Wait)
    }

    /// Fails what a shutdown has found waiting for an answer.
    pub fn end_abandoned(&mut self, top: &Call) {
        let Some(strategy) = self.spec.shutdown() else { return };
        self.add_node(top, NodeType::Skipped, NodePhase::Pending);
        self.end_daemons(None);
        for id in self.nodes.open() {
            self.shut_down(&id, strategy, &format!("Stopped with strategy '{strategy}'"));
        }
    }

    pub fn spend(&mut self, bytes: usize) -> Result<(), Stop> {
        self.allowance.spend(bytes).map_err(|overspent| self.halt(Bound::Size(overspent.into())))
    }

    /// Pays for a copy of a value.
    pub fn spend_on(&mut self, value: &Value) -> Result<(), Stop> {
        self.spend(0)?;
        self.spend(weight(value))
    }

    pub fn make_room(&mut self, nodes: usize) -> Result<(), Stop> {
        self.spend(0)?;
        let fits = self.nodes.len().saturating_add(nodes) <= MAX_WORKFLOW_NODES;
        if fits { Ok(()) } else { Err(self.halt(Bound::Nodes)) }
    }

    /// Goes on only once the learner has agreed to do without the spec's unsupported fields.
    pub fn check_spec_fields(&mut self) -> Result<(), Stop> {
        let paths = unsimulated_in("WorkflowSpec", self.spec.json(), &["templateDefaults", "hooks"]);
        self.ignore_fields(self.target.name.clone(), paths.iter().map(|path| subject_of("spec", path)).collect())
    }

    /// The same for one call. Its steps and tasks are asked about when their turn comes.
    pub fn check_call_fields(&mut self, call: &Call, template: &Template) -> Result<(), Stop> {
        let (template, skipped) = (template.json(), ["steps", "dag", "data", "plugin"]);
        let own =
            unsimulated_in("Template", template, &skipped).into_iter().map(|path| subject_of("spec.templates", &path));
        let given = unsimulated_in("Arguments", call.step.arguments().json(), &[]);
        let subjects = own.chain(given.iter().map(|path| subject_of("arguments", path))).collect();
        self.ignore_fields(self.display_name(call), subjects)
    }

    fn ignore_fields(&mut self, node: String, mut paths: Vec<String>) -> Result<(), Stop> {
        paths.sort();
        paths.dedup();
        if paths.is_empty() || self.is_shutting_down() {
            return Ok(());
        }
        self.ask_to_ignore(&paths)
            .inspect_err(|_| self.say(WorkflowReason::Unsupported { node, what: paths.join(", ") }))
    }

    /// Stops unless the learner has agreed to do without these fields.
    pub fn ask_to_ignore(&mut self, paths: &[String]) -> Result<(), Stop> {
        let agreement = |operation: &mut Self| operation.ctx.may_ignore_fields("Workflow", paths).then_some(());
        self.ask(&format!("{} is not simulated", paths.join(", ")), agreement)
    }

    /// A value that only the learner can state. The world keeps it as the output of a program of this name.
    pub fn stated(&mut self, name: &str, question: String, prints_list: bool) -> Result<String, Stop> {
        self.ask(&format!("the value of {name} is not known"), |operation| {
            let value = operation.ctx.world().program(name).and_then(|program| program.output);
            match value {
                Some(_) => operation.ctx.rest_on(Entry::Program(name.into()), korean::value_stated(name)),
                None => {
                    let offer = Offer::Program(ProgramOffer { name: name.into(), prints_list });
                    operation.ctx.hold(Notice::new(NoticeKind::Missing, question).offering(offer))
                }
            }
            value
        })
    }

    /// Works with the Workflow's variables and these.
    pub fn in_scope<T>(
        &mut self,
        layers: &[&Variables],
        work: impl FnMut(Scope) -> Result<T, tags::Error>,
    ) -> Result<Result<T, Unfilled>, Stop> {
        let globals = std::mem::take(&mut self.globals);
        let result = self.locally(&[&[&globals], layers].concat(), work);
        self.globals = globals;
        result
    }

    /// Works with these variables alone. An expression that is not simulated takes the value that the learner states.
    pub fn locally<T>(
        &mut self,
        layers: &[&Variables],
        mut work: impl FnMut(Scope) -> Result<T, tags::Error>,
    ) -> Result<Result<T, Unfilled>, Stop> {
        loop {
            let layers = [&[&self.stated], layers].concat();
            match work(Scope { layers: &layers, allowance: self.allowance, now: self.now() }) {
                Err(tags::Error::TooLarge(excess)) => return Err(self.halt(Bound::Size(excess))),
                Err(tags::Error::Unsupported { source, what }) => {
                    let tag = tags::tag_of(&source);
                    let value = self.stated(&tag, korean::expression_question(&tag, &what), false)?;
                    define(&mut self.stated, tag, value);
                }
                Err(tags::Error::Missing(tag)) => return Ok(Err(Unfilled::Missing(tag))),
                Err(tags::Error::Invalid(message)) => return Ok(Err(Unfilled::Invalid(message))),
                Ok(value) => return Ok(Ok(value)),
            }
        }
    }

    /// [`Self::in_scope`], where whatever the real controller cannot fill is an error.
    pub fn fill<T>(
        &mut self,
        layers: &[&Variables],
        work: impl FnMut(Scope) -> Result<T, tags::Error>,
    ) -> Result<T, Stop> {
        Ok(self.in_scope(layers, work)??)
    }

    /// Evaluates a condition in the expr language.
    pub fn holds(&mut self, source: &str, variables: &Variables) -> Result<bool, Stop> {
        let evaluate = |scope: Scope| match scope.holds(source) {
            Err(tags::Error::Unsupported { what, .. }) => Ok(Err(what)),
            holds => holds.map(Ok),
        };
        self.fill(&[variables], evaluate)?.or_else(|what| self.ask_condition(source, &what))
    }

    /// Evaluates a `when`. The inner error is the real controller's.
    pub fn when(&mut self, text: &str) -> Result<Result<bool, Mistake>, Stop> {
        match when::evaluate(text, self.allowance) {
            Ok(holds) => Ok(Ok(holds)),
            Err(when::Error::Invalid(mistake)) => Ok(Err(mistake)),
            Err(when::Error::Unsupported) => self.ask_condition(text, "=~").map(Ok),
            Err(when::Error::TooLarge(excess)) => Err(self.halt(Bound::Size(excess))),
        }
    }

    pub fn ask_condition(&mut self, condition: &str, what: &str) -> Result<bool, Stop> {
        let (subject, question) =
            (format!("Workflow condition {condition}"), korean::condition_question(condition, what));
        let ask = |operation: &mut Self| operation.ctx.outcome(&subject, question, &[Choice::TRUE, Choice::FALSE]);
        Ok(self.ask(&format!("{what} in a condition is not simulated"), ask)? == Choice::TRUE)
    }
}
