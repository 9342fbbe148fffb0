use sai_shell::Gap;
use sai_shell::limits::{
    MAX_SHELL_BYTES, MAX_SHELL_COMMANDS, MAX_SHELL_DEPTH, SHELL_FILE_BYTES, SHELL_FILES, SHELL_TASKS,
};

use super::api::bytes;
use super::workflow::excerpt;
use super::{duration, nearest_or_all};
use crate::limits::{LINE_BYTES, LINE_OUTPUT_BYTES, LINE_TURNS};

pub(crate) const ABOUT_HELP: &str = "쓸 수 있는 명령을 보여 줍니다.";
pub(crate) const ABOUT_APPLY: &str = "파일에 적은 선언을 클러스터에 적용합니다.";

/// What `help` says of the shell, after the commands.
pub(crate) fn about_the_shell(programs: &str) -> String {
    format!(
        "\n이 터미널은 bash입니다. 파이프, 변수, 반복문, 히어 도큐먼트를 쓸 수 있고 여러 줄을 붙여 넣어도 됩니다.\n\
         sleep 명령과 watch 명령은 시뮬레이터 시계를 따릅니다. 실행 중인 명령은 Ctrl+C 키나 다음 명령으로 끝냅니다.\n{programs}"
    )
}

pub(crate) const NO_PROGRAM_NAME: &str =
    "명령 이름이 올 자리에 다른 낱말이 있습니다. 옵션이나 값 앞에 명령이 빠지지 않았는지, 따옴표가 맞는지 확인하세요.";

pub(crate) fn unknown_program(program: &str, choices: &[&str]) -> String {
    let hangul = if program.is_ascii() { "" } else { " 한/영 전환을 확인하세요." };
    let nearest = sai_lang::korean::nearest(program, &mut choices.iter().copied())
        .map(|word| format!(" 혹시 `{word}` 명령인가요?"))
        .unwrap_or_default();
    format!(
        "`{program}` 명령은 이 시뮬레이터에 없습니다.{hangul}{nearest} 쓸 수 있는 명령은 `help` 명령으로 볼 수 있습니다."
    )
}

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

pub(crate) fn syntax_error(is_unfinished: bool) -> String {
    match is_unfinished {
        true => "따옴표나 괄호, 블록이 닫히지 않았습니다. 여는 쪽과 닫는 쪽의 짝을 맞추세요.",
        false => "셸 문법에 맞지 않습니다. 값에 든 괄호나 `<`, `|`, `;` 같은 기호라면 따옴표로 감싸세요.",
    }
    .to_owned()
}

pub(crate) fn beyond_the_shell(gap: &Gap) -> String {
    format!("{} 그 뒤의 명령은 실행하지 않았습니다.", shell_gap(gap))
}

pub(crate) fn shell_gap(gap: &Gap) -> String {
    match gap {
        Gap::Syntax(syntax) => {
            format!("스크립트에 시뮬레이터의 셸이 지원하지 않는 문법({})이 있습니다.", excerpt(syntax))
        }
        Gap::Command(usage) => {
            format!("스크립트에 시뮬레이터의 셸이 지원하지 않는 명령({})이 있습니다.", excerpt(usage))
        }
        Gap::File(path) => format!(
            "결과가 {} 파일에 달려 있는데, 이미지나 볼륨에 들었거나 다른 프로그램이 만든 파일은 알 수 없습니다.",
            excerpt(path)
        ),
        Gap::EarlierOutput(program) => format!(
            "이어 가려면 {program} 프로그램의 출력이 필요한데, 그 뒤에 클러스터에 보낸 명령이 있어 그 자리로 돌아갈 수 없습니다."
        ),
        Gap::Commands => {
            format!("스크립트가 셸의 한도인 명령 {MAX_SHELL_COMMANDS}개를 쉬지 않고 실행하고도 끝나지 않았습니다.")
        }
        Gap::Bytes => format!(
            "스크립트가 다루는 글이 셸의 한도(1초에 {}, 파일 하나에 {}, 파일 {SHELL_FILES}개)를 넘습니다.",
            bytes(MAX_SHELL_BYTES),
            bytes(SHELL_FILE_BYTES)
        ),
        Gap::Depth => {
            format!(
                "스크립트의 블록, 괄호, 호출이 셸의 중첩 한도({MAX_SHELL_DEPTH}겹)보다 깊거나, 한꺼번에 도는 명령이 {SHELL_TASKS}개를 넘습니다."
            )
        }
    }
}

pub(crate) fn line_too_long() -> String {
    format!("한 번에 입력할 수 있는 한도({})보다 깁니다. 긴 내용은 편집기에 파일로 붙여 넣으세요.", bytes(LINE_BYTES))
}

pub(crate) const CANNOT_WAIT: &str = "기다리는 명령과 그 뒤는 실행하지 못합니다. 바로 끝나는 명령을 하나씩 적으세요.";

pub(crate) fn line_stopped() -> String {
    format!(
        "명령 하나가 이어 가는 한도({LINE_TURNS}번, 출력 {})에 이르러 백그라운드 작업과 함께 끝냈습니다. 필요하면 다시 실행하세요.",
        bytes(LINE_OUTPUT_BYTES)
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

pub(crate) fn skipped_output(lines: usize) -> String {
    format!("`$` 표시가 없는 {lines}줄은 문서의 출력 예시로 보고 실행하지 않았습니다.")
}
