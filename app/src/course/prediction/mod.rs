//! The question before the run, and its answer once the run has shown it.

mod dial;
mod forms;

use leptos::prelude::*;
use sai_lessons::progress::Answer;
use sai_lessons::{Form, Guess};

use super::prose;
use super::sitting::Sitting;
use crate::dom::when_drawn;
use crate::state::Work;
use crate::widgets::button;

const TASK_MARGIN_PIXELS: i32 = 32;

/// Once the prediction's own run has been opened: the position at which it shows the answer.
#[derive(Clone, Copy)]
struct AnswerMoment(RwSignal<Option<usize>>);

pub(super) fn question(sitting: Sitting) -> AnyView {
    let material = sitting.material();
    let picked = Memo::new(move |_| sitting.record.read().prediction.clone());
    let moment = AnswerMoment(RwSignal::new(None));
    provide_context(moment);
    let body = move || {
        let Some(picked) = picked.get() else { return forms::form(sitting) };
        let material = sitting.material();
        let prediction = &material.stage.prediction;
        let said = match picked.guess(prediction) {
            Some(guess) => said(sitting, &guess),
            None => "개정 전의 보기를 골랐습니다. 그 보기는 이제 없습니다.".into_any(),
        };
        let offer = prediction.has_own_run().then(|| offer_to_play(sitting, moment));
        view! { <p class="lesson-picked"><span class="badge info">"내 예측"</span>" "{said}</p> {offer} }.into_any()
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

fn said(sitting: Sitting, guess: &Guess) -> AnyView {
    let material = sitting.material();
    let words = prose::inline(&material.stage.prediction.words(guess));
    let (Guess::Line(number), Form::Line(line)) = (guess, &material.stage.prediction.form) else { return words };
    let text = sitting.with_grader(|grader| grader.text_of(line));
    let code = text.lines().nth(number.saturating_sub(1)).unwrap_or_default().trim().to_owned();
    view! { {words}" "<code>{code}</code> }.into_any()
}

/// The task does not lead through what was predicted, so that is played apart from the learner's run.
fn offer_to_play(sitting: Sitting, moment: AnswerMoment) -> AnyView {
    let session = sitting.session;
    let play = move || match sitting.with_grader(|grader| grader.predicted_run()) {
        Ok((timeline, shown_at)) => {
            sitting.preview("예측한 상황".to_owned(), Work::new(timeline), None);
            moment.0.set(shown_at);
            session.play();
        }
        Err(mistake) => session.say(mistake.to_string()),
    };
    let offer = button("small", "예측한 상황 돌려 보기", play);
    view! { <div class="row">{offer}<span class="lesson-seen">"내 작업은 그대로 남습니다."</span></div> }.into_any()
}

fn pick(sitting: Sitting, guess: &Guess) {
    let answer = sitting.material().stage.answer(guess);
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
    let (session, moment) = (sitting.session, use_context::<AnswerMoment>());
    let is_previewed = move || {
        let moment = moment.and_then(|moment| moment.0.get()).filter(|_| session.previewing.get());
        moment.is_some_and(|moment| session.read(|timeline| timeline.position() >= moment))
    };
    // A rewind does not take back what the learner has seen.
    let is_shown = Memo::new(move |was: Option<&bool>| {
        was == Some(&true) || sitting.is_finished() || sitting.report.read().shows_answer || is_previewed()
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
    let shown = move || is_shown.get().then(|| verdict(sitting, sitting.record.get_untracked().prediction.as_ref()));
    view! { {shown} {dial::dial(sitting)} }.into_any()
}

fn verdict(sitting: Sitting, answer: Option<&Answer>) -> AnyView {
    let material = sitting.material();
    let (pack, prediction) = (&material.pack, &material.stage.prediction);
    let (picked, right) = (answer.and_then(|answer| answer.guess(prediction)), material.stage.right_guess());
    let (class, heading) = match answer.and_then(|answer| answer.is_right(prediction)) {
        Some(true) => ("lesson-result callout ok", "예측이 맞았습니다"),
        Some(false) => ("lesson-result callout warn", "예측과 달랐습니다"),
        None => ("lesson-result callout info", "예측의 정답"),
    };
    let explain = |guess: &Guess, label: &'static str| {
        let why = match guess {
            Guess::Choice(index) => prediction.choices.get(*index).map(|choice| &choice.why),
            _ => (right.as_ref() == Some(guess)).then_some(&prediction.why),
        };
        let (said, why) = (said(sitting, guess), why.map(|why| prose::block(pack, why, false)));
        view! {
            <div class="lesson-answer">
                <p><span class="caption">{label}</span>" "<b>{said}</b></p>
                {why}
            </div>
        }
        .into_any()
    };
    let own = picked.as_ref().filter(|_| picked != right).map(|guess| explain(guess, "내 예측"));
    let key = right.as_ref().map(|guess| explain(guess, "정답"));
    let choices = (0..prediction.choices.len()).map(Guess::Choice);
    let others = choices.filter(|guess| right.as_ref() != Some(guess) && picked.as_ref() != Some(guess));
    let others: Vec<_> = others.map(|guess| explain(&guess, "오답")).collect();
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
            {own}
            {key}
            <details hidden=has_no_others>
                <summary>"다른 보기가 틀린 이유"</summary>
                {others}
            </details>
        </section>
        {myth}
    }
    .into_any()
}
