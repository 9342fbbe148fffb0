//! What is said about the `kubectl` commands that change the cluster.

use std::collections::BTreeSet;
use std::rc::Rc;

use sai_kinds::{ObjectRef, served as kinds};
use sai_lang::json::Json;
use sai_lang::yaml::Problem;
use serde_json::Value;

use super::api::bytes;
use super::nearest_or_all;
use crate::limits;

pub(crate) const ABOUT_CREATE: &str =
    "파일에 적은 객체를 새로 만듭니다. generateName 필드를 쓰는 객체는 이 명령으로 만듭니다.";
pub(crate) const ABOUT_DELETE: &str = "객체를 지우고, 사라질 때까지 기다립니다.";
pub(crate) const ABOUT_SCALE: &str = "파일은 그대로 두고 클러스터에서 파드 수만 바꿉니다.";
pub(crate) const ABOUT_PATCH: &str = "클러스터에 있는 객체의 일부 필드를 바로 고칩니다.";

pub(crate) const ABOUT_DIFF: &str = "파일을 적용하면 무엇이 바뀌는지 보여 줍니다. 클러스터는 그대로입니다.";
pub(crate) const ABOUT_REPLACE: &str = "클러스터에 있는 객체를 파일의 내용으로 통째로 바꿉니다.";
pub(crate) const ABOUT_EDIT: &str = "클러스터에 있는 객체를 편집기에서 바로 고칩니다.";
pub(crate) const ABOUT_LABEL: &str = "객체에 라벨을 붙이거나 뗍니다.";
pub(crate) const ABOUT_ANNOTATE: &str = "객체에 어노테이션을 붙이거나 뗍니다.";
pub(crate) const ABOUT_SET_IMAGE: &str = "컨테이너의 이미지를 바꿉니다. 파일은 바뀌지 않습니다.";
pub(crate) const ABOUT_SET_ENV: &str = "컨테이너의 환경 변수를 바꾸거나 보여 줍니다.";
pub(crate) const ABOUT_SET_RESOURCES: &str = "컨테이너의 자원 요청과 한도를 바꿉니다.";
pub(crate) const ABOUT_SET_ACCOUNT: &str = "파드가 쓰는 서비스 어카운트를 바꿉니다.";
pub(crate) const ABOUT_SET_SELECTOR: &str = "서비스가 요청을 보낼 파드의 셀렉터를 바꿉니다.";
pub(crate) const ABOUT_ROLLOUT_STATUS: &str = "디플로이먼트, 스테이트풀셋, 데몬셋의 배포가 끝날 때까지 기다립니다.";
pub(crate) const ABOUT_ROLLOUT_HISTORY: &str = "남아 있는 리비전을 보여 줍니다.";
pub(crate) const ABOUT_ROLLOUT_UNDO: &str = "파드 템플릿을 이전 리비전의 것으로 바꿉니다.";
pub(crate) const ABOUT_ROLLOUT_RESTART: &str = "파드 템플릿에 시각을 적어 파드를 모두 새로 띄웁니다.";
pub(crate) const ABOUT_ROLLOUT_PAUSE: &str = "디플로이먼트의 배포를 일시 정지합니다.";
pub(crate) const ABOUT_ROLLOUT_RESUME: &str = "일시 정지한 디플로이먼트의 배포를 이어 갑니다.";
pub(crate) const ABOUT_RUN: &str = "이미지 하나로 파드를 만듭니다.";
pub(crate) const ABOUT_EXPOSE: &str = "디플로이먼트나 파드에 요청을 보내는 서비스를 만듭니다.";
pub(crate) const ABOUT_AUTOSCALE: &str = "CPU 사용량에 따라 파드 수를 조절하는 오토스케일러를 만듭니다.";
pub(crate) const ABOUT_GENERATOR: &str =
    "옵션만으로 객체를 만듭니다. `--dry-run=client -o yaml` 옵션은 매니페스트만 보여 줍니다.";
