//! A stage's solution as a learner reads it: diffs, commands and waits.

use sai_core::action::Action;
use sai_core::timeline::Timeline;
use sai_lang::time::Time;
use similar::{ChangeTag, TextDiff};

use crate::lesson::moves::MoveKind;
use crate::play::Player;
use crate::{Grader, Mistake};

const CONTEXT_LINES: usize = 2;

pub struct Solution {
    pub parts: Vec<Part>,
    /// The played solution, with its cursor at the stage's start.
    pub timeline: Timeline,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Part {
    /// `text` is the whole file afterwards.
    Edit {
        file: String,
        text: String,
        diff: Vec<DiffLine>,
    },
    /// A command, a change of the world or a switch.
    Act(Action),
    /// Seconds.
    Wait(i64),
    Settle,
    /// So many reconciles, the last of them at `until`.
    Reconcile {
        count: usize,
        until: Time,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DiffLine {
    /// `+`, `-`, a space, or `…` for lines left out.
    pub sign: char,
    pub text: String,
}

impl Grader {
    pub fn solution(&self) -> Result<Solution, Mistake> {
        let (stage, start) = (&self.judge.stage, &self.judge.start);
        let mut timeline = start.clone();
        let mut parts = Vec::new();
        for one in &stage.solution.moves {
            let before = timeline.simulator().clone();
            let (mut actions, mut reconciles) = (Vec::new(), 0);
            let mut note = |timeline: &Timeline| match timeline.past().last().and_then(|step| step.action()) {
                Some(action) => actions.push(action.clone()),
                None => reconciles += 1,
            };
            Player::new(&mut timeline, &mut note)
                .play(std::slice::from_ref(one))
                .map_err(|stumble| stage.stumbled(stumble))?;
            parts.extend(actions.into_iter().map(|action| match action {
                Action::Write { file, text } => Part::Edit {
                    diff: diff(before.cluster().files.get(&file).map_or("", |text| text), &text),
                    file,
                    text,
                },
                action => Part::Act(action),
            }));
            parts.extend(match one.kind {
                MoveKind::Wait(seconds) => Some(Part::Wait(seconds)),
                MoveKind::Settle => Some(Part::Settle),
                MoveKind::Until(_) | MoveKind::Reconcile(_) => {
                    Some(Part::Reconcile { count: reconciles, until: timeline.cluster().now })
                }
                _ => None,
            });
        }
        timeline.seek(self.setup_steps());
        Ok(Solution { parts, timeline })
    }
}

fn diff(before: &str, after: &str) -> Vec<DiffLine> {
    let mut lines = Vec::new();
    let diff = TextDiff::from_lines(before, after);
    for hunk in diff.unified_diff().context_radius(CONTEXT_LINES).iter_hunks() {
        if !lines.is_empty() {
            lines.push(DiffLine { sign: '…', text: String::new() });
        }
        lines.extend(hunk.iter_changes().map(|change| {
            let sign = match change.tag() {
                ChangeTag::Insert => '+',
                ChangeTag::Delete => '-',
                ChangeTag::Equal => ' ',
            };
            DiffLine { sign, text: change.value().trim_end().to_owned() }
        }));
    }
    // The lesson pane is narrow, so the indentation that all lines share goes.
    let indent = |line: &DiffLine| line.text.find(|character| character != ' ');
    let margin = lines.iter().filter_map(indent).min().unwrap_or(0);
    lines.iter_mut().for_each(|line| line.text = line.text.get(margin..).unwrap_or_default().to_owned());
    lines
}
