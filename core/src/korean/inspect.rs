pub(crate) const ABOUT_GET: &str = "오브젝트를 표, YAML, JSON 형식으로 보여 줍니다.";
pub(crate) const ABOUT_DESCRIBE: &str = "오브젝트의 모든 필드와 이벤트를 보여 줍니다.";
pub(crate) const ABOUT_LOGS: &str = "잡이나 워크플로의 파드가 출력한 내용을 보여 줍니다.";
pub(crate) const NO_WATCH: &str =
    "여기서는 재생할 때만 시간이 흐르므로 -w 옵션이 없습니다. 옵션을 빼고, 시간을 흘린 뒤 다시 실행하세요.";
pub(crate) const FORMATS: &str =
    "-o 옵션에 쓸 수 있는 것: yaml, json, name, wide, jsonpath='{.status.phase}', custom-columns=NAME:.metadata.name";
pub(crate) const JSONPATH: &str = "jsonpath 식을 읽지 못했습니다. 괄호 짝을 맞추고 식 전체를 작은따옴표로 감싸세요. 예: -o jsonpath='{.items[*].metadata.name}'";
pub(crate) const NOT_STARTED: &str =
    "컨테이너가 아직 뜨지 않았습니다. 시간을 흘린 뒤 다시 하고, 그래도 그대로면 파드의 상태를 확인하세요.";
pub(crate) const NO_SERVING_LOGS: &str =
    "요청을 받는 파드의 로그는 시뮬레이션하지 않습니다. 로그는 잡과 워크플로의 파드에만 있습니다.";

pub(crate) fn no_pods(word: &str) -> String {
    format!("{word} 오브젝트에 바로 딸린 파드가 없습니다. `kubectl get pods` 명령으로 파드 이름을 찾아 주세요.")
}
