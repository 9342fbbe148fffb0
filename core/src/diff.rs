//! Two texts, line against line. `similar::TextDiff` gives the same, but links three algorithms twice over.

use std::collections::BTreeMap;

use similar::algorithms::{Capture, Compact, Replace, myers};
use similar::udiff::UnifiedHunkHeader;
use similar::{DiffOp, DiffTag, DiffableStr, group_diff_ops};

pub struct LineDiff<'a> {
    /// Each line keeps its ending.
    pub(crate) old: Vec<&'a str>,
    pub(crate) new: Vec<&'a str>,
    pub(crate) operations: Vec<DiffOp>,
}

/// Changes that lie close together, with the lines around them.
pub struct Hunk<'a> {
    header: UnifiedHunkHeader,
    /// Each with its sign: `-`, `+` or a space.
    pub lines: Vec<(char, &'a str)>,
}

impl<'a> LineDiff<'a> {
    pub fn new(before: &'a str, after: &'a str) -> Self {
        let (old, new) = (before.tokenize_lines(), after.tokenize_lines());
        // Numbers compare faster than lines.
        let mut known = BTreeMap::new();
        let [left, right] = [&old, &new].map(|lines| {
            let number = |line: &&'a str| {
                let next = known.len();
                *known.entry(*line).or_insert(next)
            };
            lines.iter().map(number).collect::<Vec<usize>>()
        });
        let mut hook = Compact::new(Replace::new(Capture::new()), &left, &right);
        let Ok(()) = myers::diff(&mut hook, &left, 0..left.len(), &right, 0..right.len());
        Self { old, new, operations: hook.into_inner().into_inner().into_ops() }
    }

    pub fn hunks(&self, context_lines: usize) -> Vec<Hunk<'a>> {
        let mut hunks = Vec::new();
        for group in group_diff_ops(self.operations.clone(), context_lines) {
            let mut lines = Vec::new();
            for (tag, old, new) in group.iter().map(DiffOp::as_tag_tuple) {
                let (old_sign, added) = if tag == DiffTag::Equal { (' ', 0..0) } else { ('-', new) };
                for (sign, side) in [(old_sign, self.old.get(old)), ('+', self.new.get(added))] {
                    lines.extend(side.unwrap_or_default().iter().map(|line| (sign, *line)));
                }
            }
            hunks.push(Hunk { header: UnifiedHunkHeader::new(&group), lines });
        }
        hunks
    }

    /// The hunks as `git diff` prints them.
    pub(crate) fn unified(&self) -> String {
        let mut text = String::new();
        for Hunk { header, lines } in self.hunks(3) {
            text += &format!("{header}\n");
            for (sign, line) in lines {
                let ending = if line.ends_with_newline() { "" } else { "\n\\ No newline at end of file\n" };
                text += &format!("{sign}{line}{ending}");
            }
        }
        text
    }
}

#[cfg(test)]
proptest::proptest! {
    #![proptest_config(proptest::test_runner::Config { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]
    #[test]
    fn agrees_with_the_librarys_text_diff(before in "([a-d]\r?\n){0,120}e?", kept in "([a-d]\n){0,12}", added in "([a-e]\n){0,12}e?") {
        let (before, after) = (format!("{kept}{before}"), format!("{added}{kept}{}{added}", before.replace("a\nb", "c")));
        let (ours, theirs) = (LineDiff::new(&before, &after), similar::TextDiff::from_lines(&before, &after));
        assert_eq!(ours.operations, theirs.ops());
        assert_eq!(ours.unified(), theirs.unified_diff().to_string());
    }
}
