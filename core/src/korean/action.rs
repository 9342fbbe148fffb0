use super::Korean;
use crate::action::Action;
use crate::limits;

impl Korean for Action {
    fn korean(&self) -> String {
        match self {
            Action::Run(line) => format!("$ {line}"),
            Action::Write { file, .. } => format!("{file} 파일을 저장했습니다."),
            Action::Edit { file, .. } => format!("{file} 파일을 고쳤습니다."),
            Action::Remove { file } => format!("{file} 파일을 지웠습니다."),
            Action::Import { file, .. } => format!("{file} 덤프의 오브젝트를 가져왔습니다."),
            Action::World(patch) => format!("환경을 바꿨습니다: {}", crate::world::korean::changes(patch)),
            Action::Switch { controller, enabled: true } => format!("{} 스위치를 켰습니다.", controller.korean()),
            Action::Switch { controller, enabled: false } => format!("{} 스위치를 껐습니다.", controller.korean()),
        }
    }
}

pub(crate) fn no_file(file: &str) -> String {
    format!("{file} 파일이 없습니다. 이름을 확인하거나 파일을 먼저 만드세요.")
}

pub(crate) fn not_once(file: &str, text: &str, found: usize) -> String {
    format!("{file} 파일에 `{text}` 부분이 {found}번 나옵니다. 꼭 한 번만 나오는 글을 replace 값으로 주세요.")
}

pub(crate) fn too_many_files() -> String {
    format!(
        "파일은 {}개까지 둘 수 있습니다. 쓰지 않는 파일을 지우거나 `---` 줄로 이어 한 파일에 담으세요.",
        limits::MAX_FILES
    )
}
