//! The bar that stands above everything while a preview is on, with the way out.

use leptos::prelude::*;

use crate::dom::focus;
use crate::state::{Tab, use_session};
use crate::widgets::button;

pub(super) fn preview_bar() -> AnyView {
    let session = use_session();
    let leave = move || {
        session.end_preview();
        if !untrack(|| session.layout.shows(Tab::Editor)) {
            session.show(Tab::Lesson);
        }
        focus(".lesson-task");
    };
    let bar = move |title: String| {
        view! {
            <section class="preview-bar" aria-label="미리 보기">
                <p role="status"><b>"미리 보기"</b> " " {title}</p>
                <span class="wide-only">"내 작업은 그대로 있습니다."</span>
                {button("", "내 작업으로 돌아가기", leave)}
            </section>
        }
    };
    (move || session.preview_title.get().map(bar)).into_any()
}
