//! A run, and the text that is being edited beside each of its branches.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::{Branch, Timeline};
use crate::action::Action;
use crate::cluster::Cluster;
use crate::step::{Outcome, Step};

/// Editor text that is not yet written to the run's files, by file name.
pub type Drafts = BTreeMap<String, String>;

static NO_DRAFTS: Drafts = Drafts::new();

#[derive(Clone, Debug, Default)]
struct BranchDrafts {
    shown: Drafts,
    /// As they were last typed at the branch's end. What is typed while rewound is meant for the branch to come.
    at_end: Drafts,
}

#[derive(Clone, Debug)]
struct Removed {
    index: usize,
    branch: Branch,
    drafts: BranchDrafts,
}

#[derive(Clone, Debug)]
pub struct Work {
    pub timeline: Timeline,
    /// The cursor came here by a run of many steps, so the step to explain is the last notable one.
    pub after_run: bool,
    /// The edition of its stage in which the run was begun, if that is not today's.
    pub other_edition: Option<u64>,
    /// How many actions, over all branches, came with the set-up. More of them, or a draft, is the learner's work.
    pub given_actions: usize,
    /// By branch. Branches past its end have none.
    drafts: Vec<BranchDrafts>,
    removed: Vec<Removed>,
}

impl Default for Work {
    fn default() -> Work {
        Work::new(Timeline::default())
    }
}

impl Work {
    pub fn new(timeline: Timeline) -> Work {
        let steps = timeline.branches().iter().flat_map(Branch::steps);
        let given_actions = steps.filter(|step| step.action().is_some()).count();
        Work { timeline, after_run: true, other_edition: None, given_actions, drafts: Vec::new(), removed: Vec::new() }
    }

    /// Those of the current branch.
    pub fn drafts(&self) -> &Drafts {
        self.drafts_of(self.timeline.branch_index())
    }

    pub fn drafts_of(&self, branch: usize) -> &Drafts {
        self.drafts.get(branch).map_or(&NO_DRAFTS, |drafts| &drafts.shown)
    }

    /// Those that the branch keeps when the text that was typed while rewound leaves it for a new one.
    pub fn drafts_at_end(&self, branch: usize) -> &Drafts {
        self.drafts.get(branch).map_or(&NO_DRAFTS, |drafts| &drafts.at_end)
    }

    pub fn set_drafts_at_end(&mut self, branch: usize, drafts: Drafts) {
        if let Some(own) = self.all_drafts().get_mut(branch) {
            own.at_end = drafts;
        }
    }

    /// An index that names no branch is ignored.
    pub fn set_drafts(&mut self, branch: usize, drafts: Drafts) {
        let is_rewound = branch == self.timeline.branch_index() && !self.timeline.is_at_end();
        if let Some(own) = self.all_drafts().get_mut(branch) {
            if !is_rewound {
                own.at_end = drafts.clone();
            }
            own.shown = drafts;
        }
    }

    /// Every file that the editor shows.
    pub fn file_names(&self) -> BTreeSet<&str> {
        self.timeline.cluster().files.keys().chain(self.drafts().keys()).map(String::as_str).collect()
    }

    /// A file's draft, or else its saved text.
    pub fn text_of(&self, name: &str) -> Option<&str> {
        self.drafts().get(name).map(String::as_str).or_else(|| self.saved_text(name))
    }

    pub(super) fn saved_text(&self, name: &str) -> Option<&str> {
        self.timeline.cluster().files.get(name).map(|text| &**text)
    }

    pub fn set_text(&mut self, name: &str, text: String) {
        let draft = (self.saved_text(name) != Some(&text)).then_some(text);
        self.set_draft(name, draft);
    }

    fn set_draft(&mut self, name: &str, draft: Option<String>) {
        let mut drafts = self.drafts().clone();
        match draft {
            Some(text) => drafts.insert(name.to_owned(), text),
            None => drafts.remove(name),
        };
        self.set_drafts(self.timeline.branch_index(), drafts);
    }

