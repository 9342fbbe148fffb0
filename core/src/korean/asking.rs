use serde_json::Value;

use crate::step::{Choice, Offer};

impl Choice {
    pub(crate) const IGNORE: Choice = Choice { word: "ignore", label: "없는 것처럼 진행" };
    pub(crate) const SUCCEEDS: Choice = Choice { word: "succeeds", label: "성공" };
    pub(crate) const FAILS: Choice = Choice { word: "fails", label: "실패" };
}

pub(crate) fn chosen(subject: &str, choice: Choice) -> String {
    format!("`{subject}` 부분은 시뮬레이션하지 않고, 정해 둔 답({})을 따랐습니다.", choice.label)
}

pub(crate) fn not_a_choice(question: &str, word: &str) -> String {
    format!("{question} 환경에 적힌 `{word}` 값은 이 질문의 답이 아닙니다.")
}

pub(crate) fn unsupported_field(kind: &str, path: &str) -> String {
    format!(
        "{kind} 오브젝트의 `{path}` 필드는 시뮬레이션하지 않는데, 실제로는 이 필드 때문에 결과가 달라질 수 있습니다. 없는 것처럼 진행할까요?"
    )
}

pub(crate) fn command_held(question: &str) -> String {
    format!("이 명령의 결과는 아직 알 수 없습니다. 먼저 시뮬레이터의 질문에 답해 주세요. {question}")
}

/// The YAML that answers, for a scenario's author.
pub fn how_to_answer(offer: &Offer) -> String {
    let (value, note) = match offer {
        Offer::Answer { example, .. } => (
            format!("[{example}]"),
            "측정마다 차례로 쓸 응답입니다. 값은 예시이고, HTTP 503은 unavailable입니다.".to_owned(),
        ),
        Offer::Metric(metric) => (
            metric.guess.to_string(),
            "쿼리를 보고 짐작한 뜻이니 맞는지 확인하세요. 값을 직접 정하려면 answers 아래에 쿼리의 응답을 적습니다."
                .to_owned(),
        ),
        Offer::Program(program) => (
            format!(
                r#"{{seconds: 1, exitCodes: [0], output: "{}"}}"#,
                if program.prints_list { "[1, 2]" } else { "1" }
            ),
            "걸리는 시간, 시도마다의 종료 코드, 출력입니다. 값은 예시입니다.".to_owned(),
        ),
        Offer::Outcome { choices, .. } => {
            let listed: Vec<_> = choices.iter().map(|choice| format!("{}({})", choice.word, choice.label)).collect();
            (choices[0].word.to_owned(), format!("쓸 수 있는 답: {}", listed.join(", ")))
        }
    };
    let entry = offer.entry();
    let key = Value::from(entry.name()).to_string();
    // YAML takes a key of more than 1,024 characters only after a question mark.
    let key = if key.len() > 1000 { format!("? {key}\n    ") } else { key };
    format!("world:\n  {}:\n    # {note}\n    {key}: {value}", entry.section())
}
