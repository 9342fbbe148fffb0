use super::{duration, nearest_or_all};

pub(crate) const ABOUT_HELP: &str = "쓸 수 있는 명령을 보여 줍니다.";
pub(crate) const ABOUT_SLEEP: &str = "시뮬레이터 시계로 그만큼 기다립니다. 하루까지 됩니다.";
pub(crate) const ABOUT_APPLY: &str = "파일에 적은 선언을 클러스터에 적용합니다.";
pub(crate) const OPEN_QUOTE: &str = "따옴표가 닫히지 않았습니다. 여는 따옴표와 닫는 따옴표의 짝을 맞추세요.";

pub(crate) fn unknown_command(known_prefix: &str, word: &str, choices: &[&str]) -> String {
    if word.is_empty() {
        return format!("`{}` 뒤에 하위 명령이 필요합니다. 쓸 수 있는 것: {}", known_prefix.trim(), choices.join(", "));
    }
    let hangul = if word.is_ascii() { "" } else { " 한/영 전환을 확인하세요." };
    format!("`{known_prefix}{word}` 명령은 이 시뮬레이터에 없습니다.{hangul} {}", nearest_or_all(word, choices))
}

pub(crate) fn unknown_flag(words: &str, flag: &str, known: &[&str]) -> String {
    format!("이 시뮬레이터의 `{words}` 명령에는 `{flag}` 옵션이 없습니다. {}", nearest_or_all(flag, known))
}

pub(crate) fn usage(words: &str, usage: &str) -> String {
    format!("인자가 빠졌거나 맞지 않습니다. 이렇게 씁니다: {words} {usage}")
}

pub(crate) fn not_a_number(flag: &str) -> String {
    format!("`{flag}` 옵션에는 정수를 주세요.")
}

pub(crate) fn no_shell(character: char) -> String {
    format!(
        "이 터미널은 셸이 아니어서 `{character}` 기호를 처리하지 못합니다. 명령을 하나씩 실행하고, 값에 든 기호라면 따옴표로 감싸세요."
    )
}

pub(crate) fn look_alike(character: char) -> String {
    format!(
        "명령에 `{character}`(U+{:04X}) 문자가 있습니다. 문서에서 복사할 때 바뀐 따옴표, 대시, 공백일 수 있으니 지우고 직접 입력하세요.",
        u32::from(character)
    )
}

pub(crate) fn timed_out(seconds: i64) -> String {
    format!(
        "{} 동안 기다렸지만 끝나지 않았습니다. 꺼진 컨트롤러나 사람을 기다리는 일시 정지가 있는지 살펴보세요.",
        duration(seconds)
    )
}