pub(crate) const ABOUT_SET_CONTEXT: &str = "`-n` 옵션이 없을 때 쓸 네임스페이스를 정합니다.";
pub(crate) const ABOUT_USE_CONTEXT: &str = "현재 컨텍스트를 바꿉니다. 클러스터는 하나입니다.";
pub(crate) const ABOUT_CONTEXTS: &str = "컨텍스트 설정을 보여 줍니다.";
pub(crate) const ABOUT_VERSION: &str = "시뮬레이터가 따르는 쿠버네티스 버전을 보여 줍니다.";
pub(crate) const ABOUT_CLUSTER_INFO: &str = "클러스터의 주소를 보여 줍니다.";
pub(crate) const ABOUT_CAN_I: &str = "권한을 묻습니다. 시뮬레이터에서는 모든 요청이 허용됩니다.";
pub(crate) const ABOUT_API_RESOURCES: &str = "클러스터가 아는 객체의 종류와 API 버전을 보여 줍니다.";

pub(crate) const EMPTY_FOLDER: &str =
    "이 폴더에는 YAML 파일이나 JSON 파일이 없습니다. 하위 폴더까지 읽으려면 `-R` 옵션을 더하세요.";
pub(crate) const NO_OBJECTS: &str = "파일이 비어 있거나 주석뿐입니다. 매니페스트를 적은 뒤 다시 적용하세요.";
pub(crate) const DRY_RUN: &str = "저장하지 않고 검사만 하려면 `--dry-run=server` 옵션을 쓰세요.";
pub(crate) const BAD_SELECTOR: &str = "셀렉터를 읽을 수 없습니다. `-l app=web`처럼 쓰세요.";
pub(crate) const NOTHING_SELECTED: &str = "조건에 맞는 객체가 없습니다. 라벨과 네임스페이스를 확인하세요.";
pub(crate) const CASCADE: &str = "`--cascade` 옵션에는 `background`, `foreground`, `orphan` 가운데 하나를 주세요.";
pub(crate) const IMMORTAL_NAMESPACE: &str =
    "이 네임스페이스는 클러스터가 쓰므로 지울 수 없습니다. 비우려면 안에 있는 오브젝트를 지우세요.";
pub(crate) const LAST_APPLIED_COMMANDS: &str = "이 하위 명령은 시뮬레이션하지 않습니다. 마지막으로 적용한 내용은 `kubectl get -o yaml` 출력의 \
    `last-applied-configuration` 어노테이션에서 볼 수 있습니다.";
pub(crate) const BAD_FIELD_SELECTOR: &str =
    "필드 셀렉터를 읽을 수 없습니다. `--field-selector status.phase=Running`처럼 쓰세요.";
pub(crate) const TIMEOUT: &str = "`--timeout` 옵션에는 `30s`, `5m`처럼 단위가 붙은 시간을 주세요.";
pub(crate) const DIFFERS: &str =
    "차이가 있으면 `kubectl diff` 명령은 종료 코드 1로 끝납니다. 클러스터는 바뀌지 않았습니다.";
pub(crate) const NO_FIELD_OWNERS: &str = "필드 소유권은 시뮬레이션하지 않습니다. 실제 클러스터라면 다른 도구가 바꾼 필드에서 충돌이 날 수 있지만, 여기서는 `--force-conflicts` 옵션을 준 것처럼 덮어씁니다.";
pub(crate) const NO_POD_TEMPLATE: &str = "파드 템플릿이 있는 객체를 적으세요. 예: `deployment/web`";
pub(crate) const NOT_EXPOSABLE: &str = "`expose` 명령은 디플로이먼트, 레플리카셋, 파드, 서비스에만 씁니다. 그 밖에는 `kubectl create service clusterip` 명령이나 매니페스트로 서비스를 만드세요.";
pub(crate) const NO_PORT: &str = "컨테이너에 적힌 포트가 없습니다. `--port=80` 옵션을 더하세요.";
pub(crate) const NO_ATTACH: &str = "파드에 붙는 대화형 세션은 시뮬레이션하지 않아 파드를 만들지 않았습니다. 이 터미널의 `curl` 명령은 서비스 이름으로 바로 접속합니다. 한 번 실행할 명령이라면 `-it`, `--rm` 옵션을 빼고 `--restart=Never` 옵션을 붙인 뒤 `kubectl logs` 명령으로 출력을 보세요.";
pub(crate) const ROLLOUT_KINDS: &str = "`kubectl rollout` 명령은 디플로이먼트, 스테이트풀셋, 데몬셋에만 씁니다.";
pub(crate) const PAUSE_KINDS: &str =
    "일시 정지는 디플로이먼트에만 있습니다. 스테이트풀셋은 `partition` 필드로 배포 범위를 정합니다.";
