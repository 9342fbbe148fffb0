//! Which tools are on offer, and which button is blue. Outside a lesson there are no cues, and nothing is held back.

use leptos::prelude::*;
use sai_lessons::cues::{Cues, Tool};

use super::{Halt, Session};

/// The key of the work whose files are the teacher's own pack.
pub(crate) const DRAFT_KEY: &str = "draft";

impl Session {
    /// The open work is only files: nothing in it runs.
    pub(crate) fn is_authoring(self) -> bool {
        *self.key.read() == DRAFT_KEY
    }

    pub(crate) fn take_cues(self, cues: Cues) {
        self.is_apply_due.set(cues.begins_with_apply());
        self.cues.set(Some(cues));
    }

    pub(crate) fn has_spare_tools(self) -> bool {
        self.cues.read().as_ref().is_some_and(|cues| !cues.held_back.is_empty())
    }

    pub(crate) fn hides(self, tool: Tool) -> bool {
        if self.is_authoring() {
            return tool != Tool::Files;
        }
        !self.shows_all_tools.get() && self.cues.read().as_ref().is_some_and(|cues| cues.held_back.contains(&tool))
    }

    pub(crate) fn is_blue(self, tool: Tool) -> bool {
        let blue = self.cues.read().as_ref().map(|cues| cues.blue(self.is_apply_due.get()));
        let Some(blue) = blue else { return matches!(tool, Tool::Apply | Tool::NextChange) };
        // Before the prediction and at an ending, the next thing to press is in the lesson's pane.
        let has_ended = matches!(self.halt.get(), Some(Halt::Finished | Halt::DeadEnd));
        blue == tool && self.hold.read().is_none() && !has_ended
    }
}
