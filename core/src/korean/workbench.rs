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

pub(crate) const FAULT_INCOMPLETE: &str = "고장의 이름과, 오류율이나 지연 가운데 하나를 적으세요.";

pub(crate) fn not_a_pair(text: &str) -> String {
    format!("`{text}` 부분은 `DB_POOL=1`처럼 이름과 값을 등호로 이어 적으세요.")
}
