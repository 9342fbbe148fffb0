//! Carries out what a learner does.

use crate::action::Action;
use crate::cluster::Context;
use crate::cluster::process::{CommandError, terminal};
use crate::korean::action as korean;
use crate::step::Outcome;
use crate::{controllers, dump, limits};

impl Action {
    /// Gives what a command line printed, or why another action was refused, which then has changed nothing.
    pub(super) fn perform(&self, ctx: &mut Context, is_quiet: bool) -> Option<Outcome> {
        match self {
            Action::Run(line) => Some(terminal::enter(ctx, line, is_quiet)),
            _ => self.change(ctx).err().map(|error| Outcome { fails: true, help: error.help, ..Outcome::default() }),
        }
    }

    fn change(&self, ctx: &mut Context) -> Result<(), CommandError> {
        let cluster = &mut *ctx.cluster;
        match self {
            Action::Run(_) => {}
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
            Action::Import { file, at } => {
                let text =
                    cluster.files.get(file).cloned().ok_or_else(|| CommandError::korean(korean::no_file(file)))?;
                dump::import(ctx, &text, *at).map_err(CommandError::korean)?;
            }
            Action::World(patch) => cluster.world = cluster.world.patched(patch).map_err(CommandError::korean)?,
            Action::Switch { controller, enabled: true } => {
                controllers::process_of(*controller).for_each(|part| _ = cluster.switched_off.remove(&part));
            }
            Action::Switch { controller, enabled: false } => {
                cluster.switched_off.extend(controllers::process_of(*controller))
            }
        }
        Ok(())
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
