//! Saved work as a file, which is also the text to paste.

use sai_core::limits::{CLASS_LEARNERS, EXPORT_BYTES};
use sai_lang::text::{Undecodable, decode_within};

use super::{Saved, Unreadable, packing};

/// Where the packed text starts. Whatever a person wrote before it is ignored.
const MARK: &str = "SAI-WORK:";
const LINE_CHARS: usize = 56;

/// Whether the text is meant as an export, or as the plain JSON that storage holds.
pub(crate) fn is_export(text: &str) -> bool {
    text.contains(MARK)
        || (is_json(text) && text.contains("\"sai\":") && Saved::from_json(text) != Err(Unreadable::Foreign))
}

fn is_json(text: &str) -> bool {
    text.trim_start().starts_with('{')
}

impl Saved {
    /// It is ASCII, so no encoding can harm it.
    pub fn to_export(&self) -> String {
        let mut text = format!("{MARK}\n");
        for line in packing::pack(&self.to_json()).as_bytes().chunks(LINE_CHARS) {
            text.push_str(&String::from_utf8_lossy(line));
            text.push('\n');
        }
        text
    }

    /// Reads each export that a file holds. There is always one result at least.
    pub fn all_in_file(bytes: &[u8]) -> Vec<Result<Self, Unreadable>> {
        match decode_within(bytes, EXPORT_BYTES) {
            Ok(text) => Self::all_in(&text),
            Err(Undecodable::TooLarge) => vec![Err(Unreadable::TooLarge { limit_bytes: EXPORT_BYTES })],
            Err(_) => vec![Err(Unreadable::Foreign)],
        }
    }

    /// Reads each export that a text holds. There is always one result at least.
    pub fn all_in(text: &str) -> Vec<Result<Self, Unreadable>> {
        let too_large = Unreadable::TooLarge { limit_bytes: EXPORT_BYTES };
        if text.len() > EXPORT_BYTES {
            return vec![Err(too_large)];
        } else if is_json(text) {
            return vec![Self::from_json(text)];
        }
        match text.matches(MARK).count() {
            0 => return vec![Err(Unreadable::Foreign)],
            count if count > CLASS_LEARNERS => return vec![Err(Unreadable::TooMany)],
            _ => {}
        }
        let mut found = Vec::new();
        let mut room = EXPORT_BYTES;
        for packed in text.split(MARK).skip(1) {
            match packing::unpack(packed, room) {
                Err(Unreadable::TooLarge { .. }) => {
                    found.push(Err(too_large));
                    break;
                }
                json => {
                    room -= json.as_ref().map_or(0, String::len);
                    found.push(json.and_then(|json| Self::from_json(&json)));
                }
            }
        }
        found
    }

    /// The name of the file for the teacher. Every file system takes it.
    pub fn hand_in_name(&self) -> String {
        format!("sai-{}.txt", self.owner())
    }

    pub fn backup_name(&self) -> String {
        format!("sai-backup-{}.txt", self.owner())
    }

    fn owner(&self) -> String {
        let name: String = self.learner.name.chars().map(|c| if c.is_alphanumeric() { c } else { '-' }).collect();
        Some(name.trim_matches('-')).filter(|name| !name.is_empty()).unwrap_or("work").to_owned()
    }
}
