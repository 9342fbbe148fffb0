//! Opening a teacher's pack in the page, with the checks of `sai check`.

use gloo::timers::callback::Timeout;
use leptos::prelude::*;
use leptos::task::spawn_local;
use sai_lessons::{Mistake, Pack};
use web_sys::HtmlInputElement;

use crate::keep::use_kept;
use crate::state::use_session;
use crate::widgets::button;

const SHOWN_MISTAKES: usize = 30;

#[derive(Clone, Default, PartialEq)]
enum Opening {
    #[default]
    Idle,
    /// So many lessons of so many are checked.
    Checking(usize, usize),
    Refused(Vec<String>),
    Opened(String),
}

/// A pack on its way through the checks.
struct Checking {
    pack: Pack,
    checked: usize,
    mistakes: Vec<Mistake>,
    state: RwSignal<Opening>,
    packs: RwSignal<Vec<String>>,
}

pub(super) fn opener() -> AnyView {
    let (state, packs) = (RwSignal::new(Opening::Idle), use_kept().packs);
    let chosen = move |event| {
        let input = event_target::<HtmlInputElement>(&event);
        let Some(file) = input.files().and_then(|files| files.get(0)) else { return };
        // The same file can then be chosen again once it is mended.
        input.set_value("");
        spawn_local(async move {
            let name = file.name();
            let text =
                crate::editor::read_text(&file).await.map_err(|why| vec![Mistake::in_file(&name, why.to_string())]);
            match text.and_then(|text| Pack::from_bundle(&name, &text)) {
                Ok(pack) => Checking::begin(pack, state, packs),
                Err(mistakes) => refuse(state, &mistakes),
            }
        });
    };
    let status = move || {
        match state.get() {
        Opening::Idle => ().into_any(),
        Opening::Checking(done, all) => format!("레슨을 검사하고 있습니다. {done}/{all}").into_any(),
        Opening::Opened(text) => view! { <p class="callout ok">{text}</p> }.into_any(),
        Opening::Refused(mistakes) => view! {
            <div class="callout bad">
                <b>{format!("문제가 {}개 있어서 열지 않았습니다.", mistakes.len())}</b>
                <ul>{mistakes.into_iter().take(SHOWN_MISTAKES).map(|mistake| view! { <li>{mistake}</li> }).collect_view()}</ul>
            </div>
        }
        .into_any(),
    }
    };
    view! {
        <section class="course-opener" aria-label="강사의 레슨 묶음">
            <h2>"강사의 레슨 묶음"</h2>
            <p class="muted">"강사에게 받은 .saipack 파일을 열면 그 레슨이 이 지도에 더해집니다."</p>
            <label class="button">
                "레슨 묶음 열기"
                <input type="file" class="visually-hidden" on:change=chosen />
            </label>
            <div role="status">{status}</div>
        </section>
    }
    .into_any()
}

pub(super) fn remover(pack: &Pack) -> AnyView {
    let (session, packs, id) = (use_session(), use_kept().packs, pack.id.clone());
    button("small quiet", "묶음 빼기", move || {
        packs.update(|texts| remove(texts, &id));
        session.say("묶음을 뺐습니다. 진도는 남아 있어서 다시 열면 이어집니다.");
    })
}

impl Checking {
    fn begin(pack: Pack, state: RwSignal<Opening>, packs: RwSignal<Vec<String>>) {
        let mut mistakes = pack.check_index();
        if pack.is_built_in() {
            mistakes.push(Mistake::in_file("pack.yaml", "내장 과정과 id가 같습니다. 묶음의 id를 바꾸세요."));
            return refuse(state, &mistakes);
        }
        Self { pack, checked: 0, mistakes, state, packs }.go_on();
    }

    /// One lesson at a time, so that the page stays alive. Leaving the map gives up.
    fn go_on(mut self) {
        let count = self.pack.entries().count();
        if self.state.try_set(Opening::Checking(self.checked, count)).is_some() {
            return;
        }
        let Some(id) = self.pack.entries().nth(self.checked).map(|entry| entry.id.clone()) else {
            return self.finish(count);
        };
        let check = move || {
            self.mistakes.extend(self.pack.check_lesson(&id).mistakes);
            self.checked += 1;
            self.go_on();
        };
        Timeout::new(20, check).forget();
    }

    fn finish(self, count: usize) {
        if !self.mistakes.is_empty() {
            return refuse(self.state, &self.mistakes);
        }
        self.packs.update(|texts| {
            remove(texts, &self.pack.id);
            texts.push(self.pack.to_bundle());
        });
        self.state.set(Opening::Opened(format!(
            "「{}」 묶음을 열었습니다. 레슨 {count}개가 검사를 통과했습니다.",
            self.pack.title
        )));
    }
}

fn refuse(state: RwSignal<Opening>, mistakes: &[Mistake]) {
    state.try_set(Opening::Refused(mistakes.iter().map(ToString::to_string).collect()));
}

fn remove(texts: &mut Vec<String>, id: &str) {
    texts.retain(|text| !Pack::from_bundle("", text).is_ok_and(|pack| pack.id == id));
}
