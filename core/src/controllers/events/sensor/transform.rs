//! What a dependency makes of an event before its filters see it.
//!
//! Upstream: `ApplyTransform` in `pkg/sensors/dependencies/transform.go`.

use std::rc::Rc;

use sai_kinds::ObjectRef;
use sai_kinds::views::Dependency;
use sai_lang::json::escaped_as_go;
use sai_shell::jq::{self, Failure};

use crate::cluster::Context;
use crate::controllers::events::bus::Event;
use crate::controllers::events::korean;
use crate::controllers::events::program::{Held, ask};

pub(super) fn apply(
    ctx: &mut Context,
    sensor: &ObjectRef,
    dependency: &Dependency,
    event: &Rc<Event>,
) -> Result<Result<Rc<Event>, String>, Held> {
    let (name, filter) = (dependency.name(), dependency.transform().jq());
    if filter.is_empty() {
        let has_script = dependency.transform().json()["script"].as_str().is_some_and(|script| !script.is_empty());
        let subject = format!("{sensor} {name} transform.script");
        return if !has_script || ctx.may_ignore(&subject, korean::lua_transform(name)) {
            Ok(Ok(event.clone()))
        } else {
            Err(Held)
        };
    }
    Ok(match jq::run(filter, &serde_json::from_str(&event.data).unwrap_or_default()).as_deref() {
        Ok([first, ..]) if first.is_object() => {
            Ok(Rc::new(Event { data: escaped_as_go(&first.to_string()).into(), ..Event::clone(event) }))
        }
        Ok([]) => Err("no output available from the jq command execution".to_owned()),
        Ok(_) | Err(Failure::Error(_)) => Err("jq transformation output must be a JSON object".to_owned()),
        Err(failure @ Failure::Syntax) => Err(failure.to_string()),
        Err(Failure::Undefined(_) | Failure::Bound) => return Err(ask(ctx, korean::not_simulated(filter))),
    })
}
