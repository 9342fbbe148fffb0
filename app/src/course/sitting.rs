//! One stage as it is being worked on: its run, its grader and the learner's record of it.

use std::borrow::Cow;
use std::rc::Rc;

use gloo::timers::callback::Timeout;
use leptos::prelude::*;
use sai_core::timeline::Timeline;
use sai_lessons::progress::{Progress, StageProgress, stage_key};
use sai_lessons::saved::Restored;
use sai_lessons::{Grader, Lesson, Mistake, Pack, Pause, Report, Stage};

use super::library;
use crate::keep::use_kept;
use crate::slices::slice;
use crate::state::{Guide, Halt, Session, Tab, Work, use_session};

/// What does not change while the pane is open.
pub(super) struct Material {
    pub(super) pack: Cow<'static, Pack>,
    pub(super) lesson: Lesson,
    /// From 0.
    pub(super) index: usize,
    pub(super) stage: Rc<Stage>,
}

impl Material {
    fn stage_key(&self) -> String {
        stage_key(&self.lesson.entry.id, &self.stage.id)
    }

    pub(super) fn work_key(&self) -> String {
        format!("lesson/{}", self.stage_key())
    }
}

struct Graders {
    own: Grader,
    /// Follows the solution while that is previewed. Any other preview is not graded.
    solution: Option<Grader>,
}

#[derive(Clone, Copy)]
pub(super) struct Sitting {
    pub(super) session: Session,
    /// Of the run on screen.
    pub(super) report: Memo<Report>,
    /// The report is empty, because the grader has not reached the cursor yet.
    pub(super) is_grading: Memo<bool>,
    pub(super) record: Memo<StageProgress>,
    /// What the stop point at which time last stopped has to say.
    pub(super) stop_says: RwSignal<String>,
    progress: RwSignal<Progress>,
    key: StoredValue<String>,
    material: StoredValue<Rc<Material>, LocalStorage>,
    graders: StoredValue<Graders, LocalStorage>,
}

impl Sitting {
    /// Opens the stage's run, paused.
    pub(super) fn open(material: Material, saved: Option<Restored>) -> Result<Self, Mistake> {
        let (session, progress) = (use_session(), use_kept().progress);
        let own = Grader::new(material.stage.clone())?;
        let (key, work_key) = (material.stage_key(), material.work_key());
        let is_new = session.key.get_untracked() != work_key;
        session.open(&work_key, saved, || Work::new(own.opening()));
        session.panels.set(material.stage.panels.clone());
        let has_drafts = untrack(|| session.own_work(|work| !work.drafts().is_empty()));
        if let Some(file) = material.stage.open.as_ref().filter(|_| is_new && !has_drafts) {
            session.choose_file(file);
        }

        let graders = StoredValue::new_local(Graders { own, solution: None });
        let next_slice = Trigger::new();
        let report = Memo::new(move |earlier: Option<&Option<Report>>| {
            next_slice.track();
            let is_preview = session.previewing.get();
            session.read(|timeline| {
                let mut graders = graders.write_value();
                let Some(grader) = graders.of(is_preview) else { return earlier.cloned().flatten() };
                // A long run that was restored, or another branch of it, is graded a slice at a time.
                if grader.catch_up(timeline, &mut slice()) {
                    return Some(grader.report(timeline));
                }
                Timeout::new(0, move || next_slice.notify()).forget();
                None
            })
        });
        let is_grading = Memo::new(move |_| report.read().is_none());
        let report = Memo::new(move |_| report.get().unwrap_or_default());
        let key = StoredValue::new(key);
        let record = Memo::new(move |_| progress.read().stages.get(&*key.read_value()).cloned().unwrap_or_default());
        let material = StoredValue::new_local(Rc::new(material));
        let sitting = Self {
            session,
            report,
            is_grading,
            record,
            stop_says: RwSignal::default(),
            progress,
            key,
            material,
            graders,
        };
        sitting.attach();
        Ok(sitting)
    }

