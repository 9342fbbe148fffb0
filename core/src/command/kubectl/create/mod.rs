//! The commands that write a manifest from their flags: `create KIND`, `run`, `expose` and `autoscale`.

pub(super) mod access;
pub(super) mod data;
pub(super) mod network;
pub(super) mod workloads;

use sai_kinds::served;
use sai_lang::json::Json;
use serde_json::{Map, Value};

use super::sender::Sender;
use crate::api::admit::LAST_APPLIED;
use crate::cluster::Context;
use crate::command::{Args, CommandError, CommandResult};
use crate::korean::kubectl as korean;

/// The one argument before any `--`.
fn name(args: &Args) -> Result<&str, CommandError> {
    match &args.positional[..args.dashes_at.unwrap_or(args.positional.len())] {
        [name] => Ok(name),
        other => Err(misused(args, &format!("exactly one NAME is required, got {}", other.len()))),
    }
}

/// The words after `--`.
fn trailing(args: &Args) -> Value {
    args.positional[args.dashes_at.unwrap_or(args.positional.len())..].into()
}

fn misused(args: &Args, message: &str) -> CommandError {
    CommandError { printed: format!("error: {message}"), ..args.misused() }
}

fn required<'a>(args: &'a Args, flag: &'a str) -> Result<&'a str, CommandError> {
    args.value(flag)
        .ok_or_else(|| misused(args, &format!("required flag(s) \"{}\" not set", flag.trim_start_matches('-'))))
}

/// `a=b` and `c=d` as a map.
pub(super) fn pairs<'a>(args: &Args, words: impl Iterator<Item = &'a str>) -> Result<Value, CommandError> {
    let pair = |word: &str| {
        let (key, value) = word
            .split_once('=')
            .ok_or_else(|| misused(args, &format!("invalid argument {word}, expected key=value")))?;
        Ok((key.to_owned(), value.into()))
    };
    words.map(pair).collect::<Result<Map<_, _>, _>>().map(Value::Object)
}

/// A number where the text is one, as a port or a count may be either.
fn number_or_name(text: &str) -> Value {
    text.parse::<i64>().map_or_else(|_| text.into(), Value::from)
}

/// Gives `body` its header, and sends it as `create` does.
fn create(ctx: &mut Context, args: &Args, kind: &str, body: Value) -> CommandResult {
    Ok(send(ctx, args, (kind, name(args)?), body, "created")?.into())
}

fn send(
    ctx: &mut Context,
    args: &Args,
    (kind, name): (&str, &str),
    mut body: Value,
    done: &str,
) -> Result<String, CommandError> {
    body.set("apiVersion", served::named(kind).map(|known| known.api_version()));
    body.set("kind", kind);
    body.set("metadata.name", name);
    if let Some(namespace) = args.explicit_namespace.as_deref().filter(|_| served::is_namespaced(kind)) {
        body.set("metadata.namespace", namespace);
    }
    let sender = Sender::of(ctx, args)?;
    if args.optional("--save-config").is_some() {
        body.set_annotation(LAST_APPLIED, &format!("{body}\n"));
    }
    let object = sender.create(ctx, &body, args.namespace()).map_err(|refusal| match kind {
        "Namespace" if ctx.store().find(kind, "", name).is_some() => {
            CommandError::new(refusal.printed(""), korean::namespace_exists(name))
        }
        "Namespace" | "Pod" => refusal.into(),
        _ if done != "created" => refusal.into(),
        _ => CommandError::new(format!("error: failed to create {}: {refusal}", kind.to_lowercase()), refusal.korean()),
    })?;
    sender.announce(&object, done)
}
