//! Help and errors of the `argo` command.

pub(crate) const ABOUT_SUBMIT: &str =
    "워크플로를 검증한 뒤 제출합니다. `--from` 옵션을 주면 WorkflowTemplate에서 만듭니다.";
pub(crate) const ABOUT_GET: &str = "워크플로의 상태와 노드 트리를 보여 줍니다.";
pub(crate) const ABOUT_WATCH: &str = "워크플로가 끝날 때까지 기다렸다가 결과를 보여 줍니다.";
pub(crate) const ABOUT_LIST: &str = "워크플로 목록을 보여 줍니다.";
pub(crate) const ABOUT_LOGS: &str =
    "워크플로의 파드가 출력한 내용을 보여 줍니다. `-f` 옵션을 주면 끝날 때까지 따라갑니다.";
pub(crate) const ABOUT_RETRY: &str =
    "같은 워크플로에서 실패한 노드부터 다시 실행합니다. 고정된 템플릿을 그대로 씁니다.";
pub(crate) const ABOUT_RESUBMIT: &str = "같은 선언으로 새 워크플로를 만듭니다. 템플릿을 원본에서 다시 읽습니다.";
pub(crate) const ABOUT_SUSPEND: &str = "새 노드를 시작하지 않도록 워크플로를 일시 정지합니다.";
pub(crate) const ABOUT_RESUME: &str = "일시 정지한 워크플로와 suspend 노드를 이어서 실행합니다.";
pub(crate) const ABOUT_STOP: &str =
    "워크플로를 중지합니다. 실행 중인 노드를 실패로 끝내고, 종료 핸들러(onExit)는 실행합니다.";
pub(crate) const ABOUT_TERMINATE: &str = "종료 핸들러(onExit)도 실행하지 않고 워크플로를 강제 종료합니다.";
pub(crate) const ABOUT_DELETE: &str = "워크플로와 그 파드를 지웁니다.";
pub(crate) const ABOUT_LINT: &str = "워크플로 파일을 제출하지 않고 검증만 합니다.";

pub(crate) const ABOUT_WAIT: &str = "워크플로가 끝날 때까지 기다립니다. 워크플로가 실패하면 이 명령도 실패합니다.";
pub(crate) const ABOUT_NODE_SET: &str = "기다리고 있는 suspend 노드에 출력 값이나 상태를 넣습니다.";
pub(crate) const ABOUT_VERSION: &str = "Sai가 따르는 Argo Workflows의 버전을 보여 줍니다.";
pub(crate) const ABOUT_TEMPLATE_CREATE: &str = "템플릿을 검증한 뒤 만듭니다.";
pub(crate) const ABOUT_TEMPLATE_UPDATE: &str = "템플릿을 검증한 뒤 파일의 내용으로 바꿉니다.";
pub(crate) const ABOUT_TEMPLATE_GET: &str = "템플릿을 보여 줍니다. 내용은 `-o yaml` 옵션으로 봅니다.";
pub(crate) const ABOUT_TEMPLATE_LIST: &str = "템플릿 목록을 보여 줍니다.";
pub(crate) const ABOUT_TEMPLATE_DELETE: &str = "템플릿을 지웁니다.";
pub(crate) const ABOUT_TEMPLATE_LINT: &str = "템플릿 파일을 만들지 않고 검증만 합니다.";

pub(crate) const PARAMETER_FILE: &str =
    "`--parameter-file` 옵션에는 `word: hello`처럼 한 줄에 이름과 값을 적은 YAML이나 JSON 파일을 주세요.";
pub(crate) const SELECTOR_FORM: &str = "라벨은 `-l team=cart,env=dev`처럼 이름과 값을 등호로 이어서 주세요.";
pub(crate) const NODE_SELECTOR_FORM: &str =
    "노드는 `--node-field-selector displayName=approve`처럼 필드와 값을 등호로 이어서 고르세요.";
