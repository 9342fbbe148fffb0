//! The bar at the top: where to go, what this is, and how it looks.

use leptos::prelude::*;

use super::appearance::Appearance;
use super::help::VERSIONS;
use crate::keep::library;
use crate::route::Route;
use crate::state::use_session;
use crate::widgets::{Icon, icon, icon_button};

pub(super) fn top_bar(appearance: Appearance, help_open: RwSignal<bool>) -> AnyView {
    let session = use_session();
    let menu_open = RwSignal::new(false);
    let link = move |route: Route, label: &'static str| {
        let href = route.href();
        let here = move || session.route.with(|now| std::mem::discriminant(now) == std::mem::discriminant(&route));
        view! {
            <a class="button quiet" href=href aria-current=move || here().then_some("page") on:click=move |_| menu_open.set(false)>
                {label}
            </a>
        }
    };
    let versions = VERSIONS.iter().take(4).map(|(name, version)| format!(" · {name} {version}")).collect::<String>();
    view! {
        <header class="top-bar">
            <a class="brand" href=Route::Home.href()>
                <span class="brand-mark" />
                "사이"
            </a>
            <span class="badge phone-only">"시뮬레이터"</span>
            <button
                class="button quiet phone-only"
                aria-expanded=move || menu_open.get().to_string()
                on:click=move |_| menu_open.update(|open| *open = !*open)
            >
                {icon(Icon::Menu)}
                "메뉴"
            </button>
            <div class="menu" class:open=menu_open>
                <nav aria-label="주요 메뉴">
                    {move || library::followed().map(|id| link(Route::Timetable(id), "시간표"))}
                    {link(Route::Map, "레슨 지도")}
                    {link(Route::Drills(None), "연습")}
                    {link(Route::Sandbox, "샌드박스")}
                    {link(Route::Glossary(None), "용어")}
                </nav>
                <button class="versions" on:click=move |_| help_open.set(true)>
                    <b>"시뮬레이터"</b>
                    {versions}
                </button>
                <div class="menu-tools">
                    {crate::share::buttons()}
                    {toggle(Icon::Type, "큰 글씨", appearance, appearance.large, Appearance::toggle_type)}
                    {toggle(Icon::Theme, "어두운 화면", appearance, appearance.dark, Appearance::toggle_theme)}
                    {icon_button(Icon::Help, "도움말과 단축키", move || help_open.set(true))}
                </div>
            </div>
        </header>
    }
    .into_any()
}

fn toggle(
    picture: Icon,
    label: &'static str,
    appearance: Appearance,
    is_on: RwSignal<bool>,
    flip: fn(Appearance),
) -> AnyView {
    view! {
        <button
            class="button quiet square"
            aria-label=label
            title=label
            aria-pressed=move || is_on.get().to_string()
            on:click=move |_| flip(appearance)
        >
            {icon(picture)}
        </button>
    }
    .into_any()
}
