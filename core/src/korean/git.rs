use crate::limits;

pub(crate) const ABOUT_ADD: &str = "다음 커밋에 담을 파일을 고릅니다.";
pub(crate) const ABOUT_RM: &str = "파일을 지우고 그 삭제를 다음 커밋에 담습니다.";
pub(crate) const ABOUT_MV: &str = "파일을 옮기고 그 변경을 다음 커밋에 담습니다.";
pub(crate) const ABOUT_RESTORE: &str = "커밋하지 않은 변경을 버리거나, 다음 커밋에서 뺍니다.";
pub(crate) const ABOUT_RESET: &str = "브랜치를 다른 커밋으로 옮기거나, 담아 둔 변경을 다음 커밋에서 뺍니다.";
pub(crate) const ABOUT_COMMIT: &str = "변경을 커밋합니다. 푸시하기 전에는 Argo CD가 보지 못합니다.";
pub(crate) const ABOUT_PUSH: &str = "커밋과 태그를 원격 저장소에 올립니다.";
pub(crate) const ABOUT_PULL: &str = "원격 저장소의 새 커밋을 받아 현재 브랜치에 합칩니다.";
pub(crate) const ABOUT_FETCH: &str = "원격 저장소의 새 커밋을 받기만 합니다. 파일은 바뀌지 않습니다.";
pub(crate) const ABOUT_BRANCH: &str = "브랜치를 보여 주거나 만들거나 지웁니다.";
pub(crate) const ABOUT_CHECKOUT: &str = "다른 브랜치로 옮겨 가거나, 파일을 커밋한 내용으로 되돌립니다.";
pub(crate) const ABOUT_SWITCH: &str = "다른 브랜치로 옮겨 갑니다.";
pub(crate) const ABOUT_MERGE: &str = "다른 브랜치의 커밋을 현재 브랜치에 병합합니다.";
pub(crate) const ABOUT_REBASE: &str = "현재 브랜치의 커밋을 다른 브랜치 위에 다시 쌓습니다.";
pub(crate) const ABOUT_TAG: &str = "커밋에 태그를 붙입니다. 태그는 따로 푸시해야 합니다.";
pub(crate) const ABOUT_REVERT: &str = "앞선 커밋을 되돌리는 커밋을 만듭니다.";
pub(crate) const ABOUT_CHERRY_PICK: &str = "다른 브랜치의 커밋을 골라 현재 브랜치에 가져옵니다.";
pub(crate) const ABOUT_STASH: &str = "커밋하지 않은 변경을 잠시 치워 두거나 다시 꺼냅니다.";
pub(crate) const ABOUT_STATUS: &str = "커밋하지 않은 변경과 푸시하지 않은 커밋을 보여 줍니다.";
pub(crate) const ABOUT_LOG: &str = "커밋 이력을 보여 줍니다.";
pub(crate) const ABOUT_DIFF: &str = "파일이나 커밋 사이의 차이를 보여 줍니다.";
pub(crate) const ABOUT_SHOW: &str = "커밋 하나의 내용을 보여 줍니다.";
pub(crate) const ABOUT_REV_PARSE: &str = "브랜치나 태그가 가리키는 커밋 id를 보여 줍니다.";
pub(crate) const ABOUT_DESCRIBE: &str = "가장 가까운 태그로 커밋의 이름을 지어 보여 줍니다.";
pub(crate) const ABOUT_CLEAN: &str = "Git이 추적하지 않는 파일을 지웁니다.";
pub(crate) const ABOUT_REV_LIST: &str = "커밋의 ID를 나열하거나 개수를 셉니다.";
pub(crate) const ABOUT_SYMBOLIC_REF: &str = "현재 브랜치의 이름을 보여 줍니다.";
pub(crate) const ABOUT_VERSION: &str = "시뮬레이터가 따르는 Git 버전을 보여 줍니다.";
pub(crate) const CLEAN_NEEDS_FORCE: &str = "지우려면 `-f` 옵션을, 무엇이 지워질지만 보려면 `-n` 옵션을 붙이세요.";
pub(crate) const TAG_ORDERS: &str = "`--sort` 옵션에는 `refname`, `v:refname`, `creatordate` 값만 시뮬레이션합니다.";
pub(crate) const ABOUT_LS_FILES: &str = "Git이 추적하는 파일을 보여 줍니다.";
pub(crate) const ABOUT_LS_REMOTE: &str = "원격 저장소의 브랜치와 태그를 보여 줍니다.";
pub(crate) const ABOUT_REMOTE: &str = "원격 저장소의 주소를 보여 주거나 바꿉니다.";
pub(crate) const ABOUT_CLONE: &str = "컨테이너 안에 저장소의 클론을 만듭니다. 편집기의 파일은 이미 클론입니다.";
pub(crate) const ABOUT_INIT: &str = "컨테이너 안에 새 저장소를 만듭니다. 편집기의 파일은 이미 저장소입니다.";
pub(crate) const ABOUT_CONFIG: &str = "Git 설정을 보여 주거나 바꿉니다.";

