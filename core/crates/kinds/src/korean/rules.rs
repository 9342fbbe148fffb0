//! What is said about a breach of one kind's own rules.

pub(crate) const IMAGE_SPACES: &str = "이미지 이름의 앞뒤에 공백이 있습니다. 공백을 지우세요.";
pub(crate) const MOUNT_WITHOUT_VOLUME: &str =
    "이 이름의 볼륨이 없습니다. 파드의 `volumes` 필드에 같은 이름으로 볼륨을 선언하세요.";
pub(crate) const MOUNT_PATH_TWICE: &str = "같은 경로에 볼륨을 두 번 마운트했습니다. 경로를 바꾸세요.";
pub(crate) const RELATIVE_PATH: &str = "볼륨 안의 상대 경로를 적어야 합니다. 맨 앞의 `/` 문자와 `..` 마디를 지우세요.";
pub(crate) const FILE_MODE: &str =
    "파일 권한은 8진수 `0777`(10진수 511) 이하여야 합니다. `644`가 아니라 `0644`처럼 앞에 0을 붙이세요.";
pub(crate) const REQUEST_OVER_LIMIT: &str =
    "요청량이 한도보다 큽니다. `requests` 값을 줄이거나 `limits` 값을 늘리세요.";
pub(crate) const DEVICE_LIMIT: &str = "GPU 같은 장치는 나눠 쓸 수 없습니다. `limits` 필드에 정수로 적고, `requests` 필드는 생략하거나 같은 값을 적으세요.";
pub(crate) const RESOURCE_NAME: &str = "없는 자원 이름입니다. `cpu`, `memory`, `ephemeral-storage` 가운데 하나를 쓰거나, `nvidia.com/gpu`처럼 도메인을 붙이세요.";
pub(crate) const FIELD_PATH: &str =
    "파드에서 읽을 수 없는 필드입니다. `metadata.name`, `status.podIP`, `metadata.labels['키']`처럼 적으세요.";
pub(crate) const SUCCESS_THRESHOLD: &str =
    "`successThreshold` 값은 `readinessProbe` 필드에서만 1보다 클 수 있습니다. 이 줄을 지우세요.";
pub(crate) const INIT_PROBE: &str = "초기화 컨테이너는 한 번 실행하고 끝나므로 프로브와 `lifecycle` 필드를 쓸 수 없습니다. 사이드카라면 `restartPolicy: Always` 줄을 넣으세요.";
pub(crate) const SLEEP_PAST_GRACE: &str =
    "종료 유예 시간보다 오래 기다릴 수 없습니다. 값을 줄이거나 `terminationGracePeriodSeconds` 값을 늘리세요.";
pub(crate) const HOST_PORT: &str = "`hostNetwork` 필드를 켜면 `hostPort` 값과 `containerPort` 값이 같아야 합니다.";
pub(crate) const PRIVILEGED: &str =
    "`privileged` 필드를 켜면 `allowPrivilegeEscalation` 필드를 끌 수 없습니다. 둘 가운데 하나를 지우세요.";
pub(crate) const TOLERATION: &str = "톨러레이션의 조합이 맞지 않습니다. `Exists` 연산자에는 `value` 필드를 쓰지 않고, `key` 필드가 없으면 `Exists` 연산자를 씁니다. `tolerationSeconds` 필드는 `NoExecute` 효과에만 씁니다.";
pub(crate) const WEIGHT: &str = "가중치는 1부터 100 사이의 값으로 적으세요.";
pub(crate) const SERVING_RESTART: &str = "계속 떠 있어야 하는 파드의 `restartPolicy` 값은 `Always`뿐입니다. 이 줄을 지우세요. 한 번 실행하고 끝낼 일이라면 Job을 쓰세요.";
pub(crate) const SERVING_DEADLINE: &str =
    "계속 떠 있어야 하는 파드에는 `activeDeadlineSeconds` 필드를 쓸 수 없습니다. 이 줄을 지우세요.";
pub(crate) const EMPTY_SELECTOR: &str = "셀렉터가 비어 있습니다. `matchLabels` 필드에 파드 템플릿의 라벨을 적으세요.";
pub(crate) const PERCENT: &str = "파드 수는 따옴표 없는 정수로, 비율은 `25%`처럼 적으세요.";
pub(crate) const BOTH_ZERO: &str =
    "`maxSurge` 값과 `maxUnavailable` 값이 모두 0이면 파드를 교체할 수 없습니다. 하나는 1 이상으로 적으세요.";
pub(crate) const BOTH_SET: &str =
    "데몬셋은 `maxSurge` 값과 `maxUnavailable` 값 가운데 하나만 0보다 클 수 있습니다. 하나를 0으로 적으세요.";
