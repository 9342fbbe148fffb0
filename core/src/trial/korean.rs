//! What a learner reads about a trial: its world, and how it ended.

use sai_lang::json::{Json, plain};
use sai_lang::korean::{Korean, duration};
use serde_json::Value;

use crate::limits::LESSON_STEPS;
use crate::trial::{Abort, Dial, Doubt, Ending, Interruption, Variation};

/// A list of conditions, not a sentence. Empty when nothing varies.
impl Korean for Variation {
    fn korean(&self) -> String {
        let dials = self.dials.iter().map(|(dial, value)| match dial {
            Dial::ErrorRate => format!("새 버전 오류율 {}%", short(value * 100.0)),
            Dial::BaseErrorRate => format!("안정 버전 오류율 {}%", short(value * 100.0)),
            Dial::Replicas => format!("파드 {value}개"),
            Dial::RequestsPerSecond => format!("요청 {}", traffic(*value)),
            Dial::EarlierRequestsPerSecond => format!("배포 직전까지는 {}", traffic(*value)),
            Dial::Delay => format!("{} 늦게 시작", duration(*value as i64)),
        });
        let tags = self.tags.iter().map(|tags| format!("{} → {} 배포", tags.base, tags.release));
        tags.chain(dials).chain(settings(&self.world)).collect::<Vec<_>>().join(", ")
    }
}

fn traffic(per_second: f64) -> String {
    if per_second > 0.0 && per_second < 1.0 {
        format!("{}에 한 건", duration((1.0 / per_second).round() as i64))
    } else {
        format!("초당 {}건", short(per_second))
    }
}

/// What a patch says of the world, apart from images and traffic, which have dials.
fn settings(patch: &Value) -> Vec<String> {
    let sequence = |items: &[Value]| {
        let shown: Vec<_> = items.iter().map(|item| measurement(&plain(item))).collect();
        shown.join(" → ")
    };
    let mut parts = Vec::new();
    for (name, program) in patch.entries("programs") {
        let codes = match program.items("exitCodes") {
            [] => None,
            [code] => Some(format!("종료 코드는 매번 {code}")),
            codes => Some(format!("종료 코드는 차례로 {}", sequence(codes))),
        };
        let seconds = program.int("seconds").map(|seconds| format!("실행 시간은 {}", duration(seconds)));
        let stated: Vec<_> = codes.into_iter().chain(seconds).collect();
        if !stated.is_empty() {
            parts.push(format!("{name} 명령의 {}", stated.join(", ")));
        }
    }
    parts.extend(
        patch.entries("answers").map(|(_, replies)| format!("측정값은 차례로 {}", sequence(replies.items("")))),
    );
    parts.extend(patch.int("podStartSeconds").map(|seconds| format!("파드가 뜨는 데 {}", duration(seconds))));
    parts.extend(patch.int("podStopSeconds").map(|seconds| format!("파드가 내려가는 데 {}", duration(seconds))));
    parts.extend(patch.flag("metricsOutage").then(|| "지표 서버 장애".to_owned()));
    parts
}

impl Korean for Ending {
    fn korean(&self) -> String {
        let with_value = |sentence: &str, measured: &Option<String>| match measured.as_deref() {
            Some("[]") => format!("{sentence} 마지막 측정의 결과는 비어 있었습니다."),
            Some(value) => format!("{sentence} 마지막 측정값은 {}입니다.", measurement(value)),
            None => sentence.to_owned(),
        };
        match self {
            Ending::Promoted { measured } => with_value("새 버전이 끝까지 승격되었습니다.", measured),
            Ending::Aborted(Abort::Failed { measured }) => {
                with_value("분석이 실패(Failed)해서 자동 롤백되었습니다.", measured)
            }
            Ending::Aborted(Abort::Errored { mishap, message }) => {
                let cause = mishap.map(|mishap| mishap.korean() + " ").unwrap_or_default();
                format!("분석이 새 버전을 판정하지 못하고 오류(Error)로 끝나 자동 롤백되었습니다. {cause}({message})")
            }
            Ending::Aborted(Abort::Other { message }) => format!("분석의 판정 없이 배포가 중단되었습니다. ({message})"),
            Ending::Paused { measured } => {
                with_value("분석이 판정을 보류(Inconclusive)해서 배포가 일시 정지되었습니다.", measured)
            }
            Ending::Measuring => "분석이 판정을 내리지 않아 배포가 끝나지 않았습니다.".into(),
            Ending::Stuck { message } if message.is_empty() => "새 버전의 배포가 진행되지 않았습니다.".into(),
            Ending::Stuck { message } => format!("배포가 끝까지 진행되지 않았습니다. ({message})"),
            Ending::NoRollout => "클러스터에 롤아웃이 없습니다.".into(),
            Ending::Unknown(doubt) => doubt.korean(),
        }
    }
}

impl Korean for Doubt {
    fn korean(&self) -> String {
        // The texts offer to take an answer, as they do on the learner's own run.
        const MEND: &str = "시험은 내 환경의 설정이나 답을 쓰지 않으므로 선언을 고쳐야 합니다.";
        match self {
            Doubt::Question(text) => {
                // Nobody can answer here, so only what leads up to the question is told.
                let why: String = text.split_inclusive(". ").filter(|sentence| !sentence.ends_with('?')).collect();
                format!("시뮬레이터가 결과를 알 수 없어 통과로 치지 않습니다. {why}{MEND}")
            }
            Doubt::Guess(text) => format!("가정에 기댄 결과라서 통과로 치지 않습니다. {text} {MEND}"),
            Doubt::Bound(bound) => format!("시험을 끝까지 돌리지 못했습니다. {}", bound.korean()),
        }
    }
}

impl Korean for Interruption {
    fn korean(&self) -> String {
        match self {
            Interruption::Refused { command, said } => {
                let what = command.as_ref().map_or("이 동작이".to_owned(), |command| format!("`{command}` 명령이"));
                format!("{what} 실패했습니다: {}", said.trim().replace('\n', " "))
            }
            Interruption::TooManySteps => {
                format!("조정이 {LESSON_STEPS}번을 넘었습니다. 파드 수나 반복 횟수, 기다리는 시간을 줄이세요.")
            }
        }
    }
}

/// A recorded value such as `[0.039999999]`, without its brackets and its long tails.
fn measurement(value: &str) -> String {
    let items = value.trim_matches(['[', ']']).split(',');
    items.map(|item| item.parse().map_or_else(|_| item.to_owned(), short)).collect::<Vec<_>>().join(", ")
}

fn short(number: f64) -> String {
    ((number * 1000.0).round() / 1000.0).to_string()
}
