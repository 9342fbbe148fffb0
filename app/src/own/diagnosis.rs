//! A dump's diagnosis, and its futures as branches.

use leptos::prelude::*;
use sai_core::diagnosis::{Diagnosis, Examination, Future, Subject};
use sai_core::timeline::Timeline;
use sai_core::world::World;

use super::{SANDBOX, notes, show_button};
use crate::slices::advance_in_slices;
use crate::state::{Session, Tab};
use crate::widgets::{button, coded};

pub(super) fn pane(session: Session, file: String, open: RwSignal<bool>) -> AnyView {
    let examination = match Examination::new(&file, &session.text_of(&file), None, World::default()) {
        Ok(examination) => examination,
        Err(why) => return view! { <p class="callout bad" role="alert">{coded(&why)}</p> }.into_any(),
    };
    let result = RwSignal::new_local(None);
    advance_in_slices(StoredValue::new_local(Some(examination)), Examination::advance, move |done| {
        result.set(Some(done.diagnosis))
    });
    let draw = move || match result.get() {
        Some(diagnosis) => report(session, diagnosis, open),
        None => view! { <progress aria-label="진단 진행" /> }.into_any(),
    };
    view! { <div class="stack own-report">{draw}</div> }.into_any()
}

fn report(session: Session, diagnosis: Diagnosis, open: RwSignal<bool>) -> AnyView {
    let subjects = diagnosis.subjects.iter().map(|it| subject(session, it, open)).collect_view();
    let omitted = (diagnosis.omitted > 0).then(|| format!("나머지 {}개는 살펴보지 않았습니다.", diagnosis.omitted));
    let remarks = (notes("덤프에 빠진 것", &diagnosis.lacks), notes("가정", &diagnosis.caveats));
    // The learner's own branches stay beside these.
    let resume = move || {
        open.set(false);
        let futures =
            diagnosis.subjects.iter().take(1).flat_map(|subject| &subject.futures).filter(|it| it.outcome != "refused");
        for scenario in futures.map(|future| &future.scenario).chain([&diagnosis.start]) {
            session.change_branches(|work| {
                work.timeline.adopt(Timeline::from_scenario(scenario).0);
                work.timeline.set_title(&scenario.title);
            });
        }
        session.show(Tab::Pictures);
        session.say("덤프를 새 분기로 열었습니다. 명령마다의 결과도 분기로 만들어 두었습니다.");
    };
    let can_resume = session.key.get_untracked() == SANDBOX;
    view! {
        {subjects}
        <p class="muted">{omitted}</p>
        {remarks}
        <div>{can_resume.then(|| button("primary", "이 상태에서 이어 하기", resume))}</div>
    }
    .into_any()
}

fn subject(session: Session, subject: &Subject, open: RwSignal<bool>) -> AnyView {
    let tone = |phase: &str| match phase {
        "Healthy" | "Succeeded" => "badge ok",
        "Degraded" | "Failed" | "Error" => "badge bad",
        "unknown" | "refused" => "badge",
        _ => "badge warn",
    };
    let row = |future: &Future| {
        let outcome = match future.outcome.as_str() {
            "unknown" => "알 수 없음",
            "refused" => "거부됨",
            phase => phase,
        };
        view! {
            <tr data-future=future.name>
                <th scope="row">{future.title()}</th>
                <td><span class=tone(&future.outcome)>{outcome.to_owned()}</span></td>
                <td class="own-reason">{coded(&future.story)} <br /> <code class="muted">{future.command.clone()}</code></td>
                <td>{show_button(session, future.scenario.clone(), open)}</td>
            </tr>
        }
    };
    let heads = ["이렇게 하면", "결과", "그때의 상태", "열기"].map(|head| view! { <th>{head}</th> });
    let futures = (!subject.futures.is_empty()).then(|| {
        view! {
            <table class="own-table">
                <thead><tr>{heads.collect_view()}</tr></thead>
                <tbody>{subject.futures.iter().map(row).collect_view()}</tbody>
            </table>
        }
    });
    view! {
        <section class="stack">
            <h3>
                {subject.object.to_string()} " " <span class=tone(&subject.phase)>{subject.phase.clone()}</span> " "
                <small class="muted">{subject.message.clone()}</small>
            </h3>
            <div class="callout" role="status">{subject.waiting.iter().map(|line| view! { <p>{coded(line)}</p> }).collect_view()}</div>
            {futures}
        </section>
    }
    .into_any()
}
