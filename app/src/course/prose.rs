//! A pack's Markdown in the page. The HTML comes from `sai_lessons::prose`, which escapes all that a pack says.

use leptos::ev::MouseEvent;
use leptos::prelude::*;
use sai_lessons::Pack;
use sai_lessons::prose::{Link, Prose, Style};

use crate::route::Route;

fn render(pack: &Pack, markdown: &str, runs_commands: bool) -> Prose {
    let fragment = |link: &Link| {
        let route = match link {
            Link::Term(term) => Route::Glossary(Some(term.clone())),
            Link::Lesson(id) => Route::Lesson { id: pack.entry(id).map_or(id, |entry| &entry.id).clone(), stage: None },
            _ => Route::current(),
        };
        route.href().split_off(1)
    };
    Prose::render(markdown, &Style { fragment: Some(&fragment), runs_commands })
}

/// Paragraphs. With `runs_commands`, the lines of an `sh` block are buttons.
pub(super) fn block(pack: &Pack, markdown: &str, runs_commands: bool) -> AnyView {
    view! { <div class="prose" inner_html=render(pack, markdown, runs_commands).html /> }.into_any()
}

/// One line, without links: it may be the face of a button.
pub(super) fn inline(markdown: &str) -> AnyView {
    view! { <span inner_html=Prose::plain(markdown).inline_html().to_owned() /> }.into_any()
}

/// The value of a `data-` attribute of prose on what was clicked, or around it.
pub(super) fn clicked(event: &MouseEvent, attribute: &str) -> Option<String> {
    event_target::<web_sys::Element>(event).closest(&format!("[{attribute}]")).ok()??.get_attribute(attribute)
}
