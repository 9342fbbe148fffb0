//! A finished run, cut into the lesson's part and the pieces that the learner brought in.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::LazyLock;

use regex_lite::Regex;
use sai_core::action::Action;
use sai_core::scenario::{Instruction, Scenario};
use sai_lang::json::Json;
use sai_lang::yaml;

use super::public::Public;
use crate::saved::privacy::revision::{follow_names, left_out};
use crate::saved::privacy::secrets::{Secrets, WORD, pattern};
use crate::saved::privacy::{documents, has_separator, names, separator_of};
use crate::{Pack, Stage};

const LEFT_OUT: &str = "완료를 확인하는 데 필요 없어서 담지 않았습니다.";
/// With more new lines than these, a manifest of the lesson's counts as the learner's own.
const EDITED_LINES: usize = 12;

static MESSAGE: LazyLock<Regex> = LazyLock::new(|| pattern(&format!(r"(\s(?:-a?m|--message)[=\s]*){WORD}")));

/// Something of the learner's own in a run.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Piece {
    Document {
        file: String,
        text: String,
    },
    /// A version of one of the lesson's documents, with words that are not public.
    Version {
        file: String,
        text: String,
    },
    /// A comment line in one of the lesson's documents.
    Comment(String),
    /// The place of an action that holds free text: a command with such words or that did nothing, or a change of the world.
    Action(usize),
    /// The place of a commit, for its message.
    Message(usize),
}

/// One run, and the lesson's part of it.
pub(super) struct Run {
    pub scenario: Scenario,
    /// How many instructions belong to the set-up.
    given: usize,
    /// Each version of a file that the lesson gave, by name.
    given_texts: BTreeMap<String, Vec<Rc<str>>>,
    /// A value that stands in it is not blanked: the run may need it, and a lesson may say what to put into a Secret.
    public: Public,
}

impl Run {
    /// Until [`Self::take_lesson`], only the files that it starts with count as the lesson's.
    pub fn new(scenario: Scenario) -> Self {
        let given_texts = scenario.files.iter().map(|(name, text)| (name.clone(), vec![text.clone()])).collect();
        let mut public = Public::default();
        scenario.files.iter().flat_map(|(name, text)| [name.as_str(), &**text]).for_each(|text| public.add(text));
        public.add(&scenario.world.settings().to_string());
        Self { scenario, given: 0, given_texts, public }
    }

    pub fn take_lesson(&mut self, pack: &Pack, stage: &Stage) {
        if !pack.is_built_in() {
            self.public.add(&pack.to_bundle());
        }
        [&stage.situation, &stage.task].into_iter().chain(&stage.hints).for_each(|text| self.public.add(text));
        let Ok(start) = stage.start() else { return };
        let set_up = start.steps().iter().filter_map(|step| step.action());
        let played = self.scenario.steps.iter().enumerate().filter_map(|(at, step)| Some((at, action_of(step)?)));
        for ((at, action), _) in played.zip(set_up).take_while(|((_, played), given)| played == given) {
            self.given = at + 1;
            if let Action::Run(text) | Action::Write { text, .. } | Action::Edit { with: text, .. } = action {
                self.public.add(text);
            }
            if let Action::Write { file, text } = action {
                self.given_texts.entry(file.clone()).or_default().push(text.as_str().into());
            }
        }
    }

    fn own_steps(&self) -> impl Iterator<Item = (usize, &Instruction)> + Clone {
        self.scenario.steps.iter().enumerate().skip(self.given)
    }

    /// Whether it holds nothing to take out, and nothing to blank.
    pub fn can_go_whole(&self) -> bool {
        self.pieces().is_empty() && self.revised(&BTreeSet::new()) == self.scenario
    }

    /// Without any piece, for a run that cannot be checked.
    pub fn bare(&self) -> String {
        self.without(&self.pieces()).to_yaml()
    }

