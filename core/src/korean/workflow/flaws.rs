use crate::korean::api::bytes;
use crate::korean::{Korean, duration};
use crate::limits;
use crate::reason::workflow::{Bound, Excess, Flaw, GiveUp, WhenFlaw};

use super::excerpt;

impl Korean for Bound {
    fn korean(&self) -> String {
        let (cause, remedy) = match self {
            Bound::Attempts { node } => (
                format!("{node} 노드의 시도가 한도({}번)에 이르렀는데 재시도가 남아", limits::MAX_RETRY_ATTEMPTS),
                "실제 컨트롤러는 계속 재시도합니다. retryStrategy.limit 값을 작게 정하세요.",
            ),
            Bound::Nodes => (
                format!("반복이나 재귀, 겹친 재시도로 노드 수가 한도({}개)를 넘게 되어", limits::MAX_WORKFLOW_NODES),
                "항목 수를 줄이거나 재귀를 끝낼 when 조건을 넣으세요.",
            ),
            Bound::Size(Excess::Value) => (
                format!("태그를 채운 값 하나가 한도({})를 넘어", bytes(limits::MAX_PARAMETER_BYTES)),
                "반복이나 재귀로 값이 불어나지 않는지 살펴보세요.",
            ),
            Bound::Size(Excess::Expression) => (
                format!(
                    "식이 한도(길이 {}, 중첩 {}겹, 연산 {}번)를 넘어",
                    bytes(limits::EXPRESSION_BYTES),
                    limits::EXPRESSION_DEPTH,
                    limits::EXPRESSION_WORK
                ),
                "식을 더 간단하게 고치세요.",
            ),
            Bound::Size(Excess::Pattern) => (
                format!("when 조건의 정규식이 크기 한도({})를 넘어", bytes(limits::PATTERN_BYTES)),
                "`{1000}` 같은 반복 횟수를 줄이세요.",
            ),
            Bound::Size(Excess::Total) => (
                format!(
                    "노드들에 채우거나 계산하는 값의 합이 워크플로 하나의 한도({})를 넘어",
                    bytes(limits::MAX_WORKFLOW_BYTES)
                ),
                "항목 수나 파라미터, 출력의 크기를 줄이세요.",
            ),
        };
        format!(
            "{cause} 시뮬레이터가 더 진행하지 않습니다. {remedy} 이 워크플로는 `argo stop` 명령으로 중지할 수 있습니다."
        )
    }
}

pub(super) fn when_flaw(flaw: &WhenFlaw) -> String {
    match flaw {
            WhenFlaw::Unquoted => {
                "값을 먼저 채우고 나서 식으로 읽기 때문에, 하이픈, 점, 공백이 들었거나 숫자로 시작하는 값은 양쪽 모두 따옴표로 감싸야 합니다."
            }
            WhenFlaw::MissingValue => "연산자의 한쪽이 비어 있습니다. 빈 값이 채워질 수 있는 태그는 따옴표로 감싸세요.",
            WhenFlaw::UnfilledTag => "채워지지 않은 태그가 남아 있습니다. 그 변수를 이 자리에서 쓸 수 있는지 확인하세요.",
            WhenFlaw::Unbalanced => "괄호나 따옴표의 짝이 맞지 않습니다.",
            WhenFlaw::Operator => "when 조건에 없는 기호나 함수가 있습니다. 비교는 `==`, `!=`로 하고 `&&`, `||`로 이으세요. 값에 든 기호라면 값을 따옴표로 감싸세요.",
            WhenFlaw::WrongType => "연산자가 받지 않는 종류의 값이 있습니다. 숫자는 숫자끼리, 문자열은 문자열끼리 비교하세요.",
            WhenFlaw::NotBoolean => "결과가 참이나 거짓이 아닙니다. `값 == 값`처럼 비교하는 식을 적으세요.",
            WhenFlaw::Pattern => "정규식의 문법이 틀렸습니다.",
        }
        .into()
}

impl Korean for GiveUp {
    fn korean(&self) -> String {
        match self {
            GiveUp::Limit { limit } => {
                format!("limit 값은 재시도 횟수입니다. 첫 실행 1번에 재시도 {limit}번을 다 썼습니다.")
            }
            GiveUp::Policy { policy, phase } => {
                format!(
                    "{policy} 정책(retryPolicy)은 이 {phase} 상태를 재시도하지 않습니다. 어느 경우든 재시도하려면 Always 정책을 쓰세요."
                )
            }
            GiveUp::Expression { expression, exit_code } => {
                format!("재시도 조건({})이 거짓입니다. 마지막 종료 코드: {}.", excerpt(expression), excerpt(exit_code))
            }
            GiveUp::MaxDuration { allowed, elapsed } => {
                format!(
                    "첫 시도를 시작한 지 {} 지나 maxDuration 기한({})을 다 썼습니다.",
                    duration(*elapsed),
                    duration(*allowed)
                )
            }
            GiveUp::BackoffTooLong { allowed, wait } => {
                format!(
                    "{} 더 쉬면 maxDuration 기한({})을 넘기므로 미리 포기합니다.",
                    duration(*wait),
                    duration(*allowed)
                )
            }
            GiveUp::Deadline { seconds } => {
                format!(
                    "워크플로의 activeDeadlineSeconds 기한({})은 모든 시도와 백오프를 합쳐서 셉니다. 그 기한이 지났습니다.",
                    duration(*seconds)
                )
            }
            GiveUp::Shutdown => "워크플로를 중지하거나 강제 종료하는 중에는 재시도하지 않습니다.".into(),
        }
    }
}

