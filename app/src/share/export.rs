//! The 내보내기 box: progress for the teacher, or a backup of everything; and erasing.

use std::collections::BTreeSet;

use leptos::prelude::*;
use sai_core::limits::LEARNER_NAME_CHARS;
use sai_lessons::saved::{HandIn, Saved, Vault};

use super::{copyable, summary};
use crate::keep::{self, Export, library, use_kept};
use crate::slices::{advance_in_slices, ends_at_once};
use crate::state::{Confirm, Session, use_session};
use crate::widgets::{button, download};

const CHOICES: [(Export, &str, &str); 2] = [
    (
        Export::Progress,
        "강사에게 낼 진도 파일",
        "이름과 진도, 그리고 실습을 마쳤음을 보여 주는 명령과 편집 내용을 담습니다. 샌드박스, 완료와 상관없는 파일, Secret 값은 담지 않습니다.",
    ),
    (
        Export::Backup,
        "내가 보관할 전체 백업",
        "진도와 모든 작업을 담습니다. 가져온 파일과 Secret 값도 그대로 들어 있습니다.",
    ),
];
const UNPROVEN: &str = "Secret 값을 가렸더니 다음 실습은 이 파일로 완료를 확인할 수 없습니다. \
    처음부터 다시 시작해서, 비밀번호나 Secret을 넣지 않고 마친 뒤 내보내세요.";
const WITHOUT_PACK: &str = "레슨 묶음이 열려 있지 않아서 다음 실습은 완료로 확인되지 않을 수 있습니다. \
    레슨 지도에서 묶음 파일을 다시 연 뒤 내보내세요.";

pub(super) fn export_box() -> AnyView {
    let (session, kept) = (use_session(), use_kept());
    let chosen = kept.dialogs.export_kind;
    on_cleanup(move || chosen.set(Export::Progress));
    let choice = |(kind, title, about): (Export, &'static str, &'static str)| {
        view! {
            <label class="export-choice">
                <input type="radio" name="export" prop:checked=move || chosen.get() == kind on:change=move |_| chosen.set(kind) />
                <span><b>{title}</b><br /><span class="muted">{about}</span></span>
            </label>
        }
    };
    let body = move || {
        let kind = chosen.get();
        untrack(|| match kind {
            Export::Progress => progress(everything(session)),
            Export::Backup => backup(everything(session)),
        })
    };
    let open_shelf = move || {
        kept.dialogs.export.set(false);
        kept.dialogs.shelf.set(true);
    };
    view! {
        <div class="stack">
            <label class="field">
                <span class="caption">"이름"</span>
                // Set once: writing it back while a syllable is composed would break the syllable.
                <input
                    maxlength=LEARNER_NAME_CHARS
                    autocomplete="off"
                    autofocus
                    value=kept.name.get_untracked()
                    on:input=move |event| kept.name.set(event_target_value(&event))
                />
            </label>
            <div class="export-choices" role="radiogroup" aria-label="담을 내용">{CHOICES.map(choice).collect_view()}</div>
            {body}
            <div class="row dialog-foot">
                {button("quiet", "보관함", open_shelf)}
                {button("quiet", "모든 기록 지우기", move || ask_to_erase(session))}
            </div>
        </div>
    }
    .into_any()
}

fn everything(session: Session) -> Saved {
    keep::save_now(session);
    keep::with_vault(Vault::export)
}

fn progress(everything: Saved) -> AnyView {
    let mut making = HandIn::new(&everything.learner, library::owned_packs(), everything.saved_at_ms.unwrap_or(0));
    let handed = RwSignal::new(None);
    if ends_at_once(&mut || making.advance()) {
        handed.set(Some(making.finish()));
    } else {
        let pending = StoredValue::new_local(Some(making));
        advance_in_slices(pending, HandIn::advance, move |making| handed.set(Some(making.finish())));
    }
    (move || {
        let handed = handed.read();
        let Some(handed) = handed.as_ref() else {
            return view! { <p role="status" class="muted">"완료를 확인하는 데 필요 없는 내용을 덜어 내고 있습니다."</p> }.into_any();
        };
        let own = (!handed.own_writing.is_empty()).then(|| {
            let names = handed.own_writing.iter().cloned().collect::<Vec<_>>().join(", ");
            view! { <p class="callout own-writing">"완료를 확인하는 데 필요해서, 실습에서 직접 쓴 다음 내용도 담습니다: "{names}</p> }
        });
        let warnings = (warning(UNPROVEN, &handed.unproven), warning(WITHOUT_PACK, &handed.without_pack));
        (warnings, own, file(handed.saved.clone(), "진도 파일 내려받기", Saved::hand_in_name, "이 글을 보내세요")).into_any()
    })
    .into_any()
}

fn warning(words: &'static str, stage_keys: &BTreeSet<String>) -> Option<AnyView> {
    let name = |key: &String| match library::find_stage(key) {
        Some((lesson, index)) => sai_lessons::teacher::stage_name(&lesson.entry, index, &lesson.stages[index].title),
        None => key.clone(),
    };
    let names = untrack(|| stage_keys.iter().map(name).collect::<Vec<_>>().join(", "));
    (!names.is_empty())
        .then(|| view! { <p class="callout warn" role="alert">{words}<br /><b>{names}</b></p> }.into_any())
}

fn backup(everything: Saved) -> AnyView {
    use_kept().advises_backup.set(false);
    file(everything, "전체 백업 내려받기", Saved::backup_name, "이 글을 보관하세요")
}

/// The download, and the same as text. Both follow the name as it is typed.
fn file(saved: Saved, label: &str, file_name: fn(&Saved) -> String, instead: &str) -> AnyView {
    let (name, contents) = (use_kept().name, summary(&saved));
    let named = Memo::new(move |_| {
        let mut saved = saved.clone();
        saved.learner.name = name.get();
        (file_name(&saved), saved.to_export())
    });
    let save = move || named.with_untracked(|(file_name, text)| download(file_name, text));
    view! {
        <div class="row">{button("primary", label, save)}<span class="muted">{contents}</span></div>
        {copyable(&format!("내려받기가 막혀 있으면 {instead}"), "글 복사", Signal::derive(move || named.get().1))}
    }
    .into_any()
}

fn ask_to_erase(session: Session) {
    let shelf = match keep::with_vault(|vault| vault.shelf().len()) {
        0 => String::new(),
        count => format!(" 보관함에 있는 {count}개는 백업에 담기지 않으니, 필요하면 보관함에서 내려받으세요."),
    };
    let contents = summary(&everything(session));
    let explanation = format!(
        "이 브라우저의 이름, 진도, 작업과 보관함을 모든 탭에서 지웁니다({contents}). 되돌릴 수 없습니다.{shelf}"
    );
    let back_up = move || {
        let saved = everything(session);
        download(&saved.backup_name(), &saved.to_export());
        // Its text is then on show, in case downloads are blocked.
        use_kept().dialogs.export_kind.set(Export::Backup);
    };
    Confirm::new("모든 기록을 지울까요?", explanation)
        .primary("먼저 전체 백업 내려받기", back_up)
        .danger("모두 지우기", keep::erase)
        .ask(session);
}
