use super::{Korean, duration};
use crate::reason::experiment::{Ending, ExperimentReason, Term};

impl Korean for ExperimentReason {
    fn korean(&self) -> String {
        use ExperimentReason::*;
        match self {
            InvalidSpec { message } => format!("실험 설정이 규칙에 맞지 않아 진행하지 않습니다. ({message})"),
            AwaitingAnswer => "결과를 알 수 없는 부분이 있어 기다립니다. 그동안에는 실험 시간을 재지 않습니다.".into(),
            SetCreated { template } => format!(
                "{template} 템플릿을 띄울 실험용 레플리카셋을 만듭니다. 롤아웃의 파드 수에는 들어가지 않습니다."
            ),
            Retired { template, pods } => {
                format!("{template} 템플릿의 실험이 끝났으므로 파드 {pods}개를 내립니다.")
            }
            Scaled { template, from, to } => format!("{template} 템플릿의 파드를 {from}개에서 {to}개로 맞춥니다."),
            Lingering { template, seconds } => {
                format!(
                    "{template} 템플릿의 파드는 `scaleDownDelaySeconds` 때문에 {} 더 남겨 둡니다.",
                    duration(*seconds)
                )
            }
            ServiceCreated { template, service } => {
                format!("{template} 템플릿의 파드만 고르는 {service} 서비스를 만듭니다.")
            }
            ServiceNeedsPorts { template } => {
                format!(
                    "{template} 템플릿의 컨테이너에 `ports` 항목이 없어 서비스를 만들지 않습니다. 이 파드로는 요청을 나눠 보낼 수 없습니다."
                )
            }
            ServiceDeleted { service } => format!("더 쓰지 않는 {service} 서비스를 지웁니다."),
            AnalysisStarted { analysis } => format!("실험의 파드가 모두 떴으므로 {analysis} 분석을 시작합니다."),
            AnalysisStopped { analysis } => {
                format!("실험을 끝내므로 아직 돌고 있는 {analysis} 분석도 그만두게 합니다.")
            }
            AwaitingPods { available, wanted, has_begun } => format!(
                "실험의 파드 {wanted}개 가운데 가용 파드는 {available}개입니다. {}",
                if *has_begun {
                    "모두 다시 뜨기를 기다립니다."
                } else {
                    "모두 떠야 실험을 시작합니다."
                }
            ),
            Began(term) => format!("파드가 모두 떠서 실험을 시작합니다. {}", term.korean()),
            Running(term) => term.korean(),
            Stopping => "실험을 끝내는 중입니다. 남은 분석과 파드를 정리하고 결과를 적습니다.".into(),
            Ended { verdict, ending } => {
                let (why, message) = match ending {
                    Ending::Duration { seconds } => {
                        (format!("정해 둔 시간({}) 동안 문제가 없었으므로", duration(*seconds)), "")
                    }
                    Ending::Terminated => ("그만두라는 요청을 받았고 그때까지 문제가 없었으므로".into(), ""),
                    Ending::RequiredAnalyses => ("`requiredForCompletion` 분석이 모두 통과했으므로".into(), ""),
                    Ending::Template(message) => {
                        ("파드나 서비스를 준비하지 못한 템플릿이 있으므로".into(), message.as_str())
                    }
                    Ending::Analysis(message) => ("통과하지 못한 분석이 있으므로".into(), message.as_str()),
                };
                let message = if message.is_empty() { String::new() } else { format!(" ({message})") };
                format!("{why} 실험 결과는 {}입니다.{message}", verdict.korean())
            }
            AlreadyEnded { verdict } => format!("이미 {} 판정으로 끝난 실험입니다.", verdict.korean()),
        }
    }
}

impl Korean for Term {
    fn korean(&self) -> String {
        const ENDLESS: &str = "통과하지 못하는 분석이 나오거나 누가 끝낼 때까지 계속합니다.";
        match self {
            Term::Duration { seconds_left } => format!("정해 둔 시간은 {} 남았습니다.", duration(*seconds_left)),
            Term::RequiredAnalyses => "`requiredForCompletion` 분석의 판정을 기다립니다.".into(),
            Term::NoDuration => format!("`duration` 값이 없으므로 {ENDLESS}"),
            Term::UnreadableDuration(text) => {
                format!("`duration` 값({text})을 읽을 수 없어 {ENDLESS} `30s`, `5m`처럼 단위를 붙여 적으세요.")
            }
        }
    }
}
