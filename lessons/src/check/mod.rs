//! `sai check`: proves that the lessons of a pack work. docs/lessons.md lists what is held.

mod attempt;
mod dead_ends;
mod give_aways;
mod origin;
mod prediction;
mod real;
mod stage;
pub(crate) mod standard;
mod turns;
mod wording;

use std::collections::{BTreeSet, VecDeque};
use std::rc::Rc;

use sai_core::limits::LESSON_CHECK_WORK;
use sai_lang::effort::Budget;

use crate::pack::{INDEX_FILE, breaks_bundle, itinerary, unknown_lesson};
use crate::source::Source;
use crate::{Mistake, Pack, Stage};
use origin::Origins;
use stage::Played;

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
///
/// The solutions and shortcuts of all stages come before any wrong turn, so that the rules that can fail a pack have the
/// first call on the budget.
pub struct Checking {
    stages: Vec<Rc<Stage>>,
    origins: Origins,
    is_ours: bool,
    budget: Budget,
    done: usize,
    /// For each stage whose wrong turns are still to be taken: its runs, if it had no mistake.
    played: VecDeque<Option<Played>>,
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
    /// Checks all that is not in a lesson: the index, the glossary, the pages, the routes and the files.
    pub fn check_index(&self) -> Vec<Mistake> {
        let mut mistakes = Vec::new();
        for source in [self.index_source().map(Some), self.own_glossary().map(|own| own.map(|(_, source)| source))] {
            mistakes.extend(
                source
                    .map(|source| source.map(|source| wording::check(self, &source)).unwrap_or_default())
                    .unwrap_or_else(|found| found),
            );
        }
        for id in self.competencies.iter().flat_map(|competency| &competency.lessons) {
            if self.entry(id).is_none() {
                let text = format!("목차에 없는 레슨입니다: {id}. competencies에는 chapters에 적은 id를 쓰세요.");
                mistakes.push(Mistake::in_file(INDEX_FILE, text));
            }
        }
        for name in self.entries().flat_map(|entry| &entry.needs).filter(|name| self.find_lesson(name).is_none()) {
            mistakes.push(Mistake::in_file(INDEX_FILE, unknown_lesson(name)));
        }
        mistakes.extend(self.pages.iter().flat_map(|page| wording::check_page(self, page)));
        match self.read_routes() {
            Ok(routes) if routes.is_empty() && self.chapters.is_empty() && self.pages.is_empty() => {
                let text = "묶음이 비어 있습니다. 레슨, 읽을거리, 시간표 가운데 하나는 있어야 합니다.";
                mistakes.push(Mistake::in_file(INDEX_FILE, text));
            }
            routes => mistakes.extend(routes.err().into_iter().flatten()),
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

    /// What a teacher should know about the routes, such as a missing prerequisite. It fails nothing.
    pub fn route_remarks(&self) -> Vec<Mistake> {
        let Some(Ok(source)) = self.file(itinerary::FILE).map(|text| Source::parse(itinerary::FILE, text)) else {
            return Vec::new();
        };
        let mut remarks = Vec::new();
        for (index, route) in self.routes().iter().enumerate() {
            for place in 0..route.items.len() {
                let item = format!("[{index}].items[{place}]");
                remarks.extend(route.remark(self, place).map(|remark| source.mistake(&item, remark)));
            }
        }
        remarks
    }

    /// Reads a lesson and plays every solution, shortcut and wrong turn of it, a piece at a time.
    pub fn checking(&self, id: &str) -> Checking {
        let mut warnings = Vec::new();
        let (origins, stages, mistakes) = match self.lesson(id) {
            Ok(lesson) => {
                let mut mistakes = [wording::check(self, &lesson.source), real::check(&lesson)].concat();
                let found = if self.is_built_in() { &mut mistakes } else { &mut warnings };
                found.extend(give_aways::check(&lesson));
                (Origins::of(self, &lesson), lesson.stages, mistakes)
            }
            Err(mistakes) => (Origins::default(), Vec::new(), mistakes),
        };
        Checking {
            stages,
            origins,
            is_ours: self.is_built_in(),
            budget: Budget::new(LESSON_CHECK_WORK),
            done: 0,
            played: VecDeque::new(),
            checked: Checked { mistakes, warnings, ..Checked::default() },
        }
    }
}

impl Iterator for Checking {
    type Item = CheckProgress;

    fn next(&mut self) -> Option<CheckProgress> {
        let total = 2 * self.stages.len();
        if self.done == total || self.budget.left() == 0 {
            return None;
        }
        let index = self.done % self.stages.len();
        if self.done == index {
            self.play_ways(index)
        } else {
            self.take_wrong_turns(index)
        }
        self.done += 1;
        Some(CheckProgress { stage: self.stages[index].id.clone(), done: self.done, total })
    }
}

impl Checking {
    /// Plays whatever is left.
    pub fn finish(mut self) -> Checked {
        self.by_ref().for_each(drop);
        self.origins.trace(&mut self.checked.mistakes);
        let Checked { mistakes, warnings, .. } = &mut self.checked;
        // A stage that starts from another meets that one's mistakes again.
        for found in [mistakes, warnings] {
            let mut seen = BTreeSet::new();
            found.retain(|mistake| seen.insert(mistake.to_string()));
        }
        let spent = LESSON_CHECK_WORK - self.budget.left();
        self.checked.account += &format!("  검사에 쓴 작업 단위: {spent} / {LESSON_CHECK_WORK}\n");
        self.checked
    }

    fn play_ways(&mut self, index: usize) {
        let (stage, known) = (&self.stages[index], self.checked.mistakes.len());
        let played = self.budget.pay_for(|| stage::check(stage, &mut self.checked));
        let mistakes = &mut self.checked.mistakes;
        self.played.push_back(match played {
            Some(Ok(played)) => Some(played).filter(|_| mistakes.len() == known),
            Some(Err(mistake)) => {
                mistakes.push(mistake);
                None
            }
            None => {
                // Runs that were cut short prove nothing.
                mistakes.truncate(known);
                mistakes.push(too_much_work(stage, "이 실습부터는 검사하지 못했습니다"));
                None
            }
        });
    }

    fn take_wrong_turns(&mut self, index: usize) {
        let Some(played) = self.played.pop_front().flatten() else { return };
        let (stage, later) = (&self.stages[index], &self.stages[index + 1..]);
        let faults = match self.budget.pay_for(|| dead_ends::check(stage, later, played)) {
            Some(findings) => {
                self.checked.account += &findings.account;
                findings.faults
            }
            None => vec![too_much_work(stage, "이 실습부터는 막다른 길을 찾아보지 못했습니다")],
        };
        if self.is_ours { &mut self.checked.mistakes } else { &mut self.checked.warnings }.extend(faults);
    }
}

fn too_much_work(stage: &Stage, left_undone: &str) -> Mistake {
    let bound = format!("레슨 하나의 검사에 쓸 수 있는 계산량(작업 단위 {}만 개)", LESSON_CHECK_WORK / 10_000);
    let remedy = "파드 수(`replicas`), 기다리는 시간, `alternatives`와 `shortcuts`의 수를 줄이거나 레슨을 나누세요";
    stage.mistake(&stage.item, format!("{bound}을 다 써서 {left_undone}. {remedy}."))
}
