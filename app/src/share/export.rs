//! Everything as one file, or the same as text, under the learner's name.

use leptos::prelude::*;
use sai_core::limits::LEARNER_NAME_CHARS;
use sai_lessons::saved::{Saved, Vault};

use super::copyable;
use crate::keep::{self, use_kept};
use crate::state::use_session;
use crate::widgets::{button, download};

pub(super) fn export_box() -> AnyView {
    let (session, kept) = (use_session(), use_kept());
    keep::save_now(session);
    let everything = keep::with_vault(|vault| vault.export());
    let contents = summary(&everything);
    let first_name = everything.learner.name.clone();
    let named = Memo::new(move |_| {
        let mut saved = everything.clone();
        saved.learner.name = kept.name.get();
        (saved.file_name(), saved.to_export())
    });
    let save = move || named.with_untracked(|(file_name, text)| download(file_name, text));
    let open_shelf = move || {
        kept.dialogs.export.set(false);
        kept.dialogs.shelf.set(true);
    };
    let erase = move || {
        kept.dialogs.export.set(false);
        keep::replace_saved(session, Vault::erase);
        session.say("모든 기록을 보관함으로 옮기고 새로 시작했습니다. 보관함에서 되살릴 수 있습니다.");
    };
    view! {
        <div class="stack">
            <p>"이 브라우저의 진도와 작업을 모두 파일 하나에 담습니다. 강사에게 내거나, 다른 컴퓨터의 ‘열기’에 넣으세요."</p>
            <label class="field">
                <span class="caption">"이름"</span>
                // Set once: writing it back while a syllable is composed would break the syllable.
                <input
                    maxlength=LEARNER_NAME_CHARS
                    autocomplete="name"
                    autofocus
                    value=first_name
                    on:input=move |event| kept.name.set(event_target_value(&event))
                />
            </label>
            <div class="row">{button("primary", "파일로 내려받기", save)}<span class="muted">{contents}</span></div>
            {copyable("내려받기가 막혀 있으면 이 글을 보내세요", "글 복사", Signal::derive(move || named.get().1))}
            <div class="row dialog-foot">{button("quiet", "보관함", open_shelf)}{button("quiet", "모든 기록 지우기", erase)}</div>
        </div>
    }
    .into_any()
}

pub(super) fn summary(saved: &Saved) -> String {
    let finished = saved.learner.progress.stages.values().filter(|stage| stage.finished_run.is_some()).count();
    let packs =
        Some(saved.learner.packs.len()).filter(|count| *count > 0).map(|count| format!(", 레슨 묶음 {count}개"));
    format!("마친 실습 {finished}개, 저장된 작업 {}개{}", saved.work.len(), packs.unwrap_or_default())
}
