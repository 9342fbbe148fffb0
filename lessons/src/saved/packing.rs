//! Text that survives an address bar, a messenger and a mail: `FORMAT.BASE64-OF-ZLIB.end`.

use base64::Engine;
use base64::engine::general_purpose::{STANDARD_NO_PAD, URL_SAFE_NO_PAD};
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};

use super::{FORMAT, Unreadable, checked_format};

/// Shows that nothing was cut off. It ends in a letter, because messengers drop punctuation from the end of a link.
pub(crate) const END: &str = ".end";
const COMPRESSION_LEVEL: u8 = 8;

/// In the standard alphabet, because Markdown takes the URL-safe one's `_` for emphasis.
pub(crate) fn pack(text: &str) -> String {
    format!("{FORMAT}.{}{END}", STANDARD_NO_PAD.encode(compress_to_vec_zlib(text.as_bytes(), COMPRESSION_LEVEL)))
}

/// Whatever follows the end mark is ignored, and so are line breaks, quoting, escapes and invisible characters.
pub(crate) fn unpack(packed: &str, limit_bytes: usize) -> Result<String, Unreadable> {
    if packed.len() / 2 > limit_bytes {
        return Err(Unreadable::TooLarge { limit_bytes });
    }
    let packed: String = packed.chars().filter(|&c| c.is_ascii_alphanumeric() || ".+/-_".contains(c)).collect();
    let (format, rest) = packed.split_once('.').ok_or(Unreadable::CutOff)?;
    let alphabet = if checked_format(format.parse().ok())? == 1 { URL_SAFE_NO_PAD } else { STANDARD_NO_PAD };
    let (data, _) = rest.split_once(END).ok_or(Unreadable::CutOff)?;
    let zipped = alphabet.decode(data).map_err(|_| Unreadable::Damaged)?;
    let bytes = decompress_to_vec_zlib_with_limit(&zipped, limit_bytes).map_err(|error| match error.status {
        TINFLStatus::HasMoreOutput => Unreadable::TooLarge { limit_bytes },
        _ => Unreadable::Damaged,
    })?;
    String::from_utf8(bytes).map_err(|_| Unreadable::Damaged)
}
