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

pub(crate) const ONLY_FILES: &str =
    "주소나 표준 입력은 읽지 못합니다. 내용을 파일에 붙여 넣고 그 파일의 이름을 주세요.";
pub(crate) const EMPTY_FOLDER: &str =
    "이 폴더에는 YAML 파일이나 JSON 파일이 없습니다. 하위 폴더까지 읽으려면 `-R` 옵션을 더하세요.";
pub(crate) const NO_OBJECTS: &str = "파일이 비어 있거나 주석뿐입니다. 매니페스트를 적은 뒤 다시 적용하세요.";
pub(crate) const DRY_RUN: &str = "저장하지 않고 검사만 하려면 `--dry-run=server` 옵션을 쓰세요.";
pub(crate) const BAD_SELECTOR: &str = "셀렉터를 읽을 수 없습니다. `-l app=web`처럼 쓰세요.";
pub(crate) const NOTHING_SELECTED: &str = "조건에 맞는 객체가 없습니다. 라벨과 네임스페이스를 확인하세요.";
pub(crate) const CASCADE: &str = "`--cascade` 옵션의 값은 `background`와 `orphan`만 시뮬레이션합니다.";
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

pub(crate) fn only_logs_of(container: &str) -> String {
    format!(
        "시뮬레이터는 `{container}` 컨테이너의 로그만 남깁니다. 다른 컨테이너의 종료 코드는 `kubectl get pod -o yaml` 명령으로 확인하세요."
    )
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
