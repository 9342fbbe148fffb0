//! The shelf (보관함): stored text that something else took the place of. It is kept byte for byte.

use super::Unreadable;

const PREFIX: &str = "sai:shelf:";

/// Why something is on the shelf.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    Unreadable,
    Newer,
    OtherTab,
    Reset,
    Replaced,
    Crashed,
    /// Only format 1 shelved what it was asked to erase.
    Erased,
    Unplayed,
}

const CAUSES: [(Cause, &str, &str); 8] = [
    (Cause::Unreadable, "unreadable", "읽을 수 없는 저장 내용"),
    (Cause::Newer, "newer", "더 새로운 버전이 저장한 내용"),
    (Cause::OtherTab, "other-tab", "다른 탭에서 하던 작업"),
    (Cause::Reset, "reset", "처음으로 돌리기 전의 작업"),
    (Cause::Replaced, "replaced", "가져오기 전의 기록"),
    (Cause::Crashed, "crashed", "오류가 났을 때의 작업"),
    (Cause::Erased, "erased", "모두 지우기 전의 기록"),
    (Cause::Unplayed, "unplayed", "그대로 재생되지 않은 원래 작업"),
];

impl From<Unreadable> for Cause {
    fn from(why: Unreadable) -> Self {
        if matches!(why, Unreadable::Newer { .. }) { Self::Newer } else { Self::Unreadable }
    }
}

impl Cause {
    pub fn korean(self) -> &'static str {
        self.names().1
    }

    fn names(self) -> (&'static str, &'static str) {
        CAUSES.iter().find(|(cause, ..)| *cause == self).map_or(("", ""), |&(_, word, korean)| (word, korean))
    }
}

/// One thing on the shelf. All of this is in its storage key, so that the value can stay as it was.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shelved {
    /// Milliseconds since 1970.
    pub at_ms: u64,
    pub cause: Cause,
    /// The storage key that it was under.
    pub(super) slot: String,
}

impl Shelved {
    /// The key of the work that it holds, unless it is the learner's record or everything at once.
    pub fn work_key(&self) -> Option<&str> {
        self.slot.strip_prefix(super::vault::WORK)
    }

    /// Keys sort by time.
    pub(super) fn key(&self) -> String {
        format!("{PREFIX}{:013}:{}:{}", self.at_ms, self.cause.names().0, self.slot)
    }

    pub(super) fn from_key(key: &str) -> Option<Self> {
        let (at_ms, rest) = key.strip_prefix(PREFIX)?.split_once(':')?;
        let (word, slot) = rest.split_once(':')?;
        // A newer version may know more causes; its entries are then left alone.
        let (cause, ..) = CAUSES.iter().find(|(_, known, _)| *known == word)?;
        Some(Self { at_ms: at_ms.parse().ok()?, cause: *cause, slot: slot.to_owned() })
    }
}
