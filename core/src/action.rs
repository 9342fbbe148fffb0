//! What a learner can do. A run is fully described by its actions and the time between them.

use serde_json::Value;

use crate::cluster::Context;
use crate::command::{self, CommandError, CommandResult, Output};
use crate::controllers::Controller;
use crate::korean::action as korean;
use crate::limits;

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Action {
    /// A command line.
    Run(String),
    /// Creates or replaces a file.
    Write {
        file: String,
        text: String,
    },
    /// Replaces the one occurrence of a text in a file.
    Edit {
        file: String,
        replace: String,
        with: String,
    },
    Remove {
        file: String,
    },
    /// A JSON merge patch for the world.
    World(Value),
    Switch {
        controller: Controller,
        enabled: bool,
    },
}

impl Action {
    pub fn run(line: &str) -> Action {
        Action::Run(line.to_owned())
    }

    /// A refused action changes nothing, except for a command that the real program would also leave half done.
    pub(crate) fn perform(&self, ctx: &mut Context) -> CommandResult {
        let cluster = &mut *ctx.cluster;
        match self {
            Action::Run(line) => return command::run(ctx, line),
            Action::Write { file, text } => write(ctx, file, text)?,
            Action::Edit { file, replace, with } => {
                let text = cluster.files.get(file).ok_or_else(|| CommandError::korean(korean::no_file(file)))?;
                match text.matches(replace.as_str()).count() {
                    1 => {
                        let text = text.replacen(replace.as_str(), with, 1);
                        write(ctx, file, &text)?;
                    }
                    found => return Err(CommandError::korean(korean::not_once(file, replace, found))),
                }
            }
            Action::Remove { file } => {
                cluster.files.remove(file).ok_or_else(|| CommandError::korean(korean::no_file(file)))?;
            }
            Action::World(patch) => cluster.world = cluster.world.patched(patch).map_err(CommandError::korean)?,
            Action::Switch { controller, enabled: true } => drop(cluster.switched_off.remove(controller)),
            Action::Switch { controller, enabled: false } => drop(cluster.switched_off.insert(*controller)),
        }
        Ok(Output::default())
    }
}

fn write(ctx: &mut Context, file: &str, text: &str) -> Result<(), CommandError> {
    let files = &mut ctx.cluster.files;
    if files.len() >= limits::MAX_FILES && !files.contains_key(file) {
        return Err(CommandError::korean(korean::too_many_files()));
    }
    files.insert(file.to_owned(), text.into());
    Ok(())
}
