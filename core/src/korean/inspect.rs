//! What is said about the `kubectl` commands that only look.

use super::nearest_or_all;
use crate::limits;

pub(crate) const ABOUT_GET: &str =
    "객체를 표, YAML, JSON 형식으로 보여 줍니다. `-w` 옵션은 바뀔 때마다 이어서 보여 줍니다.";
pub(crate) const ABOUT_DESCRIBE: &str = "객체의 자세한 상태와 이벤트를 보여 줍니다.";
pub(crate) const ABOUT_LOGS: &str = "컨테이너가 출력한 내용을 보여 줍니다. `-f` 옵션은 끝날 때까지 이어서 보여 줍니다.";
pub(crate) const ABOUT_EVENTS: &str = "컨트롤러가 남긴 이벤트를 보여 줍니다.";
pub(crate) const ABOUT_EXPLAIN: &str = "필드의 타입과 뜻을 보여 줍니다.";
pub(crate) const ABOUT_WAIT: &str = "객체가 조건을 만족할 때까지 기다립니다. 기본 제한 시간은 30초입니다.";
pub(crate) const ABOUT_TOP: &str = "파드의 CPU 사용량을 보여 줍니다.";
pub(crate) const TOP_PODS_ONLY: &str = "사용량은 파드에 대해서만 시뮬레이션합니다. `kubectl top pods` 명령을 쓰세요.";
pub(crate) const NO_CPU: &str =
    "환경에 CPU 부하가 정해져 있지 않습니다. 환경에서 요청 하나가 쓰는 CPU를 정하면 사용량이 나옵니다.";
pub(crate) const NO_MEMORY: &str = "메모리 사용량은 시뮬레이션하지 않습니다.";
pub(crate) const FORMATS: &str = "-o 옵션에 쓸 수 있는 것: yaml, json, name, wide, jsonpath='{.status.phase}', go-template='{{.status.phase}}', custom-columns=NAME:.metadata.name";
pub(crate) const JSONPATH: &str = "jsonpath 식을 읽지 못했습니다. 괄호 짝을 맞추고 식 전체를 작은따옴표로 감싸세요. 예: -o jsonpath='{.items[*].metadata.name}'";
pub(crate) const NO_ITEM: &str =
    "목록에 그 번호의 항목이 없습니다. 번호는 0부터 셉니다. 목록이 비었다면 라벨과 네임스페이스를 확인하세요.";
pub(crate) const TEMPLATE: &str = "템플릿을 실행하지 못했습니다. 괄호 짝과 필드 이름을 확인하고 템플릿 전체를 작은따옴표로 감싸세요. 예: -o go-template='{{range .items}}{{.metadata.name}} {{end}}'";
pub(crate) const TEMPLATE_NOT_SIMULATED: &str = "이 템플릿은 시뮬레이터가 실행할 수 있는 범위를 넘습니다. 더 단순하게 고치거나 `-o json` 출력을 `jq` 명령에 넘기세요.";
pub(crate) const SORT_BY: &str =
    "그 필드를 가진 객체가 없습니다. `--sort-by=.metadata.creationTimestamp`처럼 경로를 적으세요.";
pub(crate) const WATCH_ONE_KIND: &str = "`-w` 옵션은 한 종류만 지켜볼 수 있습니다. 종류를 하나만 적으세요.";
pub(crate) const WAIT_FOR: &str = "`--for` 옵션에는 `condition=Ready`, `delete`, `create`, `jsonpath='{.status.phase}'=Healthy` 꼴의 조건 하나를 주세요.";
pub(crate) const NOTHING_TO_WAIT_FOR: &str = "기다릴 객체가 없습니다. 라벨과 네임스페이스를 확인하고, 아직 만들어지기 전이라면 `--for=create` 옵션으로 먼저 기다리세요.";
pub(crate) const NOT_STARTED: &str =
    "컨테이너가 아직 뜨지 않았습니다. 시간을 흘린 뒤 다시 하고, 그래도 그대로면 파드의 상태를 확인하세요.";
pub(crate) const NO_PREVIOUS: &str = "이 컨테이너는 재시작한 적이 없습니다. `--previous` 옵션을 빼세요.";
pub(crate) const NO_SERVING_LOGS: &str =
    "요청을 받는 파드의 로그는 시뮬레이션하지 않습니다. 로그는 잡과 워크플로의 파드에만 있습니다.";

pub(crate) fn no_pods(word: &str) -> String {
    format!("{word} 객체에 딸린 파드가 없습니다. `kubectl get pods` 명령으로 파드 이름을 찾아 주세요.")
}

pub(crate) fn no_schema(kind: &str) -> String {
    format!("시뮬레이터는 {kind} 객체를 저장만 하고 그 필드는 모릅니다. 공식 문서를 참고하세요.")
}

pub(crate) fn no_field(key: &str, known: &[&str]) -> String {
    format!("그 위치에는 `{key}` 필드가 없습니다. {}", nearest_or_all(key, known))
}

pub(crate) fn too_many_fields() -> String {
    format!("필드가 {}개를 넘습니다. `rollout.spec.strategy`처럼 경로를 좁히세요.", limits::EXPLAINED_FIELDS)
}
