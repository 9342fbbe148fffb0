use sai_lang::korean::Korean;

use super::reason::{AutoscalerReason, Restraint, Target, Unmeasured};
use crate::korean::duration;

impl Korean for Unmeasured {
    fn korean(&self) -> String {
        match self {
            Unmeasured::NoLoad => {
                "CPU 사용량이 보고되지 않아 파드 수를 계산하지 못합니다. 환경에서 초당 요청과 요청당 CPU 사용량을 정하세요.".into()
            }
            Unmeasured::NoRunningPods => "실행 중인 파드가 없어 CPU 사용량을 읽지 못합니다.".into(),
            Unmeasured::NoReadyPods => "준비된 파드가 없어 CPU 사용량을 믿을 수 없습니다. 파드 수를 그대로 둡니다.".into(),
            Unmeasured::NoRequest { container, .. } => format!(
                "CPU 사용률은 요청량에 대한 비율인데 {container} 컨테이너에 resources.requests.cpu 값이 없습니다. 값을 적기 전에는 파드 수를 계산하지 못합니다."
            ),
            Unmeasured::Answered { metric } => {
                format!("{metric} 지표를 읽지 못했다고 봅니다. 읽지 못한 지표가 있으면 늘리기만 하고 줄이지는 않습니다.")
            }
        }
    }
}

impl Korean for AutoscalerReason {
    fn korean(&self) -> String {
        use AutoscalerReason::*;
        match self {
            AwaitsTurn { seconds } => {
                format!("HPA 컨트롤러는 15초마다 지표를 읽습니다. 다음 차례는 {} 뒤입니다.", duration(*seconds))
            }
            NoTarget { target } => {
                format!("scaleTargetRef 필드가 가리키는 {target} 오브젝트가 없거나, 파드 수를 바꿀 수 없는 종류입니다.")
            }
            NoSelector => "대상의 status 필드에 셀렉터가 아직 없어 어느 파드를 볼지 알 수 없습니다.".into(),
            Ambiguous { others } => {
                format!(
                    "같은 파드를 여러 HPA({others})가 맡고 있어 어느 쪽도 파드 수를 바꾸지 않습니다. 하나만 남기세요."
                )
            }
            Disabled => {
                "대상의 replicas 값이 0이면 HPA는 아무것도 하지 않습니다. 1 이상으로 올리면 다시 동작합니다.".into()
            }
            OutOfBounds { current, bound } if current < bound => {
                format!("파드 {current}개는 minReplicas 값({bound})보다 적으므로 지표를 보지 않고 늘립니다.")
            }
            OutOfBounds { current, bound } => {
                format!("파드 {current}개는 maxReplicas 값({bound})보다 많으므로 지표를 보지 않고 줄입니다.")
            }
            Unmeasured(why) => why.korean(),
            Proposed { level, target, current, replicas, is_tolerated } => {
                let measured = match target {
                    Target::Utilization(percent) => format!("CPU 사용률은 {level}%이고 목표는 {percent}%입니다."),
                    Target::AverageValue(millis) => format!("파드당 CPU 사용량은 {level}m이고 목표는 {millis}m입니다."),
                };
                match is_tolerated {
                    true => format!("{measured} 차이가 허용 오차 안이므로 {current}개면 충분합니다."),
                    false => format!("{measured} 목표에 맞는 파드 수는 {replicas}개이고 지금은 {current}개입니다."),
                }
            }
            Stabilized { proposal, replicas, window_seconds } => {
                let (side, verb) = if proposal < replicas { ("큰", "줄이지") } else { ("작은", "늘리지") };
                format!(
                    "파드 수가 출렁이지 않도록 최근 {} 동안의 계산 가운데 가장 {side} 값을 따릅니다. 아직 {proposal}개까지 {verb} 않고 {replicas}개로 정합니다.",
                    duration(*window_seconds)
                )
            }
            Limited { limit, replicas } => match limit {
                Restraint::TooManyReplicas => format!("maxReplicas 값 때문에 {replicas}개보다 늘릴 수 없습니다."),
                Restraint::TooFewReplicas => format!("minReplicas 값 때문에 {replicas}개보다 줄일 수 없습니다."),
                Restraint::ScaleUpLimit => format!("늘리는 속도에 한도가 있어 지금은 {replicas}개까지만 됩니다."),
                Restraint::ScaleDownLimit => format!("줄이는 속도에 한도가 있어 지금은 {replicas}개를 남깁니다."),
            },
            Rescaled { target, from, to } => {
                format!("{target} 오브젝트의 파드 수(spec.replicas)를 {from}개에서 {to}개로 바꿉니다.")
            }
        }
    }
}

pub(crate) fn unsimulated_metric(metric: &str) -> String {
    format!(
        "HPA의 {metric} 지표는 시뮬레이터가 계산하지 않습니다. 계산하는 것은 파드 전체의 CPU 사용량뿐입니다. 실제 클러스터에서 이 지표는 어땠을까요?"
    )
}

pub(crate) const METRIC_IS_LOW: &str = "목표보다 한참 낮음";
pub(crate) const METRIC_IS_ON_TARGET: &str = "목표와 같음";
pub(crate) const METRIC_IS_UNAVAILABLE: &str = "읽지 못함";
