//! The file for the teacher: progress, and of each finished run only what its proof needs.
//!
//! Whatever the learner brought into a run is taken out, and comes back only if the run proves nothing without it.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use sai_core::action::Action;
use sai_core::json::Json;
use sai_core::scenario::{Instruction, Scenario};
use sai_core::yaml;

use super::revision::{follow_names, left_out};
use super::secrets::Secrets;
use super::{documents, names};
use crate::grade::Verifying;
use crate::progress::FinishedRun;
use crate::saved::{Learner, Saved};
use crate::{Grader, Pack, Proof, Stage};

const LEFT_OUT: &str = "완료를 확인하는 데 필요 없어서 담지 않았습니다.";
/// With more new lines than these, a manifest of the lesson's counts as the learner's own.
const EDITED_LINES: usize = 12;

/// The file as it is being made, a step at a time, so that a page can stay responsive.
pub struct HandIn {
    handed: Handed,
    packs: Vec<Pack>,
    /// The keys of the stages whose runs are still as the learner left them.
    waiting: Vec<String>,
    trimming: Option<Trimming>,
}

pub struct Handed {
    pub saved: Saved,
    /// What the learner wrote and a proof needs, as `Kind name` or a file's name.
    pub own_writing: BTreeSet<String>,
}

/// Something of the learner's own in a run.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Piece {
    Document {
        file: String,
        text: String,
    },
    /// A comment line in one of the lesson's documents.
    Comment(String),
    /// The place of an action that holds free text: a command that did nothing, or a change of the world.
    Action(usize),
}

/// One run, and the lesson's part of it.
struct Run {
    scenario: Scenario,
    /// How many instructions belong to the set-up.
    given: usize,
    /// Each version of a file that the lesson gave, by name.
    given_texts: BTreeMap<String, Vec<Rc<str>>>,
    /// The text of a teacher's pack, which may tell the learner what to put into a Secret.
    public: String,
}

/// The search for all that a run can do without: a group that it needs is halved.
struct Trimming {
    key: String,
    run: Run,
    grader: Grader,
    pieces: BTreeSet<Piece>,
    dropped: BTreeSet<Piece>,
    groups: Vec<Vec<Piece>>,
    /// The group that is being tried, and the replay without it.
    trying: Option<(Vec<Piece>, Verifying)>,
}

impl HandIn {
    /// `packs` are those whose lessons the learner has.
    pub fn new(learner: &Learner, packs: Vec<Pack>, now_ms: u64) -> Self {
        let learner = Learner { packs: Vec::new(), ..learner.clone() };
        let finished = learner.progress.stages.iter().filter(|(_, stage)| stage.finished_run.is_some());
        let waiting = finished.map(|(key, _)| key.clone()).collect();
        let saved = Saved { learner, work: BTreeMap::new(), saved_at_ms: Some(now_ms) };
        Self { handed: Handed { saved, own_writing: BTreeSet::new() }, packs, waiting, trimming: None }
    }