pub(crate) const RESUME_FIRST: &str =
    "디플로이먼트가 일시 정지 상태입니다. `kubectl rollout resume` 명령으로 풀 수 있습니다.";
pub(crate) const NOT_PAUSED: &str = "일시 정지 상태가 아니어서 풀 것이 없습니다.";
pub(crate) const RESTARTED_JUST_NOW: &str =
    "같은 초에 이미 재시작했습니다. `sleep 1` 명령으로 시간을 흘린 뒤 다시 하세요.";
pub(crate) const ON_DELETE: &str = "OnDelete 전략은 파드를 직접 지워야 새 버전으로 바뀌므로 기다릴 배포가 없습니다.";
pub(crate) const ONE_CLUSTER: &str =
    "클러스터는 시뮬레이터의 것 하나이고 이미 연결되어 있습니다. 다음 줄로 넘어가세요.";
pub(crate) const NO_CONTEXT_IN_POD: &str =
    "파드 안에는 컨텍스트가 없습니다. 명령마다 `-n` 옵션으로 네임스페이스를 적으세요.";
pub(crate) const NO_PERMISSIONS: &str =
    "권한(RBAC)은 시뮬레이션하지 않습니다. 여기서는 모든 요청이 허용되므로 실제 권한은 실제 클러스터에서 확인하세요.";
pub(crate) const NO_LOGIN: &str = "시뮬레이터의 Argo CD에는 이미 로그인되어 있어서 비밀번호가 없습니다. `argocd app list` 명령을 바로 쓸 수 있습니다.";
pub(crate) const CONTROLLERS_HAVE_NO_PODS: &str = "Argo 컨트롤러는 이미 설치되어 돌고 있습니다. 시뮬레이터에서는 파드나 서비스 없이 돌기 때문에 목록에 나오지 않습니다.";
pub(crate) const NO_EDITOR_IN_POD: &str =
    "컨테이너 안에는 편집기가 없습니다. `kubectl patch` 명령이나 `kubectl set` 명령을 쓰세요.";
pub(crate) const EDIT_ONE: &str =
    "한 번에 객체 하나만 고칠 수 있습니다. `kubectl edit deployment web`처럼 이름을 적으세요.";
pub(crate) const EDIT_HEADING: &str = "# 고친 뒤 적용하면 바꾼 필드만 클러스터에 반영되고 이 파일은 닫힙니다.\n# 고치지 않고 적용하면 취소됩니다. 원래의 매니페스트 파일은 바뀌지 않습니다.\n";
pub(crate) const REPLICAS: &str = "`--replicas=3`처럼 0 이상의 파드 수를 주세요.";
pub(crate) const PATCH_TYPES: &str = "`--type` 옵션에는 `merge`, `json`, `strategic` 가운데 하나를 주세요.";
pub(crate) const BAD_PATCH: &str = "패치를 읽을 수 없습니다. `-p '{\"spec\":{\"replicas\":3}}'`처럼 맵을 작은따옴표로 감싸세요. `--type json` 옵션에는 연산의 목록을 줍니다.";
pub(crate) const NO_STRATEGIC_MERGE: &str =
    "커스텀 리소스에는 기본 방식인 전략적 병합을 쓸 수 없습니다. `--type merge` 옵션을 더하세요.";

pub(crate) fn no_file(name: &str, known: &[&str]) -> String {
    let remedy =
        if known.is_empty() { "파일을 먼저 만드세요.".to_owned() } else { nearest_or_all(name, known) };
    format!("`{name}` 파일이나 폴더가 없습니다. {remedy}")
}

pub(crate) fn refused(file: &str, problems: &[Problem]) -> String {
    let count = problems.iter().filter(|problem| problem.is_error()).count();
    format!("{file} 파일에 고칠 곳이 {count}군데 있습니다.")
}

pub(crate) fn other_namespace(own: &str) -> String {
    format!("파일에 적힌 `{own}` 네임스페이스가 `-n` 옵션과 다릅니다. 옵션을 빼거나 둘을 맞추세요.")
}

pub(crate) fn unsimulated_type(word: &str) -> String {
    format!("`{word}` 종류는 실제 클러스터에는 있지만 시뮬레이션하지 않습니다.")
}

