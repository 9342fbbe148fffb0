//! Brings the picture that proves a stop or a verdict into view.

use leptos::prelude::*;

use super::sitting::Sitting;
use crate::dom::bring_into_view;
use crate::state::{Halt, Size, Tab};

pub(super) fn keep_in_view(sitting: Sitting) {
    let session = sitting.session;
    Effect::new(move || {
        let is_told = matches!(session.halt.get(), Some(Halt::Stop(_) | Halt::Finished));
        // In a single column the picture would take the place of the words about it.
        if !is_told || session.layout.size.get_untracked() == Size::Narrow {
            return;
        }
        let cues = session.cues.get_untracked();
        let Some(panel) = cues.and_then(|cues| session.peek(|timeline| cues.evidence(timeline.cluster()))) else {
            return;
        };
        session.show(Tab::Pictures);
        let selector = format!("details[data-panel={}]", panel.name());
        request_animation_frame(move || {
            if let Ok(Some(picture)) = document().query_selector(&selector) {
                let _ = picture.set_attribute("open", "");
                bring_into_view(&picture);
            }
        });
    });
}
