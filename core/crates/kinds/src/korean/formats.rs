//! What a name, a key or an address must look like.

use crate::admission::NameRule;

pub(crate) const PORT: &str = "포트 번호를 1부터 65535 사이의 값으로 적으세요.";
pub(crate) const ADDRESS: &str = "IP 주소가 아닙니다. `10.0.0.1`처럼 적으세요.";
pub(crate) const QUANTITY: &str =
    "수량의 형식이 틀렸습니다. CPU는 `500m`, 메모리는 `256Mi`처럼 적으세요. `MB`, `GB`, `K` 같은 단위는 없습니다.";
pub(crate) const BASE64: &str = "Base64로 적은 값이 아닙니다. `echo -n 값 | base64` 명령의 출력을 적으세요. 시크릿이라면 `stringData` 필드에 그대로 적어도 됩니다.";

pub(crate) fn rule(rule: NameRule) -> &'static str {
    match rule {
        NameRule::Subdomain => {
            "이름에는 영문 소문자, 숫자, `-`, `.`만 253자까지 쓰고, 처음과 끝은 소문자나 숫자여야 합니다. 대문자, 밑줄, 한글은 쓸 수 없습니다."
        }
        NameRule::Label => {
            "이름에는 영문 소문자, 숫자, `-`만 63자까지 쓰고, 처음과 끝은 소문자나 숫자여야 합니다. 대문자, 밑줄, 점, 한글은 쓸 수 없습니다."
        }
        NameRule::HostLabel => {
            "이름에는 영문 소문자, 숫자, `-`만 63자까지 쓰고, 소문자로 시작해야 합니다. 대문자, 밑줄, 점, 한글은 쓸 수 없습니다."
        }
        NameRule::Wildcard => "와일드카드는 `*.example.com`처럼 호스트의 맨 앞 한 마디에만 쓸 수 있습니다.",
        NameRule::PathSegment => "이름에는 `/` 문자와 `%` 문자를 쓸 수 없습니다.",
        NameRule::Key => {
            "키에는 영문자, 숫자, `-`, `_`, `.`만 63자까지 쓰고, 처음과 끝은 영문자나 숫자여야 합니다. 앞에 `example.com/` 같은 도메인을 하나 붙일 수 있습니다."
        }
        NameRule::LabelValue => {
            "라벨의 값에는 영문자, 숫자, `-`, `_`, `.`만 63자까지 쓰고, 처음과 끝은 영문자나 숫자여야 합니다. 그 밖의 값은 어노테이션에 적으세요."
        }
        NameRule::DataKey => {
            "키에는 영문자, 숫자, `-`, `_`, `.`만 쓸 수 있습니다. 키가 파일 이름이 되므로 `/` 문자와 공백은 빼세요."
        }
        NameRule::PortName => {
            "포트 이름에는 영문 소문자, 숫자, `-`만 15자까지 쓰고, 소문자가 하나는 있어야 합니다. 포트 번호라면 따옴표를 지우세요."
        }
        NameRule::Variable => {
            "환경 변수의 이름에는 `=` 문자와 한글을 쓸 수 없습니다. 값은 `value` 필드에 따로 적으세요."
        }
    }
}
