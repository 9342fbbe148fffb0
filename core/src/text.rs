//! From the bytes of an opened file to clean text.

use crate::korean::yaml as korean;
use crate::limits;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Undecodable {
    TooLarge,
    /// Neither UTF-8 nor UTF-16. The caller may try CP949, whose table is too large to carry here.
    UnknownEncoding,
    Binary,
}

impl std::fmt::Display for Undecodable {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&korean::undecodable(*self))
    }
}

impl std::error::Error for Undecodable {}

/// Reads UTF-8 or UTF-16, drops the byte order mark, and ends every line with LF.
pub fn decode(bytes: &[u8]) -> Result<String, Undecodable> {
    if bytes.len() > 2 * limits::FILE_BYTES {
        return Err(Undecodable::TooLarge);
    }
    // Without a mark, UTF-16 shows in the zero half of the first character, which in YAML is ASCII.
    let text = match bytes {
        [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => utf16(bytes, u16::from_le_bytes)?,
        [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => utf16(bytes, u16::from_be_bytes)?,
        _ if bytes.contains(&0) => return Err(Undecodable::Binary),
        _ => String::from_utf8(bytes.to_vec()).map_err(|_| Undecodable::UnknownEncoding)?,
    };
    if text.contains('\0') {
        return Err(Undecodable::Binary);
    }
    // Old Windows tools end a file with Ctrl-Z.
    let text = text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}');
    let text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n");
    if text.len() > limits::FILE_BYTES { Err(Undecodable::TooLarge) } else { Ok(text) }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, Undecodable> {
    let (pairs, []) = bytes.as_chunks() else { return Err(Undecodable::Binary) };
    char::decode_utf16(pairs.iter().copied().map(unit)).collect::<Result<_, _>>().map_err(|_| Undecodable::Binary)
}
