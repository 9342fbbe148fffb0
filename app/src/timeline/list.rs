//! The steps as rows, with their filters.

use std::sync::Arc;

use leptos::prelude::*;
use sai_core::controllers;
use sai_core::korean::Korean;
use sai_core::step::Step;
use sai_core::workbench::rows::{Row, Who, row_of};
use sai_kinds::ObjectRef;
use sai_lang::json::Json;

use crate::state::{Session, use_session};
use crate::widgets::{Windowed, choice};

pub(super) fn list() -> AnyView {
    let session = use_session();
    let filter = session.filter;
    let rows = Memo::new(move |_| session.read(|timeline| filter.read().rows(timeline.steps())));
    let shown = Memo::new(move |_| session.shown_step());
    let current = Memo::new(move |_| row_of(&rows.read(), shown.get()?));
    let row = move |place: usize| {
        let Some(row) = rows.read().get(place).copied() else { return ().into_any() };
        let is_current = current.get() == Some(place);
        session.read(|timeline| {
            let is_ahead = row.first() >= timeline.position();
            timeline
                .steps()
                .get(row.first())
                .map_or_else(|| ().into_any(), |step| line(session, row, step, is_current, is_ahead))
        })
    };
    let steps = Windowed {
        class: "timeline-rows",
        label: "기록",
        row_rem: 1.75,
        count: Signal::derive(move || rows.read().len()),
        follow: Signal::derive(move || shown.get().and(current.get_untracked())),
        row: Arc::new(row),
    };
    view! {
        <div class="toolbar">{who_filter(session)} {object_filter(session)}</div>
        {undo_count(session)}
        <p class="empty" hidden=move || !rows.read().is_empty()>"보여 줄 기록이 없습니다."</p>
        {steps.view()}
    }
    .into_any()
}

fn line(session: Session, row: Row, step: &Step, is_current: bool, is_ahead: bool) -> AnyView {
    let (who, words, open) = match row {
        Row::Step { .. } => (step.actor.korean().replace(" 컨트롤러", ""), step.korean().replace('`', ""), None),
        Row::Group { count, open, .. } => (
            format!("{} 파드", if open { "▾" } else { "▸" }),
            format!("파드를 띄우고 내리는 조정 {count}번"),
            Some(open),
        ),
    };
    let kind = match row {
        Row::Step { grouped: false, .. } if step.action().is_some() => "action",
        Row::Step { grouped: false, .. } if step.is_notable() => "notable",
        Row::Step { grouped: true, .. } => "grouped",
        _ => "",
    };
    let press = move |_| match row {
        Row::Step { index, .. } => session.seek(index + 1),
        Row::Group { first, open: true, .. } => drop(session.filter.write().unfolded.remove(&first)),
        Row::Group { first, open: false, .. } => drop(session.filter.write().unfolded.insert(first)),
    };
    view! {
        <button
            class=format!("step-row {kind} {}", if is_ahead { "ahead" } else { "" })
            tabindex="-1"
            title=words.clone()
            aria-current=is_current.then_some("step")
            aria-expanded=open.map(|open| open.to_string())
            on:click=press
        >
            <time class="number">{step.time.clock()}</time>
            <b>{who}</b>
            <span>{words.clone()}</span>
        </button>
    }
    .into_any()
}

fn who_filter(session: Session) -> AnyView {
    let fixed = [(Who::Anyone, "모든 기록"), (Who::Notable, "눈여겨볼 변화만"), (Who::Learner, "내가 한 일")];
    let controllers = controllers::all().rev().map(|controller| (Who::Controller(controller), controller.korean()));
    let (choices, labels): (Vec<Who>, Vec<String>) =
        fixed.into_iter().map(|(who, label)| (who, label.to_owned())).chain(controllers).unzip();
    let chosen = choices.iter().position(|who| *who == session.filter.read_untracked().who).unwrap_or_default();
    let choose = move |index: usize| session.filter.write().who = choices.get(index).copied().unwrap_or_default();
    choice("누가 한 일", labels, chosen, Box::new(choose))
}

fn object_filter(session: Session) -> AnyView {
    const MOST: usize = 200;
    let objects = Memo::new(move |_| {
        session.cluster(|cluster| {
            let (pods, others): (Vec<_>, Vec<_>) = cluster.store.all().partition(|object| object.kind() == "Pod");
            let mut objects: Vec<_> =
                others.into_iter().chain(pods).take(MOST).map(|object| ObjectRef::of(object)).collect();
            let gone = session.filter.read().object.clone().filter(|chosen| !objects.contains(chosen));
            objects.extend(gone);
            objects
        })
    });
    (move || {
        let objects = objects.get();
        let labels =
            std::iter::once("모든 오브젝트".to_owned()).chain(objects.iter().map(ObjectRef::to_string)).collect();
        let chosen = objects.iter().position(|object| session.filter.read().object.as_ref() == Some(object));
        let choose = move |index: usize| {
            session.filter.write().object = index.checked_sub(1).and_then(|at| objects.get(at)).cloned();
        };
        choice("어느 오브젝트", labels, chosen.map_or(0, |at| at + 1), Box::new(choose))
    })
    .into_any()
}

/// The rounds of a rollback loop: each `undo` by the on-call script.
fn undo_count(session: Session) -> AnyView {
    let is_undo = |step: &Step| step.controller() == Some(controllers::on_call::CONTROLLER) && !step.patches.is_empty();
    let count =
        Memo::new(move |_| session.read(|timeline| timeline.past().iter().filter(|step| is_undo(step)).count()));
    view! {
        <p class="toolbar" hidden=move || count.get() == 0>
            <span class="badge warn">{move || format!("↻ 당직 스크립트의 undo {}번", count.get())}</span>
        </p>
    }
    .into_any()
}
