//! `sai pack --html`: a built `sai.html` with a pack inside.

use std::path::Path;

use sai_core::limits::BASE_PAGE_BYTES;
use sai_lessons::{Mistake, Pack, class_file, itinerary};

use crate::folder::mistake;
use crate::text_file;

const WHERE_TO_GET: &str =
    "사이의 릴리스에 첨부된 sai.html을 받거나, 소스에서 `cargo xtask build` 명령으로 dist/sai.html을 만드세요.";

/// The page's text, if it may be written to `output`.
pub fn make(pack: &Pack, base: &Path, route: Option<&str>, output: &Path) -> Result<String, Mistake> {
    if let Some(refusal) = pack.id_refusal() {
        return Err(refusal);
    }
    let ids: Vec<String> = pack.routes().into_iter().map(|route| route.id).collect();
    if let Some(route) = route.filter(|route| ids.iter().all(|id| id != route)) {
        let text = format!("없는 시간표입니다: {route}. 쓸 수 있는 id: {}", ids.join(", "));
        return Err(Mistake::in_file(itinerary::FILE, text));
    }
    let page = read(base).map_err(|why| mistake(base, format!("{why} {WHERE_TO_GET}")))?;
    let page = class_file::write(&page, pack, route.or(ids.first().map(String::as_str)).unwrap_or_default());
    let page = page.ok_or_else(|| mistake(base, format!("묶음을 넣을 수 있는 sai.html이 아닙니다. {WHERE_TO_GET}")))?;
    let is_class_page =
        |text: String| text.is_empty() || class_file::filling(&text).is_some_and(|pack| !pack.is_empty());
    if output.is_file() && !read(output).is_ok_and(is_class_page) {
        return Err(mistake(
            output,
            "수업 파일이 아닌 파일이 이미 있어서 덮어쓰지 않았습니다. `-o`에 다른 이름을 적으세요.",
        ));
    }
    Ok(page)
}

/// What is no UTF-8 is no page of ours, and reads as one without a slot.
fn read(path: &Path) -> Result<String, String> {
    text_file::bytes(path, BASE_PAGE_BYTES).map(|bytes| String::from_utf8(bytes).unwrap_or_else(|_| "?".to_owned()))
}
