//! A pack's images. They are kept as base64 text and shown from there, so none is ever fetched.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use sai_core::limits::PACK_IMAGE_BYTES;

use super::Pack;

pub const FOLDER: &str = "images/";
/// What a format's file has at an offset, and its media type. SVG is left out, because it can hold script.
const FORMATS: [(usize, &[u8], &str); 4] =
    [(0, b"\x89PNG\r\n", "png"), (0, b"\xff\xd8\xff", "jpeg"), (0, b"GIF8", "gif"), (8, b"WEBP", "webp")];
/// 76 letters of base64.
const LINE_BYTES: usize = 57;

pub fn is_path(path: &str) -> bool {
    // A lesson may be called `images` too.
    let ending = path.rsplit('.').next().unwrap_or_default().to_ascii_lowercase();
    path.starts_with(FOLDER) && ["png", "jpg", "jpeg", "gif", "webp"].contains(&ending.as_str())
}

/// The text that stands for an image in a pack. The error is in Korean.
pub fn to_text(bytes: &[u8]) -> Result<String, String> {
    format_of(bytes)?;
    Ok(bytes.chunks(LINE_BYTES).map(|line| BASE64_STANDARD.encode(line) + "\n").collect())
}

pub(crate) fn format_of(bytes: &[u8]) -> Result<&'static str, String> {
    if bytes.len() > PACK_IMAGE_BYTES {
        return Err(format!("그림이 {} KB를 넘습니다. 크기를 줄이거나 JPEG로 저장하세요.", PACK_IMAGE_BYTES / 1024));
    }
    let found = FORMATS.iter().find(|(at, mark, _)| bytes.get(*at..).is_some_and(|rest| rest.starts_with(mark)));
    found
        .map(|(.., name)| *name)
        .ok_or_else(|| "PNG, JPEG, GIF, WebP 그림만 넣을 수 있습니다. PNG로 저장하세요.".into())
}

impl Pack {
    /// The image as a `data:` address. The error is in Korean.
    pub(crate) fn image(&self, path: &str) -> Result<String, String> {
        let absent = || format!("그림 파일이 없습니다. {FOLDER} 폴더에 넣으세요.");
        let text: String = self.file(path).ok_or_else(absent)?.split_ascii_whitespace().collect();
        let format = format_of(&BASE64_STANDARD.decode(&text).unwrap_or_default())?;
        Ok(format!("data:image/{format};base64,{text}"))
    }
}
