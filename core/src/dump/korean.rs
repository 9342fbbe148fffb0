use sai_kinds::views::{Object, Pod, Service};
use sai_kinds::{ObjectRef, served};
use sai_lang::time::Time;
use sai_lang::yaml::Problem;

use crate::limits;

const EXAMPLE: &str = "`kubectl get rollouts,replicasets,pods,services,analysisruns,analysistemplates -o yaml`";

pub const SECRETS_DROPPED: &str = "실제 클러스터에서 가져온 Secret의 값과 어노테이션은 저장하지 않고 지웠습니다.";
pub(super) const EMPTY: &str = "덤프에 오브젝트가 없습니다. kubectl get 명령의 네임스페이스(-n)를 확인하세요.";
pub(super) const NO_GIT: &str = "덤프에는 Git 저장소가 없어 Argo CD의 동작은 이어 가지 않습니다. 실제 클러스터에서 자동 동기화가 켜져 있다면 \
    kubectl 명령으로 바꾼 선언을 Argo CD가 되돌릴 수 있습니다.";
pub(super) const NO_HISTORY: &str =
    "덤프에는 지표의 이력이 없습니다. 진행 중인 분석의 다음 측정값은 환경에 정한 값에 따릅니다.";
pub(super) const RUN_AGAIN: &str =
    "덤프를 뜰 때 실행 중이던 작업은 어디까지 갔는지 알 수 없어 처음부터 다시 실행합니다.";

fn first(problems: &[Problem]) -> String {
    problems.first().map(ToString::to_string).unwrap_or_default()
}

pub(super) fn unreadable(problems: &[Problem]) -> String {
    format!("덤프를 YAML로 읽지 못했습니다. 출력을 끝까지 저장했는지 확인하세요. {}", first(problems))
}

/// A problem's own text may quote a value.
pub(super) fn cannot_drop_secrets(problems: &[Problem]) -> String {
    let place = problems.first().map(|problem| format!("({}번째 줄)", problem.line)).unwrap_or_default();
    format!(
        "Secret이 든 덤프인데 YAML 오류{place} 때문에 값을 지울 수 없어 저장하지 않았습니다. Secret을 빼고 덤프를 다시 떠 주세요."
    )
}

pub(super) fn not_stored(object: &Object) -> String {
    let name = if object.has_kind() { format!("{} 오브젝트", object.reference()) } else { "이 문서".to_owned() };
    format!(
        "{name}에는 kind, metadata.name, metadata.uid 필드 가운데 빠진 것이 있어 덤프가 아닙니다. {EXAMPLE} 명령의 출력을 주세요."
    )
}

pub(super) fn too_many() -> String {
    format!(
        "덤프의 오브젝트가 한도({}개)보다 많거나 너무 큽니다. 네임스페이스(-n)나 라벨(-l)로 좁혀 다시 떠 주세요.",
        limits::DUMP_OBJECTS
    )
}

pub(super) fn already_there(object: &ObjectRef) -> String {
    format!("{object} 오브젝트가 클러스터에 이미 있어 덤프를 가져오지 않았습니다. 빈 클러스터에서 가져오세요.")
}

pub(super) fn guessed_time(time: Time) -> String {
    format!(
        "덤프를 뜬 시각을 몰라 덤프에 적힌 마지막 시각({time})으로 보았습니다. 준비되지 않은 파드는 계속 그 상태라고 봅니다."
    )
}

fn how_to_get(object: &ObjectRef) -> String {
    let plural = served::plural_name(&object.kind);
    let namespace = if object.namespace.is_empty() { String::new() } else { format!(" -n {}", object.namespace) };
    format!(
        "`kubectl get {}{namespace} -o yaml` 명령으로 얻는 종류를 덤프에 함께 넣으세요.",
        plural.split('.').next().unwrap_or(&plural)
    )
}

pub(super) fn lacks(object: &ObjectRef) -> String {
    format!("덤프에 필요한 {} 오브젝트가 없어 다음에 일어날 일을 알 수 없습니다. {}", object.kind, how_to_get(object))
}

pub(super) fn pods_refused(set: &ObjectRef, message: &str) -> String {
    format!(
        "API 서버가 {set} 오브젝트의 파드 생성을 거부하고 있습니다({message}). 그 원인을 없앤 뒤 덤프를 다시 떠 주세요."
    )
}

pub(super) fn made_up(object: &ObjectRef) -> String {
    let stand_in = match object.kind.as_str() {
        Pod::KIND => "ReplicaSet의 status 필드에 적힌 수만큼 있다고 보았습니다",
        Service::KIND => "Rollout의 status 필드에 적힌 버전을 가리킨다고 보았습니다",
        _ => "분석이 새로 시작되면 결과를 묻습니다",
    };
    format!("덤프에 {} 오브젝트가 없어 {stand_in}. {}", object.kind, how_to_get(object))
}
