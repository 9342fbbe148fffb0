//! The world panel: everything about a run that YAML cannot say.

mod query;
mod questions;
mod script;

use leptos::prelude::*;
use sai_core::action::Action;
use sai_core::controller::Controller;
use sai_core::controllers;
use sai_core::korean::Korean;
use sai_core::workbench::script as form;
use sai_core::world::{Fault, World};
use sai_lang::json::{Json, plain};
use serde_json::Value;
use web_sys::HtmlInputElement;

pub(crate) use self::questions::questions;
pub(crate) use self::script::script_dialog;
use crate::state::{Session, Shelf, use_session};
use crate::widgets::{choice, command_button};

const MOST_PODS_LISTED: usize = 200;

pub(crate) fn world() -> AnyView {
    let (session, shelf): (_, Shelf) = (use_session(), expect_context());
    let setting = move |label: &str, unit, key: &'static str, read: fn(&World) -> f64| {
        let commit = move |typed: &str| change(session, Ok(form::patch(&[key], form::number(typed))));
        let input = number(label.to_owned(), Box::new(read), Box::new(commit));
        view! { <label class="setting"><span>{label.to_owned()}</span> {input} <span class="unit">{unit}</span></label> }.into_any()
    };
    let flag_from = move |label: &str, key: &'static str, default: bool| {
        let is_on = move || session.cluster(|cluster| cluster.world.settings()[key].as_bool().unwrap_or(default));
        switch(label, Signal::derive(is_on), Box::new(move |on| change(session, Ok(form::patch(&[key], on.into())))))
    };
    let flag = move |label: &str, key: &'static str| flag_from(label, key, false);
    let images = Memo::new(move |_| {
        let files = shelf.files.get();
        session.cluster(|cluster| form::images(cluster, files.iter().flat_map(|file| file.documents.iter().flatten())))
    });
    view! {
        <div class="world">
            <section>
                <h2>"트래픽과 지표"</h2>
                {setting("초당 요청", "건", "requestsPerSecond", World::requests_per_second)}
                {setting("요청당 CPU 사용량", "m", "cpuMillisPerRequest", |world| world.cpu_millis_per_request().unwrap_or(0.0))}
                {flag("Prometheus 장애 (모든 쿼리에 503)", "metricsOutage")}
                {query::query_box()}
            </section>
            <section>
                <h2>"이미지"</h2>
                <table>
                    <thead><tr><th>"이름"</th> <th>"오류율 %"</th> <th>"지연 ms"</th> <th>"고장"</th></tr></thead>
                    <tbody>{move || images.get().into_iter().map(|image| image_row(session, image)).collect_view()}</tbody>
                </table>
            </section>
            <section>
                <h2>"컨트롤러"</h2>
                <div class="switches">{controllers::switchable().map(|controller| controller_switch(session, controller)).collect_view()}</div>
                {flag("당직 스크립트 (Degraded가 되면 undo 실행)", "onCall")}
                {flag_from("워크플로의 아티팩트 저장소", "artifactRepository", true)}
            </section>
            <section>
                <h2>"파드"</h2>
                {pod_deletion(session)}
                {setting("뜨는 데 걸리는 시간", "초", "podStartSeconds", |world| world.pod_start_seconds() as f64)}
                {setting("내리는 데 걸리는 시간", "초", "podStopSeconds", |world| world.pod_stop_seconds() as f64)}
                {flag("없는 네임스페이스, 컨피그맵, 시크릿도 있다고 가정", "assumeMissing")}
            </section>
            {script::scripts()}
        </div>
    }
    .into_any()
}

/// Changes the world, or says why not. A refused change leaves no step behind.
pub(crate) fn change(session: Session, patch: Result<Value, String>) {
    if let Err(refusal) = try_change(session, patch) {
        session.say(refusal);
    }
}

fn try_change(session: Session, patch: Result<Value, String>) -> Result<(), String> {
    let patch = patch?;
    session.peek(|timeline| timeline.cluster().world.patched_by_form(&patch))?;
    session.refusal().map_or(Ok(()), Err)?;
    session.act(Action::World(patch));
    Ok(())
}

