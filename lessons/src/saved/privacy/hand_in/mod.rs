//! The file for the teacher: progress, and of each finished run only what its proof needs.
//!
//! Whatever the learner brought into a run is taken out, and comes back only if the run proves nothing without it.

mod public;
mod run;

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use sai_core::scenario::Scenario;

use self::run::{Piece, Run};
use crate::grade::Verifying;
use crate::progress::FinishedRun;
use crate::saved::{Learner, Saved};
use crate::{Grader, Pack, Proof, Stage};

/// The file as it is being made, a step at a time, so that a page can stay responsive.
pub struct HandIn {
    handed: Handed,
    packs: Vec<Pack>,
    /// The keys of the stages whose runs are still as the learner left them.
    waiting: Vec<String>,
    trimming: Option<Trimming>,
}

#[derive(Default)]
pub struct Handed {
    pub saved: Saved,
    /// What the learner wrote and a proof needs, as `Kind name`, a file's name or a command.
    pub own_writing: BTreeSet<String>,
    /// The keys of the stages whose runs proved them only until the values of Secrets were blanked.
    pub unproven: BTreeSet<String>,
    /// The keys of the stages whose runs lost something unchecked, because their pack is not loaded.
    pub without_pack: BTreeSet<String>,
}

/// The search for all that a run can do without: a group that it needs is halved.
struct Trimming {
    key: String,
    run: Run,
    grader: Grader,
    pieces: BTreeSet<Piece>,
    dropped: BTreeSet<Piece>,
    groups: Vec<Vec<Piece>>,
    trying: Option<(Try, Verifying)>,
    is_broken_by_blanking: bool,
}

/// What is being replayed.
enum Try {
    /// The blanked run without this group too.
    Without(Vec<Piece>),
    /// The run as the learner left it.
    Original,
}

impl HandIn {
    /// `packs` are those whose lessons the learner has.
    pub fn new(learner: &Learner, packs: Vec<Pack>, now_ms: u64) -> Self {
        let learner = Learner { packs: Vec::new(), drills: Default::default(), ..learner.clone() };
        let finished = learner.progress.stages.iter().filter(|(_, stage)| stage.finished_run.is_some());
        let waiting = finished.map(|(key, _)| key.clone()).collect();
        let saved = Saved { learner, work: BTreeMap::new(), saved_at_ms: Some(now_ms) };
        Self { handed: Handed { saved, ..Handed::default() }, packs, waiting, trimming: None }
    }

    /// Takes one step, and says whether any is left.
    pub fn advance(&mut self) -> bool {
        if let Some(done) = self.trimming.take_if(|trimming| !trimming.advance()) {
            let trimmed = done.run.without(&done.dropped);
            let kept = done.pieces.difference(&done.dropped);
            self.handed.own_writing.extend(kept.filter_map(|piece| piece.name(&trimmed)));
            self.set_run(&done.key, trimmed.to_yaml());
            self.handed.unproven.extend(done.is_broken_by_blanking.then_some(done.key));
        } else if self.trimming.is_none() {
            let Some(key) = self.waiting.pop() else { return false };
            self.begin(key);
        }
        true
    }

    /// Does whatever is left.
    pub fn finish(mut self) -> Handed {
        while self.advance() {}
        self.handed
    }

    fn begin(&mut self, key: String) {
        let Some(finished) = self.finished_run(&key).cloned() else { return };
        // What cannot be read proves nothing, and may hold anything.
        let Ok(scenario) = Scenario::parse(&finished.scenario) else { return self.set_run(&key, String::new()) };
        let mut run = Run::new(scenario);
        if run.can_go_whole() {
            return;
        }
        let Some((pack, stage)) = self.stage(&key) else {
            self.set_run(&key, run.bare());
            // The course has lost the stage for good, and no pack would bring it back.
            let is_of_pack = key.split('/').next().is_some_and(|lesson_id| lesson_id.contains('.'));
            let lacks_pack = is_of_pack && self.pack_of(&key).is_none();
            return self.handed.without_pack.extend(lacks_pack.then_some(key));
        };
        if stage.edition != finished.edition {
            return self.set_run(&key, run.bare());
        }
        run.take_lesson(pack, &stage);
        if run.can_go_whole() {
            return;
        }
        let Ok(grader) = Grader::new(stage) else { return self.set_run(&key, run.bare()) };
        let pieces = run.pieces();
        let (groups, dropped) = (vec![pieces.iter().cloned().collect()], BTreeSet::new());
        self.trimming =
            Some(Trimming { key, run, grader, pieces, dropped, groups, trying: None, is_broken_by_blanking: false });
    }

    fn pack_of(&self, key: &str) -> Option<&Pack> {
        let (lesson_id, _) = key.split_once('/')?;
        self.packs.iter().find(|pack| pack.entries().any(|entry| entry.id == lesson_id))
    }

    fn stage(&self, key: &str) -> Option<(&Pack, Rc<Stage>)> {
        let (lesson_id, stage_id) = key.split_once('/')?;
        let pack = self.pack_of(key)?;
        Some((pack, pack.lesson(lesson_id).ok()?.stages.into_iter().find(|stage| stage.id == stage_id)?))
    }

    fn finished_run(&mut self, key: &str) -> Option<&mut FinishedRun> {
        self.handed.saved.learner.progress.stages.get_mut(key)?.finished_run.as_mut()
    }

    fn set_run(&mut self, key: &str, scenario: String) {
        if let Some(finished) = self.finished_run(key) {
            finished.scenario = scenario;
        }
    }
}

impl Trimming {
    /// Takes one step, and says whether any is left.
    fn advance(&mut self) -> bool {
        let Some((_, verifying)) = &mut self.trying else {
            self.trying = self.groups.pop().map(|group| {
                let without = self.run.without(&self.dropped.iter().chain(&group).cloned().collect());
                (Try::Without(group), Verifying::new(&without.to_yaml()))
            });
            return self.trying.is_some();
        };
        let Some(proof) = verifying.advance(&mut self.grader) else { return true };
        let Some((Try::Without(mut group), _)) = self.trying.take() else {
            self.is_broken_by_blanking = proof == Proof::Finished;
            return true;
        };
        let was_everything = group.len() == self.pieces.len();
        if proof == Proof::Finished {
            self.dropped.extend(group);
        } else if group.is_empty() {
            // It proves nothing even when it is whole.
            self.dropped.clone_from(&self.pieces);
            self.groups.clear();
            self.trying = Some((Try::Original, Verifying::new(&self.run.scenario.to_yaml())));
        } else {
            if group.len() > 1 {
                let half = group.split_off(group.len() / 2);
                self.groups.extend([half, group]);
            }
            self.groups.extend(was_everything.then(Vec::new));
        }
        true
    }
}
