use sai_lang::time::Time;

pub(crate) const ANSWER_INCOMPLETE: &str = "쿼리나 URL과 응답을 한 줄 이상 적으세요.";
pub(crate) const PROGRAM_UNNAMED: &str = "프로그램 이름을 적으세요.";

pub(crate) fn not_a_percentage(typed: &str) -> String {
    format!("오류율은 0에서 100 사이의 수로 적으세요. 지금 값: {typed}")
}

pub(crate) fn unreadable_reply(line: usize, explanation: &str) -> String {
    format!("응답의 {line}번째 줄을 읽지 못했습니다. {explanation}")
}

pub(crate) fn left_alone(since: Time) -> String {
    format!("{}부터 아무것도 하지 않음", since.clock())
}
