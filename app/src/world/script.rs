//! The answers that the world keeps: their list, and the dialog in which one is written.

use leptos::prelude::*;
use sai_core::step::Offer;
use sai_core::workbench::script as form;
use sai_core::world::Entry;
use sai_lang::json::{Json, plain};
use serde_json::{Value, json};
use web_sys::SubmitEvent;

use super::{change, try_change};
use crate::state::{Session, use_session};
use crate::widgets::{Icon, button, coded, dialog, icon_button};

pub(super) fn scripts() -> AnyView {
    let session = use_session();
    let entries = Memo::new(move |_| {
        session.cluster(|cluster| {
            let answers = cluster.world.entries().filter(|entry| !matches!(entry, Entry::Image(_)));
            answers.map(|entry| (form::summary(&entry, cluster.world.entry(&entry)), entry)).collect::<Vec<_>>()
        })
    });
    let item = move |(summary, entry): (String, Entry)| {
        let offer = match &entry {
            Entry::Replies(request) => Some(replies_to(request)),
            Entry::Program(name) => Some(Offer::program(name)),
            Entry::Image(_) | Entry::Outcome(_) => None,
        };
        let edit = offer.map(|offer| button("small", "고치기", move || session.offer.set(Some(offer.clone()))));
        let removal = form::patch(&[entry.section(), entry.name()], Value::Null);
        view! {
            <li>
                <div class="script-entry"><code>{entry.name().to_owned()}</code> <span class="muted">{summary}</span></div>
                {edit}
                {icon_button(Icon::Trash, "지우기", move || change(session, Ok(removal.clone())))}
            </li>
        }
    };
    view! {
        <section>
            <h2>"정해 둔 답과 프로그램"</h2>
            <ul class="scripts">{move || entries.get().into_iter().map(item).collect_view()}</ul>
            <div class="row">
                {button("small", "응답 추가", move || session.offer.set(Some(replies_to(""))))}
                {button("small", "프로그램 추가", move || session.offer.set(Some(Offer::program(""))))}
            </div>
        </section>
    }
    .into_any()
}

fn replies_to(request: &str) -> Offer {
    Offer::Answer { request: request.to_owned(), example: json!([0.01]) }
}

pub(crate) fn script_dialog() -> AnyView {
    let session = use_session();
    let open = RwSignal::new(false);
    Effect::new(move || {
        if session.offer.read().is_some() {
            open.set(true);
        }
    });
    dialog("환경에 정해 두기", open, move || {
        let settings = session.peek(|timeline| timeline.cluster().world.settings().clone());
        match session.offer.get_untracked() {
            Some(Offer::Answer { request, .. }) => answer_form(session, open, &settings["answers"][&request], request),
            Some(Offer::Program(program)) => {
                program_form(session, open, &settings["programs"][&program.name], program.name)
            }
            _ => ().into_any(),
        }
    })
}

fn answer_form(session: Session, open: RwSignal<bool>, known: &Value, request: String) -> AnyView {
    let request = RwSignal::new(request);
    let replies = RwSignal::new(known.items("").iter().map(Value::to_string).collect::<Vec<_>>().join("\n"));
    let help = "한 줄에 응답 하나입니다. 요청마다 다음 줄을 쓰고, 마지막 줄은 반복합니다. 숫자 하나는 `0.3`, 벡터는 `[0.3]`, 빈 결과는 `[]`, \
                HTTP 503은 `unavailable`, JSON 본문은 `{\"ok\": true}`처럼 적습니다.";
    let fields = vec![field("쿼리 또는 URL", request, 2), field("응답", replies, 4)];
    script_form(session, open, fields, help, Box::new(move || form::answer(&request.get(), &replies.get())))
}

fn program_form(session: Session, open: RwSignal<bool>, known: &Value, name: String) -> AnyView {
    let codes = known.items("exitCodes").iter().map(plain).collect::<Vec<_>>().join(", ");
    let [name, seconds, codes, output] =
        [name, plain(&known["seconds"]), codes, plain(&known["output"])].map(RwSignal::new);
    let help = "종료 코드는 시도마다 하나씩 `1, 1, 0`처럼 적고, 마지막 것은 반복합니다. 비워 두면 성공합니다.";
    let fields = vec![
        field("프로그램", name, 1),
        field("걸리는 시간(초)", seconds, 1),
        field("종료 코드", codes, 1),
        field("출력", output, 3),
    ];
    let patch = move || form::program(&name.get(), &seconds.get(), &codes.get(), &output.get());
    script_form(session, open, fields, help, Box::new(patch))
}

fn field(label: &'static str, text: RwSignal<String>, rows: u32) -> AnyView {
    let typed = move |event| text.set(event_target_value(&event));
    let first = text.get_untracked();
    let input = match rows {
        1 => view! { <input class="code-input" spellcheck="false" prop:value=first on:input=typed /> }.into_any(),
        _ => view! { <textarea class="code-input" rows=rows spellcheck="false" prop:value=first on:input=typed /> }
            .into_any(),
    };
    view! { <label class="field">{label} {input}</label> }.into_any()
}

fn script_form(
    session: Session,
    open: RwSignal<bool>,
    fields: Vec<AnyView>,
    help: &str,
    patch: Box<dyn Fn() -> Result<Value, String>>,
) -> AnyView {
    let refusal = RwSignal::new(String::new());
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        match try_change(session, untrack(&patch)) {
            Ok(()) => open.set(false),
            Err(words) => refusal.set(words),
        }
    };
    view! {
        <form class="stack" on:submit=submit>
            {fields}
            <p class="muted">{coded(help)}</p>
            <p class="toned bad" role="alert">{move || coded(&refusal.get())}</p>
            <div><button class="button primary">"정하기"</button></div>
        </form>
    }
    .into_any()
}
