//! The map of all lessons, with the three-hour class marked.

use leptos::prelude::*;
use sai_lessons::progress::Progress;
use sai_lessons::{Chapter, Entry, Pack};

use super::{next_stage, packs};
use crate::keep::{backup_advice, library, use_kept};
use crate::route::Route;

pub(crate) fn map() -> AnyView {
    let progress = use_kept().progress;
    let class_only = RwSignal::new(false);
    let all =
        move || library::packs().iter().map(|pack| section(pack, &progress.read(), class_only.get())).collect_view();
    let way_on = move || {
        let (route, label) = match next_stage() {
            _ if progress.read().stages.is_empty() => (first_lesson(), "처음부터 시작"),
            Some(route) => (route, "이어서 하기"),
            None => (Route::Sandbox, "모두 마쳤습니다. 샌드박스로 가기"),
        };
        view! { <a class="button primary" href=route.href()>{label}</a> }
    };
    view! {
        <div class="page course-map">
            <header>
                <div>
                    <h1>"레슨 지도"</h1>
                    <p class="muted">"예측하고, 돌려 보고, 고칩니다. 어느 레슨부터 시작해도 됩니다."</p>
                </div>
                <label class="row">
                    <input type="checkbox" on:change=move |event| class_only.set(event_target_checked(&event)) />
                    "★ 세 시간 수업만 보기"
                </label>
                <a class="button" href=Route::Card.href()>"진도 카드"</a>
                {way_on}
            </header>
            {backup_advice()}
            {all}
            {packs::opener()}
            <p><a href=Route::Teacher.href()>"강사용"</a></p>
        </div>
    }
    .into_any()
}

fn first_lesson() -> Route {
    Pack::built_in().entries().next().map_or(Route::Home, |entry| Route::Lesson { id: entry.id.clone(), stage: None })
}

fn section(pack: &Pack, progress: &Progress, class_only: bool) -> AnyView {
    let is_shown = |entry: &&Entry| entry.in_class || !class_only;
    let (mut shown, mut finished) = (0, 0);
    let chapter = |chapter: &Chapter| {
        let tile = |entry| {
            let standing = library::standing(pack, progress, entry);
            shown += 1;
            finished += usize::from(standing.is_finished());
            tile(entry, &standing)
        };
        let tiles: Vec<_> = chapter.entries.iter().filter(is_shown).map(tile).collect();
        (!tiles.is_empty()).then(|| view! { <h3>{chapter.title.clone()}</h3> <ul class="tiles">{tiles}</ul> })
    };
    let chapters: Vec<_> = pack.chapters.iter().map(chapter).collect();
    view! {
        <section aria-label=pack.title.clone()>
            <div class="course-pack">
                <h2>{pack.title.clone()}</h2>
                <span class="muted number">{format!("레슨 {shown}개 중 {finished}개 완료")}</span>
                {(!pack.is_built_in()).then(|| packs::remover(pack))}
            </div>
            {chapters}
        </section>
    }
    .into_any()
}

fn tile(entry: &Entry, standing: &library::Standing) -> AnyView {
    let state = match standing.stages {
        0 => None,
        _ if standing.is_finished() => Some(("badge ok", "✓ 완료".to_owned())),
        stages => Some(("badge info", format!("실습 {}/{stages}", standing.finished))),
    };
    view! {
        <li>
            <a class="card course-tile" href=Route::Lesson { id: entry.id.clone(), stage: None }.href()>
                <b>{library::numbered(entry)}</b>
                <span class="muted">{entry.about.clone()}</span>
                <span class="row">
                    <span class="caption">{format!("{}분", entry.minutes)}</span>
                    {entry.in_class.then(|| view! { <span class="badge warn">"★ 세 시간 수업"</span> })}
                    {state.map(|(class, text)| view! { <span class=class>{text}</span> })}
                    {standing.has_older_finish.then(|| view! { <span class="badge neutral">"개정 전에 마친 실습 있음"</span> })}
                </span>
            </a>
        </li>
    }
    .into_any()
}
