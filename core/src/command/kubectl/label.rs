//! `kubectl label` and `kubectl annotate`.

use sai_lang::json::{Json, child_path, plain};
use serde_json::Value;

use super::sender::change_each;
use super::targets::{BareType, Selection};
use crate::cluster::Context;
use crate::command::{Args, CommandError, CommandResult};
use crate::korean::kubectl as korean;

const LABELS: &str = "metadata.labels";
const ANNOTATIONS: &str = "metadata.annotations";

/// `KEY=VALUE`, or `KEY-`, which has no value and removes the key.
pub(super) type Assignment<'a> = (&'a str, Option<&'a str>);

/// The words that name objects, and the assignments after them.
pub(super) fn split(args: &Args) -> Result<(&[String], Vec<Assignment<'_>>), CommandError> {
    fn assignment(word: &str) -> Option<Assignment<'_>> {
        let set = word.split_once('=').map(|(key, value)| (key, Some(value)));
        set.or_else(|| Some((word.strip_suffix('-')?, None))).filter(|(key, _)| !key.is_empty())
    }
    let words = &args.positional;
    let (objects, rest) =
        words.split_at(words.iter().position(|word| assignment(word).is_some()).unwrap_or(words.len()));
    let misplaced = |word| CommandError {
        printed: format!("error: all resources must be specified before changes: {word}"),
        ..args.misused()
    };
    Ok((objects, rest.iter().map(|word| assignment(word).ok_or_else(|| misplaced(word))).collect::<Result<_, _>>()?))
}

fn assignments<'a>(args: &'a Args, noun: &str) -> Result<(&'a [String], Vec<Assignment<'a>>), CommandError> {
    let none = || CommandError { printed: format!("error: at least one {noun} update is required"), ..args.misused() };
    Some(split(args)?).filter(|(_, changes)| !changes.is_empty()).ok_or_else(none)
}

/// `refusal` is what kubectl puts around the words for a key that has another value.
fn assign(
    args: &Args,
    object: &mut Value,
    map: &str,
    changes: &[Assignment],
    refusal: fn(String) -> String,
) -> Result<(), CommandError> {
    for (key, value) in changes {
        let path = child_path(map, key);
        match (value, object.at(&path).as_str()) {
            (Some(value), Some(old)) if old != *value && !args.is_set("--overwrite") => {
                return Err(CommandError::new(
                    refusal(format!("'{key}' already has a value ({old})")),
                    korean::overwrite(key),
                ));
            }
            (Some(value), _) => object.set(&path, *value),
            (None, _) => drop(object.unset(&path)),
        }
    }
    Ok(())
}

pub(super) fn label(ctx: &mut Context, args: &Args) -> CommandResult {
    if args.is_set("--list") {
        let objects = Selection::of(ctx, args, split(args)?.0, BareType::Mistake)?.objects(ctx.store());
        let labels = objects.iter().flat_map(|object| object.entries(LABELS));
        return Ok(labels.map(|(key, value)| format!("{key}={}\n", plain(value))).collect::<String>().into());
    }
    let (words, changes) = assignments(args, "label")?;
    change_each(ctx, args, words, BareType::Mistake, &mut |_, object| {
        let before = object.at(LABELS).clone();
        assign(args, object, LABELS, &changes, |cause| format!("error: {cause}, and --overwrite is false"))?;
        let done = match object.at(LABELS) {
            after if *after == before => "not labeled",
            after if after.entries("").count() < before.entries("").count() => "unlabeled",
            _ => "labeled",
        };
        Ok(done.to_owned())
    })
}

pub(super) fn annotate(ctx: &mut Context, args: &Args) -> CommandResult {
    let (words, changes) = assignments(args, "annotation")?;
    change_each(ctx, args, words, BareType::Mistake, &mut |_, object| {
        let refusal =
            |cause| format!("error: --overwrite is false but found the following declared annotation(s): {cause}");
        assign(args, object, ANNOTATIONS, &changes, refusal).map(|()| "annotated".to_owned())
    })
}
