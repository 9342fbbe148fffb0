//! From the bytes of an opened file to clean text, in the page and in the terminal alike.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{EUC_KR, UTF_8, UTF_16BE, UTF_16LE};

use crate::limits;
use crate::yaml::korean;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Undecodable {
    TooLarge,
    /// It looks like this encoding, in which no Korean can be written.
    OtherEncoding(&'static str),
    Binary,
}

impl std::fmt::Display for Undecodable {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&korean::undecodable(*self))
    }
}

impl std::error::Error for Undecodable {}

/// The text of a manifest, a scenario or a pack.
pub fn decode(bytes: &[u8]) -> Result<String, Undecodable> {
    decode_within(bytes, limits::FILE_BYTES)
}

/// Reads UTF-8, CP949 or marked UTF-16, drops the byte order mark, and ends every line with LF.
pub fn decode_within(bytes: &[u8], limit_bytes: usize) -> Result<String, Undecodable> {
    // UTF-16 takes up to twice the room.
    if bytes.len() > 2 * limit_bytes {
        return Err(Undecodable::TooLarge);
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    // A byte order mark overrules the guess. The encoding standard's EUC-KR is Windows' CP949.
    let (text, encoding, is_damaged) = detector.guess(Some(b"kr"), Utf8Detection::Allow).decode(bytes);
    if is_damaged || text.contains('\0') {
        return Err(Undecodable::Binary);
    }
    if ![UTF_8, UTF_16LE, UTF_16BE, EUC_KR].contains(&encoding) {
        return Err(Undecodable::OtherEncoding(encoding.name()));
    }
    // Old Windows tools end a file with Ctrl-Z.
    let text = text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}');
    let text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n");
    if text.len() > limit_bytes { Err(Undecodable::TooLarge) } else { Ok(text) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
        text.encode_utf16().flat_map(unit).collect()
    }

    #[test]
    fn files_decode_however_they_were_saved() {
        for bytes in [
            "\u{feff}a: 가\r\n".as_bytes().to_vec(),
            utf16("\u{feff}a: 가\r\n", u16::to_le_bytes),
            utf16("\u{feff}a: 가\r", u16::to_be_bytes),
            b"a: \xb0\xa1\r\n\x1a".to_vec(),
        ] {
            assert_eq!(decode(&bytes).as_deref(), Ok("a: 가\n"));
        }
    }

    #[test]
    fn cp949_is_read_however_little_korean_it_holds() {
        for comment in
            ["배포 똠", "웹", "팀", "새 버전", "카나리 20%", "운영용", "개발 서버입니다", "※ 주의", "확인 → 승격"]
        {
            let text = format!("# {comment}\nkind: Rollout\n");
            assert_eq!(decode(&EUC_KR.encode(&text).0), Ok(text));
        }
    }

    #[test]
    fn other_files_are_refused_with_their_cause() {
        assert_eq!(decode(b"a: caf\xe9\n"), Err(Undecodable::OtherEncoding("windows-1252")));
        assert_eq!(decode(b"PK\x03\x04\0\0"), Err(Undecodable::Binary));
        assert_eq!(decode(&utf16("a: b\n", u16::to_le_bytes)), Err(Undecodable::Binary));
        assert_eq!(decode_within(b"12345", 4), Err(Undecodable::TooLarge));
    }
}