pub(crate) fn unknown_type(word: &str) -> String {
    let meant = sai_lang::korean::nearest(word, &mut kinds::all().map(|kind| kind.plural));
    let remedy = meant.map_or("`rollouts`, `pods`, `workflows` 같은 종류를 쓰세요.".to_owned(), |meant| {
        format!("혹시 `{meant}` 아닌가요?")
    });
    format!("`{word}` 종류는 클러스터에 없습니다. {remedy}")
}

/// `others` are all the objects of that kind.
pub(crate) fn not_found(target: &ObjectRef, others: &[ObjectRef]) -> String {
    let near = others.iter().filter(|other| other.namespace == target.namespace);
    let names: Vec<_> = near.map(|other| other.name.as_str()).take(20).collect();
    let remedy = match others
        .iter()
        .find(|other| other.name == target.name)
        .or(others.first().filter(|_| target.name == "@latest"))
    {
        Some(other) => format!("`{0}` 네임스페이스에 있으니 `-n {0}` 옵션을 더하세요.", other.namespace),
        None if names.is_empty() => "매니페스트를 먼저 적용하세요.".to_owned(),
        None => nearest_or_all(&target.name, &names),
    };
    format!("이름이 `{}`인 {} 객체가 없습니다. {remedy}", target.name, target.kind)
}

/// Says which other namespaces have some of these objects. It is empty if none has.
pub(crate) fn elsewhere<'a>(objects: impl Iterator<Item = &'a Rc<Value>>, namespace: &str) -> String {
    let others: BTreeSet<&str> =
        objects.map(|object| object.namespace()).filter(|other| ![namespace, ""].contains(other)).collect();
    let Some(first) = others.first() else { return String::new() };
    let names = others.iter().copied().take(5).collect::<Vec<_>>().join("`, `");
    format!("`{names}` 네임스페이스에는 있습니다. `-n {first}` 옵션을 더하세요.")
}

pub(crate) fn too_much_jsonpath() -> String {
    format!(
        "JSONPath가 훑거나 출력하는 양이 한도({})를 넘습니다. `..`나 `range`를 덜 겹치거나 대상을 좁히세요.",
        bytes(limits::JSONPATH_BYTES)
    )
}

pub(crate) fn no_container(name: &str, known: &[&str]) -> String {
    format!("이 파드에는 `{name}` 컨테이너가 없습니다. {}", nearest_or_all(name, known))
}

pub(crate) fn not_fetched(address: &str) -> String {
    format!(
        "시뮬레이터는 인터넷에 접속하지 않습니다. {address} 주소를 브라우저에서 열어 내용을 편집기에 붙여 넣고, 그 파일의 이름을 주세요."
    )
}

pub(crate) fn already_installed(project: &str) -> String {
    format!(
        "{project} 구성 요소는 시뮬레이터에 이미 설치되어 있습니다. 아무것도 내려받지 않았으니 다음 줄로 넘어가세요."
    )
}

pub(crate) fn runs_without_pods(name: &str) -> String {
    format!(
        "`{name}` 구성 요소는 이미 준비되어 있습니다. 시뮬레이터에서는 파드나 서비스 없이 돌기 때문에 기다리거나 고칠 객체가 없습니다. 다음 줄로 넘어가세요."
    )
}

pub(crate) fn namespace_exists(name: &str) -> String {
    format!("`{name}` 네임스페이스는 이미 있습니다. 만들지 않아도 되니 다음 줄로 넘어가세요.")
}

pub(crate) fn namespace_to_create(name: &str) -> String {
    format!("`{name}` 네임스페이스는 아직 없습니다. `kubectl create namespace {name}` 명령으로 만드세요.")
}

pub(crate) fn too_many_contexts() -> String {
    format!("컨텍스트는 {}개까지 만들 수 있습니다. `--current` 옵션으로 지금 것을 고쳐 쓰세요.", limits::MAX_CONTEXTS)
}

pub(crate) fn no_generator(word: &str) -> String {
    format!(
        "`kubectl create {word}` 명령은 시뮬레이션하지 않거나 인자가 빠졌습니다. `help kubectl create` 명령으로 만들 수 있는 종류를 확인하거나, 매니페스트를 적어 `-f` 옵션으로 주세요."
    )
}

