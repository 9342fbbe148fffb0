//! Links that carry a whole run, and the text that people paste into the 열기 box.

use sai_core::limits::LINK_BYTES;

use crate::saved::{EXPORT_MARK, Saved, SavedWork, Unreadable, packing};

const WORK_KEY: &str = "link";

/// What follows `#/s/` in a link to this work.
pub fn payload(work: &SavedWork) -> Result<String, Unreadable> {
    let json = Saved::of_work(WORK_KEY, work).to_json();
    if json.len() > LINK_BYTES {
        return Err(Unreadable::TooLarge { limit_bytes: LINK_BYTES });
    }
    Ok(packing::pack(&json))
}

/// The work in a link. Nothing else that a link may hold, such as progress, is looked at.
pub fn read(payload: &str) -> Result<SavedWork, Unreadable> {
    // An address bar escapes the line breaks that a mail program put in.
    let payload = ["%20", "%0A", "%0D"].iter().fold(payload.to_owned(), |text, space| text.replace(space, ""));
    let mut saved = Saved::from_json(&packing::unpack(&payload, LINK_BYTES)?)?;
    saved.work.remove(WORK_KEY).ok_or(Unreadable::Damaged)
}

/// The key under which changes to a link's run are saved. The packed text ends in a checksum, so its tail names it.
pub fn work_key(payload: &str) -> String {
    let packed = payload.split(packing::END).next().unwrap_or_default();
    format!("shared/{}", packed.chars().rev().filter(char::is_ascii_alphanumeric).take(24).collect::<String>())
}

/// What someone typed or pasted into the 열기 box.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Pasted {
    Export,
    /// The fragment of a link, such as `#/sandbox`. What came before it named another computer's copy of Sai.
    Fragment(String),
    /// Perhaps a stage code.
    Other(String),
}

impl Pasted {
    pub fn sort(text: &str) -> Self {
        let text = text.trim();
        if text.contains(EXPORT_MARK) || text.starts_with('{') {
            return Self::Export;
        }
        // Some messengers escape the fragment's mark.
        let Some((_, path)) = text.split_once("#/").or_else(|| text.split_once("%23/")) else {
            return Self::Other(text.to_owned());
        };
        let path: String = if path.starts_with("s/") {
            path.chars().filter(|&c| c.is_ascii_graphic() && c != '>').collect()
        } else {
            // The link ends where the sentence around it goes on.
            let word = path.split(|c: char| c.is_whitespace() || ")>\"'".contains(c)).next().unwrap_or_default();
            word.trim_end_matches(['.', ',']).to_owned()
        };
        Self::Fragment(format!("#/{path}"))
    }
}
