//! What `argocd` says in Korean.

pub(super) const ABOUT_CREATE: &str = "애플리케이션을 만듭니다. 어떤 --repo 주소든 이 작업 폴더의 저장소를 가리킵니다.";
pub(super) const ABOUT_SET: &str = "애플리케이션의 설정을 바꿉니다. Git은 바뀌지 않습니다.";
pub(super) const ABOUT_UNSET: &str = "애플리케이션에 적어 둔 Helm, Kustomize 설정을 지웁니다.";
pub(super) const ABOUT_DELETE: &str =
    "애플리케이션과 그것이 배포한 오브젝트를 지웁니다. --cascade=false 옵션을 주면 오브젝트는 남깁니다.";
pub(super) const ABOUT_GET: &str =
    "동기화 상태와 헬스를 보여 줍니다. --refresh 옵션을 붙이면 Git을 곧바로 다시 읽습니다.";
pub(super) const ABOUT_LIST: &str = "애플리케이션 목록을 보여 줍니다.";
pub(super) const ABOUT_HISTORY: &str = "동기화 이력을 보여 줍니다. 자가 치유는 이력에 남지 않습니다.";
pub(super) const ABOUT_RESOURCES: &str = "애플리케이션이 관리하는 오브젝트를 보여 줍니다.";
pub(super) const ABOUT_MANIFESTS: &str = "Git에서 만들어 낸 매니페스트를 보여 줍니다.";
pub(super) const ABOUT_DIFF: &str = "클러스터(<)와 Git(>) 사이에 다른 줄을 보여 줍니다.";
pub(super) const ABOUT_SYNC: &str =
    "Git에 적힌 대로 동기화를 시작합니다. --async 옵션을 준 것처럼 끝나기를 기다리지 않습니다.";
pub(super) const ABOUT_ROLLBACK: &str =
    "이력에 있는 커밋으로 다시 동기화합니다. Git은 그대로이고 훅은 실행하지 않습니다.";
pub(super) const ABOUT_TERMINATE: &str = "진행 중인 동기화를 중지합니다. 이미 적용한 것은 남습니다.";
pub(super) const ABOUT_CONFIRM: &str = "Prune=confirm, Delete=confirm 옵션 때문에 기다리는 삭제를 승인합니다.";
pub(super) const ABOUT_WAIT: &str = "동기화가 끝나고 Synced, Healthy 상태가 될 때까지 시간을 흘려보냅니다.";
pub(super) const ABOUT_ACTIONS: &str = "애플리케이션의 오브젝트에 내릴 수 있는 액션을 보여 줍니다.";
pub(super) const ABOUT_ACTION: &str = "restart, resume 같은 액션을 애플리케이션의 오브젝트에 실행합니다.";
pub(super) const ABOUT_PROJECTS: &str = "프로젝트 목록을 보여 줍니다.";
pub(super) const ABOUT_PROJECT: &str = "프로젝트가 허용하는 저장소, 배포 대상, 종류를 보여 줍니다.";
pub(super) const ABOUT_CREATE_PROJECT: &str = "프로젝트를 만듭니다. 적어 준 저장소와 배포 대상만 허용합니다.";
pub(super) const ABOUT_ADD_SOURCE: &str = "프로젝트가 허용하는 저장소를 더합니다.";
pub(super) const ABOUT_ADD_DESTINATION: &str = "프로젝트가 허용하는 배포 대상을 더합니다.";
pub(super) const ABOUT_WINDOWS: &str = "프로젝트의 동기화 시간대와 지금 열려 있는지를 보여 줍니다.";
pub(super) const ABOUT_DONE: &str = "시뮬레이터에서는 이미 끝나 있는 준비 작업입니다.";
pub(super) const ABOUT_REPOSITORIES: &str = "Argo CD가 읽는 저장소를 보여 줍니다.";
pub(super) const ABOUT_CLUSTERS: &str = "Argo CD가 배포하는 클러스터를 보여 줍니다.";
pub(super) const ABOUT_VERSION: &str = "시뮬레이션하는 Argo CD의 버전을 보여 줍니다.";

pub(super) const LOGGED_IN: &str =
    "시뮬레이터에서는 이미 admin 계정으로 로그인되어 있고 비밀번호도 없습니다. 다음 단계로 넘어가세요.";
pub(super) const REPOSITORY_ADDED: &str = "저장소는 이미 등록되어 있습니다. 시뮬레이터는 밖에 접속하지 않고, 어떤 주소든 이 작업 폴더에서 푸시한 커밋을 읽습니다.";
pub(super) const CLUSTER_ADDED: &str = "시뮬레이터의 클러스터는 하나이고 이미 등록되어 있습니다. 배포 대상에는 https://kubernetes.default.svc 주소를 적으세요. 이 명령은 아무것도 등록하지 않으므로, ApplicationSet의 `clusters` 제너레이터가 찾을 클러스터는 argocd 네임스페이스에 `argocd.argoproj.io/secret-type: cluster` 레이블을 붙인 Secret으로 만드세요.";

