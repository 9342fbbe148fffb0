//! The map of all lessons, by one of three routes.

use leptos::prelude::*;
use sai_lessons::progress::Progress;
use sai_lessons::{Entry, Pack};

use super::{next_stage, packs, timetable};
use crate::keep::{backup_advice, library, use_kept};
use crate::route::Route;

const CAPA_NOTE: &str = "CNCF가 공개한 CAPA 커리큘럼의 역량마다 관련 레슨을 모았습니다. 사이는 CNCF나 Linux Foundation과 \
    관계가 없습니다. 시험 문제를 담고 있지 않고, 시험 범위를 모두 다루지도 않습니다.";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Path {
    Everything,
    Class,
    Competencies,
}

const PATHS: [(Path, &str); 3] =
    [(Path::Everything, "전체 레슨"), (Path::Class, "★ 세 시간 수업"), (Path::Competencies, "CAPA 역량별")];

pub(crate) fn map() -> AnyView {
    let progress = use_kept().progress;
    let path = RwSignal::new(Path::Everything);
    let all = move || {
        let mut packs = library::packs();
        // The learner came for the class that is in this file.
        packs[..=usize::from(library::enclosed().is_some())].reverse();
        packs.iter().map(|pack| section(pack, &progress.read(), path.get())).collect_view()
    };
    let switch = move |(to, label): (Path, &'static str)| {
        let is_chosen = move || (path.get() == to).to_string();
        view! { <button type="button" class="button" aria-pressed=is_chosen on:click=move |_| path.set(to)>{label}</button> }
    };
    let switches: Vec<_> = PATHS.into_iter().map(switch).collect();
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
                <div class="row" role="group" aria-label="학습 경로">{switches}</div>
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

/// Headings, each with its lessons. A lesson may teach several competencies.
fn groups(pack: &Pack, path: Path) -> Vec<(String, Vec<&Entry>)> {
    let mut groups: Vec<(String, Vec<&Entry>)> = Vec::new();
    if path == Path::Competencies {
        for competency in &pack.competencies {
            let entries = competency.lessons.iter().filter_map(|id| pack.entry(id));
            groups.push((format!("{} · {}", competency.domain, competency.title), entries.collect()));
        }
    } else {
        for chapter in &pack.chapters {
            let entries = chapter.entries.iter().filter(|entry| entry.in_class || path == Path::Everything);
            groups.push((chapter.title.clone(), entries.collect()));
        }
    }
    groups.retain(|(_, entries)| !entries.is_empty());
    groups
}

fn section(pack: &Pack, progress: &Progress, path: Path) -> AnyView {
    let (mut counted, mut finished, mut chapters) = (Vec::new(), 0, Vec::new());
    for (heading, entries) in groups(pack, path) {
        let mut tiles = Vec::new();
        for entry in entries {
            let standing = library::standing(pack, progress, entry);
            if !counted.contains(&entry.number) {
                counted.push(entry.number);
                finished += usize::from(standing.is_finished());
            }
            tiles.push(tile(entry, &standing));
        }
        chapters.push(view! { <h3>{heading}</h3> <ul class="tiles">{tiles}</ul> });
    }
    let shown = counted.len();
    let is_removable = !pack.is_built_in() && library::enclosed().is_none_or(|enclosed| enclosed.id != pack.id);
    let note = (path == Path::Competencies && pack.is_built_in()).then(|| view! { <p class="muted">{CAPA_NOTE}</p> });
    view! {
        <section aria-label=pack.title.clone()>
            <div class="course-pack">
                <h2>{pack.title.clone()}</h2>
                <span class="muted number" hidden={shown == 0}>{format!("레슨 {shown}개 중 {finished}개 완료")}</span>
                {is_removable.then(|| packs::remover(pack))}
            </div>
            {timetable::links(pack)}
            {note}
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
