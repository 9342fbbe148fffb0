//! The files that a class handed in, and the replays that say what each learner really finished.

use std::collections::BTreeMap;
use std::rc::Rc;

use sai_core::limits::CLASS_LEARNERS;

use crate::grade::Verifying;
use crate::progress::{Progress, StageProgress, stage_key};
use crate::saved::Saved;
use crate::{Grader, Lesson, Pack, Proof, Stage};

/// Stages are judged by the teacher's own packs, never by one that came in a learner's file.
pub struct Class {
    packs: Vec<Pack>,
    /// Those that anyone has begun, by their pack and their number in it.
    pub(super) lessons: BTreeMap<(usize, usize), Lesson>,
    /// By name.
    pub(super) learners: Vec<Handed>,
    notes: Vec<String>,
    /// That of the stage whose runs are being replayed, with the stage's key.
    grader: Option<(String, Grader)>,
    /// The run whose replay was interrupted.
    unfinished: Option<(String, Verifying)>,
}

/// What one learner handed in.
pub(super) struct Handed {
    pub name: String,
    pub progress: Progress,
    /// By stage key. A claim that is still to be replayed has none.
    pub proofs: BTreeMap<String, Proof>,
}

impl Class {
    pub fn new(packs: Vec<Pack>) -> Self {
        Self {
            packs,
            lessons: BTreeMap::new(),
            learners: Vec::new(),
            notes: Vec::new(),
            grader: None,
            unfinished: None,
        }
    }

    pub fn learner_count(&self) -> usize {
        self.learners.len()
    }

    /// What the teacher should know about the files: which were left out, and why.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// Notes something about a file.
    pub fn note(&mut self, file_name: &str, text: &str) {
        self.notes.push(format!("{file_name}: {text}"));
    }

    /// Takes an exported file. One that cannot be used becomes a note, and harms no other.
    pub fn add(&mut self, file_name: &str, bytes: &[u8]) {
        let learner = match Saved::from_export(bytes) {
            Ok(saved) => saved.learner,
            Err(why) => return self.note(file_name, &why.to_string()),
        };
        let name = if learner.name.is_empty() { format!("이름 없음({file_name})") } else { learner.name };
        let handed = Handed { name, progress: learner.progress, proofs: BTreeMap::new() };

        // Two people can share a name. Only a file that holds all of another is a later copy of it.
        let is_copy = |known: &Handed| {
            known.name == handed.name
                && (covers(&known.progress, &handed.progress) || covers(&handed.progress, &known.progress))
        };
        if let Some(index) = self.learners.iter().position(is_copy) {
            self.note(file_name, &format!("{} 님의 파일이 이미 있어서 더 많이 진행한 쪽만 셉니다.", handed.name));
            if covers(&self.learners[index].progress, &handed.progress) {
                return;
            }
            self.learners.remove(index);
        } else if self.learners.len() >= CLASS_LEARNERS {
            return self
                .note(file_name, &format!("한 번에 {CLASS_LEARNERS}명까지 봅니다. 표를 비우고 나눠서 넣으세요."));
        } else if self.learners.iter().any(|known| known.name == handed.name) {
            self.note(file_name, &format!("{} 님과 이름은 같지만 기록이 달라서 따로 셉니다.", handed.name));
        }

        self.load_lessons(&handed.progress);
        let known = self.stages().filter(|(key, ..)| handed.progress.stages.contains_key(key)).count();
        let unknown = handed.progress.stages.len().saturating_sub(known);
        if unknown > 0 {
            let remedy = "레슨 지도에서 그 레슨 묶음을 연 뒤 다시 넣으세요.";
            self.note(file_name, &format!("이 브라우저에 없는 실습 {unknown}개는 세지 않았습니다. {remedy}"));
        }
        let place = self.learners.partition_point(|known| known.name <= handed.name);
        self.learners.insert(place, handed);
    }

    /// How many claims of a finished stage are still to be replayed.
    pub fn unverified(&self) -> usize {
        self.stages().map(|(key, ..)| self.learners.iter().filter_map(|handed| handed.claim(&key)).count()).sum()
    }

    /// Replays one run, so that the caller can yield between two. Returns whether there was one.
    pub fn verify_next(&mut self) -> bool {
        self.verify_while(&mut || true)
    }

    /// Like [`Self::verify_next`], but it stops when `has_time` says no, and the next call goes on from there.
    pub fn verify_while(&mut self, has_time: &mut dyn FnMut() -> bool) -> bool {
        let next = self.stages().find_map(|(key, _, _, stage)| {
            let run = self.learners.iter().find_map(|handed| handed.claim(&key))?.to_owned();
            Some((key, stage.clone(), run))
        });
        let Some((key, stage, run)) = next else {
            (self.grader, self.unfinished) = (None, None);
            return false;
        };
        if self.grader.as_ref().is_none_or(|(known, _)| *known != key) {
            self.grader = Grader::new(stage).ok().map(|grader| (key.clone(), grader));
            self.unfinished = None;
        }
        let begun = self.unfinished.take().filter(|(begun, _)| *begun == run);
        let mut verifying = begun.map_or_else(|| Verifying::new(&run), |(_, verifying)| verifying);
        let proof = loop {
            match self.grader.as_mut().map_or(Some(Proof::OtherStart), |(_, grader)| verifying.advance(grader)) {
                Some(proof) => break proof,
                None if has_time() => {}
                None => {
                    self.unfinished = Some((run, verifying));
                    return true;
                }
            }
        };
        for handed in self.learners.iter_mut().filter(|handed| handed.claim(&key) == Some(run.as_str())) {
            handed.proofs.insert(key.clone(), proof);
        }
        true
    }

    /// Each stage of the lessons that were begun, in order: its key, its lesson and its place in that.
    pub(super) fn stages(&self) -> impl Iterator<Item = (String, &Lesson, usize, &Rc<Stage>)> {
        self.lessons.values().flat_map(|lesson| {
            let stages = lesson.stages.iter().enumerate();
            stages.map(move |(index, stage)| (stage_key(&lesson.entry.id, &stage.id), lesson, index, stage))
        })
    }

    fn load_lessons(&mut self, progress: &Progress) {
        for (index, pack) in self.packs.iter().enumerate() {
            for entry in pack.entries() {
                let (place, prefix) = ((index, entry.number), stage_key(&entry.id, ""));
                if !self.lessons.contains_key(&place)
                    && progress.stages.keys().any(|key| key.starts_with(&prefix))
                    && let Ok(lesson) = pack.lesson(&entry.id)
                {
                    self.lessons.insert(place, lesson);
                }
            }
        }
    }
}

impl Handed {
    pub fn record(&self, key: &str) -> Option<&StageProgress> {
        self.progress.stages.get(key)
    }

    pub fn has_finished(&self, key: &str) -> bool {
        self.proofs.get(key) == Some(&Proof::Finished)
    }

    /// The run by which the learner claims a stage, until it has been replayed.
    fn claim(&self, key: &str) -> Option<&str> {
        self.record(key)?.finished_run.as_deref().filter(|_| !self.proofs.contains_key(key))
    }
}

/// Whether `later` could have grown out of `earlier`. Answers and finished runs never change once given.
fn covers(later: &Progress, earlier: &Progress) -> bool {
    let mut grown = earlier.clone();
    grown.merge(later);
    grown == *later
}
