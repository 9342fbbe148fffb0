//! What Argo is for and what goes wrong, above the course's first question.

use leptos::prelude::*;

use crate::state::use_session;

const FIRST_STAGE: &str = "lesson/no-controller/accepted";

pub(super) fn welcome() -> AnyView {
    let session = use_session();
    let is_shown = move || session.shows_work() && session.key.get() == FIRST_STAGE && session.hold.read().is_some();
    view! {
        <aside class="welcome" aria-label="소개" hidden=move || !is_shown()>
            <b>"Argo는 쿠버네티스에서 배포와 작업 실행을 자동화하는 도구입니다."</b>
            " 그런데 YAML에 적은 대로 동작한다고 믿었다가 장애가 나는 일이 많아, 여기서는 결과를 먼저 예측하고 직접 확인합니다."
        </aside>
    }
    .into_any()
}
