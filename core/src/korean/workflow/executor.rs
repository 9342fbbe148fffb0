use super::excerpt;
use crate::korean::Korean;
use crate::limits::MAX_ARTIFACT_BYTES;
use crate::reason::workflow::ExecutorReason;

pub(crate) fn source_question(address: &str) -> String {
    format!(
        "{} 주소는 클러스터 밖에 있어 읽지 않습니다. 실제로는 이 아티팩트를 내려받을 수 있었을까요?",
        excerpt(address)
    )
}

pub(crate) fn destination_question(address: &str) -> String {
    format!(
        "{} 주소는 클러스터 밖에 있어 접속하지 않습니다. 실제로는 여기에 아티팩트를 올릴 수 있었을까요?",
        excerpt(address)
    )
}

pub(crate) fn repository_question(url: &str) -> String {
    format!("{} 저장소는 클러스터 밖에 있어 읽지 않습니다. git 아티팩트를 어떻게 받았다고 볼까요?", excerpt(url))
}

pub(crate) fn taken_to_work(address: &str, subject: &str) -> String {
    format!(
        "클러스터 밖의 {} 주소에는 접속하지 않고, 아티팩트를 주고받을 수 있다고 가정합니다. \
         아니라면 환경의 outcomes 설정에 `{subject}` 항목을 fails 값으로 적으세요.",
        excerpt(address)
    )
}

pub(crate) fn parameter_question(template: &str, parameter: &str) -> String {
    format!("{template} 템플릿의 {parameter} 출력 파라미터는 값을 알 수 없습니다. 어떤 값이었을지 적어 주세요.")
}

pub(crate) fn repository_full() -> String {
    format!(
        "아티팩트 저장소가 한도({}MiB)까지 차서 시뮬레이터가 더 진행하지 않습니다. \
         파일을 줄이거나, artifactGC 설정으로 다 쓴 아티팩트를 지우세요.",
        MAX_ARTIFACT_BYTES >> 20
    )
}

impl Korean for ExecutorReason {
    fn korean(&self) -> String {
        use ExecutorReason::*;
        match self {
            Loaded { artifact, source, path } => {
                format!("init 컨테이너가 {artifact} 아티팩트({source})를 받아 {path} 경로에 둡니다.")
            }
            NotPassed { artifact, path } => {
                format!(
                    "{artifact} 아티팩트는 optional 입력인데 받은 것이 없습니다. {path} 경로가 없는 채로 시작합니다."
                )
            }
            NotStored { artifact, address } => format!(
                "{address} 주소에 {artifact} 아티팩트가 없어 init 컨테이너가 실패합니다. \
                 키가 맞는지, 앞 단계가 올렸는지 아티팩트 저장소에서 확인하세요."
            ),
            Unreachable { artifact, address } => {
                format!("정해 둔 답에 따라 {address} 주소를 쓸 수 없다고 보므로 {artifact} 아티팩트를 옮기지 못합니다.")
            }
            Saved { artifact, address } => format!("wait 컨테이너가 {artifact} 아티팩트를 {address} 주소에 올립니다."),
            NotWritten { artifact, path, is_optional: true } => {
                format!("{path} 경로에 아무것도 없지만 {artifact} 아티팩트는 optional 출력이므로 넘어갑니다.")
            }
            NotWritten { artifact, path, .. } => format!(
                "{artifact} 아티팩트로 올릴 {path} 경로에 아무것도 없어 wait 컨테이너가 실패합니다. \
                 컨테이너가 그 경로에 파일을 쓰게 하거나 `optional: true` 설정을 더하세요."
            ),
            TakenAsWritten { artifact, path } => format!(
                "{path} 경로에 무엇이 있는지는 알 수 없습니다. 파일이 있다고 가정하고, 내용은 모르는 채로 {artifact} 아티팩트를 올립니다."
            ),
            NotUnpacked { artifact } => format!(
                "{artifact} 아티팩트가 archive 필드에 적힌 형식이 아니어서 압축을 풀지 못합니다. 올린 쪽과 archive 설정을 맞추세요."
            ),
            NoRevision { artifact, revision } => format!(
                "원격 저장소에 {} 리비전이 없어 {artifact} 아티팩트를 받지 못합니다. 이름이 맞는지, push 했는지 확인하세요.",
                excerpt(revision)
            ),
            NoRepository { artifact } => format!(
                "아티팩트 저장소가 설정되어 있지 않아 {artifact} 아티팩트를 옮기지 못합니다. 파드끼리는 파일을 직접 넘길 수 없습니다. \
                 환경에서 아티팩트 저장소를 켜거나, 볼륨이나 파라미터로 넘기세요."
            ),
            ParameterNotWritten { parameter, path } => format!(
                "{parameter} 출력 파라미터로 읽을 {path} 파일이 없어 wait 컨테이너가 실패합니다. \
                 컨테이너가 그 파일을 쓰게 하거나 valueFrom.default 값을 정하세요."
            ),

            DependencyFailed { container, dependency } => {
                format!(
                    "먼저 끝나야 하는 {dependency} 컨테이너가 실패해 {container} 컨테이너는 명령을 실행하지 않고 끝납니다."
                )
            }

            AwaitsDependency { container, dependency } => {
                format!("{container} 컨테이너는 {dependency} 컨테이너가 끝난 뒤에 명령을 실행합니다.")
            }

            ResourceMisdeclared { message } => {
                format!(
                    "resource 템플릿에 적힌 대로는 실행할 수 없습니다. 매니페스트와 조건, 출력을 확인하세요. ({message})"
                )
            }
            ActionFailed { action } => format!("`kubectl {action}` 명령이 실패해 resource 템플릿도 실패합니다."),
            ActionDone { action } => format!(
                "`kubectl {action}` 명령이 성공했습니다. successCondition 필드가 없으므로 오브젝트가 어떻게 되는지는 기다리지 않습니다."
            ),
            ConditionAwaited { object, requirement, actual } => format!(
                "{object} 오브젝트가 아직 성공 조건({})에 맞지 않아 5초마다 다시 봅니다. 지금 값: {}.",
                excerpt(requirement),
                excerpt(actual)
            ),
            ConditionMet { object, condition } => {
                format!("{object} 오브젝트가 실패 조건에 걸리지 않고 성공 조건({})에 맞습니다.", excerpt(condition))
            }
            ConditionFailed { object, requirement, actual } => format!(
                "{object} 오브젝트가 실패 조건({})에 걸려 resource 템플릿이 실패합니다. 지금 값: {}.",
                excerpt(requirement),
                excerpt(actual)
            ),
            ResourceGone { object } => {
                format!("조건을 기다리던 {object} 오브젝트가 삭제되어 resource 템플릿이 실패합니다.")
            }
        }
    }
}
