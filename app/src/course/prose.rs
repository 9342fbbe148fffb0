//! A pack's Markdown in the page. The HTML comes from `sai_lessons::prose`, which escapes all that a pack says.

use leptos::ev::MouseEvent;
use leptos::prelude::*;
use sai_lessons::Pack;
use sai_lessons::prose::{Link, Prose, Style};

use crate::route::Route;

fn render(pack: &Pack, markdown: &str, style: Style) -> AnyView {
    let fragment = |link: &Link| {
        let route = match link {
            Link::Term(term) => Route::Glossary(Some(term.clone())),
            Link::Lesson(id) => {
                Route::Lesson { id: pack.find_lesson(id).map_or(id, |(_, entry)| &entry.id).clone(), stage: None }
            }
            Link::Page(id) => Route::Page(pack.page(id).map_or(id, |page| &page.id).clone()),
            _ => Route::current(),
        };
        route.href().split_off(1)
    };
    let prose = Prose::render(markdown, &Style { fragment: Some(&fragment), pack: Some(pack), ..style });
    view! { <div class="prose" inner_html=prose.html /> }.into_any()
}

pub(super) fn reading(pack: &Pack, markdown: &str) -> AnyView {
    render(pack, markdown, Style { has_headings: true, ..Style::default() })
}

/// Paragraphs. With `runs_commands`, the lines of an `sh` block are buttons.
pub(super) fn block(pack: &Pack, markdown: &str, runs_commands: bool) -> AnyView {
    render(pack, markdown, Style { runs_commands, ..Style::default() })
}

/// One line, without links: it may be the face of a button.
pub(super) fn inline(markdown: &str) -> AnyView {
    view! { <span inner_html=Prose::plain(markdown).inline_html().to_owned() /> }.into_any()
}

/// The value of a `data-` attribute of prose on what was clicked, or around it.
pub(super) fn clicked(event: &MouseEvent, attribute: &str) -> Option<String> {
    event_target::<web_sys::Element>(event).closest(&format!("[{attribute}]")).ok()??.get_attribute(attribute)
}
