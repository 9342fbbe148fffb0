//! `kubectl apply`.

use crate::cluster::{Context, ObjectRef};
use crate::command::{Args, CommandError, CommandResult};
use crate::json::Json;
use crate::{korean, yaml};

pub(super) fn run(ctx: &mut Context, args: &Args) -> CommandResult {
    let file = args.value("--filename").ok_or_else(|| args.misused())?;
    let text = ctx.cluster.files.get(file).ok_or_else(|| CommandError::korean(korean::action::no_file(file)))?;
    let documents = yaml::parse(text).map_err(|problems| CommandError {
        problems: problems.into_iter().map(|problem| (file.to_owned(), problem)).collect(),
        ..CommandError::default()
    })?;
    let mut printed = String::new();
    for mut object in documents.into_iter().map(|document| document.value) {
        if object.namespace().is_empty() && !object.kind().starts_with("Cluster") {
            object.set("metadata.namespace", args.namespace());
        }
        let target = ObjectRef::of(&object);
        if ctx.update(&target, |live| live.set("spec", object.at("spec").clone())).is_none() {
            ctx.create(object).map_err(|error| CommandError::new(error.to_string(), String::new()))?;
        }
        printed += &format!("{target} applied\n");
    }
    Ok(printed.into())
}
