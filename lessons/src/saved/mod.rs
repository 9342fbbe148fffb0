//! Saved work. Browser storage, exported files and links all hold one format, [`Saved`] (docs/saved-work.md).

pub(crate) mod packing;
mod replay;
mod shelf;
mod storage;
mod unreadable;
mod vault;

use std::collections::BTreeMap;

use sai_core::limits::{EXPORT_BYTES, LEARNER_NAME_CHARS};
use serde_json::{Map, Value};

pub use self::replay::{Difference, Replay, Restored};
pub use self::shelf::{Cause, Shelved};
pub use self::storage::{Refusal, Storage};
pub use self::unreadable::Unreadable;
pub use self::vault::Vault;
use crate::progress::Progress;

/// Raise this only for a change that older releases would misread, and keep reading every earlier number.
const FORMAT: u64 = 1;
/// Where the packed text starts in an export. Whatever a person wrote before it is ignored.
pub(crate) const EXPORT_MARK: &str = "SAI-WORK:";
const EXPORT_LINE_CHARS: usize = 56;

/// All of a learner's work, or any part of it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Saved {
    pub learner: Learner,
    /// By the key of the place where it was done: the sandbox, a stage or a link.
    pub work: BTreeMap<String, SavedWork>,
    /// When it was exported, in milliseconds since 1970.
    pub saved_at_ms: Option<u64>,
}

/// What belongs to the person, not to one run.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Learner {
    pub name: String,
    pub progress: Progress,
    /// The text of each lesson pack that was loaded.
    pub packs: Vec<String>,
}

/// A run, and the editor's text that has not been written to the run's files yet.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SavedWork {
    run: Value,
    drafts: BTreeMap<String, String>,
}

impl Learner {
    /// Adds what `other` knows. Where both have an answer, this one's stays.
    pub fn merge(&mut self, other: &Learner) {
        if self.name.is_empty() {
            self.name.clone_from(&other.name);
        }
        self.progress.merge(&other.progress);
        for pack in &other.packs {
            if !self.packs.contains(pack) {
                self.packs.push(pack.clone());
            }
        }
    }
}

impl Saved {
    pub(crate) fn of_work(key: &str, work: &SavedWork) -> Self {
        let mut saved = Self::default();
        saved.work.insert(key.to_owned(), work.clone());
        saved
    }

    /// The exported file, which is also the text to paste. It is ASCII, so no encoding can harm it.
    pub fn to_export(&self) -> String {
        let mut text = format!("{EXPORT_MARK}\n");
        let packed = packing::pack(&self.to_json());
        for line in packed.as_bytes().chunks(EXPORT_LINE_CHARS) {
            text.push_str(&String::from_utf8_lossy(line));
            text.push('\n');
        }
        text
    }

    /// Reads an exported file or pasted text, or the plain JSON that storage holds.
    pub fn from_export(bytes: &[u8]) -> Result<Self, Unreadable> {
        if bytes.len() > EXPORT_BYTES {
            return Err(Unreadable::TooLarge { limit_bytes: EXPORT_BYTES });
        }
        // Without its zero bytes, ASCII that Notepad saved as UTF-16 is ASCII again.
        let text = String::from_utf8_lossy(bytes).replace('\0', "");
        let text = text.trim_start_matches(|c: char| !c.is_ascii_graphic());
        match text.split_once(EXPORT_MARK) {
            _ if text.starts_with('{') => Self::from_json(text),
            Some((_, packed)) => Self::from_json(&packing::unpack(packed, EXPORT_BYTES)?),
            None => Err(Unreadable::Foreign),
        }
    }

    /// A name that every file system takes, from the learner's own.
    pub fn file_name(&self) -> String {
        let name: String = self.learner.name.chars().map(|c| if c.is_alphanumeric() { c } else { '-' }).collect();
        let name = name.trim_matches('-');
        format!("sai-{}.txt", if name.is_empty() { "work" } else { name })
    }

    pub(crate) fn to_json(&self) -> String {
        let Learner { name, progress, packs } = &self.learner;
        let work = object(self.work.iter().map(|(key, work)| (key, work.to_json())));
        let fields = object([
            ("sai", FORMAT.into()),
            ("savedAt", self.saved_at_ms.into()),
            ("name", name.as_str().into()),
            ("progress", progress.to_json()),
            ("packs", packs.clone().into()),
            ("work", work),
        ]);
        fields.to_string()
    }

    pub(crate) fn from_json(text: &str) -> Result<Self, Unreadable> {
        let value: Value = serde_json::from_str(text).map_err(|_| Unreadable::Damaged)?;
        check_format(value.get("sai").ok_or(Unreadable::Foreign)?.as_u64())?;
        Self::from_fields(&value).ok_or(Unreadable::Damaged)
    }

    fn from_fields(value: &Value) -> Option<Self> {
        let name =
            value["name"].as_str()?.trim().chars().filter(|c| !c.is_control()).take(LEARNER_NAME_CHARS).collect();
        let packs = value["packs"].as_array()?.iter().map(|pack| Some(pack.as_str()?.to_owned()));
        let progress = Progress::from_json(&value["progress"])?;
        let mut work = BTreeMap::new();
        for (key, one) in value["work"].as_object()? {
            work.insert(key.clone(), SavedWork::from_json(one)?);
        }
        Some(Self {
            learner: Learner { name, progress, packs: packs.collect::<Option<_>>()? },
            work,
            saved_at_ms: value["savedAt"].as_u64(),
        })
    }
}

impl SavedWork {
    fn to_json(&self) -> Value {
        let drafts = object(self.drafts.iter().map(|(name, text)| (name, text.as_str().into())));
        object([("run", self.run.clone()), ("drafts", drafts)])
    }

    fn from_json(value: &Value) -> Option<Self> {
        let mut drafts = BTreeMap::new();
        for (name, text) in value["drafts"].as_object()? {
            drafts.insert(name.clone(), text.as_str()?.to_owned());
        }
        Some(Self { run: value.get("run")?.clone(), drafts })
    }
}

/// Leaves out the fields that are null.
fn object(fields: impl IntoIterator<Item = (impl Into<String>, Value)>) -> Value {
    let mut map = Map::new();
    map.extend(fields.into_iter().filter(|(_, value)| !value.is_null()).map(|(key, value)| (key.into(), value)));
    Value::Object(map)
}

fn check_format(format: Option<u64>) -> Result<(), Unreadable> {
    match format {
        Some(1..=FORMAT) => Ok(()),
        Some(0) | None => Err(Unreadable::Damaged),
        Some(format) => Err(Unreadable::Newer { format }),
    }
}
