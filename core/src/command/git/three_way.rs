//! Joins what two sides made of the same files.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use similar::{DiffTag, DiffableStr, TextDiff};

use super::changes;
use crate::store::Files;
use crate::world::git::Conflict;

pub(super) struct Merged {
    /// With markers in the files that both sides changed.
    pub files: Files,
    pub conflicts: BTreeMap<String, Conflict>,
    /// What git prints on the way.
    pub report: String,
}

/// `label` names their side in markers.
pub(super) fn merge(base: &Files, ours: &Files, theirs: &Files, label: &str) -> Merged {
    let (mut base, mut ours, mut theirs) = (base.clone(), ours.clone(), theirs.clone());
    follow_renames(&mut base, &ours, &mut theirs);
    follow_renames(&mut base, &theirs, &mut ours);
    let mut merged = Merged { files: Files::new(), conflicts: BTreeMap::new(), report: String::new() };
    for name in ours.keys().chain(theirs.keys()).collect::<BTreeSet<_>>() {
        let (text, conflict) = match (base.get(name), ours.get(name), theirs.get(name)) {
            (base, ours, theirs) if ours == base || ours == theirs => (theirs.cloned(), None),
            (base, ours, theirs) if theirs == base => (ours.cloned(), None),
            (base, Some(ours), Some(theirs)) => {
                merged.report += &format!("Auto-merging {name}\n");
                let (text, is_clean) = merge_text(base.map_or("", |base| base), ours, theirs, label);
                let conflict = if base.is_some() { Conflict::BothModified } else { Conflict::BothAdded };
                (Some(text.into()), (!is_clean).then_some(conflict))
            }
            (_, None, theirs) => (theirs.cloned(), Some(Conflict::DeletedByUs)),
            (_, ours, None) => (ours.cloned(), Some(Conflict::DeletedByThem)),
        };
        merged.files.extend(text.map(|text| (name.clone(), text)));
        if let Some(conflict) = conflict {
            merged.report += &announcement(conflict, name, label);
            merged.conflicts.insert(name.clone(), conflict);
        }
    }
    merged
}

fn announcement(conflict: Conflict, name: &str, label: &str) -> String {
    let (deleter, keeper) = match conflict {
        Conflict::BothModified => return format!("CONFLICT (content): Merge conflict in {name}\n"),
        Conflict::BothAdded => return format!("CONFLICT (add/add): Merge conflict in {name}\n"),
        Conflict::DeletedByUs => ("HEAD", label),
        Conflict::DeletedByThem => (label, "HEAD"),
    };
    format!(
        "CONFLICT (modify/delete): {name} deleted in {deleter} and modified in {keeper}.  Version {keeper} of {name} \
         left in tree.\n"
    )
}

/// Where one side moved a file without changing it, the other side's edits go with it.
fn follow_renames(base: &mut Files, mover: &Files, other: &mut Files) {
    for old in changes::names_between(base, mover).iter().filter(|name| !mover.contains_key(*name)) {
        let is_moved = |name: &&String| mover.get(*name) == base.get(old) && !base.contains_key(*name);
        let new = mover.keys().find(is_moved).filter(|new| other.contains_key(old) && !other.contains_key(*new));
        let Some(new) = new else { continue };
        for files in [&mut *base, &mut *other] {
            let text = files.remove(old);
            files.extend(text.map(|text| (new.clone(), text)));
        }
    }
}

/// Lines of the base, and what one side has in their place.
struct Edit<'a> {
    replaced: Range<usize>,
    lines: Vec<&'a str>,
    is_ours: bool,
}

fn edits<'a>(base: &'a str, side: &'a str, is_ours: bool) -> Vec<Edit<'a>> {
    let lines = side.tokenize_lines();
    let diff = TextDiff::from_lines(base, side);
    let changed = diff.ops().iter().filter(|op| op.tag() != DiffTag::Equal);
    changed.map(|op| Edit { replaced: op.old_range(), lines: lines[op.new_range()].to_vec(), is_ours }).collect()
}

/// The text, and whether it has no conflict. As in git, different edits that overlap or touch are one.
fn merge_text(base: &str, ours: &str, theirs: &str, label: &str) -> (String, bool) {
    let mut all = edits(base, ours, true);
    all.extend(edits(base, theirs, false));
    all.sort_by_key(|edit| edit.replaced.start);
    let lines = base.tokenize_lines();
    let (mut text, mut next, mut is_clean) = (String::new(), 0, true);
    let mut all = all.into_iter().peekable();
    while let Some(first) = all.next() {
        let mut span = first.replaced.clone();
        let mut group = vec![first];
        while let Some(edit) = all.next_if(|edit| edit.replaced.start <= span.end) {
            span.end = span.end.max(edit.replaced.end);
            group.push(edit);
        }
        text += &lines[next..span.start].concat();
        let [our_lines, their_lines] = [true, false].map(|is_ours| edited(&lines, &span, &group, is_ours));
        if our_lines == their_lines || group.iter().all(|edit| edit.is_ours) {
            text += &our_lines.concat();
        } else if group.iter().all(|edit| !edit.is_ours) {
            text += &their_lines.concat();
        } else {
            text += &marked(&our_lines, &their_lines, label);
            is_clean = false;
        }
        next = span.end;
    }
    (text + &lines[next..].concat(), is_clean)
}

/// What one side has in the place of a span of the base.
fn edited<'a>(base: &[&'a str], span: &Range<usize>, group: &[Edit<'a>], is_ours: bool) -> Vec<&'a str> {
    let (mut lines, mut next) = (Vec::new(), span.start);
    for edit in group.iter().filter(|edit| edit.is_ours == is_ours) {
        lines.extend(base.get(next..edit.replaced.start).unwrap_or_default());
        lines.extend(&edit.lines);
        next = edit.replaced.end;
    }
    lines.extend(base.get(next..span.end).unwrap_or_default());
    lines
}

/// The lines on which both sides agree stay outside the markers.
fn marked(ours: &[&str], theirs: &[&str], label: &str) -> String {
    let start = ours.iter().zip(theirs).take_while(|(one, other)| one == other).count();
    let tails = ours[start..].iter().rev().zip(theirs[start..].iter().rev());
    let end = tails.take_while(|(one, other)| one == other).count();
    let middle = |lines: &[&str]| {
        let text = lines[start..lines.len() - end].concat();
        if text.is_empty() || text.ends_with('\n') { text } else { text + "\n" }
    };
    let (before, after) = (ours[..start].concat(), ours[ours.len() - end..].concat());
    format!("{before}<<<<<<< HEAD\n{}=======\n{}>>>>>>> {label}\n{after}", middle(ours), middle(theirs))
}