pub(crate) const NO_MESSAGE: &str = "메시지가 없습니다. `-m \"메시지\"` 옵션을 붙이세요.";
pub(crate) const NOTHING_TO_COMMIT: &str =
    "커밋할 변경이 없습니다. 파일을 고쳤다면 `git add .` 명령으로 먼저 담으세요. `-a` 옵션은 새 파일을 담지 않습니다.";
pub(crate) const NO_COMMITS: &str =
    "아직 커밋이 없습니다. `git add .` 명령과 `git commit -m \"메시지\"` 명령으로 먼저 만드세요.";
pub(crate) const NOTHING_NAMED: &str = "경로를 적지 않았습니다. 모든 파일을 뜻했다면 끝에 `.` 경로를 붙이세요.";
pub(crate) const FOLDER_NEEDS_R: &str = "폴더를 통째로 지우려면 `-r` 옵션을 붙이세요.";
pub(crate) const RESET_WITH_PATHS: &str = "파일 하나만 되돌리려면 `git restore` 명령을 쓰세요.";
pub(crate) const PATHS_WITH_ALL: &str =
    "`-a` 옵션과 경로는 함께 쓸 수 없습니다. 메시지에 공백이 있다면 따옴표로 감싸세요.";
pub(crate) const NOT_PUSHED: &str = "원격 저장소에는 아직 커밋이 없습니다. `git push` 명령으로 먼저 올리세요.";
pub(crate) const EMPTY_RANGE: &str = "이 범위에는 커밋이 없습니다. `HEAD~2..HEAD`처럼 이전 커밋을 앞에 적으세요.";
pub(crate) const LOG_FORMATS: &str =
    "`--format` 옵션에는 `%H`, `%h`, `%s`, `%B`, `%d`, `%n` 자리표시자만 시뮬레이션합니다.";
pub(crate) const NO_TAGS: &str =
    "이 커밋까지 붙은 태그가 없습니다. `git tag` 명령으로 붙이거나 `--always` 옵션을 더하세요.";
pub(crate) const NO_STASH: &str = "치워 둔 변경이 없습니다. `git stash list` 명령으로 확인하세요.";
pub(crate) const ALREADY_THERE: &str = "그 변경은 이미 반영되어 있어서 커밋을 만들지 않았습니다.";

pub(crate) const BAD_NAME: &str =
    "이름에는 공백과 `~ ^ : ? * [ ..` 기호를 쓸 수 없습니다. `feature/login`, `v1.0.0`처럼 지으세요.";
pub(crate) const CURRENT_BRANCH: &str = "현재 브랜치는 지울 수 없습니다. `git switch main` 명령으로 먼저 옮겨 가세요.";
pub(crate) const DEFAULT_BRANCH: &str = "원격 저장소의 기본 브랜치는 지울 수 없습니다.";
pub(crate) const NOT_A_BRANCH: &str = "브랜치 이름이 아닙니다. 그 커밋의 파일을 보려면 `--detach` 옵션을 붙이세요.";
pub(crate) const DETACHED: &str = "지금은 어느 브랜치에도 있지 않습니다. `git switch main` 명령으로 돌아가거나 `git switch -c 이름` 명령으로 브랜치를 만드세요.";
pub(crate) const FULL_REF_NAME: &str = "어느 브랜치에 올릴지 알 수 없습니다. `HEAD:refs/heads/이름` 꼴로 적으세요.";

pub(crate) const OPEN_MERGE: &str =
    "병합이 아직 끝나지 않았습니다. `git commit` 명령으로 마치거나 `git merge --abort` 명령으로 취소하세요.";
