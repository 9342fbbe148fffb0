//! Links that carry a run, and the text that people put into the 열기 box.

use percent_encoding::percent_decode_str;
use sai_core::limits::LINK_BYTES;
use sai_core::workbench::manifest::is_manifest;

use crate::Pack;
use crate::saved::{Learner, Saved, SavedWork, Unreadable, is_export, packing};

const WORK_KEY: &str = "link";
/// What keyboards and word processors make of a hyphen, once compatibility forms are folded.
const DASHES: [char; 8] = ['‐', '‒', '–', '—', '―', '−', 'ー', 'ᅳ'];

/// What follows `#/s/` in a link to this work. See [`crate::saved::Outgoing`] for the work that may leave.
pub fn payload(work: &SavedWork) -> Result<String, Unreadable> {
    let json = Saved::of_work(&Learner::default(), WORK_KEY, work).to_json();
    if json.len() > LINK_BYTES {
        return Err(Unreadable::TooLarge { limit_bytes: LINK_BYTES });
    }
    Ok(packing::pack(&json))
}

/// The work in a link. Nothing else that a link may hold, such as progress, is looked at.
pub fn read(payload: &str) -> Result<SavedWork, Unreadable> {
    let mut saved = Saved::from_json(&packing::unpack(&unescaped(payload), LINK_BYTES)?)?;
    saved.work.remove(WORK_KEY).ok_or(Unreadable::Damaged)
}

/// The key under which changes to a link's run are saved. The packed text ends in a checksum, so its tail names it.
pub fn work_key(payload: &str) -> String {
    let payload = unescaped(payload);
    let packed = payload.split(packing::END).next().unwrap_or_default();
    format!("shared/{}", packed.chars().rev().filter(char::is_ascii_alphanumeric).take(24).collect::<String>())
}

/// An address bar escapes the line breaks that a mail program put in.
fn unescaped(payload: &str) -> String {
    percent_decode_str(payload).decode_utf8_lossy().into_owned()
}

/// Where a link made on the page at `address` begins. A file's path names the sender and is dead for the receiver,
/// so that gives nothing. A query string and a login are the sender's own.
pub fn base(address: &str) -> String {
    let page = address.split(['?', '#']).next().unwrap_or_default();
    match page.split_once("://") {
        Some((scheme @ ("http" | "https"), rest)) => {
            let (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
            format!("{scheme}://{}{path}", authority.rsplit('@').next().unwrap_or_default())
        }
        _ => String::new(),
    }
}

/// What someone typed, pasted or dropped.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Pasted {
    Export,
    Pack,
    /// The fragment of a link, such as `#/sandbox`. What came before it named another computer's copy of Sai.
    Fragment(String),
    /// Perhaps a stage code, with its digits and its dash made plain.
    Other(String),
}

impl Pasted {
    pub fn sort(text: &str) -> Self {
        let text = text.trim();
        if Pack::is_bundle(text) {
            return Self::Pack;
        } else if is_export(text) {
            return Self::Export;
        }
        // Some messengers escape the fragment's mark.
        let Some((_, path)) = text.split_once("#/").or_else(|| text.split_once("%23/")) else {
            return Self::Other(crate::unicode::folded(text).replace(DASHES, "-"));
        };
        let path: String = if path.starts_with("s/") {
            let path: String = path.chars().filter(|&c| c.is_ascii_graphic() && !">\\".contains(c)).collect();
            path.split_inclusive(packing::END).next().unwrap_or_default().to_owned()
        } else {
            // The link ends where the sentence around it goes on.
            let word = path.split(|c: char| c.is_whitespace() || ")>\"'".contains(c)).next().unwrap_or_default();
            word.trim_end_matches(['.', ',']).to_owned()
        };
        Self::Fragment(format!("#/{path}"))
    }

    /// Whether it is surely Sai's own, and so nothing for the editor. A manifest may cite a link in a comment.
    pub fn is_saved_by_sai(&self, file_name: &str) -> bool {
        match self {
            Self::Export | Self::Pack => true,
            Self::Fragment(_) if is_manifest(file_name) => false,
            Self::Fragment(fragment) => fragment.strip_prefix("#/s/").is_some_and(|payload| read(payload).is_ok()),
            Self::Other(_) => false,
        }
    }
}

/// The lesson and the stage, from 0, that a code stands for: `12-2` in the course, `team 1-2` in the pack `team`.
pub fn stage_of_code<'a>(code: &str, packs: impl IntoIterator<Item = &'a Pack>) -> Option<(String, usize)> {
    packs.into_iter().find_map(|pack| {
        pack.stage_code(if pack.is_built_in() { code } else { code.strip_prefix(&pack.id)?.strip_prefix(' ')? })
    })
}
