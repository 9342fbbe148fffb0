//! The lesson pane. It reads from top to bottom in the order in which things happen.

pub(super) mod commands;

use leptos::ev::MouseEvent;
use leptos::prelude::*;
use sai_lessons::{Grader, Mistake, Setup};

use super::sitting::{Material, Sitting};
use super::{evidence, glossary, goals, help, prediction, prose, wrap_up};
use crate::dom::{focus, set_title, when_drawn};
use crate::keep::{library, once_restored};
use crate::route::Route;
use crate::state::{Opening, Tab, Work, once_played, use_session};

const NO_LESSON_KEY: &str = "no-lesson";

/// `stage` counts from 1. Without one, the first unfinished stage opens.
pub(crate) fn lesson(id: String, stage: Option<usize>) -> AnyView {
    when_drawn("#panel-lesson", |panel| panel.set_scroll_top(0));
    let material = match find(&id, stage) {
        Ok(material) => material,
        // A reload has ended the teacher's try of their draft.
        Err(_) if id.starts_with(library::REHEARSED_ID) => {
            Route::Author.replace();
            return ().into_any();
        }
        Err(reasons) => return unavailable(reasons),
    };
    once_played(Box::new(SettingUp { setup: Setup::new(&material.stage), material }))
}

struct SettingUp {
    material: Material,
    setup: Setup,
}

impl Opening for SettingUp {
    fn advance(&mut self) -> bool {
        self.setup.advance(&self.material.stage)
    }

    fn waiting(&self, _: RwSignal<bool>) -> AnyView {
        use_session().show(Tab::Lesson);
        view! { <p class="prose muted" role="status">"실습을 준비하는 중입니다."</p> }.into_any()
    }

    fn pane(self: Box<Self>) -> AnyView {
        let Self { material, setup } = *self;
        match Grader::after(setup, material.stage.clone()) {
            Ok(grader) => {
                once_restored(&material.work_key(), Box::new(|saved| pane(Sitting::open(material, grader, saved))))
            }
            Err(mistake) => unavailable(vec![mistake.to_string()]),
        }
    }
}

fn find(id: &str, stage: Option<usize>) -> Result<Material, Vec<String>> {
    let unknown =
        || vec!["이 주소의 레슨이 없습니다. 강사가 만든 레슨이라면 레슨 지도에서 레슨 묶음을 먼저 여세요.".to_owned()];
    let told = |mistakes: Vec<Mistake>| mistakes.iter().map(ToString::to_string).collect::<Vec<_>>();
    let pack = library::pack_of(id).ok_or_else(unknown)?;
    let lesson = pack.lesson(id).map_err(told)?;
    let finished = library::finished_stages(&library::progress_in(&pack).read_untracked(), &lesson);
    let asked = stage.and_then(|number| number.checked_sub(1)).filter(|index| *index < lesson.stages.len());
    let index = asked.or_else(|| finished.iter().position(|is_finished| !is_finished)).unwrap_or(0);
    if asked.is_none() {
        // The address names the stage, so that a reload stays on it once it is finished.
        let href = Route::Lesson { id: id.to_owned(), stage: Some(index + 1) }.href();
        let _ = window()
            .history()
            .map(|history| history.replace_state_with_url(&wasm_bindgen::JsValue::NULL, "", Some(&href)));
    }
    set_title(&lesson.entry.title);
    let stage = lesson.stages.get(index).cloned().ok_or_else(unknown)?;
    Ok(Material { pack, lesson, index, stage })
}

fn unavailable(reasons: Vec<String>) -> AnyView {
    set_title("열 수 없는 레슨");
    let message = view! {
        <div class="prose">
            <h2>"레슨을 열 수 없습니다"</h2>
            {reasons.into_iter().take(5).map(|reason| view! { <p>{reason}</p> }).collect_view()}
            <p><a href=Route::Map.href()>"레슨 지도로 가기"</a></p>
        </div>
    };
    // Otherwise the last lesson's cluster would stand beside this message.
    let beside_blank_work = |saved| {
        crate::keep::open(use_session(), NO_LESSON_KEY, saved, Work::default);
        message.into_any()
    };
    once_restored(NO_LESSON_KEY, Box::new(beside_blank_work))
}