    /// `web.yaml`, or `web-2.yaml` if that is taken.
    pub fn free_name(&self, wanted: &str) -> String {
        let (stem, extension) = split_extension(wanted);
        let numbered = (2..).map(|number: usize| format!("{stem}-{number}{extension}"));
        std::iter::once(wanted.to_owned()).chain(numbered).find(|name| self.text_of(name).is_none()).unwrap_or_default()
    }

    /// The actions that would write the drafts into the run.
    pub fn unsaved(&self) -> Vec<Action> {
        let differing = self.drafts().iter().filter(|(file, text)| self.saved_text(file) != Some(text.as_str()));
        differing.map(|(file, text)| Action::Write { file: file.clone(), text: text.clone() }).collect()
    }

    /// Acts at the cursor. A draft that the run refuses stays a draft.
    pub fn act(&mut self, action: Action) -> Rc<Step> {
        self.fork();
        // A draft that says what the file says would hide what the action does to the file.
        self.drop_saved_drafts();
        let step = self.timeline.act(action);
        self.drop_saved_drafts();
        if let Some(Action::Remove { file }) = step.action() {
            self.set_draft(file, None);
        }
        step
    }

    fn drop_saved_drafts(&mut self) {
        let mut drafts = self.drafts().clone();
        drafts.retain(|file, text| self.saved_text(file) != Some(text.as_str()));
        self.set_drafts(self.timeline.branch_index(), drafts);
    }

    /// Starts a new branch at the cursor, unless that is at the end already. The editor's text goes along.
    pub fn fork(&mut self) {
        if self.timeline.is_at_end() {
            return;
        }
        let left = self.timeline.branch_index();
        let BranchDrafts { shown, at_end } = std::mem::take(&mut self.all_drafts()[left]);
        self.timeline.fork();
        self.set_drafts(left, at_end);
        self.set_drafts(self.timeline.branch_index(), shown);
    }

    /// What a command would print here, if it would change nothing. It sees the files as the editor shows them.
    pub fn look(&self, line: &str) -> Option<Outcome> {
        let mut simulator = self.timeline.simulator_now().clone();
        for write in self.unsaved() {
            simulator.act(write);
        }
        let before = simulator.cluster().clone();
        let step = simulator.act(Action::run(line));
        let mut outcome = Outcome::default();
        outcome.extend(&step.outcome?);
        let is_over = !simulator.is_waiting() && simulator.cluster().terminal_is_as(&before);
        (step.patches.is_empty() && is_over && has_same_files(&before, simulator.cluster())).then_some(outcome)
    }

    /// Takes a branch out with its drafts, unless it is the only one.
    pub fn remove_branch(&mut self, index: usize) {
        self.all_drafts();
        if let Some(branch) = self.timeline.remove(index) {
            self.removed.push(Removed { index, branch, drafts: self.drafts.remove(index) });
        }
    }

    /// Each branch that can be brought back, with the index that it had.
    pub fn removed_branches(&self) -> impl Iterator<Item = (usize, &Branch)> {
        self.removed.iter().map(|removed| (removed.index, &removed.branch))
    }

    /// `place` counts within [`Self::removed_branches`].
    pub fn restore_branch(&mut self, place: usize) {
        if place < self.removed.len() {
            let Removed { index, branch, drafts } = self.removed.remove(place);
            let index = index.min(self.timeline.branches().len());
            self.all_drafts().insert(index, drafts);
            self.timeline.insert(index, branch);
        }
    }

    fn all_drafts(&mut self) -> &mut Vec<BranchDrafts> {
        self.drafts.resize_with(self.timeline.branches().len(), BranchDrafts::default);
        &mut self.drafts
    }
}

pub(super) fn split_extension(name: &str) -> (&str, &str) {
    name.split_at(name.rfind('.').unwrap_or(name.len()))
}

/// In the work tree and in Git, neither of which a step's patches cover.
fn has_same_files(before: &Cluster, after: &Cluster) -> bool {
    before.files == after.files && after.git.is_as(&before.git)
}
