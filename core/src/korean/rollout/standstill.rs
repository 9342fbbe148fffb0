//! Why a Rollout stands still, in Korean.

use super::{UNTIL_PROMOTED, percent};
use crate::korean::duration;
use crate::reason::rollout::{SpecRule, Wait};

pub(super) fn waiting(wait: &Wait) -> String {
    match wait {
        Wait::Answer { object } => {
            format!("{object} 오브젝트의 결과를 알 수 없어 기다립니다. 그동안에는 다음 단계로 넘어가지 않고 제한 시간도 재지 않습니다.")
        }
        Wait::Healthy { revision, replicas } => {
            format!("선언대로 리비전 {revision} 파드 {replicas}개가 돌고 있어 할 일이 없습니다.")
        }
        Wait::Pods { revision, available, wanted } => {
            format!(
                "리비전 {revision} 파드 {wanted}개 가운데 {available}개를 쓸 수 있습니다. 수가 맞을 때까지 기다립니다."
            )
        }
        Wait::Blocked { message } => format!("더 진행할 조건이 갖춰지지 않아 그대로 둡니다({message})."),
        Wait::RestartTime { seconds_left } => format!("restartAt 시각까지 {seconds_left}초 남아 기다립니다."),
        Wait::StatusRecorded => "현재 상태를 status에 기록합니다. 다음 조정은 이 값을 보고 진행합니다.".into(),
        Wait::SpecPaused { blue_green: true } => {
            "spec.paused 값이 true라 서비스를 전환하지 않습니다. 블루그린은 그동안에도 파드 수는 맞춥니다. 재개하려면 promote 명령을 실행하세요.".into()
        }
        Wait::SpecPaused { blue_green: false } => {
            "spec.paused 값이 true라 파드 수와 단계를 건드리지 않습니다. 재개하려면 promote 명령을 실행하세요.".into()
        }
        Wait::Paused { seconds_left: Some(left), .. } => {
            format!("일시 정지가 끝나기까지 {} 남아 기다립니다.", duration(*left))
        }
        Wait::Paused { pause, seconds_left: None } => format!("일시 정지({}) 중입니다. {UNTIL_PROMOTED}", pause),
        Wait::Analysis { name } => format!("{name} 분석의 판정을 기다립니다."),
        Wait::Experiment { name } => format!("{name} 실험이 끝나기를 기다립니다."),
        Wait::Aborted { revision } => format!(
            "spec.template은 리비전 {revision} 그대로이지만 중단된 배포는 자동으로 다시 시작하지 않습니다. 템플릿이나 단계가 바뀌거나 retry, promote --full 명령이 올 때까지 Degraded 상태로 둡니다."
        ),
        Wait::AbortedPodsKept { revision, pods } => format!(
            "abortScaleDownDelaySeconds 값 0은 '내리지 않는다'는 뜻입니다. 중단된 리비전 {revision} 파드 {pods}개를 그대로 둡니다."
        ),
        Wait::AbortStuck { share } => format!(
            "중단했는데도 요청의 {}가 새 버전으로 갑니다. 새 버전은 안정 버전이 다 늘어나기를, 안정 버전은 새 버전이 줄어들기를 서로 기다립니다. dynamicStableScale 설정과 abortScaleDownDelaySeconds 값을 함께 쓸 때 생기는 실제 컨트롤러의 결함입니다.",
            percent(*share)
        ),
        Wait::ScalingBlocked { replicas } => format!(
            "파드 수를 replicas {replicas}개에 맞추는 일이 먼저인데, 일시 정지나 중단 뒤의 대기에 막혀 있습니다. 실제 컨트롤러도 그동안에는 다른 일을 하지 않습니다."
        ),
        Wait::TimedOut { seconds, revision, available, wanted } => format!(
            "제한 시간 {seconds}초가 지났지만 리비전 {revision} 파드 {wanted}개 가운데 {available}개만 쓸 수 있습니다. Degraded 상태로 계속 기다립니다."
        ),
        Wait::ScaleDownDelay { revision, seconds_left } => {
            format!(
                "리비전 {revision} 파드를 내리기까지 {seconds_left}초 남았습니다. 그때까지는 그 레플리카셋을 그대로 둡니다."
            )
        }
        Wait::ZeroDelay { revision } => format!(
            "scaleDownDelaySeconds 값이 0이면 내릴 시각을 적지 않아, 리비전 {revision} 파드가 계속 남습니다. 실제 컨트롤러의 결함을 그대로 따랐습니다. 1 이상으로 적으세요."
        ),
        Wait::StablePods { available, needed } => format!(
            "안정 버전이 자기 몫의 요청을 받으려면 파드 {needed}개가 필요한데 {available}개뿐입니다. 가중치를 바꾸지 않고 기다립니다."
        ),
        Wait::NoRoom => "maxSurge 또는 maxUnavailable 값을 읽지 못해 둘 다 0으로 봅니다. 파드를 늘리지도 줄이지도 못하므로 배포가 진행되지 않습니다. 25%처럼 소수점 없이 적어야 합니다.".into(),
        Wait::Budget { name } => format!("{name} PodDisruptionBudget 오브젝트가 허용하는 만큼 파드가 이미 빠져 있어 더 내리지 못합니다. 여유가 생길 때까지 재시작을 기다립니다."),
        Wait::Subsets { name } => format!(
            "{name} 레플리카셋의 파드가 다 준비될 때까지 DestinationRule을 바꾸지 않습니다. 실제 컨트롤러는 이때 조정을 오류로 끝내므로 status를 고치지 않고 제한 시간도 확인하지 않습니다."
        ),
        Wait::Restart { left } => format!("재시작 중입니다. 이전 파드 {left}개가 모두 사라질 때까지 기다립니다."),
    }
}

