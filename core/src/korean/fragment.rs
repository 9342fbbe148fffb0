//! What is said about a pasted piece of a manifest.

pub(crate) const WRAP: &str = "실행되는 예제로 감싸기";
pub(crate) const INDENT: &str = "들여쓰기 되살리기";
pub(crate) const LOST_INDENTATION: &str = "복사하면서 들여쓰기가 모두 사라진 매니페스트입니다. YAML은 들여쓰기로 필드의 위치를 정하므로 이대로는 적용할 수 없습니다. 편집기에서 들여쓰기를 되살릴 수 있습니다.";

pub(crate) fn part_of(kind: &str, path: &str, has_lost_indentation: bool) -> String {
    let lost = if has_lost_indentation { " 복사하면서 들여쓰기도 사라졌습니다." } else { "" };
    format!(
        "{kind} 매니페스트의 `{path}` 필드 아래에 들어가는 조각입니다.{lost} 편집기에서 예제로 감싸면 적은 내용 그대로 실행할 수 있습니다."
    )
}

/// The comment above an example, which says how to see it work.
pub(crate) fn heading(kind: &str) -> String {
    let next = match kind {
        "Rollout" | "AnalysisTemplate" | "Deployment" => {
            "적용한 뒤 이미지를 web:v2로 바꿔 다시 적용하면 배포가 시작됩니다."
        }
        "Application" => "deploy 폴더에 매니페스트를 두고 커밋과 푸시를 한 뒤 적용하세요.",
        _ => "적용하면 바로 동작합니다.",
    };
    format!("# 붙여 넣은 조각을 감싼 예제입니다.\n# {next}\n")
}