pub(crate) const NO_MERGE: &str = "진행 중인 병합이 없습니다.";
pub(crate) const SQUASHED: &str = "변경을 담아 두기만 했습니다. `git commit` 명령으로 커밋하세요.";
pub(crate) const UNRELATED: &str = "두 이력에 공통 커밋이 없습니다. 원격 저장소의 이력에서 다시 시작하려면 `git reset origin/main` 명령을 쓰세요. 파일은 그대로 남습니다.";
pub(crate) const DIVERGED: &str = "양쪽에 서로 없는 커밋이 있습니다. `git pull --rebase` 명령으로 내 커밋을 위에 다시 쌓거나, `git pull --no-rebase` 명령으로 병합하세요.";
pub(crate) const MERGE_NEEDS_MAINLINE: &str =
    "병합 커밋은 부모가 둘입니다. 병합을 받은 쪽을 기준으로 하려면 `-m 1` 옵션을 붙이세요.";
pub(crate) const REMOTE_MOVED: &str = "원격 저장소에 아직 받지 않은 커밋이 있습니다. `git pull` 명령으로 받으세요.";

pub(crate) const NO_CLONE: &str =
    "이 컨테이너의 현재 폴더는 클론이 아닙니다. `git clone` 명령으로 받은 뒤 그 폴더로 옮겨 가세요.";
pub(crate) const STANDS_IN: &str =
    "어떤 주소를 적어도 시뮬레이터의 원격 저장소 하나를 가리킵니다. 인터넷에는 접속하지 않습니다.";
pub(crate) const ALREADY_INITIALISED: &str =
    "편집기의 파일은 이미 Git 저장소이고 origin 원격도 연결되어 있습니다. 다음 줄로 넘어가세요.";
pub(crate) const ORIGIN_STAYS: &str = "주소만 처음 값으로 돌렸습니다. origin 원격은 계속 연결되어 있습니다.";
pub(crate) const ONE_REMOTE: &str =
    "원격 저장소는 origin 하나만 시뮬레이션합니다. 주소는 `git remote set-url origin 주소` 명령으로 바꿉니다.";
pub(crate) const SETTING_NAME: &str = "설정 이름은 `user.name`처럼 점을 넣어 적습니다.";

pub(crate) fn already_cloned(folder: &str) -> String {
    format!(
        "편집기의 파일이 이미 이 저장소의 클론 역할을 합니다. 아무것도 내려받지 않았으니 `cd {folder}` 줄은 건너뛰세요. 그 저장소의 파일이 필요하면 폴더를 편집기에 끌어다 놓으세요."
    )
}

pub(crate) fn no_setting(key: &str) -> String {
    format!("`{key}` 설정에는 값이 없습니다.")
}

pub(crate) fn bad_revision(revision: &str) -> String {
    format!(
        "`{revision}` 이름으로는 커밋을 찾지 못했습니다. `git log --oneline --all` 명령으로 커밋 id와 브랜치를 확인하고, 파일을 뜻했다면 경로를 확인하세요."
    )
}

pub(crate) fn unknown_spelling(revision: &str) -> String {
    format!("`{revision}` 표기는 시뮬레이션하지 않습니다. 커밋 id, 브랜치, 태그, `HEAD~2`, `A..B` 꼴로 적으세요.")
}

pub(crate) fn outside(path: &str) -> String {
    format!("`{path}` 경로는 저장소 밖에 있습니다. 저장소 안의 경로를 적으세요.")
}

pub(crate) fn no_path(path: &str) -> String {
    format!("`{path}` 경로에 맞는 파일이 없습니다. `ls` 명령으로 이름을 확인하세요.")
}

pub(crate) fn taken(path: &str) -> String {
    format!("`{path}` 경로에 이미 파일이 있어서 덮어쓰지 않았습니다. 그 파일을 옮기거나 다른 경로를 쓰세요.")
}

pub(crate) fn untracked(path: &str) -> String {
    format!("`{path}` 경로의 파일은 아직 Git이 추적하지 않습니다. `git add` 명령으로 먼저 담으세요.")
}

pub(crate) fn ignored(path: &str) -> String {
    format!("`{path}` 경로는 .gitignore 파일에 적혀 있어서 담지 않았습니다. 그래도 담으려면 `-f` 옵션을 붙이세요.")
}

pub(crate) fn not_in_commit(file: &str) -> String {
    format!(
        "그 커밋에는 `{file}` 파일이 없습니다. `git log --oneline {file}` 명령으로 그 파일을 고친 커밋을 찾아보세요."
    )
}

pub(crate) fn uncommitted(file: &str) -> String {
    format!(
        "{file} 파일에 커밋하지 않은 변경이 있어서 아무것도 바꾸지 않았습니다. 그 변경을 커밋하거나 `git stash -u` 명령으로 치워 둔 뒤 다시 하세요."
    )
}