impl Korean for Flaw {
    fn korean(&self) -> String {
        match self {
            Flaw::NoEntrypoint => "spec.entrypoint 필드에 처음 실행할 템플릿의 이름을 적으세요.".into(),
            Flaw::UnknownTemplate(name) => {
                format!("`{name}` 템플릿이 templates 목록에 없습니다. 이름의 철자를 맞추세요.")
            }
            Flaw::UnknownReference(name) => {
                format!(
                    "참조한 `{name}` 템플릿을 클러스터에서 찾지 못했습니다. WorkflowTemplate 파일을 먼저 적용했는지, 이름이 맞는지 확인하세요."
                )
            }
            Flaw::UnknownTask(name) => {
                format!(
                    "`{name}` 태스크가 이 DAG에 없습니다. 철자를 확인하세요. 결과는 `a.Failed`처럼 대문자로 시작합니다."
                )
            }
            Flaw::UnknownVariable(name) => {
                format!(
                    "`{name}` 변수는 이 자리에서 쓸 수 없습니다. 파라미터를 선언했는지, 앞 단계의 이름이 맞는지 확인하세요."
                )
            }
            Flaw::MissingInput(name) => {
                format!(
                    "템플릿이 받는 `{name}` 입력에 값이 없습니다. 부르는 쪽의 arguments 필드로 넘기거나 default 값을 정하세요."
                )
            }
            Flaw::MissingArtifact(name) => format!(
                "템플릿이 받는 `{name}` 아티팩트를 아무도 넘기지 않습니다. 파드끼리는 파일을 함께 쓰지 않으므로, \
                 부르는 쪽의 arguments.artifacts 필드에 from 값을 적으세요."
            ),
            Flaw::UnclosedTag => "`{{`로 연 태그가 닫히지 않았습니다. 중괄호 두 개(`}}`)로 닫으세요.".into(),
            Flaw::MissingValue(name) => {
                format!("`{name}` 파라미터에 값이 없습니다. value 필드를 적거나 `-p {name}=값` 옵션으로 넘기세요.")
            }
            Flaw::MissingDependency(name) => {
                format!("`{name}` 태스크의 출력을 쓰려면 depends 필드에도 그 태스크를 적어야 합니다.")
            }
            Flaw::Cycle(name) => {
                format!("`{name}` 태스크의 의존을 따라가면 자기 자신으로 돌아옵니다. 순환하는 의존 하나를 빼세요.")
            }
            Flaw::RepeatedName(name) => format!("`{name}` 이름이 두 번 나옵니다. 하나를 다른 이름으로 바꾸세요."),
            Flaw::BadName => "쓸 수 없는 이름입니다. 영문자로 시작해 영문자, 숫자, 하이픈만으로 짧게 지으세요.".into(),
            Flaw::BadValue => "이 필드가 받지 않는 값입니다. 철자와 단위, 고를 수 있는 값을 확인하세요.".into(),
            Flaw::BadTaskResult => {
                "depends 필드에 쓸 수 있는 결과는 Succeeded, Failed, Errored, Skipped, Omitted, Daemoned입니다. \
                 AnySucceeded와 AllFailed는 반복하는 태스크에만 씁니다."
                    .into()
            }
            Flaw::TemplateType => {
                "템플릿에는 container, script, steps, dag, suspend 같은 필드 가운데 꼭 하나만 적습니다.".into()
            }
            Flaw::Conflict => "함께 쓸 수 없는 필드가 같이 있습니다. 하나만 남기세요.".into(),
            Flaw::Incomplete => "꼭 있어야 하는 필드가 비어 있습니다. 메시지가 가리키는 필드를 채우세요.".into(),
            Flaw::TooLarge => format!(
                "검증하면서 훑는 양이 워크플로 하나의 한도({})를 넘습니다. 단계 수나 입력과 출력의 크기를 줄이세요.",
                bytes(limits::MAX_WORKFLOW_BYTES)
            ),
            Flaw::WrongPlace => "이 자리에는 쓸 수 없는 필드입니다. 빼거나 알맞은 템플릿으로 옮기세요.".into(),
        }
    }
}
