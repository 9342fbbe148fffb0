//! What the workbench says about rendered fields.

use sai_render::{Error, Role, Source, Tool};

pub(super) fn broken_elsewhere(error: &Error) -> String {
    format!("렌더링이 실패해서 이 파일의 결과는 검사하지 못했습니다. {}", error.explanation())
}

pub(super) const APPLICATION_SOURCE: &str = "Application의 source";

pub(super) fn place(source: &Source) -> String {
    match source {
        Source::File { name, line } => format!("{name}:{line}"),
        Source::Application(path) => format!("Application의 {path}"),
        Source::CommandLine => "명령줄".to_owned(),
    }
}

/// `key` is the path of what is written there.
pub(super) fn role(role: Role, key: &str) -> String {
    match role {
        Role::Declared => "처음 선언한 값입니다.".to_owned(),
        Role::Generated => "제너레이터가 만든 값입니다.".to_owned(),
        Role::Patched => "패치로 정한 값입니다.".to_owned(),
        Role::Transformed => format!("`{key}` 설정으로 정한 값입니다."),
        Role::Hashed => "내용의 해시를 이름 뒤에 붙였습니다. 내용이 바뀌면 이름도 바뀝니다.".to_owned(),
        Role::Reference => "가리키는 오브젝트의 바뀐 이름을 따랐습니다.".to_owned(),
        Role::Template => "템플릿의 이 줄에서 나왔습니다.".to_owned(),
        Role::Value => format!("템플릿이 `{key}` 값을 넣었습니다."),
        Role::Overridden => format!("이 `{key}` 값은 우선순위가 낮아 쓰이지 않았습니다."),
    }
}

pub(super) fn application_title(name: &str, position: Option<usize>) -> String {
    match position {
        Some(position) => format!("Application {name} (소스 {position})"),
        None => format!("Application {name}"),
    }
}

pub(super) fn of_commit(tool: Tool, commit: &str) -> String {
    format!("{} · Argo CD가 읽은 {commit} 커밋", tool.name())
}

pub(super) fn of_work_tree(tool: Tool) -> String {
    format!("{} · 작업 폴더에 있는 그대로", tool.name())
}
