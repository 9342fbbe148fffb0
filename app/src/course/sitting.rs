//! One stage as it is being worked on: its run, its grader and the learner's record of it.

use std::borrow::Cow;
use std::rc::Rc;

use gloo::timers::callback::Timeout;
use leptos::prelude::*;
use sai_core::timeline::Timeline;
use sai_lang::time::Time;
use sai_lessons::cues::Cues;
use sai_lessons::progress::{Progress, StageProgress, stage_key};
use sai_lessons::saved::Restored;
use sai_lessons::{Grader, Lesson, ListedTrial, Pack, Pause, Place, Report, Stage, Standing};

use crate::dom::catch_focus;
use crate::keep::library;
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
        library::work_prefix(&self.pack) + &self.stage_key()
    }

    fn cues(&self) -> Cues {
        let stage = &self.stage;
        let prose = format!("{} {} {} {}", stage.situation, stage.task, stage.hints.join(" "), stage.remember);
        Cues::new(self.pack.is_built_in().then_some(self.lesson.entry.number), &stage.task, &prose, &stage.panels)
    }
}

struct Graders {
    own: Grader,
    /// Follows the solution while that is previewed. Any other preview is not graded.
    solution: Option<Grader>,
}

#[derive(Clone, Default, PartialEq)]
struct Grading {
    report: Report,
    /// By goal.
    trials: Vec<Vec<ListedTrial>>,
}

#[derive(Clone, Copy)]
pub(super) struct Sitting {
    pub(super) session: Session,
    /// Of the learner's run, or of the solution while that is previewed.
    pub(super) report: Memo<Report>,
    /// By goal, for the learner's run.
    pub(super) trials: Memo<Vec<Vec<ListedTrial>>>,
    /// The report is empty, because the grader has not reached the cursor yet.
    pub(super) is_grading: Memo<bool>,
    pub(super) record: Memo<StageProgress>,
    progress: RwSignal<Progress>,
    key: StoredValue<String>,
    material: StoredValue<Rc<Material>, LocalStorage>,
    graders: StoredValue<Graders, LocalStorage>,
}

