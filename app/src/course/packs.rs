//! Opening a teacher's pack in the page. It opens if it parses; what `sai check` finds is shown beside it.

use leptos::prelude::*;
use leptos::task::spawn_local;
use sai_lessons::{Checked, Checking, Mistake, Pack};
use web_sys::File;

use crate::dom::when_drawn;
use crate::keep::{library, use_kept};
use crate::slices::in_slices;
use crate::state::{Confirm, use_session};
use crate::widgets::{button, file_button};

const SHOWN_MISTAKES: usize = 30;

thread_local! {
    /// The name and the text of a pack that arrived elsewhere, until the map takes it.
    static ARRIVED: ArcRwSignal<Option<(String, String)>> = ArcRwSignal::new(None);
}

/// Has the map check and open a pack, as soon as it is on show.
pub(crate) fn open_pack_on_map(name: &str, text: &str) {
    ARRIVED.with(|arrived| arrived.set(Some((name.to_owned(), text.to_owned()))));
}

#[derive(Clone, Default, PartialEq)]
enum Opening {
    #[default]
    Idle,
    Refused(Vec<String>),
    /// The pack's title, and so many of its lessons of so many are checked.
    Checking(String, usize, usize),
    /// What to say, and what the checks found.
    Opened(String, Vec<String>),
}

pub(super) fn opener() -> AnyView {
    let state = RwSignal::new(Opening::Idle);
    let open = move |name: &str, text: &str| match Pack::from_bundle(name, text) {
        Ok(pack) => add(pack, state),
        Err(mistakes) => refuse(state, &mistakes),
    };
    Effect::new(move || {
        let arrived = ARRIVED.with(Clone::clone);
        arrived.track();
        let pack = arrived.write_untracked().take();
        if let Some((name, text)) = pack {
            open(&name, &text);
            when_drawn(".course-opener", |opener| opener.scroll_into_view());
        }
    });
    let chosen = move |file: File| {
        spawn_local(async move {
            let name = file.name();
            match crate::dom::read_text(&file).await {
                Ok(text) => open(&name, &text),
                Err(why) => refuse(state, &[Mistake::in_file(&name, why.to_string())]),
            }
        });
    };
    let status = move || match state.get() {
        Opening::Idle => ().into_any(),
        Opening::Refused(mistakes) => {
            listed("callout bad", format!("문제가 {}개 있어서 열지 않았습니다.", mistakes.len()), mistakes)
        }
        Opening::Checking(title, done, all) => {
            format!("「{title}」 묶음의 레슨을 검사하고 있습니다. {done}/{all}").into_any()
        }
        Opening::Opened(text, found) => {
            listed(if found.is_empty() { "callout ok" } else { "callout warn" }, text, found)
        }
    };
    view! {
        <section class="course-opener" aria-label="강사의 레슨 묶음">
            <h2>"강사의 레슨 묶음"</h2>
            <p class="muted">"강사에게 받은 .saipack 파일을 열면 그 레슨이 이 지도에 더해집니다."</p>
            {file_button("레슨 묶음 열기", "", Box::new(chosen))}
            <div role="status">{status}</div>
        </section>
    }
    .into_any()
}

fn listed(class: &'static str, heading: String, mistakes: Vec<String>) -> AnyView {
    let items = mistakes.into_iter().take(SHOWN_MISTAKES).map(|mistake| view! { <li>{mistake}</li> });
    view! { <div class=class><b>{heading}</b><ul>{items.collect_view()}</ul></div> }.into_any()
}

pub(super) fn remover(pack: &Pack) -> AnyView {
    let (session, packs, id) = (use_session(), use_kept().packs, pack.id.clone());
    let take_out = move || {
        packs.update(|texts| library::remove_pack(texts, &id));
        session.say("묶음을 뺐습니다.");
    };
    let explanation = format!(
        "「{}」 묶음의 진도와 작업은 남습니다. 이어서 하거나 진도 파일로 완료를 확인받으려면 묶음 파일을 다시 열어야 합니다.",
        pack.title
    );
    let question = Confirm::new("레슨 묶음을 뺄까요?", explanation).danger("빼기", take_out);
    button("small quiet", "묶음 빼기", move || question.clone().ask(session))
}

fn add(pack: Pack, state: RwSignal<Opening>) {
    let mut mistakes: Vec<_> = pack.entries().filter_map(|entry| pack.lesson(&entry.id).err()).flatten().collect();
    mistakes.extend(pack.id_refusal());
    if library::enclosed().is_some_and(|enclosed| enclosed.id == pack.id && *enclosed != pack) {
        mistakes.push(Mistake::in_file(
            "pack.yaml",
            "이 파일에 같은 묶음의 다른 버전이 들어 있습니다. 강사에게 새 수업 파일을 받으세요.",
        ));
    }
    if !mistakes.is_empty() {
        return refuse(state, &mistakes);
    }
    library::add_pack(&pack);
    check(pack, state);
}

/// Leaving the map or opening another pack ends it.
fn check(pack: Pack, state: RwSignal<Opening>) {
    let (title, count) = (pack.title.clone(), pack.entries().count());
    let pack_title = title.clone();
    let progress = move |done| Opening::Checking(pack_title.clone(), done, count);
    state.try_set(progress(0));
    let mut shown = 0;
    check_in_slices(
        pack,
        Box::new(move |done, checked| {
            if state.try_get_untracked() != Some(progress(shown)) {
                return false;
            }
            match checked {
                Some(Checked { mistakes, .. }) => {
                    let outcome = match mistakes.len() {
                        0 => format!("레슨 {count}개가 검사를 통과했습니다."),
                        found => {
                            format!("검사에서 문제가 {found}개 나왔으니, 풀리지 않는 실습이 있으면 강사에게 알리세요.")
                        }
                    };
                    let found = mistakes.iter().map(ToString::to_string).collect();
                    state.set(Opening::Opened(format!("「{title}」 묶음을 열었습니다. {outcome}"), found));
                }
                None if done != shown => state.set(progress(done)),
                None => {}
            }
            shown = done;
            true
        }),
    );
}

/// Hears how many lessons are checked, and at the end what was found. It says whether to go on.
type Listener = Box<dyn FnMut(usize, Option<Checked>) -> bool>;

/// All that `sai check` does, in slices, so that the page stays alive.
pub(crate) fn check_in_slices(pack: Pack, mut tell: Listener) {
    let mut all = Checked { mistakes: pack.check_index(), warnings: pack.route_remarks(), ..Checked::default() };
    let (mut checking, mut done) = (None::<Checking>, 0);
    in_slices(Box::new(move || {
        let Some(entry) = pack.entries().nth(done) else {
            tell(done, Some(std::mem::take(&mut all)));
            return false;
        };
        if checking.get_or_insert_with(|| pack.checking(&entry.id)).next().is_none()
            && let Some(checked) = checking.take().map(Checking::finish)
        {
            all.mistakes.extend(checked.mistakes);
            all.warnings.extend(checked.warnings);
            done += 1;
        }
        tell(done, None)
    }));
}

fn refuse(state: RwSignal<Opening>, mistakes: &[Mistake]) {
    state.try_set(Opening::Refused(mistakes.iter().map(ToString::to_string).collect()));
}
