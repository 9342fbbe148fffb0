//! Choosing a branch, and the dialog in which branches are named, removed and brought back.

use leptos::prelude::*;
use sai_core::timeline::Timeline;
use web_sys::HtmlSelectElement;

use super::scrubber::name;
use crate::dom::focus;
use crate::state::{Session, use_session};
use crate::widgets::{Icon, button, dialog, icon_button};

pub(super) fn branches() -> AnyView {
    let session = use_session();
    let names = Memo::new(move |_| {
        session.read(|timeline| timeline.branches().iter().enumerate().map(name).collect::<Vec<_>>())
    });
    let current = Memo::new(move |_| session.read(Timeline::branch_index));
    let removed = Memo::new(move |_| session.shown_work(|work| work.removed_branches().map(name).collect::<Vec<_>>()));
    let option = move |(index, name): (usize, String)| {
        view! { <option prop:selected=move || current.get() == index>{name}</option> }
    };
    let switch = move |event| {
        let index = event_target::<HtmlSelectElement>(&event).selected_index().max(0) as usize;
        session.change(|timeline| timeline.switch_to(index));
    };
    let is_open = RwSignal::new(false);
    let is_single = move || names.read().len() == 1;
    view! {
        <select aria-label="분기" title="분기" hidden=is_single on:change=switch>
            {move || names.get().into_iter().enumerate().map(option).collect_view()}
        </select>
        <span hidden=move || session.previewing.get() || (is_single() && removed.read().is_empty())>
            {icon_button(Icon::Branch, "분기 관리", move || is_open.set(true))}
        </span>
        {dialog("분기 관리", is_open, move || manage(session, removed))}
    }
    .into_any()
}

fn manage(session: Session, removed: Memo<Vec<String>>) -> AnyView {
    // Not their names, so that a row stays as it is while its name is typed.
    let count = Memo::new(move |_| session.read(|timeline| timeline.branches().len()));
    let places = move || (0..count.get()).map(|index| (index, count.get())).collect::<Vec<_>>();
    // Keyed by the count too, so that no row keeps the text of another branch.
    let rows =
        view! { <For each=places key=|place| *place children=move |(index, count)| row(session, index, count) /> };
    let removed_row = move |(place, name): (usize, String)| {
        let restore = move || {
            session.change_branches(|work| work.restore_branch(place));
            focus(".branch-list");
        };
        view! { <li><s class="branch-name muted">{name}</s>{button("small", "되살리기", restore)}</li> }.into_any()
    };
    view! {
        <div class="stack">
            <ul class="branch-list" aria-label="분기 목록" tabindex="-1">{rows}</ul>
            <section class="stack" aria-label="지운 분기" hidden=move || removed.read().is_empty()>
                <p class="caption">"지운 분기는 새로 고치거나 탭을 닫기 전까지 되살릴 수 있습니다."</p>
                <ul class="branch-list">{move || removed.get().into_iter().enumerate().map(removed_row).collect_view()}</ul>
            </section>
        </div>
    }
    .into_any()
}

fn row(session: Session, index: usize, count: usize) -> AnyView {
    let (title, summary, is_current) = session.peek(|timeline| {
        let branch = &timeline.branches()[index];
        (branch.title().to_owned(), branch.summary(), timeline.branch_index() == index)
    });
    let label = format!("분기 {}", index + 1);
    let rename = move |event| session.change_branches(|work| work.timeline.rename(index, &event_target_value(&event)));
    let remove = move || {
        session.change_branches(|work| work.remove_branch(index));
        focus(".branch-list");
    };
    view! {
        <li>
            <span class=if is_current { "badge info" } else { "badge" } aria-current=is_current.then_some("true")>
                {label.clone()}
            </span>
            <input
                class="branch-name"
                aria-label=format!("{label} 이름")
                placeholder=summary.unwrap_or_else(|| "이름을 붙일 수 있습니다".to_owned())
                maxlength="40"
                autocomplete="off"
                value=title
                on:input=rename
            />
            {(count > 1).then(|| icon_button(Icon::Trash, &format!("{label} 지우기"), remove))}
        </li>
    }
    .into_any()
}
