//! The question before the run, and its answer once the run has shown it.

use leptos::prelude::*;
use sai_lessons::Choice;
use sai_lessons::progress::Answer;

use super::prose;
use super::sitting::{Material, Sitting};
use crate::dom::when_drawn;

const TASK_MARGIN_PIXELS: i32 = 32;

pub(super) fn question(sitting: Sitting) -> AnyView {
    let material = sitting.material();
    let picked = Memo::new(move |_| sitting.record.read().prediction.clone());
    let body = move || {
        let material = sitting.material();
        let choices = &material.stage.prediction.choices;
        let Some(picked) = picked.get() else {
            let button = |(index, choice): (usize, &Choice)| {
                view! {
                    <button type="button" class="lesson-choice" on:click=move |_| pick(sitting, index)>
                        {prose::inline(&choice.say)}
                    </button>
                }
            };
            return choices.iter().enumerate().map(button).collect_view().into_any();
        };
        let said = match picked.index_in(&material.stage.prediction) {
            Some(index) => prose::inline(&choices[index].say),
            None => "개정 전의 보기를 골랐습니다. 그 보기는 이제 없습니다.".into_any(),
        };
        view! { <p class="lesson-picked"><span class="badge info">"내 예측"</span>" "{said}</p> }.into_any()
    };
    view! {
        <section class="lesson-question" class:open=move || picked.get().is_none() aria-label="예측">
            <h3 class="caption">"먼저 예측해 보세요"</h3>
            {prose::block(&material.pack, &material.stage.prediction.ask, false)}
            {body}
        </section>
    }
    .into_any()
}

fn pick(sitting: Sitting, index: usize) {
    let answer = Answer::to(&sitting.material().stage.prediction, index);
    sitting.note(|record| record.prediction = record.prediction.take().or(Some(answer)));
    if sitting.material().stage.panels.iter().any(|panel| panel == "compare") {
        sitting.session.reveal("compare");
    }
    when_drawn(".lesson-task", |task| {
        let _ = task.focus();
        // All of it comes into sight, or else its beginning.
        let room = document().get_element_by_id("panel-lesson").map_or(0, |panel| panel.client_height());
        task.scroll_into_view_with_bool(task.scroll_height() + TASK_MARGIN_PIXELS > room);
    });
}

pub(super) fn result(sitting: Sitting) -> AnyView {
    // A rewind does not take back what the learner has seen.
    let is_shown = Memo::new(move |was: Option<&bool>| {
        was == Some(&true) || sitting.is_finished() || sitting.report.read().shows_answer
    });
    Effect::new(move |was_hidden: Option<bool>| {
        if is_shown.get() && was_hidden == Some(true) {
            // While goals remain they stay in sight above it. At the end, what follows it does.
            let to_top = sitting.report.read_untracked().is_finished;
            when_drawn(".lesson-result", move |result| result.scroll_into_view_with_bool(to_top));
        }
        // An answer that only turns up as a restored run is graded is no news.
        !is_shown.get() && !sitting.is_grading.get()
    });
    (move || is_shown.get().then(|| verdict(&sitting.material(), sitting.record.read_untracked().prediction.as_ref())))
        .into_any()
}

fn verdict(material: &Material, answer: Option<&Answer>) -> AnyView {
    let (pack, prediction) = (&material.pack, &material.stage.prediction);
    let picked = answer.and_then(|answer| answer.index_in(prediction));
    let (class, heading) = match answer.and_then(|answer| answer.is_right(prediction)) {
        Some(true) => ("lesson-result callout ok", "예측이 맞았습니다"),
        Some(false) => ("lesson-result callout warn", "예측과 달랐습니다"),
        None => ("lesson-result callout info", "예측의 정답"),
    };
    let explain = |index: usize, label: &'static str| {
        let choice = prediction.choices.get(index)?;
        Some(
            view! {
                <div class="lesson-answer">
                    <p><span class="caption">{label}</span>" "<b>{prose::inline(&choice.say)}</b></p>
                    {prose::block(pack, &choice.why, false)}
                </div>
            }
            .into_any(),
        )
    };
    let others = (0..prediction.choices.len()).filter(|index| *index != prediction.right && Some(*index) != picked);
    let others: Vec<_> = others.map(|index| explain(index, "오답")).collect();
    let has_no_others = others.is_empty();
    let myth = material.stage.myth.as_ref().map(|myth| {
        view! {
            <aside class="lesson-myth card" aria-label="흔한 설명과 실제">
                <h3 class="caption">"흔한 설명과 실제"</h3>
                <span class="badge neutral">"흔한 설명"</span>
                {prose::block(pack, &myth.said, false)}
                <span class="badge info">"실제"</span>
                {prose::block(pack, &myth.actual, false)}
            </aside>
        }
    });
    view! {
        <section class=class aria-label="예측의 결과">
            <h3 class="toned">{heading}</h3>
            {picked.filter(|picked| *picked != prediction.right).map(|picked| explain(picked, "내 예측"))}
            {explain(prediction.right, "정답")}
            <details hidden=has_no_others>
                <summary>"다른 보기가 틀린 이유"</summary>
                {others}
            </details>
        </section>
        {myth}
    }
    .into_any()
}