pub(crate) const DURATION_FORM: &str = "시간은 `10m`, `3h`, `1d`처럼 숫자와 단위로 주세요.";
pub(crate) const TIME_FORM: &str = "시각은 `2026-01-02T09:00:00+09:00` 꼴로 주세요.";
pub(crate) const BAD_PATTERN: &str = "`--grep` 옵션의 값을 정규식으로 읽을 수 없습니다. 괄호와 역슬래시를 확인하세요.";
pub(crate) const PHASES: &str = "`--phase` 옵션에는 Succeeded, Failed, Error 같은 노드의 상태를 주세요.";
pub(crate) const ONE_OF_THEM: &str = "함께 쓸 수 없는 옵션입니다. 하나만 남기세요.";
pub(crate) const DRY_RUN_OUTPUT: &str = "제출하지 않고 결과만 보려면 `-o yaml` 옵션을 함께 주세요.";
pub(crate) const NAME_OR_ALL: &str = "지울 워크플로의 이름을 주거나, `--all` 또는 `--completed` 옵션을 쓰세요.";
pub(crate) const NO_SUSPENDED_NODE: &str =
    "조건에 맞으면서 지금 기다리고 있는 suspend 노드가 없습니다. `argo get` 명령으로 노드의 이름과 상태를 확인하세요.";
pub(crate) const NOT_SUPPLIED: &str =
    "suspend 템플릿에 `valueFrom: {supplied: {}}` 설정으로 선언한 출력에만, 한 번 값을 넣을 수 있습니다.";
pub(crate) const PARAMETER_FORM: &str = "파라미터는 `-p word=hello`처럼 이름과 값을 등호로 이어서 주세요.";
pub(crate) const FROM_FORM: &str = "`--from workflowtemplate/이름`, `--from clusterworkflowtemplate/이름`, `--from cronwf/이름` 가운데 한 꼴로 주세요.";
pub(crate) const FORMATS: &str = "`-o` 옵션의 값은 `name`, `json`, `yaml`, `wide`만 시뮬레이션합니다.";
pub(crate) const NO_WORKFLOW: &str = "파일에 Workflow 오브젝트가 없습니다. WorkflowTemplate이라면 `argo template create` 명령으로 만든 뒤 \
     `argo submit --from workflowtemplate/이름` 명령으로 제출하세요.";
pub(crate) const NOTHING_TO_LINT: &str =
    "파일에 워크플로도 WorkflowTemplate도 없습니다. 파일 이름과 kind 필드를 확인하세요.";
pub(crate) const NO_SUPPLIED_DEFAULT: &str =
    "suspend 노드가 받아야 할 출력 값이 비어 있습니다. `argo node set` 명령으로 값을 넣은 뒤 재개하세요.";
pub(crate) const RETRY_SUCCEEDED: &str =
    "성공한 워크플로에는 다시 실행할 실패가 없습니다. 처음부터 다시 돌리려면 `argo resubmit` 명령을 쓰세요.";
pub(crate) const RETRY_RUNNING: &str =
    "아직 끝나지 않은 워크플로입니다. 끝나기를 기다리거나 `argo stop` 명령으로 끝낸 뒤 다시 하세요.";
pub(crate) const ENDED_BADLY: &str =
    "워크플로가 성공하지 못하고 끝났습니다. MESSAGE 열과 `argo logs` 명령으로 원인을 찾아보세요.";

pub(crate) fn no_template(kind: &str) -> String {
    format!(
        "파일에 {kind} 오브젝트가 없습니다. kind 필드를 확인하세요. Workflow라면 `argo submit` 명령으로 제출합니다."
    )
}

pub(crate) fn already_finished(phase: &str) -> String {
    format!("이미 {phase} 상태로 끝난 워크플로입니다. 다시 돌리려면 `argo resubmit` 명령을 쓰세요.")
}

pub(crate) fn waits_for(question: &str) -> String {
    format!("\n답을 기다림: {question}\n")
}

pub(crate) fn rests_on(assumption: &str) -> String {
    format!("\n가정: {assumption}\n")
}
