//! The glossary as a page, and one term as a card inside a lesson.

use leptos::prelude::*;
use sai_lessons::{Pack, Term};
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

use super::prose;
use crate::dom::{bring_into_view, when_drawn};
use crate::keep::library;
use crate::route::Route;
use crate::widgets::{Icon, icon_button};

pub(crate) fn glossary(wanted: Option<String>) -> AnyView {
    let mut terms: Vec<Term> = Vec::new();
    for term in library::packs().iter().flat_map(|pack| pack.glossary()) {
        if !terms.contains(&term) {
            terms.push(term);
        }
    }
    terms.sort_by_key(|term| (term.term.is_ascii(), term.term.to_lowercase()));
    let search = RwSignal::new(String::new());
    let searched = terms.clone();
    let found = Memo::new(move |_| Term::search(&searched, &search.read()));
    let wanted = wanted.and_then(|name| Some(Term::find(&terms, &name)?.term.clone()));
    let row = |(index, term): (usize, &Term)| {
        view! {
            <li class="card" aria-current=(wanted.as_ref() == Some(&term.term)).then_some("true") hidden=move || found.read().get(index) != Some(&true)>
                {definition(Pack::built_in(), term)}
            </li>
        }
    };
    when_drawn(".glossary [aria-current]", |term| term.scroll_into_view());
    view! {
        <div class="page glossary">
            <header>
                <h1>"용어"</h1>
                <input type="search" aria-label="용어 찾기" placeholder="한글이나 영어로 찾기" on:input=move |event| search.set(event_target_value(&event)) />
            </header>
            <ul class="tiles">{terms.iter().enumerate().map(row).collect_view()}</ul>
            <p class="empty" hidden=move || found.read().contains(&true)>"찾는 용어가 없습니다. 영어 이름이나 더 짧은 말로 찾아보세요."</p>
        </div>
    }
    .into_any()
}

/// A term that the learner has asked about, and the link in the lesson that led to it.
#[derive(Clone)]
pub(super) struct Asked {
    pub(super) name: String,
    pub(super) link: HtmlElement,
}

/// Explains a term under the paragraph that links to it, so that it covers nothing. Closing it clears `open`.
///
/// The card lasts as long as the effect that calls this.
pub(super) fn show_card(pack: &Pack, asked: Asked, open: RwSignal<Option<Asked>, LocalStorage>) -> Option<()> {
    let term = Term::find(&pack.glossary(), &asked.name)?.clone();
    let place = document().create_element("div").ok()?;
    asked.link.closest(".prose > *").ok()??.after_with_node_1(&place).ok()?;
    let close = move || {
        if let Some(asked) = open.write().take() {
            let _ = asked.link.focus();
        }
    };
    let card = view! {
        <aside class="lesson-term card" data-card="" tabindex="-1" aria-label="용어 풀이" on:keydown=move |event| {
            if event.code() == "Escape" {
                close();
            }
        }>
            {definition(pack, &term)}
            <a href=Route::Glossary(Some(asked.name)).href()>"용어 모두 보기"</a>
            {icon_button(Icon::Close, "닫기", close)}
        </aside>
    };
    let mounted = StoredValue::new_local((mount_to(place.clone().unchecked_into(), move || card), place));
    on_cleanup(move || mounted.try_with_value(|(_, place)| place.remove()).unwrap_or_default());
    when_drawn(".lesson-term", |card| {
        bring_into_view(&card);
        let _ = card.focus();
    });
    Some(())
}

fn definition(pack: &Pack, term: &Term) -> AnyView {
    let others = [&term.english].into_iter().chain(&term.also).filter(|other| **other != term.term).map(String::as_str);
    view! {
        <p class="term-name"><b>{term.term.clone()}</b>" "<span class="muted">{others.collect::<Vec<_>>().join(" · ")}</span></p>
        {prose::block(pack, &term.means, false)}
    }
    .into_any()
}
