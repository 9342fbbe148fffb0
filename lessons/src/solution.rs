//! A stage's solution as a learner reads it: diffs, commands and waits.

use sai_core::action::Action;
use sai_core::timeline::Timeline;
use similar::{ChangeTag, TextDiff};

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
    Edit { file: String, text: String, diff: Vec<DiffLine> },
    /// A command, a change of the world or a switch.
    Act(Action),
    /// Controllers work for this many seconds.
    Play(i64),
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
        let (mut files, mut now) = (start.cluster().files.clone(), start.cluster().now);
        let mut note = |timeline: &Timeline| {
            let cluster = timeline.cluster();
            let action = timeline.past().last().and_then(|step| step.action());
            match (action, parts.last_mut()) {
                (Some(Action::Write { file, text }), _) => {
                    let diff = diff(files.get(file).map_or("", |text| text), text);
                    parts.push(Part::Edit { file: file.clone(), text: text.clone(), diff });
                }
                (Some(action), _) => parts.push(Part::Act(action.clone())),
                (None, Some(Part::Play(seconds))) => *seconds += cluster.now - now,
                (None, _) => parts.push(Part::Play(cluster.now - now)),
            }
            now = cluster.now;
            if action.is_some() {
                files.clone_from(&cluster.files);
            }
        };
        Player::new(&mut timeline, &mut note).play(&stage.solution.moves).map_err(|stumble| stage.stumbled(stumble))?;
        timeline.seek(self.setup_steps());
        Ok(Solution { parts, timeline })
    }
}

fn diff(before: &str, after: &str) -> Vec<DiffLine> {
    let diff = TextDiff::from_lines(before, after);
    let mut lines = Vec::new();
    for group in diff.grouped_ops(CONTEXT_LINES) {
        if !lines.is_empty() {
            lines.push(DiffLine { sign: '…', text: String::new() });
        }
        for change in group.iter().flat_map(|operation| diff.iter_changes(operation)) {
            let sign = match change.tag() {
                ChangeTag::Insert => '+',
                ChangeTag::Delete => '-',
                ChangeTag::Equal => ' ',
            };
            lines.push(DiffLine { sign, text: change.value().trim_end().to_owned() });
        }
    }
    // The lesson pane is narrow, so the indentation that all lines share goes.
    let indent = |line: &DiffLine| line.text.find(|character| character != ' ');
    let margin = lines.iter().filter_map(indent).min().unwrap_or(0);
    lines.iter_mut().for_each(|line| line.text = line.text.get(margin..).unwrap_or_default().to_owned());
    lines
}