pub(crate) fn dropped_field(path: &str) -> String {
    format!(
        "`{path}` 필드는 API 서버가 모르는 이름이라 저장되지 않았습니다. `--validate` 옵션을 빼면 어디가 틀렸는지 알려 줍니다."
    )
}

pub(crate) fn read_only(kind: &str) -> String {
    format!("이 {kind} 객체는 시뮬레이터가 계산해서 보여 주기만 합니다. 고치거나 지울 수는 없습니다.")
}

pub(crate) fn repeated_key(key: &str) -> String {
    format!("`{key}` 키를 두 번 주었습니다. 하나만 남기세요.")
}

pub(crate) fn overwrite(key: &str) -> String {
    format!("`{key}` 키에 이미 다른 값이 있습니다. 바꾸려면 `--overwrite` 옵션을 더하세요.")
}

pub(crate) fn field_selectors(known: &[&str]) -> String {
    format!("이 종류에서 필드 셀렉터로 쓸 수 있는 것: {}", known.join(", "))
}

pub(crate) fn only_built_in(kind: &str) -> String {
    let remedy = match kind {
        "Rollout" => {
            "`kubectl argo rollouts` 명령의 `set image`, `status`, `undo`, `restart`, `pause` 하위 명령을 쓰세요."
        }
        _ => "`kubectl patch --type merge` 명령으로 필드를 바로 고치세요.",
    };
    format!("이 명령은 쿠버네티스의 기본 객체에만 쓸 수 있고 {kind} 객체는 모릅니다. {remedy}")
}

pub(crate) fn deadline_exceeded(name: &str) -> String {
    format!(
        "배포가 기한 안에 진행되지 않았습니다. 디플로이먼트는 스스로 롤백하지 않으니, `kubectl get pods` 명령으로 원인을 보고 `kubectl rollout undo deployment/{name}` 명령으로 되돌리세요."
    )
}

pub(crate) fn revisions(known: &[i64]) -> String {
    let known: Vec<_> = known.iter().map(i64::to_string).collect();
    format!(
        "그 리비전이 없습니다. 남아 있는 리비전: {}",
        if known.is_empty() { "없음".to_owned() } else { known.join(", ") }
    )
}

pub(crate) fn editing(file: &str) -> String {
    format!("객체를 {file} 파일에 꺼냈습니다. 고친 뒤 적용하면(`kubectl edit --save {file}`) 클러스터에 반영됩니다.")
}

pub(crate) fn still_editing(file: &str) -> String {
    format!("이 객체는 {file} 파일에서 고치는 중입니다. 그 파일을 적용하거나 지운 뒤 다시 여세요.")
}

pub(crate) fn not_being_edited(file: &str) -> String {
    format!("{file} 파일은 `kubectl edit` 명령으로 연 파일이 아닙니다. `kubectl apply -f` 명령으로 적용하세요.")
}

pub(crate) fn other_replicas(current: i64) -> String {
    format!("지금 선언된 파드 수는 {current}개입니다. `--current-replicas` 옵션을 맞추거나 빼세요.")
}

pub(crate) fn no_subresource(kind: &str, subresource: &str) -> String {
    format!(
        "{kind} 객체에는 `{subresource}` 하위 리소스가 없습니다. `kubectl patch --type merge` 명령으로 필드를 바로 고치세요."
    )
}

pub(crate) fn bad_operation(index: usize) -> String {
    format!(
        "{}번째 연산을 적용할 수 없습니다. `op` 값과, `path` 값이 가리키는 필드가 객체에 있는지 확인하세요.",
        index + 1
    )
}

pub(crate) fn patch_too_large(index: usize) -> String {
    format!(
        "{}번째 연산에서 패치 하나가 넣을 수 있는 양({})이나 중첩 한도({}겹)를 넘어 아무것도 바꾸지 않았습니다. `copy` 연산을 줄이세요.",
        index + 1,
        bytes(limits::PATCH_BYTES),
        limits::YAML_DEPTH
    )
}

pub(crate) fn no_merge_key(key: &str) -> String {
    format!(
        "이 목록은 `{key}` 값으로 항목을 찾아 합칩니다. 패치의 항목마다 `{key}` 필드를 적으세요. 목록을 통째로 바꾸려면 `--type merge` 옵션을 쓰세요."
    )
}
