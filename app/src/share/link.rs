//! Making a link to what is on screen.

use leptos::prelude::*;
use sai_lessons::link;
use sai_lessons::saved::Outgoing;

use super::copyable;
use crate::route::Route;
use crate::state::use_session;

/// Beyond this, some messengers and mail programs cut a link short.
const LONG_LINK_CHARS: usize = 2_000;

pub(super) fn link_box() -> AnyView {
    let session = use_session();
    let route = session.route.get_untracked();
    let base = link::base(&window().location().href().unwrap_or_default());
    let advice = match base.is_empty() {
        true => {
            "파일로 연 사이의 링크에는 내 컴퓨터의 경로를 넣지 않습니다. 받는 사람은 자기 사이의 ‘열기’에 붙여 넣으면 됩니다."
        }
        false => "받는 사람의 컴퓨터에서 링크가 열리지 않으면, 그쪽 사이의 ‘열기’에 붙여 넣으면 됩니다.",
    };
    let body = match route {
        _ if session.replaying.get_untracked() => {
            view! { <p>"실행을 재생하는 중입니다. 끝난 뒤에 링크를 만들 수 있습니다."</p> }.into_any()
        }
        route if route.has_workbench() => run(base),
        route => copyable("이 화면의 링크", "링크 복사", format!("{base}{}", route.href()).into()),
    };
    view! { <div class="stack">{body}<p class="muted">{advice}</p></div> }.into_any()
}

fn run(base: String) -> AnyView {
    let session = use_session();
    let outgoing = move |with_deleted| untrack(|| session.shown_work(|work| Outgoing::of(work, with_deleted)));
    let (first, with_deleted) = (outgoing(false), RwSignal::new(false));
    let offer = (!first.used_deleted_files.is_empty()).then(|| {
        let names = first.used_deleted_files.join(", ");
        view! {
            <label class="export-choice callout warn">
                <input type="checkbox" on:change=move |event| with_deleted.set(event_target_checked(&event)) />
                <span>
                    <b>"실행에 쓰인 뒤 지운 파일도 담기"</b><br />
                    {names}" 파일을 빼면 받는 사람의 결과가 내 화면과 다를 수 있습니다."
                </span>
            </label>
        }
    });
    let body = move || if with_deleted.get() { address(&base, &outgoing(true)) } else { address(&base, &first) };
    view! {
        <p>"받는 사람은 지금 보고 있는 분기를 이 시점에서 봅니다. 그 사람의 작업은 바뀌지 않습니다."</p>
        {offer}
        {body}
    }
    .into_any()
}

fn address(base: &str, outgoing: &Outgoing) -> AnyView {
    let address = match link::payload(&outgoing.work) {
        Ok(payload) => format!("{base}{}", Route::Shared(payload).href()),
        Err(why) => return view! { <p class="callout bad">{why.to_string()}</p> }.into_any(),
    };
    let listed = |what: &str, names: &[String]| (!names.is_empty()).then(|| format!("{what}: {}", names.join(", ")));
    let contents = [
        listed("파일(앞서 적용했던 내용 포함)", &outgoing.files),
        listed("실행에 쓰인 뒤 지운 파일", &outgoing.deleted_files),
        Some(format!("명령 {}개와 환경 설정", outgoing.commands)),
        (outgoing.blanked_values > 0).then(|| format!("Secret 값 {}개는 가려서 담습니다.", outgoing.blanked_values)),
    ];
    let long = (address.len() > LONG_LINK_CHARS)
        .then(|| format!("링크가 {}자입니다. 메신저가 자르면 텍스트 파일에 담아 보내세요.", address.len()));
    view! {
        <section class="link-contents" aria-label="링크에 담기는 것">
            <h3 class="caption">"링크에 담기는 것"</h3>
            <ul>{contents.into_iter().flatten().map(|line| view! { <li>{line}</li> }).collect_view()}</ul>
            <p class="muted">"다른 분기, 이 시점 뒤에 고친 내용, 이름과 진도는 담지 않습니다. Secret이 아닌 곳에만 적은 비밀 값은 가리지 못합니다."</p>
        </section>
        {copyable("이 실행의 링크", "링크 복사", address.into())}
        {long.map(|words| view! { <p class="muted">{words}</p> })}
    }
    .into_any()
}
