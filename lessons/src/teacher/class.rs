//! The files that a class handed in, and the replays that say what each learner really finished.

use std::collections::BTreeMap;
use std::rc::Rc;

use sai_core::limits::CLASS_LEARNERS;
use sai_core::scenario::{Instruction, Scenario};

use crate::drills::replies;
use crate::grade::Verifying;
use crate::progress::{FinishedRun, Progress, StageProgress, stage_key};
use crate::saved::{Learner, Saved};
use crate::{Grader, Lesson, Pack, Proof, Stage};

/// Stages are judged by the teacher's own packs, never by one that came in a learner's file.
pub struct Class {
    pub(super) packs: Vec<Pack>,
    /// Those that anyone has begun, by their pack and their number in it.
    pub(super) lessons: BTreeMap<(usize, usize), Lesson>,
    /// By name.
    pub(super) learners: Vec<Handed>,
    /// Files that look like earlier copies of a learner's. They are not counted, unless the teacher says so.
    copies: Vec<Handed>,
    notes: Vec<String>,
    /// That of the stage whose runs are being replayed, with the stage's key.
    grader: Option<(String, Grader)>,
    /// The run whose replay was interrupted.
    unfinished: Option<(String, Verifying)>,
}

/// What one learner handed in.
pub(super) struct Handed {
    pub name: String,
    file_name: String,
    began_at_ms: Option<u64>,
    pub progress: Progress,
    /// By stage key. A claim that is still to be replayed has none.
    pub findings: BTreeMap<String, Finding>,
}

/// What became of the claim to have finished a stage.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Finding {
    Replayed(Proof),
    /// It counts. The rules that it was finished by are gone, so no replay can check it.
    OlderEdition,
}

impl Class {
    pub fn new(packs: Vec<Pack>) -> Self {
        Self {
            packs,
            lessons: BTreeMap::new(),
            learners: Vec::new(),
            copies: Vec::new(),
            notes: Vec::new(),
            grader: None,
            unfinished: None,
        }
    }

    pub fn learner_count(&self) -> usize {
        self.learners.len()
    }

    /// How many files were left out or taken for copies.
    pub fn note_count(&self) -> usize {
        self.notes.len() + self.copies.len()
    }

    /// Judges every file again, if these are not the packs that it has.
    pub fn set_packs(&mut self, packs: Vec<Pack>) {
        if packs != self.packs {
            let earlier = std::mem::replace(self, Self::new(packs));
            (self.copies, self.notes) = (earlier.copies, earlier.notes);
            earlier.learners.into_iter().for_each(|handed| self.count(handed));
        }
    }