pub(crate) const DEADLINE: &str = "`progressDeadlineSeconds` 값은 `minReadySeconds` 값보다 커야 합니다.";
pub(crate) const JOB_SELECTOR: &str = "Job의 셀렉터는 API 서버가 만듭니다. `selector` 필드를 지우세요.";
pub(crate) const SCHEDULE_ZONE: &str = "시간대는 일정에 적지 말고 `timeZone` 필드에 적으세요.";
pub(crate) const MIN_OVER_MAX: &str = "`maxReplicas` 값은 `minReplicas` 값보다 작을 수 없습니다.";
pub(crate) const PORT_NAMES: &str = "포트가 둘 이상이면 포트마다 `name` 필드를 적어야 합니다.";
pub(crate) const NODE_PORT_RANGE: &str = "노드 포트는 30000부터 32767 사이여야 합니다. 생략하면 API 서버가 고릅니다.";
pub(crate) const NODE_PORT_TAKEN: &str = "다른 서비스가 이 노드 포트를 쓰고 있습니다. 번호를 바꾸거나 생략하세요.";
pub(crate) const HEADLESS: &str =
    "`clusterIP: None` 설정은 `ClusterIP` 서비스에만 쓸 수 있습니다. 이 줄을 지우거나 `type` 값을 바꾸세요.";
pub(crate) const EMPTY_INGRESS: &str = "요청을 보낼 곳이 없습니다. `rules` 필드나 `defaultBackend` 필드를 적으세요.";
pub(crate) const INGRESS_HOST: &str =
    "`host` 필드에는 IP 주소가 아니라 도메인 이름을 적습니다. 모든 호스트를 받으려면 이 줄을 지우세요.";
pub(crate) const INGRESS_PATH: &str =
    "경로는 `/` 문자로 시작해야 하고, `//`, `/./`, `/../` 같은 마디를 쓸 수 없습니다.";
pub(crate) const INGRESS_CLASS: &str =
    "`kubernetes.io/ingress.class` 어노테이션과 `ingressClassName` 필드의 값이 다릅니다. 어노테이션을 지우세요.";
pub(crate) const DATA_TOO_LARGE: &str = "내용이 1 MiB를 넘습니다. 여러 객체로 나누세요.";
pub(crate) const TOKEN_ACCOUNT: &str =
    "누구의 토큰인지 `kubernetes.io/service-account.name` 어노테이션에 서비스 어카운트의 이름을 적으세요.";
pub(crate) const FINALIZER: &str = "파이널라이저의 이름에는 `example.com/cleanup`처럼 도메인을 붙이세요.";
pub(crate) const DOCKER_CONFIG: &str =
    "레지스트리 인증 정보가 JSON이 아닙니다. `kubectl create secret docker-registry` 명령으로 만드세요.";
pub(crate) const POSITIVE: &str = "0보다 큰 값을 적으세요.";
pub(crate) const JOB_LABELS: &str = "이 라벨은 API 서버가 Job마다 새로 붙입니다. 내보낸 Job이라면 `controller-uid` 라벨과 `job-name` 라벨, `selector` 필드를 지우세요.";
pub(crate) const TARGET_GROUP: &str =
    "대상의 `apiVersion` 값을 그룹까지 적으세요. 디플로이먼트는 `apps/v1`, 롤아웃은 `argoproj.io/v1alpha1`입니다.";
pub(crate) const AFFINITY_TIMEOUT: &str = "1부터 86400(하루) 사이의 초로 적으세요.";
pub(crate) const CIDR: &str = "주소의 범위를 `10.0.0.0/8`처럼 적으세요. 주소 하나라면 끝에 `/32` 표기를 붙입니다.";
pub(crate) const DELETION_COST: &str = "삭제 비용은 `\"-5\"`처럼 따옴표로 감싼 정수로 적으세요.";
pub(crate) const HEADER_NAME: &str = "헤더의 이름에는 영문자, 숫자, `-`만 쓸 수 있습니다.";
pub(crate) const FIELD_VERSION: &str = "`fieldRef` 필드의 `apiVersion` 값은 `v1`뿐입니다. 그 줄을 지우세요.";
pub(crate) const ABSOLUTE_PATH: &str = "`/` 문자로 시작하는 절대 경로를 적으세요.";

pub(crate) fn secret_needs(secret_type: &str, key: &str) -> String {
    format!("`{secret_type}` 시크릿에는 `{key}` 키가 있어야 합니다. 키를 더하거나 `type` 필드를 지우세요.")
}

pub(crate) fn needs_one_of(fields: &[&str]) -> String {
    format!("다음 필드 가운데 하나를 적어야 합니다: `{}`", fields.join("`, `"))
}