pub(super) const BUSY: &str = "앞선 동기화가 아직 끝나지 않았습니다. 시간을 흘려보내거나 `argocd app terminate-op` 명령으로 중지한 뒤 다시 하세요.";
pub(super) const IDLE: &str = "진행 중인 동기화가 없습니다.";
pub(super) const DELETING: &str = "지우고 있는 애플리케이션은 동기화할 수 없습니다.";
pub(super) const PINNED_BY_AUTO_SYNC: &str = "자동 동기화가 켜져 있으면 다른 리비전으로 동기화할 수 없습니다. 되돌리는 커밋을 만들어 푸시하거나, `argocd app set NAME --sync-policy none` 명령으로 먼저 끄세요.";
pub(super) const NO_SUCH_RECORD: &str = "이력에 그런 동기화가 없습니다. `argocd app history` 명령으로 ID를 확인하세요.";
pub(super) const HAS_DIFFERENCES: &str =
    "차이가 있으면 이 명령은 종료 코드 1로 끝납니다. `<` 줄이 클러스터, `>` 줄이 Git입니다.";
pub(super) const NO_MATCH: &str = "조건에 맞는 애플리케이션이 없습니다. `argocd app list` 명령으로 확인하세요.";
pub(super) const NO_RESOURCE: &str =
    "조건에 맞는 오브젝트가 없습니다. `argocd app resources` 명령으로 그룹, 종류, 이름을 확인하세요.";
pub(super) const SEVERAL_RESOURCES: &str =
    "조건에 맞는 오브젝트가 여럿입니다. --resource-name 옵션으로 하나를 고르거나 --all 옵션을 붙이세요.";
pub(super) const RESOURCE_SPELLING: &str =
    "--resource 값은 `apps:Deployment:web`, `:Service:web`처럼 그룹:종류:이름 꼴로 적습니다.";
pub(super) const EXISTS: &str =
    "같은 이름으로 설정이 다른 것이 이미 있습니다. 애플리케이션을 덮어쓰려면 --upsert 옵션을 붙이세요.";
pub(super) const WHICH_SOURCE: &str =
    "소스가 여럿인 애플리케이션에서는 몇 번째 소스인지 1부터 세어 알려 주어야 합니다.";
pub(super) const PARAMETERS_ARE_HELMS: &str = "-p 옵션은 Helm 차트를 배포하는 애플리케이션에만 쓸 수 있습니다.";
pub(super) const TURNED_DEGRADED: &str = "기다리는 동안 오브젝트가 Degraded 상태로 바뀌었습니다.";
pub(super) const OTHER_NAMESPACE: &str = "Argo CD는 argocd 네임스페이스의 애플리케이션만 다룹니다.";

pub(super) fn no_application(name: &str) -> String {
    format!("argocd 네임스페이스에 {name} 애플리케이션이 없습니다. `argocd app list` 명령으로 이름을 확인하세요.")
}

pub(super) fn at_next_refresh(name: &str) -> String {
    format!(
        "이 설정은 바꿔도 Argo CD가 곧바로 다시 비교하지 않습니다. 다음 폴링을 기다리거나 `argocd app get {name} --refresh` 명령을 내리세요."
    )
}

pub(super) fn no_project(name: &str) -> String {
    format!("{name} 프로젝트가 없습니다. `argocd proj list` 명령으로 이름을 확인하세요.")
}

pub(super) fn no_file(name: &str) -> String {
    format!("{name} 파일이 없습니다. 시뮬레이터는 작업 폴더의 파일만 읽습니다.")
}

pub(super) fn not_an_application(file: &str) -> String {
    format!("{file} 파일에는 Application 매니페스트만 있어야 합니다.")
}

pub(super) fn bad_selector(text: &str) -> String {
    format!("`{text}` 셀렉터를 읽지 못했습니다. `team=shop` 꼴로 적으세요.")
}

pub(super) fn bad_format(format: &str, others: &[&str]) -> String {
    format!("`{format}` 출력 형식은 지원하지 않습니다. 쓸 수 있는 형식: json, yaml, {}", others.join(", "))
}

pub(super) fn one_of(flag: &str, choices: &str) -> String {
    format!("{flag} 옵션에 쓸 수 있는 값: {choices}")
}

pub(super) fn needs_pair(flag: &str, shape: &str) -> String {
    format!("{flag} 값은 `{shape}` 꼴로 적습니다.")
}

pub(super) fn no_action(kind: &str, actions: &[&str]) -> String {
    match actions {
        [] => format!("{kind} 오브젝트에는 액션이 없습니다."),
        _ => format!("{kind} 오브젝트에 내릴 수 있는 액션: {}", actions.join(", ")),
    }
}

pub(super) const ABOUT_SET_LIST: &str = "ApplicationSet을 모두 보여 줍니다.";
pub(super) const ABOUT_SET_GET: &str = "ApplicationSet의 템플릿과 상태를 보여 줍니다.";
pub(super) const ABOUT_SET_CREATE: &str = "파일에 적은 ApplicationSet을 만듭니다.";
pub(super) const ABOUT_SET_DELETE: &str = "ApplicationSet과 그것이 만든 Application을 지웁니다.";
pub(super) const TEMPLATED_PROJECT: &str =
    "project 필드에 템플릿을 쓴 ApplicationSet은 kubectl apply 명령으로 만드세요.";
pub(super) const SET_NAMESPACE: &str = "ApplicationSet은 argocd 네임스페이스에 만드세요.";

pub(super) fn no_set(name: &str) -> String {
    format!("{name} 이름의 ApplicationSet이 없습니다. `argocd appset list` 명령으로 이름을 확인하세요.")
}

pub(super) fn not_a_set(file: &str) -> String {
    format!("{file} 파일에는 ApplicationSet만 있어야 합니다. 다른 종류는 kubectl apply 명령으로 적용하세요.")
}