fn pane(sitting: Sitting) -> AnyView {
    let (session, material) = (sitting.session, sitting.material());
    let term = RwSignal::new_local(None::<glossary::Asked>);
    Effect::new(move || {
        term.get().and_then(|asked| untrack(|| glossary::show_card(&sitting.material().pack, asked, term)));
    });
    let follow_link = move |event: MouseEvent| {
        if let Some(name) = prose::clicked(&event, "data-term") {
            // A term inside the card takes the card's place.
            let in_card = prose::clicked(&event, "data-card").and(term.get_untracked());
            let link = in_card.map_or_else(|| event_target(&event), |earlier| earlier.link);
            if untrack(|| sitting.has_predicted()) {
                term.set(Some(glossary::Asked { name, link }));
            } else {
                session.say("용어 풀이에 답이 들어 있을 수 있어, 예측에 답한 뒤에 열립니다.");
            }
        } else if let Some(panel) = prose::clicked(&event, "data-panel") {
            session.reveal(&panel);
            point_at(&panel);
        } else {
            return;
        }
        event.prevent_default();
    };
    goals::pin(sitting);
    evidence::keep_in_view(sitting);
    focus(".lesson-pane h2");
    let has_predicted = Memo::new(move |_| sitting.has_predicted());
    view! {
        <article class="lesson-pane" on:click=follow_link>
            {heading(sitting)}
            {commands::runnable(&material.pack, &material.stage.situation)}
            {prediction::question(sitting)}
            {move || has_predicted.get().then(|| untrack(|| task(sitting)))}
            {wrap_up::wrap_up(sitting)}
        </article>
    }
    .into_any()
}

fn heading(sitting: Sitting) -> AnyView {
    let material = sitting.material();
    let (entry, progress) = (&material.lesson.entry, library::progress_in(&material.pack));
    let finished = Memo::new(move |_| library::finished_stages(&progress.read(), &sitting.material().lesson));
    let stages = material.lesson.stages.iter().enumerate().map(|(index, stage)| {
        let is_finished = move || finished.read().get(index) == Some(&true);
        let name = format!("실습 {}: {}", index + 1, stage.title);
        view! {
            <a
                href=Route::Lesson { id: entry.id.clone(), stage: Some(index + 1) }.href()
                title=name.clone()
                aria-label=move || if is_finished() { format!("{name} (완료)") } else { name.clone() }
                aria-current=(index == material.index).then_some("step")
                class:finished=is_finished
            >
                {move || if is_finished() { "✓".to_owned() } else { (index + 1).to_string() }}
            </a>
        }
    });
    let code = material.pack.is_built_in().then(|| format!("{}-{}", entry.number, material.index + 1));
    let (way_out, place) = match material.pack.id.as_str() {
        library::REHEARSED_ID => (Route::Author, "← 편집으로 돌아가기".to_owned()),
        _ => (Route::Map, library::numbered(entry)),
    };
    view! {
        <header>
            <div class="lesson-place">
                <a class="caption" href=way_out.href()>{place}</a>
                <nav aria-label="이 레슨의 실습">{stages.collect_view()}</nav>
            </div>
            <h2 tabindex="-1">{material.stage.title.clone()} <span class="lesson-code number" title="실습 번호">{code}</span></h2>
        </header>
    }
    .into_any()
}

fn task(sitting: Sitting) -> AnyView {
    let material = sitting.material();
    view! {
        <section class="lesson-task" tabindex="-1" aria-label="과제">
            <h3 class="caption">"과제"</h3>
            {commands::runnable(&material.pack, &material.stage.task)}
            {goals::list(sitting)}
            {help::help(sitting)}
        </section>
        {prediction::result(sitting)}
    }
    .into_any()
}

/// Outlines a panel for a moment, since it may have been in front already.
fn point_at(panel: &str) {
    let selector = match panel {
        "gap" => ".gap-pane".to_owned(),
        "terminal" => ".terminal".to_owned(),
        "editor" | "timeline" | "world" | "objects" | "compare" => format!("#panel-{panel}"),
        picture => format!("details[data-panel={picture}]"),
    };
    request_animation_frame(move || {
        let Ok(Some(element)) = document().query_selector(&selector) else { return };
        if element.tag_name() == "DETAILS" {
            let _ = element.set_attribute("open", "");
            element.scroll_into_view();
        }
        let _ = element.class_list().add_1("pointed-at");
        gloo::timers::callback::Timeout::new(1600, move || drop(element.class_list().remove_1("pointed-at"))).forget();
    });
}
