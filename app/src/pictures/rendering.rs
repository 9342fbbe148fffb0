//! Source beside rendered manifest. Picking a line draws only the source anew, so the focus and the scroll stay.

use leptos::prelude::*;
use sai_core::view::Panel;
use sai_core::workbench::listing::Line;
use sai_core::workbench::rendering::picture::{self, Choice, Detail, Sheet, SourceLine};

use super::parts::{self, block, group, line, maybe, text};
use crate::state::use_session;
use crate::widgets::{choice, coded};

const LEGEND: &str = "줄을 누르면 그 값을 정한 곳이 나옵니다. 색칠한 줄은 오버레이나 values 값이 정했습니다.";

pub(super) fn panel() -> AnyView {
    let session = use_session();
    let picked = RwSignal::new(Choice::default());
    let shown = Memo::new(move |_| {
        let picked = picked.get();
        session.cluster(|cluster| picture::picture(cluster, &picked))
    });
    let sheet = Memo::new(move |_| shown.get().map(|picture| picture.sheet));
    let detail = Memo::new(move |_| shown.get().map(|picture| picture.detail).unwrap_or_default());
    let draw = move || match sheet.get() {
        Some(sheet) => card(sheet, detail, picked),
        None => line("empty", Panel::Rendering.when_empty()),
    };
    draw.into_any()
}

fn card(sheet: Sheet, detail: Memo<Detail>, picked: RwSignal<Choice>) -> AnyView {
    let Sheet { subjects, note, failure, objects, lines, omitted_lines } = sheet;
    let label = format!("{} 렌더링", subjects.name());
    let (subject_names, object_names) = (subjects.names.clone(), objects.names.clone());
    let pick_subject = move |index: usize| {
        picked.set(Choice { subject: subject_names.get(index).cloned().unwrap_or_default(), ..Choice::default() });
    };
    let pick_object = move |index: usize| {
        let object = object_names.get(index).cloned().unwrap_or_default();
        picked.set(Choice { subject: picked.get_untracked().subject, object, ..Choice::default() });
    };
    let has_objects = !objects.names.is_empty();
    let head = vec![
        choice("렌더링할 대상", subjects.names, subjects.chosen, Box::new(pick_subject)),
        maybe(has_objects.then(|| choice("렌더링된 오브젝트", objects.names, objects.chosen, Box::new(pick_object)))),
        text("pic-note", &note),
    ];
    let mut body = vec![block("render-head", head)];
    if !failure.is_empty() {
        body.push(group("callout bad", "실패한 이유", vec![coded(&failure)]));
    } else if !has_objects {
        body.push(line("empty", "렌더링 결과에 오브젝트가 없습니다."));
    } else {
        let rows = lines.into_iter().map(|(shown, is_set)| rendered_line(shown, is_set, detail, picked)).collect();
        let rendered = vec![text("caption", "렌더링 결과"), group("render-code", "렌더링 결과", rows)];
        let source = (move || source_side(detail.get(), picked)).into_any();
        let sides = vec![source, block("render-side", rendered)];
        body.extend([line("pic-note", LEGEND), block("render-sides", sides), parts::omitted(omitted_lines, "줄")]);
    }
    group("pic-card", &label, body)
}

fn rendered_line(shown: Line, is_set: bool, detail: Memo<Detail>, picked: RwSignal<Choice>) -> AnyView {
    let Line { path, lead, key, value } = shown;
    let own_path = path.clone();
    let is_picked = move || detail.with(|detail| detail.path == own_path).to_string();
    let pick = move |_| {
        picked.update(|choice| {
            choice.path.clone_from(&path);
            choice.origin = 0;
        });
    };
    view! {
        <button type="button" class="render-line" class:render-set=is_set aria-pressed=is_picked on:click=pick>
            {lead}
            <span class="code-key">{key}</span>
            {value}
        </button>
    }
    .into_any()
}

fn source_side(detail: Detail, picked: RwSignal<Choice>) -> AnyView {
    let chosen = detail.origin;
    let origins = detail.origins.into_iter().enumerate().map(|(index, origin)| {
        let is_picked = index == chosen;
        view! {
            <button
                type="button"
                class="render-origin"
                aria-pressed=is_picked.to_string()
                on:click=move |_| picked.update(|choice| choice.origin = index)
            >
                {text("pic-code render-place", &origin.place)}
                " "
                {text("pic-code", &origin.value)}
                " "
                <span class="pic-note">{coded(&origin.words)}</span>
            </button>
        }
        .into_any()
    });
    let numbered = |shown: SourceLine| {
        let class = if shown.is_marked { "render-line marked" } else { "render-line" };
        block(class, vec![text("render-number", &shown.number.to_string()), text("", &shown.text)])
    };
    let excerpt = block("render-code render-source", detail.excerpt.into_iter().map(numbered).collect());
    let origins = group("render-origins", "이 값을 정한 곳", origins.collect());
    block("render-side", vec![text("caption", &detail.file), excerpt, origins])
}
