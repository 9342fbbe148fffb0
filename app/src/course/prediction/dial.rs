//! A stage's slider, with the true value drawn beside the measured one.

use leptos::prelude::*;
use sai_lessons::Reading;

use crate::course::sitting::Sitting;

pub(super) fn dial(sitting: Sitting) -> AnyView {
    let material = sitting.material();
    let Some(dial) = &material.stage.dial else { return ().into_any() };
    let values: Vec<String> = dial.notches.iter().map(|notch| notch.value.to_string()).collect();
    let last = values.len().saturating_sub(1).to_string();
    let notch = RwSignal::new(0_usize);
    let value = Memo::new(move |_| values.get(notch.get()).cloned().unwrap_or_default());
    // A value is played once, however often the slider passes it.
    let readings = StoredValue::new(vec![None::<Reading>; dial.notches.len()]);
    let bars = move || {
        let (material, index) = (sitting.material(), notch.get());
        let dial = material.stage.dial.as_ref()?;
        let (known, at) = (*readings.get_value().get(index)?, dial.notches.get(index)?);
        let reading = match known.map_or_else(|| sitting.with_grader(|grader| grader.reading(dial, at)), Ok) {
            Ok(reading) => reading,
            Err(mistake) => {
                let text = mistake.to_string();
                return Some(vec![view! { <p class="callout bad">{text}</p> }.into_any()]);
            }
        };
        readings.update_value(|all| all[index] = Some(reading));
        let seen = readings.get_value().into_iter().flatten();
        let most = seen.fold(f64::MIN_POSITIVE, |most, one| most.max(one.measured).max(one.truth));
        Some(vec![
            bar("dial-bar", &dial.measured.label, reading.measured, most, &dial.unit),
            bar("dial-bar dial-truth", &dial.truth.label, reading.truth, most, &dial.unit),
        ])
    };
    let (label, name) = (dial.label.clone(), dial.label.clone());
    view! {
        <section class="card dial" aria-label="값을 바꿔 보기">
            <h3 class="caption">"값을 바꿔 보기"</h3>
            <p>{label}": "<b class="number">{move || value.get()}</b></p>
            <input
                type="range"
                aria-label=name
                aria-valuetext=move || value.get()
                min="0"
                max=last
                value="0"
                on:input=move |event| notch.set(event_target_value(&event).parse().unwrap_or(0))
            />
            <div aria-live="polite">{bars}</div>
            <p class="lesson-seen">"값마다 실습의 출발점에서 따로 돌린 결과입니다. 내 작업은 그대로 남습니다."</p>
        </section>
    }
    .into_any()
}

fn bar(class: &'static str, label: &str, number: f64, most: f64, unit: &str) -> AnyView {
    let (label, figure) = (label.to_owned(), format!("{number}{unit}"));
    let style = format!("--share:{:.4}", (number / most).max(0.0));
    view! { <p class=class style=style><span>{label}</span>" "<b class="number">{figure}</b></p> }.into_any()
}
