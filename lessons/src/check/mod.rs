//! `sai check`: proves that the lessons of a pack work. docs/lessons.md lists what is held.

mod attempt;
mod real;
mod stage;
pub(crate) mod standard;
mod wording;

use std::rc::Rc;

use crate::pack::breaks_bundle;
use crate::{Mistake, Pack, Stage};

/// How the check of one lesson went.
#[derive(Debug, Default)]
pub struct Checked {
    pub mistakes: Vec<Mistake>,
    /// Breaches of the rules that bind only the built-in course. They do not fail a pack.
    pub warnings: Vec<Mistake>,
    /// How many solutions and shortcuts were played.
    pub attempts: usize,
    /// For the lesson's writer, in Korean: how each run ended.
    pub account: String,
}

/// The check of one lesson, which plays a piece of it at each `next`.
#[derive(Default)]
pub struct Checking {
    stages: Vec<Rc<Stage>>,
    done: usize,
    checked: Checked,
}

/// How far a [`Checking`] has come.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CheckProgress {
    /// The id of the stage that was just played.
    pub stage: String,
    pub done: usize,
    pub total: usize,
}

impl Pack {
    /// Checks all that is not in a lesson: the index, the glossary and the files.
    pub fn check_index(&self) -> Vec<Mistake> {
        let mut mistakes = Vec::new();
        for source in [self.index_source().map(Some), self.own_glossary().map(|own| own.map(|(_, source)| source))] {
            mistakes.extend(
                source
                    .map(|source| source.map(|source| wording::check(self, &source)).unwrap_or_default())
                    .unwrap_or_else(|found| found),
            );
        }
        for (path, text) in self.files() {
            if path.ends_with("/lesson.yaml") && self.entries().all(|entry| entry.file() != path) {
                mistakes.push(Mistake::in_file(
                    path,
                    "목차에 없는 레슨입니다. pack.yaml의 chapters에 더하거나 폴더를 지우세요.",
                ));
            }
            if let Some(line) = text.lines().position(breaks_bundle) {
                let text = "`==> … <==` 꼴의 줄은 묶음 파일에서 파일을 나누는 표시입니다. 앞에 공백을 넣으세요.";
                mistakes.push(Mistake { line: Some(line + 1), ..Mistake::in_file(path, text) });
            }
        }
        mistakes
    }

    /// Reads a lesson and plays every solution, shortcut and wrong turn of it.
    pub fn check_lesson(&self, id: &str) -> Checked {
        self.checking(id).finish()
    }

    /// The same, a piece at a time.
    pub fn checking(&self, id: &str) -> Checking {
        let (stages, mistakes) = match self.lesson(id) {
            Ok(lesson) => {
                let mistakes = [wording::check(self, &lesson.source), real::check(&lesson)].concat();
                (lesson.stages, mistakes)
            }
            Err(mistakes) => (Vec::new(), mistakes),
        };
        Checking { stages, checked: Checked { mistakes, ..Checked::default() }, ..Checking::default() }
    }
}

impl Iterator for Checking {
    type Item = CheckProgress;

    fn next(&mut self) -> Option<CheckProgress> {
        let stage = self.stages.get(self.done)?;
        if let Err(mistake) = stage::check(stage, &mut self.checked) {
            self.checked.mistakes.push(mistake);
        }
        self.done += 1;
        Some(CheckProgress { stage: stage.id.clone(), done: self.done, total: self.stages.len() })
    }
}

impl Checking {
    /// Plays whatever is left.
    pub fn finish(mut self) -> Checked {
        self.by_ref().for_each(drop);
        let Checked { mistakes, warnings, .. } = &mut self.checked;
        // A stage that starts from another meets that one's mistakes again.
        for found in [mistakes, warnings] {
            let mut seen = std::collections::BTreeSet::new();
            found.retain(|mistake| seen.insert(mistake.to_string()));
        }
        self.checked
    }
}
