//! The end of a stage: what to remember, where to go next, and the same on a real cluster.

use leptos::prelude::*;
use sai_lessons::Entry;

use super::prose;
use super::sitting::{Material, Sitting};
use super::timetable::way_on;
use crate::keep::library;
use crate::route::Route;
use crate::widgets::{button, copy_box, download, link};

pub(super) fn wrap_up(sitting: Sitting) -> AnyView {
    let is_finished = Memo::new(move |_| sitting.is_finished());
    let has_predicted = Memo::new(move |_| sitting.has_predicted());
    let material = sitting.material();
    let is_last = ends_lesson(&material);
    let is_older = Memo::new(move |_| library::is_older_finish(&sitting.record.read(), &sitting.material().stage));
    let older = || {
        view! {
            <p class="lesson-seen">
                <span class="badge">"개정 전"</span>" 실습이 바뀌기 전에 마친 기록입니다. 다시 풀지 않아도 마친 것으로 칩니다."
            </p>
        }
    };
    view! {
        {move || is_older.get().then(older)}
        {move || is_finished.get().then(|| finished(&sitting.material()))}
        {move || (is_last && has_predicted.get()).then(|| real_cluster(&sitting.material()))}
    }
    .into_any()
}

/// The last required stage ends its lesson, and so does each extra one.
fn ends_lesson(material: &Material) -> bool {
    material.index + 1 >= material.lesson.required_stages().len()
}

fn recap(material: &Material) -> Option<AnyView> {
    let chapter = material.pack.chapter_ended_by(&material.lesson.entry).filter(|_| ends_lesson(material))?;
    let text = prose::block(&material.pack, chapter.recap.as_ref()?, false);
    let heading = format!("정리: {}", chapter.title);
    Some(view! { <aside class="card"><h3 class="caption">{heading}</h3>{text}</aside> }.into_any())
}

fn finished(material: &Material) -> AnyView {
    let to_lesson = |entry: &Entry| Route::Lesson { id: entry.id.clone(), stage: None };
    let entry = &material.lesson.entry;
    let mut later = material.pack.entries().skip(entry.number);
    let mut links = Vec::new();
    if let Some(stage) = material.lesson.stages.get(material.index + 1) {
        let route = Route::Lesson { id: entry.id.clone(), stage: Some(material.index + 2) };
        let (class, kind) = if stage.is_extra { ("button", "(선택)") } else { ("button primary", "") };
        links.push(link(class, &route, &format!("다음 실습{kind}: {}", stage.title)));
    }
    let is_last = ends_lesson(material);
    if let Some((route, words)) = way_on(&material.pack, &to_lesson(entry)).filter(|_| is_last) {
        links.push(link("button primary", &route, &words));
    } else if let Some(next) = later.next().filter(|_| is_last) {
        links.push(link("button primary", &to_lesson(next), &format!("다음 레슨: {}", next.title)));
        let in_class = later.find(|later| later.in_class).filter(|_| entry.in_class && !next.in_class);
        links.extend(
            in_class
                .map(|next| link("button", &to_lesson(next), &format!("세 시간 수업은 {}", library::numbered(next)))),
        );
    } else if is_last {
        links.push(link("button primary", &Route::Map, "레슨 지도로 가기"));
    }
    view! {
        <section class="lesson-end" aria-label="기억할 것">
            <h3 class="caption">"기억할 것"</h3>
            {prose::block(&material.pack, &material.stage.remember, false)}
            {recap(material)}
            {links}
        </section>
    }
    .into_any()
}

fn real_cluster(material: &Material) -> AnyView {
    let (pack, Some(real)) = (&material.pack, &material.lesson.real) else { return ().into_any() };
    let button = |(name, text): &(String, String)| {
        let (base, text) = (name.rsplit('/').next().unwrap_or_default().to_owned(), text.clone());
        button("small", &format!("{name} 내려받기"), move || download(&base, &text))
    };
    view! {
        <details class="lesson-real">
            <summary>"실제 클러스터에서 해 보기"</summary>
            {pack.prepare.as_ref().map(|prepare| prose::block(pack, prepare, false))}
            <div class="row">{real.files.iter().map(button).collect_view()}</div>
            <details>
                <summary>"내려받기가 막혀 있다면"</summary>
                {real.files.iter().map(|(name, text)| copy_box(name, text.clone())).collect_view()}
            </details>
            {prose::block(pack, &real.text, false)}
        </details>
    }
    .into_any()
}
