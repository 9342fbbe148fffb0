//! What is said about text that cannot be read as YAML.

use crate::limits;
use crate::text::Undecodable;
use crate::yaml::Objector;

const MEBIBYTE: usize = 1024 * 1024;

pub const OPEN_QUOTE: &str = "여기서 연 따옴표가 닫히지 않았습니다. 값의 끝에 같은 따옴표를 쓰세요.";

pub fn position(line: usize, column: usize) -> String {
    format!("{line}행 {column}열")
}

pub fn objector(objector: Objector) -> &'static str {
    match objector {
        Objector::Parser => "파서",
        Objector::ApiServer => "API 서버",
        Objector::Controller => "컨트롤러",
        Objector::Simulator => "시뮬레이터",
    }
}

pub fn fix_label(replacement: &str) -> String {
    match replacement.trim_matches([' ', '-']) {
        _ if replacement.is_empty() => "지우기".into(),
        _ if replacement == "-" => "하이픈으로 바꾸기".into(),
        "" => "보통 공백으로 바꾸기".into(),
        ":" => "콜론과 공백으로 바꾸기".into(),
        _ => format!("고치기: {replacement}"),
    }
}

/// The meaning of one of the parser's complaints.
pub fn syntax(problem: &str) -> &'static str {
    let meanings = [
        (
            "mapping values",
            "이 자리에는 `키: 값`이 올 수 없습니다. 들여쓰기를 윗줄과 맞추고, 값 안에 `: `가 있으면 값을 따옴표로 감싸세요.",
        ),
        (
            "expected key",
            "들여쓰기가 맞지 않거나 따옴표 뒤에 글자가 남았습니다. 같은 수준의 키는 같은 칸에서 시작하세요.",
        ),
        (
            "'-' indicator",
            "목록의 들여쓰기가 맞지 않습니다. `-`는 같은 칸에 두고, 항목의 키는 `-`보다 두 칸 안쪽에 쓰세요.",
        ),
        ("sequence entries", "이 자리에서는 목록을 시작할 수 없습니다. `-`를 다음 줄로 내리세요."),
        ("expected ':'", "키 뒤에 콜론이 없습니다. `키: 값`처럼 콜론과 공백을 쓰세요."),
        ("',' or ']'", "여기서 연 `[`가 닫히지 않았습니다. 항목 사이의 쉼표와 닫는 `]`를 확인하세요."),
        ("',' or '}'", "여기서 연 `{`가 닫히지 않았습니다. 항목 사이의 쉼표와 닫는 `}`를 확인하세요."),
        ("end of stream", OPEN_QUOTE),
        ("cannot start any token", "값을 이 문자로 시작할 수 없습니다. 값을 따옴표로 감싸세요."),
        ("tab character", "들여쓰기에 탭이 있습니다. 탭을 공백으로 바꾸세요."),
        ("escape", "큰따옴표 안의 `\\`는 특수 문자의 시작입니다. `\\\\`로 쓰거나 값을 작은따옴표로 감싸세요."),
        ("alphabetic or numeric", "`*`와 `&`는 앵커를 뜻합니다. 글자 그대로 쓰려면 값을 따옴표로 감싸세요."),
        (
            "comment or line break",
            "`|`와 `>`는 여러 줄 값의 시작입니다. 내용을 다음 줄에 쓰거나 값을 따옴표로 감싸세요.",
        ),
        ("node content", "값이 와야 할 자리입니다. 남은 쉼표나 짝이 없는 괄호를 확인하세요."),
    ];
    let found = meanings.into_iter().find(|(part, _)| problem.contains(part));
    found.map_or(
        "YAML 문법에 맞지 않습니다. 이 줄과 윗줄의 들여쓰기, 따옴표, 괄호를 확인하세요.",
        |(_, meaning)| meaning,
    )
}

pub fn false_space(character: char) -> String {
    let name = match character {
        '\t' => return "들여쓰기에 탭이 있습니다. YAML은 공백으로만 들여씁니다. 탭을 공백으로 바꾸세요.".into(),
        '\u{a0}' | '\u{202f}' => "줄 바꿈 없는 공백",
        '\u{3000}' => "전각 공백",
        '\u{200b}'..='\u{200d}' | '\u{2060}' | '\u{feff}' => "폭이 없는 문자",
        _ => "특수 공백",
    };
    let code = u32::from(character);
    format!(
        "눈에 보이지 않는 문자가 있습니다: {name}(U+{code:04X}). 웹이나 문서에서 복사할 때 섞여 들어옵니다. 지우고 보통 공백을 쓰세요."
    )
}

pub fn wide_colon() -> String {
    "전각 콜론(：)이 있습니다. 영문 콜론(:)과 공백으로 바꾸세요.".into()
}

pub fn wide_letters() -> String {
    "전각 문자가 있습니다. 보통의 영문자나 숫자와 다른 글자입니다. 반각으로 다시 입력하세요.".into()
}

