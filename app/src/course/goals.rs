//! The live list of goals, and the current one, which is pinned where it is always in sight.

use leptos::prelude::*;
use sai_lessons::{DeadEnd, ListedTrial, Standing, Verdict};

use super::sitting::Sitting;
use crate::dom::{bring_into_view, catch_focus, when_drawn};
use crate::route::Route;
use crate::state::{Halt, Tab, use_session};
use crate::widgets::button;

#[derive(Clone, Copy)]
pub(super) struct Pinned(pub(super) RwSignal<Option<Strip>>);

/// It outlives the pane by a moment, so it holds what it shows and follows none of the pane's signals.
#[derive(Clone)]
pub(super) struct Strip {
    line: Line,
    dead_end: Option<DeadEnd>,
    sitting: Sitting,
}

#[derive(Clone, PartialEq)]
struct Line {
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
    let dead_end = Memo::new(move |_| dead_end(sitting));
    // The way out is in the pinned strip, which is in sight on every tab.
    let callout = move |dead_end: DeadEnd| {
        let (tone, title, comfort) = if dead_end.needs_fresh_start {
            ("warn", "채점하지 않는 실행입니다", "새로 시작해도 지금의 실행과 파일은 보관함에 남습니다.")
        } else {
            ("bad", "이대로는 목표를 이룰 수 없습니다", "되감아도 지금까지 한 일은 분기로 남습니다.")
        };
        when_drawn(".lesson-dead-end", |callout| bring_into_view(&callout));
        view! {
            <section class=format!("lesson-dead-end callout {tone}") aria-label=title>
                <h3 class="toned">{title}</h3>
                <p>{dead_end.say}</p>
                <p class="lesson-seen">{comfort}</p>
            </section>
        }
    };
    view! {
        {move || dead_end.get().map(callout)}
        <ul class="lesson-goals" aria-label="목표">{rows}</ul>
        {condition}
    }
    .into_any()
}

/// That of the learner's run, while that is on screen.
fn dead_end(sitting: Sitting) -> Option<DeadEnd> {
    sitting.report.read().dead_end.clone().filter(|_| !sitting.session.previewing.get())
}

fn way_out(sitting: Sitting, dead_end: &DeadEnd) -> AnyView {
    let (label, leave): (_, fn(Sitting)) = if dead_end.needs_fresh_start {
        ("새로 시작", Sitting::restart)
    } else {
        ("그 전으로 되감기", Sitting::go_back)
    };
    button("primary", label, move || {
        leave(sitting);
        catch_focus(".goal-now");
    })
}

fn row(sitting: Sitting, index: usize) -> AnyView {
    let verdict = Memo::new(move |_| sitting.report.read().goals.get(index).cloned());
    let is_met = move || verdict.read().as_ref().is_some_and(|verdict| verdict.seen.is_none());
    let part = move |pick: fn(Verdict) -> Option<String>| move || verdict.get().and_then(pick);
    let trials = Memo::new(move |_| sitting.trials.read().get(index).cloned().unwrap_or_default());
    view! {
        <li class:met=is_met>
            <span class="lesson-mark" role="img" aria-label=move || if is_met() { "이룸" } else { "아직" } />
            <div>
                <p>{part(|verdict| Some(verdict.name))}</p>
                <p class="lesson-seen">{part(|verdict| verdict.seen.or(verdict.note))}</p>
                <p class="row lesson-trials" hidden=move || trials.read().is_empty()>
                    {button("small", "이 시험 보기", move || sitting.preview_trial(index))}
                    <span class="lesson-seen">{move || tally(&trials.read(), is_met())}</span>
                </p>
            </div>
        </li>
    }
    .into_any()
}

fn tally(trials: &[ListedTrial], is_met: bool) -> Option<String> {
    let count = Some(trials.len()).filter(|count| *count > 1)?;
    match trials.iter().position(|trial| trial.standing == Standing::Failed) {
        // A finished stage stays finished, whatever is changed afterwards.
        Some(_) if is_met => None,
        Some(failed) => Some(format!("시험 {count}개 중 {}번에서 실패", failed + 1)),
        None => Some(format!("시험 {count}개 모두 통과")),
    }
}