    fn attach(self) {
        let session = self.session;
        session.follow(self);
        // A run that was restored has passed stop points that this page never stopped at.
        Effect::new(move || {
            session.opened.track();
            if !self.is_grading.get() && !session.previewing.get_untracked() {
                session
                    .peek(|timeline| self.with_grader(|grader| grader.stop_positions(timeline)))
                    .into_iter()
                    .for_each(|stop| session.mark_stop(stop));
            }
        });
        let hold =
            move || session.hold.set((!self.has_predicted()).then(|| "먼저 레슨의 예측 문제에 답하세요.".to_owned()));
        hold();
        Effect::new(hold);
        let is_own_finish =
            Memo::new(move |_| self.report.read().is_finished && !session.previewing.get() && self.has_predicted());
        Effect::new(move || {
            let finished_run = || session.peek(|timeline| self.with_grader(|grader| grader.finished_run(timeline)));
            if let Some(run) = is_own_finish.get().then(finished_run).flatten() {
                self.note(|record| library::note_finish(record, &self.material().stage, run));
            }
        });
    }

    pub(super) fn material(self) -> Rc<Material> {
        self.material.get_value()
    }

    pub(super) fn has_predicted(self) -> bool {
        self.record.read().prediction.is_some()
    }

    /// Whether the learner has ever finished the stage, in this run or an earlier one.
    pub(super) fn is_finished(self) -> bool {
        self.record.read().finished_run.is_some()
    }

    pub(super) fn note(self, change: impl FnOnce(&mut StageProgress)) {
        change(self.progress.write().stages.entry(self.key.get_value()).or_default());
    }

    pub(super) fn with_grader<T>(self, work: impl FnOnce(&mut Grader) -> T) -> T {
        work(&mut self.graders.write_value().own)
    }

    pub(super) fn restart(self) {
        self.session.restart(Work::new(self.with_grader(|grader| grader.opening())));
    }

    pub(super) fn preview_solution(self, solution: Timeline) {
        self.preview("풀이".to_owned(), Work::new(solution), Some(self.with_grader(|grader| grader.clone())));
    }

    /// Shows the run on which a goal is judged, with the learner's own files.
    pub(super) fn preview_trial(self, goal: usize) {
        self.session.end_preview();
        let Some(run) = self.session.peek(|timeline| self.with_grader(|grader| grader.other_run(timeline, goal)))
        else {
            return;
        };
        self.preview("시험".to_owned(), untrack(|| self.session.own_work(|own| own.on_trial(run))), None);
    }

    fn preview(self, title: String, work: Work, grader: Option<Grader>) {
        self.graders.write_value().solution = grader;
        self.session.preview(title, work);
        self.session.show(Tab::Pictures);
    }
}

// The session keeps its guide while the map or the glossary is open, when the graders are gone.
impl Guide for Sitting {
    fn halt(&self, timeline: &Timeline) -> Option<Halt> {
        let pause = self.graders.try_write_value()?.of(self.session.previewing.get_untracked())?.follow(timeline)?;
        if let Pause::Stop(says) = pause {
            self.stop_says.set(says);
            return Some(Halt::Stop("살펴볼 곳".to_owned()));
        }
        Some(Halt::Stop("목표 달성".to_owned()))
    }

    fn gains(&self, before: &Timeline, after: &Timeline) -> bool {
        // A copy, so that the learner's grader keeps what it knows of the steps ahead.
        let Some(mut grader) = self.graders.try_with_value(|graders| graders.own.clone()) else { return false };
        let (before, after) = (grader.report(before), grader.report(after));
        before.goals.iter().zip(&after.goals).any(|(before, after)| before.seen.is_some() && after.seen.is_none())
    }
}

impl Graders {
    fn of(&mut self, is_preview: bool) -> Option<&mut Grader> {
        if is_preview { self.solution.as_mut() } else { Some(&mut self.own) }
    }
}