pub(crate) fn spec_rule(rule: SpecRule) -> String {
    match rule {
        SpecRule::Missing { kind } => {
            return format!("선언이 가리키는 {kind} 오브젝트가 없습니다. 만들거나 이름을 고치세요.");
        }
        SpecRule::Range => "값이 허용 범위를 벗어났습니다. 메시지에 나온 범위로 고치세요.",
        SpecRule::Selector => "selector는 비어 있으면 안 되고, 파드 템플릿의 라벨과 맞아야 합니다.",
        SpecRule::PodTemplate => "이 파드 템플릿으로는 레플리카셋을 만들 수 없습니다. 메시지에 나온 필드를 고치세요.",
        SpecRule::VariableName => {
            "롤아웃 컨트롤러는 환경 변수 이름을 API 서버보다 엄격하게 검사합니다. 영문자, 숫자, `_`, `-`, `.`만 쓰고 숫자로 시작하지 마세요."
        }
        SpecRule::Workload => {
            "workloadRef는 Deployment, ReplicaSet, PodTemplate 가운데 하나를 가리켜야 하고, template 필드와 함께 쓸 수 없습니다."
        }
        SpecRule::OneStrategy => "전략은 정확히 하나만 적어야 합니다.",
        SpecRule::OneActionPerStep => {
            "단계 하나에는 동작을 하나만 적습니다. 값이 없는 pause는 빈 단계이니 pause: {} 꼴로 쓰세요."
        }
        SpecRule::Duration => "기간을 읽을 수 없거나 음수입니다. 30s, 5m, 1h처럼 쓰세요.",
        SpecRule::NoRoomToUpdate => "maxSurge와 maxUnavailable이 모두 0이면 파드를 바꿀 수 없습니다. 하나는 올리세요.",
        SpecRule::NeedsRouter => "이 필드는 그것을 지원하는 trafficRouting 설정이 있어야 쓸 수 있습니다.",
        SpecRule::NeedsServices => "트래픽을 나누는 데 필요한 서비스가 빠졌습니다. 메시지에 나온 필드에 서비스 이름을 적으세요.",
        SpecRule::DistinctServices => "두 역할에 같은 서비스를 쓸 수 없습니다. 서비스를 하나 더 만드세요.",
        SpecRule::Conflict => "함께 쓸 수 없는 필드를 같이 적었거나, 하나는 꼭 있어야 하는 필드를 모두 뺐습니다.",
        SpecRule::ServiceSelector => "서비스의 셀렉터가 파드 템플릿의 라벨과 맞지 않습니다.",
        SpecRule::ServiceTaken => "다른 롤아웃이 이미 그 서비스를 쓰고 있습니다.",
        SpecRule::Routes => "라우터 오브젝트에 롤아웃이 고쳐 쓸 경로가 없습니다. 경로와 서비스 이름을 맞추세요.",
        SpecRule::ManagedRoutes => "단계가 만드는 경로의 이름은 trafficRouting.managedRoutes 목록에도 적어야 합니다.",
        SpecRule::RouteMatch => "match 조건에는 exact, prefix, regex 가운데 하나만 적어야 합니다. ALB에서는 exact만 쓸 수 있습니다.",
        SpecRule::ArgumentSource => {
            "인자의 값을 가져올 곳이 잘못되었습니다. value와 valueFrom 가운데 하나만 쓰고, fieldPath에는 metadata.name처럼 읽을 수 있는 경로를 적으세요."
        }
        SpecRule::CountWithoutDefault => {
            "count에 쓴 인자에 기본값이 없습니다. 이 검사는 롤아웃이 넘기는 값을 보지 않으므로 템플릿의 args에 기본값(value)을 적으세요."
        }
        SpecRule::AnalysisArguments => "분석 인자는 템플릿의 args에 선언해야 하고, 값도 있어야 합니다.",
        SpecRule::AnalysisMerge => "분석 템플릿들을 하나로 합칠 수 없습니다. 겹치는 이름을 바꾸세요.",
        SpecRule::EndlessAnalysis => {
            "interval이 있는 지표는 count가 없거나 0이면 끝나지 않습니다. 배포가 판정을 기다리는 분석에는 count를 1 이상의 정수로 적으세요."
        }
    }
    .into()
}
