//! Failures of Kustomize.

pub const EMPTY: &str =
    "kustomization 파일이 비어 있습니다. resources 아래에 매니페스트 파일이나 base 폴더를 적으세요.";
pub const TWO_FILES: &str = "한 폴더에 kustomization 파일이 둘 이상 있습니다. 하나만 남기세요.";
pub const COMPONENT_AS_RESOURCE: &str = "kind가 Component인 폴더는 resources가 아니라 components 아래에 적습니다.";
pub const NOT_A_COMPONENT: &str =
    "components 아래에는 kind가 Component인 폴더만 적을 수 있습니다. base라면 resources 아래로 옮기세요.";
pub const NOT_AN_OBJECT: &str = "문서마다 kind 필드와 metadata.name 필드가 있어야 합니다. Kustomize는 generateName만 있는 오브젝트를 받지 않습니다.";
pub const NAMELESS_GENERATOR: &str = "생성할 오브젝트의 name 필드가 없습니다.";
pub const NO_TARGET: &str =
    "JSON 패치에는 어느 오브젝트를 고칠지 적혀 있지 않습니다. target 필드에 kind와 name을 적으세요.";
pub const NOT_OPERATIONS: &str = "JSON 패치는 op, path, value 필드를 가진 항목의 목록이고, op는 add, remove, replace, move, copy, test 가운데 하나입니다.";
pub const PATCH_OR_PATH: &str = "패치마다 path와 patch 가운데 하나만 적어야 합니다.";
pub const MANY_PATCHES_ONE_TARGET: &str =
    "target 필드가 있는 패치는 문서가 하나여야 합니다. 파일을 나누거나 target 필드를 지우세요.";
pub const BAD_DIRECTIVE: &str = "$patch 값은 delete, replace, merge 가운데 하나여야 합니다.";
pub const OTHER_SHAPE: &str =
    "패치에 적은 값의 꼴(목록, 맵, 값 하나)이 원래 필드와 다릅니다. 목록의 `-` 표시와 들여쓰기를 확인하세요.";
pub const BAD_REPLACEMENT: &str = "replacements의 source는 오브젝트 하나의 필드를, targets는 이미 있는 필드를 가리켜야 합니다. 없는 필드를 만들려면 options.create 필드를 true로 두세요.";

pub enum Expected {
    Text,
    Flag,
    Number,
    List,
    Map,
}

pub fn wrong_type(path: &str, expected: Expected) -> String {
    let rule = match expected {
        Expected::Text => "문자열이어야 합니다. 숫자나 true처럼 보이는 값은 따옴표로 감싸세요.",
        Expected::Flag => "true 또는 false여야 합니다.",
        Expected::Number => "따옴표 없는 정수여야 합니다.",
        Expected::List => "`- `로 시작하는 목록이어야 합니다.",
        Expected::Map => "`키: 값` 형태여야 합니다.",
    };
    format!("{path} 값은 {rule}").trim_start().to_owned()
}

pub fn unknown_field<'a>(key: &str, known: impl Iterator<Item = &'a str>) -> String {
    let nearest =
        known.min_by_key(|name| strsim::levenshtein(name, key)).filter(|name| strsim::levenshtein(name, key) <= 2);
    match nearest {
        Some(name) => format!("{key} 필드는 없습니다. {name} 필드를 뜻했는지 확인하세요."),
        None => format!("{key} 필드는 이 자리에 올 수 없습니다. 철자와 들여쓰기를 확인하세요."),
    }
}

pub fn wrong_kind(kind: &str, api_version: &str) -> String {
    format!("첫머리는 `apiVersion: {api_version}`, `kind: {kind}`여야 합니다.")
}

pub fn no_kustomization(folder: &str) -> String {
    format!("{folder} 폴더에 kustomization.yaml 파일이 없습니다. 그 파일을 만들거나, 그 파일이 있는 폴더를 적으세요.")
}

pub fn not_a_folder(name: &str) -> String {
    format!("{name} 경로는 파일입니다. kustomization.yaml 파일이 있는 폴더를 적으세요.")
}

pub fn not_a_file(name: &str) -> String {
    format!("{name} 경로는 폴더입니다. 파일을 적으세요.")
}

pub fn outside(name: &str) -> String {
    format!(
        "{name} 파일은 이 kustomization 폴더 밖에 있어 읽을 수 없습니다. 그 파일의 폴더에 kustomization.yaml 파일을 두고, 파일 대신 폴더를 적으세요."
    )
}

pub fn cycle(name: &str) -> String {
    format!(
        "{name} 폴더가 지금 렌더링 중인 폴더를 품고 있습니다. base는 오버레이의 상위 폴더가 아니라 옆 폴더에 두세요."
    )
}

pub fn repeated_object(kind: &str, name: &str) -> String {
    format!(
        "{kind}/{name} 오브젝트가 두 번 나옵니다. base의 오브젝트를 고치려는 파일이면 resources가 아니라 patches 아래에 적으세요."
    )
}

pub fn repeated_key(key: &str) -> String {
    format!("{key} 키가 두 번 나옵니다. 하나만 남기세요.")
}

pub fn bad_literal(literal: &str) -> String {
    format!("literals 항목은 `키=값` 형태여야 합니다: {literal}")
}

pub fn nothing_to_merge(name: &str) -> String {
    format!(
        "합치거나 바꿀 {name} 오브젝트가 base에 없습니다. 이름과 네임스페이스를 base와 맞추거나 behavior 필드를 지우세요."
    )
}

pub fn needs_behavior(name: &str) -> String {
    format!("{name} 오브젝트가 base에 이미 있습니다. behavior 필드에 merge 또는 replace를 적으세요.")
}

pub fn ambiguous(name: &str) -> String {
    format!("{name} 이름을 가졌던 오브젝트가 여럿이어서 어느 것인지 알 수 없습니다. 접두사가 붙은 이름을 적으세요.")
}

pub fn no_patch_target(kind: &str, name: &str) -> String {
    format!(
        "패치할 {kind}/{name} 오브젝트가 없습니다. 패치의 apiVersion, kind, 이름, 네임스페이스가 base에 적힌 것과 같아야 합니다."
    )
}

pub fn operation_fails(verb: &str, path: &str) -> String {
    format!(
        "{path} 경로에 {verb} 연산을 할 수 없습니다. 그 경로와 상위 필드가 base에 있는지 확인하세요. 키 안의 /는 ~1로 적습니다."
    )
}

pub fn nothing_to_scale(name: &str) -> String {
    format!(
        "이름이 {name}인 Deployment나 StatefulSet이 없습니다. Kustomize는 Rollout을 모르므로, Rollout이라면 패치로 바꾸거나 configurations에 replicas 경로를 알려 주세요."
    )
}

pub fn wrong_structure(path: &str) -> String {
    format!("{path} 경로에 맵이 있어야 하는데 다른 값이 있습니다. 매니페스트의 들여쓰기를 확인하세요.")
}

pub fn bad_pattern(pattern: &str) -> String {
    format!("이 자리의 이름은 정규식으로 읽는데, 올바른 정규식이 아닙니다: {pattern}")
}

pub fn bad_image(argument: &str) -> String {
    format!("{argument} 인자에 바꿀 내용이 없습니다. web:v2 또는 web=shop/web:v2 형태로 적으세요.")
}
