//! Saved work. Browser storage, exported files and links all hold one format, [`Saved`] (docs/saved-work.md).

mod export;
mod migrate;
pub(crate) mod packing;
mod privacy;
mod replay;
mod shelf;
mod storage;
mod unreadable;
mod vault;
mod work;

use std::collections::BTreeMap;

use sai_core::limits::LEARNER_NAME_CHARS;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub(crate) use self::export::is_export;
pub use self::privacy::{HandIn, Handed, Outgoing};
pub use self::replay::{Difference, Replay, Restored, Trouble};
pub use self::shelf::{Cause, Shelved};
pub use self::storage::{Refusal, Storage};
pub use self::unreadable::Unreadable;
pub use self::vault::{Joining, Vault};
pub use self::work::{SavedWork, is_untouched};
use crate::Pack;
use crate::drills::History;
use crate::progress::Progress;

/// Raise this only for a change that older releases would misread, and keep reading every earlier number.
const FORMAT: u64 = 3;

/// All of a learner's work, or any part of it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Saved {
    #[serde(flatten)]
    pub learner: Learner,
    /// By the key of the place where it was done: the sandbox, a stage or a link.
    pub work: BTreeMap<String, SavedWork>,
    /// When it was exported, in milliseconds since 1970.
    #[serde(rename = "savedAt", skip_serializing_if = "Option::is_none")]
    pub saved_at_ms: Option<u64>,
}

/// What belongs to the person, not to one run.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Learner {
    pub name: String,
    /// When the record was first saved, in milliseconds since 1970. It tells two people of one name apart.
    #[serde(rename = "beganAt", skip_serializing_if = "Option::is_none")]
    pub began_at_ms: Option<u64>,
    pub progress: Progress,
    #[serde(default, skip_serializing_if = "History::is_empty")]
    pub drills: History,
    /// The text of each lesson pack that was loaded.
    pub packs: Vec<String>,
}

impl Learner {
    /// Adds what `other` knows. Where both have a name, an answer or a version of one pack, this one's stays.
    pub fn merge(&mut self, other: &Learner) {
        if self.name.is_empty() {
            self.name.clone_from(&other.name);
        }
        self.began_at_ms = self.began_at_ms.into_iter().chain(other.began_at_ms).min();
        self.progress.merge(&other.progress);
        self.drills.merge(&other.drills);
        for pack in &other.packs {
            if !self.packs.contains(pack) && !self.has_version_of(pack) {
                self.packs.push(pack.clone());
            }
        }
    }

    /// Whether `other` holds another version of one of these packs.
    pub fn differs_in_a_pack(&self, other: &Learner) -> bool {
        other.packs.iter().any(|pack| !self.packs.contains(pack) && self.has_version_of(pack))
    }

    /// Whether nobody has put a name or an answer into it.
    pub fn is_nobody(&self) -> bool {
        self.name.is_empty() && self.progress.stages.is_empty() && self.drills.is_empty()
    }

    /// Whether merging the two might mix two people.
    pub fn may_be_another(&self, other: &Learner) -> bool {
        let (ours, theirs) = (self.name.trim(), other.name.trim());
        let is_same_person = match self.began_at_ms.zip(other.began_at_ms) {
            Some((began, other_began)) => {
                began == other_began && (ours == theirs || ours.is_empty() || theirs.is_empty())
            }
            None => !ours.is_empty() && ours == theirs && !self.progress.contradicts(&other.progress),
        };
        !is_same_person && !self.is_nobody() && !other.is_nobody()
    }

    fn has_version_of(&self, pack: &str) -> bool {
        let id = |text: &str| Pack::from_bundle("", text).ok().map(|pack| pack.id);
        id(pack).is_some_and(|wanted| self.packs.iter().any(|ours| id(ours).as_ref() == Some(&wanted)))
    }
}

impl Saved {
    /// It says whose it is, should it end up on the shelf.
    pub(crate) fn of_work(owner: &Learner, key: &str, work: &SavedWork) -> Self {
        let learner = Learner { name: owner.name.clone(), began_at_ms: owner.began_at_ms, ..Learner::default() };
        Self { learner, work: [(key.to_owned(), work.clone())].into(), saved_at_ms: None }
    }

    /// Whether it is one piece of work as storage holds it, and not a person's record.
    pub fn is_loose_work(&self) -> bool {
        self.saved_at_ms.is_none() && self.work.len() == 1 && self.learner.progress.stages.is_empty()
    }

    pub(crate) fn to_json(&self) -> String {
        let mut value = serde_json::json!(self);
        value["sai"] = FORMAT.into();
        value.to_string()
    }

    /// Reads any format up to today's.
    pub fn from_json(text: &str) -> Result<Self, Unreadable> {
        let value: Value = serde_json::from_str(text).map_err(|_| Unreadable::Damaged)?;
        let saved = match checked_format(value.get("sai").ok_or(Unreadable::Foreign)?.as_u64())? {
            1 => migrate::from_format_1(value).map(migrate::from_format_2),
            2 => serde_json::from_value(value).map(migrate::from_format_2),
            _ => serde_json::from_value(value),
        };
        let mut saved = saved.map_err(|_| Unreadable::Damaged)?;
        let name = saved.learner.name.trim().chars().filter(|c| !c.is_control());
        saved.learner.name = name.take(LEARNER_NAME_CHARS).collect();
        Ok(saved)
    }
}

fn checked_format(format: Option<u64>) -> Result<u64, Unreadable> {
    match format {
        Some(format @ 1..=FORMAT) => Ok(format),
        Some(0) | None => Err(Unreadable::Damaged),
        Some(format) => Err(Unreadable::Newer { format }),
    }
}
