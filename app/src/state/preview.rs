//! Previews: another run is shown in place of the learner's. It can be played and looked at, but not changed.

use leptos::prelude::*;
use sai_core::timeline::Preview;

use super::{Session, Work};

impl Session {
    /// Shows `work` until [`Self::end_preview`].
    pub(crate) fn preview(self, title: String, work: Work) {
        self.end_preview();
        let own = self.swap(work);
        self.parked.write_value().preview = Some(Preview::new(own));
        self.parked.write_value().file_before_preview = self.chosen_file.get_untracked();
        self.preview_title.set(Some(title));
    }

    pub(crate) fn end_preview(self) {
        let chosen = untrack(|| self.own_name(&self.chosen_file.get()));
        let Some(preview) = self.parked.write_value().preview.take() else { return };
        let copies: Vec<String> = preview.copies().map(str::to_owned).collect();
        self.swap(preview.own);
        self.preview_title.set(None);
        let earlier = || self.parked.read_value().file_before_preview.clone();
        self.chosen_file.set(chosen.or_else(|| copies.first().cloned()).unwrap_or_else(earlier));
        if !copies.is_empty() {
            self.say(format!("미리 보기에서 고친 내용은 {} 파일에 남겼습니다.", copies.join(", ")));
        }
    }

    /// Reads the learner's own work, whatever is on screen, and follows its run and its drafts.
    pub(crate) fn own_work<T>(self, reader: impl FnOnce(&Work) -> T) -> T {
        self.shown_work(|shown| reader(self.parked.read_value().preview.as_ref().map_or(shown, |preview| &preview.own)))
    }

    /// What a file on screen is called in the learner's own work. `None` for one that only a preview has.
    pub(crate) fn own_name(self, name: &str) -> Option<String> {
        self.shown_work(|shown| match &self.parked.read_value().preview {
            Some(preview) => preview.own_name(shown, name).map(str::to_owned),
            None => Some(name.to_owned()),
        })
    }
}
