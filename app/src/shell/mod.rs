//! The frame around every page: the top bar, the workbench or a page of reading, and what floats above them.

mod appearance;
mod help;
mod notices;
mod preview;
mod shortcuts;
mod toast;
mod top_bar;
mod welcome;
mod workbench;

use gloo::events::EventListener;
use leptos::prelude::*;

use self::appearance::Appearance;
use crate::dom::{catch_focus, set_title};
use crate::route::Route;
use crate::state::{Session, Shelf};
use crate::widgets::{confirm_dialog, guard_double_clicks};

pub(crate) fn shell() -> AnyView {
    let session = Session::new();
    provide_context(session);
    provide_context(Shelf::new(session));
    let appearance = Appearance::install(session.layout);
    let help_open = RwSignal::new(false);
    crate::keep::install(session);
    crate::course::install();
    shortcuts::install(session, help_open);
    guard_double_clicks();
    follow_address(session);

    let on_workbench = Memo::new(move |_| session.route.with(Route::has_workbench));
    view! {
        <div class="shell" class:fixed=on_workbench class:previewing=session.previewing class:authoring=move || session.is_authoring()>
            {preview::preview_bar()}
            {top_bar::top_bar(appearance, help_open)}
            {crate::keep::notices()}
            {crate::share::dialogs()}
            {welcome::welcome()}
            <main class="workbench" class:replaying=move || session.replaying.get() hidden=move || !on_workbench.get()>
                {workbench::workbench()}
            </main>
            {move || reading(session.route.get())}
            {toast::toast()}
            {crate::editor::drop_zone()}
            {help::help(help_open)}
            {confirm_dialog()}
            {crate::world::script_dialog()}
        </div>
    }
    .into_any()
}

fn follow_address(session: Session) {
    let arrive = move || {
        let mut route = Route::current();
        if route == Route::Home {
            route = crate::course::home();
            route.replace();
        }
        if session.route.get_untracked() != route {
            session.pause();
            session.end_preview();
            session.route.set(route);
            window().scroll_to_with_x_and_y(0.0, 0.0);
        }
    };
    arrive();
    EventListener::new(&window(), "hashchange", move |_| arrive()).forget();
}

fn reading(route: Route) -> Option<AnyView> {
    let (title, page) = untrack(|| match route {
        Route::Map => Some(("레슨 지도", crate::course::map())),
        Route::Glossary(term) => Some(("용어", crate::course::glossary(term))),
        Route::Drills(code) => Some(("연습", crate::drills::drills(code))),
        Route::Timetable(id) => Some(("시간표", crate::course::timetable(&id).unwrap_or_else(not_found))),
        Route::Test(id, when) => Some((when.title(), crate::drills::exam(&id, when).unwrap_or_else(not_found))),
        Route::Page(id) => Some(("읽을거리", crate::course::page(&id).unwrap_or_else(not_found))),
        Route::Teacher => Some(("강사용", crate::teacher::teacher())),
        Route::Card => Some(("진도 카드", crate::teacher::card())),
        Route::Unknown(_) => Some(("없는 주소", not_found())),
        Route::Home
        | Route::Lesson { .. }
        | Route::Sandbox
        | Route::Author
        | Route::DrillRun { .. }
        | Route::Shared(_) => None,
    })?;
    set_title(title);
    catch_focus(".reading");
    Some(view! { <main class="reading" tabindex="-1">{page}</main> }.into_any())
}

fn not_found() -> AnyView {
    view! {
        <div class="page prose">
            <h1>"없는 주소입니다"</h1>
            <p>"주소가 잘렸거나 잘못 적혔습니다. 하던 작업은 그대로 있습니다."</p>
            <p>"강사가 만든 수업의 주소라면 강사에게 받은 파일을 먼저 여세요."</p>
            <p><a href=Route::Map.href()>"레슨 지도로 가기"</a></p>
        </div>
    }
    .into_any()
}
