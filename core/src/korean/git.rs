pub(crate) const ABOUT_ADD: &str = "다음 커밋에 담을 파일을 고릅니다.";
pub(crate) const ABOUT_RM: &str = "파일을 지우고 그 삭제를 다음 커밋에 담습니다.";
pub(crate) const ABOUT_COMMIT: &str = "변경을 커밋합니다. 푸시하기 전에는 Argo CD가 보지 못합니다.";
pub(crate) const ABOUT_PUSH: &str = "커밋을 원격 저장소에 올립니다.";
pub(crate) const ABOUT_REVERT: &str = "앞선 커밋을 되돌리는 커밋을 만듭니다.";
pub(crate) const ABOUT_STATUS: &str = "커밋하지 않은 변경과 푸시하지 않은 커밋을 보여 줍니다.";
pub(crate) const ABOUT_LOG: &str = "커밋 이력을 보여 줍니다.";
pub(crate) const ABOUT_DIFF: &str = "파일이나 커밋 사이의 차이를 보여 줍니다.";
pub(crate) const ABOUT_SHOW: &str = "커밋 하나의 내용을 보여 줍니다.";

pub(crate) const NO_MESSAGE: &str = "커밋 메시지가 없습니다. `-m \"메시지\"` 옵션을 붙이세요.";
pub(crate) const NOTHING_TO_COMMIT: &str =
    "커밋할 변경이 없습니다. 파일을 고쳤다면 `git add .` 명령으로 먼저 담으세요. `-a` 옵션은 새 파일을 담지 않습니다.";
pub(crate) const NO_COMMITS: &str =
    "아직 커밋이 없습니다. `git add .` 명령과 `git commit -m \"메시지\"` 명령으로 먼저 만드세요.";
pub(crate) const ONE_BRANCH: &str = "이 저장소에는 origin 원격과 main 브랜치만 있습니다. `git push` 명령만 입력하세요.";

pub(crate) const NOT_PUSHED: &str = "원격 저장소에는 아직 커밋이 없습니다. `git push` 명령으로 먼저 올리세요.";
pub(crate) const EMPTY_RANGE: &str = "이 범위에는 커밋이 없습니다. `HEAD~2..HEAD`처럼 이전 커밋을 앞에 적으세요.";

pub(crate) fn bad_revision(revision: &str) -> String {
    format!(
        "`{revision}` 이름으로는 커밋을 찾지 못했습니다. `git log --oneline` 명령으로 커밋 id를 확인하고, 파일을 뜻했다면 경로를 확인하세요."
    )
}

pub(crate) fn unknown_spelling(revision: &str) -> String {
    format!("`{revision}` 표기는 시뮬레이션하지 않습니다. 커밋 id, `HEAD~2`, `origin/main`, `A..B` 꼴로 적으세요.")
}

pub(crate) fn untracked(path: &str) -> String {
    format!("`{path}` 경로의 파일은 아직 Git이 추적하지 않습니다. `git add` 명령으로 먼저 담으세요.")
}

pub(crate) fn not_in_commit(file: &str) -> String {
    format!(
        "그 커밋에는 `{file}` 파일이 없습니다. `git log --oneline {file}` 명령으로 그 파일을 고친 커밋을 찾아보세요."
    )
}

pub(crate) fn uncommitted(file: &str) -> String {
    format!(
        "{file} 파일에 커밋하지 않은 변경이 있어서 아무것도 바꾸지 않았습니다. 그 변경을 커밋하거나 원래대로 돌린 뒤 다시 하세요."
    )
}

pub(crate) fn conflict(file: &str) -> String {
    format!(
        "그 뒤의 커밋이 {file} 파일의 같은 곳을 고쳐서 충돌합니다. 실제 git은 충돌 표시를 남기지만 여기서는 파일을 그대로 두었습니다. 최근 커밋부터 차례로 되돌리거나 파일을 직접 고쳐 커밋하세요."
    )
}
