//! Taking in a record, from a file or from the shelf. Two people never merge without a question and a way back.

use leptos::prelude::*;
use sai_lessons::saved::{Joining, Saved, Shelved, Vault};

use super::summary;
use crate::keep::{self, use_kept};
use crate::route::Route;
use crate::state::{Confirm, Session};

const NO_ROOM: &str = "저장 공간이 모자라서 지금의 기록을 보관함에 둘 수 없습니다. 아무것도 바꾸지 않았습니다. \
    보관함을 비우거나, 전체 백업을 받고 모든 기록을 지운 뒤 다시 가져오세요.";
const OUTDATED: &str = "다른 탭에서 기록을 바꿨습니다. 전체 백업을 받고 이 탭을 다시 연 뒤에 가져오세요.";

#[derive(Clone)]
pub(super) struct Import {
    pub(super) saved: Saved,
    /// Where it lies, if it comes from the shelf.
    pub(super) entry: Option<Shelved>,
    /// What to open afterwards.
    pub(super) route: Option<Route>,
}

impl Import {
    /// Does it at once where it is plainly the same person's, and asks otherwise.
    pub(super) fn begin(self, session: Session) {
        keep::save_now(session);
        let here = keep::with_vault(Vault::export);
        let (ours, theirs) = (whose(&here), whose(&self.saved));
        let is_stranger = here.learner.may_be_another(&self.saved.learner);
        let answer = |joining| {
            let import = self.clone();
            move || import.perform(session, joining)
        };
        if self.saved.is_loose_work() {
            if !keep::with_vault(|vault| vault.may_be_anothers(&self.saved, self.entry.as_ref())) {
                return self.perform(session, Joining::Merge);
            }
            let explanation = format!(
                "지금의 기록과 다른 기록에서 한 {theirs} 작업입니다. 가져오면 {ours} 작업이 되고, 목표를 이룬 실행이면 완료로 기록됩니다. \
                 같은 곳에서 하던 작업은 보관함으로 옮깁니다."
            );
            return Confirm::new("다른 사람의 작업일 수 있습니다", explanation)
                .answer("내 작업으로 가져오기", answer(Joining::Merge))
                .ask(session);
        }
        // A record on the shelf is one that was replaced or merged, and the wish is most likely to undo that.
        if !is_stranger && (self.entry.is_none() || here.learner.is_nobody()) {
            return self.perform(session, Joining::Merge);
        }
        let explanation = format!(
            "지금은 {ours} 기록({})이고, 가져올 것은 {theirs} 기록({})입니다. \
             같은 사람의 기록일 때만 합치세요. 어느 쪽을 골라도 지금의 기록은 보관함에 남습니다.",
            summary(&here),
            summary(&self.saved)
        );
        Confirm::new(
            if is_stranger {
                "다른 사람의 기록일 수 있습니다"
            } else {
                "이 기록으로 돌아갈까요?"
            },
            explanation,
        )
        .answer("지금 기록에 합치기", answer(Joining::Merge))
        .primary("이 기록으로 바꾸기", answer(Joining::Replace))
        .ask(session);
    }

    fn perform(&self, session: Session, joining: Joining) {
        let outcome = keep::replace_saved(session, |vault| match &self.entry {
            Some(entry) => vault.take_back(entry, &self.saved, joining),
            None => vault.import(&self.saved, joining),
        });
        let Ok(way_back) = outcome else {
            let why = if keep::with_vault(|vault| vault.is_outdated()) { OUTDATED } else { NO_ROOM };
            return Confirm::new("가져오지 못했습니다", why).ask(session);
        };
        let dialogs = use_kept().dialogs;
        dialogs.open.set(false);
        dialogs.shelf.set(false);
        self.route.iter().for_each(Route::go);
        let done = if self.entry.is_some() { "되살렸습니다." } else { "가져왔습니다." };
        match way_back {
            Some(entry) => session
                .say_with_undo(format!("{done} 그 전의 기록은 보관함에 있습니다."), move || {
                    undo(session, &entry)
                }),
            None => session.say(done),
        }
    }
}

fn undo(session: Session, entry: &Shelved) {
    match Saved::from_json(&keep::with_vault(|vault| vault.shelved_text(entry))) {
        Ok(saved) => Import { saved, entry: Some(entry.clone()), route: None }.perform(session, Joining::Replace),
        Err(_) => session.say("그 전의 기록이 보관함에 없어서 되돌리지 못했습니다."),
    }
}

fn whose(saved: &Saved) -> String {
    match saved.learner.name.trim() {
        "" => "이름 없는".to_owned(),
        name => format!("{name} 님의"),
    }
}