pub fn false_dash(dash: char) -> String {
    format!("목록 기호 자리에 하이픈이 아닌 `{dash}` 문자가 있습니다. 하이픈(`-`)으로 바꾸세요.")
}

pub fn too_many_documents() -> String {
    format!("한 파일에는 문서나 객체를 {}개까지 담을 수 있습니다. 파일을 나누세요.", limits::YAML_DOCUMENTS)
}

pub fn curly_quotes() -> String {
    "둥근 따옴표(“ ” ‘ ’)는 YAML에서 따옴표가 아니라 값의 일부입니다. 곧은 따옴표로 바꾸세요.".into()
}

pub fn missing_space(key: &str) -> String {
    format!("`{key}` 키의 콜론 뒤에 공백이 없습니다. 공백을 한 칸 넣으세요.")
}

pub fn helm() -> String {
    "Helm 템플릿 문법(`{{ }}`)이 남아 있습니다. kubectl은 이 자리를 채우지 않습니다. `helm template` 명령의 결과를 쓰거나 값을 직접 적으세요.".into()
}

pub fn unquoted_tag() -> String {
    "`{{`로 시작하는 값을 YAML은 맵으로 읽습니다. 값을 따옴표로 감싸세요.".into()
}

pub fn code_fence() -> String {
    "마크다운의 코드 블록 표시가 함께 복사되었습니다. 이 줄과 블록 바깥의 글을 지우세요.".into()
}

pub fn repeated_key(key: &str) -> String {
    let remedy = if key == "kind" {
        "객체가 둘이라면 그 사이에 `---` 줄을 넣으세요."
    } else {
        "하나를 지우세요."
    };
    format!("`{key}` 키가 두 번 나옵니다. kubectl은 아무 말 없이 마지막 값만 씁니다. {remedy}")
}

pub fn separator() -> String {
    "문서를 나누는 `---` 뒤에는 주석만 올 수 있습니다. 나머지를 다음 줄로 내리세요.".into()
}

pub fn control_character(character: char) -> String {
    format!(
        "눈에 보이지 않는 제어 문자(U+{:04X})가 있습니다. 지우거나 파일을 UTF-8로 다시 저장하세요.",
        u32::from(character)
    )
}

pub fn unknown_anchor(name: &str) -> String {
    format!(
        "`&{name}` 앵커가 이 문서의 앞부분에 없습니다. 앵커를 먼저 정의하세요. `*`로 시작하는 글자라면 따옴표로 감싸세요."
    )
}

pub fn not_finite(text: &str) -> String {
    format!("`{text}` 값은 JSON의 숫자로 나타낼 수 없습니다. 글자로 쓰려면 따옴표로 감싸세요.")
}

pub fn invalid_key() -> String {
    "키가 비어 있거나 맵 또는 목록입니다. `{{`로 시작하는 값이라면 따옴표로 감싸세요.".into()
}

pub fn invalid_merge() -> String {
    "`<<` 키에는 맵이나 맵의 목록만 올 수 있습니다. 맵을 가리키는 앵커를 쓰세요.".into()
}

pub fn too_large() -> String {
    format!("파일이 한도인 {} MiB보다 큽니다. 필요한 부분만 남기거나 파일을 나누세요.", limits::FILE_BYTES / MEBIBYTE)
}

pub fn too_deep() -> String {
    format!("맵과 목록이 한도인 {}겹보다 깊게 중첩되었습니다. 중첩을 줄이세요.", limits::YAML_DEPTH)
}

pub fn too_many_values() -> String {
    let (values, size) = (limits::YAML_VALUES, limits::YAML_EXPANDED_BYTES / MEBIBYTE);
    format!("별칭(`*이름`)을 펼친 내용이 한도(값 {values}개, {size} MiB)를 넘습니다. 별칭을 줄이거나 파일을 나누세요.")
}

pub fn undecodable(why: Undecodable) -> String {
    match why {
        Undecodable::TooLarge => too_large(),
        Undecodable::OtherEncoding(name) => {
            format!("{name} 인코딩으로 보입니다. UTF-8, UTF-16, CP949만 읽을 수 있으니 UTF-8로 다시 저장하세요.")
        }
        Undecodable::Binary => {
            "텍스트 파일이 아니거나, 인코딩이 깨졌거나, BOM이 없는 UTF-16입니다. UTF-8로 저장해 여세요.".into()
        }
    }
}

pub fn escaped_slash() -> String {
    "kubectl은 큰따옴표 안의 `\\/` 표기를 읽지 못합니다. `\\` 없이 `/`만 쓰세요.".into()
}

pub fn question_in_flow() -> String {
    "kubectl은 `{ }`나 `[ ]` 안에서 `?` 문자를 만나면 값이 끝났다고 봅니다. 값을 따옴표로 감싸세요.".into()
}

pub fn wrong_tag(tag: &str) -> String {
    format!("값이 `!!{tag}` 태그와 맞지 않습니다. 값을 고치거나 태그를 지우세요.")
}