impl Sitting {
    /// Opens the stage's run, paused.
    pub(super) fn open(material: Material, own: Grader, saved: Option<Restored>) -> Self {
        let (session, progress) = (use_session(), library::progress_in(&material.pack));
        let (key, work_key) = (material.stage_key(), material.work_key());
        let is_new = session.key.get_untracked() != work_key;
        crate::keep::open(session, &work_key, saved, || Work::new(own.opening()));
        session.panels.set(material.stage.panels.clone());
        session.take_cues(material.cues());
        let has_drafts = untrack(|| session.own_work(|work| !work.drafts().is_empty()));
        if let Some(file) = material.stage.open.as_ref().filter(|_| is_new && !has_drafts) {
            session.choose_file(file);
        }

        let graders = StoredValue::new_local(Graders { own, solution: None });
        let next_slice = Trigger::new();
        let grading = Memo::new(move |_| {
            next_slice.track();
            let is_preview = session.previewing.get();
            let grading = session.read(|shown| {
                let Graders { own, solution } = &mut *graders.write_value();
                match solution.as_mut().filter(|_| is_preview) {
                    Some(grader) => Some(Grading { report: grader.report(shown), trials: Vec::new() }),
                    None => untrack(|| session.own_work(|work| grade(own, work))),
                }
            });
            if grading.is_none() {
                Timeout::new(0, move || next_slice.notify()).forget();
            }
            grading
        });
        let is_grading = Memo::new(move |_| grading.read().is_none());
        let report = Memo::new(move |_| grading.get().unwrap_or_default().report);
        let trials = Memo::new(move |_| grading.get().unwrap_or_default().trials);
        let key = StoredValue::new(key);
        let record = Memo::new(move |_| progress.read().stages.get(&*key.read_value()).cloned().unwrap_or_default());
        let material = StoredValue::new_local(Rc::new(material));
        let sitting = Self { session, report, is_grading, record, trials, progress, key, material, graders };
        sitting.attach();
        sitting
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

    /// Asks the grader of the run on screen, if that is graded. There is none while the map or the glossary is open.
    fn ask_grader<T>(self, question: impl FnOnce(&mut Grader) -> Option<T>) -> Option<T> {
        let Graders { own, solution } = &mut *self.graders.try_write_value()?;
        if self.session.previewing.get_untracked() {
            return question(solution.as_mut()?);
        }
        question(untrack(|| self.session.own_work(|work| work.other_edition.is_none())).then_some(own)?)
    }

    pub(super) fn restart(self) {
        self.session.restart(Work::new(self.with_grader(|grader| grader.opening())));
    }

    pub(super) fn preview_solution(self, solution: Timeline) {
        self.preview("풀이 재생".to_owned(), Work::new(solution), Some(self.with_grader(|grader| grader.clone())));
    }

    /// Shows the trial that fails a goal, or else its first, with the learner's own files.
    pub(super) fn preview_trial(self, goal: usize) {
        let trials = self.trials.read_untracked().get(goal).cloned().unwrap_or_default();
        let failed = trials.iter().position(|trial| trial.standing == Standing::Failed);
        let index = failed.unwrap_or(0);
        let open =
            |own: &Work| Some(own.on_trial(self.with_grader(|grader| grader.open_trial(&own.timeline, goal, index))?));
        if let Some((trial, work)) = trials.get(index).zip(untrack(|| self.session.own_work(open))) {
            let standing = if failed.is_some() { "통과하지 못한 시험" } else { "통과한 시험" };
            self.preview(format!("{standing} · {}", trial.title), work, None);
        }
    }

    /// Leaves a dead end for a new branch at the latest place from which the goals can still be met.
    pub(super) fn go_back(self) {
        let session = self.session;
        session.end_preview();
        let Some(Place { branch, position }) =
            session.peek(|timeline| self.with_grader(|grader| grader.way_back(timeline)))
        else {
            return self.restart();
        };
        session.change(|timeline| timeline.switch_to(branch));
        session.seek(position);
        // Otherwise playing on would repeat what led to the dead end.
        session.change_branches(Work::fork);
        let clock = session.peek(|timeline| timeline.cluster().now.clock());
        session.say(format!(
            "목표를 이룰 수 있는 {clock} 시점으로 되감았습니다. 방금까지 한 일은 분기 목록에 남아 있습니다."
        ));
    }

    pub(super) fn preview(self, title: String, work: Work, grader: Option<Grader>) {
        self.graders.write_value().solution = grader;
        self.session.preview(title, work);
        self.session.show(Tab::Pictures);
        catch_focus(".preview-bar button");
    }
}

/// `None` until it has caught up: a long run that was restored, or another branch of it, is graded a slice at a time.
fn grade(grader: &mut Grader, work: &Work) -> Option<Grading> {
    if work.other_edition.is_some() {
        return Some(Grading { report: Report::of_other_edition(), trials: Vec::new() });
    }
    let report = grader.catch_up(&work.timeline, &mut slice()).then(|| grader.report(&work.timeline))?;
    let trials = (0..report.goals.len()).map(|goal| grader.trials(&work.timeline, goal)).collect();
    Some(Grading { report, trials })
}

impl Guide for Sitting {
    fn catches_up(&self, timeline: &Timeline) -> bool {
        self.ask_grader(|grader| Some(grader.catch_up(timeline, &mut slice()))).unwrap_or(true)
    }

    fn halt(&self, timeline: &Timeline) -> Option<Halt> {
        Some(match self.ask_grader(|grader| grader.follow(timeline))? {
            Pause::Stop(says) => Halt::Stop(says),
            Pause::Finished => Halt::Finished,
            Pause::DeadEnd => Halt::DeadEnd,
        })
    }

    fn waits_until(&self, timeline: &Timeline) -> Option<Time> {
        self.ask_grader(|grader| grader.waits_until(timeline))
    }

    fn gains(&self, before: &Timeline, after: &Timeline) -> bool {
        // A copy, so that the learner's grader keeps what it knows of the steps ahead.
        let Some(mut grader) = self.ask_grader(|grader| Some(grader.clone())) else { return false };
        let (before, after) = (grader.report(before), grader.report(after));
        let shows_answer = after.shows_answer && !before.shows_answer;
        shows_answer
            || before
                .goals
                .iter()
                .zip(&after.goals)
                .any(|(before, after)| before.seen.is_some() && after.seen.is_none())
    }
}
