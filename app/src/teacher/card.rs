//! A learner's progress, in type that a teacher can read from the front of the room.

use leptos::prelude::*;
use sai_lessons::progress::Progress;
use sai_lessons::{Entry, Pack};

use crate::keep::{library, use_kept};
use crate::pictures::parts::{block, group, image, line, text};

pub(crate) fn card() -> AnyView {
    let kept = use_kept();
    let body = move || {
        let progress = kept.progress.read();
        if let Some((pack, route)) = library::followed().and_then(|id| library::find_route(&id)) {
            return standing(
                &route.title,
                route.lessons(&pack).into_iter().map(|(_, pack, entry)| (pack, entry)).collect(),
                &progress,
            );
        }
        let packs = library::packs();
        let is_begun = |pack: &Pack| pack.entries().any(|entry| library::is_begun(&progress, entry));
        let begun: Vec<_> = packs.iter().filter(|pack| is_begun(pack)).map(|pack| of_pack(pack, &progress)).collect();
        if begun.is_empty() { of_pack(Pack::built_in(), &progress) } else { block("stack", begun) }
    };
    view! {
        <div class="progress-card">
            <h1 class="visually-hidden">"진도 카드"</h1>
            <input
                aria-label="이름"
                placeholder="이름을 적으세요"
                maxlength=sai_core::limits::LEARNER_NAME_CHARS.to_string()
                prop:value=kept.name.get_untracked()
                on:input=move |event| kept.name.set(event_target_value(&event))
            />
            {body}
        </div>
    }
    .into_any()
}

/// The three-hour class, and whatever else the learner has begun.
fn of_pack(pack: &Pack, progress: &Progress) -> AnyView {
    let has_class = pack.entries().any(|entry| entry.in_class);
    let entries = pack.entries().filter(|entry| entry.in_class || !has_class || library::is_begun(progress, entry));
    standing(&pack.title, entries.map(|entry| (pack, entry)).collect(), progress)
}

fn standing(title: &str, entries: Vec<(&Pack, &Entry)>, progress: &Progress) -> AnyView {
    let has_built_in = entries.iter().any(|(pack, _)| pack.is_built_in());
    let mut finished = 0;
    let mut tiles = Vec::new();
    for (pack, entry) in entries {
        let standing = library::standing(pack, progress, entry);
        let (class, note, said) = match standing.stages {
            0 => ("progress-tile", String::new(), "시작 전"),
            _ if standing.is_finished() => ("progress-tile progress-done", "✓".to_owned(), "완료"),
            stages => ("progress-tile progress-begun", format!("{}/{stages}", standing.finished), "하는 중"),
        };
        finished += usize::from(standing.is_finished());
        // A teacher's lessons count from 1 too.
        let sign = if has_built_in && !pack.is_built_in() { "+" } else { "" };
        let face = vec![text("", &format!("{sign}{}", entry.number)), text("progress-note", &note)];
        tiles.push(image(class, &format!("{}: {said}", library::numbered(entry)), face));
    }
    let count = line("progress-count", &format!("완료 {finished} / {}", tiles.len()));
    group("", title, vec![count, block("progress-tiles", tiles)])
}
