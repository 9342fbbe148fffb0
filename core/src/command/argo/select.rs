//! Which Workflows, and which of their nodes, a command is about.

use std::cmp::Reverse;
use std::rc::Rc;

use sai_kinds::views::{Node, Workflow};
use sai_kinds::workflow::keys;
use sai_kinds::{ObjectRef, selector};
use sai_lang::time::{Time, parse_duration};
use serde_json::Value;

use super::{misuse, refusal};
use crate::cluster::Context;
use crate::command::{Args, CommandError};
use crate::korean::{self, argo as words};

pub(super) fn not_found(ctx: &Context, target: &ObjectRef) -> CommandError {
    let others: Vec<_> = ctx.store().of_kind(&target.kind).map(|other| ObjectRef::of(other)).collect();
    let message = format!("{}s.argoproj.io \"{}\" not found", target.kind.to_lowercase(), target.name);
    refusal("NotFound", &message, korean::kubectl::not_found(target, &others))
}

pub(super) fn find(ctx: &Context, args: &Args, name: &str) -> Result<Rc<Workflow>, CommandError> {
    let (store, target) = (ctx.store(), Workflow::address(args.namespace(), name));
    let latest = || store.list(Workflow::KIND, args.namespace()).into_iter().max_by_key(|it| store.creation_order(it));
    let found = if name == "@latest" { latest() } else { ctx.get(&target) };
    found.map(Workflow::shared).ok_or_else(|| not_found(ctx, &target))
}

/// The Workflows that the arguments name, of which there must be one.
pub(super) fn named(ctx: &Context, args: &Args) -> Result<Vec<Rc<Workflow>>, CommandError> {
    args.required(0)?;
    args.positional.iter().map(|name| find(ctx, args, name)).collect()
}

/// The selector of `-l`, which selects everything when it is not given.
pub(super) fn label_selector(args: &Args) -> Result<Value, CommandError> {
    let text = args.optional("--selector").unwrap_or_default();
    let selector = selector::parse(text)
        .ok_or_else(|| misuse(&format!("unable to parse requirement: {text}"), words::SELECTOR_FORM))?;
    Ok(if selector.is_null() { Value::Object(Default::default()) } else { selector })
}

/// The objects of a kind that `-A` and `-l` choose.
pub(super) fn labelled(ctx: &Context, args: &Args, kind: &str) -> Result<Vec<Rc<Value>>, CommandError> {
    let (selector, is_everywhere) = (label_selector(args)?, super::is_given(args, "--all-namespaces"));
    let is_chosen = |object: &&Rc<Value>| {
        let object = Workflow::of(object);
        let is_in_reach = is_everywhere || ["", args.namespace()].contains(&object.namespace());
        is_in_reach && selector::selects(&selector, object.labels().json())
    };
    Ok(ctx.store().of_kind(kind).filter(is_chosen).cloned().collect())
}

/// The moment that lies `10m` or `2d` back.
fn moment(ctx: &Context, args: &Args, flag: &str) -> Result<Option<Time>, CommandError> {
    let read = |text: &str| {
        let days =
            text.strip_suffix('d').and_then(|days| days.parse::<i32>().ok()).map(|days| i64::from(days) * 86_400);
        let seconds = days.or_else(|| parse_duration(text));
        let unreadable = || {
            misuse(
                &format!("invalid since format '{text}', expected format <duration><unit> (e.g. 3h)"),
                words::DURATION_FORM,
            )
        };
        seconds.map(|seconds| ctx.now() + -seconds).ok_or_else(unreadable)
    };
    args.optional(flag).map(read).transpose()
}

/// The Workflows that the filters of `list` choose: unfinished ones first, then the latest to finish.
pub(super) fn filtered(ctx: &Context, args: &Args) -> Result<Vec<Rc<Workflow>>, CommandError> {
    let has = |flag| super::is_given(args, flag);
    if has("--completed") && has("--running") {
        return Err(misuse("--completed and --running cannot be used together", words::ONE_OF_THEM));
    }
    let (older, since) = (moment(ctx, args, "--older")?, moment(ctx, args, "--since")?);
    let mut workflows: Vec<_> = labelled(ctx, args, Workflow::KIND)?.into_iter().map(Workflow::shared).collect();
    workflows.retain(|workflow| {
        let has_phase = |phases: &str| phases.split(',').any(|phase| workflow.label(keys::PHASE) == Some(phase));
        !has(if workflow.is_completed() { "--running" } else { "--completed" })
            && (!has("--resubmitted") || workflow.label(keys::RESUBMITTED_FROM).is_some())
            && args.optional("--status").is_none_or(has_phase)
            && workflow.name().starts_with(args.optional("--prefix").unwrap_or_default())
            && older.is_none_or(|older| workflow.status().finished_at().is_some_and(|finished| finished < older))
            && since.is_none_or(|since| workflow.created_at() >= since)
    });
    let finished = |workflow: &Workflow| workflow.status().finished_at().unwrap_or(Time(i64::MAX));
    workflows.sort_by_key(|workflow| Reverse((finished(workflow), ctx.store().creation_order(workflow.json()))));
    Ok(workflows)
}

/// A `--node-field-selector` such as `displayName=test,phase!=Failed`.
pub(super) struct NodeSelector<'a> {
    /// Each field, a value, and whether they must be equal.
    terms: Vec<(&'a str, &'a str, bool)>,
    pub text: &'a str,
}

impl<'a> NodeSelector<'a> {
    pub fn of(args: &'a Args) -> Result<Option<Self>, CommandError> {
        let Some(text) = args.optional("--node-field-selector").filter(|text| !text.is_empty()) else {
            return Ok(None);
        };
        let term = |term: &'a str| {
            let (field, value) = term.split_once('=')?;
            Some((field.trim_end_matches('!'), value.strip_prefix('=').unwrap_or(value), !field.ends_with('!')))
        };
        let unreadable = || misuse(&format!("unable to parse node field selector '{text}'"), words::NODE_SELECTOR_FORM);
        Ok(Some(NodeSelector { terms: text.split(',').map(term).collect::<Option<_>>().ok_or_else(unreadable)?, text }))
    }

    pub fn selects(&self, node: &Node) -> bool {
        self.terms.iter().all(|(field, value, must_equal)| (field_of(node, field) == *value) == *must_equal)
    }
}

fn field_of<'a>(node: &'a Node, field: &str) -> &'a str {
    match field {
        "displayName" => node.display_name(),
        "templateName" => node.called_template(),
        "phase" => node.phase_text(),
        "name" => node.name(),
        "id" => node.id(),
        "templateRef.name" => node.template_ref().name(),
        "templateRef.template" => node.template_ref().template(),
        _ => {
            let name = field.strip_prefix("inputs.parameters.").and_then(|rest| rest.strip_suffix(".value"));
            let input = node.inputs().parameters().iter().find(|input| Some(input.name()) == name);
            input.and_then(|input| input.value()).unwrap_or_default()
        }
    }
}