fn number(name: String, read: Box<dyn Fn(&World) -> f64 + Send + Sync>, commit: Box<dyn Fn(&str)>) -> AnyView {
    let session = use_session();
    let text = Memo::new(move |_| plain(&form::number(&session.cluster(|cluster| read(&cluster.world)).to_string())));
    let changed = move |event| {
        let input = event_target::<HtmlInputElement>(&event);
        commit(&input.value());
        input.set_value(&text.get_untracked());
    };
    view! { <input class="number" inputmode="decimal" aria-label=name prop:value=text on:change=changed /> }.into_any()
}

fn switch(label: &str, is_on: Signal<bool>, commit: Box<dyn Fn(bool)>) -> AnyView {
    let changed = move |event| {
        let input = event_target::<HtmlInputElement>(&event);
        commit(input.checked());
        input.set_checked(is_on.get_untracked());
    };
    view! {
        <label class="switch"><input type="checkbox" role="switch" prop:checked=is_on on:change=changed /> {label.to_owned()}</label>
    }
    .into_any()
}

fn controller_switch(session: Session, controller: Controller) -> AnyView {
    let is_on = Signal::derive(move || session.cluster(|cluster| !cluster.switched_off.contains(&controller)));
    switch(&controller.korean(), is_on, Box::new(move |enabled| session.act(Action::Switch { controller, enabled })))
}

fn image_row(session: Session, image: String) -> AnyView {
    let image = StoredValue::new(image);
    let set = move |key: &str, value: Result<Value, String>| {
        change(session, value.map(|value| form::patch(&["images", &image.get_value(), key], value)));
    };
    let of = move |world: &World| world.image(&image.get_value());
    let named = move |what: &str| format!("{} {what}", image.get_value());
    let percent = move |world: &World| (of(world).error_rate * 1e8).round() / 1e6;
    let error_rate =
        number(named("오류율"), Box::new(percent), Box::new(move |typed| set("errorRate", form::share(typed))));
    let set_latency = move |typed: &str| set("latencyMs", Ok(form::number(typed)));
    let latency = number(named("지연"), Box::new(move |world| of(world).latency_ms), Box::new(set_latency));
    let fault = Memo::new(move |_| session.cluster(|cluster| of(&cluster.world).fault));
    let faults = move || {
        // Drawn again after a refusal too, so that it never shows a choice that was not taken.
        session.toast.track();
        let labels = ["없음"].into_iter().chain(Fault::ALL.map(Fault::reason)).map(str::to_owned).collect();
        let chosen = Fault::ALL.iter().position(|known| Some(*known) == fault.get()).map_or(0, |at| at + 1);
        let choose = move |index: usize| {
            set("fault", Ok(index.checked_sub(1).and_then(|at| Fault::ALL.get(at)).map(|fault| fault.reason()).into()));
        };
        choice(&named("고장"), labels, chosen, Box::new(choose))
    };
    view! {
        <tr><th scope="row"><code>{image.get_value()}</code></th> <td>{error_rate}</td> <td>{latency}</td> <td>{faults}</td></tr>
    }
    .into_any()
}

fn pod_deletion(session: Session) -> AnyView {
    let pods = Memo::new(move |_| {
        session.cluster(|cluster| {
            let pods = cluster.store.of_kind("Pod").filter(|pod| !pod.is_terminating()).take(MOST_PODS_LISTED);
            let words = pods.map(|pod| match pod.namespace() {
                "default" => pod.name().to_owned(),
                namespace => format!("{} -n {namespace}", pod.name()),
            });
            words.collect::<Vec<_>>()
        })
    });
    let picked = RwSignal::new(String::new());
    (move || {
        let pods = pods.get();
        let place = pods.iter().position(|pod| *pod == *picked.read()).unwrap_or_default();
        let Some(pod) = pods.get(place) else {
            return view! { <p class="muted">"지울 파드가 없습니다."</p> }.into_any();
        };
        let delete = command_button("파드 삭제", format!("kubectl delete pod {pod}"));
        let pick = choice(
            "지울 파드",
            pods.clone(),
            place,
            Box::new(move |at| picked.set(pods.get(at).cloned().unwrap_or_default())),
        );
        (pick, delete).into_any()
    })
    .into_any()
}
