//! The objects that a command line names: `TYPE NAME...`, `TYPE/NAME...`, or `TYPE` with a selector.

use std::rc::Rc;

use sai_kinds::{ObjectRef, selector, served as kinds};
use sai_lang::json::Json;
use serde_json::Value;

use crate::command::{Args, CommandError};
use crate::korean::kubectl as korean;
use crate::store::Store;

pub(super) fn kind(store: &Store, word: &str) -> Result<String, CommandError> {
    kinds::resolve(store.kinds(), word).ok_or_else(|| {
        CommandError::new(
            format!("error: the server doesn't have a resource type \"{word}\""),
            korean::unknown_type(word),
        )
    })
}

pub(super) fn address(kind: &str, namespace: &str, name: &str) -> ObjectRef {
    ObjectRef::new(kind, if kinds::is_namespaced(kind) { namespace } else { "" }, name)
}

pub(super) fn find(store: &Store, target: &ObjectRef) -> Result<Rc<Value>, CommandError> {
    store.get(target).cloned().ok_or_else(|| {
        let printed =
            format!("Error from server (NotFound): {} \"{}\" not found", kinds::plural_name(&target.kind), target.name);
        CommandError::new(
            printed,
            korean::not_found(
                target,
                &store.of_kind(&target.kind).map(|object| ObjectRef::of(object)).collect::<Vec<_>>(),
            ),
        )
    })
}

/// The objects that the positional arguments name, whether or not they exist. A type without a name stands for its
/// objects that `labels` selects, and is a mistake without `labels`; an empty selector takes them all.
pub(super) fn select(store: &Store, args: &Args, labels: Option<&str>) -> Result<Vec<ObjectRef>, CommandError> {
    let types = args.required(0)?;
    if types.contains('/') {
        let pair = |word: &String| {
            let (kind_word, name) = word.split_once('/').ok_or_else(|| args.misused())?;
            Ok(address(&kind(store, kind_word)?, args.namespace(), name))
        };
        return args.positional.iter().map(pair).collect();
    }
    let mut targets = Vec::new();
    for word in types.split(',') {
        let kind = kind(store, word)?;
        match (&args.positional[1..], labels) {
            ([], None) => {
                let printed = "error: resource(s) were provided, but no name was specified".to_owned();
                return Err(CommandError { printed, ..args.misused() });
            }
            ([], Some(labels)) => {
                let wanted = selector::parse(labels).ok_or_else(|| {
                    CommandError::new(
                        format!("error: unable to parse requirement: \"{labels}\""),
                        korean::BAD_SELECTOR.to_owned(),
                    )
                })?;
                let objects = store.list(&kind, &address(&kind, args.namespace(), "").namespace);
                let selected = objects.iter().filter(|object| selector::selects(&wanted, object.at("metadata.labels")));
                targets.extend(selected.map(|object| ObjectRef::of(object)));
            }
            (names, None) => targets.extend(names.iter().map(|name| address(&kind, args.namespace(), name))),
            (_, Some(_)) => {
                let printed = "error: name cannot be provided when a selector is specified".to_owned();
                return Err(CommandError { printed, ..args.misused() });
            }
        }
    }
    Ok(targets)
}

/// The selector of a command that has the flags `--selector` and `--all`.
pub(super) fn labels_or_all(args: &Args) -> Option<&str> {
    args.value("--selector").or(args.is_set("--all").then_some(""))
}
