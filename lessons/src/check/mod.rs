//! `sai check`: proves that the lessons of a pack work. docs/lessons.md lists what is held.

mod attempt;
mod real;
mod stage;
pub(crate) mod standard;
mod wording;

use crate::pack::breaks_bundle;
use crate::{Mistake, Pack};

/// How the check of one lesson went.
#[derive(Debug, Default)]
pub struct Checked {
    pub mistakes: Vec<Mistake>,
    /// How many solutions and shortcuts were played.
    pub attempts: usize,
    /// For the lesson's writer, in Korean: how each run ended.
    pub account: String,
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

    /// Reads a lesson and plays every solution and shortcut of it.
    pub fn check_lesson(&self, id: &str) -> Checked {
        let lesson = match self.lesson(id) {
            Ok(lesson) => lesson,
            Err(mistakes) => return Checked { mistakes, ..Checked::default() },
        };
        let mut checked = Checked { mistakes: wording::check(self, &lesson.source), ..Checked::default() };
        for stage in &lesson.stages {
            if let Err(mistake) = stage::check(stage, &mut checked) {
                checked.mistakes.push(mistake);
            }
        }
        checked.mistakes.extend(real::check(&lesson));
        // A stage that starts from another meets that one's mistakes again.
        let mut distinct = Vec::new();
        for mistake in checked.mistakes.drain(..) {
            if !distinct.contains(&mistake) {
                distinct.push(mistake);
            }
        }
        Checked { mistakes: distinct, ..checked }
    }
}
