//! The banners under the top bar: work is not being saved, something was set aside, or a replay differs.

use leptos::prelude::*;
use sai_lessons::saved::{Cause, Refusal, Trouble};

use super::{Export, Warning, leaving, use_kept};
use crate::state::use_session;
use crate::widgets::{Icon, button, icon_button};

const MAY_BE_CLEARED: &str =
    "이 브라우저는 오래 방문하지 않거나 공간이 모자라면 저장된 기록을 지울 수 있습니다. 전체 백업을 받아 두세요.";
const REPLACED: &str = "다른 탭에서 기록을 바꿔서 이 탭의 작업은 더 저장되지 않습니다. 저장하지 못한 작업이 있으니 전체 백업을 받은 뒤 다시 여세요.";

/// For a page on which the learner looks over their record.
pub(crate) fn backup_advice() -> AnyView {
    let kept = use_kept();
    let is_due = Memo::new(move |_| kept.may_be_cleared.get() && !kept.progress.read().stages.is_empty());
    (move || {
        is_due
            .get()
            .then(|| view! { <div class="callout backup-advice"><p>{MAY_BE_CLEARED}</p>{backup_button()}</div> })
    })
    .into_any()
}

fn backup_button() -> AnyView {
    let dialogs = use_kept().dialogs;
    button("small", "전체 백업", move || {
        dialogs.export_kind.set(Export::Backup);
        dialogs.export.set(true);
    })
}

pub(crate) fn notices() -> AnyView {
    let (session, kept) = (use_session(), use_kept());
    let dismissed = RwSignal::new(None);
    let replaced = move || {
        kept.is_replaced.get().then(|| {
            let follow = button("small", "다시 열기", move || leaving::ask_to_follow(session));
            view! { <div class="callout warn"><p>{REPLACED}</p>{backup_button()}{follow}</div> }
        })
    };
    let refusal = move || {
        let refusal =
            kept.refusal.get().filter(|refusal| Some(*refusal) != dismissed.get() && !kept.is_replaced.get())?;
        Some(banner(refusal_words(refusal).to_owned(), backup_button(), Box::new(move || dismissed.set(Some(refusal)))))
    };
    let advice = move || {
        let is_due = kept.advises_backup.get() && kept.refusal.read().is_none();
        is_due.then(|| {
            banner(MAY_BE_CLEARED.to_owned(), backup_button(), Box::new(move || kept.advises_backup.set(false)))
        })
    };
    // Two tabs at work set something aside with every keystroke, so that is said once.
    let knows_of_other_tab = RwSignal::new(false);
    let set_aside = move || {
        let cause = kept.set_aside.get().filter(|cause| *cause != Cause::OtherTab || !knows_of_other_tab.get())?;
        let shelf = button("small", "보관함 열기", move || kept.dialogs.shelf.set(true));
        let dismiss = move || {
            knows_of_other_tab.update(|knows| *knows |= cause == Cause::OtherTab);
            kept.set_aside.set(None);
        };
        Some(banner(set_aside_words(cause).to_owned(), shelf, Box::new(dismiss)))
    };
    let warning = move || {
        let key = session.shows_work().then(|| session.key.get())?;
        let (words, action) = match kept.warnings.read().get(&key)?.clone() {
            Warning::Lesson(words) => (words, ().into_any()),
            Warning::Replay(ref trouble @ Trouble::Differs(ref difference)) => {
                let (branch, position) = (difference.branch, difference.position);
                let go = move || {
                    session.change(|timeline| timeline.switch_to(branch));
                    session.seek(position);
                };
                (trouble.korean(), button("small", "그곳으로 가기", go))
            }
            Warning::Replay(trouble) => (trouble.korean(), ().into_any()),
        };
        Some(banner(words, action, Box::new(move || kept.warnings.update(|warnings| drop(warnings.remove(&key))))))
    };
    view! { <section class="keep-notices" aria-label="저장 알림" aria-live="polite">{replaced}{refusal}{advice}{set_aside}{warning}</section> }
        .into_any()
}

fn banner(words: String, action: AnyView, dismiss: Box<dyn Fn()>) -> AnyView {
    view! { <div class="callout warn"><p>{words}</p>{action}{icon_button(Icon::Close, "알림 닫기", dismiss)}</div> }
        .into_any()
}

fn refusal_words(refusal: Refusal) -> &'static str {
    match refusal {
        Refusal::Blocked => {
            "브라우저가 저장을 막고 있습니다. 계속 쓸 수 있지만, 탭을 닫거나 새로 고치기 전에 전체 백업을 받으세요."
        }
        Refusal::Full => "브라우저의 저장 공간이 가득 차서 저장하지 못했습니다. 전체 백업을 받거나 보관함을 비우세요.",
    }
}

fn set_aside_words(cause: Cause) -> &'static str {
    match cause {
        Cause::OtherTab => "다른 탭에서도 같은 작업을 고쳤습니다. 그쪽 작업은 지우지 않고 보관함에 두었습니다.",
        Cause::Newer => {
            "더 새로운 버전의 사이가 저장한 내용이 있어서 따로 보관했습니다. 최신 사이의 보관함에서 되살리세요."
        }
        _ => "저장된 내용 가운데 읽을 수 없는 것이 있어서 따로 보관하고, 그 부분은 새로 시작했습니다.",
    }
}
