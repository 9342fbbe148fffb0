//! Light or dark, normal or large type, and how many columns fit. All three end as attributes that the styles read.

use gloo::events::EventListener;
use leptos::prelude::*;

use crate::dom::rem_pixels;
use crate::state::{Layout, Size};

const THEME_KEY: &str = "sai.theme";
const TYPE_KEY: &str = "sai.type";

#[derive(Clone, Copy)]
pub(super) struct Appearance {
    pub(super) dark: RwSignal<bool>,
    pub(super) large: RwSignal<bool>,
}

impl Appearance {
    pub(super) fn install(layout: Layout) -> Self {
        let system = window().match_media("(prefers-color-scheme: dark)").ok().flatten();
        let system_dark = system.as_ref().is_some_and(|query| query.matches());
        let dark = RwSignal::new(recall(THEME_KEY).map_or(system_dark, |theme| theme == "dark"));
        let large = RwSignal::new(recall(TYPE_KEY).is_some_and(|size| size == "large"));
        if let Some(query) = system {
            let follow = query.clone();
            EventListener::new(&query, "change", move |_| {
                if recall(THEME_KEY).is_none() {
                    dark.set(follow.matches());
                }
            })
            .forget();
        }
        let this = Self { dark, large };
        // Once now, so that the first paint is already right.
        untrack(|| this.apply(layout));
        Effect::new(move || this.apply(layout));
        EventListener::new(&window(), "resize", move |_| untrack(|| this.apply(layout))).forget();
        this
    }

    pub(super) fn toggle_theme(self) {
        self.dark.update(|dark| *dark = !*dark);
        remember(THEME_KEY, untrack(|| self.theme()));
    }

    pub(super) fn toggle_type(self) {
        self.large.update(|large| *large = !*large);
        remember(TYPE_KEY, untrack(|| self.type_size()));
    }

    fn theme(self) -> &'static str {
        if self.dark.get() { "dark" } else { "light" }
    }

    fn type_size(self) -> &'static str {
        if self.large.get() { "large" } else { "normal" }
    }

    fn apply(self, layout: Layout) {
        let Some(root) = document().document_element() else { return };
        let _ = root.set_attribute("data-theme", self.theme());
        let _ = root.set_attribute("data-type", self.type_size());
        let size = Size::of(f64::from(root.client_width()) / rem_pixels());
        let _ = root.set_attribute("data-size", size.name());
        if layout.size.get_untracked() != size {
            layout.size.set(size);
        }
    }
}

// A preference is not work: where storage is blocked it simply lasts until the tab closes.

fn recall(key: &str) -> Option<String> {
    window().local_storage().ok()??.get_item(key).ok()?
}

fn remember(key: &str, value: &str) {
    if let Ok(Some(storage)) = window().local_storage() {
        let _ = storage.set_item(key, value);
    }
}