/// Pins the sitting's current goal for as long as the pane is open.
pub(super) fn pin(sitting: Sitting) {
    let Pinned(pinned) = expect_context();
    let shown = Memo::new(move |_| (current_line(sitting), dead_end(sitting).filter(|_| sitting.has_predicted())));
    Effect::new(move || {
        let (line, dead_end) = shown.get();
        pinned.set(Some(Strip { line, dead_end, sitting }));
    });
    on_cleanup(move || drop(pinned.try_set(None)));
}

fn current_line(sitting: Sitting) -> Line {
    let line = |tone, label: &str, text: &str, target| Line {
        tone,
        label: label.into(),
        text: text.into(),
        detail: String::new(),
        target,
    };
    if !sitting.has_predicted() {
        return line("info", "예측", "레슨을 읽고 예측에 답하세요", ".lesson-question");
    }
    if sitting.is_grading.get() {
        return line("neutral", "채점 중", "긴 실행을 처음부터 살펴보고 있습니다", ".lesson-goals");
    }
    if let Some(DeadEnd { say, needs_fresh_start }) = dead_end(sitting) {
        let (tone, label, text) = if needs_fresh_start {
            ("warn", "채점 안 함", "새로 시작해야 채점할 수 있습니다")
        } else {
            ("bad", Halt::DeadEnd.label(), "이대로는 목표를 이룰 수 없습니다")
        };
        return Line { detail: say, ..line(tone, label, text, ".lesson-dead-end") };
    }
    let report = sitting.report.read();
    if let Some(Halt::Stop(says)) = sitting.session.halt.get().filter(|_| !report.is_finished) {
        return line("warn", "⚑ 살펴볼 곳", &says, ".lesson-goals");
    }
    let met = report.goals.iter().filter(|goal| goal.seen.is_none()).count();
    // A broken rule comes last in the list, and is the first thing to mend.
    let foul = report.goals.last().filter(|goal| goal.is_rule);
    match foul.or_else(|| report.goals.iter().find(|goal| goal.seen.is_some())) {
        Some(goal) => Line {
            detail: goal.seen.clone().unwrap_or_default(),
            ..line("info", &format!("목표 {met}/{}", report.goals.len()), &goal.name, ".lesson-goals")
        },
        None if sitting.session.previewing.get() => {
            line("neutral", "미리 보기", "내 작업으로 돌아가 직접 해 보세요", ".lesson-goals")
        }
        None => line("ok", "완료", "예측의 결과를 보고 다음으로 넘어가세요", ".lesson-result"),
    }
}

pub(crate) fn goal() -> AnyView {
    let (session, Pinned(pinned)) = (use_session(), expect_context());
    let is_shown = Memo::new(move |_| matches!(*session.route.read(), Route::Lesson { .. }) && pinned.read().is_some());
    let part = move |pick: fn(Line) -> String| move || pinned.get().map(|strip| pick(strip.line));
    let go_there = move |_| {
        session.show(Tab::Lesson);
        if let Some(strip) = pinned.get_untracked() {
            when_drawn(strip.line.target, |part| part.scroll_into_view());
        }
    };
    let way_out = move || pinned.get().and_then(|strip| Some(way_out(strip.sitting, &strip.dead_end?)));
    let strip = move || {
        view! {
            <div class="goal-strip">
                <button type="button" class="goal-now" on:click=go_there>
                    <span class=part(|line| format!("badge number {}", line.tone))>{part(|line| line.label)}</span>
                    <b aria-live="polite">{part(|line| line.text)}</b>
                    <span class="lesson-seen">{part(|line| line.detail)}</span>
                </button>
                {way_out}
            </div>
        }
    };
    (move || is_shown.get().then(strip)).into_any()
}
