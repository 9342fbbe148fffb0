//! Two branches side by side, on one clock.

mod tracks;

use leptos::prelude::*;
use sai_core::timeline::Branch;
use sai_core::view::Panel;
use sai_core::view::compare::{Comparing, Comparison, Frame, Row};
use sai_lang::time::Time;

use crate::pictures::gap_figure;
use crate::pictures::parts::{block, group, line, maybe, table, text};
use crate::slices::{advance_in_slices, ends_at_once};
use crate::state::use_session;
use crate::transport::scrubber;
use crate::widgets::choice;

const SIDES: [&str; 2] = ["A", "B"];

pub(crate) fn compare() -> AnyView {
    let session = use_session();
    let names = Memo::new(move |_| {
        session.read(|timeline| timeline.branches().iter().enumerate().map(scrubber::name).collect::<Vec<_>>())
    });
    // Until the learner chooses, the two newest branches are compared.
    let chosen = [RwSignal::new(None::<usize>), RwSignal::new(None)];
    let pair = Memo::new(move |_| {
        let count = names.with(Vec::len);
        let newest = [count.checked_sub(2)?, count - 1];
        Some([0, 1].map(|side| chosen[side].get().filter(|branch| *branch < count).unwrap_or(newest[side])))
    });
    // Replaying two branches is too much work for every frame of play, and moving the cursor changes neither.
    let ends = Memo::new(move |_| {
        let end = |branch: &Branch| branch.steps().last().map(|step| (step.index, step.time));
        (session.opened.get(), session.read(|timeline| timeline.branches().iter().map(end).collect::<Vec<_>>()))
    });
    let comparison = RwSignal::new(None::<Comparison>);
    let pair_at_rest = Memo::new(move |_| pair.get().filter(|_| session.aim.read().is_none()));
    Effect::new(move || {
        ends.with(|_| ());
        make(pair_at_rest.get().and_then(|pair| session.peek(|timeline| Comparing::new(timeline, pair))), comparison);
    });
    let moment = RwSignal::new(None::<Time>);

    let pickers = move || {
        let pair = pair.get()?;
        Some(block("compare-pair", [0, 1].map(|side| picker(side, names.get(), pair[side], chosen[side])).into()))
    };
    let body = move || {
        comparison.with(|comparison| match (comparison, pair.get()) {
            (Some(comparison), _) => sides(comparison, moment),
            (None, None) => line("empty", Panel::Compare.when_empty()),
            (None, Some([left, right])) if left == right => line("empty", "서로 다른 두 분기를 고르세요."),
            (None, Some(_)) if session.aim.read().is_some() => line("empty", "재생을 멈추면 두 분기를 비교합니다."),
            (None, Some(_)) => line("empty", "두 분기를 재생해서 비교하는 중입니다."),
        })
    };
    view! { <div class="compare pic-stack" data-panel="compare">{pickers}{body}</div> }.into_any()
}

/// Long branches take many slices. The effect that calls this owns them, so its next run cancels them.
fn make(mut comparing: Option<Comparing>, result: RwSignal<Option<Comparison>>) {
    if ends_at_once(&mut || comparing.as_mut().is_some_and(Comparing::advance)) {
        return result.set(comparing.map(Comparing::finish));
    }
    result.set(None);
    advance_in_slices(StoredValue::new_local(comparing), Comparing::advance, move |done| {
        result.set(Some(done.finish()))
    });
}

fn picker(side: usize, names: Vec<String>, current: usize, chosen: RwSignal<Option<usize>>) -> AnyView {
    let list = choice(["A 쪽", "B 쪽"][side], names, current, Box::new(move |branch| chosen.set(Some(branch))));
    block("compare-picker", vec![text("compare-side", SIDES[side]), list])
}

fn sides(comparison: &Comparison, moment: RwSignal<Option<Time>>) -> AnyView {
    let (start, end) = (comparison.start, comparison.end);
    let now = Memo::new(move |_| moment.get().unwrap_or(end).clamp(start, end));
    // A slider that is drawn again loses the pointer that drags it, so only its value follows the clock.
    let slider = view! {
        <input
            type="range"
            class="compare-clock"
            aria-label="두 분기의 시각"
            aria-valuetext=move || now.get().clock()
            min=start.0.to_string()
            max=end.0.to_string()
            prop:value=move || now.get().0.to_string()
            on:input=move |event| moment.set(event_target_value(&event).parse().ok().map(Time))
        />
    };
    let states = comparison
        .tracks
        .iter()
        .cloned()
        .zip(SIDES)
        .map(|(track, side)| (move || state(track.frame_at(now.get()), side, now.get())).into_any());
    block(
        "pic-stack",
        vec![
            table("두 분기의 비교", &["갈라진 뒤로", SIDES[0], SIDES[1]], comparison.rows().iter().map(row).collect()),
            block("compare-tracks", vec![tracks::tracks(comparison, now), slider.into_any()]),
            block("pic-axis compare-axis", vec![text("", &start.clock()), text("", &end.clock())]),
            block("compare-states", states.collect()),
        ],
    )
}

fn state(frame: Option<&Frame>, side: &str, now: Time) -> AnyView {
    let caption = format!("{} · 파드 {}개", now.clock(), frame.map_or(0, |frame| frame.pods));
    let head = block("row", vec![text("compare-side", side), text("pic-note", &caption)]);
    let gap = frame.and_then(|frame| frame.gap.as_ref());
    let figure = gap.map_or_else(|| line("gap-empty", "Rollout이 없습니다."), gap_figure);
    group("compare-state", &format!("{side} 분기의 그때 모습"), vec![head, figure])
}

fn row(row: &Row) -> Vec<AnyView> {
    let value = |side: usize| {
        let is_lower = row.lower == Some(side);
        let figure = text(if is_lower { "compare-figure compare-lower" } else { "compare-figure" }, &row.values[side]);
        block("", vec![figure, maybe(is_lower.then(|| text("badge", "더 적음")))])
    };
    vec![text("", row.label), value(0), value(1)]
}
