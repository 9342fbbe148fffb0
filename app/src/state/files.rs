//! The learner's files: the run's work tree with the editor's drafts on top.

use std::sync::Arc;

use leptos::prelude::*;
use sai_core::action::Action;
use sai_core::dump;
use sai_core::store::Files;
use sai_core::workbench::rendering::Layout;
use sai_core::workbench::role::Role;
use sai_lang::yaml::{self, Document};
use sai_lessons::Pack;

use super::{Session, Tab};

pub(crate) struct File {
    pub(crate) name: String,
    pub(crate) text: String,
    pub(crate) role: Role,
    /// `None` when it is no manifest or cannot be read.
    pub(crate) documents: Option<Vec<Document>>,
}

impl PartialEq for File {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name && self.text == other.text && self.role == other.role
    }
}

/// Every file as the editor shows it, parsed once for each change of its text.
#[derive(Clone, Copy)]
pub(crate) struct Shelf {
    pub(crate) files: Memo<Vec<Arc<File>>>,
    /// The one in the editor.
    pub(crate) active: Memo<Option<Arc<File>>>,
}

impl Shelf {
    pub(crate) fn new(session: Session) -> Self {
        let files = Memo::new(move |earlier: Option<&Vec<Arc<File>>>| {
            let texts = session.texts();
            let layout = Layout::of(&texts);
            let read = |name: String| {
                let text = session.text_of(&name);
                let is_of_pack = session.is_authoring() && Pack::is_own_file(&name);
                let role = if is_of_pack { Role::Text } else { Role::of(&name, &texts, &layout) };
                let mut earlier = earlier.into_iter().flatten();
                let known = earlier.find(|file| file.name == name && file.text == text && file.role == role);
                known.cloned().unwrap_or_else(|| {
                    let documents =
                        (role.is_object() && role != Role::LiveObject).then(|| yaml::parse(&text).ok()).flatten();
                    Arc::new(File { name, text, role, documents })
                })
            };
            session.file_names().into_iter().map(read).collect()
        });
        let active = Memo::new(move |_| {
            let (files, chosen) = (files.get(), session.chosen_file.get());
            // A trial has Rollouts of its own, and the learner has come to see theirs.
            let is_own = |file: &File| session.own_work(|work| work.text_of(&file.name).is_some());
            let is_main = |file: &&Arc<File>| file.text.lines().any(|line| line == "kind: Rollout") && is_own(file);
            let main = || files.iter().find(is_main);
            files.iter().find(|file| file.name == chosen).or_else(main).or(files.first()).cloned()
        });
        Self { files, active }
    }
}

impl Session {
    pub(crate) fn file_names(self) -> Vec<String> {
        self.shown_work(|work| work.file_names().into_iter().map(str::to_owned).collect())
    }

    /// Every file as the editor has it.
    pub(crate) fn texts(self) -> Files {
        self.file_names().into_iter().map(|name| (name.clone(), self.text_of(&name).into())).collect()
    }

    /// A file's draft, or else its saved text.
    pub(crate) fn text_of(self, name: &str) -> String {
        self.shown_work(|work| work.text_of(name).unwrap_or_default().to_owned())
    }

    /// `web.yaml`, or `web-2.yaml` if that is taken.
    pub(crate) fn free_name(self, wanted: &str) -> String {
        self.work.read_value().free_name(wanted)
    }

    pub(crate) fn set_text(self, name: &str, text: String) {
        // The default file is found by its text, which typing changes.
        self.choose_file(name);
        match &mut self.parked.write_value().preview {
            Some(preview) => preview.set_text(&mut self.work.write_value(), name, text),
            None => self.work.write_value().set_text(name, text),
        }
        self.typed.notify();
    }

    /// [`Self::set_text`] for a text from outside, without the Secret values of a real cluster's dump. Gives what to tell
    /// the learner of that, or why nothing was kept.
    pub(crate) fn take_in(self, name: &str, text: String) -> Result<Option<String>, String> {
        // A file that has such values already was written by the simulator's own kubectl.
        let is_ours = || untrack(|| dump::without_secrets(&self.text_of(name))) != Ok(None);
        let blanked = match dump::without_secrets(&text) {
            Ok(None) => None,
            _ if is_ours() => None,
            blanked => blanked?,
        };
        let remark = blanked.is_some().then(|| dump::SECRETS_DROPPED.to_owned());
        self.set_text(name, blanked.unwrap_or(text));
        Ok(remark)
    }

    pub(crate) fn chosen_file(self) -> String {
        self.chosen_file.get_untracked()
    }

    /// Puts a file in the editor, wherever the editor is.
    pub(crate) fn choose_file(self, name: &str) {
        self.chosen_file.set(name.to_owned());
        self.layout.terminal_tall.set(false);
    }

    /// Puts a file in the editor, and the editor in front.
    pub(crate) fn open_file(self, name: &str) {
        self.choose_file(name);
        self.show(Tab::Editor);
    }

    pub(super) fn save_drafts(self) {
        let writes = self.work.read_value().unsaved();
        writes.into_iter().for_each(|write| self.perform(write));
    }

    /// Writes the editor's text into the run.
    pub(crate) fn save(self) {
        if !self.is_refused() {
            self.save_drafts();
        }
    }

    fn put_back(self, name: &str, text: &str) {
        if untrack(|| self.is_authoring()) {
            self.set_text(&self.free_name(name), text.to_owned());
        }
    }

    /// Its last text is saved first, so that one rewind brings it back.
    pub(crate) fn remove_file(self, name: &str) {
        if !self.is_refused() {
            let (owned, text) = (name.to_owned(), untrack(|| self.text_of(name)));
            self.save_drafts();
            self.perform(Action::Remove { file: name.to_owned() });
            match untrack(|| self.is_authoring()) {
                true => self
                    .say_with_undo(format!("{name} 파일을 지웠습니다."), move || self.put_back(&owned, &text)),
                false => self.say(format!("{name} 파일을 지웠습니다. 한 번 되감으면 돌아옵니다.")),
            }
        }
    }
}
