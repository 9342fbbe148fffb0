//! `kubectl wait`.

use std::rc::Rc;

use sai_kinds::ObjectRef;
use sai_lang::json::{Json, plain};
use serde_json::Value;

use super::printer::full_name;
use super::targets::{BareType, Selection};
use super::{derived, installed, jsonpath};
use crate::cluster::{Cluster, Context};
use crate::command::{Args, CommandError, CommandResult, Output, Wait};
use crate::korean::inspect as korean;
use crate::limits;
use crate::store::Store;

const DEFAULT_TIMEOUT_SECONDS: i64 = 30;

#[derive(Clone, PartialEq)]
enum Awaited {
    Creation,
    Deletion,
    Condition {
        name: String,
        status: String,
    },
    /// With no value, the field only has to be there.
    Field {
        path: String,
        value: Option<String>,
    },
}

impl Awaited {
    fn parse(text: &str) -> Option<Awaited> {
        let (word, rest) = text.split_once('=').unwrap_or((text, ""));
        Some(match word.to_lowercase().as_str() {
            "create" => Awaited::Creation,
            "delete" => Awaited::Deletion,
            "condition" => {
                let (name, status) = rest.split_once('=').unwrap_or((rest, "true"));
                Awaited::Condition { name: name.to_owned(), status: status.to_owned() }
            }
            "jsonpath" => {
                // A filter has `==` inside it.
                let from = rest.rfind(['}', ']']).unwrap_or(0);
                let (path, value) = rest.split_at(rest[from..].find('=').map_or(rest.len(), |at| from + at));
                let value = value.strip_prefix('=').map(|value| value.trim_matches(['\'', '"']).to_owned());
                Awaited::Field { path: jsonpath::relaxed(path), value }
            }
            _ => return None,
        })
    }

    fn is_met(&self, object: &Value) -> Result<bool, CommandError> {
        match self {
            Awaited::Creation => Ok(true),
            Awaited::Deletion => Ok(false),
            Awaited::Condition { name, status } => {
                let conditions = object.items("status.conditions");
                let Some(found) = conditions.iter().find(|it| it.text("type").eq_ignore_ascii_case(name)) else {
                    return Ok(false);
                };
                let observed = found.int("observedGeneration").or(object.int("status.observedGeneration"));
                let is_stale = observed.is_some() && observed < object.int("metadata.generation");
                Ok(!is_stale && found.text("status").eq_ignore_ascii_case(status))
            }
            Awaited::Field { path, value } => match (&jsonpath::find(path, object, &jsonpath::allowance())?[..], value)
            {
                (found, None) => Ok(!found.is_empty()),
                ([], Some(_)) => Ok(false),
                ([found], Some(value)) => Ok(plain(found).trim() == value.trim()),
                _ => Err(CommandError::new(
                    "error: given jsonpath expression matches more than one value",
                    korean::WAIT_FOR.to_owned(),
                )),
            },
        }
    }
}

/// The objects that are still awaited.
#[derive(Clone)]
struct Waiter {
    awaited: Awaited,
    selection: Selection,
    /// They are chosen at the first look, when the controllers have answered the command before this one.
    pending: Option<Vec<Rc<Value>>>,
    /// What to say if nothing is selected.
    without_objects: CommandResult,
}

impl Waiter {
    fn look(&mut self, store: &Store, out: &mut String) -> Option<CommandResult> {
        if self.pending.is_none() {
            let (objects, missing) = (self.selection.objects(store), self.selection.missing(store).into_iter().next());
            match (&self.awaited, missing) {
                (Awaited::Deletion, _) => {}
                (Awaited::Creation, missing) if missing.is_some() || objects.is_empty() => return None,
                (_, Some(error)) => return Some(Err(error)),
                (_, None) if objects.is_empty() => return Some(self.without_objects.clone()),
                (_, None) => {}
            }
            self.pending = Some(objects);
        }
        let pending = self.pending.as_mut()?;
        while let Some(first) = pending.first() {
            let is_met = match derived::look_up(store, &ObjectRef::of(first)) {
                Some(live) if self.awaited == Awaited::Deletion => Ok(live.uid() != first.uid()),
                Some(live) => self.awaited.is_met(&live),
                None => Ok(self.awaited == Awaited::Deletion),
            };
            match is_met {
                Ok(true) => *out += &format!("{} condition met\n", full_name(&pending.remove(0))),
                Ok(false) => return None,
                Err(error) => return Some(Err(error)),
            }
        }
        Some(Ok(Output::default()))
    }
}

pub(super) fn run(ctx: &mut Context, args: &Args) -> CommandResult {
    let text = args.value("--for").unwrap_or_default();
    let unknown = || CommandError::new(format!("error: unrecognized condition: {text:?}"), korean::WAIT_FOR.to_owned());
    let awaited = Awaited::parse(text).ok_or_else(unknown)?;
    if let Some(done) = installed::component(ctx, args) {
        return Ok(done);
    }
    let selection = Selection::of(ctx, args, &args.positional, BareType::Mistake)?;
    let named = selection.targets(ctx.store());
    let none = CommandError::new("error: no matching resources found", korean::NOTHING_TO_WAIT_FOR.to_owned());
    let mut waiter =
        Waiter { awaited, selection, pending: None, without_objects: installed::absent_workloads(args).ok_or(none) };
    let mut wait = Wait::stream(named, move |cluster: &Cluster, out: &mut String| waiter.look(&cluster.store, out));
    wait.timeout_seconds = match super::timeout(args)? {
        Some(..0) => limits::COMMAND_TIMEOUT_SECONDS,
        seconds => seconds.unwrap_or(DEFAULT_TIMEOUT_SECONDS),
    };
    Ok(Output { wait: Some(wait), ..Output::default() })
}
