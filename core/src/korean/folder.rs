//! What is said when a folder is opened.

use crate::limits;

const REMEDY: &str = "매니페스트가 든 하위 폴더만 골라 여세요.";
const NAMED_SKIPS: usize = 3;

pub(crate) fn too_many_entries() -> String {
    format!("폴더의 파일이 {}개를 넘어 열지 않았습니다. {REMEDY}", limits::FOLDER_ENTRIES)
}

pub(crate) fn too_many_files(folder: &str, new: usize, own: usize) -> String {
    let most = limits::MAX_FILES;
    format!(
        "{folder} 폴더를 열지 않았습니다. 파일은 {most}개까지 둘 수 있는데 지금 {own}개가 있고 폴더에 {new}개가 있습니다. {REMEDY}"
    )
}

pub(crate) fn too_large(folder: &str) -> String {
    format!("{folder} 폴더의 텍스트가 {}MiB를 넘어 열지 않았습니다. {REMEDY}", limits::FOLDER_BYTES >> 20)
}

pub(crate) fn no_text(folder: &str) -> String {
    format!("{folder} 폴더에는 열 수 있는 텍스트 파일이 없습니다.")
}

pub(crate) fn opened(folder: &str, prefix: &str, count: usize, skipped: &[String]) -> String {
    let mut text = match prefix.trim_end_matches('/') {
        "" => format!("{folder} 저장소의 파일 {count}개를 맨 위 경로에 열었습니다."),
        place if place == folder => format!("{folder} 폴더의 파일 {count}개를 열었습니다."),
        place => format!("같은 이름의 파일이 있어서 {folder} 폴더의 파일 {count}개를 {place} 폴더에 열었습니다."),
    };
    if !skipped.is_empty() {
        let more = skipped.len().saturating_sub(NAMED_SKIPS);
        let rest = if more > 0 { format!(" 외 {more}개") } else { String::new() };
        text +=
            &format!(" 텍스트가 아니거나 필요 없어 건너뛴 것: {}{rest}", skipped[..skipped.len() - more].join(", "));
    }
    text
}