pub(crate) fn unresolved(file: &str) -> String {
    format!(
        "{file} 파일을 양쪽에서 다르게 고쳐서 충돌합니다. 편집기에서 남길 내용만 두고 `<<<<<<<`, `=======`, `>>>>>>>` 줄을 지운 뒤, `git add {file}` 명령과 `git commit` 명령으로 마치세요. 취소하려면 `git merge --abort` 명령을 쓰세요."
    )
}

pub(crate) fn stash_conflict(file: &str) -> String {
    format!(
        "치워 둔 변경이 {file} 파일에서 충돌합니다. 편집기에서 충돌 표시를 정리한 뒤 `git add {file}` 명령을 실행하세요."
    )
}

pub(crate) fn revert_conflict(file: &str) -> String {
    format!(
        "그 뒤의 커밋이 {file} 파일의 같은 곳을 고쳐서 충돌합니다. 실제 git은 충돌 표시를 남기지만 여기서는 파일을 그대로 두었습니다. 최근 커밋부터 차례로 되돌리거나 파일을 직접 고쳐 커밋하세요."
    )
}

pub(crate) fn pick_conflict(file: &str) -> String {
    format!(
        "{file} 파일을 양쪽에서 다르게 고쳐서 충돌합니다. 실제 git은 도중에 서서 충돌 표시를 남기지만 여기서는 파일을 그대로 두었습니다. `git merge` 명령이나 `git pull --no-rebase` 명령으로 병합하면 충돌을 직접 풀 수 있습니다."
    )
}

pub(crate) fn no_branch(name: &str) -> String {
    format!(
        "`{name}` 브랜치가 없습니다. `git branch -a` 명령으로 이름을 확인하거나 `git switch -c {name}` 명령으로 만드세요."
    )
}

pub(crate) fn branch_exists(name: &str) -> String {
    format!("`{name}` 브랜치가 이미 있습니다. `git switch {name}` 명령으로 옮겨 가거나 다른 이름을 쓰세요.")
}

pub(crate) fn not_merged(name: &str) -> String {
    format!("`{name}` 브랜치에 병합하지 않은 커밋이 있습니다. 먼저 병합하거나, 그 커밋을 버리려면 `-D` 옵션을 쓰세요.")
}

pub(crate) fn no_tag(name: &str) -> String {
    format!("`{name}` 태그가 없습니다. `git tag` 명령으로 이름을 확인하세요.")
}

pub(crate) fn tag_exists(name: &str) -> String {
    format!("`{name}` 태그가 이미 있습니다. 새 이름을 쓰거나, 태그를 옮기려면 `-f` 옵션을 붙이세요.")
}

pub(crate) fn no_remote(word: &str) -> String {
    format!(
        "첫 인자는 원격 저장소의 이름이고, 원격은 origin 하나입니다. 브랜치를 뜻했다면 `origin {word}` 꼴로 적으세요."
    )
}

pub(crate) fn no_upstream(branch: &str) -> String {
    format!(
        "`{branch}` 브랜치는 같은 이름의 원격 브랜치와 연결되어 있지 않습니다. `git push -u origin {branch}` 명령으로 올리면서 연결하세요."
    )
}

pub(crate) fn not_on_remote(name: &str) -> String {
    format!("원격 저장소에 `{name}` 브랜치나 태그가 없습니다. `git push origin {name}` 명령으로 올렸는지 확인하세요.")
}

pub(crate) fn not_fetched(name: &str) -> String {
    format!("`{name}` 이름은 원격 저장소에만 있습니다. `git fetch` 명령으로 먼저 받으세요.")
}

pub(crate) fn behind(branch: &str) -> String {
    format!(
        "원격 저장소의 `{branch}` 브랜치에 내게 없는 커밋이 있어서 푸시가 거부되었습니다. `git pull --rebase` 명령으로 그 커밋을 받은 뒤 다시 푸시하세요."
    )
}

pub(crate) fn too_many_commits() -> String {
    format!("커밋은 {}개까지 만들 수 있습니다. 파일을 내려받아 새 실행에서 이어 가세요.", limits::MAX_COMMITS)
}

pub(crate) fn too_many_refs() -> String {
    format!(
        "브랜치, 태그, 치워 둔 변경, 설정은 각각 {}개까지 둘 수 있습니다. 쓰지 않는 것을 먼저 지우세요.",
        limits::MAX_REFS
    )
}