    /// Takes one step, and says whether any is left.
    pub fn advance(&mut self) -> bool {
        if let Some(done) = self.trimming.take_if(|trimming| !trimming.advance()) {
            self.handed.own_writing.extend(done.pieces.difference(&done.dropped).filter_map(Piece::name));
            self.set_run(&done.key, done.run.without(&done.dropped));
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
        if run.pieces().is_empty() && run.revised(&BTreeSet::new()) == run.scenario {
            return;
        }
        let stage = self.stage(&key).filter(|(_, stage)| stage.edition == finished.edition);
        let Some((pack, stage)) = stage else { return self.set_run(&key, run.without(&run.pieces())) };
        run.public = if pack.is_built_in() { String::new() } else { pack.to_bundle() };
        run.take_set_up(&stage);
        let pieces = run.pieces();
        match Grader::new(stage).ok().filter(|_| !pieces.is_empty()) {
            None => self.set_run(&key, run.without(&pieces)),
            Some(grader) => {
                let groups = vec![pieces.iter().cloned().collect()];
                self.trimming =
                    Some(Trimming { key, run, grader, pieces, dropped: BTreeSet::new(), groups, trying: None });
            }
        }
    }

    fn stage(&self, key: &str) -> Option<(&Pack, Rc<Stage>)> {
        let (lesson_id, stage_id) = key.split_once('/')?;
        let pack = self.packs.iter().find(|pack| pack.entries().any(|entry| entry.id == lesson_id))?;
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
                (group, Verifying::new(&without))
            });
            return self.trying.is_some();
        };
        let Some(proof) = verifying.advance(&mut self.grader) else { return true };
        let Some((mut group, _)) = self.trying.take() else { return true };
        let was_everything = group.len() == self.pieces.len();
        if proof == Proof::Finished {
            self.dropped.extend(group);
        } else if group.is_empty() {
            // It proves nothing even when it is whole.
            self.dropped.clone_from(&self.pieces);
            self.groups.clear();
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

impl Run {
    /// Until [`Self::take_set_up`], only the files that it starts with count as the lesson's.
    fn new(scenario: Scenario) -> Self {
        let given_texts = scenario.files.iter().map(|(name, text)| (name.clone(), vec![text.clone()])).collect();
        Self { scenario, given: 0, given_texts, public: String::new() }
    }

    fn take_set_up(&mut self, stage: &Stage) {
        let Ok(start) = stage.start() else { return };
        let set_up = start.steps().iter().filter_map(|step| step.action());
        let played = self.scenario.steps.iter().enumerate().filter_map(|(at, step)| Some((at, action_of(step)?)));
        for ((at, action), _) in played.zip(set_up).take_while(|((_, played), given)| played == given) {
            self.given = at + 1;
            if let Action::Write { file, text } = action {
                self.given_texts.entry(file.clone()).or_default().push(text.as_str().into());
            }
        }
    }

    fn own_steps(&self) -> impl Iterator<Item = (usize, &Instruction)> + Clone {
        self.scenario.steps.iter().enumerate().skip(self.given)
    }

    fn pieces(&self) -> BTreeSet<Piece> {
        let mut pieces = BTreeSet::new();
        for (at, instruction) in self.own_steps() {
            let Instruction::Act { action, fails, .. } = instruction else { continue };
            match action {
                Action::Write { file, text } => {
                    for document in documents(text) {
                        if self.is_given(file, document) {
                            let is_own = |line: &&str| !self.given_texts[file].iter().any(|given| given.contains(line));
                            let comments = document.lines().map(str::trim).filter(|line| line.starts_with('#'));
                            pieces.extend(comments.filter(is_own).map(|line| Piece::Comment(line.to_owned())));
                        } else {
                            pieces.insert(Piece::Document { file: file.clone(), text: document.to_owned() });
                        }
                    }
                }
                Action::Run(line) if *fails || line.trim_start().starts_with('#') => pieces.extend([Piece::Action(at)]),
                Action::World(_) => pieces.extend([Piece::Action(at)]),
                _ => {}
            }
        }
        pieces
    }

    /// Whether it is a document that the lesson gave in this file, edited as a task asks.
    fn is_given(&self, file: &str, document: &str) -> bool {
        let mut given = self.given_texts.get(file).into_iter().flatten().flat_map(|text| documents(text));
        let object = object_in(document);
        given.any(|given| {
            let new_lines = || document.lines().filter(|line| !given.contains(line.trim())).count();
            given == document || object.is_some() && object == object_in(given) && new_lines() <= EDITED_LINES
        })
    }

    fn without(&self, dropped: &BTreeSet<Piece>) -> String {
        let mut revised = self.revised(dropped);
        if revised != self.scenario {
            follow_names(&self.scenario, &mut revised);
        }
        revised.to_yaml()
    }

    fn revised(&self, dropped: &BTreeSet<Piece>) -> Scenario {
        let mut secrets = Secrets::apart_from(self.public.clone());
        secrets.learn(self.own_steps().filter_map(|(_, step)| action_of(step)));
        let remains = |file: &str, text: &str| -> String {
            let piece = |text: &str| Piece::Document { file: file.to_owned(), text: text.to_owned() };
            let kept = documents(text).into_iter().filter(|text| !dropped.contains(&piece(text)));
            let lines = kept.flat_map(|text| text.split_inclusive('\n'));
            lines.filter(|line| !dropped.contains(&Piece::Comment(line.trim().to_owned()))).collect()
        };
        // The files and objects of which nothing is left. A command that names one would only give its name away.
        let mut gone: BTreeSet<String> = dropped.iter().flat_map(Piece::words).collect();
        let given =
            self.given_texts.iter().flat_map(|(file, texts)| texts.iter().map(move |text| (file, text.to_string())));
        let written = self.own_steps().filter_map(|(_, step)| match action_of(step)? {
            Action::Write { file, text } => Some((file, remains(file, text))).filter(|(_, text)| !text.is_empty()),
            _ => None,
        });
        for (file, text) in given.chain(written).filter(|_| !dropped.is_empty()) {
            gone.retain(|word| word != file && !names(&text, word));
        }

        let mut revised = self.scenario.clone();
        for (at, instruction) in revised.steps.iter_mut().enumerate().skip(self.given) {
            let Instruction::Act { action, .. } = instruction else { continue };
            let is_left_out = match action {
                _ if dropped.contains(&Piece::Action(at)) => true,
                Action::Write { file, text } => {
                    *text = remains(file, text);
                    text.is_empty() && dropped.iter().any(|piece| piece.is_in(file))
                }
                Action::Remove { file } => gone.contains(file),
                Action::Run(line) => gone.iter().any(|word| names(line, word)),
                _ => false,
            };
            if is_left_out {
                *instruction = left_out(LEFT_OUT);
            } else {
                *action = secrets.blank_action(action);
            }
        }
        revised
    }
}

impl Piece {
    /// What the learner is told of it.
    fn name(&self) -> Option<String> {
        let Self::Document { file, text } = self else { return None };
        Some(object_in(text).map_or_else(|| file.clone(), |(kind, name)| format!("{kind} {name}")))
    }

    /// The names by which a command could mean it.
    fn words(&self) -> Vec<String> {
        let Self::Document { file, text } = self else { return Vec::new() };
        object_in(text)
            .map(|(_, name)| name)
            .filter(|name| !name.is_empty())
            .into_iter()
            .chain([file.clone()])
            .collect()
    }

    fn is_in(&self, wanted: &str) -> bool {
        matches!(self, Self::Document { file, .. } if file == wanted)
    }
}

fn action_of(instruction: &Instruction) -> Option<&Action> {
    if let Instruction::Act { action, .. } = instruction { Some(action) } else { None }
}

/// The kind and the name that a document declares.
fn object_in(document: &str) -> Option<(String, String)> {
    let object = yaml::parse(document).ok()?.pop()?.value;
    let name = format!("{}{}", object.name(), object.text("metadata.generateName"));
    object.has("kind").then(|| (object.kind().to_owned(), name))
}
