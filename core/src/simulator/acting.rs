//! Carries out what a learner does.

use crate::action::Action;
use crate::cluster::Context;
use crate::command::{self, CommandError, CommandResult, Output};
use crate::korean::action as korean;
use crate::limits;

impl Action {
    /// A refused action changes nothing, except for a command that the real program would also leave half done.
    pub(super) fn perform(&self, ctx: &mut Context) -> CommandResult {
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
