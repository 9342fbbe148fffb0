//! `git revert`: a new commit that takes back an earlier one and keeps what came after it.

use std::ops::Range;

use similar::{DiffTag, TextDiff};

use super::revisions::{self, Change, resolve};
use super::{changes, record, refuse_to_overwrite, stage};
use crate::cluster::Context;
use crate::command::{Args, CommandError, CommandResult};
use crate::korean::git as korean;

/// As in git, the reverts before one that fails stay.
pub(super) fn run(ctx: &mut Context, args: &Args) -> CommandResult {
    args.required(0)?;
    let named = args.positional.iter().map(|word| revisions::named(&ctx.cluster.git, word));
    let commits = named.collect::<Result<Vec<_>, _>>()?.concat();
    if commits.is_empty() {
        return Err(CommandError::new("error: empty commit set passed", korean::EMPTY_RANGE.to_owned()));
    }
    let mut printed = String::new();
    for change in commits {
        match revert(ctx, change) {
            Ok(output) => printed += &output.printed,
            Err(error) => return Err(CommandError { printed: printed + &error.printed, ..error }),
        }
    }
    Ok(printed.into())
}

fn revert(ctx: &mut Context, (commit, parent): Change) -> CommandResult {
    let (head, _) = resolve(&ctx.cluster.git, "HEAD")?;
    let parent_files = parent.map(|parent| parent.files.clone()).unwrap_or_default();
    let undoing = changes::between(&commit.files, &parent_files);
    let staged = changes::between(&head.files, &ctx.cluster.git.staged);
    let names: Vec<_> = undoing.iter().chain(&staged).map(|change| change.name.to_owned()).collect();
    refuse_to_overwrite(ctx, &names, "revert")?;
    let mut files = ctx.cluster.files.clone();
    for change in &undoing {
        let current = head.files.get(change.name).map(|text| &**text);
        let conflict = || {
            let printed = format!(
                "CONFLICT (content): Merge conflict in {}\nerror: could not revert {}... {}",
                change.name,
                commit.short_id(),
                commit.subject()
            );
            CommandError::new(printed, korean::conflict(change.name))
        };
        let reverted = match (change.before, current, change.after) {
            (base, ours, theirs) if ours == base || ours == theirs => theirs.map(str::to_owned),
            (Some(base), Some(ours), Some(theirs)) => Some(merge(base, ours, theirs).ok_or_else(conflict)?),
            _ => return Err(conflict()),
        };
        match reverted {
            Some(text) => files.insert(change.name.to_owned(), text.into()),
            None => files.remove(change.name),
        };
    }
    ctx.cluster.files = files;
    stage(ctx, names);
    record(ctx, &format!("Revert \"{}\"\n\nThis reverts commit {}.", commit.subject(), commit.id), false)
}

/// Lines of the base, and what one side has in their place.
fn edits(base: &str, side: &str) -> Vec<(Range<usize>, String)> {
    let diff = TextDiff::from_lines(base, side);
    let changed = diff.ops().iter().filter(|op| op.tag() != DiffTag::Equal);
    changed.map(|op| (op.old_range(), diff.new_slices()[op.new_range()].concat())).collect()
}

/// Both sides' edits of a text. As in git, different edits that overlap or touch are a conflict.
fn merge(base: &str, ours: &str, theirs: &str) -> Option<String> {
    let mut edits = [edits(base, ours), edits(base, theirs)].concat();
    edits.sort_by_key(|(lines, _)| lines.start);
    edits.dedup();
    if edits.windows(2).any(|pair| pair[1].0.start <= pair[0].0.end) {
        return None;
    }
    let lines = similar::DiffableStr::tokenize_lines(base);
    let (mut merged, mut next) = (String::new(), 0);
    for (replaced, text) in edits {
        merged += &(lines.get(next..replaced.start)?.concat() + &text);
        next = replaced.end;
    }
    Some(merged + &lines.get(next..)?.concat())
}
