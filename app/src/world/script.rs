//! The answers that the world keeps: their list, and the dialog in which one is written.

use leptos::prelude::*;
use sai_core::step::{MetricOffer, Offer};
use sai_core::workbench::metric_form::{self, Menu};
use sai_core::workbench::script as form;
use sai_core::world::Entry;
use sai_lang::json::{Json, merge_patch, plain};
use serde_json::{Value, json};
use web_sys::SubmitEvent;

use super::{change, try_change};
use crate::state::{Session, use_session};
use crate::widgets::{Icon, button, choice, coded, dialog, icon_button};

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
            Entry::Metric(name) => Some(Offer::Metric(MetricOffer {
                name: name.clone(),
                guess: session.peek(|timeline| timeline.cluster().world.entry(&entry).clone()),
                request: String::new(),
                example: Value::Null,
            })),
            Entry::Image(_) | Entry::Fault(_) | Entry::Outcome(_) => None,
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
    let adds_fault = RwSignal::new(false);
    view! {
        <section>
            <h2>"정해 둔 답, 프로그램, 고장"</h2>
            <ul class="scripts">{move || entries.get().into_iter().map(item).collect_view()}</ul>
            <div class="row">
                {button("small", "응답 추가", move || session.offer.set(Some(replies_to(""))))}
                {button("small", "프로그램 추가", move || session.offer.set(Some(Offer::program(""))))}
                {button("small", "조건이 붙은 고장 추가", move || adds_fault.set(true))}
            </div>
            {dialog("조건이 붙은 고장", adds_fault, move || fault_form(session, adds_fault))}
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
            Some(Offer::Metric(metric)) => description_form(session, open, metric),
            Some(Offer::Outcome { .. }) | None => ().into_any(),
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
    let help = "종료 코드는 시도마다 하나씩 `1, 1, 0`처럼 적고, 마지막 값은 반복됩니다. 비워 두면 성공합니다.";
    let fields = vec![
        field("프로그램", name, 1),
        field("걸리는 시간(초)", seconds, 1),
        field("종료 코드", codes, 1),
        field("출력", output, 3),
    ];
    let patch = move || form::program(&name.get(), &seconds.get(), &codes.get(), &output.get());
    script_form(session, open, fields, help, Box::new(patch))
}

fn description_form(session: Session, open: RwSignal<bool>, metric: MetricOffer) -> AnyView {
    let description = RwSignal::new(metric.guess.clone());
    let menu = move |Menu { title, keys, choices, chosen }| {
        let (values, labels): (Vec<_>, Vec<_>) = choices.into_iter().unzip();
        let choose = move |index: usize| {
            let patch = form::patch(&keys.iter().map(String::as_str).collect::<Vec<_>>(), values[index].clone());
            description.update(|description| merge_patch(description, &patch));
        };
        view! { <div class="field">{title.clone()} {choice(&title, labels, chosen, Box::new(choose))}</div> }.into_any()
    };
    let name = view! { <p><code>{metric.name.clone()}</code></p> }.into_any();
    let fields = [name].into_iter().chain(metric_form::menus(&metric.guess).into_iter().map(menu)).collect();
    let help = "쿼리를 보고 짐작해 채워 두었습니다. 한 번 정해 두면 이 지표를 쓰는 모든 쿼리를 트래픽으로 계산합니다.";
    script_form(
        session,
        open,
        fields,
        help,
        Box::new(move || Ok(form::patch(&["metrics", &metric.name], description.get()))),
    )
}

fn fault_form(session: Session, open: RwSignal<bool>) -> AnyView {
    let labels = [
        "이름",
        "이 이미지일 때",
        "이 환경 변수일 때 (DB_POOL=1)",
        "컨피그맵의 값이 이럴 때 (mode=fast)",
        "준비된 지 몇 초부터",
        "준비된 지 몇 초까지",
        "오류율 %",
        "지연 ms",
    ];
    let texts = labels.map(|_| RwSignal::new(String::new()));
    let fields = labels.into_iter().zip(texts).map(|(label, text)| field(label, text, 1)).collect();
    let patch = move || {
        let texts = texts.map(|text| text.get());
        let [name, image, env, config_map, from_age, until_age, error_percent, latency] =
            texts.each_ref().map(String::as_str);
        form::fault(&form::FaultForm { name, image, env, config_map, from_age, until_age, error_percent, latency })
    };
    script_form(
        session,
        open,
        fields,
        "적은 조건이 모두 맞는 파드에만 일어납니다. 비워 둔 조건은 따지지 않습니다.",
        Box::new(patch),
    )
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
