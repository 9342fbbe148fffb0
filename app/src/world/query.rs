//! The query box.

use leptos::prelude::*;
use sai_core::workbench::query::{Graph, Line, graph};
use web_sys::SubmitEvent;

use crate::state::{Session, use_session};
use crate::widgets::{button, coded};

const EXAMPLE: &str = "sum by (version) (rate(http_requests_total[1m]))";

pub(super) fn query_box() -> AnyView {
    let session = use_session();
    let (typed, asked) = (RwSignal::new(String::new()), RwSignal::new(None::<String>));
    let drawn = Memo::new(move |_| asked.get().map(|query| session.cluster(|cluster| graph(cluster, &query))));
    Effect::new(move || {
        session.opened.track();
        asked.set(None);
    });
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        // It would tell the answer of a prediction that is still open.
        if let Some(hold) = session.hold.get_untracked() {
            return session.say(hold);
        }
        asked.set(Some(
            Some(typed.get_untracked()).filter(|query| !query.trim().is_empty()).unwrap_or(EXAMPLE.to_owned()),
        ));
    };
    view! {
        <p class="caption" aria-hidden="true">"PromQL 쿼리"</p>
        <form class="query-box" on:submit=submit>
            <textarea
                class="code-input"
                aria-label="PromQL 쿼리"
                rows="2"
                spellcheck="false"
                placeholder=EXAMPLE
                on:input=move |event| typed.set(event_target_value(&event))
            />
            <button class="button small">"조회"</button>
        </form>
        <div class="query-result">{move || drawn.get().map(|graph| result(session, graph))}</div>
    }
    .into_any()
}

fn result(session: Session, Graph { lines, omitted, axis: [start, end], remark, offer }: Graph) -> AnyView {
    let line = |Line { labels, summary, path }| {
        view! {
            <p><code>{labels}</code> " " <span class="muted">{summary}</span></p>
            <svg class="query-line" viewBox="0 -4 100 108" preserveAspectRatio="none" aria-hidden="true"><path d=path /></svg>
        }
    };
    let axis =
        (!lines.is_empty()).then(|| view! { <p class="query-axis muted"><span>{start}</span> <span>{end}</span></p> });
    view! {
        {lines.into_iter().map(line).collect_view()}
        {axis}
        {(omitted > 0).then(|| view! { <p class="muted">{format!("시계열 {omitted}개는 생략했습니다.")}</p> })}
        {(!remark.is_empty()).then(|| view! { <p>{coded(&remark)}</p> })}
        {offer.map(|offer| button("small", "지표의 뜻 정하기", move || session.offer.set(Some(offer.clone()))))}
    }
    .into_any()
}
