//! All files by folder, for when they are too many for tabs.

use std::collections::BTreeMap;

use leptos::prelude::*;
use web_sys::SubmitEvent;

use crate::state::Session;

pub(super) fn file_list(session: Session, names: Vec<String>, differing: Vec<String>, open: RwSignal<bool>) -> AnyView {
    let wanted = RwSignal::new(String::new());
    let matching = Memo::new(move |_| {
        let wanted = wanted.read().trim().to_lowercase();
        names.iter().filter(|name| name.to_lowercase().contains(&wanted)).cloned().collect::<Vec<_>>()
    });
    let choose = move |name: &str| {
        session.open_file(name);
        open.set(false);
    };
    let choose_first = move |event: SubmitEvent| {
        event.prevent_default();
        matching.get_untracked().iter().take(1).for_each(|name| choose(name));
    };
    let folders = move || {
        let mut folders: BTreeMap<String, Vec<_>> = BTreeMap::new();
        for name in matching.get() {
            let (folder, last) = name
                .rsplit_once('/')
                .map_or((String::new(), name.clone()), |(folder, last)| (format!("{folder}/"), last.to_owned()));
            let (is_unapplied, label) = (differing.contains(&name), name.clone());
            let button = view! {
                <button type="button" aria-label=label class:unapplied=is_unapplied on:click=move |_| choose(&name)>{last}</button>
            };
            folders.entry(folder).or_default().push(button);
        }
        let section = |(folder, buttons): (String, Vec<_>)| {
            view! { <li><b>{if folder.is_empty() { "./".to_owned() } else { folder }}</b><div>{buttons}</div></li> }
        };
        folders.into_iter().map(section).collect_view()
    };
    view! {
        <form class="stack" on:submit=choose_first>
            <label class="field">"파일 찾기" <input id="file-search" class="code-input" autocomplete="off" bind:value=wanted /></label>
            <ul class="file-list">{folders}</ul>
            <p class="muted" hidden=move || !matching.read().is_empty()>"그 이름이 들어간 파일이 없습니다."</p>
        </form>
    }
    .into_any()
}
