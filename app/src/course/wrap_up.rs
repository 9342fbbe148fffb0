//! The end of a stage: what to remember, where to go next, and the same on a real cluster.

use leptos::prelude::*;
use sai_lessons::Entry;

use super::prose;
use super::sitting::{Material, Sitting};
use crate::keep::library;
use crate::route::Route;
use crate::widgets::{button, copy_box, download};

pub(super) fn wrap_up(sitting: Sitting) -> AnyView {
    let is_finished = Memo::new(move |_| sitting.is_finished());
    let has_predicted = Memo::new(move |_| sitting.has_predicted());
    let material = sitting.material();
    let is_last = material.index + 1 == material.lesson.stages.len();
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

fn finished(material: &Material) -> AnyView {
    let link =
        |class: &'static str, route: Route, label: String| view! { <a class=class href=route.href()>{label}</a> };
    let to_lesson = |entry: &Entry| Route::Lesson { id: entry.id.clone(), stage: None };
    let entry = &material.lesson.entry;
    let mut later = material.pack.entries().skip(entry.number);
    let mut links = Vec::new();
    if let Some(stage) = material.lesson.stages.get(material.index + 1) {
        let route = Route::Lesson { id: entry.id.clone(), stage: Some(material.index + 2) };
        links.push(link("button primary", route, format!("다음 실습: {}", stage.title)));
    } else if let Some(next) = later.next() {
        links.push(link("button primary", to_lesson(next), format!("다음 레슨: {}", next.title)));
        let in_class = later.find(|later| later.in_class).filter(|_| entry.in_class && !next.in_class);
        links.extend(
            in_class.map(|next| link("button", to_lesson(next), format!("세 시간 수업은 {}", library::numbered(next)))),
        );
    } else {
        links.push(link("button primary", Route::Map, "레슨 지도로 가기".to_owned()));
    }
    view! {
        <section class="lesson-end" aria-label="기억할 것">
            <h3 class="caption">"기억할 것"</h3>
            {prose::block(&material.pack, &material.stage.remember, false)}
            {links}
        </section>
    }
    .into_any()
}

fn real_cluster(material: &Material) -> AnyView {
    let (pack, real) = (&material.pack, &material.lesson.real);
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