    pub fn pieces(&self) -> BTreeSet<Piece> {
        let mut pieces = BTreeSet::new();
        for (at, instruction) in self.own_steps() {
            let Instruction::Act { action, fails, .. } = instruction else { continue };
            match action {
                Action::Write { file, text } => {
                    for document in documents(text) {
                        if self.is_given(file, document) {
                            let is_own = |line: &&str| !self.given_texts[file].iter().any(|given| given.contains(line));
                            let (comments, lines): (Vec<_>, Vec<_>) =
                                document.lines().map(str::trim).filter(is_own).partition(|line| line.starts_with('#'));
                            pieces.extend(comments.into_iter().map(|line| Piece::Comment(line.to_owned())));
                            if !lines.iter().all(|line| self.public.has_words(line)) {
                                pieces.insert(Piece::Version { file: file.clone(), text: document.to_owned() });
                            }
                        } else {
                            pieces.insert(Piece::Document { file: file.clone(), text: document.to_owned() });
                        }
                    }
                }
                Action::Run(line) if *fails || line.trim_start().starts_with('#') => pieces.extend([Piece::Action(at)]),
                Action::Run(line) if self.public.has_line(line) => {}
                Action::Run(line) => {
                    let neutral = without_message(line);
                    pieces.extend((neutral != *line).then_some(Piece::Message(at)));
                    pieces.extend((!self.public.has_words(&neutral)).then_some(Piece::Action(at)));
                }
                Action::Edit { with, .. } if !self.public.has_words(with) => pieces.extend([Piece::Action(at)]),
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

    pub fn without(&self, dropped: &BTreeSet<Piece>) -> Scenario {
        let mut revised = self.revised(dropped);
        if revised != self.scenario {
            follow_names(&self.scenario, &mut revised);
        }
        revised
    }

    /// The run in which each dropped version repeats the one before it. A comment keeps it a change that Git commits.
    fn without_versions(&self, dropped: &BTreeSet<Piece>) -> Scenario {
        let mut revised = self.scenario.clone();
        let mut latest = BTreeMap::new();
        for (file, texts) in &self.given_texts {
            let given = texts.iter().flat_map(|text| documents(text));
            latest.extend(given.map(|document| ((file.clone(), object_in(document)), document.to_owned())));
        }
        for (at, instruction) in revised.steps.iter_mut().enumerate().skip(self.given) {
            let Instruction::Act { action: Action::Write { file, text }, .. } = instruction else { continue };
            let version = |document: &str| {
                let place = (file.clone(), object_in(document));
                let is_dropped = dropped.contains(&Piece::Version { file: file.clone(), text: document.to_owned() });
                if let Some(before) = latest.get(&place).filter(|_| is_dropped) {
                    let lines: Vec<_> = before.lines().skip(usize::from(has_separator(before))).collect();
                    return format!("{}{}\n# {LEFT_OUT} ({at})\n", separator_of(document), lines.join("\n"));
                }
                if self.is_given(file, document) {
                    latest.insert(place, document.to_owned());
                }
                document.to_owned()
            };
            *text = documents(text).into_iter().map(version).collect();
        }
        revised
    }

    fn revised(&self, dropped: &BTreeSet<Piece>) -> Scenario {
        let mut secrets = Secrets::apart_from(self.public.text().to_owned());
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
        let has_versions = dropped.iter().any(|piece| matches!(piece, Piece::Version { .. }));
        let mut revised = if has_versions { self.without_versions(dropped) } else { self.scenario.clone() };
        let written = revised.steps.iter().skip(self.given).filter_map(|step| match action_of(step)? {
            Action::Write { file, text } => Some((file, remains(file, text))).filter(|(_, text)| !text.is_empty()),
            _ => None,
        });
        for (file, text) in given.chain(written).filter(|_| !dropped.is_empty()) {
            gone.retain(|word| word != file && !names(&text, word));
        }

        for (at, instruction) in revised.steps.iter_mut().enumerate().skip(self.given) {
            let Instruction::Act { action, .. } = instruction else { continue };
            let is_left_out = match action {
                _ if dropped.contains(&Piece::Action(at)) => true,
                Action::Write { file, text } => {
                    *text = remains(file, text);
                    text.is_empty() && dropped.iter().any(|piece| piece.is_in(file))
                }
                Action::Remove { file } => gone.contains(file),
                Action::Run(line) => {
                    if dropped.contains(&Piece::Message(at)) {
                        *line = without_message(line);
                    }
                    gone.iter().any(|word| names(line, word))
                }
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
    /// What the learner is told of it, as it stands in the run that goes.
    pub fn name(&self, trimmed: &Scenario) -> Option<String> {
        match self {
            Self::Document { file, text } | Self::Version { file, text } => {
                Some(object_in(text).map_or_else(|| file.clone(), |(kind, name)| format!("{kind} {name}")))
            }
            Self::Action(at) | Self::Message(at) => match action_of(&trimmed.steps[*at])? {
                Action::Run(line) if !line.starts_with('#') => Some(line.clone()),
                _ => None,
            },
            Self::Comment(_) => None,
        }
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

fn without_message(line: &str) -> String {
    let is_commit = line.split_whitespace().take(2).eq(["git", "commit"]);
    if is_commit { MESSAGE.replace_all(line, "${1}commit").into_owned() } else { line.to_owned() }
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