    /// What the teacher should know about the files: what was left out and why, and who shares a name.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = self.notes.clone();
        for (handed, label) in self.learners.iter().zip(self.labels()) {
            let known = self.stages().filter(|(key, ..)| handed.progress.stages.contains_key(key)).count();
            let unknown = handed.progress.stages.len().saturating_sub(known + replies(&handed.progress).count());
            if unknown > 0 {
                let remedy = "레슨 지도에서 그 레슨 묶음을 열고 돌아오면 셉니다.";
                notes.push(format!(
                    "{}: 이 브라우저에 없는 실습 {unknown}개는 세지 않았습니다. {remedy}",
                    handed.file_name
                ));
            }
            if label != handed.name {
                notes.push(format!(
                    "{}: 이름이 같은 사람이 있어서 따로 셉니다. 표의 이름은 ‘{label}’입니다.",
                    handed.file_name
                ));
            }
        }
        notes
    }

    /// A sentence for each file that is taken for an earlier copy.
    pub fn copies(&self) -> Vec<String> {
        let said = |Handed { file_name, name, .. }: &Handed| {
            format!("{file_name}: {name} 님의 다른 파일에 이 기록이 모두 들어 있어서 한 사람으로 셉니다.")
        };
        self.copies.iter().map(said).collect()
    }

    /// Counts one of [`Self::copies`] as another person's.
    pub fn count_apart(&mut self, index: usize) {
        if index < self.copies.len() {
            let handed = self.copies.remove(index);
            self.count(handed);
        }
    }

    /// Notes something about a file.
    pub fn note(&mut self, file_name: &str, text: &str) {
        self.notes.push(format!("{file_name}: {text}"));
    }

    /// Takes each export that a file holds. One that cannot be used becomes a note, and harms no other.
    pub fn add(&mut self, file_name: &str, bytes: &[u8]) {
        let exports = Saved::all_in_file(bytes);
        let is_alone = exports.len() == 1;
        for (number, export) in (1..).zip(exports) {
            let file_name = if is_alone { file_name.to_owned() } else { format!("{file_name}의 {number}번째 글") };
            match export {
                Ok(saved) => self.add_learner(Handed::new(file_name, saved.learner)),
                Err(why) => self.note(&file_name, &why.to_string()),
            }
        }
    }

    fn add_learner(&mut self, handed: Handed) {
        if self.learners.iter().any(|known| known.continues(&handed)) {
            return self.copies.push(handed);
        }
        self.copies.extend(self.learners.extract_if(.., |known| handed.continues(known)).take(1));
        self.count(handed);
    }

    fn count(&mut self, handed: Handed) {
        if self.learners.len() >= CLASS_LEARNERS {
            let text = format!("한 번에 {CLASS_LEARNERS}명까지 봅니다. 표를 비우고 나눠서 넣으세요.");
            return self.note(&handed.file_name, &text);
        }
        self.load_lessons(&handed.progress);
        let place = self.learners.partition_point(|known| known.name <= handed.name);
        self.learners.insert(place, Handed { findings: BTreeMap::new(), ..handed });
    }

    /// The name of each learner in the tables. Those who share one are numbered.
    pub(super) fn labels(&self) -> Vec<String> {
        let label = |namesakes: &[Handed]| match namesakes {
            [alone] => vec![alone.name.clone()],
            _ => (1..).zip(namesakes).map(|(number, handed)| format!("{} ({number})", handed.name)).collect(),
        };
        self.learners.chunk_by(|a, b| a.name == b.name).flat_map(label).collect()
    }

    /// How many claims of a finished stage are still to be replayed.
    pub fn unverified(&self) -> usize {
        self.stages().map(|(key, ..)| self.learners.iter().filter_map(|handed| handed.claim(&key)).count()).sum()
    }

    /// Replays one run, or until `has_time` says no: the next call goes on from there. Returns whether there was one.
    pub fn verify_while(&mut self, has_time: &mut dyn FnMut() -> bool) -> bool {
        let next = self.stages().find_map(|(key, _, _, stage)| {
            let run = self.learners.iter().find_map(|handed| handed.claim(&key))?.to_owned();
            Some((key, stage.clone(), run))
        });
        let Some((key, stage, run)) = next else {
            (self.grader, self.unfinished) = (None, None);
            return false;
        };
        if run.edition < stage.edition && has_actions(&run.scenario) {
            self.note_finding(&key, &run, Finding::OlderEdition);
            return true;
        }
        if self.grader.as_ref().is_none_or(|(known, _)| *known != key) {
            self.grader = Grader::new(stage).ok().map(|grader| (key.clone(), grader));
            self.unfinished = None;
        }
        let begun = self.unfinished.take().filter(|(begun, _)| *begun == run.scenario);
        let mut verifying = begun.map_or_else(|| Verifying::new(&run.scenario), |(_, verifying)| verifying);
        let proof = loop {
            match self.grader.as_mut().map_or(Some(Proof::OtherStart), |(_, grader)| verifying.advance(grader)) {
                Some(proof) => break proof,
                None if has_time() => {}
                None => {
                    self.unfinished = Some((run.scenario, verifying));
                    return true;
                }
            }
        };
        self.note_finding(&key, &run, Finding::Replayed(proof));
        true
    }

    fn note_finding(&mut self, key: &str, run: &FinishedRun, finding: Finding) {
        let is_same = |claim: &FinishedRun| claim.edition == run.edition && claim.scenario == run.scenario;
        for handed in self.learners.iter_mut().filter(|handed| handed.claim(key).is_some_and(is_same)) {
            handed.findings.insert(key.to_owned(), finding);
        }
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
    fn new(file_name: String, learner: Learner) -> Self {
        let Learner { name, began_at_ms, progress, .. } = learner;
        let name = if name.is_empty() { format!("이름 없음({file_name})") } else { name };
        Self { name, file_name, began_at_ms, progress, findings: BTreeMap::new() }
    }

    pub fn record(&self, key: &str) -> Option<&StageProgress> {
        self.progress.stages.get(key)
    }

    pub fn has_finished(&self, key: &str) -> bool {
        matches!(self.findings.get(key), Some(Finding::Replayed(Proof::Finished) | Finding::OlderEdition))
    }

    pub fn has_finished_older(&self, key: &str) -> bool {
        self.findings.get(key) == Some(&Finding::OlderEdition)
    }

    /// The run by which the learner claims a stage, until it has been looked at.
    fn claim(&self, key: &str) -> Option<&FinishedRun> {
        self.record(key)?.finished_run.as_ref().filter(|_| !self.findings.contains_key(key))
    }

    /// Whether this is a later copy of that file. Two people can share a name, and even all their answers.
    fn continues(&self, earlier: &Handed) -> bool {
        let is_other_record = self.began_at_ms.zip(earlier.began_at_ms).is_some_and(|(ours, theirs)| ours != theirs);
        self.name == earlier.name && !is_other_record && self.progress.covers(&earlier.progress)
    }
}

fn has_actions(run: &str) -> bool {
    Scenario::parse(run).is_ok_and(|run| run.steps.iter().any(|step| matches!(step, Instruction::Act { .. })))
}
