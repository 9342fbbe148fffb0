//! The live list of goals, and the current one, which is pinned where it is always in sight.

use leptos::prelude::*;
use sai_lessons::Verdict;

use super::sitting::Sitting;
use crate::route::Route;
use crate::state::{Halt, Tab, use_session};
use crate::widgets::{button, when_drawn};

#[derive(Clone, Copy)]
pub(super) struct Pinned(pub(super) RwSignal<Option<Strip>>);

#[derive(Clone, PartialEq)]
pub(super) struct Strip {
    tone: &'static str,
    label: String,
    text: String,
    detail: String,
    /// The part of the pane that says more.
    target: &'static str,
}

pub(super) fn list(sitting: Sitting) -> AnyView {
    let count = Memo::new(move |_| sitting.report.read().goals.len());
    let rows = move || (0..count.get()).map(|index| row(sitting, index)).collect_view();
    let condition = sitting.material().stage.condition.is_some().then(|| {
        button("primary", "조건 채점하기", move || {
            sitting.session.end_preview();
            sitting.session.save();
        })
    });
    view! {
        <ul class="lesson-goals" aria-label="목표">{rows}</ul>
        {condition}
    }
    .into_any()
}

fn row(sitting: Sitting, index: usize) -> AnyView {
    let verdict = Memo::new(move |_| sitting.report.read().goals.get(index).cloned());
    let is_met = move || verdict.read().as_ref().is_some_and(|verdict| verdict.seen.is_none());
    let part = move |pick: fn(Verdict) -> Option<String>| move || verdict.get().and_then(pick);
    let is_elsewhere = Memo::new(move |_| verdict.read().as_ref().is_some_and(|verdict| verdict.is_elsewhere));
    view! {
        <li class:met=is_met>
            <span class="lesson-mark" role="img" aria-label=move || if is_met() { "이룸" } else { "아직" } />
            <div>
                <p>{part(|verdict| Some(verdict.name))}</p>
                <p class="lesson-seen">{part(|verdict| verdict.seen)}</p>
                {move || is_elsewhere.get().then(|| button("small", "이 시험 보기", move || sitting.preview_trial(index)))}
            </div>
        </li>
    }
    .into_any()
}

/// Keeps the pinned strip up to date for as long as the pane is open.
pub(super) fn pin(sitting: Sitting) {
    let Pinned(pinned) = expect_context();
    let strip = Memo::new(move |_| {
        let strip = |tone, label: &str, text: &str, target| Strip {
            tone,
            label: label.into(),
            text: text.into(),
            detail: String::new(),
            target,
        };
        if !sitting.has_predicted() {
            return strip("info", "예측", "레슨을 읽고 예측을 하나 고르세요", ".lesson-question");
        }
        if sitting.is_grading.get() {
            return strip("neutral", "채점 중", "긴 실행을 처음부터 살펴보고 있습니다", ".lesson-goals");
        }
        let report = sitting.report.read();
        if !report.is_finished && matches!(*sitting.session.halt.read(), Some(Halt::Stop(_))) {
            return strip("warn", "⚑ 살펴볼 곳", &sitting.stop_says.read(), ".lesson-goals");
        }
        let met = report.goals.iter().filter(|goal| goal.seen.is_none()).count();
        // A broken rule comes last in the list, and is the first thing to mend.
        let foul = report.goals.last().filter(|goal| goal.is_rule);
        match foul.or_else(|| report.goals.iter().find(|goal| goal.seen.is_some())).filter(|_| !report.is_finished) {
            Some(goal) => Strip {
                detail: goal.seen.clone().unwrap_or_default(),
                ..strip("info", &format!("목표 {met}/{}", report.goals.len()), &goal.name, ".lesson-goals")
            },
            None if sitting.session.previewing.get() => {
                strip("neutral", "미리 보기", "내 작업으로 돌아가 직접 해 보세요", ".lesson-goals")
            }
            None => strip("ok", "완료", "예측의 결과를 보고 다음으로 넘어가세요", ".lesson-result"),
        }
    });
    Effect::new(move || pinned.set(Some(strip.get())));
    on_cleanup(move || drop(pinned.try_set(None)));
}

pub(crate) fn goal() -> AnyView {
    let (session, Pinned(pinned)) = (use_session(), expect_context());
    let is_shown = Memo::new(move |_| matches!(*session.route.read(), Route::Lesson { .. }) && pinned.read().is_some());
    let part = move |pick: fn(Strip) -> String| move || pinned.get().map(pick);
    let go_there = move |_| {
        session.show(Tab::Lesson);
        if let Some(strip) = pinned.get_untracked() {
            when_drawn(strip.target, |part| part.scroll_into_view());
        }
    };
    let strip = move || {
        view! {
            <button type="button" class="goal-now" on:click=go_there>
                <span class=part(|strip| format!("badge number {}", strip.tone))>{part(|strip| strip.label)}</span>
                <b aria-live="polite">{part(|strip| strip.text)}</b>
                <span class="lesson-seen">{part(|strip| strip.detail)}</span>
            </button>
        }
    };
    (move || is_shown.get().then(strip)).into_any()
}
